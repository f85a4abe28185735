//! The likely cause of a parser's complaint, and how to read on past it.
//!
//! The parser is given a copy of the text in which the culprit is masked, byte for byte, so that
//! positions in the tree still hold for the real text.

use std::ops::Range;

use super::events::Failure;
use super::scan::{self, Line};
use super::tree::{Builder, Shape};
use super::{Style, decode, write};

pub(super) const TEMPLATE_AS_KEY: &str = "found unhashable key";
pub(super) const QUESTION_MARK: &str = "did not find expected ',' or ']'";
pub(super) const BAD_START: &str = "found character that cannot start any token";

#[derive(Clone, Debug)]
pub struct Error {
    pub cause: Cause,
    /// The value at fault, where the cause is in one. Otherwise where the parser stopped.
    pub range: Range<usize>,
    /// In libyaml's words.
    pub complaint: String,
    pub in_flow: bool,
    /// The column of the key or dash that the value belongs to.
    pub column: usize,
    /// What could not be read as written.
    pub(super) lost: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    /// `: ` in a plain scalar, or a colon at its end.
    Colon,
    /// A quote inside a scalar that is quoted the same way.
    QuoteInQuotes,
    /// A value starts with a quoted word, and goes on.
    TextAfterQuotes,
    /// A quote or a bracket is never closed.
    Unclosed,
    /// The offset of each backslash that starts no escape.
    UnknownEscapes(Vec<usize>),
    /// A plain scalar holds this character where it has a meaning in YAML.
    Indicator(char),
    Tab,
    ControlCharacter,
    UnknownAlias,
    TooDeep,
    TooManyAliases,
    Other,
}

impl Error {
    pub(super) fn new(cause: Cause, range: Range<usize>) -> Self {
        let complaint = match cause {
            Cause::TooDeep | Cause::TooManyAliases => "the document is past a limit".to_owned(),
            _ => String::new(),
        };
        Self { cause, lost: range.clone(), range, complaint, in_flow: false, column: 0 }
    }
}

/// The text for libyaml, which refuses some valid JSON: surrogate pairs, tabs, unprintables.
pub(super) fn readable(text: &str, json: bool) -> Vec<u8> {
    let mut masked = text.as_bytes().to_vec();
    for (at, c) in if json { text } else { "" }.char_indices() {
        match c {
            '\t' => masked[at] = b' ',
            'd' | 'D' if text[..at].ends_with("\\u") => masked[at] = b'0',
            '\x7f'.. if !write::is_printable(c) => masked[at..at + c.len_utf8()].fill(b'x'),
            _ => {}
        }
    }
    masked
}

/// Explains `failure` and masks its cause. The flag says whether another parse could get further.
pub(super) fn repair(built: &Builder<'_>, failure: &Failure, masked: &mut [u8]) -> (Error, bool) {
    let text = built.text;
    let at = floor(text, failure.at);
    let before = masked.to_vec();
    let mut error = if failure.problem.starts_with("control characters") {
        control_characters(text, at, masked)
    } else if failure.problem.contains("escape") || failure.problem.contains("hexadecimal") {
        unknown_escapes(text, floor(text, failure.context_at), masked)
    } else if masked.get(at) == Some(&b'\t') {
        masked[at] = b' ';
        Error::new(Cause::Tab, at..at + 1)
    } else if let Some(error) = culprit(built, failure, at)
        .filter(|it| masked[it.range.start] != b'x' || text.as_bytes()[it.range.start] == b'x')
    {
        masked[error.range.clone()].fill(b'x');
        error
    } else {
        let unfinished = failure.context.ends_with("simple key") || at == text.len();
        let at = if unfinished { floor(text, failure.context_at) } else { at };
        let line = scan::line_around(text, at);
        let shown =
            text[at..line.end].trim_end().chars().take(80).map(char::len_utf8).sum::<usize>();
        if !built.json {
            masked[line.clone()].fill(b' ');
        }
        Error { lost: line, ..Error::new(Cause::Other, at..at + shown) }
    };
    let separator = if failure.context.is_empty() { "" } else { ": " };
    error.complaint = [failure.context, separator, failure.problem].concat();
    (error, before != masked)
}

fn floor(text: &str, at: usize) -> usize {
    (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

fn control_characters(text: &str, first: usize, masked: &mut [u8]) -> Error {
    let refused =
        |c: char| !write::is_printable(c) && !"\t\n\r\u{85}\u{2028}\u{2029}\u{feff}".contains(c);
    for (at, found) in text.match_indices(refused) {
        masked[at..at + found.len()].fill(b'x');
    }
    let length = text[first..].chars().next().map_or(0, char::len_utf8);
    Error::new(Cause::ControlCharacter, first..first + length)
}

fn unknown_escapes(text: &str, start: usize, masked: &mut [u8]) -> Error {
    let mut unknown = Vec::new();
    let mut at = (start + 1).min(text.len());
    while let Some(found) = text.get(at..).and_then(|rest| rest.find(['\\', '"'])) {
        at += found + 1;
        if text.as_bytes()[at - 1] == b'"' {
            break;
        }
        match decode::escape(&text[at..], false) {
            Some((_, length)) => at += length,
            None if decode::break_length(&text[at..]) > 0 => {}
            None => {
                masked[at - 1] = b'x';
                unknown.push(at - 1);
            }
        }
    }
    Error::new(Cause::UnknownEscapes(unknown), start..at)
}

/// The value that made the parser fail at `at`.
fn culprit(built: &Builder<'_>, failure: &Failure, at: usize) -> Option<Error> {
    let text = built.text;
    let open = || built.open.iter().map(|&id| &built.nodes[id]);
    let brackets = open().find(|data| data.style == Style::Flow).map(|data| data.range.start);
    let last = built.nodes.last().filter(|data| data.shape == Shape::Scalar);
    let in_quotes = failure.context.ends_with("quoted scalar");
    if let Some(last) = last.filter(|last| last.in_flow)
        && let Some(error) = item_in_brackets(text, last.range.clone(), last.style, at)
    {
        return Some(error);
    }
    let line = scan::line_around(text, at);
    let runs_into_line = last.filter(|last| {
        let is_own_entry =
            last.style == Style::Plain && Line::new(&text[line.clone()]).key.is_some();
        last.range.start < line.start && line.start < last.range.end && !is_own_entry
    });
    let suspect = brackets
        .or(runs_into_line.map(|last| last.range.start))
        .unwrap_or(if in_quotes { floor(text, failure.context_at) } else { at });
    value_on_line(text, suspect).filter(|_| !built.json)
}

/// An item of a flow collection that stops too early, at `at`.
fn item_in_brackets(text: &str, item: Range<usize>, style: Style, at: usize) -> Option<Error> {
    let line = &text[item.start..scan::line_around(text, item.start).end];
    let (cause, length) = match style {
        _ if at > item.start + line.len() => return None,
        Style::Plain => {
            let special = text[at..].chars().next().filter(|c| "?[{".contains(*c))?;
            (Cause::Indicator(special), plain_item_length(line))
        }
        _ if text[item.end..].trim_start().starts_with([',', ']', '}', ':']) => return None,
        _ => {
            let quotes = line.match_indices(line.chars().next()?).map(|(at, _)| at + 1);
            let closes = |end: &usize| {
                let rest = line[*end..].trim_start();
                item.start + end > item.end
                    && (rest.is_empty() || rest.starts_with([',', ']', '}']))
            };
            // `"a" "b"` lacks a comma, and holds no quote.
            let rest = &line[item.len().min(line.len())..];
            if rest.starts_with(' ') && rest.trim_start().starts_with(['"', '\'']) {
                return None;
            }
            (Cause::QuoteInQuotes, quotes.skip(1).step_by(2).find(closes)?)
        }
    };
    let error = Error::new(cause, item.start..item.start + length);
    (length > 0).then_some(Error { in_flow: true, ..error })
}

/// Up to the comma or bracket that ends the item, past any brackets that it opens itself.
fn plain_item_length(line: &str) -> usize {
    let mut depth = 0_usize;
    let end = line.find(|c| {
        let ends = depth == 0 && ",]}".contains(c);
        depth =
            (depth + usize::from("[{".contains(c))).saturating_sub(usize::from("]}".contains(c)));
        ends
    });
    line[..end.unwrap_or(line.len())].trim_end().len()
}

/// The value that starts on the line around `at`, if something in it explains a failure.
fn value_on_line(text: &str, at: usize) -> Option<Error> {
    let bounds = scan::line_around(text, at);
    let line = Line::new(&text[bounds.clone()]);
    let start = bounds.end - line.value.len();
    let mut end = bounds.end;
    for next in text[bounds.end..].split_inclusive('\n').skip(1) {
        let content = next.trim_start_matches(' ');
        let deeper = next.len() - content.len() > line.column || content.starts_with(']');
        let is_entry = Line::new(next).key.is_some() && !line.value.starts_with(['[', '{']);
        if !deeper || is_entry || content.trim().is_empty() || content.starts_with('#') {
            break;
        }
        end = next.as_ptr() as usize - text.as_ptr() as usize + next.trim_end().len();
    }
    let value = without_comment(&text[start..end]);
    let first = value.chars().next().filter(|_| line.key.is_some() || line.is_item)?;
    let count = |c: char| value.matches(c).count();
    let cause = match first {
        '\'' | '"' if count(first) < 2 => Cause::Unclosed,
        '\'' | '"' if is_one_quoted_scalar(value) => return None,
        '\'' | '"' if value.ends_with(first) && !is_quoted_word(value) => Cause::QuoteInQuotes,
        '\'' | '"' => Cause::TextAfterQuotes,
        '[' | '{' if count('[') + count('{') > count(']') + count('}') => Cause::Unclosed,
        '[' if value.ends_with(']') && value.contains(',') => return None,
        '{' if value.ends_with('}') && value.contains(": ") && !value.starts_with("{{") => {
            return None;
        }
        '|' | '>' | '&' | '*' | '!' if is_header(value) => return None,
        '[' | '{' | '*' | '&' | '!' | '|' | '>' | '@' | '`' | '%' | ',' => Cause::Indicator(first),
        _ if value.contains(": ") || value.contains(":\n") || value.ends_with(':') => Cause::Colon,
        _ => return None,
    };
    Some(Error { column: line.column, ..Error::new(cause, start..start + value.len()) })
}

fn without_comment(value: &str) -> &str {
    let mut quotes = scan::Quotes::default();
    let comment = value.char_indices().find(|&(at, c)| {
        quotes.feed(c);
        !quotes.is_open() && value[at..].starts_with(" #")
    });
    value[..comment.map_or(value.len(), |(at, _)| at)].trim_end()
}

fn is_one_quoted_scalar(value: &str) -> bool {
    let bare = match value.starts_with('"') {
        true => value[1..].replace("\\\\", "").replace("\\\"", ""),
        false => value[1..].replace("''", ""),
    };
    bare.find(&value[..1]).is_some_and(|at| at + 1 == bare.len())
}

/// Whether the opening quotes hold one shell word, as in `"$BIN" run "$FILE"`.
fn is_quoted_word(value: &str) -> bool {
    let (word, rest) = value[1..].split_once(&value[..1]).unwrap_or_default();
    (!word.contains(' ') || word.starts_with("{{") && word.ends_with("}}"))
        && rest.starts_with([' ', '/'])
}

/// Whether the first line is a valid block header, anchor, alias or tag.
fn is_header(value: &str) -> bool {
    let line = value.lines().next().unwrap_or(value);
    let name = line[1..].split(' ').next().unwrap_or_default();
    let is_name =
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-!".contains(c));
    match &line[..1] {
        "|" | ">" => line[1..]
            .split(" #")
            .next()
            .unwrap_or_default()
            .trim_end()
            .chars()
            .all(|c| "+-123456789".contains(c)),
        "*" => is_name && name.len() + 1 == line.len(),
        _ => is_name,
    }
}
