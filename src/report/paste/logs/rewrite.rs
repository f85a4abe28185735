//! From each tool's log line to the config that would have printed it.

use std::ops::Range;

use super::super::lines::{Line, holds, lines};
use super::Logged;
use crate::text::Text;

impl Logged<'_> {
    fn rest(&self) -> &str {
        &self.text.as_str()[self.at..self.end]
    }

    /// From the sign to the last `end` on its line.
    fn until_last(&self, end: &str) -> Option<Range<usize>> {
        let length = self.line.body.rfind(end)?;
        Some(self.at..self.line.start + length).filter(|range| range.start <= range.end)
    }
}

/// `Executing: ["/bin/sh" "-c" "…"]`
pub fn terraform_argv(logged: &Logged<'_>) -> Option<Text> {
    let mut argv = strings(logged.text, logged.at);
    let command = argv.pop()?;
    Some(provisioner(&argv, &command))
}

/// `Error running command '…': exit status 1`
pub fn terraform_error(logged: &Logged<'_>) -> Option<Text> {
    let (command, _) = logged.rest().split_once("': ex")?;
    Some(provisioner(&[], &logged.text.slice(logged.at..logged.at + command.len())))
}

fn provisioner(interpreter: &[Text], command: &Text) -> Text {
    let mut hcl = Text::from("provisioner \"local-exec\" {\n");
    if !interpreter.is_empty() {
        let words: Vec<Text> = interpreter.iter().map(|word| quoted(word, Quotes::Hcl)).collect();
        hcl.push(&between("interpreter = [", &Text::join(&words, ", "), "]\n"));
    }
    hcl.push(&between("command = ", &quoted(command, Quotes::Hcl), "\n}\n"));
    hcl
}

/// `Exec[title](provider=posix): Executing '…'`, or `Debug: Executing: '…'`.
pub fn puppet_exec(logged: &Logged<'_>) -> Option<Text> {
    let start = logged.at + logged.rest().find('\'')? + 1;
    let rest = &logged.text.as_str()[start..logged.end];
    // The command may run over several lines, and is not escaped.
    let own = lines(rest).take_while(|line| line.start == 0 || !super::is_log_line(line));
    let last = own.filter(|line| line.body.ends_with('\'')).last()?;
    let command = logged.text.slice(start..start + last.start + last.body.len() - 1);
    Some(exec(logged, &command))
}

/// `Error: '…' returned 1 instead of one of [0]`
pub fn puppet_error(logged: &Logged<'_>) -> Option<Text> {
    let before = &logged.line.body[..logged.line.body.rfind("' returned ")?];
    let opening = ["failed: '", "Error: '", "'"].iter().find_map(|it| before.split_once(it))?;
    Some(exec(logged, &logged.text.slice(logged.line.range_of(opening.1))))
}

fn exec(logged: &Logged<'_>, command: &Text) -> Text {
    let string = command.as_str();
    let (value, provider) = if string.starts_with("[\"") {
        let words: Vec<Text> =
            strings(command, 1).iter().map(|word| quoted(word, Quotes::Puppet)).collect();
        (between("[", &Text::join(&words, ", "), "]"), "posix")
    } else if let Some(script) =
        string.strip_prefix("/bin/sh -c ").filter(|it| !it.starts_with(['\'', '"']))
    {
        (quoted(&command.slice(string.len() - script.len()..string.len()), Quotes::Puppet), "shell")
    } else {
        let is_shell = logged.line.body.contains("(provider=shell)");
        (quoted(command, Quotes::Puppet), if is_shell { "shell" } else { "posix" })
    };
    let end = format!(", provider => {provider}, path => $facts['path'] }}\n");
    between("exec { 'logged command': command => ", &value, &end)
}

/// `"cmd": "…"` from the shell module, or `"cmd": ["…"]` from the command module.
pub fn ansible_result(logged: &Logged<'_>) -> Option<Text> {
    let words = strings(logged.text, logged.at + usize::from(logged.rest().starts_with('[')));
    let literal = |word: &Text| {
        let tag = if word.as_str().contains('{') { "!unsafe " } else { "" };
        between(tag, &quoted(word, Quotes::Json), "")
    };
    let words: Vec<Text> = words.iter().map(literal).collect();
    let first = words.first()?;
    if logged.rest().starts_with('[') {
        let opening = "- ansible.builtin.command:\n    expand_argument_vars: false\n    argv: [";
        return Some(between(opening, &Text::join(&words, ", "), "]\n"));
    }
    // A result runs to its closing brace, on its own line or at the start of a later one.
    let ends =
        lines(logged.rest()).find(|line| line.body.ends_with('}') && !line.body.starts_with("  "));
    let result = &logged.rest()[..ends.map_or(logged.rest().len(), |line| line.end)];
    // When the program is missing, the command module prints a string too.
    let direct = holds(result, "\"_uses_shell\": false") || holds(result, "\"msg\": \"[Errno 2]");
    let module = if direct { "command" } else { "shell" };
    let mut task = between(&format!("- ansible.builtin.{module}:\n    cmd: "), first, "\n");
    let key = "\"executable\": ";
    let shell = result.find(key).map(|at| strings(logged.text, logged.at + at + key.len()));
    if let Some(shell) = shell.as_ref().and_then(|shell| shell.first()) {
        task.push(&between("    executable: ", &literal(shell), "\n"));
    }
    Some(task)
}

/// The same result from the YAML callback, which is a task's own syntax already.
pub fn ansible_yaml_result(logged: &Logged<'_>) -> Option<Text> {
    let (string, line) = (logged.text.as_str(), logged.line);
    let below = lines(&string[line.end..]);
    let belongs =
        |it: &Line<'_>| it.is_blank() || it.indent() + usize::from(it.is_item()) > line.indent();
    let end = line.end + below.take_while(belongs).last().map_or(0, |last| last.end);
    let value = logged.text.slice(logged.at..end);
    let (module, key) = match line.entry().2 {
        "" => ("command", "argv:"),
        _ if value.as_str().contains('{') => ("shell", "cmd: !unsafe"),
        _ => ("shell", "cmd:"),
    };
    let indent = &line.body[..line.indent()];
    Some(between(&format!("---\nansible.builtin.{module}:\n{indent}{key}"), &value, "\n"))
}

/// Lines of source under `on main.tf line 3, in resource "a" "b":`.
pub fn terraform_source(logged: &Logged<'_>) -> Option<Text> {
    let mut source = Text::new();
    let start = logged.line.end;
    for line in lines(&logged.text.as_str()[start..]) {
        let numbered = |(number, _): &(&str, &str)| number.trim().parse::<usize>().is_ok();
        let Some((number, _)) = line.body.split_once(':').filter(numbered) else { break };
        let code = line.after(number.len() + 2);
        source.push_slice(logged.text, start + code.start..start + code.end);
    }
    Some(source).filter(|source| !source.is_empty())
}

/// `exec: \"…\": executable file not found`, escaped once for each program that passed it on.
pub fn runtime_error(logged: &Logged<'_>) -> Option<Text> {
    let mut message = logged.text.slice(logged.at..logged.line.end);
    while message.as_str().starts_with('\\') {
        let (inner, _) = unescaped(&message, 0);
        message = Some(inner).filter(|inner| inner.len() < message.len())?;
    }
    Some(json_array(strings(&message, 0).get(..1)?))
}

/// `(root) CMD (…)`
pub fn cron_job(logged: &Logged<'_>) -> Option<Text> {
    let command = logged.text.slice(logged.until_last(")")?);
    Some(json_array(&["/bin/sh".into(), "-c".into(), command]))
}

/// `Process: 812 ExecStart=… (code=exited, status=1/FAILURE)`
pub fn systemd_status(logged: &Logged<'_>) -> Option<Text> {
    let range = logged.until_last(" (code=")?;
    let start = range.start + logged.text.as_str()[range.clone()].find('=')? + 1;
    let mut words = Vec::new();
    let mut at = start;
    for word in logged.text.as_str()[start..range.end].split(' ') {
        words.push(at..at + word.len());
        at += word.len() + 1;
    }
    Some(json_array(&spaced_words(logged.text, &words, " ")))
}

/// Words whose boundaries are lost. All that follows a shell's `-c` is taken as its script.
pub fn spaced_words(text: &Text, words: &[Range<usize>], separator: &str) -> Vec<Text> {
    let mut words: Vec<Text> = words.iter().map(|range| text.slice(range.clone())).collect();
    let takes_script = |pair: &[Text]| {
        let flag = pair[1].as_str();
        pair[0].as_str().ends_with("sh")
            && flag.starts_with('-')
            && flag.contains('c')
            && flag.len() < 6
    };
    if let Some(script) = words.windows(2).position(takes_script).map(|shell| shell + 2)
        && script < words.len()
    {
        let joined = Text::join(&words.split_off(script), separator);
        words.push(joined);
    }
    words
}

/// The double-quoted strings that start at `at`, apart by commas or blanks, as JSON, Go or Ruby
/// prints them.
fn strings(text: &Text, mut at: usize) -> Vec<Text> {
    let in_list = text.as_str()[..at].ends_with('[');
    let mut found = Vec::new();
    loop {
        let rest =
            text.as_str()[at..].trim_start_matches(|c: char| c == ',' || c.is_ascii_whitespace());
        if !rest.starts_with('"') || (!in_list && !found.is_empty()) {
            return found;
        }
        let (string, end) = unescaped(text, text.len() - rest.len() + 1);
        found.push(string);
        at = text.len().min(end + 1);
    }
}

/// The text from `start` to the next bare quote or line break, and where that is.
fn unescaped(text: &Text, start: usize) -> (Text, usize) {
    let (string, mut value, mut at) = (text.as_str(), Text::new(), start);
    loop {
        let stop = string[at..].find(['"', '\\', '\n']).map_or(string.len(), |length| at + length);
        value.push_slice(text, at..stop);
        let Some((c, length)) = string[stop..].strip_prefix('\\').and_then(escape) else {
            let escaped = |added: &str| {
                Some(
                    added.chars().map(|c| Quotes::Json.escape(c, "").unwrap_or(c.into())).collect(),
                )
            };
            return (value.within(escaped), stop);
        };
        at = stop + 1 + length;
        value.push_decoded(c.encode_utf8(&mut [0; 4]), text, stop..at);
    }
}

/// What follows a backslash: the character that it stands for, and its length.
fn escape(rest: &str) -> Option<(char, usize)> {
    let hex = |digits: Range<usize>| u32::from_str_radix(rest.get(digits)?, 16).ok();
    let c = rest.chars().next()?;
    let (code, length) = match c {
        'x' => (hex(1..3)?, 3),
        'U' => (hex(1..9)?, 9),
        'u' => match hex(1..5)? {
            high @ 0xD800..0xDC00 => (0x10000 + ((high & 0x3FF) << 10) + (hex(7..11)? & 0x3FF), 11),
            code => (code, 5),
        },
        _ => {
            let control = "abtnvfr".find(c).map(|index| index as u32 + 7);
            (control.unwrap_or(c.into()), c.len_utf8())
        }
    };
    Some((char::from_u32(code)?, length))
}

pub fn json_array(words: &[Text]) -> Text {
    let words: Vec<Text> = words.iter().map(|word| quoted(word, Quotes::Json)).collect();
    between("[", &Text::join(&words, ", "), "]\n")
}

fn between(before: &str, text: &Text, after: &str) -> Text {
    let mut joined = Text::from(before);
    joined.push(text);
    joined.push_str(after);
    joined
}

#[derive(Clone, Copy, PartialEq)]
enum Quotes {
    Json,
    Hcl,
    Puppet,
}

impl Quotes {
    fn escape(self, c: char, after: &str) -> Option<String> {
        match (self, c) {
            (Self::Puppet, '\'' | '\\') => Some(format!("\\{c}")),
            (Self::Puppet, _) => None,
            (Self::Hcl, '$' | '%') if after.starts_with('{') => Some(format!("{c}{c}")),
            (_, '"' | '\\') => Some(format!("\\{c}")),
            (_, '\n') => Some("\\n".to_owned()),
            _ => c.is_control().then(|| format!("\\u{:04X}", u32::from(c))),
        }
    }
}

/// `value` as a string literal, each character still mapped to the log.
fn quoted(value: &Text, quotes: Quotes) -> Text {
    let (string, mut literal) = (value.as_str(), Text::new());
    for (at, c) in string.char_indices() {
        let end = at + c.len_utf8();
        match quotes.escape(c, &string[end..]) {
            Some(escape) => literal.push_decoded(&escape, value, at..end),
            None => literal.push_slice(value, at..end),
        }
    }
    // The reader escapes a fix for this literal, which is not in the paste, so that is undone.
    let literal = literal.within(move |added| match quotes {
        Quotes::Puppet => Some(added.replace("\\'", "'").replace("\\\\", "\\")),
        _ => Some(unescaped(&added.into(), 0).0.as_str().to_owned()),
    });
    let quote = if quotes == Quotes::Puppet { "'" } else { "\"" };
    between(quote, &literal, quote)
}
