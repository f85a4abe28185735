//! The JSON form of a command. It is written by hand to keep the order of the keys, to escape
//! every invisible character, and to keep a serializer out of the page.

use super::visible::is_invisible;
use crate::report::Traced;
use crate::text::{Lines, Text};

/// One entry of `commands` in `argvlens explain --json`. `lines` are those of the input.
pub fn command(traced: &Traced, lines: &Lines<'_>) -> String {
    let command = &traced.command;
    let runs = traced.runs().into_iter().map(|process| argv(&process.argv)).collect();
    let mut fields = vec![
        ("label", string(&command.label)),
        ("line", lines.line(command.span.start).to_string()),
        ("format", string(traced.tool.id)),
        ("argv", traced.argv().map_or_else(|| "null".to_owned(), argv)),
    ];
    fields.extend(traced.script().map(|script| ("script", argument(&script))));
    fields.extend(command.refusal.as_ref().map(|refusal| ("refusal", string(refusal))));
    fields.push(("runs", array(runs)));
    object(&fields)
}

/// An array on one line. An argument that is not known is `{"unknown": "as written"}`.
pub fn argv(argv: &[Text]) -> String {
    format!("[{}]", argv.iter().map(argument).collect::<Vec<_>>().join(", "))
}

fn argument(text: &Text) -> String {
    text.known().map_or_else(|| format!("{{\"unknown\": {}}}", string(&text.written())), string)
}

pub fn string(text: &str) -> String {
    let mut json = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => json.extend(['\\', c]),
            '\n' => json.push_str("\\n"),
            '\r' => json.push_str("\\r"),
            '\t' => json.push_str("\\t"),
            _ if is_invisible(c) => {
                for unit in c.encode_utf16(&mut [0; 2]) {
                    json.push_str(&format!("\\u{:04X}", u32::from(*unit)));
                }
            }
            _ => json.push(c),
        }
    }
    json + "\""
}

/// An array of JSON values, one a line.
pub fn array(items: Vec<String>) -> String {
    block('[', &items, ']')
}

/// An object of JSON values, one a line.
pub fn object(fields: &[(&str, String)]) -> String {
    let field = |(name, value): &(&str, String)| format!("\"{name}\": {value}");
    block('{', &fields.iter().map(field).collect::<Vec<_>>(), '}')
}

fn block(open: char, items: &[String], close: char) -> String {
    match items {
        [] => format!("{open}{close}"),
        _ => format!("{open}\n  {}\n{close}", items.join(",\n").replace('\n', "\n  ")),
    }
}
