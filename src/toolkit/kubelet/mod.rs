//! What the kubelet makes of a container, whichever syntax described it.
//!
//! A reader fills a [`Container`], builds a [`Kubelet`] from it, and calls [`Kubelet::start`] for
//! the container's own process and for each exec probe and hook. A writer calls [`spell`].

mod describe;
mod expansion;
mod fit;
mod ingress;
mod later;
mod mender;
mod mounts;
mod project;
mod spell;
mod variables;
mod workload;

use std::rc::Rc;

pub use crate::command::Pod;
pub use describe::DESCRIBED;
#[cfg(split)]
pub use describe::Describing;
#[cfg(split)]
pub use later::install;
pub use spell::{Spelled, Syntax, is_argv, spell};
pub use workload::Object;

use super::{Editor, Field, script};
use crate::command::{
    Command, Environment, Fields, Finding, Fix, Host, Invocation, Place, Reading, Role, Start, Unit,
};
use crate::rules::{dollar_doubling, variable_not_expanded};
use crate::syntax::shell;
use crate::syntax::yaml::scan::Quotes;
use crate::text::{Edit, Hole, Span, Text};
use describe::{Described, Triggers};
use expansion::{Reference, Table, looks_like_variable};
use mender::Mender;

#[derive(Default)]
pub struct Container {
    /// Names and values in order. A `valueFrom` has no value.
    pub env: Vec<(Text, Option<Text>)>,
    /// It has `envFrom`, or `env` entries that the text does not give, so any name may be set.
    pub open_env: bool,
    pub working_dir: Option<Text>,
    pub host: Host,
    /// All of its keys, with the values of those in [`DESCRIBED`].
    pub fields: Fields,
    pub pod: Option<Pod>,
}

/// One thing that the kubelet starts, with its items as the API server holds them.
///
/// What is spliced into its fields is already escaped for the kubelet. A hole in that is the
/// source's own, to be written as `hole.written`.
pub struct Exec {
    pub name: String,
    pub span: Span,
    pub role: Role,
    /// The key that holds a probe or a hook.
    pub key: String,
    /// Empty counts as absent, and [`Role::Main`] then starts the image's ENTRYPOINT.
    pub command: Field,
    pub args: Field,
    /// The name of the syntax that it is written in, and what that did to the items.
    pub layer: Option<(&'static str, String)>,
}

pub struct Kubelet {
    unit: Rc<Unit>,
    triggers: Triggers,
    host: Host,
    /// Finished values, for `command` and `args`.
    table: Rc<Table>,
    /// Values as written, for probes. A `valueFrom` has none.
    raw: Rc<Table>,
    env: Environment,
    open_env: bool,
    working_dir: Option<Text>,
}

impl Kubelet {
    pub fn new(container: Container, reading: &mut Reading<'_>) -> Self {
        let raw = container.env.iter().map(|(name, value)| (name.written(), value.clone()));
        let Described { unit, triggers } =
            describe::describe(&container.fields, container.pod.as_ref());
        let mut kubelet = Self {
            unit: Rc::new(unit),
            triggers,
            host: container.host,
            table: Rc::default(),
            raw: Rc::new(raw.collect()),
            env: Vec::new(),
            open_env: container.open_env,
            working_dir: container.working_dir.filter(|directory| !directory.is_empty()),
        };
        for (name, value) in &container.env {
            let expanded = value.as_ref().map(|value| {
                expansion::expand(value, &mut |reference| {
                    kubelet.look_up(reference, false, reading)
                })
            });
            kubelet
                .env
                .push((name.written(), expanded.clone().unwrap_or_else(|| Text::outside(name))));
            Rc::make_mut(&mut kubelet.table).insert(name.written(), expanded);
        }
        kubelet
    }

    /// The command, with its layers and its mender.
    pub fn start(&self, exec: Exec, reading: &mut Reading<'_>) -> Command {
        let Exec { name, span, role, key, command: mut program, mut args, layer } = exec;
        let items = [&program.words[..], &args.words].concat();
        let table = match role {
            Role::Main => Some(self.table.clone()),
            Role::Probe => Some(self.raw.clone()),
            Role::Guard | Role::Hook => None,
        };
        let mut changed = false;
        if let Some(table) = &table {
            for word in program.words.iter_mut().chain(&mut args.words) {
                let expanded = self.expand(word, role, table, reading);
                changed |= expanded.as_str() != word.as_str();
                *word = expanded;
            }
        }
        let start = Start::of_lists(&program.words, &args.words);
        let (argv, from_image) = match role {
            Role::Main => start.argv(self.unit.settings.image.as_ref(), &mut reading.values),
            _ => ([&program.words[..], &args.words].concat(), 0),
        };
        let mut command = Command::new(name, span, Place::Container).of_unit(&self.unit, role);
        command.trigger = (role != Role::Main).then(|| self.triggers.of(&key));
        if let Some((syntax, account)) = layer {
            command.add_layer(syntax, account);
        }
        command.add_layer("Kubernetes", account(role, &start, changed));
        let editor = Editor(vec![Field::fixed(argv[..from_image].to_vec()), program, args]);
        let mender = Mender { editor, table, role };
        later::judge(self, &mut command, &items, mender, reading);
        let start = (role == Role::Main).then_some(start);
        command.invocations.push(Invocation { argv, start, ..self.context() });
        command
    }

    /// For a part of a container that does not say how it starts.
    pub fn imply_start(&self, name: String, span: Span, reading: &mut Reading<'_>) {
        let command = Command::new(name, span, Place::Container).of_unit(&self.unit, Role::Main);
        reading.add_implied(command, self.context());
    }

    fn context(&self) -> Invocation {
        let (env, cwd) = (self.env.clone(), self.working_dir.clone());
        Invocation { env, cwd, host: self.host, ..Invocation::default() }
    }

    fn expand(
        &self,
        item: &Text,
        role: Role,
        table: &Rc<Table>,

        reading: &mut Reading<'_>,
    ) -> Text {
        let expanded = expansion::expand(item, &mut |reference| match role {
            Role::Probe => {
                let value = self.raw.get(reference.name)?.clone().unwrap_or_default();
                Some(fill(reference, &value, reading))
            }
            _ => self.look_up(reference, true, reading),
        });
        let table = table.clone();
        expanded.within(move |text| {
            Some(expansion::escape_str(text, true, &|name| table.contains_key(name)))
        })
    }

    /// `offer` puts an unknown name in the Values panel.
    fn look_up(
        &self,
        reference: &Reference<'_>,
        offer: bool,

        reading: &mut Reading<'_>,
    ) -> Option<Text> {
        let name = reference.name;
        let is_service_link = name.ends_with("_SERVICE_HOST") || name.contains("_SERVICE_PORT");
        match self.table.get(name) {
            Some(Some(value)) => return Some(fill(reference, value, reading)),
            Some(None) => {}
            None if !looks_like_variable(name) => return None,
            None if self.open_env || is_service_link => {}
            None if offer => {
                return reading
                    .values
                    .instead(&reference.hole(), "taken as unset, so left as written");
            }
            None => return None,
        }
        let hole = reference.hole();
        let is_wanted = offer || reading.values.given(&hole.name).is_some();
        Some(if is_wanted { reading.values.resolve(hole) } else { Text::hole(hole) })
    }

    fn check(&self, items: &[Text], mender: &Mender, reading: &mut Reading<'_>) {
        let script = script::index_in(items);
        if mender.role != Role::Hook {
            for (index, item) in items.iter().enumerate() {
                reading.findings.extend(collapsed_dollars(item, script == Some(index)));
            }
        }
        if mender.role != Role::Main {
            reading.report(self.unexpanded(items, script, mender));
        }
    }

    /// A reference to one of the container's variables that a probe or a hook does not expand.
    fn unexpanded(
        &self,
        items: &[Text],
        script: Option<usize>,
        mender: &Mender,
    ) -> Option<Finding> {
        let in_hook = mender.role == Role::Hook;
        let mut missed = Vec::new();
        let for_shell: Vec<Text> = items
            .iter()
            .map(|item| {
                expansion::expand(item, &mut |reference| {
                    let value = self.raw.get(reference.name);
                    let from_outside =
                        value.is_none() && self.open_env && looks_like_variable(reference.name);
                    if from_outside || value.is_some_and(|value| in_hook || value.is_none()) {
                        missed.push((reference.hole(), from_outside));
                    }
                    (from_outside || value.is_some()).then(|| Text::hole(reference.hole()))
                })
            })
            .collect();
        let (first, from_outside) = missed.first()?;
        let written = first.written.written();
        let message = match (in_hook, from_outside) {
            (true, _) => format!(
                "Kubernetes expands nothing in a lifecycle hook, so `{written}` stays as it is."
            ),
            (_, true) => format!(
                "A probe does not see variables from `envFrom`, so `{written}` stays as it is."
            ),
            _ => format!(
                "A probe sees only variables that have a literal `value`, so `{written}` becomes empty."
            ),
        };
        let fix = match script {
            Some(_) => Fix::new(
                "let the shell expand it",
                missed.iter().map(|(hole, _)| to_shell_variable(hole)),
            ),
            None => mender.through_shell(&shell::join(&for_shell)),
        };
        let span = first.written.extent();
        Some(variable_not_expanded::RULE.warning(span, message).proposing(fix))
    }
}

/// The value of a reference, unless references have added too much already.
fn fill(reference: &Reference<'_>, value: &Text, reading: &mut Reading<'_>) -> Text {
    if reading.budget.spend(value.len() / 16, || reference.span()) {
        return Text::filled(reference.hole(), value);
    }
    Text::hole(reference.hole())
}

/// `$(NAME)` becomes `${NAME}`.
fn to_shell_variable(hole: &Hole) -> Option<Vec<Edit>> {
    hole.written.rewrite(&format!("${{{}}}", hole.name))
}

fn account(role: Role, start: &Start, changed: bool) -> String {
    let argv = match (&start.entrypoint, &start.cmd) {
        _ if role != Role::Main => "`command` is the argv. No shell is added.",
        (None, None) => "With no `command` or `args`, the image's ENTRYPOINT and CMD run.",
        (None, Some(_)) => "With no `command`, `args` follow the image's ENTRYPOINT.",
        (Some(_), Some(_)) => "`command` and then `args` are the argv. No shell is added.",
        (Some(_), None) => "`command` is the argv. No shell is added.",
    };
    let dollars = match role {
        Role::Hook => " Nothing is expanded in a hook.",
        Role::Probe if changed => {
            " `$(NAME)` becomes the variable's `value` as written, and `$$` becomes `$`."
        }
        Role::Main if changed => " `$(NAME)` becomes the variable's value, and `$$` becomes `$`.",
        _ => "",
    };
    [argv, dollars].concat()
}

/// A lone `$$`, which the kubelet halves. Before a name or a bracket it is a deliberate escape.
fn collapsed_dollars(item: &Text, is_script: bool) -> Vec<Finding> {
    let text = item.as_str();
    let mut quotes = Quotes::default();
    let mut fed = 0;
    let mut findings = Vec::new();
    for at in expansion::doubled_dollars(text) {
        let (before, after) = (&text[..at], &text[at + 2..]);
        quotes.feed_all(&text[std::mem::replace(&mut fed, at)..at]);
        if before.ends_with('$')
            || after.starts_with(|c: char| c.is_alphanumeric() || "_({$?!#@*".contains(c))
        {
            continue;
        }
        let ends_pattern = quotes.is_open()
            && after.starts_with(['\'', '"', '/'])
            && !before.ends_with(['"', ' ', '.', '=', '-', '_', '/']);
        let span = item.span_of(at..at + 2);
        let finding = if is_script && !ends_pattern {
            dollar_doubling::RULE.warning(span, "Kubernetes turns `$$` into `$`, so the shell gets a plain dollar sign and not its process ID.")
        } else {
            dollar_doubling::RULE.note(span, "Kubernetes turns `$$` into `$`.")
        };
        findings.push(finding.fixed_by("write $$$$", item.insert(at, "$$")));
    }
    findings
}
