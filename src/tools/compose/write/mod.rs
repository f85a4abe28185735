//! A job as a service's fields. A hole becomes a variable of the host's environment.

mod fit;

use super::interpolation::escape;
use super::splitter;
use crate::command::{Draft, Event, Fields, Job, Restart, Setting};
use crate::syntax::shell;
use crate::syntax::yaml::write;
use crate::text::{Hole, HoleKind, Map, Set, Stage, Text};
use crate::toolkit::YamlStyle;
use crate::toolkit::docker::spell as docker;
use crate::toolkit::fittings::Patchwork;
use crate::tools::Drafts;
use fit::Member;

/// Writes `key:` and an argv.
type Style = fn(&str, &[Text]) -> String;

pub fn simplest(job: &Job) -> Drafts {
    started(job, as_simplest)
}

pub fn list(job: &Job) -> Drafts {
    started(job, as_list)
}

pub fn string(job: &Job) -> Drafts {
    started(job, as_string)
}

/// The main command itself as the check.
pub fn health_check(job: &Job) -> Drafts {
    let own = format!("healthcheck:\n{}", write::indent(&test(&with_defaults(job)), 2));
    let alone = Job { parts: Vec::new(), neighbours: Vec::new(), position: 0, ..job.clone() };
    services(&alone, &|_| own.clone())
}

/// A string where its words need no quotes, and otherwise a list.
fn as_simplest(key: &str, words: &[Text]) -> String {
    let is_bare = |word: &Text| word.known().is_some_and(|word| splitter::quote(word) == word);
    let is_short = words.iter().map(Text::len).sum::<usize>() < 100;
    if words.iter().all(is_bare) && is_short { as_string(key, words) } else { as_list(key, words) }
}

fn as_list(key: &str, words: &[Text]) -> String {
    write::list_entry(key, &words.iter().map(spelled).collect::<Vec<_>>())
}

fn as_string(key: &str, words: &[Text]) -> String {
    let quote = |word: &Text| match word.known() {
        Some(_) => splitter::quote(&spelled(word)),
        None => format!("\"{}\"", splitter::in_double_quotes(&spelled(word))),
    };
    let line = words.iter().map(quote).collect::<Vec<_>>().join(" ");
    format!("{key}: {}\n", write::value(&line, 0))
}

fn test(job: &Job) -> String {
    let argv = docker::argv(job);
    match docker::shell_form(&argv) {
        Some(script) => as_list("test", &["CMD-SHELL".into(), script.clone()]),
        None => as_list("test", &[vec!["CMD".into()], argv].concat()),
    }
}

/// A reference that is Compose's already keeps its `:?` or its default.
fn spelled(text: &Text) -> String {
    text.render(&escape, &|hole| match hole.written.known() {
        Some(own) if hole.kind == HoleKind::HostVariable && own.starts_with("${") => own.to_owned(),
        _ => format!("${{{}}}", hole.name),
    })
}

/// The job with each variable that has a default as `${NAME:-default}`.
fn with_defaults(job: &Job) -> Job {
    let mut with_defaults = job.clone();
    let reference = |hole: &Hole| {
        let default =
            job.defaults.get(&hole.name).filter(|_| hole.kind != HoleKind::HostVariable)?;
        let written = format!("${{{}:-{}}}", hole.name, escape(default)).as_str().into();
        Some(Text::hole(Hole { written, kind: HoleKind::HostVariable, ..hole.clone() }))
    };
    for text in with_defaults.texts_mut() {
        *text = text.replacing_holes(&reference);
    }
    with_defaults.lowered.keeps_defaults = true;
    with_defaults
}

fn started(job: &Job, style: Style) -> Drafts {
    services(job, &|member| {
        let start = docker::start(member);
        let mut own = String::new();
        match &start.entrypoint {
            Some(words) if words.is_empty() => own += "entrypoint: []\n",
            Some(words) => own += &style("entrypoint", words),
            None => {}
        }
        if let Some(words) = start.cmd.filter(|words| !words.is_empty()) {
            own += &style("command", &words);
        }
        own
    })
}

/// A service for the job and for each of its neighbours. `own` gives the keys that hold a main
/// command.
fn services(job: &Job, own: &dyn Fn(&Job) -> String) -> Drafts {
    let job = &with_defaults(job);
    let member = |job| Member {
        job,
        name: name(job),
        draft: job.draft(String::new()),
        keys: Patchwork::default(),
    };
    let mut members: Vec<Member<'_>> = job.members().map(member).collect();
    let file = fit::fit(&mut members);
    let mut drafts: Vec<Draft> = members.into_iter().map(|it| service(it, own)).collect();
    if !job.whole {
        if drafts[0].text.is_empty() {
            return Err("it runs the image's own command, so there is nothing to write".to_owned());
        }
        for (section, names) in file.into_entries() {
            let names: Vec<&str> = names.entries().iter().map(|(name, _)| name.as_str()).collect();
            let clause = format!("the file's own `{section}` has `{}`", names.join("`, `"));
            drafts[0].assumptions.push(clause);
        }
        return Ok(drafts);
    }
    let mut text = "services:\n".to_owned();
    for draft in &mut drafts {
        let keys = write::indent(&std::mem::take(&mut draft.text), 4);
        text += &format!("  {}:\n{keys}", write::scalar(&draft.container_name));
    }
    for section in file.into_entries() {
        text += &format!("\n{}", mapping(&[section]));
    }
    Ok(vec![Draft { text, ..Draft::of_members(drafts, job.position) }])
}

/// The containers of different workloads often have one name, so a workload's own comes first.
fn name(job: &Job) -> String {
    let own = match job.workload_name() {
        Some(_) => Some(job.label.replace(' ', "-")),
        None => docker::name(job).map(str::to_owned),
    };
    own.filter(|name| is_name(name)).unwrap_or_else(|| job.slug("-"))
}

fn is_name(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

fn mapping(entries: &[(String, Fields)]) -> String {
    // Ports are always quoted, since YAML 1.1 takes some of them for numbers in base 60.
    let strings = |key: &str, items: &[String]| {
        if !matches!(key, "ports" | "expose") {
            return format!("{key}:\n{}", write::block_list(items, 2));
        }
        let items = items.iter().map(|item| format!("  - {}\n", write::double_quoted(item)));
        format!("{key}:\n{}", items.collect::<String>())
    };
    YamlStyle { spell: &spelled, strings: &strings }.mapping(entries)
}

fn service(Member { job, name, draft, keys }: Member<'_>, own: &dyn Fn(&Job) -> String) -> Draft {
    let mut service = Service { job, draft: Draft { container_name: name, ..draft } };
    let image = docker::image(job, "debian", &mut service.draft);
    let is_built = |image: &Text| keys.has("build") && image.only_hole().is_some();
    if let Some(image) = image.filter(|image| !is_built(image)) {
        service.entry("image", &image);
    }
    service.draft.text += &own(job);
    service.environment();
    service.files();
    job.cwd.iter().for_each(|cwd| service.entry("working_dir", cwd));
    if let Some(user) = docker::user(job, &mut service.draft) {
        service.entry("user", &user);
    }
    service.draft.text += &mapping(&keys.into_entries());
    service.health_check();
    service.hooks("post_start", Event::PostStart);
    service.hooks("pre_stop", Event::PreStop);
    service.restart();
    service.draft
}

struct Service<'a> {
    job: &'a Job,
    draft: Draft,
}

impl Service<'_> {
    fn entry(&mut self, key: &str, value: &Text) {
        self.draft.text += &format!("{key}: {}\n", write::scalar(&spelled(value)));
    }

    /// A variable from a Secret comes from the host, and `:?` stops Compose where that lacks it.
    fn environment(&mut self) {
        let job = self.job;
        let sources = job.settings.container.variable_sources.iter();
        let required =
            sources.filter(|(name, source)| shell::is_name(name) && !is_optional(source));
        let required: Set<&String> = required.map(|(name, _)| name).collect();
        let settled: Map<&String, &Text> = job.env.iter().map(|(name, it)| (name, it)).collect();
        self.draft.text += if settled.is_empty() { "" } else { "environment:\n" };
        for (&name, value) in &settled {
            let key = write::scalar(name);
            self.draft.text += &if !value.is(HoleKind::Outside) {
                if value.only_hole().is_some_and(|hole| hole.stage == Stage::Environment) {
                    self.draft.carried_variables.push(name.clone());
                }
                format!("  {key}: {}\n", write::value(&spelled(value), 2))
            } else if required.contains(name) {
                format!("  {key}: ${{{name}:?}}\n")
            } else {
                format!("  {key}:\n")
            };
        }
        let texts = Job { neighbours: Vec::new(), ..job.clone() }.texts();
        let references = texts.iter().flat_map(Text::holes).filter(|hole| {
            hole.kind == HoleKind::ContainerVariable && !settled.contains_key(&hole.name)
        });
        for name in references.map(|hole| &hole.name).collect::<Set<_>>() {
            self.draft.assumptions.push(format!("the host or `.env` sets `{name}` for Compose"));
        }
    }

    /// Each Secret or ConfigMap of an `envFrom` becomes a file, which has no way to add a prefix.
    fn files(&mut self) {
        let settings = &self.job.settings;
        let mut files = settings.environment_files.clone();
        for set in &settings.container.variable_sets {
            let (kind, key) = match set.get("secretRef") {
                Some(_) => ("Secret", "secretRef"),
                None => ("ConfigMap", "configMapRef"),
            };
            let name = set.get(key).and_then(|it| it.get("name")?.text()).unwrap_or_default();
            let file = Text::concat([&name, &".env".into()]);
            let prefix = set.get("prefix").and_then(Fields::text);
            let prefix = prefix.map(|it| format!(", with `{}` before each name", it.written()));
            self.draft.assumptions.push(format!(
                "`{}` holds the variables of the {kind} `{}`{}",
                file.written(),
                name.written(),
                prefix.unwrap_or_default()
            ));
            files.push(file);
        }
        self.draft.carried.push(Setting::EnvironmentFile);
        match &files[..] {
            [] => {}
            [only] => self.entry("env_file", only),
            several => self.draft.text += &as_list("env_file", several),
        }
    }

    fn health_check(&mut self) {
        let Some((check, timing)) = docker::health_check(self.job, &mut self.draft) else { return };
        let mut entries = test(&check);
        for (key, value) in docker::check_options(timing) {
            entries += &format!("{key}: {value}\n");
        }
        self.draft.text += &format!("healthcheck:\n{}", write::indent(&entries, 2));
    }

    fn hooks(&mut self, key: &str, event: Event) {
        for (index, (hook, _)) in docker::parts_on(self.job, event).enumerate() {
            if index == 0 {
                self.draft.text += &format!("{key}:\n");
                self.draft.carried.push(Setting::Event(event));
            }
            let command = write::indent(&as_simplest("command", &docker::argv(&hook.job)), 4);
            self.draft.text += &format!("  - {}", command.trim_start());
        }
    }

    /// A pod has a policy whether or not it says so, which only a whole file needs.
    fn restart(&mut self) {
        let container = &self.job.settings.container;
        if container.is_in_pod && !self.job.whole {
            return;
        }
        self.draft.carried.push(Setting::Restart);
        self.draft.text += match container.restart {
            Restart::Never => "",
            Restart::OnFailure => "restart: on-failure\n",
            Restart::Always => "restart: always\n",
            Restart::UnlessStopped => "restart: unless-stopped\n",
        };
    }
}

fn is_optional(source: &Fields) -> bool {
    source
        .entries()
        .iter()
        .any(|(_, it)| it.get("optional").and_then(Fields::known) == Some("true"))
}
