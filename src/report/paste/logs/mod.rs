//! The lines in which tools print a command. Each is rewritten as that tool's own config, so that
//! the command keeps its shell.

mod rewrite;

use super::gutter::log_prefix;
use super::lines::{Line, Strings, holds, lines, without};
use super::{Peeling, detect, later};
use crate::text::Text;
use crate::tools::Likeness;
pub use rewrite::{json_array, spaced_words};

/// A kind of log line.
struct Log {
    /// What comes just before the command.
    sign: &'static str,
    /// One of these is on the same line, so that it is not just any text with the sign in it.
    company: &'static [&'static str],
    format: &'static str,
    rewrite: fn(&Logged<'_>) -> Option<Text>,
    assumption: Option<&'static str>,
}

/// One line that has a log's sign.
pub struct Logged<'a> {
    text: &'a Text,
    line: Line<'a>,
    /// Just after the sign.
    at: usize,
    /// Where the next such line starts.
    end: usize,
}

pub const TERRAFORM_EXCERPT: &str = ".tf line ";

const JOINED: &str = "This log joins the arguments with spaces, so their boundaries are a guess.";

/// The most exact first: only one kind is read.
const LOGS: &[Log] = &[
    Log {
        sign: "Executing: [",
        company: &["[\""],
        format: "terraform",
        rewrite: rewrite::terraform_argv,
        assumption: None,
    },
    Log {
        sign: "Error running command '",
        company: &[""],
        format: "terraform",
        rewrite: rewrite::terraform_error,
        assumption: Some("This error does not name the interpreter, so it is taken as `/bin/sh`."),
    },
    Log {
        sign: TERRAFORM_EXCERPT,
        company: &["  on "],
        format: "terraform",
        rewrite: rewrite::terraform_source,
        assumption: None,
    },
    Log {
        sign: "): Executing ",
        company: &["Exec["],
        format: "puppet",
        rewrite: rewrite::puppet_exec,
        assumption: None,
    },
    Log {
        sign: "Executing",
        company: &["Debug: Executing", "Executing: '", "Executing '"],
        format: "puppet",
        rewrite: rewrite::puppet_exec,
        assumption: Some(
            "Puppet logs an array with its arguments joined by spaces. This is read as a string.",
        ),
    },
    Log {
        sign: "' returned ",
        company: &[" instead of one of "],
        format: "puppet",
        rewrite: rewrite::puppet_error,
        assumption: None,
    },
    Log {
        sign: "\"cmd\": ",
        company: &[""],
        format: "ansible",
        rewrite: rewrite::ansible_result,
        assumption: None,
    },
    Log {
        sign: "  cmd:",
        company: &[""],
        format: "ansible",
        rewrite: rewrite::ansible_yaml_result,
        assumption: None,
    },
    Log {
        sign: "exec: ",
        company: &["\": executable file not found", "\": stat ", "\": permission denied"],
        format: "argv",
        rewrite: rewrite::runtime_error,
        assumption: Some("The runtime prints only the program's name, not the arguments after it."),
    },
    Log {
        sign: ") CMD (",
        company: &[""],
        format: "argv",
        rewrite: rewrite::cron_job,
        assumption: Some("The log does not name cron's shell, so it is taken as `/bin/sh`."),
    },
    Log {
        sign: " ExecStart",
        company: &["Process: "],
        format: "argv",
        rewrite: rewrite::systemd_status,
        assumption: Some(JOINED),
    },
];

/// Each log's sign and its company. They are copied at compile time, so they reach no rewriter.
const SIGNS: [(&str, &[&str]); LOGS.len()] = {
    let mut signs = [("", [].as_slice()); LOGS.len()];
    let mut index = 0;
    while index < LOGS.len() {
        signs[index] = (LOGS[index].sign, LOGS[index].company);
        index += 1;
    }
    signs
};

fn mentions(string: &str, sign: &str, company: &[&str]) -> bool {
    holds(string, sign) && company.iter().any(|it| holds(string, it))
}

pub fn logged_commands(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    if string.starts_with("#!")
        || !SIGNS.iter().any(|(sign, company)| mentions(string, sign, company))
    {
        return None;
    }
    later::rewritten_log(text, peeling)
}

pub fn rewritten(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    let (log, mut found) = LOGS.iter().find_map(|log| Some((log, log.find(text)?)))?;
    // Beside the config that it came from, a log adds nothing.
    let start = log_start(string, &found[0].line);
    if detect(&string[..start]).0 > Likeness::Fallback {
        peeling.aside("log lines");
        return without(text, &mut lines(string).skip_while(|line| line.start < start));
    }
    peeling.allows(log.format).then_some(())?;
    peeling.limit(&mut found, &|logged| text.span_of(logged.at..logged.at));
    let mut commands: Vec<Text> = found.iter().filter_map(log.rewrite).collect();
    commands.dedup_by(|a, b| a.as_str() == b.as_str());
    // An argv stands alone, and a runtime repeats its error until someone stops it.
    commands.truncate(if log.format == "argv" { 1 } else { usize::MAX });
    commands.first()?;
    if let Some(assumption) = log.assumption {
        peeling.assume(commands[0].span().unwrap_or_default(), assumption);
    }
    peeling.aside("the log around the command");
    peeling.rewritten = Some(log.format);
    Some(Text::join(&commands, "\n"))
}

impl Log {
    fn find<'a>(&self, text: &'a Text) -> Option<Vec<Logged<'a>>> {
        let string = text.as_str();
        if !mentions(string, self.sign, self.company) {
            return None;
        }
        let (mut found, mut strings) = (Vec::new(), Strings::default());
        // Ansible's result may come without the line that introduces it.
        let is_result =
            holds(string, "\"changed\": ") && string.trim_ascii_start().starts_with(['{', '"']);
        let mut in_log = is_result && !holds(string, "\"apiVersion\"");
        for line in lines(text.as_str()) {
            // Logs do not balance their quotes, so strings matter only until one begins.
            let in_string = !in_log && strings.inside(&line);
            in_log |= !in_string && is_log_line(&line);
            let at = line.body.find(self.sign).filter(|_| !in_string);
            if let Some(at) = at
                && self.company.iter().any(|other| line.body.contains(other))
                && (in_log || self.stands_alone(&line, at))
            {
                if let Some(Logged { end, .. }) = found.last_mut() {
                    *end = line.start;
                }
                found.push(Logged {
                    text,
                    line,
                    at: line.start + at + self.sign.len(),
                    end: text.len(),
                });
            }
        }
        (!found.is_empty()).then_some(found)
    }

    /// Nothing comes before the sign but, at most, cron's `(user` or Puppet's `'command`.
    fn stands_alone(&self, line: &Line<'_>, at: usize) -> bool {
        match line.body[..at].trim_start() {
            // These signs are keys of a task and of a manifest too.
            "" if self.format == "ansible" => line.start == 0 && line.key().is_none(),
            "" => true,
            before => before.starts_with(['(', '\'']) && !before.contains(['|', ';']),
        }
    }
}

/// It starts as the lines of these tools' logs do, and as no command or config does.
fn is_log_line(line: &Line<'_>) -> bool {
    const STARTS: &str = "Debug: |Notice: |Info: |Error|ERROR|Warning |fatal: [|failed: [|changed: [\
        |ok: [|TASK [|PLAY [|docker: |OCI runtime|Process: |● |× |Message: |rpc error|failed to \
        |starting container|container_linux.go";
    let content = line.content();
    let address = content.split_once(" (local-exec): ").map(|(address, _)| address);
    let host = content.split_once(" | ").filter(|(_, result)| result.ends_with(" => {"));
    STARTS.split('|').any(|start| content.starts_with(start))
        || log_prefix(line.body).is_some()
        || address
            .or(host.map(|(host, _)| host))
            .is_some_and(|it| !it.split('[').next().unwrap_or(it).contains(' '))
}

/// Where the log that holds `line` begins.
fn log_start(string: &str, line: &Line<'_>) -> usize {
    let mut before = super::lines::outside_strings(&string[..line.start]);
    before.find(is_log_line).map_or(line.start, |first| first.start)
}
