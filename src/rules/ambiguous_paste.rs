//! A paste that can be read in more than one way.

use crate::command::{Example, Rule};

pub static RULE: Rule = Rule::new(
    "ambiguous-paste",
    "The pasted text has lost something that decides the argv, such as its indentation or the \
        boundaries between arguments. The note says what was assumed. Paste the original file to be sure.",
    Example {
        format: "kubernetes",
        bad: "Command:\n  sleep\n  10\n",
        good: "command: [sleep, \"10\"]\n",
    },
);
