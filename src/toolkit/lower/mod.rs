//! Saying in shell what a target has no setting for.
//!
//! From the inside out: each command gets its umask, time limit, user and input. The main one then
//! gets its accepted statuses and its tries, and is put under its guards. The directory and the
//! variables come next, and the loop goes round it all. None of it calls `exit`, since some tools
//! run many commands in one shell.

mod command;
mod flow;
mod repeat;

pub use flow::{file_test, statement, test_for};
pub use repeat::in_sequence;

use std::mem::take;

use crate::command::{Accepted, Job, Output, Role, Setting};
use crate::text::{Exposure, Stage, Text};

/// What a target runs its commands as, which decides how one becomes another user.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Account {
    Root,
    Unknown,
    /// In a container, which seldom has a program that changes the user.
    Fixed,
}

/// These decide together whether and how often the command runs, so a tool does all or none.
const FLOW: [Setting; 6] = [
    Setting::Guard,
    Setting::Creates,
    Setting::Removes,
    Setting::Accepted,
    Setting::Tries,
    Setting::Timeout,
];

/// The job with nothing left in it but `native` settings, which its writer then has to write, and
/// those that no shell can say. Its drafts claim both what is native and what was lowered.
pub fn lower(job: &Job, native: &[Setting], account: Account) -> Job {
    let mut job = job.clone();
    let mut native = native.to_vec();
    if job.settings.condition.is_none() || !native.contains(&Setting::Condition) {
        native.retain(|setting| *setting != Setting::Condition);
        job = job.without_condition();
    }
    // The source may have a loop that could not be made the job's.
    if job.repeat.is_none() {
        native.retain(|setting| *setting != Setting::Loop);
    }
    let lowers_loop = !native.contains(&Setting::Loop) && repeat::item_as_variable(&mut job);
    narrow(&job, &mut native, lowers_loop);
    if job.settings.notifies.is_empty() || !native.contains(&Setting::Notifies) {
        native.retain(|setting| *setting != Setting::Notifies);
        job.settings.notifies.clear();
    }
    if !native.contains(&Setting::Tags) {
        job.settings.tags.clear();
    }
    if job.settings.output == Output::Always {
        job.lowered.carried.push(Setting::Output);
    }

    let lowers = |setting| !native.contains(&setting);
    note_pasted_values(&mut job, &lowers);
    let counts_failures = job.settings.accepted != Accepted::Any;
    command::wrap_each(&mut job, &lowers, account);
    let mut is_statement = flow::wrap(&mut job, &lowers, lowers_loop);
    if (lowers(Setting::Directory) && job.cwd.is_some()) || lowers(Setting::Environment) {
        let inline = |job: &mut Job| {
            let env = if lowers(Setting::Environment) { Vec::new() } else { take(&mut job.env) };
            let cwd = if lowers(Setting::Directory) { None } else { job.cwd.take() };
            *job = Job { env, cwd, ..job.with_context_inline() };
        };
        is_statement &= job.env.is_empty() && job.cwd.is_none();
        job.guards_mut().for_each(inline);
        inline(&mut job);
    }
    if lowers_loop {
        repeat::wrap(&mut job, is_statement, counts_failures);
    }
    job.lowered.carried.extend(native);
    job
}

/// Takes from `native` what cannot stay outside the shell, given what has to go into it.
fn narrow(job: &Job, native: &mut Vec<Setting>, lowers_loop: bool) {
    let needs_shell = |text: &Text| text.holes().any(|hole| hole.stage == Stage::Environment);
    let settings = &job.settings;
    if job.cwd.as_ref().is_some_and(needs_shell) {
        native.retain(|setting| *setting != Setting::Directory);
    }
    if lowers_loop && job.env.iter().any(|(_, value)| needs_shell(value)) {
        native.retain(|setting| *setting != Setting::Environment);
    }
    if settings.user.iter().chain(&settings.group).any(needs_shell) {
        native.retain(|setting| !matches!(setting, Setting::User | Setting::Group));
    }
    // A tool would look for a relative file in the wrong place.
    let moves = job.cwd.is_some() && !native.contains(&Setting::Directory);
    let mut files = settings.creates.iter().chain(&settings.removes).map(|test| &test.path);
    let has_odd_file =
        files.any(|path| needs_shell(path) || (moves && !path.as_str().starts_with('/')));

    // Ignoring every failure goes round all the rest, so it can stay.
    let ignores_failure = settings.accepted == Accepted::Any;
    let is_lowered = |setting: &Setting| is_set(job, *setting) && !native.contains(setting);
    if lowers_loop || has_odd_file || FLOW.iter().any(is_lowered) {
        native.retain(|setting| {
            !FLOW.contains(setting) || (*setting == Setting::Accepted && ignores_failure)
        });
        native.retain(|setting| *setting != Setting::Input);
        // The tool would not know that the shell had skipped the command.
        let skips = [Setting::Guard, Setting::Creates, Setting::Removes];
        if skips.into_iter().any(|setting| is_set(job, setting)) {
            native.retain(|setting| *setting != Setting::Notifies);
        }
    }
}

/// A value in a file's name or in the input is about to be pasted between a shell's quotes, where
/// reading back does not look at it.
fn note_pasted_values(job: &mut Job, lowers: &dyn Fn(Setting) -> bool) {
    let settings = &job.settings;
    let mut pasted: Vec<&Text> = Vec::new();
    if lowers(Setting::Creates) {
        pasted.extend(settings.creates.iter().map(|test| &test.path));
    }
    if lowers(Setting::Removes) {
        pasted.extend(settings.removes.iter().map(|test| &test.path));
    }
    if lowers(Setting::Input) {
        pasted.extend(&job.input);
    }
    let holes = pasted.into_iter().flat_map(Text::holes);
    let whole = holes.filter(|hole| hole.stage == Stage::Tool && hole.exposure == Exposure::Intact);
    job.lowered.fragile.extend(whole.map(|hole| hole.name.clone()));
}

fn is_set(job: &Job, setting: Setting) -> bool {
    let settings = &job.settings;
    match setting {
        Setting::Guard => job.parts_in(Role::Guard).next().is_some(),
        Setting::Creates => !settings.creates.is_empty(),
        Setting::Removes => settings.removes.is_some(),
        Setting::Accepted => settings.accepted != Accepted::Zero,
        Setting::Tries => settings.tries.is_some(),
        Setting::Timeout => settings.timeout.is_some(),
        _ => false,
    }
}

/// Joins shell syntax and texts.
fn code(parts: &[&dyn Code]) -> Text {
    let mut text = Text::new();
    parts.iter().for_each(|part| part.add_to(&mut text));
    text
}

trait Code {
    fn add_to(&self, text: &mut Text);
}

impl Code for &str {
    fn add_to(&self, text: &mut Text) {
        text.push_str(self);
    }
}

impl Code for Text {
    fn add_to(&self, text: &mut Text) {
        text.push(self);
    }
}
