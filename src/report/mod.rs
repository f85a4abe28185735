//! From pasted text to a [`Report`]: plain data that the page and the command line only present.

mod analysis;
mod comparison;
mod detect;
mod equivalent;
mod fixes;
pub mod foreign;
mod hosts;
mod later;
pub mod line_ends;
pub mod missed;
mod paste;
mod reread;
mod traced;
mod units;
mod unread;

use std::cell::OnceCell;
use std::rc::Rc;

pub use analysis::{Analysis, Judging};
pub use comparison::{Gravity, Observation, Side, compare};
pub use detect::detect;
pub use equivalent::{Equivalent, Selection, Verdict};
pub use hosts::Fates;
#[cfg(split)]
pub use paste::install_templates;
pub use paste::{Engine, Source};
pub use traced::Traced;
pub use units::Members;

use crate::command::{Finding, Options, Variable};
use crate::text::{Set, Span, Text};
use crate::tools::Tool;

pub struct Report {
    pub input: Rc<str>,
    pub source: Source,
    pub options: Options,
    pub format: &'static Tool,
    /// Other formats that fit the text as well, when detection had to guess.
    pub alternatives: Vec<&'static Tool>,
    /// Why the input was not read at all: it is past a limit.
    pub refusal: Option<String>,
    /// What the input looks like, where that is something with no reader.
    pub foreign: Option<&'static str>,
    /// The keys that seem to hold a command, and gave none.
    pub missed: Vec<Span>,
    /// A phrase for each thing that was set aside to read the paste: "a Markdown fence".
    pub set_aside: Vec<String>,
    pub commands: Vec<Traced>,
    /// The main commands of containers that run their image's own, which are only for converting.
    implied: Vec<Traced>,
    /// In source order.
    pub findings: Vec<Finding>,
    /// Each name once.
    pub variables: Vec<Variable>,
    documents: Vec<Document>,
    units: OnceCell<units::Units>,
    assumed: OnceCell<Set<String>>,
    /// The references whose value was empty.
    emptied: Vec<String>,
    /// The input read again with a hole for each empty default, where it has one.
    opened: OnceCell<Option<Box<Report>>>,
    judged: fixes::Judged,
    fates: OnceCell<Vec<Option<hosts::Fates>>>,
}

/// A part of the input that is read on its own.
#[derive(Clone, Copy)]
struct Document {
    span: Span,
    tool: &'static Tool,
    /// The index in `Report::commands` that its commands start at.
    first_command: usize,
}

impl Report {
    /// What the readers were given: the input without what was set aside.
    pub(crate) fn text(&self) -> Text {
        paste::clean(&self.input, self.source, &self.options).text
    }

    /// Whether the readers took their own answer for the variable.
    fn is_at_default(&self, name: &str) -> bool {
        let assumed = self.assumed.get_or_init(|| {
            let assumed = self.variables.iter().filter(|variable| variable.assumption.is_some());
            assumed.map(|variable| variable.name.clone()).collect()
        });
        assumed.contains(name) && !self.options.values.contains_key(name)
    }

    /// The command that a caret at `offset` is in.
    pub fn command_at(&self, offset: usize) -> Option<usize> {
        let around = self.commands.iter().enumerate();
        let around = around.filter(|(_, traced)| traced.command.span.touches(offset));
        around.min_by_key(|(_, traced)| traced.command.span.range().len()).map(|(index, _)| index)
    }
}

#[cfg(split)]
pub fn install() {
    later::install();
    paste::install();
}
