//! How a shell reads its own argv.

use super::program_name;
use super::shell::option_letters;
use crate::syntax::shell::Dialect;
use crate::text::Text;

pub struct ShellArgv {
    /// `None` for `sh`, which is whatever the user says it is.
    pub dialect: Option<Dialect>,
    pub input: ShellInput,
    /// The index of the first argument that is not an option.
    pub operands: usize,
    /// Options other than `-c` and `-s`, as `set` would take them: `-e`, `-o`, `pipefail`.
    pub settings: Vec<Text>,
}

/// Where the script comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShellInput {
    /// The first operand, after `-c`.
    Operand,
    /// The file that the first operand names.
    File,
    Stdin,
}

impl ShellArgv {
    /// `None` unless the program is a shell that is modelled.
    pub fn parse(argv: &[Text]) -> Option<Self> {
        let dialect = match program_name(argv) {
            "sh" => None,
            "ash" => Some(Dialect::BusyBox),
            "bash" => Some(Dialect::Bash),
            "dash" => Some(Dialect::Dash),
            _ => return None,
        };
        let (mut input, mut index, mut settings) = (ShellInput::File, 1, Vec::new());
        while let Some(option) =
            argv.get(index).filter(|word| word.as_str().starts_with(['-', '+']))
        {
            index += 1;
            match option.as_str() {
                "-" | "--" => break,
                "--rcfile" | "--init-file" => index += 1,
                "--version" | "--help" => return None,
                long if long.starts_with("--") => {}
                letters => {
                    for (at, letter) in letters.char_indices().skip(1) {
                        match letter {
                            'c' => input = ShellInput::Operand,
                            's' if input == ShellInput::File => input = ShellInput::Stdin,
                            _ => {
                                let mut setting = option.slice(0..1);
                                setting.push_slice(option, at..at + letter.len_utf8());
                                settings.push(setting);
                                if matches!(letter, 'o' | 'O') {
                                    settings.extend(argv.get(index).cloned());
                                    index += 1;
                                }
                            }
                        }
                    }
                }
            }
        }
        if input == ShellInput::File && index >= argv.len() {
            input = ShellInput::Stdin;
        }
        Some(Self { dialect, input, operands: index.min(argv.len()), settings })
    }

    /// The first option letter that no shell has, as in `sh '-c echo hi'`.
    pub fn illegal_option(&self) -> Option<&Text> {
        let illegal = |setting: &&Text| {
            let letter = setting.known().and_then(|setting| setting.strip_prefix(['-', '+']));
            letter.is_some_and(|letter| {
                Dialect::ALL.iter().all(|&shell| !option_letters(shell).contains(letter))
            })
        };
        self.settings.iter().find(illegal)
    }
}
