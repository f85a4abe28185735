//! What builtins do to the shell's own state.

use std::rc::Rc;

use super::variables::{CWD, Value};
use super::{Jump, Shell, Status, runtime_hole};
use crate::syntax::shell::{Dialect, feature, name_length};
use crate::text::{Exposure, Text};

const POSIX: &str = ": . alias bg break cd command continue eval exec exit export fg getopts hash jobs local read \
    readonly return set shift times trap type ulimit umask unalias unset wait";
const BASH: &str =
    "builtin declare dirs disown let mapfile popd pushd readarray shopt source typeset";

/// Whether only a shell has this command. `echo` and `test` are programs too, so they do not count.
pub fn is_builtin(name: &str) -> bool {
    name.len() <= "readarray".len()
        && POSIX.split(' ').chain(BASH.split(' ')).any(|builtin| builtin == name)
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
            _ => BASH.split(' ').any(|builtin| builtin == name).then_some(&feature::BUILTIN),
        };
        if needs.is_some_and(|feature| !self.has(feature, argv[0].clone(), None)) {
            self.status = Some(false);
            return;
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
            "unset" => self.unset(operands),
            "set" => self.set(operands),
            "shift" => self.shift(operands.first()),
            "read" | "getopts" | "mapfile" | "readarray" => self.read_into(argv),
            "printf" if first == "-v" => self.forget_named(&operands[1..operands.len().min(2)]),
            "let" => operands.iter().for_each(|each| {
                self.status = self.evaluate(each.as_str()).map(|value| value != 0)
            }),
            "eval" => self.eval(Text::join(operands, " ")),
            "." | "source" => self.run_unseen_code(),
            "trap" => self.trap(operands),
            "exec" if !operands.is_empty() => self.jump = Some(Jump::Exit(None)),
            "exit" => self.jump = Some(Jump::Exit(exit_status(operands, last_status))),
            "return" if self.variables.in_function() || self.dialect != Dialect::Bash => {
                self.jump = Some(Jump::Return(exit_status(operands, last_status)));
            }
            "break" => self.leave_loop(Jump::Break, operands.first()),
            "continue" => self.leave_loop(Jump::Continue, operands.first()),
            _ => {}
        }
    }

    /// The builtin, and the same options on the shell's own command line.
    pub(super) fn set(&mut self, operands: &[Text]) {
        let mut words = operands.iter();
        while let Some(word) =
            words.as_slice().first().filter(|word| word.as_str().starts_with(['-', '+']))
        {
            words.next();
            let (sign, letters) = word.as_str().split_at(1);
            if letters == "-" {
                return self.variables.set("@", Value::Array(words.cloned().collect()));
            }
            for letter in letters.chars() {
                let long = if matches!(letter, 'o' | 'O') { words.next() } else { None };
                self.set_option(sign == "-", letter, long, word);
            }
        }
        match words.as_slice() {
            [] => {}
            // An unknown word may be an option, which leaves the arguments alone.
            [first, ..] if first.hole_at(0).is_some() => self.variables.set("@", Value::Unknown),
            arguments => self.variables.set("@", Value::Array(arguments.to_vec())),
        }
    }

    fn set_option(&mut self, on: bool, letter: char, long: Option<&Text>, word: &Text) {
        let (flag, needs) = match (letter, long.map(Text::as_str)) {
            ('e', _) | ('o', Some("errexit")) => ("-e", None),
            ('f', _) | ('o', Some("noglob")) => ("-f", None),
            ('a', _) | ('o', Some("allexport")) => ("-a", None),
            ('o', Some("pipefail")) => ("-o pipefail", Some(&feature::PIPEFAIL)),
            ('E' | 'T' | 'B' | 'H' | 'O', _)
            | ('o', Some("errtrace" | "functrace" | "posix" | "braceexpand")) => {
                // To dash, `-E` means emacs editing.
                ("-", (letter != 'E').then_some(&feature::SET_OPTION))
            }
            _ => return,
        };
        let written = long.unwrap_or(word);
        if needs.is_some_and(|feature| !self.has(feature, written.clone(), None)) {
            return self.stop(&format!("`{}`", written.written()));
        }
        self.variables.set(flag, if on { Value::Text(Text::new()) } else { Value::Unset });
    }

    fn shift(&mut self, count: Option<&Text>) {
        let count = count.map_or(Some(1), |count| count.as_str().parse::<usize>().ok());
        let arguments = self.variables.get("@");
        let (Value::Array(arguments), Some(count)) = (&arguments.value, count) else {
            return self.variables.set("@", Value::Unknown);
        };
        if arguments
            .iter()
            .take(count)
            .flat_map(Text::holes)
            .any(|hole| hole.exposure == Exposure::Splits)
        {
            return self.variables.set("@", Value::Unknown);
        }
        self.status = Some(count <= arguments.len());
        match arguments.get(count..) {
            Some(rest) => self.variables.set("@", Value::Array(rest.to_vec())),
            None if self.dialect == Dialect::Dash => self.stop("`shift`"),
            None => {}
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
    }

    fn read_into(&mut self, argv: &[Text]) {
        let bash_only = |word: &&Text| {
            word.as_str().starts_with('-') && word.as_str().contains(['d', 'n', 's', 't', 'u'])
        };
        if let Some(option) = argv.iter().find(bash_only).filter(|_| argv[0].as_str() == "read") {
            self.has(&feature::READ_OPTION, option.clone(), None);
        }
        self.forget_named(&argv[1..]);
        self.forget_named(&["REPLY", "MAPFILE", "OPTARG", "OPTIND"].map(Text::from));
    }

    /// Any of the words may name a variable that is being set.
    fn forget_named(&mut self, words: &[Text]) {
        for name in words
            .iter()
            .map(|word| &word.as_str()[..name_length(word.as_str())])
            .filter(|name| !name.is_empty())
        {
            self.variables.set(name, Value::Unknown);
        }
    }

    fn eval(&mut self, script: Text) {
        let unseen = script.known().is_none();
        if self.tracer.enter(script.span().unwrap_or_default()) {
            self.status = Some(true);
            self.read(Rc::new(script));
            self.tracer.leave();
        }
        if unseen {
            self.run_unseen_code();
        }
    }

    fn run_unseen_code(&mut self) {
        self.spend(self.variables.count() / 8, &(0..0));
        self.variables.forget_all();
        self.status = None;
    }

    /// The handler runs later, if at all, when any variable may have changed.
    fn trap(&mut self, operands: &[Text]) {
        let [handler, signals @ ..] = operands else { return };
        if let Some(name) =
            signals.iter().find(|name| name.as_str() == "ERR" || name.as_str().starts_with("SIG"))
        {
            self.has(&feature::TRAP_NAME, name.clone(), None);
        }
        if !signals.is_empty() && !handler.as_str().starts_with('-') {
            self.subshell(&mut |shell| {
                shell.conditional = true;
                shell.run_unseen_code();
                shell.eval(handler.clone());
            });
        }
        self.status = Some(true);
    }
}

fn exit_status(operands: &[Text], last: Status) -> Status {
    operands.first().map_or(last, |code| code.as_str().parse::<u8>().ok().map(|code| code == 0))
}
