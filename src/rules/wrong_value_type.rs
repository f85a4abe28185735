//! A value of one type in a field that wants another.

use crate::command::{Example, Rule};

pub static RULE: Rule = Rule::new(
    "wrong-value-type",
    "YAML reads `3600`, `yes` and `0755` as numbers and booleans. Kubernetes rejects them in a \
        command, while cloud-init and Ansible turn them back into text that may differ: `0755` arrives as \
        `493`. Quote the value. A string where a list is required is rejected too.",
    Example {
        format: "kubernetes",
        bad: "command: [sleep, 3600]\n",
        good: "command: [sleep, \"3600\"]\n",
    },
);
