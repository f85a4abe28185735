//! What runs: the list of commands, the selected one's process tree, and the account of its layers.

use super::chips::Chips;
use super::widgets::{
    bar, button, clipped, code, copy_button, count, paragraph, prose, region, severity_mark,
    show_more,
};
use super::{Part, same_result};
use crate::process::{Context, Kind, Link, Process};
use crate::report::Traced;
use crate::share::json;
use crate::text::{Lines, Text};
use crate::web::light::{PROCESSES, Surface};
use crate::web::state::{Action, Progress, State};
use crate::web::tag::{Tag, div, span, tag};

/// Commands that are listed at a time.
const COMMANDS_SHOWN: usize = 12;
const LABEL_BYTES: usize = 60;
/// Settings or redirections that are shown for one process.
const DETAILS_SHOWN: usize = 40;

pub static RUNS: Part =
    Part { view: runs, unchanged: |a, b| same_result(a, b) && a.light == b.light };

fn runs(state: &State) -> Tag {
    let traced = state.selection.traced();
    let selection = state.selection.clone();
    let as_json = move || {
        let lines = Lines::new(&selection.report().input);
        selection.traced().map(|traced| json::command(traced, &lines)).unwrap_or_default()
    };
    let bar = bar("h2", "What runs")
        .child(span("aside", &headline(state)))
        .maybe(traced.map(|_| copy_button("Copy as JSON", Box::new(as_json))));
    let body = match traced {
        Some(traced) => div("scroll").child(tree(state, traced)).child(layers(traced)),
        None => div("scroll").child(paragraph("empty", &absence(state))),
    };
    region("runs", "What runs")
        .state("aria-busy", !state.is_current())
        .child(bar)
        .maybe(commands(state))
        .child(body.attr("tabindex", "0"))
}

fn headline(state: &State) -> String {
    if matches!(state.progress, Progress::Reading(_)) {
        return "Reading…".to_owned();
    }
    let Some(traced) = state.selection.traced() else { return String::new() };
    let (tool, place) = (traced.tool.name, traced.command.place.phrase());
    match (traced.argv(), traced.processes.len()) {
        (None, _) => format!("{tool} runs nothing"),
        _ if traced.is_typed() => "As if typed into bash".to_owned(),
        (Some(argv), 1) => {
            format!("execve gets {}, {place}", count(argv.len(), "argument"))
        }
        (_, turns) => format!("execve is called {turns} times, {place}"),
    }
}

/// Why there is no command to show.
fn absence(state: &State) -> String {
    let report = state.selection.report();
    match &report.refusal {
        _ if !state.is_current() => String::new(),
        Some(refusal) => refusal.clone(),
        None if report.input.trim().is_empty() => {
            "Paste a command or drop a file, and its arguments appear here.".to_owned()
        }
        None if !report.findings.is_empty() => {
            "No command could be read. The findings say why.".to_owned()
        }
        None => format!("Read as {}, this text holds no command.", report.format.name),
    }
}

/// The page of commands that the selected one is on.
fn commands(state: &State) -> Option<Tag> {
    let selection = &state.selection;
    let all = &selection.report().commands;
    if all.len() < 2 {
        return None;
    }
    let first = selection.command / COMMANDS_SHOWN * COMMANDS_SHOWN;
    let end = all.len().min(first + COMMANDS_SHOWN);
    let mut list = div("commands").attr("role", "group").attr("aria-label", "Found in this text");
    if first > 0 {
        list.add(button("small", &format!("‹ {first} before"), Action::Select(first - 1)).key("<"));
    }
    for (index, Traced { command, .. }) in (first..).zip(&all[first..end]) {
        let label = format!("{}. {}", index + 1, clipped(&command.label, LABEL_BYTES));
        let entry = button("small", &label, Action::Select(index))
            .key(&index.to_string())
            .state("aria-pressed", index == selection.command);
        list.add(entry.maybe(selection.outcome.severity_of(index).map(severity_mark)));
    }
    if end < all.len() {
        list.add(
            button("small", &format!("{} more ›", all.len() - end), Action::Select(end)).key(">"),
        );
    }
    Some(list)
}

fn tree(state: &State, traced: &Traced) -> Tag {
    let chips = Chips::new(Surface::Input, state.lit(Surface::Input), state.pages);
    let room = PROCESSES * state.pages;
    let mut tree =
        Tree { chips, drawn: 0, room, script: traced.script().filter(|_| !traced.is_typed()) };
    let refusal = traced.command.refusal.as_ref().map(|refusal| {
        tag("p", "refusal").text(traced.tool.name).text(" refuses it: ").child(code(refusal))
    });
    let roots = tree.siblings(div(""), &traced.processes, &Context::default());
    div("tree").maybe(refusal).child(roots).maybe(show_more(tree.chips.cut))
}

struct Tree {
    chips: Chips,
    drawn: usize,
    room: usize,
    /// The script that the first process reads, until it is drawn.
    script: Option<Text>,
}

impl Tree {
    fn siblings(&mut self, mut parent: Tag, processes: &[Process], outer: &Context) -> Tag {
        for process in processes {
            if self.drawn == self.room {
                self.chips.cut = true;
                break;
            }
            parent.add(self.process(process, outer));
        }
        parent
    }

    fn process(&mut self, process: &Process, outer: &Context) -> Tag {
        let row = self.row(process, outer);
        let script = self.script.take().map(|script| self.chips.script(&script));
        let inside = process.note.is_some() || !process.children.is_empty() || script.is_some();
        let children = inside.then(|| {
            let group =
                div(if process.boundary.is_some() { "children beyond" } else { "children" })
                    .maybe(process.boundary.map(|boundary| paragraph("boundary", boundary)))
                    .maybe(script);
            // A note on where the shell stops belongs at that point.
            let stop = process.children.iter().position(|child| child.unreached).unwrap_or(0);
            let (before, after) = process.children.split_at(stop);
            let note = process.note.as_ref().map(|note| paragraph("aside", note));
            let group = self.siblings(group, before, &process.context).maybe(note);
            self.siblings(group, after, &process.context)
        });
        div("").child(row).maybe(children)
    }

    fn row(&mut self, process: &Process, outer: &Context) -> Tag {
        let mut details = div("details");
        for redirect in process.redirects.iter().take(DETAILS_SHOWN) {
            let operator = redirect.operator.written() + " ";
            details.add(self.detail(&operator, &redirect.target));
        }
        let Context { env, cwd, .. } = &*process.context;
        let same = |a: &Text, b: &Text| a.as_str() == b.as_str();
        for (name, value) in env.iter().take(DETAILS_SHOWN) {
            if !outer.env.iter().any(|known| known.0 == *name && same(&known.1, value)) {
                details.add(self.detail(&clipped(&[name, "="].concat(), LABEL_BYTES), value));
            }
        }
        if let Some(cwd) = cwd.as_ref().filter(|a| !outer.cwd.as_ref().is_some_and(|b| same(a, b)))
        {
            details.add(self.detail("in ", cwd));
        }
        let labels = [
            (process.kind == Kind::Builtin, "builtin"),
            (process.kind == Kind::Function, "function"),
            (process.conditional && !process.unreached, "if reached"),
            (process.unreached, "never reached"),
        ];
        for (_, label) in labels.into_iter().filter(|(applies, _)| *applies) {
            details.add(span("label", label));
        }
        self.drawn += 1;
        let argv = self.chips.argv(&process.argv, self.drawn - 1);
        let quiet = process.unreached || process.kind == Kind::Builtin;
        div(if quiet { "row quiet" } else { "row" })
            .maybe(joint(process.link))
            .child(div("words").child(argv).child(details))
    }

    fn detail(&mut self, prefix: &str, value: &Text) -> Tag {
        self.chips.spell(tag("code", "").child(tag("b", "").text(prefix)), value)
    }
}

fn joint(link: Link) -> Option<Tag> {
    let (sign, meaning) = match link {
        Link::Then => return None,
        Link::Pipe => ("|", "reads the output of the one before"),
        Link::And => ("&&", "if the one before succeeds"),
        Link::Or => ("||", "if the one before fails"),
        Link::Substitution => ("$()", "its output becomes part of the one before"),
    };
    Some(span("joint", sign).attr("title", meaning))
}

fn layers(traced: &Traced) -> Tag {
    let mut account = tag("dl", "layers");
    for layer in traced.layers() {
        let name = tag("dt", "").text(layer.name);
        account.add(div("").child(name).child(prose(tag("dd", ""), &layer.account)));
    }
    let evidence = format!("{}: {}.", traced.tool.name, traced.tool.evidence);
    div("account").child(account).child(paragraph("evidence", &evidence))
}
