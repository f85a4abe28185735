//! The `command` or `shell` entry of a task.

use super::spelling::Speller;
use super::windows;
use crate::command::{Body, FileTest, Items, Job, Meaning, Shell};
use crate::syntax::shell;
use crate::text::{Exposure, Hole, Piece, Text};
use crate::tools::ansible::{expand, free_form};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Simplest,
    Command,
    Argv,
    Shell,
}

/// `files` is the job whose `creates` and `removes` apply, which for a guard is its unit's.
pub fn entry(job: &Job, files: &Job, form: Form, speller: &Speller) -> String {
    if let Some(runner) = job.windows() {
        return windows::entry(job, runner, files, speller);
    }
    let form = if form == Form::Simplest { simplest(job) } else { form };
    let mut options = String::new();
    let mut option = |name: &str, value: &str| options += &format!("    {name}: {value}\n");
    if let Some(cwd) = &job.cwd {
        option("chdir", &speller.value(cwd, 4));
    }
    for test in &files.settings.creates {
        option("creates", &speller.value(&pattern(test), 4));
    }
    if let Some(test) = &files.settings.removes {
        option("removes", &speller.value(&pattern(test), 4));
    }
    if let Some(input) = &job.input {
        let line = input.as_str().strip_suffix('\n').filter(|line| !line.is_empty());
        option("stdin", &speller.value(&input.slice(0..line.map_or(input.len(), str::len)), 4));
        if line.is_none() {
            option("stdin_add_newline", "false");
        }
    }
    if form == Form::Shell {
        let (shell, script) = job.script();
        if shell == Shell::Bash {
            option("executable", shell.path());
        }
        return format!("  ansible.builtin.shell:{}", with_text(&script, &options, speller));
    }
    let words = job.argv();
    if turns_expansion_off(job, form) {
        option("expand_argument_vars", "false");
    }
    if form == Form::Command {
        return format!(
            "  ansible.builtin.command:{}",
            with_text(&line(&words), &options, speller)
        );
    }
    let item = |word: &Text| format!("      - {}\n", speller.value(word, 6));
    let items: String = words.iter().map(item).collect();
    format!("  ansible.builtin.command:\n    argv:\n{items}{options}")
}

/// Whether the job goes to the `command` module, which would expand something in its argv.
pub fn turns_expansion_off(job: &Job, form: Form) -> bool {
    let form = if form == Form::Simplest { simplest(job) } else { form };
    form != Form::Shell
        && job.windows().is_none()
        && job.argv().iter().chain(items(job)).any(|word| expand::would_expand(word.as_str()))
}

fn items(job: &Job) -> impl Iterator<Item = &Text> {
    let turns = job.repeat.iter().filter_map(|repeat| match &repeat.items {
        Items::Known(turns) => Some(turns),
        Items::Open(_) => None,
    });
    turns.flatten().flatten()
}

fn simplest(job: &Job) -> Form {
    let Body::Argv(words) = &job.body else { return Form::Shell };
    let is_awkward = |word: &Text| {
        word.holes().any(|hole| hole.exposure != Exposure::Splits)
            || word.as_str().contains(char::is_control)
            || word.as_str().contains('\'') && word.as_str().contains(['"', '\\', '$', '`', '!'])
    };
    let splits = words.iter().flat_map(Text::holes).any(|hole| hole.exposure == Exposure::Splits);
    if words.iter().any(is_awkward) && !splits { Form::Argv } else { Form::Command }
}

/// Whether the task needs a comment for ansible-lint, which wants `pipefail` with any pipe. That
/// would change the status that the source has.
pub fn has_bare_pipe(job: &Job, form: Form) -> bool {
    let is_shell = form == Form::Shell || (form == Form::Simplest && simplest(job) == Form::Shell);
    let (_, script) = job.script();
    let sets_pipefail = |line: &str| line.starts_with("set -") && line.contains("o pipefail");
    is_shell
        && job.windows().is_none()
        && script.as_str().replace("||", "").contains('|')
        && !script.as_str().lines().any(sets_pipefail)
}

fn with_text(text: &Text, options: &str, speller: &Speller) -> String {
    if options.is_empty() && suits_free_form(&speller.template(text)) {
        return format!(" {}\n", speller.value(text, 2));
    }
    format!("\n    cmd: {}\n{options}", speller.value(text, 4))
}

/// The module reads a path as a pattern.
fn pattern(test: &FileTest) -> Text {
    if test.is_pattern {
        return test.path.clone();
    }
    let escape = |path: Text, sign: &str| {
        path.substitute(sign, |at| Some((at + 1, format!("[{sign}]").as_str().into())))
    };
    ["[", "*", "?"].into_iter().fold(test.path.clone(), escape)
}

/// A line that `shlex` splits into `words`.
pub fn line(words: &[Text]) -> Text {
    let quote = |word: &Text| {
        let mut quoted = Text::from(if word.is_empty() { "''" } else { "" });
        for piece in word.pieces() {
            match piece {
                Piece::Literal(text) => quoted.push_str(&shell::quote_str(text)),
                Piece::Hole(hole) => {
                    // No fact that is carried holds a blank or a quote.
                    let shell_quoted = hole.exposure != Exposure::Splits
                        && !matches!(Meaning::of(hole), Meaning::Fact(_));
                    quoted.push(&Text::hole(Hole { shell_quoted, ..hole.clone() }));
                }
            }
        }
        quoted
    };
    Text::join(&words.iter().map(quote).collect::<Vec<_>>(), " ")
}

/// Whether the free-form splitter leaves the text as it is, and ansible-lint sees no option in it.
pub fn suits_free_form(template: &str) -> bool {
    const OPTIONS: [&str; 6] = ["chdir=", "creates=", "executable=", "removes=", "stdin=", "warn="];
    let text = Text::from(template);
    let split = free_form::split(&text);
    let (command, _) = free_form::take_options(&text, &split.words);
    split.unclosed.is_none()
        && command.is_some_and(|command| command.as_str() == template)
        && !OPTIONS.iter().any(|option| template.contains(option))
}
