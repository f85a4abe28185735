//! Jobs in which a default is still a variable's, and a secret comes from the environment.

use super::source::Source;
use crate::command::{Body, Job, Meaning, Shape};
use crate::text::{Exposure, Hole, HoleKind, Map, Set, Stage, Text};

/// The job with a hole again for each variable that was read at its default, if it has any.
pub(super) fn with_defaults(source: &Source<'_>, job: &Job) -> Option<Job> {
    keeping(defaults(source, job), source, job)
}

/// For a target that can look up only what a container's words and variables take from the host:
/// the job with a hole for each such variable that nothing else refers to.
pub(super) fn with_defaults_of_host(source: &Source<'_>, job: &Job) -> Option<Job> {
    let mut rest = Job { body: Body::Argv(Vec::new()), start: None, ..job.clone() };
    (rest.env, rest.parts) = Default::default();
    let elsewhere = defaults(source, &rest);
    let texts = job.texts();
    let references = texts.iter().flat_map(Text::by_reference).filter_map(|(_, it)| it);
    let of_host: Set<&String> = references
        .chain(texts.iter().flat_map(Text::holes))
        .filter(|reference| reference.kind == HoleKind::HostVariable)
        .map(|reference| &reference.name)
        .collect();
    let mut defaults = defaults(source, job);
    defaults.retain(|name, _| of_host.contains(name) && !elsewhere.contains_key(name));
    keeping(defaults, source, job)
}

/// Whether the job has a hole for an empty default, and gives each such hole that default.
pub(super) fn keeps_empty_defaults(source: &Source<'_>, job: &Job) -> bool {
    let texts = job.texts();
    let holes = texts.iter().flat_map(Text::holes);
    let open: Vec<&Hole> = holes.filter(|hole| source.report.leaves_open(&hole.name)).collect();
    !open.is_empty() && open.iter().all(|hole| job.defaults.contains_key(&hole.name))
}

/// The value of each variable that was read at its default. It is `None` where a shell or a
/// splitter has taken it apart.
fn defaults(source: &Source<'_>, job: &Job) -> Map<String, Option<String>> {
    let mut values: Map<String, Option<String>> = Map::default();
    let mut note = |reference: &Hole, value: Option<&str>| {
        let value = value.map(str::to_owned);
        let first = values.entry(reference.name.clone()).or_insert(value.clone());
        if *first != value {
            *first = None;
        }
    };
    for text in job.texts() {
        for (value, reference) in text.by_reference() {
            if let Some(reference) = reference
                && source.is_at_default(&reference.name)
            {
                note(reference, value.known().filter(|_| !reference.shell_quoted));
            }
        }
        for hole in text.holes().filter(|hole| source.report.leaves_open(&hole.name)) {
            note(hole, Some(""));
        }
    }
    values
}

fn keeping(values: Map<String, Option<String>>, source: &Source<'_>, job: &Job) -> Option<Job> {
    let mut job = job.clone();
    job.defaults = values.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
    if job.defaults.is_empty() {
        return None;
    }
    let defaults = job.defaults.clone();
    job.neighbours.iter_mut().for_each(|neighbour| neighbour.defaults = defaults.clone());
    let unfill = |text: &mut Text, exposure| {
        let stretch = |(value, reference): (Text, Option<&Hole>)| match reference {
            Some(hole) if defaults.contains_key(&hole.name) => {
                Text::hole(Hole { exposure, stage: Stage::Tool, ..hole.clone() })
            }
            _ => value,
        };
        *text = Text::concat(&text.by_reference().into_iter().map(stretch).collect::<Vec<_>>());
    };

    // The words no longer show whether another value would have been split.
    let invocation = &source.main().command.invocations[0];
    let was_split = invocation.shape == Shape::Split || source.main().has_shell();
    let mut split = Vec::new();
    if let Body::Argv(words) = &mut job.body
        && was_split
    {
        for word in words {
            let is_plain =
                word.as_str().chars().all(|c| c.is_alphanumeric() || "/._-=:".contains(c));
            unfill(word, if is_plain { Exposure::Splits } else { Exposure::Intact });
            split.extend(word.holes().map(|hole| hole.name.clone()));
        }
    }
    split.retain(|name| defaults.contains_key(name));
    job.lowered.fragile = split;
    job.texts_mut().into_iter().for_each(|text| unfill(text, Exposure::Intact));
    Some(job)
}

pub(super) fn is_secret(hole: &Hole) -> bool {
    hole.stage == Stage::Tool && Meaning::of(hole).is_secret()
}

/// For a target that has no way to name a secret: the job leaves each to its environment.
pub(super) fn with_secrets_from_environment(job: &Job) -> Option<Job> {
    job.texts().iter().flat_map(Text::holes).find(|hole| is_secret(hole))?;
    let mut job = job.clone();
    let mut names = Vec::new();
    job.env.retain(|(name, value)| {
        let is_passed_on = value.only_hole().is_some_and(is_secret);
        if is_passed_on {
            names.push(name.clone());
        }
        !is_passed_on
    });
    job.lowered.carried_variables = names.clone();
    let holds_secret = |text: &Text| text.holes().any(is_secret);
    if job.env.iter().any(|(_, value)| holds_secret(value)) {
        job = job.with_context_inline();
    }
    let (shell, script) = job.script();
    if holds_secret(&script) {
        for hole in script.holes() {
            if let Meaning::Secret(name) = Meaning::of(hole) {
                job.lowered.renamed.push((hole.name.clone(), name.clone()));
                names.push(name);
            }
        }
        let variable = |hole: &Hole| match Meaning::of(hole) {
            Meaning::Secret(name) => Some(format!("${{{name}}}").as_str().into()),
            _ => None,
        };
        job.body = Body::Script(shell, script.replacing_holes(&variable));
    }
    let clause = |name: &String| format!("its environment has the secret `{name}`");
    job.lowered.assumptions.extend(names.iter().map(clause));
    Some(job)
}
