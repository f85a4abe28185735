//! Writing a command in another format, and reading it back to see what it runs.

use super::{Analysis, Report, Traced};
use crate::command::{Body, Job};
use crate::text::Text;
use crate::tools::{self, Target};

pub struct Equivalent {
    pub target: &'static Target,
    /// Empty where it cannot be written.
    pub text: String,
    /// What the target's own reader makes of `text`. Its spans are offsets into `text`.
    pub read_back: Option<Traced>,
    pub verdict: Verdict,
    /// Sentences on what does not carry over, and on placeholders to fill in.
    pub caveats: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    SameArgv,
    /// How they are reached: "through a shell".
    SamePrograms(&'static str),
    /// The names of the values that must each be one plain word.
    SameIfPlain(Vec<String>),
    Differs(String),
    Unwritable(String),
}

impl Verdict {
    pub fn is_faithful(&self) -> bool {
        !matches!(self, Self::Differs(_) | Self::Unwritable(_))
    }

    /// With code between backticks.
    pub fn sentence(&self) -> String {
        match self {
            Self::SameArgv => "Same argv".to_owned(),
            Self::SamePrograms(how) => format!("Same programs, {how}"),
            Self::SameIfPlain(names) => {
                format!("Same if `{}` is one plain word", names.join("`, `"))
            }
            Self::Differs(how) => format!("Differs: {how}"),
            Self::Unwritable(why) => format!("Cannot be written: {why}"),
        }
    }
}

impl Report {
    /// `commands[command]` as `target` writes it; with `whole`, as a complete file.
    pub fn equivalent(&self, command: usize, target: &'static Target, whole: bool) -> Equivalent {
        let source = &self.commands[command].command;
        let invocation = source.invocations.first().cloned().unwrap_or_default();
        let body = Body::Argv(invocation.argv);
        let job = Job {
            label: source.label.clone(),
            place: source.place,
            body,
            env: invocation.env,
            cwd: invocation.cwd,
            whole,
        };
        let text = (target.write)(&job).unwrap_or_default().into_iter().next().unwrap_or_default();
        let read_back = tools::tool(target.format).and_then(|tool| {
            Analysis::of_text(&text, Text::source(&text), tool, &self.options)
                .finish()
                .commands
                .pop()
        });
        Equivalent {
            target,
            text,
            read_back,
            verdict: Verdict::Differs("not compared".into()),
            caveats: Vec::new(),
        }
    }
}
