//! Lets `scripts/bench` time the engine in a browser, apart from the page.

use wasm_bindgen::prelude::wasm_bindgen;

use crate::command::Options;
use crate::report::analyze;
use crate::tools::{MAIN_CARDS, default_target};

/// Analyses `text` and writes its first command on each main card. Gives how many are faithful.
#[wasm_bindgen]
pub fn engine(text: &str) -> usize {
    let report = analyze(text, &Options::default());
    let Some(first) = report.commands.first() else { return 0 };
    let targets =
        MAIN_CARDS.into_iter().filter_map(|card| default_target(card, first.command.place));
    targets.filter(|target| report.equivalent(0, target, false).verdict.is_faithful()).count()
}
