//! systemd's own quoting.

use std::ops::Range;

use super::unit::is_blank;
use crate::text::{Hole, Stage, Text};

pub struct Word {
    pub text: Text,
    /// As it is written, quotes included.
    pub range: Range<usize>,
    /// The backslashes in it that start no escape.
    pub unknown_escapes: Vec<Range<usize>>,
    /// A quote that is never closed.
    pub unclosed: Option<usize>,
}

/// `text` as it has to stand between `quote`s, or bare. `dollars` says whether variables are expanded.
pub fn escape(text: &str, quote: Option<char>, dollars: bool) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '\n' => escaped.push_str("\\n"),
            '\t' => escaped.push_str("\\t"),
            ' ' if quote.is_none() => escaped.push_str("\\s"),
            '"' | '\'' if quote.is_none_or(|open| open == c) => escaped.extend(['\\', c]),
            '\\' | '%' => escaped.extend([c, c]),
            '$' if dollars => escaped.push_str("$$"),
            _ if c.is_control() || c == '\u{feff}' => {
                escaped += &format!("\\u{:04x}", u32::from(c))
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

/// One word, quoted the way a person would. `hole` spells what is not known.
pub fn quote(word: &Text, dollars: bool, hole: &dyn Fn(&Hole) -> String) -> String {
    let content = word.as_str();
    let is_plain = |c: char| !c.is_whitespace() && !"'\"\\;#".contains(c);
    let quote = match content.contains('"') && !content.contains('\'') {
        _ if !content.is_empty() && content.chars().all(is_plain) => None,
        true => Some('\''),
        false => Some('"'),
    };
    let mark = String::from_iter(quote);
    format!("{mark}{}{mark}", word.render(&|text| escape(text, quote, dollars), hole))
}

pub fn split(line: &Text, dollars: bool) -> Vec<Word> {
    let view = |quote| line.clone().within(move |text| Some(escape(text, quote, dollars)));
    let views = [None, Some('"'), Some('\'')].map(view);
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(offset) = line.as_str()[at..].find(|c| !is_blank(c)) {
        let word = read(&views, at + offset);
        at = word.range.end;
        words.push(word);
    }
    words
}

/// `views` is the line three times: bare, and within each kind of quote.
fn read(views: &[Text; 3], start: usize) -> Word {
    let source = views[0].as_str();
    let mut word = Word {
        text: Text::new(),
        range: start..start,
        unknown_escapes: Vec::new(),
        unclosed: None,
    };
    let (mut at, mut open) = (start, None);
    while let Some(c) = source[at..].chars().next().filter(|&c| open.is_some() || !is_blank(c)) {
        let view = &views[usize::from(open.is_some()) + usize::from(open == Some('\''))];
        let mut length = 1;
        match c {
            '"' | '\'' if open.is_none() => (open, word.unclosed) = (Some(c), Some(at)),
            _ if open == Some(c) => (open, word.unclosed) = (None, None),
            '\\' => length = read_escape(view, at, &mut word),
            _ => {
                length = c.len_utf8();
                let is_special = |c: char| matches!(c, '"' | '\'' | '\\') || is_blank(c);
                length +=
                    source[at + length..].find(is_special).unwrap_or(source.len() - at - length);
                word.text.push_slice(view, at..at + length);
            }
        }
        at += length;
    }
    word.text = word.text.reparsed(false);
    word.range.end = at;
    word
}

/// Adds the escape at `at` to the word, and returns its length.
fn read_escape(view: &Text, at: usize, word: &mut Word) -> usize {
    let source = &view.as_str()[at..];
    // Bytes only make a character together.
    let (mut bytes, mut length) = (Vec::new(), 0);
    while let Some((more, spelled)) = source[length..].strip_prefix('\\').and_then(escaped_bytes) {
        bytes.extend(more);
        length += 1 + spelled;
        if bytes.len() > 3
            || !str::from_utf8(&bytes).is_err_and(|error| error.error_len().is_none())
        {
            break;
        }
    }
    match str::from_utf8(&bytes) {
        _ if length == 0 => {
            length = 1 + source[1..].chars().next().map_or(0, char::len_utf8);
            word.unknown_escapes.push(at..at + length);
            word.text.push_slice(view, at..at + length);
        }
        Ok(text) => word.text.push_decoded(text, view, at..at + length),
        Err(_) => word.text.push(&Text::hole(Hole::new(
            Stage::Runtime,
            "bytes",
            view.slice(at..at + length),
        ))),
    }
    length
}

/// What the text after a backslash stands for, and how long its spelling is.
fn escaped_bytes(text: &str) -> Option<(Vec<u8>, usize)> {
    let letter = text.bytes().next()?;
    if let Some(index) = b"abfnrtvs\\\"'".iter().position(|&known| known == letter) {
        return Some((vec![b"\x07\x08\x0c\n\r\t\x0b \\\"'"[index]], 1));
    }
    let (digits, radix) = match letter {
        b'x' => (1..3, 16),
        b'u' => (1..5, 16),
        b'U' => (1..9, 16),
        _ => (0..3, 8),
    };
    let spelled = text.get(digits.clone()).filter(|digits| !digits.starts_with('+'))?;
    let code = u32::from_str_radix(spelled, radix).ok().filter(|&code| code > 0)?;
    let bytes = match (letter, char::from_u32(code)) {
        (b'u' | b'U', Some(character)) => character.to_string().into_bytes(),
        // Half of a surrogate pair is written out, and is not UTF-8.
        (b'u', None) => vec![0xff],
        (b'U', None) => return None,
        _ => vec![u8::try_from(code).ok()?],
    };
    Some((bytes, digits.end))
}
