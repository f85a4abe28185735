//! The kubelet's findings and fixes, which the page downloads later.

use super::Kubelet;
use super::mender::Mender;
use crate::command::{Command, Reading};
use crate::deferred::later;
use crate::text::Text;

later! {
    peek fn judge(
        kubelet: &Kubelet,
        command: &mut Command,
        items: &[Text],
        mender: Mender,
        reading: &mut Reading<'_>,
    ) {
        kubelet.check(items, &mender, reading);
        command.mend_with(move |change| mender.mend(change));
    }
}
