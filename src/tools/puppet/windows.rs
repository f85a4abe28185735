//! Whether an `exec` is for Windows, where a program gets one line and no argv.

use super::catalogue::Exec;
use super::value::{Data, Value};
use crate::command::{Condition, Windows};
use crate::toolkit::conditions;

const PROGRAM_ENDINGS: [&str; 3] = [".exe", ".bat", ".cmd"];

/// What its lines are handed to. With no `provider`, that goes by what only Windows has.
pub fn runner(exec: &Exec) -> Option<Windows> {
    match exec.get("provider").map(|provider| provider.value.known()) {
        Some(Some("powershell")) => Some(Windows::PowerShell),
        Some(Some("windows")) => Some(Windows::CommandLine),
        Some(_) => None,
        None => has_signs(exec).then_some(Windows::CommandLine),
    }
}

pub fn is_path(text: &str) -> bool {
    matches!(
        text.trim_start_matches('"').as_bytes(),
        [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\' | b'/', ..]
    )
}

fn has_signs(exec: &Exec) -> bool {
    let values = |names: [&'static str; 3]| {
        let settings = names.into_iter().filter_map(|name| exec.get(name));
        settings.flat_map(|setting| setting.value.unwrapped().items())
    };
    let title = exec.title.as_ref().filter(|_| exec.get("command").is_none());
    let lines = values(["command", "onlyif", "unless"]).take(1).chain(title.map(|it| &it.value));
    lines.filter_map(string).any(starts_program)
        || values(["cwd", "creates", "path"]).filter_map(string).any(is_path)
        || exec.conditions.iter().flatten().any(holds_only_on_windows)
}

fn string(value: &Value) -> Option<&str> {
    match &value.data {
        Data::String(text) => Some(text.as_str()),
        _ => None,
    }
}

fn starts_program(line: &str) -> bool {
    let program = line[super::provider::program(line).0].to_ascii_lowercase();
    let is_named_so = PROGRAM_ENDINGS.iter().any(|ending| program.ends_with(ending));
    is_path(line) || (is_named_so && !program.starts_with('/'))
}

fn holds_only_on_windows(condition: &Condition) -> bool {
    match condition {
        Condition::OneOf { subject, choices, .. } => {
            conditions::is_fact(subject)
                && matches!(&choices[..], [only] if only.eq_ignore_ascii_case("windows"))
        }
        Condition::All(parts) => parts.iter().any(holds_only_on_windows),
        _ => false,
    }
}
