//! What a plain manifest does not need, which the page downloads later.

use super::container::Decoder;
use super::inspect;
use super::workflow::{Engine, Workflow};
use crate::command::Reading;
use crate::deferred::later;
use crate::syntax::yaml::Node;
use crate::text::Text;
use crate::toolkit::{Field, direct};

later! {
    get fn workflow(engine: Engine, node: &Node) -> Option<Workflow> {
        Some(Workflow::new(engine, node))
    }
    get fn read_step(
        workflow: &Workflow,
        node: &Node,
        owner: &str,
        is_root: bool,
        reading: &mut Reading<'_>,
    ) -> bool {
        workflow.read(node, owner, is_root, reading)
    }
    get fn read_inspected(config: &Node, reading: &mut Reading<'_>) {
        inspect::read(config, reading);
    }
    get fn joined(args: Field, extra: Field) -> Field {
        direct::joined(args, extra)
    }
    get fn not_a_list(decoder: &mut Decoder<'_, '_>, node: &Node, key: &str) {
        decoder.not_a_list(node, key);
    }
    get fn not_a_string(decoder: &mut Decoder<'_, '_>, node: &Node) -> Text {
        decoder.not_a_string(node)
    }
}
