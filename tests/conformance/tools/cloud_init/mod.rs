//! cloud-init's own templater, YAML loader and script writer, and then `/bin/sh` on the script.
//!
//! Cluster API's controller does not run here. Its documented rendering stands in for it, and
//! cloud-init takes over from there.

use argvlens::Dialect;
use serde_json::json;

use super::kubectl::yaml;
use crate::compare::Observed;
use crate::dice::Dice;
use crate::sandbox::{Launch, Sandbox, WORK};
use crate::{Oracle, Setup, words};

const CLOUD_INIT: Oracle = Oracle {
    name: "cloud-init",
    version: "cat $TOOLS/debian/cloud-init.version",
    format: "cloud-init",
    sh: Dialect::Dash,
    setup: Setup::DEFAULT,
    targets: &["cloud-init"],
    batch: 500,
    quick: 500,
    snippet,
    run: |user_data| run(user_data, Sandbox::new(), UNPACKED),
};

/// A Python that finds Debian 12's cloud-init.
const UNPACKED: &str = "PYTHONPATH=$TOOLS/debian/usr/lib/python3/dist-packages python";

pub static ORACLES: &[Oracle] = &[
    CLOUD_INIT,
    Oracle {
        name: "cloud-init-25",
        version: "cat $TOOLS/debian-13/cloud-init.version",
        setup: Setup::DEBIAN_13,
        quick: 200,
        run: |user_data| run(user_data, Sandbox::new().on_debian_13(), "/usr/bin/python3"),
        ..CLOUD_INIT
    },
    Oracle {
        name: "cluster-api",
        format: "cluster-api",
        targets: &["cluster-api"],
        snippet: config,
        run: run_configs,
        ..CLOUD_INIT
    },
];

fn snippet(dice: &mut Dice) -> String {
    let is_template = dice.one_in(5);
    let item = |dice: &mut Dice| match dice.below(8) {
        0..=3 => {
            let arguments = dice.several(1, 3, yaml::word);
            yaml::list(dice, &["probe"], &arguments, 2)
        }
        4 if is_template => format!(" probe {}", tag(dice)),
        _ => {
            let line = words::line(dice);
            format!(" {}", yaml::scalar(dice, &line, 2, false))
        }
    };
    let items: String =
        dice.several(1, 2, item).iter().map(|item| format!("  -{item}\n")).collect();
    let header = if is_template { "## template: jinja\n" } else { "" };
    yaml::saved(dice, format!("{header}#cloud-config\nruncmd:\n{items}"))
}

fn tag(dice: &mut Dice) -> &'static str {
    dice.pick(&[
        "{{ 'a b' }}",
        "{{ \"a\" }}",
        "{{ 1 + 2 }}",
        "'{{ .Id }}'",
        "'{% raw %}{{ .Id }}{% endraw %}'",
        "{% if true %}a{% else %}b{% endif %}",
        "{% for n in [1, 2] %}{{ n }} {% endfor %}",
        "a{# note #}b",
        "${#v}",
    ])
}

fn run(user_data: &[String], sandbox: Sandbox, python: &str) -> Vec<Observed> {
    sandbox.write("inputs.json", &json!(user_data).to_string());
    sandbox.write("write_scripts.py", include_str!("write_scripts.py"));
    let output = sandbox.run(&format!("{python} write_scripts.py"));
    let errors: Vec<Option<String>> =
        serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.stderr));
    let launch = |(index, error): (usize, &Option<String>)| {
        Launch::of(error.is_none().then(|| format!("{WORK}/runcmd-{index}")))
    };
    sandbox.launch(&errors.iter().enumerate().map(launch).collect::<Vec<_>>());
    let observe = |(error, runs): (Option<String>, _)| {
        error.map_or(Observed::running(runs), Observed::refusing)
    };
    errors.into_iter().zip(sandbox.runs(user_data.len())).map(observe).collect()
}

/// `$${` would make it a clusterctl template, which the generator does not mean.
fn config(dice: &mut Dice) -> String {
    let command = |dice: &mut Dice| match dice.below(4) {
        0 => words::line(dice),
        1 => format!("{} {}", words::line(dice), tag(dice)),
        _ => words::script(dice),
    };
    let undoubled = |mut command: String| {
        while command.contains("$${") {
            command = command.replace("$${", "${");
        }
        command
    };
    let commands = dice.several(1, 2, command).into_iter().map(undoubled);
    let config = json!({"kind": "KubeadmConfig", "spec": {"postKubeadmCommands": commands.collect::<Vec<_>>()}});
    serde_yaml::to_string(&config).unwrap()
}

fn run_configs(configs: &[String]) -> Vec<Observed> {
    run(
        &configs.iter().map(|config| rendered(config)).collect::<Vec<_>>(),
        Sandbox::new(),
        UNPACKED,
    )
}

fn rendered(config: &str) -> String {
    let is_template = config.starts_with("# A clusterctl template");
    let config = if is_template { config.replace("$$", "$") } else { config.to_owned() };
    let config: serde_yaml::Value = serde_yaml::from_str(&config).unwrap();
    let commands = config["spec"]["postKubeadmCommands"].as_sequence().unwrap();
    let items: String = commands
        .iter()
        .map(|command| format!("  - {}\n", go_quoted(command.as_str().unwrap())))
        .collect();
    format!("## template: jinja\n#cloud-config\nruncmd:\n{items}")
}

fn go_quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | '\n' | '\r' | '\t' => c.escape_default().to_string(),
        '\0'..='\x1f' | '\x7f' => format!("\\x{:02x}", u32::from(c)),
        '\u{80}'..='\u{a0}' | '\u{2028}'..='\u{202f}' | '\u{feff}' => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
