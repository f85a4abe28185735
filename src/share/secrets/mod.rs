//! Keeping passwords, tokens and keys out of what is shared.

mod scan;

use std::ops::Range;

use super::State;
use crate::text::Map;
use scan::Found;

/// How many secrets are also looked for where nothing marks them. Each costs one pass.
const TRACKED: usize = 64;

/// Something that looks like a secret. One value is one secret, however often it appears.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Secret {
    /// "password", "token" or "key".
    pub kind: &'static str,
    pub value: String,
    /// A plain word in every format: `__PASSWORD_1__`.
    pub placeholder: String,
}

impl State {
    /// The secrets of the text and then of the values, in order.
    pub fn secrets(&self) -> Vec<Secret> {
        let mut secrets = Vec::new();
        let mut seen = Map::default();
        for (name, text) in self.texts() {
            for Found { kind, range } in scan::secrets(name, text) {
                if seen.insert(&text[range.clone()], "").is_none() {
                    let placeholder = format!("__{}_{}__", kind.to_ascii_uppercase(), seen.len());
                    secrets.push(Secret { kind, value: text[range].to_owned(), placeholder });
                }
            }
        }
        secrets
    }

    /// The state with a placeholder for each of `secrets`: those that the user did not keep.
    #[must_use]
    pub fn without(&self, secrets: &[Secret]) -> Self {
        let mut state = self.clone();
        state.text = redact("", &self.text, secrets);
        for (name, value) in &mut state.options.values {
            *value = redact(name, value, secrets);
        }
        state
    }

    fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        let values = self.options.values.iter().map(|(name, value)| (&**name, &**value));
        std::iter::once(("", &*self.text)).chain(values)
    }
}

fn redact(name: &str, text: &str, secrets: &[Secret]) -> String {
    let mut placeholders = Map::default();
    for secret in secrets {
        placeholders.insert(&*secret.value, &*secret.placeholder);
    }
    let mut redacted = String::new();
    let mut copied = 0;
    for Found { range: Range { start, end }, .. } in scan::secrets(name, text) {
        if let Some(placeholder) = placeholders.get(&text[start..end]) {
            redacted.extend([&text[copied..start], placeholder]);
            copied = end;
        }
    }
    redacted.push_str(&text[copied..]);
    for secret in secrets.iter().filter(|secret| is_distinctive(&secret.value)).take(TRACKED) {
        redacted = redacted.replace(&secret.value, &secret.placeholder);
    }
    redacted
}

/// A password such as `postgres` is also an ordinary word, which has to stay elsewhere.
fn is_distinctive(value: &str) -> bool {
    let word = |byte: u8| byte.is_ascii_alphabetic() || byte == b'_';
    value.len() >= 16 || (value.len() >= 6 && !value.bytes().all(word))
}
