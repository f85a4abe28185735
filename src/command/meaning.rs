//! What a reference stands for, where other formats have their own way to say it.

use crate::text::{Hole, HoleKind};

/// Something that each tool finds out about the node.
#[derive(Debug, PartialEq, Eq)]
pub struct Fact {
    /// Its keys in Puppet's `$facts`, joined by dots.
    pub facter: &'static str,
    /// Its top-scope variable before facts had structure.
    legacy: &'static str,
    /// Its keys in `ansible_facts`, joined by dots.
    pub ansible: &'static str,
}

const fn fact(facter: &'static str, legacy: &'static str, ansible: &'static str) -> Fact {
    Fact { facter, legacy, ansible }
}

pub static PATH_FACT: Fact = fact("path", "path", "env.PATH");
pub static WINDOWS_PATH_FACT: Fact = fact("path", "path", "env.Path");

/// Only those that both tools spell alike. Ubuntu's major release, for one, is 24.04 and 24.
static FACTS: [Fact; 12] = [
    fact("networking.fqdn", "fqdn", "fqdn"),
    fact("networking.hostname", "hostname", "hostname"),
    fact("networking.domain", "domain", "domain"),
    fact("networking.ip", "ipaddress", "default_ipv4.address"),
    fact("networking.mac", "macaddress", "default_ipv4.macaddress"),
    fact("os.family", "osfamily", "os_family"),
    fact("os.name", "operatingsystem", "distribution"),
    fact("os.distro.codename", "lsbdistcodename", "distribution_release"),
    fact("os.hardware", "hardwaremodel", "machine"),
    fact("kernel", "kernel", "system"),
    fact("kernelrelease", "kernelrelease", "kernel"),
    fact("processors.count", "processorcount", "processor_vcpus"),
];

/// What stands before and after a list that becomes words, without blanks and with single quotes,
/// and whether each item stays one word.
const JOINS: [(&str, &str, bool); 8] = [
    ("shell_join(", ")", true),
    ("stdlib::shell_join(", ")", true),
    ("", ".shell_join", true),
    ("", "|map('quote')|join('')", true),
    ("", "|join('')", false),
    ("", ".join('')", false),
    ("join(", ",'')", false),
    ("join('',", ")", false),
];

/// What may stand round a variable without making it another.
const WRAPPINGS: [(&str, &str); 5] = [
    ("", "|quote"),
    ("shellquote(", ")"),
    ("shell_escape(", ")"),
    ("stdlib::shell_escape(", ")"),
    ("lookup('", "')"),
];

#[derive(Debug, PartialEq, Eq)]
pub enum Meaning {
    Fact(&'static Fact),
    /// The items of the list of this name, as words.
    List {
        name: String,
        is_quoted: bool,
    },
    /// A CI system's secret of this name, or a value that its source marks as sensitive.
    Secret(String),
    /// A variable, or a fixed part of one: its name and then each key.
    Lookup(Vec<String>),
    WorkedOut,
}

impl Meaning {
    pub fn is_secret(&self) -> bool {
        matches!(self, Self::Secret(_))
    }

    pub fn of(hole: &Hole) -> Self {
        if hole.is_secret {
            return Self::Secret(hole.name.clone());
        }
        if hole.kind == HoleKind::List {
            return Self::List { name: hole.name.clone(), is_quoted: true };
        }
        let written = hole.written.as_str();
        if has_word_operator(written) {
            return Self::WorkedOut;
        }
        let expression = compact(written);
        let inside =
            |before: &str, after: &str| keys(expression.strip_prefix(before)?.strip_suffix(after)?);
        let joins_with_space = written.contains("' '") || written.contains("\" \"");
        for (before, after, is_quoted) in JOINS {
            let has_separator = before.contains("''") || after.contains("''");
            if let Some(mut list) = inside(before, after)
                && (joins_with_space || !has_separator)
            {
                list.retain(|key| key != "var" && key != "local");
                return Self::List { name: list.join("_"), is_quoted };
            }
        }
        let unwrapped = || WRAPPINGS.into_iter().find_map(|(before, after)| inside(before, after));
        let Some(keys) = keys(&expression).or_else(unwrapped) else { return Self::WorkedOut };
        match (find_fact(&keys, expression.trim_start_matches('$').starts_with("::")), &keys[..]) {
            (Some(fact), _) => Self::Fact(fact),
            (_, [context, name]) if context == "secrets" && written.starts_with("${{") => {
                Self::Secret(name.clone())
            }
            _ => Self::Lookup(keys),
        }
    }
}

/// Whether only blanks part two words, as in `a in b`, which would be one name without them.
fn has_word_operator(written: &str) -> bool {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == ']';
    let words: Vec<&str> = written.split_whitespace().collect();
    words.windows(2).any(|pair| pair[0].ends_with(is_in_word) && pair[1].starts_with(is_in_word))
}

/// The expression without its delimiters and blanks, and with one kind of quote.
fn compact(written: &str) -> String {
    let inner = written.trim_start_matches(['$', '{', '-']).trim_end_matches(['}', '-']);
    inner.chars().filter(|c| !c.is_whitespace()).map(|c| if c == '"' { '\'' } else { c }).collect()
}

/// `a` and `b` for `$a['b']` or `a.b`. `None` for anything that is more than a lookup.
fn keys(expression: &str) -> Option<Vec<String>> {
    let is_name_part = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let expression = expression.trim_start_matches('$');
    let has_fixed_keys = expression
        .split('[')
        .skip(1)
        .all(|key| key.starts_with(|c: char| c == '\'' || c.is_ascii_digit()));
    if !has_fixed_keys || !expression.chars().all(|c| is_name_part(c) || ".:[]'".contains(c)) {
        return None;
    }
    let keys = expression.split(|c| !is_name_part(c)).filter(|key| !key.is_empty());
    let keys: Vec<String> = keys.map(str::to_owned).collect();
    (!keys.is_empty()).then_some(keys)
}

fn find_fact(keys: &[String], is_top_scope: bool) -> Option<&'static Fact> {
    let path = keys.join(".");
    let in_facter = path.strip_prefix("facts.").or(is_top_scope.then_some(&path));
    let in_ansible = path.strip_prefix("ansible_facts.").or(path.strip_prefix("ansible_"));
    FACTS.iter().chain([&PATH_FACT]).find(|fact| {
        in_facter == Some(fact.facter)
            || in_facter == Some(fact.legacy)
            || in_ansible == Some(fact.ansible)
    })
}
