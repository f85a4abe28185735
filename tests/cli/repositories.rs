//! A real checkout, read in place:
//! `REPOSITORY=path cargo test --release --test cli -- --ignored --nocapture`.

use std::collections::BTreeMap;
use std::time::Instant;

use argvlens::command::Options;
use argvlens::report::{Analysis, Source, Verdict, analyze};
use argvlens::tools;

use crate::support::run_in;

#[test]
#[ignore = "needs a checkout in REPOSITORY"]
fn every_command_converts_and_no_file_is_taken_for_a_paste() {
    let root = std::path::PathBuf::from(std::env::var("REPOSITORY").expect("set REPOSITORY"));
    let files = run_in(&root, "check --json .", "").json();
    let plain =
        files.as_array().unwrap().iter().filter(|file| file["set_aside"] == serde_json::json!([]));
    let mut verdicts = BTreeMap::<&str, usize>::new();
    let mut mangled = Vec::new();
    for file in plain {
        let path = file["path"].as_str().unwrap();
        let text = std::fs::read_to_string(root.join(path)).unwrap();
        let options =
            Options { from: file["format"].as_str().map(str::to_owned), ..Options::default() };
        mangled.extend(analyze(&text, &options).set_aside.iter().map(|it| format!("{path}: {it}")));
        let started = Instant::now();
        let report = Analysis::of(&text, Source::File, &options).finish();
        for command in 0..report.commands.len() {
            for target in tools::targets() {
                let verdict = report.equivalent(command, target, false).verdict;
                if let Verdict::Differs(how) = &verdict {
                    println!("{path} --command {} --to {}: {how:?}", command + 1, target.id());
                }
                *verdicts.entry(kind(&verdict)).or_default() += 1;
            }
        }
        if started.elapsed().as_secs() > 2 {
            println!(
                "{path}: slow, {:?} for {} commands",
                started.elapsed(),
                report.commands.len()
            );
        }
    }
    println!("{verdicts:?}");
    assert!(!verdicts.is_empty() && mangled.is_empty(), "{mangled:#?}");
}

fn kind(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Differs(_) => "differs",
        Verdict::Unwritable(_) => "cannot be written",
        _ => "faithful",
    }
}
