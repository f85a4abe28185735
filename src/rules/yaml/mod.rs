//! Faults of YAML itself, shared by every tool that is configured in it.

use crate::command::Rule;

pub static RULES: &[&Rule] = &[];
