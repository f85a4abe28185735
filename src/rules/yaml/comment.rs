//! ` #` between shell quotes in a plain scalar.

use super::errors::{as_plain, restyle_title};
use crate::command::{Example, Finding, Fix, Rule};
use crate::syntax::yaml::{Node, Style, scan, write};

pub static RULE: Rule = Rule::new(
    "yaml-comment",
    "In an unquoted YAML value, a space and `#` start a comment, even between shell \
        quotes, and the rest of the line is dropped. Quote the whole value, or use a `|` block.",
    Example {
        format: "cloud-init",
        bad: "runcmd:\n  - echo \"build #42\" > /etc/motd\n",
        good: "runcmd:\n  - 'echo \"build #42\" > /etc/motd'\n",
    },
);

pub(super) fn check(node: &Node) -> Option<Finding> {
    let (source, range) = (node.source(), node.range());
    let after = &source.as_str()[range.end..];
    if node.style() != Style::Plain || !after.trim_start_matches([' ', '\t']).starts_with('#') {
        return None;
    }
    let comment = after.lines().next()?.trim_end();
    let mut quotes = scan::Quotes::after(node.raw());
    let cut_inside_quotes = quotes.is_open();
    quotes.feed_all(comment);
    if !cut_inside_quotes || quotes.is_open() {
        return None;
    }
    let whole = range.start..range.end + comment.len();
    let yaml = write::value(&as_plain(source, whole.clone()), node.column());
    let message = format!(
        "YAML takes `{}` for a comment, so the command ends with its quote still open.",
        comment.trim_start()
    );
    let fix = Fix::new(restyle_title(&yaml), [source.replace(whole.clone(), &yaml)]);
    Some(RULE.error(source.span_of(whole), message).proposing(fix))
}
