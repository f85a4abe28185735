//! What the keywords of a task, and those that it inherits, say of how it runs.

mod checks;
mod clauses;
mod condition;
mod handlers;
mod question;

pub use checks::{Asking, Earlier};
pub use handlers::Handlers;

use clauses::Clause;

use super::call::{Call, FREE_FORM};
use super::variables::{Trust, Variables};
use super::{expand, outcome};
use crate::command::{Accepted, Environment, FileTest, OpenLoop, Output, Setting, Settings, Unit};
use crate::syntax::jinja::Value;
use crate::syntax::yaml::Node;
use crate::text::{Hole, Map, Set, Stage, Text, Values, Variable, listed};

/// Keywords that plays and blocks hand down, and that bear on a run.
pub const INHERITED: &str = "when become become_user become_method become_flags become_exe \
    delegate_to run_once remote_user connection timeout ignore_errors no_log check_mode throttle \
    any_errors_fatal ignore_unreachable tags notify";

/// A task's keywords after those of its play and blocks, so that the last of a name counts.
pub struct Keywords(pub Vec<(String, Node)>);

impl Keywords {
    pub fn get(&self, name: &str) -> Option<&Node> {
        self.0.iter().rfind(|(key, _)| key == name).map(|(_, value)| value)
    }

    /// `None` where it is a template.
    pub fn flag(&self, name: &str) -> Option<bool> {
        self.get(name).map_or(Some(false), flag)
    }
}

pub fn flag(value: &Node) -> Option<bool> {
    value.as_bool().or(match &*value.string().to_ascii_lowercase() {
        "true" | "yes" => Some(true),
        "false" | "no" => Some(false),
        _ => None,
    })
}

/// The settings of the turn whose variables are bound.
pub fn settings(
    call: &Call,
    keywords: &Keywords,
    environment: &Environment,
    variables: &mut Variables<'_, '_>,
) -> Settings {
    // A variable that is only in the name changes no argv, so no value is asked for.
    let offered = variables.reading.values.offered.len();
    let title =
        keywords.get("name").and_then(|name| variables.quietly(&name.text(), Trust::Template));
    let clauses = Clause::all(keywords).unwrap_or_default();
    let condition = condition::of(&Vec::from_iter(&clauses), keywords, variables);
    variables.reading.values.offered.truncate(offered);

    let mut keyword = |name| variables.quietly(&keywords.get(name)?.text(), Trust::Template);
    let mut settings = Settings { title, condition, ..Settings::default() };
    if keywords.flag("become") == Some(true) || relies_on_outer_become(keywords) {
        settings.user = Some(keyword("become_user").unwrap_or("root".into()));
    }
    let limit = if waits_with_limit(keywords) { "async" } else { "timeout" };
    settings.timeout = keyword(limit).filter(|seconds| seconds.as_str() != "0");
    settings.tags = tags(keywords).unwrap_or_default();
    settings.accepted = outcome::accepted(keywords).unwrap_or_default();
    settings.tries = outcome::tries(keywords, &mut keyword);
    if keywords.flag("no_log") == Some(true) {
        settings.output = Output::Never;
    }
    let mut file_test = |name| {
        let argument = call.get(name)?;
        let path = variables.quietly(&argument.template(), argument.trust)?;
        let is_pattern = path.as_str().contains(['*', '?', '[']);
        Some(FileTest { path: expand::expand(&path, environment, variables.reading).0, is_pattern })
    };
    settings.creates = file_test("creates").into_iter().collect();
    settings.removes = file_test("removes");
    settings
}

/// A role often names a user, and leaves `become` to the play that uses it.
fn relies_on_outer_become(keywords: &Keywords) -> bool {
    keywords.get("become").is_none() && keywords.get("become_user").is_some()
}

/// `offered` is how many variables had been offered before the task was read.
pub fn note_assumptions(keywords: &Keywords, values: &Values<'_>, offered: usize, unit: &mut Unit) {
    if relies_on_outer_become(keywords) {
        let clause =
            "the source gets `become` from elsewhere, without which `become_user` does nothing";
        unit.assumptions.push(clause.to_owned());
    }
    unit.defaulted = Variable::names(values.defaulted_since(offered));
    let is_taken_as_unset =
        |it: &&Variable| it.assumption.is_some() && !values.of_tool.contains(&it.name);
    let mut unset = Variable::names(values.offered[offered..].iter().filter(is_taken_as_unset));
    unset.retain(|name| values.given(name).is_none());
    let clause =
        |name: &String| format!("the node's environment has no `{name}` for Ansible to expand");
    unit.assumptions.extend(unset.iter().map(clause));
}

/// Whether `async` is only a time limit, because the task is polled until it ends.
fn waits_with_limit(keywords: &Keywords) -> bool {
    let is_positive = |poll: &Node| poll.string().parse::<u32>().is_ok_and(|seconds| seconds > 0);
    keywords.get("async").is_some()
        && keywords.get("timeout").is_none()
        && keywords.get("poll").is_none_or(is_positive)
}

/// The task's own and those that it inherits, unless one is more than a name.
fn tags(keywords: &Keywords) -> Option<Vec<String>> {
    let mut tags = Set::default();
    for (_, list) in keywords.0.iter().filter(|(name, _)| name == "tags") {
        for item in handlers::strings(list) {
            tags.extend(item.split(',').map(|tag| tag.trim().to_owned()));
        }
    }
    tags.iter().all(|tag| Settings::is_plain_tag(tag)).then(|| Vec::from_iter(tags))
}

impl Variables<'_, '_> {
    /// A template whose faults are reported elsewhere, or are not the command's. `None` for `omit`.
    pub fn quietly(&mut self, template: &Text, trust: Trust) -> Option<Text> {
        let (refusal, findings) = (self.reading.refusal.clone(), self.reading.findings.len());
        let rendered = self.render(template, trust);
        self.reading.refusal = refusal;
        self.reading.findings.truncate(findings);
        let is_absent = matches!(rendered.native, Some(Value::None | Value::Omit));
        (!is_absent && !rendered.text.is_empty()).then_some(rendered.text)
    }
}

/// Names every keyword and option. `result_is_used`: another task mentions what it registers.
pub fn name_keys(call: &Call, keywords: &Keywords, result_is_used: bool, unit: &mut Unit) {
    let module = call.key.string();
    // Each block may have a `when`, and they are all one key.
    let last: Map<&String, &Node> = keywords.0.iter().map(|(name, value)| (name, value)).collect();
    for (name, value) in last {
        let setting = match name.as_str() {
            "local_action" => Err("it runs where the target runs it, not on the controller"),
            name if name == module => Ok(Setting::Command),
            "register" if !result_is_used && outcome::uses_result(keywords) => Ok(Setting::Default),
            name => keyword(name, value, keywords, unit),
        };
        match setting {
            Ok(setting) => unit.add(name, setting),
            Err(loss) => unit.add_other(name, loss),
        }
    }
    for argument in call.arguments.iter().filter(|argument| argument.name.as_str() != FREE_FORM) {
        unit.add(argument.name.written(), option(argument.name.as_str()));
    }
    // The module gives status 0 where a file has made it skip the command.
    let may_skip = !unit.settings.creates.is_empty() || unit.settings.removes.is_some();
    if may_skip && matches!(&unit.settings.accepted, Accepted::Only(list) if !list.contains(&0)) {
        unit.add_other("failed_when", "being skipped for a file does not count as a failure");
    }
    if call.open {
        unit.add_other("args", "the options that are not in the text are missing");
    }
}

fn option(name: &str) -> Setting {
    match name {
        "cmd" | "argv" | "executable" => Setting::Command,
        "chdir" => Setting::Directory,
        "creates" => Setting::Creates,
        "removes" => Setting::Removes,
        "stdin" => Setting::Input,
        "stdin_add_newline" | "warn" | "strip_empty_ends" => Setting::Default,
        "expand_argument_vars" => Setting::Expansion,
        _ => Setting::Other,
    }
}

/// The keyword's setting, or what is different without it.
fn keyword(
    name: &str,
    value: &Node,
    keywords: &Keywords,
    unit: &Unit,
) -> Result<Setting, &'static str> {
    const OFF_BY_DEFAULT: &str =
        "become no_log run_once ignore_errors any_errors_fatal ignore_unreachable diff";
    let settings = &unit.settings;
    if listed(OFF_BY_DEFAULT, name) && keywords.flag(name) == Some(false) {
        return Ok(Setting::Default);
    }
    Ok(match name {
        "name" => Setting::Title,
        "args" | "vars" | "module_defaults" => Setting::Command,
        "environment" => Setting::Environment,
        "become" | "become_user" if settings.user.is_some() => Setting::User,
        "become" => return Err("it runs as whichever user starts it"),
        "become_user" if keywords.flag("become") == Some(false) => Setting::Default,
        "become_user" | "remote_user" => return Err("it runs as whichever user starts it"),
        "become_method" if value.string() == "sudo" => Setting::Default,
        "become_method" | "become_flags" | "become_exe" => {
            return Err("the user is changed in the target's own way");
        }
        "timeout" if settings.timeout.is_none() => Setting::Default,
        "timeout" => Setting::Timeout,
        "ignore_errors" if keywords.flag(name).is_none() => return Err("a failure always counts"),
        "ignore_errors" | "failed_when" if outcome::accepted(keywords).is_some() => {
            Setting::Accepted
        }
        "ignore_errors" | "failed_when" => return Err("only status 0 counts as success"),
        "until" | "retries" | "delay" if settings.tries.is_some() => Setting::Tries,
        "delay" => Setting::Default,
        "until" | "retries" => return Err("it is not repeated until that holds"),
        "no_log" if settings.output == Output::Never => Setting::Output,
        "no_log" => return Err("its arguments and its output may be logged"),
        "changed_when" if flag(value) == Some(true) => Setting::Default,
        "when" if Clause::all(keywords).is_some_and(|all| all.is_empty()) => Setting::Default,
        "when" => Setting::Condition,
        "changed_when" => return Err("each run counts as a change"),
        "loop_control" => loop_control(value, unit)?,
        name if name == "loop" || name.starts_with("with_") => Setting::Loop,
        "listen" => Setting::Order,
        "notify" if !settings.notifies.is_empty() => Setting::Notifies,
        "notify" => return Err("no handler runs after it"),
        "register" => return Err("nothing later can read its result"),
        "delegate_to" | "connection" | "delegate_facts" => {
            return Err("it runs where the target runs it, not on that host");
        }
        "run_once" => return Err("it runs on every host"),
        "async" | "poll" if waits_with_limit(keywords) && settings.timeout.is_some() => {
            Setting::Timeout
        }
        "async" | "poll" => return Err("it runs in the foreground, with no limit on its time"),
        "check_mode" | "diff" => return Err("a dry run treats it as any other command"),
        "tags" if !settings.tags.is_empty() => Setting::Tags,
        "tags" => return Err("it cannot be picked or skipped by tag"),
        "throttle" => return Err("any number of hosts may run it at once"),
        "any_errors_fatal" => return Err("a failure does not stop the other hosts"),
        "ignore_unreachable" => return Err("a host that cannot be reached is an error"),
        _ => Setting::Other,
    })
}

fn loop_control(control: &Node, unit: &Unit) -> Result<Setting, &'static str> {
    let is_followed = |key: &str| {
        listed("loop_var label", key) || (key == "index_var" && unit.open_loop.is_none())
    };
    if control.entries().iter().all(|(key, _)| is_followed(&key.string())) {
        return Ok(Setting::Loop);
    }
    Err("the turns have no pause, number or early end")
}

/// The loop of a task whose items are not known.
pub fn open_loop(
    keyword: &str,
    list: &Node,
    item: &str,
    variables: &mut Variables<'_, '_>,
) -> OpenLoop {
    // `with_items: ["{{ list }}"]` is flattened to the list itself.
    let mut items = list.items();
    let list = match (keyword, items.next(), items.next()) {
        ("with_items", Some(only), None) => only,
        _ => list.clone(),
    };
    let mut template = list.text();
    let mut is_mapping = keyword == "with_dict";
    if let Some((mapping, filter)) = template.as_str().rsplit_once('|')
        && filter.trim_end_matches(['}', ' ']).trim() == "dict2items"
    {
        template = Text::concat([&template.slice(0..mapping.len()), &"}}".into()]);
        is_mapping = true;
    }
    let mut named = None;
    if listed("loop with_items with_list with_dict", keyword) && list.is_scalar() {
        let rendered = variables.quietly(&template, Trust::Template);
        named = rendered.and_then(|text| text.only_hole().cloned());
    }
    let worked_out = || {
        let written = format!("{keyword}: {}", list.raw());
        Hole::new(Stage::Tool, "loop_items", written.as_str().into())
    };
    match named {
        Some(list) if is_mapping => {
            OpenLoop { item: vec![format!("{item}.value")], key: Some(format!("{item}.key")), list }
        }
        _ => OpenLoop {
            item: vec![item.to_owned()],
            key: None,
            list: named.unwrap_or_else(worked_out),
        },
    }
}
