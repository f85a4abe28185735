//! Reading a container's keys, and what is different without those that a writer cannot carry.

use crate::command::{Fields, Options, Setting, Unit};
use crate::syntax::yaml::{Kind, Node};
use crate::text::{Text, listed};

/// As deep as the values of a pod's affinity.
const DEPTH: usize = 10;

/// Stands for every key, in a list of those that are wanted.
pub const ALL: &str = "*";

/// The keys to read: all of them for converting, and otherwise the `usual` ones.
pub fn wanted<'a>(usual: &'a str, options: &Options) -> &'a str {
    if options.reads_containers_in_full { ALL } else { usual }
}

/// How deep to read the value of a key.
pub fn room(wanted: &str, key: &str) -> usize {
    if wanted == ALL || listed(wanted, &Fields::normal(key)) { DEPTH } else { 0 }
}

const LOSSES: [(&str, &str); 24] = [
    (
        "ports port expose publish publishall portmappings",
        "not all of its ports are declared or published",
    ),
    (
        "volumes volume volumemounts volumemount volumedevices volumesfrom mountpoints mount \
         mounts tmpfs configs secrets upload",
        "not all of its files are mounted",
    ),
    (
        "resources pidslimit memswaplimit cpu cpus cpushares memory memlimit memoryreservation memreservation \
         ulimits ulimit shmsize gpus",
        "its resources are not limited or reserved in that way",
    ),
    ("dependson links link initcontainers initcontainer", "it does not wait for other containers"),
    ("containers container", "the pod's other containers are not beside it"),
    ("networks networksadvanced", "it is on one network with every other container"),
    ("fsgroup", "its volumes are not handed to that group"),
    ("serviceaccount serviceaccountname", "it has no identity in a cluster's API"),
    ("schedule", "it runs once, at once"),
    (
        "network net networkmode servicename hostname hostnetwork dns dnspolicy \
         extrahosts addhost hostaliases",
        "it has the target's default network and name",
    ),
    (
        "capadd capdrop capabilities privileged securityopt securitycontext readonly devices \
         device sysctls readonlyrootfilesystem allowprivilegeescalation runasnonroot \
         seccompprofile automountserviceaccounttoken",
        "it has the target's default privileges",
    ),
    ("nodeselector affinity tolerations nodename platform", "it may run on another machine"),
    ("imagepullpolicy pullpolicy pull imagepullsecrets", "its image is pulled in the default way"),
    ("build", "nothing builds its image"),
    ("tty stdin stdinopen interactive", "it has no terminal or open input"),
    ("extends", "it lacks what it inherits"),
    (
        "labels label annotations dockerlabels",
        "it lacks some of that metadata, and what a proxy makes of it",
    ),
    ("replicas scale", "only one copy of it runs"),
    ("namespace", "it is in no namespace"),
    ("strategy updatestrategy updateconfig", "it is replaced in the target's default way"),
    ("init", "no init process passes signals on to it or reaps its children"),
    ("logging logconfiguration logdriver logopt", "its output is logged in the default way"),
    ("profiles", "it is always started"),
    ("stopsignal", "it is stopped with its image's own signal"),
];

pub fn loss(key: &str) -> &'static str {
    let key = Fields::normal(key.rsplit('.').next().unwrap_or(key));
    let known = LOSSES.iter().find(|(keys, _)| listed(keys, &key));
    known.map_or("the target's own default applies", |(_, loss)| loss)
}

pub fn add_other(unit: &mut Unit, key: &str, value: &Fields) {
    if value.is_empty() {
        unit.add(key, Setting::Default);
    } else {
        unit.add_other(key, loss(key));
    }
}

/// A mapping whose values are read only for the keys in `wanted`, in their normal spelling. Each
/// string goes through `decode`.
pub fn from_yaml(node: &Node, wanted: &str, decode: &mut dyn FnMut(Text) -> Text) -> Fields {
    let mut entries = Vec::new();
    for (key, value) in node.entries() {
        let key = key.text().written();
        let value = value_of(&value, room(wanted, &key), decode);
        entries.push((key, value));
    }
    Fields::Map(entries)
}

fn value_of(node: &Node, room: usize, decode: &mut dyn FnMut(Text) -> Text) -> Fields {
    match node.kind() {
        Kind::Null => Fields::Empty,
        Kind::List if node.items().next().is_none() => Fields::Empty,
        Kind::Map if node.own_entries().next().is_none() => Fields::Map(Vec::new()),
        _ if room == 0 => Fields::Unread,
        Kind::List => {
            Fields::List(node.items().map(|it| value_of(&it, room - 1, decode)).collect())
        }
        Kind::Map => {
            let entry =
                |(key, it): (Node, Node)| (key.text().written(), value_of(&it, room - 1, decode));
            Fields::Map(node.entries().into_iter().map(entry).collect())
        }
        Kind::Bool => Fields::plain(&(node.as_bool() == Some(true)).to_string()),
        Kind::Number => Fields::plain(&node.string()),
        _ => Fields::Text(decode(node.text())),
    }
}
