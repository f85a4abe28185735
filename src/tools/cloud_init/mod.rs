//! cloud-init: `runcmd` and `bootcmd` in a cloud-config.

mod files;
mod header;
mod script;
mod template;
mod write;

pub(super) use files::read_files;
pub(super) use script::{Item, Listing, string_mender};
pub(super) use template::{render, report};

use super::{Likeness, Target, Tool};
use crate::command::{Finding, Place, Reading, Severity};
use crate::rules::yaml::{self, Use};
use crate::rules::{misspelled_key, wrong_value_type};
use crate::syntax::Language;

use crate::syntax::yaml::{Kind, Loader, Node, Style, scan};
use crate::text::{Text, limits};
use crate::tools::Signs;

pub static TOOL: Tool = Tool {
    id: "cloud-init",
    name: "cloud-init",
    language: Language::Yaml,
    evidence: "checked against cloud-init 22.4's loader, templater and script writer",
    detect,
    signs: Signs { command_keys: "runcmd bootcmd", has_own_braces: true, ..Signs::NONE },
    read,
    targets: &[
        DEFAULT,
        DEFAULT.variant("string", "cloud-init, string item", write::string_item),
        DEFAULT.variant("list", "cloud-init, list item", write::list_item),
    ],
    rules: &[],
};

/// In the order in which they run.
const KEYS: [&str; 2] = ["bootcmd", "runcmd"];

const DEFAULT: Target = Target {
    format: "cloud-init",
    variant: "auto",
    title: "cloud-init",
    card: "YAML",
    place: Place::Boot,
    write: write::simplest,
};

fn detect(text: &str) -> Likeness {
    let body =
        if template::is_jinja(text) { text.split_once('\n').unwrap_or_default().1 } else { text };
    let is_own = |key: &&str| scan::top_level(body, key).next().is_some();
    if body.trim_start().starts_with(header::HEADER) {
        Likeness::Certain
    } else if ["runcmd", "bootcmd", "write_files"].iter().any(is_own) && scan::starts_as_yaml(body)
    {
        Likeness::Likely
    } else if scan::first_bare_item(text).is_some_and(scan::is_command_line)
        || scan::lines(text)
            .next()
            .and_then(|line| line.key)
            .is_some_and(|key| misspelled_key::intended(key, &KEYS).is_some())
    {
        Likeness::Possible
    } else {
        Likeness::No
    }
}

fn read(document: &Text, reading: &mut Reading<'_>) {
    reading.report(header::check(document));
    let is_template = template::is_jinja(document.as_str());
    let rendered = is_template.then(|| {
        render(document, reading).map_err(|error| report(error, Severity::Error, reading))
    });
    let (text, failure) = match &rendered {
        Some(Ok(text)) => (text, None),
        Some(Err(error)) => (document, Some(error.clone())),
        None => (document, None),
    };

    // YAML never sees a template that fails, so only its commands are of interest.
    let roots = match failure {
        Some(_) => crate::syntax::yaml::parse(text, Loader::PyYaml).roots,
        None => yaml::parse(text, Loader::PyYaml, reading),
    };
    for list in roots.iter().filter(|root| root.is_list()) {
        read_list(KEYS[1], list, is_template, reading).finish(failure.clone(), reading);
    }
    for (key, value) in roots.iter().flat_map(Node::entries) {
        let name = key.string();
        if KEYS.contains(&&*name) {
            read_list(&name, &value, is_template, reading).finish(failure.clone(), reading);
        } else if name == "write_files" {
            read_files(&value, &mut |_, text, _| Some(text), reading);
        } else {
            let synonyms = "run cmd command commands";
            reading.report(misspelled_key::check_with_synonyms(
                &key.text(),
                &["runcmd", "bootcmd"],
                synonyms,
                "cloud-init",
            ));
        }
    }
}

fn read_list(key: &str, list: &Node, is_template: bool, reading: &mut Reading<'_>) -> Listing {
    let mut listing = Listing::cloud_init(key);
    if list.is_list() {
        for (index, node) in list.items().enumerate().filter(|(_, node)| !node.is_null()) {
            let mut item = Item::new(format!("{key} {}", index + 1), &node);
            if is_template {
                item.command.add_layer("Jinja", "The file is rendered first, so `{{ }}` and `{% %}` are read wherever they stand.");
            }
            item.command.add_layer("YAML", node.account());
            shellify(&node, &mut item, reading);
            listing.items.push(item);
            if listing.items.len() > limits::COMMANDS {
                break;
            }
        }
    } else if list.kind() == Kind::String && list.text().only_hole().is_none() || list.is_map() {
        listing.items.push(Item::new(key.to_owned(), list));
        if list.style() != Style::Broken {
            let error = format!(
                "Input to shellify was type '{}'. Expected list or tuple.",
                python_type(list)
            );
            reading.refuse(not_a_list(key, list).printing(error));
        }
    }
    listing.refusal = reading.refusal.take();
    listing
}

/// The error for a lone string in place of a list of commands.
pub(super) fn not_a_list(key: &str, node: &Node) -> Finding {
    let message =
        format!("`{key}` has to be a list of commands, and this is {}.", node.kind().phrase());
    let finding = wrong_value_type::RULE.error(node.span(), message);
    if !node.is_scalar() {
        return finding;
    }
    finding.fixed_by("make it a list", node.make_list(&[node.text().written()]))
}

/// Writes one item as cloud-init's `shellify` does.
fn shellify(node: &Node, item: &mut Item, reading: &mut Reading<'_>) {
    match node.kind() {
        Kind::String => {
            yaml::check(node, Use::Script, reading);
            item.line = node.text();
            item.command.mender = Some(string_mender(node, true));
        }
        Kind::List => script::list_item(node, item, reading),
        _ => {
            let finding = yaml::wrong_type(node, "cloud-init then runs none of the list");
            let error = format!(
                "Unable to shellify type '{}'. Expected list, string, tuple.",
                python_type(node)
            );
            reading.refuse(finding.printing(error));
        }
    }
}

fn python_type(node: &Node) -> &'static str {
    match node.kind() {
        Kind::Map => "dict",
        Kind::Bool => "bool",
        Kind::Date => "date",
        Kind::Number if node.raw().contains('.') => "float",
        Kind::Number => "int",
        _ => "str",
    }
}
