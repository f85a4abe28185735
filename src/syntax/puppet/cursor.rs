//! Moving through the source. There is no token stream, because what a `/` or a `[` means depends
//! on where the parser stands. The position never moves back over more than one token.

use std::ops::Range;

use super::{Cause, Error, Kind, Node};
use crate::text::limits;

pub(super) struct Parser<'a> {
    /// Cut short while a heredoc's body is read.
    pub source: &'a str,
    pub at: usize,
    /// Where the last token ended.
    pub end: usize,
    /// Where the next line break leads: past the bodies of this line's heredocs.
    pub after_heredocs: Option<usize>,
    pub errors: Vec<Error>,
    depth: usize,
}

pub(super) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Ruby's `[[:blank:]]`, which takes in the no-break space.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() && !matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The length of the name that `text` starts with, such as `::a::b`. A bare word may hold dashes.
pub fn name_length(text: &str, dashes: bool) -> usize {
    let bytes = text.as_bytes();
    let mut end = 0;
    loop {
        let joint = match &bytes[end..] {
            [b':', b':', ..] => 2,
            rest if dashes && end > 0 => rest.iter().take_while(|&&byte| byte == b'-').count(),
            _ => 0,
        };
        match bytes[end + joint..].iter().take_while(|&&byte| is_word(byte)).count() {
            0 => return end,
            letters => end += joint + letters,
        }
    }
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, at: 0, end: 0, after_heredocs: None, errors: Vec::new(), depth: 0 }
    }

    /// The source from the next token on.
    pub fn rest(&mut self) -> &'a str {
        loop {
            let rest = self.here();
            self.at += match rest.chars().next() {
                Some('\n') => self.after_heredocs.take().map_or(1, |to| to.saturating_sub(self.at)),
                Some('#') => rest.find('\n').unwrap_or(rest.len()),
                Some('/') if rest.starts_with("/*") => {
                    rest[2..].find("*/").map_or(rest.len(), |close| close + 4)
                }
                Some(c) if c == '\r' || is_blank(c) => c.len_utf8(),
                _ => return rest,
            };
        }
    }

    /// The source from the position on, blanks included.
    pub fn here(&self) -> &'a str {
        self.source.get(self.at..).unwrap_or_default()
    }

    /// Where the next token starts.
    pub fn start(&mut self) -> usize {
        self.rest();
        self.at
    }

    pub fn take(&mut self, length: usize) -> Range<usize> {
        self.at += length;
        self.end = self.at;
        self.at - length..self.at
    }

    pub fn sees(&mut self, token: &str) -> bool {
        self.rest().starts_with(token)
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.sees(token);
        if found {
            self.take(token.len());
        }
        found
    }

    /// The next token, if it is a bare word or a type's name.
    pub fn word(&mut self) -> &'a str {
        let rest = self.rest();
        &rest[..name_length(rest, !rest.starts_with(|c: char| c.is_ascii_uppercase()))]
    }

    pub fn take_word(&mut self) -> Range<usize> {
        let length = self.word().len();
        self.take(length)
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.word() == word && self.eat(word)
    }

    /// What follows the next word.
    pub fn after_word(&mut self) -> &'a str {
        let length = self.word().len();
        self.here()[length..].trim_start()
    }

    /// Whether `name =>` comes next.
    pub fn sees_attribute(&mut self) -> bool {
        !self.word().is_empty() && self.after_word().starts_with("=>")
    }

    pub fn on_new_line(&mut self) -> bool {
        let start = self.start();
        self.source.get(self.end..start).is_some_and(|gap| gap.contains('\n'))
    }

    pub fn node(&self, start: usize, kind: Kind) -> Node {
        Node { range: start.min(self.end)..self.end, kind }
    }

    pub fn fail(&mut self, range: Range<usize>, cause: Cause) {
        self.errors.push(Error { range, cause });
    }

    /// Reports the next token, and leaves it.
    pub fn expected(&mut self, what: &'static str) {
        let length = self.word().len().max(self.rest().chars().next().map_or(0, char::len_utf8));
        let start = if length == 0 { self.end } else { self.at };
        self.fail(start..start + length, Cause::Expected(what));
    }

    /// Takes the bracket that closes the one at `open`.
    pub fn close(&mut self, open: usize, token: &str, spelled: &'static str) {
        if self.rest().is_empty() {
            self.fail(open..open + 1, Cause::Unclosed("bracket"));
        } else if !self.eat(token) {
            self.expected(spelled);
        }
    }

    /// Drops the rest of a line that cannot be read, up to a closing brace.
    pub fn skip_line(&mut self) {
        let mut characters = self.rest().char_indices().skip(1);
        let stop = characters.find(|(_, c)| matches!(c, '\n' | '}'));
        self.take(stop.map_or(self.here().len(), |(at, _)| at));
    }

    /// Runs `read` one level down. Past the limit, the rest of the source is dropped.
    pub fn nested(&mut self, read: &mut dyn FnMut(&mut Self) -> Node) -> Node {
        if self.depth >= limits::NESTING {
            let start = self.start();
            self.fail(start..start, Cause::TooDeep);
            self.take(self.here().len());
            return self.node(start, Kind::Broken);
        }
        self.depth += 1;
        let node = read(self);
        self.depth -= 1;
        node
    }
}
