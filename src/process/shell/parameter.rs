//! What `$name` and `${name...}` expand to.

use std::ops::Range;

use super::fields::{Chunk, Role};
use super::paths::Jump;
use super::variables::Value;
use super::{Shell, later, splits, steps_to_copy};
use crate::syntax::shell::tree::{Operation, Parameter, Part, PartKind};
use crate::syntax::shell::{Dialect, feature, is_name};
use crate::text::{Hole, Stage, Text, limits, listed};

/// These are set on any machine, so a default for them is never the answer.
const ALWAYS_SET: &str = "_ HOME PATH USER LOGNAME PWD SHELL PPID OPTIND HOSTNAME LINENO";
const ONLY_IN_BASH: &str = "EUID UID BASH BASH_SOURCE BASH_VERSION BASH_REMATCH BASHPID FUNCNAME OSTYPE PIPESTATUS SECONDS RANDOM";

/// A parameter's value before its operator applies.
pub(super) enum Found {
    /// The paste does not set it.
    Inherited(Hole),
    Unset,
    Unknown,
    One(Text),
    /// With whether `*` joins them.
    Many(Vec<Text>, bool),
}

impl Shell<'_, '_> {
    pub(super) fn expand_parameter(
        &mut self,
        parameter: &Parameter,
        range: &Range<usize>,
        role: Role,
        chunks: &mut Vec<Chunk>,
    ) {
        let name = self.written(&parameter.name).to_owned();
        let found = self.look_up(&name, parameter, range);
        let may_be_unset = match parameter.operation {
            Operation::Default { .. } | Operation::Bad => true,
            Operation::Length => parameter.index.is_some(),
            _ => false,
        };
        if matches!(found, Found::Unset)
            && !may_be_unset
            && self.variables.option("-nounset") == Some(true)
        {
            self.stop(&format!("the unset {}", self.quoted(range)));
        }
        // Some builds of dash have no `LINENO`.
        if name == "LINENO"
            && self.dialect == Dialect::Dash
            && !may_be_unset
            && self.variables.option("-nounset") != Some(false)
        {
            self.may_go(Jump::Exit);
        }
        // Whether an unknown result may take more than its own place in the word.
        let mut several = match parameter.operation {
            Operation::Indirect | Operation::Other => true,
            Operation::Replace { .. } => self.dialect == Dialect::BusyBox,
            _ => false,
        };
        let result = match &parameter.operation {
            Operation::Value => found,
            Operation::Default { operator, colon, word } => {
                let is_empty_list = matches!(&found, Found::Many(values, _) if values.is_empty());
                match self.is_missing(&name, &found, *operator, *colon, role) {
                    Some(missing) if missing != (*operator == b'+') => {
                        return self.take_operand(&name, *operator, word, role, chunks);
                    }
                    // Only in bash does an empty list stay no word at all.
                    Some(_) if is_empty_list && self.dialect == Dialect::Bash => found,
                    Some(_) if is_empty_list || *operator == b'+' => Found::One(Text::new()),
                    Some(_) => found,
                    None if *operator == b'?' => found,
                    None => {
                        let mut operand = Vec::new();
                        self.provided(None, &mut |shell| {
                            shell.take_operand(&name, *operator, word, role, &mut operand);
                        });
                        several = operand
                            .iter()
                            .any(|chunk| chunk.role == Role::Break || splits(&chunk.text));
                        Found::Unknown
                    }
                }
            }
            Operation::Indirect => self.indirect(found, parameter, range),
            Operation::Bad => self.bad_substitution(range),
            operation => {
                later::transform(self, found, operation, &name, range).unwrap_or(Found::Unknown)
            }
        };
        let spreads = name == "@"
            || parameter.index.as_ref().is_some_and(|index| self.written(&index.range) == "@");
        match result {
            Found::Inherited(hole) => {
                chunks.push(Chunk::new(self.tracer.values.resolve(hole), role))
            }
            Found::Unset if spreads => {}
            Found::Unset => chunks.push(Chunk::new(Text::new(), role)),
            Found::One(value) if self.spend(steps_to_copy(&value), range) => {
                let reference = Hole { name, ..self.unknown(range) };
                chunks.push(Chunk::new(filled(reference, &value), role))
            }
            Found::Many(values, joined)
                if self.spend(values.iter().map(|value| 1 + value.len() / 64).sum(), range) =>
            {
                self.spread(&values, joined, role, chunks);
            }
            _ => {
                let unknown = self.unknown(range);
                let hole = if spreads || several { unknown.splitting() } else { unknown };
                chunks.push(Chunk::new(Text::hole(hole), role));
            }
        }
    }

    /// `${!name}`, and the subscripts of an array.
    fn indirect(&mut self, found: Found, parameter: &Parameter, range: &Range<usize>) -> Found {
        match found {
            Found::One(name) if is_name(name.as_str()) && parameter.index.is_none() => {
                self.look_up(name.as_str(), parameter, range)
            }
            Found::Many(values, joined)
                if parameter.index.is_some() && !values.iter().any(splits) =>
            {
                Found::Many(
                    (0..values.len()).map(|index| self.number(index, range)).collect(),
                    joined,
                )
            }
            _ => Found::Unknown,
        }
    }

    fn bad_substitution(&mut self, range: &Range<usize>) -> Found {
        let span = self.source.span_of(range.clone());
        // Where it is bash's, that has been said.
        if !self.incidents.iter().rev().take(256).any(|seen| seen.span == span) {
            let message = "this is no expansion that a shell knows".into();
            let is_dash = self.dialect == Dialect::Dash;
            let printed = if is_dash { "Bad substitution" } else { "bad substitution" };
            self.syntax_error(range, message, printed.into());
        }
        self.fail(&self.quoted(range));
        Found::Unknown
    }

    /// The first character of `IFS`, which joins `$*`.
    pub(super) fn joiner(&self) -> Text {
        match self.separators() {
            Some(separators) => {
                separators[..separators.chars().next().map_or(0, char::len_utf8)].into()
            }
            None => Text::hole(super::runtime_hole("${IFS:0:1}".into())),
        }
    }

    fn spread(&self, values: &[Text], joined: bool, role: Role, chunks: &mut Vec<Chunk>) {
        let joiner = self.joiner();
        let between = match role {
            Role::Quoted if joined => Role::Quoted,
            Role::Quoted => Role::Break,
            _ => Role::Joint,
        };
        let joiner = if !joined && self.dialect == Dialect::Bash { " ".into() } else { joiner };
        chunks.push(Chunk::new(Text::new(), Role::List(role == Role::Quoted)));
        chunks.extend((values.is_empty() && joined).then(|| Chunk::new(Text::new(), role)));
        for (index, value) in values.iter().enumerate() {
            chunks.extend((index > 0).then(|| Chunk::new(joiner.clone(), between)));
            chunks.push(Chunk::new(value.clone(), role));
        }
    }

    fn look_up(&mut self, name: &str, parameter: &Parameter, range: &Range<usize>) -> Found {
        let position = name.parse::<i64>().ok().filter(|&position| position > 0);
        let is_argument = position.is_some() || matches!(name, "@" | "*" | "#");
        let variable = self.variables.get(if is_argument { "@" } else { name });
        let subscript = parameter.index.as_ref().map_or(name, |index| self.written(&index.range));
        let (all, joined) = (matches!(subscript, "@" | "*"), subscript == "*");
        let index = match &parameter.index {
            Some(index) if !all => later::calculate(self, &index.parts),
            _ => Some(position.map_or(0, |position| position - 1)),
        };
        let elements = match &variable.value {
            Value::Text(_) | Value::Array(_) | Value::Unset if self.is_volatile(name) => {
                return Found::Unknown;
            }
            Value::Text(text) => std::slice::from_ref(text),
            Value::Array(elements) => elements,
            Value::Unset => &[],
            Value::Inherited if name == "IFS" => return Found::One(" \t\n".into()),
            Value::Inherited if is_name(name) && parameter.index.is_none() => {
                return self.inherited(name, range);
            }
            Value::Inherited if position.is_some() => return self.script_argument(name, range),
            _ => return Found::Unknown,
        };
        if all {
            return Found::Many(elements.to_vec(), joined);
        }
        // Past a word that may split, positions are not known.
        let is_array = matches!(variable.value, Value::Array(_));
        let certain =
            elements.iter().position(|element| is_array && splits(element)).unwrap_or(usize::MAX);
        if name == "#" {
            return if certain == usize::MAX {
                Found::One(self.number(elements.len(), range))
            } else {
                Found::Unknown
            };
        }
        match index.and_then(|index| from_either_end(index, elements.len())) {
            Some(at) if at < certain && (certain == usize::MAX || index >= Some(0)) => {
                elements.get(at).cloned().map_or(Found::Unset, Found::One)
            }
            _ => Found::Unknown,
        }
    }

    /// `$1` of a script whose caller is not in the text.
    fn script_argument(&mut self, digits: &str, range: &Range<usize>) -> Found {
        let hole = Hole::new(Stage::Runtime, digits, self.source.slice(range.clone()));
        let hole = Hole { name: format!("${digits}"), ..hole };
        match self.tracer.values.ask(&hole, None) {
            Some(given) => Found::One(Text::filled(hole, &given.into())),
            None => Found::Unknown,
        }
    }

    fn inherited(&mut self, name: &str, range: &Range<usize>) -> Found {
        let written = self.source.slice(range.clone());
        let tested = self.written(range).contains([':', '-', '+']) || name == "BASH_VERSION";
        if !tested && listed(ONLY_IN_BASH, name) {
            self.has(
                if name == "RANDOM" { &feature::RANDOM } else { &feature::VARIABLE },
                written.clone(),
                None,
            );
        }
        let hole = Hole::new(Stage::Environment, name, written);
        if self.tracer.values.in_environment(name).is_some() {
            Found::One(self.tracer.values.resolve(hole))
        } else {
            Found::Inherited(hole)
        }
    }

    pub(super) fn number(&self, value: usize, range: &Range<usize>) -> Text {
        Text::decoded(&value.to_string(), &self.source.slice(range.clone()))
    }

    /// Whether `${name-word}` and its kin count the parameter as unset.
    fn is_missing(
        &mut self,
        name: &str,
        found: &Found,
        operator: u8,
        colon: bool,
        role: Role,
    ) -> Option<bool> {
        match found {
            // `${X:?}` has no answer for an unset name, so the name is simply what it expands to.
            Found::Inherited(_) if operator == b'?' => Some(false),
            Found::Inherited(hole) => {
                let set = listed(ALWAYS_SET, name) || listed(ONLY_IN_BASH, name);
                let assumed = !set && operator != b'+' && !self.variables.ran_unseen_code();
                self.tracer
                    .values
                    .ask(hole, assumed.then_some("taken as unset, so the default is shown"));
                assumed.then_some(true)
            }
            Found::Unset => Some(true),
            Found::Unknown => None,
            Found::One(value)
                if value.known().is_none()
                    && value.as_str().chars().count() == value.holes().count() =>
            {
                (!colon).then_some(false)
            }
            Found::One(value) => Some(colon && value.is_empty()),
            Found::Many(values, _) if values.iter().any(|value| value.known().is_none()) => None,
            Found::Many(values, _) if !colon => {
                Some(values.is_empty() && self.dialect == Dialect::Bash)
            }
            // bash answers by where the expansion stands.
            Found::Many(values, _)
                if role != Role::Quoted
                    && !values.is_empty()
                    && values.iter().all(Text::is_empty) =>
            {
                None
            }
            Found::Many(values, joined) => {
                let as_one = (*joined && role == Role::Quoted) || self.dialect != Dialect::Bash;
                let joiner = if as_one { self.joiner() } else { " ".into() };
                Some(Text::join(values, joiner.known()?).is_empty())
            }
        }
    }

    fn take_operand(
        &mut self,
        name: &str,
        operator: u8,
        word: &[Part],
        role: Role,
        chunks: &mut Vec<Chunk>,
    ) {
        match operator {
            b'?' => self.stop(&format!("`${{{name}?}}`")),
            b'=' if !is_name(name) => self.fail(&format!("`${{{name}=}}`")),
            b'=' => {
                let value = self.unsplit(word);
                self.store(name, Value::Text(value.clone()));
                // Whether a list stays several words here varies.
                let list = word.iter().find(|part| self.written(&part.range).contains('@'));
                let list = list.filter(|part| matches!(part.kind, PartKind::Parameter(_)));
                let unknown = list.map(|part| Text::hole(self.unknown(&part.range).splitting()));
                chunks.push(Chunk::new(unknown.unwrap_or(value), role));
            }
            _ => {
                let operand = self.pattern_chunks(word);
                chunks.push(Chunk::new(Text::new(), role));
                let splitting = |role| if role == Role::Bare { Role::Expanded } else { role };
                chunks.extend(
                    operand.into_iter().map(|chunk| Chunk::new(chunk.text, splitting(chunk.role))),
                );
            }
        }
    }
}

/// A variable that is added to again and again must not carry all of its history along.
fn filled(reference: Hole, value: &Text) -> Text {
    match value.lightened(limits::SHELL_VALUE_PIECES) {
        Some(value) => Text::filled(reference, &value),
        None => Text::hole(reference),
    }
}

pub(super) fn from_either_end(index: i64, length: usize) -> Option<usize> {
    let distance = usize::try_from(index.unsigned_abs()).unwrap_or(usize::MAX);
    if index < 0 { length.checked_sub(distance) } else { Some(distance) }
}
