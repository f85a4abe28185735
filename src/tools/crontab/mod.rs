//! Not written yet: this entry detects and reads nothing.

use super::{Likeness, Tool};
use crate::syntax::Language;

pub static TOOL: Tool = Tool {
    id: "crontab",
    name: "crontab",
    language: Language::Lines,
    evidence: "",
    detect: |_| Likeness::No,
    read: |_, _| {},
    targets: &[],
    rules: &[],
};
