//! Judging all the proposals of one document in a few readings of it.
//!
//! Proposals whose territories are apart are made together, and each is judged by what became of
//! its own territory. A batch is only split where it is not clear which proposal did some harm.

use std::rc::Rc;

use super::conditions::Comparison;
use super::outline::Outline;
use super::proposal::Proposal;
use super::{Harm, repeats, wording};
use crate::command::Options;
use crate::report::{Document, Report};
use crate::text::{Edit, Shift, limits, sort_by, sort_by_key};

/// The document's proposals in the order of their findings, each with the harm that it would do.
pub(super) fn judge(report: &Report, document: Document, depth: Depth) -> Vec<Proposal> {
    let findings = report.findings_of(document);
    let before = Outline::new(report.commands_of(document), &report.findings[findings.clone()], 0);
    let mut trials = vec![Trial::new(report, document, &report.options, before)];
    // A value that the user gave is only one of those that the text has to work with.
    let options = &Options { values: Default::default(), ..report.options.clone() };
    if !report.options.values.is_empty()
        && let Some(unfilled) = report.reread(document, &[], options)
    {
        let before = Outline::new(&unfilled.commands, &unfilled.findings, document.span.start);
        trials.push(Trial::new(report, document, options, before));
    }

    let mut judged = Vec::new();
    let mut open: Vec<usize> = findings.collect();
    let mut rank = 0;
    while !open.is_empty() {
        let propose = |&finding: &usize| trials[0].proposal(finding, rank);
        let (mut proposals, repeats) =
            repeats::set_apart(open.iter().filter_map(propose).collect());
        for proposal in &mut proposals {
            proposal.harm = wording::check(report, document, proposal).err();
        }
        trials.iter_mut().for_each(|trial| trial.run(&mut proposals));
        for mut repeated in repeats {
            let harm = proposals[repeated.first].harm;
            repeated.proposals.iter_mut().for_each(|proposal| proposal.harm = harm);
            trials.iter_mut().for_each(|trial| trial.run_repeats(&mut repeated.proposals));
            proposals.append(&mut repeated.proposals);
        }
        let goes_on = |proposal: &&Proposal| depth == Depth::All || !proposal.is_accepted();
        open = proposals.iter().filter(goes_on).map(|proposal| proposal.finding).collect();
        judged.extend(proposals);
        rank += 1;
    }
    sort_by_key(&mut judged, |proposal| proposal.finding);
    judged
}

/// How far down each finding's proposals the judging goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Depth {
    FirstAccepted,
    All,
}

/// Indices of proposals, in the order of their territories.
type Batch = Vec<usize>;

struct Trial<'a> {
    report: &'a Report,
    document: Document,
    options: &'a Options,
    before: Outline,
    readings: usize,
    /// What one more reading counts for.
    reading_bytes: usize,
    /// The last edits and what they gave. Many findings may propose one edit, such as a new shell.
    last: Option<(Vec<Edit>, Rc<Outline>)>,
}

impl<'a> Trial<'a> {
    fn new(report: &'a Report, document: Document, options: &'a Options, before: Outline) -> Self {
        Self { report, document, options, before, readings: 0, reading_bytes: 0, last: None }
    }

    fn after(&mut self, edits: &[Edit]) -> Option<Rc<Outline>> {
        if let Some((made, outline)) = &self.last
            && made == edits
        {
            return Some(outline.clone());
        }
        let fixed = self.report.reread(self.document, edits, self.options)?;
        let after =
            Rc::new(Outline::new(&fixed.commands, &fixed.findings, self.document.span.start));
        self.last = Some((edits.to_vec(), after.clone()));
        Some(after)
    }

    /// A finding's proposal of this rank.
    fn proposal(&self, index: usize, rank: usize) -> Option<Proposal> {
        let finding = &self.report.findings[index];
        let fix = finding.proposals.get(rank)?;
        Some(Proposal::new(index, finding, fix, &self.report.input, &self.before))
    }

    /// Judges each of the proposals, which all make one edit, by its own command.
    fn run_repeats(&mut self, proposals: &mut [Proposal]) {
        let Some(accepted) = proposals.iter().find(|proposal| proposal.is_accepted()) else {
            return;
        };
        let fix = accepted.fix.clone();
        let Some(after) = self.after(&fix.edits) else { return };
        let comparison = self.comparison(&after, &fix.edits);
        for proposal in proposals.iter_mut().filter(|proposal| proposal.is_accepted()) {
            proposal.harm =
                comparison.check(&proposal.narrowed(&self.report.input, &self.before)).err();
        }
    }

    fn comparison<'c>(&'c self, after: &'c Outline, edits: &[Edit]) -> Comparison<'c> {
        let language = self.document.tool.language;
        Comparison::new(&self.report.input, language, &self.before, after, Shift::by(edits))
    }

    /// Judges the proposals in which no harm has been found yet.
    fn run(&mut self, proposals: &mut [Proposal]) {
        let crowded = proposals.iter().filter(|proposal| proposal.is_crowded).count();
        self.reading_bytes = self.document.span.range().len() + crowded * limits::CROWDED_FIX_BYTES;
        let mut waiting = batches(proposals);
        waiting.reverse();
        while let Some(batch) = waiting.pop() {
            let members: Vec<&Proposal> = batch.iter().map(|&index| &proposals[index]).collect();
            let (harms, is_clear) = self.try_together(&members);
            if !is_clear && batch.len() > 1 {
                waiting.extend(split(&batch, &harms));
                continue;
            }
            for (index, harm) in batch.into_iter().zip(harms) {
                proposals[index].harm = harm;
            }
        }
    }

    /// Each proposal's harm, and whether that is certain to be its own.
    fn try_together(&mut self, batch: &[&Proposal]) -> (Vec<Option<Harm>>, bool) {
        let all = |harm: Harm| vec![Some(harm); batch.len()];
        if !self.may_read_again() {
            return (all(Harm::NotChecked), true);
        }
        let edits: Vec<Edit> = batch.iter().flat_map(|it| it.fix.edits.iter().cloned()).collect();
        let Some(after) = self.after(&edits) else {
            return (all(Harm::CannotBeMade), false);
        };
        let comparison = self.comparison(&after, &edits);
        let harms: Vec<Option<Harm>> = batch.iter().map(|it| comparison.check(it).err()).collect();
        let failures = || batch.iter().zip(&harms).filter(|(_, harm)| harm.is_some());
        if let Err(harm) = comparison.check_the_rest(batch) {
            if batch.len() == 1 && harms[0].is_none() {
                return (all(harm), true);
            }
            return (harms, false);
        }
        let may_be_anothers =
            |proposal: &Proposal| proposal.is_crowded || comparison.is_broken(proposal);
        let is_clear = !failures().any(|(proposal, _)| may_be_anothers(proposal));
        (harms, is_clear)
    }

    /// Each document has a few readings of its own, and then draws on what the report has to spare.
    fn may_read_again(&mut self) -> bool {
        self.readings += 1;
        if self.readings <= limits::FIX_CHECK_READINGS {
            return true;
        }
        let spent = &self.report.judged.extra_bytes;
        spent.set(spent.get().saturating_add(self.reading_bytes));
        spent.get() <= limits::FIX_CHECK_BYTES
    }
}

/// The proposals that are still in the running, in as few batches as keep them apart.
fn batches(proposals: &[Proposal]) -> Vec<Batch> {
    let mut order: Vec<usize> =
        (0..proposals.len()).filter(|&it| proposals[it].is_accepted()).collect();
    sort_by(&mut order, |&a, &b| proposals[a].territory.start.cmp(&proposals[b].territory.start));
    let mut batches: Vec<Batch> = Vec::new();
    for index in order {
        let has_room = |batch: &&mut Batch| {
            batch.last().is_some_and(|&last| proposals[last].ends_before(&proposals[index]))
        };
        match batches.iter_mut().find(has_room) {
            Some(batch) => batch.push(index),
            None => batches.push(vec![index]),
        }
    }
    batches.into_iter().flat_map(with_witnesses).collect()
}

/// Every other proposal in one batch, and the rest in a second. A fix that spills over into its
/// neighbours is then seen to, even where all of them have fixes of their own.
fn with_witnesses(batch: Batch) -> impl Iterator<Item = Batch> {
    (0..batch.len().min(2)).map(move |first| batch[first..].iter().copied().step_by(2).collect())
}

/// Smaller batches, with the one to try first in last place.
fn split(batch: &[usize], harms: &[Option<Harm>]) -> [Batch; 2] {
    let (mut suspects, mut others) = (Batch::new(), Batch::new());
    for (&index, harm) in batch.iter().zip(harms) {
        if harm.is_some() { suspects.push(index) } else { others.push(index) }
    }
    if !suspects.is_empty() && !others.is_empty() {
        return [suspects, others];
    }
    let (first, second) = batch.split_at(batch.len() / 2);
    [second.to_vec(), first.to_vec()]
}
