//! A route of Traefik's as an Ingress.

use crate::command::{Draft, Fields, Route};
use crate::text::Text;
use crate::toolkit::fittings::Patchwork;

const ANNOTATION: &str = "traefik.ingress.kubernetes.io/router.";

/// What has to hold is added to `draft`.
pub fn annotations(route: &Route, draft: &mut Draft) -> Fields {
    let clause = "Traefik is the cluster's ingress controller, set up as it was for Docker";
    draft.assumptions.push(clause.to_owned());
    let mut annotations = Vec::new();
    for (option, value) in &route.options {
        let value = match option.as_str() {
            "middlewares" | "tls.options" => references(value, draft),
            _ => value.clone(),
        };
        annotations.push((format!("{ANNOTATION}{option}"), Fields::Text(value)));
    }
    // Any option of TLS turns it on in a label, and only this one does in an annotation.
    let has = |is_wanted: fn(&str) -> bool| route.options.iter().any(|(it, _)| is_wanted(it));
    if has(|option| option.starts_with("tls.")) && !has(|option| option == "tls") {
        annotations.push((format!("{ANNOTATION}tls"), Fields::string("true")));
    }
    Fields::Map(annotations)
}

/// What labels defined has to be an object of the cluster. Traefik turns off a router that names a
/// missing one, so none is left out.
fn references(list: &Text, draft: &mut Draft) -> Text {
    let mut reference = |item: &Text| {
        let item = item.trim_matches(char::is_whitespace);
        let name = item.slice(0..item.as_str().trim_end_matches("@docker").len());
        if name.as_str().contains('@') || name.only_hole().is_some() {
            return name;
        }
        let clause = format!("the namespace `default` has Traefik's object `{}`", name.written());
        draft.assumptions.push(clause);
        Text::concat([&"default-".into(), &name, &"@kubernetescrd".into()])
    };
    Text::join(&list.split(",").iter().map(&mut reference).collect::<Vec<_>>(), ",")
}

pub fn spec(route: &Route, service: &str) -> Fields {
    let mut path = Patchwork::default();
    path.add("path", Fields::Text(route.prefix.clone().unwrap_or("/".into())));
    path.add("pathType", Fields::string("Prefix"));
    path.add_at("backend.service.name", Fields::string(service));
    path.add_at("backend.service.port.number", Fields::Plain(route.port.clone()));
    let http = Fields::map([("paths", Fields::List(vec![path.into_fields()]))]);
    let rule =
        |host: &Text| Fields::map([("host", Fields::Text(host.clone())), ("http", http.clone())]);
    Fields::map([("rules", Fields::List(route.hosts.iter().map(rule).collect()))])
}
