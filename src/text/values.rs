//! What the user has given for the holes of a document, and what can be given.

use std::collections::BTreeMap;

use super::{Hole, Names, Set, Stage, Text};

/// A name to offer in the Values panel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub written: String,
    /// What is shown while it has no value, where that is not simply "unknown".
    pub assumption: Option<&'static str>,
    /// It stands for an expression that cannot be worked out, so its name is none of the source's.
    pub is_expression: bool,
}

impl Variable {
    pub fn new(name: String, written: String, assumption: Option<&'static str>) -> Self {
        Self { name, written, assumption, is_expression: false }
    }

    /// Each name once.
    pub(crate) fn names<'v>(variables: impl Iterator<Item = &'v Self>) -> Vec<String> {
        Vec::from_iter(variables.map(|variable| variable.name.clone()).collect::<Set<_>>())
    }
}

pub struct Values<'a> {
    given: &'a BTreeMap<String, String>,
    /// May hold a name more than once.
    pub offered: Vec<Variable>,
    pub names: Names,
    /// The names that the tool's own templates have asked for.
    pub of_tool: Set<String>,
    /// The references whose value was empty, and so left no trace in any text.
    pub emptied: Vec<String>,
    /// Those among them that are to stay holes, in sorted order.
    pub left_open: &'a [String],
    lacking: usize,
}

impl<'a> Values<'a> {
    pub fn new(given: &'a BTreeMap<String, String>) -> Self {
        let (offered, names, of_tool, emptied) = Default::default();
        Self { given, offered, names, of_tool, emptied, left_open: &[], lacking: 0 }
    }

    /// [`Text::filled`], for a reference whose value may be an empty default.
    pub fn fill(&mut self, reference: Hole, value: &Text) -> Text {
        if !value.is_empty() {
            return Text::filled(reference, value);
        }
        if self.left_open.binary_search(&reference.name).is_ok() {
            return Text::hole(reference);
        }
        self.emptied.push(reference.name);
        Text::new()
    }

    /// The tool's variables that were taken at a default, since `offered` had this length.
    pub fn defaulted_since(&self, mark: usize) -> impl Iterator<Item = &Variable> {
        self.offered[mark..].iter().filter(|variable| {
            variable.assumption.is_some()
                && self.of_tool.contains(&variable.name)
                && !self.given.contains_key(&variable.name)
        })
    }

    /// The user's value for the hole of this name, without offering it.
    pub fn given(&self, name: &str) -> Option<&'a str> {
        self.given.get(name).map(String::as_str)
    }

    /// The same for a variable of the environment.
    pub fn in_environment(&self, name: &str) -> Option<&'a str> {
        self.given(&self.environment_key(name))
    }

    /// `$TOKEN` is not `{{ TOKEN }}`, so beside that it goes by its name with the `$`.
    fn environment_key(&self, name: &str) -> String {
        if self.of_tool.contains(name) { format!("${name}") } else { name.to_owned() }
    }

    /// Counts the times that a variable was asked for in vain. An expression that raises it is
    /// unknown for want of that variable.
    pub fn lacking(&self) -> usize {
        self.lacking
    }

    /// Offers the hole's name in the Values panel, and returns what the user has put there.
    /// `assumption` says what the reader does without a value: "taken as unset, so left as written".
    pub fn ask(&mut self, hole: &Hole, assumption: Option<&'static str>) -> Option<&'a str> {
        let name = match hole.stage {
            Stage::Environment => self.environment_key(&hole.name),
            Stage::Tool | Stage::Runtime => hole.name.clone(),
        };
        if hole.stage == Stage::Tool && !self.of_tool.contains(&name) {
            self.of_tool.insert(name.clone());
        }
        let given = self.given(&name);
        self.lacking += usize::from(given.is_none() && assumption.is_none());
        self.offered.push(Variable::new(name, hole.written.written(), assumption));
        given
    }

    /// The user's value for an expression that could not be worked out. It is not offered while it
    /// `waits` for a variable, which the user can give instead.
    pub fn ask_expression(&mut self, hole: &Hole, waits: bool) -> Option<&'a str> {
        let given = self.given(&hole.name);
        if given.is_some() || !waits {
            let variable = Variable::new(hole.name.clone(), hole.written.written(), None);
            self.offered.push(Variable { is_expression: true, ..variable });
        }
        given
    }

    /// The user's value for such an expression, or else its hole.
    pub fn resolve_expression(&mut self, hole: Hole, waits: bool) -> Text {
        match self.ask_expression(&hole, waits) {
            Some(value) => Text::filled(hole, &value.into()),
            None => Text::hole(hole),
        }
    }

    /// The user's value, where the reader has an answer of its own that it overrides.
    pub fn instead(&mut self, hole: &Hole, assumption: &'static str) -> Option<Text> {
        let given = self.ask(hole, Some(assumption))?;
        Some(Text::filled(hole.clone(), &given.into()))
    }

    /// The user's value for the hole, or else the hole.
    pub fn resolve(&mut self, hole: Hole) -> Text {
        match self.ask(&hole, None) {
            Some(value) => Text::filled(hole, &value.into()),
            None => Text::hole(hole),
        }
    }
}
