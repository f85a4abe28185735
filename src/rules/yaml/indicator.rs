//! An unquoted value with a character that YAML reserves.

use super::errors::{as_plain, restyle};
use crate::command::{Example, Finding, Rule};
use crate::syntax::yaml::Error;
use crate::text::Text;

pub static RULE: Rule = Rule {
    name: "yaml-special-character",
    explanation: "An unquoted YAML value cannot start with `{`, `[`, `*`, `&`, `!`, `|`, `>`, `%`, \
        `@` or a backtick, and inside `[ ]` it cannot hold brackets or, for some tools, `?`. So \
        `{{ bin }}/run` and `[ -f x ] && run` do not parse. Quote the whole value.",
    example: Example {
        format: "cloud-init",
        bad: "runcmd:\n  - [ -f /etc/ready ] || touch /etc/ready\n",
        good: "runcmd:\n  - \"[ -f /etc/ready ] || touch /etc/ready\"\n",
    },
};

pub(super) fn unparsed(source: &Text, error: &Error, special: char) -> Finding {
    let meaning = match special {
        '{' => "`{` as the start of a mapping",
        '[' => "`[` as the start of a list",
        '*' => "`*` as an alias",
        '&' => "`&` as an anchor",
        '!' => "`!` as a tag",
        '?' => "`?` as the start of a key",
        '|' | '>' => "this as the header of a block scalar, whose text belongs on the next line",
        _ => "this first character as a reserved one",
    };
    let message = format!("YAML reads {meaning}. The document does not parse.");
    let whole = as_plain(source, error.range.clone());
    let after_header = ["|-", ">-", "|"].iter().find_map(|header| whole.strip_prefix(header));
    let fix = restyle(source, error, after_header.map_or(&whole, str::trim_start));
    RULE.error(source.span_of(error.range.clone()), message).proposing(fix)
}
