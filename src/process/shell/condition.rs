//! `test`, `[` and `[[`, where the text decides them.

use std::ops::Range;

use super::{Shell, Status, both, fields};
use crate::process::Kind;
use crate::syntax::shell::tree::{Condition, Word};
use crate::syntax::shell::{Dialect, feature};
use crate::text::Text;

impl Shell<'_, '_> {
    pub(super) fn test(&mut self, argv: &[Text]) {
        let operands = match argv {
            [name, operands @ .., last] if name.as_str() == "[" && last.as_str() == "]" => operands,
            [name, operands @ ..] if name.as_str() == "test" => operands,
            _ => return,
        };
        let inner = operands.get(1..operands.len().saturating_sub(1)).unwrap_or_default();
        if let Some(equals) = inner.iter().find(|word| word.as_str() == "==")
            && !self.has(&feature::DOUBLE_EQUALS, equals.clone(), None)
        {
            self.status = operands.iter().all(|word| word.as_str() != "-o").then_some(false);
        } else if let Some(known) = operands.iter().map(Text::known).collect::<Option<Vec<_>>>() {
            self.status = decide(&known);
        }
    }

    pub(super) fn double_brackets(
        &mut self,
        range: &Range<usize>,
        words: &[Word],
        condition: Option<&Condition>,
    ) {
        let (slot, link) = (self.processes.len(), self.link);
        let mut operands: Vec<Text> =
            words.iter().map(|word| self.source.slice(word.range.clone())).collect();
        self.status = match condition {
            Some(condition) => self.holds(condition, words, &mut operands),
            None => {
                operands = words.iter().map(|word| self.unsplit(&word.parts)).collect();
                None
            }
        };
        let opener = self.source.slice(range.start..range.start + 2);
        let argv: Vec<Text> = [opener].into_iter().chain(operands).chain(["]]".into()]).collect();
        let ranges = vec![range.clone(); argv.len()];
        let mut process = self.process(argv, ranges, link);
        process.kind = Kind::Builtin;
        self.processes.insert(slot, process);
    }

    /// Expands the words that the shell gets to into `operands`.
    fn holds(&mut self, condition: &Condition, words: &[Word], operands: &mut [Text]) -> Status {
        match condition {
            Condition::Not(inner) => self.holds(inner, words, operands).map(|holds| !holds),
            // "Any" is "not all are false".
            Condition::Joined { all, conditions } => {
                let mut goes_on = Some(true);
                for each in conditions {
                    self.provided(goes_on, &mut |shell| {
                        let holds = shell.holds(each, words, operands);
                        goes_on = both(goes_on, holds.map(|holds| holds == *all));
                    });
                }
                goes_on.map(|reached_end| reached_end == *all)
            }
            Condition::Words(range) => {
                self.compare(&words[range.clone()], &mut operands[range.clone()])
            }
        }
    }

    fn compare(&mut self, words: &[Word], operands: &mut [Text]) -> Status {
        if let [left, operator, right] = words
            && let operator @ ("=" | "==" | "!=") = self.written(&operator.range)
        {
            let negated = operator == "!=";
            operands[0] = self.unsplit(&left.parts);
            let pattern = self.pattern_chunks(&right.parts);
            operands[2] = fields::joined(&pattern);
            // BusyBox first tries the pattern on file names, and then ignores its quotes.
            if self.dialect == Dialect::BusyBox
                && operands[2].as_str().contains(['*', '?', '[', '\\'])
            {
                return None;
            }
            return Some(self.matches_chunks(&operands[0], &pattern, true)? != negated);
        }
        for (word, operand) in words.iter().zip(&mut *operands) {
            *operand = self.unsplit(&word.parts);
        }
        decide(&operands.iter().map(Text::known).collect::<Option<Vec<_>>>()?)
    }
}

fn decide(operands: &[&str]) -> Status {
    // With a leading zero, shells disagree on the base.
    let number = |text: &str| text.parse::<i64>().ok().filter(|number| number.to_string() == text);
    let is_operator = |word: &&str| {
        word.starts_with(['-', '!', '(', ')', '=', '<', '>']) && number(word).is_none()
    };
    match *operands {
        [] => Some(false),
        [word] | ["-n", word] => Some(!word.is_empty()),
        ["-z", word] => Some(word.is_empty()),
        [left, "=" | "==", right] => Some(left == right),
        [left, "!=", right] => Some(left != right),
        [left, operator @ ("-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge"), right] => {
            let order = number(left)?.cmp(&number(right)?);
            let equal = order.is_eq() && operator.contains('e') && operator != "-ne";
            let less = order.is_lt() && operator.contains(['l', 'n']);
            Some(equal || less || (order.is_gt() && operator.contains(['g', 'n'])))
        }
        _ if operands.len() > 16 => None,
        _ => {
            let find = |joiner| operands.iter().position(|word| *word == joiner);
            let Some(at) = find("-o").or_else(|| find("-a")) else {
                return decide(operands.strip_prefix(&["!"])?).map(|status| !status);
            };
            // Shells read a long test differently where an operand looks like an operator.
            let sides = [&operands[..at], &operands[at + 1..]];
            let plain = |side: &&[&str]| {
                matches!(side, [.., last] if !is_operator(last))
                    && (side.len() == 2 || !is_operator(&side[0]))
            };
            let [left, right] = sides.map(|side| decide(side).filter(|_| plain(&side)));
            Some(if operands[at] == "-a" { left? & right? } else { left? | right? })
        }
    }
}
