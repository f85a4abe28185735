//! `test`, `[` and `[[`, where the text decides them.

use std::ops::Range;

use super::{Shell, Status};
use crate::process::Kind;
use crate::syntax::shell::feature;
use crate::syntax::shell::tree::Word;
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
            self.status = Some(false);
        } else if let Some(known) = operands.iter().map(Text::known).collect::<Option<Vec<_>>>() {
            self.status = decide(&known);
        }
    }

    pub(super) fn double_brackets(&mut self, range: &Range<usize>, words: &[Word]) {
        let (slot, link) = (self.processes.len(), self.link);
        let operands: Vec<Text> = words.iter().map(|word| self.unsplit(&word.parts)).collect();
        // Operators are told by how they are written, not by what a word expands to.
        let written: Vec<&str> = words.iter().map(|word| self.written(&word.range)).collect();
        let pure = self.processes.len() == slot;
        let known = operands.iter().map(Text::known).collect::<Option<Vec<_>>>();
        self.status = match (&written[..], known) {
            ([_, operator @ ("=" | "==" | "!="), _], _) if pure => {
                let negated = *operator == "!=";
                self.matches(&operands[0], &words[2].parts).map(|matches| matches != negated)
            }
            (
                [_] | ["-n" | "-z", _] | [_, "-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge", _],
                Some(known),
            ) => decide(&known),
            _ => None,
        };
        let opener = self.source.slice(range.start..range.start + 2);
        let argv: Vec<Text> = [opener].into_iter().chain(operands).chain(["]]".into()]).collect();
        let ranges = vec![range.clone(); argv.len()];
        let mut process = self.process(argv, ranges, link);
        process.kind = Kind::Builtin;
        self.processes.insert(slot, process);
    }
}

fn decide(operands: &[&str]) -> Status {
    // With a leading zero, shells disagree on the base.
    let number =
        |text: &str| text.parse::<i64>().ok().filter(|_| text == "0" || !text.starts_with('0'));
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
        ["!", ref rest @ ..]
            if rest.len() <= 3 && !rest.contains(&"-a") && !rest.contains(&"-o") =>
        {
            decide(rest).map(|status| !status)
        }
        _ => None,
    }
}
