//! The one place that accepts a fix, and applies those that it accepts.
//!
//! Rules and tools only propose. [`wording`] looks at what a proposal does to the text, [`trial`]
//! reads the changed document again, and [`conditions`] compares the two readings.

mod by_hand;
mod conditions;
mod outline;
mod proposal;
mod repeats;
mod trial;
mod wording;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Analysis, Report};
use crate::command::{Finding, Fix, Options, Role, Severity};
use crate::text::{Edit, Map, Shift, apply, limits, sort_by_key};
use proposal::Proposal;
use trial::Depth;

/// Why a proposal is not offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Harm {
    /// Its edits overlap, or reach outside the document.
    CannotBeMade,
    /// Reading it back would pass the limit.
    NotChecked,
    DropsComment,
    ChangesLineEnding,
    DisturbsTemplate,
    LosesReference,
    ExposesValue,
    NamesMissingProgram,
    LosesProgram,
    MovesExpansion,
    ChangesOtherCommand,
    LeavesFault,
    RaisesFault,
}

type Proposals = Rc<[Proposal]>;

/// The proposals that have been judged. A document's are all judged when the first is asked for.
#[derive(Default)]
pub(super) struct Judged {
    /// By the document's start, and then in the order of their findings.
    documents: RefCell<Map<(usize, Depth), Proposals>>,
    /// What has been spent of [`limits::FIX_CHECK_BYTES`].
    extra_bytes: Cell<usize>,
}

impl Report {
    /// The finding's proposals that meet every condition, best first.
    pub fn fixes(&self, finding: usize) -> Vec<Fix> {
        let mut fixes: Vec<Fix> = Vec::new();
        for proposal in self.proposals(finding, Depth::All) {
            if proposal.is_accepted() && fixes.iter().all(|fix| fix.edits != proposal.fix.edits) {
                fixes.push(Fix::clone(&proposal.fix));
            }
        }
        fixes
    }

    /// The first of [`Report::fixes`], for less work.
    pub fn best_fix(&self, finding: usize) -> Option<Fix> {
        Some(Fix::clone(&self.best_proposal(finding)?.fix))
    }

    /// What to do about a warning or an error that has no fix.
    pub fn by_hand(&self, finding: usize) -> Option<String> {
        let found = self.findings.get(finding)?;
        if found.severity == Severity::Note || self.best_proposal(finding).is_some() {
            return None;
        }
        let rejected = self.proposals(finding, Depth::FirstAccepted);
        by_hand::advice(found.rule, rejected.first().and_then(|best| best.harm))
    }

    /// The input with the first fix of each `wanted` finding applied. One fix can uncover
    /// another fault, as when a file parses for the first time, so this goes on until none is left.
    pub fn fixed_input_where(&self, wanted: &dyn Fn(&Report, &Finding) -> bool) -> String {
        let mut options: Options = self.options.clone();
        if options.from.is_none() && !self.alternatives.is_empty() {
            options.from = Some(self.format.id.to_owned());
        }
        let mut latest: Option<Report> = None;
        for _ in 0..limits::FIX_ROUNDS {
            let report = latest.as_ref().unwrap_or(self);
            let edits = report.edits_of_one_round(wanted);
            let Some(input) = apply(&report.input, &edits) else { break };
            if *input == *report.input {
                break;
            }
            let mut next = Analysis::of(&input, self.source, &options).finish();
            // A fix may take away the very thing that told the format.
            if next.format != self.format {
                options.from = Some(self.format.id.to_owned());
                next = Analysis::of(&input, self.source, &options).finish();
            }
            latest = Some(next);
        }
        latest.as_ref().unwrap_or(self).input.to_string()
    }

    /// The report of the command's document with the first fix of its error applied, and the
    /// command's index there.
    pub fn mended(&self, command: usize) -> Option<(Report, usize)> {
        let traced = self.commands.get(command)?;
        // A guard that is misread decides wrongly whether the rest runs, so it is no use converted.
        let is_fragile = traced.argv().is_none() || traced.command.role == Role::Guard;
        let least = if is_fragile { Severity::Warning } else { Severity::Error };
        let stops_it = |finding: &Finding| {
            finding.severity >= least && finding.span.meets(traced.command.span)
        };
        let finding = self.findings.iter().position(stops_it)?;
        let fix = self.best_fix(finding)?;
        let span = self.findings[finding].span;
        let document = self.document_at(span.start);
        let report = self.reread(document, &fix.edits, &self.options)?;
        let fixed_at = document.local(Shift::by(&fix.edits).moved(span))?;
        let last = report.commands.len().checked_sub(1)?;
        let index = report.command_at(fixed_at.start).unwrap_or(last);
        Some((report, index))
    }

    /// The first fix of each wanted finding, except those that would get in another's way.
    fn edits_of_one_round(&self, wanted: &dyn Fn(&Report, &Finding) -> bool) -> Vec<Edit> {
        let mut chosen: Vec<Proposal> = Vec::new();
        for (index, finding) in self.findings.iter().enumerate() {
            if wanted(self, finding) {
                chosen.extend(self.best_proposal(index));
            }
        }
        sort_by_key(&mut chosen, |proposal| proposal.territory.start);
        let mut edits = Vec::new();
        let mut last: Option<&Proposal> = None;
        for proposal in &chosen {
            if last.is_none_or(|last| last.ends_before(proposal)) {
                edits.extend_from_slice(&proposal.fix.edits);
                last = Some(proposal);
            }
        }
        edits
    }

    fn best_proposal(&self, finding: usize) -> Option<Proposal> {
        self.proposals(finding, Depth::FirstAccepted).into_iter().find(Proposal::is_accepted)
    }

    fn proposals(&self, finding: usize, depth: Depth) -> Vec<Proposal> {
        let Some(found) = self.findings.get(finding) else { return Vec::new() };
        if found.proposals.is_empty() {
            return Vec::new();
        }
        let document = self.document_at(found.span.start);
        let mut documents = self.judged.documents.borrow_mut();
        let has_all = documents.contains_key(&(document.span.start, Depth::All));
        let depth = if has_all { Depth::All } else { depth };
        let judge = || trial::judge(self, document, depth).into();
        let all = documents.entry((document.span.start, depth)).or_insert_with(judge);
        let own = &all[all.partition_point(|proposal| proposal.finding < finding)..];
        own.iter().take_while(|proposal| proposal.finding == finding).cloned().collect()
    }
}
