//! What a command writes into a pipe, where that is plain from its text.

use super::later;
use crate::process::{Kind, Process};
use crate::text::{Exposure, Text};

/// The most that one `printf` is taken to print.
const PRINTED_BYTES: usize = 64 << 10;

pub(super) fn of(process: &Process) -> Option<Text> {
    if process.kind != Kind::Program {
        return None;
    }
    let is_plain = |word: &Text| !word.as_str().starts_with('-') && !word.as_str().contains('\\');
    match (process.name(), &process.argv[1..], &process.redirects[..]) {
        ("cat", [], [only]) if only.operator.as_str().starts_with("<<") => {
            Some(only.target.clone())
        }
        ("echo", words, []) => {
            let words = &words[usize::from(words.first()?.as_str() == "-n")..];
            words.iter().all(is_plain).then(|| Text::join(words, " "))
        }
        ("printf", [dashes, format, values @ ..], []) if dashes.as_str() == "--" => {
            later::printf(format, values)
        }
        ("printf", [format, values @ ..], []) if !format.as_str().starts_with('-') => {
            later::printf(format, values)
        }
        _ => None,
    }
}

/// The format is used again while values are left. Only `%s` and the plainest escapes are known.
pub(super) fn printf(format: &Text, values: &[Text]) -> Option<Text> {
    let source = format.known()?;
    if values.iter().flat_map(Text::holes).any(|hole| hole.exposure == Exposure::Splits) {
        return None;
    }
    let (mut printed, mut values) = (Text::new(), values.iter().peekable());
    loop {
        let mut done = 0;
        while let Some(gap) = source[done..].find(['%', '\\']) {
            let at = done + gap;
            printed.push_slice(format, done..at);
            done = at + 2;
            match source.get(at..done)? {
                "%s" => printed.push(values.next().unwrap_or(&Text::new())),
                "%%" | "\\\\" => printed.push_decoded(&source[at..=at], format, at..done),
                "\\n" => printed.push_decoded("\n", format, at..done),
                "\\t" => printed.push_decoded("\t", format, at..done),
                _ => return None,
            }
        }
        printed.push_slice(format, done..source.len());
        if values.peek().is_none() || !source.replace("%%", "").contains("%s") {
            return Some(printed);
        }
        if printed.len() > PRINTED_BYTES {
            return None;
        }
    }
}
