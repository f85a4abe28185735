//! The less common wrappers, which the page downloads later.

use super::options::Call;
use super::{Plan, container, special};
use crate::deferred::later;
use crate::text::Text;

later! {
    get fn flock(call: &Call<'_>, plan: &mut Plan) {
        special::flock(call, plan);
    }
    get fn watch(call: &Call<'_>, plan: &mut Plan) {
        special::watch(call, plan);
    }
    get fn su(call: &Call<'_>, plan: &mut Plan) {
        special::su(call, plan);
    }
    get fn start_entrypoint(call: &Call<'_>, entrypoint: &Text, plan: &mut Plan) {
        container::start_entrypoint(call, entrypoint, plan);
    }
}
