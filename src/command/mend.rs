//! What a rule may ask of a tool, when a fix needs more than an edit inside one string.

use std::ops::Range;
use std::rc::Rc;

use super::Fix;
use crate::text::{Hole, Text};

/// A change to a command, free of any tool's syntax.
///
/// Its texts are what the program should receive, so the tool escapes them. A hole in them is one
/// of the source's own references, to be written again as `hole.written`.
pub enum Change<'a> {
    /// Replace `argv[range]` of the first invocation. An empty range inserts.
    Words { range: Range<usize>, with: &'a [Text] },
    /// Run this script through a shell, in place of the whole argv.
    Script(&'a Text),
    /// Start this argv with no shell, in place of the whole script.
    Argv(&'a [Text]),
    /// Have bash run the script that the tool now gives to `/bin/sh`.
    Bash,
    /// Leave this reference for the shell to expand: `${X}` becomes `$${X}` in Terraform.
    Escape(&'a Hole),
    /// Keep this spliced value one word for the shell: `| quote`, or through the environment.
    Protect(&'a Hole),
    /// Have the tool expand `argv[index][range]`, which names the variable `name`.
    Expand { index: usize, range: Range<usize>, name: &'a str },
}

/// Gives `None` for a change that the tool has no way to make.
pub type Mender = Rc<dyn Fn(&Change<'_>) -> Option<Fix>>;
