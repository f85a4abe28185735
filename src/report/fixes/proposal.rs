//! A fix that is yet to be judged, and the stretch of input that it answers for.

use std::rc::Rc;

use super::Harm;
use super::outline::{Fault, Outline};
use super::wording;
use crate::command::{Finding, Fix};
use crate::text::Span;

/// A command with more faults than this has them mended side by side, and not one at a time.
const CROWD: usize = 8;

#[derive(Clone)]
pub(super) struct Proposal {
    /// Its index in the report.
    pub finding: usize,
    pub fault: Fault,
    pub fix: Rc<Fix>,
    /// The lines of the fault and of the edits.
    pub lines: Span,
    /// Fixes whose territories are apart can be made, and judged, together.
    pub territory: Span,
    /// Its territory is only a part of its command, so another fix may be in that command too.
    pub is_crowded: bool,
    pub harm: Option<Harm>,
}

impl Proposal {
    pub fn new(index: usize, finding: &Finding, fix: &Fix, input: &str, before: &Outline) -> Self {
        let fault = Fault::of(finding);
        let fix = wording::with_own_line_endings(input, fault, fix);
        let reach = fix.edits.iter().fold(fault.span, |reach, edit| reach.cover(edit.span));
        let command = before.innermost(fault.span).map_or(reach, |command| command.span);
        let is_crowded = before.faults_from(command).len() > CROWD;
        Self {
            finding: index,
            fault,
            fix: Rc::new(fix),
            lines: wording::lines_around(input, reach),
            territory: if is_crowded { reach } else { reach.cover(command) },
            is_crowded,
            harm: None,
        }
    }

    /// It answers only for the command that has the fault, however far away its edits are.
    pub fn narrowed(&self, input: &str, before: &Outline) -> Self {
        let fault = self.fault.span;
        let command = before.innermost(fault).map_or(fault, |command| command.span);
        let territory = if self.is_crowded { fault } else { fault.cover(command) };
        Self { lines: wording::lines_around(input, fault), territory, ..self.clone() }
    }

    pub fn is_accepted(&self) -> bool {
        self.harm.is_none()
    }

    pub fn ends_before(&self, other: &Self) -> bool {
        self.territory.end < other.territory.start
    }
}
