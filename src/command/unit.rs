//! What a person would move as one piece: an `exec`, a task, a container, a provisioner, a step.

use super::{Condition, Container, Key, Setting};
use crate::text::{Hole, Text, listed, sort_by};

/// What the commands of one unit share. The directory, the environment and the input differ from
/// one invocation to the next, so each [`Invocation`](super::Invocation) holds its own.
#[derive(Clone, Debug, Default)]
pub struct Unit {
    /// Every key of the source. An equivalent either carries each, or names it as dropped.
    pub keys: Vec<Key>,
    /// Those of the first turn, where there is a loop.
    pub settings: Settings,
    /// The settings of each turn after the first.
    pub later_turns: Vec<Settings>,
    /// A loop over a list that the text does not give. A known loop has an invocation a turn.
    pub open_loop: Option<OpenLoop>,
    /// It has a loop, and an invocation for each of its turns.
    pub turns_are_known: bool,
    /// What has to hold for an equivalent to be the same, each as a clause after "Same if".
    pub assumptions: Vec<String>,
    /// It stands in a branch that the text does not decide, and no key of its own says so.
    pub is_under_condition: bool,
    /// The variables at whose default it was read, where its texts do not show them all.
    pub defaulted: Vec<String>,
    /// The tool hands a command line to a shell if a value brings shell syntax into it.
    pub adds_shell_if_needed: bool,
}

/// How a unit runs, whatever its tool calls each part.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub title: Option<Text>,
    pub user: Option<Text>,
    pub group: Option<Text>,
    /// Where programs are looked for, as `PATH` spells it.
    pub path: Option<Text>,
    pub umask: Option<Text>,
    /// Files that set variables whose names are not in the text.
    pub environment_files: Vec<Text>,
    /// Values that each stand for any number of variables.
    pub open_environment: Vec<Text>,
    /// What has to hold for it to run, where all of that is understood.
    pub condition: Option<Condition>,
    /// It is skipped if any of these exists.
    pub creates: Vec<FileTest>,
    /// It is skipped unless this exists.
    pub removes: Option<FileTest>,
    pub accepted: Accepted,
    pub tries: Option<Tries>,
    /// In seconds, for each try.
    pub timeout: Option<Text>,
    pub image: Option<Text>,
    pub container: Container,
    /// It runs only when something else has changed: `refreshonly`, a handler.
    pub only_when_notified: bool,
    /// What runs after it, unless it is skipped or fails.
    pub notifies: Vec<Handler>,
    /// Names by which a run can pick it or leave it out.
    pub tags: Vec<String>,
    pub output: Output,
    /// In cron's five fields.
    pub schedule: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Handler {
    pub name: String,
    /// The service that it restarts. Any other handler is taken to run a command.
    pub service: Option<String>,
}

#[derive(Clone, Debug)]
pub struct FileTest {
    pub path: Text,
    /// `*`, `?` and `[` in the path match file names.
    pub is_pattern: bool,
}

/// The exit statuses that count as success.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Accepted {
    #[default]
    Zero,
    Only(Vec<u32>),
    Any,
}

impl Accepted {
    pub fn has(&self, status: u32) -> bool {
        match self {
            Self::Zero => status == 0,
            Self::Only(statuses) => statuses.contains(&status),
            Self::Any => true,
        }
    }

    pub fn only(mut statuses: Vec<u32>) -> Self {
        sort_by(&mut statuses, Ord::cmp);
        statuses.dedup();
        if statuses == [0] { Self::Zero } else { Self::Only(statuses) }
    }
}

/// Running again after a failure.
#[derive(Clone, Debug)]
pub struct Tries {
    /// With the first one.
    pub count: Text,
    /// In seconds.
    pub pause: Option<Text>,
}

/// When the tool shows what the command printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Output {
    #[default]
    Usual,
    Always,
    Never,
}

#[derive(Clone, Debug)]
pub struct OpenLoop {
    /// What the source calls the item: `item`, `each.value`.
    pub item: Vec<String>,
    /// What it calls the item's key, where it goes through a mapping.
    pub key: Option<String>,
    pub list: Hole,
}

/// What a command is for in its unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    /// Its status decides whether the main command runs.
    Guard,
    Main,
    /// It is run again and again, to see whether the main command is well.
    Probe,
    /// It runs on an event: after a start, before a stop, on a refresh.
    Hook,
}

/// The status of a guard that lets the main command run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Passes {
    #[default]
    OnSuccess,
    OnFailure,
}

impl Role {
    /// The setting of a key that holds such a command.
    pub fn setting(self) -> Setting {
        match self {
            Self::Guard => Setting::Guard,
            Self::Main => Setting::Command,
            Self::Probe => Setting::Probe,
            Self::Hook => Setting::Hook,
        }
    }
}

impl Unit {
    /// The clause for an equivalent that lacks the condition which a unit is under.
    pub const CONDITION_HOLDS: &str = "the condition around the resource holds";

    pub fn add(&mut self, name: impl Into<String>, setting: Setting) {
        self.keys.push(Key { name: name.into(), setting, loss: None });
    }

    /// Adds a key that no writer can carry, with a clause on what is different without it.
    pub fn add_other(&mut self, name: impl Into<String>, loss: &'static str) {
        self.keys.push(Key { name: name.into(), setting: Setting::Other, loss: Some(loss) });
    }

    pub fn has(&self, setting: Setting) -> bool {
        self.keys.iter().any(|key| key.setting == setting)
    }

    pub fn settings_of_turn(&self, turn: usize) -> &Settings {
        let later = turn.checked_sub(1).and_then(|index| self.later_turns.get(index));
        later.unwrap_or(&self.settings)
    }
}

impl Settings {
    /// Whether every tool takes the word for a tag, and none gives it a meaning of its own.
    pub fn is_plain_tag(tag: &str) -> bool {
        tag.starts_with(|c: char| c.is_ascii_alphabetic())
            && tag.chars().all(|c| c.is_ascii_alphanumeric() || "_:.-".contains(c))
            && !listed("always never all tagged untagged", tag)
    }

    pub fn texts_mut(&mut self) -> Vec<&mut Text> {
        let single = [
            &mut self.title,
            &mut self.user,
            &mut self.group,
            &mut self.path,
            &mut self.umask,
            &mut self.timeout,
            &mut self.image,
        ];
        let mut texts: Vec<&mut Text> = single.into_iter().flatten().collect();
        texts.extend(self.environment_files.iter_mut().chain(&mut self.open_environment));
        texts.extend(self.creates.iter_mut().chain(&mut self.removes).map(|test| &mut test.path));
        texts.extend(self.container.texts_mut());
        texts.extend(self.condition.iter_mut().flat_map(Condition::texts_mut));
        if let Some(tries) = &mut self.tries {
            texts.push(&mut tries.count);
            texts.extend(&mut tries.pause);
        }
        texts
    }

    /// Those that hold for a guard, a probe or a hook as well as for the main command.
    #[must_use]
    pub fn shared(&self) -> Self {
        Self {
            title: None,
            creates: Vec::new(),
            removes: None,
            accepted: Accepted::Zero,
            tries: None,
            only_when_notified: false,
            notifies: Vec::new(),
            output: Output::Usual,
            ..self.clone()
        }
    }
}
