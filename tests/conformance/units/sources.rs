//! A plan as a person would write it for each tool.

use serde_json::{Value, json};

use super::plan::{ITEM, Line, Plan, TESTED_PARAMETERS, VARIABLE};

pub fn puppet(plan: &Plan) -> String {
    let string = |text: &str| {
        let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('$', "\\$");
        format!("\"{}\"", escaped.replace(ITEM, "${item}").replace(VARIABLE, "${stage_name}"))
    };
    let list = |items: Vec<String>| format!("[{}]", items.join(", "));
    let mut attributes = vec![format!("command => {}", string(&plan.main.text))];
    for (name, passes) in [("onlyif", true), ("unless", false)] {
        let guards = plan.guards.iter().filter(|(_, own)| *own == passes);
        let guards: Vec<String> = guards.map(|(line, _)| string(&line.text)).collect();
        if !guards.is_empty() {
            attributes.push(format!("{name} => {}", list(guards)));
        }
    }
    if plan.main.needs_shell || plan.guards.iter().any(|(line, _)| line.needs_shell) {
        attributes.push("provider => shell".to_owned());
    }
    if !plan.creates.is_empty() {
        let files = plan.creates.iter().map(|file| string(file));
        attributes.push(format!("creates => {}", list(files.collect())));
    }
    let path = plan.path.unwrap_or("/usr/local/bin:/usr/bin:/bin");
    attributes.push(format!("path => {}", list(path.split(':').map(string).collect())));
    attributes.push(format!("returns => {:?}", plan.accepted));
    attributes.push(format!("tries => {}", plan.tries));
    attributes.extend(plan.timeout.map(|seconds| format!("timeout => {seconds}")));
    attributes.extend(plan.directory.as_ref().map(|cwd| format!("cwd => {}", string(cwd))));
    if let Some(value) = &plan.value {
        attributes.push(format!("environment => [{}]", string(&format!("X_VALUE={value}"))));
    }
    let attributes = attributes.join(",\n  ");
    let mut body = format!("exec {{ '{}':\n  {attributes},\n}}", plan.tag);
    if !plan.items.is_empty() {
        let exec = format!("exec {{ \"{} ${{n}}\":\n  {attributes},\n}}", plan.tag);
        body = format!("{:?}.each |$n, $item| {{\n{exec}\n}}", plan.items);
    }
    if let Some(condition) = &plan.condition {
        body = format!("if {} {{\n{body}\n}}", condition.puppet);
    }
    let parameters = format!("$stage_name = '{}', {TESTED_PARAMETERS}", plan.default);
    format!("class demo ({parameters}) {{\n{body}\n}}\ninclude demo\n")
}

/// What a task may ask of a check's result, `@`: those that hold when a guard would succeed, and
/// those that hold when it would fail.
const QUESTIONS: [[&str; 6]; 2] = [
    [
        "@.rc == 0",
        "@ is succeeded",
        "@.rc in [0, 2]",
        "@.rc == 2",
        "'e tw' in @.stdout",
        "@.stdout == 'one two'",
    ],
    [
        "@.rc != 0",
        "@ is failed",
        "@.rc > 1",
        "'one two' not in @.stdout_lines",
        "@.stdout | length > 0",
        "@.stdout.find('two') == -1",
    ],
];

/// A task with all that its checks share with it.
fn ansible_task(plan: &Plan, line: &Line, input: Option<&str>, clauses: &[String]) -> Value {
    let variable = format!("{{{{ stage_name | default('{}') }}}}", plan.default);
    let template = |text: &str| text.replace(ITEM, "{{ item }}").replace(VARIABLE, &variable);
    let Line { text, needs_shell } = line;
    let mut options = json!({ "cmd": template(text) });
    let given = [
        ("chdir", plan.directory.as_deref()),
        ("creates", plan.creates.first().copied()),
        ("removes", plan.removes),
        ("stdin", input),
    ];
    for (name, value) in given {
        if let Some(value) = value {
            options[name] = json!(template(value));
        }
    }
    let module = if *needs_shell || text.contains('$') { "shell" } else { "command" };
    let mut task = json!({ "name": plan.tag, module: options });
    if let Some(value) = &plan.value {
        task["environment"]["X_VALUE"] = json!(template(value));
    }
    if let Some(path) = plan.path {
        task["environment"]["PATH"] = json!(path);
    }
    if !clauses.is_empty() {
        task["when"] = json!(clauses);
    }
    task
}

/// The tasks that come before the main one. Each adds what it asks to `clauses`.
fn ansible_checks(plan: &Plan, clauses: &mut Vec<String>) -> Vec<Value> {
    if let ([], [_, file]) = (&plan.guards[..], &plan.creates[..]) {
        clauses.push("not found.stat.exists".to_owned());
        return vec![json!({ "stat": { "path": file }, "register": "found" })];
    }
    let mut guards: Vec<&(Line, bool)> = plan.guards.iter().collect();
    guards.sort_by_key(|(_, passes)| *passes);
    let mut checks = Vec::new();
    for (number, (line, passes)) in guards.into_iter().enumerate() {
        let question = QUESTIONS[usize::from(!passes)][(plan.question + number) % 6];
        let prints = format!("({}\n) && echo one two", line.text);
        let printing = Line { text: prints, needs_shell: true };
        let line = if question.contains("stdout") { &printing } else { line };
        let (mut check, result) =
            (ansible_task(plan, line, None, clauses), format!("check_{number}"));
        check["register"] = json!(result);
        check["changed_when"] = json!(false);
        check["ignore_errors"] = json!(true);
        clauses.push(question.replace('@', &result));
        checks.push(check);
    }
    checks
}

pub fn ansible(plan: &Plan) -> String {
    let mut clauses = Vec::from_iter(plan.condition.iter().map(|it| it.ansible.clone()));
    let mut tasks = if plan.items.is_empty() { ansible_checks(plan, &mut clauses) } else { vec![] };
    let mut task = ansible_task(plan, &plan.main, plan.input, &clauses);
    if plan.accepted != [0] {
        task["register"] = json!("outcome");
        task["failed_when"] = json!(format!("outcome.rc not in {:?}", plan.accepted));
    }
    if plan.tries > 1 {
        task["register"] = json!("outcome");
        task["until"] = json!("outcome is succeeded");
        task["retries"] = json!(plan.tries - 1);
        task["delay"] = json!(0);
    }

    if plan.ignores_failure {
        task["ignore_errors"] = json!(true);
    }
    if let Some(seconds) = plan.timeout {
        task["timeout"] = json!(seconds);
    }
    if !plan.items.is_empty() {
        task["loop"] = json!(plan.items);
    }
    tasks.push(task);
    serde_yaml::to_string(&tasks).unwrap()
}

pub fn terraform(plan: &Plan) -> String {
    let tag = &plan.tag;
    let string = |text: &str| {
        let text =
            text.replace(ITEM, "${each.value}").replace(VARIABLE, &format!("${{var.{tag}}}"));
        json!(text).to_string()
    };
    // `--flaky` counts the calls with one argv, and Terraform takes its turns in any order.
    let mut line = plan.main.text.clone();
    if !plan.items.is_empty() && line.contains("--flaky") {
        line = line.replace(&format!(" {tag} "), &format!(" {tag} '{ITEM}' "));
    }
    let mut arguments = vec![format!("command = {}", string(&line))];
    if plan.tries > 1 {
        arguments.push("interpreter = [\"/bin/bash\", \"-c\"]".to_owned());
    }
    arguments.extend(plan.directory.as_ref().map(|cwd| format!("working_dir = {}", string(cwd))));
    if let Some(value) = &plan.value {
        arguments.push(format!("environment = {{ X_VALUE = {} }}", string(value)));
    }
    if plan.ignores_failure {
        arguments.push("on_failure = continue".to_owned());
    }
    let each = match plan.items {
        [] => String::new(),
        items => format!("  for_each = toset({})\n", json!(items)),
    };
    format!(
        "variable \"{tag}\" {{\n  default = \"{}\"\n}}\nresource \"terraform_data\" \"{tag}\" {{\n{each}  provisioner \"local-exec\" {{\n    {}\n  }}\n}}\n",
        plan.default,
        arguments.join("\n    ")
    )
}
