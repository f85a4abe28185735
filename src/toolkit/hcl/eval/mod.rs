//! Evaluating expressions as far as the paste allows. What it does not decide is a hole.

mod collections;
mod operators;
mod references;
mod resources;
mod secrets;
mod strings;
mod template;
mod value;

use std::ops::Range;

pub use template::SHELL_QUOTING;
pub use value::{Gap, Item, Shape, Type, Value};

use self::references::Definition;
use super::{Product, diagnose};
use crate::command::{Finding, Reading, Rule};
use crate::rules;
use crate::syntax::hcl::{Body, Comprehension, Document, Error, Expr, Form, Loop};
use crate::text::{Hole, Limit, Map, Set, Span, Stage, Text, listed};

/// Bytes of a value that cost one step to copy.
const STEP_BYTES: usize = 32;

/// Names that a variable cannot have. One from another format gains a `_`.
pub const RESERVED: &str = "count depends_on for_each lifecycle locals providers source version";

pub struct Evaluator<'a, 'o> {
    pub product: Product,
    pub text: &'a Text,
    pub reading: &'a mut Reading<'o>,
    /// What `self` refers to.
    pub resource: Option<&'a Body<'a>>,
    /// The block or the argument that is being read.
    pub unit: Range<usize>,
    pub outcome: Outcome,
    errors: &'a [Error],
    /// By root and name: `("var", "region")`.
    definitions: Map<(&'a str, &'a str), Definition<'a>>,
    /// The variables that are declared with `sensitive = true`, each as `var.name`.
    sensitive: Set<String>,
    /// Empty unless containers are read in full.
    resources: resources::Resources<'a>,
    /// Each with the turn that bound it.
    bindings: Vec<(&'a str, Value, usize)>,
    turns: usize,

    depth: usize,
}

/// What evaluation has met since the command began.
#[derive(Clone, Default)]
pub struct Outcome {
    /// It rests on something that may be otherwise in a real run, such as a variable's default, so
    /// a failure proves nothing.
    pub assumed: bool,
    /// The variables that were taken at their default.
    pub defaulted: Set<String>,
    pub failed: bool,
    pub refusal: Option<String>,
}

impl<'a, 'o> Evaluator<'a, 'o> {
    pub fn new(
        product: Product,
        text: &'a Text,
        document: &'a Document<'a>,
        reading: &'a mut Reading<'o>,
    ) -> Self {
        let is_in_full = reading.options.reads_containers_in_full;
        Self {
            resources: if is_in_full { resources::single(&document.body) } else { Map::default() },
            product,
            text,
            reading,
            resource: None,
            unit: 0..0,
            outcome: Outcome::default(),
            errors: &document.errors,
            definitions: references::definitions(&document.body),
            sensitive: secrets::sensitive_variables(&document.body, text),
            bindings: Vec::new(),
            turns: 0,

            depth: 0,
        }
    }

    pub fn source(&self, range: &Range<usize>) -> &'a str {
        self.text.as_str().get(range.clone()).unwrap_or_default()
    }

    pub fn span(&self, range: &Range<usize>) -> Span {
        self.text.span_of(range.clone())
    }

    pub fn evaluate(&mut self, expr: &'a Expr<'a>) -> Value {
        let lacking = self.reading.values.lacking();
        self.depth += 1;
        let value = self.within_limits(expr);
        self.depth -= 1;
        value.unwrap_or_else(|| Value::Unknown(self.gap_since(&expr.range, lacking)))
    }

    /// For an expression outside the unit, whose syntax errors then count too.
    pub fn checked(&mut self, expr: &'a Expr<'a>) -> Value {
        self.check_syntax(&expr.range);
        self.evaluate(expr)
    }

    fn within_limits(&mut self, expr: &'a Expr<'a>) -> Option<Value> {
        let range = &expr.range;
        self.spend(range, 0)?;
        self.allow(Limit::Nesting, self.depth / 2, range)?;
        let value = self.form(expr)?;
        let depth = value.collection().map_or(0, |many| many.depth);
        self.allow(Limit::Nesting, depth, range)?;
        self.allow(Limit::ValueBytes, value.weight(), range)?;
        // A text in many runs costs far more than its bytes.
        self.spend(range, value.text().map_or(0, |text| text.len() + 8 * text.origins().count()))?;
        Some(value)
    }

    fn form(&mut self, expr: &'a Expr<'a>) -> Option<Value> {
        let written = || self.text.slice(expr.range.clone());
        match &expr.form {
            Form::Invalid => None,
            Form::Number(_) => Value::number(&written()),
            Form::Name("null") => Some(Value::Null),
            Form::Name("true" | "false") => Some(Value::Scalar(Type::Bool, written())),
            Form::Name(name) => self.bound(name),
            Form::Template(template) => self.template(template, &expr.range),
            Form::Tuple(items) => {
                let items = items.iter().map(|item| self.item(Text::new(), item)).collect();
                Some(Value::many(Shape::List, items))
            }
            Form::Object(entries) => self.object(entries),
            Form::Call { name, arguments, spread } => {
                self.call(name, arguments, *spread, &expr.range)
            }
            Form::Path(base, steps) => {
                let value = self.path(base, steps, &expr.range);
                let value = value.or_else(|| self.outside_reference(base, steps, &expr.range));
                value.or_else(|| self.resource_name(base, steps))
            }
            Form::Group(inner) => Some(self.evaluate(inner)),
            Form::Unary(operator, operand) => operators::unary(operator, &self.evaluate(operand)),
            Form::Chain(first, others) => self.chain(first, others),
            Form::Conditional(parts) => self.conditional(parts),
            Form::For(comprehension) => self.comprehension(comprehension),
        }
    }

    pub fn item(&mut self, key: Text, expr: &'a Expr<'a>) -> Item {
        Item { key, value: self.evaluate(expr), written: Some(expr.range.clone()) }
    }

    fn object(&mut self, entries: &'a [(Expr<'a>, Expr<'a>)]) -> Option<Value> {
        let mut items = Vec::new();
        for (key, value) in entries {
            let key = match key.form {
                Form::Name(_) => self.text.slice(key.range.clone()),
                _ => self.key(key)?,
            };
            items.push(self.item(key, value));
        }
        Some(Value::many(Shape::Map, items))
    }

    fn key(&mut self, expr: &'a Expr<'a>) -> Option<Text> {
        self.evaluate(expr).text().filter(|key| key.known().is_some()).cloned()
    }

    fn comprehension(&mut self, of: &'a Comprehension<'a>) -> Option<Value> {
        let mut items = Vec::new();
        self.each_turn(&of.over, &mut |this| {
            if of.condition.as_ref().map_or(Some(true), |test| this.evaluate(test).as_bool())? {
                let key = of.key.as_ref().map_or(Some(Text::new()), |key| this.key(key))?;
                items.push(Item::keyed(key, this.evaluate(&of.value)));
            }
            Some(())
        })?;
        let count = items.len();
        let value = Value::many(if of.key.is_some() { Shape::Map } else { Shape::List }, items);
        // A key that comes twice is an error.
        (!of.grouped && value.counted()?.len() == count).then_some(value)
    }

    fn each_turn(
        &mut self,
        over: &'a Loop<'a>,
        turn: &mut dyn FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let collection = self.evaluate(&over.collection);
        let items = collection.counted()?;
        self.allow(Limit::LoopTurns, items.len(), &over.collection.range)?;
        items.iter().enumerate().try_for_each(|(index, item)| {
            self.spend(&over.collection.range, 0)?;
            self.bind(over.key, collection.key_at(index));
            self.bind(over.value, item.value.clone());
            let done = turn(self);
            self.unbind();
            self.unbind();
            done
        })
    }

    pub fn bind(&mut self, name: &'a str, value: Value) {
        self.turns += 1;
        self.bindings.push((name, value, self.turns));
    }

    pub fn unbind(&mut self) {
        self.bindings.pop();
    }

    fn bound(&self, name: &str) -> Option<Value> {
        self.bindings.iter().rfind(|binding| binding.0 == name).map(|binding| binding.1.clone())
    }
}

/// A hole named after all of a sensibly sized `expression`, so that two expressions never become
/// one variable. A variable or a local has its bare name.
pub fn hole_for(expression: &str, written: Text) -> Hole {
    let words: String = expression.chars().take(400).collect();
    let words = words.replace("var.", "").replace("local.", "");
    let unreserved = words.strip_suffix('_').filter(|name| listed(RESERVED, name));
    Hole::new(Stage::Tool, unreserved.unwrap_or(&words), written)
}

/// Holes.
impl Evaluator<'_, '_> {
    pub fn gap(&self, range: &Range<usize>) -> Gap {
        let source = self.source(range);
        let is_used = |name: &str| {
            let mut words = source.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
            !name.is_empty() && words.any(|word| word.split('.').next() == Some(name))
        };
        let used = self.bindings.iter().rfind(|binding| is_used(binding.0));
        Gap { source: range.clone(), turn: used.map_or(0, |binding| binding.2), waits: false }
    }

    /// The gap of what has been evaluated since [`Values::lacking`] gave `lacking`.
    ///
    /// [`Values::lacking`]: crate::text::Values::lacking
    fn gap_since(&self, range: &Range<usize>, lacking: usize) -> Gap {
        Gap { waits: self.reading.values.lacking() > lacking, ..self.gap(range) }
    }

    pub fn hole(&mut self, gap: &Gap, written: Text) -> Hole {
        let source = self.source(&gap.source);
        let is_secret = secrets::is_secret(source, &self.sensitive);
        let hole = Hole { is_secret, ..hole_for(source, written) };
        self.reading.values.names.distinct(hole, &format!("{} {source}", gap.turn))
    }

    /// The user's value for the gap, or else a hole.
    pub fn unknown(&mut self, gap: &Gap, at: &Range<usize>, splits: bool) -> Text {
        let hole = self.hole(gap, self.text.slice(at.clone()));
        self.reading
            .values
            .resolve_expression(if splits { hole.splitting() } else { hole }, gap.waits)
    }
}

/// Failures and limits.
impl Evaluator<'_, '_> {
    /// Terraform would stop with `title`. Gives `None`, for the value that there is not.
    pub fn fail<T>(
        &mut self,
        rule: &'static Rule,
        at: &Range<usize>,
        title: &str,
        message: &str,
    ) -> Option<T> {
        self.outcome.failed = true;
        if !self.outcome.assumed {
            self.refuse(rule.error(self.span(at), message), title);
        }
        None
    }

    pub fn refuse(&mut self, finding: Finding, title: &str) {
        let error = title.to_owned();
        self.outcome.refusal.get_or_insert_with(|| error.clone());
        self.reading.report(finding.printing(error));
    }

    /// Refuses the command if there is a syntax error in `range`, or one that cut it short.
    pub fn check_syntax(&mut self, range: &Range<usize>) {
        let first = self.errors.partition_point(|error| error.range.start < range.start);
        let inside = self.errors[first..].iter().take_while(|error| error.range.start <= range.end);
        if let Some(title) = inside.filter_map(|error| diagnose::title(error, self.text)).next() {
            self.outcome.refusal.get_or_insert_with(|| title.to_owned());
        }
    }

    pub fn not_modelled(&mut self, at: &Range<usize>, message: &str) {
        self.reading.report(rules::not_modelled::RULE.note(self.span(at), message));
    }

    /// Takes a step, and more for the `bytes` that it handles.
    pub fn spend(&mut self, range: &Range<usize>, bytes: usize) -> Option<()> {
        let at = || self.text.span_of(range.clone());
        self.reading.budget.spend(1 + bytes / STEP_BYTES, at).then_some(())
    }

    pub fn allow(&mut self, limit: Limit, count: usize, range: &Range<usize>) -> Option<()> {
        self.reading.budget.allows(limit, count, || self.text.span_of(range.clone())).then_some(())
    }
}
