//! A job as a service's fields. A hole becomes a variable of the host's environment.

use super::interpolation::escape;
use super::splitter;
use crate::command::{Body, Job, Shell};
use crate::syntax::yaml::write;
use crate::text::{Stage, Text};
use crate::tools::Drafts;
use crate::tools::kubernetes::kubelet::is_image_default;

/// A string where its words need no quotes, and otherwise a list.
pub fn simplest(job: &Job) -> Drafts {
    let is_bare = |word: &Text| word.known().is_some_and(|word| splitter::quote(word) == word);
    if words(job).iter().all(is_bare) { string(job) } else { list(job) }
}

pub fn list(job: &Job) -> Drafts {
    let items: Vec<String> = words(job).iter().map(spelled).collect();
    service(job, write::list_entry("command", &items))
}

pub fn string(job: &Job) -> Drafts {
    let quote = |word: &Text| match word.known() {
        Some(_) => splitter::quote(&spelled(word)),
        None => format!("\"{}\"", splitter::in_double_quotes(&spelled(word))),
    };
    let line = words(job).iter().map(quote).collect::<Vec<_>>().join(" ");
    service(job, format!("command: {}\n", write::value(&line, 0)))
}

pub fn health_check(job: &Job) -> Drafts {
    let test = match &job.body {
        Body::Script(Shell::Sh, script) => vec!["CMD-SHELL".to_owned(), spelled(script)],
        _ => ["CMD".to_owned()].into_iter().chain(job.argv().iter().map(spelled)).collect(),
    };
    service(job, format!("healthcheck:\n{}", write::indent(&write::list_entry("test", &test), 2)))
}

/// The argv, without what the image supplies.
fn words(job: &Job) -> Vec<Text> {
    let mut argv = job.argv();
    argv.retain(|word| !is_image_default(word, "entrypoint") && !is_image_default(word, "cmd"));
    argv
}

fn spelled(text: &Text) -> String {
    text.render(&escape, &|hole| format!("${{{}}}", hole.name))
}

fn service(job: &Job, mut fields: String) -> Drafts {
    if words(job).is_empty() {
        return Err("it runs the image's own command, so there is nothing to write".to_owned());
    }
    fields += if job.env.is_empty() { "" } else { "environment:\n" };
    for (name, value) in &job.env {
        let is_outside = value
            .only_hole()
            .is_some_and(|hole| hole.stage == Stage::Environment && hole.name == *name);
        let value = if is_outside {
            String::new()
        } else {
            format!(" {}", write::value(&spelled(value), 2))
        };
        fields += &format!("  {}:{value}\n", write::scalar(name));
    }
    if let Some(cwd) = &job.cwd {
        fields += &format!("working_dir: {}\n", write::scalar(&spelled(cwd)));
    }
    let file = || {
        format!(
            "services:\n  {}:\n    image: debian\n{}",
            write::scalar(&job.slug("-")),
            write::indent(&fields, 4)
        )
    };
    Ok(vec![if job.whole { file() } else { fields }])
}
