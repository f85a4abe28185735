//! A `%` meant for the program, which cron or systemd takes.

use crate::command::{Example, Rule};

pub static RULE: Rule = Rule::new(
    "percent-is-special",
    "cron ends the command at the first `%` and feeds the rest to its input. systemd \
        reads `%` and a letter as a specifier. Quotes stop neither. Write `\\%` in a crontab and `%%` \
        in a unit.",
    Example {
        format: "crontab",
        bad: "0 3 * * * backup --name \"$(date +%F)\"\n",
        good: "0 3 * * * backup --name \"$(date +\\%F)\"\n",
    },
);
