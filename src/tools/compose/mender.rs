//! A rule's wish, as edits to a service's fields.

use std::ops::Range;

use super::interpolation::escape;
use super::service::Field;
use super::splitter;
use crate::command::{Change, Fix};
use crate::syntax::yaml::Node;
use crate::text::{Edit, Text};
use crate::tools::kubernetes::kubelet::name_bash;

pub struct Editor {
    /// Their words follow one another in the argv.
    pub fields: Vec<Field>,
    /// The index in the argv of the first field's first word. `CMD` has none, so it may be -1.
    pub offset: isize,
    pub is_test: bool,
}

/// `text` as it is written in a string: its own dollars doubled, and its variables as they were.
fn spelled(text: &Text) -> String {
    text.unfilled().render(&escape, &|hole| hole.written.written())
}

pub fn through_shell(node: &Node, script: &Text) -> Option<Fix> {
    let items =
        ["sh".to_owned(), "-c".to_owned(), spelled(&script.trim_matches(char::is_whitespace))];
    Fix::new("run it through a shell", [node.make_list(&items)])
}

impl Editor {
    pub fn mend(&self, change: &Change<'_>) -> Option<Fix> {
        let only = Some(self.fields.first()?).filter(|_| self.fields.len() == 1);
        let test = |form: &str, words: &[Text]| {
            let items: Vec<String> =
                [form.to_owned()].into_iter().chain(words.iter().map(spelled)).collect();
            only?.node.make_list(&items)
        };
        match change {
            Change::Words { range, with } => {
                Fix::new("change the words", [self.words(range.clone(), with)])
            }
            Change::Script(script) if self.is_test => {
                Fix::new("use CMD-SHELL", [test("CMD-SHELL", &[Text::clone(script)])])
            }
            Change::Script(script) => through_shell(&only?.node, script),
            Change::Argv(argv) if self.is_test => Fix::new("use CMD", [test("CMD", argv)]),
            Change::Argv(argv) => Fix::new(
                "run it with no shell",
                [only?.node.make_list(&argv.iter().map(spelled).collect::<Vec<_>>())],
            ),
            Change::Bash if self.is_test && self.offset == 1 => {
                let script = only?.words.get(1)?.clone();
                Fix::new("run it with bash", [test("CMD", &["bash".into(), "-c".into(), script])])
            }
            Change::Bash => name_bash(
                &self.fields.iter().flat_map(|field| field.words.clone()).collect::<Vec<_>>(),
            ),
            Change::Escape(hole) if hole.written.as_str().starts_with('$') => {
                Fix::new("escape it as $$", [hole.written.insert(0, "$")])
            }
            _ => None,
        }
    }

    fn words(&self, range: Range<usize>, with: &[Text]) -> Option<Vec<Edit>> {
        let mut start = range.start.checked_add_signed(-self.offset)?;
        let field = self.fields.iter().find(|field| {
            let holds = start + range.len() <= field.words.len();
            start = if holds {
                start
            } else {
                start.checked_sub(field.words.len()).unwrap_or(usize::MAX / 2)
            };
            holds
        })?;
        let items = start..start + range.len();
        let Some((line, ranges)) = &field.line else {
            return field
                .node
                .splice(items, &with.iter().map(spelled).collect::<Vec<_>>())
                .filter(|_| field.node.is_list());
        };
        let quoted: Option<Vec<String>> =
            with.iter().map(|word| word.unfilled().known().map(splitter::quote)).collect();
        let quoted = quoted?.join(" ");
        match ranges.get(items)? {
            [first, ..] => line.replace(first.start..ranges[start + range.len() - 1].end, &quoted),
            [] => line.insert(ranges.get(start.checked_sub(1)?)?.end, &format!(" {quoted}")),
        }
    }
}
