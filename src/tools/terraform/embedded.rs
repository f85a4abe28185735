//! What other arguments hold: documents for other readers, and commands that are not modelled.

use std::ops::Range;

use super::walk::{Unit, is_definition};
use super::words::Reader;
use crate::command::Embedded;
use crate::rules::not_modelled;
use crate::syntax::hcl::{Expr, Form};
use crate::syntax::yaml::{self, Loader};
use crate::text::{HOLE, Text, line_ranges};

/// Arguments and metadata keys whose script runs as a machine boots.
const BOOT_KEYS: [&str; 8] = [
    "user_data",
    "user_data_base64",
    "user-data",
    "userdata",
    "custom_data",
    "metadata_startup_script",
    "startup-script",
    "startup_script",
];
const COMMAND_KEYS: [&str; 6] =
    ["command", "commands", "entrypoint", "entryPoint", "runcmd", "bootcmd"];

impl<'a> Reader<'a, '_> {
    /// Looks through the value of `key`, which is written at `at`.
    pub fn survey(&mut self, unit: &Unit<'a>, key: &str, at: &Range<usize>, expr: &'a Expr<'a>) {
        if COMMAND_KEYS.contains(&key) && !is_definition(unit) {
            let message =
                format!("What becomes of this `{key}` is not modelled, so it is not read.");
            return self
                .eval
                .reading
                .findings
                .push(not_modelled::RULE.note(self.eval.span(at), message));
        }
        let is_part = key == "content" && unit.resource_type().ends_with("cloudinit_config");
        let boots = (is_part || BOOT_KEYS.contains(&key)) && !is_definition(unit);
        let source = self.eval.source(&expr.range);
        match &expr.form {
            Form::Template(template)
                if template.wrapped().is_none() && (boots || is_document(source)) =>
            {
                self.embed(unit, key, expr, boots);
            }
            Form::Object(entries) => {
                for (name, value) in entries {
                    self.survey(
                        unit,
                        self.eval.source(&name.range).trim_matches('"'),
                        &name.range,
                        value,
                    );
                }
            }
            Form::Call {
                name:
                    "base64encode" | "base64gzip" | "yamldecode" | "yamlencode" | "jsonencode" | "merge"
                    | "concat",
                arguments: inner,
                ..
            }
            | Form::Tuple(inner) => {
                inner.iter().for_each(|inner| self.survey(unit, key, at, inner))
            }
            Form::Conditional(parts) => {
                parts[1..].iter().for_each(|inner| self.survey(unit, key, at, inner))
            }
            // A document in a local is read there. Only its use shows that a script is one that runs.
            _ if boots && !is_document(self.eval.source(&self.eval.behind(expr).range)) => {
                self.embed(unit, key, expr, boots);
            }
            _ => {}
        }
    }

    fn embed(&mut self, unit: &Unit<'a>, key: &str, expr: &'a Expr<'a>, boots: bool) {
        let label = unit.label(&[key]);
        let span = self.eval.span(&expr.range);
        // A loop comes here on each turn, and the first stands for all.
        if !self.surveyed.insert(expr.range.start) {
            return;
        }
        let Some(text) = self.eval.evaluate(expr).text().cloned() else { return };
        let start = text.as_str().trim_start();
        let first_line = start.lines().next().unwrap_or_default();
        let format = if is_cloud_config(start) {
            "cloud-init"
        } else if is_manifest(start) && !start.starts_with("#!") {
            "kubernetes"
        } else if boots
            && text.as_str().starts_with("#!")
            && first_line.split(['/', ' ']).any(|word| word.trim_end().ends_with("sh"))
        {
            return self.eval.reading.embedded.push(Embedded { format: "shell", label, text });
        } else {
            return;
        };
        for document in documents(&text) {
            let is_sound = |text: &Text| {
                text.known().is_some() || yaml::parse(text, Loader::Kubectl).errors.is_empty()
            };
            let (whole, text) = match is_sound(&document) {
                true => (true, Some(document)),
                false => (false, Some(without_unknown_lines(&document)).filter(is_sound)),
            };
            if !whole {
                let message = "Values that are not in the text decide this document's structure, so commands may be missing.";
                self.eval.reading.findings.push(not_modelled::RULE.note(span, message));
            }
            self.eval.reading.embedded.extend(text.map(|text| Embedded {
                format,
                label: label.clone(),
                text,
            }));
        }
    }
}

fn is_cloud_config(text: &str) -> bool {
    text.starts_with("#cloud-config") || text.starts_with("## template: jinja")
}

fn is_manifest(text: &str) -> bool {
    text.contains("ontainers:") && text.lines().any(|line| line.starts_with("apiVersion:"))
}

/// Whether a string's source looks like a whole YAML document with commands.
fn is_document(source: &str) -> bool {
    let body = source.split_once('\n').filter(|_| source.starts_with("<<"));
    let body = body.map_or(source.trim_start_matches('"'), |(_, body)| body.trim_start());
    is_cloud_config(body) || body.contains("apiVersion:") && body.contains("ontainers:")
}

fn documents(stream: &Text) -> Vec<Text> {
    let source = stream.as_str();
    let is_manifests = !is_cloud_config(source.trim_start());
    let markers =
        line_ranges(source).filter(|line| is_manifests && source[line.clone()].trim_end() == "---");
    let mut start = 0;
    let ends = markers.map(|line| line.start).chain([source.len()]);
    ends.map(|end| stream.slice(std::mem::replace(&mut start, end)..end)).collect()
}

fn without_unknown_lines(text: &Text) -> Text {
    let mut kept = Text::new();
    for line in line_ranges(text.as_str()) {
        let content = text.as_str()[line.clone()].trim();
        if content.is_empty() || content.chars().any(|c| c != HOLE) {
            kept.push_slice(text, line);
        }
    }
    kept
}
