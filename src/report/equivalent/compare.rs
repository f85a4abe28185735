//! Whether what was written starts what the source starts.

use std::collections::VecDeque;

use super::bodies::is_from_outside;
use super::{containers, windows};
use crate::command::{Body, Draft, Environment, Job, Meaning};
use crate::process::{IncidentKind, Kind, Link, Process, ShellArgv, Starter};
use crate::report::Traced;
use crate::syntax::shell::Dialect;
use crate::text::{Exposure, Hole, HoleKind, Map, Piece, Set, Stage, Text};

/// What reading back shows of commands that start the same programs.
#[derive(Default)]
pub(super) struct Agreement {
    /// How the programs are reached, where the argv is not the same: "through a shell".
    pub manner: Option<&'static str>,
    /// The names of the values that must each be one plain word.
    pub fragile: Vec<String>,
    /// The names of the values in which only one side reads quotes, pipes and the like.
    pub unparsed: Vec<String>,
    /// The variables and the directory that a command no longer gets.
    pub lost_variables: Vec<String>,
    pub lost_directory: Option<Text>,
}

/// A program of the source, and the one that stands for it.
type Pair<'a> = (&'a Process, &'a Process);

/// Compares the commands that run in the source with those that were read back from `draft`, and
/// says how they differ if they do. With a job, its script must also arrive word for word: a
/// branch that is not walked counts too.
pub(super) fn agreement(
    source: &[&Traced],
    written: &[&Traced],
    draft: &Draft,
    job: Option<&Job>,
) -> Result<Agreement, String> {
    if written.is_empty() {
        return Err("it does not read back as a command".to_owned());
    }
    if source.iter().copied().any(windows::is_for_windows) {
        return windows::agreement(source, written, draft);
    }
    if let Some(refused) = written.iter().find(|traced| traced.argv().is_none()) {
        let refusal = refused.command.refusal.as_deref().unwrap_or("it has no command");
        return Err(format!("{} would refuse it: {refusal}", refused.tool.name));
    }
    let words = Words::of(draft);
    if let Some((wanted, got)) =
        containers::start_of(source[0]).zip(containers::start_of(written[0]))
        && containers::same_start(wanted, got, |a, b| words.same(a, b))?
    {
        let mut agreement = Agreement::default();
        words
            .note_lost_context((&source[0].processes[0], &written[0].processes[0]), &mut agreement);
        return Ok(agreement);
    }
    let wanted: Vec<&Process> = source.iter().copied().flat_map(programs).collect();
    let got: Vec<&Process> = written.iter().copied().flat_map(programs).collect();
    let is_rearranged = source.len() > 1 || !draft.helpers.is_empty();
    let pairs = if is_rearranged {
        words.pair_by_argv(&wanted, &got, &draft.helpers)
    } else {
        words.pair_in_order(&wanted, &got)
    };
    let pairs = pairs.map_err(|how| with_cause(source, how))?;
    if written.iter().copied().any(faults) != source.iter().copied().any(faults) {
        return Err("its shell reads the script in another way".to_owned());
    }
    if written.iter().copied().any(echoes_escapes) != source.iter().copied().any(echoes_escapes) {
        return Err("only one side's `echo` turns `\\n` and the like into characters".to_owned());
    }
    if job.is_some_and(|job| !written.iter().any(|traced| delivers(traced, job))) {
        return Err("the script does not arrive as it was written".to_owned());
    }
    let mut agreement = Agreement {
        manner: words.manner(source, written),
        fragile: words.fragile_values(&pairs),
        unparsed: words.unparsed_values(&pairs, source[0], written[0]),
        lost_variables: Vec::new(),
        lost_directory: None,
    };
    for pair in first_programs(source, &pairs) {
        words.note_lost_context(pair, &mut agreement);
    }
    // A tool's own setting for the search path is in no environment.
    if written[0].command.unit.settings.path.is_some() {
        agreement.lost_variables.retain(|name| name != "PATH");
    }
    Ok(agreement)
}

fn with_cause(source: &[&Traced], how: String) -> String {
    let mut uses_arguments = false;
    for typed in source.iter().filter(|traced| traced.is_typed()) {
        each_process(typed, &mut |process| {
            let mut runs = process.script.iter().chain(&process.typed_in);
            uses_arguments |= runs.any(|run| !run.parsed.positionals.is_empty());
        });
    }
    if uses_arguments {
        return format!("nothing passes the script its `$0` and arguments here, so {how}");
    }
    how
}

/// The pair of the first program of each invocation.
fn first_programs<'a>(source: &[&Traced], pairs: &[Pair<'a>]) -> Vec<Pair<'a>> {
    let address = |process: &Process| std::ptr::from_ref(process) as usize;
    let paired: Map<usize, Pair<'a>> = pairs.iter().map(|pair| (address(pair.0), *pair)).collect();
    let first_under = |root: &Process| {
        let mut first = None;
        root.walk(&mut |process| first = first.or(paired.get(&address(process)).copied()));
        first
    };
    source.iter().flat_map(|traced| &traced.processes).filter_map(first_under).collect()
}

/// The programs themselves, without the shells and `env` that a writer may add or drop.
fn programs(traced: &Traced) -> Vec<&Process> {
    let only_passes_on = |process: &Process| {
        (process.script.is_some() && ShellArgv::parse(&process.argv).is_some())
            || (process.name() == "env" && !process.children.is_empty())
    };
    let mut steps = traced.steps();
    steps.retain(|process| process.kind == Kind::Program && !only_passes_on(process));
    steps
}

fn shown(word: &Text) -> String {
    word.written().chars().take(40).collect::<String>().replace('`', "'")
}

fn program(process: &Process) -> String {
    process.argv.first().map(shown).unwrap_or_default()
}

/// Compares words, given the names that the draft has changed.
pub(super) struct Words<'a> {
    new_names: Map<&'a str, &'a str>,
    /// The variables that it sets in a way which reading back does not show.
    carried: Set<&'a String>,
    /// What its environment holds where the source's variables are at their defaults.
    defaults: Map<&'a str, &'a String>,
}

impl<'a> Words<'a> {
    pub fn of(draft: &'a Draft) -> Self {
        let names = draft.renamed.iter().map(|(old, new)| (old.as_str(), new.as_str()));
        let defaults = draft.read_with.iter().map(|(name, value)| (name.as_str(), value)).collect();
        Self {
            new_names: names.collect(),
            carried: draft.carried_variables.iter().collect(),
            defaults,
        }
    }

    /// A hole and its placeholder are the same word.
    fn spell_hole(&self, hole: &Hole) -> String {
        if hole.kind == HoleKind::Outside
            && let Some(default) = self.defaults.get(hole.name.as_str())
        {
            return (*default).clone();
        }
        match self.new_names.get(hole.name.as_str()) {
            Some(name) => Hole { name: (*name).to_owned(), ..hole.clone() }.placeholder(),
            None => hole.placeholder(),
        }
    }

    fn spell(&self, word: &Text) -> String {
        word.render(&str::to_owned, &|hole| self.spell_hole(hole))
    }

    pub fn same(&self, a: &Text, b: &Text) -> bool {
        match (a.known(), b.known()) {
            (Some(a), Some(b)) => a == b,
            _ => self.spell(a) == self.spell(b),
        }
    }

    fn all_same(&self, a: &[Text], b: &[Text]) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.same(a, b))
    }

    /// A script's last newline and the spelling of a shell's path are no difference.
    fn same_argv(&self, a: &[Text], b: &[Text]) -> bool {
        let (Some(first), Some(second)) = (ShellArgv::parse(a), ShellArgv::parse(b)) else {
            return self.all_same(a, b);
        };
        let trimmed = |argv: &[Text]| {
            argv[1..].iter().map(|word| word.trim_matches(|c| c == '\n')).collect::<Vec<_>>()
        };
        first.dialect == second.dialect && self.all_same(&trimmed(a), &trimmed(b))
    }

    /// The source's words that the other has to have. A container's arguments follow its image's
    /// ENTRYPOINT, whether or not a format spells that out.
    fn wanted_words<'p>(&self, (source, written): Pair<'p>) -> &'p [Text] {
        let is_left_out = source.argv.first().is_some_and(|first| {
            first.is(HoleKind::ImageEntrypoint)
                && !written.argv.first().is_some_and(|other| self.same(first, other))
        });
        &source.argv[usize::from(is_left_out)..]
    }

    fn pair_in_order<'p>(
        &self,
        wanted: &[&'p Process],
        got: &[&'p Process],
    ) -> Result<Vec<Pair<'p>>, String> {
        let pairs: Vec<Pair<'p>> = wanted.iter().copied().zip(got.iter().copied()).collect();
        if let Some(how) = pairs.iter().find_map(|pair| self.difference(*pair)) {
            return Err(how);
        }
        match (wanted.get(pairs.len()), got.get(pairs.len())) {
            (Some(missing), _) => Err(format!("it does not start `{}`", program(missing))),
            (_, Some(extra)) => Err(format!("it also starts `{}`", program(extra))),
            (None, None) => Ok(pairs),
        }
    }

    /// For guards, turns and tries, which each format lays out in its own order.
    fn pair_by_argv<'p>(
        &self,
        wanted: &[&'p Process],
        got: &[&'p Process],
        helpers: &[&str],
    ) -> Result<Vec<Pair<'p>>, String> {
        let key = |process: &Process| -> Vec<String> {
            process.argv.iter().map(|word| self.spell(word)).collect()
        };
        let mut waiting: Map<Vec<String>, VecDeque<&'p Process>> =
            wanted.iter().map(|process| (key(process), VecDeque::new())).collect();
        let mut extra = Vec::new();
        for process in got {
            match waiting.get_mut(&key(process)) {
                Some(twins) => twins.push_back(process),
                None if helpers.contains(&process.name()) => {}
                None => extra.push(*process),
            }
        }
        let mut pairs = Vec::new();
        for process in wanted {
            let Some(twin) = waiting.get_mut(&key(process)).and_then(VecDeque::pop_front) else {
                let how = extra.first().and_then(|other| self.difference((process, other)));
                return Err(how.unwrap_or(format!("it does not start `{}`", program(process))));
            };
            if twin.unreached && !process.unreached {
                return Err(format!("only the source reaches `{}`", program(process)));
            }
            pairs.push((*process, twin));
        }
        match extra.first() {
            Some(process) => Err(format!("it also starts `{}`", program(process))),
            None => Ok(pairs),
        }
    }

    fn difference(&self, (a, b): Pair<'_>) -> Option<String> {
        let program = program(a);
        let (wanted, got) = (self.wanted_words((a, b)), &b.argv);
        if let Some(index) = wanted.iter().zip(got).position(|(a, b)| !self.same(a, b)) {
            let (wanted, got) = (shown(&wanted[index]), shown(&got[index]));
            return Some(format!("argument {index} of `{program}` is `{got}`, not `{wanted}`"));
        }
        if let Some(missing) = wanted.get(got.len()) {
            return Some(format!("`{program}` does not get the argument `{}`", shown(missing)));
        }
        if let Some(extra) = got.get(wanted.len()) {
            return Some(format!("`{program}` also gets the argument `{}`", shown(extra)));
        }
        let same_redirects = a.redirects.len() == b.redirects.len()
            && a.redirects.iter().zip(&b.redirects).all(|(a, b)| {
                self.same(&a.operator, &b.operator) && self.same(&a.target, &b.target)
            });
        if !same_redirects || (a.link == Link::Pipe) != (b.link == Link::Pipe) {
            return Some(format!("`{program}` has other input or output"));
        }
        (a.unreached != b.unreached).then(|| format!("only one of them reaches `{program}`"))
    }

    fn manner(&self, source: &[&Traced], written: &[&Traced]) -> Option<&'static str> {
        let (source, written) = (source.last()?, written.last()?);
        let by_file = source.script().is_some() || written.script().is_some();
        if !by_file && self.same_argv(source.argv()?, written.argv()?) {
            return None;
        }
        match (source.has_shell(), written.has_shell()) {
            (true, false) => Some("with no shell"),
            (_, true) => Some("through a shell"),
            (false, false) if source.steps().len() == written.steps().len() => None,
            (false, false) => Some("through a wrapper"),
        }
    }

    /// The values that one side passes on more carefully than the other.
    fn fragile_values(&self, pairs: &[Pair<'_>]) -> Vec<String> {
        let handling = |hole: &Hole| (hole.exposure, hole.shell_quoted);
        let mut names = Set::default();
        for (a, b) in
            pairs.iter().flat_map(|pair| self.wanted_words(*pair).iter().zip(&pair.1.argv))
        {
            let twins: Map<String, &Hole> =
                b.holes().map(|twin| (self.spell_hole(twin), twin)).collect();
            for hole in a.holes().filter(|hole| hole.stage != Stage::Runtime && !is_fact(hole)) {
                let is_safe = match twins.get(&self.spell_hole(hole)) {
                    Some(twin) => handling(twin) == handling(hole),
                    // A placeholder is filled in by hand, with whatever quoting its place needs.
                    None => hole.exposure != Exposure::Splits,
                };
                if !is_safe {
                    names.insert(hole.name.clone());
                }
            }
        }
        names.into_iter().collect()
    }

    /// The values that a shell parses on one side, and that are only split on the other.
    fn unparsed_values(
        &self,
        pairs: &[Pair<'_>],
        source: &Traced,
        written: &Traced,
    ) -> Vec<String> {
        let is_parsed = |process: &Process, traced: &Traced| match process.starter {
            Starter::Tool => Some(traced.command.unit.adds_shell_if_needed),
            Starter::Shell(_) => Some(true),
            // The wrapper's own argv has the same values.
            Starter::Wrapper(_) => None,
        };
        let mut names = Set::default();
        for (a, b) in pairs {
            let Some((was, is)) = is_parsed(a, source).zip(is_parsed(b, written)) else { continue };
            let twins: Map<String, &Hole> = b
                .argv
                .iter()
                .flat_map(Text::holes)
                .map(|twin| (self.spell_hole(twin), twin))
                .collect();
            for hole in a.argv.iter().flat_map(Text::holes) {
                if let Some(twin) = twins.get(&self.spell_hole(hole))
                    && hole.stage == Stage::Tool
                    && (hole.exposure, twin.exposure) == (Exposure::Splits, Exposure::Splits)
                    && was != (is && twin.stage == Stage::Tool)
                    && !is_fact(hole)
                    && ![hole, twin].into_iter().any(is_quoted_list)
                {
                    names.insert(hole.name.clone());
                }
            }
        }
        names.into_iter().collect()
    }

    fn note_lost_context(&self, (source, written): Pair<'_>, agreement: &mut Agreement) {
        let contexts =
            [source, written].map(|process| (&process.context.env, &process.context.cwd));
        self.note_lost(contexts, agreement);
    }

    /// Takes the variables and the directory of the source, and then those of what was written.
    pub fn note_lost(
        &self,
        contexts: [(&Environment, &Option<Text>); 2],
        agreement: &mut Agreement,
    ) {
        let [wanted, got]: [Map<String, Text>; 2] =
            contexts.map(|(env, _)| env.iter().cloned().collect());
        for (name, value) in wanted {
            let arrives = got.get(&name).is_some_and(|other| self.same(&value, other));
            if !arrives && !is_from_outside(&value) && !self.carried.contains(&name) {
                agreement.lost_variables.push(name);
            }
        }
        if let [(_, Some(cwd)), (_, other)] = contexts
            && !other.as_ref().is_some_and(|other| self.same(cwd, other))
        {
            agreement.lost_directory = Some(cwd.clone());
        }
    }
}

/// No fact that has a name in each tool holds a blank or a quote.
fn is_fact(hole: &Hole) -> bool {
    matches!(Meaning::of(hole), Meaning::Fact(_))
}

fn is_quoted_list(hole: &Hole) -> bool {
    matches!(Meaning::of(hole), Meaning::List { is_quoted: true, .. })
}

/// Whether dash's own `echo` is given a backslash, which it reads and no other `echo` does.
fn echoes_escapes(traced: &Traced) -> bool {
    let is_such_echo = |process: &Process| {
        process.argv.first().is_some_and(|program| program.as_str() == "echo")
            && process.argv.iter().any(|word| word.as_str().contains('\\'))
    };
    let mut found = false;
    each_process(traced, &mut |process| {
        let is_dash = process.script.as_ref().is_some_and(|run| run.dialect == Dialect::Dash);
        found |= is_dash && process.children.iter().any(is_such_echo);
    });
    found
}

fn each_process<'a>(traced: &'a Traced, visit: &mut dyn FnMut(&'a Process)) {
    traced.processes.iter().for_each(|root| root.walk(visit));
}

/// Whether a shell on the way meets a syntax error or a feature that it lacks.
fn faults(traced: &Traced) -> bool {
    let own_part = traced
        .command
        .invocations
        .first()
        .and_then(|first| first.script.as_ref())
        .map(|script| &script.part);
    let mut found = false;
    each_process(traced, &mut |process| {
        for run in process.script.iter().chain(&process.typed_in) {
            let is_root = traced.processes.first().is_some_and(|root| std::ptr::eq(root, process));
            let own = run.incidents.iter().filter(|incident| {
                !is_root || own_part.is_none_or(|part| part.contains(&incident.at))
            });
            found |= own.into_iter().any(|incident| match incident.kind {
                IncidentKind::Bashism(feature, _) => !feature.works_in(run.dialect),
                IncidentKind::Syntax { .. } => true,
            });
        }
    });
    found
}

/// Whether a shell receives the job's script. Where the tool splits it itself, none has to.
fn delivers(written: &Traced, job: &Job) -> bool {
    let Body::Script(_, script) = &job.body else { return true };
    let script = script.trim_matches(|c| c == '\n' || c == ' ');
    let pieces = script.pieces();
    let holds = |text: &str| {
        let mut rest = Some(text);
        for piece in &pieces {
            if let Piece::Literal(literal) = piece {
                rest = rest.and_then(|rest| rest.split_once(literal)).map(|(_, after)| after);
            }
        }
        rest.is_some()
    };
    let mut found =
        written.processes.iter().all(|root| root.script.is_none() && root.typed_in.is_none())
            && !script.as_str().contains(['\n', ';', '&', '|', '#']);
    each_process(written, &mut |process| {
        found = found
            || process.script.iter().chain(&process.typed_in).any(|run| holds(run.text.as_str()));
    });
    found
}
