//! The handlers that a task notifies.

use super::{Keywords, flag};
use crate::command::Handler;
use crate::syntax::yaml::Node;
use crate::text::{Map, listed};
use crate::tools::ansible::short_name;

/// A document's handlers, by what they answer to. One that no other tool could name is `None`.
#[derive(Default)]
pub struct Handlers(Map<String, Option<Handler>>);

impl Handlers {
    pub fn of(root: &Node) -> Self {
        let mut handlers = Map::default();
        let lists = root.items().filter_map(|play| play.get("handlers"));
        for handler in lists.flat_map(|list| list.items().collect::<Vec<_>>()) {
            for topic in handler.get("listen").iter().flat_map(strings) {
                handlers.insert(topic, None);
            }
            if let Some(name) = handler.get("name") {
                let name = name.string().into_owned();
                handlers.entry(name.clone()).or_insert_with(|| described(name, &handler));
            }
        }
        Self(handlers)
    }

    /// `None` unless each run that succeeds notifies them, and all of them can be named.
    pub fn notified(&self, keywords: &Keywords) -> Option<Vec<Handler>> {
        let always_changes = keywords.get("changed_when").is_none_or(|it| flag(it) == Some(true));
        if !always_changes || keywords.flag("ignore_errors") != Some(false) {
            return None;
        }
        let handler = |name: String| match self.0.get(&name) {
            Some(handler) => handler.clone(),
            None if name.contains("{{") => None,
            None => Some(Handler { name, service: None }),
        };
        strings(keywords.get("notify")?).into_iter().map(handler).collect()
    }
}

pub fn strings(node: &Node) -> Vec<String> {
    let items = if node.is_list() { node.items().collect() } else { vec![node.clone()] };
    items.iter().map(|item| item.string().into_owned()).collect()
}

/// A handler that runs a command, or that restarts a service.
fn described(name: String, handler: &Node) -> Option<Handler> {
    let entries = handler.entries();
    let module = |names| entries.iter().find(|(key, _)| listed(names, short_name(&key.string())));
    if module("command shell").is_some() {
        return Some(Handler { name, service: None });
    }
    let (_, arguments) = module("service systemd systemd_service")?;
    let argument = |key| match arguments.get(key) {
        Some(value) => Some(value.text()),
        None => crate::tools::ansible::free_form::option(&arguments.text(), key),
    };
    let service = argument("name")?.known().filter(|it| !it.contains("{{"))?.to_owned();
    (argument("state")?.as_str() == "restarted").then_some(Handler { name, service: Some(service) })
}
