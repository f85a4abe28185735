//! The two places where a shell rewrites text before it reads it: `$'...'` and backquotes.

use super::Dialect;
use crate::text::Text;

/// The value of `$'inside'`, or `None` where it is not text: it has a NUL or invalid UTF-8.
pub fn ansi_c(inside: &Text, dialect: Dialect) -> Option<Text> {
    let source = inside.as_str();
    let (mut value, mut at) = (Text::new(), 0);
    while let Some(length) = source[at..].find('\\') {
        value.push_slice(inside, at..at + length);
        at += length;
        // Escapes in a row may spell one character between them, byte by byte.
        let (start, mut bytes) = (at, Vec::new());
        while source[at..].starts_with('\\') {
            at += 1 + escape(&source[at + 1..], dialect, &mut bytes)?;
        }
        let decoded = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))?;
        value.push_decoded(&decoded, inside, start..at);
    }
    value.push_slice(inside, at..source.len());
    Some(value.within(|text| Some(text.replace('\\', "\\\\").replace('\'', "\\'"))))
}

/// Decodes the escape that `rest` follows the backslash of, and gives how much of `rest` it took.
fn escape(rest: &str, dialect: Dialect, bytes: &mut Vec<u8>) -> Option<usize> {
    let lacks = |letter: &u8| dialect == Dialect::BusyBox && b"ceEuU?".contains(letter);
    let first = rest.bytes().next().filter(|letter| !lacks(letter)).unwrap_or(0);
    if let Some(index) = b"abeEfnrtv\\'\"?".iter().position(|&letter| letter == first) {
        bytes.push(b"\x07\x08\x1b\x1b\x0c\n\r\t\x0b\\'\"?"[index]);
        return Some(1);
    }
    let (skip, radix, most) = match first {
        b'0'..=b'7' => (0, 8, 3),
        b'x' => (1, 16, 2),
        b'u' => (1, 16, 4),
        b'U' => (1, 16, 8),
        b'c' => {
            bytes.push(rest.as_bytes().get(1).copied().filter(u8::is_ascii_alphabetic)? & 0x1f);
            return Some(2);
        }
        _ => (0, 2, 0),
    };
    let digits = rest[skip..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
    match u32::from_str_radix(&rest[skip..skip + digits], radix) {
        Ok(code) if most > 3 => {
            bytes.extend(char::from_u32(code)?.encode_utf8(&mut [0; 4]).bytes())
        }
        Ok(code) => bytes.push(code.to_le_bytes()[0]),
        Err(_) => {
            bytes.push(b'\\');
            return Some(0);
        }
    }
    Some(skip + digits)
}

/// The script between backquotes.
pub fn backquoted(inside: &Text, in_double_quotes: bool) -> Text {
    let source = inside.as_str();
    let (mut script, mut at) = (Text::new(), 0);
    while let Some(length) = source[at..].find('\\') {
        let (slash, after) = (at + length, &source[at + length + 1..]);
        script.push_slice(inside, at..slash);
        if after.starts_with(['$', '`', '\\']) || (in_double_quotes && after.starts_with('"')) {
            script.push_decoded(&after[..1], inside, slash..slash + 2);
            at = slash + 2;
        } else {
            script.push_slice(inside, slash..slash + 1);
            at = slash + 1;
        }
    }
    script.push_slice(inside, at..source.len());
    script.within(|text| Some(text.replace('\\', "\\\\").replace('`', "\\`")))
}
