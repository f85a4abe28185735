//! Paths that the text does not decide between.
//!
//! Every branch is a jump forward. Where one may or may not be taken, the walk leaves a [`Path`]
//! waiting and goes on. The construct that the jump leads to merges the paths that arrive there.

use super::{Shell, Status};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump {
    /// To the next alternative of the construct in hand.
    Next,
    /// Into the body of the next `case` arm.
    Fall,
    /// To the end of the construct in hand.
    End,
    /// To the next pipeline of the chain that runs after this status.
    Skip(bool),
    /// With how many loops enclose the one that is meant.
    Break(usize),
    Continue(usize),
    Return,
    /// To the next line of the script, as bash does after some errors.
    Line,
    Exit,
}

#[derive(Clone, Copy)]
pub(super) struct Path {
    jump: Jump,
    /// The state of the variables.
    mark: usize,
    status: Status,
}

impl Shell<'_, '_> {
    /// Whether what is being walked may not happen at all.
    pub(super) fn is_conditional(&self) -> bool {
        self.conditional || !self.waiting.is_empty()
    }

    pub(super) fn go(&mut self, jump: Jump) {
        self.jump.get_or_insert(jump);
    }

    pub(super) fn may_go(&mut self, jump: Jump) {
        if self.jump.is_none() {
            self.waiting.push(self.path(jump));
        }
    }

    pub(super) fn go_unless(&mut self, stays: Status, jump: Jump) {
        match stays {
            Some(true) => {}
            Some(false) => self.go(jump),
            None => self.may_go(jump),
        }
    }

    fn path(&self, jump: Jump) -> Path {
        Path { jump, mark: self.variables.mark(), status: self.status }
    }

    /// Goes on from here with each path that took `jump`. `from` is how many were waiting when the
    /// construct began: those are bound for an outer one.
    pub(super) fn land(&mut self, from: usize, jump: Jump) {
        self.land_any(from, &|taken| taken == jump);
    }

    fn land_any(&mut self, from: usize, arrives: &dyn Fn(Jump) -> bool) {
        self.jump.take_if(|jump| arrives(*jump));
        self.spend((self.waiting.len() - from) / 64, &(0..0));
        let mut paths: Vec<Path> =
            self.waiting.extract_if(from.., |path| arrives(path.jump)).collect();
        let Some(&first) = paths.first() else { return };
        match self.jump.take() {
            None => paths.push(self.path(Jump::End)),
            // What follows a guard such as `|| exit` is the script's main line, not a branch.
            Some(Jump::Exit) if !self.in_subshell => {}
            Some(elsewhere) => self.may_go(elsewhere),
        }
        self.status = first.status.filter(|_| paths.iter().all(|path| path.status == first.status));
        self.merge(&paths.iter().map(|path| path.mark).collect::<Vec<_>>());
    }

    /// See `Variables::merge`.
    pub(super) fn merge(&mut self, marks: &[usize]) -> bool {
        if self.spend((self.variables.mark() - marks[0]) / 8, &(0..0)) {
            return self.variables.merge(marks);
        }
        self.jump = Some(Jump::Exit);
        false
    }

    /// Walks what happens only if `happens`.
    pub(super) fn provided(&mut self, happens: Status, walk: &mut dyn FnMut(&mut Self)) {
        let from = self.waiting.len();
        self.go_unless(happens, Jump::End);
        if self.jump.is_none() {
            walk(self);
        }
        self.land(from, Jump::End);
    }

    pub(super) fn subshell(&mut self, walk: &mut dyn FnMut(&mut Self)) {
        if self.jump.is_some() {
            return;
        }
        let (mark, from) = (self.variables.mark(), self.waiting.len());
        let outer = (std::mem::replace(&mut self.in_subshell, true), self.loops);
        walk(self);
        self.land_any(from, &|_| true);
        (self.in_subshell, self.loops) = outer;
        self.merge(&[mark]);
    }
}
