//! The argv for each value of `shell`.

use crate::text::{Hole, Stage, Text, listed};

const VERBS: &str =
    "Add Copy Expand Get Import Install Invoke Move New Remove Set Start Test Write";

/// The shells that may be named alone, with their arguments and their script's extension.
const BUILT_IN: [(&str, &str, &str); 6] = [
    ("bash", "--noprofile --norc -e -o pipefail {0}", ".sh"),
    ("sh", "-e {0}", ".sh"),
    ("python", "{0}", ".py"),
    ("pwsh", "-command \". '{0}'\"", ".ps1"),
    ("powershell", "-command \". '{0}'\"", ".ps1"),
    ("cmd", "/D /E:ON /V:OFF /S /C \"CALL {0}\"", ".cmd"),
];

/// The argv that runs the script's file, or `None` if `shell` does not say where that goes.
pub fn argv(shell: &Text) -> Option<Vec<Text>> {
    let end = shell.as_str().find(' ').unwrap_or(shell.len());
    let program = shell.slice(0..end);
    let built_in = BUILT_IN.iter().find(|(name, ..)| name.eq_ignore_ascii_case(program.as_str()));
    let template = match (shell.slice(end..shell.len()).trim_matches(|c| c == ' '), built_in) {
        (given, Some((_, arguments, _))) if given.is_empty() => Text::from(*arguments),
        (given, _) => given,
    };
    let path = format!("<temporary script>{}", built_in.map_or("", |(.., extension)| extension));
    let file = Text::hole(Hole::new(Stage::Runtime, "script", path.as_str().into()));
    if !template.as_str().contains("{0}") {
        return shell.known().is_none().then(|| vec![shell.clone().reparsed(false), file]);
    }
    Some(std::iter::once(program).chain(split(&template, &file)).collect())
}

/// .NET cuts at blanks, and only double quotes group.
fn split(template: &Text, file: &Text) -> Vec<Text> {
    let (mut words, mut word, mut quoted, mut skip_to) = (Vec::new(), None::<Text>, false, 0);
    for (at, c) in template.as_str().char_indices() {
        let rest = &template.as_str()[at..];
        if at < skip_to {
            continue;
        } else if matches!(c, ' ' | '\t') && !quoted {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        if rest.starts_with("{0}") {
            word.push(file);
            skip_to = at + 3;
        } else if ["\\\"", "{{", "}}"].iter().any(|escape| rest.starts_with(escape)) {
            word.push_slice(template, at + 1..at + 2);
            skip_to = at + 2;
        } else if c == '"' {
            quoted = !quoted;
        } else {
            word.push(&template.slice(at..at + c.len_utf8()).reparsed(quoted));
        }
    }
    words.extend(word);
    words
}

/// Whether a script is plainly PowerShell, which is the default on a Windows runner.
pub fn is_powershell(script: &str) -> bool {
    let is_cmdlet = |line: &str| {
        line.trim_start().split_once('-').is_some_and(|(verb, noun)| {
            listed(VERBS, verb) && noun.starts_with(|c: char| c.is_ascii_uppercase())
        })
    };
    let in_shell =
        script.contains("pwsh") || script.contains("powershell") || script.contains("<<");
    !in_shell
        && (script.contains("$env:") || script.contains("$Env:") || script.lines().any(is_cmdlet))
}
