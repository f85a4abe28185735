//! Writing a job as an `exec` resource.

mod condition;
mod resource;
mod spelling;

use std::mem::take;

use super::provider;
use crate::command::{
    Accepted, Body, Draft, FileTest, Handler, Items, Job, Loop, Meaning, Output, Passes, Place,
    Role, Setting, Shell,
};
use crate::text::{Exposure, Text, listed};
use crate::toolkit::lower::{Account, file_test, lower, statement};
use crate::tools::{Drafts, Target};
use spelling::Speller;

pub const PATH: &str = "'/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin'";

pub const TARGETS: &[Target] = &[
    DEFAULT,
    DEFAULT.variant("string", "As a string", |job| write(job, Form::String, "command")),
    DEFAULT.variant("array", "As an array", |job| write(job, Form::Array, "command")),
    DEFAULT.variant("guard", "As a guard", |job| write(job, Form::Simplest, "onlyif")),
];

const DEFAULT: Target = Target {
    format: "puppet",
    variant: "exec",
    title: "Puppet",
    card: "Puppet",
    place: Place::Node,
    write: |job| write(job, Form::Simplest, "command"),
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Simplest,
    String,
    Array,
}

/// What an attribute holds for one command.
enum Value {
    /// For the default provider, which needs no shell for it.
    Words(Text),
    Script(Text),
    Argv(Vec<Text>),
}

/// A resource's commands, each after the name of its attribute.
type Commands = Vec<(&'static str, Value)>;

fn write(job: &Job, form: Form, attribute: &'static str) -> Drafts {
    let mut job = lower(job, &native(job, attribute), Account::Root);
    job.share_environment();
    job.forbid_nul()?;
    let mut jobs = file_guards(&mut job);
    let mut claims = take(&mut job.lowered);
    for guard in job.parts_in(Role::Guard) {
        let name = if guard.command.passes == Passes::OnSuccess { "onlyif" } else { "unless" };
        let mut own = guard.job.clone();
        if guard.command.check.as_ref().is_some_and(|it| it.success.is_status_zero()) {
            allow_missing_program(&mut own, &mut claims);
        }
        jobs.push((name, own));
    }
    claims.assumptions.extend(job.settings.notifies.iter().map(handler_clause));
    job.lowered = claims;
    jobs.insert(0, (attribute, job.clone()));
    let mut commands = Commands::new();
    for (name, job) in &jobs {
        commands.push((name, value(job, form)?));
    }
    // One provider starts them all.
    if commands.iter().any(|(_, value)| matches!(value, Value::Script(_))) {
        commands = jobs.iter().map(|(name, job)| (*name, Value::Script(job.sh_script()))).collect();
    }
    let needs_path = jobs.iter().any(|(_, job)| resource::needs_path(job));
    if matches!(commands[0], ("command", Value::Argv(_))) {
        job.lowered.notes.push("An array `command` needs Puppet 6.24, or 7.9 or later.".to_owned());
    }
    if !job.is_home {
        let clauses = crate::toolkit::conditions::assumptions(&job, true);
        job.lowered.assumptions.extend(clauses);
    }
    let draft = |heredocs| {
        let speller = Speller::new(&job, heredocs);
        speller.claim(job.draft(resource::manifest(&job, &commands, needs_path, &speller)))
    };
    let mut drafts = vec![draft(true), draft(false)];
    drafts.dedup();
    Ok(drafts)
}

/// A check often asks whether a program is there, and Puppet fails a resource whose guard ends with
/// status 127.
fn allow_missing_program(guard: &mut Job, claims: &mut Draft) {
    const ALWAYS_THERE: &str = "[ test grep egrep fgrep ls stat cat cmp diff id getent which pgrep";
    let (shell, script) = guard.script();
    let last = script.as_str().trim_end().rsplit(" | ").next().unwrap_or_default();
    let program = last.split(' ').next().and_then(|path| path.rsplit('/').next());
    if !last.contains([';', '&', '\n'])
        && !last.contains("||")
        && program.is_some_and(|it| listed(ALWAYS_THERE, it))
    {
        return;
    }
    let script = Text::concat([&statement(guard, shell), &" || exit 1".into()]);
    guard.body = Body::Script(shell, script);

    let note = "`|| exit 1` keeps a missing program from failing the resource.";
    claims.notes.push(note.to_owned());
}

fn handler_clause(Handler { name, service }: &Handler) -> String {
    match service {
        Some(service) => format!("the catalogue has the service `{service}`"),
        None => format!("the handler `{name}` is an `exec` of that title, with `refreshonly`"),
    }
}

fn native(job: &Job, attribute: &str) -> Vec<Setting> {
    use Setting::{Creates, Environment, Group, Guard, Loop, Notified, Removes, Timeout, Umask};
    let mut native = vec![Environment, Group, Setting::User, Timeout, Umask, Loop];
    native.extend([Setting::Condition, Setting::Tags]);
    if job.cwd.as_ref().is_none_or(is_absolute) {
        native.push(Setting::Directory);
    }
    if attribute != "command" {
        return native;
    }
    native.extend([Creates, Removes, Guard, Notified, Setting::Notifies, Setting::Tries]);
    if job.settings.accepted != Accepted::Any {
        native.push(Setting::Accepted);
    }
    // Without `logoutput` a failure still shows the command, so hiding all is not claimed.
    if job.settings.output != Output::Never {
        native.push(Setting::Output);
    }
    native
}

fn is_absolute(path: &Text) -> bool {
    path.as_str().starts_with('/') || path.hole_at(0).is_some()
}

/// Takes from the job the tests for files that `creates` cannot make, and gives a guard for each.
fn file_guards(job: &mut Job) -> Vec<(&'static str, Job)> {
    let is_native = |test: &FileTest| is_absolute(&test.path) && !test.is_pattern;
    let (native, others) = job.settings.creates.iter().cloned().partition(is_native);
    job.settings.creates = native;
    // Each with its attribute, and whether it has to succeed where the file is missing.
    let mut tests: Vec<_> = Vec::into_iter(others).map(|test| ("unless", false, test)).collect();
    // Puppet tries `unless` before `onlyif`, and no other guard may run before this one.
    let has_unless = job.parts_in(Role::Guard).any(|it| it.command.passes == Passes::OnFailure);
    let name = if has_unless { "unless" } else { "onlyif" };
    tests.extend(job.settings.removes.take().map(|test| (name, has_unless, test)));
    if !tests.is_empty() {
        job.lowered.helpers.extend(["test", "ls"]);
    }
    let guard = |(name, is_negated, test): (&'static str, bool, FileTest)| {
        let body = if test.is_pattern {
            let negation = if is_negated { "! " } else { "" };
            Body::Script(Shell::Sh, Text::concat([&negation.into(), &file_test(&test)]))
        } else if is_negated {
            Body::Argv(vec!["test".into(), "!".into(), "-e".into(), test.path])
        } else {
            Body::Argv(vec!["test".into(), "-e".into(), test.path])
        };
        (name, Job { body, ..job.clone() })
    };
    tests.into_iter().map(guard).collect()
}

/// Whether the default provider finds the program on each turn, where the loop's items name it.
fn finds_each_program(job: &Job, program: &Text) -> bool {
    let Some(Loop { names, items: Items::Known(turns), .. }) = &job.repeat else { return true };
    let column = program.hole_at(0).and_then(|hole| names.iter().position(|it| *it == hole.name));
    column.is_none_or(|column| {
        turns.iter().all(|turn| provider::word_obstacle(&turn[column]).is_none())
    })
}

fn value(job: &Job, form: Form) -> Result<Value, String> {
    let argv = job.argv();
    let line = Text::join(&argv, " ");
    let holes = || argv.iter().flat_map(Text::holes);
    let is_plain = holes().all(|hole| hole.exposure == Exposure::Splits)
        && provider::shell_trigger(line.as_str()).is_none()
        && argv.iter().all(|word| !word.is_empty() && !word.as_str().contains([' ', '\t']));
    let holds_argv = provider::holds_argv(&argv) && finds_each_program(job, &argv[0]);
    let has_list = holes().any(|hole| matches!(Meaning::of(hole), Meaning::List { .. }));
    Ok(match (&job.body, form) {
        (_, Form::Array) if !holds_argv => {
            return Err("Puppet would not find this program by its name, or would split it".into());
        }
        (_, Form::Array) => Value::Argv(argv),
        (Body::Script(Shell::Sh, script), _) => Value::Script(script.clone()),
        (Body::Argv(_), _) if is_plain && holds_argv => Value::Words(line),
        (_, Form::Simplest) if holds_argv && !has_list => Value::Argv(argv),
        _ => Value::Script(job.sh_script()),
    })
}
