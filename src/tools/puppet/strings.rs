//! Turning literals and values into text, and the slips that are made inside a string.

use std::ops::Range;
use std::rc::Rc;

use super::evaluate::Evaluator;
use super::functions::shellquote;
use super::value::{Data, Mark, Value};
use crate::command::{Fix, Variable};
use crate::rules::{
    host_string_escape, outer_layer_expands, variable_not_expanded, wrong_value_type,
};
use crate::syntax::puppet::{self, Heredoc, Kind, Literal, Node, Part, Style};
use crate::text::{Edit, Escape, Hole, Limit, Origin, Text};

/// How far back the variables of one expression are looked for.
const RECENT_VARIABLES: usize = 64;

impl<'a> Evaluator<'a, '_> {
    pub fn string(&mut self, literal: &'a Literal, range: &Range<usize>) -> Text {
        let affordable = self.spend(literal.body.len() / 8, range);
        let body =
            self.document.slice(literal.body.clone()).within_layer(&self.layer(literal, range));
        let local =
            |part: &Range<usize>| part.start - literal.body.start..part.end - literal.body.start;
        let (mut text, mut unset) = (Text::new(), Vec::new());
        for part in &literal.parts {
            match part {
                Part::Plain(part) => text.push_slice(&body, local(part)),
                Part::Escape(part, meaning) => {
                    text.push_decoded(&String::from_iter(*meaning), &body, local(part));
                    self.check_space_escape(part);
                }
                Part::UnknownEscape(part) => {
                    text.push_slice(&body, local(part));
                    self.unknown_escape(part);
                }
                Part::ShellExpansion(part) => {
                    text.push_slice(&body, local(part));
                    let error =
                        format!("Syntax error at '{}'", &self.source(part)[part.len() - 1..]);
                    self.meant_for_shell(
                        &body.slice(local(part)),
                        "is not valid there",
                        Some(error),
                    );
                }
                Part::Splice(part, node) => {
                    let fits = affordable && self.allows(Limit::ValueBytes, text.len(), range);
                    let written = body.slice(local(part));
                    self.splice = Some(part.clone());
                    let value = self.splice(node, written.clone(), fits);
                    let name = self.source(&node.range).trim_start_matches('$');
                    let is_variable = matches!(node.kind, Kind::Variable);
                    if is_variable && value.known().is_none() && self.binding(name).is_none() {
                        unset.push((node.range.clone(), written));
                    }
                    text.push(&value);
                }
            }
        }
        self.check_script_variables(&text, &unset);
        match &literal.style {
            Style::Single => self.check_unexpanded(&text, Some(range)),
            Style::Heredoc(heredoc) => {
                self.heredocs.insert(range.start, heredoc.lines.clone());
                if !heredoc.interpolates {
                    self.check_unexpanded(&text, None);
                }
            }
            Style::Double => {}
        }
        text
    }

    /// How to write into the literal.
    fn layer(&self, literal: &Literal, range: &Range<usize>) -> Escape {
        let heredoc = match &literal.style {
            Style::Single => return Rc::new(|text, _| Some(puppet::escape_single(text))),
            Style::Double => return Rc::new(|text, _| Some(puppet::escape_double(text))),
            Style::Heredoc(heredoc) => heredoc.clone(),
        };
        // `\$` needs a flag, which is added if it changes nothing else in the body.
        let body = self.source(&literal.body);
        let can_flag = heredoc.interpolates && !heredoc.reads_escape('$') && !body.contains("\\$");
        let flag = match heredoc.escapes {
            Some(_) if can_flag => self.document.insert(range.end - 1, "$"),
            None if can_flag && !body.contains("\\\\") => self.document.insert(range.end - 1, "/$"),
            _ => None,
        };
        Rc::new(move |text: &str, edits: &mut Vec<Edit>| match &flag {
            Some(flag) if text.contains('$') => {
                edits.extend(flag.iter().cloned());
                let escapes = Some(format!("{}$", heredoc.escapes.as_deref().unwrap_or_default()));
                Heredoc { escapes, ..heredoc.clone() }.escape(text)
            }
            _ => heredoc.escape(text),
        })
    }

    fn splice(&mut self, node: &'a Node, written: Text, fits: bool) -> Text {
        if matches!(node.kind, Kind::Variable)
            && let Some(text) = self.misplaced_variable(self.source(&node.range), &written)
        {
            return text;
        }
        let mut value = self.evaluate(node);
        if !fits {
            value.data = Data::unknown();
        }
        if value.is_unknown() {
            return self.unknown(&value, written);
        }
        self.check_spliced(&value, &written);
        let text = self.text(&value);
        // Writing the reference again would bring the holes inside it a second time.
        if matches!(node.kind, Kind::String(_)) || text.known().is_none() {
            return text;
        }
        let is_quoted =
            |origin: &Origin| matches!(origin, Origin::Filled(call) if call.shell_quoted);
        let shell_quoted = !text.is_empty() && text.origins().all(|(_, origin)| is_quoted(origin));
        let reference = self.hole(self.source(&node.range), written);
        self.reading.values.fill(Hole { shell_quoted, ..reference }, &text)
    }

    /// An item of an array. A word that a variable gives keeps its reference, so that a fix can
    /// write that again.
    pub fn item(&mut self, value: &Value) -> Text {
        let (text, source) = (self.text(value), self.source(&value.range));
        let is_variable = source
            .strip_prefix('$')
            .is_some_and(|name| puppet::name_length(name, false) == name.len());
        if !is_variable || !text.is_one_plain_word() {
            return text;
        }
        let reference = self.hole(source, self.document.slice(value.range.clone()));
        self.reading.values.fill(reference, &text)
    }

    /// The value as Puppet prints it.
    pub fn text(&mut self, value: &Value) -> Text {
        let spelled = |word: &str| Text::decoded(word, &self.document.slice(value.range.clone()));
        match &value.data {
            Data::String(text) | Data::Number(text) => text.clone(),
            Data::Undef => Text::new(),
            Data::Bool(truth) => spelled(if *truth { "true" } else { "false" }),
            Data::Sensitive(_) => spelled("Sensitive [value redacted]"),
            Data::Array(items) if !items.iter().any(Value::is_unknown) => {
                let items: Vec<Text> = items.iter().map(|item| self.text(item)).collect();
                Text::join(&["[".into(), Text::join(&items, ", "), "]".into()], "")
            }
            _ => self.unknown(value, self.document.slice(value.range.clone())),
        }
    }

    /// Has the Values panel offer what is missing at `range`: a variable, the variables that an
    /// expression waits for, or else the expression itself.
    fn mark_open(&mut self, hole: &Hole, range: &Range<usize>) {
        let is_expression = self.source(range).contains(['(', ' ', '?', '.']);
        let mut waited_for = Vec::new();
        if is_expression && self.reading.values.given(&hole.name).is_none() {
            let recent = self.open_variables.iter().rev().take(RECENT_VARIABLES).rev();
            let inside = recent.filter(|it| range.start <= it.start && it.end <= range.end);
            waited_for.extend(inside.cloned());
        }
        if waited_for.is_empty() {
            let variable = Variable::new(hole.name.clone(), hole.written.written(), None);
            self.trail.add(Mark::Open(Variable { is_expression, ..variable }));
        }
        for place in waited_for {
            let written = self.source(&place);
            let name = self.hole(written, Text::new()).name;
            self.trail.add(Mark::Open(Variable::new(name, written.to_owned(), None)));
        }
    }

    /// A hole for the value, or what the user has put in its place.
    fn unknown(&mut self, value: &Value, written: Text) -> Text {
        let unknown = match &value.data {
            Data::Unknown(unknown) => unknown.clone(),
            _ => Default::default(),
        };
        self.spend(written.len() / 8, &value.range);
        let named = unknown.name.as_ref().unwrap_or(&value.range);
        let hole = self.hole(self.source(named), written);
        let hole = Hole { shell_quoted: unknown.shell_quoted, ..hole };
        self.mark_open(&hole, named);
        match self.reading.values.given(&hole.name) {
            Some(given) if hole.shell_quoted => {
                Text::filled(hole, &shellquote(given).as_str().into())
            }
            Some(given) => Text::filled(hole, &given.into()),
            None if unknown.splits => Text::hole(hole.splitting()),
            None => Text::hole(hole),
        }
    }

    /// What becomes of `$1` and `$HOME`, which cannot be what the author meant Puppet to read.
    fn misplaced_variable(&mut self, variable: &str, written: &Text) -> Option<Text> {
        let name = variable.trim_start_matches('$');
        let is_number =
            name.bytes().all(|b| b.is_ascii_digit()) && (name == "0" || !name.starts_with('0'));
        if is_number && !self.matched {
            self.meant_for_shell(written, "is an unset match variable, so it vanishes", None);
            return Some(Text::new());
        }
        let legal = |part: &str| part.starts_with(|c: char| c.is_ascii_lowercase() || c == '_');
        if is_number || name.trim_start_matches(':').split("::").all(legal) && !name.contains('-') {
            return None;
        }
        let error = if variable.starts_with(|c: char| c.is_ascii_uppercase()) {
            format!("Evaluation Error: Resource type not found: {name}")
        } else {
            format!(
                "Illegal variable name, The given name '{name}' does not conform to the naming rule"
            )
        };
        self.meant_for_shell(written, "is not a name that it allows", Some(error));
        Some(written.clone())
    }

    fn meant_for_shell(&mut self, written: &Text, outcome: &str, error: Option<String>) {
        let message = format!(
            "Puppet reads `{}` before the shell does, and it {outcome}. Shell quotes do not hide it.",
            written.written()
        );
        let mut finding = outer_layer_expands::RULE
            .error(written.extent(), message)
            .proposing(escape_dollar(written));
        finding.tool_error = error;
        self.trail.add(Mark::Fault(finding));
    }

    fn double_backslash(&self, escape: &Range<usize>) -> Option<Fix> {
        Fix::new("double the backslash", [self.document.insert(escape.start, "\\")])
    }

    fn unknown_escape(&mut self, part: &Range<usize>) {
        let escape = self.source(part);
        let message = format!(
            "Puppet does not know the escape `{escape}`. It keeps both characters, and warns on every compile."
        );
        let finding = host_string_escape::RULE
            .warning(self.span(part), message)
            .printing(format!("Warning: Unrecognized escape sequence '{escape}'"));
        self.trail.add(Mark::Fault(finding.proposing(self.double_backslash(part))));
    }

    fn check_space_escape(&mut self, part: &Range<usize>) {
        if matches!(self.source(&(part.start..part.end + 1)), "\\s*" | "\\s+") {
            let message = "Puppet turns `\\s` into a space, so this pattern does not match a tab.";
            let note = host_string_escape::RULE.note(self.span(part), message);
            self.trail.add(Mark::Fault(note.proposing(self.double_backslash(part))));
        }
    }

    fn check_spliced(&mut self, value: &Value, written: &Text) {
        let (outcome, title, method) = match value.data {
            Data::Array(_) => {
                ("an array, which Puppet prints as `[a, b]`", "join its items", "join(' ')")
            }
            Data::Sensitive(_) => (
                "sensitive, so Puppet prints `Sensitive [value redacted]` in its place",
                "unwrap it",
                "unwrap",
            ),
            _ => return,
        };
        let span = written.extent();
        let code = self.source(&value.range).trim_start_matches('$');
        let braces = usize::from(written.as_str().starts_with("${"));
        let with =
            if braces == 1 { format!("{code}.{method}") } else { format!("${{{code}.{method}}}") };
        let finding = wrong_value_type::RULE
            .warning(span, format!("`{}` is {outcome}.", written.written()))
            .proposing(Fix::new(title, [self.document.replace(value.range.clone(), &with)]));
        self.trail.add(Mark::Fault(finding));
    }

    /// Finds Puppet's own variables in a string that expands none. `quotes` is a quoted string's range.
    fn check_unexpanded(&mut self, text: &Text, quotes: Option<&Range<usize>>) {
        let content = text.as_str();
        let references = content.match_indices('$').filter_map(|(at, _)| reference(content, at));
        let mut own = references.filter(|(_, name)| {
            name.contains("::") || self.binding(name).is_some() || *name == "facts"
        });
        let Some((range, name)) = own.next() else { return };
        let words: Vec<&str> = content.split([' ', '\t', '\n', ';', '(', '{', '\'', '"']).collect();
        let sets = |word: &&str| word.strip_prefix(name).is_some_and(|rest| rest.starts_with('='));
        let reads = words.iter().any(|word| matches!(*word, "for" | "read" | "my"));
        if words.iter().any(sets) || reads && (words.contains(&name) || words.contains(&"my")) {
            return;
        }
        let ranges: Vec<_> =
            [range.clone()].into_iter().chain(own.map(|(range, _)| range)).collect();
        let fix = quotes.and_then(|quotes| {
            Fix::new(
                "use double quotes",
                [self.document.replace(quotes.clone(), &interpolating(content, &ranges))],
            )
        });
        let place = if quotes.is_some() {
            "between single quotes"
        } else {
            "in a heredoc whose tag is not quoted"
        };
        let message = format!(
            "Puppet expands nothing {place}, so `${name}` is left to the shell, which has no such variable."
        );
        let finding = variable_not_expanded::RULE.warning(text.span_of(range), message);
        self.trail.add(Mark::Unexpanded(name.to_owned(), finding.proposing(fix)));
    }
}

/// The fix that leaves a reference to the shell. Its string's own layer escapes the dollar.
pub fn escape_dollar(written: &Text) -> Option<Fix> {
    let dollar = written.as_str().starts_with('$').then(|| written.replace(0..1, "$"))?;
    Fix::new("escape the dollar", [dollar])
}

/// The range and the name of the `$name` or `${name...}` at `at`.
fn reference(text: &str, at: usize) -> Option<(Range<usize>, &str)> {
    let braced = text[at + 1..].starts_with('{');
    let start = at + 1 + usize::from(braced);
    let name = &text[start..start + puppet::name_length(&text[start..], false)];
    let end = start + name.len();
    let close = text[end..].bytes().take(200).position(|byte| byte == b'}');
    let end =
        if braced { end + 1 + close.filter(|_| text[end..].starts_with(['}', '[']))? } else { end };
    (!name.is_empty()).then_some((at..end, name))
}

/// `text` between double quotes, with only the given references left for Puppet.
fn interpolating(text: &str, references: &[Range<usize>]) -> String {
    let (mut quoted, mut done) = ("\"".to_owned(), 0);
    for reference in references {
        let Some(before) = text.get(done..reference.start) else { continue };
        quoted.extend([&puppet::escape_double(before), &text[reference.clone()]]);
        done = reference.end;
    }
    quoted + &puppet::escape_double(&text[done..]) + "\""
}
