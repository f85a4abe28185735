//! The crontabs that Ansible, Puppet and Salt write. `crontab` is a script that keeps its input in a
//! file, and the command is cut from that as `do_command.c` of Debian's cron does.

use argvlens::Dialect;

use super::kubectl::yaml;
use crate::compare::Observed;
use crate::dice::Dice;
use crate::sandbox::{Sandbox, WORK};
use crate::{Oracle, Setup, words};

const ANSIBLE: Oracle = Oracle {
    name: "ansible-cron",
    version: "python -c 'import ansible.release as it; print(it.__version__)'",
    format: "ansible",
    sh: Dialect::Dash,
    setup: Setup::DEFAULT,
    targets: &[],
    batch: 500,
    quick: 50,
    snippet: task,
    run: run_ansible,
};

pub static ORACLES: &[Oracle] = &[
    ANSIBLE,
    Oracle {
        name: "puppet-cron",
        version: "puppet --version",
        format: "puppet",
        snippet: resource,
        run: run_puppet,
        ..ANSIBLE
    },
    Oracle {
        name: "salt-cron",
        version: super::salt::VERSION,
        format: "salt",
        quick: 20,
        snippet: state,
        run: run_salt,
        ..ANSIBLE
    },
];

const CRONTAB: &str = r#"#!/bin/sh
for last; do :; done
case " $* " in *" -l "*) exit 0 ;; esac
cat "$last" >"/tmp/work/${PROBE_CASE:-all}.cron"
"#;
const SPECIAL: &[&str] = &[
    " ", "%", "\\%", "\\\\%", "\\\\", "\\d", "'m n'", "\"o p\"", "#", " # ", "=", "$$", "é", "\t",
];

fn job(dice: &mut Dice) -> String {
    format!("probe {} end", words::word_with(dice, SPECIAL))
}

fn task(dice: &mut Dice) -> String {
    let job = job(dice);
    if dice.one_in(3) {
        return format!(
            "- cron: name=job hour=3 job=\"{}\"\n",
            job.replace('"', "'").replace('#', "x")
        );
    }
    let schedule = dice.pick(&["minute: '*/5'", "special_time: daily", "weekday: 1"]);
    let job = if dice.one_in(4) {
        format!("|\n      {job}")
    } else {
        serde_json::to_string(&job).unwrap()
    };
    format!("- cron:\n    name: job\n    {schedule}\n    job: {job}\n")
}

fn resource(dice: &mut Dice) -> String {
    let job = job(dice);
    let command = match dice.below(2) {
        0 => format!("'{}'", job.replace('\'', "\\'")),
        _ => format!("\" {} \"", job.replace('"', "\\\"").replace('$', "\\$")),
    };
    let more = dice.pick(&[
        "hour => 3",
        "special => 'daily'",
        "minute => [0, 30]",
        "environment => 'SHELL=/bin/bash'",
    ]);
    format!("cron {{ 'job':\n  command => {command},\n  {more},\n}}\n")
}

fn state(dice: &mut Dice) -> String {
    // YAML may fold two spaces into a line break, and `started_by` reads only one line.
    let job = job(dice).split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let schedule = dice.pick(&["minute: random", "special: '@daily'", "hour: 3"]);
    format!(
        "job:\n  cron.present:\n    - {schedule}\n    - name: {}\n",
        yaml::scalar(dice, &job, 6, false)
    )
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("bin/crontab", CRONTAB);
    sandbox
}

fn run_ansible(tasks: &[String]) -> Vec<Observed> {
    run_driver("python", include_str!("driver.py"), "yml", tasks)
}

fn run_salt(states: &[String]) -> Vec<Observed> {
    run_driver("$TOOLS/salt/bin/python", super::salt::DRIVER, "sls", states)
}

fn run_driver(python: &str, driver: &str, extension: &str, files: &[String]) -> Vec<Observed> {
    let sandbox = sandbox();
    sandbox.write("driver.py", driver);
    for (case, file) in files.iter().enumerate() {
        sandbox.write(&format!("{case}.{extension}"), file);
    }
    let output = sandbox.run(&format!("PATH={WORK}/bin:$PATH {python} driver.py {}", files.len()));
    assert!(output.ok, "{}", output.stderr);
    let observe = |case| match sandbox.read(&format!("{case}.cron")) {
        Some(crontab) => started_by(&crontab),
        None => Observed::refusing(sandbox.read(&format!("{case}.error")).unwrap()),
    };
    (0..files.len()).map(observe).collect()
}

/// One run writes all the entries, each under a comment with its title.
fn run_puppet(resources: &[String]) -> Vec<Observed> {
    let sandbox = sandbox();
    let titled =
        resources.iter().enumerate().map(|(case, text)| text.replacen("job", &case.to_string(), 1));
    sandbox.write("all.pp", &titled.collect::<String>());
    let options = "--no-manage_internal_file_permissions --vardir var --confdir conf --logdir log \
        --rundir run --ssldir ssl --publicdir public --codedir code --modulepath /usr/share/puppet/modules";
    let output = sandbox.run(&format!("PATH={WORK}/bin:$PATH puppet apply {options} all.pp"));
    let crontab = sandbox.read("all.cron").unwrap_or_else(|| panic!("{}", output.stderr));
    let entries: Vec<_> =
        crontab.split("# Puppet Name: ").filter_map(|it| it.split_once('\n')).collect();
    let observe = |case: usize| {
        started_by(entries.iter().find(|(title, _)| *title == case.to_string()).unwrap().1)
    };
    (0..resources.len()).map(observe).collect()
}

fn started_by(crontab: &str) -> Observed {
    let shell = crontab.lines().find_map(|line| line.strip_prefix("SHELL=")).unwrap_or("/bin/sh");
    let entry = crontab.lines().rfind(|line| !line.is_empty()).unwrap();
    let fields = if entry.starts_with('@') { 1 } else { 5 };
    let mut characters = entry.splitn(fields + 1, ' ').last().unwrap().chars();
    let mut command = String::new();
    while let Some(character) = characters.next().filter(|character| *character != '%') {
        match (character, characters.clone().next()) {
            ('\\', Some('%' | '\\')) => command.extend(characters.next()),
            _ => command.push(character),
        }
    }
    Observed {
        argv: Some(vec![vec![shell.to_owned(), "-c".to_owned(), command]]),
        ..Observed::default()
    }
}
