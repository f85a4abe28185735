//! From the catalogue's `exec` resources to commands.

use std::mem::take;
use std::rc::Rc;

use super::catalogue::{Exec, Setting};
use super::evaluate::{Evaluator, Reach};
use super::mend::Site;
use super::value::{Data, Mark, Trail, Value};
use super::{faults, provider, unit, windows};
use crate::command::{Command, Finding, Invocation, Passes, Place, Role, Severity, Shape};
use crate::rules::{not_modelled, wrong_value_type};
use crate::syntax::puppet::{Cause, Error};
use crate::text::{Hole, Map, Stage, Text, limits, sort_by_key};
use crate::toolkit::Turns;

const GUARDS: [&str; 2] = ["onlyif", "unless"];

/// One command of a resource: its `command`, its `refresh`, or one of its guards.
pub struct Line<'a> {
    pub exec: &'a Exec,
    pub setting: &'a Setting,
    pub value: &'a Value,
    /// Its position, if it is in a list of guards.
    pub position: Option<usize>,
}

impl Line<'_> {
    pub fn is_guard(&self) -> bool {
        GUARDS.contains(&self.setting.name.as_str())
    }

    pub fn role(&self) -> Role {
        match self.setting.name.as_str() {
            "refresh" => Role::Hook,
            _ if self.is_guard() => Role::Guard,
            _ => Role::Main,
        }
    }

    pub fn is_title(&self) -> bool {
        self.exec.title.as_deref().is_some_and(|title| std::ptr::eq(title, self.setting))
    }

    pub fn provider(&self) -> &str {
        self.exec.get("provider").map_or("posix", |setting| setting.value.known().unwrap_or("?"))
    }
}

/// In the order they are listed: guards, the command, then `refresh`.
pub fn lines(exec: &Exec) -> Vec<Line<'_>> {
    let mut guards: Vec<&Setting> = GUARDS.iter().filter_map(|name| exec.get(name)).collect();
    sort_by_key(&mut guards, |guard| guard.key.start);
    let mut lines = Vec::new();
    for setting in guards {
        let list = setting.value.unwrapped();
        for (position, value) in list.items().iter().enumerate() {
            let position = list.is_array().then_some(position);
            lines.push(Line { exec, setting, value: value.unwrapped(), position });
        }
    }
    let hidden = exec.get("*").filter(|_| exec.title.is_some());
    let main = exec.get("command").or(exec.get("name")).or(hidden).or(exec.title.as_deref());
    for setting in main.into_iter().chain(exec.get("refresh")) {
        lines.push(Line { exec, setting, value: setting.value.unwrapped(), position: None });
    }
    lines
}

pub fn list(mut evaluator: Evaluator<'_, '_>, errors: &[Error]) {
    let document = Rc::new(evaluator.document.clone());
    let mut execs = take(&mut evaluator.catalogue.execs);
    sort_by_key(&mut execs, |exec| (exec.range.start, exec.reach == Reach::Never));
    // Titles, turns and instances that share their source are one command with several invocations.
    let mut turns = Turns::default();
    let mut units = Map::default();
    for turns in execs.chunk_by(|a, b| a.range.start == b.range.start) {
        units.insert(turns[0].range.start, Rc::new(unit::unit(&mut evaluator, turns)));
    }
    for exec in &mut execs {
        let mut shared = faults::of_attributes(&document, exec);
        let exec = &*exec;
        evaluator.trail = Trail::default();
        let context = context(&mut evaluator, exec, &mut shared);
        offer_open_values(&mut evaluator);
        let refusal = refusal_in(&shared).or_else(|| broken(exec, errors));
        let unit = &units[&exec.range.start];
        let lines = lines(exec);
        let has_arrays = lines.iter().any(|line| line.value.is_array());
        // Each guard gets a copy of the environment and the title.
        let copied = exec.get("environment").into_iter().chain(exec.title.as_deref());
        let cost: usize = copied.map(|setting| setting.value.size().0).sum();
        for (index, line) in lines.iter().enumerate() {
            if index >= limits::LOOP_TURNS && !evaluator.spend(cost, &line.value.range) {
                break;
            }
            let site = Site::new(&document, &evaluator, line, lines.len(), has_arrays);
            let (mut command, mut own) = read_line(&mut evaluator, line, site, &context);
            command.refusal = refusal.clone().or(command.refusal).or_else(|| refusal_in(&own));
            evaluator.reading.findings.append(&mut own);
            let key = (exec.range.start, line.role(), line.setting.key.start, line.position);
            if exec.reach == Reach::Never {
                if turns.has(&key) {
                    continue;
                }
                command.refusal =
                    Some("Never declared: the condition around it does not hold".into());
            }
            turns.add(key, command.of_unit(unit, line.role()));
        }
        evaluator.reading.findings.append(&mut shared);
    }
    turns.finish(|key| *key, evaluator.reading);
}

fn refusal_in(findings: &[Finding]) -> Option<String> {
    let fatal = |finding: &&Finding| finding.severity == Severity::Error;
    findings.iter().filter(fatal).find_map(|finding| finding.tool_error.clone())
}

fn broken(exec: &Exec, errors: &[Error]) -> Option<String> {
    let first = errors.get(errors.partition_point(|error| error.range.start < exec.whole.start))?;
    // A resource that only lacks its closing brace still says what it runs.
    (first.range.start <= exec.whole.end && !matches!(first.cause, Cause::Unclosed("bracket")))
        .then(|| "Syntax error".to_owned())
}

fn offer_open_values(evaluator: &mut Evaluator<'_, '_>) {
    for mark in &evaluator.trail.marks {
        if let Mark::Open(variable) = &**mark {
            evaluator.reading.values.offered.push(variable.clone());
        }
    }
}

/// An invocation that holds the resource's environment and directory.
fn context(
    evaluator: &mut Evaluator<'_, '_>,
    exec: &Exec,
    findings: &mut Vec<Finding>,
) -> Invocation {
    let mut context = Invocation::default();
    for setting in ["environment", "cwd"].into_iter().filter_map(|name| exec.get(name)) {
        evaluator.trail.extend(&setting.trail);
        for value in setting.value.unwrapped().items() {
            let text = evaluator.referring_text(value);
            let mut reject = |message: &str, error: String| {
                let finding = wrong_value_type::RULE.error(evaluator.span(&value.range), message);
                findings.extend(text.known().map(|_| finding.printing(error)));
            };
            if setting.name == "cwd" {
                if !text.as_str().starts_with('/') && !windows::is_path(text.as_str()) {
                    reject(
                        "`cwd` has to be an absolute path.",
                        "cwd must be a fully qualified path".into(),
                    );
                }
                context.cwd = Some(text);
                continue;
            }
            let is_name = |name: &str| {
                !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
            };
            match text.as_str().split_once('=') {
                Some((name, _)) if is_name(name) => {
                    context.env.push((name.to_owned(), text.after(name.len() + 1)));
                }
                Some(_) => {}
                None => reject(
                    "Each `environment` entry has to be `NAME=value`.",
                    format!("Invalid environment setting '{}'", text.as_str()),
                ),
            }
        }
    }
    findings.extend(faults_in(&evaluator.trail, &context));
    context
}

fn faults_in(trail: &Trail, context: &Invocation) -> Vec<Finding> {
    let fault = |mark: &Rc<Mark>| match &**mark {
        Mark::Unexpanded(name, _) if context.env.iter().any(|(set, _)| set == name) => None,
        Mark::Fault(finding) | Mark::Unexpanded(_, finding) => Some(finding.clone()),
        Mark::Open(_) => None,
    };
    trail.marks.iter().filter_map(fault).collect()
}

fn read_line(
    evaluator: &mut Evaluator<'_, '_>,
    line: &Line<'_>,
    mut site: Site,
    context: &Invocation,
) -> (Command, Vec<Finding>) {
    let mut command = describe(evaluator, line, &site);
    evaluator.trail = line.setting.trail.clone();
    site.words = match line.setting.name.as_str() {
        "*" => vec![unseen(evaluator, line.value, "command")],
        _ if !line.value.is_array() => vec![evaluator.text(line.value)],
        _ => line.value.flattened().into_iter().map(|item| evaluator.item(item)).collect(),
    };
    offer_open_values(evaluator);
    let mut findings = faults_in(&evaluator.trail, context);
    let runner = windows::runner(line.exec);
    let has_drive = site.words.first().is_some_and(|first| windows::is_path(first.as_str()));
    let argv = match line.provider() {
        "posix" | "shell" if runner.is_none() && !has_drive => {
            let argv = launch(line, &site.words, &mut command);
            findings.extend(faults::of_line(line, &site, &mut command));
            argv
        }
        _ => {
            let message =
                "Only the `posix` and `shell` providers are modelled, so this argv is not known.";
            let at = line.exec.get("provider").map_or(line.value, |setting| &setting.value);
            findings.push(not_modelled::RULE.note(evaluator.span(&at.range), message));
            vec![unseen(evaluator, line.value, "argv")]
        }
    };
    site.argv = argv.clone();
    let shape = if line.value.is_array() { Shape::Given } else { Shape::Split };
    let is_cut = shape == Shape::Split && argv.len() > 1 && argv[0].span().is_some();
    let on_windows = runner.zip(handed_over(line, &site.words));
    let line = if is_cut { site.words.first().cloned() } else { None };
    command.invocations.push(Invocation { argv, shape, line, on_windows, ..context.clone() });
    command.mend_with(move |change| site.mend(change));
    (command, findings)
}

/// The line for a Windows provider, unless the resource has what Puppet cannot do there.
fn handed_over(line: &Line<'_>, words: &[Text]) -> Option<Text> {
    let is_posix = ["user", "group", "umask"].iter().any(|name| line.exec.get(name).is_some());
    if is_posix || line.value.is_array() || line.setting.name == "*" {
        return None;
    }
    words.first().cloned()
}

fn unseen(evaluator: &Evaluator<'_, '_>, value: &Value, name: &str) -> Text {
    let written = evaluator.document.slice(value.range.clone());
    Text::hole(Hole::new(Stage::Runtime, name, written).splitting())
}

/// A command with its label, its span, and the account of its string.
fn describe(evaluator: &mut Evaluator<'_, '_>, line: &Line<'_>, site: &Site) -> Command {
    let Line { exec, setting, value, position } = line;
    let title = exec.title.as_ref().map(|title| evaluator.text(&title.value).written());
    let attribute = match position.filter(|_| setting.value.unwrapped().items().len() > 1) {
        Some(position) => format!("{} {}", setting.name, position + 1),
        None => setting.name.clone(),
    };
    let (name, holder) = match title {
        Some(title) if line.role() == Role::Main => (title, String::new()),
        title => (attribute, title.unwrap_or_default()),
    };
    let range = match line.role() {
        Role::Main => exec.range.clone(),
        _ if position.is_some() && site.is_in_place => value.range.clone(),
        _ => setting.key.start..setting.value.range.end.max(setting.key.end),
    };
    let spans = site.heredocs.iter().map(|lines| evaluator.span(lines));
    let span = spans.fold(evaluator.span(&range), crate::text::Span::cover);
    let mut command = Command::new(name, span, Place::Node).inside(&holder);
    if setting.name == "unless" {
        command.passes = Passes::OnFailure;
    }
    command.add_layer("Puppet", account(line, evaluator.source(&value.range)));
    command
}

fn account(line: &Line<'_>, written: &str) -> String {
    let role = match line.position {
        _ if line.is_title() => "With no `command`, the title is the command. ",
        Some(_) => "A guard's array is a list of commands, and this is one of them. ",
        None => "",
    };
    let reading = match (&line.value.data, written.as_bytes()) {
        (Data::Array(_), _) => "An array is one argv.",
        (Data::Unknown(_), _) => {
            "The paste does not give this value, which may be a string or an array."
        }
        (_, [b'\'', ..]) if written.contains('\\') => {
            "Single quotes read `\\\\` and `\\'`, and keep any other backslash."
        }
        (_, [b'\'', ..]) => "Single quotes keep the text as it is.",
        (_, [b'"', ..]) => "Double quotes read backslash escapes and fill in `$name` and `${...}`.",
        (_, [b'@', b'(', b'"', ..]) => {
            "A heredoc with a quoted tag loses its margin and fills in `$name` and `${...}`."
        }
        (_, [b'@', ..]) => "The heredoc loses its margin, and expands no variable.",
        _ => "The expression is worked out from the values in the paste.",
    };
    format!("{role}{reading}")
}

/// The argv that the provider starts for a value's flattened `words`.
fn launch(line: &Line<'_>, words: &[Text], command: &mut Command) -> Vec<Text> {
    if line.provider() == "shell" {
        command.add_layer("exec", match words {
            [_] => "`provider => shell` gives the text to `/bin/sh -c`.",
            _ => "`provider => shell` puts the items after `/bin/sh -c`, so only the first is the script.",
        });
        return [&Invocation::sh_c(), words].concat();
    }
    let text = match words {
        [only] if !line.value.is_array() || only.known().is_some() => only,
        _ => {
            command
                .add_layer("exec", "Puppet looks up the first item and starts it with no shell.");
            return words.to_vec();
        }
    };
    let array =
        if line.value.is_array() { "An array of one item is a command line to Ruby. " } else { "" };
    match provider::shell_trigger(text.as_str()) {
        // Puppet has refused such an item by now, so this is only what was meant.
        _ if line.value.is_array()
            && text.as_str().contains([' ', '\t'])
            && !text.as_str().starts_with('/') =>
        {
            command.add_layer(
                "exec",
                "Puppet looks for a program that is named after the whole item.",
            );
            words.to_vec()
        }
        Some(trigger) => {
            let account = format!(
                "{array}Puppet looks up the first word. Ruby then sees {trigger}, so it adds `sh -c`."
            );
            command.add_layer("exec", account);
            Invocation::through("sh", text.clone()).argv
        }
        None => {
            let unless = if text.known().is_some() {
                ""
            } else {
                " A metacharacter in a value would bring one."
            };
            let account = format!(
                "{array}Ruby sees no shell metacharacter, so it splits at blanks and starts no shell.{unless}"
            );
            command.add_layer("exec", account);
            provider::split(text)
        }
    }
}
