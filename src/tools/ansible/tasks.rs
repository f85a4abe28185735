//! Walks plays and blocks down to the tasks, and makes a command of each that runs one.

use super::call::Call;
use super::results::Readers;
use super::unit::{Asking, Earlier, Handlers};
use super::variables::{Binding, Trust, Variables};
use super::versions::{self, Release};
use super::{cron, host, mend, module, short_name, unit, windows};
use crate::command::{
    Command, Environment, Invocation, Place, Reading, Setting, Settings, Unit, Windows,
};
use crate::rules::{self, misspelled_key};
use crate::syntax::jinja::{self, Value};
use crate::syntax::yaml::{Loader, Node};
use crate::text::{Limit, Set, Text, limits, listed};
use crate::toolkit::cron::Crontabs;

const SECTIONS: &str = "pre_tasks tasks post_tasks handlers";
const BLOCK_PARTS: &str = "block rescue always";
const LOADERS: &str = "vars_files roles include_vars include_role import_role";

pub fn read(document: &Text, reading: &mut Reading<'_>) {
    let loader =
        if Release::of(reading.options).is_2_18 { Loader::LibYaml } else { Loader::Ansible };
    let roots = rules::yaml::parse(document, loader, reading);
    let walk = |reading: &mut Reading<'_>| {
        let mut release = Release::of(reading.options);
        for root in &roots {
            let mut walker = Walker {
                variables: Variables::new(reading),
                parents: Vec::new(),
                earlier: Earlier::default(),
                handlers: Handlers::of(root),
            };
            if root.raw().contains("register") {
                walker.variables.readers = Readers::of(root);
            }
            walker.variables.release = release;
            walker.survey(root);
            walker.visit(root);
            release = walker.variables.release;
        }
        release
    };
    let release = walk(reading);
    versions::compare(&release, reading, &walk);
}

/// The module's name that `key` is a slip for.
pub fn misspelled_module(key: &str) -> Option<&'static str> {
    misspelled_key::intended(short_name(key), &["command", "shell"])
}

struct Walker<'a, 'b> {
    variables: Variables<'a, 'b>,
    /// What the play, the blocks and the task in hand hand down, outermost first.
    parents: Vec<Keywords>,
    earlier: Earlier,
    handlers: Handlers,
}

/// A play's, a block's or a task's keywords that reach a command.
#[derive(Default)]
struct Keywords {
    environment: Option<Node>,
    defaults: Option<Node>,
    /// Those that bear on how a command runs.
    settings: Vec<(String, Node)>,
    /// They are a play's `handlers`.
    are_handlers: bool,
}

pub fn holds_tasks(key: &str) -> bool {
    listed(SECTIONS, key) || listed(BLOCK_PARTS, key)
}

impl Walker<'_, '_> {
    /// Notes every variable that is set as the document runs.
    fn survey(&mut self, node: &Node) {
        node.items().for_each(|item| self.survey(&item));
        for (key, value) in node.own_entries() {
            let names = match short_name(&key.string()) {
                "register" => vec![value.string().into_owned()],
                "vars_prompt" => {
                    let names = value.items().filter_map(|prompt| prompt.get("name"));
                    names.map(|name| name.string().into_owned()).collect()
                }
                "set_fact" if value.is_map() => {
                    value.entries().iter().map(|(name, _)| name.string().into_owned()).collect()
                }
                "set_fact" => {
                    let text = value.string();
                    let pairs = text.split_whitespace().filter_map(|word| word.split_once('='));
                    pairs.map(|(name, _)| name.to_owned()).collect()
                }
                key => {
                    self.variables.overridable |= listed(LOADERS, key);
                    if holds_tasks(key) {
                        self.survey(&value);
                    }
                    continue;
                }
            };
            for name in names {
                *self.variables.assigned.entry(name).or_default() += 1;
            }
        }
    }

    fn visit(&mut self, node: &Node) {
        node.items().for_each(|item| self.visit(&item));
        let entries = node.entries();
        let mark = self.variables.mark();
        self.enter(&entries);
        let mut is_task = node.is_map();
        for (key, value) in entries.iter().filter(|(key, _)| holds_tasks(&key.string())) {
            is_task = false;
            let are_handlers = key.string() == "handlers";
            self.parents.push(Keywords { are_handlers, ..Keywords::default() });
            // Only a block's own tasks are sure to follow those before them.
            let is_apart = key.string() != "block";
            if is_apart {
                self.earlier.forget();
            }
            self.visit(value);
            if is_apart {
                self.earlier.forget();
            }
            self.parents.pop();
            // Sections do not run in the order they are written.
            if listed(SECTIONS, &key.string()) {
                self.variables.facts.clear();
            }
        }
        if is_task {
            let command = self.task(node, &entries);
            self.earlier.add(node, self.keywords(&entries), command);
        }
        self.parents.pop();
        self.variables.unbind_to(mark);
    }

    fn enter(&mut self, entries: &[(Node, Node)]) {
        let mut keywords = Keywords::default();
        for (key, value) in entries {
            match &*key.string() {
                "environment" => keywords.environment = Some(value.clone()),
                "module_defaults" => keywords.defaults = Some(value.clone()),
                "vars" => {
                    let trust = Trust::Template.within(value);
                    for (name, value) in value.entries() {
                        self.variables.bind(&name.string(), Binding::Lazy(value, trust));
                    }
                }
                key if listed(unit::INHERITED, key) => {
                    keywords.settings.push((key.to_owned(), value.clone()));
                }
                _ => {}
            }
        }
        self.parents.push(keywords);
    }

    /// Returns the index of the task's command, if it has one.
    fn task(&mut self, task: &Node, entries: &[(Node, Node)]) -> Option<usize> {
        if self.variables.reading.is_full() {
            return None;
        }
        if let Some(arguments) = cron::arguments(entries) {
            self.cron_task(task, entries, arguments);
            return None;
        }
        if self.variables.reading.options.reads_windows_tasks
            && let Some(runner) = windows::runner(task)
        {
            self.windows_task(task, entries, runner);
            return None;
        }
        let defaults: Vec<Node> =
            self.parents.iter().filter_map(|up| up.defaults.clone()).collect();
        let Some(call) = Call::read(task, entries, &defaults, self.variables.reading) else {
            self.other_task(entries);
            return None;
        };
        self.variables.release.matters |= call.value.tag() == Some("!unsafe");
        let offered = self.variables.reading.values.offered.len();
        let label = task.get("name").map(|name| name.text().written()).unwrap_or_default();
        let mut command = Command::new(label.trim(), task.span(), Place::Node);
        let mut unit = Unit::default();
        let keywords = self.keywords(entries);
        // A task that is handed to another machine does not run where its facts are from.
        let is_delegated =
            keywords.0.iter().any(|(key, _)| listed("delegate_to local_action", key));
        let conditions = keywords.0.iter().filter(|(key, _)| key == "when" && !is_delegated);
        let host = host::confined_to(conditions.map(|(_, when)| when));
        let notifies = self.handlers.notified(&keywords).unwrap_or_default();
        let mut turn_settings = Vec::new();
        let mut first = None;
        for turn in self.turns(task, entries, &mut unit) {
            let mark = self.variables.bind_turn(turn);
            let (environment, open_environment) = self.environment(&mut unit);
            turn_settings.push(Settings {
                open_environment,
                only_when_notified: self.is_handler(task),
                notifies: notifies.clone(),
                ..unit::settings(&call, &keywords, &environment, &mut self.variables)
            });
            let run = module::run(&call, environment, &mut self.variables);
            let host = host.unwrap_or(run.invocation.host);
            command.invocations.push(Invocation { host, ..run.invocation.clone() });

            first.get_or_insert(run);
            self.variables.unbind_to(mark);
        }
        command.refusal = self.variables.reading.refusal.take();
        unit.settings = turn_settings.remove(0);
        unit.later_turns = turn_settings;
        unit::note_assumptions(&keywords, &self.variables.reading.values, offered, &mut unit);
        unit.assumptions.extend(self.variables.readers.assumptions(&command.invocations));
        let result_is_used = self.variables.readers.mentions(task) != Some(0);
        unit::name_keys(&call, &keywords, result_is_used, &mut unit);
        if self.parents.iter().any(|up| up.environment.is_some()) {
            unit.add("environment", Setting::Environment);
        }
        if self.is_handler(task) {
            unit.add("handlers", Setting::Notified);
        }
        if let Some(run) = first {
            if run.login_shell {
                unit.add("login shell", Setting::LoginShell);
            }
            module::explain(&call, &run, &mut command);
            command.mend_with(move |change| mend::mend(&call, &run, change));
        }
        let asking = Asking { task, keywords: &keywords, command, unit };
        let command = self.earlier.join(asking, &mut self.variables);
        let index = self.variables.reading.commands.len();
        self.variables.reading.add(command);
        Some(index)
    }

    fn cron_task(&mut self, task: &Node, entries: &[(Node, Node)], arguments: &Node) {
        let label = task.get("name").map_or("cron".to_owned(), |name| name.text().written());
        let mut crontabs = Crontabs::default();
        for turn in self.turns(task, entries, &mut Unit::default()) {
            let mark = self.variables.bind_turn(turn);
            let entry = cron::entry(arguments, &mut self.variables);
            // A task that fails writes nothing.
            let refusal = self.variables.reading.refusal.take().or(task.refusal());
            if let (Some(entry), None) = (entry, refusal) {
                crontabs.add(task.span(), label.trim(), entry);
            }
            self.variables.unbind_to(mark);
        }
        crontabs.hand_over(self.variables.reading);
    }

    fn windows_task(&mut self, task: &Node, entries: &[(Node, Node)], runner: Windows) {
        let mut command = Command::new("", task.span(), Place::Node);
        for turn in self.turns(task, entries, &mut Unit::default()) {
            let mark = self.variables.bind_turn(turn);
            let (environment, _) = self.environment(&mut Unit::default());
            let invocation = windows::invocation(task, runner, environment, &mut self.variables);
            command.invocations.extend(invocation);
            self.variables.unbind_to(mark);
        }
        self.variables.reading.add(command);
    }

    /// The task's own keywords, after those that it inherits.
    fn keywords(&self, entries: &[(Node, Node)]) -> unit::Keywords {
        let above = &self.parents[..self.parents.len() - 1];
        let inherited = above.iter().flat_map(|up| up.settings.iter().cloned());
        let own = entries.iter().map(|(key, value)| (key.string().into_owned(), value.clone()));
        unit::Keywords(inherited.chain(own).collect())
    }

    fn is_handler(&self, task: &Node) -> bool {
        self.variables.reading.options.holds_handlers
            || task.get("listen").is_some()
            || self.parents.iter().any(|up| up.are_handlers)
    }

    /// A task that runs no command may have meant to, or may set a fact that a later one uses.
    fn other_task(&mut self, entries: &[(Node, Node)]) {
        let is_plain = |(key, _): &(Node, Node)| listed("name set_fact", short_name(&key.string()));
        let may_skip = |(key, value): &(String, Node)| {
            listed("when delegate_to tags", key) && value.as_bool() != Some(true)
        };
        let certain = entries.iter().all(is_plain)
            && !self.parents.iter().flat_map(|up| &up.settings).any(may_skip);
        for (key, value) in entries {
            let name = key.string();
            let short = short_name(&name);
            if let Some(module) = misspelled_module(&name) {
                let intended = [&name[..name.len() - short.len()], module].concat();
                let error = format!("couldn't resolve module/action '{name}'");
                let finding = misspelled_key::finding(&key.text(), &intended, "Ansible");
                self.variables.reading.report(finding.printing(error));
            } else if short == "set_fact" && certain {
                self.set_facts(value);
                // An error in it is this task's, and does not refuse the next command.
                self.variables.reading.refusal = None;
            }
        }
    }

    fn set_facts(&mut self, facts: &Node) {
        let Value::Map(facts) = self.variables.value(facts, Trust::Template) else { return };
        for (name, value) in facts.iter() {
            if let Some(name) =
                name.as_str().filter(|name| self.variables.assigned.get(*name) == Some(&1))
            {
                self.variables.facts.insert(name.to_owned(), value.clone());
            }
        }
    }

    /// The variables of each turn of the task's loop. A loop that is not known takes one turn.
    fn turns(
        &mut self,
        task: &Node,
        entries: &[(Node, Node)],
        unit: &mut Unit,
    ) -> Vec<Vec<(String, Value)>> {
        let is_loop = |key: &str| key == "loop" || key.starts_with("with_");
        let Some((key, list)) = entries.iter().find(|(key, _)| is_loop(&key.string())) else {
            return vec![Vec::new()];
        };
        let control = |key| task.at(&["loop_control", key]).map(|name| name.string().into_owned());
        let (name, index_name) =
            (control("loop_var").unwrap_or("item".to_owned()), control("index_var"));
        let items = self.items(&key.string(), list).unwrap_or_default();
        let turn = |item: Value, index: Value| {
            let index = index_name.clone().map(|name| (name, index));
            std::iter::once((name.clone(), item)).chain(index).collect()
        };
        let budget = &mut self.variables.reading.budget;
        let steps = items.len() * task.raw().len().saturating_sub(list.raw().len()) / 16;
        if items.is_empty()
            || !budget.allows(Limit::LoopTurns, items.len(), || key.span())
            || !budget.spend(steps, || key.span())
        {
            unit.open_loop = Some(unit::open_loop(&key.string(), list, &name, &mut self.variables));
            return vec![turn(Value::Unknown, Value::Unknown)];
        }
        unit.turns_are_known = true;
        items.into_iter().zip(0..).map(|(item, index)| turn(item, Value::Integer(index))).collect()
    }

    fn items(&mut self, keyword: &str, list: &Node) -> Option<Vec<Value>> {
        let value = if list.is_list() {
            let trust = Trust::Template.within(list);
            Value::list(list.items().map(|item| self.variables.value(&item, trust)).collect())
        } else {
            self.variables.value(list, Trust::Template)
        };
        match (keyword, &value) {
            ("loop" | "with_list", Value::List(items)) => Some(items.to_vec()),
            ("with_items", Value::List(items)) => {
                let flattened = items.iter().flat_map(|item| match item {
                    Value::List(inner) => inner.to_vec(),
                    _ => vec![item.clone()],
                });
                Some(flattened.take(limits::LOOP_TURNS + 1).collect())
            }
            ("with_dict", Value::Map(_)) => Some(value.dict_items()?.items()?.to_vec()),
            _ => None,
        }
    }

    /// The variables, and the values that stand for others.
    fn environment(&mut self, unit: &mut Unit) -> (Environment, Vec<Text>) {
        let mut open = Vec::new();
        let mut environment = Environment::new();
        let layers = self.parents.iter().filter_map(|up| up.environment.clone());
        for layer in layers
            .flat_map(|layer| if layer.is_list() { layer.items().collect() } else { vec![layer] })
        {
            let trust = Trust::Template.within(&layer);
            let known =
                if !self.variables.reading.budget.spend(layer.raw().len() / 64, || layer.span()) {
                    None
                } else if layer.is_map() {
                    Some(written_variables(&layer, trust, &mut self.variables))
                } else {
                    templated_variables(&self.variables.value(&layer, trust))
                };
            match known {
                Some(variables) => environment.extend(variables),
                None if layer.is_scalar() => {
                    open.extend(self.variables.quietly(&layer.text(), trust));
                    unit.add("environment", Setting::OpenEnvironment);
                }
                None => unit.add_other("environment", "those variables are not set"),
            }
        }
        let mut seen = Set::default();
        environment.reverse();
        environment.retain(|(name, _)| seen.insert(name.clone()));
        environment.reverse();
        (environment, open)
    }
}

fn written_variables(map: &Node, trust: Trust, variables: &mut Variables<'_, '_>) -> Environment {
    let mut environment = Environment::new();
    for (name, value) in map.entries() {
        let mut rendered = variables.render_node(&value, trust);
        // 2.18 renders the environment again, so a raw block protects nothing.
        let was_raw = trust.within(&value) == Trust::Template && value.raw().contains("endraw");
        if was_raw && jinja::is_template(rendered.text.as_str()) {
            variables.release.matters = true;
            if variables.release.is_2_18 {
                rendered = variables.render(&rendered.text, trust);
            }
        }
        let text = match rendered.native {
            Some(Value::Omit) => continue,
            Some(Value::None) => Text::decoded("None", &value.text()),
            _ => rendered.text,
        };
        environment.push((name.string().into_owned(), text));
    }
    environment
}

fn templated_variables(value: &Value) -> Option<Environment> {
    match value {
        Value::None | Value::Omit => Some(Environment::new()),
        Value::Map(pairs) => pairs
            .iter()
            .map(|(name, value)| Some((name.as_str()?.to_owned(), value.to_text()?)))
            .collect(),
        _ => None,
    }
}
