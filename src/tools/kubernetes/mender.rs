//! A rule's wish, as changes to the items of `command` and `args`.

use std::ops::Range;
use std::rc::Rc;

use super::expansion::{self, Table};
use super::kubelet::{Field, Role, Splice, name_bash, to_shell_variable};
use crate::command::{Change, Fix};
use crate::text::{Edit, Exposure, Hole, Stage, Text};

pub struct Editor {
    pub splice: Splice,
    /// How many words of the argv come from the image, from `command` and from `args`.
    pub counts: [usize; 3],
    /// `None` where nothing is expanded.
    pub table: Option<Rc<Table>>,
    pub role: Role,
    pub argv: Vec<Text>,
}

impl Editor {
    pub fn mend(&self, change: &Change<'_>) -> Option<Fix> {
        let is_reference = |hole: &Hole| hole.written.as_str().starts_with("$(");
        match change {
            Change::Words { range, with } => {
                Fix::new("change the items", [self.words(range.clone(), with)])
            }
            Change::Script(script) => self.through_shell(script),
            Change::Argv(argv) => Fix::new("run it with no shell", [self.whole(argv, 1)]),
            Change::Bash => name_bash(&self.argv),
            Change::Escape(hole) if is_reference(hole) => {
                Fix::new("escape it as $$(", [hole.written.insert(0, "$")])
            }
            Change::Protect(hole) if is_reference(hole) => {
                let quoted =
                    || hole.written.replace(0..hole.written.len(), &format!("\"${}\"", hole.name));
                let edits = if hole.exposure == Exposure::InQuotes {
                    to_shell_variable(hole)
                } else {
                    quoted()
                };
                Fix::new("let the shell read it from the environment", [edits])
            }
            Change::Expand { index, range, name } => {
                self.table
                    .as_ref()?
                    .get(*name)
                    .filter(|value| self.role == Role::Main || value.is_some())?;
                let word = self.argv.get(*index)?;
                let mut with = word.slice(0..range.start);
                with.push(&Text::hole(Hole::new(Stage::Environment, name, Text::new())));
                with.push_slice(word, range.end..word.len());
                Fix::new(format!("write $({name})"), [self.words(*index..index + 1, &[with])])
            }
            Change::Escape(_) | Change::Protect(_) => None,
        }
    }

    pub fn through_shell(&self, script: &Text) -> Option<Fix> {
        let argv = ["sh".into(), "-c".into(), script.clone()];
        Fix::new("run it through a shell", [self.whole(&argv, 2)])
    }

    /// Replaces the argv. Where there are `args`, `command` takes the first `in_command` words.
    fn whole(&self, argv: &[Text], in_command: usize) -> Option<Vec<Edit>> {
        let [0, command @ (1..), args] = self.counts else { return None };
        let (first, rest) =
            argv.split_at_checked(if args == 0 { argv.len() } else { in_command })?;
        Some(
            [self.put(Field::Command, 0..command, first)?, self.put(Field::Args, 0..args, rest)?]
                .concat(),
        )
    }

    fn words(&self, range: Range<usize>, with: &[Text]) -> Option<Vec<Edit>> {
        let [image, command, args] = self.counts;
        let (start, end) = (range.start.checked_sub(image)?, range.end.checked_sub(image)?);
        if end > command + args {
            None
        } else if end <= command && command > 0 {
            self.put(Field::Command, start..end, with)
        } else if start >= command {
            self.put(Field::Args, start - command..end - command, with)
        } else {
            Some(
                [
                    self.put(Field::Command, start..command, with)?,
                    self.put(Field::Args, 0..end - command, &[])?,
                ]
                .concat(),
            )
        }
    }

    fn put(&self, field: Field, items: Range<usize>, with: &[Text]) -> Option<Vec<Edit>> {
        if items.is_empty() && with.is_empty() {
            return Some(Vec::new());
        }
        let escape = |word: &Text| match &self.table {
            Some(table) => expansion::escape(&word.unfilled(), &|name| table.contains_key(name)),
            None => word.unfilled(),
        };
        (self.splice)(field, items, &with.iter().map(escape).collect::<Vec<_>>())
    }
}
