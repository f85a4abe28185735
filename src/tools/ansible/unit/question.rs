//! What a clause of `when` asks about the result of an earlier task.

use super::clauses::Clause;
use super::condition::{literal, unfiltered};
use crate::command::{Literal, Success};
use crate::syntax::jinja::{Expression, Operation, Value};
use crate::text::{Text, listed};
use crate::tools::ansible::outcome::{self, Statuses};
use crate::tools::ansible::variables::{Trust, Variables};

pub enum Question {
    /// Whether the task has run at all.
    HasRun,
    /// Whether it ended with one of these statuses.
    Status(Box<Statuses>),
    Failed,
    Output(Success),
    /// Whether `stat` found its file.
    Exists,
}

/// The question, and the answer for which the clause holds.
pub type Asked = (Question, bool);

/// `None` where the clause asks anything else, or more, of the result of that name.
pub fn read(clause: &Clause, result: &str, variables: &mut Variables<'_, '_>) -> Option<Asked> {
    Reader { clause, result, variables }.question(&clause.expression)
}

struct Reader<'r, 'a, 'b> {
    clause: &'r Clause,
    result: &'r str,
    variables: &'r mut Variables<'a, 'b>,
}

impl Reader<'_, '_, '_> {
    fn question(&mut self, expression: &Expression) -> Option<Asked> {
        let expression = unfiltered(expression, "bool");
        match (&expression.operation, &expression.operands[..]) {
            (Operation::Operator("not"), [inner]) => Some(agreeing(self.question(inner)?, false)),
            (Operation::Operator(operator), [left, right]) => {
                self.comparison(left, operator, right)
            }
            // Before Ansible 2.9, a filter could stand for a test.
            (Operation::Test(test) | Operation::Filter(test), [value]) => self.test(test, value),
            _ => match self.field(expression)?.as_str() {
                "failed" => Some((Question::Failed, true)),
                "stat.exists" => Some((Question::Exists, true)),
                "stdout" | "stdout_lines" => Some(is_silent(false)),
                _ => None,
            },
        }
    }

    fn test(&mut self, test: &str, value: &Expression) -> Option<Asked> {
        match (test, self.field(value)?.as_str()) {
            ("failed" | "failure", "") => Some((Question::Failed, true)),
            ("succeeded" | "success" | "successful", "") => Some((Question::Failed, false)),
            ("skipped", "") => Some((Question::HasRun, false)),
            ("defined", "" | "rc" | "stdout" | "stat") => Some((Question::HasRun, true)),
            // `stat` gives these only for a file that exists.
            ("defined" | "undefined", "stat.isdir" | "stat.islnk" | "stat.isreg") => {
                Some((Question::Exists, test == "defined"))
            }
            ("true" | "false", "stat.exists") => Some((Question::Exists, test == "true")),
            ("length", "stdout" | "stdout_lines") => Some(is_silent(false)),
            _ => None,
        }
    }

    fn comparison(
        &mut self,
        left: &Expression,
        operator: &str,
        right: &Expression,
    ) -> Option<Asked> {
        if self.field(unfiltered(left, "int")).as_deref() == Some("rc") {
            let statuses =
                outcome::comparison(&format!("{operator} {}", self.clause.text_of(right)))?;
            return Some((Question::Status(Box::new(statuses)), true));
        }
        let holds = matches!(operator, "==" | "in");
        match (operator, literal(right)) {
            ("in" | "not in", _) => {
                let success = match self.field(right)?.as_str() {
                    "stdout" => Success::Contains(self.line(left)?),
                    "stdout_lines" => Success::HasLine(self.line(left)?),
                    _ => return None,
                };
                Some((Question::Output(success), holds))
            }
            ("==" | "!=", Some(Literal::Bool(truth))) => {
                let asked =
                    self.question(left).filter(|it| !matches!(it.0, Question::Output(_)))?;
                Some(agreeing(asked, truth == holds))
            }
            ("==" | "!=" | ">", Some(Literal::Integer(0))) if self.is_length(left) => {
                Some(is_silent(holds))
            }
            ("==" | "!=", _) if self.field(left).as_deref() == Some("stdout") => {
                Some((Question::Output(Success::Prints(self.string(right)?)), holds))
            }
            ("==" | "!=" | ">", _) if self.clause.text_of(right) == "-1" => {
                Some((Question::Output(Success::Contains(self.sought(left)?)), !holds))
            }
            _ => None,
        }
    }

    fn is_length(&self, expression: &Expression) -> bool {
        let measured = unfiltered(expression, "length");
        !std::ptr::eq(measured, expression)
            && self.field(measured).is_some_and(|field| listed("stdout stdout_lines", &field))
    }

    /// The argument of `result.stdout.find(…)`.
    fn sought(&mut self, call: &Expression) -> Option<Text> {
        match (&call.operation, &call.operands[..]) {
            (Operation::Call, [method, sought]) if self.field(method)? == "stdout.find" => {
                self.line(sought)
            }
            _ => None,
        }
    }

    /// What a search line by line can find.
    fn line(&mut self, expression: &Expression) -> Option<Text> {
        self.string(expression).filter(|text| !text.is_empty())
    }

    fn string(&mut self, expression: &Expression) -> Option<Text> {
        match (literal(expression), &expression.operation) {
            (Some(Literal::String(string)), _) => Some(string.as_str().into()),
            (None, Operation::Name(name)) if !self.variables.readers.is_result(name) => {
                let template = format!("{{{{ {name} }}}}");
                let value = self.variables.quietly(&template.as_str().into(), Trust::Template)?;
                (!value.as_str().contains('\n')).then_some(value)
            }
            _ => None,
        }
    }

    /// The keys after the result's name, joined by dots.
    fn field(&self, expression: &Expression) -> Option<String> {
        match (&expression.operation, &expression.operands[..]) {
            (Operation::Name(name), _) if name == self.result => Some(String::new()),
            (Operation::Attribute | Operation::Item, [whole, key]) => {
                let Operation::Constant(Value::String(key)) = &key.operation else { return None };
                let outer = self.field(whole)?;
                Some(format!("{outer}.{}", key.as_str()).trim_start_matches('.').to_owned())
            }
            // A default counts only where the task was skipped.
            (Operation::Filter(name), [value, _]) if name == "default" || name == "d" => {
                self.field(value)
            }
            _ => None,
        }
    }
}

fn is_silent(answer: bool) -> Asked {
    (Question::Output(Success::Prints(Text::new())), answer)
}

/// What is asked, or with `false` its opposite.
fn agreeing((question, answer): Asked, agrees: bool) -> Asked {
    (question, answer == agrees)
}
