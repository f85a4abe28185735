//! What a paste says of Ansible's variables, and templating with them.

use std::rc::Rc;

use super::faults;
use super::results::Readers;
use super::versions::Release;
use crate::command::Reading;
use crate::rules::{not_modelled, wrong_value_type};
use crate::syntax::jinja::{self, Scope, Settings, Value};
use crate::syntax::yaml::{self, Kind, Loader, Node, Style};
use crate::text::{Budget, Hole, Limit, Map, Stage, Text, Values, listed};

/// Names that Ansible sets by itself, besides those that start with `ansible_`.
const MAGIC: &str = "groups group_names hostvars inventory_hostname inventory_hostname_short \
    inventory_dir inventory_file play_hosts playbook_dir role_name role_path vars";
const OVERRIDABLE: &str = "taken from `vars`, though a file or a role may override it";

#[derive(Clone)]
pub enum Binding {
    /// Ansible renders a variable each time it is used.
    Lazy(Node, Trust),
    Ready(Value),
}

/// Whether a value is under an `!unsafe` tag, which keeps Jinja out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    Template,
    Unsafe,
}

impl Trust {
    pub fn within(self, node: &Node) -> Self {
        if node.tag() == Some("!unsafe") { Self::Unsafe } else { self }
    }
}

/// A string after templating.
pub struct Rendered {
    pub text: Text,
    /// Its value, where that is not a string.
    pub native: Option<Value>,
}

pub struct Variables<'a, 'b> {
    pub reading: &'a mut Reading<'b>,
    /// For each name, its bindings from the outermost to the innermost.
    bindings: Map<String, Vec<Binding>>,
    /// The names in the order they were bound.
    bound: Vec<String>,
    /// How often the document sets each name as it runs, which outranks any `vars`.
    pub assigned: Map<String, usize>,
    /// Those among them whose value is certain at the task in hand.
    pub facts: Map<String, Value>,
    pub readers: Readers,
    /// The document loads variables from elsewhere.
    pub overridable: bool,
    pub release: Release,
    /// The variables of the user's values file.
    pub values_file: Map<String, Node>,

    depth: usize,
    /// Inside a list or a mapping, whose items Ansible renders only if they are used.
    speculating: bool,
}

impl<'a, 'b> Variables<'a, 'b> {
    pub fn new(reading: &'a mut Reading<'b>) -> Self {
        let entries = reading.options.values_file(Loader::LibYaml).map(|root| root.entries());
        let named = entries.into_iter().flatten().map(|(key, it)| (key.string().into_owned(), it));
        Self {
            release: Release::of(reading.options),
            values_file: named.collect(),
            reading,
            bindings: Map::default(),
            bound: Vec::new(),
            assigned: Map::default(),
            facts: Map::default(),
            readers: Readers::default(),
            overridable: false,

            depth: 0,
            speculating: false,
        }
    }

    /// A mark for [`Variables::unbind_to`].
    pub fn mark(&self) -> usize {
        self.bound.len()
    }

    pub fn bind(&mut self, name: &str, binding: Binding) {
        self.bindings.entry(name.to_owned()).or_default().push(binding);
        self.bound.push(name.to_owned());
    }

    /// Returns the mark from before it.
    pub fn bind_turn(&mut self, turn: Vec<(String, Value)>) -> usize {
        let mark = self.mark();
        turn.into_iter().for_each(|(name, value)| self.bind(&name, Binding::Ready(value)));
        mark
    }

    pub fn unbind_to(&mut self, mark: usize) {
        for name in self.bound.drain(mark..) {
            self.bindings.get_mut(&name).and_then(Vec::pop);
        }
    }

    pub fn render(&mut self, template: &Text, trust: Trust) -> Rendered {
        let unknown = || Rendered {
            text: Text::hole(Hole::new(Stage::Tool, "template", template.clone()).splitting()),
            native: Some(Value::Unknown),
        };
        if trust == Trust::Unsafe {
            return Rendered { text: template.clone(), native: None };
        }
        if template.as_str().starts_with(jinja::OVERRIDES) {
            let message = "A `#jinja2:` line changes Jinja's syntax, which is not followed.";
            let span = template.span_of(0..jinja::OVERRIDES.len());
            self.reading.report(not_modelled::RULE.note(span, message));
            return unknown();
        }
        match jinja::evaluate(template, Settings::ANSIBLE, self) {
            Ok((text, native)) => {
                self.reading.findings.extend(faults::swallowed_comment(template));
                self.release.adapt(template, Rendered { text, native })
            }
            Err(_) if self.speculating => unknown(),
            Err(error) => {
                let mut finding = faults::template_error(error, self.release.is_2_18);
                // Ansible has stopped before it renders this.
                if self.reading.refusal.is_some() {
                    finding.tool_error = None;
                }
                self.reading.refuse(finding);
                unknown()
            }
        }
    }

    /// A node after templating, with the text that Python's `str` gives for it.
    pub fn render_node(&mut self, node: &Node, trust: Trust) -> Rendered {
        let (trust, typed) = (trust.within(node), retyped(node));
        if typed.kind() != node.kind() {
            self.release.matters = true;
        }
        let node = if self.release.is_2_18 { node } else { &typed };
        let native = match node.kind() {
            _ if node.tag() == Some("!vault") => {
                let hole =
                    Hole { is_secret: true, ..Hole::new(Stage::Tool, "vault_secret", node.text()) };
                let hole = self.reading.values.names.distinct(hole, node.raw());
                return Rendered { text: Text::hole(hole), native: Some(Value::Unknown) };
            }
            _ if node.is_dangling() => {
                return Rendered { text: node.unknown(), native: Some(Value::Unknown) };
            }
            Kind::String => return self.render(&node.text(), trust),
            Kind::List | Kind::Map => {
                let value = self.collection(node, trust);
                let printed = value
                    .to_text()
                    .and_then(|text| Some(Text::decoded(text.known()?, &node.text())));
                return Rendered {
                    text: printed.unwrap_or_else(|| node.unknown()),
                    native: Some(value),
                };
            }
            Kind::Null => Value::None,
            Kind::Bool => Value::Bool(node.as_bool() == Some(true)),
            Kind::Invalid => Value::Unknown,
            Kind::Number | Kind::Date => {
                let text = node.python_str();
                text.as_str().parse().map_or(Value::Printed(Rc::new(text)), Value::Integer)
            }
        };
        Rendered { text: node.python_str(), native: Some(native) }
    }

    pub fn value(&mut self, node: &Node, trust: Trust) -> Value {
        let steps = if node.is_scalar() { 1 + node.raw().len() / 16 } else { 1 };
        let budget = &mut self.reading.budget;
        if !budget.allows(Limit::Indirection, self.depth + 1, || node.span())
            || !budget.spend(steps, || node.span())
        {
            return Value::Unknown;
        }
        self.depth += 1;
        let value = if node.is_scalar() {
            let Rendered { text, native } = self.render_node(node, trust);
            // A hole in the text says more than that the value is unknown.
            native.filter(Value::is_known).unwrap_or_else(|| Value::text(text))
        } else {
            self.collection(node, trust.within(node))
        };
        self.depth -= 1;
        value
    }

    fn collection(&mut self, node: &Node, trust: Trust) -> Value {
        let was_speculating = std::mem::replace(&mut self.speculating, true);
        let value = if node.is_list() {
            let items = node.items().map(|item| self.value(&item, trust));
            Value::list(items.filter(|item| !matches!(item, Value::Omit)).collect())
        } else {
            let mut pairs = Vec::new();
            for (key, value) in node.entries() {
                pairs.push((self.value(&key, Trust::Unsafe), self.value(&value, trust)));
            }
            pairs.retain(|(_, value)| !matches!(value, Value::Omit));
            Value::Map(Rc::new(pairs))
        };
        self.speculating = was_speculating;
        value
    }
}

impl<'b> Scope<'b> for Variables<'_, 'b> {
    fn variable(&mut self, name: &str) -> Value {
        let binding = self.bindings.get(name).and_then(|bindings| bindings.last()).cloned();
        match binding {
            Some(Binding::Ready(value)) => value,
            _ if self.assigned.contains_key(name) => {
                self.facts.get(name).cloned().unwrap_or(Value::Unknown)
            }
            Some(Binding::Lazy(node, trust)) => {
                if self.overridable {
                    let hole = Hole::new(Stage::Tool, name, name.into());
                    let hole = self.reading.values.names.distinct(hole, name);
                    if let Some(given) = self.reading.values.ask(&hole, Some(OVERRIDABLE)) {
                        return given.into();
                    }
                }
                self.value(&node, trust)
            }
            None if name == "omit" => self.release.omit(),
            None => match self.in_values_file(name) {
                Some(value) => value,
                None if name.starts_with("ansible_") || listed(MAGIC, name) => Value::Unknown,
                None => Value::Unset,
            },
        }
    }

    fn ledger(&mut self) -> (&mut Values<'b>, &mut Budget) {
        self.reading.ledger()
    }

    fn key_is_hidden(&mut self, attribute: &Text) {
        let name = attribute.as_str().trim_start_matches(['.', ' ']);
        let message = format!(
            "Jinja finds the mapping's method `{name}` before its key, so this is not the key's value."
        );
        let finding = wrong_value_type::RULE.warning(attribute.extent(), message);
        let subscript = attribute.rewrite(&format!("['{name}']"));
        self.reading.report(finding.fixed_by("use brackets", subscript));
    }
}

/// Under `!unsafe`, 2.19 types a scalar as if it had no quotes: `!unsafe "0755"` is 493.
pub fn retyped(node: &Node) -> Node {
    let is_simple = |c: char| c.is_ascii_alphanumeric() || "+-._:=~<".contains(c);
    if node.tag() != Some("!unsafe") || node.style() == Style::Plain || !node.is_scalar() {
        return node.clone();
    }
    let mut entry = Text::from("- ");
    entry.push(&node.text());
    let simple = node.string().chars().all(is_simple);
    let list = simple.then(|| yaml::parse(&entry, Loader::LibYaml).roots.pop()).flatten();
    let item = list.and_then(|list| list.items().next());
    item.filter(|item| item.is_scalar() && item.kind() != Kind::String).unwrap_or(node.clone())
}
