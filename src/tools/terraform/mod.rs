//! Terraform: provisioners, containers, and the documents that heredocs hold.

mod cloud;
mod container;
mod docker;
mod embedded;
mod fields;
mod local_mender;
mod pod;
mod provisioner;
mod references;
mod unit;
mod walk;
mod write;

use super::{Likeness, Target, Tool};
use crate::command::{Place, Reading};
use crate::syntax::Language;
use crate::syntax::hcl::{self, is_identifier};
use crate::text::{Text, listed};
use crate::toolkit::Turns;
use crate::toolkit::hcl::Product;
use crate::toolkit::hcl::scan::{argument_name, block_kind, statements};
use crate::toolkit::hcl::words::Reader;
use crate::tools::Signs;

pub static TOOL: Tool = Tool {
    id: "terraform",
    name: "Terraform",
    language: Language::Hcl,
    evidence: "checked against Terraform 1.15; containers from their providers' source",
    detect,
    signs: Signs {
        extensions: "tf tofu",
        command_lines: &["provisioner \"local-exec\"", "provisioner \"remote-exec\""],
        has_own_braces: true,
        ..Signs::NONE
    },
    read,
    targets: &[
        DEFAULT,
        Target {
            format: "terraform-kubernetes",
            place: Place::Container,
            ..DEFAULT.variant("container", "Terraform container", container::write)
        },
        Target {
            place: Place::Remote,
            ..DEFAULT.variant("remote-exec", "Terraform remote-exec", write::remote_exec)
        },
        DEFAULT.variant("quoted", "Terraform quoted string", write::quoted),
    ],
    rules: &[&provisioner::INLINE_IS_LINES],
};

const DEFAULT: Target = Target {
    format: "terraform",
    variant: "local-exec",
    title: "Terraform local-exec",
    card: "HCL heredoc",
    place: Place::TerraformHost,
    write: write::local_exec,
};

/// The blocks that a file is made of.
const TOP_LEVEL: &str = "resource data module variable output provider locals terraform";

fn detect(text: &str) -> Likeness {
    const KEYS: &str = "command args inline interpreter user_data container_definitions manifest";
    let mut lines = statements(text);
    let Some(first) = lines.next().filter(|_| !text.starts_with("#!")) else { return Likeness::No };
    let opens_heredoc = |text: &str| {
        text.rsplit_once("<<")
            .is_some_and(|(_, marker)| is_identifier(marker.trim_start_matches('-')))
    };
    if (first.starts_with("<<") || first.starts_with("[\"")) && opens_heredoc(first) {
        return Likeness::Certain;
    }
    if block_kind(first).is_none() && argument_name(first).is_none() {
        return Likeness::No;
    }
    let mut likeness = Likeness::No;
    for line in [first].into_iter().chain(lines) {
        match block_kind(line) {
            // Nomad and Docker Bake share the syntax, and have variables of their own.
            Some("job" | "target") if line.contains('"') => return Likeness::No,
            Some("resource" | "provisioner") if line.contains('"') => return Likeness::Certain,
            Some(kind) if listed(TOP_LEVEL, kind) => likeness = Likeness::Likely,
            _ => {}
        }
        let is_own = |name: &str| listed(KEYS, name);
        if likeness == Likeness::No && line.split('{').filter_map(argument_name).any(is_own) {
            likeness = Likeness::Likely;
        }
    }
    likeness
}

fn read(text: &Text, reading: &mut Reading<'_>) {
    let document = hcl::parse(text.as_str());
    let mut reader = Reader::open(Product::Terraform, text, &document, reading);
    reader.report_syntax(&document, TOP_LEVEL);
    reader.file(&document);

    let mut turns = Turns::default();
    for command in std::mem::take(&mut reading.commands) {
        // The containers that one `for` expression makes differ only in their names.
        turns.add((command.span, command.role, command.name.clone()), command);
    }
    turns.finish(|(span, ..)| span.start, reading);
}
