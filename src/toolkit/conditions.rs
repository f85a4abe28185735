//! What the writers of conditions share.

use crate::command::{Condition, Job, Meaning, Subject};
use crate::text::{identifiers, listed};

/// The operators, as they are said in the name of a variable that stands for a test.
const SAID: [(&str, &str); 8] = [
    ("==", " is "),
    ("!=", " is_not "),
    ("=~", " matches "),
    ("!~", " does_not_match "),
    (">=", " from "),
    ("<=", " up_to "),
    (">", " over "),
    ("<", " under "),
];
const LONGEST_NAME: usize = 64;

/// The words that name a variable in place of a test which no other tool can say, less `noise`.
pub fn name_for(test: &str, noise: &str) -> String {
    let said = SAID.iter().fold(test.to_lowercase(), |text, (sign, word)| text.replace(sign, word));
    let mut name = String::new();
    for word in identifiers(&said).filter(|word| !listed(noise, word)) {
        if name.is_empty() || name.len() + word.len() < LONGEST_NAME {
            name = format!("{name} {word}");
        }
    }
    name
}

/// How a language joins tests.
pub struct Logic<'a> {
    pub and: &'a str,
    pub or: &'a str,
    pub not: &'a str,
    /// Writes a part that asks about one subject, or with `false` its opposite.
    pub test: &'a dyn Fn(&Condition, bool) -> String,
}

impl Logic<'_> {
    pub fn spell(&self, condition: &Condition) -> String {
        let joined = |parts: &[Condition], joint: &str| {
            let parts: Vec<String> = parts.iter().map(|part| self.operand(part)).collect();
            parts.join(&format!(" {joint} "))
        };
        match condition {
            Condition::All(parts) => joined(parts, self.and),
            Condition::Any(parts) => joined(parts, self.or),
            Condition::Not(inner) if inner.subject().is_some() => (self.test)(inner, false),
            Condition::Not(inner) => format!("{}({})", self.not, self.spell(inner)),
            test => (self.test)(test, true),
        }
    }

    fn operand(&self, condition: &Condition) -> String {
        match condition {
            Condition::All(_) | Condition::Any(_) => format!("({})", self.spell(condition)),
            _ => self.spell(condition),
        }
    }
}

/// The operator, or with `false` the one that holds where it does not.
pub fn operator(operator: &'static str, holds: bool) -> &'static str {
    const OPPOSITES: [(&str, &str); 6] =
        [("==", "!="), ("!=", "=="), ("<", ">="), (">=", "<"), (">", "<="), ("<=", ">")];
    let opposite = OPPOSITES.into_iter().find(|(own, _)| *own == operator);
    if holds { operator } else { opposite.map_or(operator, |(_, opposite)| opposite) }
}

/// The strings to compare with, in lower case if the value `is_lowered`.
pub fn in_case(choices: &[String], is_lowered: bool) -> Vec<String> {
    let spell = |it: &String| if is_lowered { it.to_ascii_lowercase() } else { it.clone() };
    choices.iter().map(spell).collect()
}

pub fn is_fact(subject: &Subject) -> bool {
    subject.value.holes().any(|hole| matches!(Meaning::of(hole), Meaning::Fact(_)))
}

/// Each tool has its own idea of what is true and what is equal, and they agree on plain values.
/// `ignores_case` says how the target compares strings.
pub fn assumptions(job: &Job, ignores_case: bool) -> Vec<String> {
    let mut clauses = Vec::new();
    for test in job.settings.condition.iter().flat_map(Condition::tests) {
        let Some(subject) = test.subject() else { continue };

        let what = match test {
            Condition::IsTrue(_) => "is true or false",
            Condition::IsSet(_) => "has a value other than false, or none at all",
            Condition::HasValue(_) => "is not the number 0",
            Condition::Compares { .. } => "is a whole number",
            // A fact is always a string, and a writer can put it in lower case.
            Condition::OneOf { ignores_case: own, .. }
                if is_fact(subject) && (*own || !ignores_case) =>
            {
                continue;
            }
            Condition::OneOf { ignores_case: own, .. } if *own == ignores_case => "is a string",
            _ => "is a string, in the letter case that the condition has",
        };
        clauses.push(format!("`{}` {what}", subject.name()));
    }
    clauses
}
