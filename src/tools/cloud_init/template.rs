//! The Jinja that cloud-init runs over a whole file.

use crate::command::{Finding, Fix, Reading, Severity};
use crate::rules::{limit, syntax_error, template_delimiter_clash};
use crate::syntax::jinja::{self, Cause, Settings, Value};
use crate::text::{Hole, Names, Text, limits};

pub fn is_jinja(text: &str) -> bool {
    text.get(..18).is_some_and(|start| start.eq_ignore_ascii_case("## template: jinja"))
}

pub fn render(template: &Text, reading: &mut Reading<'_>) -> Result<Text, jinja::Error> {
    let mut scope = InstanceData { reading, steps: limits::EXPANSION_STEPS };
    jinja::render(template, Settings::CLOUD_INIT, &mut scope)
}

/// Adds the finding for Jinja's error, and returns what cloud-init would log.
pub fn report(error: jinja::Error, severity: Severity, reading: &mut Reading<'_>) -> String {
    let printed = format!("jinja2.exceptions.TemplateSyntaxError: {}", error.message);
    let finding = match error.cause {
        Cause::Limit => {
            reading.findings.push(limit::exceeded(
                error.span,
                limits::NESTING,
                "levels of nesting",
            ));
            return "the template is past a limit".to_owned();
        }
        Cause::Syntax => syntax_error::RULE.error(
            error.span,
            format!(
                "cloud-init renders this with Jinja, which rejects it: {}. No command runs.",
                error.message
            ),
        ),
        Cause::Clash { written, edits } => {
            let message = format!(
                "Jinja reads `{written}` as its own syntax, whatever quotes surround it. The user data does not render, and no command in it runs."
            );
            template_delimiter_clash::RULE
                .error(error.span, message)
                .proposing(Fix::new("wrap it in {% raw %}", [edits]))
        }
    };
    reading.findings.push(Finding { severity, ..finding.printing(&printed) });
    printed
}

/// Every name comes from the machine's metadata, which the paste does not give.
struct InstanceData<'a, 'b> {
    reading: &'a mut Reading<'b>,
    steps: usize,
}

impl jinja::Scope for InstanceData<'_, '_> {
    fn variable(&mut self, _: &str) -> Value {
        Value::Unset
    }

    fn given(&self, name: &str) -> Option<&str> {
        self.reading.options.values.get(name).map(String::as_str)
    }

    fn offer(&mut self, hole: &Hole, assumption: Option<&'static str>) {
        self.reading.ask(hole, assumption);
    }

    fn names(&mut self) -> &mut Names {
        &mut self.reading.names
    }

    fn steps(&mut self) -> &mut usize {
        &mut self.steps
    }
}
