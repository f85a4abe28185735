//! A file that Helm, Jinja or ERB has yet to render. What an action prints becomes a hole, each
//! loop turns once, and each condition is taken as true until [`branches`] tries the others.

mod action;
mod branches;
mod chart;
mod terraform;

use std::ops::Range;

use super::lines::{BLANKS, Line, Strings, code, holds, lines, outside_strings};
use super::{Peeling, later};
use crate::deferred;
use crate::deferred::Deferred;
use crate::syntax::shell::name_length;
use crate::text::{Hole, Set, Stage, Text, listed};
use crate::tools::Likeness;
pub use action::Engine;
use action::{Action, Role};

/// Keys whose value is a list of arguments or commands.
const LISTS: &str = "command args extraArgs entrypoint runcmd bootcmd preKubeadmCommands \
    postKubeadmCommands";
/// Functions that print whole lines of YAML.
const STRUCTURAL: &str = "toYaml nindent indent toJson to_yaml to_nice_yaml to_json";

pub fn on_evidence(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    if is_for_templatefile(string) {
        return render(text, Engine::Terraform, peeling);
    }
    (holds(string, "{{") || holds(string, "{%") || holds(string, "<%")).then_some(())?;
    let first = code(string).next()?;
    let is_config = first.is_yaml()
        || !first.content().starts_with(char::is_lowercase)
        || first.body.contains('=');
    let is_helms_output = string.starts_with("# Source: ") || holds(string, "\n# Source: ");
    if !is_config || string.starts_with("#!") || is_helms_output {
        return None;
    }
    later::rendered_if_template(text, peeling)
}

pub fn rendered_if_template(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    let (first, engine) = (code(string).next()?, evidence(string)?);
    // These tools read such braces themselves, and a Go template in them is a fault to report.
    let (likeness, formats) = peeling.formats(string);

    let is_chart =
        engine == Engine::Go && (formats[0].id == "cluster-api" || string.starts_with("{{"));
    if likeness >= Likeness::Likely && formats[0].signs.has_own_braces && !is_chart {
        return None;
    }
    (likeness > Likeness::Fallback || first.is_yaml()).then_some(())?;
    (engine == Engine::Go || formats.iter().all(|it| it.id != "ansible")).then_some(())?;
    render(text, engine, peeling)
}

/// YAML with Terraform's directives, or cloud-config with an expression that no shell has.
fn is_for_templatefile(string: &str) -> bool {
    if !(holds(string, "%{") || holds(string, "${"))
        || !code(string).next().is_some_and(|it| it.is_yaml())
    {
        return false;
    }
    let is_directive = |line: Line<'_>| {
        let keyword = line.content().strip_prefix("%{").map(|it| it.trim_start_matches(['~', ' ']));
        keyword.is_some_and(|it| it.starts_with("endif") || it.starts_with("endfor"))
    };
    let is_expression = |(at, _)| {
        let inside = &string[at + "${".len()..];
        let after = &inside[name_length(inside)..];
        after.len() < inside.len() && (after.starts_with('(') || after.starts_with(" =="))
    };
    lines(string).any(is_directive)
        || string.starts_with("#cloud-config") && string.match_indices("${").any(is_expression)
}

/// Braces in a string are a program's own, unless they name Helm's objects. Elsewhere, an action
/// that starts a line or a value is not YAML.
fn evidence(string: &str) -> Option<Engine> {
    let helm = [".Values.", ".Release.", ".Chart.", "include \""];
    let names_helm = |action: &Action<'_>| helm.iter().any(|it| action.code.contains(it));
    if helm.iter().any(|it| holds(string, it)) && Engine::Go.actions(string).iter().any(names_helm)
    {
        return Some(Engine::Go);
    }
    let first = code(string).next()?;
    let is_lines = !first.is_yaml() && !first.content().starts_with('{');
    outside_strings(string).find_map(|line| {
        // In a unit or a Dockerfile, braces that are meant for a program would be quoted.
        if let Some((before, after)) = line.body.split_once("{{ ")
            && is_lines
            && !before.contains(['"', '\'', '#', '$'])
            && after.starts_with(char::is_alphabetic)
        {
            return Some(Engine::Jinja);
        }
        let value = line.entry().2;
        let Some(code) = value.strip_prefix("{{") else {
            let opens = |start| line.content().starts_with(start);
            return opens("{%").then_some(Engine::Jinja).or(opens("<%").then_some(Engine::Erb));
        };
        let first = code.trim_start_matches(['-', ' ']).split(' ').next()?;
        let is_go = first.starts_with(['.', '$', '/']) || listed("if range with end toYaml", first);
        Some(if is_go { Engine::Go } else { Engine::Jinja })
    })
}

deferred!(Rendering: fn(&Text, Engine, &mut Peeling<'_>) -> Option<Text> = rendered);

#[cfg(split)]
pub fn install() {
    Rendering::install();
}

pub fn render(text: &Text, engine: Engine, peeling: &mut Peeling<'_>) -> Option<Text> {
    Rendering::get()?(text, engine, peeling)
}

fn rendered(text: &Text, engine: Engine, peeling: &mut Peeling<'_>) -> Option<Text> {
    engine.actions(text.as_str()).first()?;
    let decided = (engine == Engine::Go).then(|| chart::with_values(text, &mut peeling.reading));
    let text = &decided.flatten().unwrap_or_else(|| text.clone());
    let actions = engine.actions(text.as_str());
    if engine == Engine::Terraform {
        peeling.reading.findings.extend(terraform::check(text, &actions));
    }
    // Only a stream of resources can take a second copy of itself.
    let is_stream = engine == Engine::Go || holds(text.as_str(), "apiVersion:");
    let others =
        if is_stream { branches::alternatives(text, &actions) } else { Default::default() };
    let mut out = first_branches(text, &actions, &others.covered, peeling);
    for template in &others.templates {
        out.push_str(if out.as_str().ends_with('\n') { "---\n" } else { "\n---\n" });
        out.push(&first_branches(
            template,
            &engine.actions(template.as_str()),
            &Set::default(),
            peeling,
        ));
    }
    let has_conditions = actions.iter().any(|action| action.role == Role::Open);
    let how = match others.templates[..] {
        [] if has_conditions => ", with each condition taken as true",
        [] => "",
        _ => ", with each branch that holds a command read in turn",
    };
    peeling.aside(&format!("{} actions{how}", engine.name()));
    peeling.hint = peeling.hint.or((engine == Engine::Go).then_some("kubernetes"));
    // What is left of the braces is meant literally.
    peeling.finish();
    Some(out)
}

/// The text with each condition taken as true. `read` has where each `else` line starts whose branch
/// is read elsewhere.
fn first_branches(
    text: &Text,
    actions: &[Action<'_>],
    read: &Set<usize>,
    peeling: &mut Peeling<'_>,
) -> Text {
    let mut renderer = Renderer { text, out: Text::new(), layout: Layout::default() };
    let mut rest = actions;
    let mut done = 0;
    for line in lines(text.as_str()) {
        if line.end <= done {
            continue;
        }
        // An action may span lines, and then they are one.
        let (mut end, mut count) = (line.end, 0);
        while let Some(action) = rest.get(count).filter(|action| action.range.start < end) {
            end = end.max(line_end(text.as_str(), action.range.end, end));
            count += 1;
        }
        let own;
        (own, rest) = rest.split_at(count);
        done = end;
        if let Some(other) = own
            .iter()
            .position(|it| it.role == Role::Else)
            .filter(|_| is_alone(text, &line, own, end))
        {
            let from = actions.len() - rest.len() - own.len() + other;
            let close = closer(&actions[from..]).map_or(actions.len() - 1, |length| from + length);
            done = line_end(text.as_str(), actions[close].range.end, 0);
            rest = &actions[close..];
            rest = &rest[rest.partition_point(|action| action.range.start < done)..];
            if !read.contains(&line.start) {
                note_branch(text, actions[from].range.clone(), done, peeling);
            }
        } else {
            renderer.line(&line, end, own, peeling);
        }
    }
    renderer.out
}

/// The end of the line that holds `at`, which is `known` if that lies beyond it.
fn line_end(string: &str, at: usize, known: usize) -> usize {
    if at < known { known } else { string[at..].find('\n').map_or(string.len(), |it| at + it + 1) }
}

/// Nothing but blanks stands beside the line's actions.
fn is_alone(text: &Text, line: &Line<'_>, actions: &[Action<'_>], end: usize) -> bool {
    let starts = actions.iter().map(|action| action.range.start).chain([end]);
    let ends = [line.start].into_iter().chain(actions.iter().map(|action| action.range.end));
    !actions.is_empty()
        && ends.zip(starts).all(|(from, to)| text.as_str()[from..to].trim().is_empty())
}

/// The index of the action that closes the block which `actions[0]` opens or continues.
fn closer(actions: &[Action<'_>]) -> Option<usize> {
    let mut depth = 1_usize;
    let closes = |action: &Action<'_>| {
        depth += usize::from(action.role == Role::Open);
        depth -= usize::from(action.role == Role::Close);
        depth == 0
    };
    actions[1..].iter().position(closes).map(|index| index + 1)
}

/// The name of `v` in `{{ if .v }}={{ .v }}{{ end }}`, which is taken as true unless `v` is empty.
fn guarded_value(actions: &[Action<'_>]) -> Option<String> {
    let [open, value, close, ..] = actions else { return None };
    let tested = open.code.strip_prefix("if ")?.trim();
    let prints_it = value.role == Role::Output && value.code.split('|').next()?.trim() == tested;
    let name = || Hole::new(Stage::Tool, &value.subject(), Text::new()).name;
    (prints_it && close.role == Role::Close).then(name)
}

/// A values file gives what goes into a function, and not what comes out.
fn resolve(hole: Hole, action: &Action<'_>, peeling: &mut Peeling<'_>) -> Text {
    let mut words = action.code.split([' ', '|']).filter(|word| !word.is_empty());
    let is_plain = words.all(|word| word.contains(".Values.") || listed("quote squote", word));
    let has_file = !peeling.reading.options.values_file.is_empty();
    if has_file && action.code.contains(".Values.") && !is_plain {
        return Text::hole(hole);
    }
    peeling.reading.values.resolve(hole)
}

fn note_branch(text: &Text, action: Range<usize>, end: usize, peeling: &mut Peeling<'_>) {
    if lines(&text.as_str()[action.end..end])
        .any(|line| line.key().is_some_and(|it| listed(LISTS, it)))
    {
        let message =
            "The condition above is taken as true, so the command in this branch is not read.";
        peeling.assume(text.span_of(action), message);
    }
}

struct Renderer<'a> {
    text: &'a Text,
    out: Text,
    layout: Layout<'a>,
}

/// What the lines so far say about the next one.
#[derive(Default)]
struct Layout<'a> {
    strings: Strings<'a>,
    /// The column of a key that holds a list, and of its items.
    list: Option<(usize, usize)>,
    /// The indentation of the lines of an open block scalar.
    block: Option<usize>,
}

impl<'a> Layout<'a> {
    fn follow(&mut self, line: &Line<'a>) {
        if line.is_blank() {
            return;
        }
        let (column, key, value) = line.entry();
        if self.strings.inside(line) {
            self.block = self.block.map(|_| line.indent());
            return;
        }
        self.block = line.opens_block().then_some(column + 2);
        self.list = match self.list {
            _ if key.is_some_and(|key| listed(LISTS, key)) && value.is_empty() => {
                Some((column, column))
            }
            Some((key, _)) if line.is_item() && line.indent() >= key => Some((key, line.indent())),
            list => list.filter(|_| line.content().starts_with('#')),
        };
    }
}

impl<'a> Renderer<'a> {
    fn line(
        &mut self,
        line: &Line<'a>,
        end: usize,
        actions: &[Action<'_>],
        peeling: &mut Peeling<'_>,
    ) {
        if is_alone(self.text, line, actions, end) {
            if let Some(action) = actions.iter().find(|action| action.role == Role::Output) {
                self.printed_lines(line, action, peeling);
            }
            return;
        }
        self.layout.follow(line);
        let (mut done, mut index) = (line.start, 0);
        while let Some(action) = actions.get(index) {
            self.out.push_slice(self.text, done..self.end_of_text_before(action, done));
            // What a condition inside one string prints is unknown as a whole. One that adds items
            // to a list in brackets is taken as true, as those around lines are.
            let next = actions.get(index + 1).map_or(end, |next| next.range.start);
            let branch = self.text.as_str()[action.range.end..next].trim();
            let adds_items = branch.starts_with(',') || branch.ends_with(',');
            let guarded = guarded_value(&actions[index..]);
            if guarded.as_ref().is_some_and(|name| peeling.reading.values.given(name) == Some("")) {
                index += 3;
                done = actions[index - 1].range.end;
                continue;
            }
            let is_unknown = action.role == Role::Open && !adds_items && guarded.is_none();
            let skips = (is_unknown || action.role == Role::Else) && index < INLINE_BLOCKS;
            let inside = skips.then(|| closer(&actions[index..])).flatten();
            index += inside.unwrap_or(0) + 1;
            done = actions[index - 1].range.end;
            if (inside.is_some() && is_unknown) || action.role == Role::Output {
                let whole = Action { range: action.range.start..done, ..*action };
                self.printed_inline(line, &whole, peeling);
                let (written, after) = self.text.as_str().split_at(done);
                if written.ends_with("-}}") {
                    done += after.len() - after.trim_start_matches(BLANKS).len();
                }
            } else if action.role == Role::Escape {
                self.out.push_slice(self.text, action.range.start + 1..done);
            }
        }
        self.out.push_slice(self.text, done..end);
    }

    /// `{{-` takes the blanks before it. After a key or a dash, what it prints brings its own.
    fn end_of_text_before(&self, action: &Action<'_>, from: usize) -> usize {
        let (before, written) = self.text.as_str().split_at(action.range.start);
        let solid = before[from..].trim_end_matches(BLANKS);
        let is_inside_value = !solid.is_empty() && !solid.ends_with([':', '-']);
        if written.starts_with("{{-") && action.role == Role::Output && is_inside_value {
            return from + solid.len();
        }
        action.range.start
    }

    /// An action on a line of its own prints items, lines of a script, or keys that are no concern.
    fn printed_lines(&mut self, line: &Line<'_>, action: &Action<'_>, peeling: &mut Peeling<'_>) {
        let mut words = action.code.split(' ').skip_while(|word| !word.ends_with("indent"));
        let indent = words
            .nth(1)
            .and_then(|it| it.parse().ok())
            .unwrap_or(line.indent())
            .min(line.body.len());
        let start = match self.layout {
            Layout { block: Some(block), .. } if indent >= block => {
                " ".repeat(indent.min(block.max(line.indent())))
            }
            Layout { list: Some((key, item)), .. } if indent >= key => {
                // Before the list's first item, the next one shows where the items stand.
                let later =
                    lines(&self.text.as_str()[action.range.end..]).skip(1).take(INLINE_BLOCKS);
                let mut written =
                    later.filter(|it| !it.is_blank() && !it.content().starts_with(['{', '#']));
                let next = written.next().filter(|it| it.is_item() && item == key);
                format!("{}- ", " ".repeat(next.map_or(item, |it| it.indent()).max(key)))
            }
            _ if peeling.chosen().is_some_and(|chosen| chosen.id == "shell") => String::new(),
            _ => return,
        };
        self.out.push_str(&start);
        let hole = self.hole(action, peeling).splitting();
        self.out.push(&resolve(hole, action, peeling));
        self.out.push_str("\n");
    }

    fn printed_inline(&mut self, line: &Line<'_>, action: &Action<'_>, peeling: &mut Peeling<'_>) {
        if let Some(literal) = action.literal() {
            return self.out.push_decoded(literal, self.text, action.range.clone());
        }
        let (_, key, value) = line.entry();
        let is_value = line.range_of(value.trim_end_matches(BLANKS)) == action.range;
        let is_list = is_value && key.is_some_and(|key| listed(LISTS, key));
        let hole = self.hole(action, peeling);
        let (open, hole, close) = match is_value && action.calls(STRUCTURAL) {
            _ if is_list && (action.calls(STRUCTURAL) || peeling.allows("kubernetes")) => {
                ("[", hole.splitting(), "]")
            }
            true if key.is_some() => return,
            _ if action.calls("quote") && is_value => ("\"", hole, "\""),
            _ if action.calls("squote") && is_value => ("'", hole, "'"),
            _ => ("", Hole { shell_quoted: action.calls("quote squote"), ..hole }, ""),
        };
        self.out.push_str(open);
        self.out.push(&resolve(hole, action, peeling));
        self.out.push_str(close);
    }

    fn hole(&self, action: &Action<'_>, peeling: &mut Peeling<'_>) -> Hole {
        // What a condition prints is not the value that it tests.
        let name = match action.role {
            Role::Open => format!("text if {}", action.subject()),
            _ => action.subject(),
        };
        let hole = Hole::new(Stage::Tool, &name, self.text.slice(action.range.clone()));
        let steps = action.code.split('|').filter(|step| !listed("quote squote", step.trim()));
        peeling.reading.values.names.distinct(hole, &steps.collect::<String>())
    }
}

/// Conditions on one line that are matched with their ends. It keeps a line of openers linear.
const INLINE_BLOCKS: usize = 64;
