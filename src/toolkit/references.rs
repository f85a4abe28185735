//! What each hole of a job is to a target that has variables of its own.

use crate::command::{Draft, Fact, Job, Meaning, PATH_FACT, Subject, WINDOWS_PATH_FACT};
use crate::text::{Hole, Map, Set, Text, listed};

#[derive(Clone)]
pub enum Reference {
    /// The loop's item, after which come the keys of one of its fields.
    Item(Vec<String>),
    Fact(&'static Fact),
    List {
        name: String,
        is_quoted: bool,
    },
    Variable {
        name: String,
        default: Option<String>,
    },
}

pub struct References {
    by_hole: Map<String, Reference>,
    /// The names that the target reserves, each with the one that takes its place.
    changed: Map<String, String>,
}

impl References {
    /// `reserved` are the names that mean something else in the target, separated by spaces.
    pub fn of(job: &Job, reserved: &str) -> Self {
        let mut by_hole = Map::default();
        if let Some(repeat) = &job.repeat {
            let fields = repeat.fields.iter().cloned().map(Reference::Item);
            by_hole.extend(repeat.names.iter().cloned().zip(fields));
        }
        let texts = job.texts();
        let holes: Vec<&Hole> = texts.iter().flat_map(Text::holes).collect();
        let taken: Set<&str> = holes.iter().map(|hole| hole.name.as_str()).collect();
        let mut changed = Map::default();
        let mut usable = |name: &str| {
            // In its own format, a reserved name already means what it should.
            if job.is_home || !listed(reserved, name) {
                return name.to_owned();
            }
            let mut other = format!("{name}_value");
            while taken.contains(other.as_str()) {
                other.push('_');
            }
            changed.insert(name.to_owned(), other.clone());
            other
        };
        for hole in holes {
            by_hole.entry(hole.name.clone()).or_insert_with(|| match Meaning::of(hole) {
                Meaning::Fact(fact) if *fact == PATH_FACT && job.windows().is_some() => {
                    Reference::Fact(&WINDOWS_PATH_FACT)
                }
                Meaning::Fact(fact) => Reference::Fact(fact),
                Meaning::List { name, is_quoted } => {
                    Reference::List { name: usable(&name), is_quoted }
                }
                _ => Reference::Variable {
                    name: usable(&hole.name),
                    default: job.defaults.get(&hole.name).cloned(),
                },
            });
        }
        Self { by_hole, changed }
    }

    pub fn get(&self, hole: &Hole) -> Reference {
        let plain = || Reference::Variable { name: hole.name.clone(), default: None };
        self.by_hole.get(&hole.name).cloned().unwrap_or_else(plain)
    }

    /// The subject has a default of its own, which need not be a string.
    pub fn of_subject(&self, subject: &Subject) -> Reference {
        match subject.value.holes().next().map(|hole| self.get(hole)) {
            Some(Reference::Variable { name, .. } | Reference::List { name, .. }) => {
                Reference::Variable { name, default: None }
            }
            Some(other) => other,
            None => Reference::Variable { name: String::new(), default: None },
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Reference> {
        self.by_hole.values()
    }

    /// Says in the draft what has changed. `read_as` gives the name by which the target's own
    /// reader will know a reference, unless that is the source's.
    #[must_use]
    pub fn claim(&self, mut draft: Draft, read_as: &dyn Fn(&Reference) -> Option<String>) -> Draft {
        for (name, reference) in &self.by_hole {
            if let Some(new) = read_as(reference).filter(|new| new != name) {
                draft.renamed.push((name.clone(), new));
            }
        }
        for (old, new) in &self.changed {
            draft.notes.push(format!("`{old}` means something else here, so it becomes `{new}`."));
        }
        Draft { keeps_defaults: true, ..draft }
    }
}
