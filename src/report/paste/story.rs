//! A bug report or a question, pasted whole and with no fences: code between sentences.

use std::ops::Range;

use super::gutter::log_prefix;
use super::lines::{Line, Strings, code, filled, holds, lines};
use super::logs::TERRAFORM_EXCERPT;
use super::prose::is_sentence;
use super::{Part, Peeling, is_recognised, later};
use crate::report::foreign::{self, is_prose};
use crate::text::Text;
use crate::tools::Likeness;

const ASIDE: &str = "the sentences around it";

/// The blocks that are plainly in some format. They say more than a log or a prompt beside them.
pub fn configs(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    if holds(string, "```") || holds(string, "~~~") || !has_sentence(string) {
        return None;
    }
    later::told_configs(text, peeling)
}

pub fn told_configs(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let mut parts = parts(text, peeling)?;
    parts.retain(|part| part.likeness >= Likeness::Likely && is_config(part));
    keep(parts, peeling)
}

/// With no such block: fragments, or else command lines, or else what is not read, to be named.
pub fn fragments(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    if !has_sentence(text.as_str()) {
        return None;
    }
    later::told_fragments(text, peeling)
}

pub fn told_fragments(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let (configs, others): (Vec<_>, Vec<_>) =
        parts(text, peeling)?.into_iter().partition(is_config);
    if !configs.is_empty() {
        return keep(configs, peeling);
    }
    // A script may well hold a line that reads as a sentence, but it does not start with one.
    if !code(text.as_str()).next().is_some_and(|line| is_prose(line.content())) {
        return None;
    }
    let (unread, mut scripts): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|part| foreign::named(part.text.as_str()).is_some());
    scripts
        .retain(|part| part.peeling.rewritten.is_some() || foreign::is_script(part.text.as_str()));
    let chosen = if unread.is_empty() { scripts } else { unread };
    let (code, _) = peeling.join(chosen)?;
    peeling.aside(ASIDE);
    Some(code)
}

fn is_config(part: &Part<'_>) -> bool {
    let text = part.text.as_str();
    let is_bullets = filled(text)
        .any(|line| line.content().strip_prefix("- ").is_some_and(is_prose))
        && filled(text).all(|line| line.is_item() && !line.entry().1.is_some_and(is_lower_case));
    part.likeness > Likeness::Fallback
        && part.peeling.rewritten.is_none()
        && !is_bullets
        && foreign::by_content(text, part.likeness, part.tool).is_none()
}

fn is_lower_case(key: &str) -> bool {
    key.starts_with(char::is_lowercase)
}

fn keep<'a>(parts: Vec<Part<'a>>, peeling: &mut Peeling<'a>) -> Option<Text> {
    let code = peeling.join_all(parts)?;
    peeling.aside(ASIDE);
    Some(code)
}

/// What stands between the sentences, if there are any.
fn parts<'a>(text: &Text, peeling: &mut Peeling<'a>) -> Option<Vec<Part<'a>>> {
    let mut blocks = blocks(text.as_str())?;
    peeling.limit(&mut blocks, &|block| text.span_of(block.start..block.start));
    Some(blocks.into_iter().map(|block| peeling.part(text.slice(block), None)).collect())
}

/// Whether the text or one of its paragraphs may start with a sentence. It is cheap on clean input.
fn has_sentence(string: &str) -> bool {
    if string.starts_with("#!") {
        return false;
    }
    let mut is_first = true;
    let mut starts_paragraph = true;
    for line in lines(string) {
        let may_start = is_first || line.body.starts_with(|c: char| c.is_uppercase() || c == '*');
        if starts_paragraph && may_start && tells(&line, is_first) {
            // Some formats start with `Description: A stack for the shop`.
            return line.key().is_none() || !is_recognised(string);
        }
        starts_paragraph = line.is_blank() || line.body.starts_with('#');
        is_first &= starts_paragraph;
    }
    false
}

/// A line that looks like an entry, such as `Note: this fails`, is a sentence only outside YAML.
fn tells(line: &Line<'_>, may_have_key: bool) -> bool {
    let key = line.key();
    if line.body.split(' ').next().is_some_and(|first| first.contains("::")) {
        return false;
    }
    let is_entry = key.is_some_and(|key| is_lower_case(key) || !may_have_key);
    // `Run make install here` and `Copy . .` are a Dockerfile's instructions.
    let is_instruction =
        ["Run ", "Copy ", "Add ", "From ", "Cmd "].iter().any(|it| line.body.starts_with(it));
    line.indent() == 0
        && !is_entry
        && log_prefix(line.body).is_none()
        && (is_prose(line.body) || (is_sentence(line) && !is_instruction))
}

/// The lines of one block so far.
struct Block<'a> {
    range: Range<usize>,
    /// `None` while it has only comments.
    is_yaml: Option<bool>,
    /// Its keys start with capitals, as sentences do.
    is_capitalised: bool,
    /// Its last line closes a brace at the margin.
    is_closed: bool,
    strings: Strings<'a>,
}

impl Block<'_> {
    /// Whether a paragraph at the margin is something else, such as a log after a config.
    fn ends_before(&self, line: &Line<'_>) -> bool {
        if line.indent() > 0 || line.body.starts_with(['#', '{', '}', ']', '<', '%']) {
            return false;
        }
        match self.is_yaml {
            Some(true) => {
                !line.is_yaml()
                    || (line.body.starts_with(char::is_uppercase) && !self.is_capitalised)
            }
            Some(false) if self.is_closed && !line.body.contains(['{', '=', '(']) => true,
            Some(false) => line.is_yaml(),
            None => false,
        }
    }
}

/// `None` if every sentence lies inside a string.
fn blocks(string: &str) -> Option<Vec<Range<usize>>> {
    let (mut blocks, mut current) = (Vec::new(), None::<Block<'_>>);
    let (mut after_blank, mut has_prose) = (true, false);
    for line in lines(string) {
        let in_string = current.as_mut().is_some_and(|block| block.strings.inside(&line));
        let starts_paragraph = std::mem::replace(&mut after_blank, line.is_blank());
        if line.is_blank() {
            continue;
        }
        // A quote that is never closed may be the very fault that the report is about.
        let is_unclosed = starts_paragraph
            && current
                .as_ref()
                .is_some_and(|block| block.is_yaml == Some(true) && !block.strings.in_heredoc());
        let may_have_key =
            current.as_ref().is_none_or(|block| starts_paragraph && !block.is_capitalised);
        let may_tell = current.is_none() || starts_paragraph || is_prose(line.body);
        if (!in_string || is_unclosed) && may_tell && tells(&line, may_have_key) {
            blocks.extend(current.take().map(|block| block.range));
            has_prose = true;
            continue;
        }
        if starts_paragraph && !in_string {
            blocks
                .extend(current.take_if(|block| block.ends_before(&line)).map(|block| block.range));
        }
        let block = current.get_or_insert_with(|| {
            let mut strings = Strings::default();
            strings.inside(&line);
            Block {
                range: line.start..line.end,
                is_yaml: None,
                is_capitalised: line.key().is_some_and(|key| !is_lower_case(key)),
                is_closed: false,
                strings,
            }
        });
        block.range.end = line.end;
        block.is_closed = line.body.trim_end() == "}";
        if !line.content().starts_with('#') {
            block.is_yaml.get_or_insert(line.is_yaml());
        }
    }
    blocks.extend(current.map(|block| block.range));
    // The few lines that an error quotes are no config of their own.
    blocks.retain(|block| !holds(&string[block.clone()], TERRAFORM_EXCERPT));
    has_prose.then_some(blocks)
}
