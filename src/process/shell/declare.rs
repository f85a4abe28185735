//! Assignments, and the builtins that declare and unset variables.

use std::rc::Rc;

use super::Shell;
use super::variables::{Value, Variable};
use crate::syntax::shell::tree::{Assigned, Assignment};
use crate::syntax::shell::{Dialect, name_length};
use crate::text::{Exposure, Text, limits};

impl Shell<'_, '_> {
    /// Gives the name, and what it held before.
    pub(super) fn assign(
        &mut self,
        assignment: &Assignment,
        export: bool,
    ) -> (Rc<str>, Rc<Variable>) {
        let value = self.assigned_value(assignment);
        let name: Rc<str> = self.written(&assignment.name).into();
        let old = self.variables.get(&name);
        self.variables.set(&name, value);
        if export {
            self.export(&name, true);
        }
        (name, old)
    }

    /// What the variable holds after the assignment.
    pub(super) fn assigned_value(&mut self, assignment: &Assignment) -> Value {
        let new = match &assignment.value {
            Assigned::Word(word) => Value::Text(self.assigned_text(&word.parts)),
            Assigned::Array(words) => {
                let keyed = words.iter().any(|word| self.written(&word.range).starts_with('['));
                let elements = words.iter().flat_map(|word| self.fields(word)).collect();
                if keyed { Value::Unknown } else { Value::Array(elements) }
            }
        };
        let index = assignment.index.as_ref().map(|index| self.calculate(index));
        let old = self.variables.get(self.written(&assignment.name));
        // A name that the script has not set is taken to start empty only as an array.
        let mut elements = match &old.value {
            Value::Text(text) => vec![text.clone()],
            Value::Array(elements) => elements.clone(),
            Value::Unset => Vec::new(),
            _ if index.is_none() && !assignment.append => Vec::new(),
            _ => return Value::Unknown,
        };
        let size: usize = elements.iter().map(|element| 64 + element.len()).sum();
        if !self.spend(size / 256, &assignment.range) || size > limits::VALUE_BYTES {
            return Value::Unknown;
        }
        match new {
            Value::Array(mut more) if assignment.append => elements.append(&mut more),
            Value::Text(text) => {
                let countable = elements
                    .iter()
                    .flat_map(Text::holes)
                    .all(|hole| hole.exposure != Exposure::Splits);
                let position = index
                    .map_or(Some(0), |index| usize::try_from(index?).ok().filter(|_| countable));
                match position.filter(|&position| position <= elements.len()) {
                    Some(position) if position == elements.len() => elements.push(text),
                    Some(position) if assignment.append => elements[position].push(&text),
                    Some(position) => elements[position] = text,
                    None => return Value::Unknown,
                }
                if index.is_none() && !matches!(old.value, Value::Array(_)) {
                    return Value::Text(elements.swap_remove(0));
                }
            }
            other => return other,
        }
        Value::Array(elements)
    }

    /// How `export name=value` shows its operand.
    pub(super) fn as_argument(&self, assignment: &Assignment, value: &Value) -> Text {
        let Value::Text(text) = value else { return self.source.slice(assignment.range.clone()) };
        let mut argument = self.source.slice(assignment.name.clone());
        argument.push_str("=");
        argument.push(text);
        argument
    }

    fn export(&mut self, name: &str, exported: bool) {
        let old = self.variables.get(name);
        self.variables
            .put(name.into(), Rc::new(Variable { value: old.value.clone(), exported, ..*old }));
    }

    /// `export`, `readonly`, `local`, `declare` and `typeset`. `values` has those of the operands
    /// that were written as assignments, by index.
    pub(super) fn declare(&mut self, argv: &[Text], values: &[(usize, Value)]) {
        let builtin = argv[0].as_str();
        let flags: String =
            argv.iter().filter_map(|word| word.as_str().strip_prefix('-')).collect();
        let local = self.variables.in_function()
            && !matches!(builtin, "export" | "readonly")
            && !flags.contains('g');
        if flags.contains(['f', 'F', 'p']) {
            return;
        }
        let mut values = values.iter().peekable();
        for (index, operand) in argv.iter().enumerate().skip(1) {
            let (name, rest) = operand.as_str().split_at(name_length(operand.as_str()));
            let value = match values.next_if(|(at, _)| *at == index) {
                Some((_, value)) => Some(value.clone()),
                None if rest.starts_with('=') => {
                    Some(Value::Text(operand.slice(name.len() + 1..operand.len())))
                }
                None if operand.known().is_none() => return self.variables.forget_all(),
                None => None,
            };
            if name.is_empty() {
                continue;
            }
            if local {
                self.make_local(name);
            }
            if builtin != "export" && flags.contains(['A', 'i', 'l', 'n', 'u']) {
                let opaque = Variable { value: Value::Unknown, exported: false, opaque: true };
                self.variables.put(name.into(), Rc::new(opaque));
            } else if let Some(value) = value {
                self.variables.set(name, value);
            } else if flags.contains('a')
                && matches!(self.variables.get(name).value, Value::Inherited)
            {
                self.variables.set(name, Value::Array(Vec::new()));
            }
            if builtin == "export" || flags.contains('x') {
                self.export(name, !flags.contains('n'));
            }
        }
    }

    fn make_local(&mut self, name: &str) {
        let hidden = self.variables.get(name);
        let Some(frame) = self.variables.frames.last_mut() else { return };
        if frame.iter().any(|(known, _)| &**known == name) {
            return;
        }
        frame.push((name.into(), hidden));
        // dash starts a local with the value that it hides.
        if self.dialect != Dialect::Dash {
            self.variables.set(name, Value::Unset);
        }
    }

    pub(super) fn unset(&mut self, operands: &[Text]) {
        let suffix = if operands.iter().any(|word| word.as_str() == "-f") { "()" } else { "" };
        for operand in operands.iter().filter(|word| !word.as_str().starts_with('-')) {
            let Some(operand) = operand.known() else { return self.variables.forget_all() };
            let (name, subscript) = operand.split_at(name_length(operand));
            let value = if subscript.is_empty() { Value::Unset } else { Value::Unknown };
            let variable = Variable { value, exported: false, opaque: false };
            self.variables.put(format!("{name}{suffix}").into(), Rc::new(variable));
        }
    }
}
