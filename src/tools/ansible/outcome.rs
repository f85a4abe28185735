//! `failed_when`, `ignore_errors` and `until`, where they look at nothing but the exit status.

use super::results;
use super::unit::{Keywords, flag};
use crate::command::{Accepted, Tries};
use crate::syntax::yaml::Node;
use crate::text::{Text, identifiers};

/// For each status, whether a condition holds.
pub type Statuses = [bool; 256];

const DEFAULT_RETRIES: &str = "3";
const DEFAULT_DELAY: &str = "5";

/// `None` where more than the status decides.
pub fn accepted(keywords: &Keywords) -> Option<Accepted> {
    if keywords.flag("ignore_errors") == Some(true) {
        return Some(Accepted::Any);
    }
    successes(keywords)
}

/// The statuses after which the task has not failed.
pub fn successes(keywords: &Keywords) -> Option<Accepted> {
    let Some(condition) = keywords.get("failed_when") else { return Some(Accepted::Zero) };
    if flag(condition) == Some(false) {
        return Some(Accepted::Any);
    }
    let failures = statuses(condition, &keywords.get("register")?.string())?;
    Some(Accepted::only(with_answer(&failures, false)))
}

/// `None` where it is not tried again, or where something other than success ends the tries.
pub fn tries(
    keywords: &Keywords,
    render: &mut dyn FnMut(&'static str) -> Option<Text>,
) -> Option<Tries> {
    let successes = successes(keywords)?;
    let is_followed = match keywords.get("until") {
        Some(until) => waits_for(until, &successes, &keywords.get("register")?.string()),
        None => keywords.get("retries").is_some(),
    };
    // Where any status is accepted in the end, the tries wait for status 0.
    let waits_for_other = accepted(keywords) == Some(Accepted::Any) && successes != Accepted::Zero;
    if !is_followed || waits_for_other {
        return None;
    }
    let retries: u32 = render("retries").unwrap_or(DEFAULT_RETRIES.into()).known()?.parse().ok()?;
    let count = retries.checked_add(1)?.to_string().as_str().into();
    let pause = render("delay").unwrap_or(DEFAULT_DELAY.into());
    Some(Tries { count, pause: (pause.as_str() != "0").then_some(pause) })
}

/// Whether the task's own keywords read what it registers.
pub fn uses_result(keywords: &Keywords) -> bool {
    let Some(result) = keywords.get("register").map(Node::string) else { return false };
    let mut own = results::OF_OWN_RESULT.split(' ').filter_map(|name| keywords.get(name));
    own.any(|condition| identifiers(condition.raw()).any(|name| name == result))
}

fn with_answer(statuses: &Statuses, answer: bool) -> Vec<u32> {
    (0..).zip(statuses).filter(|(_, own)| **own == answer).map(|(status, _)| status).collect()
}

fn waits_for(until: &Node, successes: &Accepted, result: &str) -> bool {
    let text = until.string();
    if let Some(test) = text.trim().strip_prefix(result)
        && matches!(test, " is succeeded" | " is success" | " is successful" | " is not failed")
    {
        return true;
    }
    statuses(until, result)
        .is_some_and(|ends| Accepted::only(with_answer(&ends, true)) == *successes)
}

/// A list holds where all of its items do.
fn statuses(condition: &Node, result: &str) -> Option<Statuses> {
    let items: Vec<Node> =
        if condition.is_list() { condition.items().collect() } else { vec![condition.clone()] };
    let mut holds = [true; 256];
    for item in items {
        for clause in item.string().split(" and ") {
            let field = clause.trim().strip_prefix(result)?;
            let test = comparison(field.strip_prefix(".rc").or(field.strip_prefix("['rc']"))?)?;
            holds.iter_mut().zip(test).for_each(|(all, own)| *all &= own);
        }
    }
    Some(holds)
}

/// Reads `!= 0` or `not in [0, 2]`.
pub fn comparison(test: &str) -> Option<Statuses> {
    let test = test.trim();
    let operators = ["not in", "in", "==", "!=", "<=", ">=", "<", ">"];
    let operator = operators.into_iter().find(|operator| test.starts_with(operator))?;
    let numbers = test[operator.len()..].trim().trim_matches(['[', ']', '(', ')']).split(',');
    let numbers: Vec<usize> =
        numbers.map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
    Some(std::array::from_fn(|status| match operator {
        "in" | "==" => numbers.contains(&status),
        "not in" | "!=" => !numbers.contains(&status),
        "<=" => status <= numbers[0],
        ">=" => status >= numbers[0],
        "<" => status < numbers[0],
        _ => status > numbers[0],
    }))
}
