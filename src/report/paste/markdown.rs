//! Markdown around code: quotations, fences, and marks of emphasis.

use std::ops::Range;

use super::lines::{self, Line, Strings, filled, holds, lines, unprefixed};
use super::prose::is_sentence;
use super::{Peeling, is_recognised, later};
use crate::text::{Text, listed};
use crate::tools;

const SHELL_LABELS: &str = "sh bash zsh shell console shell-session";
/// Labels that name no program, so they are labels even with code after them.
const DATA_LABELS: &str = "yaml yml json hcl tf dockerfile ini text";

/// Lines that each start with `>`, perhaps between sentences.
pub fn quotation(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let first = filled(text.as_str()).find(|line| !is_sentence(line)).filter(is_quoted)?;
    later::unquoted(text, first, peeling)
}

fn is_quoted(line: &Line<'_>) -> bool {
    line.content().starts_with('>')
}

pub fn unquoted(text: &Text, first: Line<'_>, peeling: &mut Peeling<'_>) -> Option<Text> {
    let width = |line: &Line<'_>| line.indent() + 1 + usize::from(line.content().starts_with("> "));
    let mut kept = Vec::new();
    for line in lines(text.as_str()) {
        if is_quoted(&line) {
            kept.push(line.after(width(&line)));
        } else if !line.is_blank() && !is_sentence(&line) {
            return None;
        }
    }
    // `> file` alone is a command that empties the file.
    if kept.len() == 1 && !first.content()[1..].trim_start().contains(' ') {
        return None;
    }
    peeling.aside("Markdown quote marks");
    Some(unprefixed(text, &kept, &first.body[..width(&first)]))
}

pub fn fences(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    if string.starts_with("#!") || !(holds(string, "```") || holds(string, "~~~")) {
        return None;
    }
    later::fenced_code(text, peeling)
}

pub fn fenced_code(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    let (mut rest, mut strings) = (lines(string), Strings::default());
    let mut parts = Vec::new();
    while let Some(line) = rest.next() {
        // Until the first fence, this may be a file with a fence inside one of its strings.
        let in_file = parts.is_empty() && !is_sentence(&line) && strings.inside(&line);
        let Some(fence) = opening(&line).filter(|_| !in_file) else { continue };
        let (label, mut range) = block(&line, fence, &mut rest);
        if parts.is_empty() && string[range.clone()].trim().is_empty() {
            // Only the closing fence was copied.
            range = 0..line.start;
        }
        let label = label.to_ascii_lowercase();
        let format = if listed(SHELL_LABELS, &label) { "shell" } else { &label };
        if !string[range.clone()].trim().is_empty() {
            parts.push((text.slice(range), tools::tool(format).map(|tool| tool.id)));
        }
    }
    if parts.is_empty() {
        return None;
    }
    peeling.aside("a Markdown fence");
    peeling.limit(&mut parts, &|(code, _)| code.span_of(0..0));
    let mut parts: Vec<_> = parts.into_iter().map(|(it, hint)| peeling.part(it, hint)).collect();
    // With nothing to tell code from output, the first block is the code.
    let unsure = parts.iter().all(|part| part.rank() == 0);
    let skipped = if unsure { parts.drain(1..).len() } else { 0 };
    let (code, others) = peeling.join(parts)?;
    if others + skipped > 0 {
        peeling.aside("the other code blocks");
    }
    Some(code)
}

/// The run of backticks or tildes that opens a block on this line.
fn opening<'a>(line: &Line<'a>) -> Option<&'a str> {
    let content = match line.body.find("```") {
        Some(at) if is_sentence(&Line { body: &line.body[..at], ..*line }) => &line.body[at..],
        _ => line.content(),
    };
    let mark = content.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let after = content.trim_start_matches(mark);
    // A compiler underlines with tildes too.
    let underline = mark == '~' && (after.contains('^') || content.len() - after.len() > 4);
    Some(&content[..content.len() - after.len()]).filter(|fence| fence.len() >= 3 && !underline)
}

/// The label and the code of the block that `fence` opens. It need not be closed.
fn block<'a>(
    first: &Line<'a>,
    fence: &str,
    rest: &mut dyn Iterator<Item = Line<'a>>,
) -> (&'a str, Range<usize>) {
    let info = first.body[first.range_of(fence).end - first.start..].trim_matches(lines::BLANKS);
    let (word, after) = info.split_once(' ').unwrap_or((info, &info[info.len()..]));
    let is_name = word.chars().all(|c| c.is_ascii_alphanumeric() || "_-+{}.".contains(c));
    let attributes =
        ["title=", "linenums=", "hl_lines=", "{1"].iter().any(|it| after.starts_with(it));
    let (label, code) = match after {
        _ if is_name && (after.is_empty() || attributes) => (word, None),
        _ if listed(DATA_LABELS, word) => (word, Some(after)),
        _ => ("", Some(info)),
    };
    let start = code.map_or(first.end, |code| first.range_of(code).start);
    if let Some((code, _)) = code.and_then(|code| code.split_once(fence)) {
        return (label, first.range_of(code));
    }
    let (mut end, mut strings) = (first.end, Strings::default());
    let mut inner_fence = false;
    for line in rest {
        let in_string = strings.inside(&line);
        // A script in the block may hold a fence of its own, further in or with a label.
        if in_string && (line.indent() > first.indent() + 1 || inner_fence) {
            inner_fence &= line.content() != fence;
        } else if let Some(code) = line.body.trim_end().strip_suffix(fence) {
            let code = code.trim_end_matches(&fence[..1]);
            let length = if code.trim().is_empty() { 0 } else { code.len() };
            return (label, start..line.start + length);
        } else {
            inner_fence = in_string && line.content().starts_with(fence);
        }
        end = line.end;
    }
    (label, start..end)
}

/// Backticks, bold or quote marks around the whole paste.
pub fn marks(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let whole = text.as_str().trim_ascii();
    let inside = |mark: &&'static str| Some((*mark, whole.strip_prefix(mark)?.strip_suffix(mark)?));
    let (mark, code) = ["**", "``", "`", "\"", "'"].iter().find_map(inside)?;
    let is_quote = mark.starts_with(['"', '\'']);
    // A shell reads `"ls -l"` as one word, which may be the very fault.
    if code.is_empty() || code.contains(mark) || (is_quote && !is_recognised(code)) {
        return None;
    }
    peeling.aside(if is_quote { "the quote marks around it" } else { "Markdown marks around it" });
    let start = text.len() - text.as_str().trim_ascii_start().len() + mark.len();
    Some(text.slice(start..start + code.len()))
}
