//! Lists, branches, loops and subshells.

use std::ops::Range;

use super::variables::{Changes, Value};
use super::{Jump, Shell, Status};
use crate::process::Link;
use crate::syntax::shell::Dialect;
use crate::syntax::shell::tree::{Arm, Chain, Form, List, Part, Pipeline, Statement, Word};
use crate::text::{Exposure, Text, limits};

type Walk<'a, 't, 'o> = &'a mut dyn FnMut(&mut Shell<'t, 'o>);

/// How one of several paths ends.
pub(super) struct Path {
    changes: Changes,
    jump: Option<Jump>,
    status: Status,
}

impl<'t, 'o> Shell<'t, 'o> {
    pub(super) fn list(&mut self, list: &List) {
        for chain in list {
            if self.jump.is_some() {
                return;
            }
            if chain.background {
                self.subshell(&mut |shell| shell.chain(chain));
                self.status = Some(true);
            } else {
                self.chain(chain);
            }
        }
    }

    fn chain(&mut self, chain: &Chain) {
        for (index, pipeline) in chain.pipelines.iter().enumerate() {
            let last = index + 1 == chain.pipelines.len();
            let mut walk = |shell: &mut Self| {
                shell.link = pipeline
                    .after
                    .map_or(shell.link, |after| if after { Link::And } else { Link::Or });
                shell.pipeline(pipeline, !last || pipeline.negated);
            };
            match pipeline.after.map(|wanted| (wanted, self.status)) {
                _ if self.jump.is_some() => break,
                Some((wanted, None)) => {
                    let skipped =
                        Path { changes: Changes::new(), jump: None, status: Some(!wanted) };
                    let paths = vec![self.path(&mut walk), skipped];
                    self.join(paths);
                }
                Some((wanted, Some(status))) if status != wanted => {}
                _ => walk(self),
            }
        }
        self.link = Link::Then;
    }

    fn pipeline(&mut self, pipeline: &Pipeline, tested: bool) {
        let outer = self.tested;
        self.tested |= tested;
        if let [only] = &pipeline.statements[..] {
            self.statement(only);
        } else {
            let stdin = self.stdin.clone();
            let mut all_succeed = true;
            for statement in &pipeline.statements {
                let before = self.processes.len();
                self.subshell(&mut |shell| shell.statement(statement));
                all_succeed &= self.status == Some(true);
                let simple = matches!(statement.form, Form::Simple { .. });
                self.stdin =
                    self.processes.get(before).filter(|_| simple).and_then(super::simple::output);
                self.link = Link::Pipe;
            }
            self.stdin = stdin;
            if !all_succeed
                && self.status == Some(true)
                && self.variables.option("-o pipefail") != Some(false)
            {
                self.status = None;
            }
        }
        self.status = self.status.map(|status| status != pipeline.negated);
        let plain = pipeline.statements.len() > 1
            || matches!(
                pipeline.statements[0].form,
                Form::Simple { .. } | Form::Subshell(_) | Form::Test(_) | Form::Arithmetic(_)
            );
        if plain
            && !self.tested
            && self.status == Some(false)
            && self.variables.option("-e") == Some(true)
        {
            self.jump.get_or_insert(Jump::Exit(Some(false)));
        }
        self.tested = outer;
    }

    pub(super) fn statement(&mut self, statement: &Statement) {
        self.at = self.offset_for(statement.range.start);
        let walked = self.nested(&statement.range, &mut |shell| match &statement.form {
            Form::Simple { assignments, arguments } => {
                shell.simple(statement, assignments, arguments)
            }
            _ => shell.redirected(statement, &mut |shell| shell.compound(statement)),
        });
        if !walked {
            self.jump = Some(Jump::Exit(None));
        }
    }

    fn compound(&mut self, statement: &Statement) {
        let range = &statement.range;
        match &statement.form {
            Form::Simple { .. } => {}
            Form::Group(list) => self.list(list),
            Form::Subshell(list) => self.subshell(&mut |shell| shell.list(list)),
            Form::If { branches, otherwise } => self.if_clause(branches, otherwise),
            Form::While { until, condition, body } => self.while_loop(
                &|shell| {
                    shell.condition(condition);
                    shell.status.map(|status| status != *until)
                },
                &|shell| shell.list(body),
                &|_| {},
            ),
            Form::Count { clauses, body } => self.counting_loop(clauses, body),
            Form::For { name, words, select, body } => {
                self.for_loop(name, words.as_deref(), *select, body)
            }
            Form::Case { subject, arms } => self.case_clause(subject, arms),
            Form::Function { name, body } => {
                let key = format!("{}()", self.written(name));
                self.variables.set(&key, Value::Function(self.source.clone(), body.clone()));
                self.status = Some(true);
            }
            Form::Arithmetic(parts) => self.status = self.calculate(parts).map(|value| value != 0),
            Form::Test(words) => self.double_brackets(range, words),
        }
    }

    fn condition(&mut self, list: &List) {
        let outer = std::mem::replace(&mut self.tested, true);
        self.list(list);
        self.tested = outer;
    }

    pub(super) fn subshell(&mut self, walk: Walk<'_, 't, 'o>) {
        let (mark, locals) =
            (self.variables.mark(), self.variables.frames.last().map_or(0, Vec::len));
        let outer = (self.in_subshell, self.may_have_jumped, self.conditional, self.jump);
        self.in_subshell = true;
        walk(self);
        if let Some(Jump::Exit(status) | Jump::Return(status)) = self.jump {
            self.status = status;
        }
        // A failure that is only possible would end it early, under `set -e` or by a guarded `exit`.
        self.status = self.status.filter(|&succeeds| !succeeds || !self.may_have_jumped);
        (self.in_subshell, self.may_have_jumped, self.conditional, self.jump) = outer;
        self.variables.undo(mark);
        if let Some(frame) = self.variables.frames.last_mut() {
            frame.truncate(locals);
        }
    }

    /// Walks a path that may or may not be taken, and comes back.
    pub(super) fn path(&mut self, walk: Walk<'_, 't, 'o>) -> Path {
        let (mark, outer) = (self.variables.mark(), std::mem::replace(&mut self.conditional, true));
        walk(self);
        self.conditional = outer;
        Path { changes: self.variables.undo(mark), jump: self.jump.take(), status: self.status }
    }

    /// Goes on from the end of whichever of the paths was taken.
    fn join(&mut self, mut paths: Vec<Path>) {
        let exits = |path: &Path| matches!(path.jump, Some(Jump::Exit(_)));
        self.may_have_jumped |= self.in_subshell && paths.iter().any(exits);
        paths.retain(|path| !exits(path));
        let Some(first) = paths.first() else {
            self.jump = Some(Jump::Exit(None));
            return;
        };
        if paths.iter().all(|path| path.jump == first.jump) {
            self.jump = first.jump;
        } else {
            (self.may_have_jumped, self.conditional) = (true, true);
        }
        self.status = first.status.filter(|_| paths.iter().all(|path| path.status == first.status));
        let changes: Vec<Changes> = paths.into_iter().map(|path| path.changes).collect();
        self.variables.merge(&changes);
    }

    fn if_clause(&mut self, branches: &[(List, List)], otherwise: &List) {
        let (mut paths, mut last) = (Vec::new(), otherwise);
        let outer = self.conditional;
        for (condition, body) in branches {
            self.condition(condition);
            match self.status {
                Some(false) if self.jump.is_none() => {}
                None if self.jump.is_none() => {
                    paths.push(self.path(&mut |shell| shell.list(body)));
                    self.conditional = true;
                }
                _ => {
                    last = body;
                    break;
                }
            }
        }
        self.conditional = outer;
        self.conclude(paths, &mut |shell| shell.list(last));
    }

    /// Walks the last alternative: as the only one, or as one more path.
    fn conclude(&mut self, mut paths: Vec<Path>, last: Walk<'_, 't, 'o>) {
        self.status = Some(true);
        if paths.is_empty() {
            return last(self);
        }
        paths.push(self.path(last));
        self.join(paths);
    }

    fn case_clause(&mut self, subject: &Word, arms: &[Arm]) {
        let subject = self.unsplit(&subject.parts);
        let (mut paths, mut chosen) = (Vec::new(), None);
        if arms.iter().any(|arm| arm.falls_through) {
            for arm in arms {
                let path = vec![self.path(&mut |shell| shell.list(&arm.body))];
                self.conclude(path, &mut |_| {});
            }
            return;
        }
        for arm in arms {
            let matches: Vec<Status> =
                arm.patterns.iter().map(|pattern| self.matches(&subject, &pattern.parts)).collect();
            if matches.contains(&Some(true)) {
                chosen = Some(&arm.body);
                break;
            } else if matches.contains(&None) {
                paths.push(self.path(&mut |shell| shell.list(&arm.body)));
            }
        }
        self.conclude(paths, &mut |shell| chosen.into_iter().for_each(|body| shell.list(body)));
    }

    fn for_loop(&mut self, name: &Range<usize>, words: Option<&[Word]>, select: bool, body: &List) {
        let variable = self.written(name).to_owned();
        let values: Vec<Text> = match (words, &self.variables.get("@").value) {
            (Some(words), _) => words.iter().flat_map(|word| self.fields(word)).collect(),
            (None, Value::Array(arguments)) => arguments.clone(),
            (None, _) => vec![Text::hole(self.unknown(name).splitting())],
        };
        let countable = !select
            && values.iter().flat_map(Text::holes).all(|hole| hole.exposure != Exposure::Splits);
        let affordable = values.len() <= limits::LOOP_TURNS
            || self.tracer.exceeded(
                self.source.span_of(name.clone()),
                limits::LOOP_TURNS,
                "turns of a loop",
            );
        self.status = Some(true);
        self.in_loop(&mut |shell| {
            if !countable || !affordable {
                return shell.any_turns(&|shell| {
                    shell.variables.set(&variable, Value::Unknown);
                    shell.turn(&|shell| shell.list(body));
                });
            }
            for value in &values {
                shell.variables.set(&variable, Value::Text(value.clone()));
                if !shell.turn(&|shell| shell.list(body)) {
                    break;
                }
            }
        });
    }

    fn counting_loop(&mut self, clauses: &[Vec<Part>], body: &List) {
        let [start, condition, step] = clauses else { return self.stop("a syntax error") };
        self.calculate(start);
        self.while_loop(
            &|shell| {
                if condition.is_empty() {
                    Some(true)
                } else {
                    shell.calculate(condition).map(|value| value != 0)
                }
            },
            &|shell| shell.list(body),
            &|shell| _ = shell.calculate(step),
        );
    }

    /// Unrolls the loop if the text decides every turn. Otherwise it is walked once, for any turn.
    fn while_loop(
        &mut self,
        goes_on: &dyn Fn(&mut Self) -> Status,
        body: &dyn Fn(&mut Self),
        step: &dyn Fn(&mut Self),
    ) {
        self.in_loop(&mut |shell| {
            let start = (
                shell.variables.mark(),
                shell.processes.len(),
                shell.incidents.len(),
                shell.conditional,
            );
            for _ in 0..=limits::LOOP_TURNS {
                let mark = shell.variables.mark();
                match goes_on(shell) {
                    Some(true) if shell.turn(body) => step(shell),
                    Some(_) if !shell.may_have_jumped => return shell.status = None,
                    _ => break,
                }
                if shell.may_have_jumped || shell.variables.mark() == mark {
                    break;
                }
            }
            shell.variables.undo(start.0);
            shell.processes.truncate(start.1);
            shell.incidents.truncate(start.2);
            (shell.conditional, shell.jump) = (start.3, None);
            shell.any_turns(&|shell| {
                goes_on(shell);
                if shell.turn(body) {
                    step(shell);
                }
            });
        });
    }

    /// What a loop changes after a turn that may have been cut short is not known.
    fn in_loop(&mut self, walk: Walk<'_, 't, 'o>) {
        let (mark, outer) = (self.variables.mark(), (self.may_have_jumped, self.conditional));
        (self.may_have_jumped, self.loops) = (false, self.loops + 1);
        walk(self);
        self.loops -= 1;
        if self.may_have_jumped {
            self.variables.doubt(mark);
            self.status = None;
        }
        // The jump may have been out of an enclosing loop or function.
        self.may_have_jumped =
            outer.0 || (self.may_have_jumped && (self.loops > 0 || self.variables.in_function()));
        self.conditional = outer.1;
    }

    /// Walks one turn, and says whether the loop goes on.
    fn turn(&mut self, body: &dyn Fn(&mut Self)) -> bool {
        let mark = self.variables.mark();
        body(self);
        if self.may_have_jumped {
            self.variables.doubt(mark);
        }
        let goes_on = matches!(self.jump, None | Some(Jump::Continue(1)));
        self.jump = match self.jump {
            Some(Jump::Break(1) | Jump::Continue(1)) => None,
            Some(Jump::Break(loops)) => Some(Jump::Break(loops - 1)),
            Some(Jump::Continue(loops)) => Some(Jump::Continue(loops - 1)),
            other => other,
        };
        goes_on
    }

    /// Walks a turn until it teaches nothing new, and keeps the last walk: it holds for every turn.
    fn any_turns(&mut self, turn: &dyn Fn(&mut Self)) {
        let (processes, incidents, link) = (self.processes.len(), self.incidents.len(), self.link);
        loop {
            let path = self.path(&mut |shell| turn(shell));
            self.may_have_jumped |= path.jump.is_some();
            if !self.variables.merge(&[path.changes, Changes::new()]) || self.tracer.steps == 0 {
                break;
            }
            self.processes.truncate(processes);
            self.incidents.truncate(incidents);
            self.link = link;
        }
        self.status = None;
    }

    /// `break` or `continue`.
    pub(super) fn leave_loop(&mut self, jump: fn(usize) -> Jump, count: Option<&Text>) {
        let count = count.and_then(|count| count.as_str().parse().ok()).unwrap_or(1_usize);
        if self.loops > 0 && (self.dialect == Dialect::Bash || count > 0) {
            self.jump = Some(jump(count.clamp(1, self.loops)));
        }
    }
}
