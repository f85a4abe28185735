//! The changes to the text. None of them loses the user's work.

use std::ops::Range;
use std::rc::Rc;

use super::{Aim, Input, Rewrite, State};
use crate::command::Options;
use crate::share;
use crate::text::{Edit, apply};
use crate::tools::{self, MAIN_CARDS};
use crate::web::examples;
use crate::web::source::{Source, boundary, difference, is_large};

/// An edit that leaves fewer bytes of a large text's part is taken to replace the whole text.
const CHANCE_BYTES: usize = 32;

impl State {
    /// Replaces the text and its settings. It is not analysed.
    pub fn open(&mut self, scene: &share::State, edited: bool) {
        self.keep_work();
        self.earlier.take_if(|earlier| earlier.text == scene.text);
        self.expected = Some(std::mem::replace(&mut self.source, Source::new(&scene.text)));
        self.options = scene.options.clone();
        self.variants = scene.variants.iter().filter_map(|id| tools::target(id)).collect();
        self.more_tools |= self.variants.iter().any(|target| !MAIN_CARDS.contains(&target.card));
        self.edited = edited && !examples::is_one(&scene.text);
        self.rewrite = Rc::new(Rewrite::Quiet);
        self.reveal(0);
        self.pages = 1;
        self.draft_refused = false;
        self.sharing.kept.clear();
        self.notice = None;
    }

    pub(super) fn load(&mut self, text: &str, format: Option<&str>) {
        let options = Options { from: format.map(str::to_owned), ..self.options.clone() };
        let scene = share::State { text: text.to_owned(), options, ..self.settings() };
        self.open_undoably(&scene, false, Aim::Trouble);
    }

    pub(super) fn restore(&mut self) {
        if let Some(earlier) = self.earlier.take() {
            self.open_undoably(&earlier, true, Aim::Command(earlier.command));
        }
    }

    pub(super) fn edit(&mut self, value: &str, caret: usize, input: Input) {
        let before = self.source.clone();
        let (removed, inserted) = before.change(value);
        let kept = value.len() - inserted.len();
        let expected = self.expected.take_if(|source| input.recalled && source.value() == value);
        if let Some(expected) = expected {
            (self.source, self.expected) = (expected, Some(before));
        } else if !before.is_whole() && (input.over_all || kept < CHANCE_BYTES) {
            self.keep_work();
            (self.source, self.expected) = (Source::new(value), Some(before));
        } else {
            self.source = before.spliced(removed, inserted);
        }
        self.caret = self.source.offset(caret);
        if self.source.value() != value {
            self.rewrite = Rc::new(Rewrite::Quiet);
        }
        self.changed(if inserted.len() > kept { Aim::Trouble } else { Aim::Caret });
    }

    pub(super) fn paste(&mut self, positions: Range<usize>, text: &str) {
        let range = self.source.offset(positions.start)..self.source.offset(positions.end);
        let over_all = range == self.source.part;
        let pasted = if over_all { Source::new(text) } else { self.source.spliced(range, text) };
        if !is_large(text) {
            // The textarea makes the edit, so that it can undo it.
            self.expected = Some(pasted);
            return;
        }
        self.keep_work();
        self.source = pasted;
        self.rewrite = Rc::new(Rewrite::Quiet);
        self.reveal(self.source.part.start);
        self.changed(Aim::Trouble);
    }

    pub(super) fn fix(&mut self, edits: &[Edit], text: &Rc<str>) {
        if let Some(fixed) = apply(text, edits).filter(|_| Rc::ptr_eq(text, &self.source.text)) {
            self.rewrite(&fixed);
        }
    }

    /// Changes the text by one edit that can be undone.
    pub(super) fn rewrite(&mut self, text: &str) {
        let (removed, inserted) = difference(&self.source.text, text);
        self.caret = removed.start;
        self.reveal(removed.start);
        let before = self.source.clone();
        self.source = before.spliced(removed, inserted);
        self.expected = Some(before.clone());
        self.rewrite = Rc::new(Rewrite::Undoable(before));
        self.changed(Aim::Caret);
    }

    /// Has the textarea scroll to `offset`, and first hold the part of the text that it is in.
    pub(super) fn reveal(&mut self, offset: usize) {
        let offset = boundary(&self.source.text, offset);
        if !self.source.shows(offset) {
            self.source = self.source.around(offset);
            self.rewrite = Rc::new(Rewrite::Quiet);
        }
        self.reveal = Some(Rc::new(offset));
    }

    fn open_undoably(&mut self, scene: &share::State, edited: bool, aim: Aim) {
        let before = self.source.clone();
        self.open(scene, edited);
        self.rewrite = Rc::new(Rewrite::Undoable(before));
        self.analyse(aim);
    }

    fn keep_work(&mut self) {
        if self.edited && !self.source.text.trim().is_empty() {
            self.earlier = Some(Rc::new(self.scene()));
        }
    }

    fn changed(&mut self, aim: Aim) {
        self.edited = true;
        self.notice = None;
        self.analyse(aim);
    }
}
