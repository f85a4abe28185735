//! What the readers, menders and writers of several tools share.

pub mod ci;
pub mod conditions;
pub mod cron;
mod defaults;
pub mod direct;
pub mod docker;
mod editor;
pub mod fittings;
pub mod hcl;
pub mod kubelet;
pub mod lower;
pub mod machine;
mod references;
pub mod script;
mod turns;
mod yaml;

pub use crate::syntax::splitter::{Grammar, Splitter, Word};
pub use defaults::note_defaults;
pub use editor::{Editor, Field};
pub use references::{Reference, References};
pub use turns::Turns;
pub use yaml::YamlStyle;
