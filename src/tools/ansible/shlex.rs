//! Python's `shlex.split`, with which the `command` module cuts its text into words.

use std::ops::Range;
use std::rc::Rc;

use crate::syntax::jinja::shlex_quote;
use crate::text::{Escape, Text};

#[derive(Default)]
pub struct Word {
    pub text: Text,
    /// Where it is in the text that was split, with its quotes.
    pub range: Range<usize>,
    /// The parts of `text` that single quotes or a backslash would keep from a shell.
    pub protected: Vec<Range<usize>>,
}

/// Where it failed, and Python's words.
pub type Error = (Range<usize>, &'static str);

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

pub fn split(text: &Text) -> Result<Vec<Word>, Error> {
    let layers: [Escape; 3] = [
        Rc::new(|text, _| Some(bare(text))),
        Rc::new(|text, _| Some(text.replace('\'', "'\"'\"'"))),
        Rc::new(|text, _| Some(in_double_quotes(text))),
    ];
    let [bare, single, double] = layers.map(|layer| text.clone().within_layer(&layer));
    let bytes = text.as_str().as_bytes();
    let find = |from: usize, stop: &dyn Fn(u8) -> bool| {
        bytes[from..].iter().position(|byte| stop(*byte)).map(|length| from + length)
    };
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(start) = find(at, &|byte| !is_blank(byte)) {
        let mut word = Word::default();
        at = start;
        while let Some(&byte) = bytes.get(at).filter(|byte| !is_blank(**byte)) {
            let unclosed = (at..at + 1, "No closing quotation");
            let before = word.text.len();
            at = match byte {
                b'\\' => word.escaped(&bare, at)?,
                b'\'' => {
                    let end = find(at + 1, &|byte| byte == b'\'').ok_or(unclosed)?;
                    word.text.push(&single.slice(at + 1..end).reparsed(true));
                    end + 1
                }
                b'"' => loop {
                    let end =
                        find(at + 1, &|byte| b"\"\\".contains(&byte)).ok_or(unclosed.clone())?;
                    word.text.push(&double.slice(at + 1..end).reparsed(true));
                    at = match (bytes[end], bytes.get(end + 1)) {
                        (b'"', _) => break end + 1,
                        (_, Some(b'"' | b'\\') | None) => word.escaped(&double, end)? - 1,
                        _ => {
                            word.text.push_slice(&double, end..end + 1);
                            end
                        }
                    };
                },
                _ => {
                    let special = |byte| is_blank(byte) || b"'\"\\".contains(&byte);
                    let end = find(at, &special).unwrap_or(bytes.len());
                    word.text.push(&bare.slice(at..end).reparsed(false));
                    end
                }
            };
            if matches!(byte, b'\\' | b'\'') {
                word.protected.push(before..word.text.len());
            }
        }
        words.push(Word { range: start..at, ..word });
    }
    Ok(words)
}

impl Word {
    /// Adds the character after the backslash at `at`, and returns where it ends.
    fn escaped(&mut self, text: &Text, at: usize) -> Result<usize, Error> {
        let next = text.as_str()[at + 1..].chars().next();
        let end = at + 1 + next.ok_or((at..at + 1, "No escaped character"))?.len_utf8();
        match text.hole_at(at + 1) {
            Some(_) => self.text.push(&text.slice(at + 1..end).reparsed(false)),
            None => self.text.push_decoded(&text.as_str()[at + 1..end], text, at..end),
        }
        Ok(end)
    }
}

fn bare(text: &str) -> String {
    let special = text.bytes().any(|byte| is_blank(byte) || b"'\"\\".contains(&byte));
    if special { shlex_quote(text) } else { text.to_owned() }
}

fn in_double_quotes(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}
