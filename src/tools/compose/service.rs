//! One service: its fields, from YAML through interpolation to words.

use std::rc::Rc;

use super::interpolation::interpolate;
use super::mender::{Mender, line_field, spelled, through_shell};
use super::project::Project;
use super::splitter::{self, Stop};
use crate::command::{
    self, Command, Definition, Environment, Event, Fields, Finding, Host, ImagePart, Invocation,
    Place, Reading, Role, Shape, Start, Trigger, Unit,
};
use crate::rules::yaml::{self, Use};
use crate::rules::{
    misspelled_key, outer_layer_expands, shell_syntax_without_shell, syntax_error, wrong_value_type,
};
use crate::syntax::yaml::{Kind, Node};
use crate::text::{Hole, Map, Span, Text, Variable};
use crate::toolkit::docker::{self, Described, HealthCheck, Runner, keys};
use crate::toolkit::{Editor, Field, note_defaults, script};

/// The keys of a service that may have a `command` or a `test` somewhere under them.
const OPEN_KEYS: &str = "annotations build depends_on deploy develop environment extra_hosts labels \
logging models networks provider storage_opt sysctls";

/// One command of a service, as far as its keys say.
struct Exec<'a> {
    /// The key that tells it from the service's other commands.
    part: &'a str,
    role: Role,
    span: Span,
    /// The values that it is written in.
    nodes: Vec<Node>,
    fields: Vec<Field>,
    account: &'static str,
}

struct Service<'a, 'b> {
    unit: Rc<Unit>,
    check: Trigger,
    host: Host,
    name: &'a str,
    reading: &'a mut Reading<'b>,
    env: Environment,
    /// The variables that the service sets, and whether each is just the host's of the same name.
    passed_through: Map<String, bool>,
    cwd: Option<Text>,
    /// Compose has replaced something in the command in hand.
    interpolated: bool,
    /// The last string that was split for the command in hand.
    line: Option<Text>,
    has_env_file: bool,
}

/// With no `project`, `node` is the whole paste, which may be only a health check.
pub fn read(name: &str, node: &Node, project: Option<&Project>, reading: &mut Reading<'_>) {
    let (offered, commands) = (reading.values.offered.len(), reading.commands.len());
    let implied = reading.implied.len();
    read_commands(name, node, project, reading);
    let own = reading.commands[commands..].iter_mut().chain(&mut reading.implied[implied..]);
    // What is assumed of an image's ENTRYPOINT is no variable's default.
    let defaulted =
        reading.values.defaulted_since(offered).filter(|it| it.written.starts_with('$'));
    note_defaults(own, &Variable::names(defaulted));
}

fn read_commands(name: &str, node: &Node, project: Option<&Project>, reading: &mut Reading<'_>) {
    let is_fragment = project.is_none();
    let Described { unit, check } = describe(name, node, project, reading);
    let mut service = Service {
        unit: Rc::new(unit),
        check,
        host: node.get("image").map(|image| Host::of_image(&image.string())).unwrap_or_default(),
        name,
        reading,
        env: Vec::new(),
        passed_through: Map::default(),
        cwd: None,

        interpolated: false,
        line: None,
        has_env_file: node.get("env_file").is_some(),
    };
    service.environment(node);
    service.main(node);
    for (key, value) in node.entries() {
        match &*key.string() {
            "healthcheck" => service.health_check(&value, key.span().cover(value.span())),
            "test" if is_fragment => service.health_check(node, key.span().cover(value.span())),
            hook @ ("post_start" | "pre_stop") => {
                value.items().for_each(|item| service.hook(hook, &item))
            }
            "cmd" => {
                service.reading.report(misspelled_key::finding(&key.text(), "command", "A service"))
            }
            _ => {
                let known = ["command", "entrypoint", "healthcheck"];
                let slip = misspelled_key::check(&key.text(), &known, "A service");
                let other = || misspelled_key::impossible(&key, &value, OPEN_KEYS, "A service");
                service.reading.report(slip.or_else(other));
            }
        }
    }
}

fn describe(
    name: &str,
    node: &Node,
    project: Option<&Project>,
    reading: &mut Reading<'_>,
) -> Described {
    let wanted = keys::wanted(docker::DESCRIBED, reading.options);
    let mut decode = |text| interpolate(&text, false, reading).text;
    let fields = if project.is_none() && node.get("test").is_some() {
        let check = keys::from_yaml(node, "test interval timeout retries startperiod", &mut decode);
        Fields::map([("healthcheck", check)])
    } else {
        keys::from_yaml(node, wanted, &mut decode)
    };
    let mut described = docker::describe(&fields, Runner::Docker);
    let settings = &mut described.unit.settings;
    settings.title = Some(name.into());
    if settings.image.is_none() && fields.get("build").is_some() {
        settings.image = Some(docker::spell::unknown_image(name));
    }
    let service = match project {
        Some(project) => project.service(name, fields),
        None => command::Service { keys: fields, ..command::Service::default() },
    };
    settings.container.definition = Some(Rc::new(Definition::Compose(service)));
    described
}

impl Service<'_, '_> {
    fn context(&self) -> Invocation {
        let (env, cwd) = (self.env.clone(), self.cwd.clone());
        Invocation { env, cwd, host: self.host, ..Invocation::default() }
    }

    fn environment(&mut self, service: &Node) {
        let mut entries: Vec<(Text, Option<Text>)> = Vec::new();
        if let Some(environment) = service.get("environment") {
            let named = environment.entries().into_iter();
            entries.extend(
                named.map(|(key, value)| (key.text(), (!value.is_null()).then(|| value.text()))),
            );
            for item in environment.items().map(|item| item.text()) {
                let name = item.slice(0..item.as_str().find('=').unwrap_or(item.len()));
                entries.push((name, item.assignment().map(|(_, value)| value)));
            }
        }
        for (name, value) in entries {
            let value = value.map(|value| interpolate(&value, false, self.reading));
            let from_host = value
                .as_ref()
                .is_none_or(|value| value.references.iter().any(|hole| hole.name == name.as_str()));
            let outside = || Text::outside(&name);
            self.env.push((name.written(), value.map_or_else(outside, |value| value.text)));
            self.passed_through.insert(name.written(), from_host);
        }
        let directory =
            service.get("working_dir").filter(|directory| directory.kind() == Kind::String);
        self.cwd =
            directory.map(|directory| interpolate(&directory.text(), false, self.reading).text);
    }

    fn main(&mut self, service: &Node) {
        let nodes = ["entrypoint", "command"].map(|key| value(service, key));
        let [entrypoint, command] = nodes.clone().map(|node| Some(self.field(&node?)));
        let has_entrypoint = entrypoint.as_ref().is_some_and(|field| !field.words.is_empty());
        let account = match (&entrypoint, &command) {
            (None, None) => {
                let main = Command::new(self.name, service.span(), Place::Container);
                return self
                    .reading
                    .add_implied(main.of_unit(&self.unit, Role::Main), self.context());
            }
            (None, _) => {
                "`command` follows the image's ENTRYPOINT, if it has one. No shell is added."
            }
            (_, None) if has_entrypoint => {
                "`entrypoint` is the argv, and the image's CMD is dropped. No shell is added."
            }
            _ => "`entrypoint` and then `command` are the argv. No shell is added.",
        };
        let mut command = command.unwrap_or_default();
        let mut first = entrypoint.unwrap_or_else(|| Field::fixed(self.image_entrypoint(&command)));
        if has_entrypoint && matches!(&first.words[..], [only] if only.is_empty()) {
            first.words.clear();
        }
        let start = Start {
            entrypoint: nodes[0].as_ref().map(|_| first.words.clone()),
            cmd: (!command.words.is_empty()).then(|| command.words.clone()),
        };
        if start.cmd.is_none() && start.entrypoint.as_ref().is_none_or(Vec::is_empty) {
            command = Field::fixed(vec![Text::hole(ImagePart::Cmd.hole())]);
        }
        let (nodes, fields) = (nodes.into_iter().flatten().collect(), vec![first, command]);
        let span = service.span();
        self.add(Exec { part: "", role: Role::Main, span, nodes, fields, account }, Some(start));
    }

    /// Options cannot name a program, so an ENTRYPOINT has to come before them.
    fn image_entrypoint(&mut self, command: &Field) -> Vec<Text> {
        let image = self.unit.settings.image.as_ref();
        if command.words.first().is_none_or(|first| first.as_str().starts_with('-')) {
            return ImagePart::Entrypoint.words(image, &mut self.reading.values);
        }
        let assumption = Some("taken as none, so `command` names the program");
        ImagePart::Entrypoint.given(image, &mut self.reading.values, assumption).unwrap_or_default()
    }

    fn hook(&mut self, part: &str, hook: &Node) {
        let Some(node) = value(hook, "command") else { return };
        let field = self.field(&node);
        if field.words.is_empty() {
            self.reading.refusal = None;
            return;
        }
        let (span, nodes, fields) = (hook.span(), vec![node], vec![field]);
        let account = "The hook's `command` is the argv. No shell is added.";
        self.add(Exec { part, role: Role::Hook, span, nodes, fields, account }, None);
    }

    fn health_check(&mut self, check: &Node, span: Span) {
        for (key, _) in check.entries() {
            self.reading.report(misspelled_key::check(&key.text(), &["test"], "`healthcheck`"));
        }
        let is_disabled = check
            .get("disable")
            .is_some_and(|disable| disable.string().eq_ignore_ascii_case("true"));
        let Some(node) = check.get("test").filter(|test| !test.is_null() && !is_disabled) else {
            return;
        };
        self.reading.refuse_with(node.refusal());
        let words = if node.is_list() {
            self.items(&node)
        } else {
            vec!["CMD-SHELL".into(), self.string(&node, Use::Script)]
        };
        let form = words.first().map_or(Some("NONE"), Text::known);
        let may_be_valid = form.is_none_or(|form| ["NONE", "CMD", "CMD-SHELL"].contains(&form));
        let HealthCheck { shell, words, account } = match HealthCheck::of(&words) {
            Some(check) => check,
            None if self.reading.refusal.is_none() && may_be_valid => return,
            None => {
                let message = "A list in `test` has to start with `CMD`, `CMD-SHELL` or `NONE`.";
                let error =
                    "healthcheck.test must start either by \"CMD\", \"CMD-SHELL\" or \"NONE\"";
                let finding = syntax_error::RULE.error(node.span(), message).printing(error);
                let edits = node.splice(0..0, &["CMD".to_owned()]);
                self.reject(finding.fixed_by("start it with CMD", edits));
                HealthCheck { shell: Vec::new(), words, account: "" }
            }
        };
        let fields = vec![Field::fixed(shell), Field::yaml(&node, words, spelled)];
        let (part, nodes) = ("healthcheck", vec![node]);
        self.add(Exec { part, role: Role::Probe, span, nodes, fields, account }, None);
    }

    fn add(&mut self, exec: Exec<'_>, start: Option<Start>) {
        let Exec { part, role, span, mut nodes, fields, account } = exec;
        let name = [self.name, part].join(" ");
        let mut command =
            Command::new(name.trim(), span, Place::Container).of_unit(&self.unit, role);
        command.trigger = match part {
            "post_start" => Some(Trigger { event: Event::PostStart, ..self.check }),
            "pre_stop" => Some(Trigger { event: Event::PreStop, ..self.check }),
            _ => (role == Role::Probe).then_some(self.check),
        };
        if let Some(node) = nodes.last() {
            command.add_layer("YAML", node.account());
        }
        if std::mem::take(&mut self.interpolated) {
            command.add_layer("Interpolation", "Compose replaces `$NAME` and `${NAME}` from the host's environment and `.env`, and `$$` becomes `$`.");
        }
        let is_test = role == Role::Probe;
        let mut shape = Shape::Given;
        if !is_test && !nodes.iter().all(Node::is_list) {
            shape = Shape::Split;
            let account =
                "Compose splits the string at spaces. Quotes group, and nothing is expanded.";
            command.add_layer("Splitting", account);
        }
        command.add_layer("Compose", account);
        let editor = Editor(fields);
        let (argv, line) = (editor.argv(), self.line.take());
        command.invocations.push(Invocation { argv, line, shape, start, ..self.context() });
        let only = if nodes.len() == 1 { nodes.pop() } else { None };
        let mender = Mender { editor, only, is_test };
        command.mend_with(move |change| mender.mend(change));
        self.reading.add(command);
    }

    /// A list, or a string that is split.
    fn field(&mut self, node: &Node) -> Field {
        self.reading.refuse_with(node.refusal());
        if node.is_list() {
            return Field::yaml(node, self.items(node), spelled);
        }
        let line = self.string(node, Use::Words);
        self.line = Some(line.clone());
        let (words, stop) = splitter::split(&line);
        match stop {
            Some(Stop::Error(at)) => self.reject(unsplittable(node, &line, at)),
            Some(Stop::Cut(at)) => self.reading.report(dropped_rest(node, &line, at)),
            None => {}
        }
        line_field(line, words)
    }

    fn items(&mut self, list: &Node) -> Vec<Text> {
        let texts: Vec<Text> = list.items().map(|item| item.text()).collect();
        let is_shell_test = texts.first().is_some_and(|form| form.as_str() == "CMD-SHELL");
        let script = if is_shell_test { Some(1) } else { script::index_in(&texts) };
        let items = list.items().enumerate();
        items.map(|(index, item)| self.string(&item, script::use_of(index, script))).collect()
    }

    fn string(&mut self, node: &Node, usage: Use) -> Text {
        if node.raw() == "<<" && node.is_item() {
            let finding = wrong_value_type::RULE.warning(
                node.span(),
                "Compose takes an unquoted `<<` for a merge key, and drops it.",
            );
            self.reading.report(finding.fixed_by("quote it", node.quote()));
            return node.unknown().reparsed(false);
        }
        if node.kind() != Kind::String {
            let finding = yaml::wrong_type(node, "Compose accepts only a string here");
            self.reading.refuse(finding.printing("must be a string"));
        }
        yaml::check(node, usage, self.reading);
        let written = node.text();
        let result = interpolate(&written, true, self.reading);
        self.interpolated |= result.text.as_str() != written.as_str();
        result.references.iter().for_each(|hole| {
            self.check_host_variable(
                hole,
                usage == Use::Script || written.as_str().contains("sh -c"),
            )
        });
        if let Some(error) = result.error {
            self.reading.refuse(error);
        }
        result.text
    }

    /// A variable that the service sets for its container, and that Compose reads from the host.
    fn check_host_variable(&mut self, hole: &Hole, is_script: bool) {
        let (name, written) = (&hole.name, hole.written.as_str());
        let is_conditional = super::interpolation::is_conditional(hole);
        let has_operator = written.len() > name.len() + 3 && !is_conditional;
        let escaped = super::interpolation::leave_to_shell(&hole.written);
        if self.passed_through.get(name) == Some(&false) && !has_operator {
            let message = format!(
                "Compose replaces `{written}` from the host's environment, not from the service's `environment`. If the host has no `{name}`, it becomes empty."
            );
            let finding =
                outer_layer_expands::RULE.warning(hole.written.span_of(0..written.len()), message);
            let finding = finding.printing(format!(
                "The \"{name}\" variable is not set. Defaulting to a blank string."
            ));
            self.reading.report(finding.fixed_by("escape it as $$", escaped));
        } else if is_conditional && is_script && self.passed_through.contains_key(name) {
            let message = format!(
                "Compose reads `{written}` itself, and pastes the value into the script, where a quote or a `$` in it is code."
            );
            let finding = outer_layer_expands::RULE.note(hole.written.extent(), message);
            self.reading.report(finding.fixed_by("escape it as $$", escaped));
        } else if self.has_env_file
            && is_script
            && !has_operator
            && !self.passed_through.contains_key(name)
        {
            let message = format!(
                "Compose replaces `{written}` from the host's environment and `.env`, not from the service's `env_file`."
            );
            let finding = outer_layer_expands::RULE.note(hole.written.extent(), message);
            self.reading.report(finding.fixed_by("escape it as $$", escaped));
        }
    }

    /// A syntax error in text that was refused already is only a symptom.
    fn reject(&mut self, finding: Finding) {
        if self.reading.refusal.is_none() {
            self.reading.refuse(finding);
        }
    }
}

/// The key's value, unless it is unset.
fn value(owner: &Node, key: &str) -> Option<Node> {
    owner.get(key).filter(|node| !node.is_null() && node.tag() != Some("!reset"))
}

fn unsplittable(node: &Node, line: &Text, at: usize) -> Finding {
    let (message, fix) = match &line.as_str()[at..=at] {
        "(" | ")" => (
            "Compose splits this string with no shell, and rejects a parenthesis outside quotes.",
            through_shell(node, line),
        ),
        "\\" => ("The string ends with a backslash, so Compose rejects it.", None),
        _ => ("This is never closed, so Compose rejects the string.", None),
    };
    let finding = syntax_error::RULE.error(line.span_of(at..at + 1), message);
    finding.printing("invalid command line string").proposing(fix)
}

fn dropped_rest(node: &Node, line: &Text, at: usize) -> Option<Finding> {
    let dropped = line.after(at).trim_matches(char::is_whitespace);
    if dropped.as_str() == ";" {
        return None;
    }
    let operator = dropped.as_str().split(|c: char| !"&|;<>12".contains(c)).next()?;
    let message = format!(
        "No shell reads this string. Compose stops at `{operator}` and silently drops the rest."
    );
    let finding = shell_syntax_without_shell::RULE.error(dropped.extent(), message);
    Some(finding.proposing(through_shell(node, line)))
}
