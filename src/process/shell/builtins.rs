//! What builtins do to the shell's own state.

use std::rc::Rc;

use super::paths::Jump;
use super::variables::{CWD, Value};
use super::{Shell, Status, flags, functions, later, runtime_hole};
use crate::syntax::shell::feature::{self, Feature};
use crate::syntax::shell::name_length;
use crate::text::{Text, listed};

/// Assignments before these outlast them, and their errors end the shell, except in bash.
const SPECIAL: &str =
    ": . break continue eval exec exit export readonly return set shift times trap unset";
const POSIX: &str =
    "alias bg cd command fg getopts hash jobs local read type ulimit umask unalias wait";
const BASH: &str =
    "builtin declare dirs disown let mapfile popd pushd readarray shopt source typeset";

pub(super) fn is_special(name: &str) -> bool {
    listed(SPECIAL, name)
}

/// Whether only a shell has this command. `echo` and `test` are programs too, so they do not count.
pub fn is_builtin(name: &str) -> bool {
    name.len() <= "readarray".len() && [SPECIAL, POSIX, BASH].iter().any(|list| listed(list, name))
}

impl Shell<'_, '_> {
    /// Applies the command's effect on the shell, if it has one, and sets the status.
    pub(super) fn builtin(&mut self, argv: &[Text], declared: &[(usize, Value)]) {
        let (name, operands) = (argv[0].as_str(), &argv[1..]);
        let first = operands.first().map_or("", Text::as_str);
        let last_status = self.status.take();
        let needs = match name {
            "source" => Some(&feature::SOURCE),
            "let" => Some(&feature::LET),
            _ => listed(BASH, name).then_some(&feature::BUILTIN),
        };
        if needs.is_some_and(|feature| !self.has(feature, argv[0].clone(), None)) {
            self.status = Some(false);
            return;
        }
        if let Some(feature) = first_operand_needs(name, first) {
            self.has(feature, operands[0].clone(), None);
        }
        match name {
            ":" | "true" => self.status = Some(true),
            "false" => self.status = Some(false),
            "test" | "[" => self.test(argv),
            "echo" if matches!(first, "-e" | "-ne" | "-en") => {
                _ = self.has(&feature::ECHO_OPTION, operands[0].clone(), None)
            }
            "cd" | "pushd" | "popd" => self.change_directory(argv),
            "export" | "readonly" | "local" | "declare" | "typeset" => self.declare(argv, declared),

            "set" => self.set(operands),
            "shift" => self.shift(operands.first()),
            "unset" | "read" | "getopts" | "mapfile" | "readarray" | "shopt" | "alias" | "let"
            | "trap" => later::uncommon_builtin(self, argv),
            "printf" if first == "-v" => self.forget_named(&operands[1..operands.len().min(2)]),
            "wait" if flags(operands).contains('p') => self.forget_named(operands),
            "eval" => self.eval(Text::join(operands, " ")),
            "." | "source" => self.run_unseen_code(),

            "exec" if !operands.is_empty() => self.go(Jump::Exit),
            "return" if self.frames.is_empty() && self.is_native_bash() => {}
            "exit" | "return" => {
                self.status = exit_status(operands, last_status);
                self.go(if name == "exit" || self.frames.is_empty() {
                    Jump::Exit
                } else {
                    Jump::Return
                });
            }
            "break" => self.leave_loop(Jump::Break, operands.first()),
            "continue" => self.leave_loop(Jump::Continue, operands.first()),
            _ => {}
        }
    }

    pub(super) fn uncommon_builtin(&mut self, argv: &[Text]) {
        let operands = &argv[1..];
        match argv[0].as_str() {
            "unset" => self.unset(operands),
            "read" | "getopts" | "mapfile" | "readarray" => self.read_into(argv),
            "shopt" => self.shopt(operands),
            "alias" => self.alias(operands),
            "let" => operands.iter().for_each(|each| self.arithmetic_command(each.as_str())),
            "trap" => self.trap(operands),
            _ => {}
        }
    }

    /// An alias may stand for any text, so a command that may be one is not known.
    fn alias(&mut self, operands: &[Text]) {
        if self.is_native_bash() && self.variables.option("-expand_aliases") == Some(false) {
            return;
        }
        for (name, _) in operands.iter().filter_map(|word| word.as_str().split_once('=')) {
            self.variables.set(&functions::key(name), Value::Unknown);
        }
    }

    fn change_directory(&mut self, argv: &[Text]) {
        let target = argv[1..].iter().find(|word| !word.as_str().starts_with('-'));
        let cwd = match (target, &self.variables.get(CWD).value) {
            (None, _) => Text::hole(runtime_hole(Text::join(argv, " "))),
            (Some(target), Value::Text(cwd))
                if !target.as_str().starts_with('/') && cwd.len() < 4096 =>
            {
                Text::join([cwd, target], "/")
            }
            (Some(target), _) => target.clone(),
        };
        self.variables.set(CWD, Value::Text(cwd));
        self.forget("PWD OLDPWD");
    }

    fn read_into(&mut self, argv: &[Text]) {
        let bash_only = |word: &&Text| {
            word.as_str().starts_with('-') && word.as_str().contains(['d', 'n', 's', 't', 'u'])
        };
        if let Some(option) = argv.iter().find(bash_only).filter(|_| argv[0].as_str() == "read") {
            self.has(&feature::READ_OPTION, option.clone(), None);
        }
        // What is left of the input is no longer known.
        self.stdin = None;
        let is_getopts = argv[0].as_str() == "getopts";
        let mut names = argv.iter().skip(1 + usize::from(is_getopts));
        while let Some(word) = names.next() {
            if !word.as_str().starts_with('-') {
                self.forget_named(std::slice::from_ref(word));
            } else if word.as_str().ends_with(['d', 'i', 'n', 'N', 'p', 'u']) {
                names.next();
            }
            if is_getopts {
                break;
            }
        }
        self.forget(if is_getopts { "OPTARG OPTIND" } else { "REPLY MAPFILE" });
    }

    fn forget(&mut self, names: &str) {
        names.split(' ').for_each(|name| self.variables.set(name, Value::Unknown));
    }

    /// Each of the words names a variable that is being set.
    fn forget_named(&mut self, words: &[Text]) {
        for word in words {
            match &word.as_str()[..name_length(word.as_str())] {
                name if word.hole_at(name.len()).is_some() => self.run_unseen_code(),
                "" => {}
                name => self.variables.set(name, Value::Unknown),
            }
        }
    }

    fn eval(&mut self, script: Text) {
        let unseen = script.known().is_none();
        if self.tracer.enter(script.span().unwrap_or_default()) {
            self.status = Some(true);
            self.read(Rc::new(script), true);
            self.tracer.leave();
        }
        if unseen {
            self.run_unseen_code();
        }
    }

    pub(super) fn run_unseen_code(&mut self) {
        let steps = self.variables.forget_all();
        self.spend(steps, &(0..0));
        self.status = None;
    }

    fn trap(&mut self, operands: &[Text]) {
        let [handler, signals @ ..] = operands else { return };
        if let Some(name) =
            signals.iter().find(|name| name.as_str() == "ERR" || name.as_str().starts_with("SIG"))
        {
            self.has(&feature::TRAP_NAME, name.clone(), None);
        }
        if !signals.is_empty() && !handler.as_str().starts_with('-') {
            let interrupts = signals.iter().any(|name| !matches!(name.as_str(), "0" | "EXIT"));
            self.handler(&mut |shell| shell.eval(handler.clone()), interrupts);
        }
        self.status = Some(true);
    }
}

/// What bash adds to a builtin that every shell has.
fn first_operand_needs(name: &str, first: &str) -> Option<&'static Feature> {
    match (name, first) {
        ("printf", "-v") => Some(&feature::PRINTF_ASSIGN),
        ("printf", _) if first.replace("%%", "").contains("%q") => Some(&feature::PRINTF_QUOTE),
        ("printf", _) if first.replace("\\\\", "").contains("\\x") => Some(&feature::HEX_ESCAPE),
        ("export", "-f") => Some(&feature::EXPORT_FUNCTION),
        ("wait", "-n") => Some(&feature::WAIT_ANY),
        ("kill", _) if first.starts_with("-SIG") => Some(&feature::SIGNAL_PREFIX),
        ("exec", "-a") => Some(&feature::EXEC_NAME),
        ("type", "-p" | "-P") => Some(&feature::TYPE_PATH),
        _ => None,
    }
}

fn exit_status(operands: &[Text], last: Status) -> Status {
    operands.first().map_or(last, |code| code.as_str().parse::<u8>().ok().map(|code| code == 0))
}
