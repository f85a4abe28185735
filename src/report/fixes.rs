//! Checking that a proposed fix works before anyone is offered it, and applying those that do.

use super::{Analysis, Report};
use crate::command::{Finding, Fix, Options, Severity};
use crate::text::{Edit, Span, apply, moved};

/// One fix can uncover another fault, as when a file parses for the first time.
const ROUNDS: usize = 8;

impl Report {
    /// The finding's proposals that clear it and raise nothing new. Each costs one more analysis
    /// of the finding's own document.
    pub fn fixes(&self, finding: &Finding) -> Vec<Fix> {
        let mut fixes: Vec<Fix> = Vec::new();
        for fix in &finding.proposals {
            if fixes.iter().all(|known| known.edits != fix.edits)
                && self.try_fix(finding, fix).is_some()
            {
                fixes.push(fix.clone());
            }
        }
        fixes
    }

    /// The input with the first fix of each warning and error applied.
    pub fn fixed_input(&self) -> String {
        self.fixed_input_where(&|_, _| true)
    }

    /// Like [`Report::fixed_input`], for some of the findings only.
    pub fn fixed_input_where(&self, wanted: &dyn Fn(&Report, &Finding) -> bool) -> String {
        let options = Options { from: Some(self.format.id.to_owned()), ..self.options.clone() };
        let mut latest: Option<Report> = None;
        for _ in 0..ROUNDS {
            let Some(input) = latest.as_ref().unwrap_or(self).with_separate_fixes(wanted) else {
                break;
            };
            let options = if self.alternatives.is_empty() { &self.options } else { &options };
            latest = Some(Analysis::of(&input, self.source, options).finish());
        }
        latest.as_ref().unwrap_or(self).input.to_string()
    }

    /// The report of the command's document with the first fix of its error applied, and the
    /// command's index there. With no such command, it is the input's first error that is fixed.
    pub fn mended(&self, command: usize) -> Option<(Report, usize)> {
        let within = self.commands.get(command).map(|traced| traced.command.span);
        let mut errors = self.findings.iter().filter(|finding| {
            finding.severity == Severity::Error
                && within.is_none_or(|span| span.meets(finding.span))
        });
        let finding = errors.next()?;
        let (report, fixed_at) =
            finding.proposals.iter().find_map(|fix| self.try_fix(finding, fix))?;
        let index = report.command_at(fixed_at.start).or(report.commands.len().checked_sub(1))?;
        Some((report, index))
    }

    /// Applies the fixes that keep clear of each other. The rest wait for the next round.
    fn with_separate_fixes(&self, wanted: &dyn Fn(&Report, &Finding) -> bool) -> Option<String> {
        let mut edits: Vec<Edit> = Vec::new();
        let mut taken: Option<Span> = None;
        for finding in self
            .findings
            .iter()
            .filter(|finding| finding.severity > Severity::Note && wanted(self, finding))
        {
            let reach = |fix: &Fix| {
                fix.edits.iter().fold(finding.span, |reach, edit| reach.cover(edit.span))
            };
            let works = |fix: &&Fix| self.try_fix(finding, fix).is_some();
            if let Some(fix) = finding.proposals.iter().find(works)
                && taken.is_none_or(|taken| taken.end < reach(fix).start)
            {
                taken = Some(reach(fix));
                edits.extend_from_slice(&fix.edits);
            }
        }
        taken.and_then(|_| apply(&self.input, &edits))
    }

    /// The fixed document's report and where the finding was in it, if the fix works.
    fn try_fix(&self, finding: &Finding, fix: &Fix) -> Option<(Report, Span)> {
        let document = self.document_at(finding.span.start);
        let after = self.reread(document, &fix.edits, &self.options)?;
        let place = |span: Span| document.local(moved(span, &fix.edits)).unwrap_or_default();
        let fixed_at = place(finding.span);
        let first = self.findings.partition_point(|other| other.span.start < document.span.start);
        let before = || {
            self.findings[first..].iter().take_while(|other| other.span.start <= document.span.end)
        };
        let count = |findings: &mut dyn Iterator<Item = &Finding>, rule: &str| {
            findings.filter(|each| each.rule.name == rule).count()
        };

        let rule = finding.rule.name;
        let remains = |other: &Finding| {
            other.rule.name == rule
                && other.span.overlaps(fixed_at)
                && other.severity >= finding.severity
        };
        let fewer = count(&mut after.findings.iter(), rule) < count(&mut before(), rule);
        if !fewer && after.findings.iter().any(remains) {
            return None;
        }
        let runs_at = |report: &Report, span: Span| {
            report
                .commands
                .iter()
                .any(|traced| traced.command.span.meets(span) && traced.argv().is_some())
        };
        let is_new = |other: &Finding| {
            other.severity > Severity::Note
                && !before().any(|old| {
                    old.rule.name == other.rule.name && place(old.span).meets(other.span)
                })
        };
        // Faults in text that could not be read before were there already.
        let uncovered = |other: &Finding| {
            !runs_at(self, finding.span)
                && (!other.span.meets(fixed_at)
                    || (runs_at(&after, fixed_at) && other.rule.name != "syntax-error"))
        };
        let harmless = after.findings.iter().all(|other| !is_new(other) || uncovered(other));
        let still_read = !after.commands.is_empty() || !runs_at(self, finding.span);
        (harmless && still_read).then_some((after, fixed_at))
    }
}
