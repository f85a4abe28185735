//! A terminal session: prompts, what was typed at them, and what that printed.

use std::ops::Range;

use super::lines::{Line, Strings, filled, lines, unprefixed};
use super::prose::is_sentence;
use super::{Part, Peeling, is_recognised, later};
use crate::text::{Text, listed};

/// Words of a command that is only run to show a file, an object or a log.
const VIEWERS: &str = "cat bat head tail less get describe inspect template status config diff \
    show apply plan agent journalctl crontab ansible-playbook";

pub fn session(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    let preamble = |line: &Line<'_>| line.body.starts_with("# ") || is_sentence(line);
    let first = filled(string).find(|line| prompt(line).is_some() || !preamble(line));
    let Some(first) = first.filter(|line| prompt(line).is_some()) else {
        note_comment(text, peeling);
        return None;
    };
    later::typed_or_shown(text, first.start, peeling)
}

/// `start` is that of the first prompt's line.
pub fn typed_or_shown(text: &Text, start: usize, peeling: &mut Peeling<'_>) -> Option<Text> {
    let Session { typed, printed, mut shown } = Session::of(text.as_str(), start);
    if peeling.chosen().is_none_or(|chosen| chosen.id != "shell") {
        peeling.limit(&mut shown, &|output| text.span_of(output.start..output.start));
        let part = |range: &Range<usize>| peeling.part(text.slice(range.clone()), None);
        let parts: Vec<Part<'_>> = shown.iter().map(part).filter(|part| part.rank() > 1).collect();
        if !parts.is_empty() {
            peeling.aside("the prompt and the command that printed this");
            return peeling.join(parts).map(|(output, _)| output);
        }
    }
    peeling.aside(if printed { "shell prompts and output" } else { "shell prompts" });
    peeling.rewritten = Some("shell");
    // Continuing lines need no prompt, and `>` before one is read either way.
    Some(unprefixed(text, &typed, ""))
}

/// A comment that is all there is, or that reads as a command, may be root's prompt.
fn note_comment(text: &Text, peeling: &mut Peeling<'_>) -> Option<()> {
    let mut all = filled(text.as_str());
    let line = all.next()?;
    let (program, arguments) = line.body.strip_prefix("# ")?.split_once(' ')?;
    let is_command = program.starts_with(|c: char| c.is_ascii_lowercase() || c == '/')
        && (all.next().is_none()
            || arguments.starts_with('-')
            || listed("kubectl docker sudo", program));
    (is_command && !is_recognised(text.as_str())).then(|| {
        let message = "This is read as a comment. If the `#` is root's prompt, make it a `$`.";
        peeling.assume(text.span_of(line.start..line.start + 1), message);
    })
}

#[derive(Default)]
struct Session {
    typed: Vec<Range<usize>>,
    printed: bool,
    /// The output of each viewer.
    shown: Vec<Range<usize>>,
}

impl Session {
    fn of(string: &str, start: usize) -> Self {
        let mut session = Self::default();
        let (mut command, mut viewing) = (Unfinished::default(), false);
        for line in lines(string).skip_while(|line| line.start < start) {
            let width = if command.goes_on() { Some(continuation(&line)) } else { prompt(&line) };
            let Some(width) = width else {
                session.printed |= !line.is_blank();
                if let Some(output) = session.shown.last_mut().filter(|_| viewing) {
                    output.end = line.end;
                }
                continue;
            };
            let typed = Line { body: &line.body[width..], ..line };
            viewing = !command.goes_on() && is_viewer(typed.body);
            command.read(&typed);
            session.shown.extend(viewing.then_some(line.end..line.end));
            if !typed.is_blank() || command.goes_on() {
                // A carriage return here is the clipboard's: nobody typed it.
                session.typed.push(line.range_of(typed.body));
                session
                    .typed
                    .extend(string[..line.end].ends_with('\n').then(|| line.end - 1..line.end));
            }
        }
        session
    }
}

fn is_viewer(command: &str) -> bool {
    !command.contains(['|', '<', '>', '\'', '"', '$'])
        && command.split(' ').take(5).any(|word| listed(VIEWERS, word))
}

/// Whether the shell would ask for another line.
#[derive(Default)]
struct Unfinished<'a> {
    strings: Strings<'a>,
    open_blocks: usize,
    dangling: bool,
}

impl<'a> Unfinished<'a> {
    fn goes_on(&self) -> bool {
        self.strings.is_open() || self.open_blocks > 0 || self.dangling
    }

    fn read(&mut self, line: &Line<'a>) {
        let in_string = self.strings.inside(line);
        self.dangling = ["\\", "|", "&&"].iter().any(|end| line.content().ends_with(end));
        self.dangling &= !in_string || line.body.ends_with('\\');
        // Keywords inside quotes belong to another shell.
        let unquoted = line.body.split(['"', '\'']).step_by(2).filter(|_| !in_string);
        for command in unquoted.flat_map(|part| part.split([';', '|', '&'])) {
            let mut words =
                command.split_ascii_whitespace().skip_while(|it| listed("do then else", it));
            match words.next().unwrap_or("") {
                "if" | "for" | "while" | "until" | "case" | "{" => self.open_blocks += 1,
                "fi" | "done" | "esac" | "}" => {
                    self.open_blocks = self.open_blocks.saturating_sub(1)
                }
                name if name.ends_with("()") => self.open_blocks += 1,
                _ => {}
            }
        }
    }
}

/// The length of `> `, or of zsh's `heredoc> `, before a line that continues a command.
fn continuation(line: &Line<'_>) -> usize {
    let named = |name: &str| {
        name.is_empty() || listed("heredoc quote dquote pipe cmdand for if then while", name)
    };
    match line.body.split_once('>') {
        Some((name, "")) if named(name) => line.body.len(),
        Some((name, rest)) if named(name) && rest.starts_with(' ') => name.len() + 2,
        _ => 0,
    }
}

/// The length of the prompt that the line starts with.
fn prompt(line: &Line<'_>) -> Option<usize> {
    let mut rest = line.body.trim_start_matches(' ');
    if let Some((name, after)) = rest.strip_prefix('(').and_then(|it| it.split_once(") ")) {
        rest = if name.contains(' ') { rest } else { after };
    }
    let command = match rest.strip_prefix('➜') {
        Some(themed) => after_theme(themed),
        None => {
            let (at, sign) = rest.char_indices().take(120).find(|(_, c)| "$#%❯λ".contains(*c))?;
            let after = &rest[at + sign.len_utf8()..];
            is_location(&rest[..at], sign).then_some(())?;
            after.strip_prefix(' ').or(after.is_empty().then_some(after))?
        }
    };
    Some(line.body.len() - command.len())
}

/// What a shell shows before its sign: nothing, `user@host:~`, `[user@host dir]`, `/app `, `sh-5.1`.
fn is_location(shown: &str, sign: char) -> bool {
    let first = shown.split(' ').next().unwrap_or("");
    let words = shown.split_ascii_whitespace().count();
    let is_user =
        first.contains('@') && !first.starts_with('@') && !shown.contains(['=', '"', '\'']);
    let is_directory = first.starts_with(['/', '~']) && words == 1;
    let is_shell = ["bash-", "sh-", "ash-"].iter().any(|name| first.starts_with(name));
    match sign {
        _ if shown.is_empty() => sign != '#',
        // `/usr/bin/true # comment` is a command, and `/usr/src # make` is BusyBox's prompt.
        '#' if is_directory => {
            let is_place = ["/home/", "/var/", "/etc/", "/usr/src", "/mnt/", "~"]
                .iter()
                .any(|it| first.starts_with(it));
            (is_place || first.matches('/').count() == 1) && !first.contains('.')
        }
        '%' if first.starts_with('/') => false,
        _ => is_directory || (is_user && words <= 2) || (is_shell && !shown.contains(' ')),
    }
}

/// Oh My Zsh shows `➜  dir git:(main) ✗ `.
fn after_theme(themed: &str) -> &str {
    let skip_word = |text| str::split_once(text, ' ').map_or("", |(_, rest)| rest);
    let mut rest = themed.strip_prefix("  ").map_or(themed.trim_start(), skip_word);
    while rest.starts_with("git:(") || rest.starts_with('✗') {
        rest = skip_word(rest);
    }
    rest
}
