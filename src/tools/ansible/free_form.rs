//! Ansible's own splitter, which reads `shell: text` before Jinja or any shell does.

use std::ops::Range;

use crate::syntax::jinja::is_space;
use crate::text::{Hole, Stage, Text};
use crate::toolkit::Word;

/// The `key=value` words that are the module's and not the command's.
const OPTIONS: [&str; 8] = [
    "creates",
    "removes",
    "chdir",
    "executable",
    "warn",
    "stdin",
    "stdin_add_newline",
    "strip_empty_ends",
];
const DELIMITERS: [(&str, &str); 3] = [("{{", "}}"), ("{%", "%}"), ("{#", "#}")];

#[derive(Default)]
pub struct Split {
    /// Each keeps its quotes, and the newlines and surplus spaces that follow it.
    pub words: Vec<Word>,
    /// Where a lone backslash was dropped, and the end of its line with it.
    pub backslashes: Vec<usize>,
    /// The quote or the opener that nothing closes, which fails the whole file.
    pub unclosed: Option<Range<usize>>,
}

/// `split_args`, which counts quotes and delimiters and knows nothing of comments.
pub fn split(text: &Text) -> Split {
    let mut splitter = Splitter { text, split: Split::default(), quote: None, open: [(0, 0); 3] };
    let mut at = 0;
    for line in text.as_str().split('\n') {
        let mut continued = false;
        for (index, token) in line.split(' ').enumerate() {
            if token.is_empty() && index > 0 {
                splitter.extend(at - 1..at);
            } else if token == "\\" && splitter.quote.is_none() {
                splitter.split.backslashes.push(at);
                continued = true;
            } else {
                splitter.token(at..at + token.len(), index > 0);
            }
            at += token.len() + 1;
        }
        if at <= text.len() && !continued {
            splitter.extend(at - 1..at);
        }
    }
    let opener = splitter.open.iter().find(|(depth, _)| *depth > 0).map(|(_, at)| *at..at + 2);
    Split { unclosed: splitter.quote.map(|at| at..at + 1).or(opener), ..splitter.split }
}

struct Splitter<'a> {
    text: &'a Text,
    split: Split,
    /// Where the open quote is.
    quote: Option<usize>,
    /// For each kind of delimiter, how many are open and where the first is.
    open: [(usize, usize); 3],
}

impl Splitter<'_> {
    fn extend(&mut self, range: Range<usize>) {
        match self.split.words.last_mut() {
            Some(word) => {
                word.range.end = range.end;
                word.text.push_slice(self.text, range);
            }
            None => self.begin(range),
        }
    }

    fn begin(&mut self, range: Range<usize>) {
        self.split.words.push(Word {
            text: self.text.slice(range.clone()),
            range,
            ..Word::default()
        });
    }

    fn token(&mut self, range: Range<usize>, after_space: bool) {
        if self.quote.is_some() || self.open.iter().any(|(depth, _)| *depth > 0) {
            self.extend(range.start - usize::from(after_space)..range.end);
        } else if !range.is_empty() {
            self.begin(range.clone());
        }
        let bytes = self.text.as_str().as_bytes();
        for at in range.clone().filter(|at| matches!(bytes[*at], b'\'' | b'"')) {
            match self.quote {
                _ if at > range.start && bytes[at - 1] == b'\\' => {}
                None => self.quote = Some(at),
                Some(open) => self.quote = Some(open).filter(|open| bytes[*open] != bytes[at]),
            }
        }
        let token = &self.text.as_str()[range.clone()];
        if !token.contains(['{', '}']) {
            return;
        }
        for ((depth, first), (opener, closer)) in self.open.iter_mut().zip(DELIMITERS) {
            if *depth == 0 {
                *first = range.start + token.find(opener).unwrap_or(0);
            }
            let opened = *depth + token.matches(opener).count();
            *depth = opened.saturating_sub(token.matches(closer).count());
        }
    }
}

/// A `key=value` word that was taken out of the command.
pub struct Taken {
    pub key: Text,
    pub value: Text,
    /// Where the word is in the text that was split.
    pub range: Range<usize>,
}

/// `parse_kv`: the command that is left, if any is, and the options.
pub fn take_options(text: &Text, words: &[Word]) -> (Option<Text>, Vec<Taken>) {
    let (mut command, mut options) = (None::<Text>, Vec::new());
    for word in words {
        let kept = match read_word(&word.text, &OPTIONS) {
            Err((key, value)) => {
                let end = word.range.start + word.text.as_str().trim_end_matches(is_space).len();
                options.push(Taken { key, value, range: word.range.start..end });
                continue;
            }
            Ok(kept) => kept,
        };
        let command = command.get_or_insert_default();
        if !command.is_empty() && !command.as_str().ends_with('\n') {
            push_space(command, text, word.range.start);
        }
        command.push(kept.as_ref().unwrap_or(&word.text));
    }
    (command, options)
}

/// The words after the module's name in `action: shell text`, which are split a second time.
pub fn rejoin(text: &Text, words: &[Word]) -> Text {
    let mut joined = Text::new();
    for (index, word) in words.iter().enumerate() {
        if index > 0 {
            push_space(&mut joined, text, word.range.start);
        }
        joined.push(&word.text);
    }
    joined
}

/// The space that joins the word at `start` to the one before.
fn push_space(joined: &mut Text, text: &Text, start: usize) {
    let before = start.saturating_sub(1)..start;
    match text.as_str().get(before.clone()) {
        Some(" ") => joined.push_slice(text, before),
        _ => joined.push_decoded(" ", text, before),
    }
}

/// The value of `name=value` among another module's arguments.
pub fn option(text: &Text, name: &str) -> Option<Text> {
    let words = split(text).words;
    words.iter().rev().find_map(|word| Some(read_word(&word.text, &[name]).err()?.1))
}

/// What the word becomes in the command if it changes, or else the option that it is.
pub fn read_word(word: &Text, options: &[&str]) -> Result<Option<Text>, (Text, Text)> {
    if !word.as_str().contains(['=', '\\']) {
        return Ok(None);
    }
    let Some(decoded) = decode_escapes(word) else {
        return Ok(Some(Text::hole(Hole::new(Stage::Runtime, "word", word.clone()).splitting())));
    };
    let string = decoded.as_str();
    let mut signs = string.match_indices('=').map(|(at, _)| at);
    match signs.find(|at| *at > 0 && !string[..*at].ends_with('\\')) {
        Some(at) if options.contains(&&string[..at]) => {
            let value = decoded.slice(at + 1..string.len()).trim_matches(is_space);
            Err((decoded.slice(0..at), unquote(value)))
        }
        None if string.contains('=') => {
            Ok(Some(decoded.substitute("\\=", |at| Some((at + 1, Text::new())))))
        }
        _ => Ok(None),
    }
}

fn unquote(value: Text) -> Text {
    match value.as_str().as_bytes() {
        [.., b'\\', _] => value,
        [first @ (b'\'' | b'"'), .., last] if first == last => value.slice(1..value.len() - 1),
        _ => value,
    }
}

/// Python's escapes, or `None` for a character that is named or is no character.
fn decode_escapes(word: &Text) -> Option<Text> {
    let mut escape = |at: usize| {
        let rest = &word.as_str()[at + 1..];
        let Some(letter) = rest.chars().next() else { return Ok(None) };
        let (character, length) = if let Some(index) = "\\'\"abfnrtv".find(letter) {
            (char::from(b"\\'\"\x07\x08\x0c\n\r\t\x0b"[index]), 2)
        } else if let Some(index) = "xuU".find(letter)
            && let Some(digits) = rest.get(1..1 + (2 << index))
            && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
        {
            let code = u32::from_str_radix(digits, 16).ok();
            (code.and_then(char::from_u32).ok_or(())?, 2 + digits.len())
        } else if rest.starts_with("N{") {
            return Err(());
        } else {
            return Ok(None);
        };
        Ok(Some((at + length, word.meaning(at..at + length, &character.to_string()))))
    };
    word.try_substitute("\\", &mut escape).ok()
}
