//! The table of wrappers. Lists of names and options are separated by spaces.

use super::operand::Operand;
use super::options::Call;
use super::{Plan, container, later, special};
use crate::process::Boundary;

pub struct Wrapper {
    pub names: &'static str,
    pub subcommand: &'static str,
    /// It exists only inside a shell.
    pub builtin: bool,
    pub flags: &'static str,
    /// The flags that take a value if it is attached.
    pub attached: &'static str,
    /// Options that take a value, or `*` for all but the flags. Any other stops the following.
    pub valued: &'static str,
    /// Flags with which it starts nothing.
    pub inert: &'static str,
    /// Options after which no more are read.
    pub last: &'static str,
    /// How many operands come before the command.
    pub operands: usize,
    pub operand: Operand,
    /// Flags that stand in for the operand.
    pub for_operand: &'static str,
    /// Options that follow the operand, and bring a script.
    pub script_options: &'static str,
    pub order: Order,
    pub boundary: Option<Boundary>,
    /// The command inherits no variable or directory that the text has set.
    pub fresh_context: bool,
    pub plan: fn(&Call<'_>, &mut Plan),
}

/// Where options may stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// Before the first operand.
    First,
    /// Before the command, among its `NAME=value` words.
    AmongAssignments,
    /// Anywhere before the command.
    BeforeCommand,
    /// Anywhere at all.
    Anywhere,
    /// Anywhere before the `--` that the command follows.
    UntilDashes,
    NoOptions,
}

const PLAIN: Wrapper = Wrapper {
    names: "",
    subcommand: "",
    builtin: false,
    flags: "",
    attached: "",
    valued: "",
    inert: "",
    last: "",
    operands: 0,
    operand: Operand::Name,
    for_operand: "",
    script_options: "",
    order: Order::First,
    boundary: None,
    fresh_context: false,
    plan: |call, plan| plan.start_tail(call, call.rest),
};

const OTHER_USER: Wrapper = Wrapper { boundary: Some(Boundary::User), ..PLAIN };

const DOCKER: Wrapper = Wrapper {
    names: "docker podman nerdctl docker-compose podman-compose",
    flags: "-d -i -t -T -P -q -D --detach --interactive --tty --no-tty --no-TTY --rm --privileged --init --read-only \
        --publish-all --quiet --debug --tls --tlsverify --no-healthcheck --oom-kill-disable --sig-proxy --no-deps \
        --disable-content-trust --use-api-socket --service-ports --use-aliases --build --remove-orphans --quiet-pull \
        --replace --latest --rmi --rootfs --no-hosts --env-host --http-proxy --read-only-tmpfs --tls-verify \
        --dry-run --compatibility --all-resources --quiet-build --no-ansi --verbose --remote --no-hostname \
        --unsetenv-all --passwd",
    valued: "*",
    operands: 1,
    boundary: Some(Boundary::Container),
    fresh_context: true,
    ..PLAIN
};

const KUBECTL: Wrapper = Wrapper {
    names: "kubectl oc",
    flags: "-i -t -q --stdin --tty --quiet --rm --command --attach --privileged --expose --force --wait --dry-run \
        --leave-stdin-open --save-config --insecure-skip-tls-verify --warnings-as-errors --record -R --recursive \
        --show-managed-fields --allow-missing-template-keys --disable-compression --match-server-version",
    operands: 1,
    order: Order::UntilDashes,
    ..DOCKER
};

pub static WRAPPERS: &[Wrapper] = &[
    Wrapper { names: "exec", builtin: true, flags: "-l", ..PLAIN },
    Wrapper { names: "command", builtin: true, flags: "-p", inert: "-v -V", ..PLAIN },
    Wrapper {
        names: "env",
        flags: "-i -v --ignore-environment --debug",
        valued: "-u -C -S --unset --chdir --split-string",
        last: "-S --split-string",
        plan: special::env,
        ..PLAIN
    },
    Wrapper {
        names: "timeout",
        flags: "-v -f -p --verbose --foreground --preserve-status",
        valued: "-k -s --kill-after --signal",
        operand: Operand::Duration,
        operands: 1,
        ..PLAIN
    },
    Wrapper {
        names: "nice",
        flags: "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9",
        valued: "-n --adjustment",
        ..PLAIN
    },
    Wrapper {
        names: "ionice",
        flags: "-t --ignore",
        valued: "-c -n --class --classdata",
        inert: "-p -P -u",
        ..PLAIN
    },
    Wrapper { names: "nohup", ..PLAIN },
    Wrapper { names: "setsid", flags: "-c -f -w --ctty --fork --wait", ..PLAIN },
    Wrapper { names: "stdbuf", valued: "-i -o -e --input --output --error", ..PLAIN },
    Wrapper {
        names: "time",
        flags: "-p -v -a -q --portability --verbose",
        valued: "-f -o --format --output",
        ..PLAIN
    },
    Wrapper {
        names: "tini dumb-init",
        flags: "-s -g -v -w -c --single-child --verbose",
        valued: "-p -e -r --rewrite",
        ..PLAIN
    },
    Wrapper { names: "busybox", inert: "--list --install", ..PLAIN },
    Wrapper {
        names: "flock",
        flags: "-s -x -e -u -n -o -F --shared --exclusive --unlock --nonblock --nb --close --no-fork --verbose",
        valued: "-w -E --timeout --wait --conflict-exit-code",
        operands: 1,
        operand: Operand::Path,
        script_options: "-c --command",
        plan: later::flock,
        ..PLAIN
    },
    Wrapper {
        names: "watch",
        flags: "-b -c -C -d -e -g -p -r -t -w -x --beep --color --differences --errexit --chgexit --precise --no-title --no-wrap --exec",
        attached: "-d",
        valued: "-n -q --interval --equexit",
        plan: later::watch,
        ..PLAIN
    },
    Wrapper {
        names: "xargs",
        flags: "-0 -r -t -p -x -o -i -l -e --null --no-run-if-empty --verbose --interactive --exit --open-tty --replace --max-lines --eof",
        attached: "-i -l -e",
        valued: "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars",
        plan: special::xargs,
        ..PLAIN
    },
    Wrapper { names: "find", order: Order::NoOptions, plan: special::find, ..PLAIN },
    Wrapper {
        names: "sudo",
        flags: "-A -b -B -E -H -i -k -N -n -P -S -s --bell --no-update --askpass --background --preserve-env --set-home --login \
            --non-interactive --preserve-groups --stdin --shell --reset-timestamp",
        valued: "-u -g -p -C -D -R -T -r -t --user --group --prompt --close-from --chdir --chroot --command-timeout \
            --role --type",
        order: Order::AmongAssignments,
        inert: "-e -l -v -K -V --edit --list --validate",
        plan: special::sudo,
        ..OTHER_USER
    },
    Wrapper { names: "doas", flags: "-n", valued: "-u", fresh_context: true, ..OTHER_USER },
    Wrapper { names: "gosu su-exec", operands: 1, ..OTHER_USER },
    Wrapper {
        names: "su runuser",
        flags: "-l -m -p -f -P --login --preserve-environment --fast --pty",
        valued: "-c -s -g -G -u -w --command --session-command --shell --group --supp-group --user --whitelist-environment",
        order: Order::Anywhere,
        plan: later::su,
        ..OTHER_USER
    },
    Wrapper {
        names: "nsenter",
        flags: "-a -m -u -i -n -p -C -U -T -r -w -F -Z --all --mount --uts --ipc --net --pid --cgroup --user --time \
            --root --wd --no-fork --follow-context --preserve-credentials",
        attached: "-m -u -i -n -p -C -U -T -r -w",
        valued: "-t -S -G -W --target --setuid --setgid --wdns",
        boundary: Some(Boundary::Namespaces),
        ..PLAIN
    },
    Wrapper {
        names: "chroot",
        flags: "--skip-chdir",
        valued: "--userspec --groups",
        operands: 1,
        boundary: Some(Boundary::Root),
        operand: Operand::Path,
        plan: special::chroot,
        ..PLAIN
    },
    Wrapper {
        names: "ssh",
        flags: "-4 -6 -A -a -C -f -g -K -k -M -n -q -T -t -v -X -x -Y -y",
        valued: "-B -b -c -D -E -e -F -I -i -J -L -l -m -o -P -p -R -S -w",
        inert: "-G -N -O -Q -s -V -W",
        operands: 1,
        order: Order::BeforeCommand,
        boundary: Some(Boundary::Remote),
        fresh_context: true,
        plan: special::ssh,
        ..PLAIN
    },
    Wrapper { subcommand: "exec", for_operand: "--latest", plan: container::exec, ..DOCKER },
    Wrapper { subcommand: "run", operand: Operand::Image, plan: container::docker_run, ..DOCKER },
    Wrapper { subcommand: "exec", plan: container::exec, ..KUBECTL },
    Wrapper { subcommand: "run", plan: container::kubectl_run, ..KUBECTL },
];
