//! How a command travels from a kubeadm config to the node: Go's `%q`, Jinja, then YAML again.

use super::KEYS;
use crate::command::{Fix, Reading, Severity};
use crate::syntax::jinja;
use crate::syntax::yaml::{self, Loader, Node, Style, write};
use crate::text::{Hole, Span, Stage, Text};
use crate::tools::cloud_init::{self, Item, Listing};

pub struct UserData {
    config: Node,
    is_ignition: bool,
    is_v1alpha2: bool,
    /// Jinja's error, which stops every command.
    pub failure: Option<String>,
    /// Whether the commands render when taken together, once that has been needed.
    renders_whole: Option<bool>,
}

impl UserData {
    pub fn new(config: &Node, is_ignition: bool, is_v1alpha2: bool) -> Self {
        Self {
            config: config.clone(),
            is_ignition,
            is_v1alpha2,
            failure: None,
            renders_whole: None,
        }
    }

    /// The script for the commands before and after kubeadm.
    pub fn listing(&self) -> Listing {
        let runcmd = Listing::cloud_init("runcmd");
        if !self.is_ignition {
            return runcmd;
        }
        Listing {
            argv: vec!["/bin/bash".into(), "/etc/kubeadm.sh".into()],
            header: "#!/bin/bash\nset -e\n",
            layer: (
                "Ignition",
                "Each command is written as it is to `/etc/kubeadm.sh`, one bash script with `set -e`. There is no Jinja.",
            ),
            ..runcmd
        }
    }

    /// Sets the item's line of the script, and its layers on the way there.
    pub fn carry(&mut self, command: Text, item: &mut Item, reading: &mut Reading<'_>) {
        if self.is_ignition {
            item.line = command;
            return;
        }
        let quoted = go_quoted(&command);
        item.command.add_layer("Cluster API", self.account(&quoted));
        if !jinja::is_template(command.as_str()) {
            item.command.add_layer("Jinja", "That cloud-config is a Jinja template. This command has no `{{`, `{%` or `{#`, so it is unchanged.");
            item.line = command.within(|edit| Some(jinja::escape(edit)));
        } else {
            item.command.add_layer("Jinja", "That cloud-config is a Jinja template, so `{{ }}` and `{% %}` are read on the node, whatever quotes surround them.");
            item.line = self.rendered(command, &quoted, reading);
        }
        item.command.add_layer(
            "cloud-config",
            "cloud-init reads the double-quoted item, which undoes `%q`.",
        );
    }

    fn account(&self, quoted: &Text) -> String {
        let written = quoted.written();
        let shown = if written.len() <= 120 && !written.contains('`') {
            format!(": `- {written}`")
        } else {
            String::new()
        };
        let early = self.is_v1alpha2 && written.contains('\'');
        let caveat = if early {
            " Providers up to v0.1.3 put it in single quotes and escaped nothing, so a `'` broke the file."
        } else {
            ""
        };
        format!("The provider writes it into a cloud-config with Go's `%q`{shown}.{caveat}")
    }

    fn rendered(&mut self, command: Text, quoted: &Text, reading: &mut Reading<'_>) -> Text {
        let unknown =
            || Text::hole(Hole::new(Stage::Tool, "template", command.clone()).splitting());
        match cloud_init::render(quoted, reading) {
            Ok(text) => {
                let parsed = yaml::parse(&text, Loader::PyYaml);
                let root = parsed
                    .roots
                    .first()
                    .filter(|root| parsed.errors.is_empty() && root.style() == Style::Double);
                root.map_or_else(unknown, Node::text)
            }
            Err(_) if self.renders_whole(reading) => unknown(),
            Err(error) => {
                let fix = single_quotes(&command, error.span)
                    .filter(|_| matches!(error.cause, jinja::Cause::Syntax));
                self.fail(error, reading);
                if let Some((finding, fix)) = reading.findings.last_mut().zip(fix) {
                    finding.message.insert_str(
                        0,
                        "`%q` puts a backslash before each `\"`, even inside `{{ }}`. ",
                    );
                    finding.proposals.push(fix);
                }
                command
            }
        }
    }

    /// A block may open in one command and close in another.
    fn renders_whole(&mut self, reading: &mut Reading<'_>) -> bool {
        *self.renders_whole.get_or_insert_with(|| {
            let items =
                KEYS.iter().filter_map(|key| self.config.get(key)).flat_map(|list| list.items());
            let quoted: Vec<Text> = items.map(|item| go_quoted(&item.text())).collect();
            let whole = Text::join(&quoted, "\n");
            whole.as_str().contains("{%") && cloud_init::render(&whole, reading).is_ok()
        })
    }

    /// A warning, since a provider that only imitates cloud-init may render nothing.
    fn fail(&mut self, error: jinja::Error, reading: &mut Reading<'_>) {
        self.failure.get_or_insert(cloud_init::report(error, Severity::Warning, reading));
    }

    pub fn read_files(&mut self, config: &Node, reading: &mut Reading<'_>) {
        let Some(files) = config.get("files") else { return };
        let mut content = |node: &Node, reading: &mut Reading<'_>| match node.text() {
            text if self.is_ignition || !jinja::is_template(text.as_str()) => Some(text),
            text => {
                cloud_init::render(&text, reading).map_err(|error| self.fail(error, reading)).ok()
            }
        };
        cloud_init::read_files(&files, &mut content, reading);
    }
}

/// Go's `%q`, as far as Jinja can tell: YAML reads each of its escapes back.
fn go_quoted(command: &Text) -> Text {
    let mut quoted = Text::from("\"");
    let mut done = 0;
    for (at, special) in
        command.as_str().match_indices(|c| c == '"' || c == '\\' || !write::is_printable(c))
    {
        quoted.push_slice(command, done..at);
        done = at + special.len();
        quoted.push_decoded(&write::escape_double(special), command, at..done);
    }
    quoted.push_slice(command, done..command.len());
    quoted.push_str("\"");
    quoted.within(|edit| {
        let parsed = yaml::parse(&Text::source(&format!("\"{edit}\"")), Loader::PyYaml);
        Some(parsed.roots.first()?.string().into_owned())
    })
}

/// Turns the double quotes of the tag at `tag` into single ones.
fn single_quotes(command: &Text, tag: Span) -> Option<Fix> {
    let start = command.ranges_from(tag).first()?.start;
    let rest = command.as_str().get(start..)?;
    let inside = &rest[..rest.find("}}").or(rest.find("%}"))?];
    let edits =
        inside.match_indices('"').map(|(at, _)| command.replace(start + at..start + at + 1, "'"));
    Fix::new("use single quotes", edits).filter(|fix| !fix.edits.is_empty())
}
