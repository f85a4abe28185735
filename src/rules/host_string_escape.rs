//! A backslash meant for the command, inside a string that has escapes of its own.

use crate::command::{Example, Rule};

pub static RULE: Rule = Rule::new(
    "host-string-escape",
    "A quoted HCL string and a double-quoted YAML or Puppet string read backslashes before the \
        command does. HCL and YAML reject an escape that they do not know. Double the backslash, or use a \
        string style that has no escapes.",
    Example {
        format: "terraform",
        bad: "provisioner \"local-exec\" {\n  command = \"grep 'v2\\.1' release\"\n}\n",
        good: "provisioner \"local-exec\" {\n  command = \"grep 'v2\\\\.1' release\"\n}\n",
    },
);
