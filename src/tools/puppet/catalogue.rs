//! Which `exec` resources a manifest declares, and with what attributes.

use std::mem::{replace, take};
use std::ops::Range;
use std::rc::Rc;

use super::evaluate::{Evaluator, Reach};
use super::scopes::Binding;
use super::value::{Data, Traced, Trail, Value};
use crate::command::{Condition, OpenLoop};
use crate::syntax::puppet::{Action, Body, Definition, Kind, Node, Parameter};
use crate::text::{Limit, Map, Set, limits};

pub const COMMAND_ATTRIBUTES: [&str; 4] = ["command", "onlyif", "unless", "refresh"];

/// An attribute with its value worked out.
pub struct Setting {
    pub name: String,
    pub key: Range<usize>,
    pub value: Value,
    pub trail: Trail,
}

impl Setting {
    /// The setting where it is not known to apply. Its hole is named after the attribute.
    pub fn uncertain(&self) -> Self {
        let value = Data::unknown().at(self.key.clone());
        Self { name: self.name.clone(), key: self.key.clone(), value, trail: Trail::default() }
    }
}

pub struct Exec {
    /// Its title and attributes.
    pub range: Range<usize>,
    /// The resource expression, with its other bodies.
    pub whole: Range<usize>,
    /// `None` for attributes whose resource is not in the paste.
    pub title: Option<Rc<Setting>>,
    /// The first of each name counts.
    pub settings: Vec<Rc<Setting>>,
    /// The attributes are written in the resource, so one more can be added there.
    pub is_written_out: bool,
    pub reach: Reach,
    /// Those around it that the text does not decide, from the innermost. One that is not
    /// understood is `None`.
    pub conditions: Vec<Option<Condition>>,
}

impl Exec {
    pub fn get(&self, name: &str) -> Option<&Setting> {
        let setting = self.settings.iter().find(|setting| setting.name == name)?;
        (!matches!(setting.value.data, Data::Undef)).then_some(setting)
    }
}

#[derive(Default)]
pub struct Catalogue<'a> {
    pub execs: Vec<Exec>,
    /// The `cron` resources, which have a title and attributes just as an `exec` has.
    pub crons: Vec<Exec>,
    /// By where an `exec` starts, the loops around it whose items are not known. One that is no
    /// plain `each` over a list is `None`.
    pub open_loops: Map<usize, Vec<Option<OpenLoop>>>,
    /// `Exec['title'] { ... }`, or with no title `Exec <| |> { ... }`.
    overrides: Map<String, Vec<Exec>>,
    definitions: Vec<Entry<'a>>,
    registered: Set<usize>,
    parameters: Map<&'a str, Vec<&'a Parameter>>,
    names: Map<&'a str, usize>,
    /// Puppet evaluates instances of defined types after everything else.
    instances: Vec<Instance>,
}

struct Entry<'a> {
    definition: &'a Definition,
    /// The scope of its last evaluation.
    scope: Option<usize>,
}

struct Instance {
    entry: usize,
    declarer: usize,
    reach: Reach,
    title: Rc<Setting>,
    arguments: Vec<Rc<Setting>>,
}

impl<'a> Catalogue<'a> {
    pub fn register(&mut self, definition: &'a Definition, document: &'a str) {
        if self.registered.insert(definition.name.start) {
            let source = |range: &Range<usize>| document.get(range.clone()).unwrap_or_default();
            for parameter in &definition.parameters {
                self.parameters.entry(source(&parameter.name)).or_default().push(parameter);
            }
            let name = source(&definition.name);
            self.names.insert(name.trim_start_matches(':'), self.definitions.len());
            self.definitions.push(Entry { definition, scope: None });
        }
    }

    /// Gives one more condition to each `exec` from this index on.
    pub fn put_under(&mut self, first: usize, condition: Option<Condition>) {
        self.execs[first..].iter_mut().for_each(|exec| exec.conditions.push(condition.clone()));
    }

    /// The parameters of classes and defined types that are written so, with their `$`.
    pub fn parameters(&self, written: &str) -> impl Iterator<Item = &'a Parameter> {
        self.parameters.get(written).into_iter().flatten().take(limits::ATTRIBUTES).copied()
    }

    /// The type of such a parameter, where that stands before it on its line.
    pub fn type_of<'d>(&self, written: &str, document: &'d str) -> Option<&'d str> {
        let before = &document[..self.parameters(written).next()?.name.start];
        let mut depth = 0;
        let is_outside = |c: char| {
            depth += i32::from(c == ']') - i32::from(c == '[');
            c == '\n' || depth == 0 && matches!(c, '(' | ',')
        };
        let of_type = before[before.rfind(is_outside)? + 1..].trim();
        of_type.starts_with(|c: char| c.is_ascii_uppercase()).then_some(of_type)
    }

    fn find(&self, name: &str, keyword: &str) -> Option<usize> {
        let entry = *self.names.get(name.trim_start_matches(':'))?;
        (self.definitions[entry].definition.keyword == keyword).then_some(entry)
    }

    pub fn class_scope(&self, name: &str) -> Option<usize> {
        self.definitions[self.find(name, "class")?].scope
    }
}

impl<'a> Evaluator<'a, '_> {
    /// Evaluates the manifest, and then each definition that nothing in it declares.
    pub fn compile(&mut self, statements: &'a [Node]) {
        for statement in statements.iter().filter(|node| matches!(node.kind, Kind::Definition(_))) {
            self.evaluate(statement);
        }
        self.sequence(statements);
        for keywords in
            [&["node"][..], &["node", "class"], &["node", "class", "define", "function", "plan"]]
        {
            let mut entry = 0;
            loop {
                self.instantiate();
                let Some(next) = self.catalogue.definitions.get(entry) else { break };
                if next.scope.is_none() && keywords.contains(&next.definition.keyword) {
                    self.expand(entry, 0, None, &[]);
                }
                entry += 1;
            }
        }
        self.apply_overrides();
    }

    fn instantiate(&mut self) {
        while !self.catalogue.instances.is_empty() {
            for instance in take(&mut self.catalogue.instances) {
                let level = self.scopes[instance.declarer].level;
                if self.allows(Limit::Nesting, level, &instance.title.key)
                    && self.spend(1, &instance.title.key)
                {
                    self.reach = instance.reach;
                    let Instance { entry, declarer, title, arguments, reach } = instance;
                    let declared = self.catalogue.execs.len();
                    self.expand(entry, declarer, Some(&title), &arguments);
                    if reach == Reach::Maybe {
                        self.catalogue.put_under(declared, None);
                    }
                }
            }
        }
        self.reach = Reach::Always;
    }

    /// Evaluates a class, unless it has been.
    pub fn include(&mut self, name: &str, arguments: &[Rc<Setting>]) {
        // A class costs the stack twice what a bracket does.
        let depth = 2 * (1 + self.depth.max(self.scopes[self.scope].level));
        if let Some(entry) = self.catalogue.find(name, "class")
            && self.catalogue.definitions[entry].scope.is_none()
            && self.reach != Reach::Never
            && self.allows(
                Limit::Nesting,
                depth,
                &self.catalogue.definitions[entry].definition.name.clone(),
            )
        {
            // Another branch may declare it with other arguments.
            let uncertain: Vec<_> =
                arguments.iter().map(|given| Rc::new(given.uncertain())).collect();
            let arguments = if self.reach == Reach::Always { arguments } else { &uncertain };
            self.depth += 1;
            self.expand(entry, self.scope, None, arguments);
            self.depth -= 1;
        }
    }

    fn expand(
        &mut self,
        entry: usize,
        declarer: usize,
        title: Option<&Setting>,
        arguments: &[Rc<Setting>],
    ) {
        let definition = self.catalogue.definitions[entry].definition;
        let outer =
            (self.enter(0, declarer), replace(&mut self.matched, false), take(&mut self.trail));
        let scope = self.scope;
        self.catalogue.definitions[entry].scope = Some(scope);
        self.scopes[scope].is_whole = definition.parent.is_none();
        self.scopes[scope].is_repeated = title.is_some();
        if let Some(parent) = &definition.parent {
            self.inherit(self.source(parent), declarer);
        }
        let given = |setting: &Setting| {
            Binding::Set(Traced { value: setting.value.clone(), trail: setting.trail.clone() })
        };
        let argument = |name: &str| {
            let setting = arguments.iter().find(|setting| setting.name == name)?;
            (!matches!(setting.value.data, Data::Undef)).then(|| given(setting))
        };
        for name in ["title", "name"] {
            let own = || self.own_name(definition);
            let binding = argument(name).or(title.map(given)).unwrap_or_else(own);
            self.scopes[scope].variables.insert(name, binding);
        }
        let hidden = arguments.iter().any(|setting| setting.name == "*");
        let lookup = |_, name: &str| argument(name).or(hidden.then_some(Binding::Open));
        self.apply(definition, &lookup, title.is_some());
        (self.scope, self.matched, self.trail) = outer;
    }

    fn own_name(&self, definition: &Definition) -> Binding {
        let name = Data::String(self.source(&definition.name).into()).at(definition.name.clone());
        match definition.keyword {
            "class" => Binding::Set(Traced { value: name, trail: Trail::default() }),
            _ => Binding::Open,
        }
    }

    fn inherit(&mut self, parent: &str, declarer: usize) {
        let scope = replace(&mut self.scope, declarer);
        self.include(parent, &[]);
        self.scope = scope;
        let Some(inherited) = self.catalogue.class_scope(parent) else { return };
        let mut ancestors = std::iter::successors(Some(inherited), |&at| self.scopes[at].parent);
        let level = self.scopes[inherited].level + 1;
        if level < limits::NESTING && !ancestors.any(|ancestor| ancestor == scope) {
            let own = &mut self.scopes[scope];
            (own.parent, own.level) = (Some(inherited), level.max(own.level));
        }
    }

    pub fn add_default(&mut self, default: Rc<Setting>) {
        self.scopes[self.scope].defaults.retain(|known| known.name != default.name);
        if self.allows(Limit::Attributes, self.scopes[self.scope].defaults.len(), &default.key) {
            self.scopes[self.scope].defaults.insert(0, default);
        }
    }

    pub fn resource(&mut self, of: Option<&'a Node>, bodies: &'a [Body], range: &Range<usize>) {
        let Some(of) = of else {
            return bodies.iter().for_each(|body| {
                let exec = self.orphan(body, range);
                self.catalogue.execs.push(exec);
            });
        };
        match (&of.kind, self.source(&of.range), bodies) {
            (Kind::Chain(first, steps), _, [body]) if self.source(&first.range) == "Exec" => {
                for title in self.overridden(&steps[0].action) {
                    let exec = self.orphan(body, range);
                    self.catalogue.overrides.entry(title).or_default().push(exec);
                }
            }
            (_, "Exec", [body @ Body { title: None, .. }]) => {
                self.settings(body).into_iter().for_each(|default| self.add_default(default));
            }
            (Kind::Type, name, _) => self.declare_bodies(&name.to_ascii_lowercase(), bodies, range),
            _ => {
                let name = self.traced(of).value;
                self.declare_bodies(name.known().unwrap_or_default(), bodies, range);
            }
        }
    }

    fn orphan(&mut self, body: &'a Body, range: &Range<usize>) -> Exec {
        let mut settings = self.settings(body);
        settings.extend(self.defaults());
        let range = range.start..body.range.end;
        Exec {
            whole: range.clone(),
            range,
            title: None,
            settings,
            is_written_out: true,
            reach: self.reach,
            conditions: Vec::new(),
        }
    }

    /// The titles that an override names: `""` for all, and `"?"` where they are not known.
    fn overridden(&mut self, action: &'a Action) -> Vec<String> {
        let titles = match action {
            Action::Collect(None) => return vec![String::new()],
            Action::Index(titles) => self.few(titles, |title| &title.range).iter().collect(),
            Action::Collect(Some(Node { kind: Kind::Chain(field, steps), .. })) => {
                match (self.source(&field.range), &steps[0].action, steps.len()) {
                    ("title", Action::Operator("==", title), 1) => vec![title],
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        };
        let known =
            titles.into_iter().map(|title| self.traced(title).value.known().map(str::to_owned));
        let known = known.collect::<Option<Vec<_>>>().filter(|titles| !titles.is_empty());
        known.unwrap_or_else(|| vec!["?".to_owned()])
    }

    /// An override whose resource is not in the paste is read on its own.
    fn apply_overrides(&mut self) {
        let (mut execs, overrides) =
            (take(&mut self.catalogue.execs), take(&mut self.catalogue.overrides));
        let mut used = Set::default();
        for exec in &mut execs {
            let title = exec.title.as_ref().and_then(|title| title.value.known());
            let matching = [Some(""), title].map(|title| overrides.get_key_value(title?));
            for (title, changes) in matching.into_iter().flatten() {
                used.insert(title);
                for change in self
                    .few(changes, |change| &change.range)
                    .iter()
                    .filter(|change| change.reach != Reach::Never)
                {
                    let own =
                        change.settings.iter().filter(|own| change.range.contains(&own.key.start));
                    let certain = |own: &Rc<Setting>| match change.reach {
                        Reach::Always => own.clone(),
                        _ => Rc::new(own.uncertain()),
                    };
                    exec.settings.splice(0..0, own.map(certain));
                }
            }
        }
        let used: Set<String> = used.into_iter().cloned().collect();
        let unused = overrides.into_iter().filter(|(title, _)| !used.contains(title));
        execs.extend(unused.flat_map(|(_, changes)| changes));
        self.catalogue.execs = execs;
    }

    fn declare_bodies(&mut self, type_name: &str, bodies: &'a [Body], whole: &Range<usize>) {
        if !self.is_followed(type_name) {
            return;
        }
        let is_shared = |body: &&Body| {
            body.title.as_ref().is_some_and(|title| self.source(&title.range) == "default")
        };
        let (shared, own): (Vec<_>, Vec<_>) = bodies.iter().partition(is_shared);
        let shared = shared.first().map(|body| self.settings(body)).unwrap_or_default();
        for body in own {
            let titles = body.title.as_ref().map(|title| self.traced(title));
            let settings = [self.settings(body), shared.clone()].concat();
            match titles {
                Some(titles) => {
                    let before = self.catalogue.execs.len();
                    self.declare(type_name, &titles, &settings, &body.range, true);
                    let declared =
                        self.catalogue.execs[before..].iter_mut().filter(|_| type_name == "exec");
                    declared.for_each(|exec| exec.whole = whole.clone());
                }
                None => self.catalogue.execs.extend((type_name == "exec").then(|| Exec {
                    whole: whole.clone(),
                    range: body.range.clone(),
                    title: None,
                    settings,
                    is_written_out: true,
                    reach: self.reach,
                    conditions: Vec::new(),
                })),
            }
        }
    }

    fn is_followed(&self, type_name: &str) -> bool {
        matches!(type_name, "exec" | "cron" | "class")
            || self.catalogue.find(type_name, "define").is_some()
    }

    pub fn declare(
        &mut self,
        type_name: &str,
        titles: &Traced,
        settings: &[Rc<Setting>],
        range: &Range<usize>,
        is_written_out: bool,
    ) {
        let settings =
            [settings, &if type_name == "exec" { self.defaults() } else { Vec::new() }].concat();
        let cost: usize = settings.iter().map(|setting| setting.value.size().0).sum();
        for (turn, title) in titles.value.flattened().into_iter().enumerate() {
            if !self.spend(cost, range) && turn > 0 {
                break;
            }
            let (name, key) = ("command".to_owned(), titles.value.range.clone());
            let title =
                Rc::new(Setting { name, key, value: title.clone(), trail: titles.trail.clone() });
            let (settings, reach) = (settings.clone(), self.reach);
            if matches!(type_name, "exec" | "cron") {
                let (range, title) = (range.clone(), Some(title));
                let Catalogue { execs, crons, .. } = &mut self.catalogue;
                let declared = if type_name == "exec" { execs } else { crons };
                declared.push(Exec {
                    whole: range.clone(),
                    range,
                    title,
                    settings,
                    is_written_out,
                    reach,
                    conditions: Vec::new(),
                });
            } else if type_name == "class" {
                self.include(title.value.known().unwrap_or_default(), &settings);
            } else if let Some(entry) = self.catalogue.find(type_name, "define") {
                let declarer = self.scope;
                let instance = Instance { entry, declarer, reach, title, arguments: settings };
                self.catalogue.instances.push(instance);
            }
        }
    }

    /// Only defaults that are already set count, and the nearest scope wins.
    fn defaults(&self) -> Vec<Rc<Setting>> {
        let scopes = std::iter::successors(Some(self.scope), |&scope| self.scopes[scope].declarer);
        let inherited = |scope: usize| {
            let parent = self.scopes[scope].parent.filter(|&parent| parent != 0);
            [Some(scope), parent].into_iter().flatten()
        };
        let defaults = scopes.flat_map(inherited).flat_map(|scope| &self.scopes[scope].defaults);
        let mut seen = Set::default();
        defaults.filter(|default| seen.insert(&default.name)).cloned().collect()
    }

    /// The items, but for those past the limit that keeps look-ups by name linear.
    fn few<'i, T>(&mut self, items: &'i [T], range: fn(&T) -> &Range<usize>) -> &'i [T] {
        let at = || self.document.span_of(range(&items[0]).clone());
        self.reading.budget.cut(Limit::Attributes, items, at)
    }

    fn settings(&mut self, body: &'a Body) -> Vec<Rc<Setting>> {
        let mut settings = Vec::new();
        for attribute in self.few(&body.attributes, |attribute| &attribute.name) {
            let Traced { value, trail } = self.traced(&attribute.value);
            let name = self.source(&attribute.name).to_owned();
            match settings_in(&value, &trail).filter(|_| name == "*") {
                Some(spread) => settings.extend(spread),
                None => settings.push(Rc::new(Setting {
                    name,
                    key: attribute.name.clone(),
                    value,
                    trail,
                })),
            }
        }
        settings
    }
}

/// The attributes that a hash holds, if its keys are known and not too many.
pub fn settings_in(hash: &Value, trail: &Trail) -> Option<Vec<Rc<Setting>>> {
    let Data::Hash(entries) = &hash.data else { return None };
    let setting = |pair: &[Value]| {
        let (name, key) = (pair[0].known()?.to_owned(), pair[0].range.clone());
        Some(Rc::new(Setting { name, key, value: pair[1].clone(), trail: trail.clone() }))
    };
    if entries.len() / 2 > limits::ATTRIBUTES {
        return None;
    }
    entries.chunks_exact(2).map(setting).collect()
}
