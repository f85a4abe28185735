//! The functions of strings. Their results keep the source of their arguments.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{Shape, Type, Value};
use crate::text::{HOLE, Text, limits};

pub fn call(name: &str, arguments: &[Value]) -> Option<Value> {
    let first = arguments.first()?;
    let text = match (name, &arguments[1..]) {
        ("join", [list]) => {
            joined(list.sequence()?.iter().map(|item| item.value.text()).collect(), first.text()?)
        }
        ("split", [text]) => {
            return Some(Value::list(
                split(text.text()?, first.known()?)?.into_iter().map(Value::string).collect(),
            ));
        }
        ("format", values) => format(first.text()?, values),
        ("formatlist", values) => return format_list(first.text()?, values),
        ("jsonencode", []) => json(first).map(|json| json.as_str().into()),
        ("indent", [text]) => {
            let width = usize::try_from(first.as_integer()?).ok().filter(|&width| width < 1000)?;
            replace(text.text()?, "\n", &format!("\n{}", " ".repeat(width)).as_str().into())
        }
        // Between slashes it is a regular expression.
        ("replace", [old, new]) => {
            let old = old
                .known()
                .filter(|old| !(old.len() > 1 && old.starts_with('/') && old.ends_with('/')));
            replace(first.text()?, old?, new.text()?)
        }
        ("trimspace" | "chomp", []) => {
            let text = first.text()?;
            let trimmed = match name {
                "chomp" => text.slice(0..text.as_str().trim_end_matches(['\r', '\n']).len()),
                _ => text.trim_matches(char::is_whitespace),
            };
            // What a hole at the edge loses is not known, though a whole script is more use than none.
            Some(trimmed)
                .filter(|trimmed| trimmed.as_str().chars().any(|c| c != HOLE) || trimmed.is_empty())
        }
        (_, others) => return of_known(name, first.text()?, others),
    };
    text.map(Value::string)
}

fn of_known(name: &str, text: &Text, others: &[Value]) -> Option<Value> {
    let known = text.known()?;
    // Terraform counts graphemes and has its own case tables, so these follow ASCII only.
    let ascii = || Some(known).filter(|known| known.is_ascii() && !known.contains("\r\n"));
    let result = match (name, others) {
        ("length", []) => return Some(Value::integer(ascii()?.len() as i64)),
        ("startswith", [part]) => return Some(Value::bool(known.starts_with(part.known()?))),
        ("endswith", [part]) => return Some(Value::bool(known.ends_with(part.known()?))),
        ("strcontains", [part]) => return Some(Value::bool(known.contains(part.known()?))),
        ("lower", []) => Text::decoded(&ascii()?.to_ascii_lowercase(), text),
        ("upper", []) => Text::decoded(&ascii()?.to_ascii_uppercase(), text),
        ("base64encode", []) => Text::decoded(&STANDARD.encode(known), text),
        ("trim", [unwanted]) => {
            let unwanted = unwanted.known().filter(|unwanted| unwanted.len() < 256)?;
            text.trim_matches(|c| unwanted.contains(c))
        }
        ("trimprefix", [part]) => text.slice(
            known.len() - known.strip_prefix(part.known()?).unwrap_or(known).len()..known.len(),
        ),
        ("trimsuffix", [part]) => {
            text.slice(0..known.strip_suffix(part.known()?).unwrap_or(known).len())
        }
        ("substr", [offset, length]) => {
            let (size, offset, length) =
                (ascii()?.len() as i64, offset.as_integer()?, length.as_integer()?);
            let start = if offset < 0 { offset + size } else { offset.min(size) };
            let end = if length < 0 { size } else { start.saturating_add(length).min(size) };
            // With a negative offset, Terraform reads a length of zero in its own way.
            (offset >= 0 || length != 0).then_some(())?;
            text.slice(usize::try_from(start).ok()?..end as usize)
        }
        _ => return None,
    };
    Some(Value::string(result))
}

fn joined(texts: Option<Vec<&Text>>, separator: &Text) -> Option<Text> {
    let mut joined = Text::new();
    for (index, text) in texts?.into_iter().enumerate() {
        if index > 0 {
            joined.push(separator);
        }
        joined.push(text);
        (joined.len() <= limits::VALUE_BYTES).then_some(())?;
    }
    Some(joined)
}

fn split(text: &Text, separator: &str) -> Option<Vec<Text>> {
    let known = text.known().filter(|_| !separator.is_empty())?;
    let mut start = 0;
    let piece = |piece: &str| {
        let range = start..start + piece.len();
        start = range.end + separator.len();
        text.slice(range)
    };
    let pieces: Vec<Text> =
        known.split(separator).take(limits::EXPANSION_STEPS).map(piece).collect();
    (pieces.len() < limits::EXPANSION_STEPS).then_some(pieces)
}

fn replace(text: &Text, old: &str, new: &Text) -> Option<Text> {
    joined(Some(split(text, old)?.iter().collect()), new)
}

/// Follows `%s`, `%v`, `%q`, `%d`, `%0Nd` and `%%`.
fn format(pattern: &Text, values: &[Value]) -> Option<Text> {
    let mut values = values.iter();
    let (mut result, mut done) = (Text::new(), 0);
    let source = pattern.as_str();
    while let Some(at) = source[done..].find('%').map(|found| done + found) {
        result.push_slice(pattern, done..at);
        let width = source[at + 1..].split(|c: char| !c.is_ascii_digit()).next()?;
        done = at + width.len() + 2;
        match (width, source.as_bytes().get(done - 1)?) {
            ("", b'%') => result.push_decoded("%", pattern, at..done),
            ("", b's') => result.push(values.next()?.text()?),
            ("", b'v') => match values.next()? {
                // A number may come out with an exponent.
                Value::Scalar(Type::Number, digits) if digits.len() > 5 => return None,
                value => result.push(value.text()?),
            },
            ("", b'q') => {
                result.push_decoded(&json_string(values.next()?.known()?), pattern, at..done)
            }
            (_, b'd') if width.is_empty() || width.starts_with('0') && width.len() <= 3 => {
                let (number, width) = (values.next()?.as_integer()?, width.parse().unwrap_or(0));
                result.push_decoded(&format!("{number:0width$}"), pattern, at..done);
            }
            _ => return None,
        }
    }
    result.push_slice(pattern, done..source.len());
    values.next().is_none().then_some(result)
}

fn format_list(pattern: &Text, values: &[Value]) -> Option<Value> {
    let count = values.iter().find_map(Value::sequence).map_or(1, <[_]>::len);
    let weight =
        values.iter().filter_map(Value::text).map(Text::len).sum::<usize>() + pattern.len();
    (count.checked_mul(weight + values.len())? <= limits::VALUE_BYTES).then_some(())?;
    let line = |index: usize| {
        let pick = |value: &Value| match value.sequence() {
            Some(items) => (items.len() == count).then(|| items[index].value.clone()),
            None => Some(value.clone()),
        };
        format(pattern, &values.iter().map(pick).collect::<Option<Vec<_>>>()?).map(Value::string)
    };
    Some(Value::list((0..count).map(line).collect::<Option<_>>()?))
}

fn json(value: &Value) -> Option<String> {
    Some(match value {
        Value::Null => "null".to_owned(),
        Value::Scalar(Type::String, text) => json_string(text.known()?),
        Value::Many(many) => {
            let is_map = many.shape == Shape::Map;
            let mut written = String::from(if is_map { "{" } else { "[" });
            for item in &many.items {
                written.push_str(if written.len() > 1 { "," } else { "" });
                if is_map {
                    written.extend([&json_string(item.key.as_str()), ":"]);
                }
                written.push_str(&json(&item.value)?);
            }
            written + if is_map { "}" } else { "]" }
        }
        _ => value.known()?.to_owned(),
    })
}

/// As Go writes it, with what HTML would read escaped.
fn json_string(text: &str) -> String {
    let mut written = serde_json::to_string(text).unwrap_or_default();
    for c in ['<', '>', '&', '\u{2028}', '\u{2029}'] {
        written = written.replace(c, &format!("\\u{:04x}", u32::from(c)));
    }
    written
}
