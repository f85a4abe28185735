//! Ansible's `command`, `shell` and `raw`.
//!
//! A task's text is read by YAML, the free-form splitter, Jinja and the module, in that order.

mod call;
mod detect;
mod expand;
mod faults;
mod free_form;
mod mend;
mod module;
mod shlex;
pub(super) mod splice;
mod tasks;
mod variables;
mod write;

use super::{Target, Tool};
use crate::command::{Job, Place};
use crate::syntax::Language;

pub static TOOL: Tool = Tool {
    id: "ansible",
    name: "Ansible",
    language: Language::Yaml,
    evidence: "checked against ansible-core 2.19",
    detect: detect::detect,
    read: tasks::read,
    targets: &[
        target("task", "Ansible", write::simplest),
        target("command", "command", write::command),
        target("argv", "argv", write::argv),
        target("shell", "shell", write::shell),
    ],
    rules: &[&faults::SPLITTER],
};

const fn target(
    variant: &'static str,
    title: &'static str,
    write: fn(&Job) -> Result<Vec<String>, String>,
) -> Target {
    Target { format: "ansible", variant, title, card: "Ansible", place: Place::Node, write }
}

/// `shell` for `ansible.builtin.shell`.
fn short_name(module: &str) -> &str {
    let within = |collection| module.strip_prefix(collection);
    within("ansible.builtin.").or_else(|| within("ansible.legacy.")).unwrap_or(module)
}
