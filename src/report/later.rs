//! The last steps of an analysis, which the page downloads later.

use super::Report;
use crate::deferred::later;
use crate::text::Text;

later! {
    get fn drop_repeats(report: &mut Report, first_command: usize) {
        report.drop_repeats_from(first_command);
    }
    get fn explain_silence(report: &mut Report, text: &Text) {
        report.name_missed(text);
    }
    peek fn name_missed(report: &mut Report, text: &Text) {
        report.name_missed(text);
    }
}
