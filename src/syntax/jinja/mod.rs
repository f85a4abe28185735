//! Jinja, as Ansible and cloud-init run it.
//!
//! All of the grammar is parsed, so that errors are Jinja's own. Literals, known variables and the
//! common filters are evaluated, and every other value is a hole.

mod clash;
mod evaluate;
mod expression;
mod filters;
mod lexer;
mod template;
mod value;

use std::ops::Range;

pub use clash::{escape, foreign_ranges, protect, write};
pub use filters::shlex_quote;
pub use lexer::is_space;
pub use value::Value;

use crate::text::{Edit, Hole, Names, Span, Text};

/// A first line that starts so changes the delimiters, in Ansible.
pub const OVERRIDES: &str = "#jinja2:";

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The newline after a `{% %}` or a comment is dropped.
    pub trim_blocks: bool,
    /// Ansible's changes: its filters, a lone `{{ }}` keeps its type, `None` prints nothing, and a
    /// backslash in a string inside `{{ }}` is no escape.
    pub ansible: bool,
}

impl Settings {
    pub const ANSIBLE: Self = Self { trim_blocks: true, ansible: true };
    pub const CLOUD_INIT: Self = Self { trim_blocks: true, ansible: false };
}

/// Where a template's names come from.
pub trait Scope {
    /// What the paste says of a name: [`Value::Unset`] if nothing.
    fn variable(&mut self, name: &str) -> Value;
    /// The user's value for the hole of this name.
    fn given(&self, name: &str) -> Option<&str>;
    /// Offers a hole in the Values panel.
    fn offer(&mut self, hole: &Hole, assumption: Option<&'static str>);
    fn names(&mut self) -> &mut Names;
    /// What is left of the document's `limits::EXPANSION_STEPS`. At zero, values become holes.
    fn steps(&mut self) -> &mut usize;
}

#[derive(Clone, Debug)]
pub struct Error {
    /// The tag at fault.
    pub span: Span,
    /// Jinja's own words: `unexpected '.'`.
    pub message: String,
    pub cause: Cause,
}

#[derive(Clone, Debug)]
pub enum Cause {
    Syntax,
    /// The text was not meant for Jinja. The edits put all such text in raw blocks.
    Clash {
        written: String,
        edits: Option<Vec<Edit>>,
    },
    /// It nests deeper than `limits::NESTING`, which is our limit and no error of Jinja's.
    Limit,
}

/// A parser's error, before it is located in the input.
struct Failure {
    /// From the opening of the tag to the token at fault.
    range: Range<usize>,
    /// `None` past the limit of nesting.
    message: Option<String>,
}

/// Whether Jinja would find anything to do in `text`.
pub fn is_template(text: &str) -> bool {
    lexer::next_opener(text, 0).is_some()
}

/// The template's output. The last newline is kept, as both tools put it back.
pub fn render(template: &Text, settings: Settings, scope: &mut dyn Scope) -> Result<Text, Error> {
    evaluate(template, settings, scope).map(|(text, _)| text)
}

/// The template's output, and its value if it is a lone `{{ }}` that is not a string.
pub fn evaluate(
    template: &Text,
    settings: Settings,
    scope: &mut dyn Scope,
) -> Result<(Text, Option<Value>), Error> {
    if settings.ansible && !is_template(template.as_str()) {
        return Ok((template.clone().within(|text| Some(escape(text))), None));
    }
    let source = with_plain_newlines(template);
    let parsed = template::parse(&source, settings).map_err(|failure| locate(&source, failure))?;
    let (mut text, value) = evaluate::run(&source, &parsed, settings, scope);
    let newlines = |text: &Text| text.len() - text.as_str().trim_end_matches('\n').len();
    let missing = match settings.ansible {
        true if value.as_ref().is_some_and(Value::is_known) => 0,
        true => newlines(template).saturating_sub(newlines(&text)),
        false => newlines(&source).min(1),
    };
    text.push_slice(&source, source.len() - missing..source.len());
    Ok((text, value))
}

/// Jinja reads CRLF and CR as LF, even in a raw block.
fn with_plain_newlines(template: &Text) -> Text {
    let (mut text, mut done) = (Text::new(), 0);
    for (at, _) in template.as_str().match_indices('\r') {
        text.push_slice(template, done..at);
        done = at + 1;
        if !template.as_str()[done..].starts_with('\n') {
            text.push_decoded("\n", template, at..done);
        }
    }
    text.push_slice(template, done..template.len());
    text
}

fn locate(source: &Text, Failure { range, message }: Failure) -> Error {
    let Some(message) = message else {
        return Error { span: source.span_of(range), message: String::new(), cause: Cause::Limit };
    };
    let foreign = foreign_ranges(source.as_str());
    match foreign.iter().find(|foreign| foreign.contains(&range.start)) {
        Some(range) => {
            let written = source.slice(range.clone()).written();
            let cause = Cause::Clash { written, edits: protect(source, &foreign) };
            Error { span: source.span_of(range.clone()), message, cause }
        }
        None => Error { span: source.span_of(range), message, cause: Cause::Syntax },
    }
}
