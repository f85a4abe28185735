//! A shell's state, with a journal so that a branch or a subshell can be undone.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::super::Context;
use crate::syntax::shell::is_name;
use crate::syntax::shell::tree::Statement;
use crate::text::{Hole, Stage, Text};

/// The working directory's key. Functions are kept under `name()`, options under `-e`, and the
/// arguments under `@`, so that one mechanism undoes and merges them all.
pub const CWD: &str = ".";
const UNSEEN: &str = "..";

#[derive(Clone)]
pub enum Value {
    /// The script has not set it, so it is whatever the environment holds.
    Inherited,
    Unset,
    Unknown,
    Text(Text),
    Array(Vec<Text>),
    Function(Rc<Text>, Rc<Statement>),
}

pub struct Variable {
    pub value: Value,
    pub exported: bool,
    /// It has an attribute that changes what is assigned to it, such as `declare -i`.
    pub opaque: bool,
}

/// What each changed name holds at the end of a path.
pub type Changes = BTreeMap<Rc<str>, Rc<Variable>>;

pub struct Variables {
    current: Changes,
    journal: Vec<(Rc<str>, Rc<Variable>)>,
    inherited: Rc<Variable>,
    /// For each function being run, what its locals hide.
    pub frames: Vec<Vec<(Rc<str>, Rc<Variable>)>>,
    /// What a child inherits, until something changes it.
    context: Option<Rc<Context>>,
}

impl Variable {
    fn same_as(&self, other: &Self) -> bool {
        let same = |a: &Text, b: &Text| a.known().is_some() && a.known() == b.known();
        let same_value = match (&self.value, &other.value) {
            (Value::Text(a), Value::Text(b)) => same(a, b),
            (Value::Unset, Value::Unset) | (Value::Unknown, Value::Unknown) => true,
            _ => std::ptr::eq(self, other),
        };
        same_value && self.exported == other.exported
    }
}

impl Variables {
    pub fn inheriting(context: Rc<Context>) -> Self {
        let variable = |value, exported| Rc::new(Variable { value, exported, opaque: false });
        let mut current = Changes::new();
        for (name, value) in context.env.iter().filter(|(name, _)| is_name(name)) {
            current.insert(name.as_str().into(), variable(Value::Text(value.clone()), true));
        }
        if let Some(cwd) = &context.cwd {
            current.insert(CWD.into(), variable(Value::Text(cwd.clone()), false));
        }
        // Shells ignore an IFS in their environment.
        current.remove("IFS");
        let inherited = variable(Value::Inherited, false);
        Self { current, journal: Vec::new(), inherited, frames: Vec::new(), context: Some(context) }
    }

    pub fn get(&self, name: &str) -> Rc<Variable> {
        self.current.get(name).unwrap_or(&self.inherited).clone()
    }

    pub fn count(&self) -> usize {
        self.current.len()
    }

    pub fn in_function(&self) -> bool {
        !self.frames.is_empty()
    }

    /// Whether an option such as `-e` is on.
    pub fn option(&self, flag: &str) -> Option<bool> {
        match self.get(flag).value {
            Value::Unknown => None,
            Value::Text(_) => Some(true),
            _ => Some(false),
        }
    }

    pub fn set(&mut self, name: &str, value: Value) {
        let old = self.get(name);
        let exported = old.exported || (is_name(name) && self.option("-a") == Some(true));
        let value = if old.opaque { Value::Unknown } else { value };
        self.put(name.into(), Rc::new(Variable { value, exported, opaque: old.opaque }));
    }

    pub fn put(&mut self, name: Rc<str>, variable: Rc<Variable>) {
        let old = self.swap(name.clone(), variable);
        self.journal.push((name, old));
    }

    fn swap(&mut self, name: Rc<str>, variable: Rc<Variable>) -> Rc<Variable> {
        let inherits = variable.exported || &*name == CWD;
        let old = self.current.insert(name, variable).unwrap_or_else(|| self.inherited.clone());
        self.context.take_if(|_| inherits || old.exported);
        old
    }

    /// After code that is not in the paste has run in this shell.
    pub fn forget_all(&mut self) {
        let names = self.current.keys().filter(|name| is_name(name) && &***name != "IFS");
        for name in names.cloned().collect::<Vec<_>>() {
            self.set(&name, Value::Unknown);
        }
        self.set(UNSEEN, Value::Unknown);
    }

    /// Whether such code may have set any name at all.
    pub fn ran_unseen_code(&self) -> bool {
        self.option(UNSEEN).is_none()
    }

    pub fn mark(&self) -> usize {
        self.journal.len()
    }

    /// Goes back to `mark`, and gives what had changed since.
    pub fn undo(&mut self, mark: usize) -> Changes {
        let mut changes = Changes::new();
        for (name, old) in self.journal.split_off(mark).into_iter().rev() {
            let newer = self.swap(name.clone(), old);
            changes.entry(name).or_insert(newer);
        }
        changes
    }

    /// Takes on what all the paths agree on, and forgets the rest. Says whether anything changed.
    pub fn merge(&mut self, paths: &[Changes]) -> bool {
        let mut outcomes: BTreeMap<&Rc<str>, Vec<Rc<Variable>>> = BTreeMap::new();
        for (name, variable) in paths.iter().flatten() {
            outcomes.entry(name).or_default().push(variable.clone());
        }
        let mut changed = false;
        for (name, mut options) in outcomes {
            let before = self.get(name);
            options.extend((options.len() < paths.len()).then(|| before.clone()));
            // A function that only one path defines is the one that a later call means.
            if matches!(options[0].value, Value::Function(..)) {
                options.retain(|option| !matches!(option.value, Value::Inherited));
            }
            let merged = match options.iter().all(|option| option.same_as(&options[0])) {
                true => options[0].clone(),
                false => Rc::new(Variable {
                    value: Value::Unknown,
                    exported: options.iter().any(|option| option.exported),
                    opaque: options.iter().any(|option| option.opaque),
                }),
            };
            changed |= !merged.same_as(&before);
            self.put(name.clone(), merged);
        }
        changed
    }

    /// Makes unknown all that has changed since `mark`.
    pub fn doubt(&mut self, mark: usize) -> bool {
        let changes = self.undo(mark);
        self.merge(&[changes, Changes::new()])
    }

    /// What a child inherits, and how many variables it took looking at.
    pub fn context(&mut self) -> (Rc<Context>, usize) {
        if let Some(context) = &self.context {
            return (context.clone(), 0);
        }
        let inherited = |name: &str, variable: &Variable| match &variable.value {
            Value::Text(text) => Some(text.clone()),
            Value::Unknown => Some(Text::hole(Hole::new(
                Stage::Runtime,
                name,
                format!("${name}").as_str().into(),
            ))),
            _ => None,
        };
        let exported = self.current.iter().filter(|(_, variable)| variable.exported);
        let env = exported
            .filter_map(|(name, variable)| Some((name.to_string(), inherited(name, variable)?)));
        let context =
            Rc::new(Context { env: env.collect(), cwd: inherited("PWD", &self.get(CWD)) });
        self.context = Some(context.clone());
        let bytes: usize = context.env.iter().map(|(_, value)| 64 + value.len()).sum();
        (context, self.current.len() / 16 + bytes / 64)
    }
}
