//! Which code is in which download. `scripts/lib/split.mjs` cuts the engine up by these entry points.
//!
//! The first download shows what a plain script or manifest runs. The rest follows in one fixed order,
//! so that the requests tell a host nothing about the text.

#![allow(unsafe_code, reason = "the splitter finds a part by the names of an import and an export")]

use std::cell::Cell;

use argvlens::parts::{Deferred, install as engine};

use super::{examples, session, state, view};

thread_local! {
    static INSTALLED: Cell<usize> = const { Cell::new(0) };
}

/// Lets the page use the first `count` parts, which have been linked to this instance.
pub fn install(count: usize) {
    match count.checked_sub(1) {
        Some(last) => ENTRIES[last](),
        None => engine::first_readers(),
    }
}

/// One of the two names that wasm-split-cli joins up.
macro_rules! symbol {
    ($number:literal, $side:literal) => {
        concat!("__wasm_split_00part", $number, "00_", $side, "_00000000000000000000000000000000")
    };
}

/// Each part installs the one before it first. Code that several use thus goes to the first of
/// them, where the splitter would otherwise make a file for each set of parts.
macro_rules! parts {
    ($($number:literal $name:ident after $before:ident $body:block)*) => {
        $(
            #[unsafe(export_name = symbol!($number, "export"))]
            #[inline(never)]
            extern "C" fn $name() {
                if INSTALLED.get() < $number {
                    $before();
                    $body
                    INSTALLED.set($number);
                }
            }
        )*

        static ENTRIES: &[fn()] = &[$(|| {
            #[link(wasm_import_module = "__wasm_split_placeholder__")]
            unsafe extern "C" {
                #[link_name = symbol!($number, "import")]
                safe fn entry();
            }
            entry();
        }),*];
    };
}

fn first_download() {
    engine::first_readers();
}

parts! {
    1 uncommon_input after first_download {
        engine::uncommon_input();
    }
    2 findings after uncommon_input {
        engine::rules();
        examples::Groups::install();
        session::ReadLink::install();
        session::WriteLink::install();
        view::FindingList::install();
        view::CommandAsJson::install();
    }
    3 cards after findings {
        engine::first_writers();
        state::WriteCard::install();
        view::CardBody::install();
    }
    4 ansible after cards {
        engine::ansible();
    }
    5 terraform after ansible {
        engine::terraform();
    }
    6 puppet after terraform {
        engine::puppet();
    }
    7 other_tools after puppet {
        engine::other_tools();
    }
    8 fixing_and_sharing after other_tools {
        engine::fixing_and_sharing();
        state::Answering::install();
        view::ComparePanel::install();
        view::SharePanel::install();
        view::LinkToPage::install();
    }
}
