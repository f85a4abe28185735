//! What a job takes from elsewhere in the file: `extends`, `default` and `!reference`.

use crate::syntax::yaml::Node;
use crate::text::{Map, Set, listed};

/// GitLab's own limit on `extends`, on `!reference` and on lists within lists.
pub const DEPTH: usize = 10;
const KEYWORDS: &str = "after_script before_script cache default image include services spec stages variables workflow";

pub struct Pipeline {
    /// The top-level entries, unless the paste is the inside of one job.
    top: Map<String, Node>,
}

/// A job and the templates that it extends, from the strongest to the weakest.
pub struct Lineage {
    pub maps: Vec<Node>,
    /// A name under `extends` that is not in the text.
    pub missing: Option<Node>,
}

pub fn is_job_name(name: &str) -> bool {
    !listed(KEYWORDS, name)
}

impl Pipeline {
    pub fn new(entries: &[(Node, Node)]) -> Self {
        Self {
            top: entries
                .iter()
                .map(|(key, value)| (key.string().into_owned(), value.clone()))
                .collect(),
        }
    }

    pub fn top(&self, key: &str) -> Option<Node> {
        self.top.get(key).cloned()
    }

    pub fn lineage(&self, job: &Node) -> Lineage {
        let mut lineage = Lineage { maps: Vec::new(), missing: None };
        self.extend(job, &mut lineage, &mut Set::default(), 0);
        lineage
    }

    fn extend(&self, map: &Node, lineage: &mut Lineage, seen: &mut Set<String>, depth: usize) {
        lineage.maps.push(map.clone());
        let Some(names) = map.get("extends").filter(|_| depth <= DEPTH) else { return };
        let names: Vec<Node> = if names.is_list() { names.items().collect() } else { vec![names] };
        for name in names.into_iter().rev() {
            match self.top.get(&*name.string()) {
                None => lineage.missing = Some(name),
                Some(parent)
                    if seen.len() < DEPTH * DEPTH && seen.insert(name.string().into_owned()) =>
                {
                    self.extend(parent, lineage, seen, depth + 1);
                }
                Some(_) => {}
            }
        }
    }

    /// The job's own `key`, or else the default that it inherits.
    pub fn setting(&self, lineage: &Lineage, key: &str) -> Option<Node> {
        let default = || {
            self.top.get("default").and_then(|default| default.get(key)).or_else(|| self.top(key))
        };
        lineage.get(key).or_else(|| default().filter(|_| lineage.inherits("default", key)))
    }

    /// What `!reference [name, key]` stands for.
    pub fn referent(&self, reference: &Node) -> Option<Node> {
        let mut path = reference.items();
        let start = self.top(&path.next()?.string())?;
        let Some(first) = path.next() else { return Some(start) };
        path.try_fold(self.lineage(&start).get(&first.string())?, |node, key| {
            node.get(&key.string())
        })
    }

    /// The node itself, or what it refers to.
    pub fn resolved(&self, node: &Node) -> Option<Node> {
        if is_reference(node) { self.referent(node) } else { Some(node.clone()) }
    }
}

pub fn is_reference(node: &Node) -> bool {
    node.tag() == Some("!reference")
}

impl Lineage {
    pub fn get(&self, key: &str) -> Option<Node> {
        self.maps.iter().find_map(|map| map.get(key))
    }

    /// Whether `inherit` lets `name` through from the top level's `default` or `variables`.
    pub fn inherits(&self, section: &str, name: &str) -> bool {
        self.maps.iter().find_map(|map| map.at(&["inherit", section])).is_none_or(|allowed| {
            allowed.as_bool().unwrap_or_else(|| allowed.items().any(|item| item.string() == name))
        })
    }
}
