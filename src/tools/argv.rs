//! An argv as a JSON array of strings.

use super::{Drafts, Likeness, Target, Tool};
use crate::command::{Change, Command, Fix, Invocation, Job, Place, Reading};
use crate::rules;
use crate::syntax::shell::is_name;
use crate::syntax::yaml::{Kind, Loader};
use crate::syntax::{Language, json};
use crate::text::Text;
use crate::toolkit::Field;
use crate::toolkit::lower::{Account, lower};
use crate::tools::Signs;

pub static TOOL: Tool = Tool {
    id: "argv",
    name: "JSON argv",
    language: Language::Yaml,
    evidence: "from the JSON specification",
    detect,
    signs: Signs { has_own_braces: true, ..Signs::NONE },
    read,
    targets: &[Target {
        format: "argv",
        variant: "json",
        title: "JSON array",
        card: "Shell",
        place: Place::Terminal,
        write,
    }],
    rules: &[],
};

/// `[ "$x" = y ]` is shell, so the first string must be followed by a comma or the end.
fn detect(text: &str) -> Likeness {
    let Some(inside) = text.trim_start().strip_prefix('[').map(str::trim_start) else {
        return Likeness::No;
    };
    let Some(quote) = inside.chars().next().filter(|c| matches!(c, '"' | '\'')) else {
        return Likeness::No;
    };
    // A heredoc makes it HCL.
    let ends_in_marker = |line: &str| {
        line.rsplit_once("<<")
            .is_some_and(|(_, marker)| is_name(marker.trim().trim_start_matches('-')))
    };
    if inside.lines().take(8).any(ends_in_marker) {
        return Likeness::No;
    }
    let mut escaped = false;
    let closes = |c: char| {
        let closes = !escaped && c == quote;
        escaped = !escaped && c == '\\';
        closes
    };
    let after = inside[1..].split_once(closes).map_or("", |(_, after)| after.trim());
    let alone = after == "]" && !inside[1..].starts_with('$');
    // Puppet calls a function on a list, as in `['a', 'b'].each`.
    let is_receiver = text.lines().any(|line| line.contains("].") && line.contains('|'))
        && !text.trim_end().ends_with([']', '"', '\'', ',']);
    if !is_receiver && (after.is_empty() || after.starts_with(',') || alone) {
        Likeness::Certain
    } else {
        Likeness::No
    }
}

fn read(document: &Text, reading: &mut Reading<'_>) {
    for list in rules::yaml::parse(document, Loader::Core, reading) {
        let mut command = Command::new("", list.span(), Place::Terminal);
        command.refusal = list.refusal();
        if !list.is_list() {
            let message =
                "This is not a JSON array. An argv is written `[\"program\", \"argument\"]`.";
            reading.report(rules::wrong_value_type::RULE.error(list.span(), message));
            continue;
        }
        for item in list.items().filter(|item| item.kind() != Kind::String) {
            command.refusal = Some("an argument is not a string".to_owned());
            reading.report(rules::yaml::not_a_string(&item, "an argv holds only strings"));
        }
        let argv: Vec<Text> = list.items().map(|item| item.text()).collect();
        command.add_layer(
            "JSON",
            "Removes each string's quotes and reads its backslashes. Nothing is split",
        );
        if !argv.is_empty() {
            command.invocations.push(Invocation::new(argv.clone()));
        }
        let field = Field::yaml(&list, argv, Text::written);
        command.mend_with(move |change| mend(&field, change));
        reading.add(command);
    }
}

fn mend(list: &Field, change: &Change<'_>) -> Option<Fix> {
    match change {
        Change::Words { range, with } => {
            Fix::new("rewrite the arguments", [list.splice(range.clone(), with)])
        }
        Change::Script(script) => {
            let argv = Invocation::through("sh", Text::clone(script)).argv;
            Fix::new("run it through sh -c", [list.set(&argv)])
        }
        _ => None,
    }
}

fn write(job: &Job) -> Drafts {
    let job = &lower(job, &[], Account::Unknown);
    let argv = job.argv();
    let items: Vec<String> =
        argv.iter().map(|word| json::string(&word.with_placeholders())).collect();
    Ok(job.drafts([format!("[{}]\n", items.join(", "))]))
}
