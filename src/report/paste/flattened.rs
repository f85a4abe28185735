//! YAML whose indentation is gone. The keys that bear on a command are put back in their places.

use super::lines::{Line, code, lines};
use super::{Peeling, detect, later};
use crate::syntax::Language;
use crate::text::{Text, listed};
use crate::tools::Likeness;

const COMMANDS: &str = "command args entrypoint runcmd bootcmd preKubeadmCommands \
    postKubeadmCommands bootCommands script before_script after_script run shell raw";
const HANDLERS: &str = "livenessProbe readinessProbe startupProbe postStart preStop";
/// Other keys that stand beside a command.
const SETTINGS: &str = "name env lifecycle healthcheck workingDir";
/// Parents, and the keys that belong under them.
const CHILDREN: [(&str, &str); 5] = [
    (HANDLERS, "exec"),
    ("exec", "command"),
    ("lifecycle", "postStart preStop"),
    ("healthcheck", "test"),
    ("shell command args", "cmd argv executable chdir creates"),
];

pub fn command_keys(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    code(string).next().filter(Line::is_yaml)?;
    let is_flush = lines(string).all(|line| line.indent() == 0 || !line.is_yaml());
    let is_yaml = peeling.chosen().is_none_or(|chosen| chosen.language == Language::Yaml);
    let sign = (is_flush && is_yaml).then(|| sign_of_loss(string))??;
    later::rebuilt(text, sign, peeling)
}

pub fn rebuilt(text: &Text, sign: Line<'_>, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    let mut rebuilt = Rebuilt::default();
    let all: Vec<Line<'_>> = lines(string).collect();
    for (index, line) in all.iter().enumerate() {
        rebuilt.add(text, line, all.get(index + 1).and_then(Line::key));
    }
    rebuilt.has_command.then_some(())?;
    let (likeness, formats) = detect(string);
    peeling.hint = peeling.hint.or(Some(formats[0].id));
    if likeness >= Likeness::Likely && formats[0].language == Language::Yaml {
        peeling.rewritten = Some(formats[0].id);
    }
    peeling.aside("the loss of its indentation");
    peeling.assume(
        text.span_of(sign.range_of(sign.body)),
        "The indentation is gone, so only the command keys are read. A script is taken to run \
         until the next line that looks like a key or an item.",
    );
    let flush = |added: &str| Some(added.split('\n').enumerate().map(unindented).collect());
    Some(rebuilt.text.within(flush))
}

/// A fix has to leave the paste flush, or it would no longer be read this way.
fn unindented((index, line): (usize, &str)) -> String {
    if index == 0 { line.to_owned() } else { format!("\n{}", line.trim_start_matches(' ')) }
}

/// The first line that can only have been indented further than the one before it.
fn sign_of_loss(string: &str) -> Option<Line<'_>> {
    let was_deeper = |(above, line): &(Line<'_>, Line<'_>)| {
        let is_key = line.key().is_some() && !line.is_item();
        match above.entry() {
            _ if above.opens_block() => !line.is_yaml() && line.indent() == 0,
            (_, Some(_), _) if above.is_item() => is_key,
            (_, Some(key), "") => is_key && is_parent(module(key)),
            _ => false,
        }
    };
    code(string).zip(code(string).skip(1)).find(was_deeper).map(|(_, line)| line)
}

fn is_parent(key: &str) -> bool {
    listed("spec metadata services kubeadmConfigSpec jobs", key)
        || CHILDREN.iter().any(|(parents, _)| listed(parents, key))
}

fn module(key: &str) -> &str {
    key.strip_prefix("ansible.builtin.").unwrap_or(key)
}

#[derive(Default)]
struct Rebuilt<'a> {
    text: Text,
    /// The keys that are open, outermost first.
    path: Vec<&'a str>,
    /// The top-level keys of this document.
    seen: Vec<&'a str>,
    /// Lines are being skipped, because they belong to some other key.
    skipping: bool,
    in_block: bool,
    has_command: bool,
}

impl<'a> Rebuilt<'a> {
    fn add(&mut self, from: &Text, line: &Line<'a>, next_key: Option<&str>) {
        let key = line.key().filter(|key| key.starts_with(|c: char| c.is_ascii_lowercase()));
        let in_env = self.path == ["env"];
        let (depth, skip) = match key.map(module) {
            None if line.body.starts_with("---") => return self.next_document(),
            None if self.in_block && !line.is_item() => (Some(self.path.len() + 1), 0),
            None => (Some(self.path.len()), 0),
            Some("name") if in_env && next_key == Some("value") => (Some(1), 0),
            Some("value") if in_env => (Some(2), 0),
            Some(key) => (self.open(key, line.is_item()), line.entry().0),
        };
        if key.is_some() || line.is_item() {
            self.in_block = line.opens_block();
            self.has_command |= self.in_block && self.path.is_empty() && !self.skipping;
        }
        if let Some(depth) = depth.filter(|_| !self.skipping) {
            self.text.push_str(&"  ".repeat(depth));
            self.text.push_slice(from, line.after(skip));
        }
    }

    /// Finds the key its place, and gives its depth.
    fn open(&mut self, key: &'a str, starts_item: bool) -> Option<usize> {
        let takes = |parent: &&str| {
            CHILDREN.iter().any(|(parents, keys)| listed(parents, parent) && listed(keys, key))
        };
        let parent = self.path.iter().rposition(takes).filter(|_| !starts_item);
        let is_top = [COMMANDS, HANDLERS, SETTINGS].iter().any(|list| listed(list, key));
        self.skipping = parent.is_none() && (!is_top || (key == "name" && !starts_item));
        if self.skipping {
            self.path.clear();
            return None;
        }
        if parent.is_none() {
            if self.seen.contains(&key) || (starts_item && self.has_own_command()) {
                self.next_document();
            }
            self.seen.push(key);
        }
        self.has_command |= listed(COMMANDS, key) || key == "test";
        self.path.truncate(parent.map_or(0, |index| index + 1));
        self.path.push(key);
        Some(self.path.len() - 1)
    }

    fn has_own_command(&self) -> bool {
        self.seen.iter().any(|key| listed(COMMANDS, key))
    }

    fn next_document(&mut self) {
        self.text.push_str(if self.text.is_empty() { "" } else { "---\n" });
        self.seen.clear();
        self.path.clear();
    }
}
