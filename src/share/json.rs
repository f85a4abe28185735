//! The JSON form of a command. It is written by hand to keep the order of the keys, to escape
//! every invisible character, and to keep a serializer out of the page.

use crate::report::Traced;
pub use crate::syntax::json::string;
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
