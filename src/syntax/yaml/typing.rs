//! The type that each loader gives a plain scalar.

use super::{Loader, Node, Style, later, python};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    String,
    Null,
    Bool,
    Number,
    /// A date or a timestamp.
    Date,
    /// The loader fails on it: `=` or `2020-13-45` in PyYAML, `.inf` in kubectl.
    Invalid,
    List,
    Map,
}

impl Kind {
    /// With its article: "a number".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::String => "a string",
            Self::Null => "null",
            Self::Bool => "a boolean",
            Self::Number => "a number",
            Self::Date => "a date",
            Self::Invalid => "a special value",
            Self::List => "a list",
            Self::Map => "a mapping",
        }
    }
}

impl Node {
    /// Its type under the document's loader. PyYAML ignores a tool's own tag (`!unsafe`).
    pub fn kind(&self) -> Kind {
        let typed = || plain_kind(&self.string(), self.tree.loader);
        match self.tag() {
            _ if self.is_list() => Kind::List,
            _ if self.is_map() => Kind::Map,
            // To PyYAML, the last item of `[a, b:]` is a key.
            _ if self.tree.loader == Loader::PyYaml
                && self.style() == Style::Plain
                && (self.raw().ends_with(':') || self.raw() == "?") =>
            {
                Kind::Map
            }
            Some("!!str" | "!!binary") => Kind::String,
            Some("!!null") => Kind::Null,
            Some("!!int" | "!!float" | "!!bool" | "!!timestamp") => typed(),
            Some(_) if self.tree.loader.is_go() => Kind::String,
            _ if self.style() == Style::Plain => typed(),
            _ => Kind::String,
        }
    }

    pub fn is_null(&self) -> bool {
        self.kind() == Kind::Null
    }

    /// Its value, if the loader reads it as a boolean.
    pub fn as_bool(&self) -> Option<bool> {
        (self.kind() == Kind::Bool).then(|| is_true(&self.string()))
    }
}

pub(super) fn is_true(boolean: &str) -> bool {
    boolean.starts_with(['y', 'Y', 't', 'T']) || boolean.eq_ignore_ascii_case("on")
}

pub(super) fn plain_kind(text: &str, loader: Loader) -> Kind {
    // No other type has a word that is longer than `false`.
    if text.len() > "false".len() && text.as_bytes()[0].is_ascii_alphabetic() {
        return Kind::String;
    }
    let booleans = match loader {
        Loader::Compose | Loader::Core => "true false",
        Loader::Kubectl | Loader::Helm => "true false yes no on off y n",
        _ => "true false yes no on off",
    };
    if text.is_empty() || is_one_of(text, "~ null") {
        Kind::Null
    } else if is_one_of(text, booleans) {
        Kind::Bool
    } else if matches!(loader, Loader::LibYaml | Loader::Ansible | Loader::PyYaml) {
        later::python_kind(text).unwrap_or(Kind::String)
    } else if not_finite(text).is_some() {
        if loader.is_go_2() { Kind::Invalid } else { Kind::Number }
    } else if is_go_number(text) {
        Kind::Number
    } else if loader == Loader::Compose && later::is_go_timestamp(text) {
        Kind::Date
    } else {
        Kind::String
    }
}

/// Whether `text` is one of `words` in lower, Capitalised or UPPER case.
fn is_one_of(text: &str, words: &str) -> bool {
    let lower = |byte: u8| byte.is_ascii_lowercase();
    text.len() <= 5
        && words.split(' ').any(|word| word.eq_ignore_ascii_case(text))
        && (text.bytes().skip(1).all(lower) || !text.bytes().any(lower))
}

/// Python's spelling of infinity or not-a-number.
pub(super) fn not_finite(text: &str) -> Option<&'static str> {
    match (text, unsigned(text)) {
        (".nan" | ".NaN" | ".NAN", _) => Some("nan"),
        (_, ".inf" | ".Inf" | ".INF") => Some(if text.starts_with('-') { "-inf" } else { "inf" }),
        _ => None,
    }
}

pub(super) fn unsigned(text: &str) -> &str {
    text.strip_prefix(['-', '+']).unwrap_or(text)
}

pub(super) fn all_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_go_number(text: &str) -> bool {
    if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) {
        return false;
    }
    // After a leading dot the text goes straight to Go, which wants a digit on each side of `_`.
    let between_digits = |at: usize| {
        text.get(at - 1..at + 2).is_some_and(|near| all_digits(&near.replacen('_', "", 1)))
    };
    if text.starts_with('.') && !text.match_indices('_').all(|(at, _)| between_digits(at)) {
        return false;
    }
    let plain = text.replace('_', "");
    let magnitude = unsigned(&plain);
    let radix = match magnitude.get(..2) {
        Some("0x" | "0X") => 16,
        Some("0o" | "0O") => 8,
        Some("0b" | "0B") => 2,
        _ => return is_finite_decimal(magnitude),
    };
    let most = match plain.as_bytes()[0] {
        b'-' => 1 << 63,
        b'+' => i64::MAX as u64,
        _ => u64::MAX,
    };
    // go-yaml tries what follows `0b` again as a number, which may have its own sign.
    let digits = plain.strip_prefix("0b").map_or(&magnitude[2..], unsigned);
    !digits.starts_with('+') && u64::from_str_radix(digits, radix).is_ok_and(|value| value <= most)
}

fn is_finite_decimal(text: &str) -> bool {
    const LARGEST: &str = "17976931348623158";
    python::Decimal::parse(text).is_some_and(|number| {
        number.digits.is_empty() || (number.point, &*number.digits) <= (309, LARGEST)
    })
}

pub(super) fn is_go_timestamp(text: &str) -> bool {
    let Some(stamp) = python::Timestamp::parse(text).filter(python::Timestamp::exists) else {
        return false;
    };
    let zone = stamp.zone;
    let is_zone = zone == "Z" || zone.len() == 6 && zone.starts_with(['+', '-']);
    stamp.time.is_none() || if text.contains(['T', 't']) { is_zone } else { zone.is_empty() }
}
