//! The objects of a whole file: a pod or the workload that runs it, and what it needs beside it.

use miniz_oxide::{MZ_ADLER32_INIT, mz_adler32_oxide};

use super::ingress;
use crate::command::{Fields, Job, Level, Restart, Route};
use crate::text::{Map, Set, Text};
use crate::toolkit::docker::spell as docker;
use crate::toolkit::fittings::Patchwork;
use crate::toolkit::fittings::schema::Kind;

/// The label by which a selector finds a pod whose source has no selector.
pub const NAME_LABEL: &str = "app.kubernetes.io/name";

pub struct Object {
    pub kind: Kind,
    /// Tells it from the other objects of its kind in a file. It is a DNS label.
    pub slug: String,
    pub metadata: Fields,
    pub spec: Fields,
}

/// All of a whole file but its containers, as their fittings add to it.
pub struct Surroundings {
    kind: Kind,
    is_from_cluster: bool,
    slug: String,
    name: String,
    levels: Map<Level, Patchwork>,
    /// The names of the volumes that were made here, each with its source as it is spelled.
    volumes: Map<String, String>,
    /// The names of the claims to make.
    pub claims: Set<String>,
    aliases: Set<String>,
    /// The Ingresses, and the Services that they lead to.
    routing: Vec<Object>,
    /// The name of each such Service, by its port as that is spelled.
    backends: Map<String, String>,
    /// It holds a port or a volume that a second pod could not have at the same time.
    pub is_exclusive: bool,
}

impl Surroundings {
    /// `main` is the pod's first container, other than an init container.
    pub fn of(main: &Job) -> Self {
        let container = &main.settings.container;
        let workload = container.pod.as_ref().and_then(|pod| pod.workload.as_ref());
        let is_kept_running = matches!(container.restart, Restart::Always | Restart::UnlessStopped);
        let kind = match workload {
            Some(workload) => Kind::of_workload(&workload.kind).unwrap_or(Kind::Pod),
            None if is_kept_running && !container.is_in_pod => Kind::Deployment,
            None => Kind::Pod,
        };
        let slug = main.slug("-");
        let own_name = docker::name(main).filter(|name| is_dns_label(name));
        let mut around = Self {
            kind,
            is_from_cluster: container.is_in_pod,
            name: own_name.map_or(slug.clone(), str::to_owned),
            slug,
            levels: Map::default(),
            volumes: Map::default(),
            claims: Set::default(),
            aliases: Set::default(),
            routing: Vec::new(),
            backends: Map::default(),
            is_exclusive: false,
        };
        let policy = match container.restart {
            Restart::Never => Some("Never"),
            Restart::OnFailure => Some("OnFailure"),
            Restart::Always | Restart::UnlessStopped => None,
        };
        if let Some(policy) = policy {
            around.level(Level::Pod).add("restartPolicy", Fields::string(policy));
        }
        around
    }

    pub fn level(&mut self, level: Level) -> &mut Patchwork {
        self.levels.entry(level).or_default()
    }

    fn take(&mut self, level: Level) -> Patchwork {
        std::mem::take(self.level(level))
    }

    pub fn is_replicated(&self) -> bool {
        self.kind == Kind::Deployment
    }

    /// A Service's name has to start with a letter.
    pub fn add_alias(&mut self, name: &str) -> Option<()> {
        let name = name.to_ascii_lowercase();
        if !is_dns_label(&name) || !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }
        self.aliases.insert(name);
        Some(())
    }

    pub fn add_route(&mut self, route: &Route, annotations: Fields) {
        let service = self.backend(&route.port);
        let is_own = route.name.starts_with(&self.slug);
        let name =
            if is_own { route.name.clone() } else { format!("{}-{}", self.slug, route.name) };
        let mut ingress = named(Kind::Ingress, &dns_label(&name), ingress::spec(route, &service));
        if !annotations.entries().is_empty() {
            let name = Fields::string(&ingress.slug);
            ingress.metadata = Fields::map([("name", name), ("annotations", annotations)]);
        }
        self.routing.push(ingress);
    }

    /// The name of the Service that leads to this port of the pod.
    fn backend(&mut self, port: &Text) -> String {
        if let Some(name) = self.backends.get(&port.written()) {
            return name.clone();
        }
        let name = match self.backends.len() {
            0 => format!("{}-http", self.slug),
            count => format!("{}-http-{}", self.slug, count + 1),
        };
        let ports = Fields::List(vec![Fields::map([("port", Fields::Plain(port.clone()))])]);
        let spec = Fields::map([("selector", self.own_label()), ("ports", ports)]);
        self.routing.push(named(Kind::Service, &name, spec));
        self.backends.insert(port.written(), name.clone());
        name
    }

    /// Gives the volume's name. One that `is_shareable` is added once, however often it is mounted.
    pub fn add_volume(&mut self, wanted: &str, source: Fields, is_shareable: bool) -> String {
        let (mut name, spelled) = (dns_label(wanted), source.spelled().written());
        if is_shareable && self.volumes.get(&name) == Some(&spelled) {
            return name;
        }
        while self.volumes.contains_key(&name) {
            name = format!("{name}-{}", self.volumes.len() + 1);
        }
        self.volumes.insert(name.clone(), spelled);
        let mut volume = vec![("name".to_owned(), Fields::string(&name))];
        volume.extend(source.entries().iter().cloned());
        self.level(Level::Pod).push_at("volumes", Fields::Map(volume));
        name
    }

    /// `containers` are the pod's `initContainers` and `containers`.
    pub fn into_objects(mut self, containers: Vec<(String, Fields)>) -> Vec<Object> {
        let mut metadata = self.take(Level::WorkloadMetadata);
        if !metadata.has("name") && !metadata.has("generateName") {
            let own = std::mem::take(&mut metadata).into_entries();
            metadata.add("name", Fields::string(&self.name));
            metadata.extend(own);
        }
        let (volumes, mut pod): (Vec<_>, Vec<_>) =
            self.take(Level::Pod).into_entries().into_iter().partition(|(key, _)| key == "volumes");
        pod.extend(containers.into_iter().chain(volumes));

        let has_selector = !matches!(self.kind, Kind::Pod | Kind::Job | Kind::CronJob);
        if !self.aliases.is_empty() || !self.routing.is_empty() {
            let own = self.own_label();
            self.level(Level::PodMetadata).add("labels", own);
        }
        if has_selector && !self.level(Level::Workload).has("selector") {
            self.add_selector();
        }
        let mut spec = Fields::Map(pod);
        if self.kind == Kind::Pod {
            metadata.extend(self.take(Level::PodMetadata).into_entries());
        } else {
            spec = self.workload_spec(spec);
        }
        let (kind, slug, metadata) = (self.kind, self.slug.clone(), metadata.into_fields());
        let mut objects = vec![Object { kind, slug, metadata, spec }];
        objects.extend(self.aliases.iter().map(|name| service(name, self.own_label())));
        objects.append(&mut self.routing);
        objects.extend(self.claims.iter().map(|name| claim(name)));
        objects
    }

    fn own_label(&self) -> Fields {
        Fields::map([(NAME_LABEL, Fields::string(&self.name))])
    }

    /// It asks for the pod's own labels, as the older APIs did where there was no selector.
    fn add_selector(&mut self) {
        let own = self.own_label();
        let given = self.level(Level::PodMetadata).clone().into_fields().get("labels").cloned();
        // Docker's labels may change, and a selector may not.
        let labels = if self.is_from_cluster { given.unwrap_or(own) } else { own };
        self.level(Level::PodMetadata).add("labels", labels.clone());
        let is_flat = self.kind == Kind::ReplicationController;
        let path = if is_flat { "selector" } else { "selector.matchLabels" };
        self.level(Level::Workload).add_at(path, labels);
    }

    fn workload_spec(&mut self, pod: Fields) -> Fields {
        let mut template = Vec::new();
        let metadata = self.take(Level::PodMetadata);
        if !metadata.is_empty() {
            template.push(("metadata".to_owned(), metadata.into_fields()));
        }
        template.push(("spec".to_owned(), pod));
        let mut inner = ("template".to_owned(), Fields::Map(template));
        if self.kind == Kind::CronJob {
            let mut job = self.take(Level::Job).into_entries();
            job.push(inner);
            inner = ("jobTemplate".to_owned(), Fields::map([("spec", Fields::Map(job))]));
        }
        let mut spec = self.take(Level::Workload);
        // Docker stops the old container before it starts the new one.
        if self.is_exclusive && self.kind == Kind::Deployment {
            spec.add_at("strategy.type", Fields::string("Recreate"));
        }
        let is_last = |(key, _): &(String, Fields)| key == "volumeClaimTemplates";
        let (claims, mut spec): (Vec<_>, Vec<_>) =
            spec.into_entries().into_iter().partition(is_last);
        spec.extend([inner].into_iter().chain(claims));
        Fields::Map(spec)
    }
}

fn named(kind: Kind, name: &str, spec: Fields) -> Object {
    let metadata = Fields::map([("name", Fields::string(name))]);
    Object { kind, slug: name.to_owned(), metadata, spec }
}

/// With no address of its own, its name leads to every port of the pod, as a name does in Docker.
fn service(name: &str, selector: Fields) -> Object {
    let spec = Fields::map([("clusterIP", Fields::string("None")), ("selector", selector)]);
    named(Kind::Service, name, spec)
}

fn claim(name: &str) -> Object {
    let mut spec = Patchwork::default();
    spec.push_at("accessModes", Fields::string("ReadWriteOnce"));
    spec.add_at("resources.requests.storage", Fields::string("1Gi"));
    named(Kind::PersistentVolumeClaim, name, spec.into_fields())
}

pub fn is_dns_label(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    (1..=63).contains(&name.len()) && name.chars().all(is_allowed) && name.trim_matches('-') == name
}

/// The nearest DNS label, with room for a number after it. One that is cut short ends in a
/// checksum, or two folders could come to share a volume.
pub fn dns_label(name: &str) -> String {
    const LONGEST: usize = 56;
    let name = name.to_ascii_lowercase();
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut label = words.collect::<Vec<_>>().join("-");
    if label.len() > LONGEST {
        let checksum = format!("-{:08x}", mz_adler32_oxide(MZ_ADLER32_INIT, name.as_bytes()));
        label.truncate(LONGEST - checksum.len());
        label = [label.trim_end_matches('-'), &checksum].concat();
    }
    if label.is_empty() { "root".to_owned() } else { label }
}
