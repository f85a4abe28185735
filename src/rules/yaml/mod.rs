//! Faults of YAML itself, shared by every tool that is configured in it.
//!
//! A reader calls [`parse`] once, [`check`] on each scalar that is part of a command, and
//! [`wrong_type`] where it wants a string and meets something else.

pub mod colon;
mod comment;
mod errors;
mod folding;
mod indicator;
mod layout;
mod quote_nesting;
pub(super) mod statements;
mod white_space;

use crate::command::{Finding, Reading, Rule};
use crate::deferred;
use crate::deferred::Deferred;
use crate::rules::{host_string_escape, wrong_value_type};
use crate::syntax::yaml::{self, Loader, Node, Style};
use crate::text::Text;

pub static RULES: &[&Rule] = &[
    &colon::RULE,
    &comment::RULE,
    &folding::RULE,
    &indicator::RULE,
    &quote_nesting::RULE,
    &white_space::RULE,
];

type Respace = fn(&Text, &yaml::Parsed, &mut Reading<'_>) -> Option<(Text, yaml::Error)>;

deferred!(pub Respacing: Respace = white_space::respace);
deferred!(Errors: fn(&Text, &[yaml::Error], &mut Reading<'_>) = errors::report);
deferred!(Scalars: fn(&Node, Use, &mut Reading<'_>) = check_scalar);

#[cfg(split)]
pub fn install() {
    Errors::install();
    Scalars::install();
}

/// Parses a document and reports its errors, each with its likely cause and fix.
///
/// There is usually one root; an empty document has none, and a JSON stream several. The tree of a
/// broken document holds all that could be read, and [`Node::refusal`] tells which parts were not.
pub fn parse(document: &Text, loader: Loader, reading: &mut Reading<'_>) -> Vec<Node> {
    let mut parsed = yaml::parse(document, loader);
    let mut source = document;
    let respaced = if white_space::may_have_impostors(document, &parsed) {
        Respacing::get().and_then(|respace| respace(document, &parsed, reading))
    } else {
        None
    };
    if let Some((respaced, mended)) = &respaced {
        (parsed, source) = (yaml::parse_mended(respaced, loader, Some(mended.clone())), respaced);
    }
    if let Some(report) = Errors::peek() {
        report(source, &parsed.errors, reading);
    }
    parsed.roots
}

/// What reads a scalar next, which decides what its line breaks mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// It is one argument.
    Word,
    /// It is split into words, and a newline is only a separator.
    Words,
    /// A shell runs it.
    Script,
    /// A shell runs it, after Ansible's splitter has dropped each lone backslash.
    FreeForm,
    /// It is split into words, after that splitter.
    FreeFormWords,
}

/// Reports what YAML silently did to a scalar in a command: cut it at `#`, joined its lines, or
/// took a backslash.
pub fn check(node: &Node, usage: Use, reading: &mut Reading<'_>) {
    if let Some(check) = Scalars::peek() {
        check(node, usage, reading);
    }
}

fn check_scalar(node: &Node, usage: Use, reading: &mut Reading<'_>) {
    let node = node.target();
    reading.findings.extend(comment::check(&node));
    reading.findings.extend(folding::check(&node, usage));
    reading.findings.extend(taken_backslash(&node));
    reading
        .findings
        .extend(indicator::lost_negation(&node).or_else(|| indicator::lost_operator(&node)));
}

/// Like [`not_a_string`], but it names the colon where one made a mapping of the text.
pub fn wrong_type(node: &Node, consequence: &str) -> Finding {
    colon::as_mapping(node).unwrap_or_else(|| not_a_string(node, consequence))
}

/// An error for a scalar that had to be a string, with the fix. `consequence` completes the sentence
/// "YAML reads `3600` as a number, and ...". Lower its `severity` if the tool carries on.
pub fn not_a_string(node: &Node, consequence: &str) -> Finding {
    let subject = match node.raw() {
        _ if !node.is_scalar() => "this".to_owned(),
        "" => "an empty value".to_owned(),
        raw => format!("`{raw}`"),
    };
    let message = format!("YAML reads {subject} as {}, and {consequence}.", node.kind().phrase());
    let edits = if node.is_scalar() {
        node.quote()
    } else {
        node.rewrite(&node.text().written()).filter(|_| node.style() == Style::Flow)
    };
    wrong_value_type::RULE.error(node.span(), message).fixed_by("quote it", edits)
}

/// `\b` and `\0` are valid in double quotes, and were almost surely meant for `grep` or `sed`.
fn taken_backslash(node: &Node) -> Option<Finding> {
    let raw = Some(node.raw()).filter(|_| node.style() == Style::Double)?;
    let mut escaped = false;
    let mut taken = Vec::new();
    for (at, byte) in raw.bytes().enumerate() {
        taken.extend((escaped && matches!(byte, b'b' | b'0')).then(|| node.range().start + at - 1));
        escaped = !escaped && byte == b'\\';
    }
    let (source, &first) = (node.source(), taken.first()?);
    let escape = &source.as_str()[first..first + 2];
    let meaning = if escape == "\\b" { "a backspace" } else { "a NUL, which no argument can hold" };
    let message = format!("Between double quotes, YAML turns `{escape}` into {meaning}.");
    let finding = host_string_escape::RULE.warning(source.span_of(first..first + 2), message);
    Some(finding.proposing(errors::double_backslashes(source, &taken)))
}
