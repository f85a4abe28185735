//! Text meant for the program that opens a template in the tool.

use crate::command::{Example, Rule};

pub static RULE: Rule = Rule::new(
    "template-delimiter-clash",
    "Jinja reads `{{`, `{%` and `{#`, and Terraform reads `%{`, whatever shell quotes surround \
        them. A Go template for `docker --format`, `${#array[@]}` and curl's `%{http_code}` all break. \
        Wrap the text in `{% raw %}`, or write `%%{`.",
    Example {
        format: "ansible",
        bad: "- shell: docker ps --format '{{ .Names }}'\n",
        good: "- shell: docker ps --format '{% raw %}{{ .Names }}{% endraw %}'\n",
    },
);
