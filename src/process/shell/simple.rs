//! Simple commands: from words to a process.

use std::ops::Range;
use std::rc::Rc;

use super::variables::{Value, Variable};
use super::{Jump, Shell, is_builtin};
use crate::process::tracer::Inputs;
use crate::process::{Kind, Link, Process, Redirect, Site, Starter};
use crate::syntax::shell::Dialect;
use crate::syntax::shell::tree::{Argument, Assignment, Statement};
use crate::text::Text;

/// Assignments before these outlast the command, except in bash.
const SPECIAL: [&str; 13] = [
    ":", ".", "break", "continue", "eval", "exec", "exit", "export", "readonly", "return", "set",
    "shift", "unset",
];

impl Shell<'_, '_> {
    pub(super) fn simple(
        &mut self,
        statement: &Statement,
        assignments: &[Assignment],
        arguments: &[Argument],
    ) {
        let (slot, link) = (self.processes.len(), self.link);
        let (mut argv, mut words, mut declared) =
            (Vec::with_capacity(arguments.len()), Vec::new(), Vec::new());
        for argument in arguments {
            let range = match argument {
                Argument::Word(word) => {
                    argv.append(&mut self.fields(word));
                    &word.range
                }
                Argument::Assignment(assignment) => {
                    let value = self.assigned_value(assignment);
                    declared.push((argv.len(), value.clone()));
                    argv.push(self.as_argument(assignment, &value));
                    &assignment.range
                }
            };
            words.resize(argv.len(), range.clone());
        }
        self.redirected(statement, &mut |shell| {
            let hidden: Vec<_> =
                assignments.iter().map(|each| shell.assign(each, !argv.is_empty())).collect();
            if argv.is_empty() || shell.jump.is_some() {
                shell.status = (shell.processes.len() == slot).then_some(true);
                return;
            }
            let mut process =
                shell.process(std::mem::take(&mut argv), std::mem::take(&mut words), link);
            let lasting =
                shell.dialect != Dialect::Bash && SPECIAL.contains(&process.argv[0].as_str());
            // Substitutions have already added their processes, which read better after their command.
            let mut before = std::mem::take(&mut shell.processes);
            shell.execute(&mut process, &declared);
            process.children.append(&mut shell.processes);
            before.insert(slot, process);
            shell.processes = before;
            for (name, old) in hidden.into_iter().rev() {
                let value = if lasting {
                    shell.variables.get(&name).value.clone()
                } else {
                    old.value.clone()
                };
                shell.variables.put(name, Rc::new(Variable { value, ..*old }));
            }
        });
    }

    pub(super) fn process(
        &mut self,
        argv: Vec<Text>,
        words: Vec<Range<usize>>,
        link: Link,
    ) -> Process {
        let (context, steps) = self.variables.context();
        self.spend(steps + self.redirects.len(), &words.first().cloned().unwrap_or_default());
        self.link = Link::Then;
        Process {
            argv,
            link,
            context,
            conditional: self.conditional,
            unreached: self.stopped.is_some(),
            redirects: self.redirects.clone(),
            starter: Starter::Shell(Site { script: self.source.clone(), words, at: self.at }),
            ..Process::default()
        }
    }

    fn execute(&mut self, process: &mut Process, declared: &[(usize, Value)]) {
        let name = process.argv[0].as_str();
        if let Value::Function(source, body) = &self.variables.get(&format!("{name}()")).value {
            process.kind = Kind::Function;
            return self.call(source, body, &process.argv);
        }
        process.kind = if is_builtin(name) { Kind::Builtin } else { Kind::Program };
        // `command cd /` is `cd /`.
        let wraps = matches!(name, "command" | "builtin");
        let skip =
            usize::from(wraps && process.argv.get(1).is_some_and(|next| is_builtin(next.as_str())));
        self.builtin(&process.argv[skip..], declared);
        if skip == 0 {
            let stdin = self.stdin.clone();
            self.tracer.follow(process, Inputs { stdin: stdin.as_ref(), ..Inputs::default() });
        }
    }

    fn call(&mut self, source: &Rc<Text>, body: &Statement, argv: &[Text]) {
        self.status = None;
        if !self.tracer.enter(argv[0].span().unwrap_or_default()) {
            return self.variables.forget_all();
        }
        let mark = self.variables.mark();
        let outer_source = std::mem::replace(&mut self.source, source.clone());
        let outer = (self.may_have_jumped, self.conditional, self.loops);
        (self.may_have_jumped, self.loops) = (false, 0);
        self.variables.frames.push(vec![("@".into(), self.variables.get("@"))]);
        self.variables.set("@", Value::Array(argv[1..].to_vec()));
        self.statement(body);
        if let Some(Jump::Return(status)) = self.jump {
            (self.jump, self.status) = (None, status);
        }
        for (name, hidden) in self.variables.frames.pop().into_iter().flatten().rev() {
            self.variables.put(name, hidden);
        }
        if self.may_have_jumped {
            self.variables.doubt(mark);
            self.status = None;
            self.jump = None;
        }
        (self.may_have_jumped, self.conditional, self.loops) = outer;
        self.source = outer_source;
        self.tracer.leave();
    }

    /// Walks a statement with its redirections in force.
    pub(super) fn redirected(&mut self, statement: &Statement, walk: &mut dyn FnMut(&mut Self)) {
        if statement.redirections.is_empty() {
            return walk(self);
        }
        let outer = (self.stdin.clone(), self.redirects.len());
        for redirection in &statement.redirections {
            let operator = self.source.slice(redirection.operator.clone());
            let target = match redirection.heredoc.as_ref() {
                Some(body) => self.unsplit(body.get().map_or(&[], Vec::as_slice)),
                None => self.unsplit(&redirection.target.parts),
            };
            if let Some(kind) = operator.as_str().trim_start_matches('0').strip_prefix('<') {
                self.stdin = kind.starts_with('<').then(|| target.clone());
            }
            self.redirects.push(Redirect { operator, target, end: redirection.target.range.end });
        }
        walk(self);
        self.stdin = outer.0;
        self.redirects.truncate(outer.1);
    }
}

/// What a process writes into a pipe, where that is plain from its text.
pub(super) fn output(process: &Process) -> Option<Text> {
    let heredoc = |redirect: &Redirect| redirect.operator.as_str().starts_with("<<");
    let plain = |word: &Text| !word.as_str().starts_with('-') && !word.as_str().contains('\\');
    match (process.name(), &process.argv[1..], &process.redirects[..]) {
        _ if process.kind != Kind::Program => None,
        ("cat", [], [only]) if heredoc(only) => Some(only.target.clone()),
        ("echo", words, []) if words.iter().all(plain) => Some(Text::join(words, " ")),
        _ => None,
    }
}
