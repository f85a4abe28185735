//! What people write around and between lines of code.

use super::lines::{Line, filled, holds, lines, outside_strings, without};
use super::{Peeling, later};
use crate::text::{Text, listed};

const ELISIONS: &str = "... .... … [...] (...) <...> […] <snip> [snip] ...snip... ⋮";

/// It reads as English: "Here is my task:".
pub fn is_sentence(line: &Line<'_>) -> bool {
    let content = line.body.trim_start_matches(['*', '@']).trim_end_matches([' ', '*']);
    if !content.starts_with(char::is_uppercase) {
        return false;
    }
    let first = content.split([' ', ',', ':', '!']).next().unwrap_or("");
    let capitalised = first.chars().skip(1).all(|c| c.is_lowercase() || matches!(c, '\'' | '’'));
    let words = content.split(' ').count();
    capitalised
        && (words > 3 || content.ends_with(['.', ':', '?', '!', ',']))
        && (line.key().is_none() || words > 3)
        && !content.contains(['=', '{', '|', '$', '<'])
}

/// Lines that only point at the one above, or stand for lines left out.
pub fn markers(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    let suspect = ["^", "...", "…", "snip", "⋮"].iter().any(|mark| holds(string, mark));
    if !suspect || string.starts_with("#!") || !lines(string).any(|line| is_marker(&line)) {
        return None;
    }
    later::unmarked(text, peeling)
}

pub fn unmarked(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    let ends_document = |line: &Line<'_>| {
        let next = filled(&string[line.end..]).next();
        line.body == "..."
            && next.is_none_or(|next| next.body.starts_with(['-', '%', '#']) && !next.is_item())
    };
    let is_yaml = super::lines::code(string).next().is_some_and(|line| line.is_yaml());
    // Without its last line, a continued command would swallow the next one.
    let ends_command =
        |line: &Line<'_>| string[..line.start].trim_end_matches(['\n', '\r']).ends_with('\\');
    let is_code = |line: &Line<'_>| {
        (is_yaml && ends_document(line)) || (!line.body.contains('^') && ends_command(line))
    };
    let mut markers = outside_strings(string).filter(|line| is_marker(line) && !is_code(line));
    let rest = without(text, &mut markers)?;
    peeling.aside("lines of carets or dots");
    Some(rest)
}

pub fn is_marker(line: &Line<'_>) -> bool {
    let content = line.content();
    let pointer = content.trim_end_matches(" here");
    match content.as_bytes().first() {
        Some(b'^' | b'~') => pointer.contains('^') && pointer.chars().all(|c| "^~-".contains(c)),
        Some(byte) => {
            !byte.is_ascii_alphanumeric() && content.len() < 12 && listed(ELISIONS, content)
        }
        None => false,
    }
}
