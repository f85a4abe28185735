//! Cluster API: the command lists of the kubeadm bootstrap provider.

mod clusterctl;
mod user_data;

use super::cloud_init::{self, Item, Listing};
use super::{Drafts, Likeness, Target, Tool, kubernetes};
use crate::command::{Job, Place, Reading};
use crate::rules::yaml::{self, Use};
use crate::rules::{misspelled_key, syntax_error};
use crate::syntax::yaml::{Kind, Loader, Node, Style, scan, write};
use crate::syntax::{Language, jinja};
use crate::text::{Hole, Text, limits};
use crate::toolkit::lower::{Account, lower};
use crate::tools::Signs;
use user_data::UserData;

pub static TOOL: Tool = Tool {
    id: "cluster-api",
    name: "Cluster API",
    language: Language::Yaml,
    evidence: "from Cluster API's source; its cloud-config checked against cloud-init 22.4",
    detect,
    signs: Signs {
        command_keys: "bootCommands preKubeadmCommands postKubeadmCommands",
        holds: "kubernetes",
        has_own_braces: true,
        ..Signs::NONE
    },
    read,
    targets: &[Target {
        format: "cluster-api",
        variant: "string",
        title: "Cluster API",
        card: "YAML",
        place: Place::Boot,
        write,
    }],
    rules: &[],
};

/// In the order in which they run.
const KEYS: [&str; 3] = ["bootCommands", "preKubeadmCommands", "postKubeadmCommands"];

/// Whether the text has a kubeadm command list, or a slip for one.
fn has_commands(text: &str) -> bool {
    let is_list = |line: scan::Line<'_>| {
        line.key.is_some_and(|key| KEYS.contains(&key) || slip(key).is_some())
    };
    (text.contains("dmCommand") || text.contains("ubeadmcommand") || text.contains("bootCommand"))
        && scan::lines(text).any(is_list)
        || text.contains("KubeadmCommands\":")
}

fn slip(key: &str) -> Option<&'static str> {
    misspelled_key::intended(key, &KEYS)
}

fn detect(text: &str) -> Likeness {
    if !has_commands(text)
        || !scan::starts_as_yaml(text)
        || scan::top_level(text, "runcmd").next().is_some()
    {
        Likeness::No
    } else if scan::has_key(text, "kind") {
        Likeness::Certain
    } else {
        Likeness::Likely
    }
}

fn read(document: &Text, reading: &mut Reading<'_>) {
    let text = document.as_str();
    if !has_commands(text) && !kubernetes::may_hold_commands(text) {
        return;
    }
    let first = reading.commands.len();
    let (template, refusal) =
        clusterctl::is_template(text).then(|| clusterctl::substitute(document, reading)).unzip();
    let origin = Origin {
        is_template: template.is_some(),
        is_v1alpha2: text.contains("cluster.x-k8s.io/v1alpha2"),
    };
    for root in yaml::parse(template.as_ref().unwrap_or(document), Loader::Kubectl, reading) {
        find_configs(&root, origin, reading);
        kubernetes::read_pods(&root, reading);
    }
    clusterctl::offer_variables(first, reading);
    if let Some(Some(error)) = refusal {
        for command in &mut reading.commands[first..] {
            command.refusal = Some(error.clone());
        }
    }
}

/// How the document reaches the bootstrap provider.
#[derive(Clone, Copy)]
struct Origin {
    is_template: bool,
    is_v1alpha2: bool,
}

fn find_configs(node: &Node, origin: Origin, reading: &mut Reading<'_>) {
    let entries = node.entries();
    if entries.iter().any(|(key, _)| KEYS.contains(&&*key.string())) {
        read_config(node, origin, reading);
    }
    for (key, value) in &entries {
        if value.is_list() {
            reading.report(misspelled_key::check(&key.text(), &KEYS, "A kubeadm config"));
        }
    }
    for inner in entries.into_iter().map(|(_, value)| value).chain(node.items()) {
        find_configs(&inner, origin, reading);
    }
}

fn read_config(config: &Node, origin: Origin, reading: &mut Reading<'_>) {
    let is_ignition = config.get("format").is_some_and(|format| format.string() == "ignition");
    let mut user_data = UserData { is_ignition, is_v1alpha2: origin.is_v1alpha2, failure: None };
    let (mut boot, mut run) = (Listing::cloud_init("bootcmd"), user_data.listing());
    for key in KEYS {
        let Some((name, list)) = config.entry(key).filter(|(_, list)| !list.is_null()) else {
            continue;
        };
        let listing = if key == KEYS[0] { &mut boot } else { &mut run };
        if is_ignition && key == KEYS[0] && list.items().next().is_some() {
            let finding = syntax_error::RULE
                .error(name.span(), "Ignition has no `bootCommands`, so the config is rejected.");
            let error = "Forbidden: not supported when spec.format is set to: \"ignition\"";
            reading.refuse(finding.printing(error));
        }
        if list.is_scalar() && list.text().only_hole().is_none() {
            listing.items.push(Item::new(key.to_owned(), &list));
            if list.style() != Style::Broken {
                let error = format!("{key} in body must be of type array");
                reading.refuse(cloud_init::not_a_list(key, &list).printing(error));
            }
        }
        listing.refusal = listing.refusal.take().or(reading.refusal.take());
        for (index, node) in list.items().take(limits::COMMANDS + 1).enumerate() {
            let mut item = Item::new(format!("{key} {}", index + 1), &node);
            if origin.is_template {
                item.command.add_layer(
                    "clusterctl",
                    "The file is a template: `${NAME}` is replaced, and `$$` becomes `$`.",
                );
            }
            item.command.add_layer("YAML", node.account());
            read_item(&node, &mut item, &user_data, reading);
            listing.items.push(item);
        }
    }
    user_data.render(boot.items.iter_mut().chain(&mut run.items).collect(), reading);
    user_data.read_files(config, reading);
    for listing in [boot, run] {
        if !origin.is_template {
            clusterctl::note_shell_variables(&listing.items, reading);
        }
        listing.finish(user_data.failure.clone(), reading);
    }
}

fn read_item(node: &Node, item: &mut Item, user_data: &UserData, reading: &mut Reading<'_>) {
    if node.kind() == Kind::String {
        yaml::check(node, Use::Script, reading);
        item.command.mender = Some(cloud_init::string_mender(node, false));
        return user_data.carry(node.text(), item);
    }
    let error = "Invalid value: the item must be of type string";
    reading
        .report(yaml::wrong_type(node, "Cluster API accepts only a string here").printing(error));
    item.command.refusal = Some(error.to_owned());
}

/// A job with holes is a clusterctl template, whose own dollars are doubled.
fn write(job: &Job) -> Drafts {
    let job = &lower(job, &[], Account::Root);
    let script = job.sh_script();
    if script.len() > 10_240 {
        return Err("a command may have at most 10,240 characters".to_owned());
    }
    let variable = |hole: &Hole| format!("${{{}}}", hole.name);
    let template = script.render(&|text| clusterctl::escape(&jinja::escape(text)), &variable);
    let mut drafts = vec![(false, jinja::escape(&script.with_placeholders())), (true, template)];
    if script.known().is_none() {
        drafts.reverse();
    }
    Ok(job.drafts(drafts.into_iter().map(|(is_template, item)| config(job, item, is_template))))
}

fn config(job: &Job, item: String, is_template: bool) -> String {
    let header = if is_template { clusterctl::HEADER } else { "" };
    let field = format!("postKubeadmCommands:\n{}", write::block_list(&[item], 2));
    if !job.whole {
        return [header, &field].concat();
    }
    format!(
        "{header}apiVersion: bootstrap.cluster.x-k8s.io/v1beta2\nkind: KubeadmConfig\nmetadata:\n  name: {}\nspec:\n{}",
        write::scalar(&job.slug("-")),
        write::indent(&field, 2)
    )
}
