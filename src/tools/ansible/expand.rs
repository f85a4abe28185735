//! Python's `expandvars` and `expanduser`, which `command` applies to every argument.

use std::ops::Range;

use crate::command::{Environment, Reading};
use crate::syntax::shell::is_name;
use crate::text::{HOLE, Hole, Stage, Text, listed};

/// Variables that every login has.
const ALWAYS_SET: &str = "HOME PATH USER LOGNAME SHELL PWD";
const UNSET: &str = "taken as unset, so left as written";

/// A `$NAME`, a `${NAME}` or a `~` in a word.
pub struct Reference {
    pub range: Range<usize>,
    pub name: String,
    pub is_set: bool,
}

/// Whether the module could change this argument.
pub fn would_expand(word: &str) -> bool {
    word.starts_with('~') || next_reference(word, 0).is_some()
}

fn next_reference(word: &str, mut from: usize) -> Option<(Range<usize>, &str)> {
    let mut has_closer = true;
    loop {
        let at = from + word[from..].find('$')?;
        let rest = &word[at + 1..];
        if let Some(braced) = rest.strip_prefix('{').filter(|_| has_closer) {
            match braced.split_once('}') {
                Some((name, _)) => return Some((at..at + name.len() + 3, name)),
                None => has_closer = false,
            }
        }
        let length = rest.bytes().take_while(|b| b.is_ascii_alphanumeric() || *b == b'_').count();
        if length > 0 {
            return Some((at..at + 1 + length, &rest[..length]));
        }
        from = at + 1;
    }
}

pub fn expand(word: &Text, env: &Environment, reading: &mut Reading<'_>) -> (Text, Vec<Reference>) {
    let (mut text, mut references, mut done) = (Text::new(), Vec::new(), 0);
    while let Some((range, name)) = next_reference(word.as_str(), done) {
        // A value that follows the name directly may lengthen it.
        let is_whole =
            is_name(name) && (word.hole_at(range.end).is_none() || range.len() > name.len() + 1);
        let value =
            is_whole.then(|| lookup(name, word.slice(range.clone()), env, reading)).flatten();
        text.push_slice(word, done..if value.is_some() { range.start } else { range.end });
        done = range.end;
        references.extend(is_whole.then(|| Reference {
            range,
            name: name.to_owned(),
            is_set: value.is_some(),
        }));
        text.push(&value.unwrap_or_default());
    }
    text.push_slice(word, done..word.len());
    if !text.as_str().starts_with('~') {
        return (text, references);
    }
    let end = text.as_str().find('/').unwrap_or(text.len());
    let (tilde, user) = (text.slice(0..end), &text.as_str()[1..end]);
    let mut home = match lookup("HOME", tilde.clone(), env, reading).filter(|_| user.is_empty()) {
        Some(home) if home.as_str() == "/" && end == text.len() => home,
        Some(home) => home.slice(0..home.as_str().trim_end_matches('/').len()),
        None if user
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c) || c == HOLE) =>
        {
            Text::hole(Hole::new(Stage::Runtime, &format!("home {user}"), tilde))
        }
        None => return (text, references),
    };
    let written = word.as_str().starts_with('~');
    references.extend(written.then(|| Reference {
        range: 0..1,
        name: "HOME".to_owned(),
        is_set: true,
    }));
    home.push_slice(&text, end..text.len());
    (home, references)
}

fn lookup(name: &str, written: Text, env: &Environment, reading: &mut Reading<'_>) -> Option<Text> {
    let hole = Hole::new(Stage::Environment, name, written);
    match env.iter().find(|(set, _)| set == name) {
        Some((_, value)) if value.known().is_none() => Some(value.clone()),
        Some((_, value)) => Some(Text::filled(hole, value)),
        None if listed(ALWAYS_SET, name) => Some(reading.resolve(hole)),
        None => reading.ask(&hole, Some(UNSET)).map(|given| Text::filled(hole, &given.into())),
    }
}
