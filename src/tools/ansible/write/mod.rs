//! Writes a job as a task, after a task for each of its guards.

mod condition;
mod module;
mod spelling;
mod tasks;
mod windows;

pub use module::line;

use super::expand;
use crate::command::{Job, Role, Setting, Windows};
use crate::text::Text;
use crate::toolkit::lower::{Account, lower};
use crate::tools::Drafts;
use module::Form;
use spelling::{Speller, Spelling};
use tasks::Merging;

pub fn simplest(job: &Job) -> Drafts {
    write(job, Form::Simplest)
}

pub fn command(job: &Job) -> Drafts {
    write(job, Form::Command)
}

pub fn argv(job: &Job) -> Drafts {
    write(job, Form::Argv)
}

pub fn shell(job: &Job) -> Drafts {
    write(job, Form::Shell)
}

fn write(job: &Job, form: Form) -> Drafts {
    let job = &match job.windows() {
        Some(runner) => windows::prepared(job, runner)?,
        None => lower(job, &native(job), Account::Unknown),
    };
    let draft = |spelling, merging| {
        let speller = Speller::new(job, spelling);
        let mut draft = job.draft(String::new());
        draft.text = tasks::all(job, form, merging, &speller, &mut draft);
        let is_powershell = job.windows() == Some(Windows::PowerShell);
        if is_powershell && job.guards_and_self().any(|job| windows::needs_cmd(job, &speller)) {
            draft.notes.push("`cmd` needs ansible.windows 3.4 or later.".to_owned());
        }
        if job.guards_and_self().any(|job| module::turns_expansion_off(job, form)) {
            draft.notes.push("`expand_argument_vars` needs ansible-core 2.16 or later.".to_owned());
        }
        speller.claim(draft)
    };
    let mut drafts = Vec::new();
    // A string in an expression cannot hold all that YAML can.
    let is_plain = |text: &Text| !text.as_str().contains(['\\', '\n', '\r', '{', '}']);
    if !job.settings.open_environment.is_empty() && job.env.iter().all(|(_, it)| is_plain(it)) {
        drafts.push(draft(Spelling::RawBlocks, Merging::Combined));
    }
    drafts.extend(Spelling::worth_trying(job).into_iter().map(|it| draft(it, Merging::Listed)));
    drafts.dedup();
    Ok(drafts)
}

fn native(job: &Job) -> Vec<Setting> {
    use Setting::{Accepted, Environment, Group, Input, Loop, Notified, Output, Timeout, Tries};
    let mut native = vec![Accepted, Environment, Group, Input, Loop, Notified, Output, Timeout];
    native.extend([Tries, Setting::User, Setting::OpenEnvironment, Setting::Condition]);
    native.extend([Setting::Notifies, Setting::Tags]);
    // Nothing stops the module from expanding a path.
    let is_exact = |path: &Text| !expand::would_expand(path.as_str());
    if job.cwd.as_ref().is_none_or(is_exact) {
        native.push(Setting::Directory);
    }
    let settings = &job.settings;
    if settings.creates.len() < 2 && settings.creates.iter().all(|test| is_exact(&test.path)) {
        native.push(Setting::Creates);
    }
    if settings.removes.iter().all(|test| is_exact(&test.path)) {
        native.push(Setting::Removes);
    }
    // A task of its own would check every item before the first was run.
    if job.repeat.is_none() || job.parts_in(Role::Guard).next().is_none() {
        native.push(Setting::Guard);
    }
    native
}
