//! Assignments, and the builtins that declare and unset variables.

use std::rc::Rc;

use super::variables::{Nature, Value, Variable};
use super::{Shell, flags, functions, later, splits};
use crate::syntax::shell::tree::{Assigned, Assignment};
use crate::syntax::shell::{Dialect, is_name, name_length};
use crate::text::{Text, limits};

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
        if !(export && old.nature == Nature::ReadOnly && self.is_native_bash()) {
            self.store(&name, value);
        }
        if export {
            self.export(&name, true);
        }
        (name, old)
    }

    /// Sets a variable, unless it is read-only or the command has already failed.
    pub(super) fn store(&mut self, name: &str, value: Value) {
        if self.variables.get(name).nature == Nature::ReadOnly {
            self.fail(&format!("the read-only `{name}`"));
        } else if self.jump.is_none() {
            self.variables.set(name, value);
        }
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
        let index = assignment.index.as_ref().map(|index| later::calculate(self, index));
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
        // The elements are shared, and only the first is copied to be added to.
        let copied = elements.first().filter(|_| assignment.append).map_or(0, super::steps_to_copy);
        if !self.spend(elements.len() / 32 + copied, &assignment.range)
            || size > limits::VALUE_BYTES
        {
            return Value::Unknown;
        }
        match new {
            Value::Array(mut more) if assignment.append => elements.append(&mut more),
            Value::Text(text) => {
                let position = index.map_or(Some(0), |index| {
                    super::parameter::from_either_end(index?, elements.len())
                        .filter(|_| !elements.iter().any(splits))
                });
                match position.filter(|&position| position <= elements.len()) {
                    Some(position) if position == elements.len() => elements.push(text),
                    Some(position) if assignment.append => elements[position].push(&text),
                    Some(position) => elements[position] = text,
                    None if matches!(index, Some(Some(..0))) && !elements.iter().any(splits) => {
                        self.fail(&self.quoted(&assignment.range));
                        return Value::Unknown;
                    }
                    None => return Value::Unknown,
                }
                if index.is_none() && !matches!(old.value, Value::Array(_)) {
                    return Value::Text(elements.swap_remove(0));
                }
            }
            other => return other,
        }
        // Every past value is kept, so none may hold room to grow.
        elements.shrink_to_fit();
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
        self.variables.change(name, &|variable| variable.exported = Some(exported));
    }

    /// `export`, `readonly`, `local`, `declare` and `typeset`. `values` has those of the operands
    /// that were written as assignments, by index.
    pub(super) fn declare(&mut self, argv: &[Text], values: &[(usize, Value)]) {
        let (builtin, flags) = (argv[0].as_str(), flags(&argv[1..]));
        let scoped = !matches!(builtin, "export" | "readonly");
        self.status = Some(builtin != "local" || !self.frames.is_empty());
        if self.status == Some(false) {
            if self.dialect != Dialect::Bash {
                self.stop("`local` outside a function");
            }
            return;
        }
        if flags.contains(['f', 'F', 'p']) {
            self.status = None;
            let exports = builtin == "export" || flags.contains('x');
            return argv
                .iter()
                .filter(|_| exports)
                .for_each(|name| self.export_function(name.as_str()));
        }
        let mut values = values.iter().peekable();
        for (index, operand) in argv.iter().enumerate().skip(1) {
            let (name, rest) = operand.as_str().split_at(name_length(operand.as_str()));
            let value = match values.next_if(|(at, _)| *at == index) {
                Some((_, value)) => Some(value.clone()),
                None if rest.starts_with('=') && !splits(operand) => {
                    Some(Value::Text(operand.after(name.len() + 1)))
                }
                None if operand.known().is_none() => return self.run_unseen_code(),
                None => (!rest.is_empty()).then_some(Value::Unknown),
            };
            if name.is_empty() {
                continue;
            }
            if scoped && !flags.contains('g') {
                self.make_local(name);
            }
            self.declare_one(name, value, &flags, builtin);
        }
    }

    fn declare_one(&mut self, name: &str, value: Option<Value>, flags: &str, builtin: &str) {
        let old = self.variables.get(name);
        let is_hidden =
            flags.contains('g') && self.frames.iter().any(|frame| frame.has_local(name));
        if old.nature == Nature::ReadOnly && value.is_some() {
            self.status = Some(false);
            return self.special_builtin_fails(&format!("the read-only `{name}`"));
        }
        if builtin != "export" && flags.contains(['A', 'i', 'l', 'n', 'u']) {
            self.variables.make_opaque(name);
            // Assigning to a name reference changes its target.
            match value.filter(|_| flags.contains('n')) {
                Some(Value::Text(target)) if is_name(target.as_str()) => {
                    self.variables.make_opaque(target.as_str());
                }
                Some(_) => self.run_unseen_code(),
                None => {}
            }
        } else if is_hidden {
            let frames = self
                .frames
                .iter_mut()
                .flat_map(|frame| &mut frame.locals)
                .filter(|(local, _)| &**local == name);
            frames.for_each(|(_, hidden)| *hidden = Rc::new(Variable::new(Value::Unknown)));
        } else if let Some(value) = value {
            self.variables.set(name, value);
        } else if flags.contains('a') && matches!(old.value, Value::Inherited | Value::Unset) {
            self.variables.set(name, Value::Array(Vec::new()));
        }
        if builtin == "export" || flags.contains('x') {
            self.export(name, !flags.contains('n'));
        }
        if (builtin == "readonly" || flags.contains('r')) && old.nature == Nature::Plain {
            self.variables.change(name, &|variable| variable.nature = Nature::ReadOnly);
        }
    }

    pub(super) fn unset(&mut self, operands: &[Text]) {
        self.status = Some(true);
        let flags = flags(operands);
        for operand in operands.iter().filter(|word| !word.as_str().starts_with('-')) {
            let Some(operand) = operand.known() else { return self.run_unseen_code() };
            let (name, subscript) = operand.split_at(name_length(operand));
            let old = self.variables.get(name);
            // Without an option, bash also takes the name for a function's.
            let maybe_function = flags.is_empty()
                && self.dialect == Dialect::Bash
                && matches!(old.value, Value::Inherited | Value::Unset);
            if flags.contains('f') || maybe_function {
                self.variables.set(&functions::key(operand), Value::Inherited);
            }
            // From a function that it calls, bash uncovers what a caller's local hides.
            let callers = &self.frames[..self.frames.len().saturating_sub(1)];
            let uncovers = callers.iter().any(|frame| frame.has_local(name));
            if flags.contains('f') {
            } else if old.nature == Nature::ReadOnly {
                self.status = Some(false);
                self.special_builtin_fails(&format!("the read-only `{name}`"));
            } else {
                let plain = subscript.is_empty() && !uncovers;
                self.variables.set(name, if plain { Value::Unset } else { Value::Unknown });
                self.export(name, false);
            }
        }
    }
}
