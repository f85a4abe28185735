//! Linking an argument to the characters it came from, in the input and on every card.

use super::state::State;
use crate::process::Process;
use crate::report::Traced;
use crate::text::{Span, Text};

/// Processes on one page of the tree.
pub const PROCESSES: usize = 100;

/// A text that has an argv of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Surface {
    Input,
    /// By its position.
    Card(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Word {
    pub surface: Surface,
    /// Counts through the tree, parents first.
    pub process: usize,
    pub index: usize,
}

/// A word with what it says.
struct Entry<'a> {
    word: Word,
    text: &'a Text,
    owner: &'a Process,
}

impl State {
    /// What to light up in a surface's text.
    pub fn lit(&self, surface: Surface) -> Vec<Span> {
        let mut spans = Vec::new();
        let Some(word) = self.light else { return spans };
        self.with_words(word.surface, &mut |entries| {
            let Some(lit) = entries.iter().find(|entry| entry.word == word) else { return };
            if word.surface == surface {
                spans = lit.text.spans();
                return;
            }
            self.with_words(surface, &mut |others| {
                spans = counterpart(lit, others).map(Text::spans).unwrap_or_default();
            });
        });
        spans
    }

    /// The innermost word that the character at `offset` is part of. A script is passed over, or it
    /// would flash whenever the pointer crossed a space.
    pub fn word_at(&self, surface: Surface, offset: usize) -> Option<Word> {
        let mut found = None;
        self.with_words(surface, &mut |entries| {
            let holds = |entry: &&Entry| {
                let script = !entry.owner.children.is_empty() && entry.text.as_str().contains(' ');
                !script && entry.text.spans().iter().any(|span| span.range().contains(&offset))
            };
            found = entries.iter().rfind(holds).map(|entry| entry.word);
        });
        found
    }

    fn with_words(&self, surface: Surface, visit: &mut dyn FnMut(&[Entry])) {
        let equivalent = match surface {
            Surface::Card(position) => {
                self.cards().get(position).and_then(|target| self.selection.equivalent(target))
            }
            Surface::Input => None,
        };
        let traced: Option<&Traced> = match &equivalent {
            Some(equivalent) => equivalent.read_back.as_ref(),
            None => self.selection.traced().filter(|_| self.is_current()),
        };
        let mut pending: Vec<&Process> = traced.iter().flat_map(|t| &t.processes).rev().collect();
        let mut entries = Vec::new();
        for process in 0..PROCESSES * self.pages {
            let Some(owner) = pending.pop() else { break };
            for (index, text) in owner.argv.iter().enumerate() {
                entries.push(Entry { word: Word { surface, process, index }, text, owner });
            }
            pending.extend(owner.children.iter().rev());
        }
        visit(&entries);
    }
}

/// The same argument in another format's tree: at best, in the same place of the same program.
fn counterpart<'a>(of: &Entry, among: &[Entry<'a>]) -> Option<&'a Text> {
    let wanted = of.text.with_placeholders();
    let same = |entry: &&Entry| {
        entry.text.as_str().trim_end() == of.text.as_str().trim_end()
            && entry.text.with_placeholders().trim_end() == wanted.trim_end()
    };
    let closeness = |entry: &&Entry| {
        let program = entry.owner.argv[0].as_str() == of.owner.argv[0].as_str();
        (
            program,
            entry.word.index == of.word.index,
            entry.word.process.abs_diff(of.word.process) < 2,
        )
    };
    among.iter().filter(same).max_by_key(closeness).map(|entry| entry.text)
}
