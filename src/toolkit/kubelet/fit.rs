//! A container's fittings in the terms of Kubernetes.

use super::ingress;
use super::spell::Syntax;
use super::workload::{NAME_LABEL, Surroundings, is_dns_label};
use crate::command::{
    Amount, Draft, Feature, Fields, Fitting, Job, Level, Port, Pull, Switch, Table, Valued,
};
use crate::text::{Hole, Set, Stage, Text, listed};
use crate::toolkit::fittings::{Patchwork, amounts};

/// Kubernetes has no ranges, and more ports than this are not worth a line each.
const LONGEST_RANGE: u16 = 32;

/// The kubelet allows these without being told to.
const SAFE_SYSCTLS: &str = "kernel.shm_rmid_forced net.ipv4.ip_local_port_range \
    net.ipv4.tcp_syncookies net.ipv4.ping_group_range net.ipv4.ip_unprivileged_port_start \
    net.ipv4.ip_local_reserved_ports";

pub struct Fitter<'a> {
    pub(super) job: &'a Job,
    pub(super) syntax: Syntax,
    pub(super) container: &'a mut Patchwork,
    pub(super) around: &'a mut Surroundings,
    pub(super) draft: &'a mut Draft,
    /// The ports that are published, and so need no second entry for being exposed.
    published: Set<String>,
    /// The volumes that Docker would fill with what the image has at their path.
    pub(super) seeded: Vec<String>,
    /// The machine's paths that are mounted.
    pub(super) host_paths: Vec<String>,
    /// The variables that stand for the folders which those paths start at.
    pub(super) folders: Set<&'static str>,
}

impl<'a> Fitter<'a> {
    pub fn new(
        job: &'a Job,
        syntax: Syntax,
        container: &'a mut Patchwork,
        around: &'a mut Surroundings,
        draft: &'a mut Draft,
    ) -> Self {
        let features = job.fittings.iter().flat_map(|fitting| &fitting.features);
        let published = features.filter_map(|feature| match feature {
            Feature::Port(port) if port.published.is_some() => Some(identity(port)),
            _ => None,
        });
        let (published, seeded, host_paths) = (published.collect(), Vec::new(), Vec::new());
        Self {
            job,
            syntax,
            container,
            around,
            draft,
            published,
            seeded,
            host_paths,
            folders: Set::default(),
        }
    }

    pub fn fit(mut self) {
        for (index, fitting) in self.job.fittings.iter().enumerate() {
            if self.add(fitting) {
                self.draft.fitted.insert(index);
            }
        }
        for variable in std::mem::take(&mut self.folders) {
            let hole = Hole::new(Stage::Tool, variable, Text::new());
            self.assume(match self.syntax {
                Syntax::Plain => format!("you fill in `{}`", hole.placeholder()),
                Syntax::WithVariables => format!("you set `{variable}`"),
            });
        }
        if !self.host_paths.is_empty() {
            let paths = self.host_paths.join("`, `");
            self.assume(format!("the node has `{paths}` as Docker's machine did"));
        }
        if !self.seeded.is_empty() {
            let paths = self.seeded.join("`, `");
            self.assume(format!(
                "`{paths}` may start empty, where Docker copies in the image's files"
            ));
        }
    }

    pub(super) fn assume(&mut self, clause: String) {
        self.draft.assumptions.push(clause);
    }

    /// Says whether all of it was written.
    fn add(&mut self, fitting: &Fitting) -> bool {
        if self.syntax == Syntax::Plain && fitting.holds_secret() {
            return false;
        }
        if fitting.entries.first().is_some_and(|entry| !entry.level.is_of_compose()) {
            for entry in &fitting.entries {
                let level = match entry.level {
                    Level::Container => &mut *self.container,
                    other => self.around.level(other),
                };
                level.add(&entry.key, entry.value.clone());
            }
            return true;
        }
        let mut is_whole = true;
        for feature in &fitting.features {
            is_whole &= self.add_own(feature).or_else(|| self.add_shared(feature)).is_some();
        }
        is_whole
    }

    /// For the features that the container's own fields hold.
    fn add_own(&mut self, feature: &Feature) -> Option<()> {
        let (yes, no) = (Fields::plain("true"), Fields::plain("false"));
        let (path, value) = match feature {
            Feature::Port(port) => return self.add_port(port),
            Feature::Limit(amount) => ("resources.limits", quantity(*amount)),
            Feature::Reservation(amount) => ("resources.requests", quantity(*amount)),
            Feature::Switch(Switch::Privileged) => ("securityContext.privileged", yes),
            Feature::Switch(Switch::ReadOnlyRoot) => {
                ("securityContext.readOnlyRootFilesystem", yes)
            }
            Feature::Switch(Switch::NoNewPrivileges) if !self.escalates() => {
                ("securityContext.allowPrivilegeEscalation", no)
            }
            Feature::Switch(Switch::NoSeccomp) => {
                ("securityContext.seccompProfile.type", Fields::string("Unconfined"))
            }
            Feature::Switch(Switch::Terminal) => ("tty", yes),
            Feature::Switch(Switch::OpenInput) => ("stdin", yes),
            Feature::Value(Valued::AddedCapability, name) => {
                ("securityContext.capabilities.add", capability(name))
            }
            Feature::Value(Valued::DroppedCapability, name) => {
                ("securityContext.capabilities.drop", capability(name))
            }
            Feature::Pull(Pull::Always) => ("imagePullPolicy", Fields::string("Always")),
            Feature::Pull(Pull::IfMissing) => ("imagePullPolicy", Fields::string("IfNotPresent")),
            Feature::Pull(Pull::Never) => ("imagePullPolicy", Fields::string("Never")),
            _ => return None,
        };
        self.container.add_at(path, value);
        Some(())
    }

    /// The API refuses to forbid new privileges to a container that has them all.
    fn escalates(&self) -> bool {
        let mut features = self.job.fittings.iter().flat_map(|fitting| &fitting.features);
        features.any(|feature| matches!(feature, Feature::Switch(Switch::Privileged)))
    }

    /// For the features that need the pod, or an object beside it.
    fn add_shared(&mut self, feature: &Feature) -> Option<()> {
        if !self.job.whole {
            let note = "A whole file can carry more, since it has the pod's own keys.".to_owned();
            let would_fit = !matches!(feature, Feature::Unmatched | Feature::Port(_));
            if would_fit && !self.draft.notes.contains(&note) {
                self.draft.notes.push(note);
            }
            return None;
        }
        let yes = Fields::plain("true");
        let item = |value| Fields::List(vec![value]);
        let (path, value) = match feature {
            Feature::Mount(mount) => return self.add_mount(mount),
            Feature::Device(mount) => {
                if !self.escalates() {
                    let device = mount.target.written();
                    self.assume(format!("`privileged` or a device plugin lets it open `{device}`"));
                }
                return self.add_mount(mount);
            }
            Feature::Route(route) => {
                number(&route.port)?;
                self.around.add_route(route, ingress::annotations(route, self.draft));
                return Some(());
            }
            Feature::Pair(table, name, value) => return self.add_pair(*table, name, value),
            Feature::Alias(name) => return self.around.add_alias(name),
            Feature::Value(Valued::Replicas, count) if self.around.is_replicated() => {
                self.around.level(Level::Workload).add("replicas", number(count)?);
                return Some(());
            }
            Feature::Switch(Switch::HostNetwork) => {
                self.around.is_exclusive = true;
                ("hostNetwork", yes)
            }
            Feature::Switch(Switch::HostProcesses) => ("hostPID", yes),
            Feature::Switch(Switch::HostIpc) => ("hostIPC", yes),
            Feature::Value(Valued::Hostname, name) if name.known().is_none_or(is_dns_label) => {
                ("hostname", Fields::Text(name.clone()))
            }
            Feature::Value(Valued::ExtraGroup, group) => {
                ("securityContext.supplementalGroups", item(number(group)?))
            }
            Feature::GracePeriod(seconds) => {
                ("terminationGracePeriodSeconds", Fields::plain(&seconds.to_string()))
            }
            _ => return None,
        };
        self.around.level(Level::Pod).add_at(path, value);
        Some(())
    }

    /// A port that Docker would pick is only declared, and so is not carried.
    fn add_port(&mut self, port: &Port) -> Option<()> {
        if port.published.is_none() && self.published.contains(&identity(port)) {
            return Some(());
        }
        let numbers = range(&port.number)?;
        let published = port.published.as_ref().and_then(range);
        let published = published.filter(|published| published.len() == numbers.len());
        for (index, own) in numbers.into_iter().enumerate() {
            let mut entry = Patchwork::default();
            entry.add("containerPort", own);
            if let Some(published) = &published {
                entry.add("hostPort", published[index].clone());
                port.address.iter().for_each(|it| entry.add("hostIP", Fields::Text(it.clone())));
                self.around.is_exclusive = true;
            }
            if port.protocol != "tcp" {
                entry.add("protocol", Fields::string(&port.protocol.to_ascii_uppercase()));
            }
            self.container.push_at("ports", entry.into_fields());
        }
        (published.is_some() == port.published.is_some()).then_some(())
    }

    fn add_pair(&mut self, table: Table, name: &str, value: &Text) -> Option<()> {
        let text = Fields::Text(value.clone());
        match table {
            Table::Labels | Table::Annotations if is_label_key(name) && name != NAME_LABEL => {
                let is_label = table == Table::Labels && value.known().is_some_and(is_label_value);
                let key = if is_label { "labels" } else { "annotations" };
                self.around.level(Level::PodMetadata).add(key, Fields::map([(name, text)]));
            }
            Table::Sysctls => {
                if !listed(SAFE_SYSCTLS, name) {
                    self.assume(format!("the kubelet allows the sysctl `{name}`"));
                }
                let sysctl = Fields::map([("name", Fields::string(name)), ("value", text)]);
                self.around.level(Level::Pod).push_at("securityContext.sysctls", sysctl);
            }
            // Docker also takes `host-gateway`, which a pod does not have.
            Table::Hosts if value.known().is_none_or(|it| it.contains(['.', ':'])) => {
                let names = Fields::List(vec![Fields::string(name)]);
                let alias = Fields::map([("ip", text), ("hostnames", names)]);
                self.around.level(Level::Pod).push_at("hostAliases", alias);
            }
            _ => return None,
        }
        Some(())
    }
}

fn identity(port: &Port) -> String {
    format!("{}/{}", port.number.written(), port.protocol)
}

fn quantity(amount: Amount) -> Fields {
    let (resource, quantity) = match amount {
        Amount::Cpu(thousandths) => ("cpu", amounts::spell_kubernetes_cpu(thousandths)),
        Amount::Memory(bytes) => ("memory", amounts::spell_kubernetes_bytes(bytes)),
    };
    Fields::map([(resource, Fields::string(&quantity))])
}

/// Docker takes a name in any case, with or without `CAP_`.
fn capability(name: &Text) -> Fields {
    let name = match name.known() {
        Some(known) => Fields::string(known.to_ascii_uppercase().trim_start_matches("CAP_")),
        None => Fields::Text(name.clone()),
    };
    Fields::List(vec![name])
}

fn number(text: &Text) -> Option<Fields> {
    let is_number = text.as_str().parse::<u32>().is_ok() || text.only_hole().is_some();
    is_number.then(|| Fields::Plain(text.clone()))
}

fn range(ports: &Text) -> Option<Vec<Fields>> {
    let Some((first, last)) = ports.as_str().split_once('-') else {
        return Some(vec![number(ports)?]);
    };
    let (first, last): (u16, u16) = (first.parse().ok()?, last.parse().ok()?);
    if last.checked_sub(first)? >= LONGEST_RANGE {
        return None;
    }
    Some((first..=last).map(|port| Fields::plain(&port.to_string())).collect())
}

fn is_label_value(value: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    value.len() <= 63
        && value.chars().all(is_allowed)
        && value.trim_matches(['-', '_', '.']) == value
}

fn is_label_key(key: &str) -> bool {
    let (prefix, name) = key.split_once('/').unwrap_or(("none", key));
    prefix.split('.').all(is_dns_label) && !name.is_empty() && is_label_value(name)
}
