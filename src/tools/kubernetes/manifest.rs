//! Finding the containers in a manifest, a custom resource, a chart's values or a fragment.

use std::rc::Rc;

use super::container::{self, PROBES, Trust};

use super::workflow::Workflow;
use super::{inspect, later, values};
use crate::command::{Reading, Workload};
use crate::rules::misspelled_key;
use crate::syntax::yaml::{Node, Style, scan};
use crate::text::listed;
use crate::toolkit::docker::keys;
use crate::toolkit::kubelet::{DESCRIBED, Pod};

const LISTS: [&str; 3] = ["containers", "initContainers", "ephemeralContainers"];
const WORKLOADS: &str =
    "Pod PodTemplate Deployment ReplicaSet StatefulSet DaemonSet Job CronJob ReplicationController";

/// A quick test, so that most documents of a large stream are never parsed.
pub fn may_hold_commands(text: &str) -> bool {
    const SIGNS: [&str; 8] =
        ["script:", "ontainer", "mand", "args", "Args", "Prob", "exec", "#cloud-config"];
    let is_schema = || scan::top_level(text, "kind").next() == Some("CustomResourceDefinition");
    (SIGNS.iter().any(|sign| text.contains(sign)) || inspect::is_config(text)) && !is_schema()
}

/// Reads every container under `root`.
pub fn read_pods(root: &Node, reading: &mut Reading<'_>) {
    let is_excerpt = root.get("apiVersion").is_none();
    let is_values = is_excerpt && values::is_values(root.source().as_str());
    let workflow = if is_excerpt && !is_values { Workflow::of_excerpt(root) } else { None };
    walk(root, &Context { workflow: workflow.as_ref(), is_values, ..Context::default() }, reading);
}

#[derive(Clone, Copy, Default)]
struct Context<'a> {
    /// The name of the nearest object, or in a values file of the nearest key.
    owner: &'a str,
    /// Mappings above this node.
    depth: usize,
    in_manifest: bool,
    /// Its kind is built in, so its schema is known.
    in_workload: bool,
    is_scheduled: bool,
    /// The nearest object, with its kind.
    object: Option<(&'a Node, &'a Node)>,
    workflow: Option<&'a Workflow>,
    /// It is plainly a chart's values, so its root is no container.
    is_values: bool,
    /// Outside a manifest, the nearest mapping that sets variables.
    variables: Option<&'a Node>,
}

fn walk(node: &Node, outer: &Context<'_>, reading: &mut Reading<'_>) {
    node.items().filter(|item| !item.is_scalar()).for_each(|item| walk(&item, outer, reading));
    if !node.is_map() {
        return;
    }
    let entries = node.entries();
    let get = |name: &str| entries.iter().find(|(key, _)| key.spells(name)).map(|(_, value)| value);
    let name =
        get("metadata").and_then(|metadata| metadata.get("name")).map(|name| name.text().written());
    let mut context = Context { owner: name.as_deref().unwrap_or(outer.owner), ..*outer };
    if let Some(kind) =
        get("kind").filter(|_| get("metadata").or(get("apiVersion")).or(get("spec")).is_some())
    {
        context.in_manifest = true;
        context.in_workload = listed(WORKLOADS, &kind.string());
        context.is_scheduled = kind.spells("CronJob");
        context.object = Some((node, kind));
    }

    let workflow = get("apiVersion").and_then(|_| Workflow::of_resource(node));
    context.workflow = workflow.as_ref().or(outer.workflow);
    if let Some(workflow) = context.workflow
        && later::read_step(workflow, node, context.owner, context.depth == 0, reading)
    {
        return;
    }
    if !context.in_manifest && values::has_variables(&entries) {
        context.variables = Some(node);
    }
    if get("Cmd").or(get("Entrypoint")).is_some() && !context.in_manifest {
        return later::read_inspected(node, reading);
    }
    if !context.in_workload
        && let Some(trust) = container::recognise(
            &entries,
            context.depth == 0 && !context.is_values,
            context.in_manifest,
        )
    {
        container::read(node, context.owner, trust, None, reading);
    }
    context.depth += 1;
    let has_containers = get("containers").is_some_and(Node::is_list);
    let pod = has_containers.then(|| pod_of(node, &context, reading));
    for (key, value) in &entries {
        visit(key, value, &context, pod.as_ref(), reading);
    }
}

fn pod_of(spec: &Node, context: &Context<'_>, reading: &Reading<'_>) -> Pod {
    let count = |key| spec.get(key).map_or(0, |list| list.items().count());
    let wanted = keys::wanted(DESCRIBED, reading.options);
    let workload = |(object, kind): (&Node, &Node)| {
        let fields = keys::from_yaml(object, keys::ALL, &mut |text| text);
        Rc::new(Workload { kind: kind.string().into_owned(), fields })
    };
    Pod {
        spec: Rc::new(keys::from_yaml(spec, wanted, &mut |text| text)),
        span: spec.span(),
        size: Some(LISTS.into_iter().map(count).sum()),
        is_shared: count("containers") > 1,
        is_init: false,
        is_scheduled: context.is_scheduled,
        workload: if wanted == keys::ALL { context.object.map(workload) } else { None },
    }
}

fn visit(
    key: &Node,
    value: &Node,
    context: &Context<'_>,
    pod: Option<&Pod>,
    reading: &mut Reading<'_>,
) {
    let name = key.string();
    let holds_containers = || value.items().any(|item| item.get("image").is_some());
    if value.is_scalar() {
        embedded(&name, value, reading);
    } else if !context.in_manifest
        && !PROBES.contains(&&*name)
        && let Some(command) = values::probe_command(context.owner, &name, value)
    {
        container::read_probe(key, command, context.owner, context.variables, reading);
    } else if context.is_values && name == "extraArgs" {
        reading.report(values::note_options(key, value));
    } else if LISTS.contains(&&*name) && value.is_list() {
        for item in value.items().filter(Node::is_map) {
            let pod = pod.map(|pod| Pod { is_init: name == "initContainers", ..pod.clone() });
            container::read(&item, context.owner, Trust::Schema, pod, reading);
        }
    } else if context.in_workload
        && let Some(intended) =
            misspelled_key::intended(&name, &LISTS).filter(|_| holds_containers())
    {
        reading.report(misspelled_key::finding(&key.text(), intended, "A pod spec"));
    } else if context.in_workload
        && pod.is_some()
        && (container::is_command_key(&name) || PROBES.contains(&&*name))
    {
        let message = format!(
            "`{name}` is a container's key, and here it is the pod's, so it never runs. Indent it under a container."
        );
        reading.report(misspelled_key::RULE.warning(key.span(), message));
    } else if !container::is_command_key(&name)
        && !PROBES.contains(&&*name)
        && !listed("managedFields ContainerConfig", &name)
    {
        let is_structure = context.in_manifest || matches!(&*name, "spec" | "template");
        walk(
            value,
            &Context { owner: if is_structure { context.owner } else { &name }, ..*context },
            reading,
        );
    }
}

/// User data in a Secret or an annotation, or the manifests of an add-on in a ConfigMap.
fn embedded(key: &str, value: &Node, reading: &mut Reading<'_>) {
    let is_long = matches!(value.style(), Style::Literal | Style::Folded | Style::Double);
    if !is_long || !value.raw().contains("#cloud-config") && !value.raw().contains("apiVersion:") {
        return;
    }
    let whole = value.text();

    if ["#cloud-config", "## template:"].iter().any(|header| whole.as_str().starts_with(header)) {
        return reading.embed("cloud-init", key, whole);
    }
    let ends = whole.as_str().match_indices("\n---").map(|(at, _)| at + 1).chain([whole.len()]);
    let mut start = 0;
    for end in ends {
        let document = &whole.as_str()[start..end];
        // A Go template is not YAML until something renders it.
        if scan::top_level(document, "kind").next().is_some()
            && scan::starts_as_yaml(document)
            && !document.contains("{{")
        {
            reading.embed("kubernetes", key, whole.slice(start..end));
        }
        start = end;
    }
}
