//! One module a tool, each with its reader, its writers and the faults that only it has.

mod ansible;
mod argv;
mod cloud_build;
mod cloud_init;
mod cloudformation;
mod cluster_api;
mod compose;
mod crontab;
mod dockerfile;
mod github_actions;
mod gitlab_ci;
mod jenkins;
mod joining;
mod kubernetes;
mod make;
mod nomad;
mod npm;
#[cfg(split)]
pub mod outline;
mod packer;
mod puppet;
mod salt;
mod shell;
mod systemd;
mod terraform;

use crate::command::{Draft, Job, Place, Reading, Rule};
use crate::deferred::Deferred;
use crate::syntax::Language;
use crate::text::{Text, listed};
use crate::{deferred, rules};

macro_rules! registry {
    ($($module:ident),* $(,)?) => {
                pub static WHOLE_TOOLS: &[&Tool] = &[$(&$module::TOOL),*];

        /// Every tool. Menus follow this order, and so do ties in detection.
        #[cfg(not(split))]
        pub static TOOLS: &[&Tool] = WHOLE_TOOLS;
        #[cfg(split)]
        pub static TOOLS: &[&Tool] = &[$(outline::outline!($module::TOOL)),*];
    };
}

registry![
    shell,
    argv,
    kubernetes,
    cloud_init,
    cluster_api,
    terraform,
    puppet,
    ansible,
    compose,
    dockerfile,
    systemd,
    github_actions,
    gitlab_ci,
    crontab,
    make,
    jenkins,
    salt,
    npm,
    packer,
    nomad,
    cloudformation,
    cloud_build,
];

pub struct Tool {
    pub id: &'static str,
    pub name: &'static str,
    pub language: Language,
    /// What the model rests on: "checked against Puppet 7.23", "from the kubelet's source".
    pub evidence: &'static str,
    /// Runs on every keystroke and on broken text, so it scans and does not parse.
    detect: fn(&str) -> Likeness,
    pub signs: Signs,
    /// Reads one document.
    pub read: fn(&Text, &mut Reading<'_>),
    /// The first target of each format id is that format's default.
    pub targets: &'static [Target],
    /// The rules that are defined in the tool's own module.
    pub rules: &'static [&'static Rule],
}

/// What marks a format out, besides what `detect` sees. Lists of words are separated by spaces.
#[derive(Clone, Copy)]
pub struct Signs {
    /// Extensions, or whole file names, that only this format has. They are in lower case.
    pub extensions: &'static str,
    /// Parts of a path that say whose a file is, where its text fits several tools.
    pub paths: &'static str,
    /// The YAML keys that hold a command in any file, for finding those that were not read.
    pub command_keys: &'static str,
    /// The keys that hold one only in this format.
    pub own_keys: &'static str,
    /// Keys that hold a command in other formats, and something else in this one.
    pub other_keys: &'static str,
    /// How a line that holds a command starts, in a format that is not YAML.
    pub command_lines: &'static [&'static str],
    /// The formats whose text can stand inside this one's, and which it therefore outranks.
    pub holds: &'static str,
    /// `{{` means something of its own here, so it is no sign of a template around the text.
    pub has_own_braces: bool,
    /// It is written in JSON as well as in its own language.
    pub has_json_form: bool,
    /// Whether a text that fits other formats just as well is first taken for this one.
    pub wins_tie: fn(&str) -> bool,
}

impl Signs {
    const NONE: Self = Self {
        extensions: "",
        paths: "",
        command_keys: "",
        own_keys: "",
        other_keys: "",
        command_lines: &[],
        holds: "",
        has_own_braces: false,
        has_json_form: false,
        wins_tie: |_| false,
    };
}

impl Tool {
    /// How much `text` looks like this format, and not like one that holds it.
    pub fn likeness(&self, text: &str) -> Likeness {
        let own = (self.detect)(text);
        let is_held_by = |outer: &&Tool| {
            listed(outer.signs.holds, self.id) && (outer.detect)(text) >= own.max(Likeness::Likely)
        };
        if own == Likeness::No || TOOLS.iter().any(is_held_by) { Likeness::No } else { own }
    }
}

/// How much a text looks like a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    No,
    /// Any text could be this.
    Fallback,
    /// It fits, and fits other formats too: a bare `command:`.
    Possible,
    /// It has a key that is this format's own: `runcmd:`.
    Likely,
    /// It says so: `#cloud-config`, or `apiVersion:` with `kind:`, at the top level.
    Certain,
}

/// One way to write a command: a variant on a card.
#[derive(Clone, Copy)]
pub struct Target {
    /// The format id that `convert --to` takes.
    pub format: &'static str,
    /// Unique within the format. Permalinks store it, so it never changes.
    pub variant: &'static str,
    /// For the card's menu.
    pub title: &'static str,
    /// The card's heading. Targets with the same one share a card.
    pub card: &'static str,
    pub place: Place,
    pub write: fn(&Job) -> Drafts,
}

/// Texts from the most readable to the most escaped, or why the format cannot hold the job. Each is
/// read back and the first faithful one is shown, so a draft may be optimistic.
pub type Drafts = Result<Vec<Draft>, String>;

impl Target {
    /// Another way to write the same format, on the same card.
    const fn variant(
        &self,
        variant: &'static str,
        title: &'static str,
        write: fn(&Job) -> Drafts,
    ) -> Self {
        Self { variant, title, write, ..*self }
    }

    /// Itself, once its writer has arrived.
    pub fn with_writer(&'static self) -> Option<&'static Self> {
        #[cfg(split)]
        return outline::with_writer(self);
        #[cfg(not(split))]
        Some(self)
    }

    /// Whether it can write a line for Windows. No other target is given one.
    pub fn has_windows(&self) -> bool {
        self.format == "ansible"
    }

    /// `format/variant`.
    pub fn id(&self) -> String {
        format!("{}/{}", self.format, self.variant)
    }
}

/// The cards of the first screen. Any other card is under "More tools".
pub const MAIN_CARDS: [&str; 4] = ["YAML", "HCL heredoc", "Puppet", "Ansible"];

pub fn targets() -> impl Iterator<Item = &'static Target> + Clone {
    TOOLS.iter().flat_map(|tool| tool.targets)
}

/// The tool that reads a format id.
pub fn tool(format: &str) -> Option<&'static Tool> {
    let reads = |tool: &&Tool| {
        tool.id == format || tool.targets.iter().any(|target| target.format == format)
    };
    TOOLS.iter().copied().find(reads)
}

/// The target for `format/variant`, or the default one for `format`.
pub fn target(id: &str) -> Option<&'static Target> {
    let (format, variant) = id.split_once('/').map_or((id, None), |(a, b)| (a, Some(b)));
    targets().find(|target| target.format == format && variant.is_none_or(|v| v == target.variant))
}

/// A card's variant until the user picks one: the first that runs where the source does.
pub fn default_target(card: &str, place: Place) -> Option<&'static Target> {
    let on_card = || targets().filter(|target| target.card == card);
    on_card().find(|target| target.place == place).or_else(|| on_card().next())
}

impl PartialEq for Tool {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        (self.format, self.variant) == (other.format, other.variant)
    }
}

deferred!(pub AllRules: fn() -> Vec<&'static Rule> = || {
    rules::all().chain(WHOLE_TOOLS.iter().flat_map(|tool| tool.rules).copied()).collect()
});

/// Every rule there is.
pub fn all_rules() -> impl Iterator<Item = &'static Rule> {
    AllRules::get().map(|all| all()).unwrap_or_default().into_iter()
}
