//! Docker, Podman, Compose and kubectl, which start a command in a container.

use super::options::Call;
use super::special::supplied;
use super::table::Order;
use super::{Plan, Start, later};
use crate::command::{Host, ImagePart};

use crate::process::{Boundary, Process};
use crate::syntax::shellwords::{self, Stop};
use crate::text::Text;

/// A `docker run` or a `kubectl run`, taken apart.
pub struct ContainerRun {
    pub is_kubectl: bool,
    pub options: Vec<(String, Option<Text>)>,
    /// The image, or for kubectl the name.
    pub operand: Text,
    /// It is empty for kubectl's `--command`, with which `command` replaces the ENTRYPOINT.
    pub entrypoint: Option<Vec<Text>>,
    pub command: Vec<Text>,
}

impl ContainerRun {
    /// `None` for any other process, and where the text does not say what the container is.
    pub fn of(process: &Process) -> Option<Self> {
        let (wrapper, begun) = super::find(process)?;
        let call = begun.finish(wrapper).ok()?;
        let is_run = wrapper.subcommand == "run" && wrapper.boundary == Some(Boundary::Container);
        if !is_run || call.is_compose || call.has("--overrides --rootfs --help") {
            return None;
        }
        let is_kubectl = wrapper.order == Order::UntilDashes;
        let entrypoint = match call.value("--entrypoint") {
            Some(value) => Some(entrypoint_words(&call, value).ok()?),
            None => (call.switch("--command") == Some(true)).then(Vec::new),
        };
        let (operand, rest) = call.operands.split_first()?;
        let command = rest.iter().copied().chain(call.command()).cloned().collect();
        let (options, operand) = (call.options.clone(), Text::clone(operand));
        Some(Self { is_kubectl, options, operand, entrypoint, command })
    }
}

fn enter(call: &Call<'_>, plan: &mut Plan) {
    let is_interactive = call.switch("-i --interactive --stdin");
    plan.passes_stdin = is_interactive.unwrap_or(call.is_compose);
    for variable in call.values("-e --env") {
        plan.assign(variable);
    }
    plan.change_directory(call.value("-w --workdir"));
}

pub fn exec(call: &Call<'_>, plan: &mut Plan) {
    if call.switch("--dry-run") != Some(true) {
        enter(call, plan);
        plan.start_tail(call, call.rest);
    }
}

pub fn docker_run(call: &Call<'_>, plan: &mut Plan) {
    if call.switch("--dry-run") == Some(true) {
        return;
    }
    enter(call, plan);
    // Compose names a service there, and no image.
    if let Some(image) = call.operands.first().filter(|_| !call.is_compose) {
        plan.host = Host::of_image(image.as_str());
    }
    match call.value("--entrypoint") {
        Some(entrypoint) => later::start_entrypoint(call, entrypoint, plan),
        None => after_entrypoint(call, plan),
    }
}

pub fn start_entrypoint(call: &Call<'_>, entrypoint: &Text, plan: &mut Plan) {
    match entrypoint_words(call, entrypoint) {
        Ok(words) if words.is_empty() => plan.start_tail(call, call.rest),
        Ok(words) => plan.starts.push(Start::Argv([&words, call.command()].concat(), None)),
        Err(why) => plan.note = Some(why.to_owned()),
    }
}

/// Docker takes the value as one word. Compose splits it, and Podman also takes a JSON array.
fn entrypoint_words(call: &Call<'_>, value: &Text) -> Result<Vec<Text>, &'static str> {
    if call.is_compose {
        return match shellwords::split(value) {
            (_, Some(Stop::Error(_))) => Err("Compose cannot split this `--entrypoint`."),
            (words, _) => Ok(words.into_iter().map(|word| word.text).collect()),
        };
    }
    if call.argv[0].as_str().ends_with("podman") && value.as_str().starts_with('[') {
        let json = value.known().ok_or("This `--entrypoint` is JSON with an unknown part.")?;
        if let Ok(words) = serde_json::from_str::<Vec<String>>(json) {
            return Ok(words.iter().map(|word| Text::decoded(word, value)).collect());
        }
    }
    Ok(if value.is_empty() { Vec::new() } else { vec![value.clone()] })
}

fn after_entrypoint(call: &Call<'_>, plan: &mut Plan) {
    if call.command().first().is_some_and(|word| word.as_str().starts_with('-')) {
        let entrypoint = Text::hole(supplied(ImagePart::Entrypoint.hole().written).splitting());
        plan.starts.push(Start::Argv([&[entrypoint], call.command()].concat(), None));
    } else if !call.command().is_empty() {
        plan.note = Some(
            "If the image has an ENTRYPOINT, these words are its arguments. With none, it runs:"
                .to_owned(),
        );
        plan.start_tail(call, call.rest);
    }
}

pub fn kubectl_run(call: &Call<'_>, plan: &mut Plan) {
    if call.switch("--dry-run") == Some(true) {
        plan.note = Some("With `--dry-run` no Pod is made, so nothing starts.".to_owned());
        return;
    }
    let overrides = call.value("--overrides");
    if overrides.is_some_and(|json| json.known().is_none_or(|json| json.contains("containers"))) {
        plan.note = Some("`--overrides` may replace the command, and is not followed.".to_owned());
        return;
    }
    enter(call, plan);
    if let Some(image) = call.value("--image") {
        plan.host = Host::of_image(image.as_str());
    }
    if call.switch("--command") == Some(true) {
        plan.start_tail(call, call.rest)
    } else {
        after_entrypoint(call, plan)
    }
}
