//! What a reader is given, and where it puts what it finds.

use std::collections::BTreeMap;

use super::{Command, Finding};
use crate::syntax::shell::Dialect;
use crate::text::{Hole, Names, Text, limits};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// A format id, or `None` to detect it.
    pub from: Option<String>,
    /// What `/bin/sh` is.
    pub sh: Dialect,
    /// The user's values for holes, by name.
    pub values: BTreeMap<String, String>,
}

/// A name to offer in the Values panel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub written: String,
    /// What is shown while it has no value, where that is not simply "unknown".
    pub assumption: Option<&'static str>,
}

/// A document of another format inside this one.
#[derive(Clone, Debug)]
pub struct Embedded {
    pub format: &'static str,
    /// Where it was found, such as `user_data`.
    pub label: String,
    pub text: Text,
}

pub struct Reading<'a> {
    pub options: &'a Options,
    pub commands: Vec<Command>,
    pub findings: Vec<Finding>,
    pub embedded: Vec<Embedded>,
    /// May hold a name more than once.
    pub variables: Vec<Variable>,
    pub names: Names,
}

impl<'a> Reading<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            commands: Vec::new(),
            findings: Vec::new(),
            embedded: Vec::new(),
            variables: Vec::new(),
            names: Names::default(),
        }
    }

    /// Whether the input has too many commands. It will be refused, so a reader may stop.
    pub fn is_full(&self) -> bool {
        self.commands.len() > limits::COMMANDS
    }

    /// Offers the hole's name in the Values panel, and returns what the user has put there.
    /// `assumption` says what the reader does without a value: "taken as unset, so left as written".
    pub fn ask(&mut self, hole: &Hole, assumption: Option<&'static str>) -> Option<&'a str> {
        let name = hole.name.clone();
        self.variables.push(Variable { name, written: hole.written.written(), assumption });
        self.options.values.get(&hole.name).map(String::as_str)
    }

    /// The user's value for the hole, or else the hole.
    pub fn resolve(&mut self, hole: Hole) -> Text {
        match self.ask(&hole, None) {
            Some(value) => Text::filled(hole, &value.into()),
            None => Text::hole(hole),
        }
    }
}
