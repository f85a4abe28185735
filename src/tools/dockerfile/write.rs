//! Writing a job as an instruction.

use super::json;
use crate::command::{Body, Draft, Job, Place, Shell};
use crate::syntax::shell;
use crate::text::{Hole, HoleKind, Text, sort_by};
use crate::toolkit::docker::spell as docker;
use crate::tools::{Drafts, Target};

pub const TARGETS: &[Target] = &[
    DEFAULT,
    DEFAULT.variant("entrypoint", "ENTRYPOINT", |job| write(job, "ENTRYPOINT")),
    Target { place: Place::Build, ..DEFAULT.variant("run", "RUN", |job| write(job, "RUN")) },
];

const DEFAULT: Target = Target {
    format: "dockerfile",
    variant: "cmd",
    title: "CMD",
    card: "Dockerfile",
    place: Place::Container,
    write: |job| write(job, "CMD"),
};

fn write(job: &Job, keyword: &str) -> Drafts {
    if let Some(start) = job.start.as_ref().filter(|_| keyword != "RUN") {
        return super::container::write(job, start);
    }
    let all_fit = job.env.iter().map(|(_, value)| value).chain(&job.cwd).all(fits);
    let job = &if all_fit { job.clone() } else { job.with_context_inline() };
    job.forbid_nul()?;
    let draft = head(job);
    let head = &draft.text;

    let mut drafts = Vec::new();
    if keyword == "RUN" || matches!(job.body, Body::Script(Shell::Sh, _)) {
        let (shell, script) = job.script();
        let choice = if shell == Shell::Bash { "SHELL [\"/bin/bash\", \"-c\"]\n" } else { "" };
        let mut spellings = vec![(String::new(), script.with_placeholders())];
        if keyword == "RUN" && script.known().is_none() {
            spellings.insert(0, with_arguments(&script));
        }
        for (arguments, script) in spellings {
            drafts.extend(
                shell_form(&script, keyword)
                    .map(|text| format!("{head}{arguments}{choice}{keyword} {text}\n")),
            );
        }
    }
    drafts.push(format!(
        "{head}{keyword} {}\n",
        json::array(docker::argv(job).iter().map(Text::with_placeholders))
    ));
    Ok(drafts.into_iter().map(|text| Draft { text, ..draft.clone() }).collect())
}

/// `ENV` and `WORKDIR` have no way to write a line break.
fn fits(text: &Text) -> bool {
    !text.as_str().contains(char::is_control)
}

/// The instructions that come before a command.
pub fn head(job: &Job) -> Draft {
    let mut draft = job.draft(String::new());
    if let Some(image) = docker::image(job, "debian:stable-slim", &mut draft) {
        draft.text += &format!("FROM {}\n", image.with_placeholders());
    }
    for (name, value) in job.env.iter().filter(|(_, value)| fits(value)) {
        // An image keeps its variables for all to read, so what may be a secret stays out.
        let is_private = |hole: &Hole| hole.kind != HoleKind::Value && hole.kind != HoleKind::Block;
        if !value.holes().any(is_private) {
            draft.text += &format!("ENV {name}={}\n", quote(value));
        } else if !value.is(HoleKind::Outside) {
            draft.carried_variables.push(name.clone());
            draft.assumptions.push(format!("`{name}` is set when the container is started"));
        }
    }
    for cwd in job.cwd.iter().filter(|cwd| fits(cwd)) {
        draft.text += &format!("WORKDIR {}\n", quote(cwd));
    }
    if let Some(user) = docker::user(job, &mut draft) {
        draft.text += &format!("USER {}\n", quote(&user));
    }
    draft
}

/// `ARG` lines for the script's holes, and the script with those variables.
fn with_arguments(script: &Text) -> (String, String) {
    let mut lines: Vec<String> =
        script.holes().map(|hole| format!("ARG {}\n", hole.name)).collect();
    sort_by(&mut lines, Ord::cmp);
    lines.dedup();
    (lines.concat(), crate::toolkit::script::with_variables(script))
}

pub fn shell_form(script: &str, keyword: &str) -> Option<String> {
    let script = script.trim_end_matches('\n');
    if script.contains(|c: char| c.is_control() && c != '\n' && c != '\t') {
        return None;
    }
    let is_line = !script.contains('\n')
        && !script.contains("<<")
        && !script.ends_with('\\')
        && script.trim() == script;
    if is_line && !script.starts_with(['-', '#']) {
        return Some(script.to_owned());
    }
    let marker = ["EOF", "EOT", "END_OF_SCRIPT"]
        .into_iter()
        .find(|marker| !script.lines().any(|line| line == *marker))?;
    (keyword == "RUN" && !script.starts_with("#!"))
        .then(|| format!("<<{marker}\n{script}\n{marker}"))
}

/// A word for the builder, whose quoting is a small part of the shell's.
fn quote(word: &Text) -> String {
    let word = word.with_placeholders();
    if shell::quote_str(&word) == word && !word.starts_with('-') {
        return word;
    }
    format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"").replace('$', "\\$"))
}
