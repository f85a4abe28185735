//! A condition as the clauses of a `when`.

use super::spelling::{Speller, string};
use crate::command::{Condition, Job, Literal, Meaning};
use crate::toolkit::conditions::{self, Logic};

pub fn clauses(job: &Job, speller: &Speller) -> Vec<String> {
    let test = |condition: &Condition, holds| test(condition, holds, job, speller);
    let logic = Logic { and: "and", or: "or", not: "not ", test: &test };
    match &job.settings.condition {
        Some(Condition::All(parts)) => parts.iter().map(|part| logic.spell(part)).collect(),
        only => only.iter().map(|condition| logic.spell(condition)).collect(),
    }
}

fn test(test: &Condition, holds: bool, job: &Job, speller: &Speller) -> String {
    let Some(subject) = test.subject() else { return String::new() };
    if let Some(hole) = subject.value.only_hole()
        && job.is_home
        && Meaning::of(hole) == Meaning::WorkedOut
    {
        let written = hole.written.as_str();
        let clause = written.strip_prefix("{{ (").and_then(|rest| rest.strip_suffix(") }}"));
        return clause.unwrap_or(written).to_owned();
    }
    let mut value = speller.subject(subject);
    match &subject.default {
        Some(Literal::Bool(truth)) => value += &format!(" | default({truth})"),
        Some(Literal::Integer(number)) => value += &format!(" | default({number})"),
        Some(Literal::String(text)) => value += &format!(" | default({})", string(text)),
        None if matches!(test, Condition::HasValue(_)) => value += " | default(false)",
        None => {}
    }
    let not = if holds { "" } else { "not " };
    match test {
        Condition::IsSet(_) => format!("{value} is {not}defined"),
        Condition::HasValue(_) if holds => format!("{value} not in [false, none]"),
        Condition::HasValue(_) => format!("{value} in [false, none]"),
        Condition::Compares { operator, number, .. } => {
            format!("{value} | int {} {number}", conditions::operator(operator, holds))
        }
        Condition::OneOf { choices, ignores_case, .. } => {
            // People write `debian` for the fact that is `Debian`, where case does not count.
            let is_lowered = *ignores_case && (job.is_home || conditions::is_fact(subject));
            if is_lowered {
                value += " | lower";
            }
            let choices = conditions::in_case(choices, is_lowered);
            match &choices.iter().map(|choice| string(choice)).collect::<Vec<_>>()[..] {
                [only] => format!("{value} {} {only}", conditions::operator("==", holds)),
                several => format!("{value} {not}in [{}]", several.join(", ")),
            }
        }
        _ => format!("{not}{value} | bool"),
    }
}
