//! A unit's environment, and `$NAME` and `${NAME}` in its commands.

use super::unit::{Unit, is_blank};
use super::{specifiers, words};
use crate::command::{Environment, Fix, Reading};
use crate::rules::{limit, outer_layer_expands, syntax_error};
use crate::syntax::shell::is_name;
use crate::text::{Hole, Map, Stage, Text, limits};

pub struct Variables {
    values: Map<String, Text>,
    /// An `EnvironmentFile=` may set any name, and wins.
    has_file: bool,
    /// The bytes that copies of values may still take.
    budget: usize,
}

impl Variables {
    pub fn of(unit: &Unit, reading: &mut Reading<'_>) -> Self {
        let mut values = Map::default();
        for setting in unit.settings.iter().filter(|setting| setting.key == "Environment") {
            if setting.value.is_empty() {
                values.clear();
            }
            let line = setting.value();
            let (mut follows, bare) = (None, !line.as_str().contains(['"', '\'']));
            for word in words::split(&line, false) {
                let span = line.span_of(word.range.clone());
                if word.unclosed.is_some() || !word.unknown_escapes.is_empty() {
                    let message = "systemd cannot read this quote or escape, so it ignores the rest of the line.";
                    reading.findings.push(
                        syntax_error::RULE
                            .warning(span, message)
                            .printing("Invalid syntax, ignoring"),
                    );
                    break;
                }
                let refused =
                    specifiers::check(&[&word.text]).filter(|finding| finding.tool_error.is_some());
                let text = specifiers::expand(&word.text, reading);
                match text.as_str().split_once('=').filter(|(name, _)| is_name(name)) {
                    _ if refused.is_some() => reading.findings.extend(refused),
                    Some((name, _)) => {
                        values.insert(name.to_owned(), text.slice(name.len() + 1..text.len()));
                        follows = Some(word.range.start);
                    }
                    None if text.hole_at(0).is_some() => {}
                    None => {
                        let Some(start) = follows.take() else { continue };
                        let quotes = [line.insert(start, "\""), line.insert(line.len(), "\"")];
                        let message = "A blank ends an assignment, so systemd drops this word from the value.";
                        let finding = syntax_error::RULE
                            .warning(span, message)
                            .printing("Invalid environment assignment, ignoring");
                        reading.findings.push(
                            finding.proposing(
                                Fix::new("quote the assignment", quotes).filter(|_| bare),
                            ),
                        );
                    }
                }
            }
        }
        Self {
            values,
            has_file: unit.last("EnvironmentFile").is_some(),
            budget: 8 * limits::VALUE_BYTES,
        }
    }

    fn spend(&mut self, bytes: usize) -> bool {
        self.budget = self.budget.saturating_sub(bytes + 64);
        self.budget > 0
    }

    /// A copy for one command. Past the budget it is left out, so its names read as unknown.
    pub fn environment(&mut self) -> Environment {
        let affordable =
            self.budget > 0 && self.spend(self.values.values().map(|value| value.len() + 64).sum());
        if affordable { self.values.clone().into_iter().collect() } else { Vec::new() }
    }

    /// The arguments that one word becomes when the command starts.
    pub fn expand(&mut self, word: &Text, reading: &mut Reading<'_>) -> Vec<Text> {
        let content = word.as_str();
        match content.strip_prefix('$').filter(|rest| !rest.starts_with(['{', '$'])) {
            Some(name) if is_name(name) || word.known().is_none() && !name.contains(is_blank) => {
                let value = self.value(name, word.clone(), Stage::Environment, reading);
                match value.only_hole() {
                    Some(hole) => vec![Text::hole(hole.clone().splitting())],
                    // Each of several words would be written back as the whole reference.
                    None if value.as_str().contains(is_blank) => {
                        let plain =
                            self.values.get(name).filter(|own| own.as_str() == value.as_str());
                        split_value(plain.unwrap_or(&value))
                    }
                    None => split_value(&value),
                }
            }
            Some(_) => {
                report_invalid(
                    word,
                    "takes all of this word for a variable's name, and drops it",
                    reading,
                );
                Vec::new()
            }
            None => vec![self.substitute(word, reading)],
        }
    }

    fn substitute(&mut self, word: &Text, reading: &mut Reading<'_>) -> Text {
        let content = word.as_str();
        // In a script, systemd pastes the value into text that a shell then reads.
        let stage = if content.contains(is_blank) { Stage::Tool } else { Stage::Environment };
        let (mut text, mut done, mut from) = (Text::new(), 0, 0);
        while let Some(at) = content[from..].find('$').map(|offset| from + offset) {
            from = at + 1;
            if content[from..].starts_with('$') {
                text.push_slice(word, done..at);
                text.push_decoded("$", word, at..at + 2);
                (done, from) = (at + 2, at + 2);
            } else if content[from..].starts_with('{') {
                let Some(length) = content[from..].find(['}', ':']) else { break };
                let name = &content[from + 1..from + length];
                from += length + 1;
                if content[..from].ends_with(':') {
                    continue;
                }
                text.push_slice(word, done..at);
                done = from;
                let written = word.slice(at..from);
                match is_name(name) || written.known().is_none() {
                    true => text.push(&self.value(name, written, stage, reading)),
                    false => report_invalid(
                        &written,
                        "takes this for a variable of its own, and puts nothing in its place",
                        reading,
                    ),
                }
            }
        }
        text.push_slice(word, done..word.len());
        text
    }

    fn value(
        &mut self,
        name: &str,
        written: Text,
        stage: Stage,
        reading: &mut Reading<'_>,
    ) -> Text {
        let (span, hole) = (written.span_of(0..written.len()), Hole::new(stage, name, written));
        let Some(length) = self.values.get(name).map(Text::len) else {
            return reading.resolve(hole);
        };
        if self.budget == 0 || !self.spend(length) {
            reading.findings.push(limit::exceeded(
                span,
                8 * limits::VALUE_BYTES,
                "bytes of expansion",
            ));
            return Text::hole(hole);
        }
        let assumption = Some("taken from Environment=, which an EnvironmentFile= overrides");
        match self.has_file.then(|| reading.ask(&hole, assumption)).flatten() {
            Some(given) => Text::filled(hole, &given.into()),
            None => Text::filled(hole, &self.values[name]),
        }
    }
}

fn report_invalid(written: &Text, outcome: &str, reading: &mut Reading<'_>) {
    let message = format!("systemd {outcome}. Quotes do not hide a dollar from it.");
    let finding = outer_layer_expands::RULE.error(written.span_of(0..written.len()), message);
    reading.findings.push(finding.proposing(escape_dollar(written)));
}

/// The fix that leaves a reference to the shell. The word's own layer doubles the dollar.
pub fn escape_dollar(written: &Text) -> Option<Fix> {
    Fix::new(
        "double the dollar",
        [written.as_str().starts_with('$').then(|| written.replace(0..1, "$"))?],
    )
}

/// Splits a value at blanks. Quotes group and vanish, and a backslash keeps the next character.
fn split_value(value: &Text) -> Vec<Text> {
    let (mut words, mut word): (Vec<Text>, Option<Text>) = (Vec::new(), None);
    let (mut open, mut escaped) = (None, false);
    for (at, c) in value.as_str().char_indices() {
        if open.is_none() && !escaped && is_blank(c) {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match c {
            '\\' if !escaped => {}
            '"' | '\'' if !escaped && open.is_none_or(|quote| quote == c) => {
                open = open.xor(Some(c))
            }
            _ => word.push(&value.slice(at..at + c.len_utf8()).reparsed(open.is_some())),
        }
        escaped = c == '\\' && !escaped;
    }
    words.extend(word);
    words
}
