//! The model in which all formats meet: readers produce a [`Command`], writers take a [`Job`].

mod check;
mod condition;
mod container;
mod draft;
mod finding;
mod fitting;
mod host;
mod job;
mod key;
mod meaning;
mod mend;
mod reading;
mod start;
mod unit;
mod version;

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

pub use check::{Check, Success};
pub use condition::{Condition, Literal, Subject};
pub use container::{Container, Event, Fields, Phase, Restart, Timing, Trigger};
pub use draft::Draft;
pub use finding::{Example, Finding, Fix, Rule, Severity};
pub use fitting::{
    Amount, Definition, Entry, Feature, Fitting, Level, Mount, Pod, Port, Pull, Route, Service,
    Storage, Switch, Table, Valued, Workload,
};
pub use host::{Basis, Cron, Fate, Host, System};
pub use job::{Body, Items, Job, Loop, Part, Shell, Windows};
pub use key::{Key, Setting};
pub use meaning::{Fact, Meaning, PATH_FACT, WINDOWS_PATH_FACT};
pub use mend::{Change, Mender};
pub use reading::{Options, Reading};
pub use start::{ImagePart, Start};
pub use unit::{
    Accepted, FileTest, Handler, OpenLoop, Output, Passes, Role, Settings, Tries, Unit,
};
pub use version::{Version, Versions};

pub use crate::text::Variable;
use crate::text::{Span, Text};

/// One thing that the tool runs: a container's process, a probe, a task, a guard, a `runcmd` item.
#[derive(Clone)]
pub struct Command {
    /// What the source calls it. It may be empty.
    pub name: String,
    /// The name, after the names of what holds it.
    pub label: String,
    /// Commands that hold the same `Rc` are one unit.
    pub unit: Rc<Unit>,
    pub role: Role,
    /// For a guard.
    pub passes: Passes,
    /// For a guard that is a task of its own.
    pub check: Option<Rc<Check>>,
    /// For a container's probe or hook.
    pub trigger: Option<Trigger>,
    /// All of the source that belongs to it. The page selects the command when the caret is here.
    pub span: Span,
    pub place: Place,
    /// What the tool starts: one invocation, or one for each turn of a loop.
    pub invocations: Vec<Invocation>,
    /// The tool's error, where it would not run the command. Invocations are then only what was
    /// meant, for rules to look at.
    pub refusal: Option<String>,
    /// What each layer down to the tool did. Shells and wrappers add their own later.
    pub layers: Vec<Layer>,
    /// How each cron reads it, where they differ and the host is not known.
    pub elsewhere: Vec<CronReading>,

    /// Turns a rule's wish into edits in this tool's syntax.
    pub mender: Option<Mender>,
}

impl Command {
    /// The main command of a unit that has no settings.
    pub fn new(name: impl Into<String>, span: Span, place: Place) -> Self {
        let name = name.into();
        Self {
            label: name.clone(),
            name,
            unit: Rc::default(),
            role: Role::Main,
            passes: Passes::OnSuccess,
            check: None,
            trigger: None,
            span,
            place,
            invocations: Vec::new(),
            refusal: None,
            layers: Vec::new(),
            elsewhere: Vec::new(),

            mender: None,
        }
    }

    /// Puts the name of what holds the command before its label.
    #[must_use]
    pub fn inside(mut self, holder: &str) -> Self {
        if !holder.is_empty() {
            self.label = format!("{holder} › {}", self.label);
        }
        self
    }

    #[must_use]
    pub fn of_unit(self, unit: &Rc<Unit>, role: Role) -> Self {
        Self { unit: unit.clone(), role, ..self }
    }

    /// The unit whose keys and settings are its own: a check does not have its main command's.
    pub fn own_unit(&self) -> &Unit {
        self.check.as_ref().map_or(&self.unit, |check| &check.unit)
    }

    /// Whether it is the main command of [`Command::own_unit`].
    pub fn is_whole(&self) -> bool {
        self.role == Role::Main || self.check.is_some()
    }

    /// The setting of the key that holds it.
    pub fn setting(&self) -> Setting {
        self.trigger.map_or(self.role.setting(), |trigger| Setting::Event(trigger.event))
    }

    pub fn mend_with(&mut self, mender: impl Fn(&Change<'_>) -> Option<Fix> + 'static) {
        self.mender = Some(Rc::new(mender));
    }

    pub fn add_layer(&mut self, name: &'static str, account: impl Into<Cow<'static, str>>) {
        self.layers.push(Layer { name, account: account.into() });
    }

    /// For a layer that came before the one that started the command.
    pub fn add_layer_before_last(
        &mut self,
        name: &'static str,
        account: impl Into<Cow<'static, str>>,
    ) {
        let last = self.layers.len().saturating_sub(1);
        self.layers.insert(last, Layer { name, account: account.into() });
    }

    pub fn mend(&self, change: &Change<'_>) -> Option<Fix> {
        self.mender.as_ref()?(change)
    }
}

/// What one cron starts for an entry, and how well it has taken the entry itself.
#[derive(Clone)]
pub struct CronReading {
    pub cron: Cron,
    pub invocation: Invocation,
    pub fate: Fate,
}

/// Names and values, in the order they were set.
pub type Environment = Vec<(String, Text)>;

/// One call of `execve` by the tool.
#[derive(Clone, Debug, Default)]
pub struct Invocation {
    pub argv: Vec<Text>,
    /// The script that `argv` reads, from a file that the tool writes or from standard input.
    pub script: Option<Script>,
    /// What the source adds to the environment. A variable set from outside the paste (a secret)
    /// has `Text::outside` as its value.
    pub env: Environment,
    pub cwd: Option<Text>,
    pub stdin: Option<Text>,
    pub shape: Shape,
    /// The string that the tool has cut into words at blanks, with quotes to group them.
    pub line: Option<Text>,
    /// Where it runs. A reader gives what the text says, and the user's choices are added after it.
    pub host: Host,
    /// The shell that `$SHELL` stands for, where that is not a user's login shell.
    pub shell_variable: Option<Text>,
    /// For a container's own process, which words of `argv` replace which part of the image.
    pub start: Option<Start>,
    /// The file that is executed, where it is not `argv[0]`.
    pub program: Option<Text>,
    /// On Windows, where the argv is not known, the line that the tool hands over.
    pub on_windows: Option<(Windows, Text)>,
}

/// What the author wrote for an invocation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// Its arguments, or its script, as the tool passes them on.
    #[default]
    Given,
    /// One string that the tool has split, removing a round of quotes. Spaces and quotes that are
    /// left in an argument are then deliberate.
    Split,
    /// A list that the tool has quoted word by word into a script, so its author meant an argv.
    Listed,
    /// A script by itself. Its arguments are not known, and unless it has a `#!` line the shell in
    /// `argv` is our assumption.
    Typed,
}

impl Invocation {
    pub fn new(argv: Vec<Text>) -> Self {
        Self { argv, ..Self::default() }
    }

    /// The argv with the file that is executed in first place.
    pub fn executed(&self) -> Vec<Text> {
        let name = usize::from(self.program.is_some());
        self.program.iter().chain(self.argv.iter().skip(name)).cloned().collect()
    }

    /// The words that come before a script for the default shell.
    pub fn sh_c() -> Vec<Text> {
        vec!["/bin/sh".into(), "-c".into()]
    }

    /// `shell -c script`.
    pub fn through(shell: impl Into<Text>, script: Text) -> Self {
        Self::new(vec![shell.into(), Text::from("-c"), script])
    }
}

/// A command's share of a script. Commands that hold the same `Rc` run in one shell, so variables
/// and even an `if` carry from one to the next.
#[derive(Clone, Debug)]
pub struct Script {
    pub text: Rc<Text>,
    pub part: Range<usize>,
}

impl Script {
    pub fn whole(text: Text) -> Self {
        Self { part: 0..text.len(), text: Rc::new(text) }
    }

    pub fn own_text(&self) -> Text {
        self.text.slice(self.part.clone())
    }
}

/// One line of the layer-by-layer account.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    pub name: &'static str,
    /// What the layer did to this text, with code between backticks.
    pub account: Cow<'static, str>,
}

/// Where a command runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Terminal,
    Container,
    Boot,
    Node,
    TerraformHost,
    Remote,
    Build,
    Runner,
}

impl Place {
    /// Nobody logs in there, so nothing sets `SHELL`.
    pub(crate) fn has_no_login(self) -> bool {
        matches!(self, Self::Container | Self::Build | Self::Boot)
    }

    pub fn phrase(self) -> &'static str {
        match self {
            Self::Terminal => "where you type it",
            Self::Container => "in the container",
            Self::Boot => "on the node, as it boots",
            Self::Node => "on the node",
            Self::TerraformHost => "on the machine that runs Terraform",
            Self::Remote => "on the remote machine, over SSH",
            Self::Build => "while the image is built",
            Self::Runner => "on the CI runner",
        }
    }
}
