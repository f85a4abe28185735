//! Reading a file by its name, and listing findings, which the page downloads later.

use std::path::Path;

use super::{Finding, Options, Reader, finding};
use crate::deferred::later;
use crate::report::Report;

later! {
    get fn file_reader(path: &Path, input: &str, options: &Options) -> Option<Reader> {
        Some(Reader::by_name(path, input, options))
    }
    peek fn findings(report: &Report) -> Vec<Finding> {
        finding::all(report)
    }
}
