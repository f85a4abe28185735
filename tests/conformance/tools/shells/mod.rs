//! dash, bash and BusyBox.

use argvlens::syntax::shell::Dialect;

use crate::compare::Observed;
use crate::sandbox::{Launch, Sandbox};
use crate::{Oracle, words};

pub static ORACLES: &[Oracle] = &[Oracle {
    name: "bash",
    version: "bash -c 'echo $BASH_VERSION'",
    format: "shell",
    sh: Dialect::Dash,
    targets: &["shell"],
    batch: 500,
    quick: 300,
    snippet: words::script,
    run,
}];

fn run(scripts: &[String]) -> Vec<Observed> {
    let sandbox = Sandbox::new();
    let launches: Vec<_> =
        scripts.iter().map(|script| Launch::of(["bash", "-c", script])).collect();
    sandbox.launch(&launches);
    sandbox.runs(scripts.len()).into_iter().map(Observed::running).collect()
}
