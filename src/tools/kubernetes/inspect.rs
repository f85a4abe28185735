//! The `Config` that `docker inspect` prints, in which nothing is left to expand.

use super::kubelet::health_check;
use crate::command::{Command, Invocation, Place, Reading};
use crate::syntax::yaml::Node;
use crate::text::Text;

pub fn is_config(text: &str) -> bool {
    text.contains("\"Cmd\":") || text.contains("\"Entrypoint\":")
}

pub fn read(config: &Node, reading: &mut Reading<'_>) {
    let words = |path: &[&str]| -> Vec<Text> {
        config.at(path).iter().flat_map(Node::items).map(|item| item.text()).collect()
    };
    let assignment = |entry: Text| {
        let equals = entry.as_str().find('=')?;
        Some((entry.as_str()[..equals].to_owned(), entry.slice(equals + 1..entry.len())))
    };
    let env: Vec<_> = words(&["Env"]).into_iter().filter_map(assignment).collect();
    let cwd = config
        .get("WorkingDir")
        .filter(|directory| !directory.is_null())
        .map(|directory| directory.text())
        .filter(|directory| !directory.is_empty());
    let mut add = |label: &str, node: &Node, argv: Vec<Text>, account: &'static str| {
        let mut command = Command::new(label, node.span(), Place::Container);
        command.add_layer("Docker", account);
        command.refusal = node.refusal();
        command.invocations.push(Invocation {
            env: env.clone(),
            cwd: cwd.clone(),
            ..Invocation::new(argv)
        });
        reading.commands.push(command);
    };
    let argv = [words(&["Entrypoint"]), words(&["Cmd"])].concat();
    if !argv.is_empty() {
        add("container", config, argv, "`Entrypoint` and then `Cmd` are the argv.");
    }
    if let Some(test) = config.get("Healthcheck")
        && let Some((argv, account)) = health_check(&words(&["Healthcheck", "Test"]))
    {
        add("health check", &test, argv, account);
    }
}
