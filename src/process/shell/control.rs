//! Lists, pipelines and branches.

use super::paths::Jump;
use super::{Shell, Status, both, later};
use crate::process::Link;
use crate::syntax::shell::Dialect;
use crate::syntax::shell::tree::{Arm, ArmEnd, Chain, Form, List, Pipeline, Statement, Word};

impl Shell<'_, '_> {
    pub(super) fn list(&mut self, list: &[Chain]) {
        for chain in list {
            if self.jump.is_some() {
                return;
            }
            if chain.background {
                self.forked(&mut |shell| shell.chain(chain));
                self.status = Some(true);
            } else {
                self.chain(chain);
            }
        }
    }

    /// A subshell from which bash's `break` and `continue` cannot see the loops outside.
    fn forked(&mut self, walk: &mut dyn FnMut(&mut Self)) {
        self.subshell(&mut |shell| {
            if shell.dialect == Dialect::Bash {
                shell.loops = 0;
            }
            walk(shell);
        });
    }

    fn chain(&mut self, chain: &Chain) {
        let from = self.waiting.len();
        for (index, pipeline) in chain.pipelines.iter().enumerate() {
            if let Some(wanted) = pipeline.after {
                if self.jump.is_none() {
                    let runs = self.status.map(|status| status == wanted);
                    self.status = Some(!wanted);
                    self.go_unless(runs, Jump::Skip(!wanted));
                }
                self.land(from, Jump::Skip(wanted));
                self.link = if wanted { Link::And } else { Link::Or };
            }
            if self.jump.is_none() {
                self.status = pipeline.after.or(self.status);
                self.pipeline(pipeline, index + 1 < chain.pipelines.len() || pipeline.negated);
            }
        }
        self.land(from, Jump::Skip(true));
        self.land(from, Jump::Skip(false));
        self.link = Link::Then;
    }

    fn pipeline(&mut self, pipeline: &Pipeline, tested: bool) {
        let outer = self.tested;
        self.tested |= tested;
        let can_end_shell = match &pipeline.statements[..] {
            [only] => {
                self.statement(only);
                matches!(
                    only.form,
                    Form::Simple { .. } | Form::Subshell(_) | Form::Test(..) | Form::Arithmetic(_)
                )
            }
            stages => {
                self.stages(stages);
                true
            }
        };
        if self.jump.is_none() {
            self.status = self.status.map(|status| status != pipeline.negated);
        }
        if can_end_shell && !self.tested && self.status == Some(false) {
            self.go_unless(self.variables.option("-errexit").map(|on| !on), Jump::Exit);
        }
        self.tested = outer;
    }

    fn stages(&mut self, stages: &[Statement]) {
        let (stdin, before_pipe) = (self.stdin.clone(), self.status);
        let mut all_succeed = Some(true);
        for (index, stage) in stages.iter().enumerate() {
            let (first, mark) = (self.processes.len(), self.variables.mark());
            self.status = before_pipe;
            if index + 1 == stages.len() && self.variables.option("-lastpipe") != Some(false) {
                // It takes effect only without job control.
                self.statement(stage);
                self.merge(&[mark, self.variables.mark()]);
            } else {
                self.forked(&mut |shell| shell.statement(stage));
            }
            all_succeed = both(all_succeed, self.status);
            let simple = matches!(stage.form, Form::Simple { .. });
            self.stdin = self.processes.get(first).filter(|_| simple).and_then(super::output::of);
            self.link = Link::Pipe;
        }
        self.stdin = stdin;
        match self.variables.option("-pipefail") {
            Some(true) => self.status = all_succeed,
            None if self.status != all_succeed => self.status = None,
            _ => {}
        }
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
            (self.jump, self.status) = (Some(Jump::Exit), None);
        }
    }

    fn compound(&mut self, statement: &Statement) {
        match &statement.form {
            _ if self.jump.is_some() => {}
            Form::Simple { .. } => {}
            Form::Group(list) => self.list(list),
            Form::Subshell(list) => self.forked(&mut |shell| shell.list(list)),
            Form::If { branches, otherwise } => self.if_clause(branches, otherwise),
            Form::For { name, words, select, body } => {
                self.for_loop(name, words.as_deref(), *select, body)
            }
            _ => later::uncommon_compound(self, statement),
        }
    }

    pub(super) fn uncommon_compound(&mut self, statement: &Statement) {
        match &statement.form {
            Form::Simple { .. }
            | Form::Group(_)
            | Form::Subshell(_)
            | Form::If { .. }
            | Form::For { .. } => {}
            Form::While { until, condition, body } => self.while_loop(
                &|shell| shell.condition(condition).map(|status| status != *until),
                body,
                &[],
            ),
            Form::Count { clauses, body } => self.counting_loop(clauses, body),
            Form::Case { subject, arms } => self.case_clause(subject, arms),
            Form::Function { name, body } => self.define(name, body),
            Form::Arithmetic(parts) => {
                let expression = self.unsplit(parts);
                self.arithmetic_command(expression.as_str());
            }
            Form::Test(words, condition) => {
                self.double_brackets(&statement.range, words, condition.as_ref())
            }
        }
    }

    fn condition(&mut self, list: &List) -> Status {
        let outer = std::mem::replace(&mut self.tested, true);
        self.list(list);
        self.tested = outer;
        self.status
    }

    fn if_clause(&mut self, branches: &[(List, List)], otherwise: &List) {
        let from = self.waiting.len();
        for (condition, body) in branches {
            let holds = self.condition(condition);
            self.go_unless(holds, Jump::Next);
            self.list(body);
            self.go(Jump::End);
            self.land(from, Jump::Next);
        }
        self.last_branch(otherwise);
        self.land(from, Jump::End);
    }

    /// With nothing to run, a branch succeeds.
    fn last_branch(&mut self, body: &[Chain]) {
        if body.is_empty() && self.jump.is_none() {
            self.status = Some(true);
        }
        self.list(body);
    }

    fn case_clause(&mut self, subject: &Word, arms: &[Arm]) {
        let (subject, from) = (self.unsplit(&subject.parts), self.waiting.len());
        for arm in arms {
            let mut misses = Some(true);
            for pattern in &arm.patterns {
                if self.jump.is_none() && misses != Some(false) {
                    misses = both(misses, self.matches(&subject, &pattern.parts).map(|hit| !hit));
                }
            }
            self.go_unless(misses.map(|misses| !misses), Jump::Next);
            self.land(from, Jump::Fall);
            self.last_branch(&arm.body);
            self.go(match arm.end {
                ArmEnd::Done => Jump::End,
                ArmEnd::FallThrough => Jump::Fall,
                ArmEnd::TestNext => Jump::Next,
            });
            self.land(from, Jump::Next);
        }
        if self.jump.is_none() {
            self.status = arms.iter().all(|arm| arm.end != ArmEnd::TestNext).then_some(true);
        }
        self.land(from, Jump::Fall);
        self.land(from, Jump::End);
    }

    /// A trap's handler runs later, if at all, when any variable may have changed. Unless it runs
    /// only as the shell ends, what it sets may change at any time.
    pub(super) fn handler(&mut self, walk: &mut dyn FnMut(&mut Self), interrupts: bool) {
        let mut changed = Vec::new();
        self.subshell(&mut |shell| {
            shell.may_go(Jump::Exit);
            shell.run_unseen_code();
            let mark = shell.variables.mark();
            let outer = std::mem::replace(&mut shell.in_handler, true);
            walk(shell);
            shell.in_handler = outer;
            let names = shell.variables.changed_since(mark).into_iter();
            changed = names.map(|name| (shell.variables.get(&name).exported, name)).collect();
        });
        for (exported, name) in changed.iter().filter(|_| interrupts) {
            self.variables
                .change(name, &|it| _ = it.exported.take_if(|now| Some(*now) != *exported));
            self.variables.make_opaque(name);
        }
    }
}
