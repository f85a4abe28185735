//! What `$name` and `${name...}` expand to.

use std::ops::Range;

use super::Shell;
use super::fields::{Chunk, Role};
use super::pattern::Pattern;
use super::variables::Value;
use crate::syntax::shell::tree::{Operation, Parameter, Part};
use crate::syntax::shell::{Dialect, feature, is_name};
use crate::text::{Exposure, Hole, Stage, Text, limits};

/// These are set on any machine, so a default for them is never the answer.
const ALWAYS_SET: &str = "HOME PATH USER LOGNAME PWD SHELL PPID OPTIND HOSTNAME LINENO";
const ONLY_IN_BASH: &str = "EUID UID BASH BASH_SOURCE BASH_VERSION BASH_REMATCH BASHPID FUNCNAME OSTYPE PIPESTATUS SECONDS RANDOM";

/// A parameter's value before its operator applies.
enum Found {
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
        let result = match &parameter.operation {
            Operation::Value => found,
            Operation::Default { operator, colon, word } => {
                match self.is_missing(&name, &found, *operator, *colon) {
                    Some(missing) if missing != (*operator == b'+') => {
                        return self.take_operand(&name, *operator, word, role, chunks);
                    }
                    Some(_) if *operator == b'+' => Found::Unset,
                    Some(_) => found,
                    None => {
                        self.path(&mut |shell| _ = shell.unsplit(word));
                        if *operator == b'=' {
                            self.variables.set(&name, Value::Unknown);
                        }
                        Found::Unknown
                    }
                }
            }
            Operation::Bad => {
                let lacking = self
                    .incidents
                    .iter()
                    .rev()
                    .take(256)
                    .any(|seen| seen.span == self.source.span_of(range.clone()));
                if !lacking {
                    self.syntax_error(
                        range,
                        "this is no expansion that a shell knows".into(),
                        "Bad substitution".into(),
                    );
                }
                self.stop(&format!("`{}`", self.source.slice(range.clone()).written()));
                Found::Unknown
            }
            operation => self.transform(found, operation, &name, range).unwrap_or(Found::Unknown),
        };
        let spreads = name == "@"
            || parameter.index.as_ref().is_some_and(|index| self.written(&index.range) == "@");
        let unknown = self.unknown(range);
        let reference = Hole { name, ..unknown.clone() };
        match result {
            Found::Inherited(hole) => {
                chunks.push(Chunk::new(self.tracer.reading.resolve(hole), role))
            }
            Found::Unset if spreads => {}
            Found::Unset => chunks.push(Chunk::new(Text::new(), role)),
            Found::One(value) if self.spend(value.len() / 64, range) => {
                chunks.push(Chunk::new(Text::filled(reference, &value), role))
            }
            Found::Many(values, joined)
                if self.spend(values.iter().map(|value| 1 + value.len() / 64).sum(), range) =>
            {
                self.spread(&values, joined, role, chunks);
            }
            _ => chunks.push(Chunk::new(
                Text::hole(if spreads { unknown.splitting() } else { unknown }),
                role,
            )),
        }
    }

    fn spread(&self, values: &[Text], joined: bool, role: Role, chunks: &mut Vec<Chunk>) {
        let separators = self.separators().filter(|_| joined).unwrap_or_else(|| " ".to_owned());
        let separator = &separators[..separators.chars().next().map_or(0, char::len_utf8)];
        if joined && role == Role::Quoted {
            return chunks.push(Chunk::new(Text::join(values, separator), role));
        }
        for (index, value) in values.iter().enumerate() {
            chunks.extend((index > 0).then(|| Chunk::new(separator.into(), Role::Break)));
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
            Some(index) if !all => self.calculate(&index.parts),
            _ => Some(position.map_or(0, |position| position - 1)),
        };
        let elements = match &variable.value {
            Value::Text(text) => std::slice::from_ref(text),
            Value::Array(elements) => elements,
            Value::Unset => &[],
            Value::Inherited if name == "IFS" => return Found::One(" \t\n".into()),
            Value::Inherited if is_name(name) && parameter.index.is_none() => {
                return self.inherited(name, range);
            }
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
                self.number(elements.len(), range)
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

    fn inherited(&mut self, name: &str, range: &Range<usize>) -> Found {
        let written = self.source.slice(range.clone());
        let tested = self.written(range).contains([':', '-', '+']) || name == "BASH_VERSION";
        if !tested && ONLY_IN_BASH.split(' ').any(|special| special == name) {
            self.has(
                if name == "RANDOM" { &feature::RANDOM } else { &feature::VARIABLE },
                written.clone(),
                None,
            );
        }
        let hole = Hole::new(Stage::Environment, name, written);
        match self.tracer.reading.options.values.contains_key(name) {
            true => Found::One(self.tracer.reading.resolve(hole)),
            false => Found::Inherited(hole),
        }
    }

    fn number(&self, value: usize, range: &Range<usize>) -> Found {
        Found::One(Text::decoded(&value.to_string(), &self.source.slice(range.clone())))
    }

    /// Whether `${name-word}` and its kin count the parameter as unset.
    fn is_missing(&mut self, name: &str, found: &Found, operator: u8, colon: bool) -> Option<bool> {
        match found {
            // `${X:?}` has no answer for an unset name, so the name is simply what it expands to.
            Found::Inherited(_) if operator == b'?' => Some(false),
            Found::Inherited(hole) => {
                let set = ALWAYS_SET
                    .split(' ')
                    .chain(ONLY_IN_BASH.split(' '))
                    .any(|special| special == name);
                let assumed = !set && operator != b'+' && !self.variables.ran_unseen_code();
                self.tracer
                    .reading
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
            Found::Many(values, _) if values.is_empty() && !colon => {
                (self.dialect == Dialect::Bash).then_some(true)
            }
            Found::Many(values, _) => Some(colon && Text::join(values, " ").is_empty()),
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
            b'=' => {
                let value = self.unsplit(word);
                self.variables.set(name, Value::Text(value.clone()));
                chunks.push(Chunk::new(value, role));
            }
            _ => {
                let mut operand = self.chunks(word, Role::Bare);
                self.expand_tildes(&mut operand, false);
                chunks.push(Chunk::new(Text::new(), role));
                let splitting = |role| if role == Role::Bare { Role::Expanded } else { role };
                chunks.extend(
                    operand.into_iter().map(|chunk| Chunk::new(chunk.text, splitting(chunk.role))),
                );
            }
        }
    }

    fn transform(
        &mut self,
        found: Found,
        operation: &Operation,
        name: &str,
        range: &Range<usize>,
    ) -> Option<Found> {
        let (values, joined) = match found {
            Found::Inherited(hole) => (vec![self.tracer.reading.resolve(hole)], None),
            Found::Unknown => (vec![Text::hole(self.unknown(range))], None),
            Found::Unset => (vec![Text::new()], None),
            Found::One(value) => (vec![value], None),
            Found::Many(values, joined) => (values, Some(joined)),
        };
        // dash applies an operator to the arguments as one string, and bash to each.
        let listed = joined.is_some();
        if listed && (values.iter().any(splits) || self.dialect != Dialect::Bash) {
            return None;
        }
        let each = |change: &dyn Fn(&Text, &str) -> Option<Text>| {
            let changed = values
                .iter()
                .map(|value| change(value, value.known()?))
                .collect::<Option<Vec<_>>>()?;
            Some(joined.map_or_else(
                || Found::One(Text::join(&changed, "")),
                |joined| Found::Many(changed.clone(), joined),
            ))
        };
        let longest_value = values.iter().map(Text::len).max().unwrap_or(0);
        // Lengths and offsets count bytes or characters, by the shell and the locale.
        let ascii = |text: &str| text.is_ascii().then_some(text.len());
        match operation {
            Operation::Length if listed => Some(self.number(values.len(), range)),
            Operation::Length => Some(self.number(ascii(values[0].known()?)?, range)),
            Operation::Trim { suffix, longest, pattern } => {
                let pattern = self.affordable_pattern(pattern, longest_value, range)?;
                each(&|value, text| Some(value.slice(pattern.trim(text, *suffix, *longest)?)))
            }
            Operation::Replace { mode, pattern, with } => {
                let (pattern, with) =
                    (self.affordable_pattern(pattern, longest_value, range), self.unsplit(with));
                // In bash 5.2 an `&` stands for the match, and in older ones it does not.
                let plain = !with.as_str().contains(['&', '\\'])
                    && with.len().saturating_mul(longest_value) < limits::VALUE_BYTES;
                let pattern = pattern.filter(|_| plain)?;
                each(&|value, _| pattern.replace(value, *mode, &with))
            }
            Operation::Case { upper, all } => each(&|value, text| {
                let (head, tail) =
                    text.split_at(ascii(text)?.min(if *all { usize::MAX } else { 1 }));
                let head =
                    if *upper { head.to_ascii_uppercase() } else { head.to_ascii_lowercase() };
                Some(Text::decoded(&(head + tail), value))
            }),
            Operation::Slice { offset, length } => {
                let offset = self.calculate(offset);
                let length = length.as_ref().map(|length| self.calculate(length));
                let (offset, length) = (offset?, length.map_or(Some(i64::MAX), |length| length)?);
                let Some(joined) = joined else {
                    return each(&|value, text| {
                        Some(value.slice(window(offset, length, ascii(text)?)?))
                    });
                };
                // `${@:0}` begins with `$0`.
                let offset = if is_name(name) || offset < 0 {
                    offset
                } else {
                    offset.checked_sub(1).filter(|&at| at >= 0)?
                };
                let window = window(offset, length, values.len()).filter(|_| {
                    length >= 0 && offset >= -i64::try_from(values.len()).unwrap_or(0)
                })?;
                Some(Found::Many(values[window].to_vec(), joined))
            }
            _ => None,
        }
    }

    fn affordable_pattern(
        &mut self,
        parts: &[Part],
        subject: usize,
        range: &Range<usize>,
    ) -> Option<Pattern> {
        let pattern = Pattern::new(&self.chunks(parts, Role::Bare))?;
        self.spend(subject.saturating_mul(subject).saturating_mul(pattern.size()) / 4096, range)
            .then_some(pattern)
    }

    /// Whether `subject` matches the pattern, as in `case`.
    pub(super) fn matches(&mut self, subject: &Text, parts: &[Part]) -> Option<bool> {
        let pattern = Pattern::new(&self.chunks(parts, Role::Bare))?;
        if pattern.matches_anything() {
            return Some(true);
        }
        let range = parts.first().map_or(0..0, |part| part.range.clone());
        self.spend(subject.len().saturating_mul(pattern.size()) / 256, &range).then_some(())?;
        pattern.matches(subject.known()?)
    }
}

fn splits(word: &Text) -> bool {
    word.holes().any(|hole| hole.exposure == Exposure::Splits)
}

fn from_either_end(index: i64, length: usize) -> Option<usize> {
    let distance = usize::try_from(index.unsigned_abs()).unwrap_or(usize::MAX);
    if index < 0 { length.checked_sub(distance) } else { Some(distance) }
}

/// The range that `:offset:length` selects from `size` items.
fn window(offset: i64, length: i64, size: usize) -> Option<Range<usize>> {
    let start = from_either_end(offset, size).unwrap_or(size).min(size);
    let end = from_either_end(length, size)?;
    let end = if length < 0 { end } else { start.saturating_add(end).min(size) };
    (start <= end).then_some(start..end)
}
