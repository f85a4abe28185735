//! A unit, or one command of it, as a writer receives it: free of the format it came from.

use std::cmp::Ordering;

use super::{Command, Draft, Environment, Fitting, Host, Phase, Role, Settings, Start};
use crate::syntax::shell;
use crate::text::{Map, Set, Stage, Text};

/// Its holes are all for the writer to spell, as the target's variable or as a placeholder:
/// whatever the environment supplies has already become shell syntax.
#[derive(Clone)]
pub struct Job {
    pub label: String,
    pub host: Host,
    /// The main command, or the one that was picked.
    pub body: Body,
    /// For a container's own process, which words replace which part of the image.
    pub start: Option<Start>,
    /// With `PATH`, where the source's search path matters.
    pub env: Environment,
    pub cwd: Option<Text>,
    pub input: Option<Text>,
    pub settings: Settings,
    /// The unit's guards, in the order they run, and its probes and hooks. A picked command has none.
    pub parts: Vec<Part>,
    /// A container's other keys. Those of its pod are only in a whole file's job.
    pub fittings: Vec<Fitting>,
    /// The other containers of its pod, for a whole file.
    pub neighbours: Vec<Job>,
    /// How many of them come before it.
    pub position: usize,
    /// All of the above is done for each item.
    pub repeat: Option<Loop>,
    /// The value that a variable has unless it is given another, by the name of its holes.
    pub defaults: Map<String, String>,
    /// What has been put into the body's shell so far. Each draft starts from it.
    pub lowered: Draft,
    /// Write a complete file, not only the field.
    pub whole: bool,
    /// It goes back into the format that it came from.
    pub is_home: bool,
}

/// A guard, a probe or a hook.
#[derive(Clone)]
pub struct Part {
    /// As it was read, for its role and its name.
    pub command: Command,
    pub job: Job,
}

#[derive(Clone, Debug)]
pub struct Loop {
    /// The names of the holes that stand for an item, or for a part of one.
    pub names: Vec<String>,
    /// For each name, the keys that lead from the item to its part. The item itself has none.
    pub fields: Vec<Vec<String>>,
    pub items: Items,
    /// It goes through a mapping, so each item has a `key` and a `value`.
    pub is_mapping: bool,
}

#[derive(Clone, Debug)]
pub enum Items {
    /// For each turn, a value for each name.
    Known(Vec<Vec<Text>>),
    /// The hole of a list that the text does not give.
    Open(Text),
}

#[derive(Clone, Debug)]
pub enum Body {
    Argv(Vec<Text>),
    Script(Shell, Text),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    Sh,
    Bash,
    /// Only a target that has Windows is given such a script, and none of it is POSIX shell.
    Windows(Windows),
}

/// What reads a line on Windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Windows {
    PowerShell,
    /// `CreateProcess`, which leaves all but the first word to the program.
    CommandLine,
}

impl Windows {
    /// A last line for PowerShell, which otherwise ends with 1 after any failure of a program.
    /// Puppet's provider adds it to every script.
    pub const KEEPS_STATUS: &str = "\nexit $LASTEXITCODE";
}

impl Body {
    /// The words, which need a shell if the environment supplies any part of them.
    pub fn of_words(words: Vec<Text>) -> Self {
        if words.iter().flat_map(Text::holes).any(|hole| hole.stage == Stage::Environment) {
            return Self::Script(Shell::Sh, shell::join(&words));
        }
        Self::Argv(words)
    }
}

impl Shell {
    pub fn path(self) -> &'static str {
        match self {
            Self::Sh => "/bin/sh",
            Self::Bash => "/bin/bash",
            Self::Windows(_) => "",
        }
    }
}

impl Job {
    /// A draft that claims only what has been lowered into the body.
    pub fn draft(&self, text: String) -> Draft {
        Draft { text, ..self.lowered.clone() }
    }

    pub fn drafts(&self, texts: impl IntoIterator<Item = String>) -> Vec<Draft> {
        texts.into_iter().map(|text| self.draft(text)).collect()
    }

    /// The job and its neighbours, in source order.
    pub fn members(&self) -> impl Iterator<Item = &Job> {
        let (before, after) = self.neighbours.split_at(self.position);
        before.iter().chain([self]).chain(after)
    }

    /// `change` is given each member with its index.
    pub fn for_each_member(&mut self, mut change: impl FnMut(usize, &mut Job)) {
        for index in 0..=self.neighbours.len() {
            match index.cmp(&self.position) {
                Ordering::Less => change(index, &mut self.neighbours[index]),
                Ordering::Equal => change(index, self),
                Ordering::Greater => change(index, &mut self.neighbours[index - 1]),
            }
        }
    }

    pub fn loops_over_mapping(&self) -> bool {
        self.repeat.as_ref().is_some_and(|repeat| repeat.is_mapping)
    }

    #[must_use]
    pub fn without_condition(mut self) -> Self {
        self.settings.condition = None;
        self.parts.iter_mut().for_each(|part| part.job.settings.condition = None);
        self
    }

    pub fn phase(&self) -> Phase {
        self.settings.container.phase
    }

    /// The name of the object that its pod is a part of, where that is known.
    pub fn workload_name(&self) -> Option<String> {
        let name = self.settings.container.pod.as_ref()?.workload.as_ref()?.name()?;
        name.known().map(str::to_owned)
    }

    pub fn parts_in(&self, role: Role) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(move |part| part.command.role == role)
    }

    /// For a target that takes an argv: a script gains its shell.
    pub fn argv(&self) -> Vec<Text> {
        match &self.body {
            Body::Argv(argv) => argv.clone(),
            Body::Script(shell, text) => vec![shell.path().into(), "-c".into(), text.clone()],
        }
    }

    pub fn windows(&self) -> Option<Windows> {
        match self.body {
            Body::Script(Shell::Windows(runner), _) => Some(runner),
            _ => None,
        }
    }

    pub fn guards_and_self(&self) -> impl Iterator<Item = &Job> {
        self.parts_in(Role::Guard).map(|guard| &guard.job).chain([self])
    }

    pub fn guards_mut(&mut self) -> impl Iterator<Item = &mut Job> {
        let guards = self.parts.iter_mut().filter(|part| part.command.role == Role::Guard);
        guards.map(|part| &mut part.job)
    }

    /// For a target that gives the guards the main command's environment: a variable that they do
    /// not all have becomes shell, in the commands that have it.
    pub fn share_environment(&mut self) {
        let spell = |(name, value): &(String, Text)| (name.clone(), value.with_placeholders());
        let mut shared: Set<(String, String)> = self.env.iter().map(spell).collect();
        for guard in self.guards_mut() {
            let own: Set<(String, String)> = guard.env.iter().map(spell).collect();
            shared.retain(|variable| own.contains(variable));
        }
        let narrow = |job: &mut Job| {
            let (env, own) = job.env.iter().cloned().partition(|it| shared.contains(&spell(it)));
            let inline = Self { env: own, cwd: None, ..job.clone() }.with_context_inline();
            (job.body, job.env) = (inline.body, env);
        };
        self.guards_mut().for_each(narrow);
        narrow(self);
    }

    /// Every text that it holds, with those of its parts.
    pub fn texts(&self) -> Vec<Text> {
        self.clone().texts_mut().into_iter().map(|text| text.clone()).collect()
    }

    pub fn texts_mut(&mut self) -> Vec<&mut Text> {
        let mut texts: Vec<&mut Text> = match &mut self.body {
            Body::Argv(argv) => argv.iter_mut().collect(),
            Body::Script(_, script) => vec![script],
        };
        if let Some(start) = &mut self.start {
            texts.extend(start.entrypoint.iter_mut().chain(&mut start.cmd).flatten());
        }
        texts.extend(self.env.iter_mut().map(|(_, value)| value));
        texts.extend(self.cwd.iter_mut().chain(&mut self.input));
        texts.extend(self.settings.texts_mut());
        texts.extend(self.parts.iter_mut().flat_map(|part| part.job.texts_mut()));
        texts.extend(self.fittings.iter_mut().flat_map(Fitting::texts_mut));
        texts.extend(self.neighbours.iter_mut().flat_map(Self::texts_mut));
        match self.repeat.as_mut().map(|repeat| &mut repeat.items) {
            Some(Items::Known(turns)) => texts.extend(turns.iter_mut().flatten()),
            Some(Items::Open(list)) => texts.push(list),
            None => {}
        }
        texts
    }

    /// For a target whose syntax could hold a NUL, which `execve` cannot.
    pub fn forbid_nul(&self) -> Result<(), String> {
        if self.texts().iter().any(|text| text.as_str().contains('\0')) {
            return Err("no argument can hold a NUL byte".to_owned());
        }
        Ok(())
    }

    /// For a target that takes a script and lets its shell be chosen: an argv is quoted.
    pub fn script(&self) -> (Shell, Text) {
        match &self.body {
            Body::Argv(argv) if differs_from_builtin(argv) => {
                (Shell::Sh, shell::join(&[&["env".into()], &argv[..]].concat()))
            }
            Body::Argv(argv) => (Shell::Sh, shell::join(argv)),
            Body::Script(shell, text) => (*shell, text.clone()),
        }
    }

    /// For a target that only has `/bin/sh`: a bash script is handed to `bash -c`.
    pub fn sh_script(&self) -> Text {
        match self.script() {
            (Shell::Sh, text) => text,
            _ => shell::join(&self.argv()),
        }
    }

    /// For a target with no settings for them: the environment and directory become shell.
    #[must_use]
    pub fn with_context_inline(&self) -> Self {
        if self.env.is_empty() && self.cwd.is_none() {
            return self.clone();
        }
        let (shell, script) = self.script();
        let is_argv = matches!(self.body, Body::Argv(_));
        let mut text = Text::new();
        if let Some(cwd) = &self.cwd {
            text.push_str("cd ");
            text.push(&shell::quote(cwd));
            text.push_str(if is_argv { " && " } else { " || exit\n" });
        }
        for (name, value) in self.env.iter().filter(|(name, _)| shell::is_name(name)) {
            text.push_str(&format!("{}{name}=", if is_argv { "" } else { "export " }));
            text.push(&shell::quote(value));
            text.push_str(if is_argv { " " } else { "\n" });
        }
        text.push(&script);
        Self { body: Body::Script(shell, text), env: Vec::new(), cwd: None, ..self.clone() }
    }

    /// The label as a name that any tool accepts: lower-case words joined by `separator`.
    pub fn slug(&self, separator: &str) -> String {
        let label = self.label.to_ascii_lowercase();
        let words = label.split(|c: char| !c.is_ascii_alphanumeric());
        let words = words.skip_while(|word| !word.starts_with(|c: char| c.is_ascii_alphabetic()));
        let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        words.dedup();
        // A workload's name is short already, and is how people know it.
        let most = if self.whole && self.workload_name().is_some() { 10 } else { 4 };
        // A number at the end tells it from another of the same name.
        let number = words.get(most..).and_then(<[_]>::last).filter(|it| it.parse::<u32>().is_ok());
        let slug =
            words.iter().take(most).chain(number).copied().collect::<Vec<_>>().join(separator);
        if slug.is_empty() || slug.len() > 63 { "job".to_owned() } else { slug }
    }
}

/// dash's own `echo` reads backslashes and knows no `-e`, and the program is the other way round.
fn differs_from_builtin(argv: &[Text]) -> bool {
    let [program, arguments @ ..] = argv else { return false };
    program.as_str() == "echo"
        && (arguments.iter().any(|word| word.as_str().contains('\\'))
            || arguments
                .first()
                .is_some_and(|first| matches!(first.as_str(), "-e" | "-E" | "-ne" | "-en")))
}
