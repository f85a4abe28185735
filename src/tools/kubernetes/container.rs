//! One container in YAML, as kubectl decodes it.

use std::rc::Rc;

use super::kubelet::{Container, Exec, Field, Kubelet, Role, Splice, script_index};
use crate::command::{Finding, Fix, Reading, Severity};
use crate::process::split_plain;
use crate::rules::yaml::{self, Use, colon};
use crate::rules::{misspelled_key, wrong_value_type};
use crate::syntax::yaml::{Kind, Node, Style};
use crate::text::{Hole, Span, Text};
use crate::tools::image;

pub const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];
const HOOKS: [&str; 2] = ["postStart", "preStop"];
const COMMAND_KEYS: [&str; 6] = ["command", "args", "lifecycle", PROBES[0], PROBES[1], PROBES[2]];

/// How sure it is that a mapping is decoded as a container.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// It is in a pod spec, or is the whole paste.
    Schema,
    /// A chart or a controller builds a container from it, and may convert its values.
    Likeness,
}

pub fn is_command_key(key: &str) -> bool {
    matches!(key, "command" | "args" | "extraArgs" | "lifecycle" | "exec") || HOOKS.contains(&key)
}

/// Whether a mapping outside a pod spec is a container, or a part of one.
pub fn recognise(entries: &[(Node, Node)], is_root: bool, in_manifest: bool) -> Option<Trust> {
    let find = |wanted: &dyn Fn(&str, &Node) -> bool| {
        entries.iter().any(|(key, value)| wanted(&key.string(), value))
    };
    let is_words = |value: &Node| value.items().next().is_some_and(|first| first.is_scalar());
    let is_own = |key: &str| is_command_key(key) || PROBES.contains(&key);
    let has_image = find(&|key, _| key == "image");
    let has_extra = find(&|key, value| key == "extraArgs" && is_words(value));
    // A chart's `image` is a mapping, and its `command: ""` a setting that is not used.
    let is_values = has_extra
        || find(&|key, value| {
            key == "image" && value.is_map() || is_own(key) && value.raw() == "\"\""
        });
    if is_root
        && !in_manifest
        && !is_values
        && find(&|key, value| {
            is_own(key) && key != "extraArgs"
                || (has_image || value.get("exec").is_some()) && slip(key).is_some()
        })
    {
        return Some(Trust::Schema);
    }
    let runs = find(&|key, value| {
        is_own(key) && (is_words(value) || value.is_map() && key != "args" && key != "command")
    });
    (has_extra || runs && (has_image || !in_manifest)).then_some(Trust::Likeness)
}

fn slip(key: &str) -> Option<&'static str> {
    match key {
        "cmd" | "entrypoint" => Some("command"),
        "arguments" => Some("args"),
        _ => misspelled_key::intended(key, &COMMAND_KEYS),
    }
}

pub fn read(node: &Node, owner: &str, trust: Trust, reading: &mut Reading<'_>) {
    let name = node.get("name").map(|name| name.text().written()).unwrap_or_default();
    let label = [owner, if owner.is_empty() || name.is_empty() { "" } else { "/" }, &name].concat();
    let first = reading.commands.len();
    let mut decoder = Decoder { trust, reading, refusal: None };
    let container = decoder.container(node);
    let shared_refusal = decoder.refusal.take();
    let kubelet = Kubelet::new(container, decoder.reading);
    let mut reader = Reader { decoder, kubelet, label, shared_refusal };
    reader.main(node);
    for (key, value) in node.entries() {
        match &*key.string() {
            "lifecycle" => value.entries().iter().for_each(|(key, value)| reader.hook(key, value)),
            "exec" => reader.handler(&key, node, Role::Probe),
            name if HOOKS.contains(&name) => reader.hook(&key, &value),
            name if PROBES.contains(&name) => reader.handler(&key, &value, Role::Probe),
            name => reader.decoder.misspelled(&key, slip(name), "A container"),
        }
    }
    name_shell(node, first, reading);
}

/// Records what `/bin/sh` is in the node's `image`, for the commands from `first` on.
pub fn name_shell(node: &Node, first: usize, reading: &mut Reading<'_>) {
    let sh = node.get("image").and_then(|image| image::shell_of(&image.string(), reading.options));
    let invocations =
        reading.commands[first..].iter_mut().flat_map(|command| &mut command.invocations);
    invocations.for_each(|invocation| invocation.sh = sh);
}

/// A list with no key is `args` if it starts with an option, and otherwise `command`.
pub fn read_bare_list(list: &Node, reading: &mut Reading<'_>) {
    let kubelet = Kubelet::new(Container::default(), reading);
    let decoder = Decoder { trust: Trust::Schema, reading, refusal: None };
    let mut lists = [Some(list.clone()), None];
    if list.items().next().is_some_and(|first| first.string().starts_with('-')) {
        lists.reverse();
    }
    let mut reader = Reader { decoder, kubelet, label: String::new(), shared_refusal: None };
    reader.start(String::new(), list.span(), Role::Main, lists);
}

struct Reader<'a, 'b> {
    decoder: Decoder<'a, 'b>,
    kubelet: Kubelet,
    label: String,
    /// An error in `env`, which stops all of the container's commands.
    shared_refusal: Option<String>,
}

impl Reader<'_, '_> {
    fn main(&mut self, node: &Node) {
        let strict = self.decoder.trust == Trust::Schema;
        let field = |key| {
            node.get(key).filter(|value| {
                !value.is_null()
                    && (strict || value.items().next().is_some_and(|item| item.is_scalar()))
            })
        };
        let (command, args) = (field("command"), field("args").or_else(|| field("extraArgs")));
        if command.is_some() || args.is_some() || strict && node.get("image").is_some() {
            self.start(self.label.clone(), node.span(), Role::Main, [command, args]);
        }
    }

    fn hook(&mut self, key: &Node, value: &Node) {
        match HOOKS.contains(&&*key.string()) {
            true => self.handler(key, value, Role::Hook),
            false => self.decoder.misspelled(
                key,
                misspelled_key::intended(&key.string(), &HOOKS),
                "`lifecycle`",
            ),
        }
    }

    /// A probe or a hook, which runs a command if it has `exec`.
    fn handler(&mut self, key: &Node, handler: &Node, role: Role) {
        let name = key.string();
        for (key, _) in handler.own_entries().filter(|_| name != "exec") {
            self.decoder.misspelled(
                &key,
                misspelled_key::intended(&key.string(), &["exec"]),
                "A probe or a hook",
            );
            self.decoder.misplaced(
                &key,
                "command",
                "`command` belongs inside `exec`, so this one never runs.",
            );
        }
        let Some(exec) = handler.get("exec") else { return };
        for (key, _) in exec.own_entries() {
            self.decoder.misspelled(
                &key,
                slip(&key.string()).filter(|&key| key == "command"),
                "`exec`",
            );
            self.decoder.misplaced(
                &key,
                "args",
                "`exec` has no `args`, so these never reach the program. Put them in `command`.",
            );
        }
        let is_set = |command: &Node| {
            command.items().next().is_some()
                || self.decoder.trust == Trust::Schema && command.kind() == Kind::String
        };
        if let Some(command) = exec.get("command").filter(is_set) {
            let label = format!("{} {name}", self.label).trim_start().to_owned();
            self.start(label, key.span().cover(handler.span()), role, [Some(command), None]);
        }
    }

    fn start(&mut self, label: String, span: Span, role: Role, lists: [Option<Node>; 2]) {
        if self.decoder.reading.is_full() {
            return;
        }
        let [command, args] = [0, 1]
            .map(|index| self.decoder.words(lists[index].as_ref(), ["command", "args"][index]));
        let items: Vec<Node> = lists.iter().flatten().flat_map(Node::items).collect();
        let script = script_index(&[&command[..], &args].concat());
        for (index, item) in items.iter().enumerate() {
            yaml::check(
                item,
                if script == Some(index) { Use::Script } else { Use::Word },
                self.decoder.reading,
            );
        }
        let shown = script.and_then(|index| items.get(index)).or(lists.iter().flatten().next());
        let account = shown.map(Node::account);
        let exec = Exec { label, span, role, command, args, splice: splice(lists) };
        let mut command = self.kubelet.start(exec, self.decoder.reading);
        if let Some(account) = account {
            command.add_layer("YAML", account);
            command.layers.rotate_right(1);
        }
        command.refusal = self.decoder.refusal.take().or(self.shared_refusal.clone());
        self.decoder.reading.commands.push(command);
    }
}

fn splice([command, args]: [Option<Node>; 2]) -> Splice {
    Rc::new(move |field, items, with| {
        let list = if field == Field::Command { &command } else { &args };
        let with: Vec<String> = with.iter().map(Text::written).collect();
        list.as_ref().filter(|list| list.is_list())?.splice(items, &with)
    })
}

/// Turns nodes into strings as Go's JSON decoder does, and keeps its first error.
struct Decoder<'a, 'b> {
    trust: Trust,
    reading: &'a mut Reading<'b>,
    refusal: Option<String>,
}

impl Decoder<'_, '_> {
    fn container(&mut self, node: &Node) -> Container {
        let mut container = Container {
            open_env: node.get("envFrom").is_some_and(|from| !from.is_null() && from.raw() != "[]"),
            working_dir: node
                .get("workingDir")
                .filter(|directory| directory.kind() == Kind::String)
                .map(|directory| directory.text()),
            env: Vec::new(),
        };
        let Some(env) = node.get("env").filter(|env| !env.is_null()) else { return container };
        container.open_env |= !env.is_list();
        self.refusal = env.refusal();
        for entry in env.items() {
            let Some(name) =
                entry.get("name").map(|name| name.text()).filter(|name| name.known().is_some())
            else {
                container.open_env = true;
                continue;
            };
            let value = entry
                .get("value")
                .filter(|value| !value.is_null())
                .map(|value| self.string(&value, "EnvVar.value"));
            let is_outside = value.as_ref().is_none_or(Text::is_empty)
                && entry.get("valueFrom").is_some_and(|from| !from.is_null());
            container.env.push((name, (!is_outside).then(|| value.unwrap_or_default())));
        }
        container
    }

    fn words(&mut self, list: Option<&Node>, key: &str) -> Vec<Text> {
        let Some(list) = list else { return Vec::new() };
        self.refusal = self.refusal.take().or(list.refusal());
        let field = format!("Container.{key}");
        if list.is_list() {
            return list.items().map(|item| self.string(&item, &field)).collect();
        }
        let text = list.text();
        if let Some(hole) = text.only_hole() {
            return vec![Text::hole(Hole::clone(hole).splitting())];
        }
        if list.style() != Style::Broken {
            let message = format!(
                "`{key}` has to be a list, and this is {}. Kubernetes does not split a string into words.",
                list.kind().phrase()
            );
            let finding =
                wrong_value_type::RULE.error(list.span(), message).proposing(as_list(list, key));
            self.refuse(finding, list, &field, "[]string");
        }
        Vec::new()
    }

    fn string(&mut self, node: &Node, field: &str) -> Text {
        match node.kind() {
            Kind::String => {}
            Kind::Null => {
                let finding = yaml::not_a_string(node, "the program gets an empty argument");
                self.reading.findings.push(Finding { severity: Severity::Warning, ..finding });
                return Text::new();
            }
            _ if self.trust == Trust::Likeness => {
                return if node.is_scalar() { node.text() } else { node.unknown() };
            }
            _ => {
                let finding = colon::as_mapping(node).unwrap_or_else(|| {
                    yaml::not_a_string(node, "Kubernetes accepts only a string here")
                });
                self.refuse(finding, node, field, "string");
            }
        }
        node.text()
    }

    fn refuse(&mut self, finding: Finding, node: &Node, field: &str, wanted: &str) {
        let found = match node.kind() {
            Kind::Number => "number",
            Kind::Bool => "bool",
            Kind::List => "array",
            Kind::Map => "object",
            _ => "string",
        };
        let error = match node.kind() {
            Kind::Invalid => "error converting YAML to JSON: json: unsupported value".to_owned(),
            _ => format!(
                "json: cannot unmarshal {found} into Go struct field {field} of type {wanted}"
            ),
        };
        self.reading.findings.push(finding.printing(&error));
        self.refusal.get_or_insert(error);
    }

    fn misspelled(&mut self, key: &Node, intended: Option<&str>, owner: &str) {
        if let Some(intended) = intended.filter(|_| self.trust == Trust::Schema) {
            let finding = misspelled_key::finding(&key.text(), intended, owner);
            self.reading.findings.push(
                finding
                    .printing(format!("strict decoding error: unknown field \"{}\"", key.string())),
            );
        }
    }

    fn misplaced(&mut self, key: &Node, name: &str, message: &str) {
        if self.trust == Trust::Schema && key.string() == name {
            self.reading.findings.push(misspelled_key::RULE.warning(key.span(), message));
        }
    }
}

/// A string as the list that was meant: its words, or a script.
fn as_list(node: &Node, key: &str) -> Option<Fix> {
    let line = Some(node).filter(|node| node.is_scalar())?.text().unfilled();
    let words = match split_plain(&line) {
        Some(words) => words,
        None if key == "command" => vec!["sh".into(), "-c".into(), line],
        None => vec![line],
    };
    let items: Vec<String> = words.iter().map(Text::written).collect();
    Fix::new("make it a list", [node.make_list(&items)])
}
