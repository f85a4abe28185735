//! Rewriting a `{{ }}` that stands in a shell script.

use std::ops::Range;

use crate::syntax::yaml::scan::Quotes;
use crate::text::{Edit, Span, Text};

/// The part of `text` that came from `span` of the input.
pub fn range_of(text: &Text, span: Span) -> Option<Range<usize>> {
    let ranges = text.ranges_from(span);
    Some(ranges.first()?.start..ranges.last()?.end)
}

/// Puts `with`, which brings its own quotes, in place of `range`, and outside any that surround it.
pub fn replace_outside_quotes(script: &Text, range: Range<usize>, with: &str) -> Option<Vec<Edit>> {
    let (before, after) = (&script.as_str()[..range.start], &script.as_str()[range.end..]);
    let Some(opened) = open_quote(before)? else { return script.replace(range, with) };
    let quote = &before[opened..=opened];
    let (first, last) = (opened + 1 == range.start, after.starts_with(quote));
    let new = [if first { "" } else { quote }, with, if last { "" } else { quote }].concat();
    script.replace(range.start - usize::from(first)..range.end + usize::from(last), &new)
}

/// Where the quote that is open at the end of `script` began, if one is. `None` where a heredoc or a
/// substitution between quotes leaves that in doubt.
pub fn open_quote(script: &str) -> Option<Option<usize>> {
    let (mut quotes, mut opened, mut skip_to) = (Quotes::default(), 0, 0);
    for (at, c) in script.char_indices() {
        let rest = &script[at..];
        if at < skip_to {
            continue;
        } else if rest.starts_with("{{") {
            skip_to = at + rest.find("}}").unwrap_or(rest.len());
        } else if !quotes.is_open() {
            opened = at;
            if c == '#' && (at == 0 || script[..at].ends_with([' ', '\n'])) {
                skip_to = at + rest.find('\n').unwrap_or(rest.len());
            } else if rest.starts_with("<<") {
                return None;
            }
        }
        quotes.feed(c);
    }
    let quoted = script.get(opened..).filter(|_| quotes.is_open()).unwrap_or_default();
    let nested = quoted.starts_with('"') && (quoted.contains("$(") || quoted.contains('`'));
    (!nested).then_some(quotes.is_open().then_some(opened))
}
