//! From a text back to the input: finding its source, and changing it.

use std::ops::Range;

use super::{Mapping, Origin, Run, Text};
use crate::text::quoting::Quoting;
use crate::text::{Edit, Set, Span, later, sort_by_key};

impl Text {
    /// The stretch of input that the text came from, if any of it did.
    pub fn span(&self) -> Option<Span> {
        self.0.runs.iter().filter_map(Run::location).reduce(Span::cover)
    }

    /// The stretch of input behind `range`. Where there is none, the nearest position.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        let located = self.clipped(range.clone()).filter_map(|(_, run)| run.location());
        located.reduce(Span::cover).unwrap_or_else(|| {
            let at = self.anchor(range.start).map_or(0, |(at, _)| at);
            Span::new(at, at)
        })
    }

    /// The stretch of input behind all of the text. Where there is none, the nearest position.
    pub fn extent(&self) -> Span {
        self.span_of(0..self.len())
    }

    /// The part of the text that came from `span` of the input, from its first character to its last.
    pub fn range_from(&self, span: Span) -> Option<Range<usize>> {
        let ranges = self.ranges_from(span);
        Some(ranges.first()?.start..ranges.last()?.end)
    }

    /// Every stretch of input behind the text, for lighting it up: its characters, the references
    /// in it, and their values' definitions.
    pub fn spans(&self) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        for span in self.0.runs.iter().flat_map(|run| [run.source, run.location()]).flatten() {
            match spans.last_mut() {
                Some(last) if last.touches(span.start) => *last = last.cover(span),
                _ => spans.push(span),
            }
        }
        spans
    }

    /// The parts of the text that came from `span` of the input.
    pub fn ranges_from(&self, span: Span) -> Vec<Range<usize>> {
        let runs = self.origins().zip(self.mappings());
        runs.filter_map(|((range, _), mapping)| mapping.narrow(range, span)).collect()
    }

    /// How each of [`Text::origins`] maps to the input.
    pub fn mappings(&self) -> impl Iterator<Item = Mapping> {
        self.0.runs.iter().map(Run::mapping)
    }

    /// The edits to the input that make `range` read `with`, escaped for every layer above. A
    /// reference in `range` that `with` spells again stays a reference.
    pub fn replace(&self, range: Range<usize>, with: &str) -> Option<Vec<Edit>> {
        later::replace(self, range, with)
    }

    pub(in crate::text) fn edits_for(&self, range: Range<usize>, with: &str) -> Option<Vec<Edit>> {
        let mut edits = Vec::new();
        let runs: Vec<Run> = self.clipped(range.clone()).map(|(_, run)| run).collect();
        let (Some(first), Some(last)) = (runs.first(), runs.last()) else {
            let (at, quoting) = self.anchor(range.start)?;
            let with = quoting.encode(with, &mut edits)?;
            return Some(Self::ordered(edits, Edit { span: Span::new(at, at), with }));
        };
        if let [Run { origin: Origin::Filled(_), source, quoting, .. }] = &runs[..] {
            let with = quoting.encode(with, &mut edits)?;
            return Some(Self::ordered(edits, Edit { span: (*source)?, with }));
        }
        let with = encode_around_references(&runs, with, &mut edits)?;
        let (start, end) = (first.location()?, last.location()?);
        if first.quoting.is(&last.quoting) && start.start <= end.start {
            return Some(Self::ordered(edits, Edit { span: start.cover(end), with }));
        }
        // The ends are quoted differently, so the quotes between them have to stay.
        for run in &runs[1..] {
            edits.push(Edit { span: run.location()?, with: String::new() });
        }
        Some(Self::ordered(edits, Edit { span: start, with }))
    }

    /// The edits that make all of the text read `with`.
    pub fn rewrite(&self, with: &str) -> Option<Vec<Edit>> {
        self.replace(0..self.len(), with)
    }

    /// The edits that put `with` at `offset`.
    pub fn insert(&self, offset: usize, with: &str) -> Option<Vec<Edit>> {
        self.replace(offset..offset, with)
    }

    /// Puts a layer's own edits around `main`, so that quotes which it adds enclose the new text.
    fn ordered(mut edits: Vec<Edit>, main: Edit) -> Vec<Edit> {
        let Span { start, end } = main.span;
        edits.retain(|edit| !edit.span.overlaps(main.span));
        let opening = edits.iter().map(|edit| edit.span.start).min();
        let (mut before, after): (Vec<_>, Vec<_>) = edits.into_iter().partition(|edit| {
            edit.span.start < start || (Some(edit.span.start) == opening && edit.span.end <= end)
        });
        before.push(main);
        before.extend(after);
        before
    }

    /// The place in the input for something inserted at `offset`, and the quoting there.
    fn anchor(&self, offset: usize) -> Option<(usize, &Quoting)> {
        let index = self.run_index(offset);
        if let Some(run) = self.0.runs.get(index)
            && let Some(span) = run.location()
        {
            let verbatim = run.exact && matches!(run.origin, Origin::Literal);
            let inside = if verbatim { offset - self.run_start(index) } else { 0 };
            return Some((span.start + inside, run.quoting_in_place()));
        }
        let before = self.0.runs[..index].iter().rev();
        before.filter_map(|run| Some((run.location()?.end, run.quoting_in_place()))).next()
    }
}

/// `with`, escaped to take the place of `runs`. A layer escapes whatever looks like a reference of
/// its own, so those that stood in `runs` are written past it.
fn encode_around_references(runs: &[Run], with: &str, edits: &mut Vec<Edit>) -> Option<String> {
    let first = runs.first()?;
    let literal = runs.iter().find(|run| matches!(run.origin, Origin::Literal)).unwrap_or(first);
    let mut places: Vec<(Range<usize>, &Quoting)> = Vec::new();
    let mut seen = Set::default();
    for run in runs {
        let (Origin::Hole(hole) | Origin::Filled(hole)) = &run.origin else { continue };
        let (written, Some(own)) = (hole.written.written(), hole.written.0.runs.first()) else {
            continue;
        };
        let encoded = |run: &Run| run.quoting.encode(&written, &mut Vec::new());
        if seen.insert(written.clone()) && encoded(literal) != encoded(own) {
            let found = with.match_indices(&written);
            places.extend(found.map(|(at, _)| (at..at + written.len(), &own.quoting)));
        }
    }
    if places.is_empty() {
        return first.quoting_in_place().encode(with, edits);
    }
    sort_by_key(&mut places, |(range, _)| range.start);
    let (mut encoded, mut done) = (String::new(), 0);
    for (range, quoting) in places {
        let Some(before) = with.get(done..range.start) else { continue };
        encoded += &literal.quoting.encode(before, edits)?;
        done = range.end;
        encoded += &quoting.encode(&with[range], edits)?;
    }
    Some(encoded + &literal.quoting.encode(&with[done..], edits)?)
}
