//! Whether the main command runs, how often it is tried, and what counts as its success.

use std::mem::take;

use super::code;
use crate::command::{
    Accepted, Body, Draft, FileTest, Job, Passes, Role, Setting, Shell, Success, Tries,
};
use crate::syntax::shell;
use crate::text::{Piece, Text, listed};

/// More tries than this are counted by `seq`.
const MOST_LISTED: u32 = 5;
/// They act on the shell itself, or cannot follow a `!`.
const NOT_IN_A_LIST: &str = "! . cd eval exec exit export return set source time trap umask unset";

/// Returns whether the body is now one statement, which `||` may follow.
pub fn wrap(job: &mut Job, lowers: &dyn Fn(Setting) -> bool, is_in_loop: bool) -> bool {
    if lowers(Setting::Guard) {
        job.share_environment();
    }
    let shell = job.script().0;
    let indents = can_indent(job);
    let conditions = conditions(job, shell, lowers);
    let accepted =
        if lowers(Setting::Accepted) { take(&mut job.settings.accepted) } else { Accepted::Zero };
    let tries = if lowers(Setting::Tries) { job.settings.tries.take() } else { None };
    let tests_status = accepted != Accepted::Zero || tries.is_some();
    if conditions.is_empty() && !tests_status {
        return false;
    }

    let (_, script) = job.script();
    let may_stand_bare = !tests_status && !is_in_loop && !script.as_str().contains("exit");
    let mut text = if may_stand_bare { trimmed(&script) } else { statement(job, shell) };
    if let Accepted::Only(statuses) = &accepted {
        text = accepting(&text, statuses);
    }
    if let Some(tries) = &tries {
        text = trying(&text, tries, indents);
        job.lowered.add_lowered(Setting::Tries, &["seq", "sleep", "["]);
    }
    if accepted == Accepted::Any {
        text.push_str(" || true");
    }
    if accepted != Accepted::Zero {
        job.lowered.add_lowered(Setting::Accepted, &["true", "false", "["]);
    }
    if !conditions.is_empty() {
        let condition = Text::join(&conditions, " && ");
        text = code(&[&"if ", &condition, &"; then\n", &indented(&text, indents), &"\nfi"]);
    }
    job.body = Body::Script(shell, text);
    true
}

fn conditions(job: &mut Job, shell: Shell, lowers: &dyn Fn(Setting) -> bool) -> Vec<Text> {
    let mut conditions = Vec::new();
    if lowers(Setting::Creates) && !job.settings.creates.is_empty() {
        conditions.extend(take(&mut job.settings.creates).iter().map(absence_test));
        job.lowered.add_lowered(Setting::Creates, &["[", "ls"]);
    }
    if lowers(Setting::Removes)
        && let Some(test) = job.settings.removes.take()
    {
        conditions.push(file_test(&test));
        job.lowered.add_lowered(Setting::Removes, &["test", "ls"]);
    }
    if lowers(Setting::Guard) && job.parts_in(Role::Guard).next().is_some() {
        for guard in job.parts_in(Role::Guard) {
            let negation = if guard.command.passes == Passes::OnFailure { "! " } else { "" };
            conditions.push(code(&[&negation, &statement(&guard.job, shell)]));
        }
        job.parts.retain(|part| part.command.role != Role::Guard);
        // A guard has the same wrappers as the main command.
        job.lowered.add_lowered(Setting::Guard, &["true"]);
    }
    conditions
}

/// Makes a guard end with status 0 exactly where its check succeeds.
pub fn test_for(success: &Success, guard: &mut Job, claims: &mut Draft) {
    if success.is_status_zero() {
        return;
    }
    let shell = guard.script().0;
    let command = statement(guard, shell);
    let search = |options: &str, text: &Text| {
        let may_be_option = text.as_str().starts_with('-') || text.hole_at(0).is_some();
        let end = if may_be_option { " -- " } else { " " };
        code(&[&command, &" | grep ", &options, &end, &shell::quote(text)])
    };
    // `$((` would start arithmetic.
    let opener = if command.as_str().starts_with('(') { "\"$( " } else { "\"$(" };
    let output = code(&[&opener, &command, &")\""]);
    let script = match success {
        Success::Statuses(statuses) if statuses.contains(&0) => accepting(&command, statuses),
        Success::Statuses(statuses) => code(&[&command, &"; ", &status_test(statuses).as_str()]),
        Success::Contains(text) => search("-qF", text),
        Success::HasLine(text) => search("-qxF", text),
        Success::Prints(text) if text.is_empty() => code(&[&"test -z ", &output]),
        Success::Prints(text) => code(&[&"test ", &output, &" = ", &shell::quote(text)]),
    };
    if let Success::Contains(text) | Success::HasLine(text) | Success::Prints(text) = success {
        claims.fragile.extend(text.holes().map(|hole| hole.name.clone()));
    }
    claims.helpers.extend(["grep", "test", "[", "false"]);
    guard.body = Body::Script(shell, script);
}

/// A command that succeeds if the file exists.
pub fn file_test(test: &FileTest) -> Text {
    if !test.is_pattern {
        return code(&[&"test -e ", &shell::quote(&test.path)]);
    }
    let mut pattern = Text::new();
    for piece in test.path.pieces() {
        match piece {
            Piece::Hole(hole) => pattern.push(&shell::quote(&Text::hole(hole.clone()))),
            Piece::Literal(literal) => {
                literal.chars().for_each(|c| pattern.push_str(&in_pattern(c)))
            }
        }
    }
    code(&[&"ls -d ", &pattern, &" >/dev/null 2>&1"])
}

fn in_pattern(c: char) -> String {
    if "*?[]!".contains(c) { c.to_string() } else { shell::quote_str(&c.to_string()) }
}

fn absence_test(test: &FileTest) -> Text {
    if test.is_pattern {
        return code(&[&"! ", &file_test(test)]);
    }
    code(&[&"[ ! -e ", &shell::quote(&test.path), &" ]"])
}

/// Succeeds if the last status is one of these, other than 0.
fn status_test(statuses: &[u32]) -> String {
    let others: Vec<String> = statuses.iter().filter(|s| **s != 0).map(u32::to_string).collect();
    match &others[..] {
        [] => "false".to_owned(),
        [only] => format!("[ $? -eq {only} ]"),
        _ => format!("case $? in {}) ;; *) false ;; esac", others.join(" | ")),
    }
}

fn accepting(command: &Text, statuses: &[u32]) -> Text {
    let test = status_test(statuses);
    if statuses.contains(&0) {
        return code(&[command, &" || ", &test.as_str()]);
    }
    code(&[&"if ", command, &"; then false; else ", &test.as_str(), &"; fi"])
}

fn trying(command: &Text, tries: &Tries, indents: bool) -> Text {
    let count = shell::quote(&tries.count);
    let numbers = match tries.count.as_str().parse::<u32>() {
        Ok(count @ 1..=MOST_LISTED) => {
            let numbers: Vec<String> = (1..=count).map(|number| number.to_string()).collect();
            numbers.join(" ").as_str().into()
        }
        _ => code(&[&"$(seq ", &count, &")"]),
    };
    let mut turn = code(&[command, &" && break"]);
    if let Some(pause) = &tries.pause {
        turn.push(&code(&[&"\n[ \"$try\" -lt ", &count, &" ] && sleep ", &shell::quote(pause)]));
    }
    code(&[&"for try in ", &numbers, &"; do\n", &indented(&turn, indents), &"\ndone"])
}

/// The job's body as one pipeline of a script for `outer`, whose status can be tested.
pub fn statement(job: &Job, outer: Shell) -> Text {
    let (shell, script) = job.script();
    if matches!(job.body, Body::Argv(_)) {
        return script;
    }
    // A shell ignores `set -e` in anything whose status it is testing.
    if shell != outer || script.as_str().contains("set -") || script.as_str().ends_with('\\') {
        return shell::join(&job.argv());
    }
    let script = trimmed(&script);
    let text = script.as_str().replace(">&", "");
    if text.contains(['\n', '#']) || text.starts_with('(') || text.ends_with('\\') {
        return code(&[&"(\n", &indented(&script, !text.contains('\n')), &"\n)"]);
    }
    let first = text.split(' ').next().unwrap_or_default();
    // A value in first place may be a whole command line.
    let is_pipeline = !text.contains([';', '&'])
        && !text.contains("||")
        && !listed(NOT_IN_A_LIST, first)
        && script.hole_at(0).is_none();
    if is_pipeline { script } else { code(&[&"(", &script, &")"]) }
}

fn trimmed(script: &Text) -> Text {
    script.trim_matches(|c| c == '\n')
}

/// A line break of the user's may be inside a string or a heredoc, which a margin would change.
pub fn can_indent(job: &Job) -> bool {
    job.texts().iter().all(|text| !text.as_str().contains('\n'))
}

pub fn indented(text: &Text, indents: bool) -> Text {
    if !indents {
        return text.clone();
    }
    code(&[&"  ", &Text::join(&text.split("\n"), "\n  ")])
}
