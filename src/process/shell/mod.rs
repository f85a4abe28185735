//! Predicts what a script starts, without running anything.
//!
//! The script is walked as the shell would walk it. Where the text decides a branch or a loop, so
//! do we; elsewhere every path is listed, and a variable that the paths disagree on is unknown.

mod arithmetic;
mod braces;
mod builtins;
mod condition;
mod control;
mod declare;
mod expand;
mod fields;
mod functions;
mod later;
mod loops;
mod operators;
mod options;
mod output;
mod parameter;
mod paths;
mod pattern;
mod redirect;
mod simple;
mod variables;

use std::ops::Range;
use std::rc::Rc;

pub use builtins::is_builtin;
#[cfg(split)]
pub use later::install;
pub use options::option_letters;
use paths::{Jump, Path};
use variables::{Value, Variables};

use super::{Context, Incident, IncidentKind, Link, Process, Redirect, ScriptRun, Tracer};
use crate::syntax::shell::feature::Feature;
use crate::syntax::shell::{Dialect, Error, Parsed, Problem, parse, parse_as};
use crate::text::{Exposure, Hole, Limit, Stage, Text, limits, listed, sort_by_key};

/// How a shell is started.
pub(super) struct Launch<'a> {
    pub script: Rc<Text>,
    /// `None` for `sh`.
    pub dialect: Option<Dialect>,
    /// `$0`, if it is known.
    pub name: Option<Text>,
    pub arguments: Option<Vec<Text>>,
    pub settings: &'a [Text],
    /// Options such as `--posix`.
    pub long_options: Vec<&'a str>,
    pub context: Rc<Context>,
    pub stdin: Option<Text>,
}

/// Whether a command succeeds, where the text decides it.
type Status = Option<bool>;

/// Whether both succeed.
fn both(first: Status, second: Status) -> Status {
    if first == Some(false) || second == Some(false) { Some(false) } else { first.and(second) }
}

/// These change by themselves, whatever is assigned to them.
const VOLATILE: &str = "_ RANDOM SRANDOM SECONDS LINENO EPOCHSECONDS BASHPID BASH_REMATCH PIPESTATUS FUNCNAME UID EUID";

struct Shell<'t, 'o> {
    tracer: &'t mut Tracer<'o>,
    dialect: Dialect,
    /// The text that the statement in hand was parsed from.
    source: Rc<Text>,
    /// The script that the shell was started on, and how far into it the walk is.
    outermost: Rc<Text>,
    at: usize,
    variables: Variables,
    status: Status,
    /// A jump that is certain on the path being walked.
    jump: Option<Jump>,
    /// The paths that have jumped to somewhere ahead.
    waiting: Vec<Path>,
    frames: Vec<functions::Frame>,
    /// Something is left to run if bash abandons the line in hand.
    goes_on_after_line: bool,
    /// The status is being tested, so `set -e` does not apply.
    tested: bool,
    /// The shell may not be started at all, or may have ended.
    conditional: bool,
    in_subshell: bool,
    in_substitution: bool,
    /// A trap's handler is being walked, which runs at some later point.
    in_handler: bool,
    /// Under `command`, the errors of a special builtin end only that builtin.
    survives_errors: bool,
    /// The status of the last substitution in the command in hand, which a bare assignment takes.
    substituted: Status,
    loops: usize,
    /// Where the shell gave up. The walk goes on, to show what was meant.
    stopped: Option<String>,
    /// What the enclosing compound commands pass to each process.
    stdin: Option<Text>,
    redirects: Vec<Redirect>,
    /// How the next process is joined to the last.
    link: Link,
    processes: Vec<Process>,
    incidents: Vec<Incident>,
    /// The name of each function that the outermost script defines.
    definitions: Vec<Range<usize>>,
}

/// Makes what the script starts the children of `process`.
pub(super) fn run(tracer: &mut Tracer<'_>, launch: Launch<'_>, process: &mut Process) {
    let dialect = launch.dialect.unwrap_or(tracer.host.sh);
    let mut shell = Shell {
        tracer,
        dialect,
        source: launch.script.clone(),
        outermost: launch.script.clone(),
        definitions: Vec::new(),
        at: 0,
        variables: Variables::inheriting(launch.context.clone()),
        status: Some(true),
        jump: None,
        waiting: Vec::new(),
        frames: Vec::new(),
        goes_on_after_line: false,
        tested: false,
        conditional: process.conditional,
        in_subshell: false,
        in_substitution: false,
        in_handler: false,
        survives_errors: false,
        substituted: Some(true),
        loops: 0,
        stopped: None,
        stdin: launch.stdin.clone(),
        redirects: Vec::new(),
        link: Link::Then,
        processes: Vec::new(),
        incidents: Vec::new(),
    };
    shell.start_up(&launch);
    let parsed = shell.read(launch.script.clone(), false);
    let Shell { mut processes, mut incidents, stopped, .. } = shell;
    let has_more = processes.iter().any(|step| step.unreached);
    let stop = stopped.map(|stop| if has_more { stop + " Past it, it would run:" } else { stop });
    process.note = stop.or(process.note.take());
    if process.unreached {
        processes.iter_mut().for_each(mark_unreached);
    }
    process.children.append(&mut processes);
    sort_by_key(&mut incidents, |incident| incident.at);
    let is_sh = launch.dialect.is_none();
    let (host, text) = (tracer.host, launch.script);
    let looks_at_its_shell = !incidents.is_empty() && text.as_str().contains("BASH_VERSION");
    let run = ScriptRun { dialect, is_sh, host, looks_at_its_shell, text, parsed, incidents };
    process.script = Some(Rc::new(run));
}

fn mark_unreached(process: &mut Process) {
    process.unreached = true;
    process.children.iter_mut().for_each(mark_unreached);
}

impl Shell<'_, '_> {
    fn start_up(&mut self, launch: &Launch<'_>) {
        self.variables.set("0", launch.name.clone().map_or(Value::Unknown, Value::Text));
        self.variables.set("@", launch.arguments.clone().map_or(Value::Inherited, Value::Array));
        match (self.dialect, launch.long_options.first()) {
            (Dialect::Bash, _) => self.import_functions(&launch.context.env),
            (Dialect::Dash, Some(option)) => self.stop(&format!("`{option}`")),
            _ => {}
        }
        // On its command line, a bad option ends any shell.
        self.switch("posix", true);
        self.set(launch.settings);
        let asks_for_posix = launch.long_options.contains(&"--posix")
            || launch.settings.iter().any(|setting| setting.as_str() == "posix");
        self.switch("posix", launch.dialect.is_none() || asks_for_posix);
    }

    /// Whether this is bash with its own habits, which it drops when it is started as `sh`.
    fn is_native_bash(&self) -> bool {
        self.dialect == Dialect::Bash && self.variables.option("-posix") != Some(true)
    }

    fn is_volatile(&self, name: &str) -> bool {
        match self.dialect {
            Dialect::Bash => listed(VOLATILE, name),
            dialect => name == "LINENO" || (dialect == Dialect::BusyBox && name == "RANDOM"),
        }
    }

    /// Parses and walks a script in this shell: its own, or that of `eval` or backquotes.
    fn read(&mut self, script: Rc<Text>, is_eval: bool) -> Parsed {
        let outer = (std::mem::replace(&mut self.source, script.clone()), self.goes_on_after_line);
        let affordable = self.spend(script.len() / 4, &(0..script.len()));
        let mut parsed = if affordable {
            parse_as(script.as_str(), self.dialect, !self.is_native_bash())
        } else {
            Parsed::default()
        };
        for bashism in &parsed.bashisms {
            self.has(
                bashism.feature,
                script.slice(bashism.range.clone()),
                Some(bashism.range.start),
            );
        }
        let is_outermost = Rc::ptr_eq(&script, &self.outermost);
        if is_outermost {
            self.definitions.clone_from(&parsed.functions);
        }
        let (lines, from) = (std::mem::take(&mut parsed.lines), self.waiting.len());
        for (index, line) in lines.iter().enumerate() {
            self.goes_on_after_line = is_eval || index + 1 < lines.len();
            self.list(line);
            self.land(from, Jump::Line);
            if is_outermost && self.waiting.is_empty() {
                self.variables.forget_the_past();
            }
        }
        match &parsed.error {
            Some(error) if error.problem == Problem::TooDeep => {
                self.exceeded(&error.range, Limit::Nesting);
            }
            // The values that we do not know may complete the syntax.
            Some(_) if is_eval && script.known().is_none() => {}
            Some(error) if self.jump.is_none() => {
                // Where bash would read on, the bashism is the cause and the error only its symptom.
                let lacks = parsed.bashisms.iter().any(|used| !used.feature.works_in(self.dialect));
                if !lacks || parse(script.as_str(), Dialect::Bash).error.is_some() {
                    later::note_syntax_error(self, error, script.as_str());
                }
                self.status = Some(false);
                if !is_eval || !self.is_native_bash() {
                    self.stop("a syntax error");
                }
            }
            _ => {}
        }
        (self.source, self.goes_on_after_line) = outer;
        parsed
    }

    /// Records a use of the feature, and says whether this shell has it.
    fn has(&mut self, feature: &'static Feature, written: Text, offset: Option<usize>) -> bool {
        let at = offset.map_or(self.at, |offset| self.offset_for(offset));
        let span = written.span().unwrap_or_else(|| self.outermost.span_of(at..at));
        self.incidents.push(Incident { at, span, kind: IncidentKind::Bashism(feature, written) });
        self.tracer.host.shell_has(self.dialect, feature)
    }

    fn note_syntax_error(&mut self, error: &Error, script: &str) {
        let kind = IncidentKind::Syntax {
            message: error.message(script),
            printed: error.printed(script, self.dialect),
            is_open_quote: error.is_open_quote(),
        };
        self.note_incident(&error.range, kind);
    }

    fn syntax_error(&mut self, range: &Range<usize>, message: String, printed: String) {
        self.note_incident(range, IncidentKind::Syntax { message, printed, is_open_quote: false });
    }

    fn note_incident(&mut self, range: &Range<usize>, kind: IncidentKind) {
        let at = self.offset_for(range.start).min(self.outermost.len().saturating_sub(1));
        self.incidents.push(Incident { at, span: self.source.span_of(range.clone()), kind });
    }

    /// The offset in the outermost script to which `offset` in the source belongs.
    fn offset_for(&self, offset: usize) -> usize {
        let outermost = Rc::ptr_eq(&self.source, &self.outermost) && self.frames.is_empty();
        if outermost { offset } else { self.at }
    }

    /// An error that ends the shell, at `what`.
    fn stop(&mut self, what: &str) {
        if self.jump.is_some() {
            return;
        }
        if self.survives_errors {
            (self.jump, self.status) = (Some(Jump::Line), Some(false));
        } else if self.is_conditional() || self.in_subshell {
            (self.jump, self.status) = (Some(Jump::Exit), Some(false));
        } else if self.stopped.is_none() {
            self.stopped = Some(format!("{} stops at {what}.", self.dialect.name()));
        }
    }

    /// An error in an expansion or an assignment, for which bash abandons only the line.
    fn fail(&mut self, what: &str) {
        if self.is_native_bash() { self.abandon_line(what) } else { self.stop(what) }
    }

    fn abandon_line(&mut self, what: &str) {
        if self.goes_on_after_line && self.jump.is_none() {
            (self.jump, self.status) = (Some(Jump::Line), Some(false));
        }
        self.stop(what);
    }

    /// An error in `set`, `export` and the like, which only bash survives.
    fn special_builtin_fails(&mut self, what: &str) {
        if !self.is_native_bash() {
            self.stop(what);
        }
    }

    /// Records the limit, and gives `false`.
    fn exceeded(&mut self, range: &Range<usize>, limit: Limit) -> bool {
        self.tracer.allowance.budget.overrun(limit, || self.source.span_of(range.clone()));
        false
    }

    /// The source at `range`, as code in a sentence.
    fn quoted(&self, range: &Range<usize>) -> String {
        format!("`{}`", self.source.slice(range.clone()).written())
    }

    fn spend(&mut self, steps: usize, range: &Range<usize>) -> bool {
        self.tracer.spend(steps, &|| self.source.span_of(range.clone()))
    }

    /// Runs `walk` one level deeper, unless the budget or the stack forbids it.
    fn nested(&mut self, range: &Range<usize>, walk: &mut dyn FnMut(&mut Self)) -> bool {
        if self.tracer.nesting >= 2 * limits::NESTING {
            return self.exceeded(range, Limit::Nesting);
        }
        let affordable = self.spend(1, range);
        if affordable {
            self.tracer.nesting += 1;
            walk(self);
            self.tracer.nesting -= 1;
        }
        affordable
    }

    fn written(&self, range: &Range<usize>) -> &str {
        self.source.as_str().get(range.clone()).unwrap_or_default()
    }

    /// A value that only running the source at `range` would give.
    fn unknown(&self, range: &Range<usize>) -> Hole {
        runtime_hole(self.source.slice(range.clone()))
    }
}

/// Whether the word may be any number of arguments.
fn splits(word: &Text) -> bool {
    word.holes().any(|hole| hole.exposure == Exposure::Splits)
}

fn steps_to_copy(value: &Text) -> usize {
    value.len() / 256 + value.run_count() / 8
}

/// The letters of a builtin's options.
fn flags(operands: &[Text]) -> String {
    operands.iter().map_while(|word| word.as_str().strip_prefix('-')).collect()
}

fn runtime_hole(written: Text) -> Hole {
    Hole::new(Stage::Runtime, "", written)
}
