//! What a reader is given, and where it puts what it finds.

use std::collections::BTreeMap;

use super::{
    Command, Environment, Finding, ImagePart, Invocation, Severity, Start, System, Versions,
};
use crate::syntax::jinja;
use crate::syntax::shell::Dialect;
use crate::syntax::yaml::{self, Loader, Node};
use crate::text::{Budget, Span, Text, Values, limits};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// A format id, or `None` to detect it.
    pub from: Option<String>,
    /// What `/bin/sh` is, whatever the host has.
    pub sh: Option<Dialect>,
    /// Where commands run, unless an image or a runner's label in the text says.
    pub host: Option<System>,
    /// Which version of each tool reads the text. With none, a difference between them is reported.
    pub tools: Versions,
    /// Whether a crontab has a user's name before each command, or `None` to guess it.
    pub user_field: Option<bool>,
    /// The user's values for holes, by name.
    pub values: BTreeMap<String, String>,
    /// The YAML text of a chart's values or a role's defaults, for the lists, mappings, booleans
    /// and templates that `values` cannot hold. `values` outranks it.
    pub values_file: String,
    /// The severity of every finding of a rule, by the rule's name. `None` turns the rule off. The
    /// last entry for a name counts.
    pub rules: Vec<(String, Option<Severity>)>,
    /// Reads a container's ports, volumes and other keys too. Converting sets it where it needs
    /// them, so that no other analysis pays for them or asks for their variables.
    #[doc(hidden)]
    pub reads_containers_in_full: bool,
    /// Variables whose empty default is read as a hole, in sorted order. Converting sets them, to
    /// find where each stands.
    #[doc(hidden)]
    pub left_open: Vec<String>,
    /// Takes Ansible's `win_shell` and `win_command` for commands, to read an equivalent back.
    #[doc(hidden)]
    pub reads_windows_tasks: bool,
    /// The file is in a role's `handlers` folder, which is all that tells its tasks from others.
    #[doc(hidden)]
    pub holds_handlers: bool,
}

impl Options {
    /// The values file as a tool's own loader reads it. Nothing in it points into the input.
    pub(crate) fn values_file(&self, loader: Loader) -> Option<Node> {
        if self.values_file.is_empty() {
            return None;
        }
        let root = yaml::parse(&self.values_file.as_str().into(), loader).roots.pop()?;
        root.is_map().then_some(root)
    }

    /// The user's value for a name, unless it only repeats that node of the values file.
    pub(crate) fn overriding(&self, name: &str, node: Option<&Node>) -> Option<&str> {
        let given = self.values.get(name)?;
        let repeats = node.is_some_and(|node| node.is_scalar() && node.string() == *given);
        (!repeats).then_some(given)
    }
}

/// A document of another format inside this one.
#[derive(Clone, Debug)]
pub struct Embedded {
    pub format: &'static str,
    /// Where it was found, such as `user_data`.
    pub label: String,
    pub text: Text,
    /// A tool puts it together, so only its parts are in the input.
    pub is_assembled: bool,
}

/// One document as it is read. It builds one command at a time: see [`Reading::refuse`].
pub struct Reading<'a> {
    pub options: &'a Options,
    pub values: Values<'a>,
    pub budget: Budget,
    pub commands: Vec<Command>,
    /// The main commands of containers whose text gives none, and which run their image's own.
    /// They are there to be converted, and are neither shown nor counted.
    pub implied: Vec<Command>,
    /// A fault may be reported again on each turn of a loop, and is shown once.
    pub findings: Vec<Finding>,
    pub embedded: Vec<Embedded>,
    /// The tool's first error for the command in hand.
    pub refusal: Option<String>,
    /// The document is an [`Embedded`] one that a tool puts together.
    pub is_assembled: bool,
}

impl<'a> Reading<'a> {
    pub fn new(options: &'a Options) -> Self {
        let mut values = Values::new(&options.values);
        values.left_open = &options.left_open;
        Self {
            options,
            values,
            budget: Budget::default(),
            commands: Vec::new(),
            implied: Vec::new(),
            findings: Vec::new(),
            embedded: Vec::new(),
            refusal: None,
            is_assembled: false,
        }
    }

    /// Whether the input has too many commands. It will be refused, so a reader may stop.
    pub fn is_full(&self) -> bool {
        self.commands.len() > limits::COMMANDS
    }

    pub fn report(&mut self, finding: impl Into<Option<Finding>>) {
        self.findings.extend(finding.into());
    }

    /// Reports the finding, and refuses the command in hand with the error that it prints, if any.
    pub fn refuse(&mut self, finding: Finding) {
        self.refuse_with(finding.tool_error.clone());
        self.findings.push(finding);
    }

    /// Refuses the command in hand for an error that has been reported already.
    pub fn refuse_with(&mut self, error: Option<String>) {
        self.refusal = self.refusal.take().or(error);
    }

    /// Finishes the command in hand.
    pub fn add(&mut self, mut command: Command) {
        command.refusal = command.refusal.or(self.refusal.take());
        if !self.is_full() {
            self.commands.push(command);
        }
    }

    /// `context` has the container's environment, directory and host.
    pub fn add_implied(&mut self, mut command: Command, context: Invocation) {
        let argv = [ImagePart::Entrypoint, ImagePart::Cmd].map(|part| Text::hole(part.hole()));
        let start = Some(Start::default());
        command.invocations.push(Invocation { argv: argv.into(), start, ..context });
        if self.implied.len() < limits::COMMANDS {
            self.implied.push(command);
        }
    }

    pub fn embed(&mut self, format: &'static str, label: impl Into<String>, text: Text) {
        self.embedded.push(Embedded { format, label: label.into(), text, is_assembled: false });
    }

    /// One command's copy of variables that many share. Past the budget it is empty, so that their
    /// names read as unknown.
    pub fn copy_of<'v>(
        &mut self,
        variables: impl IntoIterator<Item = (&'v String, &'v Text)>,
        at: Span,
    ) -> Environment {
        let mut copy = Environment::new();
        for (name, value) in variables {
            if !self.budget.spend(1 + value.len() / 64, || at) {
                return Environment::new();
            }
            copy.push((name.clone(), value.clone()));
        }
        copy
    }
}

/// For a template whose names all come from outside the paste.
impl<'a> jinja::Scope<'a> for Reading<'a> {
    fn variable(&mut self, _: &str) -> jinja::Value {
        jinja::Value::Unset
    }

    fn ledger(&mut self) -> (&mut Values<'a>, &mut Budget) {
        (&mut self.values, &mut self.budget)
    }
}
