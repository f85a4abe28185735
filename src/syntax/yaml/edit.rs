//! Changing the source: inside a scalar, a whole value, a list's items, a mapping's entries.
//!
//! Each method gives edits to the input, for `Fix::new`, or `None` where it cannot be done.

use std::ops::Range;
use std::rc::Rc;

use super::{Kind, Node, Style, decode, later, scan, write};
use crate::text::{Edit, Escape, Row, Text, changed_part, stretches};

impl Node {
    /// Makes the node the string `text`, in the most readable style that is safe where it stands.
    pub fn rewrite(&self, text: &str) -> Option<Vec<Edit>> {
        self.respell(&self.spell(text))
    }

    /// Puts a scalar in quotes, so that `0755` stays that string.
    pub fn quote(&self) -> Option<Vec<Edit>> {
        self.target().respell(&write::quoted(&self.text().written()))
    }

    /// Replaces the node's source with `yaml`, whose later lines are already indented.
    pub fn respell(&self, yaml: &str) -> Option<Vec<Edit>> {
        let range = self.range();
        let before = &self.source().as_str()[..range.start];
        let gap = if before.ends_with([':', '-']) && !self.tree.json { " " } else { "" };
        self.source().replace(range, &[gap, yaml].concat())
    }

    /// Makes the node a list of these strings.
    pub fn make_list(&self, items: &[String]) -> Option<Vec<Edit>> {
        if self.is_list() {
            return self.splice(0..self.items().count(), items);
        }
        if self.in_flow()
            || self.is_followed_by_comment()
            || !items.iter().any(|item| item.contains('\n'))
        {
            return self.respell(&write::flow_list(items));
        }
        let block = write::block_list(items, self.column() + 2);
        let start = self.source().as_str()[..self.range().start].trim_end_matches(' ').len();
        if self.is_item() {
            self.respell(block.trim_ascii())
        } else {
            self.source().replace(start..self.range().end, &format!("\n{}", block.trim_ascii_end()))
        }
    }

    /// Replaces a list's `items` with these strings. An empty range inserts.
    pub fn splice(&self, items: Range<usize>, with: &[String]) -> Option<Vec<Edit>> {
        later::splice(self, items, with)
    }

    pub(super) fn edits_to_splice(
        &self,
        items: Range<usize>,
        with: &[String],
    ) -> Option<Vec<Edit>> {
        let list = self.target();
        let old: Vec<Node> = list.items().collect();
        let is_same = |item: &Node, new: &String| {
            item.kind() == Kind::String && item.text().unfilled().written() == *new
        };
        let (items, with) = changed_part(&old, items, with, is_same)?;
        let Some(model) = old.get(items.start).or(old.last()) else {
            return list.respell(&write::flow_list(with));
        };
        if with.is_empty() && items.len() == old.len() {
            let empty = if list.style() == Style::Block { " []" } else { "[]" };
            return list.source().replace(list.range(), empty);
        }
        let separator = match list.style() {
            Style::Flow => ", ".to_owned(),
            _ => format!("\n{}- ", " ".repeat(list.column())),
        };
        // A comment after a block scalar would become a part of it.
        let has_comment = old[items.clone()].iter().any(Node::is_followed_by_comment);
        let spell = |text: &String| {
            if has_comment && !model.in_flow() { write::scalar(text) } else { model.spell(text) }
        };
        let spelled: Vec<String> = with.iter().map(spell).collect();
        let mut words: Vec<_> =
            old.iter().map(|item| item.written().lead..item.range().end).collect();
        if items.is_empty() && list.style() == Style::Block {
            // New items go below the comment of the item before them.
            for word in &mut words {
                word.end = scan::line_around(list.source().as_str(), word.end).end;
            }
        }
        Row { source: list.source(), words: &words, separator: &separator }.splice(items, &spelled)
    }

    /// Adds `key: yaml` at the end of a mapping. Lines after the first are written as if the key
    /// were in column 0, and `yaml` starts with a line break if it is a block collection.
    pub fn add_entry(&self, key: &str, yaml: &str) -> Option<Vec<Edit>> {
        let map = self.target();
        let key = if self.tree.json { write::double_quoted(key) } else { write::scalar(key) };
        let entry = format!("{key}:{}{yaml}", if yaml.starts_with('\n') { "" } else { " " });
        match map.style() {
            Style::Block => map.append(&format!("\n{}", write::indent(&entry, map.column()))),
            Style::Flow if entry.contains('\n') => None,
            Style::Flow if map.own_entries().next().is_none() => {
                map.respell(&format!("{{{entry}}}"))
            }
            Style::Flow => map.append(&format!(", {entry}")),
            _ => None,
        }
    }

    /// Adds an item of one line at the end of a block list.
    pub fn add_item(&self, yaml: &str) -> Option<Vec<Edit>> {
        if self.style() != Style::Block {
            return None;
        }
        self.append(&format!("\n{}- {yaml}", " ".repeat(self.column())))
    }

    /// Removes one of a mapping's own entries, unless it is the only one.
    pub fn remove_entry(&self, key: &str) -> Option<Vec<Edit>> {
        let entries: Vec<_> = self.own_entries().collect();
        let index = entries.iter().position(|(name, _)| name.string() == key)?;
        let (name, value) = &entries[index];
        let range = match index.checked_sub(1) {
            Some(_) if self.style() == Style::Block => {
                let line = scan::line_around(self.source().as_str(), name.range().start);
                self.source().as_str()[..line.start].trim_end_matches(['\r', '\n']).len()
                    ..value.range().end
            }
            Some(before) => entries[before].1.range().end..value.range().end,
            None => name.range().start..entries.get(1)?.0.range().start,
        };
        self.source().replace(range, "")
    }

    /// `text`, spelled to stand where this node does. It is quoted if this node is.
    pub fn spell(&self, text: &str) -> String {
        let needs_no_escape =
            |special: &[char]| !text.contains(special) && text.chars().all(write::is_printable);
        match self.style() {
            _ if self.tree.json => write::double_quoted(text),
            Style::Double if needs_no_escape(&['"', '\\']) => write::double_quoted(text),
            Style::Single if needs_no_escape(&['\'']) => format!("'{text}'"),
            _ if self.in_flow() => write::flow_scalar(text),
            _ if self.is_followed_by_comment() => write::scalar(text),
            _ => write::value(text, self.column()),
        }
    }

    /// Whether a comment stands among a list's items, so that it has to stay a list.
    pub fn has_comments(&self) -> bool {
        let items: Vec<Range<usize>> =
            self.items().map(|item| item.written().lead..item.range().end).collect();
        stretches(self.source().as_str(), &items).len() > 1
    }

    fn is_followed_by_comment(&self) -> bool {
        self.source().as_str()[self.range().end..].trim_start_matches([' ', '\t']).starts_with('#')
    }

    /// Adds source after a collection's last value, and in a block after that line's comment.
    fn append(&self, yaml: &str) -> Option<Vec<Edit>> {
        let text = self.source().as_str();
        let end = match self.style() {
            Style::Block => scan::line_around(text, self.range().end).end,
            _ => self.items().chain(self.own_entries().map(|(_, value)| value)).last()?.range().end,
        };
        self.source().replace(end..end, yaml)
    }
}

/// The layer that a scalar's text is read out of.
impl Node {
    pub(super) fn editable(&self, text: Text) -> Text {
        let layer = |at_start: bool| -> Escape {
            let node = self.clone();
            Rc::new(move |with: &str, edits: &mut Vec<Edit>| {
                later::escape(&node, with, at_start, edits)
            })
        };
        // A quote or a bracket is only special at the start of a plain scalar, so the words after
        // the first can take more without gaining quotes.
        match text.as_str().find(' ').filter(|_| self.style() == Style::Plain) {
            Some(space) => {
                let mut parted = text.slice(0..space).within_layer(&layer(true));
                parted.push(&text.slice(space..text.len()).within_layer(&layer(false)));
                parted
            }
            None => text.within_layer(&layer(true)),
        }
    }

    pub(super) fn escape(
        &self,
        with: &str,
        at_start: bool,
        edits: &mut Vec<Edit>,
    ) -> Option<String> {
        let one_line = with.chars().all(write::is_printable);
        let fits_start = || {
            with.is_empty()
                || write::starts_plain(with)
                    && (with.len() != self.raw().len() || write::is_plain(with, false))
        };
        match self.style() {
            Style::Double => Some(write::escape_double(with)),
            Style::Single if one_line => Some(with.replace('\'', "''")),
            Style::Plain
                if write::continues_plain(with, self.in_flow()) && (!at_start || fits_start()) =>
            {
                Some(with.to_owned())
            }
            Style::Plain if one_line && !self.raw().contains('\'') && !with.contains('\'') => {
                edits.extend(self.requote("'")?);
                Some(with.replace('\'', "''"))
            }
            Style::Plain | Style::Single => {
                edits.extend(self.requote("\"")?);
                Some(write::escape_double(with))
            }
            style @ (Style::Literal | Style::Folded) if write::fits_block(with) => {
                let newline = if style == Style::Folded { "\n\n" } else { "\n" };
                let margin = [newline, &" ".repeat(decode::block_indent(self))].concat();
                Some(with.replace('\n', &margin))
            }
            _ => None,
        }
    }

    /// The edits that put a plain or single-quoted scalar between `quote`s.
    fn requote(&self, quote: &str) -> Option<Vec<Edit>> {
        let (source, Range { start, end }) = (self.source(), self.range());
        let old = usize::from(self.style() == Style::Single);
        let mut edits = source.replace(start..start + old, quote)?;
        let inner = &source.as_str()[start + old..end - old];
        let specials = inner.match_indices(['"', '\\']).filter(|_| quote == "\"");
        for (at, special) in specials.chain(inner.match_indices("''").filter(|_| old == 1)) {
            let at = start + old + at;
            let escaped = write::escape_double(&special[..1]);
            edits.extend(source.replace(at..at + special.len(), &escaped)?);
        }
        edits.extend(source.replace(end - old..end, quote)?);
        Some(edits)
    }
}
