//! One edit that many findings propose, such as another shell for a whole Makefile.
//!
//! Judging a proposal in full takes time in step with its document. So the first few are judged in
//! full, and each of the rest shares the first one's verdict and is then judged by its own command.

use std::rc::Rc;

use super::proposal::Proposal;
use crate::text::{Edit, Map};

const JUDGED_IN_FULL: usize = 8;

pub(super) struct Repeats {
    /// The index of the first such proposal, among those that are judged in full.
    pub first: usize,
    pub proposals: Vec<Proposal>,
}

/// Parts the proposals into those that are to be judged in full, and the repeats of them.
pub(super) fn set_apart(proposals: Vec<Proposal>) -> (Vec<Proposal>, Vec<Repeats>) {
    let fixes: Vec<_> = proposals.iter().map(|proposal| Rc::clone(&proposal.fix)).collect();
    let mut seen: Map<(&str, &[Edit]), (usize, Repeats)> = Map::default();
    let mut in_full = Vec::new();
    for (proposal, fix) in proposals.into_iter().zip(&fixes) {
        let (count, repeats) = seen
            .entry((proposal.fault.rule.name, &fix.edits))
            .or_insert((0, Repeats { first: in_full.len(), proposals: Vec::new() }));
        *count += 1;
        if *count <= JUDGED_IN_FULL {
            in_full.push(proposal);
        } else {
            repeats.proposals.push(proposal);
        }
    }
    let repeats = seen.into_values().map(|(_, repeats)| repeats);
    (in_full, repeats.filter(|repeats| !repeats.proposals.is_empty()).collect())
}
