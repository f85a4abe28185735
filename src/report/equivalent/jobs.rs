//! The jobs that say what a unit or a command does, from the simplest to the most literal.

use super::bodies::{self, Way};
use super::containers;
use super::source::Source;
use super::{pods, turns, variables};
use crate::command::{Draft, Job, Meaning, PATH_FACT, Part, Role, Setting};
use crate::process::Process;
use crate::report::Traced;
use crate::text::{Map, Set, Text, listed};
use crate::toolkit::{fittings, lower};

pub(super) fn jobs(source: &Source<'_>, whole: bool) -> Result<Vec<Job>, String> {
    let mut jobs = Vec::new();
    if let Some(opened) = source.with_empty_defaults_open() {
        jobs = as_read(&opened, whole).unwrap_or_default();
        jobs.retain(|job| variables::keeps_empty_defaults(&opened, job));
    }
    jobs.extend(as_read(source, whole)?);
    Ok(jobs)
}

fn as_read(source: &Source<'_>, whole: bool) -> Result<Vec<Job>, String> {
    if source.is_container {
        let mut job = container(source, whole)?;
        let neighbours = source.neighbours.iter().map(|neighbour| container(neighbour, whole));
        // A pod with a container that cannot be converted is not kept together.
        if let Ok(neighbours) = neighbours.collect() {
            (job.neighbours, job.position) = (neighbours, source.position);
        }
        job.fittings = fittings::of(&job.settings, whole, !job.neighbours.is_empty());
        for neighbour in &mut job.neighbours {
            neighbour.fittings = fittings::of(&neighbour.settings, false, true);
            neighbour.settings.container.pod_keys.clear();
        }
        if whole {
            pods::name_after_workload(&mut job);
        }
        let keeping_all = variables::with_defaults(source, &job);
        let keeping_some = variables::with_defaults_of_host(source, &job);
        return Ok([keeping_all, keeping_some, Some(job)].into_iter().flatten().collect());
    }
    let mut turns = Vec::new();
    for main in &source.mains {
        for turn in 0..main.processes.len().max(1) {
            turns.push(Turn::of(source, main, turn)?);
        }
    }
    let levels = turns.iter().map(Turn::levels).max().unwrap_or(0);
    let (mut jobs, mut unrolled) = (Vec::new(), Vec::new());
    let is_loop = source.mains.iter().all(|main| main.command.span == source.main().command.span);
    for level in 0..levels {
        let mut turns: Vec<Job> = turns.iter().map(|turn| turn.job(level, whole)).collect();
        // A condition that asks about the item is decided for each turn, and so is not one for all.
        if turns.iter().any(|turn| turn.settings.condition != turns[0].settings.condition) {
            turns = turns.into_iter().map(Job::without_condition).collect();
        }
        if !source.parts.iter().chain(&source.mains).all(|each| has_needless_path(each)) {
            turns.iter_mut().for_each(add_path);
        }
        let is_posix = turns[0].windows().is_none();
        if turns.len() > 1 && is_posix {
            unrolled.push(lower::in_sequence(&turns, is_loop));
        }
        let job = match &turns[..] {
            [only] => Some(with_open_loop(source, only)),
            _ if is_loop => turns::known(&turns),
            _ => None,
        };
        if let Some(job) = job {
            jobs.extend(variables::with_defaults(source, &job));
            let with_secrets = is_posix.then(|| variables::with_secrets_from_environment(&job));
            jobs.push(job);
            jobs.extend(with_secrets.flatten());
        }
    }
    jobs.append(&mut unrolled);
    if jobs.is_empty() {
        return Err("its turns differ in more than their texts".to_owned());
    }
    Ok(jobs)
}

fn container(source: &Source<'_>, whole: bool) -> Result<Job, String> {
    let mut job = Turn::of(source, source.main(), 0)?.job(0, whole);
    containers::leave_to_image(&mut job);
    job.lowered.assumptions.extend(containers::template_assumption(source));
    Ok(job)
}

fn with_open_loop(source: &Source<'_>, job: &Job) -> Job {
    let mut job = job.clone();
    job.repeat = source.unit().open_loop.as_ref().and_then(|open| turns::open(&job, open));
    // The condition may be all that stands in the way.
    if job.repeat.is_none() && job.settings.condition.is_some() && source.unit().open_loop.is_some()
    {
        return with_open_loop(source, &job.without_condition());
    }
    if let Some(open) = source.unit().open_loop.as_ref().filter(|open| open.key.is_some())
        && job.repeat.is_some()
    {
        job.lowered.assumptions.push(format!("`{}` is a mapping", open.list.name));
    }
    // A known loop of one turn is that turn.
    if source.unit().open_loop.is_none() && source.unit().turns_are_known {
        job.lowered.carried.push(Setting::Loop);
    }
    job
}

/// Whether the command finds the same programs on the usual PATH as on its unit's.
fn has_needless_path(traced: &Traced) -> bool {
    const USUAL: &str = "/usr/local/sbin /usr/local/bin /usr/sbin /usr/bin /sbin /bin";
    let unit = &traced.command.unit;
    let Some(path) = &unit.settings.path else { return true };
    if let Some(hole) = path.only_hole() {
        return Meaning::of(hole) == Meaning::Fact(&PATH_FACT);
    }
    let directories: Set<&str> = path.as_str().split(':').collect();
    let is_usual = directories.iter().all(|directory| listed(USUAL, directory));
    let is_absolute = |process: &&Process| process.argv[0].as_str().starts_with('/');
    is_usual
        && unit.later_turns.is_empty()
        && (directories.len() == USUAL.split(' ').count() || traced.runs().iter().all(is_absolute))
}

/// A `PATH` in the environment outranks the setting.
fn add_path(job: &mut Job) {
    let add = |job: &mut Job| {
        if let Some(path) = &job.settings.path
            && job.env.iter().all(|(name, _)| name != "PATH")
        {
            job.env.push(("PATH".to_owned(), path.clone()));
        }
    };
    job.parts.iter_mut().for_each(|part| add(&mut part.job));
    add(job);
    if let Some(hole) = job.settings.path.as_ref().and_then(Text::only_hole) {
        let signs = if job.windows().is_some() { "semicolons" } else { "colons" };
        let clause = format!("`{}` is one string, with {signs} between its directories", hole.name);
        job.lowered.assumptions.push(clause);
    }
}

/// One run of a main command, with the ways to say it and each of its parts.
struct Turn<'a> {
    index: usize,
    main: (&'a Traced, Vec<Way>),
    parts: Vec<(&'a Traced, Vec<Way>)>,
}

impl<'a> Turn<'a> {
    fn of(source: &Source<'a>, main: &'a Traced, index: usize) -> Result<Self, String> {
        let mut turn = Self { index, main: (main, ways(source, main, index)?), parts: Vec::new() };
        for part in &source.parts {
            match ways(source, part, index) {
                Ok(ways) => turn.parts.push((part, ways)),
                Err(why) if part.command.role == Role::Guard => return Err(why),
                // It does not read back, so it is named as dropped.
                Err(_) => {}
            }
        }
        Ok(turn)
    }

    fn levels(&self) -> usize {
        self.parts.iter().chain([&self.main]).map(|(_, ways)| ways.len()).max().unwrap_or(0)
    }

    fn job(&self, level: usize, whole: bool) -> Job {
        let alone = |(traced, ways): &(&Traced, Vec<Way>)| {
            job(traced, self.index, ways[level.min(ways.len() - 1)].clone(), whole)
        };
        let mut job = alone(&self.main);
        for part in &self.parts {
            let (command, mut own) = (part.0.command.clone(), alone(part));
            if let Some(check) = &command.check {
                own.settings = own.settings.shared();
                lower::test_for(&check.success, &mut own, &mut job.lowered);
            }
            job.parts.push(Part { job: own, command });
        }
        job
    }
}

fn ways(source: &Source<'_>, traced: &Traced, turn: usize) -> Result<Vec<Way>, String> {
    match traced.processes.get(turn).zip(traced.command.invocations.get(turn)) {
        Some((_, invocation)) if source.is_container => Ok(vec![containers::way(invocation)]),
        Some((root, invocation)) => bodies::ways(root, invocation, &traced.command.unit),
        None => Err(format!(
            "{} refuses this command, so there is nothing to convert",
            traced.tool.name
        )),
    }
}

fn job(traced: &Traced, turn: usize, Way { body, env, cwd }: Way, whole: bool) -> Job {
    let command = &traced.command;
    let invocation = &command.invocations[turn];
    let settings = command.own_unit().settings_of_turn(turn);
    Job {
        label: label(traced),
        host: invocation.host,
        body,
        start: invocation.start.clone(),
        env,
        cwd,
        input: invocation.stdin.clone(),
        settings: if command.is_whole() { settings.clone() } else { settings.shared() },
        parts: Vec::new(),
        fittings: Vec::new(),
        neighbours: Vec::new(),
        position: 0,
        repeat: None,
        defaults: Map::default(),
        lowered: Draft::default(),
        whole,
        is_home: false,
    }
}

fn label(source: &Traced) -> String {
    let title = source.command.own_unit().settings.title.as_ref().and_then(Text::known);
    let label = match title {
        Some(title) if source.command.is_whole() => title,
        _ => &source.command.name,
    };
    match source.runs().first().map(|first| first.name()) {
        _ if !label.is_empty() => label.to_owned(),
        Some(program) if !program.is_empty() => format!("Run {program}"),
        _ => "Run the command".to_owned(),
    }
}
