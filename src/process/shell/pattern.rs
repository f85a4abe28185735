//! Shell patterns, as `case` and `${name#pattern}` use them.

use std::ops::{Range, RangeInclusive};

use super::fields::{Chunk, Role};
use crate::text::Text;

enum Token {
    Char(char),
    Star,
    /// One character that is in the ranges, or, if negated, is not.
    Set {
        negated: bool,
        ranges: Vec<RangeInclusive<char>>,
    },
}

pub struct Pattern(Vec<Token>);

impl Pattern {
    /// `None` where the pattern is not known, or means different things to different shells.
    pub fn new(chunks: &[Chunk]) -> Option<Self> {
        let mut characters = Vec::new();
        for chunk in chunks {
            characters.extend(chunk.text.known()?.chars().map(|c| (c, chunk.role != Role::Quoted)));
        }
        let (mut tokens, mut rest) = (Vec::new(), &characters[..]);
        while let [first, after @ ..] = rest {
            rest = after;
            tokens.push(match first {
                ('*', true) => Token::Star,
                ('?', true) => Token::Set { negated: true, ranges: Vec::new() },
                ('[', true) => set(&mut rest)?,
                ('\\' | '~', true) => return None,
                (c, _) => Token::Char(*c),
            });
        }
        Some(Self(tokens))
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn matches_anything(&self) -> bool {
        matches!(self.0[..], [Token::Star])
    }

    pub fn matches(&self, text: &str) -> Option<bool> {
        self.fits(text).then(|| self.is_match(text))
    }

    /// Whether `?` takes a byte or a character depends on the shell and the locale.
    fn fits(&self, text: &str) -> bool {
        text.is_ascii() || !self.0.iter().any(|token| matches!(token, Token::Set { .. }))
    }

    fn is_match(&self, text: &str) -> bool {
        let (mut index, mut rest) = (0, text.chars());
        let mut retry = None;
        loop {
            let before = rest.clone();
            let matched = match (self.0.get(index), rest.next()) {
                (Some(Token::Star), _) => {
                    rest = before;
                    retry = Some((index, rest.clone()));
                    true
                }
                (None, None) => return true,
                (Some(Token::Char(wanted)), Some(c)) => *wanted == c,
                (Some(Token::Set { negated, ranges }), Some(c)) => {
                    ranges.iter().any(|range| range.contains(&c)) != *negated
                }
                _ => false,
            };
            if !matched {
                let Some((star, after)) = &mut retry else { return false };
                if after.next().is_none() {
                    return false;
                }
                (index, rest) = (*star, after.clone());
            }
            index += 1;
        }
    }

    /// The part of `text` that is left when a matching prefix or suffix is removed.
    pub fn trim(&self, text: &str, suffix: bool, longest: bool) -> Option<Range<usize>> {
        let kept = |at| if suffix { 0..at } else { at..text.len() };
        self.fits(text).then(|| self.cut(text, suffix, longest).map_or(0..text.len(), kept))
    }

    /// Where a matching prefix ends, or a matching suffix starts.
    fn cut(&self, text: &str, suffix: bool, longest: bool) -> Option<usize> {
        let mut cuts = (0..=text.len()).filter(|&at| text.is_char_boundary(at));
        let matches = |at: &usize| self.is_match(if suffix { &text[*at..] } else { &text[..*at] });
        if longest == suffix { cuts.find(matches) } else { cuts.rfind(matches) }
    }

    /// `mode` is `/` for every match, `#` for one at the start and `%` for one at the end.
    pub fn replace(&self, value: &Text, mode: Option<u8>, with: &Text) -> Option<Text> {
        let text = value.as_str();
        let anchored = matches!(mode, Some(b'#' | b'%'));
        if !self.fits(text) || text.is_empty() || text.len() > 1024 {
            return None;
        }
        let (mut result, mut done) = (Text::new(), 0);
        let mut substitute = |range: Range<usize>, done: &mut usize| {
            result.push_slice(value, *done..range.start);
            result.push(with);
            *done = range.end;
        };
        if anchored && let Some(at) = self.cut(text, mode == Some(b'%'), true) {
            substitute(if mode == Some(b'%') { at..text.len() } else { 0..at }, &mut done);
        }
        for (at, _) in text.char_indices().filter(|_| !anchored && !self.0.is_empty()) {
            if at >= done
                && let Some(length) = self.cut(&text[at..], false, true)
            {
                substitute(at..at + length, &mut done);
                if mode.is_none() {
                    break;
                }
            }
        }
        result.push_slice(value, done..text.len());
        Some(result)
    }
}

/// Reads a bracket expression from after its `[`. Classes such as `[:digit:]` are not modelled.
fn set(rest: &mut &[(char, bool)]) -> Option<Token> {
    let negated = rest.first() == Some(&('!', true));
    let inside = &rest[usize::from(negated)..];
    let length = 1 + inside.iter().skip(1).take(256).position(|&c| c == (']', true))?;
    let (mut members, mut ranges) = (&inside[..length], Vec::new());
    if members[0] == ('^', true) || members.contains(&('[', true)) {
        return None;
    }
    while let [(low, _), after @ ..] = members {
        let (high, after) = if let [('-', true), (high, _), after @ ..] = after {
            (high, after)
        } else {
            (low, after)
        };
        ranges.push(*low..=*high);
        members = after;
    }
    *rest = &inside[length + 1..];
    Some(Token::Set { negated, ranges })
}
