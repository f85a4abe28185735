//! What the kubelet makes of a container, whichever syntax described it.
//!
//! A reader fills a [`Container`], builds a [`Kubelet`] from it, and calls [`Kubelet::start`] for
//! the container's own process and for each exec probe and hook. A writer calls [`spell`].

use std::ops::Range;
use std::rc::Rc;

use super::expansion::{self, Reference, Table, looks_like_variable};
use super::mender::Editor;
use crate::command::{Command, Environment, Finding, Fix, Invocation, Job, Place, Reading};
use crate::process::{ShellArgv, ShellInput};
use crate::rules::{dollar_doubling, limit, variable_not_expanded};
use crate::syntax::shell;
use crate::syntax::yaml::scan::Quotes;
use crate::text::{Edit, Hole, Span, Stage, Text};

#[derive(Default)]
pub struct Container {
    /// Names and values in order. A `valueFrom` has no value.
    pub env: Vec<(Text, Option<Text>)>,
    /// It has `envFrom`, or `env` entries that the text does not give, so any name may be set.
    pub open_env: bool,
    pub working_dir: Option<Text>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The container's own process.
    Main,
    Probe,
    Hook,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Command,
    Args,
}

/// Replaces a range of a field's items in the source; an empty range inserts. The texts are already
/// escaped for the kubelet. A hole in them is the source's own, to be written as `hole.written`.
pub type Splice = Rc<dyn Fn(Field, Range<usize>, &[Text]) -> Option<Vec<Edit>>>;

/// One thing that the kubelet starts, with its items as the API server holds them.
pub struct Exec {
    pub label: String,
    pub span: Span,
    pub role: Role,
    /// Empty counts as absent, and [`Role::Main`] then starts the image's ENTRYPOINT.
    pub command: Vec<Text>,
    pub args: Vec<Text>,
    pub splice: Splice,
}

pub struct Kubelet {
    /// Finished values, for `command` and `args`.
    table: Rc<Table>,
    /// Values as written, for probes. A `valueFrom` has none.
    raw: Rc<Table>,
    env: Environment,
    open_env: bool,
    working_dir: Option<Text>,
    /// The bytes that references may add to one command, in proportion to what is written.
    allowance: usize,
}

impl Kubelet {
    pub fn new(container: Container, reading: &mut Reading<'_>) -> Self {
        let written: usize = container.env.iter().flat_map(|(_, value)| value).map(Text::len).sum();
        let mut kubelet = Self {
            table: Rc::default(),
            raw: Rc::new(
                container.env.iter().map(|(name, value)| (name.written(), value.clone())).collect(),
            ),
            env: Vec::new(),
            open_env: container.open_env,
            working_dir: container.working_dir.filter(|directory| !directory.is_empty()),
            allowance: 4096 + 16 * written,
        };
        let mut left = kubelet.allowance;
        for (name, value) in &container.env {
            let expanded = value.as_ref().map(|value| {
                expansion::expand(value, &mut |reference| {
                    kubelet.look_up(reference, false, &mut left, reading)
                })
            });
            let outside = || Text::hole(Hole::new(Stage::Environment, name.as_str(), name.clone()));
            kubelet.env.push((name.written(), expanded.clone().unwrap_or_else(outside)));
            Rc::make_mut(&mut kubelet.table).insert(name.written(), expanded);
        }
        kubelet
    }

    /// The command, with the kubelet's layer and mender. The caller puts its own layers in front.
    pub fn start(&self, exec: Exec, reading: &mut Reading<'_>) -> Command {
        let Exec { label, span, role, command: program, args, splice } = exec;
        let from_image = role == Role::Main && program.is_empty();
        let mut argv = if from_image { image_default("entrypoint", reading) } else { Vec::new() };
        let counts = [argv.len(), program.len(), args.len()];
        let items = [program, args].concat();
        let table = match role {
            Role::Main => Some(self.table.clone()),
            Role::Probe => Some(self.raw.clone()),
            Role::Hook => None,
        };
        let mut left = self.allowance + 16 * items.iter().map(Text::len).sum::<usize>();
        for item in &items {
            argv.push(match &table {
                Some(table) => self.expand(item, role, table, &mut left, reading),
                None => item.clone(),
            });
        }
        let changed =
            items.iter().zip(&argv[counts[0]..]).any(|(item, word)| item.as_str() != word.as_str());
        if from_image && items.is_empty() {
            argv.extend(image_default("cmd", reading));
        }
        let editor = Editor { splice, counts, table, role, argv: argv.clone() };
        self.check(&items, &editor, reading);
        let mut command = Command::new(label, span, Place::Container);
        command.add_layer("Kubernetes", account(role, counts, from_image, changed));
        command.mender = Some(Rc::new(move |change| editor.mend(change)));
        let (env, cwd) = (self.env.clone(), self.working_dir.clone());
        command.invocations.push(Invocation { env, cwd, ..Invocation::new(argv) });
        command
    }

    fn expand(
        &self,
        item: &Text,
        role: Role,
        table: &Rc<Table>,
        left: &mut usize,
        reading: &mut Reading<'_>,
    ) -> Text {
        let expanded = expansion::expand(item, &mut |reference| match role {
            Role::Probe => {
                let value = self.raw.get(reference.name)?.clone().unwrap_or_default();
                Some(self.fill(reference, &value, left, reading))
            }
            _ => self.look_up(reference, true, left, reading),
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
        left: &mut usize,
        reading: &mut Reading<'_>,
    ) -> Option<Text> {
        let name = reference.name;
        let is_service_link = name.ends_with("_SERVICE_HOST") || name.contains("_SERVICE_PORT");
        match self.table.get(name) {
            Some(Some(value)) => return Some(self.fill(reference, value, left, reading)),
            Some(None) => {}
            None if !looks_like_variable(name) => return None,
            None if self.open_env || is_service_link => {}
            None => {
                let hole = Some(reference.hole()).filter(|_| offer)?;
                let value = reading.ask(&hole, Some("taken as unset, so left as written"))?;
                return Some(Text::filled(hole, &value.into()));
            }
        }
        let hole = reference.hole();
        let is_wanted = offer || reading.options.values.contains_key(&hole.name);
        Some(if is_wanted { reading.resolve(hole) } else { Text::hole(hole) })
    }

    fn fill(
        &self,
        reference: &Reference<'_>,
        value: &Text,
        left: &mut usize,
        reading: &mut Reading<'_>,
    ) -> Text {
        if let Some(rest) = left.checked_sub(value.len()) {
            *left = rest;
            return Text::filled(reference.hole(), value);
        }
        if std::mem::take(left) > 0 {
            let what = "bytes from references in this container";
            reading.findings.push(limit::exceeded(reference.span(), self.allowance, what));
        }
        Text::hole(reference.hole())
    }

    fn check(&self, items: &[Text], editor: &Editor, reading: &mut Reading<'_>) {
        let script = script_index(items);
        for (index, item) in items.iter().enumerate().filter(|_| editor.role != Role::Hook) {
            reading.findings.extend(collapsed_dollars(item, script == Some(index)));
        }
        if editor.role != Role::Main {
            reading.findings.extend(self.unexpanded(items, script, editor));
        }
    }

    /// A reference to one of the container's variables that a probe or a hook does not expand.
    fn unexpanded(
        &self,
        items: &[Text],
        script: Option<usize>,
        editor: &Editor,
    ) -> Option<Finding> {
        let in_hook = editor.role == Role::Hook;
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
            None => editor.through_shell(&shell::join(&for_shell)),
        };
        let span = first.written.span_of(0..first.written.len());
        Some(variable_not_expanded::RULE.warning(span, message).proposing(fix))
    }
}

/// `$(NAME)` becomes `${NAME}`.
pub(super) fn to_shell_variable(hole: &Hole) -> Option<Vec<Edit>> {
    hole.written.replace(0..hole.written.len(), &format!("${{{}}}", hole.name))
}

fn account(role: Role, [_, _, args]: [usize; 3], from_image: bool, changed: bool) -> String {
    let argv = match role {
        Role::Main if from_image && args == 0 => {
            "With no `command` or `args`, the image's ENTRYPOINT and CMD run."
        }
        Role::Main if from_image => "With no `command`, `args` follow the image's ENTRYPOINT.",
        Role::Main if args > 0 => "`command` and then `args` are the argv. No shell is added.",
        _ => "`command` is the argv. No shell is added.",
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
        let finding = match is_script && !ends_pattern {
            true => dollar_doubling::RULE.warning(span, "Kubernetes turns `$$` into `$`, so the shell gets a plain dollar sign and not its process ID."),
            false => dollar_doubling::RULE.note(span, "Kubernetes turns `$$` into `$`."),
        };
        findings.push(finding.proposing(Fix::new("write $$$$", [item.insert(at, "$$")])));
    }
    findings
}

/// The index of the script in an argv that holds `sh -c`, to tell a script from a mere argument.
pub fn script_index(argv: &[Text]) -> Option<usize> {
    let (start, shell) =
        (0..argv.len()).find_map(|start| Some((start, ShellArgv::parse(&argv[start..])?)))?;
    Some(start + shell.operands)
        .filter(|&script| shell.input == ShellInput::Operand && script < argv.len())
}

/// The fix that puts bash in place of the `sh` that an argv names.
pub fn name_bash(argv: &[Text]) -> Option<Fix> {
    let shell = argv[..script_index(argv)?].iter().rfind(|word| word.as_str().ends_with("sh"))?;
    let name = shell.as_str().rfind('/').map_or(0, |slash| slash + 1);
    Fix::new("run it with bash", [shell.replace(name..shell.len(), "bash")])
}

/// The image's `entrypoint` or `cmd`: any number of unknown words, unless the user gives them.
pub fn image_default(name: &str, reading: &mut Reading<'_>) -> Vec<Text> {
    let hole = image_hole(name);
    match reading.ask(&hole, None) {
        Some(value) => given_words(value),
        None => vec![Text::hole(hole)],
    }
}

pub fn image_hole(name: &str) -> Hole {
    let written = format!("<image {}>", name.to_ascii_uppercase());
    Hole::new(Stage::Tool, name, written.as_str().into()).splitting()
}

pub fn given_words(value: &str) -> Vec<Text> {
    let words = shell_words::split(value).unwrap_or_else(|_| vec![value.to_owned()]);
    words.iter().map(|word| word.as_str().into()).collect()
}

/// Whether `word` stands for the image's `entrypoint` or `cmd`.
pub fn is_image_default(word: &Text, name: &str) -> bool {
    word.only_hole().is_some_and(|hole| hole.name == name)
}

/// A job as a container's fields, escaped for the kubelet. Holes are left for the writer.
pub struct Spelled {
    /// Empty where the job starts the image's ENTRYPOINT.
    pub command: Vec<Text>,
    pub args: Vec<Text>,
    /// A variable with no value is set from outside, by a secret.
    pub env: Vec<(String, Option<Text>)>,
}

/// `role` matters because a hook takes its text as it is.
pub fn spell(job: &Job, role: Role) -> Spelled {
    let is_set = |name: &str| job.env.iter().any(|(set, _)| set == name);
    let escape = |text: &Text| expansion::escape(text, &is_set);
    let mut command = job.argv();
    let from_image = role == Role::Main
        && command.first().is_some_and(|first| is_image_default(first, "entrypoint"));
    if role != Role::Hook {
        command = command.iter().map(escape).collect();
    }
    let mut args = Vec::new();
    if from_image {
        args = command.drain(..).skip(1).filter(|word| !is_image_default(word, "cmd")).collect();
    }
    let env = job.env.iter().map(|(name, value)| {
        let is_outside = value
            .only_hole()
            .is_some_and(|hole| hole.stage == Stage::Environment && hole.name == *name);
        (name.clone(), (!is_outside).then(|| escape(value)))
    });
    Spelled { command, args, env: env.collect() }
}

/// The argv for a Docker health check's `test`, and the sentence for its layer.
pub fn health_check(test: &[Text]) -> Option<(Vec<Text>, &'static str)> {
    let (form, rest) = test.split_first().filter(|(_, rest)| !rest.is_empty())?;
    match form.as_str() {
        "CMD" => Some((rest.to_vec(), "The items after `CMD` are the argv. No shell is added.")),
        "CMD-SHELL" => Some((
            [&["/bin/sh".into(), "-c".into()], rest].concat(),
            "The check is handed to `/bin/sh -c`.",
        )),
        _ => None,
    }
}
