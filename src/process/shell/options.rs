//! `set`, `shopt` and `shift`: the shell's options and arguments.

use super::variables::Value;
use super::{Shell, splits};
use crate::syntax::shell::{Dialect, feature};
use crate::text::Text;

/// The options that change what a script starts, by their letters.
const LETTERS: [(char, &str); 7] = [
    ('a', "allexport"),
    ('e', "errexit"),
    ('f', "noglob"),
    ('k', "keyword"),
    ('n', "noexec"),
    ('u', "nounset"),
    ('B', "braceexpand"),
];

/// The letters that a shell takes, from `set` or on its command line.
pub fn option_letters(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Dash => "abCcEefIilmnopsuVvx",
        Dialect::BusyBox => "abCcEefIilmnosuvx",
        Dialect::Bash => "aBbCcDEefHhiklmnOoPprsTtuvx",
    }
}

impl Shell<'_, '_> {
    /// The builtin, and the same options on the shell's own command line.
    pub(super) fn set(&mut self, operands: &[Text]) {
        self.status = Some(true);
        let mut words = operands.iter();
        while let Some(word) =
            words.as_slice().first().filter(|word| word.as_str().starts_with(['-', '+']))
        {
            words.next();
            let (sign, letters) = word.as_str().split_at(1);
            match letters {
                "-" => return self.variables.set("@", Value::Array(words.cloned().collect())),
                "" => break,
                _ if word.known().is_none() => return self.forget_settings(),
                _ => {}
            }
            for letter in letters.chars() {
                let long = if matches!(letter, 'o' | 'O') { words.next() } else { None };
                if !self.set_option(sign == "-", letter, long, word) {
                    self.status = Some(false);
                    return self
                        .special_builtin_fails(&format!("`{}`", long.unwrap_or(word).written()));
                }
            }
        }
        match words.as_slice() {
            [] => {}
            [first, ..] if first.hole_at(0).is_some() => self.forget_settings(),
            arguments => self.variables.set("@", Value::Array(arguments.to_vec())),
        }
    }

    /// An unknown word may be an option or an argument. These are the ones that change words.
    fn forget_settings(&mut self) {
        ["@", "-noglob"].into_iter().for_each(|name| self.variables.set(name, Value::Unknown));
    }

    /// Says whether the shell has the option.
    fn set_option(&mut self, on: bool, letter: char, long: Option<&Text>, word: &Text) -> bool {
        let short = LETTERS.iter().find(|(known, _)| *known == letter).map(|(_, name)| *name);
        let name = long.map(Text::as_str).or(short).unwrap_or_default();
        let needs = match (letter, name) {
            (_, "pipefail") => Some(&feature::PIPEFAIL),
            ('T' | 'H' | 'O', _) | (_, "errtrace" | "functrace" | "posix" | "braceexpand") => {
                Some(&feature::SET_OPTION)
            }
            _ => None,
        };
        let exists = needs
            .is_none_or(|feature| self.has(feature, long.unwrap_or(word).clone(), None))
            && option_letters(self.dialect).contains(letter);
        if exists {
            self.switch(name, on);
        }
        exists
    }

    pub(super) fn switch(&mut self, name: &str, on: bool) {
        // Options start off, so the one that starts on is kept as its opposite.
        let (name, on) = if name == "braceexpand" { ("nobraces", !on) } else { (name, on) };
        self.variables.set(&["-", name].concat(), Value::switch(on));
        if name == "noexec" && on {
            self.stop("`-n`, which only checks the syntax");
        }
    }

    pub(super) fn shopt(&mut self, operands: &[Text]) {
        let flags = super::flags(operands);
        for name in operands.iter().filter(|_| flags.contains(['s', 'u'])) {
            self.switch(name.as_str(), flags.contains('s'));
        }
    }

    pub(super) fn shift(&mut self, count: Option<&Text>) {
        let count = count.map_or(Some(1), |count| count.as_str().parse::<usize>().ok());
        let arguments = self.variables.get("@");
        match (&arguments.value, count) {
            (Value::Array(arguments), Some(count)) if !arguments.iter().take(count).any(splits) => {
                self.status = Some(count <= arguments.len());
                match arguments.get(count..) {
                    Some(rest) => self.variables.set("@", Value::Array(rest.to_vec())),
                    None if self.dialect == Dialect::Dash => self.stop("`shift`"),
                    None => {}
                }
                self.spend(arguments.len() / 16, &(0..0));
            }
            _ => self.variables.set("@", Value::Unknown),
        }
    }
}
