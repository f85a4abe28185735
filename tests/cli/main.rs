//! The command line as a user runs it, and what it shares with the page: links and pastes.

mod check;
mod commands;
mod compare;
mod containers;
mod in_place;
mod links;
mod outputs;
mod pastes;
mod repositories;
mod settings;
mod sharing;
mod support;
mod surroundings;
mod unread;
mod values;
