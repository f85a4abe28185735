//! Writing a unit or a command in another format, and reading it back to see what it runs.

mod all;
mod bodies;
mod caveats;
mod compare;
mod containers;
mod jobs;
mod keys;
mod pods;
mod source;
mod turns;
mod variables;
mod verdict;
mod windows;

pub use source::Selection;
pub use verdict::Verdict;

use super::{Analysis, Report, Traced};
use crate::command::{Draft, Job, Options, Place, Role, Setting};
use crate::text::{Hole, Set, Text};
use crate::toolkit::lower::{Account, lower};
use crate::tools::{self, Drafts, Target};
use pods::Pods;
use source::Source;

pub struct Equivalent {
    pub target: &'static Target,
    /// Empty where it cannot be written.
    pub text: String,
    /// What the target's own reader makes of its main command. Its spans are offsets into `text`.
    pub read_back: Option<Traced>,
    pub verdict: Verdict,
    /// Sentences on what will be different, and on what is left to do.
    pub caveats: Vec<String>,
    /// Each key of the source is in one of these two.
    pub carried: Vec<String>,
    pub dropped: Vec<String>,
    /// It has the other containers of the source's pod too, and its verdict covers them all.
    holds_neighbours: bool,
}

impl Report {
    /// The selection as `target` writes it; with `whole`, as a complete file.
    pub fn equivalent(
        &self,
        selection: Selection,
        target: &'static Target,
        whole: bool,
    ) -> Option<Equivalent> {
        let unit = &self.commands.get(selection.command())?.command.unit;
        if target.place == Place::Container
            && pods::has_more(unit, whole)
            && let Some(options) = self.options_in_full()
            && let Some((report, index)) = self.reread_command(selection.command(), &options)
        {
            return report.equivalent(selection.at(index), target, whole);
        }
        let writing = Writing { target, whole, options: &self.options, naming: None };
        self.written(selection, &writing, &writing.pods(self))
    }

    /// The options under which containers are read in full, unless they have been.
    fn options_in_full(&self) -> Option<Options> {
        let in_full = || Options { reads_containers_in_full: true, ..self.options.clone() };
        (!self.options.reads_containers_in_full).then(in_full)
    }

    fn written<'a>(
        &'a self,
        selection: Selection,
        writing: &Writing<'_>,
        pods: &Pods<'a>,
    ) -> Option<Equivalent> {
        let target = writing.target;
        let source = self.source(selection, target, pods)?;
        let started = containers::started_by(&source, target, &self.options);
        if let Some((main, parts)) = started.split_first() {
            return Some(writing.equivalent(&Source::container(self, main, parts)));
        }
        if let Some(equivalent) = self.keeping_variables(selection, &source, writing) {
            return Some(equivalent);
        }
        Some(writing.equivalent(&source))
    }

    fn source<'a>(
        &'a self,
        selection: Selection,
        target: &Target,
        pods: &Pods<'a>,
    ) -> Option<Source<'a>> {
        let source = Source::of(self, selection)?;
        if target.place != Place::Container {
            return Some(source);
        }
        let source = source.for_container(self, selection);
        Some(match selection {
            Selection::Unit(_) => pods.complete(source),
            Selection::Command(_) => source,
        })
    }

    /// The user's values change the argv on a card, and leave the variables in its text.
    fn keeping_variables(
        &self,
        selection: Selection,
        source: &Source<'_>,
        writing: &Writing<'_>,
    ) -> Option<Equivalent> {
        self.variables.iter().find(|variable| self.options.values.contains_key(&variable.name))?;
        let options = Options { values: Default::default(), ..self.options.clone() };
        let (report, index) = self.reread_command(selection.command(), &options)?;
        let unfilled =
            report.source(selection.at(index), writing.target, &writing.pods(&report))?;
        let best = Writing { options: &options, ..*writing }.best(&unfilled).ok()?;
        let filled = writing.judge(source, &best.job, &best.draft, false).equivalent;
        filled.verdict.is_faithful().then_some(filled)
    }
}

#[derive(Clone, Copy)]
struct Writing<'a> {
    target: &'static Target,
    whole: bool,
    options: &'a Options,
    /// For one of several units that share a file.
    naming: Option<&'a all::Naming<'a>>,
}

struct Judged {
    equivalent: Equivalent,
    /// Ranks the drafts of a job. It is zero for one that no other could better.
    flaws: usize,
}

/// How a draft that starts the source's programs compares with it otherwise.
struct Assessment {
    manner: Option<&'static str>,
    account: keys::Account,
    caveats: caveats::Caveats,
    flaws: usize,
}

/// How a draft starts something else.
struct Difference {
    how: String,
    flaws: usize,
}

struct Best {
    job: Job,
    draft: Draft,
    judged: Judged,
}

const FRAGILE: usize = 10;
const DIFFERENT: usize = 100;
const REFUSED: usize = 110;

impl Writing<'_> {
    /// The pods that are to be kept together.
    fn pods<'a>(&self, report: &'a Report) -> Pods<'a> {
        if self.whole && self.target.place == Place::Container {
            return Pods::of(report);
        }
        Pods::default()
    }

    fn equivalent(&self, source: &Source<'_>) -> Equivalent {
        match self.best(source) {
            Ok(best) => best.judged.equivalent,
            Err(why) => self.unfaithful(source, String::new(), Verdict::Unwritable(why)),
        }
    }

    /// The best draft of the simplest job that has a faithful one, or why there is no draft.
    fn best(&self, source: &Source<'_>) -> Result<Best, String> {
        let mut best: Option<Best> = None;
        let mut obstacle = None;
        for mut job in jobs::jobs(source, self.whole)? {
            self.naming.inspect(|naming| naming.tell_apart(&mut job));
            job.is_home = tools::tool(self.target.format) == Some(source.main().tool);
            let drafts = self.write(source, &job).unwrap_or_else(|why| {
                obstacle.get_or_insert(why);
                Vec::new()
            });
            for draft in drafts {
                let judged = self.judge(source, &job, &draft, true);
                let flaws = judged.flaws;
                if best.as_ref().is_none_or(|best| flaws < best.judged.flaws) {
                    best = Some(Best { job: job.clone(), draft, judged });
                }
                if flaws == 0 {
                    break;
                }
            }
            if best.as_ref().is_some_and(|best| best.judged.flaws < DIFFERENT) {
                break;
            }
        }
        best.ok_or(obstacle.unwrap_or("it has no way to pass a secret on".to_owned()))
    }

    /// The drafts that keep the job's defaults, and leave no secret to be typed in.
    fn write(&self, source: &Source<'_>, job: &Job) -> Drafts {
        if job.windows().is_some() && !self.target.has_windows() {
            return Err("its line is for Windows, and is carried only to Ansible".to_owned());
        }
        // No field of a container or of a build says whether or how often a command runs.
        let is_in_image = matches!(self.target.place, Place::Container | Place::Build);
        let mut drafts = if is_in_image && !source.is_container {
            let native = [Setting::Directory, Setting::Environment];
            (self.target.write)(&lower(job, &native, Account::Fixed))?
        } else {
            (self.target.write)(job)?
        };
        let texts = job.texts();
        let holes = texts.iter().flat_map(Text::holes);
        let secrets: Vec<&Hole> = holes.filter(|hole| variables::is_secret(hole)).collect();
        drafts.retain(|draft| {
            let shows_secret = !secrets.is_empty()
                && !caveats::placeholders(&secrets, &caveats::identifiers(&draft.text)).is_empty();
            (draft.keeps_defaults || job.defaults.is_empty()) && !shows_secret
        });
        Ok(drafts)
    }

    fn read_back(&self, job: &Job, draft: &Draft) -> Vec<Traced> {
        let Some(tool) = tools::tool(self.target.format) else { return Vec::new() };
        let mut options = Options { reads_containers_in_full: false, ..self.options.clone() };
        options.holds_handlers = false;
        options.reads_windows_tasks = job.windows().is_some();
        if self.target.place == Place::Container && job.host.lacks_bash() {
            options.sh = Some(job.host.sh);
        }
        for (name, value) in &draft.read_with {
            options.values.entry(name.clone()).or_insert_with(|| value.clone());
        }
        for (old, new) in &draft.renamed {
            if let Some(value) = self.options.values.get(old) {
                options.values.insert(new.clone(), value.clone());
            }
        }
        Analysis::of_text(&draft.text, Text::source(&draft.text), tool, &options).commands()
    }

    /// `verbatim`: the job's script has to arrive word for word.
    fn judge(&self, source: &Source<'_>, job: &Job, draft: &Draft, verbatim: bool) -> Judged {
        let mut written = self.read_back(job, draft);
        let mut of_neighbours = Vec::new();
        let neighbours = source.neighbours.iter().zip(&job.neighbours).zip(&draft.neighbours);
        for ((source, job), own) in neighbours {
            let is_named = |traced: &mut Traced| {
                let title = traced.command.unit.settings.title.as_ref();
                title.is_some_and(|title| title.as_str() == own.container_name)
            };
            let written: Vec<Traced> = written.extract_if(.., is_named).collect();
            let renamed = [&own.renamed[..], &draft.renamed].concat();
            let own = Draft { text: draft.text.clone(), renamed, ..own.clone() };
            of_neighbours.push(assess(source, job, &own, &written, verbatim));
        }
        let own = assess(source, job, draft, &written, verbatim);
        let all = of_neighbours.into_iter().fold(own, |all, next| Ok(all?.merged(next?)));
        let mut judged = match all {
            Ok(assessment) => self.faithful(draft, assessment),
            Err(Difference { how, flaws }) => Judged {
                equivalent: self.unfaithful(source, draft.text.clone(), Verdict::Differs(how)),
                flaws,
            },
        };
        let main = running(source, draft, &written).pop();
        judged.equivalent.read_back = main.map(|main| written.swap_remove(main));
        judged
    }

    fn faithful(&self, draft: &Draft, assessment: Assessment) -> Judged {
        let Assessment { manner, account, caveats, flaws } = assessment;
        let assumptions = Vec::from_iter(Set::from_iter(caveats.assumptions));
        let notes = Set::from_iter(caveats.notes);
        let dropped = account.dropped_names();
        let mut caveats = account.sentences();
        let verdict = if !dropped.is_empty() {
            caveats.extend(
                assumptions.iter().map(|clause| format!("The rest is the same if {clause}.")),
            );
            Verdict::Partial(manner, dropped.clone())
        } else if !assumptions.is_empty() {
            Verdict::Conditional(assumptions)
        } else {
            Verdict::Same(manner)
        };
        caveats.extend(notes);
        let equivalent = Equivalent {
            target: self.target,
            text: draft.text.clone(),
            read_back: None,
            verdict,
            caveats,
            carried: account.carried,
            dropped,
            holds_neighbours: !draft.neighbours.is_empty(),
        };
        Judged { equivalent, flaws }
    }

    /// What does not run the same programs carries nothing.
    fn unfaithful(&self, source: &Source<'_>, text: String, verdict: Verdict) -> Equivalent {
        Equivalent {
            target: self.target,
            text,
            read_back: None,
            verdict,
            caveats: Vec::new(),
            carried: Vec::new(),
            dropped: source.unit().keys.iter().map(|key| key.name.clone()).collect(),
            holds_neighbours: false,
        }
    }
}

/// Compares one unit with the commands that were read back for it.
fn assess(
    source: &Source<'_>,
    job: &Job,
    draft: &Draft,
    written: &[Traced],
    verbatim: bool,
) -> Result<Assessment, Difference> {
    let mut wanted = Vec::new();
    if draft.carried.contains(&Setting::Guard) {
        wanted.extend(source.parts_in(Role::Guard));
    }
    wanted.extend(&source.mains);
    let got: Vec<&Traced> =
        running(source, draft, written).iter().map(|&it| &written[it]).collect();
    let agreement = compare::agreement(&wanted, &got, draft, verbatim.then_some(job));
    let agreement = agreement.map_err(|how| {
        let is_refused = got.is_empty() || got.iter().any(|each| each.argv().is_none());
        Difference { how, flaws: if is_refused { REFUSED } else { DIFFERENT } }
    })?;
    let missing = missing_parts(source, draft, written);
    Ok(Assessment {
        manner: agreement.manner,
        account: keys::account(source, job, draft, &agreement, &missing),
        caveats: caveats::caveats(source, job, draft, &agreement),
        flaws: usize::from(!agreement.lost_variables.is_empty())
            + usize::from(agreement.lost_directory.is_some())
            + if agreement.fragile.is_empty() { 0 } else { FRAGILE },
    })
}

impl Assessment {
    fn merged(mut self, neighbour: Self) -> Self {
        self.account.merge(neighbour.account);
        self.caveats.assumptions.extend(neighbour.caveats.assumptions);
        self.caveats.notes.extend(neighbour.caveats.notes);
        Self { flaws: self.flaws.max(neighbour.flaws), ..self }
    }
}

/// The indices of the commands that stand for the source's guards and main commands. A command
/// that is converted alone may be written in any role, and comes first.
fn running(source: &Source<'_>, draft: &Draft, written: &[Traced]) -> Vec<usize> {
    let may_have_guards = !source.parts.is_empty() || !draft.helpers.is_empty();
    let runs = |index: &usize| matches!(written[*index].command.role, Role::Guard | Role::Main);
    let running: Vec<usize> = (0..written.len()).filter(runs).collect();
    if may_have_guards && !running.is_empty() {
        return running;
    }
    (0..written.len().min(1)).collect()
}

/// The source's probes and hooks that no command of the same role stands for.
fn missing_parts<'a>(source: &Source<'a>, draft: &Draft, written: &[Traced]) -> Vec<&'a Traced> {
    let is_missing = |part: &&Traced| {
        let mut twins = written.iter().filter(|twin| twin.command.role == part.command.role);
        !twins.any(|twin| compare::agreement(&[part], &[twin], draft, None).is_ok())
    };
    source.parts_in(Role::Probe).chain(source.parts_in(Role::Hook)).filter(is_missing).collect()
}
