//! Shell patterns, as `case` and `${name#pattern}` use them.

use std::ops::{Range, RangeInclusive};

use super::fields::{Chunk, Role};
use crate::syntax::shell::Dialect;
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

/// Each class with its ranges, as pairs of characters.
const CLASSES: [(&str, &str); 9] = [
    ("alnum", "09AZaz"),
    ("alpha", "AZaz"),
    ("blank", "\t\t  "),
    ("digit", "09"),
    ("lower", "az"),
    ("punct", "!/:@[`{~"),
    ("space", "\t\r  "),
    ("upper", "AZ"),
    ("xdigit", "09AFaf"),
];

impl Pattern {
    /// `None` where the pattern is not known, or means different things to different shells.
    pub fn new(chunks: &[Chunk], dialect: Dialect) -> Option<Self> {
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
                ('[', true) if after.iter().take(256).any(|&c| c == (']', true)) => {
                    set(&mut rest, dialect)?
                }
                // From a variable, a backslash quotes the next character.
                ('\\', true) => Token::Char(rest.split_off_first()?.0),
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
        if !self.fits(text) || text.len() > 1024 {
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
        let starts = text.char_indices().map(|(at, _)| at).chain(text.is_empty().then_some(0));
        for at in starts.filter(|_| !anchored && !self.0.is_empty()) {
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

/// Reads a bracket expression from after its `[`.
fn set(rest: &mut &[(char, bool)], dialect: Dialect) -> Option<Token> {
    let negated = match rest.first()? {
        // dash has changed its mind about this one.
        ('^', true) if dialect == Dialect::Dash => return None,
        first => matches!(first, ('!' | '^', true)),
    };
    *rest = &rest[usize::from(negated)..];
    let mut ranges = Vec::new();
    loop {
        *rest = match *rest {
            [(']', true), after @ ..] if !ranges.is_empty() => {
                *rest = after;
                return Some(Token::Set { negated, ranges });
            }
            [('[', true), (':', true), after @ ..] => {
                let name: String = after.iter().take(8).map(|(c, _)| c).collect();
                let name = name.split_once(":]")?.0;
                let bounds = CLASSES.iter().find(|(class, _)| *class == name)?.1.as_bytes();
                ranges.extend(bounds.chunks(2).map(|pair| pair[0].into()..=pair[1].into()));
                &after[name.len() + 2..]
            }
            [] | [('\\', true), ..] | [('[', true), ('.' | '=', true), ..] => return None,
            [(low, _), ('-', true), high, after @ ..] if *high != (']', true) => {
                ranges.push(*low..=high.0);
                after
            }
            [(only, _), after @ ..] => {
                ranges.push(*only..=*only);
                after
            }
        };
    }
}
