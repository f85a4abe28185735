//! The parts in which the site's engine arrives. Every other build has all of them from the start.

use super::analysis::Fixing;
pub use crate::deferred::{Deferred, if_loaded};
use crate::report::Judging;

/// Without the rules, an analysis has all that runs, but only some of its findings.
pub fn has_rules() -> bool {
    Judging::peek().is_some()
}

/// Whether fixes can be worked out.
pub fn has_fixes() -> bool {
    Fixing::peek().is_some()
}

/// Each of these reaches the code of one part, and makes it available.
#[cfg(split)]
#[allow(missing_docs)]
pub mod install {
    use super::super::{analysis, comparison};
    use super::{Deferred, Judging};
    use crate::share;
    use crate::tools::outline::{groups, install, install_all, install_uncommon_input};

    pub fn first_readers() {
        install(groups::FIRST_READERS);
    }

    pub fn uncommon_input() {
        crate::text::install();
        crate::syntax::yaml::install();
        crate::rules::yaml::Respacing::install();
        crate::toolkit::kubelet::install();
        super::super::later::install();
        crate::process::install();
        crate::report::install();
        install_uncommon_input();
    }

    pub fn rules() {
        Judging::install();
        crate::rules::yaml::install();

        crate::report::install_templates();
        crate::toolkit::docker::Describing::install();
        crate::toolkit::kubelet::Describing::install();
        analysis::Fates::install();
    }

    pub fn first_writers() {
        analysis::Writing::install();
        install(groups::FIRST_WRITERS);
    }

    pub fn ansible() {
        install(groups::ANSIBLE);
    }

    pub fn terraform() {
        install(groups::TERRAFORM);
    }

    pub fn puppet() {
        install(groups::PUPPET);
    }

    pub fn other_tools() {
        install_all();
    }

    /// These read changed texts, in any format, and keep what they find. So they come last.
    pub fn fixing_and_sharing() {
        analysis::Fixing::install();
        analysis::Advising::install();
        analysis::Mending::install();
        comparison::Comparing::install();
        share::Masking::install();
    }
}
