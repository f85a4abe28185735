//! Puppet's `exec` resource.
//!
//! The manifest is evaluated as far as the paste allows, which yields a catalogue of `exec`
//! resources. Each of their command attributes then goes through the provider and Ruby.

mod catalogue;
mod commands;
mod cron;
mod detect;
mod evaluate;
mod faults;
mod functions;
mod mend;
mod provider;
mod scopes;
mod sentinels;
mod strings;
mod unit;
mod value;
mod versions;
mod windows;
mod write;

use std::mem::take;

use super::Tool;
use crate::command::Reading;
use crate::syntax::{Language, puppet};
use crate::text::Text;
use crate::tools::Signs;

pub static TOOL: Tool = Tool {
    id: "puppet",
    name: "Puppet",
    language: Language::Puppet,
    evidence: "checked against Puppet 7.23 and 8",
    detect: detect::likeness,
    signs: Signs {
        extensions: "pp",
        command_lines: &["exec {", "exec{"],
        has_own_braces: true,
        ..Signs::NONE
    },
    read,
    targets: write::TARGETS,
    rules: &[&faults::SEVERAL_COMMANDS, &faults::UNQUALIFIED, &faults::FIRST_WORD],
};

fn read(document: &Text, reading: &mut Reading<'_>) {
    if !detect::may_hold_commands(document.as_str()) {
        return;
    }
    let (statements, errors) = puppet::parse(document.as_str());
    reading.findings.extend(faults::of_syntax(document, &errors));
    let of_syntax = reading.findings.len();
    let mut evaluator = evaluate::Evaluator::new(document, reading);
    evaluator.compile(&statements);
    cron::list(&mut evaluator);
    let (unset, compile_error) = (take(&mut evaluator.unset), evaluator.compile_error.take());
    commands::list(evaluator, &errors);
    reading.findings.extend(unset.into_values());
    // Puppet gets no further than a syntax error, so it prints none of what follows from the rest.
    if !errors.is_empty() {
        reading.findings[of_syntax..].iter_mut().for_each(|finding| finding.tool_error = None);
    }
    for command in &mut reading.commands {
        command.refusal = compile_error.clone().or(command.refusal.take());
    }
}
