//! Python's `expandvars` and `expanduser`, which `command` applies to every argument.

use std::ops::Range;

use super::variables::Variables;
use crate::command::Environment;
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
    word.starts_with('~') || dollars(word).next().is_some()
}

/// Each `$NAME` or `${anything}`, and its name.
fn dollars(word: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let last_closer = word.rfind('}').unwrap_or(0);
    let mut done = 0;
    word.match_indices('$').filter_map(move |(at, _)| {
        let rest = word.get(at + 1..).filter(|_| at >= done)?;
        let (name, marks) = match rest.strip_prefix('{').filter(|_| at < last_closer) {
            Some(braced) => (braced.split_once('}')?.0, "${}"),
            None => (
                rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                    .next()
                    .filter(|name| !name.is_empty())?,
                "$",
            ),
        };
        done = at + name.len() + marks.len();
        Some((at..done, name))
    })
}

pub fn expand(
    word: &Text,
    env: &Environment,
    variables: &mut Variables<'_, '_>,
) -> (Text, Vec<Reference>) {
    let (mut text, mut references, mut done) = (Text::new(), Vec::new(), 0);
    for (range, name) in dollars(word.as_str()) {
        // A value that follows the name directly may lengthen it.
        let is_whole =
            is_name(name) && (word.hole_at(range.end).is_none() || range.len() > name.len() + 1);
        let value =
            is_whole.then(|| lookup(name, word.slice(range.clone()), env, variables)).flatten();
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
    let mut home = match lookup("HOME", tilde.clone(), env, variables).filter(|_| user.is_empty()) {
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

fn lookup(
    name: &str,
    written: Text,
    env: &Environment,
    variables: &mut Variables<'_, '_>,
) -> Option<Text> {
    let hole = Hole::new(Stage::Environment, name, written);
    if !variables.spend(env.len() / 16) {
        return Some(Text::hole(hole));
    }
    match env.iter().find(|(set, _)| set == name) {
        Some((_, value)) if !variables.spend(value.len() / 16) => Some(Text::hole(hole)),
        Some((_, value)) if value.known().is_none() => Some(value.clone()),
        Some((_, value)) => Some(Text::filled(hole, value)),
        None if listed(ALWAYS_SET, name) => Some(variables.reading.resolve(hole)),
        None => {
            variables.reading.ask(&hole, Some(UNSET)).map(|given| Text::filled(hole, &given.into()))
        }
    }
}
