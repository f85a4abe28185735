//! Variables, and the scopes that classes, defined types, lambdas and branches open.

use std::mem::replace;
use std::ops::Range;
use std::rc::Rc;

use super::catalogue::Setting;
use super::evaluate::{Evaluator, Reach};
use super::value::{Data, Mark, Traced};
use crate::command::Variable;
use crate::syntax::given::Given;
use crate::syntax::puppet::{Definition, Node};
use crate::text::{Hole, Limit, Map, Text};

#[derive(Default)]
pub struct Scope<'a> {
    /// Where a name that is not here is looked up.
    pub parent: Option<usize>,
    /// Where resource defaults come from, which is whoever declared the class or the instance.
    pub declarer: Option<usize>,
    pub variables: Map<&'a str, Binding>,
    /// From `Exec { ... }`, each name once.
    pub defaults: Vec<Rc<Setting>>,
    /// How many scopes it reaches through its declarer.
    pub level: usize,
    /// It is a class's or a defined type's, and inherits nothing from outside the paste.
    pub is_whole: bool,
    /// It is, or lies in, one turn of a loop or one instance of a defined type.
    pub is_repeated: bool,
}

pub enum Binding {
    Set(Traced),
    /// A parameter's default, which a caller or Hiera may replace.
    Default(Traced),
    /// It exists, and the paste does not say what it holds.
    Open,
}

impl<'a> Evaluator<'a, '_> {
    /// Opens a scope, and returns the one to go back to.
    pub fn enter(&mut self, parent: usize, declarer: usize) -> usize {
        let level = self.scopes[declarer].level.max(self.scopes[parent].level) + 1;
        let is_repeated = self.scopes[parent].is_repeated;
        let (parent, declarer) = (Some(parent), Some(declarer));
        self.scopes.push(Scope { parent, declarer, level, is_repeated, ..Scope::default() });
        replace(&mut self.scope, self.scopes.len() - 1)
    }

    pub fn bind(&mut self, variable: &Range<usize>, binding: Binding) {
        let name = self.source(variable).trim_start_matches('$');
        self.scopes[self.scope].variables.insert(name, binding);
    }

    /// The binding that a name has here: `a`, `::a` at the top, or `b::a` in a class.
    pub fn binding(&self, name: &str) -> Option<&Binding> {
        let (mut scope, name) = match name.rsplit_once("::") {
            None => (self.scope, name),
            Some(("", name)) => (0, name),
            Some((class, name)) => (self.catalogue.class_scope(class)?, name),
        };
        loop {
            if let Some(binding) = self.scopes[scope].variables.get(name) {
                return Some(binding);
            }
            scope = self.scopes[scope].parent?;
        }
    }

    /// The variable as the text sets it, or else as the user does.
    pub fn variable(&mut self, range: &Range<usize>) -> Data {
        let data = self.set_variable(range);
        if !matches!(&data, Data::Unknown(unknown) if !unknown.shell_quoted) {
            return data;
        }
        let hole = self.hole(self.source(range), self.document.slice(range.clone()));
        let Some(given) = self.reading.values.given(&hole.name) else {
            // Of `$facts['os']`, it is the part that can be given.
            if !self.document.as_str()[range.end..].starts_with('[') {
                self.open_variables.push(range.clone());
            }
            return data;
        };
        let written = format!("${}", self.source(range).trim_start_matches('$'));
        self.reading.values.ask(&Hole { written: written.as_str().into(), ..hole.clone() }, None);
        match Given::read(given) {
            Given::Text(_) => Data::String(Text::filled(hole, &given.into())),
            typed => Data::given(typed, range),
        }
    }

    fn set_variable(&mut self, range: &Range<usize>) -> Data {
        let name = self.source(range).trim_start_matches('$');
        if let Some((class, _)) = name.rsplit_once("::") {
            self.include(class, &[]);
        }
        if self.reading.budget.is_spent() {
            return Data::unknown();
        }
        let (traced, is_default) = match self.binding(name) {
            Some(Binding::Set(traced)) => (traced.clone(), false),
            Some(Binding::Default(traced)) => (traced.clone(), true),
            Some(Binding::Open) => return Data::unknown(),
            None => {
                self.unset_variable(range);
                return Data::unknown();
            }
        };
        let (words, depth) = traced.value.size();
        if !self.spend(words, range) || !self.allows(Limit::Nesting, depth, range) {
            return Data::unknown();
        }
        match traced.value.data {
            Data::Unknown(unknown) if unknown.shell_quoted => return Data::Unknown(unknown),
            Data::Unknown(_) => return Data::unknown(),
            // Such a default says that the caller may give a value, not what it will be.
            Data::Undef if is_default => return Data::unknown(),
            _ => {}
        }
        if is_default {
            let name = self.hole(name, Text::new()).name;
            if self.reading.values.given(&name).is_some() {
                return Data::unknown();
            }
            let written = format!("${}", self.source(range).trim_start_matches('$'));
            let assumption = Some("taken at the parameter's default");
            self.trail.add(Mark::Open(Variable::new(name, written, assumption)));
        }
        self.trail.extend(&traced.trail);
        traced.value.data
    }

    /// Reads a branch that may not be taken. Afterwards, what it sets is no longer certain. The
    /// parameters in `given` do not have their defaults there.
    pub fn branch(&mut self, reach: Reach, body: &'a Node, given: &[Range<usize>]) {
        let outer_reach = self.reach;
        self.reach = reach.max(outer_reach);
        let outer = self.enter(self.scope, self.scope);
        given.iter().for_each(|variable| self.bind(variable, Binding::Open));
        self.traced(body);
        for variable in given {
            let name = self.source(variable).trim_start_matches('$');
            self.scopes[self.scope].variables.shift_remove(name);
        }
        let inner = replace(&mut self.scope, outer);
        self.reach = outer_reach;
        if reach == Reach::Never {
            return;
        }
        for name in std::mem::take(&mut self.scopes[inner].variables).into_keys() {
            self.scopes[outer].variables.insert(name, Binding::Open);
        }
        for default in self.scopes[inner].defaults.clone() {
            self.add_default(Rc::new(default.uncertain()));
        }
    }

    /// Evaluates a body in the current scope. `argument` is asked for each parameter's position
    /// and name. Where the arguments are `complete`, a default is certain.
    pub fn apply(
        &mut self,
        definition: &'a Definition,
        argument: &dyn Fn(usize, &str) -> Option<Binding>,
        complete: bool,
    ) -> Data {
        for (position, parameter) in definition.parameters.iter().enumerate() {
            self.spend(1, &parameter.name);
            let given = argument(position, self.source(&parameter.name).trim_start_matches('$'));
            let binding = given.unwrap_or_else(|| match &parameter.default {
                Some(default) if complete => Binding::Set(self.traced(default)),
                Some(default) => Binding::Default(self.traced(default)),
                None => Binding::Open,
            });
            self.bind(&parameter.name, binding);
        }
        self.sequence(&definition.body)
    }
}
