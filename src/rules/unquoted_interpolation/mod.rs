//! A value that the tool pastes into a command line, to be read as part of its syntax.
//!
//! The line is walked twice: with the value quoted, and as it stands. A difference is the evidence,
//! and the value's place and shape tell whether its author meant it.

mod intent;
mod splice;
mod walk;

use super::interpreter_without_c::code_flag;
use super::subject::{Subject, excerpt};
use crate::command::{Change, Example, Finding, Fix, Rule, Severity, Shape};
use crate::process::{Process, ScriptRun, split_plain};
use crate::syntax::shell::tree::Quotes;
use crate::text::{Exposure, Hole, HoleKind, Origin, Span, Stage, Text, listed};
pub(super) use intent::is_one_value;
use splice::{Line, Splice};
use walk::{Reader, Walk, Walker};

pub static RULE: Rule = Rule::new(
    "unquoted-interpolation",
    "The tool pastes a value into the command line before a shell or a splitter reads it, so \
spaces, quotes, `$` and `;` in the value become syntax. Quotes round the reference are not enough, \
since the value can close them. Pass it through the environment or an argv list, or use the tool's \
quoting filter with no quotes round it.\n\n\
Where the value is known, the line is read with it quoted and as it stands, and the finding shows \
the difference. A value that is plainly meant as syntax is left alone: a command, a run of options, \
a word in its own quotes, or a `$NAME` that the task sets. Words that may be a list are a note, and \
so is a value that is not known.",
    Example {
        format: "ansible",
        bad: "- shell: login --password={{ secret }}\n  vars:\n    secret: red;fox\n",
        good: "- shell: login --password={{ secret | quote }}\n  vars:\n    secret: red;fox\n",
    },
);

/// An unknown value whose reference holds one of these is worth a note even between a shell's quotes,
/// or with no shell.
const FREE_TEXT: &str =
    "pass secret token phrase title message body comment branch description json .outputs. inputs.";
/// The most values that are tried in one line, since each costs a walk.
const TRIED: usize = 16;
/// The most values in a script that is walked whole for each.
const WHOLE: usize = 64;

/// What is wrong at one place where a value is pasted in.
struct Fault<'a> {
    splice: &'a Splice,
    finding: Finding,
}

pub(super) fn check(subject: &Subject<'_>, found: &mut Vec<Finding>) {
    if subject.invocation.shape == Shape::Typed {
        return;
    }
    if let (Some(line), None) = (&subject.invocation.line, subject.parent) {
        check_line(subject, line.clone(), Reader::Splitter, found);
    }
    if let Some(run) = &subject.process.script {
        check_line(subject, run.text.slice(subject.part(run)), Reader::Shell(run.dialect), found);
    }
}

fn check_line(subject: &Subject<'_>, text: Text, reader: Reader, found: &mut Vec<Finding>) {
    if text.origins().all(|(_, origin)| matches!(origin, Origin::Literal)) {
        return;
    }
    let parts = if reader == Reader::Splitter { Vec::new() } else { Line::parts(&text, WHOLE) };
    let line = Line::new(text);
    let mut faults = Vec::new();
    if parts.is_empty() {
        faults = known_values(subject, &line, reader);
    }
    for part in parts.into_iter().map(Line::new) {
        report(subject, &part, known_values(subject, &part, reader), found);
    }
    if subject.direct_offset().is_some() {
        faults.extend(unknown_json(&line));
        faults.extend(unknown_value(&line, reader));
    }
    report(subject, &line, faults, found);
    found.extend(
        line.splices.iter().filter_map(|splice| quoted_twice(subject, &line, splice, reader)),
    );
}

/// One finding for each value, whose fix mends all of its uses.
fn report(
    subject: &Subject<'_>,
    line: &Line,
    mut faults: Vec<Fault<'_>>,
    found: &mut Vec<Finding>,
) {
    while !faults.is_empty() {
        let name = faults[0].splice.hole.name.clone();
        let (uses, others) = faults.into_iter().partition(|fault| fault.splice.hole.name == name);
        found.extend(with_fixes(subject, line, uses));
        faults = others;
    }
}

fn known_values<'a>(subject: &Subject<'_>, line: &'a Line, reader: Reader) -> Vec<Fault<'a>> {
    let suspects: Vec<&Splice> =
        line.splices.iter().filter(|splice| splice.inert.is_some()).take(TRIED).collect();
    // A script that was past the limits is not walked again.
    let is_unread =
        |run: &ScriptRun| subject.process.children.is_empty() && run.parsed.error.is_none();
    if suspects.is_empty() || subject.process.script.as_deref().is_some_and(is_unread) {
        return Vec::new();
    }
    let options = Default::default();
    let mut walker = Walker::new(&options, reader, &subject.process.context.env);
    let inert = walker.walk(&line.with_inert_values(None));
    let fails = walker.walk(&line.text).failure.is_some();
    let mut faults = Vec::new();
    for splice in suspects {
        let live = walker.walk(&line.with_inert_values(Some(splice)));
        if live == inert || walker.is_spent() {
            continue;
        }
        let evidence =
            intent::Evidence { subject, line, splice, reader, inert: &inert, live: &live };
        let Some(mut severity) = evidence.severity() else { continue };
        // A quote in a second value closes this one's, so the line parses and means something else.
        if !fails {
            severity = severity.min(Severity::Warning);
        }
        faults.push(Fault { splice, finding: difference(line, splice, severity, &inert, &live) });
    }
    faults
}

fn difference(
    line: &Line,
    splice: &Splice,
    severity: Severity,
    inert: &Walk,
    live: &Walk,
) -> Finding {
    let message = format!(
        "`{}` is pasted in before the line is read, so its value `{}` becomes syntax. {}",
        excerpt(&splice.hole.written),
        excerpt(&line.value(splice)),
        live.account_against(inert),
    );
    let finding = RULE.finding(severity, line.span(splice), message);
    match &live.failure {
        Some(failure) if severity == Severity::Error => {
            Finding { tool_error: failure.printed.clone(), ..finding }
        }
        _ => finding,
    }
}

/// What an encoder gives has double quotes of its own, whatever the value is.
fn unknown_json(line: &Line) -> Vec<Fault<'_>> {
    let is_exposed = |splice: &&Splice| {
        let written = splice.hole.written.as_str().replace(' ', "");
        let is_json =
            ["|to_json}}", "|to_nice_json}}", "|tojson}}"].iter().any(|end| written.ends_with(end))
                || (written.starts_with("${jsonencode(") && !written.contains("(jsonencode("))
                || written.to_ascii_lowercase().starts_with("${{tojson(");
        is_json && !splice.is_known && splice.quotes == Quotes::Double
    };
    let mut faults = Vec::new();
    for splice in line.splices.iter().filter(is_exposed).take(TRIED) {
        let message = format!(
            "`{}` is pasted in between double quotes. The quotes of the JSON close them, and are lost.",
            excerpt(&splice.hole.written)
        );
        faults.push(Fault { splice, finding: RULE.warning(line.span(splice), message) });
    }
    faults
}

/// A note on the first unknown value that is at risk, at each of its uses.
fn unknown_value(line: &Line, reader: Reader) -> Vec<Fault<'_>> {
    let is_at_risk = |splice: &&Splice| {
        let hole = &splice.hole;
        if splice.is_known || splice.is_program || hole.shell_quoted || hole.stage != Stage::Tool {
            return false;
        }
        match splice.quotes {
            _ if hole.kind == HoleKind::Name => false,
            Quotes::None if reader != Reader::Splitter => true,
            Quotes::Single | Quotes::Double if reader == Reader::Splitter => false,
            Quotes::None | Quotes::Single | Quotes::Double => {
                let written = hole.written.as_str().to_ascii_lowercase();
                FREE_TEXT.split(' ').any(|hint| written.contains(hint))
            }
            Quotes::Heredoc | Quotes::LiteralHeredoc => false,
        }
    };
    let at_risk = || line.splices.iter().filter(is_at_risk);
    let Some(first) = at_risk().next() else { return Vec::new() };
    let message = format!(
        "`{}` is pasted in before the line is read. A space or a quote in its value would change what runs.",
        excerpt(&first.hole.written)
    );
    let uses = at_risk().filter(|splice| splice.hole.name == first.hole.name).take(TRIED);
    uses.map(|splice| Fault { splice, finding: RULE.note(line.span(splice), &message) }).collect()
}

/// The gravest finding among the uses of one value.
fn with_fixes(subject: &Subject<'_>, line: &Line, uses: Vec<Fault<'_>>) -> Option<Finding> {
    let protect = |fault: &Fault<'_>| subject.command.mend(&Change::Protect(&fault.splice.hole));
    let fixes: Option<Vec<Fix>> = uses.iter().map(protect).collect();
    let protection = fixes.and_then(|fixes| {
        let title = fixes.first()?.title.clone();
        Fix::new(title, fixes.into_iter().map(|fix| Some(fix.edits)))
    });
    let gravest = uses.into_iter().rev().max_by_key(|fault| fault.finding.severity)?;
    let list = as_list(subject, line, &gravest.splice.hole.name);
    Some(gravest.finding.proposing(protection).proposing(list))
}

/// The fix that starts the words with no shell, each use of the value in one piece.
fn as_list(subject: &Subject<'_>, line: &Line, name: &str) -> Option<Fix> {
    if subject.parent.is_some() || subject.process.children.len() > 1 {
        return None;
    }
    let keep_whole = |word: &Text| {
        let mut whole = Text::new();
        for (range, origin) in word.origins() {
            match origin {
                Origin::Hole(hole) if hole.name == name => {
                    whole.push(&Text::hole(Hole {
                        exposure: Exposure::Intact,
                        ..Hole::clone(hole)
                    }));
                }
                _ => whole.push_slice(word, range),
            }
        }
        whole
    };
    let argv: Vec<Text> = split_plain(&line.text.unfilled())?.iter().map(keep_whole).collect();
    subject.command.mend(&Change::Argv(&argv))
}

/// A value that the tool has quoted, between more quotes. Those undo the tool's, or make them text.
fn quoted_twice(
    subject: &Subject<'_>,
    line: &Line,
    splice: &Splice,
    reader: Reader,
) -> Option<Finding> {
    let (quote, effect) = match splice.quotes {
        Quotes::Single => ('\'', "The two pairs cancel out, and leave the value bare"),
        Quotes::Double => ('"', "Its quotes then reach the program as part of the value"),
        _ => return None,
    };
    let span = line.span(splice);
    let is_for_next_shell = splice.quotes == Quotes::Double
        && (subject.process.children.iter().any(|child| readers(child, span) > 0)
            || (reader == Reader::Splitter && readers(subject.process, span) > 0));
    if !splice.hole.shell_quoted || is_for_next_shell {
        return None;
    }
    let (before, after) = line.around(splice);
    // In a longer string, the quotes may be for whatever reads that string.
    if !before.ends_with(quote) || !after.starts_with(quote) {
        return None;
    }
    let severity = if line.value(splice).as_str().starts_with('\'') {
        Severity::Warning
    } else {
        Severity::Note
    };
    let message = format!(
        "`{}` is quoted already, and stands between more quotes. {effect}.",
        excerpt(&splice.hole.written)
    );
    let (start, end) = (splice.range.start, splice.range.end);
    let edits = [line.text.replace(start - 1..start, ""), line.text.replace(end..end + 1, "")];
    Some(
        RULE.finding(severity, span, message).proposing(Fix::new("remove the outer quotes", edits)),
    )
}

/// Quoting protects a value from one shell only, so it is no fix where a second one reads the value.
pub(super) fn withhold_fixes<'a>(
    findings: impl Iterator<Item = &'a mut Finding>,
    roots: &[Process],
) {
    let is_read_twice =
        |holds: &dyn Fn(&Text) -> bool| roots.iter().any(|root| readers_of(root, holds) > 1);
    let mut own = findings.filter(|it| it.rule == &RULE && !it.proposals.is_empty()).peekable();
    // Most commands have no second reader at all, which spares a search for each finding.
    if own.peek().is_none() || !is_read_twice(&|_| true) {
        return;
    }
    for finding in own {
        if is_read_twice(&|text| overlaps(text, finding.span)) {
            finding.proposals.clear();
            finding.message += " It is then part of a second script, which no quoting here protects. \
                Pass it to that script as an argument, or in its environment.";
        }
    }
}

fn overlaps(text: &Text, span: Span) -> bool {
    text.spans().iter().any(|part| part.overlaps(span))
}

/// How many shells and interpreters, one inside another, read `span` as code.
fn readers(process: &Process, span: Span) -> usize {
    readers_of(process, &|text| overlaps(text, span))
}

fn readers_of(process: &Process, holds: &dyn Fn(&Text) -> bool) -> usize {
    let name = process.name();
    let is_code = |pair: &[Text]| listed("-c -e", pair[0].as_str()) && holds(&pair[1]);
    let reads = match &process.script {
        Some(script) => holds(&script.text),
        None if name == "eval" => process.argv.iter().any(holds),
        None => code_flag(name).is_some() && process.argv.windows(2).any(is_code),
    };
    usize::from(reads)
        + process.children.iter().map(|child| readers_of(child, holds)).max().unwrap_or(0)
}
