//! A variable meant for the shell, which the tool takes first.

use super::subject::{Subject, excerpt};
use crate::command::{Change, Example, Finding, Rule, Severity};
use crate::syntax::shell::name_length;
use crate::text::Origin;

pub static RULE: Rule = Rule::new(
    "outer-layer-expands",
    "Terraform, Puppet, Compose, systemd and clusterctl expand `$` themselves, before any shell \
        sees the text, and shell quotes do not stop them. Escape the dollar in the tool's own way.",
    Example {
        format: "terraform",
        bad: "provisioner \"local-exec\" {\n  command = \"TAG=$(date +%s); ship ${TAG}\"\n}\n",
        good: "provisioner \"local-exec\" {\n  command = \"TAG=$(date +%s); ship $${TAG}\"\n}\n",
    },
);

pub(super) fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    // Deeper down, references belong to the shells in between.
    let Some(run) = subject.process.script.as_ref().filter(|_| subject.direct_offset().is_some())
    else {
        return;
    };
    let (script, part) = (run.text.as_str(), subject.part(run));
    if run.parsed.assigned.is_empty() {
        return;
    }
    let own = run.text.slice(part);
    for (range, origin) in own.origins() {
        let (Origin::Hole(hole) | Origin::Filled(hole)) = origin else { continue };
        let Some(reference) = hole.written.as_str().strip_prefix('$') else { continue };
        let reference = reference.strip_prefix('{').unwrap_or(reference);
        let (name, after) = reference.split_at(name_length(reference));
        // `X=${X}` hands the tool's value to the script on purpose.
        let handed_over = |end: usize| {
            let value =
                end + script[end..].bytes().take_while(|byte| b"=\"'".contains(byte)).count();
            run.text.slice(value..script.len().min(value + 3)).origins().next().is_some_and(|(_, origin)| {
                matches!(origin, Origin::Hole(other) | Origin::Filled(other) if other.name == hole.name)
            })
        };
        let mut assignments = run
            .parsed
            .assigned
            .iter()
            .filter(|assigned| script[(*assigned).clone()] == *name)
            .peekable();
        if after.starts_with(['.', '[', '('])
            || assignments.peek().is_none()
            || assignments.any(|assigned| handed_over(assigned.end))
        {
            continue;
        }
        let severity = if matches!(origin, Origin::Filled(_)) && name.contains(char::is_lowercase) {
            Severity::Note
        } else {
            Severity::Warning
        };
        let message = format!(
            "The tool fills in `{}` before the shell starts. The `{name}` that the script sets is never used here.",
            excerpt(&hole.written)
        );
        found.push(
            RULE.finding(severity, own.span_of(range), message)
                .proposing(subject.command.mend(&Change::Escape(hole))),
        );
    }
}
