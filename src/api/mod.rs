//! All that a front end may know of the engine. It turns the engine's shared, single-threaded
//! structures into plain data, and decides whatever two front ends must not decide differently.

mod analysis;
mod comparison;
mod conversion;
mod equivalent;
pub mod files;
mod finding;
mod formats;
mod hosts;
mod ignores;
mod json;
mod later;
mod owners;
#[doc(hidden)]
pub mod parts;
mod report;
mod rules;
mod trace;
mod unit;
mod word;

use std::fmt;

pub use analysis::{Analysis, Reader};
pub use comparison::{Comparison, Sameness};
pub use conversion::Converted;
pub use equivalent::{Equivalent, Verdict};
pub use finding::{Finding, Fix};
pub use formats::{Format, Target, highlight};
pub use hosts::Hosts;
pub use json::{argv_to_json, to_json};
pub use report::{Argument, Command, Heading, Report, Turn, Variable};
pub use rules::{Rule, rules};
pub use trace::{Extent, Joint, Layer, Process, Redirect, Role, Script, Trace};
pub use unit::Unit;
pub use word::{Part, Unknown, Word};

pub use crate::command::{Options, Place, Severity, System, Version, Versions};
pub use crate::report::{Engine, Selection, Source};
pub use crate::syntax::Language;
pub use crate::syntax::highlight::Token;
pub use crate::syntax::shell::Dialect;
pub use crate::text::{Edit, Lines, Span, apply};

/// Limits on the size of an input.
pub mod limits {
    pub use crate::text::limits::{COMMANDS, INPUT_BYTES, VALUE_BYTES};
}

/// Why there is no answer at all. A fault in the input is a [`Finding`] instead.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No format or variant has this id.
    UnknownFormat(String),
    /// The input is past one of the [`limits`]. The sentence says which.
    Limit(String),
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownFormat(id) => write!(formatter, "no format has the id {id:?}"),
            Self::Limit(sentence) => formatter.write_str(sentence),
        }
    }
}

impl std::error::Error for Error {}

/// What each command in `input` runs, and what is wrong.
pub fn analyze(input: &str, options: &Options) -> Result<Report, Error> {
    Ok(read(input, options)?.report())
}

/// Each unit in `input`, in order, as `to` writes it. That is a format's id, or
/// `format/variant`. No fix is applied first.
pub fn convert(input: &str, to: &str, options: &Options) -> Result<Vec<Equivalent>, Error> {
    let target = Target::from_id(to).ok_or_else(|| Error::UnknownFormat(to.to_owned()))?;
    let analysis = read(input, options)?;
    let convert = |unit: &Unit| analysis.equivalent(Selection::Unit(unit.main), target, false);
    Ok(analysis.units().iter().filter_map(convert).collect())
}

/// Whether two inputs run the same. The format of each is detected, unless `options` names one.
pub fn compare(first: &str, second: &str, options: &Options) -> Result<Comparison, Error> {
    Ok(read(first, options)?.compare(&read(second, options)?))
}

/// `input` with the first fix of each warning and error applied, except those that it ignores.
pub fn fix(input: &str, options: &Options) -> Result<String, Error> {
    Ok(read(input, options)?.fixed())
}

fn read(input: &str, options: &Options) -> Result<Analysis, Error> {
    if let Some(id) = &options.from
        && Format::from_id(id).is_none()
    {
        return Err(Error::UnknownFormat(id.clone()));
    }
    let analysis = Analysis::new(input, options);
    match analysis.refusal() {
        Some(sentence) => Err(Error::Limit(sentence.to_owned())),
        None => Ok(analysis),
    }
}
