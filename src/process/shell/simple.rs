//! Simple commands: from words to a process.

use std::ops::Range;

use super::builtins::is_special;
use super::functions::{self, HAS_FUNCTIONS};
use super::paths::Jump;
use super::variables::{Value, Variable};
use super::{Shell, is_builtin, later, runtime_hole};
use crate::process::tracer::Inputs;
use crate::process::{Heed, Kind, Link, Process, Site, Starter};
use crate::syntax::shell::tree::{Argument, Assigned, Assignment, Statement, Word};
use crate::syntax::shell::{Dialect, name_length};
use crate::text::{Stage, Text};

/// A simple command's words, expanded.
#[derive(Default)]
struct Expanded {
    argv: Vec<Text>,
    /// The word that each argument came from.
    words: Vec<Range<usize>>,
    /// The values of the arguments that were written as assignments, by index.
    declared: Vec<(usize, Value)>,
}

impl Shell<'_, '_> {
    pub(super) fn simple(
        &mut self,
        statement: &Statement,
        assignments: &[Assignment],
        arguments: &[Argument],
    ) {
        let (slot, link) = (self.processes.len(), self.link);
        let Expanded { mut argv, mut words, declared } = self.expand_arguments(arguments);
        self.redirected(statement, &mut |shell| {
            let hidden: Vec<_> =
                assignments.iter().map(|each| shell.assign(each, !argv.is_empty())).collect();
            if shell.jump.is_some() {
                return;
            }
            if argv.is_empty() {
                shell.status = shell.substituted;
                return;
            }
            let mut process =
                shell.process(std::mem::take(&mut argv), std::mem::take(&mut words), link);
            // Substitutions have already added their processes, which read better after their command.
            let mut before = std::mem::take(&mut shell.processes);
            shell.execute(&mut process, &declared);
            process.children.append(&mut shell.processes);
            shell.take_back(hidden, &process.argv);
            before.insert(slot, process);
            shell.processes = before;
        });
    }

    fn expand_arguments(&mut self, arguments: &[Argument]) -> Expanded {
        self.substituted = Some(true);
        let mut expanded = Expanded::default();
        let Expanded { argv, words, declared } = &mut expanded;
        for argument in arguments {
            let range = match argument {
                Argument::Word(word) => {
                    argv.append(&mut self.arguments_from(word, argv));
                    &word.range
                }
                Argument::Assignment(assignment) => {
                    let mut value = self.assigned_value(assignment);
                    // bash expands braces here, and assigns each result in turn.
                    if let (Dialect::Bash, Assigned::Word(word)) = (self.dialect, &assignment.value)
                        && self.brace_alternatives(word).is_none_or(|words| words.len() > 1)
                    {
                        value = Value::Unknown;
                    }
                    argv.push(self.as_argument(assignment, &value));
                    declared.push((argv.len() - 1, value));
                    &assignment.range
                }
            };
            words.resize(argv.len(), range.clone());
        }
        expanded
    }

    fn arguments_from(&mut self, word: &Word, before: &[Text]) -> Vec<Text> {
        let written = self.written(&word.range);
        let assigns = name_length(written) > 0 && written[name_length(written)..].starts_with('=');
        // The parser sees a plain `export`. These shells also see `command export` and `$x`.
        let declares = assigns
            && !self.is_native_bash()
            && before.iter().map(Text::as_str).find(|name| *name != "command").is_some_and(
                |name| {
                    matches!(name, "export" | "local" | "readonly")
                        && (self.dialect != Dialect::Bash || before[0].as_str() == "command")
                },
            );
        if declares {
            return vec![self.assigned_text(&word.parts)];
        }
        let fields = self.fields(word);
        // `set -k` takes assignments out of the arguments.
        if assigns && self.variables.option("-keyword") != Some(false) {
            vec![Text::hole(self.unknown(&word.range).splitting())]
        } else {
            fields
        }
    }

    /// Ends the assignments that were written before a command, except where they outlast it.
    fn take_back(&mut self, hidden: functions::Hidden, argv: &[Text]) {
        let lasting = !self.is_native_bash() && is_special(argv[0].as_str());
        for (name, old) in hidden.into_iter().rev() {
            let is_named = |word: &Text| word.as_str().split('=').next() == Some(&*name);
            if matches!(argv[0].as_str(), "export" | "readonly" | "unset")
                && argv.iter().any(is_named)
            {
                self.variables
                    .put(&name, Variable { exported: None, ..Variable::new(Value::Unknown) });
            } else if !lasting {
                self.variables.restore(&name, old);
            } else if self.dialect != Dialect::Bash {
                self.variables.change(&name, &|variable| variable.exported = old.exported);
            }
        }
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
        let heed = Heed {
            has_errexit: self.variables.option("-errexit") != Some(false),
            has_pipefail: self.variables.option("-pipefail") != Some(false),
            is_tested: self.tested,
            is_substituted: self.in_substitution,
        };
        Process {
            argv,
            link,
            context,
            conditional: self.is_conditional(),
            unreached: self.stopped.is_some(),
            redirects: self.redirects.clone(),
            starter: Starter::Shell(Site { script: self.source.clone(), words, at: self.at, heed }),
            ..Process::default()
        }
    }

    /// Runs the function of that name, or the program: each of them, where paths disagree.
    fn execute(&mut self, process: &mut Process, declared: &[(usize, Value)]) {
        let function = self.variables.get(&functions::key(process.argv[0].as_str()));
        let may_change = self.in_handler && self.is_defined_later(process.argv[0].as_str());
        let Some(definitions) = function.value.definitions().filter(|_| !may_change) else {
            process.argv[0] = Text::hole(runtime_hole(process.argv[0].clone()).splitting());
            return self.run_unseen_code();
        };
        let (from, last) = (self.waiting.len(), definitions.len() - 1);
        process.kind = Kind::Function;
        process.conditional |= last > 0;
        for (index, definition) in definitions.iter().enumerate() {
            self.go_unless((index == last).then_some(true), Jump::Next);
            match definition {
                Some((source, body)) => later::call(self, source, body, process),
                None => self.run_program(process, declared),
            }
            self.go(Jump::End);
            self.land(from, Jump::Next);
        }
        self.land(from, Jump::End);
    }

    fn run_program(&mut self, process: &mut Process, declared: &[(usize, Value)]) {
        let name = process.argv[0].as_str();
        process.kind = if is_builtin(name) { Kind::Builtin } else { Kind::Program };
        let is_computed = process.argv[0].holes().any(|hole| hole.stage == Stage::Runtime);
        if is_computed && !name.contains('/') && self.variables.option(HAS_FUNCTIONS) != Some(false)
        {
            return self.run_unseen_code();
        }
        // `command cd /` is `cd /`.
        let wraps = matches!(name, "command" | "builtin");
        let skip =
            usize::from(wraps && process.argv.get(1).is_some_and(|next| is_builtin(next.as_str())));
        let (from, outer) = (self.waiting.len(), self.survives_errors);
        self.survives_errors |= skip > 0 && self.dialect != Dialect::Bash;
        self.builtin(&process.argv[skip..], declared);
        if std::mem::replace(&mut self.survives_errors, outer) && !outer {
            self.land(from, Jump::Line);
        }
        if skip == 0 || process.argv[1].as_str() == "exec" {
            let stdin = self.stdin.clone();
            self.tracer.follow(process, Inputs { stdin: stdin.as_ref(), ..Inputs::default() });
        }
    }
}
