//! The tasks of a unit, and their keywords.

use super::condition;
use super::module::{self, Form};
use super::spelling::{LONGEST_LINE, Speller};
use crate::command::{
    Accepted, Draft, Items, Job, Loop, Meaning, Output, Passes, Role, Settings, Tries,
};
use crate::syntax::shell;
use crate::syntax::yaml::write;
use crate::text::{Piece, Text};
use crate::toolkit::conditions;

const MOST_CONDITIONS: usize = 3;
/// The number of a loop's turn, by which it finds its own check's result.
const TURN: &str = "turn_number";
const SUDO_FLAGS: &str = "-H -S -n";
const HANDLERS: &str = "# Under `handlers:`, or in a role's handlers/main.yml.\n";

/// How known variables are put beside a value that holds others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Merging {
    /// In one expression, which hides their values from reading back.
    Combined,
    /// As a list, which Ansible takes and ansible-lint's schema does not.
    Listed,
}

/// What has to hold is added to `claims`.
pub fn all(
    job: &Job,
    form: Form,
    merging: Merging,
    speller: &Speller,
    claims: &mut Draft,
) -> String {
    if merging == Merging::Combined {
        let names = job.env.iter().map(|(name, _)| name.clone());
        claims.carried_variables.extend(names.filter(|name| shell::is_name(name)));
    }
    let tasks =
        Tasks { job, form, merging, speller, name: name(job, speller), result: job.slug("_") };
    let (mut written, mut conditions) = (Vec::new(), condition::clauses(job, speller));
    if !job.is_home {
        claims.assumptions.extend(conditions::assumptions(job, false));
    }
    let count = job.parts_in(Role::Guard).count();
    for (guard, number) in job.parts_in(Role::Guard).zip(1..) {
        let number = if count > 1 { format!("_{number}") } else { String::new() };
        let result = format!("{}_check{number}", tasks.result);
        written.push(tasks.check(&guard.job, &number, &result, &conditions));
        let result =
            if job.repeat.is_some() { format!("{result}.results[{TURN}]") } else { result };
        let test = if guard.command.passes == Passes::OnSuccess { "==" } else { "!=" };
        // A check that has run stands for all of those before it, so a long list need not grow.
        if conditions.len() >= MOST_CONDITIONS {
            conditions = vec![format!("{result}.rc is defined")];
        }
        conditions.push(format!("{result}.rc {test} 0"));
    }
    written.push(tasks.main(&conditions));
    if job.settings.output == Output::Always {
        written.push(tasks.show_output());
    }
    claims.assumptions.extend(assumptions(&job.settings));
    let mut written = written.join("\n");
    // No line of a script can be folded.
    if written.lines().any(|line| line.chars().count() > LONGEST_LINE) {
        written = format!("# yamllint disable rule:line-length\n{written}# yamllint enable\n");
    }
    if !job.settings.only_when_notified {
        return written;
    }
    let topic = speller.template(&tasks.topic());
    claims.assumptions.push(format!("what it waited for now has `notify: {topic}`"));
    if job.whole {
        return format!(
            "- name: Handlers\n  hosts: all\n  handlers:\n{}",
            write::indent(&written, 4)
        );
    }
    format!("{HANDLERS}{written}")
}

struct Tasks<'a> {
    job: &'a Job,
    form: Form,
    merging: Merging,
    speller: &'a Speller,
    name: Name,
    /// What the names of registered results start with.
    result: String,
}

/// ansible-lint wants a capital first, and one template at most, at the end.
struct Name {
    words: String,
    ending: Text,
}

impl Tasks<'_> {
    fn check(&self, guard: &Job, number: &str, result: &str, conditions: &[String]) -> String {
        let mut task = self.start(&format!("Check{} for: ", number.replace('_', " ")), guard);
        task += &module::entry(guard, self.job, self.form, self.speller);
        task += &self.context(guard);
        task += &self.turns();
        task += &one_or_list("when", conditions);
        task += &format!("  register: {result}\n");
        task += "  changed_when: false\n  failed_when: false\n  check_mode: false\n";
        task + &self.picking()
    }

    fn main(&self, conditions: &[String]) -> String {
        let (job, settings) = (self.job, &self.job.settings);
        let mut task = self.start("", job);
        task += &module::entry(job, job, self.form, self.speller);
        task += &self.context(job);
        task += &self.turns();
        task += &one_or_list("when", conditions);
        task += &self.outcome();
        // With one of these, the module knows by itself whether it changed anything.
        if settings.creates.is_empty() && settings.removes.is_none() {
            task += "  changed_when: true\n";
        }
        let handlers: Vec<String> = settings.notifies.iter().map(|it| it.name.clone()).collect();
        task += &one_or_list("notify", &handlers);
        task + &self.picking()
    }

    fn show_output(&self) -> String {
        let result = format!("{}_result", self.result);
        let shown = if self.job.repeat.is_some() { "results" } else { "stdout_lines" };
        format!(
            "- name: {}\n  ansible.builtin.debug:\n    var: {result}.{shown}\n  when: {result}.{shown} is defined\n{}",
            self.name_after("Show the output of: "),
            self.picking()
        )
    }

    fn name_after(&self, prefix: &str) -> String {
        let words = format!("{prefix}{}", self.name.words);
        let name = Text::concat([&words.as_str().into(), &self.name.ending]);
        write::scalar(&self.speller.template(&name))
    }

    fn start(&self, prefix: &str, job: &Job) -> String {
        let exemption =
            if module::has_bare_pipe(job, self.form) { " # noqa: risky-shell-pipe" } else { "" };
        format!("- name: {}{exemption}\n", self.name_after(prefix))
    }

    /// Ansible does not render what a handler listens to.
    fn topic(&self) -> Text {
        self.name.words.trim_end_matches(|c: char| !c.is_alphanumeric()).into()
    }

    /// What each of the unit's tasks ends with, so that they all run or none does.
    fn picking(&self) -> String {
        let settings = &self.job.settings;
        let mut keywords = one_or_list("tags", &settings.tags);
        if settings.only_when_notified {
            keywords += &format!("  listen: {}\n", write::scalar(self.topic().as_str()));
        }
        keywords
    }

    /// What a guard's task and the main one both have.
    fn context(&self, job: &Job) -> String {
        let settings = &job.settings;
        let mut keywords = self.environment(job);
        if settings.user.is_some() || settings.group.is_some() {
            keywords += "  become: true\n";
        }
        if let Some(user) = settings.user.as_ref().filter(|user| user.as_str() != "root") {
            keywords += &format!("  become_user: {}\n", self.speller.value(user, 2));
        }
        if let Some(group) = settings.group.as_ref().filter(|_| !is_own_group(settings)) {
            let flags = Text::concat([&format!("{SUDO_FLAGS} -g ").as_str().into(), group]);
            keywords += &format!("  become_flags: {}\n", self.speller.value(&flags, 2));
        }
        if let Some(seconds) = &settings.timeout {
            keywords += &format!("  timeout: {}\n", self.speller.number(seconds));
        }
        if self.job.settings.output == Output::Never {
            keywords += "  no_log: true\n";
        }
        keywords
    }

    /// Ansible sets variables on a shell's command line, where only a shell's names will do.
    fn environment(&self, job: &Job) -> String {
        let variables = || job.env.iter().filter(|(name, _)| shell::is_name(name));
        let entries = |column| {
            let entry = |(name, text): &(String, Text)| {
                format!("{}: {}\n", write::scalar(name), self.speller.variable(text, column))
            };
            variables().map(entry).collect::<Vec<_>>()
        };
        let or_empty = |value| format!("{} | default({{}})", self.speller.operand(value));
        let open: Vec<String> = job.settings.open_environment.iter().map(or_empty).collect();
        let template = |expression: &str| write::scalar(&format!("{{{{ {expression} }}}}"));
        match (&open[..], entries(4)) {
            ([], known) if known.is_empty() => String::new(),
            ([], known) => format!("  environment:\n    {}", known.join("    ")),
            ([only], known) if known.is_empty() => format!("  environment: {}\n", template(only)),
            _ if self.merging == Merging::Combined => {
                let entry = |(name, text): &(String, Text)| {
                    format!("'{name}': {}", self.speller.operand(text))
                };
                let known = variables().map(entry).collect::<Vec<_>>().join(", ");
                let all = format!("{{{known}}} | combine({})", open.join(", "));
                format!("  environment: {}\n", template(&all))
            }
            _ => {
                let open = open.iter().map(|value| format!("{}\n", template(value)));
                let known = entries(6).join("      ");
                let items = Some(known).filter(|known| !known.is_empty()).into_iter().chain(open);
                format!("  environment:\n    - {}", items.collect::<Vec<_>>().join("    - "))
            }
        }
    }

    /// Only on Windows, where they cannot become shell, does a loop keep its checks.
    fn turns(&self) -> String {
        let Some(repeat) = &self.job.repeat else { return String::new() };
        if self.job.parts_in(Role::Guard).next().is_none() {
            return self.repeat(repeat);
        }
        format!("{}  loop_control:\n    index_var: {TURN}\n", self.repeat(repeat))
    }

    fn repeat(&self, repeat: &Loop) -> String {
        let turns = match &repeat.items {
            Items::Open(list) if repeat.is_mapping => {
                let items = format!("{{{{ {} | dict2items }}}}", self.speller.operand(list));
                return format!("  loop: {}\n", write::scalar(&items));
            }
            Items::Open(list) => return format!("  loop: {}\n", self.speller.value(list, 2)),
            Items::Known(turns) => turns,
        };
        let entry = |(field, value): (&Vec<String>, &Text)| match field.first() {
            Some(key) => format!("{}: {}\n", write::scalar(key), self.speller.value(value, 6)),
            None => format!("{}\n", self.speller.value(value, 4)),
        };
        let item = |turn: &Vec<Text>| {
            let entries: Vec<String> = repeat.fields.iter().zip(turn).map(entry).collect();
            format!("    - {}", entries.join("      "))
        };
        format!("  loop:\n{}", turns.iter().map(item).collect::<String>())
    }

    /// What counts as success, and what follows a failure.
    fn outcome(&self) -> String {
        let settings = &self.job.settings;
        let result = format!("{}_result", self.result);
        let mut keywords = String::new();
        match &settings.accepted {
            Accepted::Zero => {}
            // Tries go by whether it failed, and `failed_when` does not see a timeout.
            Accepted::Any if settings.tries.is_some() || settings.timeout.is_some() => {
                keywords += "  ignore_errors: true\n";
            }
            Accepted::Any => return self.register(&result, false) + "  failed_when: false\n",
            Accepted::Only(statuses) => {
                keywords += &format!("  failed_when: {}\n", failure(&result, statuses, settings));
            }
        }
        if let Some(tries) = &settings.tries {
            keywords += &format!("  until: {result} is succeeded\n{}", self.tries(tries));
        }
        self.register(&result, !keywords.is_empty()) + &keywords
    }

    fn register(&self, result: &str, is_tested: bool) -> String {
        if is_tested || self.job.settings.output == Output::Always {
            return format!("  register: {result}\n");
        }
        String::new()
    }

    fn tries(&self, tries: &Tries) -> String {
        let retries = match tries.count.as_str().parse::<u32>() {
            Ok(count) => count.saturating_sub(1).to_string(),
            Err(_) => write::scalar(&format!(
                "{{{{ {} | int - 1 }}}}",
                self.speller.operand(&tries.count)
            )),
        };
        let delay = tries.pause.as_ref().map_or("0".to_owned(), |pause| self.speller.number(pause));
        format!("  retries: {retries}\n  delay: {delay}\n")
    }
}

fn failure(result: &str, statuses: &[u32], settings: &Settings) -> String {
    let list: Vec<String> = statuses.iter().map(u32::to_string).collect();
    let test = format!("{result}.rc not in [{}]", list.join(", "));
    // The module gives status 0, and no change, where a file has made it skip the command.
    let may_skip = !settings.creates.is_empty() || settings.removes.is_some();
    if may_skip && !statuses.contains(&0) {
        format!("{result} is changed and {test}")
    } else {
        test
    }
}

fn one_or_list(keyword: &str, items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => format!("  {keyword}: {}\n", write::scalar(only)),
        _ => format!("  {keyword}:\n{}", write::block_list(items, 4)),
    }
}

/// A group with its user's name is taken to be the one that `become` gives.
fn is_own_group(settings: &Settings) -> bool {
    let user = settings.user.as_ref().map_or("root".to_owned(), Text::written);
    settings.group.as_ref().is_some_and(|group| group.written() == user)
}

fn assumptions(settings: &Settings) -> Vec<String> {
    let mut clauses = Vec::new();
    match settings.group.as_ref().map(Text::written) {
        Some(group) if group == "root" && is_own_group(settings) => {}
        Some(group) if is_own_group(settings) => {
            clauses.push(format!("the group `{group}` is that user's own"));
        }
        Some(group) => clauses.push(format!("`sudo` lets it take the group `{group}`")),
        None => {}
    }
    for hole in settings.open_environment.iter().flat_map(Text::holes) {
        clauses.push(format!("`{}` is a mapping of names to values", hole.name));
    }
    clauses
}

fn name(job: &Job, speller: &Speller) -> Name {
    let title = job.settings.title.clone().unwrap_or(job.label.as_str().into());
    let title = title.trim_matches(char::is_whitespace);
    let pieces = title.pieces();
    let mut name = Name { words: String::new(), ending: Text::new() };
    for (index, piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Literal(literal) => name.words += literal,
            // A task has one name for all of its turns.
            Piece::Hole(hole) if speller.is_item(hole) && pieces.len() == 1 => {
                name.words += "Run for each item";
            }
            Piece::Hole(hole) if speller.is_item(hole) => name.words += "each item",
            Piece::Hole(hole) if Meaning::of(hole) == Meaning::WorkedOut => {}
            Piece::Hole(hole) => {
                let is_in_place = index + 1 == pieces.len() && name.ending.is_empty();
                name.ending = Text::from(if is_in_place { "" } else { " " });
                name.ending.push(&Text::hole((*hole).clone()));
            }
        }
    }
    let is_command = job.script().1.as_str().trim() == title.as_str();
    let is_identifier = !name.words.contains(' ') && !is_command;
    if is_identifier || name.ending.as_str().starts_with(' ') || name.words.contains('\n') {
        let words = name.words.split(|c: char| c.is_whitespace() || "-_:'\"".contains(c));
        let words = words.map(|word| word.trim_start_matches('.'));
        let words = words.filter(|word| word.contains(char::is_alphanumeric));
        name.words = words.collect::<Vec<_>>().join(" ");
        if name.ending.hole_at(0).is_some() {
            name.ending = Text::concat([&" ".into(), &name.ending]);
        }
    }
    let mut letters = name.words.chars();
    name.words = match letters.next() {
        Some(first) if first.is_alphabetic() && !is_command => {
            first.to_uppercase().chain(letters).collect()
        }
        None if name.ending.is_empty() => "Run the command".to_owned(),
        None if name.ending.as_str().starts_with(' ') => "Run".to_owned(),
        _ => format!("Run {}", name.words),
    };
    name
}
