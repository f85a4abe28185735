//! `: ` in a plain scalar.

use super::errors::{as_plain, restyle, restyle_title};
use crate::command::{Example, Finding, Fix, Rule};
use crate::syntax::yaml::{Error, Node, Style};
use crate::text::Text;

pub static RULE: Rule = Rule::new(
    "yaml-colon",
    "In an unquoted YAML value, a colon before a space or the end of the line starts a \
        mapping, even between shell quotes. The command becomes a key and a value, or the file does \
        not parse. Quote the whole value, or use a `|` block.",
    Example {
        format: "cloud-init",
        bad: "runcmd:\n  - curl -H 'Accept: text/plain' localhost\n",
        good: "runcmd:\n  - \"curl -H 'Accept: text/plain' localhost\"\n",
    },
);

const CAUSE: &str =
    "YAML takes the unquoted `: ` for the end of a key, whatever shell quotes surround it";

/// The error for a mapping that stands where a command's string belongs, if it is one line of text
/// that a colon split. The caller adds the tool's error with `printing`.
pub fn as_mapping(node: &Node) -> Option<Finding> {
    let node = node.target();
    let mut entries = node.own_entries();
    let (key, value) = entries.next().filter(|_| entries.next().is_none())?;
    let braced = node.raw().starts_with('{');
    let is_text =
        value.style() != Style::Block && !matches!(value.style(), Style::Literal | Style::Folded);
    if braced || !is_text || key.range().is_empty() {
        return None;
    }
    let yaml = node.spell(&as_plain(node.source(), node.range()));
    let message = format!("{CAUSE}. This is a mapping, not a string.");
    Some(
        RULE.error(node.span(), message)
            .proposing(Fix::new(restyle_title(&yaml), [node.respell(&yaml)])),
    )
}

pub(super) fn unparsed(source: &Text, error: &Error) -> Finding {
    let message = format!("{CAUSE}. The document does not parse.");
    let fix = restyle(source, error, &as_plain(source, error.range.clone()));
    RULE.error(source.span_of(error.range.clone()), message).proposing(fix)
}
