//! Reading an input one document at a time.

use std::mem::take;
use std::ops::Range;

use super::{Document, Report, Source, Traced, later, line_ends, paste};
use crate::command::{Command, Finding, Options, Reading};
use crate::deferred;
use crate::deferred::Deferred;
use crate::process::{Allowance, Process, Tracer};
use crate::rules;
use crate::syntax::Language;
use crate::text::{Budget, Limit, Set, Text, limits, line_ranges, sort_by_key};
use crate::tools::{self, Likeness, TOOLS, Tool};

deferred!(pub Judging: fn(&Command, &[Process], &mut [Finding]) -> Vec<Finding> = rules::check);

/// An analysis that can pause between documents, so that the page stays free for the keyboard.
pub struct Analysis {
    report: Report,
    text: Text,
    /// Empty unless `text` is in several formats.
    sections: Vec<paste::Section>,
    /// How much of `text` has been read.
    done: usize,
    /// The work left for readers, and for following what the commands start.
    budget: Budget,
    allowance: Allowance,
    /// Whether the rules are run.
    judges: bool,
    /// Where to look for commands that no reader took. Text that is read again is not searched.
    searched: Option<Text>,
}

impl Analysis {
    pub fn of(input: &str, source: Source, options: &Options) -> Self {
        let refusal = (input.len() > limits::INPUT_BYTES)
            .then(|| format!("The input is over the limit of {} MiB.", limits::INPUT_BYTES >> 20));
        let saved = if refusal.is_some() { "" } else { input };
        let input = &*line_ends::with_line_feeds(saved);
        let mut paste = paste::clean(input, source, options);
        let format = paste.formats.remove(0);
        if input != saved {
            paste.findings.extend(line_ends::finding(saved, format));
        }
        let mut analysis = Self::of_text(input, paste.text, format, options);
        analysis.sections = paste.sections;
        analysis.report.source = source;
        analysis.report.alternatives = paste.formats;
        analysis.report.findings = paste.findings;
        analysis.report.variables = paste.variables;
        analysis.report.set_aside = paste.set_aside;
        analysis.report.refusal = refusal;
        // A branch of a template that was skipped is part of the file. What surrounds a paste is not.
        let is_paste = source == Source::Paste;
        analysis.searched =
            Some(if is_paste { analysis.text.clone() } else { Text::source(input) });
        match paste.foreign {
            Some(looks_like) => analysis.declined(looks_like),
            None => analysis,
        }
    }

    /// Reads nothing, and says what the input looks like.
    #[must_use]
    pub fn declined(mut self, looks_like: &'static str) -> Self {
        self.done = self.text.len();
        self.report.foreign = Some(looks_like);
        self.report.alternatives.clear();
        self.report.findings.clear();
        self.report.variables.clear();
        self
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
            foreign: None,
            missed: Vec::new(),
            set_aside: Vec::new(),
            commands: Vec::new(),
            implied: Vec::new(),
            findings: Vec::new(),
            variables: Vec::new(),
            documents: Vec::new(),
            units: Default::default(),
            assumed: Default::default(),
            emptied: Vec::new(),
            opened: Default::default(),
            judged: Default::default(),
            fates: Default::default(),
        };
        let (budget, allowance) = Default::default();
        Self {
            report,
            text,
            sections: Vec::new(),
            done: 0,
            budget,
            allowance,
            judges: true,
            searched: None,
        }
    }

    /// Finishes where only what runs is wanted, and not what is wrong with it.
    pub(super) fn commands(self) -> Vec<Traced> {
        let Report { mut commands, implied, .. } = Self { judges: false, ..self }.finish();
        commands.extend(implied);
        commands
    }

    /// Reads the next document. Returns `false` when there was none left.
    pub fn step(&mut self) -> bool {
        if self.done == self.text.len() {
            return false;
        }
        let whole = paste::Section { end: self.text.len(), tool: self.report.format };
        let section = self.sections.iter().find(|it| it.end > self.done).copied().unwrap_or(whole);
        let range = self.next_document(section);
        self.done = range.end;
        let document = self.text.slice(range.clone());
        let tool = if range.len() == self.text.len() || section.tool.language != Language::Yaml {
            section.tool
        } else {
            self.tool_in_stream(document.as_str(), section.tool)
        };
        self.report.documents.push(Document {
            span: self.text.span_of(range),
            tool,
            first_command: self.report.commands.len(),
        });
        self.read(&document, tool, &[], false);
        true
    }

    pub fn finish(mut self) -> Report {
        while self.step() {}
        self.report.drop_repeats();
        if self.report.refusal.is_some() {
            (self.report.commands, self.report.findings, self.report.variables) =
                Default::default();
        } else if let Some(text) = &self.searched {
            if self.report.commands.is_empty() {
                later::explain_silence(&mut self.report, text);
            } else {
                later::name_missed(&mut self.report, text);
            }
        }
        let mut seen = Set::default();
        self.report.variables.retain(|variable| seen.insert(variable.name.clone()));
        // What holds a script reports its `$$` first, and knows why it was doubled.
        let mut doubled = Set::default();
        self.report
            .findings
            .retain(|it| it.rule != &rules::dollar_doubling::RULE || doubled.insert(it.span));
        sort_by_key(&mut self.report.findings, |finding| finding.span);
        self.report
    }

    /// A YAML document runs from its `---` line, if it has one, to the next.
    fn next_document(&self, section: paste::Section) -> Range<usize> {
        let rest = &self.text.as_str()[self.done..section.end];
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
        let end = match section.tool.language {
            Language::Yaml => line_ranges(rest).find(separator).map(|line| line.start),
            _ => None,
        };
        self.done..self.done + end.unwrap_or(rest.len())
    }

    /// A stream may mix formats, such as Cluster API resources among workloads.
    fn tool_in_stream(&self, document: &str, main: &'static Tool) -> &'static Tool {
        let mut best = (main.likeness(document).max(Likeness::Possible), main);
        for tool in TOOLS.iter().filter(|tool| tool.language == Language::Yaml && **tool != main) {
            let likeness =
                if best.0 == Likeness::Certain { Likeness::No } else { tool.likeness(document) };
            if likeness > best.0
                && (likeness == Likeness::Certain || self.report.options.from.is_none())
            {
                best = (likeness, tool);
            }
        }
        best.1
    }

    /// `holders` names the documents that this one is embedded in, from the outermost.
    fn read(&mut self, document: &Text, tool: &'static Tool, holders: &[&str], is_assembled: bool) {
        let options = &self.report.options;
        let mut reading =
            Reading { budget: take(&mut self.budget), is_assembled, ..Reading::new(options) };
        reading.budget.grant(document.len());
        (tool.read)(document, &mut reading);
        rules::misspelled_key::list_unrun(&mut reading.commands, &reading.findings, document);
        let Reading { commands, implied, mut findings, embedded, mut values, mut budget, .. } =
            reading;
        if self.report.commands.len() + commands.len() > limits::COMMANDS {
            self.done = self.text.len();
            self.report.refusal =
                Some(format!("The input is over the limit of {} commands.", limits::COMMANDS));
            return;
        }
        let mut seen = Set::default();
        findings.retain(|finding| seen.insert((finding.span, finding.rule.name)));
        sort_by_key(&mut findings, |finding| finding.span);

        let mut tracer = Tracer::new(options, take(&mut self.allowance));
        tracer.values.of_tool = take(&mut values.of_tool);
        let mut found = Vec::new();
        for mut command in commands {
            for invocation in &mut command.invocations {
                invocation.host = invocation.host.or_choice(options);
                if command.place.has_no_login() {
                    invocation.shell_variable.get_or_insert_with(|| "/bin/sh".into());
                }
            }
            let traced = Traced::new(command.inside(&holders.join(" › ")), tool, &mut tracer);
            let roots =
                if traced.processes.is_empty() { &traced.refused } else { &traced.processes };
            if self.judges
                && let Some(check) = Judging::peek()
            {
                found.extend(check(&traced.command, roots, &mut findings));
            }
            self.report.commands.push(traced);
        }

        let implied = implied.into_iter().map(|command| Traced::new(command, tool, &mut tracer));
        self.report.implied.extend(implied);

        let may_embed = embedded.is_empty()
            || budget.allows(Limit::Indirection, holders.len() + 1, || document.extent());
        let overruns = [budget.take_overruns(), tracer.allowance.budget.take_overruns()].concat();
        found.extend(overruns.into_iter().map(|(limit, span)| rules::limit::exceeded(limit, span)));
        for (span, why) in tracer.not_modelled {
            found.push(rules::not_modelled::RULE.note(span, why));
        }
        (self.budget, self.allowance) = (budget, tracer.allowance);
        self.report.variables.append(&mut tracer.values.offered);
        self.report.variables.append(&mut values.offered);
        self.report.emptied.append(&mut values.emptied);
        self.report.findings.extend(findings.into_iter().chain(found));
        for embedded in embedded {
            if may_embed && let Some(inner) = tools::tool(embedded.format) {
                let holders = [holders, &[&embedded.label]].concat();
                self.read(&embedded.text, inner, &holders, embedded.is_assembled);
            }
        }
    }
}
