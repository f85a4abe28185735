//! What the writers of containers share.

use crate::command::{
    Body, Definition, Draft, Event, Fields, Job, Part, Setting, Shell, Start, Timing, Trigger,
};
use crate::text::{Hole, Stage, Text, listed};

/// The job's argv, with `sh` for a bash that its host lacks. Reading back shows if that will do.
pub fn argv(job: &Job) -> Vec<Text> {
    match &job.body {
        Body::Script(Shell::Bash, script) if job.host.lacks_bash() => {
            vec![Shell::Sh.path().into(), "-c".into(), script.clone()]
        }
        _ => job.argv(),
    }
}

/// A container's own start. Any other command replaces the ENTRYPOINT of an image that it names,
/// and is otherwise the CMD, which is where people write one.
pub fn start(job: &Job) -> Start {
    match &job.start {
        Some(start) => start.clone(),
        None if job.settings.image.is_some() => Start { entrypoint: Some(argv(job)), cmd: None },
        None => Start { entrypoint: None, cmd: Some(argv(job)) },
    }
}

/// A whole file needs an image, so a job that has none gets a `plain` one.
pub fn image(job: &Job, plain: &str, draft: &mut Draft) -> Option<Text> {
    draft.carried.push(Setting::Image);
    if job.settings.container.image_has_environment {
        draft.assumptions.push("its image is the one that the source builds".to_owned());
    }
    let loses_bash = matches!(job.body, Body::Script(Shell::Bash, _)) && job.host.lacks_bash();
    if loses_bash && job.settings.image.is_none() && !job.whole {
        draft.assumptions.push(format!("the image's `/bin/sh` is {}", job.host.sh.name()));
    }
    if job.settings.image.is_some() || !job.whole {
        return job.settings.image.clone();
    }
    let plain = if job.host.lacks_bash() { "alpine" } else { plain };
    if job.start.is_some() {
        draft.assumptions.push(format!("you put its own image in place of `{plain}`"));
    }
    Some(plain.into())
}

/// Stands for an image that the source builds, for the container called `name`.
pub fn unknown_image(name: &str) -> Text {
    let hole = Hole::new(Stage::Tool, &format!("{name} image"), Text::new());
    Text::hole(Hole { written: hole.name.as_str().into(), ..hole })
}

/// The container's own name, where it has one that is known.
pub fn name(job: &Job) -> Option<&str> {
    job.start.as_ref()?;
    job.settings.title.as_ref()?.known().filter(|name| !name.is_empty())
}

/// `user` or `user:group`.
pub fn user(job: &Job, draft: &mut Draft) -> Option<Text> {
    let user = job.settings.user.as_ref()?;
    draft.carried.extend([Setting::User, Setting::Group]);
    Some(Text::join([user].into_iter().chain(&job.settings.group), ":"))
}

/// The probes and hooks that run a command on this event.
pub fn parts_on(job: &Job, event: Event) -> impl Iterator<Item = (&Part, Trigger)> {
    let triggered = job.parts.iter().filter_map(|part| Some((part, part.command.trigger?)));
    triggered.filter(move |(_, trigger)| trigger.event == event)
}

/// Docker has one check, so it gets the probe that is most like one.
pub fn health_check(job: &Job, draft: &mut Draft) -> Option<(Job, Timing)> {
    let events = [Event::Readiness, Event::Liveness, Event::Startup];
    let commands = events.into_iter().filter_map(|event| parts_on(job, event).next());
    let command = commands.map(|(part, trigger)| (part.job.clone(), trigger)).next();
    let (check, Trigger { event, timing }) =
        command.or_else(|| events.into_iter().find_map(|event| request(job, event, draft)))?;
    draft.carried.push(Setting::Event(event));
    let is_also_liveness = event == Event::Readiness && repeats_readiness(job, timing);
    if is_also_liveness {
        draft.carried.push(Setting::Event(Event::Liveness));
    }
    if event != Event::Readiness || is_also_liveness {
        let clause = "something restarts the container when it is unhealthy, which Docker does not";
        draft.assumptions.push(clause.to_owned());
    }
    if timing.successes > 1 {
        let clause = format!("one success will do, where the probe waits for {}", timing.successes);
        draft.assumptions.push(clause);
    }
    if timing.delay > 0 {
        let note = "The check also runs in its start period, where a failure does not count.";
        draft.notes.push(note.to_owned());
    }
    Some((check, timing))
}

/// Whether the liveness probe does just what the readiness probe does, which has this timing.
fn repeats_readiness(job: &Job, timing: Timing) -> bool {
    let probe = |event| {
        let command = parts_on(job, event).next();
        let command = command.map(|(part, trigger)| (Text::join(&part.job.argv(), "\0"), trigger));
        let mut requests = job.settings.container.requests.iter();
        let request = requests.find(|(trigger, _)| trigger.event == event);
        let (action, trigger) = command.or(request.map(|(trigger, it)| (it.spelled(), *trigger)))?;
        Some((action.written(), trigger.timing))
    };
    probe(Event::Liveness)
        .is_some_and(|own| own.1 == timing && Some(own) == probe(Event::Readiness))
}

/// A probe's `httpGet`, as a call of curl. Both take a status below 400 for success, and neither
/// checks a certificate.
fn request(job: &Job, event: Event, draft: &mut Draft) -> Option<(Job, Trigger)> {
    job.start.as_ref()?;
    let (trigger, action) =
        job.settings.container.requests.iter().find(|it| it.0.event == event)?;
    let request = action.get("httpGet")?;
    if !request.entries().iter().all(|(key, _)| listed("path port scheme", key)) {
        return None;
    }
    let port = port_number(job, request.get("port")?.text()?)?;
    let (options, scheme) = match request.get("scheme").map_or(Some("HTTP"), Fields::known)? {
        "HTTPS" => ("-fsSk", "https"),
        _ => ("-fsS", "http"),
    };
    let path = request.get("path").and_then(Fields::text).unwrap_or_default();
    let slash = if path.as_str().starts_with('/') { "" } else { "/" };
    let start = format!("{scheme}://localhost:");
    let url = Text::concat([&start.as_str().into(), &port, &slash.into(), &path]);
    draft.assumptions.push("the image has `curl`, and it listens on `localhost`".to_owned());
    draft.helpers.push("curl");
    let body = Body::Argv(vec!["curl".into(), options.into(), url]);
    Some((Job { body, start: None, ..job.clone() }, *trigger))
}

/// A probe may give its port by the name that the container has for it.
fn port_number(job: &Job, port: Text) -> Option<Text> {
    if port.as_str().parse::<u16>().is_ok() {
        return Some(port);
    }
    let Definition::Kubernetes(container) = job.settings.container.definition.as_deref()? else {
        return None;
    };
    let lists = container.entries().iter().filter(|(key, _)| listed("ports port", key));
    let is_named = |own: &&Fields| own.get("name").and_then(Fields::known) == Some(port.as_str());
    lists.flat_map(|(_, list)| list.items()).find(is_named)?.get("containerPort")?.text()
}

/// The options of a health check that are not at Docker's defaults, as Compose names them.
pub fn check_options(timing: Timing) -> Vec<(&'static str, String)> {
    let usual = Timing::DOCKER;
    let mut options = Vec::new();
    if timing.period != usual.period {
        options.push(("interval", duration(timing.period)));
    }
    if timing.timeout != usual.timeout {
        options.push(("timeout", duration(timing.timeout)));
    }
    if timing.failures != usual.failures {
        options.push(("retries", timing.failures.to_string()));
    }
    if timing.delay + timing.grace > 0 {
        options.push(("start_period", duration(timing.delay + timing.grace)));
    }
    options
}

fn duration(milliseconds: u64) -> String {
    match milliseconds % 1000 {
        0 => format!("{}s", milliseconds / 1000),
        _ => format!("{milliseconds}ms"),
    }
}

/// The script of an argv that is what Docker makes of `CMD-SHELL` and of the shell form.
pub fn shell_form(argv: &[Text]) -> Option<&Text> {
    match argv {
        [shell, option, script] if shell.as_str() == "/bin/sh" && option.as_str() == "-c" => {
            Some(script)
        }
        _ => None,
    }
}
