//! Everything the page knows, everything that can happen to it, and the reducer.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::light::{Surface, Word};
use super::outcome::{Outcome, Reader, Selection};
use super::source::{Source, difference};
use crate::command::{Options, Place};
use crate::share;
use crate::syntax::shell::Dialect;
use crate::text::{Edit, apply};
use crate::tools::{self, MAIN_CARDS, Target};

/// Input up to this size is analysed within its keystroke, and larger input in slices.
const INSTANT_BYTES: usize = 64 << 10;

#[derive(Clone)]
pub struct State {
    pub source: Rc<Source>,
    pub options: Options,
    /// The user's choice of variant, on the cards that have one.
    pub variants: Vec<&'static Target>,
    /// The last finished analysis, and the command that is selected in it.
    pub selection: Rc<Selection>,
    pub progress: Progress,
    /// The command to select when the analysis finishes.
    aim: Aim,
    /// The text with its CRs, should the textarea's next change be a paste, an undo or a redo.
    expected: Option<Rc<Source>>,
    /// The text is the user's work, not an example or a link as it came.
    pub edited: bool,
    /// The user's work that was last replaced.
    pub earlier: Option<Rc<share::State>>,
    /// The last change that the page, and not the user, made to the text.
    pub rewrite: Rc<Rewrite>,
    /// An offset that was last asked to be scrolled into view.
    pub reveal: Option<Rc<usize>>,
    caret: usize,
    pub scroll: Scroll,
    pub light: Option<Word>,
    /// How many pages of each long list are shown.
    pub pages: usize,
    pub more_tools: bool,
    pub embed: Option<Embed>,
    pub sharing: Sharing,
    pub notice: Option<&'static str>,
    pub toast: Option<&'static str>,
}

#[derive(Clone)]
pub enum Progress {
    Done,
    Reading(Rc<RefCell<Reader>>),
    /// The engine trapped on this text, so it waits for another.
    Halted,
}

#[derive(Clone, Copy)]
pub enum Aim {
    Command(usize),
    Caret,
    /// The first with something wrong, or else the first.
    Trouble,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rewrite {
    /// An edit in the textarea's own history. It takes the focus.
    Undoable,
    Quiet,
}

/// The highlight layer's first line, and where that line is drawn, in pixels.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Scroll {
    pub first: usize,
    pub x: i32,
    pub y: i32,
}

/// The settings of the compact view.
#[derive(Clone, PartialEq)]
pub struct Embed {
    pub readonly: bool,
    /// The cards, unless they are the usual four.
    pub show: Option<Vec<&'static Target>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Panel {
    Share,
    Embed,
}

#[derive(Clone, Default, PartialEq)]
pub struct Sharing {
    pub panel: Option<Panel>,
    /// The secrets that the user chose to share.
    pub kept: Vec<String>,
    /// The cards that are left out of the embed.
    pub hidden: Vec<String>,
    pub readonly: bool,
    pub preview_height: Option<usize>,
}

#[derive(Clone)]
pub enum Action {
    /// The textarea changed. `typed` is false for a paste, an undo or a redo.
    Edit {
        value: Rc<str>,
        caret: usize,
        typed: bool,
    },
    /// Text with CRs is about to be pasted over these positions.
    Paste(Range<usize>, Rc<str>),
    /// Edits, and the text that they were worked out for.
    Fix(Rc<[Edit]>, Rc<Source>),
    DropCarriageReturns,
    /// An example, a file or an equivalent, with its format if detection would not find it.
    Load(Rc<str>, Option<&'static str>),
    Restore,
    Format(Option<String>),
    Shell(Dialect),
    Value(String, String),
    /// A variant for the card at this position.
    Variant(usize, &'static Target),
    Select(usize),
    Caret(usize),
    Reveal(usize),
    Scroll(Scroll),
    Light(Option<Word>),
    /// The pointer is over this place: a position in the textarea, or an offset in a card's text.
    Point(Surface, usize),
    ShowMore,
    MoreTools,
    Panel(Option<Panel>),
    KeepSecret(String),
    EmbedCard(&'static str),
    EmbedReadonly,
    PreviewHeight(usize),
    Notice(Option<&'static str>),
    Toast(Option<&'static str>),
    /// Analyse one more slice of a large input.
    Continue,
    /// The address changed. This and `Leave` are the session's to handle.
    Navigate,
    Leave,
}

impl State {
    pub fn new(embed: Option<Embed>) -> Self {
        Self {
            source: Source::new(""),
            options: Options::default(),
            variants: Vec::new(),
            selection: Selection::new(Reader::read("", &Options::default()), 0),
            progress: Progress::Done,
            aim: Aim::Trouble,
            expected: None,
            edited: false,
            earlier: None,
            rewrite: Rc::new(Rewrite::Quiet),
            reveal: None,
            caret: 0,
            scroll: Scroll::default(),
            light: None,
            pages: 1,
            more_tools: false,
            embed,
            sharing: Sharing::default(),
            notice: None,
            toast: None,
        }
    }

    pub fn reduce(&mut self, action: Action) {
        match action {
            Action::Edit { value, caret, typed } => self.edit(&value, caret, typed),
            Action::Paste(at, text) => {
                let range = self.source.offset(at.start)..self.source.offset(at.end);
                self.expected = Some(self.source.spliced(range, &text));
            }
            Action::Fix(edits, source) => self.fix(&edits, &source),
            Action::DropCarriageReturns => self.rewrite(Source::new(&self.source.value())),
            Action::Load(text, format) => {
                let options = Options { from: format.map(str::to_owned), ..self.options.clone() };
                let scene = share::State { text: text.to_string(), options, ..self.settings() };
                self.open(&scene, false, Rewrite::Undoable);
                self.analyse(Aim::Trouble);
            }
            Action::Restore => {
                if let Some(earlier) = self.earlier.take() {
                    self.open(&earlier, true, Rewrite::Undoable);
                    self.analyse(self.aim);
                }
            }
            Action::Format(format) => self.configure(&|options| options.from.clone_from(&format)),
            Action::Shell(dialect) => self.configure(&|options| options.sh = dialect),
            Action::Value(name, value) => self.configure(&|options| match value.is_empty() {
                true => _ = options.values.remove(&name),
                false => _ = options.values.insert(name.clone(), value.clone()),
            }),
            Action::Variant(position, target) => self.choose(position, target),
            Action::Select(command) => {
                self.select(command);
                self.reveal_selected();
            }
            Action::Caret(position) => self.move_caret(self.source.offset(position)),
            Action::Reveal(offset) => self.reveal = Some(Rc::new(offset)),
            Action::Scroll(scroll) => self.scroll = scroll,
            Action::Light(word) => self.light = word,
            Action::Point(Surface::Input, position) => {
                self.light = self.word_at(Surface::Input, self.source.offset(position));
            }
            Action::Point(card, offset) => self.light = self.word_at(card, offset),
            Action::ShowMore => self.pages += 1,
            Action::MoreTools => self.more_tools ^= true,
            Action::Panel(panel) => {
                self.sharing.panel = panel.filter(|_| panel != self.sharing.panel);
            }
            Action::KeepSecret(value) => toggle(&mut self.sharing.kept, &value),
            Action::EmbedCard(card) => toggle(&mut self.sharing.hidden, card),
            Action::EmbedReadonly => self.sharing.readonly ^= true,
            Action::PreviewHeight(height) => self.sharing.preview_height = Some(height),
            Action::Notice(notice) => (self.notice, self.earlier) = (notice, None),
            Action::Toast(toast) => self.toast = toast,
            Action::Continue => self.read_slice(),
            Action::Navigate | Action::Leave => {}
        }
    }

    /// Replaces the text and its settings, keeping the user's work within reach. It is not analysed.
    pub fn open(&mut self, scene: &share::State, edited: bool, rewrite: Rewrite) {
        if self.edited && !self.source.text.trim().is_empty() {
            self.earlier = Some(Rc::new(self.scene()));
        }
        self.earlier.take_if(|earlier| earlier.text == scene.text);
        self.expected = Some(std::mem::replace(&mut self.source, Source::new(&scene.text)));
        self.options = scene.options.clone();
        self.variants = scene.variants.iter().filter_map(|id| tools::target(id)).collect();
        self.more_tools |= self.variants.iter().any(|target| !MAIN_CARDS.contains(&target.card));
        self.aim = Aim::Command(scene.command);
        self.edited = edited;
        self.rewrite = Rc::new(rewrite);
        self.reveal = Some(Rc::new(0));
        self.pages = 1;
        self.sharing.kept.clear();
        self.notice = None;
    }

    pub fn analyse(&mut self, aim: Aim) {
        self.aim = aim;
        self.light = None;
        let text = &self.source.text;
        match text.len() <= INSTANT_BYTES {
            true => self.finish(Reader::read(text, &self.options)),
            false => self.progress = Progress::Reading(Rc::default()),
        }
    }

    /// What a link or a draft holds.
    pub fn scene(&self) -> share::State {
        share::State { text: self.source.text.to_string(), ..self.settings() }
    }

    /// The scene without its text.
    pub fn settings(&self) -> share::State {
        share::State {
            text: String::new(),
            options: self.options.clone(),
            command: self.selection.command,
            variants: self.variants.iter().map(|target| target.id()).collect(),
        }
    }

    /// Whether the report's spans are those of the text.
    pub fn is_current(&self) -> bool {
        matches!(self.progress, Progress::Done)
    }

    pub fn is_readonly(&self) -> bool {
        self.embed.as_ref().is_some_and(|embed| embed.readonly)
    }

    /// Whether fixes and equivalents wait to be asked for, because each would hold up the keyboard.
    pub fn holds_back(&self) -> bool {
        self.selection.outcome.heavy && self.pages == 1
    }

    /// The target of each card that is shown.
    pub fn cards(&self) -> Vec<&'static Target> {
        if let Some(Embed { show: Some(targets), .. }) = &self.embed {
            return targets.clone();
        }
        let mut cards = MAIN_CARDS.to_vec();
        for target in tools::targets().filter(|_| self.more_tools && self.embed.is_none()) {
            if !cards.contains(&target.card) {
                cards.push(target.card);
            }
        }
        let place = self.selection.traced().map_or(Place::Terminal, |traced| traced.command.place);
        let chosen = |card| self.variants.iter().copied().find(|target| target.card == card);
        let target = |card| chosen(card).or_else(|| tools::default_target(card, place));
        cards.into_iter().filter_map(target).collect()
    }

    fn edit(&mut self, value: &str, caret: usize, typed: bool) {
        let before = self.source.clone();
        match self.expected.take_if(|expected| !typed && expected.value() == value) {
            Some(expected) => (self.source, self.expected) = (expected, Some(before.clone())),
            None => self.source = before.edited(value),
        }
        self.caret = self.source.offset(caret);
        self.edited = true;
        self.notice = None;
        let inserted = difference(&before.text, &self.source.text).1.len();
        let mostly_new = inserted > self.source.text.len() / 2;
        self.analyse(if mostly_new { Aim::Trouble } else { Aim::Caret });
    }

    fn fix(&mut self, edits: &[Edit], source: &Rc<Source>) {
        if let Some(fixed) = apply(&source.text, edits).filter(|_| Rc::ptr_eq(source, &self.source))
        {
            self.caret = edits.iter().map(|edit| edit.span.start).min().unwrap_or(0);
            self.rewrite(Source::new(&fixed));
        }
    }

    fn rewrite(&mut self, source: Rc<Source>) {
        self.expected = Some(std::mem::replace(&mut self.source, source));
        self.rewrite = Rc::new(Rewrite::Undoable);
        self.edited = true;
        self.analyse(Aim::Caret);
    }

    fn configure(&mut self, change: &dyn Fn(&mut Options)) {
        change(&mut self.options);
        self.analyse(Aim::Command(self.selection.command));
    }

    fn choose(&mut self, position: usize, target: &'static Target) {
        if let Some(Embed { show: Some(targets), .. }) = &mut self.embed {
            targets[position] = target;
        }
        self.variants.retain(|chosen| chosen.card != target.card);
        self.variants.push(target);
        self.light = None;
    }

    fn read_slice(&mut self) {
        let Progress::Reading(reader) = &self.progress else { return };
        let outcome = reader.borrow_mut().slice(&self.source.text, &self.options);
        if let Some(outcome) = outcome {
            self.finish(outcome);
        }
    }

    fn finish(&mut self, outcome: Rc<Outcome>) {
        let report = &outcome.report;
        let command = match self.aim {
            Aim::Command(command) => command,
            Aim::Caret => report.command_at(self.caret).unwrap_or(self.selection.command),
            Aim::Trouble => outcome.first_in_trouble().unwrap_or(0),
        };
        let command = command.min(report.commands.len().saturating_sub(1));
        if outcome.heavy {
            self.pages = 1;
        }
        self.selection = Selection::new(outcome, command);
        self.progress = Progress::Done;
        if !matches!(self.aim, Aim::Caret) && command > 0 {
            self.reveal_selected();
        }
    }

    fn move_caret(&mut self, caret: usize) {
        if std::mem::replace(&mut self.caret, caret) == caret || !self.is_current() {
            return;
        }
        if let Some(command) = self.selection.report().command_at(caret) {
            self.select(command);
        }
        self.light = self.word_at(Surface::Input, caret);
    }

    fn select(&mut self, command: usize) {
        if command != self.selection.command {
            self.selection = Selection::new(self.selection.outcome.clone(), command);
            self.light = None;
        }
    }

    fn reveal_selected(&mut self) {
        self.reveal = self.selection.traced().map(|traced| Rc::new(traced.command.span.start));
    }
}

fn toggle(set: &mut Vec<String>, member: &str) {
    match set.iter().position(|known| known == member) {
        Some(at) => _ = set.remove(at),
        None => set.push(member.to_owned()),
    }
}
