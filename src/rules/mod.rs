//! Faults that more than one tool can have, one a file.
//!
//! Some are found by looking at what a command starts. Others only a reader can see, and it calls
//! the rule's file to word the finding.

pub mod ambiguous_paste;
mod bashism_under_sh;
pub mod builtin_without_shell;
pub mod depends_on_version;
pub mod dollar_doubling;
mod echo_escapes;
mod heredoc_marker;
pub mod host_string_escape;
mod interactive_shell;
pub mod interpreter_without_c;
pub mod invalid_json_exec_form;
pub mod invisible_characters;
pub mod limit;
mod line_continuation;
pub mod literal_quotes;
mod masked_failure;
mod misquoted_path;
mod missing_shell;
pub mod misspelled_key;
mod multiline_value;
mod needless_backslashes;
mod nested_quotes;
mod no_effect;
pub mod not_modelled;
mod operator_in_outer_shell;
pub mod outer_layer_expands;
pub mod percent_is_special;
mod remote_reparse;
pub mod sh_c_extra_arguments;
pub mod shell_punctuation;
pub mod shell_syntax_without_shell;
mod subject;
mod sudo_rs;
pub mod syntax_error;
mod taken_by_shell;
pub mod template_delimiter_clash;
pub mod unquoted_interpolation;
mod unquoted_operator;
mod unquoted_variable;
pub mod user_data_header;
pub mod variable_not_expanded;
pub mod words_in_one_item;
pub mod wrong_value_type;
pub mod yaml;

use subject::Subject;

use crate::command::{Command, Finding, Rule, Severity};
use crate::process::Process;
use crate::text::{Limit, Set, SpanIndex, limits, sort_by_key};

type Check = fn(&Subject<'_>, &mut Vec<Finding>);

/// The registry. A rule with no check is raised by readers. Checks run in this order, and causes
/// come before their symptoms. A tool lists rules of its own in `Tool::rules`.
static REGISTRY: &[(&Rule, Option<Check>)] = &[
    (&invisible_characters::RULE, Some(invisible_characters::check)),
    (&needless_backslashes::RULE, Some(needless_backslashes::check)),
    (&heredoc_marker::RULE, Some(heredoc_marker::check)),
    (&nested_quotes::RULE, Some(nested_quotes::check)),
    (&line_continuation::RULE, Some(line_continuation::check)),
    (&shell_punctuation::RULE, Some(shell_punctuation::check)),
    (&unquoted_operator::RULE, Some(unquoted_operator::check)),
    (&literal_quotes::RULE, Some(literal_quotes::check)),
    (&interpreter_without_c::RULE, Some(interpreter_without_c::check)),
    (&sh_c_extra_arguments::RULE, Some(sh_c_extra_arguments::check)),
    (&words_in_one_item::RULE, Some(words_in_one_item::check)),
    (&builtin_without_shell::RULE, Some(builtin_without_shell::check)),
    (&shell_syntax_without_shell::RULE, Some(shell_syntax_without_shell::check)),
    (&variable_not_expanded::RULE, Some(variable_not_expanded::check)),
    (&remote_reparse::RULE, Some(remote_reparse::check)),
    (&operator_in_outer_shell::RULE, Some(operator_in_outer_shell::check)),
    (&interactive_shell::RULE, Some(interactive_shell::check)),
    (&missing_shell::RULE, Some(missing_shell::check)),
    (&dollar_doubling::RULE, Some(taken_by_shell::doubled_dollars)),
    (&echo_escapes::RULE, Some(echo_escapes::check)),
    (&no_effect::RULE, Some(no_effect::check)),
    (&sudo_rs::RULE, Some(sudo_rs::check)),
    (&outer_layer_expands::RULE, Some(outer_layer_expands::check)),
    (&unquoted_interpolation::RULE, Some(unquoted_interpolation::check)),
    (&bashism_under_sh::RULE, Some(bashism_under_sh::check)),
    (&syntax_error::RULE, Some(syntax_error::check)),
    (&misquoted_path::RULE, Some(misquoted_path::check)),
    (&unquoted_variable::RULE, Some(unquoted_variable::check)),
    (&masked_failure::RULE, Some(masked_failure::check)),
    (&multiline_value::RULE, Some(multiline_value::check)),
    (&ambiguous_paste::RULE, None),
    (&depends_on_version::RULE, None),
    (&host_string_escape::RULE, None),
    (&limit::RULE, None),
    (&misspelled_key::RULE, None),
    (&not_modelled::RULE, None),
    (&percent_is_special::RULE, None),
    (&template_delimiter_clash::RULE, None),
    (&user_data_header::RULE, None),
    (&wrong_value_type::RULE, None),
];

pub fn all() -> impl Iterator<Item = &'static Rule> {
    REGISTRY.iter().map(|(rule, _)| *rule).chain(yaml::RULES.iter().copied())
}

/// The command's findings beyond those of its reader, which are `known` and in source order.
/// `roots` has a process for each invocation.
pub fn check(command: &Command, roots: &[Process], known: &mut [Finding]) -> Vec<Finding> {
    let mut found = Vec::new();
    for (process, invocation) in roots.iter().zip(&command.invocations) {
        visit(&Subject { command, invocation, process, parent: None }, &mut found);
    }
    // Quotes that group nothing are why a value comes apart, though a later process shows them.
    sort_by_key(&mut found, |finding| finding.rule != &needless_backslashes::RULE);
    let from = |offset: usize| known.partition_point(|finding| finding.span.start < offset);
    let nearby = from(command.span.start).saturating_sub(1)..from(command.span.end + 1);
    let is_own = |finding: &Finding| finding.span.meets(command.span);
    let own = known[nearby.clone()].iter_mut().filter(|it| is_own(it)).take(limits::FINDINGS);
    unquoted_interpolation::withhold_fixes(own, roots);
    for symptom in known[nearby.clone()].iter_mut().filter(|it| is_own(it)).take(limits::FINDINGS) {
        give_way_to_cause(symptom, &found);
    }
    let known = known[nearby].iter().filter(|it| is_own(it)).take(limits::FINDINGS);
    let mut kept = unexplained(known.collect(), found);
    if let Some(first_left_out) = kept.get(limits::COMMAND_FINDINGS) {
        let note = limit::exceeded(Limit::Findings, first_left_out.span);
        kept.truncate(limits::COMMAND_FINDINGS);
        kept.push(note);
    }
    unquoted_interpolation::withhold_fixes(kept.iter_mut(), roots);
    kept
}

/// Those of `found` that neither a `known` finding nor an earlier one explains.
fn unexplained(known: Vec<&Finding>, mut found: Vec<Finding>) -> Vec<Finding> {
    let mut seen = Set::default();
    found.retain(|finding| seen.insert((finding.span, finding.rule.name)));
    let places = SpanIndex::new(found.iter().map(|finding| finding.span).zip(0..).collect());
    let mut is_kept = Vec::new();
    // One of each rule and severity, since some explain a finding anywhere in the command.
    let mut samples: Vec<&Finding> = Vec::new();
    for finding in &found {
        let nearby = places.meeting(finding.span).into_iter();
        let nearby = nearby.filter(|&it| is_kept.get(it) == Some(&true)).map(|it| &found[it]);
        let mut earlier = known.iter().chain(&samples).copied().chain(nearby);
        let is_new = !earlier.any(|earlier| explains(earlier, finding));
        is_kept.push(is_new);
        let is_alike = |it: &&Finding| it.rule == finding.rule && it.severity == finding.severity;
        if is_new && !samples.iter().any(is_alike) {
            samples.push(finding);
        }
    }
    let mut is_kept = is_kept.into_iter();
    found.retain(|_| is_kept.next() == Some(true));
    found
}

fn visit(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    // A loop repeats its findings, so more are gathered than are kept.
    if found.len() > 2 * limits::COMMAND_FINDINGS {
        return;
    }
    REGISTRY.iter().filter_map(|(_, check)| *check).for_each(|check| check(subject, found));
    for process in &subject.process.children {
        visit(&Subject { process, parent: Some(subject), ..*subject }, found);
    }
}

/// A reader cannot tell that a pasted-in value is why its line does not split.
fn give_way_to_cause(symptom: &mut Finding, found: &[Finding]) {
    if symptom.rule != &syntax_error::RULE {
        return;
    }
    let is_cause = |finding: &&Finding| {
        finding.rule == &unquoted_interpolation::RULE && finding.severity == Severity::Error
    };
    if let Some(cause) = found.iter().find(is_cause) {
        *symptom = Finding { tool_error: symptom.tool_error.take(), ..cause.clone() };
    }
}

/// One mistake gets one finding: the first, which names its cause.
fn explains(earlier: &Finding, later: &Finding) -> bool {
    let serious = earlier.severity > Severity::Note;
    match later.rule {
        rule if rule == earlier.rule => {
            earlier.span == later.span || (serious && earlier.span.overlaps(later.span))
        }
        rule if rule == &syntax_error::RULE => serious,
        // What follows a script is no matter while the script itself is at fault.
        rule if rule == &sh_c_extra_arguments::RULE && earlier.severity == Severity::Error => true,
        _ => serious && earlier.span.overlaps(later.span),
    }
}
