//! What a command starts: shells, wrappers, and the programs behind them.

use std::rc::Rc;

use crate::command::Environment;
use crate::text::Text;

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
    /// Where its children run, if not beside it: "as another user", "on the remote host".
    pub boundary: Option<&'static str>,
    /// A sentence to show above its children: where its shell stops, or what is not modelled.
    pub note: Option<String>,
    pub children: Vec<Process>,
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
}

/// What a process inherits, as far as the text sets it.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub env: Environment,
    pub cwd: Option<Text>,
}
