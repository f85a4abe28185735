//! Faults that more than one tool can have, one a file.
//!
//! Some are found by looking at what a command starts. Others only a reader can see, and it calls
//! the rule's file to word the finding.

pub mod dollar_doubling;
pub mod host_string_escape;
pub mod limit;
pub mod misspelled_key;
pub mod not_modelled;
pub mod outer_layer_expands;
pub mod percent_is_special;
pub mod syntax_error;
pub mod template_delimiter_clash;
pub mod variable_not_expanded;
pub mod wrong_value_type;
pub mod yaml;

use crate::command::Rule;

/// Every rule of this folder. A tool lists its own in `Tool::rules`.
pub static RULES: &[&Rule] = &[
    &host_string_escape::RULE,
    &limit::RULE,
    &percent_is_special::RULE,
    &variable_not_expanded::RULE,
    &dollar_doubling::RULE,
    &misspelled_key::RULE,
    &not_modelled::RULE,
    &outer_layer_expands::RULE,
    &syntax_error::RULE,
    &template_delimiter_clash::RULE,
    &wrong_value_type::RULE,
];
