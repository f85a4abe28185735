//! Text in each of YAML's scalar styles, written with and without care.

use crate::dice::Dice;
use crate::words;

/// Pieces of numbers and dates, which each loader types in its own way.
#[rustfmt::skip]
const NUMERIC: &[&str] = &[
    "1", "0", "7", "9", "59", "60", "-", "+", ".", "_", ":", "e", "E", "e+", "e-", "0x", "0b", "0o", "F",
    "000000", "2024-02-29", "2023-02-29", "2024-1-2", "T01:02:03", " 1:02:03", "Z", "-05:30", ".inf",
];

/// An argument, often one that looks like a number.
pub fn word(dice: &mut Dice) -> String {
    if dice.one_in(5) {
        dice.several(1, 5, |dice| dice.pick(NUMERIC)).concat()
    } else {
        words::word(dice)
    }
}

/// A scalar whose key or dash is at `column`. It reads as `text` unless its style is unfit for that.
pub fn scalar(dice: &mut Dice, text: &str, column: usize, in_flow: bool) -> String {
    let margin = format!("\n{}", " ".repeat(column + 1 + dice.below(3)));
    let is_printable = !text.contains(|c: char| c.is_control() && !"\n\t\r".contains(c));
    let indented = text.replace("\r\n", "\n").replace(['\n', '\r'], &margin);
    match dice.below(if in_flow { 7 } else { 10 }) {
        // An unquoted `{{` marks the file as a template, which is read with holes and not refused.
        1..=3
            if is_printable
                && !text.split(['\n', '\r']).any(|line| line.trim_start().starts_with("{{"))
                && (!text.contains([':', '#', '\n']) || dice.one_in(3)) =>
        {
            indented
        }
        4 | 5 if is_printable => format!("'{}'", indented.replace('\'', "''")),
        6 if dice.one_in(3) => format!("{0}{indented}{0}", dice.pick(&["'", "\""])),
        7.. if is_printable => {
            let header =
                [dice.pick(&["|", ">"]), dice.pick(&["", "-", "+", "1", "-1", " # c"])].concat();
            format!("{header}{margin}{indented}{}", dice.pick(&["", "", "\n"]))
        }
        _ => double_quoted(dice, text, &margin),
    }
}

fn double_quoted(dice: &mut Dice, text: &str, margin: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        ' ' if dice.one_in(8) => dice.pick(&[margin, "\\ ", &format!(" \\{margin}")]).to_owned(),
        '/' if dice.one_in(4) => "\\/".to_owned(),
        ' '..='~' => c.to_string(),
        '\0'..='\u{ff}' => format!("\\x{:02x}", u32::from(c)),
        _ if dice.one_in(2) => c.to_string(),
        _ => format!("\\U{:08x}", u32::from(c)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// What follows `key:` or `-` at `column`: `probe` and `arguments`, in brackets or one a line.
pub fn list(dice: &mut Dice, first: &[&str], arguments: &[String], column: usize) -> String {
    let in_flow = dice.one_in(3);
    let mut items: Vec<String> = first.iter().map(|&word| word.to_owned()).collect();
    items.extend(arguments.iter().map(|word| scalar(dice, word, column + 2, in_flow)));
    if items.len() > 1 && dice.one_in(10) {
        items[1].insert_str(0, dice.pick(&["!!str ", "&word "]));
        items.extend(items[1].starts_with("&word").then(|| "*word".to_owned()));
    }
    match in_flow {
        true => format!(" [{}]", items.join(", ")),
        false => items.iter().map(|item| format!("\n{}- {item}", " ".repeat(column + 2))).collect(),
    }
}

/// The file as one of several editors would save it.
pub fn saved(dice: &mut Dice, file: String) -> String {
    match dice.below(12) {
        10 => file.replace('\n', "\r\n"),
        11 => file.trim_end_matches('\n').to_owned(),
        _ => file,
    }
}
