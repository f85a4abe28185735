//! Tabs and no-break spaces where YAML needs spaces.

use std::ops::Range;

use crate::command::{Example, Finding, Fix, Reading, Rule};
use crate::syntax::yaml::{Cause, Error, Parsed, Style, scan};
use crate::text::{Text, line_ranges};

pub static RULE: Rule = Rule::new(
    "yaml-white-space",
    "YAML is indented with spaces. A tab is rejected, and a no-break space, which comes \
        with text copied from a web page or a chat, is read as part of a key. Replace them.",
    Example {
        format: "cloud-init",
        bad: "runcmd:\n\t- touch /etc/ready\n",
        good: "runcmd:\n  - touch /etc/ready\n",
    },
);

pub(super) fn may_have_impostors(source: &Text, parsed: &Parsed) -> bool {
    parsed.errors.iter().any(|error| error.cause == Cause::Tab)
        || source.as_str().contains('\u{a0}')
}

/// Reports tabs and no-break spaces that stand for spaces, and gives the text as it was meant,
/// with the stretch of it that was mended.
pub(super) fn respace(
    source: &Text,
    parsed: &Parsed,
    reading: &mut Reading<'_>,
) -> Option<(Text, Error)> {
    let tab_error = parsed.errors.iter().find(|error| error.cause == Cause::Tab);

    let found = impostors(source.as_str(), parsed, tab_error.is_some());
    let first = found.first()?.clone();
    let spaces =
        |range: &Range<usize>, tab: usize| " ".repeat(if range.len() == 1 { tab } else { 1 });
    let fix = |tab| {
        let edits = found.iter().map(|range| source.replace(range.clone(), &spaces(range, tab)));
        Fix::new("replace them with spaces", edits)
    };
    let span = source.span_of(first.clone());
    let finding = match tab_error.filter(|_| first.len() == 1) {
        Some(error) => {
            let message = "YAML cannot be indented with tabs. The document does not parse.";
            Finding { tool_error: error.printed.clone(), ..RULE.error(span, message) }
        }
        None => RULE
            .error(span, "This is a no-break space, which YAML reads as text and not as a space."),
    };
    let tab = tab_width(source.as_str(), first.start);
    reading.report(finding.proposing(fix(tab)));
    // Between brackets there is no indentation to break, so the tool runs the items as they are.
    let in_item = |range: &Range<usize>| {
        let scalar = parsed.roots.first().and_then(|root| root.scalar_at(range.start));
        scalar.is_some_and(|node| node.in_flow() && node.is_item())
    };
    if parsed.errors.is_empty() && found.iter().all(in_item) {
        return None;
    }
    let mut respaced = Text::new();
    let mut done = 0;
    for range in &found {
        respaced.push_slice(source, done..range.start);
        respaced.push_decoded(&spaces(range, tab), source, range.clone());
        done = range.end;
    }
    let mut mended = Error::new(Cause::Tab, first.start..respaced.len() + 1);
    mended.complaint = "the indentation is not made of spaces".to_owned();
    respaced.push_slice(source, done..source.len());
    Some((respaced, mended))
}

/// The spaces that a tab stands for: enough to put the first line that has one level with the line
/// above, or under it if that opens a block.
fn tab_width(text: &str, first: usize) -> usize {
    let bounds = scan::line_around(text, first);
    let Some(above) = scan::lines(&text[..bounds.start]).last() else { return 2 };
    let line = scan::Line::new(&text[bounds.clone()]);
    let tabs = text[bounds][..line.indent].matches('\t').count().max(1);
    let wanted = match above.value.is_empty() || above.value.starts_with(['|', '>']) {
        true => above.column + 2,
        false if line.is_item => above.indent,
        false => above.column,
    };
    ((wanted + tabs).saturating_sub(line.indent) / tabs).max(1)
}

/// Those before a line's value, unless they are inside a string that parsed.
fn impostors(text: &str, parsed: &Parsed, tabs_too: bool) -> Vec<Range<usize>> {
    // A plain scalar that takes in a key or an item has swallowed a line that was meant apart.
    let in_string = |at: usize, is_entry: bool| {
        let scalar = parsed.roots.first().and_then(|root| root.scalar_at(at));
        scalar.filter(|node| node.refusal().is_none()).is_some_and(|node| {
            node.style() != Style::Plain
                || !is_entry && node.range().start < at && !node.raw().starts_with('\u{a0}')
        })
    };
    let mut found = Vec::new();
    for range in line_ranges(text) {
        let line = &text[range.clone()];
        let parts = scan::Line::new(line);
        // After `key: ` or `- `, a no-break space is only the start of the value.
        let lead = &line[..line.len() - parts.value.len()];
        let last = lead.split_once(": ").or(lead.rsplit_once("- ").filter(|_| parts.key.is_none()));
        let lead = last.map_or(lead, |(before, _)| before);
        for (at, blank) in lead.match_indices(|c| c == '\u{a0}' || c == '\t' && tabs_too) {
            let (at, is_tab) = (range.start + at, blank == "\t");
            let indents = !is_tab || at < range.start + parts.indent;
            found.extend(
                (indents && !in_string(at, parts.is_item || parts.key.is_some()))
                    .then_some(at..at + blank.len()),
            );
        }
    }
    found
}

pub(super) fn stray_tab(source: &Text, error: &Error) -> Finding {
    let fix = Fix::new("replace it with a space", [source.replace(error.range.clone(), " ")]);
    let message = "The YAML loader does not accept a tab here. The document does not parse.";
    RULE.error(source.span_of(error.range.clone()), message).proposing(fix)
}
