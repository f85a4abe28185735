//! A value that the tool pastes into a script, for the shell to read as code.

use super::subject::{Subject, excerpt};
use crate::command::{Change, Example, Finding, Rule, Severity};
use crate::process::split_plain;
use crate::syntax::shell::parse;
use crate::syntax::shell::tree::Quotes;
use crate::text::{Hole, Origin, Stage, Text};

pub static RULE: Rule = Rule::new(
    "unquoted-interpolation",
    "The tool pastes a variable into the script before the shell reads it, so spaces, \
        quotes and `;` in the value become shell syntax. Quotes round the reference do not help, since \
        the value can close them. Pass it through the environment or an argv list, or use the tool's \
        quoting filter. It is a warning where the paste gives a value that breaks, and otherwise a note.",
    Example {
        format: "ansible",
        bad: "- shell: login --password={{ secret }}\n  vars:\n    secret: red;fox\n",
        good: "- shell: login --password={{ secret | quote }}\n  vars:\n    secret: red;fox\n",
    },
);

const FREE_TEXT: [&str; 9] =
    ["pass", "secret", "token", "phrase", "title", "message", "body", "comment", "branch"];

pub(super) fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    let Some(run) = subject
        .process
        .script
        .as_ref()
        .filter(|_| subject.direct_offset().is_some() && !subject.invocation.typed)
    else {
        return;
    };
    let script = run.text.slice(subject.part(run));
    if script.origins().all(|(_, origin)| matches!(origin, Origin::Literal)) {
        return;
    }
    // With the references back in place, the parser shows what quotes each stands between.
    let template = script.unfilled();
    let parsed = parse(template.as_str(), run.dialect);
    let mut noted = false;
    for (range, origin) in template.origins().take(256) {
        let Origin::Hole(hole) = origin else { continue };
        let Some(&(_, quotes)) =
            parsed.literals.iter().find(|(literal, _)| literal.contains(&range.start))
        else {
            continue;
        };
        let is_program = parsed.programs.iter().any(|word| word.contains(&range.start));
        if hole.stage != Stage::Tool
            || hole.shell_quoted
            || is_program
            || matches!(quotes, Quotes::Heredoc | Quotes::LiteralHeredoc)
        {
            continue;
        }
        let is_free_text =
            FREE_TEXT.iter().any(|hint| hole.name.to_ascii_lowercase().contains(hint));
        let is_value = template.as_str()[..range.start].ends_with(['=', '/']);
        let reference = excerpt(&hole.written);
        let (severity, message) = match known_value(&script, hole) {
            Some(value) if breaks(value.as_str(), quotes, is_value, is_free_text) => (
                Severity::Warning,
                format!(
                    "`{reference}` is pasted in before the shell reads the line. Its value `{}` is then read as shell syntax.",
                    excerpt(&value)
                ),
            ),
            None if !noted && (quotes == Quotes::None || is_free_text) => {
                noted = true;
                (
                    Severity::Note,
                    format!(
                        "`{reference}` is pasted in before the shell reads the line. A space or a quote in its value would change what runs."
                    ),
                )
            }
            _ => continue,
        };
        let protect = subject.command.mend(&Change::Protect(hole));
        let as_list = subject
            .parent
            .is_none()
            .then(|| split_plain(&template))
            .flatten()
            .and_then(|argv| subject.command.mend(&Change::Argv(&argv)));
        found.push(
            RULE.finding(severity, template.span_of(range), message)
                .proposing(protect)
                .proposing(as_list),
        );
    }
}

/// What the paste fills this reference with.
fn known_value(script: &Text, hole: &Hole) -> Option<Text> {
    let mut value = Text::new();
    for (range, origin) in script.origins() {
        if matches!(origin, Origin::Filled(filled) if filled.written.span() == hole.written.span())
        {
            value.push_slice(script, range);
        }
    }
    (!value.is_empty()).then_some(value)
}

/// A value with spaces that stands as a word of its own is taken for a deliberate list of words.
fn breaks(value: &str, quotes: Quotes, is_value: bool, is_free_text: bool) -> bool {
    let unbalanced = |quote: char| value.matches(quote).count() % 2 == 1 && !value.contains('\\');
    let expands = is_free_text && value.contains(['$', '`']);
    match quotes {
        Quotes::Single => unbalanced('\''),
        Quotes::Double => unbalanced('"') || expands,
        _ if value.contains(['\'', '"']) => unbalanced('\'') != unbalanced('"'),
        _ if value.contains("$(") && !is_free_text => false,
        _ if value.trim().contains([' ', '\n']) => {
            (is_value || is_free_text) && !value.contains(" -")
        }
        _ => {
            expands
                || (value.contains([';', '&', '|', '<', '>', '(', ')'])
                    && (is_value || value.starts_with(char::is_alphabetic)))
        }
    }
}
