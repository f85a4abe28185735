//! Setting aside what surrounds a pasted command.
//!
//! Each shape is a function that looks for its own evidence, cheaply, and gives back the text
//! inside it. They are tried in turn until none applies, so clean input is never copied.

mod describe;
mod diff;
mod flattened;
mod gutter;
mod indentation;
mod later;
mod lines;
mod logs;
mod mark;
mod markdown;
mod prompt;
mod prose;
mod story;
mod template;

use super::{detect, foreign};
use crate::command::{Finding, Options, Reading, Variable};
use crate::rules::{ambiguous_paste, limit};
use crate::syntax::Language;
use crate::text::{Limit, Span, Text, limits};
use crate::tools::{self, Likeness, Tool};
#[cfg(split)]
pub use later::install;
pub use lines::{Line, outside_strings};
pub use template::Engine;
#[cfg(split)]
pub use template::install as install_templates;

/// Where an input came from, which decides how much may be set aside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
    /// Anything that a person may paste.
    #[default]
    Paste,
    /// A file as its tool reads it, where a wrong indent is a fault. It may still be a template.
    File,
    /// A file whose name says that it is a template.
    Template(Engine),
}

pub struct Paste {
    /// What the reader sees, mapped to the input as pasted.
    pub text: Text,
    /// The formats that fit, best first. Never empty.
    pub formats: Vec<&'static Tool>,
    /// Where it holds several formats: the end of each part, and its format.
    pub sections: Vec<Section>,
    /// What the text looks like, if it is not for any of them.
    pub foreign: Option<&'static str>,
    pub set_aside: Vec<String>,
    pub findings: Vec<Finding>,
    /// The names in a template's actions.
    pub variables: Vec<Variable>,
}

#[derive(Clone, Copy)]
pub struct Section {
    pub end: usize,
    pub tool: &'static Tool,
}

type Shape = fn(&Text, &mut Peeling<'_>) -> Option<Text>;

/// Outermost first.
const SHAPES: &[Shape] = &[
    gutter::colours,
    markdown::quotation,
    gutter::line_numbers,
    story::configs,
    prompt::session,
    diff::new_side,
    markdown::fences,
    markdown::marks,
    gutter::log_prefixes,
    logs::logged_commands,
    describe::containers,
    prose::markers,
    story::fragments,
    indentation::common,
    template::on_evidence,
    indentation::first_line,
    indentation::orphans,
    flattened::command_keys,
    indentation::flush_scripts,
];

pub fn clean(input: &str, source: Source, options: &Options) -> Paste {
    let start = if input.starts_with(mark::MARK) { mark::MARK.len() } else { 0 };
    let mut text = Text::source(input);
    if start > 0 {
        text = text.slice(start..input.len());
    }
    let mut peeling = Peeling::new(options, 0);
    let text = match source {
        Source::Paste => peeling.peel(text),
        Source::File => template::on_evidence(&text, &mut peeling).unwrap_or(text),
        Source::Template(engine) => template::render(&text, engine, &mut peeling).unwrap_or(text),
    };
    let (likeness, formats) = peeling.formats(text.as_str());
    if start > 0 {
        mark::check(&input[start..], formats[0], &mut peeling);
    }
    let is_settled =
        peeling.chosen().is_some() || peeling.rewritten.is_some() || !peeling.sections.is_empty();
    let foreign =
        if is_settled { None } else { foreign::by_content(text.as_str(), likeness, formats[0]) };
    let Peeling { set_aside, sections, reading: Reading { findings, values, .. }, .. } = peeling;
    Paste { text, formats, sections, foreign, set_aside, findings, variables: values.offered }
}

/// What has been learnt from the shapes removed so far.
struct Peeling<'a> {
    reading: Reading<'a>,
    set_aside: Vec<String>,
    /// A format that breaks a tie in detection, such as a fence's label.
    hint: Option<&'static str>,
    /// The format that a shape has rewritten the text into. Nothing more is then removed.
    rewritten: Option<&'static str>,
    sections: Vec<Section>,
    /// It is one part of a paste, and so has to be in one format.
    is_part: bool,
    depth: usize,
}

impl<'a> Peeling<'a> {
    fn new(options: &'a Options, depth: usize) -> Self {
        let reading = Reading::new(options);
        Self {
            reading,
            set_aside: Vec::new(),
            hint: None,
            rewritten: None,
            sections: Vec::new(),
            is_part: false,
            depth,
        }
    }

    fn peel(&mut self, mut text: Text) -> Text {
        while self.rewritten.is_none() && self.depth < limits::WRAPPER_DEPTH / 2 {
            self.depth += 1;
            let Some(inner) = SHAPES.iter().find_map(|shape| shape(&text, self)) else { break };
            text = inner;
        }
        text
    }

    /// Peels one part of the text on its own, to see what it holds.
    fn part(&self, text: Text, hint: Option<&'static str>) -> Part<'a> {
        let mut peeling =
            Peeling { hint, is_part: true, ..Peeling::new(self.reading.options, self.depth) };
        let text = peeling.peel(text);
        let (likeness, formats) = peeling.detected(text.as_str());
        Part { text, likeness, tool: formats[0], peeling }
    }

    /// Drops what is past the limit on parts, and says so.
    fn limit<T>(&mut self, parts: &mut Vec<T>, span: &dyn Fn(&T) -> Span) {
        if let Some(first) = parts.get(limits::PASTE_PARTS) {
            self.reading.report(limit::exceeded(Limit::PasteParts, span(first)));
            parts.truncate(limits::PASTE_PARTS);
        }
    }

    /// Joins the parts that are in the format of the best one. Gives how many others there were.
    fn join(&mut self, parts: Vec<Part<'a>>) -> Option<(Text, usize)> {
        let best = parts.iter().rev().max_by_key(|part| part.rank())?;
        let (tool, least) = (best.tool, best.rank().min(Part::RECOGNISED));
        let (mut text, mut others) = (Text::new(), 0);
        for part in parts {
            if part.tool != tool || part.rank() < least {
                others += 1;
                continue;
            }
            self.append(&mut text, part);
        }
        self.finish();
        Some((text, others))
    }

    /// Joins parts of any formats, each to be read in its own.
    fn join_all(&mut self, parts: Vec<Part<'a>>) -> Option<Text> {
        let first = parts.first()?.tool;
        let is_mixed = parts.iter().any(|part| part.tool != first);
        // Fixes and equivalents read the paste again with its first format chosen.
        if !is_mixed || self.is_part || !self.allows(first.id) {
            return self.join(parts).map(|(text, _)| text);
        }
        let mut text = Text::new();
        for part in parts {
            let tool = part.tool;
            self.sections.pop_if(|last| last.tool == tool);
            self.append(&mut text, part);
            text.push_str(if text.as_str().ends_with('\n') { "" } else { "\n" });
            self.sections.push(Section { end: text.len(), tool });
        }
        self.finish();
        Some(text)
    }

    fn append(&mut self, text: &mut Text, part: Part<'a>) {
        if !text.is_empty() {
            text.push_str(if text.as_str().ends_with('\n') { "" } else { "\n" });
            text.push_str(if part.tool.language == Language::Yaml { "---\n" } else { "" });
        }
        text.push(&part.text);
        part.peeling.set_aside.iter().for_each(|phrase| self.aside(phrase));
        self.reading.findings.extend(part.peeling.reading.findings);
        self.reading.values.offered.extend(part.peeling.reading.values.offered);
        self.rewritten = self.rewritten.or(part.peeling.rewritten);
        self.hint = self.hint.or(part.peeling.hint);
    }

    /// No shape is looked for in what this one gives back.
    fn finish(&mut self) {
        self.depth = limits::WRAPPER_DEPTH;
    }

    fn formats(&self, text: &str) -> (Likeness, Vec<&'static Tool>) {
        match self.chosen().or(self.sections.first().map(|first| first.tool)) {
            Some(chosen) => (Likeness::Certain, vec![chosen]),
            None => self.detected(text),
        }
    }

    fn detected(&self, text: &str) -> (Likeness, Vec<&'static Tool>) {
        if let Some(tool) = self.rewritten.and_then(tools::tool) {
            return (Likeness::Possible, vec![tool]);
        }
        let (likeness, mut formats) = detect(text);
        let hinted = formats.iter().position(|tool| Some(tool.id) == self.hint);
        formats[..=hinted.unwrap_or(0)].rotate_right(1);
        (likeness, formats)
    }

    fn chosen(&self) -> Option<&'static Tool> {
        self.reading.options.from.as_deref().and_then(tools::tool)
    }

    /// Whether the user has left the format open, or chosen this one.
    fn allows(&self, format: &str) -> bool {
        self.chosen().is_none_or(|chosen| chosen.id == format)
    }

    fn aside(&mut self, phrase: &str) {
        if !self.set_aside.iter().any(|known| known == phrase) {
            self.set_aside.push(phrase.to_owned());
        }
    }

    fn assume(&mut self, span: Span, message: &str) {
        self.reading.report(ambiguous_paste::RULE.note(span, message));
    }
}

/// A code block, a hunk or a command's output, already peeled.
struct Part<'a> {
    text: Text,
    likeness: Likeness,
    tool: &'static Tool,
    peeling: Peeling<'a>,
}

impl Part<'_> {
    const RECOGNISED: u8 = 3;

    /// A config says more than a log of it, and a log more than text that could be anything.
    fn rank(&self) -> u8 {
        match self.likeness {
            _ if self.peeling.chosen() == Some(self.tool) && self.likeness > Likeness::Fallback => {
                6
            }
            _ if self.peeling.rewritten.is_some() => 2,
            Likeness::No | Likeness::Fallback => u8::from(self.peeling.hint == Some("shell")),
            Likeness::Possible => Self::RECOGNISED,
            Likeness::Likely | Likeness::Certain => 4,
        }
    }
}

/// Whether some format other than plain shell claims the text.
fn is_recognised(text: &str) -> bool {
    detect(text).0 > Likeness::Fallback
}
