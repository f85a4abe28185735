//! From a word's parts to chunks of text that know whether they were quoted.

use std::ops::Range;
use std::rc::Rc;

use super::braces::Atom;
use super::fields::{self, Chunk, Role};
use super::variables::Value;
use super::{Shell, later};
use crate::process::Link;
use crate::syntax::shell::feature;
use crate::syntax::shell::tree::{Chain, Form, Part, PartKind, Quotes, Word};
use crate::syntax::shell::{Dialect, decode, escape_for, name_length};
use crate::text::{Hole, Limit, Stage, Text, limits};

impl Shell<'_, '_> {
    /// The arguments that a word becomes.
    pub(super) fn fields(&mut self, word: &Word) -> Vec<Text> {
        if let [part @ Part { kind: PartKind::Literal, .. }] = &word.parts[..]
            && (part.quotes != Quotes::None
                || !self.written(&part.range).contains(['*', '?', '[', '{', '~']))
            && self.spend(1, &word.range)
        {
            return vec![self.literal(&part.range, part.quotes)];
        }
        let Some(alternatives) = self.brace_alternatives(word) else {
            return vec![Text::hole(self.unknown(&word.range).splitting())];
        };
        let mut fields = Vec::new();
        for atoms in alternatives {
            let mut chunks = Vec::new();
            for atom in atoms {
                match atom {
                    Atom::Part(part) => self.expand_part(part, Role::Bare, &mut chunks),
                    Atom::Bare(range) => {
                        chunks.push(Chunk::new(self.literal(&range, Quotes::None), Role::Bare))
                    }
                    Atom::Counted(text) => chunks.push(Chunk::new(text, Role::Quoted)),
                }
            }
            // bash treats an argument that looks like an assignment as one, for tildes.
            let written = self.written(&word.range);
            let assigns = self.is_native_bash()
                && name_length(written) > 0
                && written[name_length(written)..].starts_with('=');
            self.expand_tildes(&mut chunks, assigns);
            let splits = self.dialect != Dialect::Bash || !ends_in_bare_dollar(&chunks);
            if self.splits_erratically(&chunks, splits) {
                return vec![Text::hole(self.unknown(&word.range).splitting())];
            }
            // bash joins an unquoted `$@` as it would `$*`, then splits the result.
            for chunk in chunks.iter_mut().filter(|chunk| chunk.role == Role::Joint) {
                if self.dialect == Dialect::Bash && !self.joiner().as_str().trim().is_empty() {
                    *chunk = Chunk::new(self.joiner(), Role::Expanded);
                }
            }
            let globs = self.variables.option("-noglob") != Some(true);
            let separators = if splits { self.separators() } else { Some(String::new()) };
            fields.append(&mut fields::split(chunks, separators.as_deref(), globs));
        }
        let size = fields.iter().map(|field| 1 + field.len() / 64).sum();
        if self.spend(size, &word.range) {
            fields
        } else {
            vec![Text::hole(self.unknown(&word.range).splitting())]
        }
    }

    /// Whether the word holds a list in a place where this shell departs from the rules.
    fn splits_erratically(&self, chunks: &[Chunk], splits: bool) -> bool {
        let has_list = |quoted| chunks.iter().any(|chunk| chunk.role == Role::List(quoted));
        if self.dialect == Dialect::Bash {
            let is_mixed = |ifs: String| ifs.contains(is_blank) && !ifs.chars().all(is_blank);
            let is_padded = |chunk: &Chunk| {
                chunk.role == Role::Expanded && chunk.text.as_str().starts_with(is_blank)
            };
            return has_list(false)
                && (!splits
                    || (self.separators().is_some_and(is_mixed) && chunks.iter().any(is_padded)));
        }
        let separates = |chunk: &Chunk| {
            let cuts = |ifs: String| chunk.text.as_str().contains(|c| ifs.contains(c));
            chunk.role == Role::Joint
                || (chunk.role == Role::Expanded && self.separators().is_some_and(cuts))
        };
        has_list(true) && chunks.iter().any(separates)
    }

    /// The text of parts that are neither split nor globbed.
    pub(super) fn unsplit(&mut self, parts: &[Part]) -> Text {
        self.flatten(parts, false)
    }

    pub(super) fn assigned_text(&mut self, parts: &[Part]) -> Text {
        self.flatten(parts, true)
    }

    fn flatten(&mut self, parts: &[Part], assigns: bool) -> Text {
        let mut chunks = self.chunks(parts, Role::Bare);
        self.expand_tildes(&mut chunks, assigns);
        let text = fields::joined(&chunks);
        let range = parts
            .first()
            .zip(parts.last())
            .map_or(0..0, |(first, last)| first.range.start..last.range.end);
        let fits = text.len() <= limits::VALUE_BYTES.max(range.len())
            || self.exceeded(&range, Limit::ValueBytes);
        // Whether bash joins a list with a space or with `IFS` varies with the operator and the place.
        let is_list = chunks.iter().any(|chunk| matches!(chunk.role, Role::Joint | Role::Break));
        let varies = is_list && self.dialect == Dialect::Bash && self.joiner().as_str() != " ";
        if fits && !varies && self.spend(super::steps_to_copy(&text), &range) {
            text
        } else {
            Text::hole(self.unknown(&range))
        }
    }

    /// `bare` is the role of unquoted literal text.
    pub(super) fn chunks(&mut self, parts: &[Part], bare: Role) -> Vec<Chunk> {
        let mut chunks = Vec::new();
        parts.iter().for_each(|part| self.expand_part(part, bare, &mut chunks));
        chunks
    }

    fn may_go_on(&self, name: &Range<usize>, reference: &Range<usize>) -> bool {
        name.end == reference.end
            && self.source.hole_at(name.end).is_some_and(|hole| !hole.shell_quoted)
            && self.written(name).starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    }

    fn expand_part(&mut self, part: &Part, bare: Role, chunks: &mut Vec<Chunk>) {
        let Part { range, quotes, kind } = part;
        let role = if *quotes == Quotes::None { Role::Expanded } else { Role::Quoted };
        let mut known = None;
        match kind {
            PartKind::Literal => {
                let role = if *quotes == Quotes::None { bare } else { Role::Quoted };
                return chunks.push(Chunk::new(self.literal(range, *quotes), role));
            }
            PartKind::Escaped => {
                let escaped = range.start + 1..range.end;
                let text = match self.source.hole_at(escaped.start) {
                    Some(_) => self.literal(&escaped, *quotes),
                    None => in_quotes(
                        Text::decoded(self.written(&escaped), &self.source.slice(range.clone())),
                        *quotes,
                    ),
                };
                return chunks.push(Chunk::new(text, Role::Quoted));
            }
            PartKind::AnsiC => {
                known =
                    later::ansi_c(&self.source.slice(range.clone()).reparsed(true), self.dialect)
            }
            // What is pasted in straight after `$NAME` may be more of the name.
            PartKind::Parameter(parameter) if self.may_go_on(&parameter.name, range) => {}
            PartKind::Parameter(parameter) => {
                if self.nested(range, &mut |shell| {
                    shell.expand_parameter(parameter, range, role, chunks)
                }) {
                    return;
                }
            }
            PartKind::Substitution(list) => {
                if let Some(operator) = self.lone_input(list) {
                    self.has(&feature::READ_FILE, self.source.slice(operator), None);
                }
                self.substitute(&mut |shell| shell.list(list));
            }
            PartKind::Backquotes => {
                let inside = self.source.slice(range.start + 1..range.end - 1);
                let script = Rc::new(decode::backquoted(&inside, *quotes == Quotes::Double));
                self.substitute(&mut |shell| _ = shell.read(script.clone(), false));
            }
            PartKind::Arithmetic(parts) => {
                let mut value = None;
                self.nested(range, &mut |shell| value = later::calculate(shell, parts));
                known = value.map(|value| {
                    Text::decoded(&value.to_string(), &self.source.slice(range.clone()))
                });
            }
            PartKind::Unmodelled => {}
        }
        chunks.push(Chunk::new(known.unwrap_or_else(|| Text::hole(self.unknown(range))), role));
    }

    /// The `<` of `$(<file)`.
    fn lone_input(&self, list: &[Chain]) -> Option<Range<usize>> {
        let [chain] = list else { return None };
        let [pipeline] = &chain.pipelines[..] else { return None };
        let [statement] = &pipeline.statements[..] else { return None };
        let Form::Simple { assignments, arguments } = &statement.form else { return None };
        let [only] = &statement.redirections[..] else { return None };
        let is_lone = assignments.is_empty() && arguments.is_empty();
        (is_lone && self.written(&only.operator) == "<").then(|| only.operator.clone())
    }

    fn substitute(&mut self, walk: &mut dyn FnMut(&mut Self)) {
        let (link, status, redirects) =
            (self.link, self.status, std::mem::take(&mut self.redirects));
        self.link = Link::Substitution;
        let outer = std::mem::replace(&mut self.in_substitution, true);
        self.subshell(&mut |shell| {
            if shell.is_native_bash() && shell.variables.option("-inherit_errexit") == Some(false) {
                shell.switch("errexit", false);
            }
            walk(shell);
        });
        (self.in_substitution, self.substituted) = (outer, self.status);
        (self.link, self.status, self.redirects) = (link, status, redirects);
    }

    fn literal(&self, range: &Range<usize>, quotes: Quotes) -> Text {
        in_quotes(self.source.slice(range.clone()).reparsed(quotes != Quotes::None), quotes)
    }

    /// `IFS`, unless it is unknown.
    pub(super) fn separators(&self) -> Option<String> {
        match &self.variables.get("IFS").value {
            Value::Inherited | Value::Unset => Some(" \t\n".to_owned()),
            Value::Text(text) => text.known().map(str::to_owned),
            _ => None,
        }
    }

    /// A tilde counts at the start, and in an assignment also after the `=` or a `:`.
    pub(super) fn expand_tildes(&mut self, chunks: &mut Vec<Chunk>, assigns: bool) {
        if !chunks.iter().any(|chunk| chunk.role == Role::Bare && chunk.text.as_str().contains('~'))
        {
            return;
        }
        let count = chunks.len();
        for (index, chunk) in std::mem::take(chunks).into_iter().enumerate() {
            let (text, mut done) = (chunk.text.as_str(), 0);
            let equals = text.find('=').filter(|_| index == 0);
            for (at, _) in text.match_indices('~').filter(|_| chunk.role == Role::Bare) {
                let starts = (index, at) == (0, 0)
                    || (assigns && at > 0 && (text[..at].ends_with(':') || equals == Some(at - 1)));
                let user = text[at + 1..]
                    .bytes()
                    .take_while(|&byte| byte.is_ascii_alphanumeric() || b"_-+.".contains(&byte));
                let end = at + 1 + user.count();
                let ends = text[end..].starts_with('/')
                    || (assigns && text[end..].starts_with(':'))
                    || (end == text.len() && index + 1 == count);
                if starts && ends {
                    chunks.push(Chunk::new(chunk.text.slice(done..at), Role::Bare));
                    chunks.push(Chunk::new(self.home(chunk.text.slice(at..end)), Role::Quoted));
                    done = end;
                }
            }
            chunks.push(Chunk { text: chunk.text.slice(done..text.len()), ..chunk });
        }
    }

    /// The chunks of a pattern, in which only what was not quoted is special.
    pub(super) fn pattern_chunks(&mut self, parts: &[Part]) -> Vec<Chunk> {
        let mut chunks = self.chunks(parts, Role::Bare);
        self.expand_tildes(&mut chunks, false);
        chunks
    }

    fn home(&mut self, tilde: Text) -> Text {
        match (tilde.as_str(), &self.variables.get("HOME").value) {
            ("~", Value::Text(home)) => home.clone(),
            ("~", Value::Inherited) => {
                self.tracer.values.resolve(Hole::new(Stage::Environment, "HOME", tilde))
            }
            _ => Text::hole(super::runtime_hole(tilde)),
        }
    }
}

/// bash splits nothing in a word whose last dollar is only a dollar, such as `$name$`.
fn ends_in_bare_dollar(chunks: &[Chunk]) -> bool {
    let mut after_expansions = chunks.iter().rev().take_while(|chunk| chunk.role != Role::Expanded);
    after_expansions.any(|chunk| chunk.role == Role::Bare && chunk.text.as_str().contains('$'))
}

fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n')
}

fn in_quotes(text: Text, quotes: Quotes) -> Text {
    text.within(move |text| Some(escape_for(quotes, text)))
}
