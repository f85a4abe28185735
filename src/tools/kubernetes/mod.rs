//! Kubernetes: a container's `command` and `args`, its exec probes and its lifecycle hooks.

mod container;
mod inspect;
mod later;
mod manifest;
mod printed;
mod values;
mod workflow;
mod write;

#[cfg(split)]
pub(super) use later::install;
pub(super) use manifest::{may_hold_commands, read_pods};

use super::{Likeness, Target, Tool};
use crate::command::{Place, Reading, Severity};
use crate::rules;
use crate::syntax::yaml::{Loader, scan};
use crate::syntax::{Language, json};
use crate::text::Text;
use crate::tools::Signs;

pub static TOOL: Tool = Tool {
    id: "kubernetes",
    name: "Kubernetes",
    language: Language::Yaml,
    evidence: "decoding checked against kubectl 1.34; expansion from the kubelet's source",
    detect,
    // Argo's `entrypoint` names a template.
    signs: Signs {
        other_keys: "entrypoint",
        paths: "values",
        command_keys: "command args",
        ..Signs::NONE
    },
    read,
    targets: &[
        DEFAULT,
        DEFAULT.variant("flow", "Kubernetes, flow list", write::flow),
        DEFAULT.variant("block", "Kubernetes, block list", write::block),
        DEFAULT.variant("script", "Kubernetes, block scalar", write::script),
    ],
    rules: &[],
};

const DEFAULT: Target = Target {
    format: "kubernetes",
    variant: "auto",
    title: "Kubernetes",
    card: "YAML",
    place: Place::Container,
    write: write::simplest,
};

fn detect(text: &str) -> Likeness {
    const OWN_KEYS: &str = "containers initContainers livenessProbe readinessProbe startupProbe postStart preStop extraArgs valueFrom workingDir imagePullPolicy volumeMounts";
    if !scan::starts_as_yaml(text) {
        return Likeness::No;
    }
    let has = |key| scan::has_key(text, key);
    let is_json = text.trim_start().starts_with(['{', '[']);
    let at_top = |key| if is_json { has(key) } else { scan::top_level(text, key).next().is_some() };
    let is_list = |value: &str| value.starts_with(['[', '\n', '\r', '#']);
    let has_list = |key| scan::after_key(text, key).any(is_list);
    let is_other_tools = || {
        ["services", "hosts", "tasks", "jobs", "cmd", "argv"]
            .into_iter()
            .any(|key| has(key) && !at_top("spec"))
    };
    if at_top("apiVersion") && at_top("kind") {
        Likeness::Certain
    } else if values::is_values(text) || workflow::is_excerpt(text) {
        Likeness::Likely
    } else if is_other_tools() {
        if has_list("containers") && !has("hosts") && !at_top("jobs") {
            Likeness::Likely
        } else {
            Likeness::No
        }
    } else if OWN_KEYS.split(' ').any(has)
        || has("exec") && has("command")
        || inspect::is_config(text)
    {
        Likeness::Likely
    } else if has("command") || has_list("args") {
        let is_container = has_list("command") && has_list("args") || has("image") && has("name");
        match (is_container, has_list("command") || !has("command")) {
            (true, _) => Likeness::Likely,
            (_, true) => Likeness::Possible,
            // A bare string is an error here, and fine in Compose and Ansible.
            _ => Likeness::Fallback,
        }
    } else if scan::first_bare_item(text).is_some_and(|first| !scan::is_command_line(first)) {
        // The items of a `command` or an `args`, pasted without the key.
        Likeness::Possible
    } else {
        Likeness::No
    }
}

/// Members of a JSON object that were copied without its braces, with them.
fn braced(document: &Text) -> Option<Text> {
    let text = document.as_str().trim();
    let has_commas = text.lines().any(|line| line.trim_end().ends_with("],"));
    (text.starts_with('"') && has_commas).then(|| json::braced(document))
}

fn read(document: &Text, reading: &mut Reading<'_>) {
    let is_list = scan::first_bare_item(document.as_str()).is_some();
    let starts_with_image = document.as_str().starts_with("image:");
    if !is_list && !starts_with_image && !may_hold_commands(document.as_str()) {
        return;
    }
    let document = braced(document).unwrap_or_else(|| document.clone());
    let loader = if values::is_values(document.as_str()) { Loader::Helm } else { Loader::Kubectl };
    let roots = rules::yaml::parse(&document, loader, reading);
    // Helm rejects the whole file, wherever a list that does not parse may have been meant to end.
    let failure = reading.findings.first().filter(|first| first.severity == Severity::Error);
    let refusal = failure.and_then(|failure| failure.tool_error.clone());
    for root in roots {
        if is_list && root.items().next().is_some_and(|first| first.is_scalar()) {
            container::read_bare_list(&root, reading);
        } else {
            read_pods(&root, reading);
        }
        let has_image = root.get("image").is_some_and(|image| image.is_scalar());
        if has_image && reading.commands.is_empty() && reading.implied.is_empty() {
            container::read_implied(&root, reading);
        }
    }
    if loader == Loader::Helm {
        for command in &mut reading.commands {
            command.refusal = command.refusal.take().or(refusal.clone());
        }
    }
}
