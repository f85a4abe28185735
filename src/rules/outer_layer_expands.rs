//! A variable meant for the shell, which the tool takes first.

use crate::command::{Example, Rule};

pub static RULE: Rule = Rule {
    name: "outer-layer-expands",
    explanation: "Terraform, Puppet, Compose, systemd and clusterctl expand `$` themselves, before any shell \
        sees the text, and shell quotes do not stop them. Escape the dollar in the tool's own way.",
    example: Example {
        format: "terraform",
        bad: "provisioner \"local-exec\" {\n  command = \"TAG=$(date +%s); ship ${TAG}\"\n}\n",
        good: "provisioner \"local-exec\" {\n  command = \"TAG=$(date +%s); ship $${TAG}\"\n}\n",
    },
};
