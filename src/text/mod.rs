//! Text that remembers where it came from. Every layer of quoting takes and returns it.

mod budget;
mod edit;
mod hole;
mod identifiers;
mod invisible;
mod later;
pub mod limits;
mod mapped;
mod quoting;
mod span;
mod splice;
mod tables;
mod values;

pub use budget::Budget;
pub use edit::{Edit, Edits, Shift, apply};
pub use hole::{Exposure, Hole, HoleKind, Names, Stage};
pub use identifiers::identifiers;
pub use invisible::is_invisible;
#[cfg(split)]
pub use later::install;
pub use limits::Limit;
pub use mapped::{HOLE, Mapping, Origin, Piece, Text};
pub use quoting::Escape;
pub use span::{Lines, Span, SpanIndex, line_ranges};
pub use splice::{Row, changed_part, remove_items, stretches};
pub use tables::{Map, Set, listed, sort_by, sort_by_key};
pub use values::{Values, Variable};

#[cfg(test)]
mod tests;
