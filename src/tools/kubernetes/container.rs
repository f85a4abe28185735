//! One container in YAML, as kubectl decodes it.

use super::printed::{UNKNOWN_FIELD, go_field};
use super::{later, values};
use crate::command::{Finding, Fix, Host, Reading, Role, Severity};
use crate::process::split_plain;
use crate::rules::yaml::{self, colon};
use crate::rules::{misspelled_key, wrong_value_type};
use crate::syntax::yaml::{Kind, Node, Style};
use crate::text::{Hole, Span, Text};
use crate::toolkit::docker::keys;
use crate::toolkit::kubelet::{Container, DESCRIBED, Exec, Kubelet, Pod};
use crate::toolkit::{Field, script};

pub const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];
const HOOKS: [&str; 2] = ["postStart", "preStop"];
const COMMAND_KEYS: [&str; 6] = ["command", "args", "lifecycle", PROBES[0], PROBES[1], PROBES[2]];

/// The other keys of a container that hold a mapping.
const OTHER_KEYS: &str = "resources securityContext";

/// How sure it is that a mapping is decoded as a container.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    /// It is in a pod spec, or is the whole paste.
    Schema,
    /// A chart or a controller builds a container from it, and may convert its values.
    Likeness,
}

/// What a workflow's controller does to a container before it makes a pod of it.
pub struct Rendering<'r> {
    pub fill: &'r dyn Fn(&Text, &mut Reading<'_>) -> Text,
    /// Words that it puts in place of `command`.
    pub program: Vec<Text>,
    /// A container whose `command`, `args` and `env` this one inherits.
    pub defaults: Option<Node>,
}

pub fn is_command_key(key: &str) -> bool {
    matches!(key, "command" | "args" | "extraArgs" | "lifecycle" | "exec") || HOOKS.contains(&key)
}

/// Whether a mapping outside a pod spec is a container, or a part of one.
pub fn recognise(entries: &[(Node, Node)], is_root: bool, in_manifest: bool) -> Option<Trust> {
    let find = |wanted: &dyn Fn(&str, &Node) -> bool| {
        entries.iter().any(|(key, value)| wanted(&key.string(), value))
    };
    let is_words = values::is_words;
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

pub fn read(node: &Node, owner: &str, trust: Trust, pod: Option<Pod>, reading: &mut Reading<'_>) {
    read_with(node, owner, pod, Decoder { trust, rendering: None, reading });
}

pub fn read_rendered(
    node: &Node,
    owner: &str,
    rendering: &Rendering<'_>,
    reading: &mut Reading<'_>,
) {
    let decoder = Decoder { trust: Trust::Schema, rendering: Some(rendering), reading };
    read_with(node, owner, None, decoder);
}

/// A probe in a chart's values. `holder` has the variables of its container.
pub fn read_probe(
    key: &Node,
    command: Node,
    owner: &str,
    holder: Option<&Node>,
    reading: &mut Reading<'_>,
) {
    let decoder = Decoder { trust: Trust::Likeness, rendering: None, reading };
    let mut reader = Reader::new(holder, None, owner.to_owned(), decoder);
    let span = key.span().cover(command.span());
    reader.start(&key.string(), span, Role::Probe, [Some(command), None, None]);
}

fn read_with(node: &Node, owner: &str, pod: Option<Pod>, decoder: Decoder<'_, '_>) {
    let name = node.get("name").map(|name| name.text().written()).unwrap_or_default();
    let label = [owner, if owner.is_empty() || name.is_empty() { "" } else { "/" }, &name].concat();
    let mut reader = Reader::new(Some(node), pod, label, decoder);
    reader.main(node);
    for (key, value) in node.entries() {
        match &*key.string() {
            "lifecycle" => value.entries().iter().for_each(|(key, value)| reader.hook(key, value)),
            "exec" => reader.handler(&key, node, Role::Probe),
            name if HOOKS.contains(&name) => reader.hook(&key, &value),
            name if PROBES.contains(&name) => reader.handler(&key, &value, Role::Probe),
            // A plan of Terraform's spells a probe so, with a list for its value.
            name if slip(name).is_some_and(|it| PROBES.contains(&it)) && value.is_list() => {}
            name if slip(name).is_some() => {
                reader.decoder.misspelled(&key, slip(name), "A container")
            }
            // A controller's containers have keys of their own.
            _ if reader.decoder.rendering.is_some() => {}
            // A paste with no name and no image may be a chart's values.
            _ if node.get("name").or(node.get("image")).is_none() => {}
            _ => reader.decoder.impossible(&key, &value, OTHER_KEYS, "A container"),
        }
    }
}

/// Fields that name an image and hold no command, as one of our own equivalents may.
pub fn read_implied(node: &Node, reading: &mut Reading<'_>) {
    let decoder = Decoder { trust: Trust::Likeness, rendering: None, reading };
    let reader = Reader::new(Some(node), None, String::new(), decoder);
    reader.kubelet.imply_start(String::new(), node.span(), reader.decoder.reading);
}

/// A list with no key is `args` if it starts with an option, and otherwise `command`.
pub fn read_bare_list(list: &Node, reading: &mut Reading<'_>) {
    let mut lists = [Some(list.clone()), None, None];
    if list.items().next().is_some_and(|first| first.string().starts_with('-')) {
        lists.swap(0, 1);
    }
    let decoder = Decoder { trust: Trust::Schema, rendering: None, reading };
    let mut reader = Reader::new(None, None, String::new(), decoder);
    reader.start("", list.span(), Role::Main, lists);
}

struct Reader<'a, 'b> {
    decoder: Decoder<'a, 'b>,
    kubelet: Kubelet,
    label: String,
    /// An error in `env`, which stops all of the container's commands.
    shared_refusal: Option<String>,
}

impl<'a, 'b> Reader<'a, 'b> {
    fn new(
        node: Option<&Node>,
        pod: Option<Pod>,
        label: String,
        mut decoder: Decoder<'a, 'b>,
    ) -> Self {
        let container = node.map(|node| decoder.container(node)).unwrap_or_default();
        let shared_refusal = decoder.reading.refusal.take();
        let kubelet = Kubelet::new(Container { pod, ..container }, decoder.reading);
        Self { decoder, kubelet, label, shared_refusal }
    }

    fn main(&mut self, node: &Node) {
        let strict = self.decoder.trust == Trust::Schema;
        let rendering = self.decoder.rendering;
        let inherited = |key| rendering?.defaults.as_ref()?.get(key);
        let field = |key| {
            node.get(key)
                .or_else(|| inherited(key))
                .filter(|value| !value.is_null() && (strict || values::is_words(value)))
        };
        let lists = ["command", "args", "extraArgs"].map(field);
        let has_start = strict && node.get("image").is_some() || self.decoder.program().is_some();
        if has_start || lists.iter().any(Option::is_some) {
            self.start("", node.span(), Role::Main, lists);
        } else {
            self.kubelet.imply_start(self.label.clone(), node.span(), self.decoder.reading);
        }
    }

    fn hook(&mut self, key: &Node, value: &Node) {
        if HOOKS.contains(&&*key.string()) {
            return self.handler(key, value, Role::Hook);
        }
        match misspelled_key::intended(&key.string(), &HOOKS) {
            None => self.decoder.impossible(key, value, "", "`lifecycle`"),
            intended => self.decoder.misspelled(key, intended, "`lifecycle`"),
        }
    }

    /// A probe or a hook, which runs a command if it has `exec`.
    fn handler(&mut self, key: &Node, handler: &Node, role: Role) {
        let name = key.string();
        if name != "exec" {
            for (key, value) in handler.own_entries() {
                let intended = misspelled_key::intended(&key.string(), &["exec"]);
                if intended.is_none() {
                    self.decoder.impossible(&key, &value, "exec", "A probe or a hook");
                }
                self.decoder.misspelled(&key, intended, "A probe or a hook");
                let message = "`command` belongs inside `exec`, so this one never runs.";
                self.decoder.misplaced(&key, "command", message);
            }
        }
        // A chart may put the `exec` round a `command` itself.
        let bare = (self.decoder.trust == Trust::Likeness).then(|| handler.clone());
        let Some(exec) = handler.get("exec").or(bare) else { return };
        for (key, _) in exec.own_entries() {
            let intended = slip(&key.string()).filter(|&key| key == "command");
            self.decoder.misspelled(&key, intended, "`exec`");
            let message =
                "`exec` has no `args`, so these never reach the program. Put them in `command`.";
            self.decoder.misplaced(&key, "args", message);
        }
        let is_set = |command: &Node| {
            command.items().next().is_some()
                || values::is_words(command)
                || self.decoder.trust == Trust::Schema && command.kind() == Kind::String
        };
        if let Some(command) = exec.get("command").filter(is_set) {
            self.start(&name, key.span().cover(handler.span()), role, [Some(command), None, None]);
        }
    }

    /// `key` holds a probe or a hook. The lists are `command`, `args` and a chart's `extraArgs`.
    fn start(&mut self, key: &str, span: Span, role: Role, lists: [Option<Node>; 3]) {
        let (name, key) = (format!("{} {key}", self.label).trim().to_owned(), key.to_owned());
        let command = match self.decoder.program() {
            Some(program) if role == Role::Main => program,
            _ => self.decoder.field(lists[0].as_ref(), "command"),
        };
        let mut args = self.decoder.field(lists[1].as_ref(), "args");
        if let [Some(_), None, Some(_)] = &lists {
            args = Field::fixed(vec![values::chart_arguments()]);
        }
        if lists[2].is_some() {
            args = later::joined(args, self.decoder.field(lists[2].as_ref(), "extraArgs"));
        }
        let reading = &mut *self.decoder.reading;
        let items: Vec<Node> = lists.iter().flatten().flat_map(Node::items).collect();
        let script = script::index_in(&[&command.words[..], &args.words].concat());
        for (index, item) in items.iter().enumerate() {
            yaml::check(item, script::use_of(index, script), reading);
        }
        let shown = script.and_then(|index| items.get(index)).or(lists.iter().flatten().next());
        let layer = shown.map(|node| ("YAML", node.account().to_owned()));
        let mut command =
            self.kubelet.start(Exec { name, span, role, key, command, args, layer }, reading);
        if self.decoder.trust == Trust::Likeness {
            command.add_layer_before_last("Assumed", values::ASSUMPTION);
        }
        reading.refuse_with(self.shared_refusal.clone());
        reading.add(command);
    }
}

/// Turns nodes into strings as Go's JSON decoder does.
pub struct Decoder<'a, 'b> {
    trust: Trust,
    rendering: Option<&'a Rendering<'a>>,
    reading: &'a mut Reading<'b>,
}

impl Decoder<'_, '_> {
    fn program(&self) -> Option<Field> {
        let words = &self.rendering?.program;
        (!words.is_empty()).then(|| Field::fixed(words.clone()))
    }

    fn filled(&mut self, text: Text) -> Text {
        match self.rendering {
            Some(rendering) => (rendering.fill)(&text, self.reading),
            None => text,
        }
    }

    fn container(&mut self, node: &Node) -> Container {
        let mut container = Container {
            open_env: node.get("envFrom").is_some_and(|from| !from.is_null() && from.raw() != "[]"),
            working_dir: node
                .get("workingDir")
                .filter(|directory| directory.kind() == Kind::String)
                .map(|directory| self.filled(directory.text())),
            env: Vec::new(),
            fields: keys::from_yaml(
                node,
                keys::wanted(DESCRIBED, self.reading.options),
                &mut |text| self.filled(text),
            ),
            pod: None,
            host: node
                .get("image")
                .map(|image| Host::of_image(self.filled(image.text()).as_str()))
                .unwrap_or_default(),
        };
        let defaults = self.rendering.and_then(|rendering| rendering.defaults.as_ref());
        container.open_env |=
            defaults.is_some_and(|it| it.get("env").or(it.get("envFrom")).is_some());
        let Some(env) = node.get("env").filter(|env| !env.is_null()) else { return container };
        container.open_env |= !env.is_list();
        self.reading.refuse_with(env.refusal());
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
                .map(|value| self.string(&value));
            let is_outside = value.as_ref().is_none_or(Text::is_empty)
                && entry.get("valueFrom").is_some_and(|from| !from.is_null());
            container.env.push((name, (!is_outside).then(|| value.unwrap_or_default())));
        }
        container
    }

    fn field(&mut self, list: Option<&Node>, key: &str) -> Field {
        list.map(|list| Field::yaml(list, self.words(list, key), Text::written)).unwrap_or_default()
    }

    fn words(&mut self, list: &Node, key: &str) -> Vec<Text> {
        self.reading.refuse_with(list.refusal());

        if list.is_list() {
            return list.items().map(|item| self.string(&item)).collect();
        }
        let text = list.text();
        if let Some(hole) = text.only_hole() {
            return vec![Text::hole(Hole::clone(hole).splitting())];
        }
        if list.style() != Style::Broken {
            later::not_a_list(self, list, key);
        }
        Vec::new()
    }

    pub fn not_a_list(&mut self, node: &Node, key: &str) {
        let message = format!(
            "`{key}` has to be a list, and this is {}. Kubernetes does not split a string into words.",
            node.kind().phrase()
        );
        let finding =
            wrong_value_type::RULE.error(node.span(), message).proposing(as_list(node, key));
        self.cannot_unmarshal(finding, node, "[]string");
    }

    fn string(&mut self, node: &Node) -> Text {
        if node.kind() == Kind::String {
            self.filled(node.text())
        } else {
            later::not_a_string(self, node)
        }
    }

    pub fn not_a_string(&mut self, node: &Node) -> Text {
        match node.kind() {
            Kind::Null => {
                let finding = yaml::not_a_string(node, "the program gets an empty argument");
                self.reading.report(finding.graded(Severity::Warning));
                return Text::new();
            }
            _ if self.trust == Trust::Likeness => return values::other_type(node, self.reading),
            _ => {
                let finding = colon::as_mapping(node).unwrap_or_else(|| {
                    yaml::not_a_string(node, "Kubernetes accepts only a string here")
                });
                self.cannot_unmarshal(finding, node, "string");
            }
        }
        node.text()
    }

    fn cannot_unmarshal(&mut self, finding: Finding, node: &Node, wanted: &str) {
        let found = match node.kind() {
            Kind::Number => "number",
            Kind::Bool => "bool",
            Kind::List => "array",
            Kind::Map => "object",
            _ => "string",
        };
        let error = match node.kind() {
            Kind::Invalid => "error converting YAML to JSON: json: unsupported value".to_owned(),
            _ => match go_field(node) {
                Some(field) => format!(
                    "json: cannot unmarshal {found} into Go struct field {field} of type {wanted}"
                ),
                None => format!("json: cannot unmarshal {found}"),
            },
        };
        self.reading.refuse(finding.printing(error));
    }

    fn misspelled(&mut self, key: &Node, intended: Option<&str>, owner: &str) {
        if let (Some(intended), Trust::Schema) = (intended, self.trust) {
            self.reading.report(
                misspelled_key::finding(&key.text(), intended, owner).printing(UNKNOWN_FIELD),
            );
        }
    }

    fn impossible(&mut self, key: &Node, value: &Node, keys: &str, owner: &str) {
        if self.trust == Trust::Schema
            && let Some(finding) = misspelled_key::impossible(key, value, keys, owner)
        {
            self.reading.report(finding.printing(UNKNOWN_FIELD));
        }
    }

    fn misplaced(&mut self, key: &Node, name: &str, message: &str) {
        if self.trust == Trust::Schema && key.string() == name {
            self.reading.report(misspelled_key::RULE.warning(key.span(), message));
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
