//! Laying out an `exec`, as puppet-lint wants it.

use super::spelling::Speller;
use super::{Commands, PATH, Value, condition};
use crate::command::{Accepted, Condition, Handler, Invocation, Items, Job, Loop, Options, Output};
use crate::process::{Allowance, Kind, Tracer};
use crate::syntax::yaml::write;
use crate::text::{Set, Text};

/// A longer array gets a line for each item.
const WIDEST_ARRAY: usize = 72;
const LONGEST_TITLE: usize = 110;
/// puppet-lint's limit.
const LONGEST_LINE: usize = 140;

struct Attribute {
    name: &'static str,
    value: String,
    /// The lines of its heredoc.
    after: String,
}

/// Whether it starts a program that has to be looked for.
pub fn needs_path(job: &Job) -> bool {
    let options = Options::default();
    let root = Tracer::new(&options, Allowance::default()).trace(&Invocation::new(job.argv()));
    let mut needs = false;
    root.walk(&mut |process| {
        let is_bare = process.argv.first().is_some_and(|word| !word.as_str().starts_with('/'));
        needs |= process.kind == Kind::Program && is_bare;
    });
    needs
}

pub fn manifest(job: &Job, commands: &Commands, needs_path: bool, speller: &Speller) -> String {
    let mut attributes = command_attributes(commands, speller);
    let plain = |(name, value)| Attribute { name, value, after: String::new() };
    attributes.extend(settings(job, needs_path, speller).into_iter().map(plain));
    let (title, is_numbered) = title(job, speller);
    let openers = openers(job, is_numbered, speller);
    let margin = "  ".repeat(openers.len());

    // No comment can go on the line of a heredoc.
    let mut heredoc_lines = attributes.iter().flat_map(|attribute| attribute.after.lines());
    let has_long_heredoc = heredoc_lines.any(|line| line.chars().count() > LONGEST_LINE);

    let width = attributes.iter().map(|attribute| attribute.name.len()).max().unwrap_or(0);
    let mut text = format!("{margin}exec {{ {title}:\n");
    for Attribute { name, value, after } in attributes {
        let line = format!("  {name:width$} => {value},");
        text.extend(line.split('\n').map(|line| with_exemptions(&format!("{margin}{line}"))));
        text += &after;
    }
    text += &format!("{margin}}}\n");
    for (depth, opener) in openers.iter().enumerate().rev() {
        let margin = "  ".repeat(depth);
        text = format!("{}{text}{margin}}}\n", write::indent(opener, 2 * depth));
    }
    if has_long_heredoc {
        text = format!("# lint:ignore:140chars\n{text}# lint:endignore\n");
    }
    speller.preamble() + &text
}

/// The lines that open the blocks around the resource, from the outermost.
fn openers(job: &Job, is_numbered: bool, speller: &Speller) -> Vec<String> {
    let mut openers = Vec::new();
    if let Some(repeat) = &job.repeat {
        let of_list = if is_numbered { "$index, $item" } else { "$item" };
        let parameters = if repeat.is_mapping { "$key, $value" } else { of_list };
        openers.push(format!("{}.each |{parameters}| {{\n", items(repeat, speller)));
    }
    if let Some(own) = &job.settings.condition {
        let subjects = own.tests().into_iter().filter_map(Condition::subject);
        let asks_item = subjects.flat_map(|it| it.value.holes()).any(|hole| speller.is_item(hole));
        let line = with_exemptions(&format!("if {} {{", condition::spell(own, speller)));
        openers.insert(if asks_item { openers.len() } else { 0 }, line);
    }
    openers
}

/// The line, with a comment that says which of puppet-lint's warnings do not apply to it.
fn with_exemptions(line: &str) -> String {
    let mut comment = String::new();
    if has_variable_in_single_quotes(line) {
        comment += " lint:ignore:single_quote_string_with_variables";
    }
    if ["'true'", "'false'"].iter().any(|word| line.contains(word)) {
        comment += " lint:ignore:quoted_booleans";
    }
    if line.len() + comment.len() + " #".len() > LONGEST_LINE {
        comment += " lint:ignore:140chars";
    }
    if comment.is_empty() { format!("{line}\n") } else { format!("{line} #{comment}\n") }
}

fn has_variable_in_single_quotes(line: &str) -> bool {
    let (mut open, mut characters) = (None, line.char_indices());
    while let Some((at, character)) = characters.next() {
        match (open, character) {
            (Some(_), '\\') => _ = characters.next(),
            (Some('\''), '$') if line[at..].starts_with("${") => return true,
            (None, '\'' | '"') => open = Some(character),
            (Some(quote), _) if quote == character => open = None,
            _ => {}
        }
    }
    false
}

fn command_attributes(commands: &Commands, speller: &Speller) -> Vec<Attribute> {
    let mut attributes = Vec::new();
    let mut add = |name, value, after| attributes.push(Attribute { name, value, after });
    for name in ["command", "unless", "onlyif"] {
        let values: Vec<&Value> =
            commands.iter().filter(|(key, _)| *key == name).map(|(_, value)| value).collect();
        match &values[..] {
            [] if name == "command" => add(name, "'/bin/true'".to_owned(), String::new()),
            [] => {}
            [only] => {
                let (value, after) = spell(only, speller);
                // A guard's array is a list of commands.
                let is_nested = name != "command" && matches!(only, Value::Argv(_));
                add(name, if is_nested { format!("[{value}]") } else { value }, after);
            }
            _ => {
                let inline = |value: &&Value| match value {
                    Value::Words(text) | Value::Script(text) => speller.quote(text),
                    Value::Argv(argv) => format!("[{}]", quoted(argv, speller).join(", ")),
                };
                add(name, array(&values.iter().map(inline).collect::<Vec<_>>()), String::new());
            }
        }
    }
    if commands.iter().any(|(_, value)| matches!(value, Value::Script(_))) {
        add("provider", "shell".to_owned(), String::new());
    }
    attributes
}

fn spell(value: &Value, speller: &Speller) -> (String, String) {
    let argv = match value {
        Value::Words(line) => return (speller.quote(line), String::new()),
        Value::Script(script) => return speller.script(script),
        Value::Argv(argv) => argv,
    };
    let mut items = quoted(argv, speller);
    if let [.., flag, last] = &argv[..]
        && (flag.as_str() == "-c" || last.as_str().contains('\n'))
        && let (opener, after) = speller.script(last)
        && !after.is_empty()
    {
        items[argv.len() - 1] = opener;
        return (format!("[{}]", items.join(", ")), after);
    }
    (array(&items), String::new())
}

fn quoted(texts: &[Text], speller: &Speller) -> Vec<String> {
    texts.iter().map(|text| speller.quote(text)).collect()
}

fn array(items: &[String]) -> String {
    let line = format!("[{}]", items.join(", "));
    if line.len() <= WIDEST_ARRAY {
        return line;
    }
    format!("[\n    {},\n  ]", items.join(",\n    "))
}

fn one_or_array(items: &[String]) -> String {
    if let [only] = items { only.clone() } else { array(items) }
}

fn settings(job: &Job, needs_path: bool, speller: &Speller) -> Vec<(&'static str, String)> {
    let settings = &job.settings;
    let mut attributes = Vec::new();
    let files: Vec<Text> = settings.creates.iter().map(|test| test.path.clone()).collect();
    if !files.is_empty() {
        attributes.push(("creates", one_or_array(&quoted(&files, speller))));
    }
    let texts = [
        ("cwd", &job.cwd),
        ("user", &settings.user),
        ("group", &settings.group),
        ("umask", &settings.umask),
    ];
    for (name, text) in texts {
        attributes.extend(text.as_ref().map(|text| (name, speller.quote(text))));
    }
    let (paths, others): (Vec<_>, Vec<_>) = job.env.iter().partition(|(name, _)| name == "PATH");
    let assignment =
        |(name, value): &(String, Text)| Text::join([&name.as_str().into(), value], "=");
    let environment: Vec<Text> = others.into_iter().map(assignment).collect();
    if !environment.is_empty() {
        attributes.push(("environment", array(&quoted(&environment, speller))));
    }
    match paths.last() {
        Some((_, path)) => attributes.push(("path", speller.quote(path))),
        None if needs_path => attributes.push(("path", PATH.to_owned())),
        None => {}
    }
    if let Accepted::Only(statuses) = &settings.accepted {
        let statuses: Vec<String> = statuses.iter().map(u32::to_string).collect();
        attributes.push(("returns", one_or_array(&statuses)));
    }
    if let Some(tries) = &settings.tries {
        attributes.push(("tries", speller.number(&tries.count)));
        attributes.extend(tries.pause.as_ref().map(|pause| ("try_sleep", speller.number(pause))));
    }
    attributes
        .extend(settings.timeout.as_ref().map(|seconds| ("timeout", speller.number(seconds))));
    if settings.only_when_notified {
        attributes.push(("refreshonly", "true".to_owned()));
    }
    if settings.output != Output::Usual {
        attributes.push(("logoutput", (settings.output == Output::Always).to_string()));
    }
    let string = |text: &String| speller.quote(&text.as_str().into());
    let reference = |handler: &Handler| match &handler.service {
        Some(service) => format!("Service[{}]", string(service)),
        None => format!("Exec[{}]", string(&handler.name)),
    };
    let notified: Vec<String> = settings.notifies.iter().map(reference).collect();
    for (name, items) in [("notify", notified), ("tag", settings.tags.iter().map(string).collect())]
    {
        if !items.is_empty() {
            attributes.push((name, one_or_array(&items)));
        }
    }
    attributes
}

/// The title, and whether it needs the number of the turn to differ from the others.
fn title(job: &Job, speller: &Speller) -> (String, bool) {
    let title = job.settings.title.clone().unwrap_or(job.label.as_str().into());
    let mut title = title.trim_matches(char::is_whitespace);
    let spelled = title.with_placeholders();
    if title.is_empty() || spelled.len() > LONGEST_TITLE || !spelled.is_ascii() {
        title = job.slug("-").as_str().into();
    }
    let Some(repeat) = &job.repeat else { return (speller.quote(&title), false) };
    if repeat.is_mapping {
        let is_key = |(name, field): (&String, &Vec<String>)| {
            field == &["key"] && title.holes().any(|hole| hole.name == *name)
        };
        if repeat.names.iter().zip(&repeat.fields).any(is_key) {
            return (speller.quote(&title), false);
        }
        return (format!("\"{} ${{key}}\"", speller.in_double_quotes(&title)), false);
    }
    let is_distinct = match &repeat.items {
        Items::Known(turns) if repeat.fields.len() == 1 => {
            let items: Set<String> = turns.iter().map(|turn| turn[0].written()).collect();
            items.len() == turns.len()
        }
        _ => false,
    };
    if is_distinct && title.holes().any(|hole| speller.is_item(hole)) {
        return (speller.quote(&title), false);
    }
    let ending = if is_distinct { "item" } else { "index" };
    (format!("\"{} ${{{ending}}}\"", speller.in_double_quotes(&title)), !is_distinct)
}

fn items(repeat: &Loop, speller: &Speller) -> String {
    let turns = match &repeat.items {
        Items::Open(list) => return speller.quote(list),
        Items::Known(turns) => turns,
    };
    let item = |turn: &Vec<Text>| {
        let entry = |(field, value): (&Vec<String>, &Text)| {
            Some(format!("'{}' => {}", field.first()?, speller.quote(value)))
        };
        match repeat.fields.iter().zip(turn).map(entry).collect::<Option<Vec<_>>>() {
            Some(entries) => format!("{{ {} }}", entries.join(", ")),
            None => speller.quote(&turn[0]),
        }
    };
    let items: Vec<String> = turns.iter().map(item).collect();
    let line = format!("[{}]", items.join(", "));
    if line.len() <= WIDEST_ARRAY {
        return line;
    }
    let lines = items.iter().map(|item| with_exemptions(&format!("  {item},")));
    format!("[\n{}]", lines.collect::<String>())
}
