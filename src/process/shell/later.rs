//! The less common parts of the language, which the page downloads later.

use std::ops::Range;
use std::rc::Rc;

use super::braces::Atom;
use super::parameter::Found;
use super::{Shell, output};
use crate::deferred::later;
use crate::process::Process;
use crate::syntax::shell::tree::{Operation, Part, Statement, Word};
use crate::syntax::shell::{Dialect, Error, decode};
use crate::text::Text;

later! {
    get fn calculate(shell: &mut Shell<'_, '_>, parts: &[Part]) -> Option<i64> {
        shell.calculate(parts)
    }
    get fn expand_braces<'a>(shell: &mut Shell<'_, '_>, word: &'a Word) -> Option<Vec<Vec<Atom<'a>>>> {
        shell.expand_braces(word)
    }
    get fn transform(
        shell: &mut Shell<'_, '_>,
        found: Found,
        operation: &Operation,
        name: &str,
        range: &Range<usize>,
    ) -> Option<Found> {
        shell.transform(found, operation, name, range)
    }
    get fn uncommon_compound(shell: &mut Shell<'_, '_>, statement: &Statement) {
        shell.uncommon_compound(statement);
    }
    get fn uncommon_builtin(shell: &mut Shell<'_, '_>, argv: &[Text]) {
        shell.uncommon_builtin(argv);
    }
    get fn call(shell: &mut Shell<'_, '_>, source: &Rc<Text>, body: &Statement, process: &mut Process) {
        shell.call(source, body, process);
    }
    get fn ansi_c(inside: &Text, dialect: Dialect) -> Option<Text> {
        decode::ansi_c(inside, dialect)
    }
    get fn printf(format: &Text, values: &[Text]) -> Option<Text> {
        output::printf(format, values)
    }
    peek fn note_syntax_error(shell: &mut Shell<'_, '_>, error: &Error, script: &str) {
        shell.note_syntax_error(error, script);
    }
}
