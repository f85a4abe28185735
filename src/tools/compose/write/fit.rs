//! The fittings of a container, or of all those of a pod, in the terms of Compose.

use crate::command::{
    Amount, Draft, Feature, Fields, Fitting, Job, Level, Mount, Phase, Port, Pull, Storage, Switch,
    Table, Valued,
};
use crate::text::{Text, listed};
use crate::toolkit::fittings::{Patchwork, amounts};

/// The keys by which a service refers to others.
const OF_OTHER_SERVICES: &str = "depends_on links volumes_from";

pub struct Member<'a> {
    pub job: &'a Job,
    pub name: String,
    pub draft: Draft,
    /// The keys that its fittings give it.
    pub keys: Patchwork,
}

/// Gives the members their keys, and returns those for the top of the file.
pub fn fit(members: &mut [Member<'_>]) -> Patchwork {
    let fittings = || members.iter().flat_map(|member| &member.job.fittings);
    let is_on_host = fittings()
        .flat_map(|fitting| &fitting.features)
        .any(|feature| matches!(feature, Feature::Switch(Switch::HostNetwork)));
    let main = members.iter().position(|member| member.job.phase() == Phase::Main).unwrap_or(0);
    let mut fitter =
        Fitter { members, main, is_on_host, is_exclusive: false, file: Patchwork::default() };
    for is_of_pod in [false, true] {
        for member in 0..fitter.members.len() {
            let fittings = fitter.members[member].job.fittings.iter().enumerate();
            for (index, fitting) in fittings.filter(|(_, it)| it.is_of_pod == is_of_pod) {
                if fitter.add(member, fitting) {
                    fitter.members[member].draft.fitted.insert(index);
                }
            }
        }
    }
    fitter.keep_together();
    fitter.file
}

struct Fitter<'m, 'a> {
    members: &'m mut [Member<'a>],
    /// The member whose network the others share.
    main: usize,
    is_on_host: bool,
    /// It holds a port or a volume that a second copy could not have as well.
    is_exclusive: bool,
    file: Patchwork,
}

impl Fitter<'_, '_> {
    fn assume(&mut self, member: usize, clause: String) {
        self.members[member].draft.assumptions.push(clause);
    }

    /// An init container has ended before the main one, and so its network, is there.
    fn network_of(&self, member: usize) -> usize {
        if self.members[member].job.phase() == Phase::Init { member } else { self.main }
    }

    /// A pod's containers share a network, and start once each init container has succeeded.
    fn keep_together(&mut self) {
        let is_init = |member: &Member<'_>| member.job.phase() == Phase::Init;
        let last_init = self.members.iter().rposition(is_init);
        let mut earlier_init = None;
        for member in 0..self.members.len() {
            let phase = self.members[member].job.phase();
            let awaited =
                if phase == Phase::Init { earlier_init.replace(member) } else { last_init };
            if let Some(name) = awaited.map(|init| self.members[init].name.clone()) {
                let wait = [("condition", Fields::string("service_completed_successfully"))];
                let awaited = Fields::map([(name.as_str(), Fields::map(wait))]);
                self.members[member].keys.add("depends_on", awaited);
            }
            if self.network_of(member) != member && !self.is_on_host {
                let mode = format!("service:{}", self.members[self.main].name);
                self.members[member].keys.add("network_mode", Fields::string(&mode));
            }
            if phase == Phase::Sidecar && self.members.len() > 1 {
                let name = &self.members[member].name;
                self.assume(member, format!("nothing needs the sidecar `{name}` to start first"));
            }
        }
    }

    /// Says whether all of it was written.
    fn add(&mut self, member: usize, fitting: &Fitting) -> bool {
        if fitting.entries.first().is_some_and(|entry| entry.level.is_of_compose()) {
            for entry in &fitting.entries {
                if listed(OF_OTHER_SERVICES, &entry.key) {
                    self.assume(member, format!("the file has the services of `{}`", entry.key));
                }
                let keys = &mut self.members[member].keys;
                let level = if entry.level == Level::File { &mut self.file } else { keys };
                level.add(&entry.key, entry.value.clone());
            }
            return true;
        }
        let members = if fitting.is_of_pod { 0..self.members.len() } else { member..member + 1 };
        let mut is_whole = true;
        for member in members {
            for feature in &fitting.features {
                is_whole &= self.add_feature(member, feature).is_some();
            }
        }
        is_whole
    }

    fn add_feature(&mut self, member: usize, feature: &Feature) -> Option<()> {
        let yes = Fields::plain("true");
        let item = |text: &Text| Fields::List(vec![Fields::Text(text.clone())]);
        let pair = |name: &str, text: &Text| Fields::map([(name, Fields::Text(text.clone()))]);
        let is_of_network = matches!(
            feature,
            Feature::Value(Valued::Hostname | Valued::NameServer, _)
                | Feature::Pair(Table::Hosts | Table::Sysctls, ..)
        );
        if is_of_network && self.network_of(member) != member {
            return Some(());
        }
        let (path, value) = match feature {
            // Only Docker has these, and its own keys are copied as they are.
            Feature::Unmatched | Feature::Device(_) | Feature::Route(_) => return None,
            Feature::Alias(_) => return Some(()),
            Feature::Port(port) => return self.add_port(member, port),
            Feature::Mount(mount) => return self.add_mount(member, mount),
            Feature::Limit(amount) => ("deploy.resources.limits", quantity(*amount)),
            Feature::Reservation(amount) => {
                if matches!(amount, Amount::Cpu(_)) {
                    let clause = "it needs no share of the processors, which only Swarm reserves";
                    self.assume(member, clause.to_owned());
                }
                ("deploy.resources.reservations", quantity(*amount))
            }
            Feature::Switch(switch) => match switch {
                Switch::Privileged => ("privileged", yes),
                Switch::ReadOnlyRoot => ("read_only", yes),
                Switch::NoNewPrivileges => ("security_opt", item(&"no-new-privileges:true".into())),
                Switch::NoSeccomp => ("security_opt", item(&"seccomp=unconfined".into())),
                Switch::Terminal => ("tty", yes),
                Switch::OpenInput => ("stdin_open", yes),
                Switch::HostNetwork => ("network_mode", Fields::string("host")),
                Switch::HostProcesses => ("pid", Fields::string("host")),
                Switch::HostIpc => ("ipc", Fields::string("host")),
            },
            Feature::Value(valued, text) => match valued {
                Valued::AddedCapability => ("cap_add", item(text)),
                Valued::DroppedCapability => ("cap_drop", item(text)),
                Valued::ExtraGroup => ("group_add", item(text)),
                Valued::NameServer => ("dns", item(text)),
                Valued::Hostname => ("hostname", Fields::Text(text.clone())),
                Valued::Replicas if self.is_exclusive || self.members.len() > 1 => return None,
                Valued::Replicas => ("deploy.replicas", Fields::Plain(text.clone())),
            },
            Feature::Pair(table, name, text) => match table {
                Table::Labels => ("labels", pair(name, text)),
                Table::Annotations => ("annotations", pair(name, text)),
                Table::Sysctls => ("sysctls", pair(name, text)),
                Table::Hosts => ("extra_hosts", pair(name, text)),
            },
            Feature::GracePeriod(seconds) => {
                ("stop_grace_period", Fields::string(&format!("{seconds}s")))
            }
            Feature::Pull(Pull::Always) => ("pull_policy", Fields::string("always")),
            Feature::Pull(Pull::IfMissing) => ("pull_policy", Fields::string("missing")),
            Feature::Pull(Pull::Never) => ("pull_policy", Fields::string("never")),
        };
        self.members[member].keys.add_at(path, value);
        Some(())
    }

    /// On the machine's own network, a port is open without being named.
    fn add_port(&mut self, member: usize, port: &Port) -> Option<()> {
        self.is_exclusive |= self.is_on_host || port.published.is_some();
        if self.is_on_host {
            return Some(());
        }
        let parts = port.address.iter().chain(&port.published).chain([&port.number]);
        let mut spelled = Text::join(parts, ":");
        if port.protocol != "tcp" {
            spelled.push_str(&format!("/{}", port.protocol));
        }
        let key = if port.published.is_some() { "ports" } else { "expose" };
        let owner = self.network_of(member);
        self.members[owner].keys.push_at(key, Fields::Text(spelled));
        Some(())
    }

    fn add_mount(&mut self, member: usize, mount: &Mount) -> Option<()> {
        let Mount { target, storage, is_read_only } = mount;
        let source = match storage {
            Storage::Host(path) | Storage::Project(path) => Some(path.clone()),
            Storage::Volume { name, .. } => Some(self.declare(name)?),
            Storage::Scratch(Some(name)) => {
                self.assume(member, format!("the volume `{name}` is removed with its containers"));
                Some(self.declare(name)?)
            }
            Storage::Scratch(None) | Storage::Memory(_) if *is_read_only => return None,
            Storage::Scratch(None) => None,
            Storage::Memory(size) => {
                // Docker lets no program run from there unless it is told to.
                let size = size.map(|size| format!(",size={}", amounts::spell_docker_bytes(size)));
                let options = format!(":exec{}", size.unwrap_or_default());
                let spelled = Text::concat([target, &options.as_str().into()]);
                self.members[member].keys.push_at("tmpfs", Fields::Text(spelled));
                return Some(());
            }
            Storage::Files { is_secret, name, key } => {
                let kind = if *is_secret { "Secret" } else { "ConfigMap" };
                let clause = format!("`./{name}` has a file for each key of that {kind}");
                self.assume(member, clause);
                let key = key.as_ref().map(|key| format!("/{key}")).unwrap_or_default();
                Some(format!("./{name}{key}").as_str().into())
            }
        };
        let mut parts: Vec<Text> = source.into_iter().chain([target.clone()]).collect();
        if parts.iter().any(|part| part.as_str().contains(':')) {
            return None;
        }
        if *is_read_only {
            parts.push("ro".into());
        }
        self.members[member].keys.push_at("volumes", Fields::Text(Text::join(&parts, ":")));
        Some(())
    }

    fn declare(&mut self, volume: &str) -> Option<Text> {
        if !super::is_name(volume) {
            return None;
        }
        self.is_exclusive = true;
        self.file.add("volumes", Fields::map([(volume, Fields::Map(Vec::new()))]));
        Some(volume.into())
    }
}

fn quantity(amount: Amount) -> Fields {
    let (resource, quantity) = match amount {
        Amount::Cpu(thousandths) => ("cpus", amounts::spell_docker_cpu(thousandths)),
        Amount::Memory(bytes) => ("memory", amounts::spell_docker_bytes(bytes)),
    };
    Fields::map([(resource, Fields::string(&quantity))])
}
