//! A guard that is a task of its own, whose result a later task asks about.

use std::rc::Rc;

use super::Unit;
use crate::text::Text;

#[derive(Clone, Debug)]
pub struct Check {
    /// What it is by itself, for converting it alone.
    pub unit: Rc<Unit>,
    pub success: Success,
}

/// What counts as a check's success. Its [`Passes`](super::Passes) says what follows from that.
#[derive(Clone, Debug)]
pub enum Success {
    Statuses(Vec<u32>),
    Contains(Text),
    HasLine(Text),
    /// It prints this, and perhaps line breaks after it.
    Prints(Text),
}

impl Success {
    pub fn is_status_zero(&self) -> bool {
        matches!(self, Self::Statuses(statuses) if statuses == &[0])
    }
}
