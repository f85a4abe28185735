//! Docker Compose: a service's `entrypoint` and `command`, its health check and its hooks.

mod interpolation;
mod mender;
mod project;
mod service;
mod write;

use super::{Likeness, Target, Tool};
use crate::command::{Place, Reading};
use crate::rules;
use crate::syntax::Language;
use crate::syntax::shellwords as splitter;
use crate::syntax::yaml::{Loader, Node, scan};
use crate::text::Text;
use crate::tools::Signs;

pub static TOOL: Tool = Tool {
    id: "compose",
    name: "Compose",
    language: Language::Yaml,
    evidence: "checked against Compose 5.5's loader; image defaults from Docker's source",
    detect,
    signs: Signs {
        paths: "compose.",
        command_keys: "command entrypoint",
        wins_tie: is_lone_string,
        ..Signs::NONE
    },
    read,
    targets: &[
        DEFAULT,
        DEFAULT.variant("list", "Compose, list", write::list),
        DEFAULT.variant("string", "Compose, string", write::string),
        DEFAULT.variant("healthcheck", "Compose, health check", write::health_check),
    ],
    rules: &[],
};

const DEFAULT: Target = Target {
    format: "compose",
    variant: "auto",
    title: "Compose",
    card: "Compose",
    place: Place::Container,
    write: write::simplest,
};

/// A `command:` that holds a string and stands alone. An Ansible task would bring its dash, its
/// name or a template with it.
fn is_lone_string(text: &str) -> bool {
    let mut lines = scan::lines(text);
    let Some(first) = lines.next() else { return false };
    let is_string = !first.value.is_empty() && !first.value.starts_with(['[', '{']);
    first.key == Some("command")
        && is_string
        && !text.contains("{{")
        && lines.all(|line| line.indent > first.indent)
}

fn detect(text: &str) -> Likeness {
    const OWN_KEYS: [&str; 6] =
        ["healthcheck", "container_name", "depends_on", "working_dir", "env_file", "post_start"];
    if !scan::starts_as_yaml(text) {
        return Likeness::No;
    }
    let has = |key| scan::has_key(text, key);
    let at_top = |key| scan::top_level(text, key).next().is_some();
    let is_health_test = || {
        scan::after_key(text, "test").any(|value| {
            value.trim_start_matches(['[', '"', '\'', '-', ' ', '\r', '\n']).starts_with("CMD")
        })
    };
    // GitLab's `services` is a list, and a playbook or a list of containers starts with a dash.
    let is_other = scan::lines(text).next().is_some_and(|line| line.is_item)
        || at_top("apiVersion")
        || at_top("jobs")
        || has("script");
    if is_other {
        Likeness::No
    } else if at_top("services") || text.trim_start().starts_with('{') && has("services") {
        if has("image") || has("build") { Likeness::Certain } else { Likeness::Likely }
    } else if has("containers") {
        Likeness::No
    } else if is_health_test()
        || has("entrypoint") && !has("args")
        || (has("command") || has("test")) && OWN_KEYS.into_iter().any(has)
    {
        Likeness::Likely
    } else if has("command") && !has("args") {
        let is_service = has("image") && !has("name") || has("environment") && !has("name");
        if is_service { Likeness::Likely } else { Likeness::Possible }
    } else {
        Likeness::No
    }
}

fn read(document: &Text, reading: &mut Reading<'_>) {
    for root in rules::yaml::parse(document, Loader::Compose, reading) {
        let is_service = |node: &Node| {
            ["command", "entrypoint", "healthcheck", "test", "image"].iter().any(|key| {
                node.get(key).is_some_and(|value| *key == "healthcheck" || !value.is_map())
            })
        };
        let services = match root.get("services") {
            Some(services) => services.entries(),
            None if is_service(&root) => {
                service::read("", &root, None, reading);
                continue;
            }
            None => root.entries(),
        };
        let project = project::Project::of(&root, &services, reading);
        for (name, service) in services.iter().filter(|(_, service)| service.is_map()) {
            service::read(&name.text().written(), service, Some(&project), reading);
        }
    }
}
