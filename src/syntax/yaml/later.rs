//! What reading a sound Kubernetes manifest does not need, which the page downloads later.

use std::ops::Range;

use super::events::Failure;
use super::tree::Builder;
use super::{Error, Kind, Node, dialect, python, recover, typing};
use crate::deferred::later;
use crate::text::Edit;

later! {
    get fn tolerate(built: &Builder<'_>, failure: &Failure, masked: &mut [u8]) -> bool {
        dialect::tolerate(built, failure, masked)
    }
    get fn repair(built: &Builder<'_>, failure: &Failure, masked: &mut [u8]) -> Option<(Error, bool)> {
        Some(recover::repair(built, failure, masked))
    }
    get fn stray_tab(built: &Builder<'_>) -> Option<Error> {
        dialect::stray_tab(built)
    }
    get fn python_kind(text: &str) -> Option<Kind> {
        Some(python::resolve(text).0)
    }
    get fn is_go_timestamp(text: &str) -> bool {
        typing::is_go_timestamp(text)
    }
    peek fn splice(list: &Node, items: Range<usize>, with: &[String]) -> Option<Vec<Edit>> {
        list.edits_to_splice(items, with)
    }
    peek fn escape(node: &Node, with: &str, at_start: bool, edits: &mut Vec<Edit>) -> Option<String> {
        node.escape(with, at_start, edits)
    }
}
