//! Crontabs, as Debian's cron, cronie and BusyBox read them.

mod dialect;
mod entry;
mod percent;
mod schedule;
mod write;

use std::ops::Range;
use std::rc::Rc;

use super::{Likeness, Tool};
use crate::command::{
    Change, Command, Cron, CronReading, Finding, Fix, Host, Invocation, Place, Reading, Setting,
};
use crate::deferred;
use crate::deferred::Deferred;
use crate::rules::{ambiguous_paste, syntax_error, variable_not_expanded};
use crate::syntax::{Language, shell};
use crate::text::{Map, Text, line_ranges};

use crate::toolkit::script::wrap_in_bash;
use crate::tools::Signs;
use entry::{Entry, UserField, is_blank};

pub static TOOL: Tool = Tool {
    id: "crontab",
    name: "crontab",
    language: Language::Lines,
    evidence: "checked against Debian's cron; other crons from their source",
    detect,
    signs: Signs { extensions: "cron crontab", paths: "/cron.d/", ..Signs::NONE },
    read,
    targets: write::TARGETS,
    rules: &[],
};

/// Debian's cron refuses a command of this many bytes.
const TOO_LONG: usize = 999;
/// Settings for cron itself, which say nothing of the command's environment.
const CRONS_OWN: &str = "SHELL MAILTO MAILFROM CRON_TZ CONTENT_TYPE";

deferred!(pub Plausibility: fn(&Entry<'_>) -> bool = |entry| entry.is_plausible());

fn detect(text: &str) -> Likeness {
    let mut lines = text.lines().map(str::trim_start);
    let first = lines.find(|line| !is_comment(line) && entry::setting(line).is_none());
    let is_plausible = |entry: Entry<'_>| Plausibility::get().is_some_and(|judge| judge(&entry));
    if first.and_then(Entry::parse).is_some_and(is_plausible) {
        Likeness::Likely
    } else {
        Likeness::No
    }
}

fn is_comment(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start_matches(is_blank).starts_with('#')
}

fn read(document: &Text, reading: &mut Reading<'_>) {
    let user_field = match reading.options.user_field {
        // The line of a cron resource has no user, whatever a pasted crontab would have.
        _ if reading.is_assembled => UserField::Absent,
        Some(true) => UserField::Stated,
        Some(false) => UserField::Absent,
        None => entry::user_field(document.as_str()),
    };
    let mut env = Map::default();
    let mut continued: Option<Range<usize>> = None;
    for range in line_ranges(document.as_str()) {
        let content = document.as_str()[range.clone()].trim_end_matches('\n');
        let line = || document.slice(range.start..range.start + content.len());
        let backslash = continued.take();
        if is_comment(content) {
            continue;
        }
        match (entry::setting(content), Entry::parse(content)) {
            (_, entry)
                if backslash.is_some() && !entry.as_ref().is_some_and(Entry::is_plausible) =>
            {
                let indent = content.len() - content.trim_start().len();
                let gap = backslash.map(|at| at.start..range.start + indent);
                reading.findings.extend(gap.map(|gap| continuation(document, gap)));
            }
            (Some((name, value)), _) => set(&mut env, &content[name], line().slice(value), reading),
            (None, Some(entry)) => read_entry(&line(), &entry, user_field, &env, reading),
            (None, None) => {
                let message = "A crontab line is five time fields and a command, or `NAME=value`.";
                let span = document.span_of(range.start..range.start + content.len());
                reading.report(syntax_error::RULE.error(span, message).printing("bad minute"));
            }
        }
        let end = range.start + content.len();
        continued = content.ends_with('\\').then(|| end - 1..end);
    }
}

fn continuation(document: &Text, gap: Range<usize>) -> Finding {
    let message =
        "A crontab has no continuation lines, so cron reads the next line as an entry of its own.";
    syntax_error::RULE
        .error(document.span_of(gap.start..gap.start + 1), message)
        .printing("bad minute")
        .fixed_by("join the lines", document.replace(gap, ""))
}

fn set(env: &mut Map<String, Text>, name: &str, value: Text, reading: &mut Reading<'_>) {
    let own = [format!("${name}"), format!("${{{name}}}"), "$HOME".to_owned()];
    let found = own.iter().find_map(|reference| Some((value.as_str().find(reference)?, reference)));
    if let Some((at, reference)) = found {
        let message =
            format!("cron expands nothing in a setting, so `{name}` holds the text `{reference}`.");
        let known = match env.get(name) {
            _ if reference == "$HOME" => None,
            Some(earlier) => earlier.known(),
            None => (name == "PATH").then_some("/usr/bin:/bin"),
        };
        let range = at..at + reference.len();
        let fix = known.and_then(|known| {
            Fix::new("write the value out", [value.replace(range.clone(), known)])
        });
        reading.report(
            variable_not_expanded::RULE.warning(value.span_of(range), message).proposing(fix),
        );
    }
    env.insert(name.to_owned(), value);
}

fn read_entry(
    line: &Text,
    entry: &Entry<'_>,
    user_field: UserField,
    env: &Map<String, Text>,
    reading: &mut Reading<'_>,
) {
    if reading.is_full() {
        return;
    }
    let host = Host::default().or_choice(reading.options);
    let cron = host.system().cron();
    let (mut user, mut start) = entry.command(user_field != UserField::Absent);
    if cron == Cron::BusyBox
        && let Some(user) = user.take()
    {
        start = user.start;
        let message = "BusyBox's cron has no user field, so this is the program.";
        reading.report(syntax_error::RULE.warning(line.span_of(user), message));
    }
    let user = user.map(|range| line.slice(range));
    if let Some(user) = &user
        && user_field == UserField::Guessed
        && !entry::is_common_user(user.as_str())
    {
        let message = format!(
            "`{}` is read as the user, as in `/etc/cron.d`. In a user's own crontab it would be the program.",
            user.written()
        );
        reading.report(ambiguous_paste::RULE.note(user.extent(), message));
    }
    let user = user.as_ref().map(Text::written);
    let written = line.after(start);
    let mut command = Command::new(entry.schedule(), line.extent(), Place::Node);
    let own = dialect::Reading::by(cron, line, entry, &written);
    let chosen = env.get("SHELL").cloned();
    command.add_layer("crontab", match &user {
        Some(user) => format!("Read as a system crontab, where `{user}` is the user. The rest of the line is the command."),
        None => "Read as a user's crontab, where the command follows the time fields.".to_owned(),
    });
    command.add_layer("cron", own.cut.account);
    let unit = Rc::make_mut(&mut command.unit);
    unit.settings.schedule = Some(entry.schedule());
    unit.add("schedule", Setting::Schedule);
    if let Some(user) = &user {
        unit.settings.user = Some(user.to_string().as_str().into());
        unit.add("user", Setting::User);
    }
    let shell = chosen.clone().unwrap_or("/bin/sh".into());
    let mut invoke = |cron: Cron, cut: &percent::Cut| Invocation {
        env: dialect::environment(cron, reading.copy_of(env.iter(), line.extent())),
        stdin: cut.stdin.clone(),
        shell_variable: Some(shell.clone()),
        ..Invocation::through(shell.clone(), cut.script.clone())
    };
    command.invocations.push(invoke(cron, &own.cut));
    if host.candidates.len() > 1 {
        let others = Cron::ALL.map(|other| {
            (other != cron).then(|| dialect::Reading::by(other, line, entry, &written))
        });
        let uses_settings = !env.is_empty() && written.as_str().contains('$');
        if uses_settings || others.iter().flatten().any(|other| !other.is_like(&own)) {
            for (cron, other) in Cron::ALL.into_iter().zip(&others) {
                let taken = other.as_ref().unwrap_or(&own);
                let invocation = invoke(cron, &taken.cut);
                command.elsewhere.push(CronReading { cron, invocation, fate: taken.fate() });
            }
        }
    }
    reading.findings.extend(own.findings);
    reading.refuse_with(own.refusal);
    let (line, script) = (line.clone(), own.cut.script);
    // The line of a cron resource has no place for a setting above it.
    let is_assembled = reading.is_assembled;
    command.mender = Some(Rc::new(move |change| match change {
        Change::Bash if is_assembled => wrap_in_bash(&script),
        // SHELL holds for every line below, so the old one is put back.
        Change::Bash => {
            let old = chosen.as_ref().map_or("/bin/sh".to_owned(), Text::written);
            let end = line.as_str().trim_end_matches(['\r', '\n']).len();
            let edits =
                [line.insert(0, "SHELL=/bin/bash\n"), line.insert(end, &format!("\nSHELL={old}"))];
            Fix::new("set SHELL to bash", edits)
        }
        Change::Script(new) => Fix::new("rewrite the command", [script.rewrite(&new.written())]),
        Change::Argv(argv) => {
            Fix::new("rewrite the command", [script.rewrite(&shell::join(argv).written())])
        }
        _ => None,
    }));
    reading.add(command);
}
