//! `[[ ... ]]`.

use std::ops::Range;

use super::parser::{Parser, Result, ends_word};
use super::tree::{Condition, Form, Part, PartKind, Quotes, Word};
use super::{Dialect, Error, Problem};
use crate::text::listed;

const BINARY: &str = "= == != =~ < > -eq -ne -lt -le -gt -ge -nt -ot -ef";
const UNARY: &str = "abcdefghknoprstuvwxzGLNORS";

impl<'a> Parser<'a> {
    pub(super) fn test(&mut self, opener: &Range<usize>) -> Result<Form> {
        let extglob = std::mem::replace(&mut self.extglob, true);
        let mut words: Vec<Word> = Vec::new();
        loop {
            self.skip_newlines()?;
            // To BusyBox it is a simple command, in which only `&&` and `||` are words.
            let ends: &[u8] = if self.dialect == Dialect::Bash { b";" } else { b";()" };
            if self.peek().is_none_or(|byte| ends.contains(&byte)) || self.keyword() == "]]" {
                break;
            }
            let is_pattern = self.dialect == Dialect::Bash
                && words.last().is_some_and(|word| self.written(word) == "=~");
            words.push(if is_pattern { self.regular_expression()? } else { self.test_word()? });
        }
        self.extglob = extglob;
        let mut at = 0;
        let condition = self.joined(false, &words, &mut at).filter(|_| at == words.len());
        let stray = words.get(at).map(|word| word.range.clone());
        let error =
            Error { range: stray.unwrap_or(self.unexpected().range), problem: Problem::Unexpected };
        self.close(opener, "]]")?;
        if condition.is_none() && self.dialect == Dialect::Bash {
            return Err(error);
        }
        Ok(Form::Test(words, condition))
    }

    fn written(&self, word: &Word) -> &'a str {
        &self.script[word.range.clone()]
    }

    fn test_word(&mut self) -> Result<Word> {
        let start = self.at;
        if let Some(word) = self.word()? {
            return Ok(word);
        }
        self.at += if self.eat("&&") || self.eat("||") { 0 } else { 1 };
        let part = Part { range: start..self.at, quotes: Quotes::None, kind: PartKind::Literal };
        Ok(Word { range: start..self.at, parts: vec![part] })
    }

    /// The conditions from `words[at]` that `&&` joins if `all`, or else `||`.
    fn joined(&mut self, all: bool, words: &[Word], at: &mut usize) -> Option<Condition> {
        let mut conditions = Vec::new();
        loop {
            conditions.push(if all {
                self.condition(words, at)
            } else {
                self.joined(true, words, at)
            }?);
            if words.get(*at).is_none_or(|word| self.written(word) != if all { "&&" } else { "||" })
            {
                return Some(Condition::Joined { all, conditions });
            }
            *at += 1;
        }
    }

    fn condition(&mut self, words: &[Word], at: &mut usize) -> Option<Condition> {
        let start = *at;
        let written = |index: usize| words.get(index).map_or("", |word| self.written(word));
        let (first, second) = (written(start), written(start + 1));
        let is_operand =
            |word: &str| word.len() > 2 || word.bytes().next().is_some_and(|byte| !ends_word(byte));
        if first != "!" && first != "(" {
            let is_unary =
                first.len() == 2 && first.starts_with('-') && UNARY.contains(&first[1..]);
            let is_binary = listed(BINARY, second);
            let length = if is_unary { 2 } else { 1 + 2 * usize::from(is_binary) };
            (is_operand(first) && is_operand(written(start + length - 1))).then_some(())?;
            *at += length;
            return Some(Condition::Words(start..*at));
        }
        *at += 1;
        self.descend().ok()?;
        let inner =
            if first == "!" { self.condition(words, at) } else { self.joined(false, words, at) };
        self.ascend();
        if first == "!" {
            return Some(Condition::Not(Box::new(inner?)));
        }
        words.get(*at).filter(|word| self.written(word) == ")")?;
        *at += 1;
        inner
    }

    /// After `=~`, brackets and bars belong to the word.
    fn regular_expression(&mut self) -> Result<Word> {
        let (start, mut parts, mut depth) = (self.at, Vec::new(), 0_usize);
        while let Some(byte) = self.peek() {
            match byte {
                b'(' => depth += 1,
                b')' if depth > 0 => depth -= 1,
                b'|' | b'<' | b'>' => {}
                _ if !ends_word(byte) => {
                    parts.extend(self.required_word_here()?.parts);
                    continue;
                }
                _ if depth == 0 => break,
                _ => {}
            }
            self.at += 1;
        }
        if self.at == start {
            return Err(self.unexpected());
        }
        Ok(Word { range: start..self.at, parts })
    }
}
