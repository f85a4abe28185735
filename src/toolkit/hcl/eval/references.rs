//! `local.x`, `var.x` and `self.x`, and the steps that follow a reference.

use std::mem::{replace, take};
use std::ops::Range;

use super::{Evaluator, Item, Outcome, Shape, Type, Value};
use crate::rules::syntax_error;
use crate::syntax::given::Given;
use crate::syntax::hcl::{Body, Expr, Form, Step};
use crate::text::{Limit, Map, Text, limits};

#[derive(Clone)]
pub enum Definition<'a> {
    /// With a variable's type.
    Pending(&'a Expr<'a>, Option<&'a Expr<'a>>),
    Underway,
    Done(&'a Expr<'a>, Value, Outcome),
}

pub fn definitions<'a>(file: &'a Body<'a>) -> Map<(&'a str, &'a str), Definition<'a>> {
    let mut all = Map::default();
    for block in &file.blocks {
        for attribute in &block.body.attributes {
            let (key, of_type) = match (block.kind, attribute.name) {
                ("locals", name) => (("local", name), None),
                ("variable", "default") => (("var", block.label(0)), block.body.get("type")),
                // Packer and Nomad have these forms too.
                ("variables", name) => (("var", name), None),
                ("local", "expression") => (("local", block.label(0)), None),
                _ => continue,
            };
            all.insert(key, Definition::Pending(&attribute.value, of_type));
        }
    }
    all
}

impl<'a> Evaluator<'a, '_> {
    /// The expression behind any brackets, `"${…}"` and references to locals.
    pub fn behind(&self, mut expr: &'a Expr<'a>) -> &'a Expr<'a> {
        for _ in 0..limits::NESTING {
            let next = match &expr.form {
                Form::Group(inner) => Some(&**inner),
                Form::Template(template) => template.wrapped(),
                Form::Path(base, steps) => match (&base.form, &steps[..]) {
                    (Form::Name("local"), [Step::Attribute(name)]) => {
                        match self.definitions.get(&("local", *name)) {
                            Some(Definition::Pending(expr, _) | Definition::Done(expr, ..)) => {
                                Some(*expr)
                            }
                            _ => None,
                        }
                    }
                    _ => None,
                },
                _ => None,
            };
            let Some(next) = next else { break };
            expr = next;
        }
        expr
    }

    /// The argument of `function(…)`, if that is what `expr` comes to.
    pub fn argument_of(&self, function: &str, expr: &'a Expr<'a>) -> Option<&'a Expr<'a>> {
        match &self.behind(expr).form {
            Form::Call { name, arguments, .. } if *name == function => arguments.first(),
            _ => None,
        }
    }

    pub(super) fn path(
        &mut self,
        base: &'a Expr<'a>,
        steps: &'a [Step<'a>],
        range: &Range<usize>,
    ) -> Option<Value> {
        let (value, steps) = match (&base.form, steps) {
            (Form::Name(root @ ("var" | "local" | "self")), [Step::Attribute(name), rest @ ..])
                if self.bound(root).is_none() =>
            {
                let reference =
                    range.start..range.end.min(range.start + root.len() + 1 + name.len());
                let value = match *root {
                    "self" => self.own_attribute(name),
                    "var" => self.variable(name, &reference),
                    _ => self.defined(root, name, &reference),
                };
                (value.filter(|value| !matches!(value, Value::Unknown(_)))?, rest)
            }
            _ => (self.evaluate(base), steps),
        };
        self.follow(value, steps, range)
    }

    /// What the user has given for a fixed reference that the text does not define, such as another
    /// resource's attribute.
    pub(super) fn outside_reference(
        &mut self,
        base: &Expr<'_>,
        steps: &[Step<'_>],
        range: &Range<usize>,
    ) -> Option<Value> {
        let is_fixed = |step: &Step<'_>| match step {
            Step::Attribute(_) => true,
            Step::Index(index) => matches!(index.form, Form::Number(_) | Form::Template(_)),
            Step::Splat | Step::AttributeSplat => false,
        };
        if !matches!(base.form, Form::Name(_)) || !steps.iter().all(is_fixed) {
            return None;
        }
        let hole = self.hole(&self.gap(range), self.text.slice(range.clone()));
        let given = self.reading.values.ask(&hole, None)?;
        self.outcome.assumed = true;
        Some(typed_in(Text::filled(hole, &given.into())))
    }

    fn variable(&mut self, name: &'a str, at: &Range<usize>) -> Option<Value> {
        let hole = self.hole(&self.gap(at), self.text.slice(at.clone()));
        let has_default = self.definitions.contains_key(&("var", name));
        let value =
            match self.reading.values.ask(&hole, has_default.then_some("taken at its default")) {
                Some(given) => self.given(name, Text::filled(hole, &given.into())),
                None => {
                    self.outcome.defaulted.extend(has_default.then_some(hole.name));
                    self.defined("var", name, at)
                }
            };
        self.outcome.assumed |= value.is_some();
        value
    }

    /// The user types text, which takes the type of the variable's default.
    fn given(&mut self, name: &'a str, text: Text) -> Option<Value> {
        let value = Value::string(text.clone());
        match self.defined("var", name, &(0..0)) {
            Some(Value::Scalar(of_type, _)) => value.convert(of_type).or(Some(value)),
            _ => Some(typed_in(text)),
        }
    }

    fn own_attribute(&mut self, name: &str) -> Option<Value> {
        let name = match name {
            "output" => "input",
            "input" | "triggers" | "triggers_replace" => name,
            _ => return None,
        };
        // Taken, so that an attribute cannot refer to itself.
        let resource = self.resource.take()?;
        let value = resource.get(name).map(|expr| self.checked(expr));
        self.resource = Some(resource);
        match name {
            "triggers" => each_item(&value?, Shape::Map, &mut |item| item.convert(Type::String)),
            _ => value,
        }
    }

    fn defined(&mut self, root: &'a str, name: &'a str, at: &Range<usize>) -> Option<Value> {
        let key = (root, name);
        let (expr, value, outcome) =
            match replace(self.definitions.get_mut(&key)?, Definition::Underway) {
                Definition::Done(expr, value, outcome) => (expr, value, outcome),
                Definition::Underway => {
                    let message = format!("`{root}.{name}` is defined in terms of itself.");
                    return self.fail(&syntax_error::RULE, at, "Cycle", &message);
                }
                Definition::Pending(expr, of_type) => {
                    let outer = (take(&mut self.bindings), take(&mut self.outcome));
                    let value = self.checked(expr);
                    let value =
                        of_type.map_or(Some(value.clone()), |of_type| self.typed(&value, of_type));
                    let value = value.unwrap_or_else(|| Value::Unknown(self.gap(&expr.range)));
                    self.bindings = outer.0;
                    (expr, value, replace(&mut self.outcome, outer.1))
                }
            };
        self.outcome.assumed |= outcome.assumed;
        self.outcome.defaulted.extend(outcome.defaulted.iter().take(limits::ATTRIBUTES).cloned());
        self.outcome.refusal = self.outcome.refusal.take().or_else(|| outcome.refusal.clone());
        self.definitions.insert(key, Definition::Done(expr, value.clone(), outcome));
        Some(value)
    }

    /// `value` converted to a variable's declared type.
    fn typed(&mut self, value: &Value, of_type: &'a Expr<'a>) -> Option<Value> {
        let (name, inner) = match &of_type.form {
            _ if matches!(value, Value::Null) => return Some(Value::Null),
            Form::Name(name) => (*name, None),
            Form::Call { name, arguments, .. } => (*name, arguments.first()),
            _ => return Some(value.clone()),
        };
        let shape = match (name, inner) {
            ("string", _) => return value.convert(Type::String),
            ("number", _) => return value.convert(Type::Number),
            ("bool", _) => return value.convert(Type::Bool),
            ("any", _) => return Some(value.clone()),
            ("optional", Some(inner)) => return self.typed(value, inner),
            ("object", Some(Expr { form: Form::Object(fields), .. })) => {
                return self.typed_object(value, fields);
            }
            ("list", _) => Shape::List,
            ("set", _) => Shape::Set,
            ("map", _) => Shape::Map,
            _ => return None,
        };
        let mut convert =
            |item: &Value| inner.map_or(Some(item.clone()), |inner| self.typed(item, inner));
        each_item(value, value.collection()?.shape, &mut convert)?.unified(shape)
    }

    fn typed_object(&mut self, value: &Value, fields: &'a [(Expr<'a>, Expr<'a>)]) -> Option<Value> {
        let mut items = Vec::new();
        for (key, of_type) in fields {
            self.spend(&key.range, 0)?;
            let name = self.source(&key.range).trim_matches('"');
            let field = match (value.get(name), &of_type.form) {
                (None | Some(Value::Null), Form::Call { name: "optional", arguments, .. }) => {
                    arguments.get(1).map_or(Value::Null, |default| self.evaluate(default))
                }
                (field, _) => field?.clone(),
            };
            items.push(Item::keyed(name, self.typed(&field, of_type)?));
        }
        Some(Value::many(Shape::Map, items))
    }

    fn follow(
        &mut self,
        mut value: Value,
        mut steps: &'a [Step<'a>],
        range: &Range<usize>,
    ) -> Option<Value> {
        while let [step, rest @ ..] = steps {
            steps = rest;
            value = match step {
                Step::Attribute(name) => {
                    self.member(&value, &Value::string((*name).into()), range)?
                }
                Step::Index(index) => {
                    let index = self.evaluate(index);
                    self.member(&value, &index, range)?
                }
                Step::Splat | Step::AttributeSplat => {
                    let taken = rest.iter().take_while(|next| match next {
                        Step::Index(index) if matches!(step, Step::AttributeSplat) => {
                            self.text.as_str()[..index.range.start].ends_with('.')
                        }
                        _ => true,
                    });
                    let each;
                    (each, steps) = rest.split_at(taken.count());
                    self.splat(value, each, range)?
                }
            };
        }
        Some(value)
    }

    fn splat(
        &mut self,
        value: Value,
        steps: &'a [Step<'a>],
        range: &Range<usize>,
    ) -> Option<Value> {
        let list = match value {
            Value::Unknown(_) => return None,
            Value::Null => Value::list(Vec::new()),
            _ if value.sequence().is_some() => value,
            _ => Value::list(vec![value]),
        };
        self.allow(Limit::Nesting, steps.len(), range)?;
        self.spend(range, list.weight())?;
        each_item(&list, Shape::List, &mut |item| self.follow(item.clone(), steps, range))
    }

    pub(super) fn member(
        &mut self,
        value: &Value,
        key: &Value,
        range: &Range<usize>,
    ) -> Option<Value> {
        let name = key.known()?;
        let found = match value {
            Value::Unknown(_) | Value::Spread(_) => return None,
            Value::Many(many) if many.shape == Shape::List => {
                self.spend(range, many.items.len())?;
                let index = usize::try_from(key.as_integer()?).unwrap_or(usize::MAX);
                value.counted()?.get(index).map(|item| &item.value)
            }
            _ => value.get(name),
        };
        found.cloned().or_else(|| {
            let message = format!("This value has no element `{name}`.");
            let by_index = self.source(range).ends_with(']');
            let title = if by_index { "Invalid index" } else { "Unsupported attribute" };
            self.fail(&syntax_error::RULE, range, title, &message)
        })
    }
}

/// As with `-var`, only a list or a map is more than a string.
fn typed_in(text: Text) -> Value {
    match Given::read(text.as_str()) {
        collection @ (Given::List(_) | Given::Map(_)) => value_of(collection),
        _ => Value::string(text),
    }
}

fn value_of(given: Given) -> Value {
    match given {
        Given::Text(text) => Value::string(text.as_str().into()),
        Given::Bool(truth) => Value::bool(truth),
        Given::Integer(number) => Value::integer(number),
        Given::List(items) => Value::list(items.into_iter().map(value_of).collect()),
        Given::Map(pairs) => {
            let item = |(key, value): (String, Given)| Item::keyed(key.as_str(), value_of(value));
            Value::many(Shape::Map, pairs.into_iter().map(item).collect())
        }
    }
}

fn each_item(
    value: &Value,
    shape: Shape,
    change: &mut dyn FnMut(&Value) -> Option<Value>,
) -> Option<Value> {
    let changed = |item: &Item| Some(Item { value: change(&item.value)?, ..item.clone() });
    Some(Value::many(shape, value.counted()?.iter().map(changed).collect::<Option<_>>()?))
}
