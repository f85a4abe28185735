//! Working out expressions, as far as the paste settles them.

use std::collections::BTreeMap;
use std::mem::{replace, take};
use std::ops::Range;

use super::catalogue::Catalogue;
use super::scopes::{Binding, Scope};
use super::value::{Data, Traced, Trail, Unknown, Value};
use crate::command::{Finding, Reading};
use crate::syntax::puppet::{Action, Arm, Kind, Node, Step};
use crate::text::{Hole, Limit, Span, Stage, Text};

pub struct Evaluator<'a, 'o> {
    pub document: &'a Text,
    pub reading: &'a mut Reading<'o>,
    pub scopes: Vec<Scope<'a>>,
    pub scope: usize,
    pub catalogue: Catalogue<'a>,
    /// What the value in hand rests on so far.
    pub trail: Trail,
    /// The lines of each heredoc, by where its opener starts.
    pub heredocs: BTreeMap<usize, Range<usize>>,
    /// A regular expression may have set `$1`.
    pub matched: bool,
    /// Where variables were read that have no value, in the order of the reading.
    pub open_variables: Vec<Range<usize>>,
    pub reach: Reach,
    pub depth: usize,
    /// The `$name` or `${…}` of a string that is being filled in.
    pub splice: Option<Range<usize>>,
    /// A note for each use of a variable that nothing sets, by its offset.
    pub unset: BTreeMap<usize, Finding>,
    /// Why Puppet compiles none of the manifest.
    pub compile_error: Option<String>,
}

/// Whether Puppet gets to a piece of code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Always,
    Maybe,
    Never,
}

impl<'a, 'o> Evaluator<'a, 'o> {
    pub fn new(document: &'a Text, reading: &'a mut Reading<'o>) -> Self {
        Self {
            document,
            reading,
            scopes: vec![Scope::default()],
            scope: 0,
            catalogue: Catalogue::default(),
            trail: Trail::default(),
            heredocs: BTreeMap::new(),
            matched: false,
            open_variables: Vec::new(),
            reach: Reach::Always,
            depth: 0,
            splice: None,
            unset: BTreeMap::new(),
            compile_error: None,
        }
    }

    /// Only a `Sensitive` value is ever unwrapped.
    pub fn hole(&mut self, expression: &str, written: Text) -> Hole {
        let is_secret = expression.contains(".unwrap") || expression.contains("unwrap(");
        let hole = Hole { is_secret, ..Hole::new(Stage::Tool, expression, written) };
        self.reading.values.names.distinct(hole, expression)
    }

    pub fn source(&self, range: &Range<usize>) -> &'a str {
        self.document.as_str().get(range.clone()).unwrap_or_default()
    }

    pub fn span(&self, range: &Range<usize>) -> Span {
        self.document.span_of(range.clone())
    }

    /// Pays for work that the size of the input does not bound, if the budget still can.
    pub fn spend(&mut self, steps: usize, at: &Range<usize>) -> bool {
        self.reading.budget.spend(steps, || self.document.span_of(at.clone()))
    }

    pub fn allows(&mut self, limit: Limit, count: usize, at: &Range<usize>) -> bool {
        self.reading.budget.allows(limit, count, || self.document.span_of(at.clone()))
    }

    /// Evaluates `node` with a trail of its own.
    pub fn traced(&mut self, node: &'a Node) -> Traced {
        let outer = take(&mut self.trail);
        let value = self.evaluate(node);
        Traced { value, trail: replace(&mut self.trail, outer) }
    }

    /// The value of the last statement.
    pub fn sequence(&mut self, statements: &'a [Node]) -> Data {
        let Some((last, before)) = statements.split_last() else { return Data::Undef };
        for statement in before {
            self.traced(statement);
        }
        self.evaluate(last).data
    }

    pub fn evaluate(&mut self, node: &'a Node) -> Value {
        self.spend(1, &node.range);
        self.depth += 1;
        let data = self.data(node);
        self.depth -= 1;
        data.at(node.range.clone())
    }

    fn data(&mut self, node: &'a Node) -> Data {
        let range = &node.range;
        match &node.kind {
            Kind::String(literal) => Data::String(self.string(literal, range)),
            Kind::Word => self.word(range),
            Kind::Number => self.number(range, false),
            Kind::Variable => self.variable(range),
            Kind::Array(items) => Data::Array(self.all(items)),
            Kind::Hash(entries) => Data::Hash(self.all(entries)),
            Kind::Prefix(b'-', number) if matches!(number.kind, Kind::Number) => {
                self.number(range, true)
            }
            Kind::Prefix(sign, operand) => match (sign, self.evaluate(operand)) {
                (b'!', value) => value.truth().map_or(Data::unknown(), |truth| Data::Bool(!truth)),
                (b'*', value) => Data::Array(spread(value)),
                _ => Data::unknown(),
            },
            Kind::Chain(first, steps) => self.chain(first, steps),
            Kind::Call(call) => self.call(call, None, range),
            Kind::Assignment(target, value) => self.assign(target, value),
            Kind::Sequence(statements) => self.sequence(statements),
            Kind::Choice(subject, arms) => {
                let matched = self.matched;
                let value = subject.as_ref().map(|subject| self.traced(subject));
                let chosen = self.choose(value.as_ref(), subject.as_deref(), arms);
                self.matched = matched;
                chosen
            }
            Kind::Definition(definition) => {
                self.catalogue.register(definition, self.document.as_str());
                Data::Undef
            }
            Kind::Resource(of, bodies) => {
                self.resource(of.as_deref(), bodies, range);
                Data::unknown()
            }
            Kind::Regex => {
                self.matched = true;
                Data::unknown()
            }
            Kind::Type | Kind::Broken => Data::unknown(),
        }
    }

    /// The values of a list, with each `*array` spread out.
    pub fn all(&mut self, nodes: &'a [Node]) -> Vec<Value> {
        let mut values = Vec::new();
        for node in nodes {
            let value = self.evaluate(node);
            match node.kind {
                Kind::Prefix(b'*', _) => values.extend(spread(value)),
                _ => values.push(value),
            }
        }
        values
    }

    fn word(&self, range: &Range<usize>) -> Data {
        let is_plain = |text: &str| text.bytes().all(|b| b.is_ascii_lowercase() || b == b'_');
        match self.source(range) {
            "undef" => Data::Undef,
            "default" => Data::unknown(),
            truth @ ("true" | "false") => Data::Bool(truth == "true"),
            _ => Data::String(
                (self.document.slice(range.clone()))
                    .within(move |text| is_plain(text).then(|| text.to_owned())),
            ),
        }
    }

    fn number(&self, range: &Range<usize>, negative: bool) -> Data {
        let Some(digits) = printed(self.source(range).trim_start_matches(['-', ' '])) else {
            return Data::unknown();
        };
        let sign = if negative && digits != "0" { "-" } else { "" };
        Data::Number(Text::decoded(&format!("{sign}{digits}"), &self.document.slice(range.clone())))
    }

    fn assign(&mut self, target: &'a Node, value: &'a Node) -> Data {
        let traced = self.traced(value);
        match &target.kind {
            Kind::Variable => self.bind(&target.range, Binding::Set(traced)),
            Kind::Array(targets) => {
                for (index, target) in targets.iter().enumerate() {
                    let item = traced.value.items().get(index).filter(|_| traced.value.is_array());
                    let item = item
                        .map(|item| Traced { value: item.clone(), trail: traced.trail.clone() });
                    self.bind(&target.range, item.map_or(Binding::Open, Binding::Set));
                }
            }
            _ => {}
        }
        Data::unknown()
    }

    fn chain(&mut self, first: &'a Node, steps: &'a [Step]) -> Data {
        let outer = take(&mut self.trail);
        let mut value = self.evaluate(first);
        for step in steps {
            let range = first.range.start..step.end;
            let data = match &step.action {
                Action::Operator(operator, right) => {
                    self.matched |= operator.ends_with('~');
                    operate(value, operator, self.evaluate(right))
                }
                Action::Index(keys) => {
                    let keys = self.all(keys);
                    let of_facts =
                        self.source(&value.range).trim_start_matches(['$', ':']) == "facts";
                    let found =
                        if of_facts { self.legacy_key(&keys, &range) } else { index(value, &keys) };
                    found.unwrap_or_else(Data::unknown)
                }
                Action::Method(call) => self.call(call, Some(value), &range),
                Action::Select(arms) => {
                    let matched = self.matched;
                    let subject = Traced { value, trail: take(&mut self.trail) };
                    let chosen = self.choose(Some(&subject), None, arms);
                    self.matched = matched;
                    chosen
                }
                Action::Collect(_) => Data::unknown(),
            };
            // A chain of steps can nest a value without a variable between them.
            value = data.at(range);
            let (words, depth) = value.size();
            if !self.allows(Limit::Nesting, depth, &value.range)
                || !self.spend(words / 8, &value.range)
            {
                value.data = Data::unknown();
            }
        }
        self.resume(outer, &value.data);
        value.data
    }

    /// Goes back to the `outer` trail. A hole stands for itself, whatever it was made from.
    pub fn resume(&mut self, outer: Trail, result: &Data) {
        let inner = replace(&mut self.trail, outer);
        if !matches!(result, Data::Unknown(_)) {
            self.trail.extend(&inner);
        }
    }

    /// Reads every arm, since each may hold commands. The value is that of the arm that is taken.
    /// `written` is the subject of a `case`.
    fn choose(
        &mut self,
        subject: Option<&Traced>,
        written: Option<&Node>,
        arms: &'a [Arm],
    ) -> Data {
        let is_default = |test: &Node| self.source(&test.range) == "default";
        let (fallbacks, tested): (Vec<_>, Vec<_>) =
            arms.iter().partition(|arm| subject.is_some() && arm.tests.iter().any(is_default));
        let first_fallback = tested.len();
        let (mut result, mut remaining) = (Data::unknown(), Reach::Always);
        let mut open_arms = Vec::new();
        for (position, arm) in tested.into_iter().chain(fallbacks).enumerate() {
            let holds =
                if position < first_fallback { self.holds(subject, arm) } else { Reach::Always };
            let (reach, declared) = (holds.max(remaining), self.catalogue.execs.len());
            match reach {
                Reach::Always => result = self.evaluate(&arm.body).data,
                reach => {
                    let given = match (subject, &arm.tests[..]) {
                        (None, [test]) => self.given_where(test),
                        _ => Vec::new(),
                    };
                    self.branch(reach, &arm.body, &given);
                }
            }
            if reach == Reach::Maybe {
                open_arms.push(arm);
            }
            if reach == Reach::Maybe && self.catalogue.execs.len() > declared {
                let condition = self.condition_of_arm(written, &open_arms);
                self.catalogue.put_under(declared, condition);
            }
            remaining = remaining.max(match holds {
                Reach::Always => Reach::Never,
                Reach::Maybe => Reach::Maybe,
                Reach::Never => Reach::Always,
            });
        }
        result
    }

    fn holds(&mut self, subject: Option<&Traced>, arm: &'a Arm) -> Reach {
        let mut outcome = |test: &'a Node| {
            let test = self.traced(test);
            let holds = match subject {
                Some(subject) => {
                    subject.value.equals(&test.value).filter(|_| !subject.trail.assumed)
                }
                None => test.value.truth(),
            };
            match holds.filter(|_| !test.trail.assumed) {
                Some(true) => Reach::Always,
                Some(false) => Reach::Never,
                None => Reach::Maybe,
            }
        };
        arm.tests.iter().map(&mut outcome).min().unwrap_or(Reach::Always)
    }
}

/// A value as the items that it adds to an array.
fn spread(value: Value) -> Vec<Value> {
    match value.data {
        Data::Array(items) => items,
        Data::Unknown(unknown) => {
            vec![Data::Unknown(Unknown { splits: true, ..unknown }).at(value.range)]
        }
        _ => vec![value],
    }
}

fn operate(left: Value, operator: &str, right: Value) -> Data {
    let truth = |known: Option<bool>| known.map_or(Data::unknown(), Data::Bool);
    let is_hash = |value: &Value| matches!(value.data, Data::Hash(_));
    match operator {
        "==" | "!=" => truth(left.equals(&right).map(|equal| equal == (operator == "=="))),
        "and" | "or" => {
            let decisive = Some(operator == "or");
            let sides = [left.truth(), right.truth()];
            truth(if sides.contains(&decisive) { decisive } else { sides[0].and(sides[1]) })
        }
        "<<" if left.is_array() => Data::Array([spread(left), vec![right]].concat()),
        "+" if (left.is_array() || left.is_unknown() && right.is_array()) && !is_hash(&right) => {
            Data::Array([spread(left), spread(right)].concat())
        }
        _ => Data::unknown(),
    }
}

fn index(value: Value, keys: &[Value]) -> Option<Data> {
    let [key] = keys else { return None };
    match value.data {
        Data::Array(mut items) if !items.iter().any(splits) => {
            let wanted: isize = key.known()?.parse().ok()?;
            let at =
                if wanted < 0 { items.len().checked_add_signed(wanted)? } else { wanted as usize };
            (at < items.len()).then(|| items.swap_remove(at).data)
        }
        Data::Hash(entries) => {
            for pair in entries.rchunks_exact(2) {
                if pair[0].equals(key)? && pair[0].known() == key.known() {
                    return Some(pair[1].data.clone());
                }
            }
            None
        }
        _ => None,
    }
}

pub fn splits(value: &Value) -> bool {
    matches!(value.data, Data::Unknown(Unknown { splits: true, .. }))
}

/// How Ruby prints the number that `digits` spell, where that needs no floating-point arithmetic.
fn printed(digits: &str) -> Option<String> {
    if let Some((whole, fraction)) = digits.split_once('.') {
        let fraction = fraction.trim_end_matches('0');
        let plain = digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
        let exact = digits.len() <= 15 && !(whole == "0" && fraction.starts_with("0000"));
        let fraction = if fraction.is_empty() { "0" } else { fraction };
        return (plain && exact).then(|| format!("{whole}.{fraction}"));
    }
    let hex = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
    let radix = if digits.starts_with('0') { 8 } else { 10 };
    let number = u64::from_str_radix(hex.unwrap_or(digits), if hex.is_some() { 16 } else { radix });
    Some(number.ok()?.to_string())
}
