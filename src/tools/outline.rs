//! What the split engine knows of a tool before that tool's part has arrived: enough to detect
//! it, and to list it in a menu.

use std::cell::RefCell;

use super::{Target, Tool};
use crate::command::Reading;
use crate::deferred::{Deferred, wanted};
use crate::text::Text;

thread_local! {
    static ARRIVED: RefCell<Vec<&'static Tool>> = const { RefCell::new(Vec::new()) };
}

/// A tool without its reader and its writers. It is copied at compile time, so it does not reach them.
macro_rules! outline {
    ($tool:path) => {{
        static TARGETS: [Target; $tool.targets.len()] = outline::unwritten($tool.targets);
        static OUTLINE: Tool = Tool {
            read: |document, reading| outline::read(&OUTLINE, document, reading),
            targets: &TARGETS,
            rules: &[],
            ..$tool
        };
        &OUTLINE
    }};
}
pub(super) use outline;

pub(super) const fn unwritten<const COUNT: usize>(targets: &[Target]) -> [Target; COUNT] {
    let mut outlines = *targets.first_chunk::<COUNT>().expect("the count is theirs");
    let mut index = 0;
    while index < COUNT {
        outlines[index].write = |_| unreachable!("only a `Target::with_writer` writes");
        index += 1;
    }
    outlines
}

/// The last group, with which the names of all rules are known too.
pub fn install_all() {
    install(super::WHOLE_TOOLS);
    super::AllRules::install();
}

pub fn install_uncommon_input() {
    super::kubernetes::install();
    super::crontab::Plausibility::install();
    install(groups::UNCOMMON_READERS);
}

pub fn install(tools: &[&'static Tool]) {
    ARRIVED.with_borrow_mut(|arrived| arrived.extend(tools));
}

pub(super) fn read(outline: &Tool, document: &Text, reading: &mut Reading<'_>) {
    let tool = ARRIVED.with_borrow(|arrived| arrived.iter().copied().find(|it| *it == outline));
    if let Some(tool) = wanted(tool) {
        (tool.read)(document, reading);
    }
}

pub(super) fn with_writer(outline: &Target) -> Option<&'static Target> {
    wanted(ARRIVED.with_borrow(|arrived| {
        arrived.iter().flat_map(|tool| tool.targets).find(|target| *target == outline)
    }))
}

/// The groups in which tools arrive.
pub mod groups {
    use super::super::{ansible, argv, kubernetes, puppet, shell, terraform};
    use super::Tool;

    static SHELL: Tool = Tool { targets: &[], ..shell::TOOL };
    static ARGV: Tool = Tool { targets: &[], ..argv::TOOL };
    static KUBERNETES: Tool = Tool { targets: &[], ..kubernetes::TOOL };

    pub static FIRST_READERS: &[&Tool] = &[&SHELL, &KUBERNETES];
    pub static UNCOMMON_READERS: &[&Tool] = &[&ARGV];
    pub static FIRST_WRITERS: &[&Tool] = &[&shell::TOOL, &argv::TOOL, &kubernetes::TOOL];
    pub static ANSIBLE: &[&Tool] = &[&ansible::TOOL];
    pub static TERRAFORM: &[&Tool] = &[&terraform::TOOL];
    pub static PUPPET: &[&Tool] = &[&puppet::TOOL];
}
