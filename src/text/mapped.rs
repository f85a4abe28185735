//! [`Text`]: a string in which each character knows its source.

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use super::quoting::{Escape, Quoting};
use super::{Edit, Hole, Span};

/// Stands for a hole in [`Text::as_str`]. No syntax gives it a meaning, so a parser carries holes
/// along by slicing. Only [`Text::hole_at`] tells a hole from the same character typed by a user.
pub const HOLE: char = '\u{FFFC}';

/// A string with a source map. It may hold holes.
///
/// Ranges passed to its methods are byte offsets into [`Text::as_str`].
#[derive(Clone, Default)]
pub struct Text {
    string: String,
    runs: Vec<Run>,
}

/// How characters came to be in a text.
#[derive(Clone, Debug)]
pub enum Origin {
    Literal,
    /// They are the known value of a reference.
    Filled(Rc<Hole>),
    /// They are one [`HOLE`], for a value that is not known.
    Hole(Rc<Hole>),
}

#[derive(Clone, Copy, Debug)]
pub enum Piece<'a> {
    Literal(&'a str),
    Hole(&'a Hole),
}

#[derive(Clone)]
struct Run {
    /// Where the run ends in the string. It starts where the one before it ends.
    end: usize,
    /// `None` for what a tool adds by itself, such as `/bin/sh`.
    source: Option<Span>,
    /// Each byte maps to one byte of the source. Otherwise the run maps as a whole, like an escape.
    exact: bool,
    origin: Origin,
    quoting: Quoting,
}

impl Run {
    fn continues(&self, last: &Run) -> bool {
        let adjacent = match (last.source, self.source) {
            (Some(before), Some(after)) => last.exact && self.exact && before.end == after.start,
            (before, after) => before == after,
        };
        let alike = match (&last.origin, &self.origin) {
            (Origin::Literal, Origin::Literal) => true,
            (Origin::Filled(before), Origin::Filled(after)) => Rc::ptr_eq(before, after),
            _ => false,
        };
        adjacent && alike && self.quoting.is(&last.quoting)
    }

    /// Where the user would look for these characters: a value is found at its reference.
    fn location(&self) -> Option<Span> {
        match &self.origin {
            Origin::Filled(hole) => hole.written.span().or(self.source),
            _ => self.source,
        }
    }
}

/// Building.
impl Text {
    pub fn new() -> Self {
        Self::default()
    }

    /// The pasted input itself.
    pub fn source(input: &str) -> Self {
        let mut text = Self::new();
        text.push_run(input, Run { exact: true, ..Self::run(Some(Span::new(0, input.len()))) });
        text
    }

    /// A value that is not known.
    pub fn hole(hole: Hole) -> Self {
        let mut text = Self::new();
        let mut run = hole.written.whole_run(0..hole.written.len());
        run.origin = Origin::Hole(Rc::new(hole));
        text.push_run(HOLE.encode_utf8(&mut [0; 4]), run);
        text
    }

    /// The known `value` of a reference. It keeps its own source, so fixes reach its definition.
    pub fn filled(reference: Hole, value: &Text) -> Self {
        let reference = Rc::new(reference);
        let mut text = value.clone();
        for run in text.runs.iter_mut().filter(|run| !matches!(run.origin, Origin::Hole(_))) {
            run.origin = Origin::Filled(reference.clone());
        }
        text
    }

    /// `value`, standing for all of `from`: the number that `0755` is read as.
    pub fn decoded(value: &str, from: &Text) -> Self {
        let mut text = Self::new();
        text.push_decoded(value, from, 0..from.len());
        text
    }

    pub fn join<'a>(texts: impl IntoIterator<Item = &'a Text>, separator: &str) -> Self {
        let mut joined = Self::new();
        for (index, text) in texts.into_iter().enumerate() {
            joined.push_str(if index == 0 { "" } else { separator });
            joined.push(text);
        }
        joined
    }

    pub fn push(&mut self, text: &Text) {
        self.push_slice(text, 0..text.len());
    }

    /// Adds characters that have no source.
    pub fn push_str(&mut self, inserted: &str) {
        self.push_run(inserted, Self::run(None));
    }

    pub fn push_slice(&mut self, from: &Text, range: Range<usize>) {
        for (part, run) in from.clipped(range) {
            self.push_run(from.string.get(part).unwrap_or_default(), run);
        }
    }

    /// Adds `value` as the meaning of `from[range]`: a newline for `\n`.
    pub fn push_decoded(&mut self, value: &str, from: &Text, range: Range<usize>) {
        self.push_run(value, from.whole_run(range));
    }

    #[must_use]
    pub fn slice(&self, range: Range<usize>) -> Self {
        let mut text = Self::new();
        text.push_slice(self, range);
        text
    }

    #[must_use]
    pub fn trim_matches(&self, unwanted: impl Fn(char) -> bool + Copy) -> Self {
        let end = self.string.trim_end_matches(unwanted).len();
        self.slice(end - self.string[..end].trim_start_matches(unwanted).len()..end)
    }

    /// The stretches between ASCII white space.
    pub fn words(&self) -> Vec<Self> {
        let mut start = 0;
        let pieces = self.string.split(|c: char| c.is_ascii_whitespace()).map(|piece| {
            let range = start..start + piece.len();
            start = range.end + 1;
            range
        });
        pieces.filter(|range| !range.is_empty()).map(|range| self.slice(range)).collect()
    }

    /// Records that the text was read out of one more layer, into which `escape` writes.
    #[must_use]
    pub fn within(self, escape: impl Fn(&str) -> Option<String> + 'static) -> Self {
        self.within_layer(&(Rc::new(move |text: &str, _: &mut Vec<Edit>| escape(text)) as Escape))
    }

    /// Like [`Text::within`], for a layer that may need edits of its own.
    #[must_use]
    pub fn within_layer(mut self, escape: &Escape) -> Self {
        let mut shared: Option<(Quoting, Quoting)> = None;
        for run in self.runs.iter_mut().filter(|run| run.source.is_some()) {
            shared.take_if(|(outer, _)| !outer.is(&run.quoting));
            let (_, inner) =
                shared.get_or_insert_with(|| (run.quoting.clone(), run.quoting.with_inner(escape)));
            run.quoting = inner.clone();
        }
        self
    }

    /// The text after a shell or a splitter has read it: see [`Hole::reparsed`].
    #[must_use]
    pub fn reparsed(mut self, in_quotes: bool) -> Self {
        for run in &mut self.runs {
            if let Origin::Hole(hole) = &mut run.origin {
                *hole = Rc::new(hole.reparsed(in_quotes));
            }
        }
        self
    }

    /// The text with each known value turned back into its reference, for writing it again.
    #[must_use]
    pub fn unfilled(&self) -> Self {
        let mut text = Self::new();
        let mut last: Option<&Rc<Hole>> = None;
        for (range, origin) in self.origins() {
            match origin {
                Origin::Filled(hole) if last.is_some_and(|last| Rc::ptr_eq(last, hole)) => {}
                Origin::Filled(hole) => {
                    text.push(&Self::hole(Hole::clone(hole)));
                    last = Some(hole);
                }
                _ => text.push_slice(self, range),
            }
        }
        text
    }

    fn run(source: Option<Span>) -> Run {
        Run { end: 0, source, exact: false, origin: Origin::Literal, quoting: Quoting::default() }
    }

    /// One run that stands for all of `self[range]`.
    fn whole_run(&self, range: Range<usize>) -> Run {
        let mut runs = self.clipped(range).map(|(_, run)| run);
        let Some(first) = runs.next() else { return Self::run(None) };
        let source = runs.filter_map(|run| run.source).chain(first.source).reduce(Span::cover);
        let origin = match first.origin {
            Origin::Hole(_) => Origin::Literal,
            known => known,
        };
        Run { source, origin, exact: false, ..first }
    }

    fn push_run(&mut self, string: &str, mut run: Run) {
        if string.is_empty() {
            return;
        }
        self.string.push_str(string);
        run.end = self.string.len();
        match self.runs.last_mut() {
            Some(last) if run.continues(last) => {
                last.end = run.end;
                last.source = last.source.zip(run.source).map(|(a, b)| a.cover(b));
            }
            Some(_) => self.runs.push(run),
            // Most texts are one word and one run, which a vector's usual growth would quadruple.
            None => self.runs = vec![run],
        }
    }

    fn run_start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |before| self.runs[before].end)
    }

    fn run_index(&self, offset: usize) -> usize {
        self.runs.partition_point(|run| run.end <= offset)
    }

    /// The runs that `range` meets, each cut down to it.
    fn clipped(&self, range: Range<usize>) -> impl Iterator<Item = (Range<usize>, Run)> {
        (self.run_index(range.start)..self.runs.len()).map_while(move |index| {
            let (start, run) = (self.run_start(index), &self.runs[index]);
            let part = range.start.max(start)..range.end.min(run.end);
            let narrow = |span: Span| {
                Span::new(span.start + part.start - start, span.start + part.end - start)
            };
            (!part.is_empty()).then(|| {
                let source = if run.exact { run.source.map(narrow) } else { run.source };
                (part.clone(), Run { source, ..run.clone() })
            })
        })
    }
}

/// Reading.
impl Text {
    /// The characters, with [`HOLE`] for each hole.
    pub fn as_str(&self) -> &str {
        &self.string
    }

    /// The characters, unless some are unknown.
    pub fn known(&self) -> Option<&str> {
        self.holes().next().is_none().then_some(&self.string)
    }

    pub fn len(&self) -> usize {
        self.string.len()
    }

    pub fn is_empty(&self) -> bool {
        self.string.is_empty()
    }

    pub fn holes(&self) -> impl Iterator<Item = &Hole> {
        self.runs.iter().filter_map(|run| match &run.origin {
            Origin::Hole(hole) => Some(&**hole),
            _ => None,
        })
    }

    pub fn hole_at(&self, offset: usize) -> Option<&Hole> {
        match &self.runs.get(self.run_index(offset))?.origin {
            Origin::Hole(hole) => Some(hole),
            _ => None,
        }
    }

    /// The hole, if the text is one hole and nothing else.
    pub fn only_hole(&self) -> Option<&Hole> {
        self.hole_at(0).filter(|_| self.runs.len() == 1)
    }

    /// Each run's range and origin.
    pub fn origins(&self) -> impl Iterator<Item = (Range<usize>, &Origin)> {
        let runs = self.runs.iter().enumerate();
        runs.map(|(index, run)| (self.run_start(index)..run.end, &run.origin))
    }

    /// The holes, and the whole stretches of known text between them.
    pub fn pieces(&self) -> Vec<Piece<'_>> {
        let mut pieces = Vec::new();
        let mut done = 0;
        for (range, origin) in self.origins() {
            if let Origin::Hole(hole) = origin {
                pieces.push(Piece::Literal(&self.string[done..range.start]));
                pieces.push(Piece::Hole(hole));
                done = range.end;
            }
        }
        pieces.push(Piece::Literal(&self.string[done..]));
        pieces.retain(|piece| !matches!(piece, Piece::Literal("")));
        pieces
    }

    /// Spells the text out, with one function for known text and one for holes.
    pub fn render(
        &self,
        literal: &dyn Fn(&str) -> String,
        hole: &dyn Fn(&Hole) -> String,
    ) -> String {
        let spell = |piece| match piece {
            Piece::Literal(text) => literal(text),
            Piece::Hole(unknown) => hole(unknown),
        };
        self.pieces().into_iter().map(spell).collect()
    }

    /// The text with each hole as the user wrote it.
    pub fn written(&self) -> String {
        self.render(&str::to_owned, &|hole| hole.written.written())
    }

    /// The text with a placeholder for each hole, for a format that has no variables.
    pub fn with_placeholders(&self) -> String {
        self.render(&str::to_owned, &Hole::placeholder)
    }
}

/// Finding and changing the source.
impl Text {
    /// The stretch of input that the text came from, if any of it did.
    pub fn span(&self) -> Option<Span> {
        self.runs.iter().filter_map(Run::location).reduce(Span::cover)
    }

    /// The stretch of input behind `range`. Where there is none, the nearest position.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        let located = self.clipped(range.clone()).filter_map(|(_, run)| run.location());
        located.reduce(Span::cover).unwrap_or_else(|| {
            let at = self.anchor(range.start).map_or(0, |(at, _)| at);
            Span::new(at, at)
        })
    }

    /// Every stretch of input behind the text, for lighting it up: its characters, the references
    /// in it, and their values' definitions.
    pub fn spans(&self) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        for span in self.runs.iter().flat_map(|run| [run.source, run.location()]).flatten() {
            match spans.last_mut() {
                Some(last) if last.touches(span.start) => *last = last.cover(span),
                _ => spans.push(span),
            }
        }
        spans
    }

    /// The parts of the text that came from `span` of the input.
    pub fn ranges_from(&self, span: Span) -> Vec<Range<usize>> {
        let runs = self.runs.iter().enumerate();
        runs.filter_map(|(index, run)| {
            let start = self.run_start(index);
            match run.source.filter(|source| source.overlaps(span)) {
                Some(source) if run.exact => {
                    let offset =
                        |at: usize| start + at.clamp(source.start, source.end) - source.start;
                    Some(offset(span.start)..offset(span.end))
                }
                Some(_) => Some(start..run.end),
                None => run.location().filter(|at| at.overlaps(span)).map(|_| start..run.end),
            }
        })
        .collect()
    }

    /// The edits to the input that make `range` read `with`, escaped for every layer above.
    pub fn replace(&self, range: Range<usize>, with: &str) -> Option<Vec<Edit>> {
        let mut edits = Vec::new();
        let runs: Vec<Run> = self.clipped(range.clone()).map(|(_, run)| run).collect();
        let (Some(first), Some(last)) = (runs.first(), runs.last()) else {
            let (at, quoting) = self.anchor(range.start)?;
            let with = quoting.encode(with, &mut edits)?;
            return Some(Self::ordered(edits, Edit { span: Span::new(at, at), with }));
        };
        let with = first.quoting.encode(with, &mut edits)?;
        let (start, end) = (first.location()?, last.location()?);
        if let [Run { origin: Origin::Filled(_), source, .. }] = &runs[..] {
            return Some(Self::ordered(edits, Edit { span: (*source)?, with }));
        }
        if first.quoting.is(&last.quoting) && start.start <= end.start {
            return Some(Self::ordered(edits, Edit { span: start.cover(end), with }));
        }
        // The ends are quoted differently, so the quotes between them have to stay.
        for run in &runs[1..] {
            edits.push(Edit { span: run.location()?, with: String::new() });
        }
        Some(Self::ordered(edits, Edit { span: start, with }))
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
        if let Some(run) = self.runs.get(index)
            && let Some(span) = run.location()
        {
            let verbatim = run.exact && matches!(run.origin, Origin::Literal);
            let inside = if verbatim { offset - self.run_start(index) } else { 0 };
            return Some((span.start + inside, &run.quoting));
        }
        let before = self.runs[..index].iter().rev();
        before.filter_map(|run| Some((run.location()?.end, &run.quoting))).next()
    }
}

/// Characters that have no source.
impl From<&str> for Text {
    fn from(inserted: &str) -> Self {
        let mut text = Self::new();
        text.push_str(inserted);
        text
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written().fmt(formatter)
    }
}
