//! Showing the characters that a screen would hide, or obey.

/// What to show in place of a control, bidirectional or zero-width character, or an unusual space.
pub fn stand_in(c: char) -> Option<String> {
    match c {
        '\n' => Some("↵".to_owned()),
        '\t' => Some("⇥".to_owned()),
        '\r' => Some("␍".to_owned()),
        _ => is_invisible(c).then(|| format!("⟨U+{:04X}⟩", u32::from(c))),
    }
}

pub(super) fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c,
            '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{180E}'
            | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}'
            | '\u{3164}' | '\u{FEFF}' | '\u{FFA0}' | '\u{FFF9}'..='\u{FFFC}'
            | '\u{E0000}'..='\u{E007F}')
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
