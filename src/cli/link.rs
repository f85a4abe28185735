//! `argvlens link`.

use std::num::NonZeroUsize;

use clap::Args;

use super::input::Input;
use super::{Outcome, arguments, convert, tell};
use crate::command::Options;
use crate::report::analyze;
use crate::share::{LONG_LINK, State};
use crate::tools::Target;

#[derive(Args)]
pub struct Request {
    #[command(flatten)]
    input: Input,
    /// The address of the page
    #[arg(long, value_name = "URL")]
    base: String,
    /// The command to select, counting from 1
    #[arg(long, value_name = "N")]
    command: Option<NonZeroUsize>,
    /// A variant to show on its card
    #[arg(long, value_name = "FORMAT/VARIANT", value_parser = arguments::target)]
    variant: Vec<&'static Target>,
    /// Leave in what looks like a password, token or key
    #[arg(long)]
    keep_secrets: bool,
}

pub fn permalink(request: &Request, options: Options) -> Outcome<String> {
    let text = request.input.read()?.text;
    let command = match request.command {
        Some(_) => convert::select(&analyze(&text, &options), request.command)?,
        None => 0,
    };
    let variants = request.variant.iter().map(|target| target.id()).collect();
    let state = State { text, options, command, variants };
    let secrets = if request.keep_secrets { Vec::new() } else { state.secrets() };
    for secret in &secrets {
        let (kind, placeholder) = (secret.kind, &secret.placeholder);
        tell(&format!("{placeholder} replaces what looks like a {kind}; --keep-secrets keeps it"));
    }
    let link = state.without(&secrets).link(&request.base);
    if link.len() > LONG_LINK {
        let length = link.len();
        tell(&format!("the link has {length} characters; some programs cut one past {LONG_LINK}"));
    }
    Ok(link)
}
