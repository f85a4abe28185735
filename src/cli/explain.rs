//! `argvlens explain`, as text.

use super::diagnostic::Diagnostics;
use crate::process::{Kind, Link, Process};
use crate::report::{Report, Traced};
use crate::share::{json, visible};
use crate::text::{Lines, Text};

pub fn text(report: &Report, name: &str) -> String {
    let mut page = Page::default();
    page.heading(report);
    let lines = Lines::new(&report.input);
    for (number, traced) in (1..).zip(&report.commands) {
        let command = &traced.command;
        let label = if command.label.is_empty() { traced.tool.name } else { &command.label };
        let (line, place) = (lines.line(command.span.start), command.place.phrase());
        page.section(&format!("{number}. {label} (line {line}), run {place}"));
        page.command(traced);
    }
    if report.commands.is_empty() {
        page.section("No command was found.");
    }
    page.values(report);
    let diagnostics = Diagnostics::new(report, name);
    for finding in &report.findings {
        page.0 += &format!("\n{}\n", diagnostics.render(finding));
    }
    page.0
}

/// Every line passes through [`Page::line`], so none holds a raw control character.
#[derive(Default)]
struct Page(String);

impl Page {
    fn line(&mut self, depth: usize, text: &str) {
        self.0 += &format!("{}{}\n", "  ".repeat(depth), visible(text));
    }

    fn section(&mut self, title: &str) {
        self.0.push('\n');
        self.line(0, title);
    }

    fn heading(&mut self, report: &Report) {
        self.line(0, &format!("Read as {} ({})", report.format.name, report.format.evidence));
        if !report.alternatives.is_empty() {
            let ids: Vec<&str> = report.alternatives.iter().map(|tool| tool.id).collect();
            self.line(0, &format!("It also fits {}; choose with --from", ids.join(", ")));
        }
        if !report.set_aside.is_empty() {
            self.line(0, &format!("Set aside: {}", report.set_aside.join("; ")));
        }
    }

    fn command(&mut self, traced: &Traced) {
        if let Some(refusal) = &traced.command.refusal {
            self.line(1, &format!("{} refuses it: {refusal}", traced.tool.name));
        }
        if let Some(argv) = traced.argv() {
            self.line(1, "Executes");
            for (index, word) in argv.iter().enumerate() {
                self.line(2, &format!("[{index}] {}", argument(word)));
            }
        }
        if let Some(script) = traced.script() {
            self.line(1, "With the script");
            script.written().split_terminator('\n').for_each(|line| self.line(2, line));
        }
        match &traced.processes[..] {
            [root] if root.children.is_empty() && root.note.is_none() => {}
            [] => {}
            roots => {
                self.line(1, "Starts");
                match roots {
                    [root] => self.children(root, 2),
                    _ => roots.iter().for_each(|root| self.process(root, 2)),
                }
            }
        }
        let layers = traced.layers();
        if !layers.is_empty() {
            self.line(1, "Layer by layer");
        }
        for layer in layers {
            self.line(2, &format!("{}: {}", layer.name, layer.account));
        }
    }

    fn process(&mut self, process: &Process, depth: usize) {
        let link = match process.link {
            Link::Then => "",
            Link::Pipe => "| ",
            Link::And => "&& ",
            Link::Or => "|| ",
            Link::Substitution => "$( ) ",
        };
        let mut line = format!("{link}{}", json::argv(&process.argv));
        for redirect in &process.redirects {
            line += &format!(" {} {}", redirect.operator.written(), argument(&redirect.target));
        }
        line += match process.kind {
            Kind::Program => "",
            Kind::Builtin => " (builtin)",
            Kind::Function => " (function)",
        };
        line += if process.conditional { " (may not run)" } else { "" };
        self.line(depth, &line);
        self.children(process, depth + 1);
    }

    fn children(&mut self, parent: &Process, depth: usize) {
        if let Some(note) = &parent.note {
            self.line(depth, note);
        }
        if let Some(boundary) = parent.boundary.filter(|_| !parent.children.is_empty()) {
            self.line(depth, &format!("{boundary}:"));
        }
        parent.children.iter().for_each(|child| self.process(child, depth));
    }

    fn values(&mut self, report: &Report) {
        if !report.variables.is_empty() {
            self.section("Values (give one with --set NAME=VALUE)");
        }
        for variable in &report.variables {
            let state = match report.options.values.get(&variable.name) {
                Some(value) => format!("set to {}", json::string(value)),
                None => variable.assumption.unwrap_or("unknown").to_owned(),
            };
            self.line(1, &format!("{}, in {}: {state}", variable.name, variable.written));
        }
    }
}

/// Bare, so that every quote and backslash shown is one that the program receives.
fn argument(word: &Text) -> String {
    let written = word.written();
    let inner = written.trim_matches(' ');
    let (before, after) = written.split_once(inner).unwrap_or_default();
    let shown = format!("{}{inner}{}", "␣".repeat(before.len()), "␣".repeat(after.len()));
    match word.known() {
        Some("") => "(empty)".to_owned(),
        Some(_) => shown,
        None => format!("{shown}  (unknown)"),
    }
}
