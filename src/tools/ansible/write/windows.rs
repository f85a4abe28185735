//! The `win_shell` or `win_command` entry of a task.

use super::module::suits_free_form;
use super::spelling::Speller;
use crate::command::{Accepted, Body, Draft, Job, Role, Setting, Windows};
use crate::text::Text;
use crate::tools::ansible::windows;

/// The job with what it rests on. None of its settings can become shell, as they do elsewhere.
pub fn prepared(job: &Job, runner: Windows) -> Result<Job, String> {
    use Setting::{Condition, Creates, Guard, Notified, Notifies, Output, Tags, Timeout, Tries};
    let mut job = job.clone();
    let settings = &job.settings;
    if settings.creates.len() > 1 {
        return Err("a Windows module's `creates` takes only one file".to_owned());
    }
    let mut paths = settings.creates.iter().map(|test| &test.path).chain(&job.cwd);
    if paths.any(|path| path.as_str().matches('%').count() > 1) {
        return Err("a Windows module would expand the `%…%` in its path".to_owned());
    }
    let mut carried = vec![Creates, Guard, Notified, Notifies, Output, Tags, Timeout, Tries];
    carried.push(Setting::Accepted);
    carried.extend(settings.condition.as_ref().map(|_| Condition));
    carried.extend(job.repeat.as_ref().map(|_| Setting::Loop));
    job.lowered.carried.extend(carried);
    job.settings.open_environment.clear();
    job.guards_mut().for_each(|guard| guard.settings.open_environment.clear());
    if let (Windows::PowerShell, Accepted::Only(_), Body::Script(_, script)) =
        (runner, &job.settings.accepted, &mut job.body)
    {
        *script = Text::concat([
            &script.trim_matches(char::is_whitespace),
            &Windows::KEEPS_STATUS.into(),
        ]);
    }
    job.lowered = claims(&job, runner);
    Ok(job)
}

fn claims(job: &Job, runner: Windows) -> Draft {
    let mut claims = job.lowered.clone();
    let lines: Vec<Text> = job.guards_and_self().map(|each| each.script().1).collect();
    let mut assume = |clause: &str| claims.assumptions.push(clause.to_owned());
    assume("the node runs Windows, and Ansible's account there may do what the agent's does");
    if runner == Windows::PowerShell {
        assume("a script's last command is no cmdlet that fails, and no program fails before it");
        if lines.iter().any(|line| line.as_str().to_ascii_lowercase().contains(".ps1")) {
            assume("the node's execution policy allows the script file, since Puppet bypasses it");
        }
    }
    if job.repeat.is_some() && job.parts_in(Role::Guard).next().is_some() {
        assume("no turn changes what a later turn's check finds");
    }
    if runner == Windows::PowerShell {
        let note = "`win_shell` takes its status from a script's last command, and Puppet from its last program.";
        claims.notes.push(note.to_owned());
    }
    let note = "This rests on the source code of the provider and of the module, not on a run.";
    claims.notes.push(note.to_owned());
    claims
}

/// `files` is the job whose `creates` applies, which for a guard is its unit's.
pub fn entry(job: &Job, runner: Windows, files: &Job, speller: &Speller) -> String {
    let mut options = String::new();
    let paths = job.cwd.iter().map(|cwd| ("chdir", cwd));
    for (name, path) in paths.chain(files.settings.creates.iter().map(|it| ("creates", &it.path))) {
        options += &format!("    {name}: {}\n", speller.value(path, 4));
    }
    // Puppet's provider starts PowerShell with no profile.
    if runner == Windows::PowerShell {
        options += "    no_profile: true\n";
    }
    let (module, line) = (windows::module(runner), job.script().1);
    if needs_cmd(job, speller) || (runner == Windows::CommandLine && !options.is_empty()) {
        return format!("  {module}:\n    cmd: {}\n{options}", speller.value(&line, 4));
    }
    let arguments = if options.is_empty() { "" } else { "  args:\n" };
    format!("  {module}: {}\n{arguments}{options}", speller.value(&line, 2))
}

/// Whether the line cannot follow the module's name, which is all that older releases take.
pub fn needs_cmd(job: &Job, speller: &Speller) -> bool {
    !suits_free_form(&speller.template(&job.script().1))
}
