//! A task's `when`, as far as it asks about variables and facts.

use super::Keywords;
use super::clauses::Clause;
use crate::command::{Condition, Literal, Meaning, Subject};
use crate::syntax::jinja::{Expression, Operation, Value};
use crate::text::{Hole, Stage, Text, identifiers, listed};
use crate::toolkit::conditions;
use crate::tools::ansible::variables::{Trust, Variables};

/// What modules return. No other tool has a task's result when it decides what to run.
const OF_RESULTS: &str = "rc stdout stdout_lines stderr stderr_lines changed failed skipped stat \
    results matched status msg";
/// The tests of a result, and what reads a file or runs a command.
const OF_THE_RUN: &str = "change failure success succeeded successful skip lookup query q";

/// `None` where there are no clauses, or one asks about the run.
pub fn of(
    clauses: &[&Clause],
    keywords: &Keywords,
    variables: &mut Variables<'_, '_>,
) -> Option<Condition> {
    let offered = variables.reading.values.offered.len();
    let read = |clause: &&Clause| {
        if identifiers(clause.text()).any(|name| variables.readers.is_result(name)) {
            return None;
        }
        let tests = Reader { source: &clause.source, variables }.condition(&clause.expression);
        tests.or_else(|| as_variable(clause, keywords, variables))
    };
    let parts: Option<Vec<Condition>> = clauses.iter().map(read).collect();
    // A variable that is only in `when` changes no argv, so no value is asked for.
    variables.reading.values.offered.truncate(offered);
    Condition::all(parts?)
}

/// A new variable for a clause that no other tool can say, but that holds for the whole task.
fn as_variable(
    clause: &Clause,
    keywords: &Keywords,
    variables: &mut Variables<'_, '_>,
) -> Option<Condition> {
    let control = keywords.get("loop_control").map(|control| control.entries()).unwrap_or_default();
    let is_of_turn = |name: &str| {
        listed("item ansible_loop", name) || control.iter().any(|(_, own)| own.string() == name)
    };
    let is_of_run = |name: &str| listed(OF_RESULTS, name) || listed(OF_THE_RUN, name);
    let text = clause.text();
    if text.contains("{{") || identifiers(text).any(|name| is_of_turn(name) || is_of_run(name)) {
        return None;
    }
    let name = conditions::name_for(text, "bool default d int");
    let hole = Hole::new(Stage::Tool, &name, format!("{{{{ ({text}) }}}}").as_str().into());
    let hole = variables.reading.values.names.distinct(hole, text);
    Some(Condition::IsTrue(Subject { value: Text::hole(hole), default: None }))
}

struct Reader<'r, 'a, 'b> {
    source: &'r str,
    variables: &'r mut Variables<'a, 'b>,
}

impl Reader<'_, '_, '_> {
    fn condition(&mut self, expression: &Expression) -> Option<Condition> {
        match (&expression.operation, &expression.operands[..]) {
            (Operation::Operator("not"), [inner]) => Some(self.condition(inner)?.negated()),
            (Operation::Operator("and"), [left, right]) => {
                Condition::all(vec![self.condition(left)?, self.condition(right)?])
            }
            (Operation::Operator("or"), [left, right]) => {
                Some(self.condition(left)?.or(self.condition(right)?))
            }
            (Operation::Operator(operator), [left, right]) => {
                self.comparison(left, operator, right)
            }
            (Operation::Test(test), [value]) => match (test.as_str(), self.variable(value)?) {
                ("defined", subject) => Some(Condition::IsSet(subject)),
                ("undefined", subject) => Some(Condition::IsSet(subject).negated()),
                _ => None,
            },
            _ => {
                let subject = self.subject(unfiltered(expression, "bool"))?;
                let is_truth = matches!(subject.default, None | Some(Literal::Bool(_)));
                is_truth.then_some(Condition::IsTrue(subject))
            }
        }
    }

    fn comparison(
        &mut self,
        left: &Expression,
        operator: &str,
        right: &Expression,
    ) -> Option<Condition> {
        let (choices, holds) = match (operator, literal(right), &right.operation) {
            (_, Some(Literal::Integer(number)), _) => {
                return Condition::comparing(
                    self.subject(unfiltered(left, "int"))?,
                    operator,
                    number,
                );
            }
            ("==" | "!=", Some(Literal::Bool(truth)), _) => {
                let test = Condition::IsTrue(self.subject(unfiltered(left, "bool"))?);
                return Some(if truth == (operator == "==") { test } else { test.negated() });
            }
            ("==" | "!=", ..) => (std::slice::from_ref(right), operator == "=="),
            ("in" | "not in", _, Operation::List) => (&right.operands[..], operator == "in"),
            _ => return None,
        };
        let string = |choice| match literal(choice)? {
            Literal::String(string) => Some(string),
            _ => None,
        };
        let choices: Vec<String> = choices.iter().map(string).collect::<Option<_>>()?;
        let value = unfiltered(left, "lower");
        let ignores_case = !std::ptr::eq(value, left);
        if ignores_case && choices.iter().any(|choice| choice.contains(char::is_uppercase)) {
            return None;
        }
        let subject = self.subject(value)?;
        if conditions::is_fact(&subject) && choices.iter().any(|it| is_ansible_name_of_system(it)) {
            return None;
        }
        let test = Condition::OneOf { subject, choices, ignores_case };
        Some(if holds { test } else { test.negated() })
    }

    fn subject(&mut self, expression: &Expression) -> Option<Subject> {
        match (&expression.operation, &expression.operands[..]) {
            (Operation::Filter(name), [value, default]) if name == "default" || name == "d" => {
                Some(Subject { default: Some(literal(default)?), ..self.variable(value)? })
            }
            _ => self.variable(expression),
        }
    }

    /// One that the text does not set, under the name that it has in a command.
    fn variable(&mut self, expression: &Expression) -> Option<Subject> {
        let template = format!("{{{{ {} }}}}", self.source.get(expression.range.clone())?);
        let value = self.variables.quietly(&Text::from(template.as_str()), Trust::Template)?;
        let hole = value.only_hole().filter(|hole| hole.stage == Stage::Tool)?;
        let is_named = match Meaning::of(hole) {
            Meaning::Fact(_) => true,
            Meaning::Lookup(keys) => !keys.iter().skip(1).any(|key| listed(OF_RESULTS, key)),
            _ => false,
        };
        is_named.then_some(Subject { value, default: None })
    }
}

/// Whether Facter calls the system otherwise.
fn is_ansible_name_of_system(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["macosx", "win32nt", "microsoft", "opensuse"].iter().any(|start| name.starts_with(start))
}

/// What stands before `| filter`, or else all of it.
pub fn unfiltered<'e>(expression: &'e Expression, filter: &str) -> &'e Expression {
    match (&expression.operation, &expression.operands[..]) {
        (Operation::Filter(name), [value]) if name == filter => value,
        _ => expression,
    }
}

pub fn literal(expression: &Expression) -> Option<Literal> {
    match &expression.operation {
        Operation::Constant(Value::Bool(truth)) => Some(Literal::Bool(*truth)),
        Operation::Constant(Value::Integer(number)) => Some(Literal::Integer(*number)),
        // A condition and a template read a backslash differently.
        Operation::Constant(Value::String(text)) if !text.as_str().contains(['\\', '\n']) => {
            Some(Literal::String(text.known()?.to_owned()))
        }
        _ => None,
    }
}
