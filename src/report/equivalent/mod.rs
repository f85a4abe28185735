//! Writing a command in another format, and reading it back to see what it runs.

mod caveats;
mod compare;
mod jobs;

use super::{Analysis, Report, Traced};
use crate::command::{Job, Options, Variable};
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
            Self::SameIfPlain(names) if names.len() == 1 => {
                format!("Same if {} is one plain word", listed(names))
            }
            Self::SameIfPlain(names) => {
                format!("Same if {} are each one plain word", listed(names))
            }
            Self::Differs(how) => format!("Differs: {how}"),
            Self::Unwritable(why) => format!("Cannot be written: {why}"),
        }
    }
}

fn listed(names: &[String]) -> String {
    const MOST: usize = 4;
    let more = if names.len() > MOST {
        format!(" and {} more", names.len() - MOST)
    } else {
        String::new()
    };
    format!("`{}`{more}", names[..names.len().min(MOST)].join("`, `"))
}

impl Report {
    /// `commands[command]` as `target` writes it; with `whole`, as a complete file.
    pub fn equivalent(&self, command: usize, target: &'static Target, whole: bool) -> Equivalent {
        let source = &self.commands[command];
        let writing = Writing { target, whole, options: &self.options, variables: &self.variables };
        self.keeping_variables(command, &writing).unwrap_or_else(|| writing.best(source).0)
    }

    /// The user's values change the argv on a card, and leave the variables in its text.
    fn keeping_variables(&self, command: usize, writing: &Writing<'_>) -> Option<Equivalent> {
        self.variables.iter().find(|variable| self.options.values.contains_key(&variable.name))?;
        let options = Options { values: Default::default(), ..self.options.clone() };
        let (report, index) = self.reread_command(command, &options)?;
        let (unfilled, job) =
            Writing { options: &options, ..*writing }.best(report.commands.get(index)?);
        let filled = writing.judge(&self.commands[command], &job?, unfilled.text, false).0;
        filled.verdict.is_faithful().then_some(filled)
    }
}

#[derive(Clone, Copy)]
struct Writing<'a> {
    target: &'static Target,
    whole: bool,
    options: &'a Options,
    variables: &'a [Variable],
}

impl Writing<'_> {
    /// The best draft of the simplest job that has a faithful one.
    fn best(&self, source: &Traced) -> (Equivalent, Option<Job>) {
        let unwritable = |why: String| Equivalent {
            target: self.target,
            text: String::new(),
            read_back: None,
            verdict: Verdict::Unwritable(why),
            caveats: Vec::new(),
        };
        let jobs = match jobs::jobs(source, self.whole) {
            Ok(jobs) => jobs,
            Err(why) => return (unwritable(why), None),
        };
        let mut best = (unwritable(String::new()), None, usize::MAX);
        for job in jobs {
            let drafts = (self.target.write)(&job).unwrap_or_else(|why| {
                if best.0.verdict == Verdict::Unwritable(String::new()) {
                    best.0.verdict = Verdict::Unwritable(why);
                }
                Vec::new()
            });
            for draft in drafts {
                let (equivalent, flaws) = self.judge(source, &job, draft, true);
                if flaws < best.2 {
                    best = (equivalent, Some(job.clone()), flaws);
                }
                if flaws == 0 {
                    break;
                }
            }
            if best.0.verdict.is_faithful() {
                break;
            }
        }
        (best.0, best.1)
    }

    /// Reads `text` back. The number ranks drafts: it is zero for one that loses nothing.
    fn judge(
        &self,
        source: &Traced,
        job: &Job,
        text: String,
        verbatim: bool,
    ) -> (Equivalent, usize) {
        let read =
            |tool| Analysis::of_text(&text, Text::source(&text), tool, self.options).commands();
        let read_back =
            tools::tool(self.target.format).and_then(|tool| read(tool).into_iter().next());
        let (verdict, lost) = match &read_back {
            Some(written) => (
                compare::verdict(source, written, verbatim.then_some(job)),
                compare::lost_context(source, written),
            ),
            None => (Verdict::Differs("it does not read back as a command".to_owned()), Vec::new()),
        };
        let flaws = lost.len()
            + match verdict {
                Verdict::SameArgv | Verdict::SamePrograms(_) => 0,
                Verdict::SameIfPlain(_) => 10,
                _ => 100 + usize::from(read_back.as_ref().and_then(Traced::argv).is_none()) * 10,
            };
        let caveats = [lost, caveats::caveats(source, job, &text, self)].concat();
        (Equivalent { target: self.target, text, read_back, verdict, caveats }, flaws)
    }
}
