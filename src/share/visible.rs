//! Showing the characters that a screen would hide, or obey.

use crate::text::is_invisible;

/// What to show in place of a control, bidirectional or zero-width character, or an unusual space.
pub fn stand_in(c: char) -> Option<String> {
    match c {
        '\n' => Some("↵".to_owned()),
        '\t' => Some("⇥".to_owned()),
        '\r' => Some("␍".to_owned()),
        _ => is_invisible(c).then(|| format!("⟨U+{:04X}⟩", u32::from(c))),
    }
}

/// `text` on one line, with a stand-in for each invisible character.
pub fn visible(text: &str) -> String {
    showing(text, &[])
}

/// Like [`visible`], but line feeds and tabs stay.
pub fn visible_lines(text: &str) -> String {
    showing(text, &['\n', '\t'])
}

fn showing(text: &str, kept: &[char]) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match stand_in(c) {
            Some(stand_in) if !kept.contains(&c) => shown.push_str(&stand_in),
            _ => shown.push(c),
        }
    }
    shown
}
