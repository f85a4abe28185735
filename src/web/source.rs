//! The text being analysed, beside what a `<textarea>` makes of it.
//!
//! A textarea counts in UTF-16 and turns every CRLF and CR into LF. The engine counts in bytes and
//! has to see the CRs, because they break scripts.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

pub struct Source {
    pub text: Rc<str>,
    /// Where each of the textarea's lines starts.
    starts: Vec<usize>,
}

impl Source {
    pub fn new(text: &str) -> Rc<Self> {
        let bytes = text.as_bytes();
        let mut starts = vec![0];
        for (at, &byte) in bytes.iter().enumerate() {
            if byte == b'\n' || (byte == b'\r' && bytes.get(at + 1) != Some(&b'\n')) {
                starts.push(at + 1);
            }
        }
        Rc::new(Self { text: text.into(), starts })
    }

    pub fn line_count(&self) -> usize {
        self.starts.len()
    }

    /// Counts from 0.
    pub fn line_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of `lines`, with their line breaks.
    pub fn range(&self, lines: Range<usize>) -> Range<usize> {
        let start = |line| self.starts.get(line).copied().unwrap_or(self.text.len());
        start(lines.start)..start(lines.end)
    }

    /// The text as a textarea holds it.
    pub fn value(&self) -> Cow<'_, str> {
        match self.text.contains('\r') {
            true => self.text.replace("\r\n", "\n").replace("\r", "\n").into(),
            false => Cow::Borrowed(&self.text),
        }
    }

    /// The text after the textarea changed to `value`. Lines that were not touched keep their CRs.
    pub fn edited(&self, value: &str) -> Rc<Self> {
        if !self.text.contains('\r') {
            return Self::new(value);
        }
        let old = self.value();
        let (removed, inserted) = difference(&old, value);
        let offset = |at| self.offset(utf16_length(&old[..at]));
        self.spliced(offset(removed.start)..offset(removed.end), inserted)
    }

    pub fn spliced(&self, range: Range<usize>, with: &str) -> Rc<Self> {
        let before = &self.text[..range.start];
        let after = [with, &self.text[range.end..]].concat();
        // A lone CR must not pair up with an LF that the textarea shows as a second line break.
        let apart = if before.ends_with('\r') && after.starts_with('\n') { "\n" } else { "" };
        Self::new(&[before, apart, &after].concat())
    }

    /// The byte offset of a position in the textarea.
    pub fn offset(&self, position: usize) -> usize {
        let mut units = 0;
        let mut previous = 0;
        let found = self.text.bytes().position(|byte| {
            let width = if previous == b'\r' && byte == b'\n' { 0 } else { utf16_width(byte) };
            previous = byte;
            units += width;
            units > position
        });
        found.unwrap_or(self.text.len())
    }
}

/// The UTF-16 units of the character that starts with `byte`.
fn utf16_width(byte: u8) -> usize {
    match byte {
        0x80..0xC0 => 0,
        0xF0.. => 2,
        _ => 1,
    }
}

pub fn utf16_length(text: &str) -> usize {
    text.bytes().map(utf16_width).sum()
}

/// The one stretch of `old` that has to change to give `new`, and what goes there.
pub fn difference<'a>(old: &str, new: &'a str) -> (Range<usize>, &'a str) {
    let mut start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    while !old.is_char_boundary(start) {
        start -= 1;
    }
    let ends = old[start..].bytes().rev().zip(new[start..].bytes().rev());
    let mut kept = ends.take_while(|(a, b)| a == b).count();
    while !old.is_char_boundary(old.len() - kept) {
        kept -= 1;
    }
    (start..old.len() - kept, &new[start..new.len() - kept])
}
