//! An input that has been read, and the questions that can then be asked of it.

use std::cell::{OnceCell, RefCell};
use std::path::Path;
use std::rc::Rc;

use super::files::FileKind;
use super::ignores::Ignores;
use super::owners::Owners;
use super::{
    Command, Equivalent, Extent, Finding, Fix, Format, Heading, Hosts, Lines, Options, Report,
    Selection, Severity, Source, Span, Target, Token, Trace, Unit, Variable, files, finding, later,
    trace,
};
use crate::deferred;
use crate::deferred::Deferred;
use crate::{command, report as engine, tools};

type Engine = engine::Report;
type Write = fn(&Engine, Selection, &'static tools::Target, bool) -> Option<engine::Equivalent>;

deferred!(pub Fates: fn(&Engine, usize) -> Option<&engine::Fates> = Engine::fates);
deferred!(pub Writing: Write = Engine::equivalent);
deferred!(pub Fixing: fn(&Engine, usize) -> Vec<command::Fix> = Engine::fixes);
deferred!(pub Advising: fn(&Engine, usize) -> Option<String> = Engine::by_hand);
deferred!(pub Mending: fn(&Engine, usize) -> Option<(Engine, usize)> = Engine::mended);

/// Reads an input one document at a time, so that the caller can do other work in between.
pub struct Reader(engine::Analysis);

impl Reader {
    /// Sets aside what surrounds the text and detects its format. No document is read yet.
    pub fn new(input: &str, source: Source, options: &Options) -> Self {
        Self(engine::Analysis::of(input, source, options))
    }

    /// The same for the content of a file, whose name may give its format or make it a template.
    /// It opens nothing. [`Options::from`] outranks the name.
    pub fn of_file(path: &Path, input: &str, options: &Options) -> Self {
        later::file_reader(path, input, options)
            .unwrap_or_else(|| Self::new("", Source::File, options))
    }

    pub(super) fn by_name(path: &Path, input: &str, options: &Options) -> Self {
        let name = files::FileName::of(path);
        let holds_handlers = path.parent().is_some_and(|folder| folder.ends_with("handlers"));
        let options = &Options { holds_handlers, ..options.clone() };
        if options.from.is_some() {
            return Self::new(input, name.source(input), options);
        }
        match name.kind(input) {
            FileKind::Config(format) => {
                let options = Options { from: Some(format.id().to_owned()), ..options.clone() };
                Self::new(input, name.source(input), &options)
            }
            FileKind::Foreign(looks_like) => {
                Self(engine::Analysis::of(input, Source::File, options).declined(looks_like))
            }
            // A fenced block that was saved as `.yml` is still a paste.
            FileKind::Data if !input.trim_start().starts_with("```") => {
                Self::new(input, name.source(input), options)
            }
            FileKind::Data | FileKind::Other => Self::new(input, Source::Paste, options),
        }
    }

    /// Reads the next document. Returns `false` when there was none left.
    pub fn step(&mut self) -> bool {
        self.0.step()
    }

    /// Reads whatever is left.
    pub fn finish(self) -> Analysis {
        Analysis::of(self.0.finish())
    }
}

/// An input that has been read, kept so that what is costly can be worked out on demand.
///
/// It stays on its thread, and all that it returns is plain data that need not. Commands and
/// findings are named by their index, and an index that is out of range gives nothing.
pub struct Analysis {
    pub(super) engine: engine::Report,
    findings: Vec<Finding>,
    owners: Owners,
    values: OnceCell<Vec<Variable>>,
    units: OnceCell<Vec<Unit>>,
}

impl Analysis {
    /// Reads `input` as a paste. Use a [`Reader`] for a file, or to read in steps.
    pub fn new(input: &str, options: &Options) -> Self {
        Reader::new(input, Source::Paste, options).finish()
    }

    fn of(engine: engine::Report) -> Self {
        let mut findings = later::findings(&engine);
        let spans = engine.commands.iter().map(|traced| traced.command.span);
        let owners = Owners::assign(spans, &mut findings);
        Self { engine, findings, owners, values: OnceCell::new(), units: OnceCell::new() }
    }

    /// The text that every [`Span`] counts in. It is empty if there were too many bytes.
    pub fn input(&self) -> &str {
        &self.engine.input
    }

    /// The options that it was read with.
    pub fn options(&self) -> &Options {
        &self.engine.options
    }

    /// Why nothing was read: the input is past one of the [`limits`](super::limits).
    pub fn refusal(&self) -> Option<&str> {
        self.engine.refusal.as_deref()
    }

    /// The format that it was read as.
    pub fn format(&self) -> Format {
        Format(self.engine.format)
    }

    /// Other formats that fit as well, where detection had to guess.
    pub fn alternatives(&self) -> Vec<Format> {
        self.engine.alternatives.iter().map(|tool| Format(tool)).collect()
    }

    /// A phrase for each thing that was removed to read it, such as "a Markdown fence".
    pub fn set_aside(&self) -> &[String] {
        &self.engine.set_aside
    }

    /// The names that [`Options::values`] can give a value to, each once.
    pub fn values(&self) -> &[Variable] {
        self.values.get_or_init(|| self.engine.variables.iter().map(Variable::of).collect())
    }

    /// What is wrong, in source order.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// What the input looks like, in sentences with code between backticks, where it gives no
    /// command because it is not read. [`Options::from`] has it read all the same.
    pub fn unread(&self) -> Option<String> {
        self.engine.unread()
    }

    /// Whether the input is in none of the formats, so that [`Analysis::format`] means nothing.
    pub fn is_foreign(&self) -> bool {
        self.engine.foreign.is_some()
    }

    /// The lines that hold commands which were not read, and why, as phrases.
    pub fn unread_lines(&self) -> Vec<String> {
        files::unread::in_report(&self.engine)
    }

    /// Every command and finding at once.
    pub fn report(&self) -> Report {
        let lines = Lines::new(self.input());
        let commands = self.engine.commands.iter().enumerate();
        let commands =
            commands.map(|(index, traced)| Command::of(traced, &lines, self.hosts(index)));
        Report {
            format: self.format(),
            reader: (!self.is_foreign()).then(|| self.format()),
            unread: self.unread(),
            commands: commands.collect(),
            findings: self.findings.clone(),
            values: self.values().to_vec(),
            set_aside: self.set_aside().to_vec(),
            alternatives: self.alternatives(),
        }
    }
}

/// Commands.
impl Analysis {
    /// How many commands there are.
    pub fn command_count(&self) -> usize {
        self.engine.commands.len()
    }

    /// What a person would move, in source order. Each command is in exactly one.
    pub fn units(&self) -> &[Unit] {
        self.units.get_or_init(|| Unit::all(&self.engine))
    }

    /// The unit that a command is in.
    pub fn unit_of(&self, command: usize) -> Option<&Unit> {
        self.units().get(self.engine.unit_of(command)?)
    }

    /// The innermost command that a caret at `offset` is in.
    pub fn command_at(&self, offset: usize) -> Option<usize> {
        self.engine.command_at(offset)
    }

    /// The commands that overlap `span`.
    pub fn commands_in(&self, span: Span) -> impl Iterator<Item = usize> {
        let commands = &self.engine.commands;
        (0..commands.len()).filter(move |&index| commands[index].command.span.overlaps(span))
    }

    /// The first command that has a warning or an error.
    pub fn first_in_trouble(&self) -> Option<usize> {
        let mut spans = self.engine.commands.iter().map(|traced| traced.command.span);
        spans.position(|span| self.owners.worst(span) > Some(Severity::Note))
    }

    /// The command to show first: the first in trouble, or else the main one of the first unit.
    pub fn opening_command(&self) -> usize {
        let first_main = || self.units().first().map_or(0, |unit| unit.main);
        self.first_in_trouble().unwrap_or_else(first_main)
    }

    /// Enough of a command to list it.
    pub fn heading(&self, command: usize) -> Option<Heading> {
        let traced = self.engine.commands.get(command)?;
        Some(Heading::of(traced, self.owners.worst(traced.command.span)))
    }

    /// A command as a [`Report`] holds it.
    pub fn command(&self, command: usize) -> Option<Command> {
        let traced = self.engine.commands.get(command)?;
        Some(Command::of(traced, &Lines::new(self.input()), self.hosts(command)))
    }

    /// Where a command works and where it fails. `None` where its host is known, or where all the
    /// systems that it may be agree.
    pub fn hosts(&self, command: usize) -> Option<Hosts> {
        Fates::get()?(&self.engine, command).map(|fates| Hosts::of(fates))
    }

    /// A command's process tree and layers, with the source of each argument.
    pub fn trace(&self, command: usize, extent: Extent) -> Option<Trace> {
        Some(Trace::of(self.engine.commands.get(command)?, extent))
    }

    /// A command's [`Trace::colours`] alone.
    pub fn colours(&self, command: usize) -> Vec<(Span, Token)> {
        self.engine.commands.get(command).map(trace::colours).unwrap_or_default()
    }
}

/// Equivalents and fixes. Each reads one document again.
impl Analysis {
    /// A unit or one command as `target` writes it; with `whole`, as a complete file. An index
    /// alone selects that command.
    pub fn equivalent(
        &self,
        selection: impl Into<Selection>,
        target: Target,
        whole: bool,
    ) -> Option<Equivalent> {
        self.written(selection.into(), target, whole).map(Equivalent::of)
    }

    fn written(&self, what: Selection, target: Target, whole: bool) -> Option<engine::Equivalent> {
        Writing::get()?(&self.engine, what, target.0.with_writer()?, whole)
    }

    /// An [`Analysis::equivalent`], and what its own format's reader makes of its main command.
    /// The spans of that trace count in the equivalent's text.
    pub fn traced_equivalent(
        &self,
        selection: impl Into<Selection>,
        target: Target,
        whole: bool,
        extent: Extent,
    ) -> Option<(Equivalent, Option<Trace>)> {
        let written = self.written(selection.into(), target, whole)?;
        let read_back = written.read_back.as_ref().map(|traced| Trace::of(traced, extent));
        Some((Equivalent::of(written), read_back))
    }

    /// The fixes that clear a finding and do no harm, best first. The first call for a document
    /// checks all of that document's.
    pub fn fixes(&self, finding: usize) -> Vec<Fix> {
        let Some(index) = self.engine_index(finding) else { return Vec::new() };
        let Some(fixes) = Fixing::get() else { return Vec::new() };
        fixes(&self.engine, index).into_iter().map(Fix::of).collect()
    }

    /// The first of [`Analysis::fixes`], for less work.
    pub fn best_fix(&self, finding: usize) -> Option<Fix> {
        self.engine.best_fix(self.engine_index(finding)?).map(Fix::of)
    }

    /// For a warning or an error that has no fix: what to do, with code between backticks.
    pub fn by_hand(&self, finding: usize) -> Option<String> {
        let index = self.engine_index(finding)?;
        Advising::get()?(&self.engine, index)
    }

    fn engine_index(&self, finding: usize) -> Option<usize> {
        self.findings.get(finding)?.index
    }

    /// The input with the first fix of each warning and error applied, except those that it ignores.
    pub fn fixed(&self) -> String {
        // Each round of fixes has a new input, in which the comments have moved.
        let round = RefCell::new((self.engine.input.clone(), Ignores::of(self.input())));
        self.engine.fixed_input_where(&|report, found| {
            let (input, ignores) = &mut *round.borrow_mut();
            if !Rc::ptr_eq(input, &report.input) {
                (*input, *ignores) = (report.input.clone(), Ignores::of(&report.input));
            }
            finding::severity(found, report) > Severity::Note
                && !ignores.covers(found.rule.name, found.span)
        })
    }

    /// For a command that cannot run as it stands: its document with the first fix of its error
    /// applied, and the command's index there.
    pub fn mended(&self, command: usize) -> Option<(Analysis, usize)> {
        let (report, index) = Mending::get()?(&self.engine, command)?;
        Some((Self::of(report), index))
    }
}
