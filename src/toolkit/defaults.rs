//! Telling a unit which variables were taken at their default while it was read.

use std::rc::Rc;

use crate::command::{Command, Unit};
use crate::text::Map;

/// The commands that share a unit go on sharing it.
pub fn note_defaults<'c>(commands: impl IntoIterator<Item = &'c mut Command>, names: &[String]) {
    if names.is_empty() {
        return;
    }
    // Each old unit is kept, so that no new one gets its address.
    let mut units: Map<*const Unit, [Rc<Unit>; 2]> = Map::default();
    for command in commands {
        let [_, noted] = units.entry(Rc::as_ptr(&command.unit)).or_insert_with(|| {
            let unit = Unit { defaulted: names.to_vec(), ..Unit::clone(&command.unit) };
            [command.unit.clone(), Rc::new(unit)]
        });
        command.unit = noted.clone();
    }
}
