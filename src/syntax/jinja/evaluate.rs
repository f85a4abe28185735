//! Renders a parsed template.

use std::ops::Range;
use std::rc::Rc;

use super::expression::{Expression, Operation};
use super::template::{Branch, Node, Statement, Template};
use super::{Scope, Settings, Value, escape, filters};
use crate::syntax::given::Given;
use crate::text::{Hole, HoleKind, Limit, Piece, Stage, Text, Values, listed};

const MAPPING_METHODS: &str =
    "clear copy fromkeys get items keys pop popitem setdefault update values";
const DEFAULT_ASSUMED: &str = "taken as unset, so its default is used";

/// The output, and its value if it is a lone `{{ }}` that is not a string.
pub fn run(
    source: &Text,
    template: &Template,
    settings: Settings,
    scope: &mut dyn Scope<'_>,
) -> (Text, Option<Value>) {
    let mut renderer = Renderer {
        source,
        data: source.clone().within(|text| Some(escape(text))),
        ansible: settings.ansible,
        structure_branch: settings.structure_branch,
        tangled: template.tangled,
        scope,
        locals: Vec::new(),
        read_scope: false,
        typed: None,
        output: Text::new(),
        parts: 0,
        last: Value::None,
    };
    renderer.body(&template.body);
    let lone = renderer.parts <= 1 && !matches!(renderer.last, Value::String(_));
    (renderer.output, Some(renderer.last).filter(|_| lone && settings.ansible))
}

struct Renderer<'a, 'v> {
    source: &'a Text,
    /// The source, as text that an edit has to be escaped for.
    data: Text,
    ansible: bool,
    structure_branch: Option<usize>,
    tangled: bool,
    scope: &'a mut dyn Scope<'v>,
    locals: Vec<(&'a str, Value)>,
    /// The expression in hand has read a variable from outside the template.
    read_scope: bool,
    /// What the user typed for the variable that was read last.
    typed: Option<&'v str>,
    output: Text,
    /// How many parts the output has, and the last of them.
    parts: usize,
    last: Value,
}

/// Statements.
impl<'a, 'v> Renderer<'a, 'v> {
    fn body(&mut self, nodes: &'a [Node]) {
        for Node { statement, range } in nodes {
            let lacking = self.user_values().lacking();
            let decided = match statement {
                Statement::Data => self.emit(&self.data.slice(range.clone()), "".into()),
                Statement::Raw => self.emit(&self.source.slice(range.clone()), "".into()),
                Statement::Print(expression) => self.print(expression, range),
                Statement::Set(name, expression) => {
                    let value = self.value(expression);
                    self.locals.push((name, value));
                    Some(())
                }
                Statement::If(branches) => self.conditional(branches),
                Statement::For(names, items, branches) => {
                    self.repetition(names, items, branches, range)
                }
                Statement::Silent => Some(()),
                Statement::Opaque => None,
            };
            if decided.is_none() && self.as_if_reached(statement, range).is_none() {
                let waits = self.user_values().lacking() > lacking;
                self.undecided(statement, range.clone(), waits);
            }
        }
    }

    fn emit(&mut self, text: &Text, value: Value) -> Option<()> {
        self.output.push(text);
        self.parts += 1;
        self.last = value;
        Some(())
    }

    fn user_values(&mut self) -> &mut Values<'v> {
        self.scope.ledger().0
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.scope.ledger().1.spend(steps, || self.source.extent()).then_some(())
    }

    fn hole(&mut self, expression: &Range<usize>, written: &Range<usize>) -> Hole {
        self.named_hole(expression, expression, written)
    }

    fn named_hole(
        &mut self,
        name: &Range<usize>,
        meaning: &Range<usize>,
        written: &Range<usize>,
    ) -> Hole {
        let source = self.source.as_str();
        let hole =
            Hole::new(Stage::Tool, &source[name.clone()], self.source.slice(written.clone()));
        self.user_values().names.distinct(hole, &source[meaning.clone()])
    }

    fn print(&mut self, expression: &Expression, tag: &Range<usize>) -> Option<()> {
        let quoted = match (&expression.operation, &expression.operands[..]) {
            (Operation::Filter(name), [inner]) if name == "quote" && self.ansible => Some(inner),
            _ => None,
        };
        let subject = quoted.unwrap_or(expression);
        let hole = Hole { shell_quoted: quoted.is_some(), ..self.hole(&named(subject).range, tag) };
        self.read_scope = false;
        self.typed = None;
        let lacking = self.user_values().lacking();
        let mut value = self.value_at(subject, tag, None);
        // A variable that is only printed comes out as it was typed, whatever else it could be.
        let is_typed = !matches!(value, Value::String(_)) && is_path(named(subject));
        let typed = if is_typed && value.is_known() { self.typed } else { None };
        if let Some(typed) = typed
            && (quoted.is_some() || value.items().is_none())
        {
            value = typed.into();
        }
        let finish = |value: Value| match quoted {
            Some(_) => filters::filter("quote", &[value], true).unwrap_or(Value::Unknown),
            None => value,
        };
        value = finish(value);
        match value {
            Value::None if self.ansible => return Some(()),
            Value::Omit => return self.emit(&Text::new(), value),
            _ => {}
        }
        let mut text = match typed {
            Some(typed) if quoted.is_none() => Some(typed.into()),
            _ => value.to_text(),
        };
        let waits = self.user_values().lacking() > lacking;
        if text.is_none()
            && let Some(given) = self.user_values().ask_expression(&hole, waits)
        {
            value = finish(given.into());
            text = value.to_text();
            self.read_scope = true;
        }
        let text = match text {
            Some(text) if self.read_scope && text.known().is_some() => {
                self.user_values().fill(hole, &text)
            }
            Some(text) => self.standing_for(&text, tag),
            None => Text::hole(hole),
        };
        self.emit(&text, value)
    }

    /// `text` as the meaning of a tag that is no variable's name for it. Its own holes stay.
    fn standing_for(&self, text: &Text, tag: &Range<usize>) -> Text {
        let mut decoded = Text::new();
        for piece in text.pieces() {
            match piece {
                Piece::Literal(literal) => decoded.push_decoded(literal, &self.data, tag.clone()),
                Piece::Hole(hole) => decoded.push(&Text::hole(hole.clone())),
            }
        }
        decoded
    }

    fn holds(&mut self, branch: &Branch) -> Option<bool> {
        branch.condition.as_ref().map_or(Some(true), |condition| self.value(condition).truth())
    }

    fn conditional(&mut self, branches: &'a [Branch]) -> Option<()> {
        for branch in branches {
            if self.holds(branch)? {
                self.body(&branch.body);
                break;
            }
        }
        Some(())
    }

    fn repetition(
        &mut self,
        names: &'a [String],
        items: &Expression,
        branches: &'a [Branch],
        range: &Range<usize>,
    ) -> Option<()> {
        let items = self.value(items).items()?;
        let at = || self.source.span_of(range.clone());
        if !self.scope.ledger().1.allows(Limit::LoopTurns, items.len(), at) {
            return None;
        }
        self.spend(items.len() * (range.len() / 8))?;
        let outer = self.locals.len();
        let mut turns = Vec::new();
        for item in items.iter() {
            let kept = self.bind(names, item).and_then(|()| self.holds(&branches[0]));
            self.locals.truncate(outer);
            turns.extend(kept?.then_some(item));
        }
        for (index, item) in turns.iter().enumerate() {
            self.bind(names, item);
            self.locals.push(("loop", loop_state(index, turns.len())));
            self.body(&branches[0].body);
            self.locals.truncate(outer);
        }
        if let Some(otherwise) = branches.get(1).filter(|_| turns.is_empty()) {
            self.body(&otherwise.body);
            self.locals.truncate(outer);
        }
        Some(())
    }

    fn bind(&mut self, names: &'a [String], item: &Value) -> Option<()> {
        let parts = match names {
            [_] => Rc::new(vec![item.clone()]),
            _ => item.items().filter(|parts| parts.len() == names.len())?,
        };
        self.locals.extend(names.iter().map(String::as_str).zip(parts.iter().cloned()));
        Some(())
    }

    /// See [`Settings::structure_branch`].
    fn as_if_reached(&mut self, statement: &'a Statement, range: &Range<usize>) -> Option<()> {
        let chosen = self.structure_branch?;
        if !holds_structure(&self.source.as_str()[range.clone()]) {
            return None;
        }
        let outer = self.locals.len();
        match statement {
            Statement::If(branches) => self.body(&branches[chosen.min(branches.len() - 1)].body),
            Statement::For(names, _, branches) => {
                let names = names.iter().map(String::as_str).chain(["loop"]);
                self.locals.extend(names.map(|name| (name, Value::Unknown)));
                self.body(&branches[0].body);
            }
            _ => return None,
        }
        self.locals.truncate(outer);
        self.forget(statement);
        Some(())
    }

    /// A block whose output depends on what is not known is one hole, named after its first tag.
    fn undecided(&mut self, statement: &'a Statement, range: Range<usize>, waits: bool) {
        self.forget(statement);
        let (block, rest) = self.source.as_str()[range.start..].split_at(range.len());
        let first_tag = range.start..range.start + block.find("%}").unwrap_or(0);
        let hole = self.named_hole(&first_tag, &range, &range).splitting();
        let text =
            self.user_values().resolve_expression(Hole { kind: HoleKind::Block, ..hole }, waits);
        self.emit(&text, Value::Unknown);
        // A block of whole lines has taken the newline after it, but ends with one of its own.
        let lines = block[..block.rfind("{%").unwrap_or(0)].trim_end_matches([' ', '\t']);
        if lines.ends_with('\n')
            && rest.starts_with('\n')
            && rest.len() > 1
            && !block.ends_with("+%}")
        {
            let separator = if lines.ends_with("\\\n") { " " } else { "\n" };
            self.output.push_decoded(separator, &self.data, range.end..range.end + 1);
        }
    }

    /// What a branch that may have run has set is no longer known.
    fn forget(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Set(name, _) => self.locals.push((name, Value::Unknown)),
            Statement::If(branches) => {
                for node in branches.iter().flat_map(|branch| &branch.body) {
                    self.forget(&node.statement);
                }
            }
            _ => {}
        }
    }
}

/// Whether a block's first line of output is a YAML key or item, and not part of a value.
fn holds_structure(block: &str) -> bool {
    let mut lines = block.lines().map(str::trim);
    let is_output = |line: &&str| {
        !(line.is_empty()
            || line.starts_with("{%")
            || line.starts_with("{#")
            || line.starts_with('#')
            || line.ends_with("%}"))
    };
    lines.find(is_output).is_some_and(|line| {
        let first_word = line.split(' ').next().unwrap_or_default();
        first_word == "-" || first_word.ends_with(':') || line.ends_with(':')
    })
}

/// Expressions.
impl Renderer<'_, '_> {
    fn value(&mut self, expression: &Expression) -> Value {
        self.value_at(expression, &expression.range, None)
    }

    /// A variable that the text does not give is offered to the user as it is `written`, with what
    /// is assumed if it is unset.
    fn value_at(
        &mut self,
        expression: &Expression,
        written: &Range<usize>,
        if_unset: Option<&'static str>,
    ) -> Value {
        let value = self.computed(expression);
        if !is_open(expression, &value) {
            return value;
        }
        let hole = self.hole(&expression.range, written);
        let assumption = if matches!(value, Value::Unset) { if_unset } else { None };
        self.typed = self.user_values().ask(&hole, assumption);
        self.read_scope = true;
        self.typed.map_or(value, |typed| Given::read(typed).into())
    }

    /// The `a` of `a.b`, which the user may give although it is `a.b` that is offered.
    fn start_of_path(&mut self, expression: &Expression) -> Value {
        let value = self.computed(expression);
        if !is_open(expression, &value) {
            return value;
        }
        let hole = self.hole(&expression.range, &expression.range);
        if self.user_values().given(&hole.name).is_none() {
            return value;
        }
        self.user_values().ask(&hole, None).map_or(value, |typed| Given::read(typed).into())
    }

    fn computed(&mut self, expression: &Expression) -> Value {
        let value = self.compute(expression).unwrap_or(Value::Unknown);
        self.spend(value.weight()).map_or(Value::Unknown, |()| value)
    }

    fn values(&mut self, expressions: &[Expression]) -> Vec<Value> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    fn variable(&mut self, name: &str) -> Option<Value> {
        self.spend(self.locals.len() / 16).filter(|()| !self.tangled)?;
        if let Some((_, value)) = self.locals.iter().rfind(|(local, _)| *local == name) {
            return Some(value.clone()).filter(|value| !matches!(value, Value::Unset));
        }
        self.read_scope = true;
        Some(self.scope.variable(name))
    }

    fn compute(&mut self, expression: &Expression) -> Option<Value> {
        let operands = &expression.operands[..];
        match &expression.operation {
            Operation::Constant(value) => Some(value.clone()),
            Operation::Name(name) => self.variable(name),
            Operation::List => Some(Value::list(self.values(operands))),
            Operation::Map => {
                let values = self.values(operands);
                let pairs = values.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone()));
                Some(Value::Map(Rc::new(pairs.collect())))
            }
            Operation::Attribute | Operation::Item => self.member(expression),
            Operation::Slice => filters::slice(&self.values(operands)),
            Operation::Call => self.call(&operands[0], &operands[1..]),
            Operation::Filter(name) if is_default(name) => {
                let subject = &operands[0];
                let mut values =
                    vec![self.value_at(subject, &subject.range, Some(DEFAULT_ASSUMED))];
                if matches!(values[0], Value::Unset) {
                    if !is_path(subject) {
                        let hole = self.hole(&subject.range, &subject.range);
                        self.user_values().ask(&hole, Some(DEFAULT_ASSUMED));
                    }
                    values[0] = Value::Undefined;
                }
                let typed = self.typed;
                values.extend(self.values(&operands[1..]));
                // With a second argument, the default also replaces what the user gave.
                self.typed = if operands.len() > 2 { None } else { typed };
                filters::filter(name, &values, self.ansible)
            }
            Operation::Filter(name) => filters::filter(name, &self.values(operands), self.ansible),
            Operation::Test(name) => filters::test(name, &self.values(operands)).map(Value::Bool),
            Operation::Operator(operator) => filters::operator(operator, &self.values(operands)),
            Operation::Choice => {
                let chosen = if self.value(&operands[1]).truth()? { 0 } else { 2 };
                Some(operands.get(chosen).map_or("".into(), |operand| self.value(operand)))
            }
            Operation::Opaque => None,
        }
    }

    fn member(&mut self, expression: &Expression) -> Option<Value> {
        let [object, key] = &expression.operands[..] else { return None };
        let whole =
            if is_path(expression) { self.start_of_path(object) } else { self.value(object) };
        let name = self.value(key);
        let found = whole.get(&name);
        let is_method = name.as_str().is_some_and(|name| listed(MAPPING_METHODS, name));
        if !is_method || !matches!(whole, Value::Map(_)) {
            return found;
        }
        if matches!(found?, Value::Undefined) {
            return None;
        }
        if matches!(expression.operation, Operation::Item) {
            return whole.get(&name);
        }
        self.scope.key_is_hidden(&self.source.slice(object.range.end..expression.range.end));
        None
    }

    fn call(&mut self, callee: &Expression, arguments: &[Expression]) -> Option<Value> {
        let arguments = self.values(arguments);
        match (&callee.operation, &callee.operands[..]) {
            (Operation::Name(name), _) if name == "range" => filters::range(&arguments),
            (Operation::Attribute | Operation::Item, [object, name]) => {
                filters::method(self.value(name).as_str()?, &self.value(object), &arguments)
            }
            _ => None,
        }
    }
}

fn is_default(filter: &str) -> bool {
    matches!(filter, "default" | "d")
}

/// Whether it is a variable whose value the text does not give.
fn is_open(expression: &Expression, value: &Value) -> bool {
    matches!(value, Value::Unset | Value::Unknown) && is_path(expression)
}

/// Whether it is a variable, or a fixed part of one.
fn is_path(expression: &Expression) -> bool {
    match (&expression.operation, &expression.operands[..]) {
        (Operation::Attribute | Operation::Item, [whole, key]) => {
            matches!(key.operation, Operation::Constant(_)) && is_path(whole)
        }
        (operation, _) => matches!(operation, Operation::Name(_)),
    }
}

/// The part that names the value: a variable that has a default is still that variable.
fn named(expression: &Expression) -> &Expression {
    match (&expression.operation, &expression.operands[..]) {
        (Operation::Filter(name), [inner, ..]) if is_default(name) && is_path(inner) => inner,
        _ => expression,
    }
}

fn loop_state(index: usize, length: usize) -> Value {
    let number = |number: usize| Value::Integer(number as i64);
    Value::Map(Rc::new(vec![
        // Keys are searched from the end, so any other attribute is unknown and not undefined.
        (Value::Unknown, Value::Unknown),
        ("index".into(), number(index + 1)),
        ("index0".into(), number(index)),
        ("length".into(), number(length)),
        ("first".into(), Value::Bool(index == 0)),
        ("last".into(), Value::Bool(index + 1 == length)),
    ]))
}
