//! The scripts of GitLab CI jobs.

mod boundary;
mod entries;
mod jobs;
mod pipeline;
mod psych;
mod unit;
mod variables;

use super::{Drafts, Likeness, Target, Tool};
use crate::command::{Accepted, Body, Draft, Setting};
use crate::command::{Job, Place};
use crate::syntax::yaml::{scan, write};
use crate::syntax::{Language, shell};
use crate::text::{Text, listed};
use crate::toolkit::lower::{Account, lower, statement};
use crate::toolkit::{ci, script};
use crate::tools::Signs;

pub static TOOL: Tool = Tool {
    id: "gitlab-ci",
    name: "GitLab CI",
    language: Language::Yaml,
    evidence: "from the runner's source",
    detect,
    signs: Signs { paths: ".gitlab-ci.", own_keys: "script", ..Signs::NONE },
    read: jobs::read,
    targets: &[Target {
        format: "gitlab-ci",
        variant: "script",
        title: "GitLab CI",
        card: "GitLab CI",
        place: Place::Runner,
        write: write_job,
    }],
    rules: &[&boundary::RULE],
};

const SCRIPT_KEYS: [&str; 3] = ["before_script", "script", "after_script"];
const PLAIN_KEYWORDS: &str = "allow_failure coverage environment extends image include interruptible \
    parallel resource_group retry stage start_in timeout when";

fn detect(text: &str) -> Likeness {
    let has = |keys: &str| keys.split(' ').any(|key| scan::has_key(text, key));
    let at_top = |key| scan::top_level(text, key).next().is_some();
    // Travis CI has the same keys.
    if !has("script before_script after_script stages")
        || !scan::starts_as_yaml(text)
        || at_top("language")
    {
        return Likeness::No;
    }
    let mut lines = scan::lines(text).peekable();
    let Some(top) = lines.peek().filter(|line| !line.is_item).map(|line| line.indent) else {
        return Likeness::No;
    };
    // A script belongs to a job, which is at the top level.
    let (mut child, mut likeness) = (None, Likeness::No);
    while let Some(line) = lines.next() {
        child = if line.indent <= top { None } else { child.or(Some((line.indent, line.is_item))) };
        let in_job = !line.is_item && child.is_none_or(|child| child == (line.indent, false));
        let Some(key) = line.key.filter(|_| in_job) else { continue };
        if SCRIPT_KEYS.contains(&key) {
            let is_list = line.value.starts_with(['[', '!', '*'])
                || line.value.is_empty() && lines.peek().is_some_and(|next| next.is_item);
            let alone = child.is_none() || text.len() < 256;
            likeness =
                likeness.max(if is_list || alone { Likeness::Likely } else { Likeness::Possible });
        } else if child.is_none() && is_foreign(key, line.value) {
            return Likeness::No;
        } else if key == "stage" && child.is_some() {
            likeness = likeness.max(Likeness::Possible);
        }
    }
    match likeness {
        Likeness::No => Likeness::No,
        _ if at_top("stages") => Likeness::Certain,
        _ if has("stage extends before_script artifacts") => Likeness::Likely,
        Likeness::Possible if !has("image") => Likeness::No,
        other => other,
    }
}

/// At the top level, only a keyword or a template has a plain value.
fn is_foreign(key: &str, value: &str) -> bool {
    let is_plain = !value.is_empty() && !value.starts_with(['#', '&', '*', '{', '[', '!']);
    is_plain && !key.starts_with('.') && !listed(PLAIN_KEYWORDS, key)
}

/// One entry, in the runner's shell or else in the job's own.
fn write_job(job: &Job) -> Drafts {
    let is_plain = |(name, value): &(String, Text)| shell::is_name(name) && value.known().is_some();
    let mut native = vec![Setting::Image];
    if job.env.iter().all(is_plain) {
        native.push(Setting::Environment);
    }
    if job.settings.accepted == Accepted::Any {
        native.push(Setting::Accepted);
    }
    let lowered = lower(job, &native, Account::Unknown);
    let settings = settings(&lowered);
    let draft = |entry: &str| {
        let entry =
            if entry.trim_end().contains('\n') { entry } else { entry.trim_end_matches('\n') };
        let mut text = format!("{settings}script:\n  - {}\n", write::value(entry, 2));
        if job.whole {
            text = format!("{}:\n{}", job_name(job), write::indent(&text, 2));
        }
        lowered.draft(text)
    };
    let spellings = |script: Text| {
        let with_variables = draft(&script::with_defaults(&script, job));
        [Draft { keeps_defaults: true, ..with_variables }, draft(&script.with_placeholders())]
    };
    let (_, mut script) = lowered.script();
    // The runner would not see the status of the loop that tries it.
    if job.settings.tries.is_some() {
        script = statement(&lowered, lowered.script().0);
    }
    let mut drafts = Vec::from(spellings(script));
    let (_, own) = job.script();
    let has_pipe =
        own.as_str().replace("||", "").contains('|') && !own.as_str().contains("pipefail");
    if !job.is_home
        && matches!(job.body, Body::Script(..))
        && (has_pipe || ci::survives_failures(job))
    {
        let clause = "no command in it fails, since the runner stops at the first, even in a pipe";
        drafts = drafts.into_iter().map(|draft| draft.assuming(clause)).collect();
    }
    drafts.extend(spellings(shell::join(&lowered.argv())));
    drafts.dedup();
    Ok(drafts)
}

fn settings(job: &Job) -> String {
    let mut keys = String::new();
    if let Some(image) = &job.settings.image {
        keys += &format!("image: {}\n", write::scalar(&image.with_placeholders()));
    }
    if job.settings.accepted == Accepted::Any {
        keys += "allow_failure: true\n";
    }
    keys += if job.env.is_empty() { "" } else { "variables:\n" };
    for (name, value) in &job.env {
        let value = write::value(&value.as_str().replace('$', "$$"), 2);
        keys += &format!("  {}: {value}\n", write::scalar(name));
    }
    keys
}

fn job_name(job: &Job) -> String {
    let name = job.slug("-");
    let is_free =
        pipeline::is_job_name(&name) && name != "script" && !listed(PLAIN_KEYWORDS, &name);
    if is_free { write::scalar(&name) } else { format!("{name}-job") }
}
