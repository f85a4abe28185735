//! Everything that can happen to the page.

use std::ops::Range;
use std::rc::Rc;

use super::{Panel, Scroll};
use crate::syntax::shell::Dialect;
use crate::text::Edit;
use crate::tools::Target;
use crate::web::light::{Surface, Word};

#[derive(Clone)]
pub enum Action {
    /// The textarea's new value, and the caret's position in it.
    Edit(Rc<str>, usize, Input),
    /// Text is about to be put over these positions, which has CRs or is too large for the textarea.
    Paste(Range<usize>, Rc<str>),
    /// Edits, and the text that they were worked out for.
    Fix(Rc<[Edit]>, Rc<str>),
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
    /// Whether the card at this position is scrolled down.
    CardScroll(usize, bool),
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

/// How the textarea came to change.
#[derive(Clone, Copy)]
pub struct Input {
    /// By a paste, an undo or a redo.
    pub recalled: bool,
    /// Everything was selected.
    pub over_all: bool,
}
