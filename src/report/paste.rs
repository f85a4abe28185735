//! Setting aside what surrounds a pasted command.

use crate::text::Text;

pub struct Paste {
    /// What the reader sees, mapped to the input as pasted.
    pub text: Text,
    /// A format id that the surroundings suggest, such as a fence's label.
    pub hint: Option<&'static str>,
    pub set_aside: Vec<String>,
}

pub fn clean(input: &str) -> Paste {
    let start = if input.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    Paste { text: Text::source(input).slice(start..input.len()), hint: None, set_aside: Vec::new() }
}
