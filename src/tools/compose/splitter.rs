//! How Compose splits a string into words: go-shellwords, which looks like a shell and is none.

use std::ops::Range;
use std::rc::Rc;

use crate::text::{Edit, Escape, Text};

#[derive(Default)]
pub struct Split {
    pub words: Vec<Text>,
    /// Where each word is in the line, with its quotes.
    pub ranges: Vec<Range<usize>>,
    /// The operator at which Compose silently stops reading.
    pub cut: Option<usize>,
    /// The parenthesis, quote or backslash for which it rejects the line.
    pub error: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Nothing,
    Single,
    Double,
    /// Backticks or `$( )`, which stay in the word as they are, up to this character.
    Verbatim(char),
}

/// One word, so that the splitter gives it back.
pub fn quote(word: &str) -> String {
    let is_bare = !word.is_empty() && !word.contains(|c| " \t\r\n'\"\\`();&|<>".contains(c));
    match word.contains('\'') {
        _ if is_bare => word.to_owned(),
        true => format!("\"{}\"", in_double_quotes(word)),
        false => format!("'{word}'"),
    }
}

pub fn in_double_quotes(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}

pub fn split(line: &Text) -> Split {
    let layer = |escape: fn(&str) -> String| -> Escape {
        Rc::new(move |edit: &str, _: &mut Vec<Edit>| Some(escape(edit)))
    };
    let bare = line
        .clone()
        .reparsed(false)
        .within_layer(&layer(|edit| if edit.is_empty() { String::new() } else { quote(edit) }));
    let single =
        line.clone().reparsed(true).within_layer(&layer(|edit| edit.replace('\'', "'\\''")));
    let double = line.clone().reparsed(true).within_layer(&layer(in_double_quotes));
    let mut split = Split::default();
    let (mut word, mut start) = (Text::new(), None);
    let (mut within, mut opened) = (Within::Nothing, 0);
    let mut chars = line.as_str().char_indices();
    let mut end = line.len();
    while let Some((at, c)) = chars.next() {
        let source = match within {
            Within::Single => &single,
            Within::Double => &double,
            _ => &bare,
        };
        let mut keep = true;
        match (within, c) {
            (Within::Nothing, ' ' | '\t' | '\r' | '\n') => {
                split.push(std::mem::take(&mut word), start.take(), at);
                continue;
            }
            (Within::Single, '\'') | (Within::Double, '"') => {
                (within, keep) = (Within::Nothing, false)
            }
            (Within::Single, _) => {}
            (_, '\\') => {
                let Some((next_at, next)) = chars.next() else { return split.failing(at) };
                let range = at..next_at + next.len_utf8();
                match (within, next) {
                    (Within::Verbatim(_), _) => word.push_slice(source, range),
                    (_, 'n') => word.push_decoded("\n", source, range),
                    (_, 't') => word.push_decoded("\t", source, range),
                    _ if line.hole_at(next_at).is_some() => {
                        word.push_slice(source, next_at..range.end)
                    }
                    _ => word.push_decoded(&line.as_str()[next_at..range.end], source, range),
                }
                keep = false;
            }
            (Within::Verbatim(closer), _) if c == closer => within = Within::Nothing,
            (Within::Nothing, '(')
                if word.as_str().ends_with('$') && !word.as_str().ends_with("\\$") =>
            {
                (within, opened) = (Within::Verbatim(')'), at)
            }
            (Within::Nothing | Within::Verbatim(')'), '(' | ')') => return split.failing(at),
            (Within::Nothing, '`') => (within, opened) = (Within::Verbatim('`'), at),
            (Within::Nothing, '\'') => (within, opened, keep) = (Within::Single, at, false),
            (Within::Nothing, '"') => (within, opened, keep) = (Within::Double, at, false),
            (Within::Nothing, ';' | '&' | '|' | '<' | '>') => {
                let is_descriptor = c == '>'
                    && !word.is_empty()
                    && word.as_str().bytes().all(|byte| byte.is_ascii_digit());
                end = start.take_if(|_| is_descriptor).unwrap_or(at);
                split.cut = Some(end);
                break;
            }
            _ => {}
        }
        start.get_or_insert(at);
        if keep {
            word.push_slice(source, at..at + c.len_utf8());
        }
    }
    split.push(word, start, end);
    if within == Within::Nothing { split } else { split.failing(opened) }
}

impl Split {
    /// `start` is `None` between words.
    fn push(&mut self, word: Text, start: Option<usize>, end: usize) {
        if let Some(start) = start {
            self.words.push(word);
            self.ranges.push(start..end);
        }
    }

    fn failing(self, at: usize) -> Self {
        Self { error: Some(at), ..self }
    }
}
