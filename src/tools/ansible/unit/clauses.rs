//! The parts of a task's `when`, and of its blocks', that all have to hold.

use std::rc::Rc;

use super::{Keywords, flag};
use crate::syntax::jinja::{self, Expression, Operation};

pub struct Clause {
    /// The template that the ranges of its expression are in.
    pub source: Rc<str>,
    pub expression: Expression,
}

impl Clause {
    /// `None` unless all of them can be parsed.
    pub fn all(keywords: &Keywords) -> Option<Vec<Self>> {
        let mut clauses = Vec::new();
        for (_, when) in keywords.0.iter().filter(|(name, _)| name == "when") {
            let items = if when.is_list() { when.items().collect() } else { vec![when.clone()] };
            for item in items.iter().filter(|item| flag(item) != Some(true)) {
                let source = format!("{{{{ {} }}}}", item.text().known()?.trim());
                let expression = jinja::lone_expression(&source.as_str().into())?;
                split(&source.into(), expression, &mut clauses);
            }
        }
        // No tool runs a command in a dry run, unless it is told to.
        if keywords.get("check_mode").is_none() {
            clauses.retain(|clause| clause.text() != "not ansible_check_mode");
        }
        Some(clauses)
    }

    pub fn text(&self) -> &str {
        self.text_of(&self.expression)
    }

    pub fn text_of(&self, part: &Expression) -> &str {
        self.source.get(part.range.clone()).unwrap_or_default()
    }
}

fn split(source: &Rc<str>, expression: Expression, clauses: &mut Vec<Clause>) {
    if matches!(expression.operation, Operation::Operator("and")) {
        expression.operands.into_iter().for_each(|part| split(source, part, clauses));
    } else {
        clauses.push(Clause { source: source.clone(), expression });
    }
}
