//! The functions that commands are commonly built with. Any other gives an unknown value.

use std::mem::take;
use std::ops::Range;

use super::catalogue::settings_in;
use super::evaluate::{Evaluator, splits};
use super::scopes::Binding;
use super::value::{Data, Traced, Unknown, Value};
use crate::command::OpenLoop;
use crate::rules::not_modelled;
use crate::syntax::puppet::{Call, Definition, Parameter};
use crate::text::{Hole, Limit, Set, Text};

impl<'a> Evaluator<'a, '_> {
    pub fn call(&mut self, call: &'a Call, receiver: Option<Value>, range: &Range<usize>) -> Data {
        // A receiver's trail is the one in hand, and its chain decides whether to keep it.
        let outer = receiver.is_none().then(|| take(&mut self.trail));
        let mut arguments: Vec<Value> = receiver.into_iter().collect();
        arguments.extend(self.all(&call.arguments));
        let name = self.source(&call.name).trim_start_matches(':').trim_start_matches("stdlib::");
        let result = match &call.lambda {
            Some(lambda) => self.iterate(name, &arguments, lambda),
            None => self.function(name, &arguments, range),
        };
        let result = result.unwrap_or_else(Data::unknown);
        if let Some(outer) = outer {
            self.resume(outer, &result);
        }
        result
    }

    fn function(&mut self, name: &str, arguments: &[Value], range: &Range<usize>) -> Option<Data> {
        let all = Data::Array(arguments.to_vec()).at(range.clone());
        Some(match (name, arguments) {
            ("include" | "require" | "contain", _) => {
                for class in all.flattened().into_iter().filter_map(Value::known) {
                    self.include(class, &[]);
                }
                Data::Undef
            }
            ("ensure_resource" | "create_resources", [type_name, rest @ ..]) => {
                self.declare_from_data(name, type_name.known()?, rest, range)?
            }
            ("lookup" | "hiera", [key, ..]) if key.known().is_some() => {
                Data::Unknown(Unknown { name: Some(key.range.clone()), ..Unknown::default() })
            }
            ("Sensitive", [value]) => Data::Sensitive(Box::new(value.clone())),
            ("unwrap", [value]) => value.unwrapped().data.clone(),
            ("flatten", _) => Data::Array(all.flattened().into_iter().cloned().collect()),
            ("concat", [_, ..]) if arguments.iter().all(Value::is_array) => {
                Data::Array(arguments.iter().flat_map(Value::items).cloned().collect())
            }
            ("join", [list, separator @ ..]) if list.is_array() => {
                let separator = separator.first().map_or(Some(Text::new()), |s| self.scalar(s))?;
                Data::String(self.joined(&list.flattened(), &separator, range)?)
            }
            ("shellquote" | "shell_escape" | "shell_join", [one]) if one.is_unknown() => {
                let splits = name == "shell_join";
                let name = match &one.data {
                    Data::Unknown(Unknown { shell_quoted: true, .. }) => return None,
                    Data::Unknown(Unknown { name: Some(name), .. }) => name,
                    _ => &one.range,
                };
                Data::Unknown(Unknown { name: Some(name.clone()), shell_quoted: true, splits })
            }
            ("shellquote" | "shell_escape" | "shell_join", _) => {
                self.quoted(&all.flattened(), name == "shellquote", range)?
            }
            ("sprintf", [format, values @ ..]) => Data::String(self.formatted(format, values)?),
            ("split", [value, separator]) => split(value, separator.known()?)?,
            (_, [Value { data: Data::String(text), .. }]) => Data::String(transformed(name, text)?),
            _ => return None,
        })
    }

    fn declare_from_data(
        &mut self,
        function: &str,
        type_name: &str,
        arguments: &[Value],
        range: &Range<usize>,
    ) -> Option<Data> {
        let trail = self.trail.clone();
        let titles = |value: &Value| Traced { value: value.clone(), trail: trail.clone() };
        let last = arguments.get(1).map_or(Some(Vec::new()), |hash| settings_in(hash, &trail));
        match (function, &arguments.first()?.data, last) {
            ("ensure_resource", _, Some(settings)) => {
                self.declare(type_name, &titles(&arguments[0]), &settings, range, false);
            }
            ("create_resources", Data::Hash(entries), Some(shared)) => {
                for pair in entries.chunks_exact(2) {
                    let settings = [settings_in(&pair[1], &trail)?, shared.clone()].concat();
                    let range = pair[0].range.start..pair[1].range.end.max(pair[0].range.end);
                    self.declare(type_name, &titles(&pair[0]), &settings, &range, false);
                }
            }
            _ if type_name == "exec" => {
                let message = "These `exec` resources come from data that is not in the paste, so they are not read.";
                self.reading.report(not_modelled::RULE.note(self.span(range), message));
            }
            _ => {}
        }
        None
    }

    /// Unrolls `each` and `map` over known items. Any other lambda is read once, knowing nothing.
    fn iterate(&mut self, name: &str, arguments: &[Value], lambda: &'a Definition) -> Option<Data> {
        let turns = turns(name, arguments, lambda.parameters.len()).filter(|turns| {
            self.allows(Limit::LoopTurns, turns.len(), &lambda.name)
                && !turns.is_empty()
                && !self.reading.budget.is_spent()
        });
        let (trail, mut results) = (self.trail.clone(), Vec::new());
        let declared = self.catalogue.execs.len();
        for turn in turns.as_deref().unwrap_or(&[Vec::new()]) {
            let argument = |position: usize, _: &str| {
                let given = |value: &Value| Traced { value: value.clone(), trail: trail.clone() };
                Some(turn.get(position).map(given).map_or(Binding::Open, Binding::Set))
            };
            let outer = self.enter(self.scope, self.scope);
            self.scopes[self.scope].is_repeated = true;
            let result = self.apply(lambda, &argument, true);
            self.scope = outer;
            results.push(result.at(lambda.body.last().map_or(0..0, |last| last.range.clone())));
            if self.reading.budget.is_spent() {
                return None;
            }
        }
        if turns.is_none() && self.catalogue.execs.len() > declared {
            let open = self.open_loop(name, arguments, lambda);
            let starts: Set<usize> =
                self.catalogue.execs[declared..].iter().map(|exec| exec.range.start).collect();
            for start in starts {
                self.catalogue.open_loops.entry(start).or_default().push(open.clone());
            }
        }
        // One expression stands for each turn's result, so an unknown one has no name of its own.
        let known = turns.is_some() && !results.iter().any(Value::is_unknown);
        (name == "map" && known).then_some(Data::Array(results))
    }

    /// Two parameters take a hash's key and value, or an array's index and item.
    fn open_loop(
        &mut self,
        name: &str,
        arguments: &[Value],
        lambda: &Definition,
    ) -> Option<OpenLoop> {
        let ("each", [list]) = (name, arguments) else { return None };
        let source = self.source(&list.range);
        let named = |it: &Parameter| self.source(&it.name).trim_start_matches('$').to_owned();
        let declared = self.catalogue.type_of(source, self.document.as_str()).unwrap_or_default();
        let is_array = declared.trim_start_matches("Optional[").starts_with("Array");
        let (key, item) = match &lambda.parameters[..] {
            [item] => (None, named(item)),
            [key, value] if !is_array => (Some(named(key)), named(value)),
            _ => return None,
        };
        // A whole expression would make a name that nobody could use.
        let name = if source.contains(['(', '{']) { "loop_items" } else { source };
        let list = self.hole(name, self.document.slice(list.range.clone()));
        Some(OpenLoop { item: vec![item], key, list })
    }

    /// The text of a value that is no collection.
    fn scalar(&mut self, value: &Value) -> Option<Text> {
        (!matches!(value.data, Data::Array(_) | Data::Hash(_))).then(|| self.text(value))
    }

    fn joined(&mut self, items: &[&Value], separator: &Text, range: &Range<usize>) -> Option<Text> {
        let may_be_several = separator.as_str() != " " && items.iter().copied().any(splits);
        if may_be_several || !self.spend(items.len() * (separator.len() / 8), range) {
            return None;
        }
        separator.between(&items.iter().map(|item| self.scalar(item)).collect::<Option<Vec<_>>>()?)
    }

    fn formatted(&mut self, format: &Value, values: &[Value]) -> Option<Text> {
        let Data::String(format) = &format.data else { return None };
        let mut values = values.iter();
        format.format(&mut |width, letter| match (width, letter) {
            ("", b's') => self.scalar(values.next()?),
            _ => None,
        })
    }

    /// `shellquote` chooses quotes. stdlib's functions use backslashes.
    fn quoted(
        &mut self,
        words: &[&Value],
        with_quotes: bool,
        range: &Range<usize>,
    ) -> Option<Data> {
        let mut quoted = Vec::new();
        for word in words {
            let text = self.scalar(word)?;
            let spell = if with_quotes { shellquote } else { shell_escape };
            quoted.push(match text.known() {
                Some(known) => Text::decoded(&spell(known), &text).within(|_| None),
                None if word.is_unknown() && !splits(word) => {
                    Text::hole(Hole { shell_quoted: true, ..text.only_hole()?.clone() })
                }
                None => return None,
            });
        }
        let written = self.document.slice(range.clone());
        let call = Hole { shell_quoted: true, ..self.hole(self.source(range), written) };
        let line = Text::join(&quoted, " ");
        Some(Data::String(if line.known().is_some() { Text::filled(call, &line) } else { line }))
    }
}

/// The lambda's arguments on each turn.
fn turns(name: &str, arguments: &[Value], parameters: usize) -> Option<Vec<Vec<Value>>> {
    match (name, arguments) {
        ("with", _) => Some(vec![arguments.to_vec()]),
        ("each" | "map", [Value { data: Data::Array(items), .. }]) if !items.iter().any(splits) => {
            let turn = |(position, item): (usize, &Value)| {
                let number = Data::Number(position.to_string().as_str().into());
                let position = (parameters == 2).then(|| number.at(item.range.clone()));
                position.into_iter().chain([item.clone()]).collect()
            };
            Some(items.iter().enumerate().map(turn).collect())
        }
        ("each" | "map", [Value { data: Data::Hash(entries), .. }]) if parameters == 2 => {
            Some(entries.chunks_exact(2).map(<[Value]>::to_vec).collect())
        }
        _ => None,
    }
}

fn transformed(name: &str, text: &Text) -> Option<Text> {
    let known = text.known()?;
    Some(match name {
        "String" => text.clone(),
        "strip" => text.trim_matches(|c| matches!(c, ' ' | '\t'..='\r')),
        "chomp" => {
            let line = known.strip_suffix('\n').unwrap_or(known);
            text.slice(0..line.strip_suffix('\r').unwrap_or(line).len())
        }
        "upcase" if known.is_ascii() => Text::decoded(&known.to_ascii_uppercase(), text),
        "downcase" if known.is_ascii() => Text::decoded(&known.to_ascii_lowercase(), text),
        _ => return None,
    })
}

/// The separator is a regular expression, so only a plain character is followed.
fn split(value: &Value, separator: &str) -> Option<Data> {
    let (Data::String(text), Some(known), " " | "," | ":" | ";" | "/" | "\n") =
        (&value.data, value.known(), separator)
    else {
        return None;
    };
    let kept = text.slice(0..known.trim_end_matches(separator).len());
    let fields = if kept.is_empty() { Vec::new() } else { kept.split(separator) };
    Some(Data::Array(
        fields.into_iter().map(|field| Data::String(field).at(value.range.clone())).collect(),
    ))
}

pub fn shellquote(word: &str) -> String {
    const EXPANDED: [char; 5] = ['!', '"', '`', '$', '\\'];
    let safe = |c: char| c.is_ascii_alphanumeric() || "@%_+=:,./-".contains(c);
    if !word.is_empty() && word.chars().all(safe) {
        word.to_owned()
    } else if word.contains(EXPANDED) && !word.contains('\'') {
        format!("'{word}'")
    } else {
        format!("\"{}\"", backslashed(word, &|c| EXPANDED.contains(&c)))
    }
}

fn shell_escape(word: &str) -> String {
    let special = |c: char| !c.is_ascii_alphanumeric() && !"_-.,:+/@\n".contains(c);
    if word.is_empty() {
        "''".to_owned()
    } else {
        backslashed(word, &special).replace('\n', "'\n'")
    }
}

fn backslashed(word: &str, special: &dyn Fn(char) -> bool) -> String {
    word.chars().flat_map(|c| special(c).then_some('\\').into_iter().chain([c])).collect()
}
