//! Which tasks' registered results a document reads, and how often.

use super::tasks::holds_tasks;
use crate::command::Invocation;
use crate::syntax::yaml::Node;
use crate::text::{Map, Set, Span, Text, identifiers, listed};

/// The keywords that see the result of their own task.
pub const OF_OWN_RESULT: &str = "until failed_when changed_when";

#[derive(Default)]
pub struct Readers {
    /// For each name, the last task that registered it.
    latest: Map<String, Span>,
    /// How often each such task's result is mentioned before another takes its name.
    mentions: Map<Span, usize>,
    /// Names that are mentioned before any task has them, as in a play's `vars`, where they may
    /// stand for any result.
    early: Set<String>,
}

impl Readers {
    pub fn of(root: &Node) -> Self {
        let mut readers = Self::default();
        readers.visit(root);
        readers
    }

    pub fn is_result(&self, name: &str) -> bool {
        self.latest.contains_key(name)
    }

    /// How often other tasks mention what this one registers. `None` where that is not known.
    pub fn mentions(&self, task: &Node) -> Option<usize> {
        if self.early.contains(&*task.get("register")?.string()) {
            return None;
        }
        Some(self.mentions.get(&task.span()).copied().unwrap_or(0))
    }

    /// A result exists only once its task has run, so no variable simply takes its place.
    pub fn assumptions(&self, invocations: &[Invocation]) -> Vec<String> {
        let mut results = Set::default();
        for Invocation { argv, env, cwd, stdin, .. } in invocations {
            let values = env.iter().map(|(_, value)| value);
            for hole in argv.iter().chain(values).chain(cwd).chain(stdin).flat_map(Text::holes) {
                results
                    .extend(identifiers(hole.written.as_str()).filter(|name| self.is_result(name)));
            }
        }
        let clause = |result| format!("what it reads of the result `{result}` is known beforehand");
        results.into_iter().map(clause).collect()
    }

    fn visit(&mut self, node: &Node) {
        node.items().for_each(|item| self.visit(&item));
        let own = node.get("register").map(|name| name.string().into_owned());
        let (inner, keywords): (Vec<_>, Vec<_>) =
            node.entries().into_iter().partition(|(key, _)| holds_tasks(&key.string()));
        for (key, value) in keywords {
            let key = key.string();
            if key == "register" || (key == "name" && !value.raw().contains("{{")) {
                continue;
            }
            let own = own.as_deref().filter(|_| listed(OF_OWN_RESULT, &key));
            identifiers(value.raw())
                .filter(|name| Some(*name) != own)
                .for_each(|it| self.mention(it));
        }
        inner.iter().for_each(|(_, tasks)| self.visit(tasks));
        self.latest.extend(own.map(|name| (name, node.span())));
    }

    fn mention(&mut self, name: &str) {
        match self.latest.get(name) {
            Some(task) => *self.mentions.entry(*task).or_default() += 1,
            None if self.early.contains(name) => {}
            None => _ = self.early.insert(name.to_owned()),
        }
    }
}
