//! The `if` or `case` around a resource, as tests of variables and facts.

use std::ops::Range;

use crate::command::{Condition, Literal, Meaning, Subject};
use crate::syntax::puppet::{Action, Arm, Kind, Node, Step};
use crate::text::{Hole, Stage, Text, listed};

use crate::toolkit::conditions;
use crate::tools::puppet::evaluate::Evaluator;
use crate::tools::puppet::scopes::Binding;
use crate::tools::puppet::value::Data;

/// The data types that a `case` can ask for by name alone.
const TYPES: &str = "Any Array Binary Boolean Callable Collection Data Default Deferred Enum Error \
    Float Hash Integer Iterable NotUndef Numeric Optional Pattern Regexp Resource Scalar ScalarData \
    SemVer Sensitive String Struct Timespan Timestamp Tuple Type URI Undef Variant";

/// A longer chain of arms or of operators makes a condition that nobody would want to read.
const LONGEST_CHAIN: usize = 12;

impl<'a> Evaluator<'a, '_> {
    /// What has to hold for the last of `arms` to be taken. `subject` is that of a `case`.
    pub fn condition_of_arm(&mut self, subject: Option<&Node>, arms: &[&Arm]) -> Option<Condition> {
        if arms.len() > LONGEST_CHAIN {
            return None;
        }
        let (taken, earlier) = arms.split_last()?;
        let mut reader = Reader { evaluator: self, body: taken.body.range.clone() };
        let own = reader.arm(subject, taken);
        let is_fallback = taken.tests.iter().all(|test| reader.source(&test.range) == "default");
        if own.is_none() && !is_fallback {
            return None;
        }
        let mut parts = Vec::new();
        for arm in earlier {
            let other = reader.arm(subject, arm)?;
            if !own.as_ref().is_some_and(|own| exclude_each_other(own, &other)) {
                parts.push(other.negated());
            }
        }
        parts.extend(own);
        Condition::all(parts)
    }
}

fn exclude_each_other(a: &Condition, b: &Condition) -> bool {
    let (
        Condition::OneOf { subject, choices, .. },
        Condition::OneOf { subject: other_subject, choices: others, .. },
    ) = (a, b)
    else {
        return false;
    };
    subject == other_subject
        && !choices.iter().any(|choice| others.iter().any(|it| it.eq_ignore_ascii_case(choice)))
}

struct Reader<'r, 'a, 'o> {
    evaluator: &'r mut Evaluator<'a, 'o>,
    /// The code that runs where the condition holds.
    body: Range<usize>,
}

impl<'a> Reader<'_, 'a, '_> {
    fn source(&self, range: &Range<usize>) -> &'a str {
        self.evaluator.source(range)
    }

    fn arm(&mut self, subject: Option<&Node>, arm: &Arm) -> Option<Condition> {
        match (subject, &arm.tests[..]) {
            (None, [test]) => self.condition(test),
            (None, _) => None,
            (Some(subject), choices) => {
                self.case(subject, choices).or_else(|| self.case_as_variable(subject, choices))
            }
        }
    }

    fn case(&mut self, subject: &Node, choices: &[Node]) -> Option<Condition> {
        match choices {
            [only] => self.comparison(&subject.range, "==", only),
            _ => self.one_of(&subject.range, choices),
        }
    }

    fn case_as_variable(&mut self, subject: &Node, choices: &[Node]) -> Option<Condition> {
        let choices: Vec<&str> = choices.iter().map(|it| self.source(&it.range)).collect();
        if choices.contains(&"default") {
            return None;
        }
        self.as_variable(&format!("{} in [{}]", self.source(&subject.range), choices.join(", ")))
    }

    /// A new variable for a test that no other tool can say, but that holds for the whole resource.
    fn as_variable(&mut self, test: &str) -> Option<Condition> {
        // `defined` asks about the catalogue, mostly so that a resource is declared only once.
        if self.evaluator.scopes[self.evaluator.scope].is_repeated || test.contains("defined(") {
            return None;
        }
        let name = conditions::name_for(test, "facts");
        let hole = Hole::new(Stage::Tool, &name, format!("({test})").as_str().into());
        let hole = self.evaluator.reading.values.names.distinct(hole, test);
        Some(Condition::IsTrue(Subject { value: Text::hole(hole), default: None }))
    }

    fn condition(&mut self, node: &Node) -> Option<Condition> {
        match &node.kind {
            Kind::Prefix(b'!', inner) => Some(self.condition(inner)?.negated()),
            Kind::Sequence(only) if only.len() == 1 => self.condition(&only[0]),
            Kind::Chain(first, steps) if steps.len() <= LONGEST_CHAIN => self.chain(first, steps),
            _ => self.truth(&node.range).or_else(|| self.as_variable(self.source(&node.range))),
        }
    }

    fn chain(&mut self, first: &Node, steps: &[Step]) -> Option<Condition> {
        let Some((last, before)) = steps.split_last() else { return self.condition(first) };
        let left = first.range.start..before.last().map_or(first.range.end, |step| step.end);
        let whole = first.range.start..last.end;
        let said = match &last.action {
            Action::Operator("and", right) => {
                return Condition::all(vec![self.chain(first, before)?, self.condition(right)?]);
            }
            Action::Operator("or", right) => {
                return Some(self.chain(first, before)?.or(self.condition(right)?));
            }
            Action::Operator("in", Node { kind: Kind::Array(items), .. }) => {
                self.one_of(&left, items)
            }
            Action::Operator(operator, right) => self.comparison(&left, operator, right),
            _ => self.truth(&whole),
        };
        said.or_else(|| self.as_variable(self.source(&whole)))
    }

    /// Puppet takes any value but `false` and `undef` for true. A parameter's type may say which
    /// of the two is meant.
    fn truth(&mut self, range: &Range<usize>) -> Option<Condition> {
        let subject = self.subject(range)?;
        let declared =
            self.evaluator.catalogue.type_of(self.source(range), self.evaluator.document.as_str());

        match (&subject.default, declared) {
            (Some(Literal::Bool(false)), None) if self.is_value(range) => {
                Some(Condition::HasValue(Subject { default: None, ..subject }))
            }
            (Some(Literal::Bool(_)), None) => Some(Condition::IsTrue(subject)),
            (_, Some("Boolean")) => Some(Condition::IsTrue(subject)),
            (None, Some(of_type)) if !of_type.contains("Boolean") && of_type != "Any" => {
                Some(Condition::IsSet(subject))
            }
            _ => Some(Condition::HasValue(subject)),
        }
    }

    /// What the body uses too, as it may a path, is more than a switch.
    fn is_value(&self, variable: &Range<usize>) -> bool {
        let (name, body) = (self.source(variable).trim_start_matches('$'), self.source(&self.body));
        ["$", "${"].iter().any(|sign| body.contains(&format!("{sign}{name}")))
    }

    fn comparison(
        &mut self,
        left: &Range<usize>,
        operator: &str,
        right: &Node,
    ) -> Option<Condition> {
        let test = match self.literal(right) {
            Some(Literal::Integer(number)) => {
                return Condition::comparing(self.subject(left)?, operator, number);
            }
            Some(Literal::Bool(true)) => Condition::IsTrue(self.subject(left)?),
            Some(Literal::Bool(false))
                if self.is_value(left) && self.evaluator.is_false_by_default(left) =>
            {
                self.truth(left)?.negated()
            }
            Some(Literal::Bool(false)) => Condition::IsTrue(self.subject(left)?).negated(),
            Some(Literal::String(_)) => self.one_of(left, std::slice::from_ref(right))?,
            None if self.source(&right.range) == "undef" => {
                let subject = self.subject(left).filter(|subject| subject.default.is_none())?;
                Condition::IsSet(subject).negated()
            }
            None => return None,
        };
        match operator {
            "==" => Some(test),
            "!=" => Some(test.negated()),
            _ => None,
        }
    }

    fn one_of(&mut self, value: &Range<usize>, choices: &[Node]) -> Option<Condition> {
        let string = |choice| match self.literal(choice)? {
            Literal::String(string) => Some(string),
            _ => None,
        };
        let choices: Vec<String> = choices.iter().map(string).collect::<Option<_>>()?;
        let mut subject = self.subject(value)?;
        // A parameter that is left unset equals no string.
        if self.is_unset_by_default(value) {
            subject.default = Some(Literal::String(String::new()));
        }
        let one_of = |subject, choices| Condition::OneOf { subject, choices, ignores_case: true };
        let Some(Meaning::Fact(fact)) = subject.value.only_hole().map(Meaning::of) else {
            return Some(one_of(subject, choices));
        };
        // Other tools call these systems otherwise, and their families alike.
        let is_family = |choice: &String| {
            let pair = (fact.facter, &*choice.to_ascii_lowercase());
            matches!(pair, ("os.name", "darwin") | ("os.name" | "kernel", "windows"))
        };
        let (families, others): (Vec<String>, Vec<String>) =
            choices.into_iter().partition(is_family);
        if families.is_empty() {
            return Some(one_of(subject, others));
        }
        let family = "$facts['os']['family']";
        let value = Text::hole(self.evaluator.hole(family, family.into()));
        let of_family = one_of(Subject { value, default: None }, families);
        Some(if others.is_empty() { of_family } else { of_family.or(one_of(subject, others)) })
    }

    fn is_unset_by_default(&self, variable: &Range<usize>) -> bool {
        let binding = self.evaluator.binding(self.source(variable).trim_start_matches('$'));
        matches!(binding, Some(Binding::Default(it)) if matches!(it.value.data, Data::Undef))
    }

    fn literal(&self, node: &Node) -> Option<Literal> {
        let source = self.source(&node.range);
        match (&node.kind, source) {
            (Kind::Word, "true" | "false") => Some(Literal::Bool(source == "true")),
            (Kind::Word, "undef" | "default") => None,
            // Puppet 3 takes `Darwin` for a string. No later one has a type by such a name.
            (Kind::Type, word) if !word.contains(':') && !listed(TYPES, word) => {
                Some(Literal::String(word.to_owned()))
            }
            (Kind::Word, word) => Some(Literal::String(word.to_owned())),
            (Kind::Number, "0") => Some(Literal::Integer(0)),
            (Kind::Number, digits) if !digits.starts_with('0') => {
                digits.parse().ok().map(Literal::Integer)
            }
            (Kind::String(_), _) if !source.contains(['\\', '$', '\n', '@']) => {
                Some(Literal::String(source.get(1..source.len() - 1)?.to_owned()))
            }
            _ => None,
        }
    }

    /// A fact, or a variable whose value the text leaves open.
    fn subject(&mut self, range: &Range<usize>) -> Option<Subject> {
        let (source, written) = (self.source(range), self.evaluator.document.slice(range.clone()));
        let meaning = Meaning::of(&Hole::new(Stage::Tool, source, written.clone()));
        if !source.starts_with('$') || !matches!(meaning, Meaning::Fact(_) | Meaning::Lookup(_)) {
            return None;
        }
        let default = match self.evaluator.binding(&source[1..]) {
            Some(Binding::Default(traced)) => match &traced.value.data {
                Data::Undef | Data::Unknown(_) => None,
                Data::Bool(truth) => Some(Literal::Bool(*truth)),
                Data::Number(digits) => Some(Literal::Integer(digits.as_str().parse().ok()?)),
                Data::String(text) => Some(Literal::String(text.known()?.to_owned())),
                _ => return None,
            },
            Some(Binding::Set(traced)) if !traced.value.is_unknown() => return None,
            _ => None,
        };
        Some(Subject { value: Text::hole(self.evaluator.hole(source, written)), default })
    }
}
