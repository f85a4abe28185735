//! The page. Events become actions, one reducer applies them to one state, and the views present it.
//!
//! Natively, the same views are written out as HTML, for the first screen and for static embeds.

// Nothing dispatches an action there.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]

mod app;
mod arguments;
mod attributes;
#[cfg(target_arch = "wasm32")]
mod bench;
mod browser;
mod examples;
mod light;
#[cfg(not(target_arch = "wasm32"))]
pub mod markup;
mod outcome;
#[cfg(split)]
mod parts;
mod preview;
mod query;
mod reveal;
mod session;
mod source;
mod state;
mod tag;
mod textarea;
mod view;

use app::dispatch;
