//! Writing a job as a crontab entry.

use super::{TOO_LONG, percent};
use crate::command::{Cron, Draft, Job, Place, Setting, Shell};
use crate::syntax::shell;
use crate::text::Text;
use crate::toolkit::lower::{Account, lower};
use crate::tools::{Drafts, Target};

pub const TARGETS: &[Target] =
    &[DEFAULT, DEFAULT.variant("system", "With a user field", |job| write(job, true))];

const DEFAULT: Target = Target {
    format: "crontab",
    variant: "user",
    title: "crontab",
    card: "crontab",
    place: Place::Node,
    write: |job| write(job, false),
};

/// For a job that has no schedule of its own.
const NIGHTLY: &str = "0 3 * * *";

fn write(job: &Job, has_user_field: bool) -> Drafts {
    let mut native = vec![Setting::Environment, Setting::Schedule];
    let mut account = Account::Unknown;
    if has_user_field {
        account = Account::Root;
        if job.settings.group.is_none() {
            native.push(Setting::User);
        }
    }
    let mut job = lower(job, &native, account);
    let user = match &job.settings.user {
        _ if !has_user_field => String::new(),
        Some(user) => user.with_placeholders() + " ",
        None => "root ".to_owned(),
    };
    let schedule = job.settings.schedule.take().unwrap_or_else(|| {
        job.lowered.notes.push("It runs at 03:00 each day, until you change the times.".to_owned());
        NIGHTLY.to_owned()
    });
    // Crons differ on quotes and `#` in a setting, so only plain values become one.
    let is_plain = |value: &str| {
        !value.is_empty() && !value.contains(|c: char| c.is_control() || "'\"#$".contains(c))
    };
    let mut settings = String::new();
    job.env.retain(|(name, value)| {
        let value = value.with_placeholders();
        let moves =
            name != "SHELL" && shell::is_name(name) && is_plain(&value) && value.trim() == value;
        settings += &if moves { format!("{name}={value}\n") } else { String::new() };
        !moves
    });
    let (shell, script) = job.with_context_inline().script();
    let script = script.with_placeholders();
    let script = script.trim_end_matches('\n');
    let escaped = format!("{} -c $'{}'", shell.path(), ansi_c(script));
    // A line break can only be written as an escape, which needs bash.
    let plain = !script.contains(|c: char| c.is_control() && c != '\t');
    let lines =
        plain.then(|| (shell, script.to_owned())).into_iter().chain([(Shell::Bash, escaped)]);
    let entry = |(shell, line): (Shell, String)| {
        let line =
            percent::escape(&line).filter(|line| line.len() < TOO_LONG && !line.contains('\0'))?;
        let shell = if shell == Shell::Bash { "SHELL=/bin/bash\n" } else { "" };
        let mut draft = job.draft(format!("{shell}{settings}{schedule} {user}{line}\n"));
        draft.notes.extend(other_crons(&line));
        Some(draft)
    };
    let drafts: Vec<Draft> = lines.filter_map(entry).collect();
    if drafts.is_empty() {
        return Err(format!("a command has to be one line of under {TOO_LONG} bytes"));
    }
    Ok(drafts)
}

/// The line is escaped for Debian's cron. This says which others would run something else.
fn other_crons(line: &str) -> Option<String> {
    let line = Text::from(line);
    let script = |cron| percent::cut(&line, cron).script;
    let differs = |cron| script(cron).as_str() != script(Cron::Debian).as_str();
    let note = match (differs(Cron::Cronie), differs(Cron::BusyBox)) {
        (true, _) => {
            "It suits only Debian's cron, since the others keep both backslashes of a pair."
        }
        (false, true) => {
            "It does not suit BusyBox's cron, which keeps the backslash of `\\%` and stops at a `#`."
        }
        (false, false) => return None,
    };
    Some(note.to_owned())
}

/// What goes between `$'` and `'`.
fn ansi_c(text: &str) -> String {
    let spell = |c: char| match c {
        '\n' => "\\n".to_owned(),
        '\\' | '\'' => format!("\\{c}"),
        '\u{1}'..' ' | '\u{7f}' => format!("\\x{:02x}", c as u8),
        _ => c.to_string(),
    };
    text.chars().map(spell).collect()
}
