//! A default of `false` that stands for "not given", as in `$dir = false` with `if $dir { … }`.

use std::ops::Range;

use super::evaluate::Evaluator;
use super::scopes::Binding;
use super::value::Data;
use crate::syntax::puppet::{Action, Kind, Node, Step};

impl Evaluator<'_, '_> {
    /// The parameters that cannot have their default of `false` where `test` holds.
    pub fn given_where(&self, test: &Node) -> Vec<Range<usize>> {
        match &test.kind {
            Kind::Variable if self.is_false_by_default(&test.range) => vec![test.range.clone()],
            Kind::Sequence(only) if only.len() == 1 => self.given_where(&only[0]),
            Kind::Chain(first, steps) => self.given_in_chain(first, steps),
            _ => Vec::new(),
        }
    }

    fn given_in_chain(&self, first: &Node, mut steps: &[Step]) -> Vec<Range<usize>> {
        let mut given = Vec::new();
        while let [before @ .., Step { action: Action::Operator("and", right), .. }] = steps {
            given.extend(self.given_where(right));
            steps = before;
        }
        let needs_first = match steps {
            [] => true,
            [Step { action: Action::Operator("!=", right), .. }] => {
                self.source(&right.range) == "false"
            }
            _ => false,
        };
        if needs_first {
            given.extend(self.given_where(first));
        }
        given
    }

    pub fn is_false_by_default(&self, variable: &Range<usize>) -> bool {
        let binding = self.binding(self.source(variable).trim_start_matches('$'));
        matches!(binding, Some(Binding::Default(it)) if matches!(it.value.data, Data::Bool(false)))
    }
}
