//! Rewriting a `{{ }}` that stands in a shell script.

use std::ops::Range;

use crate::syntax::shell::tree::Quotes;
use crate::syntax::shell::{Dialect, parse};
use crate::text::{Edit, Hole, Span, Text};

/// The part of `text` that came from `span` of the input.
pub fn range_of(text: &Text, span: Span) -> Option<Range<usize>> {
    let ranges = text.ranges_from(span);
    Some(ranges.first()?.start..ranges.last()?.end)
}

/// The shell quotes that `hole` stands between, in a script that has been rendered.
pub fn quotes_around(script: &Text, hole: &Hole) -> Option<Quotes> {
    let script = script.unfilled();
    let at = range_of(&script, hole.written.span()?)?.start;
    let literals = parse(script.as_str(), Dialect::Bash).literals;
    literals.into_iter().find(|(literal, _)| literal.contains(&at)).map(|(_, quotes)| quotes)
}

/// Puts `with`, which brings its own quotes, in place of `range` and outside `quotes`.
pub fn replace_outside(
    quotes: Quotes,
    template: &Text,
    range: Range<usize>,
    with: &str,
) -> Option<Vec<Edit>> {
    let quote = match quotes {
        Quotes::None => return template.replace(range, with),
        Quotes::Single => "'",
        Quotes::Double => "\"",
        Quotes::Heredoc | Quotes::LiteralHeredoc => return None,
    };
    let (before, after) = (&template.as_str()[..range.start], &template.as_str()[range.end..]);
    let first = before.strip_suffix(quote).is_some_and(|before| !before.ends_with('\\'));
    let last = after.starts_with(quote);
    let new = [if first { "" } else { quote }, with, if last { "" } else { quote }].concat();
    template.replace(range.start - usize::from(first)..range.end + usize::from(last), &new)
}
