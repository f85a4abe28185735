//! The object that `--json` prints for one input.

use crate::command::{Finding, Variable};
use crate::report::Report;
use crate::share::json::{array, command, object, string};
use crate::text::Lines;

pub fn report(report: &Report) -> String {
    object(&fields(report, &Vec::from_iter(&report.findings)))
}

pub fn fields(report: &Report, findings: &[&Finding]) -> Vec<(&'static str, String)> {
    let lines = Lines::new(&report.input);
    vec![
        ("format", string(report.format.id)),
        ("commands", each(&report.commands, |traced| command(traced, &lines))),
        ("findings", each(findings, |it| finding(it, &lines))),
        ("values", each(&report.variables, variable)),
        ("set_aside", each(&report.set_aside, |phrase| string(phrase))),
        ("alternatives", each(&report.alternatives, |tool| string(tool.id))),
    ]
}

pub fn each<T>(items: &[T], json: impl Fn(&T) -> String) -> String {
    array(items.iter().map(json).collect())
}

fn finding(finding: &Finding, lines: &Lines<'_>) -> String {
    let span = finding.span;
    let mut fields = vec![
        ("rule", string(finding.rule.name)),
        ("severity", string(finding.severity.id())),
        ("line", lines.line(span.start).to_string()),
        ("column", lines.column(span.start).to_string()),
        ("end_line", lines.line(span.end).to_string()),
        ("end_column", lines.column(span.end).to_string()),
        ("message", string(&finding.message)),
    ];
    fields.extend(finding.tool_error.as_ref().map(|error| ("tool_error", string(error))));
    object(&fields)
}

fn variable(variable: &Variable) -> String {
    let mut fields = vec![("name", string(&variable.name)), ("written", string(&variable.written))];
    fields.extend(variable.assumption.map(|assumption| ("assumption", string(assumption))));
    object(&fields)
}
