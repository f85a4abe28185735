//! Making edits, which only fixes need, and which the page downloads later.

use std::ops::Range;

use super::{Edits, Text};
use crate::deferred::later;

later! {
    peek fn replace(text: &Text, range: Range<usize>, with: &str) -> Edits {
        text.edits_for(range, with)
    }
}
