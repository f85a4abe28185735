//! bash's brace expansion: `{a,b}` and `{1..3}`.

use std::ops::Range;

use super::{Shell, later};
use crate::syntax::shell::tree::{Operation, Part, PartKind, Quotes, Word};
use crate::syntax::shell::{feature, is_name};
use crate::text::{Limit, Text, limits};

#[derive(Clone)]
pub enum Atom<'a> {
    Part(&'a Part),
    /// Unquoted text. Each brace and comma is an atom of its own.
    Bare(Range<usize>),
    /// One step of a range.
    Counted(Text),
}

/// A pair of braces that expands.
struct Group<'a> {
    open: usize,
    close: usize,
    choices: Vec<Vec<Atom<'a>>>,
}

fn is_bare(part: &Part) -> bool {
    matches!((&part.kind, part.quotes), (PartKind::Literal, Quotes::None))
}

fn unexpanded(word: &Word) -> Vec<Vec<Atom<'_>>> {
    vec![word.parts.iter().map(Atom::Part).collect()]
}

impl Shell<'_, '_> {
    /// The words that `word` stands for, or `None` where they are too many or not known.
    pub(super) fn brace_alternatives<'a>(&mut self, word: &'a Word) -> Option<Vec<Vec<Atom<'a>>>> {
        let has_bare = |sign: &str| {
            word.parts.iter().any(|part| is_bare(part) && self.written(&part.range).contains(sign))
        };
        if has_bare("{") && (has_bare(",") || has_bare("..")) {
            return later::expand_braces(self, word);
        }
        Some(unexpanded(word))
    }

    pub(super) fn expand_braces<'a>(&mut self, word: &'a Word) -> Option<Vec<Vec<Atom<'a>>>> {
        let atoms = self.atoms(word);
        let off = self.variables.option("-nobraces");
        if self.group(&atoms).is_none()
            || off == Some(true)
            || !self.has(&feature::BRACES, self.source.slice(word.range.clone()), None)
        {
            return Some(unexpanded(word));
        }
        // In `$a{b,c}` the variables are `ab` and `ac`.
        let open_ended = |part: &Part| {
            matches!(&part.kind, PartKind::Parameter(parameter)
                if part.quotes == Quotes::None && parameter.name.end == part.range.end && is_name(self.written(&parameter.name)) && matches!(parameter.operation, Operation::Value))
        };
        if off.is_none()
            || word.parts.iter().any(|part| {
                open_ended(part) && self.source.as_str()[part.range.end..].starts_with('{')
            })
        {
            return None;
        }
        let (mut pending, mut done) = (vec![atoms], Vec::new());
        while let Some(atoms) = pending.pop() {
            match self.group(&atoms) {
                Some(group) if self.spend(group.choices.len() * atoms.len() / 8, &word.range) => {
                    let (before, after) = (&atoms[..group.open], &atoms[group.close + 1..]);
                    pending.extend(
                        group.choices.iter().rev().map(|choice| [before, choice, after].concat()),
                    );
                }
                Some(_) => return None,
                None => done.push(atoms),
            }
            if pending.len() + done.len() > limits::BRACE_WORDS {
                self.exceeded(&word.range, Limit::BraceWords);
                return None;
            }
        }
        Some(done)
    }

    fn atoms<'a>(&self, word: &'a Word) -> Vec<Atom<'a>> {
        let mut atoms = Vec::new();
        for part in &word.parts {
            if !is_bare(part) {
                atoms.push(Atom::Part(part));
                continue;
            }
            let mut done = part.range.start;
            for (at, _) in self.written(&part.range).match_indices(['{', ',', '}']) {
                let at = part.range.start + at;
                atoms.extend((done < at).then_some(Atom::Bare(done..at)));
                atoms.push(Atom::Bare(at..at + 1));
                done = at + 1;
            }
            atoms.extend((done < part.range.end).then_some(Atom::Bare(done..part.range.end)));
        }
        atoms
    }

    /// The leftmost group.
    fn group<'a>(&self, atoms: &[Atom<'a>]) -> Option<Group<'a>> {
        // For each open brace, its index and those of its own commas.
        let mut open: Vec<Vec<usize>> = Vec::new();
        let mut best: Option<Vec<usize>> = None;
        for (index, atom) in atoms.iter().enumerate() {
            let Atom::Bare(range) = atom else { continue };
            match self.written(range) {
                "{" => open.push(vec![index]),
                "," => open.last_mut().into_iter().for_each(|cuts| cuts.push(index)),
                "}" => {
                    let Some(mut cuts) = open.pop() else { continue };
                    cuts.push(index);
                    let expands =
                        cuts.len() > 2 || self.range_in(&atoms[cuts[0] + 1..index]).is_some();
                    if expands && best.as_ref().is_none_or(|best| cuts[0] < best[0]) {
                        best = Some(cuts);
                    }
                }
                _ => {}
            }
        }
        let cuts = best?;
        let (open, close) = (cuts[0], cuts[cuts.len() - 1]);
        let choices = match self.range_in(&atoms[open + 1..close]) {
            Some((steps, written)) => {
                let written = self.source.slice(written);
                steps
                    .words()
                    .map(|step| vec![Atom::Counted(Text::decoded(&step, &written))])
                    .collect()
            }
            None => cuts.windows(2).map(|pair| atoms[pair[0] + 1..pair[1]].to_vec()).collect(),
        };
        Some(Group { open, close, choices })
    }

    fn range_in(&self, inside: &[Atom<'_>]) -> Option<(Steps, Range<usize>)> {
        let [Atom::Bare(range)] = inside else { return None };
        Some((Steps::parse(self.written(range))?, range.clone()))
    }
}

/// `from..to` or `from..to..stride`.
struct Steps {
    from: i64,
    to: i64,
    stride: u64,
    /// `None` for letters.
    width: Option<usize>,
}

impl Steps {
    fn parse(written: &str) -> Option<Self> {
        let (from, rest) = written.split_once("..")?;
        let (to, stride) = rest.split_once("..").unwrap_or((rest, "1"));
        let stride = stride.parse::<i64>().ok()?.unsigned_abs().max(1);
        if let (&[from], &[to]) = (from.as_bytes(), to.as_bytes())
            && from.is_ascii_alphabetic()
            && to.is_ascii_alphabetic()
        {
            return Some(Self { from: from.into(), to: to.into(), stride, width: None });
        }
        let padded = |end: &str| {
            end.trim_start_matches('-').strip_prefix('0').is_some_and(|rest| !rest.is_empty())
        };
        let width = if padded(from) || padded(to) { from.len().max(to.len()).min(64) } else { 0 };
        Some(Self { from: from.parse().ok()?, to: to.parse().ok()?, stride, width: Some(width) })
    }

    /// One more than the limit at most.
    fn words(self) -> impl Iterator<Item = String> {
        (0..=self.from.abs_diff(self.to) / self.stride).take(limits::BRACE_WORDS + 1).map(
            move |turn| {
                let value = if self.from <= self.to {
                    self.from.wrapping_add_unsigned(turn * self.stride)
                } else {
                    self.from.wrapping_sub_unsigned(turn * self.stride)
                };
                self.width.map_or_else(
                    || char::from(value.to_le_bytes()[0]).to_string(),
                    |width| format!("{value:0width$}"),
                )
            },
        )
    }
}
