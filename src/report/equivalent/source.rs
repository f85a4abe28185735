//! What is to be converted.

use crate::command::{Options, Passes, Role, Unit};
use crate::report::{Analysis, Report, Traced};
use crate::text::{Set, sort_by, sort_by_key};

/// What to convert, by the index of a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// The whole unit that the command is in.
    Unit(usize),
    /// The command alone, without the other commands of its unit.
    Command(usize),
}

impl From<usize> for Selection {
    fn from(command: usize) -> Self {
        Self::Command(command)
    }
}

impl Selection {
    pub(super) fn command(self) -> usize {
        let (Self::Unit(command) | Self::Command(command)) = self;
        command
    }

    pub(super) fn at(self, command: usize) -> Self {
        match self {
            Self::Unit(_) => Self::Unit(command),
            Self::Command(_) => Self::Command(command),
        }
    }
}

pub(super) struct Source<'a> {
    /// The main commands, in the order they run, or the picked one. There is at least one.
    pub mains: Vec<&'a Traced>,
    /// The guards, probes and hooks.
    pub parts: Vec<&'a Traced>,
    /// It runs in a container, and the target describes one.
    pub is_container: bool,
    /// The other containers of its pod, where a whole file is to hold them all.
    pub neighbours: Vec<Source<'a>>,
    /// How many of them come before it.
    pub position: usize,
    pub report: &'a Report,
    /// The unit's own list, which has names that no command uses.
    defaulted: Set<&'a str>,
}

fn index_in(list: &[Traced], item: &Traced) -> Option<usize> {
    let offset = std::ptr::from_ref(item).addr().checked_sub(list.as_ptr().addr())?;
    Some(offset / size_of::<Traced>()).filter(|index| *index < list.len())
}

impl Report {
    fn open_empty_defaults(&self) -> Option<Box<Self>> {
        let emptied: Set<&String> = self.emptied.iter().collect();
        let mains = self.units().iter().map(|unit| &self.commands[unit.main]).chain(&self.implied);
        let defaulted = mains.flat_map(|main| &main.command.unit.defaulted);
        let mut left_open: Vec<String> =
            defaulted.filter(|name| emptied.contains(name)).cloned().collect();
        if left_open.is_empty() {
            return None;
        }
        sort_by(&mut left_open, Ord::cmp);
        let options = Options { left_open, ..self.options.clone() };
        Some(Box::new(Analysis::of(&self.input, self.source, &options).finish()))
    }

    pub(super) fn leaves_open(&self, name: &String) -> bool {
        self.options.left_open.binary_search(name).is_ok()
    }
}

impl<'a> Source<'a> {
    pub fn new(report: &'a Report, mains: Vec<&'a Traced>, parts: Vec<&'a Traced>) -> Self {
        let (neighbours, position, defaulted) = Default::default();
        Self { mains, parts, is_container: false, neighbours, position, report, defaulted }
    }

    pub fn of(report: &'a Report, selection: Selection) -> Option<Self> {
        let picked = report.commands.get(selection.command())?;
        let defaulted = picked.command.unit.defaulted.iter().map(String::as_str).collect();
        if let Selection::Command(_) = selection {
            return Some(Self { defaulted, ..Self::new(report, vec![picked], Vec::new()) });
        }
        let members = &report.units()[report.unit_of(selection.command())?];
        let mut source = Self { defaulted, ..Self::new(report, Vec::new(), Vec::new()) };
        for &index in &members.commands {
            let traced = &report.commands[index];
            if index == members.main || traced.command.role == Role::Main {
                source.mains.push(traced);
            } else {
                source.parts.push(traced);
            }
        }
        // Puppet, the one tool that has both kinds, tries `unless` before `onlyif`.
        sort_by_key(&mut source.parts, |part| part.command.passes == Passes::OnSuccess);
        Some(source)
    }

    pub fn main(&self) -> &'a Traced {
        self.mains[0]
    }

    pub fn unit(&self) -> &'a Unit {
        self.main().command.own_unit()
    }

    /// Whether the variable was read at a default, which something outside the paste may replace.
    pub fn is_at_default(&self, name: &str) -> bool {
        self.report.is_at_default(name) || self.defaulted.contains(name)
    }

    /// The same commands, read with a hole for each empty default. `None` if they use none.
    pub fn with_empty_defaults_open(&self) -> Option<Self> {
        if self.unit().defaulted.is_empty() {
            return None;
        }
        let opened = self.report.opened.get_or_init(|| self.report.open_empty_defaults());
        let opened = opened.as_deref()?;
        self.unit().defaulted.iter().find(|name| opened.leaves_open(name))?;
        self.within(opened)
    }

    /// The commands that stand at the same places in another reading of the input.
    fn within(&self, other: &'a Report) -> Option<Self> {
        let twin = |traced: &&Traced| {
            let lists =
                [(&self.report.commands, &other.commands), (&self.report.implied, &other.implied)];
            let twin =
                lists.into_iter().find_map(|(own, other)| other.get(index_in(own, traced)?))?;
            (twin.command.span == traced.command.span).then_some(twin)
        };
        let neighbours = self.neighbours.iter().map(|neighbour| neighbour.within(other));
        Some(Self {
            mains: self.mains.iter().map(twin).collect::<Option<_>>()?,
            parts: self.parts.iter().map(twin).collect::<Option<_>>()?,
            neighbours: neighbours.collect::<Option<_>>()?,
            report: other,
            defaulted: self.defaulted.clone(),
            ..*self
        })
    }

    pub fn parts_in(&self, role: Role) -> impl Iterator<Item = &'a Traced> {
        self.parts.iter().copied().filter(move |traced| traced.command.role == role)
    }
}
