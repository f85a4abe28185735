//! Text that its own language rejects, where no likelier cause was found.

use crate::command::{Example, Rule};

pub static RULE: Rule = Rule {
    name: "syntax-error",
    explanation: "The file, the template or the shell script does not parse, or the tool refuses what it says. \
        Nothing past this point runs.",
    example: Example { format: "shell", bad: "echo \"unclosed\n", good: "echo \"closed\"\n" },
};
