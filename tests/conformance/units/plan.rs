//! A generated unit, before it is spelled for a tool.

use crate::dice::Dice;

/// In a command, a directory or a value, it stands for the loop's item.
pub const ITEM: &str = "@ITEM@";
/// It stands for a variable that has a default.
pub const VARIABLE: &str = "@VARIABLE@";
pub const DIRECTORIES: [&str; 4] = ["/srv/api", "/srv/web", "/srv/0", "/srv/2"];

const WORDS: [&str; 8] = ["a", "--to=b", "'c d'", "\"it's\"", "'$HOME'", "'a|b'", "'x\"y'", "é"];
const VALUES: [&str; 5] = ["1", "two words", "it's", "$HOME", "a\"b"];

/// Tests as Puppet and as Ansible write them, of variables that are left at their defaults.
const TESTS: [(&str, &str); 10] = [
    ("$is_on", "is_on | default(true)"),
    ("$is_off", "is_off | default(false) | bool"),
    ("$is_on == false", "is_on | default(true) == false"),
    ("$copies > 1", "copies | default(2) | int > 1"),
    ("$copies == 3", "copies | default(2) == 3"),
    ("$copies <= 2", "copies | default(2) <= 2"),
    ("$tier == 'web'", "tier | default('web') == 'web'"),
    ("$tier != 'web'", "tier | default('web') != 'web'"),
    ("$tier in ['db', 'web']", "tier | default('web') in ['db', 'web']"),
    ("$tier in ['db', 'mail']", "tier | default('web') not in ['db', 'mail']"),
];
pub const TESTED_PARAMETERS: &str = "$is_on = true, $is_off = false, $copies = 2, $tier = 'web'";

pub struct Condition {
    pub puppet: String,
    pub ansible: String,
}

impl Condition {
    fn new(depth: usize, dice: &mut Dice) -> Self {
        if depth == 0 || dice.one_in(3) {
            let (puppet, ansible) = dice.pick(&TESTS);
            return Self { puppet: puppet.to_owned(), ansible: ansible.to_owned() };
        }
        let (a, b) = (Self::new(depth - 1, dice), Self::new(depth - 1, dice));
        let (joint, is_negated) = (dice.pick(&["and", "or"]), dice.one_in(3));
        let (bang, not) = if is_negated { ("!", "not ") } else { ("", "") };
        Self {
            puppet: format!("{bang}({} {joint} {})", a.puppet, b.puppet),
            ansible: format!("{not}({} {joint} {})", a.ansible, b.ansible),
        }
    }
}

pub struct Plan {
    /// The second argument of each of its calls, which tells them from those of other cases.
    pub tag: String,
    pub main: Line,
    /// Each with whether it lets the main command run by succeeding.
    pub guards: Vec<(Line, bool)>,
    pub creates: Vec<&'static str>,
    pub removes: Option<&'static str>,
    pub accepted: &'static [u8],
    pub ignores_failure: bool,
    pub tries: usize,
    pub timeout: Option<u32>,
    pub directory: Option<String>,
    pub value: Option<String>,
    pub path: Option<&'static str>,
    pub input: Option<&'static str>,
    pub items: &'static [&'static str],
    pub default: &'static str,
    pub condition: Option<Condition>,
    /// Picks what Ansible asks of the first guard's result. The next guard has the next question.
    pub question: usize,
}

pub struct Line {
    pub text: String,
    pub needs_shell: bool,
}

impl Plan {
    /// A tool that lacks a setting leaves it out.
    pub fn new(tag: String, dice: &mut Dice) -> Self {
        const LOOPS: [&[&str]; 4] = [&["api", "web"], &["0", "2", "0"], &["2", "0"], &["a b", "c"]];
        const FILES: [&str; 4] = ["/srv/none", "/srv/none", "/etc/passwd", "/srv/no ne"];
        let items = if dice.one_in(3) { dice.pick(&LOOPS) } else { &[] };
        let lines = Lines { tag: &tag, items };
        let timeout = dice.one_in(6).then_some(60);
        let tries = if dice.one_in(4) { 2 + dice.below(6) } else { 1 };
        let input = dice.one_in(8).then(|| dice.pick(&["yes", "one\ntwo", "it's $HOME"]));
        let has_directories = !items.is_empty() && !items.contains(&"a b");
        Self {
            main: lines.line("main", input.is_some(), dice),
            guards: dice.several(0, 2, |dice| (lines.line("guard", false, dice), dice.one_in(2))),
            creates: if dice.one_in(3) {
                dice.several(1, 2, |dice| dice.pick(&FILES))
            } else {
                vec![]
            },
            removes: dice.one_in(5).then(|| dice.pick(&["/etc/passwd", "/etc/pass*", "/srv/none"])),
            accepted: dice.pick(&[&[0][..], &[0], &[0], &[0, 2], &[2], &[0, 1, 2]]),
            ignores_failure: dice.one_in(6),
            tries,
            timeout,
            directory: match dice.below(4) {
                0 if has_directories => Some(format!("/srv/{ITEM}")),
                1 => Some("/srv/api".to_owned()),
                _ => None,
            },
            value: match dice.below(5) {
                0 if !items.is_empty() => Some(format!("v-{ITEM}")),
                1 => Some(dice.pick(&VALUES).to_owned()),
                _ => None,
            },
            path: dice.one_in(4).then_some("/opt/bin:/usr/local/bin:/usr/bin:/bin"),
            input,
            items,
            default: dice.pick(&["dev", "/opt/x", "two words", ""]),
            condition: dice.one_in(5).then(|| Condition::new(2, dice)),
            question: dice.below(60),
            tag,
        }
    }
}

struct Lines<'a> {
    tag: &'a str,
    items: &'a [&'a str],
}

impl Lines<'_> {
    fn line(&self, role: &str, reads_input: bool, dice: &mut Dice) -> Line {
        if reads_input {
            return Line { text: format!("probe --stdin {} {role}", self.tag), needs_shell: false };
        }
        let (a, b) = (self.call(role, dice), self.call("second", dice));
        let text = match dice.below(16) {
            0 => format!("{a} && {b}"),
            1 => format!("{a}; {b}"),
            2 => format!("{a} || {b}"),
            3 => format!("set -e; {a}; {b}"),
            4 => format!("cd /srv/web && {a}"),
            5 => format!("{a}; exit 2"),
            6 => format!("X_OWN=1 {a}"),
            7 => format!("{a} | cat"),
            8 => format!("{a} # why\n{b}\n"),
            9 => format!("{a} \"$X_VALUE\" \"$(echo 'a\\tb')\""),
            _ => return Line { text: a, needs_shell: false },
        };
        Line { text, needs_shell: true }
    }

    fn call(&self, role: &str, dice: &mut Dice) -> String {
        let has_statuses = self.items.contains(&"0");
        let behaviour = match dice.below(8) {
            0 => "--exit=1".to_owned(),
            1 => "--exit=2".to_owned(),
            2 => format!("--flaky={}", 1 + dice.below(3)),
            3 | 4 if has_statuses => format!("--exit={ITEM}"),
            _ => "--exit=0".to_owned(),
        };
        let mut words = dice.several(0, 2, |dice| dice.pick(&WORDS).to_owned());
        if !self.items.is_empty() && !dice.one_in(4) {
            words.push(dice.pick(&["@", "'@'", "--in=@"]).replace('@', ITEM));
        }
        if dice.one_in(8) {
            words.push(dice.pick(&["@", "\"@\""]).replace('@', VARIABLE));
        }
        format!("probe {behaviour} {} {role} {}", self.tag, words.join(" ")).trim_end().to_owned()
    }
}
