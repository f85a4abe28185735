//! Programs whose job is to start another: `env`, `sudo`, `ssh`, `docker exec`.

mod container;
mod later;
mod operand;
mod options;
mod special;
mod table;

use std::rc::Rc;
use std::sync::LazyLock;

pub use container::ContainerRun;
#[cfg(split)]
pub use later::install;
use options::Call;
use table::{WRAPPERS, Wrapper};

use super::{Context, Kind, Process};
use crate::command::Host;
use crate::process::Boundary;
use crate::text::{Set, Text, listed};

/// What a wrapper does.
pub(super) struct Plan {
    pub starts: Vec<Start>,
    pub context: Rc<Context>,
    pub boundary: Option<Boundary>,
    pub passes_stdin: bool,
    /// It may start them many times, or not at all.
    pub repeats: bool,
    pub note: Option<String>,
    /// Where its children run.
    pub host: Host,
}

pub(super) enum Start {
    /// With the index in the wrapper's own argv at which it begins, if it is a plain tail of that.
    Argv(Vec<Text>, Option<usize>),
    /// A script for `sh -c`.
    Sh(Text),
    /// A script for a user's own shell, with `$0` and its arguments. Without one it reads its input.
    Login(Option<Text>, Vec<Text>),
    /// A script for `$SHELL -c`.
    ShellVariable(Text),
}

/// The wrapper, and its argv read as far as its subcommand.
fn find(process: &Process) -> Option<(&'static Wrapper, Call<'_>)> {
    static NAMES: LazyLock<Set<&str>> =
        LazyLock::new(|| WRAPPERS.iter().flat_map(|wrapper| wrapper.names.split(' ')).collect());
    let name = NAMES.get(process.name())?;
    let named = |wrapper: &&Wrapper| listed(wrapper.names, name);
    let usable = |wrapper: &&Wrapper| wrapper.builtin == (process.kind == Kind::Builtin);
    WRAPPERS
        .iter()
        .filter(named)
        .filter(usable)
        .find_map(|wrapper| Some((wrapper, Call::begin(wrapper, &process.argv)?)))
}

pub(super) fn plan(process: &Process, host: Host) -> Option<Plan> {
    let (wrapper, begun) = find(process)?;
    let start = begun.rest;
    let context = if wrapper.fresh_context { Rc::default() } else { process.context.clone() };
    let is_elsewhere = !matches!(wrapper.boundary, None | Some(Boundary::User));
    let mut plan = Plan {
        starts: Vec::new(),
        context,
        boundary: wrapper.boundary,
        passes_stdin: true,
        repeats: false,
        note: None,
        host: if is_elsewhere { Host::default() } else { host },
    };
    match begun.finish(wrapper) {
        Ok(call) if call.has(wrapper.inert) || call.has("--help --version") => {}
        Ok(call) => (wrapper.plan)(&call, &mut plan),
        Err(word) => {
            let advice = if word.only_hole().is_some() {
                " Give it a value to follow the command."
            } else {
                ""
            };
            plan.note =
                Some(format!("Where its command begins depends on `{}`.{advice}", word.written()));
            let rest = special::supplied(Text::join(&process.argv[start..], " ")).splitting();
            plan.starts.push(Start::Argv(vec![Text::hole(rest)], None));
        }
    }
    plan.boundary.take_if(|_| plan.starts.is_empty());
    Some(plan)
}

impl Plan {
    /// Starts the wrapper's argv from `index` on.
    fn start_tail(&mut self, call: &Call<'_>, index: usize) {
        let tail = call.argv.get(index..).filter(|tail| !tail.is_empty());
        self.starts.extend(tail.map(|tail| Start::Argv(tail.to_vec(), Some(index))));
    }

    fn context_mut(&mut self) -> &mut Context {
        Rc::make_mut(&mut self.context)
    }

    fn unset(&mut self, name: &str) {
        self.context_mut().env.retain(|(known, _)| known != name);
    }

    /// Takes `NAME=value`, and says whether the word was that.
    fn assign(&mut self, word: &Text) -> bool {
        let Some((name, _)) = word.as_str().split_once('=') else { return false };
        self.unset(name);
        self.context_mut().env.push((name.to_owned(), word.after(name.len() + 1)));
        true
    }

    /// Takes the assignments that the command begins with, and gives the index after them.
    fn assign_leading(&mut self, call: &Call<'_>, from: usize) -> usize {
        from + call.argv.iter().skip(from).take_while(|word| self.assign(word)).count()
    }

    fn change_directory(&mut self, directory: Option<&Text>) {
        if let Some(directory) = directory {
            self.context_mut().cwd = Some(directory.clone());
        }
    }
}
