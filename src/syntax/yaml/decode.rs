//! Each style of scalar, from source to mapped text.

use std::ops::Range;

use super::{Loader, Node, Style};
use crate::text::Text;

pub(super) fn scalar(node: &Node) -> Text {
    let (source, range) = (node.source(), node.data().range.clone());
    let mut decoder = Decoder {
        source,
        at: range.start,
        end: range.end,
        loader: node.tree.loader,
        output: Text::new(),
    };
    match node.style() {
        Style::Literal | Style::Folded => decoder.block(node),
        Style::Broken if !is_wholly_quoted(node.raw()) => decoder.flow(Style::Plain, false),
        Style::Plain => decoder.flow(Style::Plain, false),
        style => {
            (decoder.at, decoder.end) = (range.start + 1, range.end - 1);
            decoder.flow(style, node.tree.json);
        }
    }
    decoder.output
}

fn is_wholly_quoted(raw: &str) -> bool {
    raw.len() > 1 && raw.starts_with(['\'', '"']) && raw.ends_with(&raw[..1])
}

fn is_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The length of the line break that `text` starts with, or 0.
pub(super) fn break_length(text: &str) -> usize {
    let first = text.chars().next().filter(|&c| is_break(c));
    if text.starts_with("\r\n") { 2 } else { first.map_or(0, char::len_utf8) }
}

/// The character for the escape that follows a backslash, and that escape's length.
pub(super) fn escape(text: &str, json: bool) -> Option<(char, usize)> {
    const NAMES: &str = "0abt\tnvfre \"/\\N_LP";
    const VALUES: &str = "\0\x07\x08\t\t\n\x0b\x0c\r\x1b \"/\\\u{85}\u{a0}\u{2028}\u{2029}";
    let hex = |range: Range<usize>| {
        text.get(range)?.chars().try_fold(0, |code: u32, c| Some(code << 4 | c.to_digit(16)?))
    };
    let digits = match text.chars().next()? {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        name => return Some((VALUES.chars().nth(NAMES.find(name)?)?, 1)),
    };
    let code = hex(1..1 + digits)?;
    match char::from_u32(code) {
        None if json && digits == 4 => {
            let low = hex(7..11).filter(|_| text[5..].starts_with("\\u")).unwrap_or(0);
            let pair = char::decode_utf16([code as u16, low as u16]).next()?;
            Some(pair.map_or((char::REPLACEMENT_CHARACTER, 5), |c| (c, 11)))
        }
        decoded => Some((decoded?, 1 + digits)),
    }
}

/// The column of a block scalar's lines.
pub(super) fn block_indent(node: &Node) -> usize {
    let (raw, parent) = (node.raw(), node.data().column);
    let header = raw.split(|c: char| c.is_whitespace() || c == '#').next().unwrap_or(raw);
    if let Some(increment) = header.chars().find_map(|c| c.to_digit(10)) {
        return parent.unwrap_or(0) + increment as usize;
    }
    let mut indent = parent.map_or(1, |column| column + 1);
    for line in raw.split(is_break).skip(1) {
        let content = line.trim_start_matches(' ');
        indent = indent.max(line.len() - content.len());
        if !content.is_empty() {
            break;
        }
    }
    indent
}

struct Decoder<'a> {
    source: &'a Text,
    at: usize,
    end: usize,
    loader: Loader,
    output: Text,
}

impl<'a> Decoder<'a> {
    fn rest(&self) -> &'a str {
        &self.source.as_str()[self.at.min(self.end)..self.end]
    }

    fn copy(&mut self, length: usize) {
        self.output.push_slice(self.source, self.at..self.at + length);
        self.at += length;
    }

    fn emit(&mut self, value: &str, length: usize) {
        self.output.push_decoded(value, self.source, self.at..self.at + length);
        self.at += length;
    }

    /// Plain and quoted scalars, which fold their lines alike.
    fn flow(&mut self, style: Style, json: bool) {
        let special = match style {
            Style::Single => '\'',
            Style::Double => '\\',
            _ => '\n',
        };
        let breaks = |c: char| is_break(c) && (c.is_ascii() || !json);
        while let Some(found) = self.rest().find(|c| c == special || breaks(c)) {
            let (before, rest) = self.rest().split_at(found);
            if rest.starts_with(breaks) {
                self.copy(before.trim_end_matches([' ', '\t']).len());
                let start = self.at;
                let joint = self.take_breaks(&[' ', '\t'], usize::MAX);
                self.output.push_decoded(fold(&joint), self.source, start..self.at);
                continue;
            }
            self.copy(found);
            if special == '\'' || self.loader.is_go() && rest[1..].starts_with('\'') {
                self.emit("'", 2);
            } else if break_length(&rest[1..]) > 0 {
                let start = self.at;
                self.at += 1;
                let joint: String =
                    self.take_breaks(&[' ', '\t'], usize::MAX).chars().skip(1).collect();
                self.output.push_decoded(&joint, self.source, start..self.at);
            } else if let Some((value, length)) = escape(&rest[1..], json) {
                self.emit(value.encode_utf8(&mut [0; 4]), 1 + length);
            } else {
                self.copy(1);
            }
        }
        self.copy(self.rest().len());
    }

    /// Skips line breaks, with up to `indent` blanks around each, and returns the breaks.
    fn take_breaks(&mut self, blanks: &[char], indent: usize) -> String {
        let mut breaks = String::new();
        loop {
            self.at += self.rest().chars().take(indent).take_while(|c| blanks.contains(c)).count();
            let length = break_length(self.rest());
            match length {
                0 => return breaks,
                3 => breaks.push_str(&self.rest()[..3]),
                _ => breaks.push('\n'),
            }
            self.at += length;
        }
    }

    fn line_length(&self) -> usize {
        self.rest().find(is_break).unwrap_or(self.rest().len())
    }

    fn block(&mut self, node: &Node) {
        let indent = block_indent(node);
        let header = &self.rest()[..self.line_length()];
        let header = header.split('#').next().unwrap_or(header);
        self.at += self.line_length();
        self.at += break_length(self.rest());
        let mut last_was_flush = false;
        loop {
            let start = self.at;
            let mut joint = self.take_breaks(&[' '], indent);
            if self.rest().is_empty() {
                // kubectl gives a file's last line the newline that it lacks.
                let text = self.source.as_str();
                let is_unended = !text.ends_with('\n')
                    && text[self.end..].bytes().all(|byte| byte == b' ')
                    && node.raw().contains('\n');
                joint.extend((is_unended && self.loader == Loader::Kubectl).then_some('\n'));
                // The last newline has no source, so that no edit joins the next key to this line.
                let clipped = joint.chars().next().filter(|_| !self.output.is_empty());
                let kept = match (header.contains('+'), header.contains('-')) {
                    (true, _) => joint.len(),
                    (_, true) => 0,
                    _ => clipped.map_or(0, char::len_utf8),
                };
                return self.output.push_str(&joint[..kept]);
            }
            let flush = !self.rest().starts_with([' ', '\t']);
            let folds = node.style() == Style::Folded && last_was_flush && flush;
            let joint = if folds { fold(&joint) } else { &joint };
            self.output.push_decoded(joint, self.source, start..self.at);
            last_was_flush = flush;
            self.copy(self.line_length());
        }
    }
}

/// One newline becomes a space, and several lose one.
fn fold(breaks: &str) -> &str {
    if breaks == "\n" { " " } else { breaks.strip_prefix('\n').unwrap_or(breaks) }
}
