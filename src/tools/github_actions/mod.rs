//! The `run` steps of GitHub Actions workflows and composite actions.

mod expression;
mod mend;
mod runner;
mod scope;
mod shell;
mod steps;
mod unit;

use super::{Drafts, Likeness, Target, Tool};
use crate::command::{Accepted, Setting};
use crate::command::{Job, Place, Shell};
use crate::syntax::Language;
use crate::syntax::yaml::{scan, write};
use crate::text::Text;
use crate::toolkit::ci;
use crate::toolkit::lower::{Account, lower};
use crate::tools::Signs;

pub static TOOL: Tool = Tool {
    id: "github-actions",
    name: "GitHub Actions",
    language: Language::Yaml,
    evidence: "from the runner's source",
    detect,
    signs: Signs {
        paths: "/.github/workflows/",
        own_keys: "run",
        has_own_braces: true,
        ..Signs::NONE
    },
    read: steps::read,
    targets: &[Target {
        format: "github-actions",
        variant: "run",
        title: "GitHub Actions",
        card: "GitHub Actions",
        place: Place::Runner,
        write: write_step,
    }],
    rules: &[],
};

const WORKFLOW: &str =
    "on: workflow_dispatch\njobs:\n  run:\n    runs-on: ubuntu-latest\n    steps:\n";

fn detect(text: &str) -> Likeness {
    let has = |key| scan::has_key(text, key);
    let at_top = |key| scan::top_level(text, key).next().is_some();
    let uses = || scan::after_key(text, "uses").next().is_some() && has("steps");
    if !scan::starts_as_yaml(text) || !(has("run") || uses() || at_top("jobs") && at_top("on")) {
        Likeness::No
    } else if at_top("jobs") && (has("runs-on") || at_top("on")) || at_top("runs") && has("using") {
        Likeness::Certain
    } else if at_top("version") {
        // CircleCI also has steps that `run`.
        Likeness::No
    } else if has("steps")
        || scan::top_level(text, "run").any(|value| !value.is_empty())
        || at_top("run") && has_script_below(text)
    {
        Likeness::Likely
    } else {
        Likeness::No
    }
}

/// A `run` whose text starts on the next line. CircleCI's has a mapping there.
fn has_script_below(text: &str) -> bool {
    scan::lines(text).zip(scan::lines(text).skip(1)).any(|(line, next)| {
        let is_text = next.key.is_none() && !next.is_item && next.indent > line.column;
        line.key == Some("run") && line.value.is_empty() && is_text
    })
}

/// The runner's own shell first, then the job's, then one without the runner's options.
fn write_step(job: &Job) -> Drafts {
    let mut native = vec![Setting::Directory, Setting::Environment];
    if job.settings.accepted == Accepted::Any {
        native.push(Setting::Accepted);
    }
    if minutes(job).is_some() {
        native.push(Setting::Timeout);
    }
    let job = &lower(job, &native, Account::Unknown);
    let (shell, script) = job.script();
    let value = |text: &Text, column| write::value(&expression::write(text), column);
    let mut step = format!("run: {}\n", value(&script, 0));
    step.extend(job.cwd.iter().map(|cwd| format!("working-directory: {}\n", value(cwd, 0))));
    step += if job.env.is_empty() { "" } else { "env:\n" };
    for (name, text) in &job.env {
        step += &format!("  {}: {}\n", write::scalar(name), value(text, 2));
    }
    if job.settings.accepted == Accepted::Any {
        step += "continue-on-error: true\n";
    }
    step.extend(minutes(job).map(|minutes| format!("timeout-minutes: {minutes}\n")));
    // Only a shell that is spelled out with `{0}` has no `-e`.
    let shells: &[&str] = match shell {
        Shell::Sh if ci::survives_failures(job) => &["shell: sh {0}\n"],
        Shell::Bash if ci::survives_failures(job) => &["shell: bash {0}\n"],
        Shell::Sh => &["", "shell: sh\n", "shell: sh {0}\n"],
        Shell::Bash | Shell::Windows(_) => &["", "shell: bash {0}\n"],
    };
    let draft = |shell: &&str| {
        let step = [&step, *shell].concat();
        if job.whole {
            format!("{WORKFLOW}      - {}", &write::indent(&step, 8)[8..])
        } else {
            step
        }
    };
    Ok(job.drafts(shells.iter().map(draft)))
}

/// The job's timeout, if that is whole minutes.
fn minutes(job: &Job) -> Option<u32> {
    let seconds: u32 = job.settings.timeout.as_ref()?.known()?.parse().ok()?;
    seconds.is_multiple_of(60).then_some(seconds / 60)
}
