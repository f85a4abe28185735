//! Changes to the pasted input.

use super::{Span, sort_by_key};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edit {
    pub span: Span,
    pub with: String,
}

impl Edit {
    /// The same edit to a copy of `part` of the input, unless it starts before that.
    pub(crate) fn within(&self, part: Span) -> Option<Self> {
        let start = self.span.start.checked_sub(part.start)?;
        Some(Self { span: Span::new(start, self.span.end - part.start), with: self.with.clone() })
    }
}

/// The edits that make one change, or `None` where it cannot be written.
pub type Edits = Option<Vec<Edit>>;

/// `input` with the edits made, or `None` if two of them overlap. An edit given twice is made once,
/// and insertions at one place keep their order.
pub fn apply(input: &str, edits: &[Edit]) -> Option<String> {
    let mut output = String::with_capacity(input.len());
    let mut copied = 0;
    for edit in in_order(edits) {
        output.push_str(input.get(copied..edit.span.start)?);
        output.push_str(&edit.with);
        copied = edit.span.end;
    }
    output.push_str(input.get(copied..)?);
    Some(output)
}

/// Where places in the input are once some edits, which do not overlap, are made.
pub struct Shift {
    /// For each edit in order: the span that it replaces, and that of its new text.
    edits: Vec<(Span, Span)>,
}

impl Shift {
    pub fn by(edits: &[Edit]) -> Self {
        let mut shift = Self { edits: Vec::new() };
        for edit in in_order(edits) {
            let start = shift.past(shift.edits.len(), edit.span.start);
            shift.edits.push((edit.span, Span::new(start, start + edit.with.len())));
        }
        shift
    }

    /// The span grows to hold any edit that touches it.
    pub fn moved(&self, span: Span) -> Span {
        let before = self.edits.partition_point(|(old, _)| old.end < span.start);
        let through = self.edits.partition_point(|(old, _)| old.start <= span.end);
        let touching = self.edits.get(before..through).unwrap_or_default();
        let ends = touching.first().into_iter().chain(touching.last());
        let span = ends.fold(span, |span, (old, _)| span.cover(*old));
        Span::new(self.past(before, span.start), self.past(through, span.end))
    }

    /// Where an offset goes that lies after the first `count` edits.
    fn past(&self, count: usize, offset: usize) -> usize {
        match self.edits[..count].last() {
            Some((old, new)) => new.end + offset.saturating_sub(old.end),
            None => offset,
        }
    }
}

fn in_order(edits: &[Edit]) -> Vec<&Edit> {
    let mut ordered: Vec<&Edit> = edits.iter().collect();
    sort_by_key(&mut ordered, |edit| edit.span);
    ordered.dedup();
    ordered
}
