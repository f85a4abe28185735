//! A construct that argvlens recognises and does not follow.

use crate::command::{Example, Rule};

pub static RULE: Rule = Rule::new(
    "not-modelled",
    "The text uses something that argvlens does not model, so part of the answer is missing. \
        It is said aloud so that silence never looks like a pass.",
    Example { format: "shell", bad: "fish -c 'echo hi'\n", good: "sh -c 'echo hi'\n" },
);
