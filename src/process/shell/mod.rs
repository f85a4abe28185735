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
mod parameter;
mod pattern;
mod simple;
mod variables;

use std::ops::Range;
use std::rc::Rc;

pub use builtins::is_builtin;
use variables::{Value, Variables};

use super::{Context, Incident, IncidentKind, Link, Process, Redirect, ScriptRun, Tracer};
use crate::syntax::shell::feature::Feature;
use crate::syntax::shell::{Dialect, Parsed, Problem, parse};
use crate::text::{Hole, Stage, Text, limits};

/// How a shell is started.
pub(super) struct Launch<'a> {
    pub script: Rc<Text>,
    /// `None` for `sh`.
    pub dialect: Option<Dialect>,
    /// `$0`, if it is known.
    pub name: Option<Text>,
    pub arguments: Option<Vec<Text>>,
    pub settings: &'a [Text],
    pub context: Rc<Context>,
    pub stdin: Option<Text>,
}

/// Whether a command succeeds, where the text decides it.
type Status = Option<bool>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Jump {
    /// With the number of loops to leave.
    Break(usize),
    Continue(usize),
    Return(Status),
    Exit(Status),
}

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
    /// A path not being walked may have left the loop or function.
    may_have_jumped: bool,
    /// The status is being tested, so `set -e` does not apply.
    tested: bool,
    conditional: bool,
    in_subshell: bool,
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
}

/// Makes what the script starts the children of `process`.
pub(super) fn run(tracer: &mut Tracer<'_>, launch: Launch<'_>, process: &mut Process) {
    let dialect = launch.dialect.unwrap_or(tracer.sh);
    let mut shell = Shell {
        tracer,
        dialect,
        source: launch.script.clone(),
        outermost: launch.script.clone(),
        at: 0,
        variables: Variables::inheriting(launch.context),
        status: Some(true),
        jump: None,
        may_have_jumped: false,
        tested: false,
        conditional: process.conditional,
        in_subshell: false,
        loops: 0,
        stopped: None,
        stdin: launch.stdin,
        redirects: Vec::new(),
        link: Link::Then,
        processes: Vec::new(),
        incidents: Vec::new(),
    };
    shell.variables.set("0", launch.name.map_or(Value::Unknown, Value::Text));
    shell.variables.set("@", launch.arguments.map_or(Value::Unknown, Value::Array));
    shell.set(launch.settings);
    let parsed = shell.read(launch.script.clone());
    let Shell { mut processes, incidents, stopped, .. } = shell;
    let has_more = processes.iter().any(|step| step.unreached);
    let stop = stopped.map(|stop| if has_more { stop + " Past it, it would run:" } else { stop });
    process.note = stop.or(process.note.take());
    if process.unreached {
        processes.iter_mut().for_each(mark_unreached);
    }
    process.children.append(&mut processes);
    let is_sh = launch.dialect.is_none();
    process.script =
        Some(Rc::new(ScriptRun { dialect, is_sh, text: launch.script, parsed, incidents }));
}

fn mark_unreached(process: &mut Process) {
    process.unreached = true;
    process.children.iter_mut().for_each(mark_unreached);
}

impl Shell<'_, '_> {
    /// Parses and walks a script in this shell: its own, or that of `eval` or backquotes.
    fn read(&mut self, script: Rc<Text>) -> Parsed {
        let outer = std::mem::replace(&mut self.source, script.clone());
        let affordable = self.spend(script.len() / 4, &(0..script.len()));
        let mut parsed =
            if affordable { parse(script.as_str(), self.dialect) } else { Parsed::default() };
        for bashism in &parsed.bashisms {
            self.has(
                bashism.feature,
                script.slice(bashism.range.clone()),
                Some(bashism.range.start),
            );
        }
        self.list(&std::mem::take(&mut parsed.list));
        match &parsed.error {
            Some(error) if error.problem == Problem::TooDeep => {
                self.tracer.exceeded(
                    script.span_of(error.range.clone()),
                    limits::NESTING,
                    "levels of nesting",
                );
            }
            Some(error) if self.jump.is_none() => {
                // Where bash would read on, the bashism is the cause and the error only its symptom.
                let lacks = parsed.bashisms.iter().any(|used| !used.feature.works_in(self.dialect));
                if !lacks || parse(script.as_str(), Dialect::Bash).error.is_some() {
                    let (message, printed) = (
                        error.message(script.as_str()),
                        error.printed(script.as_str(), self.dialect),
                    );
                    self.syntax_error(&error.range, message, printed);
                }
                self.stop("a syntax error");
            }
            _ => {}
        }
        self.source = outer;
        parsed
    }

    /// Records a use of the feature, and says whether this shell has it.
    fn has(&mut self, feature: &'static Feature, written: Text, offset: Option<usize>) -> bool {
        let at = offset.map_or(self.at, |offset| self.offset_for(offset));
        let span = written.span().unwrap_or_else(|| self.outermost.span_of(at..at));
        self.incidents.push(Incident { at, span, kind: IncidentKind::Bashism(feature, written) });
        feature.works_in(self.dialect)
    }

    fn syntax_error(&mut self, range: &Range<usize>, message: String, printed: String) {
        let at = self.offset_for(range.start).min(self.outermost.len().saturating_sub(1));
        let span = self.source.span_of(range.clone());
        self.incidents.push(Incident { at, span, kind: IncidentKind::Syntax { message, printed } });
    }

    /// The offset in the outermost script to which `offset` in the source belongs.
    fn offset_for(&self, offset: usize) -> usize {
        let outermost = Rc::ptr_eq(&self.source, &self.outermost) && !self.variables.in_function();
        if outermost { offset } else { self.at }
    }

    /// An error that ends the shell, at `what`.
    fn stop(&mut self, what: &str) {
        if self.conditional || self.in_subshell {
            self.jump = Some(Jump::Exit(Some(false)));
        } else if self.stopped.is_none() {
            self.stopped = Some(format!("{} stops at {what}.", self.dialect.name()));
        }
    }

    fn spend(&mut self, steps: usize, range: &Range<usize>) -> bool {
        self.tracer.spend(steps, &|| self.source.span_of(range.clone()))
    }

    /// Runs `walk` one level deeper, unless the budget or the stack forbids it.
    fn nested(&mut self, range: &Range<usize>, walk: &mut dyn FnMut(&mut Self)) -> bool {
        if self.tracer.nesting >= 2 * limits::NESTING {
            return self.tracer.exceeded(
                self.source.span_of(range.clone()),
                limits::NESTING,
                "levels of nesting",
            );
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

fn runtime_hole(written: Text) -> Hole {
    Hole::new(Stage::Runtime, "", written)
}
