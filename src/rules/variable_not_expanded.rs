//! A variable in an argv that nothing expands.

use crate::command::{Example, Rule};

pub static RULE: Rule = Rule {
    name: "variable-not-expanded",
    explanation: "With no shell, `$NAME` reaches the program as those very characters. Use the \
        tool's own syntax, such as `$(NAME)` in a container's `args`, or run the command through a \
        shell. Kubernetes expands nothing in a lifecycle hook, and in a probe only variables that have \
        a literal `value`.",
    example: Example {
        format: "kubernetes",
        bad: "command: [serve, --port=$PORT]\nenv:\n  - {name: PORT, value: '80'}\n",
        good: "command: [serve, --port=$(PORT)]\nenv:\n  - {name: PORT, value: '80'}\n",
    },
};
