//! Checking one file.

use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::classify::{self, Kind};
use super::{Request, unread};
use crate::cli::diagnostic::Diagnostics;
use crate::cli::ignores::Ignores;
use crate::cli::{input, json};
use crate::command::{Finding, Options, Severity};
use crate::report::{Analysis, Report, Source};
use crate::rules::syntax_error;
use crate::share::json::{object, string};

/// What is left of a file's report once it is printed, so that memory stays flat.
#[derive(Default)]
pub struct Checked {
    pub name: String,
    pub output: String,
    pub was_read: bool,
    pub commands: usize,
    pub severities: Vec<Severity>,
    pub ignored: usize,
    /// Why some of its commands were not read.
    pub unread: Vec<String>,
    /// What makes the whole run fail.
    pub failure: Option<String>,
}

/// `None` for a file that has nothing to do with commands. A `named` one is read whatever it holds.
pub fn check(path: &Path, named: bool, request: &Request, options: &Options) -> Option<Checked> {
    let name = classify::Name::of(path);
    if !named && name.is_foreign() {
        return None;
    }
    let mut checked = Checked { name: input::name(path), ..Checked::default() };
    let text = match input::decode(path) {
        Ok(decoded) => decoded.text,
        Err(error) => {
            let is_data = matches!(error.kind(), ErrorKind::InvalidData | ErrorKind::FileTooLarge);
            (named || !is_data || name.may_be_config()).then_some(())?;
            checked.failure = (named || !is_data).then(|| format!("{}: {error}", checked.name));
            return Some(checked.not_read(vec![error.to_string()], request));
        }
    };
    let (source, from) = match name.kind(&text) {
        _ if named && options.from.is_some() => (name.source(&text), options.from.clone()),
        Kind::Config(tool)
            if options
                .from
                .as_deref()
                .is_some_and(|from| crate::tools::tool(from) != Some(tool)) =>
        {
            return None;
        }
        Kind::Config(tool) => (name.source(&text), Some(tool.id.to_owned())),
        Kind::Data if named => (name.source(&text), None),
        Kind::Other if named => (Source::Paste, None),
        Kind::Data => {
            let reasons = unread::in_unknown_format(&text);
            return (!reasons.is_empty()).then(|| checked.not_read(reasons, request));
        }
        Kind::Other => return None,
    };
    let options = Options { from, ..options.clone() };
    // One file must not cost the findings of all the others.
    let read = || checked.read(&analyzed(&text, source, &options), named, request);
    if catch_unwind(AssertUnwindSafe(read)).is_err() {
        checked.failure = Some(format!("{}: argvlens failed on this file", checked.name));
        return Some(checked.not_read(vec!["argvlens failed on it".to_owned()], request));
    }
    Some(checked)
}

fn analyzed(text: &str, source: Source, options: &Options) -> Report {
    let mut report = Analysis::of(text, source, options).finish();
    // A template may well parse once its own engine has rendered it.
    if source != Source::Paste && !report.set_aside.is_empty() {
        let unsure =
            report.findings.iter_mut().filter(|it| it.rule.name == syntax_error::RULE.name);
        unsure.for_each(|finding| finding.severity = Severity::Note);
    }
    report
}

impl Checked {
    fn read(&mut self, report: &Report, named: bool, request: &Request) {
        let ignores = Ignores::of(&report.input);
        let (ignored, findings): (Vec<&Finding>, Vec<&Finding>) =
            report.findings.iter().partition(|finding| ignores.covers(finding));
        self.was_read = report.refusal.is_none();
        self.failure =
            report.refusal.as_ref().filter(|_| named).map(|why| format!("{}: {why}", self.name));
        self.commands = report.commands.len();
        self.severities = findings.iter().map(|finding| finding.severity).collect();
        self.ignored = ignored.len();
        self.unread = unread::in_report(report);
        let has_news = self.commands > 0 || !findings.is_empty() || !self.unread.is_empty();
        if request.json {
            if named || has_news {
                self.output = self.json(json::fields(report, &findings));
            }
            return;
        }
        let least = if request.notes { Severity::Note } else { Severity::Warning };
        let mut shown = findings.iter().filter(|finding| finding.severity >= least).peekable();
        if shown.peek().is_some() {
            let diagnostics = Diagnostics::new(report, &self.name);
            self.output = shown.map(|finding| diagnostics.render(finding) + "\n\n").collect();
        }
    }

    fn not_read(mut self, reasons: Vec<String>, request: &Request) -> Self {
        self.unread = reasons;
        let empty = [("format", "null"), ("commands", "[]"), ("findings", "[]")];
        let fields = empty.map(|(name, value)| (name, value.to_owned()));
        self.output = if request.json { self.json(fields.into()) } else { String::new() };
        self
    }

    fn json(&self, mut fields: Vec<(&str, String)>) -> String {
        fields.insert(0, ("path", string(&self.name)));
        fields.push(("unread", json::each(&self.unread, |reason| string(reason))));
        object(&fields)
    }
}
