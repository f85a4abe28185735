//! What an equivalent leaves for the user to do, or to know.

use super::bodies::is_from_outside;
use super::compare::Agreement;
use super::source::Source;
use super::verdict::listed;
use crate::command::{Draft, Job, Meaning, Setting, Unit};
use crate::text::{Hole, HoleKind, Set, Stage, Text, sort_by};

#[derive(Default)]
pub(super) struct Caveats {
    /// What has to hold for it to be the same, each as a clause after "Same if".
    pub assumptions: Vec<String>,
    pub notes: Vec<String>,
}

pub(super) fn caveats(
    source: &Source<'_>,
    job: &Job,
    draft: &Draft,
    agreement: &Agreement,
) -> Caveats {
    let mut texts = job.texts();
    if job.settings.condition.is_some() && !draft.carried.contains(&Setting::Condition) {
        texts = job.clone().without_condition().texts();
    }
    let is_of_image =
        |hole: &Hole| matches!(hole.kind, HoleKind::ImageEntrypoint | HoleKind::ImageCmd);
    let mut holes: Vec<&Hole> = texts.iter().flat_map(Text::holes).collect();
    // A container leaves these to its image, and a key of that name is no mention of them.
    holes.retain(|hole| job.start.is_none() || !source.is_container || !is_of_image(hole));
    let identifiers = identifiers(&draft.text);
    let mut caveats = Caveats::default();

    let placeholders = placeholders(&holes, &identifiers);
    caveats.assume(placeholders.iter().cloned(), |names, _| format!("you fill in {names}"));
    caveats.assume(agreement.fragile.iter().chain(&draft.fragile).cloned(), |names, count| {
        match count {
            1 => format!("{names} is one plain word"),
            _ => format!("{names} are each one plain word"),
        }
    });
    caveats.assume(agreement.unparsed.iter().cloned(), |names, count| match count {
        1 => format!("{names} holds no shell syntax"),
        _ => format!("{names} hold no shell syntax"),
    });
    let is_worked_out = |hole: &&&Hole| {
        hole.stage == Stage::Tool
            && identifiers.contains(hole.name.as_str())
            && !is_lookup(hole)
            && !job.defaults.contains_key(&hole.name)
    };
    let worked_out = holes.iter().filter(is_worked_out).map(|hole| hole.name.clone());
    caveats.assume(worked_out, |names, _| format!("you set {names} to what the source works out"));
    let is_respelled = |hole: &&&Hole| {
        hole.stage == Stage::Tool
            && identifiers.contains(hole.name.as_str())
            && is_lookup(hole)
            && !hole.written.as_str().contains(&hole.name)
            && (draft.carried_variables.is_empty() || !Meaning::of(hole).is_secret())
    };
    let respelled = sorted(holes.iter().filter(is_respelled).map(|hole| hole.name.clone()));
    if !respelled.is_empty() {
        caveats
            .notes
            .push(format!("Define {}, in place of what the source looks up.", listed(&respelled)));
    }

    caveats.assume(written_in_defaults(source, job).into_iter(), |names, count| match count {
        1 => format!("{names} keeps its default"),
        _ => format!("{names} keep their defaults"),
    });

    let environment = source.main().command.invocations.iter().flat_map(|each| &each.env);
    let outside = environment
        .filter(|(name, value)| is_from_outside(value) && !draft.carried_variables.contains(name));
    caveats.assume(outside.map(|(name, _)| name.clone()), |names, _| {
        format!("its environment has {names}, which the source gets from outside the paste")
    });
    if source.unit().is_under_condition && !draft.carried.contains(&Setting::Condition) {
        caveats.assumptions.push(Unit::CONDITION_HOLDS.to_owned());
    }
    caveats.assumptions.extend(source.unit().assumptions.iter().chain(&draft.assumptions).cloned());

    if !agreement.lost_variables.is_empty() {
        let lost = sorted(agreement.lost_variables.iter().cloned());
        caveats.notes.push(format!("Loses {} from the environment.", listed(&lost)));
    }
    caveats.notes.extend(draft.notes.iter().cloned());
    caveats
}

impl Caveats {
    /// `clause` is given the names in a list, and how many there are.
    fn assume(&mut self, names: impl Iterator<Item = String>, clause: fn(&str, usize) -> String) {
        let names = sorted(names);
        if !names.is_empty() {
            self.assumptions.push(clause(&listed(&names), names.len()));
        }
    }
}

/// The variables whose default stands in the job as plain text.
fn written_in_defaults(source: &Source<'_>, job: &Job) -> Vec<String> {
    let kept: Set<&String> = job.defaults.keys().collect();
    let mut names = source.unit().defaulted.clone();

    // A default of `null` or `undef` leaves the variable a hole.
    let own_texts = job.texts();
    let open: Set<&String> =
        own_texts.iter().flat_map(Text::holes).map(|hole| &hole.name).collect();
    names.retain(|name| !kept.contains(name) && !open.contains(name));
    let mut texts = if source.is_container { own_texts.clone() } else { Vec::new() };
    for traced in source.mains.iter().chain(&source.parts) {
        for each in &traced.command.invocations {
            let values = each.env.iter().map(|(_, value)| value);
            texts.extend(each.argv.iter().chain(values).chain(&each.cwd).cloned());
        }
        texts.extend(traced.script());
    }
    for (_, reference) in texts.iter().flat_map(Text::by_reference) {
        let Some(reference) = reference.filter(|it| !kept.contains(&it.name)) else { continue };
        if source.is_at_default(&reference.name) {
            names.push(reference.name.clone());
        }
        // A variable that stays one may also stand in an expression that was worked out.
        let operands = identifiers(reference.written.as_str()).into_iter().map(str::to_owned);
        names.extend(operands.filter(|name| kept.contains(name)));
    }
    names
}

fn sorted(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut names: Vec<String> = names.collect();
    sort_by(&mut names, Ord::cmp);
    names.dedup();
    names
}

pub(super) fn identifiers(text: &str) -> Set<&str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect()
}

/// The placeholders of `holes` that the text holds. One may be joined to other letters, so they
/// are compared by what stands between double underscores.
pub(super) fn placeholders(holes: &[&Hole], identifiers: &Set<&str>) -> Vec<String> {
    let marked = identifiers.iter().filter(|identifier| identifier.contains("__"));
    let stretches: Set<&str> = marked.flat_map(|identifier| stretches(identifier)).collect();
    let is_in_text =
        |placeholder: &String| self::stretches(placeholder).all(|s| stretches.contains(s));
    holes.iter().map(|hole| hole.placeholder()).filter(is_in_text).collect()
}

fn stretches(identifier: &str) -> impl Iterator<Item = &str> {
    let stretches = identifier.split("__").map(|stretch| stretch.trim_matches('_'));
    stretches.filter(|stretch| !stretch.is_empty())
}

/// Whether the source only names a value, and works nothing out.
fn is_lookup(hole: &Hole) -> bool {
    if hole.kind == HoleKind::HostVariable {
        return true;
    }
    match Meaning::of(hole) {
        Meaning::List { name, .. } => name == hole.name,
        Meaning::Secret(_) if hole.is_secret => {
            is_lookup(&Hole { is_secret: false, ..hole.clone() })
        }
        meaning => meaning != Meaning::WorkedOut,
    }
}
