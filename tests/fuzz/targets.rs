//! Fuzz targets, chosen by `FUZZ_TARGET`: a format id for that format's parsers, `link` for the
//! permalink codec, or `analyze` for everything. `scripts/fuzz` builds and runs them.

#![no_main]

use std::sync::LazyLock;

use argvlens::command::Options;
use argvlens::report::{Analysis, Report, Source};
use argvlens::share::State;
use argvlens::syntax::shell::Dialect;
use argvlens::{syntax, tools};

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_TARGET").unwrap());

libfuzzer_sys::fuzz_target!(|input: &str| {
    // The length picks the rest, so that any sample is a seed as it stands.
    let choice = input.len();
    let sh = Dialect::ALL[choice % Dialect::ALL.len()];
    match TARGET.as_str() {
        "link" => drop(State::from_link(input)),
        "analyze" => {
            let report = read(input, Source::Paste, &Options { sh, ..Options::default() });
            present(&report, choice);
        }
        format => {
            let options = Options { from: Some(format.to_owned()), sh, ..Options::default() };
            read(input, Source::File, &options);
        }
    }
});

fn read(input: &str, source: Source, options: &Options) -> Report {
    let report = Analysis::of(input, source, options).finish();
    let commands = report.commands.iter().map(|traced| traced.command.span);
    let findings = report.findings.iter().flat_map(|finding| {
        let edits = finding.proposals.iter().flat_map(|fix| &fix.edits);
        edits.map(|edit| edit.span).chain([finding.span])
    });
    for span in commands.chain(findings) {
        assert!(input.get(span.range()).is_some(), "{span:?} is not a range of the input");
    }
    report
}

/// All that the page would go on to ask for.
fn present(report: &Report, choice: usize) {
    for line in report.input.lines() {
        syntax::highlight::tokens(line, report.format.language);
    }
    if let Some(finding) = report.findings.first() {
        report.fixes(finding);
    }
    if let Some(traced) = report.commands.first() {
        traced.layers();
        let target = tools::targets().cycle().nth(choice).unwrap();
        report.equivalent(0, target, choice.is_multiple_of(2));
    }
}
