//! A job as a container's fields. Kubernetes has no variables, so holes become placeholders.

use crate::command::{Body, Draft, Fields, Job};
use crate::syntax::yaml::write;
use crate::text::{Hole, Set, Text};
use crate::toolkit::kubelet::{self, Object, Spelled, Syntax};
use crate::toolkit::{YamlStyle, script};
use crate::tools::Drafts;

/// Writes `key:` and an argv.
type ListStyle<'a> = &'a dyn Fn(&str, &[String]) -> String;

pub fn simplest(job: &Job) -> Drafts {
    container(job, &write::list_entry)
}

pub fn flow(job: &Job) -> Drafts {
    container(job, &|key, items| format!("{key}: {}\n", write::flow_list(items)))
}

pub fn block(job: &Job) -> Drafts {
    container(job, &|key, items| format!("{key}:\n{}", write::block_list(items, 2)))
}

/// The script as a `|` scalar. An argv that holds no script gains a shell, unless it follows the
/// image's ENTRYPOINT.
pub fn script(job: &Job) -> Drafts {
    let mut job = job.clone();
    let keeps_entrypoint = job.start.as_ref().is_some_and(|start| start.entrypoint.is_none());
    if script::index_in(&job.argv()).is_none() && !keeps_entrypoint {
        let (shell, text) = job.script();
        (job.body, job.start) = (Body::Script(shell, text), None);
    }
    let argv = job.argv();
    let script = script::index_in(&argv).map(|index| argv.len() - index);
    container(&job, &|key, items| {
        let spell = |(index, item): (usize, &String)| {
            let is_script = script == Some(items.len() - index) && item.contains(' ');
            let block = write::block_scalar(item, 2).filter(|_| is_script);
            format!("  - {}\n", block.unwrap_or_else(|| write::value(item, 2)))
        };
        format!("{key}:\n{}", items.iter().enumerate().map(spell).collect::<String>())
    })
}

fn container(job: &Job, argv: ListStyle<'_>) -> Drafts {
    let (spelled, draft) = kubelet::spell(job, Syntax::Plain)?;
    let strings = |key: &str, items: &[String]| {
        if kubelet::is_argv(key) { argv(key, items) } else { write::list_entry(key, items) }
    };
    let style = YamlStyle { spell: &Text::with_placeholders, strings: &strings };
    let text = match spelled {
        Spelled::Container(fields) => style.mapping(&fields),
        Spelled::File(objects) => {
            let documents =
                objects.into_iter().map(|object| style.mapping(document(object).entries()));
            documents.collect::<Vec<_>>().join("---\n")
        }
    };
    // A variable that a Secret holds has a default there, and a placeholder has none.
    let texts = job.texts();
    let holes = texts.iter().flat_map(Text::holes);
    let defaulted = holes.filter(|hole| job.defaults.contains_key(&hole.name));
    let placeholders: Set<String> = defaulted.map(Hole::placeholder).collect();
    let keeps_defaults = !placeholders.iter().any(|placeholder| text.contains(placeholder));
    Ok(vec![Draft { text, keeps_defaults, ..draft }])
}

fn document(Object { kind, metadata, spec, .. }: Object) -> Fields {
    Fields::map([
        ("apiVersion", Fields::string(kind.api_version())),
        ("kind", Fields::string(kind.name())),
        ("metadata", metadata),
        ("spec", spec),
    ])
}
