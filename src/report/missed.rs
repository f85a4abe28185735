//! A plain search for commands, to name those that no reader took. Silence must not look like a pass.

use std::ops::Range;

use super::Traced;
use crate::syntax::Language;
use crate::text::{Span, Text, line_ranges, listed, sort_by_key};
use crate::tools::{TOOLS, Tool};

/// Keys that hold a command which no reader takes, in any YAML.
const UNREAD_KEYS: &str = "win_shell win_command win_powershell psexec inlineScript cmds";
/// Keys that hold a command in the formats that list them, and mostly plain data elsewhere.
const LOOSE_KEYS: &str = "args";
/// Values that switch something on or off, or leave it empty.
const NO_COMMAND: &str = "[] {} { null ~ \"\" '' true false yes no on off none";
const TYPES: &str = "optional list map object string bool number";
/// The last word of a key that probably holds one. It is asked only where no command was read.
const LAST_WORDS: &str = "command commands cmd cmds script scripts run exec entrypoint shell \
    bash pwsh powershell expect";

/// A line that looks like the start of a command.
#[derive(Clone)]
pub struct Candidate {
    pub key: Range<usize>,
    /// From the start of its line to its string, or to its first item.
    reach: Range<usize>,
}

/// Which keys are taken to hold a command.
#[derive(Clone, Copy)]
pub enum Search<'a> {
    /// Those that do in any YAML.
    Data,
    /// Also those that do in this format.
    Format(&'a Tool),
    /// Also any whose name suggests it.
    Wide(&'a Tool),
    /// The same, in text that has no reader.
    Foreign,
}

/// The keys in `text` that belong to none of the commands.
pub fn missed(text: &Text, search: Search<'_>, commands: &[Traced]) -> Vec<Span> {
    let mut candidates = candidates(text.as_str(), search);
    let mut drop_read = |read: &dyn Fn(&Traced) -> Vec<Span>| {
        if !candidates.is_empty() {
            let read = Coverage::of(commands.iter().flat_map(read).collect());
            candidates.retain(|candidate| !read.overlaps(text.span_of(candidate.reach.clone())));
        }
    };
    drop_read(&|traced| vec![traced.command.span]);
    // An anchor or a job's template gives a command text from elsewhere in the file.
    drop_read(&|traced| {
        let script = traced.script();
        traced.argv().unwrap_or_default().iter().chain(&script).flat_map(Text::spans).collect()
    });
    candidates.into_iter().map(|candidate| text.span_of(candidate.key)).collect()
}

/// Spans by their start, each stretched to the furthest end so far.
struct Coverage(Vec<Span>);

impl Coverage {
    fn of(mut spans: Vec<Span>) -> Self {
        sort_by_key(&mut spans, |span| *span);
        let mut reach = 0;
        for span in &mut spans {
            reach = reach.max(span.end);
            span.end = reach;
        }
        Self(spans)
    }

    fn overlaps(&self, other: Span) -> bool {
        let before = self.0.partition_point(|span| span.start < other.end);
        before > 0 && self.0[before - 1].end > other.start
    }
}

pub fn candidates(text: &str, search: Search<'_>) -> Vec<Candidate> {
    let keys = Keys::of(search);
    if keys.language == Language::Shell {
        return Vec::new();
    }
    let openers: Vec<&str> =
        TOOLS.iter().flat_map(|tool| tool.signs.command_lines).copied().collect();

    let mut found = Vec::new();
    for range in line_ranges(text) {
        let line = text[range.clone()].trim_start_matches([' ', '\t', '-', '"']);
        let start = range.end - line.len();
        let in_key = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.".contains(byte);
        let (key, after) = line.split_at(line.bytes().take_while(in_key).count());
        let is_opener =
            keys.language != Language::Yaml && openers.iter().any(|it| line.starts_with(it));
        let rest = &text[range.end..];
        let below =
            if is_opener { Some(first_inside(line, rest)) } else { keys.reach(key, after, rest) };
        if let Some(below) = below {
            found.push(Candidate {
                key: start..start + key.len(),
                reach: range.start..range.end + below,
            });
        }
    }
    found
}

/// The keys that one search takes to hold a command.
struct Keys {
    language: Language,
    /// Those that do so whatever their value is.
    certain: Vec<&'static str>,
    /// Those of the other formats, which do so where their value looks like one.
    likely: Vec<&'static str>,
    /// Those that hold something else in this format.
    excepted: &'static str,
    is_wide: bool,
    /// What may stand between a key and its value.
    signs: &'static [&'static str],
}

impl Keys {
    fn of(search: Search<'_>) -> Self {
        let tool = match search {
            Search::Data | Search::Foreign => None,
            Search::Format(tool) | Search::Wide(tool) => Some(tool),
        };
        let language = tool.map_or(Language::Yaml, |tool| tool.language);
        let own = tool.into_iter().flat_map(|tool| [tool.signs.command_keys, tool.signs.own_keys]);
        let shared = TOOLS.iter().flat_map(|tool| tool.signs.command_keys.split_whitespace());
        let is_only_yaml = language == Language::Yaml && !matches!(search, Search::Foreign);
        Self {
            language,
            certain: own.chain([UNREAD_KEYS]).flat_map(str::split_whitespace).collect(),
            likely: shared.filter(|key| !listed(LOOSE_KEYS, key)).collect(),
            excepted: tool.map_or("", |tool| tool.signs.other_keys),
            is_wide: matches!(search, Search::Wide(_) | Search::Foreign),
            signs: if is_only_yaml { &[":"] } else { &[":", "=>", "="] },
        }
    }

    /// If `key` holds a command, how much of `below` it takes to reach its string or its first item.
    fn reach(&self, key: &str, after_key: &str, below: &str) -> Option<usize> {
        let name = key.rsplit('.').next().unwrap_or(key);
        let is_yaml = self.language == Language::Yaml;
        let is_certain = is_yaml && self.certain.contains(&name);
        let is_likely =
            (is_yaml && self.likely.contains(&name)) || (self.is_wide && suggests_command(key));
        if !(is_certain || is_likely) || listed(self.excepted, key) {
            return None;
        }
        let after_key = after_key.trim_start_matches(['"', ' ']);
        let value = self.signs.iter().find_map(|sign| after_key.strip_prefix(sign))?;
        let value = value.split(" #").next()?.trim().trim_end_matches(',');
        if matches!(value, "" | "[") {
            return first_item(below);
        }
        let string = value.trim_matches(['"', '\'']);
        // A user's login shell has the same key as Ansible's module.
        let is_login_shell = ends_in(key, "shell")
            && !key.contains("win_")
            && (is_reference(string) || (string.starts_with('/') && !string.contains(' ')));
        let is_elsewhere = !is_certain && is_reference(string);
        (!is_setting(value) && !is_login_shell && !is_elsewhere).then_some(0)
    }
}

/// `post_install_cmd` and `startCommand`, but not `dry_run`.
fn suggests_command(key: &str) -> bool {
    ends_in(key, LAST_WORDS)
        && !key.to_ascii_lowercase().replace(['_', '-'], "").ends_with("dryrun")
}

/// Whether the last word of `key` is one of `words`.
fn ends_in(key: &str, words: &str) -> bool {
    let last_part = key.rsplit(['_', '-', '.']).next().unwrap_or(key);
    let last_hump = &last_part[last_part.rfind(char::is_uppercase).unwrap_or(0)..];
    [last_part, last_hump].iter().any(|word| listed(words, &word.to_ascii_lowercase()))
}

/// A switch, a number, or the type of a Terraform variable's attribute.
fn is_setting(value: &str) -> bool {
    listed(NO_COMMAND, &value.to_ascii_lowercase())
        || value.bytes().all(|byte| byte.is_ascii_digit())
        || listed(TYPES, value.split('(').next().unwrap_or(value))
}

/// Whether a value is one `{{ … }}`, which may go on below, so that its text is somewhere else.
fn is_reference(value: &str) -> bool {
    value.starts_with("{{") && value.split_once("}}").is_none_or(|(_, after)| after.is_empty())
}

/// Where a list's first item ends. A mapping there is a schema, or someone else's.
fn first_item(below: &str) -> Option<usize> {
    let is_code = |range: &Range<usize>| {
        !below[range.clone()].trim_start_matches([' ', '\t', '-']).starts_with('#')
    };
    let next = line_ranges(below).find(is_code)?;
    below[next.clone()].trim_start().starts_with(['-', '[', '"']).then_some(next.end)
}

/// How far below an opener such as `exec {` its first line of content ends, if it has none itself.
fn first_inside(opener: &str, below: &str) -> usize {
    if !opener.trim_end().ends_with('{') {
        return 0;
    }
    let is_code = |line: &Range<usize>| {
        let content = below[line.clone()].trim();
        !content.is_empty() && !content.starts_with('#')
    };
    line_ranges(below).find(is_code).map_or(0, |line| line.end)
}
