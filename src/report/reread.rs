//! Reading one document of an input again, so that a large stream is not analysed whole for each
//! fix and each card.

use std::ops::Range;

use super::{Analysis, Document, Report, Traced, later};
use crate::command::{Finding, Options};
use crate::text::{Edit, Set, Span, Text, apply};

impl Report {
    /// The document at `offset`, or all of the input where no part of it can be read alone.
    pub(super) fn document_at(&self, offset: usize) -> Document {
        let after = self.documents.partition_point(|document| document.span.start <= offset);
        let whole =
            Document { span: Span::new(0, self.input.len()), tool: self.format, first_command: 0 };
        self.documents
            .get(after.saturating_sub(1))
            .copied()
            .filter(|_| self.set_aside.is_empty())
            .unwrap_or(whole)
    }

    pub(super) fn commands_of(&self, document: Document) -> &[Traced] {
        let next = self.documents.partition_point(|other| other.span.start < document.span.end);
        let end = self.documents.get(next).map_or(self.commands.len(), |next| next.first_command);
        self.commands.get(document.first_command..end).unwrap_or_default()
    }

    /// The indices of the findings that start in the document.
    pub(super) fn findings_of(&self, document: Document) -> Range<usize> {
        let home = |finding: &Finding| self.document_at(finding.span.start).span.start;
        self.findings.partition_point(|finding| home(finding) < document.span.start)
            ..self.findings.partition_point(|finding| home(finding) <= document.span.start)
    }

    /// A report whose input is the document with the edits made.
    pub(super) fn reread(
        &self,
        document: Document,
        edits: &[Edit],
        options: &Options,
    ) -> Option<Report> {
        let edits: Vec<Edit> =
            edits.iter().map(|edit| edit.within(document.span)).collect::<Option<_>>()?;
        let input = apply(self.input.get(document.span.range())?, &edits)?;
        let options = Options { from: Some(document.tool.id.to_owned()), ..options.clone() };
        Some(if self.set_aside.is_empty() {
            Analysis::of_text(&input, Text::source(&input), document.tool, &options).finish()
        } else {
            Analysis::of(&input, self.source, &options).finish()
        })
    }

    /// A template is read once more for each set of its branches. This drops what those readings
    /// only repeat.
    pub(super) fn drop_repeats(&mut self) {
        let goes_back = |pair: &&[Document]| pair[1].span.start < pair[0].span.end;
        let Some([_, again]) = self.documents.windows(2).find(goes_back) else { return };
        later::drop_repeats(self, again.first_command);
    }

    pub(super) fn drop_repeats_from(&mut self, first_command: usize) {
        let repeats = self.commands.split_off(first_command);
        let mut seen: Set<(Span, String)> = self.commands.iter().flat_map(placed_words).collect();
        for mut traced in repeats {
            let count = seen.len();
            seen.extend(placed_words(&traced));
            if seen.len() > count {
                traced.command.label += " (another branch)";
                self.commands.push(traced);
            }
        }
        let mut seen = Set::default();
        self.findings.retain(|finding| seen.insert((finding.span.start, finding.rule.name)));
    }

    /// The command's document under other options, and the command's index there.
    pub(super) fn reread_command(
        &self,
        command: usize,
        options: &Options,
    ) -> Option<(Report, usize)> {
        let document = self.document_at(self.commands.get(command)?.command.span.start);
        Some((self.reread(document, &[], options)?, command.checked_sub(document.first_command)?))
    }
}

impl Document {
    /// A span of the input, as a span of the document.
    pub(super) fn local(&self, span: Span) -> Option<Span> {
        Some(Span::new(
            span.start.checked_sub(self.span.start)?,
            span.end.checked_sub(self.span.start)?,
        ))
    }
}

/// Each stretch of input that gives the command a word, with the command's label.
fn placed_words(traced: &Traced) -> Vec<(Span, String)> {
    let words = traced.command.invocations.iter().flat_map(|invocation| &invocation.argv);
    words.flat_map(Text::spans).map(|span| (span, traced.command.label.clone())).collect()
}
