//! A command line or a script, as typed.

use super::{Drafts, Likeness, Target, Tool};
use crate::command::{Command, Draft, Invocation, Job, Place, Reading, Script, Shape};
use crate::syntax::Language;
use crate::text::Text;
use crate::toolkit::lower::{Account, lower};
use crate::toolkit::script;
use crate::tools::Signs;

pub static TOOL: Tool = Tool {
    id: "shell",
    name: "Shell",
    language: Language::Shell,
    evidence: "checked against bash 5.2, dash 0.5.12 and BusyBox 1.35",
    detect,
    signs: Signs { extensions: "sh bash", has_own_braces: true, ..Signs::NONE },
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
    let invocation = match script::shebang(document) {
        Some(mut argv) => {
            argv.push(Text::at_run_time("script", "<this script>"));
            Invocation { script: Some(Script::whole(document.clone())), ..Invocation::new(argv) }
        }
        None => Invocation::through("/bin/bash", document.clone()),
    };
    let mut command = Command::new("", document.extent(), Place::Terminal);
    command.invocations.push(Invocation { shape: Shape::Typed, ..invocation });
    reading.add(command);
}

fn write_line(job: &Job) -> Drafts {
    let job = &lower(job, &[], Account::Unknown);
    let mut drafts = spellings(job, &job.script().1, "");
    // A pasted line is read as bash, so a script that relies on sh has to name it.
    drafts.extend(spellings(job, &crate::syntax::shell::join(&job.argv()), ""));
    Ok(drafts)
}

fn write_script(job: &Job) -> Drafts {
    let job = &lower(job, &[], Account::Unknown);
    let (shell, script) = job.script();
    Ok(spellings(job, &script, &format!("#!{}\n", shell.path())))
}

/// A hole becomes a shell variable where the shell would expand it, and a placeholder elsewhere.
fn spellings(job: &Job, script: &Text, header: &str) -> Vec<Draft> {
    let draft = |body: String| {
        job.draft(format!("{header}{body}{}", if body.ends_with('\n') { "" } else { "\n" }))
    };
    let mut drafts =
        vec![Draft { keeps_defaults: true, ..draft(script::with_defaults(script, job)) }];
    if script.known().is_none() {
        drafts.push(draft(script.with_placeholders()));
    }
    drafts
}
