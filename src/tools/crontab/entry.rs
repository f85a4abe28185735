//! The fields of a crontab's lines.

use std::ops::Range;

use crate::syntax::shell;
use crate::text::{HOLE, listed};

const KEYWORDS: &str = "@reboot @yearly @annually @monthly @weekly @daily @midnight @hourly";
const FIELDS: [(&str, u32, u32, &str); 5] = [
    ("minute", 0, 59, ""),
    ("hour", 0, 23, ""),
    ("day-of-month", 1, 31, ""),
    ("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    ("day-of-week", 0, 7, "sun mon tue wed thu fri sat"),
];
const USERS: &str =
    "root www-data nobody daemon apache postgres ubuntu ec2-user deploy munin logcheck";
/// Programs that are commonly followed by the path of another.
const LAUNCHERS: &str = "sh bash dash zsh sudo nice ionice nohup env exec time timeout flock chronic cronic \
    run-one run-parts php perl ruby node python python2 python3 test command source cd ls cat rm cp mv touch \
    find stat echo chmod rsync du which";

pub fn is_blank(c: char) -> bool {
    c == ' ' || c == '\t'
}

/// The name and the value of `NAME = value`, without the quotes around the value.
pub fn setting(line: &str) -> Option<(Range<usize>, Range<usize>)> {
    let start = line.len() - line.trim_start_matches(is_blank).len();
    let name = start..start + shell::name_length(&line[start..]);
    let value = line[name.end..]
        .trim_start_matches(is_blank)
        .strip_prefix('=')?
        .trim_start_matches(is_blank);
    let start = line.len() - value.len();
    let value = value.trim_ascii_end();
    let quotes = usize::from(matches!(value.as_bytes(), [b'"', .., b'"'] | [b'\'', .., b'\'']));
    shell::is_name(&line[name.clone()])
        .then(|| (name, start + quotes..start + value.len() - quotes))
}

/// Whether a user's name stands before each command. Only the file's place says so for certain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UserField {
    Absent,
    Guessed,
    /// A comment names the file's place.
    Stated,
}

pub fn user_field(crontab: &str) -> UserField {
    let names_user = |entry: Entry<'_>| {
        let mut words = entry.line[entry.rest..].split(is_blank).filter(|word| !word.is_empty());
        let (Some(first), Some(second)) = (words.next(), words.next()) else { return false };
        let is_name = first
            .bytes()
            .all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'-' || b == b'_');
        let starts_command =
            second.starts_with('/') && second.contains("bin/") || listed("cd [ if", second);
        listed(USERS, first) && !second.starts_with('-')
            || is_name && !listed(LAUNCHERS, first) && starts_command
    };
    let names_place = |comment: &str| {
        ["/etc/cron.d/", "/etc/crontab"].iter().any(|it| comment.trim_start().starts_with(it))
    };
    if crontab.lines().filter_map(|line| line.strip_prefix('#')).any(names_place) {
        UserField::Stated
    } else if crontab.lines().filter_map(Entry::parse).any(names_user) {
        UserField::Guessed
    } else {
        UserField::Absent
    }
}

pub fn is_common_user(name: &str) -> bool {
    listed(USERS, name)
}

pub struct Entry<'a> {
    line: &'a str,
    /// Five, or one keyword.
    fields: Vec<Range<usize>>,
    /// Where what follows them starts.
    rest: usize,
}

/// The word at or after `from`.
fn word(line: &str, from: usize) -> Range<usize> {
    let start = line.len() - line[from..].trim_start_matches(is_blank).len();
    start..line[start..].find(is_blank).map_or(line.len(), |length| start + length)
}

impl<'a> Entry<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let mut fields = vec![word(line, 0)];
        let count = match line[fields[0].clone()].chars().next()? {
            '@' => 1,
            '*' | '0'..='9' | HOLE => FIELDS.len(),
            _ => return None,
        };
        while fields.len() < count {
            fields.push(word(line, fields[fields.len() - 1].end));
        }
        let rest = word(line, fields[count - 1].end).start;
        Some(Self { line, fields, rest })
    }

    /// Whether it looks like a schedule, even a faulty one, with something after it.
    pub fn is_plausible(&self) -> bool {
        let is_numeric = |field: &Range<usize>| {
            self.line[field.clone()].bytes().all(|b| b"0123456789*,-/?".contains(&b))
        };
        let has_command = self.line[self.rest..].contains(char::is_alphabetic);
        let starred = || self.fields.iter().any(|field| self.line[field.clone()].contains('*'));
        match self.fields.get(..4) {
            _ if self.fault().is_none() => has_command,
            Some(first) => has_command && first.iter().all(is_numeric) && starred(),
            None => false,
        }
    }

    pub fn schedule(&self) -> String {
        self.fields.iter().map(|field| &self.line[field.clone()]).collect::<Vec<_>>().join(" ")
    }

    /// The user, and where the command starts.
    pub fn command(&self, has_user: bool) -> (Option<Range<usize>>, usize) {
        let user = word(self.line, self.rest);
        let start = word(self.line, user.end).start;
        let is_name = !self.line[user.clone()].contains('/') && start < self.line.len();
        if has_user && is_name { (Some(user), start) } else { (None, self.rest) }
    }

    /// The first field that cron refuses, and what it should have been.
    pub fn fault(&self) -> Option<(Range<usize>, &'static str)> {
        if let [keyword] = &self.fields[..] {
            return (!listed(KEYWORDS, &self.line[keyword.clone()]))
                .then(|| (keyword.clone(), "time specifier"));
        }
        self.fields.iter().zip(FIELDS).find_map(|(range, (what, low, high, names))| {
            let is_value = |value: &str| {
                value.parse().is_ok_and(|number| (low..=high).contains(&number))
                    || !value.is_empty() && listed(names, &value.to_ascii_lowercase())
            };
            let is_item = |item: &str| {
                let (span, step) = item.split_once('/').unwrap_or((item, "1"));
                (span == "*" || span.split(['-', '~']).all(is_value))
                    && step.parse::<u32>().is_ok_and(|step| step > 0)
            };
            let field = &self.line[range.clone()];
            (!field.contains(HOLE) && !field.split(',').all(is_item)).then(|| (range.clone(), what))
        })
    }
}
