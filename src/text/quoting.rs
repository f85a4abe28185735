//! The layers of quoting above a piece of text, so that an edit can be written back through them.

use std::rc::Rc;

use super::Edit;

/// Writes text so that one layer reads it back unchanged, or gives `None` where it cannot. A layer
/// that must change style to hold the text (a plain YAML scalar gaining quotes) adds the edits.
pub type Escape = Rc<dyn Fn(&str, &mut Vec<Edit>) -> Option<String>>;

/// A stack of layers, innermost first. Runs share it.
#[derive(Clone, Default)]
pub(super) struct Quoting(Option<Rc<(Escape, Quoting)>>);

impl Quoting {
    pub(super) fn with_inner(&self, escape: &Escape) -> Self {
        Self(Some(Rc::new((escape.clone(), self.clone()))))
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }

    pub(super) fn encode(&self, text: &str, edits: &mut Vec<Edit>) -> Option<String> {
        let mut encoded = text.to_owned();
        let mut layers = self;
        while let Some((escape, outer)) = layers.0.as_deref() {
            encoded = escape(&encoded, edits)?;
            layers = outer;
        }
        Some(encoded)
    }
}
