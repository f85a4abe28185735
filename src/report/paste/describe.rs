//! What `kubectl describe` prints about a container.

use std::ops::Range;

use super::lines::{Line, filled, holds, lines, outside_strings};
use super::logs::{json_array, spaced_words};
use super::{Peeling, later};
use crate::text::{Text, listed};

/// `Command:` and `Args:`, each followed by its words on lines of their own, with no quoting.
pub fn containers(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    let first = filled(string).next()?;
    let is_field =
        first.content().starts_with(|c: char| c.is_ascii_uppercase()) || first.entry().2.is_empty();
    (is_field && first.content().contains(':') && peeling.allows("kubernetes")).then_some(())?;
    (holds(string, "Command:") || holds(string, "Args:")).then_some(())?;
    later::described(text, peeling)
}

pub fn described(text: &Text, peeling: &mut Peeling<'_>) -> Option<Text> {
    let string = text.as_str();
    let mut containers: Vec<Described<'_>> = Vec::new();
    let mut name = None;
    for line in outside_strings(string) {
        if !listed("Command: Args:", line.content()) {
            let is_name =
                |key: &&str| !key.starts_with(char::is_uppercase) && line.entry().2.is_empty();
            name = line.key().filter(is_name).or(name);
            continue;
        }
        let words = words_under(string, &line)?;
        let is_args = line.content() == "Args:";
        match containers.last_mut().filter(|last| is_args && last.end == line.start) {
            Some(last) => last.words.extend(words.0),
            None => containers.push(Described { name, is_args, words: words.0, end: words.1 }),
        }
    }
    let start = containers.first()?.words.first()?.start;
    peeling.assume(
        text.span_of(start..containers[0].words.last()?.end),
        "`kubectl describe` prints a line break and a boundary between arguments alike. Each line \
         is read as one argument, and all lines after a shell's `-c` as its script. \
         `kubectl get -o yaml` is exact.",
    );
    peeling.aside("the rest of `kubectl describe`");
    peeling.rewritten = Some("kubernetes");
    let mut yaml = Text::from("containers:\n");
    for Described { name, is_args, words, .. } in containers {
        let key = if is_args { "args" } else { "command" };
        yaml.push_str(&format!("- name: \"{}\"\n  {key}: ", name.unwrap_or("container")));
        yaml.push(&json_array(&spaced_words(text, &words, "\n")));
    }
    Some(yaml)
}

struct Described<'a> {
    name: Option<&'a str>,
    /// It has no `Command:`, so the image's entrypoint comes first.
    is_args: bool,
    words: Vec<Range<usize>>,
    end: usize,
}

/// The lines indented under `heading`, and where they end. YAML items are not such lines.
fn words_under(string: &str, heading: &Line<'_>) -> Option<(Vec<Range<usize>>, usize)> {
    let rest = &string[heading.end..];
    let first = lines(rest).next().filter(|it| it.indent() > heading.indent() && !it.is_item())?;
    let (mut words, mut end) = (Vec::new(), heading.end);
    for line in lines(rest).take_while(|line| line.is_blank() || line.indent() >= first.indent()) {
        if !line.is_blank() {
            let start = heading.end + line.start;
            words.push(start + first.indent()..start + line.body.len());
        }
        end = heading.end + line.end;
    }
    Some((words, end))
}
