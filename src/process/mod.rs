//! What a command starts: shells, wrappers, and the programs behind them.

mod shell;
mod shell_argv;
mod sole;
mod tracer;
mod wrappers;

use std::ops::Range;
use std::rc::Rc;

pub use shell::is_builtin;
pub use shell_argv::{ShellArgv, ShellInput};
pub use sole::split_plain;
pub use tracer::{Allowance, Tracer};
pub use wrappers::ContainerRun;

use crate::command::{Basis, Environment, Host, System};
use crate::syntax::shell::feature::{self, Feature};
use crate::syntax::shell::{Dialect, Parsed};
use crate::text::{Span, Text};

#[cfg(split)]
pub fn install() {
    shell::install();
    wrappers::install();
}

/// One step of a run, with what it starts in turn.
#[derive(Clone, Debug, Default)]
pub struct Process {
    pub argv: Vec<Text>,
    pub kind: Kind,
    pub link: Link,
    /// It is in a branch or a loop that the text does not decide.
    pub conditional: bool,
    /// Opened by the shell that starts it, not by the process.
    pub redirects: Vec<Redirect>,
    pub context: Rc<Context>,
    /// Where its children run, if not beside it.
    pub boundary: Option<Boundary>,
    /// A sentence to show above its children: where its shell stops, or what is not modelled.
    pub note: Option<String>,
    pub children: Vec<Process>,
    /// Its shell stops before it gets here. It is shown to say what was meant.
    pub unreached: bool,
    pub starter: Starter,
    /// The script that it runs, where its children come from one.
    pub script: Option<Rc<ScriptRun>>,
    /// The pasted line that it is the only command of, where it stands as the root.
    pub typed_in: Option<Rc<ScriptRun>>,
}

impl Process {
    /// The program's name without its directory. It is empty where it is not known.
    pub fn name(&self) -> &str {
        program_name(&self.argv)
    }

    /// Whether its script is made to go on without the feature: it looks at its shell first, or tries
    /// the option where failing does no harm.
    pub fn does_without(&self, feature: &Feature) -> bool {
        let looks = self.script.as_ref().is_some_and(|run| run.looks_at_its_shell);
        looks || (*feature == feature::PIPEFAIL && self.note.is_none())
    }

    /// The `-E` of a `sudo` that is asked to keep the whole environment.
    pub fn sudo_keeping_environment(&self) -> Option<&Text> {
        if self.name() != "sudo" {
            return None;
        }
        let own = self.children.first().map_or(0, |child| child.argv.len());
        let options = self.argv.get(1..self.argv.len().checked_sub(own)?)?;
        options.iter().find(|word| {
            let letters = word.as_str().strip_prefix('-').unwrap_or_default();
            let flags = letters.trim_start_matches(['A', 'b', 'H', 'k', 'n', 'S', 's']);
            letters == "-preserve-env" || flags.starts_with('E')
        })
    }

    /// This process and all that it starts, in source order.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Process)) {
        visit(self);
        self.children.iter().for_each(|child| child.walk(visit));
    }
}

fn program_name(argv: &[Text]) -> &str {
    let path = argv.first().map_or("", Text::as_str);
    let name = &path[path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)..];
    if !name.is_ascii() && name.contains(crate::text::HOLE) { "" } else { name }
}

/// What lies between a wrapper and the programs that it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boundary {
    User,
    Container,
    Namespaces,
    Root,
    Remote,
}

impl Boundary {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::User => "as another user",
            Self::Container => "in the container",
            Self::Namespaces => "in the target's namespaces",
            Self::Root => "in the new root",
            Self::Remote => "on the remote host",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub enum Starter {
    #[default]
    Tool,
    Shell(Site),
    /// With the index in the wrapper's argv at which this argv begins, if it is a plain tail of it.
    Wrapper(Option<usize>),
}

/// Where a command stands in a script.
#[derive(Clone, Debug)]
pub struct Site {
    pub script: Rc<Text>,
    /// The word that each argument came from.
    pub words: Vec<Range<usize>>,
    /// The offset in the outermost script of the statement that led here.
    pub at: usize,
    pub heed: Heed,
}

/// What a shell does about a command that fails. An option that may be on counts as on.
#[derive(Clone, Copy, Debug)]
pub struct Heed {
    pub has_errexit: bool,
    pub has_pipefail: bool,
    /// Its status is a condition.
    pub is_tested: bool,
    /// It is run for its output, inside `$( )`.
    pub is_substituted: bool,
}

/// A script, as one shell read it.
pub struct ScriptRun {
    pub dialect: Dialect,
    /// The shell was asked for as `sh`, so its dialect is that of the host's `/bin/sh`.
    pub is_sh: bool,
    pub host: Host,
    /// It asks whether it is in bash.
    pub looks_at_its_shell: bool,
    pub text: Rc<Text>,
    pub parsed: Parsed,
    /// By [`Incident::at`].
    pub incidents: Vec<Incident>,
}

impl ScriptRun {
    /// Whether the shell that read it has the feature.
    pub fn has(&self, feature: &Feature) -> bool {
        let is_old_bash =
            self.is_sh && self.host.system() == System::MacOs && self.dialect == Dialect::Bash;
        // macOS has bash 3.2, which as `sh` also prints the options of `echo`.
        let later = [
            &feature::PIPE_BOTH,
            &feature::FALL_THROUGH,
            &feature::PROCESS_SUBSTITUTION,
            &feature::SUBSTITUTED_TARGET,
            &feature::ECHO_OPTION,
            &feature::WAIT_ANY,
        ];
        self.host.shell_has(self.dialect, feature) && !(is_old_bash && later.contains(&feature))
    }

    /// Whether it uses what the `/bin/sh` of its own image or runner has, and another may lack.
    pub fn relies_on_its_image(&self) -> bool {
        let is_named = matches!(self.host.basis, Basis::Image | Basis::RunnerLabel);
        let works = |incident: &Incident| match incident.kind {
            IncidentKind::Bashism(feature, _) => self.has(feature),
            _ => false,
        };
        self.is_sh && is_named && !self.host.sh_is_chosen && self.incidents.iter().any(works)
    }
}

impl std::fmt::Debug for ScriptRun {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.text.fmt(formatter)
    }
}

/// Something in a script that a rule may want to report.
pub struct Incident {
    /// As [`Site::at`].
    pub at: usize,
    pub span: Span,
    pub kind: IncidentKind,
}

pub enum IncidentKind {
    /// With the text that uses the feature.
    Bashism(&'static Feature, Text),
    Syntax {
        message: String,
        printed: String,
        is_open_quote: bool,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A program, or a builtin such as `echo` that is also one.
    #[default]
    Program,
    /// It only acts on the shell: `cd`, `set`, `eval`.
    Builtin,
    Function,
}

/// How a process is joined to the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Link {
    #[default]
    Then,
    Pipe,
    And,
    Or,
    /// Its output becomes part of the command before it.
    Substitution,
}

#[derive(Clone, Debug)]
pub struct Redirect {
    /// With its descriptor: `>`, `2>>`, `<<`.
    pub operator: Text,
    /// A file, a descriptor, or a heredoc's body.
    pub target: Text,
    /// Where the target's word ends in [`Site::script`].
    pub end: usize,
}

/// What a process inherits, as far as the text sets it.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub env: Environment,
    pub cwd: Option<Text>,
    /// Code that is not in the paste may have added to `env`.
    pub incomplete: bool,
}
