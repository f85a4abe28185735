//! A command line or a script, as typed.

use super::{Drafts, Likeness, Target, Tool};
use crate::command::{Command, Invocation, Job, Place, Reading, Script, Shell};
use crate::syntax::Language;
use crate::text::{Exposure, Hole, Stage, Text};

pub static TOOL: Tool = Tool {
    id: "shell",
    name: "Shell",
    language: Language::Shell,
    evidence: "checked against bash 5.2, dash 0.5.12 and BusyBox 1.35",
    detect,
    read,
    targets: &[DEFAULT, DEFAULT.variant("script", "Script", write_script)],
    rules: &[],
};

const DEFAULT: Target = Target {
    format: "shell",
    variant: "line",
    title: "Command line",
    card: "Shell",
    place: Place::Terminal,
    write: write_line,
};

fn detect(text: &str) -> Likeness {
    if text.starts_with("#!") { Likeness::Certain } else { Likeness::Fallback }
}

fn read(document: &Text, reading: &mut Reading<'_>) {
    if document.as_str().trim().is_empty() {
        return;
    }
    let invocation = match shebang(document) {
        Some(mut argv) => {
            argv.push(Text::hole(Hole::new(Stage::Runtime, "script", "<this script>".into())));
            Invocation {
                script: Some(Script::whole(document.clone())),
                typed: true,
                ..Invocation::new(argv)
            }
        }
        None => Invocation { typed: true, ..Invocation::through("/bin/bash", document.clone()) },
    };
    let mut command = Command::new("", document.span_of(0..document.len()), Place::Terminal);
    command.invocations.push(invocation);
    reading.commands.push(command);
}

/// The interpreter that a `#!` line names, and the one argument that Linux passes it.
pub(super) fn shebang(script: &Text) -> Option<Vec<Text>> {
    let line = script.as_str().strip_prefix("#!")?.split('\n').next()?;
    let blank = |c: char| c == ' ' || c == '\t';
    let line = script.slice(2..2 + line.len()).trim_matches(blank);
    Some(match line.as_str().find(blank) {
        Some(at) => vec![line.slice(0..at), line.slice(at..line.len()).trim_matches(blank)],
        None if line.is_empty() => return None,
        None => vec![line],
    })
}

fn write_line(job: &Job) -> Drafts {
    let (_, script) = job.with_context_inline().script();
    let mut drafts = spellings(&script, "");
    // A pasted line is read as bash, so a script that relies on sh has to name it.
    drafts.extend(spellings(&crate::syntax::shell::join(&job.with_context_inline().argv()), ""));
    Ok(drafts)
}

fn write_script(job: &Job) -> Drafts {
    let (shell, script): (Shell, Text) = job.with_context_inline().script();
    Ok(spellings(&script, &format!("#!{}\n", shell.path())))
}

/// A hole becomes a shell variable where the shell would expand it, and a placeholder elsewhere.
fn spellings(script: &Text, header: &str) -> Vec<String> {
    let variable = |hole: &Hole| match hole.shell_quoted && hole.exposure == Exposure::Intact {
        true => format!("\"${{{}}}\"", hole.name),
        false => format!("${{{}}}", hole.name),
    };
    let mut drafts = vec![script.render(&str::to_owned, &variable), script.with_placeholders()];
    drafts.dedup();
    let finish =
        |body: &String| format!("{header}{body}{}", if body.ends_with('\n') { "" } else { "\n" });
    drafts.iter().map(finish).collect()
}
