//! Reading an input one document at a time.

use std::cell::Cell;
use std::ops::Range;

use super::{Document, Report, Source, Traced, paste};
use crate::command::{Options, Reading};
use crate::process::{Budget, Tracer};
use crate::rules;
use crate::syntax::Language;
use crate::text::{Set, Text, limits, line_ranges, sort_by_key};
use crate::tools::{self, Likeness, TOOLS, Tool};

pub fn analyze(input: &str, options: &Options) -> Report {
    Analysis::new(input, options).finish()
}

/// An analysis that can pause between documents, so that the page stays free for the keyboard.
pub struct Analysis {
    report: Report,
    text: Text,
    /// How much of `text` has been read.
    done: usize,
    budget: Budget,
    /// Whether the rules are run.
    judges: bool,
}

impl Analysis {
    pub fn new(input: &str, options: &Options) -> Self {
        Self::of(input, Source::Paste, options)
    }

    pub fn of(input: &str, source: Source, options: &Options) -> Self {
        let refusal = (input.len() > limits::INPUT_BYTES)
            .then(|| format!("The input is over the limit of {} MiB.", limits::INPUT_BYTES >> 20));
        let input = if refusal.is_some() { "" } else { input };
        let mut paste = paste::clean(input, source, options);
        let format = paste.formats.remove(0);
        let mut analysis = Self::of_text(input, paste.text, format, options);
        analysis.report.source = source;
        analysis.report.alternatives = paste.formats;
        analysis.report.findings = paste.findings;
        analysis.report.variables = paste.variables;
        analysis.report.set_aside = paste.set_aside;
        analysis.report.refusal = refusal;
        analysis
    }

    /// For text that needs no clean-up and whose format is known.
    pub(super) fn of_text(
        input: &str,
        text: Text,
        format: &'static Tool,
        options: &Options,
    ) -> Self {
        let report = Report {
            input: input.into(),
            options: options.clone(),
            source: Source::File,
            format,
            alternatives: Vec::new(),
            refusal: None,
            set_aside: Vec::new(),
            commands: Vec::new(),
            findings: Vec::new(),
            variables: Vec::new(),
            documents: Vec::new(),
            reread_bytes: Cell::new(0),
        };
        Self { report, text, done: 0, budget: Budget::default(), judges: true }
    }

    /// Finishes where only what runs is wanted, and not what is wrong with it.
    pub(super) fn commands(self) -> Vec<Traced> {
        Self { judges: false, ..self }.finish().commands
    }

    /// Reads the next document. Returns `false` when there was none left.
    pub fn step(&mut self) -> bool {
        if self.done == self.text.len() {
            return false;
        }
        let range = self.next_document();
        self.done = range.end;
        let document = self.text.slice(range.clone());
        let tool = match range.len() == self.text.len() {
            true => self.report.format,
            false => self.tool_in_stream(document.as_str()),
        };
        self.report.documents.push(Document {
            span: self.text.span_of(range),
            tool,
            first_command: self.report.commands.len(),
        });
        self.read(&document, tool, "", 0);
        true
    }

    pub fn finish(mut self) -> Report {
        while self.step() {}
        if self.report.refusal.is_some() {
            (self.report.commands, self.report.findings, self.report.variables) =
                Default::default();
        }
        let mut seen = Set::default();
        self.report.variables.retain(|variable| seen.insert(variable.name.clone()));
        sort_by_key(&mut self.report.findings, |finding| finding.span);
        self.report
    }

    /// A YAML document runs from its `---` line, if it has one, to the next.
    fn next_document(&self) -> Range<usize> {
        let rest = &self.text.as_str()[self.done..];
        let has_content = |line: &str| !line.trim().is_empty() && !line.starts_with(['#', '%']);
        let mut content = false;
        let separator = |line: &Range<usize>| {
            let line = &rest[line.clone()];
            let marker = line.strip_prefix("---");
            let found = content
                && marker.is_some_and(|after| after.chars().next().is_none_or(char::is_whitespace));
            content = content || has_content(line);
            found
        };
        let end = match self.report.format.language {
            Language::Yaml => line_ranges(rest).find(separator).map(|line| line.start),
            _ => None,
        };
        self.done..self.done + end.unwrap_or(rest.len())
    }

    /// A stream may mix formats, such as Cluster API resources among workloads.
    fn tool_in_stream(&self, document: &str) -> &'static Tool {
        let main = self.report.format;
        let mut best = ((main.detect)(document).max(Likeness::Possible), main);
        for tool in TOOLS.iter().filter(|tool| tool.language == Language::Yaml && **tool != main) {
            let likeness =
                if best.0 == Likeness::Certain { Likeness::No } else { (tool.detect)(document) };
            if likeness > best.0
                && (likeness == Likeness::Certain || self.report.options.from.is_none())
            {
                best = (likeness, tool);
            }
        }
        best.1
    }

    fn read(&mut self, document: &Text, tool: &'static Tool, outer_label: &str, depth: usize) {
        let mut reading = Reading::new(&self.report.options);
        (tool.read)(document, &mut reading);
        if self.report.commands.len() + reading.commands.len() > limits::COMMANDS {
            self.done = self.text.len();
            self.report.refusal =
                Some(format!("The input is over the limit of {} commands.", limits::COMMANDS));
            return;
        }
        let mut tracer = Tracer::new(&self.report.options, self.budget);
        sort_by_key(&mut reading.findings, |finding| finding.span);
        let mut found = Vec::new();
        for mut command in std::mem::take(&mut reading.commands) {
            command.label.insert_str(0, outer_label);
            let traced = Traced::new(command, tool, &mut tracer);
            let roots =
                if traced.processes.is_empty() { &traced.refused } else { &traced.processes };
            if self.judges {
                found.extend(rules::check(&traced.command, roots, &mut reading.findings));
            }
            self.report.commands.push(traced);
        }
        reading.findings.extend(found.into_iter().chain(tracer.gaps.into_iter().map(rules::gap)));
        self.budget = tracer.budget;
        self.report.variables.append(&mut tracer.reading.variables);
        self.report.findings.append(&mut reading.findings);
        self.report.variables.append(&mut reading.variables);
        for embedded in reading.embedded {
            if let Some(inner) =
                tools::tool(embedded.format).filter(|_| depth < limits::WRAPPER_DEPTH)
            {
                let label = format!("{outer_label}{} › ", embedded.label);
                self.read(&embedded.text, inner, &label, depth + 1);
            }
        }
    }
}
