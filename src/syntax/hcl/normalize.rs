//! Unicode NFC, which Terraform applies to every string.

use crate::text::{HOLE, Text};

pub fn normalize(text: Text) -> Text {
    let string = text.as_str();
    // An ASCII character never joins the one before it, so each stretch up to one stands alone.
    let stands_alone = |c: char| c.is_ascii() || c == HOLE;
    if string.chars().all(stands_alone) || nfc(string) == string {
        return text;
    }
    let mut normal = Text::new();
    let mut start = 0;
    for end in string.match_indices(stands_alone).map(|(at, _)| at).chain([string.len()]) {
        let hole = if string[start..end].starts_with(HOLE) { HOLE.len_utf8() } else { 0 };
        let stretch = &string[start + hole..end];
        match Some(stretch).filter(|stretch| !stretch.is_ascii()).map(nfc) {
            Some(composed) if composed != stretch => {
                normal.push_slice(&text, start..start + hole);
                normal.push_decoded(&composed, &text, start + hole..end);
            }
            _ => normal.push_slice(&text, start..end),
        }
        start = end;
    }
    normal
}

/// The browser has the tables already.
#[cfg(target_arch = "wasm32")]
fn nfc(text: &str) -> String {
    js_sys::JsString::from(text).normalize("NFC").into()
}

#[cfg(not(target_arch = "wasm32"))]
fn nfc(text: &str) -> String {
    unicode_normalization::UnicodeNormalization::nfc(text).collect()
}
