//! The keys of a unit's source, and what is different without each.

use super::Event;

#[derive(Clone, Debug)]
pub struct Key {
    /// As the source spells it. It is for people: logic looks at `setting`.
    pub name: String,
    pub setting: Setting,
    /// What is different without it, where its setting does not say that well.
    pub loss: Option<&'static str>,
}

/// What a key decides, whatever its tool calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Setting {
    /// It makes the main command's argv.
    Command,
    Title,
    /// It says what happens anyway: `become: false`, `returns => 0`.
    Default,
    /// It says whether the tool expands `$NAME`, so a `$NAME` that is left is meant.
    Expansion,
    Directory,
    Environment,
    Path,

    Guard,
    Probe,
    Hook,
    User,
    Group,
    Umask,
    /// It sets variables whose names are not in the text.
    EnvironmentFile,
    /// It sets variables from a value that is not known.
    OpenEnvironment,
    Input,
    Creates,
    Removes,
    Accepted,
    Tries,
    Timeout,
    Image,
    /// It holds a container's probe or hook, which may run no command.
    Event(Event),
    Restart,
    Loop,
    Notified,
    Notifies,
    Tags,
    Output,
    Schedule,

    /// Its place among other units.
    Order,
    /// A condition in the tool's own language.
    Condition,
    /// The command goes to a user's own shell, for which `/bin/sh` is an assumption.
    LoginShell,
    Other,
}

impl Key {
    /// A clause on what is different where the key is dropped.
    pub fn loss(&self) -> &'static str {
        self.loss.unwrap_or(self.setting.loss())
    }
}

impl Setting {
    fn loss(self) -> &'static str {
        match self {
            Self::Directory => "it starts in another directory",
            Self::Environment | Self::EnvironmentFile | Self::OpenEnvironment => {
                "those variables are not set"
            }
            Self::Path => "programs are looked for in other directories",
            Self::Guard => "it runs without that check",
            Self::Event(Event::PostStart | Event::PreStop) => "that hook is not run",
            Self::Event(Event::Liveness) => "it is not restarted when that check fails",
            Self::Probe | Self::Event(_) => "its health is not checked in that way",
            Self::Hook => "that command is not run",
            Self::Restart => "it is not started again when it ends",
            Self::User => "it runs as whichever user starts it",
            Self::Group => "it runs with its user's own group",
            Self::Umask => "the files that it makes may get other permissions",
            Self::Input => "it gets no input",
            Self::Creates => "it runs even if that file exists",
            Self::Removes => "it runs even if that file is missing",
            Self::Accepted => "only status 0 counts as success",
            Self::Tries => "it is not tried again after a failure",
            Self::Timeout => "it is not stopped after that time",
            Self::Image => "it does not run in that image",
            Self::Loop => "it runs once, and not for each item",
            Self::Notified => "it runs every time, and not only after a change",
            Self::Notifies => "no handler runs after it",
            Self::Tags => "it cannot be picked or skipped by tag",
            Self::Output => "its arguments and its output are logged as the target usually does",
            Self::Schedule => "it does not run at those times",
            Self::Order => "nothing orders it among the others, or passes changes between them",
            Self::Condition => "it runs whether or not that condition holds",
            Self::LoginShell => "`/bin/sh` reads it, whatever the user's own shell is",
            Self::Command | Self::Title | Self::Default | Self::Expansion | Self::Other => {
                "the target's own default applies"
            }
        }
    }

    /// Whether it is only about the main command, and so nothing to a guard, a probe or a hook
    /// that is converted alone.
    pub fn is_of_main_command(self) -> bool {
        use Setting::{Accepted, Creates, Guard, Hook, Notified, Order, Probe, Removes, Tries};
        matches!(
            self,
            Guard | Probe | Hook | Creates | Removes | Accepted | Tries | Notified | Order
        ) || matches!(self, Self::Event(_) | Self::Restart | Self::Notifies)
    }
}
