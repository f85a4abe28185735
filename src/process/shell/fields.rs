//! Field splitting and globs: from chunks to arguments.

use super::runtime_hole;
use crate::text::Text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Quoted,
    /// Unquoted in the script: it globs.
    Bare,
    /// The result of an unquoted expansion: it splits and globs.
    Expanded,
    /// Between two elements of `$@`. Its text joins them where nothing is split.
    Break,
    /// The same, outside quotes.
    Joint,
    /// Where a list such as `$@` begins, with whether it is quoted. It has no text.
    List(bool),
}

pub struct Chunk {
    pub text: Text,
    pub role: Role,
}

impl Chunk {
    pub fn new(text: Text, role: Role) -> Self {
        Self { text, role }
    }
}

pub fn joined(chunks: &[Chunk]) -> Text {
    Text::join(chunks.iter().map(|chunk| &chunk.text), "")
}

/// `separators` is `IFS`, unless that is unknown.
pub fn split(chunks: Vec<Chunk>, separators: Option<&str>, globs: bool) -> Vec<Text> {
    let mut fields = Vec::new();
    let mut field: Vec<Chunk> = Vec::new();
    let mut finish = |field: &mut Vec<Chunk>| fields.push(assemble(&std::mem::take(field), globs));
    // White space ended the last field, so a `:` that follows is part of the same separator.
    let mut after_blank = false;
    for chunk in chunks {
        match (chunk.role, separators) {
            (Role::List(_), _) => {}
            (Role::Break | Role::Joint, _) if field.is_empty() => {}
            (Role::Break | Role::Joint, _) => {
                finish(&mut field);
                after_blank = true;
            }
            (Role::Bare | Role::Expanded, _) if chunk.text.is_empty() => {}
            (Role::Expanded, None) => {
                field.push(Chunk::new(
                    Text::hole(runtime_hole(chunk.text).splitting()),
                    Role::Quoted,
                ));
            }
            (Role::Expanded, Some(separators)) => {
                let (text, mut done) = (chunk.text.reparsed(false), 0);
                let cuts = text.as_str().match_indices(|c| separators.contains(c));
                for (at, separator) in cuts.chain([(text.len(), "")]) {
                    field.extend((done < at).then(|| Chunk::new(text.slice(done..at), Role::Bare)));
                    done = at + separator.len();
                    let blank = matches!(separator, " " | "\t" | "\n");
                    if separator.is_empty() || (blank && field.is_empty()) {
                        continue;
                    }
                    if !field.is_empty() || !after_blank {
                        finish(&mut field);
                    }
                    after_blank = blank;
                }
            }
            _ => field.push(chunk),
        }
    }
    if !field.is_empty() {
        finish(&mut field);
    }
    fields
}

/// Joins a field. What a glob matches depends on the files there are, so its wildcards are holes.
fn assemble(field: &[Chunk], globs: bool) -> Text {
    let text = joined(field);
    // No directory is called `https:`, so the `?` in a URL matches nothing and stays.
    if !globs || !text.as_str().contains(['*', '?', '[']) || text.as_str().contains("://") {
        return text;
    }
    let last_bracket = text.as_str().rfind(']').unwrap_or(0);
    let (mut pattern, mut offset) = (Text::new(), 0);
    for Chunk { text, role } in field {
        let mut done = 0;
        for (at, wildcard) in
            text.as_str().match_indices(['*', '?', '[']).filter(|_| *role == Role::Bare)
        {
            if wildcard != "[" || offset + at + 1 < last_bracket {
                pattern.push_slice(text, done..at);
                pattern.push(&Text::hole(runtime_hole(text.slice(at..at + 1)).splitting()));
                done = at + 1;
            }
        }
        pattern.push_slice(text, done..text.len());
        offset += text.len();
    }
    pattern
}
