//! A task's module and its arguments, from whichever spelling the task uses.

use super::variables::{Trust, retyped};
use super::versions::Release;
use super::{faults, free_form, short_name};
use crate::command::Reading;
use crate::rules::not_modelled;
use crate::rules::yaml::{Use, check};
use crate::syntax::jinja::is_space;
use crate::syntax::yaml::{Kind, Node};
use crate::text::{Text, listed};

/// Ansible's name for the free-form text.
pub const FREE_FORM: &str = "_raw_params";
pub const OPTIONS: [&str; 10] = [
    "cmd",
    "argv",
    "chdir",
    "creates",
    "removes",
    "executable",
    "stdin",
    "stdin_add_newline",
    "strip_empty_ends",
    "expand_argument_vars",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Module {
    Command,
    Shell,
    Raw,
}

impl Module {
    fn named(name: &str) -> Option<Self> {
        [Self::Command, Self::Shell, Self::Raw]
            .into_iter()
            .find(|module| module.name() == short_name(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Command => "command",
            Self::Shell => "shell",
            Self::Raw => "raw",
        }
    }
}

pub struct Argument {
    pub name: Text,
    /// Its value, or the free-form text that its value was cut from.
    pub node: Node,
    /// Its value, if that was cut from free-form text.
    pub part: Option<Text>,
    /// The mapping that it is a key of.
    pub holder: Option<Node>,
    pub trust: Trust,
}

impl Argument {
    /// Its text before Jinja.
    pub fn template(&self) -> Text {
        self.part.clone().unwrap_or_else(|| self.node.text())
    }
}

pub struct Call {
    pub module: Module,
    /// The module's name where it is written, without its collection.
    pub name: Text,
    pub task: Node,
    /// The task's entry that names the module.
    pub key: Node,
    pub value: Node,
    /// From the weakest to the strongest.
    pub arguments: Vec<Argument>,
    /// The free-form splitter dropped a backslash.
    pub dropped_backslash: bool,
    /// More arguments come from a template or an alias.
    pub open: bool,
}

impl Call {
    /// `None` for a task that is not one of ours. `defaults` are the `module_defaults` in force.
    pub fn read(
        task: &Node,
        entries: &[(Node, Node)],
        defaults: &[Node],
        reading: &mut Reading<'_>,
    ) -> Option<Self> {
        let mut call = entries.iter().find_map(|(key, value)| Self::new(task, key, value))?;
        reading.refuse_with(task.refusal());
        for map in defaults.iter().flat_map(|node| node.items().chain([node.clone()])) {
            for (name, map) in map.entries() {
                if Module::named(&name.string()) == Some(call.module) {
                    call.add_map(&map, reading);
                }
            }
        }
        if let Some(arguments) = task.get("args") {
            call.add_map(&arguments, reading);
        }
        call.add_own(reading);
        let mut findings = faults::misplaced_options(&call, entries);
        findings.extend(faults::bad_options(&call));
        findings.into_iter().for_each(|finding| reading.refuse(finding));
        call.check_yaml(reading);
        Some(call)
    }

    fn new(task: &Node, key: &Node, value: &Node) -> Option<Self> {
        let name = if is_action(key) {
            let text = value.get("module").unwrap_or(value.clone()).text();
            text.slice(0..text.as_str().find([' ', '\n']).unwrap_or(text.len()))
        } else {
            Module::named(&key.string()).map(|_| key.text())?
        };
        let module = Module::named(name.as_str())?;
        Some(Self {
            module,
            name: name.slice(name.len() - module.name().len()..name.len()),
            task: task.clone(),
            key: key.clone(),
            value: value.clone(),
            arguments: Vec::new(),
            dropped_backslash: false,
            open: false,
        })
    }

    pub fn get(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().rfind(|argument| argument.name.as_str() == name)
    }

    /// The argument that holds the command.
    pub fn subject(&self) -> Option<&Argument> {
        [FREE_FORM, "cmd", "argv"].into_iter().find_map(|name| self.get(name))
    }

    /// Whether the module is named by `action` or `local_action`.
    pub fn is_action(&self) -> bool {
        is_action(&self.key)
    }

    /// The arguments beside the module's name.
    fn add_own(&mut self, reading: &mut Reading<'_>) {
        let value = self.value.clone();
        match retyped(&value).kind() {
            _ if value.is_dangling() => self.add_map(&value, reading),
            Kind::String => self.add_free_form(&value, reading),
            Kind::Map if self.is_action() => {
                self.add_map(&value, reading);
                self.arguments.retain(|argument| !listed("module args", argument.name.as_str()));
                value.get("module").inspect(|module| self.add_free_form(module, reading));
                value.get("args").inspect(|arguments| self.add_map(arguments, reading));
            }
            Kind::Map if !faults::is_stray_mapping(&value) => self.add_map(&value, reading),
            Kind::Null => {}
            _ => {
                self.open = true;
                reading.refuse(faults::not_free_form(self));
            }
        }
    }

    fn add_map(&mut self, map: &Node, reading: &mut Reading<'_>) {
        if map.is_scalar() && !map.is_null() {
            self.open = true;
            let message = "These arguments are not in the text, so they are not followed.";
            reading.report(not_modelled::RULE.note(map.span(), message));
        } else if map.is_list() {
            reading.refuse(faults::arguments_in_a_list(map));
        }
        let trust = Trust::Template.within(map);
        for (key, node) in map.entries() {
            let (trust, holder) = (trust.within(&node), Some(map.clone()));
            self.arguments.push(Argument { name: key.text(), node, part: None, holder, trust });
        }
    }

    fn add_free_form(&mut self, node: &Node, reading: &mut Reading<'_>) {
        let mut text = node.text();
        // In 2.18 `!unsafe` stays only on the line that follows a module's own key.
        let is_2_18 = Release::of(reading.options).is_2_18;
        let of_options = if is_2_18 { Trust::Template } else { Trust::Template.within(node) };
        let of_line = if self.is_action() { of_options } else { Trust::Template.within(node) };
        let argument = |name, part, trust| Argument {
            name,
            node: node.clone(),
            part: Some(part),
            holder: None,
            trust,
        };
        if node.tag() == Some("!vault") {
            return self.arguments.push(argument(FREE_FORM.into(), node.unknown(), of_line));
        }
        let mut split = free_form::split(&text);
        self.dropped_backslash = !split.backslashes.is_empty();
        if self.is_action() && split.unclosed.is_none() {
            text = free_form::rejoin(&text, split.words.get(1..).unwrap_or_default());
            split = free_form::split(&text);
        }
        let (command, options) = free_form::take_options(&text, &split.words);
        if let (Some(unclosed), None) = (split.unclosed.clone(), node.refusal()) {
            reading.refuse(faults::unbalanced(self, &text, unclosed, options.is_empty()));
        } else {
            reading.report(faults::dropped_words(self, &text, &split, &options));
        }
        let command =
            command.filter(|command| !self.is_action() || !command.as_str().chars().all(is_space));
        self.arguments.extend(command.map(|command| argument(FREE_FORM.into(), command, of_line)));
        self.arguments.extend(
            options.into_iter().map(|option| argument(option.key, option.value, of_options)),
        );
    }

    fn check_yaml(&self, reading: &mut Reading<'_>) {
        let Some(subject) = self.subject() else { return };
        let usage = match self.module {
            _ if subject.node.is_list() => {
                return subject.node.items().for_each(|item| check(&item, Use::Word, reading));
            }
            Module::Command if subject.part.is_some() => Use::FreeFormWords,
            Module::Command => Use::Words,
            _ if subject.part.is_some() => Use::FreeForm,
            _ => Use::Script,
        };
        check(&subject.node, usage, reading);
    }
}

fn is_action(key: &Node) -> bool {
    listed("action local_action", &key.string())
}
