//! Writing a container's variables, and the references to them.
//!
//! A value that the source takes from its host may be a secret, so it is never a placeholder. It
//! comes from a Secret, as the variables of an `env_file` do.

use std::rc::Rc;

use super::expansion::{self, looks_like_variable};
use super::spell::Syntax;
use crate::command::{Draft, Fields, Job, Meaning, Setting};
use crate::syntax::shell::tree::Quotes;
use crate::syntax::shell::{self, Dialect};
use crate::text::{Hole, HoleKind, Map, Origin, Piece, Set, Stage, Text};
use crate::toolkit::script;

pub struct Variables<'a> {
    job: &'a Job,
    values: Map<&'a str, &'a Text>,
    /// For each variable of the host that the job refers to, the container's that holds it.
    from_host: Map<String, String>,
}

impl<'a> Variables<'a> {
    pub fn of(job: &'a Job, syntax: Syntax) -> Self {
        let values = job.env.iter().map(|(name, value)| (name.as_str(), value)).collect();
        let mut variables = Self { job, values, from_host: Map::default() };
        if syntax == Syntax::WithVariables {
            return variables;
        }
        for (name, value) in &job.env {
            let is_held =
                |hole: &&Hole| variables.is_from_host(hole) || variables.is_passed_on(hole);
            if let Some(hole) = value.only_hole().filter(is_held) {
                variables.from_host.entry(hole.name.clone()).or_insert_with(|| name.clone());
            }
        }
        let words = job.parts.iter().map(|part| &part.job).chain([job]).flat_map(Job::argv);
        for text in words.chain(job.env.iter().map(|(_, value)| value.clone())) {
            for hole in text.holes() {
                if variables.is_from_host(hole) && !variables.from_host.contains_key(&hole.name) {
                    let mut name = hole.name.clone();
                    while variables.values.contains_key(name.as_str()) {
                        name.insert_str(0, "HOST_");
                    }
                    variables.from_host.insert(hole.name.clone(), name);
                }
            }
        }
        variables
    }

    fn is_from_host(&self, hole: &Hole) -> bool {
        hole.kind == HoleKind::HostVariable || Meaning::of(hole).is_secret()
    }

    /// A variable that is only named, as `-e NAME` names one, has the value of the host's.
    fn is_passed_on(&self, hole: &Hole) -> bool {
        let container = &self.job.settings.container;
        hole.kind == HoleKind::Outside
            && !container.is_in_pod
            && self.values.contains_key(&*hole.name)
    }

    /// The container's variable that holds the value of a hole.
    fn holder(&self, hole: &Hole) -> Option<&String> {
        self.from_host.get(&hole.name).filter(|_| self.is_from_host(hole))
    }

    /// A word of `command` or `args`, or a value, in which the kubelet expands `$(NAME)`.
    pub fn expanded(&self, text: &Text) -> Text {
        let mut referring = Text::new();
        for piece in self.with_references(text).pieces() {
            match piece {
                Piece::Literal(literal) => referring.push_str(literal),
                Piece::Hole(hole) => referring.push(&match self.holder(hole) {
                    Some(name) => reference(name),
                    None => Text::hole(hole.clone()),
                }),
            }
        }
        self.escape(&referring)
    }

    pub fn in_probe(&self, word: &Text) -> Text {
        self.escape(&self.with_references(word))
    }

    fn escape(&self, text: &Text) -> Text {
        expansion::escape(text, &|name| self.values.contains_key(name))
    }

    /// The text with each `$(NAME)` that its source had, in place of the value that it gave.
    fn with_references(&self, text: &Text) -> Text {
        let container = &self.job.settings.container;
        if !container.is_in_pod {
            return text.clone();
        }
        let runs: Vec<_> = text.origins().collect();
        let is_one_value = |a: &(_, &Origin), b: &(_, &Origin)| match (a.1, b.1) {
            (Origin::Filled(a), Origin::Filled(b)) => Rc::ptr_eq(a, b),
            _ => false,
        };
        let mut restored = Text::new();
        for value in runs.chunk_by(is_one_value) {
            let stretch = text.slice(value[0].0.start..value[value.len() - 1].0.end);
            restored.push(&match value[0].1 {
                Origin::Filled(hole) if self.is_value_of(hole, &stretch) => {
                    Text::hole(Hole::clone(hole))
                }
                // An escaped `$$(NAME)` is two runs, so this one was written as a reference.
                Origin::Literal if container.variable_sets.is_empty() => self.with_unset(&stretch),
                _ => stretch,
            });
        }
        restored
    }

    fn is_value_of(&self, hole: &Hole, stretch: &Text) -> bool {
        let value = self.values.get(hole.name.as_str()).and_then(|value| value.known());
        hole.kind == HoleKind::ContainerVariable && value == Some(stretch.as_str())
    }

    /// A fragment may refer to a variable that the rest of its container sets.
    fn with_unset(&self, literal: &Text) -> Text {
        literal.substitute("$(", |at| {
            let rest = &literal.as_str()[at + 2..];
            let name = &rest[..shell::name_length(rest)];
            let is_unset = looks_like_variable(name) && !self.values.contains_key(name);
            let is_closed = rest[name.len()..].starts_with(')');
            (is_unset && is_closed).then(|| (at + name.len() + 3, reference(name)))
        })
    }

    /// The kubelet gives a probe or a hook no value from a Secret, so a shell has to.
    pub fn in_handler(&self, mut argv: Vec<Text>, draft: &mut Draft) -> Vec<Text> {
        let is_held = |word: &Text| word.holes().any(|hole| self.holder(hole).is_some());
        let held: Vec<usize> = (0..argv.len()).filter(|&index| is_held(&argv[index])).collect();
        if held.is_empty() {
            return argv;
        }
        if let Some(index) = script::index_in(&argv).filter(|index| held == [*index]) {
            argv[index] = self.in_script(&argv[index], "");
            return argv;
        }
        draft
            .assumptions
            .push("the image has `/bin/sh`, to expand a variable in a probe or a hook".into());
        vec!["/bin/sh".into(), "-c".into(), self.in_script(&shell::join(&argv), "\"")]
    }

    /// `quote` goes round each variable that stands outside quotes.
    fn in_script(&self, script: &Text, quote: &str) -> Text {
        let literals = shell::parse(script.as_str(), Dialect::Bash).literals;
        let mut literals = literals.iter().peekable();
        let mut written = Text::new();
        for (range, origin) in script.origins() {
            while literals.next_if(|(literal, _)| literal.end <= range.start).is_some() {}
            let name = if let Origin::Hole(hole) = origin { self.holder(hole) } else { None };
            let Some(name) = name else {
                written.push_slice(script, range);
                continue;
            };
            written.push_str(&match literals.peek().map(|(_, quotes)| quotes) {
                Some(Quotes::Single) => format!("'\"${{{name}}}\"'"),
                Some(Quotes::Double | Quotes::Heredoc) => format!("${{{name}}}"),
                _ => format!("{quote}${{{name}}}{quote}"),
            });
        }
        written
    }

    /// The items of `env`, and of `envFrom`.
    pub fn fields(&self, draft: &mut Draft) -> (Vec<Fields>, Vec<Fields>) {
        let container = &self.job.settings.container;
        let sources: Map<&str, &Fields> = container
            .variable_sources
            .iter()
            .map(|(name, source)| (name.as_str(), source))
            .collect();
        let secret = self.secret("env");
        let mut keys = Set::default();
        let mut from_secret = |name: &str, key: &str| {
            keys.insert(key.to_owned());
            let key =
                Fields::map([("name", Fields::string(&secret)), ("key", Fields::string(key))]);
            variable(name, "valueFrom", Fields::map([("secretKeyRef", key)]))
        };
        // These come first, since a value can refer only to what is before it.
        let mut env: Vec<Fields> = Vec::new();
        for (key, name) in &self.from_host {
            env.push(from_secret(name, key));
            draft.carried_variables.push(name.clone());
            let default = self.job.defaults.get(key);
            draft.read_with.extend(default.map(|value| (name.clone(), value.clone())));
            if name != key {
                draft.renamed.push((key.clone(), name.clone()));
            }
        }
        let holders: Set<&String> = self.from_host.values().collect();
        for (name, value) in self.job.env.iter().filter(|(name, _)| !holders.contains(name)) {
            let is_outside = value.is(HoleKind::Outside);
            env.push(match sources.get(name.as_str()) {
                Some(&source) if is_outside => variable(name, "valueFrom", source.clone()),
                None if is_outside => from_secret(name, name),
                _ => variable(name, "value", Fields::Text(self.expanded(value))),
            });
            if value.only_hole().is_some_and(|hole| hole.stage == Stage::Environment) {
                draft.carried_variables.push(name.clone());
            }
        }
        if !keys.is_empty() {
            draft.notes.extend(self.note_on_defaults(&secret, &keys));
            let keys = Vec::from_iter(keys).join("`, `");
            draft.assumptions.push(format!("the Secret `{secret}` holds the source's `{keys}`"));
        }
        (env, self.sets(draft))
    }

    /// A default may be a password, so it goes into the Secret and not into the file.
    fn note_on_defaults(&self, secret: &str, keys: &Set<String>) -> Option<String> {
        keys.iter().find(|key| self.job.defaults.contains_key(*key))?;
        let literal = |key: &String| match self.job.defaults.get(key) {
            Some(default) => format!(" --from-literal={key}={}", shell::quote_str(default)),
            None => format!(" --from-literal={key}=\"${key}\""),
        };
        let literals: String = keys.iter().map(literal).collect();
        Some(format!(
            "For the source's defaults, run `kubectl create secret generic {secret}{literals}`."
        ))
    }

    fn sets(&self, draft: &mut Draft) -> Vec<Fields> {
        let mut sets = self.job.settings.container.variable_sets.clone();
        for (index, file) in (1..).zip(&self.job.settings.environment_files) {
            let secret = self.secret(&format!("env-file-{index}"));
            let secret = secret.strip_suffix("-1").unwrap_or(&secret);
            sets.push(Fields::map([(
                "secretRef",
                Fields::map([("name", Fields::string(secret))]),
            )]));
            draft.assumptions.push(format!(
                "you run `kubectl create secret generic {secret} --from-env-file={}`",
                shell::quote(file).written()
            ));
        }
        draft.carried.push(Setting::EnvironmentFile);
        sets
    }

    fn secret(&self, suffix: &str) -> String {
        format!("{}-{suffix}", self.job.slug("-"))
    }
}

fn variable(name: &str, key: &str, value: Fields) -> Fields {
    Fields::map([("name", Fields::string(name)), (key, value)])
}

fn reference(name: &str) -> Text {
    let hole = Hole::new(Stage::Environment, name, format!("$({name})").as_str().into());
    Text::hole(Hole { kind: HoleKind::ContainerVariable, ..hole })
}
