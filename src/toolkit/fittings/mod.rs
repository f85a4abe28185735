//! From a container's definition to its fittings. Only converting needs this, so no reader calls it.

pub mod amounts;
mod dialects;
mod docker;
mod patchwork;
mod pod;
pub mod schema;
mod traefik;
mod volumes;

pub use patchwork::Patchwork;

use super::docker::keys;
use crate::command::{Definition, Entry, Feature, Fields, Fitting, Level, Settings};

/// With `whole`, those of its pod come after its own. `has_neighbours` says that the other
/// containers of that pod are written too.
pub fn of(settings: &Settings, whole: bool, has_neighbours: bool) -> Vec<Fitting> {
    let mut fittings = match settings.container.definition.as_deref() {
        Some(Definition::Kubernetes(container)) => {
            pod::fittings(container, settings, has_neighbours)
        }
        Some(Definition::Compose(service)) => docker::of_service(service),
        Some(Definition::Docker(keys)) => docker::of_dialect(keys),
        None => Vec::new(),
    };
    fittings.retain(|fitting| whole || !fitting.is_of_pod);
    fittings
}

fn fitting(key: &str, entries: Vec<Entry>, features: Vec<Feature>) -> Fitting {
    Fitting { key: key.to_owned(), loss: keys::loss(key), is_of_pod: false, entries, features }
}

/// One that no writer can carry.
fn lost(key: &str) -> Fitting {
    fitting(key, Vec::new(), vec![Feature::Unmatched])
}

fn entry(level: Level, key: &str, value: Fields) -> Entry {
    Entry { level, key: key.to_owned(), value }
}

/// The features that could be worked out, or else the mark of something that could not.
fn or_unmatched(features: Option<Vec<Feature>>) -> Vec<Feature> {
    features.unwrap_or_else(|| vec![Feature::Unmatched])
}

/// A value that is written out. One that a variable gives could not stay that variable's once it
/// has been turned into something else.
fn literal(value: &Fields) -> Option<&str> {
    let text = value.text()?;
    if text.by_reference().iter().any(|(_, reference)| reference.is_some()) {
        return None;
    }
    value.known()
}

fn boolean(value: &Fields) -> Option<bool> {
    literal(value)?.parse().ok()
}

/// Whether a mapping has no keys but these, in their normal spelling.
fn has_only(mapping: &Fields, keys: &str) -> bool {
    let is_known = |(key, _): &(String, Fields)| crate::text::listed(keys, &Fields::normal(key));
    mapping.entries().iter().all(is_known)
}
