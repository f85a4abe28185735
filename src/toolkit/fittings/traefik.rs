//! The labels by which Traefik finds a Docker container. In a cluster it reads no pod's labels.

use crate::command::{Feature, Route, Table};
use crate::text::{Map, Text, listed};

/// The options of a router that Traefik also takes from an Ingress.
const ROUTER_OPTIONS: &str = "entrypoints middlewares priority tls tls.certresolver tls.options";

#[derive(Default)]
struct Labels {
    /// Each one's options, in lower case, by its name.
    routers: Map<String, Map<String, Text>>,
    services: Map<String, Map<String, Text>>,
    is_disabled: bool,
    /// It has one that no Ingress can say, such as those that define a middleware.
    has_other: bool,
}

/// The features of a container's labels, with a route in place of each router's. `only_port` is
/// what Traefik takes where no label gives one.
pub fn with_routes(features: Vec<Feature>, only_port: Option<&Text>) -> Vec<Feature> {
    let (mut labels, mut kept) = (Labels::default(), Vec::new());
    for feature in features {
        match &feature {
            Feature::Pair(Table::Labels, name, value) if name.starts_with("traefik.") => {
                labels.add(&name.to_ascii_lowercase(), value);
            }
            _ => kept.push(feature),
        }
    }
    if labels.is_disabled {
        return kept;
    }
    for (name, options) in &labels.routers {
        let route = labels.route(name, options, only_port);
        kept.push(route.map_or(Feature::Unmatched, |route| Feature::Route(Box::new(route))));
    }
    // With no router of its own, a container gets one from Traefik's `defaultRule`.
    if labels.has_other || (labels.routers.is_empty() && !labels.services.is_empty()) {
        kept.push(Feature::Unmatched);
    }
    kept
}

impl Labels {
    fn add(&mut self, name: &str, value: &Text) {
        let parts: Vec<&str> = name.splitn(5, '.').collect();
        let (table, own, option) = match parts[1..] {
            ["enable"] => return self.is_disabled = value.as_str() == "false",
            ["docker", "network"] => return,
            ["http", "routers", own, option] => (&mut self.routers, own, option),
            ["http", "services", own, option] => (&mut self.services, own, option),
            _ => return self.has_other = true,
        };
        table.entry(own.to_owned()).or_default().insert(option.to_owned(), value.clone());
    }

    fn route(
        &self,
        name: &str,
        options: &Map<String, Text>,
        only_port: Option<&Text>,
    ) -> Option<Route> {
        let (hosts, prefix) = rule(options.get("rule")?)?;
        let none = Map::default();
        let service = match (options.get("service"), self.services.len()) {
            (Some(named), _) => self.services.get(&named.known()?.to_ascii_lowercase())?,
            (None, 0) => &none,
            (None, 1) => &self.services[0],
            (None, _) => return None,
        };
        let port = service.get("loadbalancer.server.port");
        let is_plain_http =
            service.get("loadbalancer.server.scheme").is_some_and(|it| it.as_str() == "http");
        if service.len() > usize::from(port.is_some()) + usize::from(is_plain_http) {
            return None;
        }
        let mut options = options.clone();
        options.retain(|option, _| !listed("rule service", option));
        if !options.keys().all(|option| listed(ROUTER_OPTIONS, option)) {
            return None;
        }
        let (name, port) = (name.to_owned(), port.or(only_port)?.clone());
        Some(Route { name, hosts, prefix, port, options: Vec::from_iter(options) })
    }
}

/// The hosts and the start of the path, for ``Host(`a`) || Host(`b`)`` or
/// ``Host(`a`) && PathPrefix(`/b`)``.
fn rule(rule: &Text) -> Option<(Vec<Text>, Option<Text>)> {
    let argument = |matcher: &Text, name: &str| {
        let matcher = matcher.trim_matches(char::is_whitespace);
        let inside = matcher.as_str().strip_prefix(name)?.strip_prefix("(`")?.strip_suffix("`)")?;
        (!inside.contains(['`', '{'])).then(|| matcher.slice(name.len() + 2..matcher.len() - 2))
    };
    if let [host, path] = &rule.split("&&")[..] {
        return Some((vec![argument(host, "Host")?], Some(argument(path, "PathPrefix")?)));
    }
    let hosts =
        rule.split("||").iter().map(|host| argument(host, "Host")).collect::<Option<_>>()?;
    Some((hosts, None))
}
