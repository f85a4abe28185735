//! A job as a container's fields, for the writers of every syntax.

use super::describe::EVENTS;
use super::fit::Fitter;
use super::variables::Variables;
use super::workload::{Object, Surroundings, is_dns_label};
use crate::command::{Draft, Event, Fields, Job, Phase, Setting, Timing};
use crate::text::{Text, listed};
use crate::toolkit::docker::spell as docker;
use crate::toolkit::fittings::{Patchwork, schema};

/// Its fields are as the API names them, escaped for the kubelet. Holes are left for the writer.
pub enum Spelled {
    Container(Vec<(String, Fields)>),
    File(Vec<Object>),
}

/// Whether the syntax has variables of its own, to stand for those of the source's host.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    WithVariables,
    Plain,
}

/// The draft says what is carried, and has no text yet.
pub fn spell(job: &Job, syntax: Syntax) -> Result<(Spelled, Draft), String> {
    let main = job.members().find(|member| member.phase() == Phase::Main).unwrap_or(job);
    let mut around = Surroundings::of(main);
    if !job.whole {
        let (fields, draft) = container(job, syntax, &mut around)?;
        if fields.is_empty() {
            return Err("it runs the image's own command, so there is nothing to write".to_owned());
        }
        return Ok((Spelled::Container(fields), draft));
    }
    let (mut inits, mut mains, mut drafts) = (Vec::new(), Vec::new(), Vec::new());
    for member in job.members() {
        let (mut fields, mut draft) = container(member, syntax, &mut around)?;
        let name = docker::name(member).filter(|name| is_dns_label(name));
        draft.container_name = name.map_or_else(|| member.slug("-"), str::to_owned);
        draft.carried.push(Setting::Restart);
        let workload = member.settings.container.pod.as_ref().and_then(|it| it.workload.as_ref());
        if workload.is_some_and(|workload| workload.kind == "ReplicaSet") {
            draft.assumptions.push("a Deployment may make the ReplicaSet".to_owned());
        }
        fields.insert(0, ("name".to_owned(), Fields::string(&draft.container_name)));
        // An init container that stands alone is all that its pod runs.
        let is_init = member.phase() != Phase::Main && main.phase() == Phase::Main;
        if is_init { &mut inits } else { &mut mains }.push(Fields::Map(fields));
        drafts.push(draft);
    }
    let lists = [("initContainers", inits), ("containers", mains)].into_iter();
    let lists = lists.filter(|(_, list)| !list.is_empty());
    let lists = lists.map(|(key, list)| (key.to_owned(), Fields::List(list))).collect();
    Ok((Spelled::File(around.into_objects(lists)), Draft::of_members(drafts, job.position)))
}

fn container(
    job: &Job,
    syntax: Syntax,
    around: &mut Surroundings,
) -> Result<(Vec<(String, Fields)>, Draft), String> {
    let (command, args) = lists(job)?;
    let mut speller = Speller {
        job,
        variables: Variables::of(job, syntax),
        fields: Vec::new(),
        draft: job.draft(String::new()),
    };
    if let Some(image) = docker::image(job, "debian", &mut speller.draft) {
        speller.add("image", Fields::Text(image));
    }
    for (key, words) in [("command", command), ("args", args)] {
        let words = words.iter().map(|word| speller.variables.expanded(word));
        speller.add(key, list(words));
    }
    let (env, env_from) = speller.variables.fields(&mut speller.draft);
    speller.add("env", Fields::List(env));
    speller.add("envFrom", Fields::List(env_from));
    speller.add("workingDir", job.cwd.clone().map(Fields::Text).unwrap_or_default());
    let mut fitted = speller.identity();
    Fitter::new(job, syntax, &mut fitted, around, &mut speller.draft).fit();
    speller.fields.extend(fitted.into_entries());
    speller.handlers();
    Ok((speller.fields, speller.draft))
}

/// `command` and `args`.
fn lists(job: &Job) -> Result<(Vec<Text>, Vec<Text>), String> {
    let Some(start) = &job.start else { return Ok((docker::argv(job), Vec::new())) };
    let cmd = start.cmd.clone().unwrap_or_default();
    match &start.entrypoint {
        None => Ok((Vec::new(), cmd)),
        Some(words) if !words.is_empty() => Ok((words.clone(), cmd)),
        Some(_) if !cmd.is_empty() => Ok((cmd, Vec::new())),
        Some(_) => Err("Kubernetes cannot clear an image's ENTRYPOINT and keep its CMD".to_owned()),
    }
}

fn list(words: impl IntoIterator<Item = Text>) -> Fields {
    Fields::List(words.into_iter().map(Fields::Text).collect())
}

struct Speller<'a> {
    job: &'a Job,
    variables: Variables<'a>,
    fields: Vec<(String, Fields)>,
    draft: Draft,
}

impl Speller<'_> {
    fn add(&mut self, key: &str, value: Fields) {
        if !value.items().is_empty() {
            self.fields.push((key.to_owned(), value));
        }
    }

    /// Kubernetes takes numbers, and only root's can be told from its name.
    fn identity(&mut self) -> Patchwork {
        let settings = &self.job.settings;
        let mut fields = Patchwork::default();
        for (key, given, setting) in [
            ("runAsUser", &settings.user, Setting::User),
            ("runAsGroup", &settings.group, Setting::Group),
        ] {
            let Some(given) = given else { continue };
            let number = match (given.known(), given.only_hole()) {
                (Some("root"), _) => Fields::plain("0"),
                (Some(digits), _) if digits.parse::<u32>().is_ok() => Fields::Plain(given.clone()),
                (_, Some(hole)) => {
                    self.draft.assumptions.push(format!("`{}` is a number", hole.name));
                    Fields::Plain(given.clone())
                }
                _ => {
                    let name = given.written();
                    let note =
                        format!("`{key}` takes a number: give it that of `{name}` in the image.");
                    self.draft.notes.push(note);
                    continue;
                }
            };
            fields.add("securityContext", Fields::map([(key, number)]));
            self.draft.carried.push(setting);
        }
        fields
    }

    fn handlers(&mut self) {
        let mut lifecycle = Vec::new();
        for (key, event) in EVENTS {
            let is_hook = matches!(event, Event::PostStart | Event::PreStop);
            let Some((mut handler, timing)) = self.action(event, is_hook) else { continue };
            self.draft.carried.push(Setting::Event(event));
            if is_hook {
                lifecycle.push((key.to_owned(), Fields::Map(handler)));
            } else {
                handler.extend(self.timing(timing));
                self.add(key, Fields::Map(handler));
            }
        }
        self.add("lifecycle", Fields::Map(lifecycle));
    }

    /// Kubernetes has one for each event, so several are not carried.
    fn action(&mut self, event: Event, is_hook: bool) -> Option<(Vec<(String, Fields)>, Timing)> {
        let parts: Vec<_> = docker::parts_on(self.job, event).collect();
        if let [(part, trigger)] = parts[..] {
            let mut words = self.variables.in_handler(docker::argv(&part.job), &mut self.draft);
            if !is_hook {
                words = words.iter().map(|word| self.variables.in_probe(word)).collect();
            }
            let exec = Fields::map([("command", list(words))]);
            return Some((vec![("exec".to_owned(), exec)], trigger.timing));
        }
        self.job.start.as_ref()?;
        let mut requests = self.job.settings.container.requests.iter();
        let (trigger, request) = requests.find(|(trigger, _)| trigger.event == event)?;
        // Terraform takes a port's number as a string, which the API would take for a name.
        let request = schema::conform("handler", request).unwrap_or_else(|| request.clone());
        Some((request.entries().to_vec(), trigger.timing))
    }

    /// The fields that are not at their defaults.
    fn timing(&mut self, timing: Timing) -> Vec<(String, Fields)> {
        let usual = Timing::KUBERNETES;
        let times = [
            ("initialDelaySeconds", timing.delay + timing.grace, usual.delay),
            ("periodSeconds", timing.period, usual.period),
            ("timeoutSeconds", timing.timeout, usual.timeout),
        ];
        if times.iter().any(|(_, time, _)| time % 1000 != 0) {
            self.draft
                .assumptions
                .push("the probe's times may be rounded up to seconds".to_owned());
        }
        if timing.grace > 0 {
            let note = "The probe waits out the start period, where Docker would already check.";
            self.draft.notes.push(note.to_owned());
        }
        let seconds = times.map(|(key, time, usual)| (key, time.div_ceil(1000), usual / 1000));
        let counts = [
            ("failureThreshold", timing.failures, usual.failures),
            ("successThreshold", timing.successes, usual.successes),
        ];
        let changed = seconds.into_iter().chain(counts).filter(|(_, own, usual)| own != usual);
        changed.map(|(key, own, _)| (key.to_owned(), Fields::plain(&own.to_string()))).collect()
    }
}

/// Whether a field holds an argv.
pub fn is_argv(key: &str) -> bool {
    listed("command args", key)
}
