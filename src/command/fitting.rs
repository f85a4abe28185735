//! What surrounds a container's process: its ports, mounts, limits and privileges, and its pod.

use std::rc::Rc;

use super::Fields;
use crate::text::{Span, Text};

/// All of a container's keys. Their values are there only where it was read in full.
#[derive(Clone, Debug)]
pub enum Definition {
    Kubernetes(Fields),
    Compose(Service),
    /// The options of `docker run`, a Terraform resource or an ECS definition.
    Docker(Fields),
}

#[derive(Clone, Debug, Default)]
pub struct Service {
    pub keys: Fields,
    /// The file's own `volumes`, `networks`, `secrets` and `configs`.
    pub file: Rc<Fields>,
    /// Those of its names that the rest of the file mentions.
    pub called: Vec<String>,
}

/// The pod that a container is in.
#[derive(Clone, Debug, Default)]
pub struct Pod {
    pub spec: Rc<Fields>,
    /// Where the spec is written, which tells it from other pods.
    pub span: Span,
    /// How many containers it has, with its `initContainers`. `None` where the text does not say.
    pub size: Option<usize>,
    /// It has more than one that is not among its `initContainers`.
    pub is_shared: bool,
    /// The container is one of its `initContainers`.
    pub is_init: bool,
    /// It is a CronJob's.
    pub is_scheduled: bool,
    pub workload: Option<Rc<Workload>>,
}

/// The object that a pod spec is a part of.
#[derive(Clone, Debug)]
pub struct Workload {
    /// In any spelling: `StatefulSet`, `stateful_set`.
    pub kind: String,
    pub fields: Fields,
}

impl Workload {
    pub fn name(&self) -> Option<Text> {
        self.fields.get("metadata")?.get("name")?.text()
    }
}

/// One key of a definition, or one item under it. A writer for the source's own platform takes its
/// entries as they are, and a writer for the other platform its features.
#[derive(Clone, Debug)]
pub struct Fitting {
    /// As the source spells it.
    pub key: String,
    /// What is different without it.
    pub loss: &'static str,
    /// All the containers of a pod share it, and only a whole file has to carry it.
    pub is_of_pod: bool,
    pub entries: Vec<Entry>,
    pub features: Vec<Feature>,
}

/// A key as the Kubernetes API or the Compose specification names it.
#[derive(Clone, Debug)]
pub struct Entry {
    pub level: Level,
    pub key: String,
    pub value: Fields,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    Container,
    Pod,
    PodMetadata,
    /// The `spec` of a Deployment or the like.
    Workload,
    WorkloadMetadata,
    /// The `spec` of the jobs that a CronJob starts.
    Job,
    Service,
    /// The top of a Compose file.
    File,
}

impl Level {
    pub fn is_of_compose(self) -> bool {
        matches!(self, Self::Service | Self::File)
    }
}

/// What a fitting means, in terms that both platforms have.
#[derive(Clone, Debug)]
pub enum Feature {
    Port(Port),
    Mount(Mount),
    /// A device of the machine, which it may also open.
    Device(Mount),
    Route(Box<Route>),
    Limit(Amount),
    Reservation(Amount),
    Switch(Switch),
    /// A setting that has one value, or that adds one to a list.
    Value(Valued, Text),
    /// One entry of a table.
    Pair(Table, String, Text),
    /// The seconds between the signal to stop and the kill.
    GracePeriod(u64),
    Pull(Pull),
    /// Other containers reach it by this name.
    Alias(String),
    /// Something that the other platform does not have.
    Unmatched,
}

#[derive(Clone, Debug)]
pub struct Port {
    /// A number, or a range such as `80-82`.
    pub number: Text,
    /// In lower case.
    pub protocol: String,
    /// The port of the machine that leads to it. It is empty where Docker picks one.
    pub published: Option<Text>,
    pub address: Option<Text>,
}

/// The requests that a proxy hands to a port of the container.
#[derive(Clone, Debug)]
pub struct Route {
    pub name: String,
    pub hosts: Vec<Text>,
    /// What their paths start with.
    pub prefix: Option<Text>,
    pub port: Text,
    /// As Traefik names them for a router.
    pub options: Vec<(String, Text)>,
}

#[derive(Clone, Debug)]
pub struct Mount {
    pub target: Text,
    pub storage: Storage,
    pub is_read_only: bool,
}

#[derive(Clone, Debug)]
pub enum Storage {
    /// A path of the machine.
    Host(Text),
    /// A path from the folder of a Compose file.
    Project(Text),
    /// It outlives the container. An external one is made by someone else.
    Volume { name: String, is_external: bool },
    /// It lasts as long as the container, or as the pod whose containers share this name.
    Scratch(Option<String>),
    /// With its size in bytes.
    Memory(Option<u64>),
    /// A file for each key of a Secret or a ConfigMap, or that of one key.
    Files { is_secret: bool, name: String, key: Option<String> },
}

#[derive(Clone, Copy, Debug)]
pub enum Amount {
    /// In thousandths of a processor.
    Cpu(u64),
    /// In bytes.
    Memory(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switch {
    Privileged,
    ReadOnlyRoot,
    NoNewPrivileges,
    NoSeccomp,
    Terminal,
    OpenInput,
    HostNetwork,
    HostProcesses,
    HostIpc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Valued {
    AddedCapability,
    DroppedCapability,
    ExtraGroup,
    Hostname,
    NameServer,
    Replicas,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    Labels,
    Annotations,
    Sysctls,
    /// Host names, each with its address.
    Hosts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pull {
    Always,
    IfMissing,
    Never,
}

impl Fitting {
    pub fn holds_secret(&self) -> bool {
        self.clone().texts_mut().iter().any(|text| text.holes().any(|hole| hole.is_secret))
    }

    pub fn texts_mut(&mut self) -> Vec<&mut Text> {
        let spelled = self.entries.iter_mut().flat_map(|entry| entry.value.texts_mut());
        spelled.chain(self.features.iter_mut().flat_map(Feature::texts_mut)).collect()
    }
}

impl Feature {
    fn texts_mut(&mut self) -> Vec<&mut Text> {
        match self {
            Self::Port(Port { number, published, address, .. }) => {
                [number].into_iter().chain(published).chain(address).collect()
            }
            Self::Route(route) => {
                let Route { hosts, prefix, port, options, .. } = &mut **route;
                let options = options.iter_mut().map(|(_, value)| value);
                hosts.iter_mut().chain(prefix).chain([port]).chain(options).collect()
            }
            Self::Mount(Mount { target, storage, .. })
            | Self::Device(Mount { target, storage, .. }) => match storage {
                Storage::Host(path) | Storage::Project(path) => vec![target, path],
                _ => vec![target],
            },
            Self::Value(_, text) | Self::Pair(_, _, text) => vec![text],
            _ => Vec::new(),
        }
    }
}
