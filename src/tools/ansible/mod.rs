//! Ansible's `command`, `shell` and `raw`.
//!
//! A task's text is read by YAML, the free-form splitter, Jinja and the module, in that order.

mod call;
mod cron;
mod detect;
mod expand;
mod faults;
mod free_form;
mod host;
mod mend;
mod module;
mod outcome;
mod results;
mod shlex;
mod tasks;
mod unit;
mod values_file;
mod variables;
mod versions;
mod windows;
mod write;

use super::{Target, Tool};
use crate::command::Place;
use crate::syntax::Language;
use crate::tools::Signs;

pub static TOOL: Tool = Tool {
    id: "ansible",
    name: "Ansible",
    language: Language::Yaml,
    evidence: "checked against ansible-core 2.19 and 2.18",
    detect: detect::detect,
    signs: Signs {
        paths: "/tasks/ /handlers/",
        command_keys: "ansible.builtin.command ansible.builtin.shell",
        own_keys: "shell raw",
        // A task may hold a manifest, to pipe into kubectl.
        holds: "kubernetes",
        has_own_braces: true,
        ..Signs::NONE
    },
    read: tasks::read,
    targets: &[
        DEFAULT,
        DEFAULT.variant("command", "command", write::command),
        DEFAULT.variant("argv", "argv", write::argv),
        DEFAULT.variant("shell", "shell", write::shell),
    ],
    rules: &[&faults::SPLITTER],
};

const DEFAULT: Target = Target {
    format: "ansible",
    variant: "task",
    title: "Ansible",
    card: "Ansible",
    place: Place::Node,
    write: write::simplest,
};

/// `shell` for `ansible.builtin.shell`.
fn short_name(module: &str) -> &str {
    let within = |collection| module.strip_prefix(collection);
    within("ansible.builtin.").or_else(|| within("ansible.legacy.")).unwrap_or(module)
}
