//! Argo Workflows and Tekton, whose controllers make pods of steps and paste parameters into them.

mod argo;
mod parameters;
mod tekton;

use super::container::{self, Rendering};
use super::later;
use crate::command::{Change, Command, Invocation, Layer, Reading, Role};
use crate::rules::yaml::{self, Use};
use crate::syntax::yaml::{Node, scan};
use crate::text::{Text, listed};
use crate::toolkit::script;
use parameters::Parameters;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Argo,
    Tekton,
}

/// One resource, or an excerpt of one.
pub struct Workflow {
    engine: Engine,
    parameters: Parameters,
}

/// A container's script, as its controller has it started.
struct ScriptFile {
    text: Text,
    /// The words that replace `command`, and one that follows `args`.
    program: Vec<Text>,
    last: Option<Text>,
    invocation: Invocation,
    account: &'static str,
}

/// Whether a text with no `apiVersion` is part of a workflow.
pub fn is_excerpt(text: &str) -> bool {
    excerpt_engine(text).is_some()
}

fn excerpt_engine(text: &str) -> Option<Engine> {
    let has = |key| scan::has_key(text, key);
    let mentions = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    if !has("script") && !has("source") && !has("command") && !has("args") || has("hosts") {
        return None;
    }
    let is_argo_script = has("source") && has("command") && (has("script") || has("image"));
    if is_argo_script && !has("services")
        || mentions(&["{{inputs.parameters.", "{{workflow.parameters."])
    {
        return Some(Engine::Argo);
    }
    let is_step = || {
        let mut lines = scan::lines(text).skip_while(|line| line.key == Some("steps"));
        let Some(first) = lines.next().filter(|line| line.is_item) else { return false };
        let own = lines.chain([first]).filter(|line| line.column == first.column);
        let keys: Vec<&str> = own.filter_map(|line| line.key).collect();
        ["name", "image", "script"].iter().all(|key| keys.contains(key))
    };
    (mentions(&["$(params.", "$(workspaces.", "$(results."]) || is_step()).then_some(Engine::Tekton)
}

impl Workflow {
    pub fn of_resource(node: &Node) -> Option<Self> {
        let (version, kind) = (node.get("apiVersion")?, node.get("kind")?);
        let engine = match version.string().split('/').next()? {
            "argoproj.io" if listed(argo::KINDS, &kind.string()) => Engine::Argo,
            "tekton.dev" if listed(tekton::KINDS, &kind.string()) => Engine::Tekton,
            _ => return None,
        };
        later::workflow(engine, node)
    }

    pub fn of_excerpt(root: &Node) -> Option<Self> {
        later::workflow(excerpt_engine(root.source().as_str())?, root)
    }

    pub fn new(engine: Engine, node: &Node) -> Self {
        let spec = node.get("spec").unwrap_or_else(|| node.clone());
        let parameters = match engine {
            Engine::Argo => argo::parameters(&spec),
            Engine::Tekton => tekton::parameters(node, &spec),
        };
        Self { engine, parameters }
    }

    /// Reads a mapping that is a container or holds some, and says whether it was one.
    pub fn read(&self, node: &Node, owner: &str, is_root: bool, reading: &mut Reading<'_>) -> bool {
        let (owner, mut containers) = match self.engine {
            Engine::Argo => argo::containers(node, owner),
            Engine::Tekton => (owner.to_owned(), tekton::containers(node)),
        };
        let has = |key| node.get(key).is_some_and(|value| !value.is_map());
        let runs = has("script") || has("command") || has("args");
        if containers.is_empty() && runs && (is_root || has("image")) {
            containers.push(node.clone());
        }
        let defaults = node.get("stepTemplate");
        for container in &containers {
            self.read_container(container, defaults.clone(), &owner, reading);
        }
        !containers.is_empty()
    }

    fn fill(&self, text: &Text, reading: &mut Reading<'_>) -> Text {
        match self.engine {
            Engine::Argo => argo::fill(&self.parameters, text, reading),
            Engine::Tekton => tekton::fill(&self.parameters, text, reading),
        }
    }

    fn read_container(
        &self,
        node: &Node,
        defaults: Option<Node>,
        owner: &str,
        reading: &mut Reading<'_>,
    ) {
        let key = if self.engine == Engine::Argo { "source" } else { "script" };
        let source = node.get(key).filter(|source| source.is_scalar() && !source.text().is_empty());
        let mut file = None;
        if let Some(source) = &source {
            yaml::check(source, Use::Script, reading);
            let text = self.fill(&source.text(), reading);
            file = match self.engine {
                Engine::Argo => Some(argo::script(node, &text, reading)),
                Engine::Tekton => tekton::script(node, text, reading),
            };
            if file.is_none() {
                return;
            }
        }
        let rendering = Rendering {
            fill: &|text, reading| self.fill(text, reading),
            program: file.as_ref().map(|file| file.program.clone()).unwrap_or_default(),
            defaults,
        };
        let first = reading.commands.len();
        container::read_rendered(node, owner, &rendering, reading);
        let mut commands = reading.commands.split_off(first);
        for command in &mut commands {
            let file = if command.role == Role::Main { file.take() } else { None };
            if let (Some(_), Some(source)) = (&file, &source) {
                command.layers.retain(|layer| layer.name != "YAML");
                command.layers.insert(0, Layer { name: "YAML", account: source.account().into() });
            }
            self.finish(command, node, file, reading);
        }
        reading.commands.append(&mut commands);
    }

    fn finish(
        &self,
        command: &mut Command,
        node: &Node,
        file: Option<ScriptFile>,
        reading: &mut Reading<'_>,
    ) {
        let Some(invocation) = command.invocations.first_mut() else { return };
        let (name, pasted) = match self.engine {
            Engine::Argo => {
                ("Argo", "Each of Argo's `{{…}}` is replaced by its value, with no quoting.")
            }
            Engine::Tekton => {
                ("Tekton", "Each of Tekton's `$(…)` is replaced by its value, with no quoting.")
            }
        };
        let mut account = pasted.to_owned();
        let mut script =
            script::index_in(&invocation.argv).map(|index| invocation.argv[index].clone());
        let mut own_file = None;
        if let Some(file) = file {
            invocation.argv.extend(file.last);
            (invocation.script, invocation.start) = (file.invocation.script, None);
            account = format!("{pasted} {}", file.account);
            own_file = (self.engine == Engine::Tekton).then(|| file.text.clone());
            script = parameters::has_shell(&invocation.argv).then_some(file.text);
        }
        let shell = invocation.argv[0].clone();
        let taken: Vec<String> = invocation.env.iter().map(|(name, _)| name.clone()).collect();
        command.add_layer_before_last(name, account);
        let (of_kubelet, node) = (command.mender.take(), node.clone());
        let protect = script.map(|script| parameters::Protector { node, script, taken });
        reading.report(protect.as_ref().and_then(parameters::Protector::note_quoted));
        command.mend_with(move |change| match (change, &own_file) {
            (Change::Protect(hole), _) if parameters::is_one(hole) => {
                protect.as_ref()?.protect(hole)
            }
            (Change::Bash, Some(text)) => script::mend_file(text, tekton::FOR_BASH, change),
            (Change::Bash, None) => {
                of_kubelet.as_ref()?(change).or_else(|| script::bash_for(&shell))
            }
            _ => of_kubelet.as_ref()?(change),
        });
    }
}
