//! The fittings of a Docker container, whose keys are taken as Compose spells them.

use super::{
    amounts, boolean, dialects, entry, fitting, has_only, literal, lost, or_unmatched, traefik,
};
use crate::command::{
    Amount, Entry, Feature, Fields, Fitting, Level, Mount, Port, Pull, Service, Storage, Switch,
    Table, Valued,
};
use crate::text::{Text, listed};
use crate::toolkit::docker::milliseconds;

/// The keys that make the process itself, which a unit holds.
const OF_THE_PROCESS: &str = "name image command entrypoint environment env_file working_dir user \
    restart healthcheck post_start pre_stop";

/// The keys whose items each stand alone.
const LISTS: &str = "ports expose volumes tmpfs secrets configs security_opt devices";

pub fn of_service(service: &Service) -> Vec<Fitting> {
    let mut fittings = Vec::new();
    for (key, value) in service.keys.entries() {
        if !listed(OF_THE_PROCESS, key) && !key.starts_with("x-") && !value.is_empty() {
            add(key, (key, value), &service.file, &mut fittings);
        }
    }
    add_routes(&mut fittings);
    for name in &service.called {
        let loss = "the other containers cannot reach it by that name";
        let alias =
            fitting(&format!("the name {name}"), Vec::new(), vec![Feature::Alias(name.clone())]);
        fittings.push(Fitting { loss, is_of_pod: true, ..alias });
    }
    fittings
}

pub fn of_dialect(keys: &Fields) -> Vec<Fitting> {
    let mut fittings = Vec::new();
    for (key, value) in keys.entries().iter().filter(|(_, value)| !value.is_empty()) {
        match dialects::as_compose(key, value) {
            Some(entries) => {
                for (name, value) in &entries {
                    add(key, (name, value), &Fields::Empty, &mut fittings);
                }
            }
            None => fittings.push(lost(key)),
        }
    }
    // Each `--label` is a fitting of its own, and a route takes several.
    let is_label = |feature: &Feature| matches!(feature, Feature::Pair(Table::Labels, ..));
    let mut labelling = fittings.iter_mut().filter(|it| it.features.iter().any(is_label));
    if let Some(first) = labelling.next() {
        labelling.for_each(|later| first.features.append(&mut later.features));
    }
    add_routes(&mut fittings);
    fittings
}

fn add_routes(fittings: &mut [Fitting]) {
    let features = fittings.iter().flat_map(|fitting| &fitting.features);
    let ports = features.filter_map(|feature| match feature {
        Feature::Port(port) => Some(port.number.clone()),
        _ => None,
    });
    let ports: Vec<Text> = ports.collect();
    let is_alike = |port: &&Text| ports.iter().all(|other| other.written() == port.written());
    let only_port = ports.first().filter(is_alike);
    for fitting in fittings {
        fitting.features = traefik::with_routes(std::mem::take(&mut fitting.features), only_port);
    }
}

/// `key` is the source's, and `name` is Compose's for it.
fn add(key: &str, (name, value): (&str, &Fields), file: &Fields, fittings: &mut Vec<Fitting>) {
    let mut push = |key: &str, spelled: Fields, features| {
        if !spelled.is_whole() || name == "extends" {
            return fittings.push(lost(key));
        }
        let mut entries = declarations(name, &spelled, file);
        entries.push(entry(Level::Service, name, spelled));
        fittings.push(fitting(key, entries, or_unmatched(features)));
    };
    if listed(LISTS, name) {
        for item in value.items() {
            push(key, Fields::List(vec![item.clone()]), item_features(name, item, file));
        }
    } else if name == "deploy" && !value.entries().is_empty() {
        for (inner, value) in value.entries().iter().filter(|(_, value)| !value.is_empty()) {
            let spelled = Fields::map([(inner.as_str(), value.clone())]);
            push(&format!("{key}.{inner}"), spelled, deployment(inner, value));
        }
    } else {
        push(key, value.clone(), features(name, value));
    }
}

/// What the top of a file has to declare for a service's volumes, networks, secrets or configs.
fn declarations(section: &str, value: &Fields, file: &Fields) -> Vec<Entry> {
    let names: Vec<String> = match (section, value) {
        ("volumes", _) => {
            let volume = |item| match mount(item, file)?.storage {
                Storage::Volume { .. } => Some(parts_of_mount(item)?.source?.known()?.to_owned()),
                _ => None,
            };
            value.items().iter().filter_map(volume).collect()
        }
        ("networks", Fields::Map(entries)) => {
            entries.iter().map(|(name, _)| name.clone()).collect()
        }
        ("networks" | "secrets" | "configs", _) => {
            let name = |item: &Fields| Some(item.get("source").unwrap_or(item).known()?.to_owned());
            value.items().iter().filter_map(name).collect()
        }
        _ => Vec::new(),
    };
    let declaration = |name: String| {
        // A network that a command line names has been made before it.
        let usual = match (section, file) {
            ("networks", Fields::Empty) => Fields::map([("external", Fields::plain("true"))]),
            _ => Fields::Map(Vec::new()),
        };
        let own = declared(file, section, &name).cloned().unwrap_or(usual);
        entry(Level::File, section, Fields::Map(vec![(name, own)]))
    };
    names.into_iter().map(declaration).collect()
}

fn declared<'a>(file: &'a Fields, section: &str, name: &str) -> Option<&'a Fields> {
    let (_, own) = file.get(section)?.entries().iter().find(|(other, _)| other == name)?;
    (!own.is_empty()).then_some(own)
}

fn features(name: &str, value: &Fields) -> Option<Vec<Feature>> {
    let only = |feature| Some(vec![feature]);
    let switch = |it| Some(if boolean(value)? { vec![Feature::Switch(it)] } else { Vec::new() });
    let values = |valued| {
        value.items().iter().map(|item| Some(Feature::Value(valued, item.text()?))).collect()
    };
    match (name, literal(value)) {
        ("privileged", _) => switch(Switch::Privileged),
        ("read_only", _) => switch(Switch::ReadOnlyRoot),
        ("tty", _) => switch(Switch::Terminal),
        ("stdin_open", _) => switch(Switch::OpenInput),
        ("network_mode", Some("host")) => only(Feature::Switch(Switch::HostNetwork)),
        ("pid", Some("host")) => only(Feature::Switch(Switch::HostProcesses)),
        ("ipc", Some("host")) => only(Feature::Switch(Switch::HostIpc)),
        ("cap_add", _) => values(Valued::AddedCapability),
        ("cap_drop", _) => values(Valued::DroppedCapability),
        ("group_add", _) => values(Valued::ExtraGroup),
        ("dns", _) => values(Valued::NameServer),
        ("hostname", _) => values(Valued::Hostname),
        ("scale", _) => values(Valued::Replicas),
        ("labels", _) => pairs(Table::Labels, value, &['=']),
        ("annotations", _) => pairs(Table::Annotations, value, &['=']),
        ("sysctls", _) => pairs(Table::Sysctls, value, &['=']),
        ("extra_hosts", _) => pairs(Table::Hosts, value, &['=', ':']),
        ("cpus", _) => only(Feature::Limit(amount("cpus", value)?)),
        ("mem_limit", _) => only(Feature::Limit(amount("memory", value)?)),
        ("mem_reservation", _) => only(Feature::Reservation(amount("memory", value)?)),
        ("shm_size", Some(size)) => {
            let storage = Storage::Memory(Some(amounts::docker_bytes(size)?));
            only(Feature::Mount(Mount { target: "/dev/shm".into(), storage, is_read_only: false }))
        }
        ("stop_grace_period", Some(time)) => {
            only(Feature::GracePeriod(milliseconds(time)?.div_ceil(1000)))
        }
        ("pull_policy", Some("always")) => only(Feature::Pull(Pull::Always)),
        ("pull_policy", Some("missing" | "if_not_present")) => only(Feature::Pull(Pull::IfMissing)),
        ("pull_policy", Some("never")) => only(Feature::Pull(Pull::Never)),
        // Where other services use that name, it is an alias as well.
        ("container_name", _) => Some(Vec::new()),
        ("network_mode", Some("bridge" | "default")) | ("init", Some("false")) => Some(Vec::new()),
        _ => None,
    }
}

fn item_features(name: &str, item: &Fields, file: &Fields) -> Option<Vec<Feature>> {
    let feature = match name {
        "ports" => Feature::Port(port(item)?),
        "expose" => Feature::Port(Port { published: None, ..port(item)? }),
        "volumes" => Feature::Mount(mount(item, file)?),
        "tmpfs" => Feature::Mount(tmpfs(item)?),
        "devices" => Feature::Device(device(item)?),
        "secrets" | "configs" => Feature::Mount(granted_file(name, item)?),
        _ => match literal(item)?.replace('=', ":").as_str() {
            "no-new-privileges" | "no-new-privileges:true" => {
                Feature::Switch(Switch::NoNewPrivileges)
            }
            "seccomp:unconfined" => Feature::Switch(Switch::NoSeccomp),
            _ => return None,
        },
    };
    Some(vec![feature])
}

fn deployment(key: &str, value: &Fields) -> Option<Vec<Feature>> {
    match key {
        "replicas" => Some(vec![Feature::Value(Valued::Replicas, value.text()?)]),
        "mode" if literal(value) == Some("replicated") => Some(Vec::new()),
        "resources" if has_only(value, "limits reservations") => {
            let mut features = Vec::new();
            for (bound, amounts) in value.entries() {
                let bounded = if bound == "limits" { Feature::Limit } else { Feature::Reservation };
                let amounts = amounts.entries().iter().map(|(name, value)| amount(name, value));
                features.extend(amounts.map(|amount| amount.map_or(Feature::Unmatched, bounded)));
            }
            Some(features)
        }
        _ => None,
    }
}

fn amount(resource: &str, value: &Fields) -> Option<Amount> {
    match resource {
        "cpus" => amounts::cpu(literal(value)?).map(Amount::Cpu),
        "memory" => amounts::docker_bytes(literal(value)?).map(Amount::Memory),
        _ => None,
    }
}

/// A mapping, or a list of names that each have a separator and a value after them.
fn pairs(table: Table, value: &Fields, separators: &[char]) -> Option<Vec<Feature>> {
    if let Fields::Map(entries) = value {
        let pair = |(name, value): &(String, Fields)| {
            Feature::Pair(table, name.clone(), value.text().unwrap_or_default())
        };
        return Some(entries.iter().map(pair).collect());
    }
    let pair = |item: &Fields| {
        let text = item.text()?;
        let end = text.as_str().find(separators).unwrap_or(text.len());
        let name = text.slice(0..end).known()?.to_owned();
        Some(Feature::Pair(table, name, text.after((end + 1).min(text.len()))))
    };
    value.items().iter().map(pair).collect()
}

/// `[address:][published:]number[/protocol]`, or the same as a mapping.
fn port(item: &Fields) -> Option<Port> {
    let Some(text) = item.text() else {
        let text = |key| item.get(key).and_then(Fields::text);
        return Some(Port {
            number: text("target")?,
            protocol: item.get("protocol").map_or(Some("tcp"), literal)?.to_owned(),
            published: Some(text("published").unwrap_or_default()),
            address: text("host_ip"),
        });
    };
    let mut halves = text.split("/").into_iter();
    let mut parts = halves.next()?.split(":");
    let protocol = halves.next().unwrap_or_else(|| "tcp".into()).known()?.to_ascii_lowercase();
    let (number, published) = (parts.pop()?, parts.pop().unwrap_or_default());
    let address = Text::join(&parts, ":").trim_matches(|c| c == '[' || c == ']');
    let address = (!address.is_empty()).then_some(address);
    Some(Port { number, protocol, published: Some(published), address })
}

struct MountParts {
    source: Option<Text>,
    target: Text,
    is_read_only: bool,
}

/// `[source:]target[:options]`, or the same as a mapping.
fn parts_of_mount(item: &Fields) -> Option<MountParts> {
    let Some(text) = item.text() else {
        return Some(MountParts {
            source: item.get("source").and_then(Fields::text),
            target: item.get("target")?.text()?,
            is_read_only: item.get("read_only").map_or(Some(false), boolean)?,
        });
    };
    let mut parts = text.split(":");
    let mut is_read_only = false;
    if parts.len() == 3 {
        // The others are hints on caching and on SELinux labels.
        const OPTIONS: &str = "ro rw z Z cached delegated consistent nocopy";
        let options = parts.pop()?;
        let options: Vec<&str> = options.known()?.split(',').collect();
        if !options.iter().all(|option| listed(OPTIONS, option)) {
            return None;
        }
        is_read_only = options.contains(&"ro");
    }
    let (target, source) = (parts.pop()?, parts.pop());
    parts.is_empty().then_some(MountParts { source, target, is_read_only })
}

fn mount(item: &Fields, file: &Fields) -> Option<Mount> {
    let MountParts { source, target, is_read_only } = parts_of_mount(item)?;
    if !has_only(item, "type source target readonly consistency tmpfs") {
        return None;
    }
    let storage = match (item.get("type").and_then(Fields::known), source) {
        (Some("tmpfs"), _) => {
            let size = item.get("tmpfs").and_then(|options| literal(options.get("size")?));
            Storage::Memory(size.and_then(amounts::docker_bytes))
        }
        (Some("bind"), Some(path)) if path.known().is_some() && !is_path(&path) => {
            Storage::Project(path)
        }
        (None | Some("bind" | "volume"), Some(source)) => storage_at(source, file)?,
        (None | Some("volume"), None) => Storage::Scratch(None),
        _ => return None,
    };
    Some(Mount { target, storage, is_read_only })
}

fn is_path(source: &Text) -> bool {
    source.as_str().starts_with(['/', '.', '~'])
}

fn storage_at(source: Text, file: &Fields) -> Option<Storage> {
    if source.as_str().starts_with('.') {
        return Some(Storage::Project(source));
    }
    // A variable stands for a path far more often than for a name, which would have to be declared.
    if is_path(&source) || source.known().is_none() {
        return Some(Storage::Host(source));
    }
    let name = source.as_str();
    let own = declared(file, "volumes", name).unwrap_or(&Fields::Empty);
    let is_local = own.get("driver").is_none_or(|driver| driver.known() == Some("local"));
    if !is_local || own.get("driver_opts").is_some() {
        return None;
    }
    let is_external = own.get("external").is_some_and(|it| it.known() != Some("false"));
    let name = own.get("name").and_then(Fields::known).unwrap_or(name).to_owned();
    Some(Storage::Volume { name, is_external })
}

/// `source[:target]`, with all permissions.
fn device(item: &Fields) -> Option<Mount> {
    let mut parts = item.text()?.split(":");
    parts.pop_if(|permissions| listed("rw rwm", permissions.as_str()));
    let is_path = |part: &Text| part.as_str().starts_with('/') || part.hole_at(0).is_some();
    if parts.len() > 2 || !parts.iter().all(is_path) {
        return None;
    }
    let storage = Storage::Host(parts.first()?.clone());
    Some(Mount { target: parts.pop()?, storage, is_read_only: false })
}

/// `target[:options]`.
fn tmpfs(item: &Fields) -> Option<Mount> {
    let mut parts = item.text()?.split(":").into_iter();
    let target = parts.next()?;
    let mut size = None;
    for option in parts.next().unwrap_or_default().known()?.split(',') {
        match option.split_once('=') {
            Some(("size", bytes)) => size = Some(amounts::docker_bytes(bytes)?),
            Some(("mode", "1777" | "777")) => {}
            None if matches!(option, "" | "rw" | "exec" | "noexec" | "nosuid" | "nodev") => {}
            _ => return None,
        }
    }
    Some(Mount { target, storage: Storage::Memory(size), is_read_only: false })
}

/// An item of a service's `secrets` or `configs`.
fn granted_file(section: &str, item: &Fields) -> Option<Mount> {
    if !has_only(item, "source target") {
        return None;
    }
    let is_secret = section == "secrets";
    let name = item.get("source").unwrap_or(item).known()?;
    let target = item.get("target").map_or(Some(name), Fields::known)?;
    let usual_folder = if is_secret { "/run/secrets/" } else { "/" };
    let folder = if target.starts_with('/') { "" } else { usual_folder };
    let storage = Storage::Files { is_secret, name: name.to_owned(), key: Some(name.to_owned()) };
    Some(Mount { target: [folder, target].concat().as_str().into(), storage, is_read_only: true })
}
