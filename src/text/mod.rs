//! Text that remembers where it came from. Every layer of quoting takes and returns it.

mod edit;
mod hole;
mod invisible;
pub mod limits;
mod mapped;
mod quoting;
mod span;

pub use edit::{Edit, apply, moved};
pub use hole::{Exposure, Hole, Stage};
pub use invisible::is_invisible;
pub use mapped::{HOLE, Origin, Piece, Text};
pub use quoting::Escape;
pub use span::{Lines, Span, line_ranges};

/// Whether `word` is in `list`, whose entries are separated by spaces. Tables are written this way
/// because a slice of strings costs the page eight more bytes an entry.
pub fn listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}
