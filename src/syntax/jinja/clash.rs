//! Text that only looks like Jinja: finding it, and writing it so that Jinja leaves it alone.

use std::ops::Range;

use super::lexer::{bare_tag, next_opener, raw_end};
use super::template::OTHER_TAGS;
use crate::text::{Edit, Hole, Piece, Text, listed};

const RAW: &str = "{% raw %}";
/// How far along a line the end of a foreign tag is looked for.
const REACH: usize = 256;
const GO_FUNCTIONS: &str = "json range index if with len print printf println join split upper \
    lower title slice template eq ne and or not table truncate";

/// The end of a raw block that comes before `rest`. Left to itself, it would take a newline along.
fn end_raw(rest: &str) -> &'static str {
    if rest.starts_with('\n') { "{% endraw +%}" } else { "{% endraw %}" }
}

/// `text` with what Jinja would read put in raw blocks.
pub fn escape(text: &str) -> String {
    let (mut escaped, mut done) = (String::new(), 0);
    while let Some(open) = next_opener(text, done) {
        let mut end = tag_end(text, open);
        while let Some(next) = next_opener(text, end).filter(|next| is_near(&text[end..*next])) {
            end = tag_end(text, next);
        }
        let raw = &text[open..end];
        escaped.extend([&text[done..open], RAW, raw, end_raw(&text[end..])]);
        done = end;
    }
    escaped + &text[done..]
}

/// A template that renders as `text`, with each hole spelled by `variable`.
pub fn write(text: &Text, variable: &dyn Fn(&Hole) -> String) -> String {
    let mut template = String::new();
    for piece in text.pieces() {
        match piece {
            Piece::Literal(literal) => template += &escape(literal),
            Piece::Hole(hole) => {
                let spelled = variable(hole);
                if spelled.starts_with('{') && template.ends_with('{') {
                    template.pop();
                    template.extend([RAW, "{", end_raw("")]);
                }
                template += &spelled;
            }
        }
    }
    template
}

/// Whether two tags with this between them read better in one raw block.
fn is_near(between: &str) -> bool {
    between.len() < 40 && !between.contains(['\n', '\'', '"']) && !between.contains("endraw")
}

/// The end of what would be a tag at `open`: its closer if that is near, or else its opener.
fn tag_end(text: &str, open: usize) -> usize {
    let closer: &[u8] = if text[open..].starts_with("{{") { b"}}" } else { b"}" };
    let rest = &text.as_bytes()[open + 2..];
    let line = rest[..rest.len().min(REACH)].split(|byte| *byte == b'\n').next().unwrap_or(rest);
    match memchr::memmem::find(line, closer).map(|at| open + 2 + at + closer.len()) {
        Some(end) if !text[open..end].contains("endraw") => end,
        _ => open + 2,
    }
}

/// The stretches that open a tag and were meant for something else: a Go template, `${#list[@]}`.
pub fn foreign_ranges(text: &str) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let last_comment_end = text.rfind("#}").unwrap_or(0);
    let (mut at, mut in_go) = (0, false);
    while let Some(open) = next_opener(text, at) {
        if let Some(length) = bare_tag(&text[open..], "raw") {
            at = raw_end(text, open + length).map_or(text.len(), |end| end.end);
            continue;
        }
        let (previous, end) = (at, tag_end(text, open));
        let inside = text[open + 2..end].trim_matches(['-', '+', '}', ' ']);
        let foreign = match text.as_bytes()[open + 1] {
            b'{' => is_foreign_print(inside, in_go),
            b'#' => text[..open].ends_with('$') || last_comment_end < open + 2,
            _ => is_foreign_block(&text[open + 2..]),
        };
        in_go |= foreign && text[open..].starts_with("{{");
        at = end;
        match ranges.last_mut() {
            _ if !foreign => {}
            Some(last) if last.end == previous && is_near(&text[previous..open]) => last.end = end,
            _ => ranges.push(open..end),
        }
    }
    ranges
}

/// After one Go action, others that Jinja could read are taken for Go as well.
fn is_foreign_print(inside: &str, in_go: bool) -> bool {
    let mut code = inside.split(['"', '\'']).step_by(2);
    inside.starts_with(['.', '/'])
        || go_function(inside).is_some()
        || code.any(|code| code.contains('$') || code.contains("(.") || code.ends_with(" ."))
        || (inside.contains(" .") && !inside.contains('\''))
        || (in_go && (matches!(inside, "end" | "else" | "println") || inside.starts_with("\"\\")))
}

/// The Go function that `inside` applies to a field, as in `json .State`.
pub(super) fn go_function(inside: &str) -> Option<&str> {
    let (name, rest) = inside.split_once(' ')?;
    (rest.starts_with('.') && listed(GO_FUNCTIONS, name)).then_some(name)
}

/// A slip in a tag has a space after `{%`. A format such as `{%s}` has none.
fn is_foreign_block(rest: &str) -> bool {
    let rest = rest.strip_prefix(['-', '+']).unwrap_or(rest);
    let name = rest.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or(rest);
    !(rest.starts_with([' ', '\n'])
        || name.starts_with("end")
        || matches!(name, "if" | "for" | "else" | "elif" | "raw")
        || OTHER_TAGS.iter().any(|(tag, ..)| *tag == name))
}

/// The edits that put each of `ranges` in a raw block.
pub fn protect(template: &Text, ranges: &[Range<usize>]) -> Option<Vec<Edit>> {
    let mut edits = Vec::new();
    for range in ranges {
        edits.extend(template.insert(range.start, RAW)?);
        edits.extend(template.insert(range.end, end_raw(&template.as_str()[range.end..]))?);
    }
    Some(edits)
}
