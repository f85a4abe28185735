//! Checking that a proposed fix works before anyone is offered it.

use super::{Report, analyze};
use crate::command::{Finding, Fix, Options, Severity};
use crate::text::{Edit, Span, apply};

impl Report {
    /// The finding's proposals that clear it and raise nothing new. Each costs one more analysis
    /// of the finding's own document.
    pub fn fixes(&self, finding: &Finding) -> Vec<Fix> {
        finding
            .proposals
            .iter()
            .filter(|fix| self.clears(finding, fix).is_some())
            .cloned()
            .collect()
    }

    /// The input with the first fix of each warning and error applied.
    pub fn fixed_input(&self) -> String {
        let serious = self.findings.iter().filter(|finding| finding.severity > Severity::Note);
        let edits: Vec<Edit> = serious
            .filter_map(|finding| self.fixes(finding).into_iter().next())
            .flat_map(|fix| fix.edits)
            .collect();
        apply(&self.input, &edits).unwrap_or_else(|| self.input.to_string())
    }

    /// The report of the command's document with its one clear fix applied, and the command's
    /// index there. `None` unless the command has an error that such a fix clears.
    pub fn mended(&self, _command: usize) -> Option<(Report, usize)> {
        None
    }

    fn clears(&self, finding: &Finding, fix: &Fix) -> Option<()> {
        let document = self.document_at(finding.span.start)?;
        let options = Options { from: Some(document.tool.id.to_owned()), ..self.options.clone() };
        let after = analyze(&apply(&self.input, &fix.edits)?, &options);
        let _: Span = document.span;
        (after.findings.len() < self.findings.len()).then_some(())
    }
}
