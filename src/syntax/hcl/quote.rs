//! Writing strings so that HCL reads them back.

use super::Style;
use crate::text::sort_by;

pub enum Segment {
    Text(String),
    /// An interpolation or a directive, as it is to be written.
    Sequence(String),
}

impl Style {
    /// `text` as it is written inside a string of this style, in the document `source`.
    pub fn escaper(&self, source: &str) -> impl Fn(&str) -> Option<String> + use<> {
        let line_break = match self {
            Self::Quoted => None,
            Self::Heredoc { margin } => Some(format!("\n{}", &source[margin.clone()])),
        };
        move |text| {
            Some(match &line_break {
                None => in_quotes(text),
                Some(line_break) => in_template(text).replace('\n', line_break),
            })
        }
    }
}

fn in_template(text: &str) -> String {
    if text.contains('{') {
        text.replace("${", "$${").replace("%{", "%%{")
    } else {
        text.to_owned()
    }
}

/// Characters that an editor would hide or change.
fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

fn in_quotes(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in in_template(text).chars() {
        match c {
            '\n' => escaped.push_str("\\n"),
            '\r' => escaped.push_str("\\r"),
            '\t' => escaped.push_str("\\t"),
            '"' | '\\' => escaped.extend(['\\', c]),
            c if is_hidden(c) => escaped.push_str(&format!("\\u{:04x}", u32::from(c))),
            c => escaped.push(c),
        }
    }
    escaped
}

fn spell(segments: &[Segment], escape: fn(&str) -> String) -> String {
    let (mut spelled, mut pending) = (String::new(), String::new());
    for segment in segments {
        match segment {
            Segment::Text(text) => pending.push_str(text),
            Segment::Sequence(sequence) => {
                // A sigil just before a sequence would escape it.
                let kept = pending.trim_end_matches(|c| sequence.starts_with(c));
                spelled.push_str(&escape(kept));
                if kept.len() < pending.len() {
                    spelled.push_str(&format!("${{\"{}\"}}", &pending[kept.len()..]));
                }
                spelled.push_str(sequence);
                pending.clear();
            }
        }
    }
    spelled + &escape(&pending)
}

pub fn quoted(segments: &[Segment]) -> String {
    format!("\"{}\"", spell(segments, in_quotes))
}

/// A heredoc whose marker stands at `indent`, up to that marker. Its value ends in a line break
/// whether or not the text does. `None` where the text has characters that need an escape.
pub fn heredoc(segments: &[Segment], indent: &str) -> Option<String> {
    let body = spell(segments, in_template);
    if body.contains(|c| is_hidden(c) && c != '\n' && c != '\t') {
        return None;
    }
    let mut taken: Vec<&str> = body.lines().map(str::trim).collect();
    sort_by(&mut taken, Ord::cmp);
    let numbered = (1..).map(|n| if n == 1 { "EOT".to_owned() } else { format!("EOT{n}") });
    let starts_no_line = |marker: &String| {
        let next = taken.get(taken.partition_point(|line| *line < marker.as_str()));
        next.is_none_or(|line| !line.starts_with(marker))
    };
    let marker = numbered.into_iter().find(starts_no_line)?;
    // `<<-` would take away indentation that all lines share, and marks that combine with its own.
    let flush = body.lines().any(|line| line.starts_with(|c: char| !c.is_whitespace()))
        && !body
            .lines()
            .any(|line| line.starts_with(|c: char| !c.is_ascii() && !c.is_alphabetic()));
    let mut written = format!("<<{}{marker}\n", if flush { "-" } else { "" });
    for line in body.lines() {
        if flush && !line.trim().is_empty() {
            written.extend([indent, "  "]);
        }
        written.extend([line, "\n"]);
    }
    Some(written + if flush { indent } else { "" } + &marker)
}
