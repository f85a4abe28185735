//! `argvlens convert`.

use std::num::NonZeroUsize;

use super::{Failure, Outcome, counted, tell};
use crate::command::Severity;
use crate::report::{Report, Verdict};
use crate::share::visible;
use crate::text::Lines;
use crate::tools::Target;

/// The equivalent's text. Whatever qualifies it goes to standard error.
pub fn equivalent(
    report: &Report,
    target: &'static Target,
    number: Option<NonZeroUsize>,
    whole: bool,
) -> Outcome<String> {
    let equivalent = report.equivalent(select(report, number)?, target, whole);
    if !equivalent.verdict.is_faithful() {
        return Err(Failure::Negative(equivalent.verdict.sentence()));
    }
    if matches!(equivalent.verdict, Verdict::SameIfPlain(_)) {
        tell(&equivalent.verdict.sentence());
    }
    equivalent.caveats.iter().for_each(|caveat| tell(caveat));
    Ok(equivalent.text)
}

/// The index of the command that `--command` names, or of the only one.
pub fn select(report: &Report, number: Option<NonZeroUsize>) -> Outcome<usize> {
    let count = report.commands.len();
    match number.map(NonZeroUsize::get) {
        _ if count == 0 => Err(Failure::Negative(why_none(report))),
        None if count == 1 => Ok(0),
        Some(number) if number <= count => Ok(number - 1),
        _ => Err(Failure::Unusable(menu(report))),
    }
}

fn why_none(report: &Report) -> String {
    let error = report.findings.iter().find(|finding| finding.severity == Severity::Error);
    let cause = error.map(|error| {
        format!(": line {}: {}", Lines::new(&report.input).line(error.span.start), error.message)
    });
    format!("no command was read as {}{}", report.format.name, cause.unwrap_or_default())
}

fn menu(report: &Report) -> String {
    let lines = Lines::new(&report.input);
    let count = counted(report.commands.len(), "command");
    let mut menu = format!("the input holds {count}; choose one with --command N");
    for (number, traced) in (1..).zip(&report.commands) {
        let (line, label) = (lines.line(traced.command.span.start), &traced.command.label);
        menu += &format!("\n{number:>4}  line {line}  {}", visible(label));
    }
    menu
}
