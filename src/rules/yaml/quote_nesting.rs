//! A quote inside a scalar that is quoted the same way.

use super::errors::{as_plain, restyle};
use crate::command::{Example, Finding, Fix, Rule};
use crate::syntax::yaml::{Cause, Error, write};
use crate::text::Text;

pub static RULE: Rule = Rule::new(
    "yaml-quote-nesting",
    "A value that starts with a quote ends at the next one, so a shell quote of the \
        same kind closes it early and the file does not parse. Use a `|` block, where quotes are \
        ordinary, or write the inner ones as `''` or `\\\"`.",
    Example {
        format: "cloud-init",
        bad: "runcmd:\n  - 'sed -i 's/a/b/' /etc/hosts'\n",
        good: "runcmd:\n  - |-\n    sed -i 's/a/b/' /etc/hosts\n",
    },
);

pub(super) fn unparsed(source: &Text, error: &Error) -> Finding {
    let span = source.span_of(error.range.clone());
    let whole = as_plain(source, error.range.clone());
    let quote = &source.as_str()[error.range.start..error.range.start + 1];
    let inner = whole.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote));
    let Some(inner) = inner.filter(|_| error.cause == Cause::QuoteInQuotes) else {
        let message = format!(
            "A value that starts with `{quote}` ends at the next one, and here more text follows. The document does not parse."
        );
        return RULE.error(span, message).proposing(restyle(source, error, &whole));
    };
    let meant = if quote == "\"" { without_escapes(inner) } else { inner.replace("\\'", "'") };
    let replace =
        |title, yaml: String| Fix::new(title, [source.replace(error.range.clone(), &yaml)]);
    let block = write::block_scalar(&meant, error.column).filter(|_| {
        !error.in_flow
            && !source.as_str()[error.range.end..].trim_start_matches(' ').starts_with('#')
    });
    let message = format!(
        "The inner `{quote}` closes the YAML string. The document does not parse, and nothing in it runs."
    );
    RULE.error(span, message)
        .proposing(block.and_then(|block| replace("write it as a block scalar", block)))
        .proposing(replace("quote it so that the inner quotes survive", write::quoted(&meant)))
}

/// The author of a double-quoted scalar may have escaped some quotes and backslashes already.
fn without_escapes(inner: &str) -> String {
    inner.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}
