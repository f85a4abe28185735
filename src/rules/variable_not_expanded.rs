//! A variable in an argv that nothing expands.

use std::ops::Range;

use super::subject::{Subject, excerpt};
use crate::command::{Change, Example, Finding, Rule, Severity};
use crate::syntax::shell::{self, name_length};
use crate::text::{Hole, Stage, Text, listed};

pub static RULE: Rule = Rule {
    name: "variable-not-expanded",
    explanation: "With no shell, `$NAME` reaches the program as those very characters. Use the \
        tool's own syntax, such as `$(NAME)` in a container's `args`, or run the command through a \
        shell. Kubernetes expands nothing in a lifecycle hook, and in a probe only variables that have \
        a literal `value`.",
    example: Example {
        format: "kubernetes",
        bad: "command: [serve, --port=$PORT]\nenv:\n  - {name: PORT, value: '80'}\n",
        good: "command: [serve, --port=$(PORT)]\nenv:\n  - {name: PORT, value: '80'}\n",
    },
};

/// These expand variables themselves, or have a `$` of their own.
const EXPANDS: &str = "sh bash dash ash zsh envsubst awk sed perl php ruby grep jq pwsh powershell";

pub(super) fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let Some(offset) = subject.direct_offset().filter(|_| subject.is_direct_program()) else {
        return;
    };
    let argv = subject.argv();
    if listed(EXPANDS, subject.process.name())
        || subject.process.context.env.is_empty()
        || subject.has_setting("expand_argument_vars")
    {
        return;
    }
    for (index, word) in argv.iter().enumerate() {
        // A script, for a shell that the program starts in its turn.
        let is_script =
            word.as_str().contains('\n') || (index > 0 && argv[index - 1].as_str().ends_with("-c"));
        for (range, name) in references(subject, word).into_iter().filter(|_| !is_script) {
            let written = word.slice(range.clone());
            let message = format!(
                "No shell runs here to expand `{}`. The program receives those very characters.",
                excerpt(&written)
            );
            let severity = if word.as_str().contains(' ') {
                Severity::Note
            } else {
                subject.unless_unknown(Severity::Warning)
            };
            let expand = subject.command.mend(&Change::Expand {
                index: offset + index,
                range: range.clone(),
                name,
            });
            let line = || {
                shell::join(
                    &argv
                        .iter()
                        .map(|word| expanding(subject, &word.unfilled()))
                        .collect::<Vec<_>>(),
                )
            };
            let through_shell =
                if subject.has_unknown_program() { None } else { subject.through_shell(&line()) };
            found.push(
                RULE.finding(severity, word.span_of(range), message)
                    .proposing(expand)
                    .proposing(through_shell),
            );
        }
    }
}

/// Each `$NAME` and `${NAME}` in `word` whose name the process's environment sets.
fn references<'a>(subject: &Subject<'_>, word: &'a Text) -> Vec<(Range<usize>, &'a str)> {
    let text = word.as_str();
    let reference = |(at, _): (usize, &str)| {
        let braced = usize::from(text[at + 1..].starts_with('{'));
        let rest = &text[at + 1 + braced..];
        let (name, after) = rest.split_at(name_length(rest));
        let is_set = subject.process.context.env.iter().any(|(known, _)| known == name);
        (is_set && (braced == 0 || after.starts_with('}')))
            .then_some((at..at + 1 + name.len() + 2 * braced, name))
    };
    text.match_indices('$').take(16).filter_map(reference).collect()
}

/// The word with its references as holes, which a shell line spells `"$NAME"`.
fn expanding(subject: &Subject<'_>, word: &Text) -> Text {
    let (mut text, mut done) = (Text::new(), 0);
    for (range, name) in references(subject, word) {
        text.push_slice(word, done..range.start);
        done = range.end;
        text.push(&Text::hole(Hole::new(Stage::Environment, name, word.slice(range))));
    }
    text.push_slice(word, done..word.len());
    text
}
