//! Text that remembers where it came from. Every layer of quoting takes and returns it.

mod edit;
mod hole;
pub mod limits;
mod mapped;
mod quoting;
mod span;

pub use edit::{Edit, apply};
pub use hole::{Exposure, Hole, Stage};
pub use mapped::{HOLE, Origin, Piece, Text};
pub use quoting::Escape;
pub use span::{Lines, Span, line_ranges};
