//! One service: its fields, from YAML through interpolation to words.

use std::ops::Range;
use std::rc::Rc;

use super::interpolation::interpolate;
use super::mender::{Editor, through_shell};
use super::splitter;
use crate::command::{Command, Environment, Finding, Fix, Invocation, Place, Reading};
use crate::rules::yaml::{self, Use, colon};
use crate::rules::{
    misspelled_key, outer_layer_expands, shell_syntax_without_shell, syntax_error, wrong_value_type,
};
use crate::syntax::yaml::{Kind, Node};
use crate::text::{Hole, Map, Span, Stage, Text};
use crate::tools::kubernetes::{self, kubelet};

/// A field's value as words.
pub struct Field {
    pub node: Node,
    pub words: Vec<Text>,
    /// For a string: the line that was split, and where each word is in it.
    pub line: Option<(Text, Vec<Range<usize>>)>,
}

struct Service<'a, 'b> {
    name: &'a str,
    reading: &'a mut Reading<'b>,
    env: Environment,
    /// The variables that the service sets, and whether each is just the host's of the same name.
    passed_through: Map<String, bool>,
    cwd: Option<Text>,
    /// Of the command being read.
    refusal: Option<String>,
    interpolated: bool,
}

/// `is_fragment` says that `node` is the whole paste, which may be only a health check.
pub fn read(name: &str, node: &Node, is_fragment: bool, reading: &mut Reading<'_>) {
    let first = reading.commands.len();
    let mut service = Service {
        name,
        reading,
        env: Vec::new(),
        passed_through: Map::default(),
        cwd: None,
        refusal: None,
        interpolated: false,
    };
    service.environment(node);
    service.main(node);
    for (key, value) in node.entries() {
        match &*key.string() {
            "healthcheck" => service.health_check(&value, key.span().cover(value.span())),
            "test" if is_fragment => service.health_check(node, key.span().cover(value.span())),
            hook @ ("post_start" | "pre_stop") => {
                value.items().for_each(|item| service.hook(hook, &item))
            }
            "cmd" => service.reading.findings.push(misspelled_key::finding(
                &key.text(),
                "command",
                "A service",
            )),
            _ => service.misspelled(&key, &["command", "entrypoint", "healthcheck"], "A service"),
        }
    }
    kubernetes::name_shell(node, first, reading);
}

impl Service<'_, '_> {
    fn environment(&mut self, service: &Node) {
        let mut entries: Vec<(Text, Option<Text>)> = Vec::new();
        if let Some(environment) = service.get("environment") {
            let named = environment.entries().into_iter();
            entries.extend(
                named.map(|(key, value)| (key.text(), (!value.is_null()).then(|| value.text()))),
            );
            entries.extend(environment.items().map(|item| item.text()).map(|text| {
                match text.as_str().find('=') {
                    Some(equals) => {
                        (text.slice(0..equals), Some(text.slice(equals + 1..text.len())))
                    }
                    None => (text, None),
                }
            }));
        }
        for (name, value) in entries {
            let value = value.map(|value| interpolate(&value, false, self.reading));
            let from_host = value
                .as_ref()
                .is_none_or(|value| value.references.iter().any(|hole| hole.name == name.as_str()));
            let outside = || Text::hole(Hole::new(Stage::Environment, name.as_str(), name.clone()));
            self.env.push((name.written(), value.map_or_else(outside, |value| value.text)));
            self.passed_through.insert(name.written(), from_host);
        }
        let directory =
            service.get("working_dir").filter(|directory| directory.kind() == Kind::String);
        self.cwd =
            directory.map(|directory| interpolate(&directory.text(), false, self.reading).text);
    }

    fn main(&mut self, service: &Node) {
        let [entrypoint, command] = ["entrypoint", "command"].map(|key| self.field(service, key));
        if entrypoint.is_none() && command.is_none() {
            return;
        }
        let mut argv = match (&entrypoint, &command) {
            (None, Some(command)) => self.image_entrypoint(command),
            _ => Vec::new(),
        };
        let from_image = argv.len();
        let has_entrypoint = entrypoint.as_ref().is_some_and(|field| !field.words.is_empty());
        let account = match (&entrypoint, &command) {
            (None, _) => {
                "`command` follows the image's ENTRYPOINT, if it has one. No shell is added."
            }
            (_, None) if has_entrypoint => {
                "`entrypoint` is the argv, and the image's CMD is dropped. No shell is added."
            }
            _ => "`entrypoint` and then `command` are the argv. No shell is added.",
        };
        let mut fields: Vec<Field> = [entrypoint, command].into_iter().flatten().collect();
        if let Some(first) = fields
            .first_mut()
            .filter(|first| has_entrypoint && matches!(&first.words[..], [only] if only.is_empty()))
        {
            first.words.clear();
        }
        argv.extend(fields.iter().flat_map(|field| field.words.clone()));
        if argv.len() == from_image {
            argv.push(Text::hole(kubelet::image_hole("cmd")));
        }
        self.add(
            "",
            service.span(),
            argv,
            account,
            Editor { fields, offset: from_image as isize, is_test: false },
        );
    }

    /// Options cannot name a program, so an ENTRYPOINT has to come before them.
    fn image_entrypoint(&mut self, command: &Field) -> Vec<Text> {
        if command.words.first().is_none_or(|first| first.as_str().starts_with('-')) {
            return kubelet::image_default("entrypoint", self.reading);
        }
        let assumption = Some("taken as none, so `command` names the program");
        self.reading
            .ask(&kubelet::image_hole("entrypoint"), assumption)
            .map(kubelet::given_words)
            .unwrap_or_default()
    }

    fn hook(&mut self, key: &str, hook: &Node) {
        if let Some(field) = self.field(hook, "command").filter(|field| !field.words.is_empty()) {
            let (argv, account) =
                (field.words.clone(), "The hook's `command` is the argv. No shell is added.");
            self.add(
                key,
                hook.span(),
                argv,
                account,
                Editor { fields: vec![field], offset: 0, is_test: false },
            );
        }
    }

    fn health_check(&mut self, check: &Node, span: Span) {
        check
            .entries()
            .iter()
            .for_each(|(key, _)| self.misspelled(key, &["test"], "`healthcheck`"));
        let is_disabled = check
            .get("disable")
            .is_some_and(|disable| disable.string().eq_ignore_ascii_case("true"));
        let Some(node) = check.get("test").filter(|test| !test.is_null() && !is_disabled) else {
            return;
        };
        self.refusal = node.refusal();
        let words = match node.is_list() {
            true => self.items(&node),
            false => vec!["CMD-SHELL".into(), self.string(&node, Use::Script)],
        };
        let form = words.first().map_or(Some("NONE"), Text::known);
        let (argv, account) = match kubernetes::health_check(&words) {
            Some(found) => found,
            None if self.refusal.is_none()
                && form.is_none_or(|form| ["NONE", "CMD", "CMD-SHELL"].contains(&form)) =>
            {
                return;
            }
            None => {
                let fix = Fix::new("start it with CMD", [node.splice(0..0, &["CMD".to_owned()])]);
                let finding = syntax_error::RULE.error(
                    node.span(),
                    "A list in `test` has to start with `CMD`, `CMD-SHELL` or `NONE`.",
                );
                self.refuse(finding.printing("healthcheck.test must start either by \"CMD\", \"CMD-SHELL\" or \"NONE\"").proposing(fix));
                (words.clone(), "")
            }
        };
        let offset = argv.len() as isize - words.len() as isize;
        self.add(
            "healthcheck",
            span,
            argv,
            account,
            Editor { fields: vec![Field { node, words, line: None }], offset, is_test: true },
        );
    }

    fn add(
        &mut self,
        part: &str,
        span: Span,
        argv: Vec<Text>,
        account: &'static str,
        editor: Editor,
    ) {
        if self.reading.is_full() {
            return;
        }
        let mut command = Command::new([self.name, part].join(" ").trim(), span, Place::Container);
        if let Some(field) = editor.fields.last() {
            command.add_layer("YAML", field.node.account());
        }
        if std::mem::take(&mut self.interpolated) {
            command.add_layer("Interpolation", "Compose replaces `$NAME` and `${NAME}` from the host's environment and `.env`, and `$$` becomes `$`.");
        }
        let split = editor.fields.iter().any(|field| field.line.is_some());
        if split {
            command.add_layer(
                "Splitting",
                "Compose splits the string at spaces. Quotes group, and nothing is expanded.",
            );
        }
        command.add_layer("Compose", account);
        command.refusal = self.refusal.take();
        command.invocations.push(Invocation {
            env: self.env.clone(),
            cwd: self.cwd.clone(),
            split,
            ..Invocation::new(argv)
        });
        command.mender = Some(Rc::new(move |change| editor.mend(change)));
        self.reading.commands.push(command);
    }

    /// A list, or a string that is split. `None` if it is unset.
    fn field(&mut self, owner: &Node, key: &str) -> Option<Field> {
        let node = owner.get(key).filter(|node| !node.is_null() && node.tag() != Some("!reset"))?;
        self.refusal = self.refusal.take().or(node.refusal());
        if node.is_list() {
            return Some(Field { words: self.items(&node), node, line: None });
        }
        let line = self.string(&node, Use::Words);
        let split = splitter::split(&line);
        let to_shell = || through_shell(&node, &line);
        if let Some(at) = split.error {
            let message = match &line.as_str()[at..at + 1] {
                "(" | ")" => {
                    "Compose splits this string with no shell, and rejects a parenthesis outside quotes."
                }
                "\\" => "The string ends with a backslash, so Compose rejects it.",
                _ => "This is never closed, so Compose rejects the string.",
            };
            let fix = to_shell().filter(|_| message.contains("parenthesis"));
            self.refuse(
                syntax_error::RULE
                    .error(line.span_of(at..at + 1), message)
                    .printing("invalid command line string")
                    .proposing(fix),
            );
        } else if let Some(at) = split.cut.filter(|&at| line.as_str()[at..].trim_end() != ";") {
            let dropped = line.slice(at..line.len()).trim_matches(char::is_whitespace);
            let operator =
                dropped.as_str().split(|c: char| !"&|;<>12".contains(c)).next().unwrap_or_default();
            let message = format!(
                "No shell reads this string. Compose stops at `{operator}` and silently drops the rest."
            );
            let finding =
                shell_syntax_without_shell::RULE.error(dropped.span_of(0..dropped.len()), message);
            self.reading.findings.push(finding.proposing(to_shell()));
        }
        Some(Field { node, words: split.words, line: Some((line, split.ranges)) })
    }

    fn items(&mut self, list: &Node) -> Vec<Text> {
        let texts: Vec<Text> = list.items().map(|item| item.text()).collect();
        let is_shell_test = texts.first().is_some_and(|form| form.as_str() == "CMD-SHELL");
        let script = if is_shell_test { Some(1) } else { kubelet::script_index(&texts) };
        let usage = |index| if script == Some(index) { Use::Script } else { Use::Word };
        list.items().enumerate().map(|(index, item)| self.string(&item, usage(index))).collect()
    }

    fn string(&mut self, node: &Node, usage: Use) -> Text {
        if node.raw() == "<<" && node.is_item() {
            let finding = wrong_value_type::RULE.warning(
                node.span(),
                "Compose takes an unquoted `<<` for a merge key, and drops it.",
            );
            self.reading.findings.push(finding.proposing(Fix::new("quote it", [node.quote()])));
            return node.unknown().reparsed(false);
        }
        if node.kind() != Kind::String {
            let finding = colon::as_mapping(node)
                .unwrap_or_else(|| yaml::not_a_string(node, "Compose accepts only a string here"));
            self.refuse(finding.printing("must be a string"));
        }
        yaml::check(node, usage, self.reading);
        let written = node.text();
        let result = interpolate(&written, true, self.reading);
        self.interpolated |= result.text.as_str() != written.as_str();
        result.references.iter().for_each(|hole| self.check_host_variable(hole));
        if let Some(error) = result.error {
            self.refuse(error);
        }
        result.text
    }

    /// A variable that the service sets for its container, and that Compose reads from the host.
    fn check_host_variable(&mut self, hole: &Hole) {
        let (name, written) = (&hole.name, hole.written.as_str());
        let has_operator = written.len() > name.len() + 3;
        if self.passed_through.get(name) == Some(&false) && !has_operator {
            let message = format!(
                "Compose replaces `{written}` from the host's environment, not from the service's `environment`. If the host has no `{name}`, it becomes empty."
            );
            let finding =
                outer_layer_expands::RULE.warning(hole.written.span_of(0..written.len()), message);
            let finding = finding.printing(format!(
                "The \"{name}\" variable is not set. Defaulting to a blank string."
            ));
            self.reading.findings.push(
                finding.proposing(Fix::new("escape it as $$", [hole.written.insert(0, "$")])),
            );
        }
    }

    fn refuse(&mut self, finding: Finding) {
        if self.refusal.is_none() || finding.rule.name != syntax_error::RULE.name {
            self.refusal = self.refusal.take().or(finding.tool_error.clone());
            self.reading.findings.push(finding);
        }
    }

    fn misspelled(&mut self, key: &Node, known: &[&str], owner: &str) {
        if let Some(intended) = misspelled_key::intended(&key.string(), known) {
            self.reading.findings.push(misspelled_key::finding(&key.text(), intended, owner));
        }
    }
}
