//! Reading a file or standard input as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;

use super::{Failure, Outcome};
use crate::command::Options;
use crate::report::{Report, analyze};
use crate::text::limits::INPUT_BYTES;

const STANDARD_INPUT: &str = "-";

#[derive(Args)]
pub struct Input {
    /// The file to read; - is standard input
    #[arg(default_value = STANDARD_INPUT)]
    file: PathBuf,
}

impl Input {
    pub fn name(&self) -> String {
        name(&self.file)
    }

    pub fn text(&self) -> Outcome<String> {
        read(&self.file)
    }

    pub fn analyze(&self, options: &Options) -> Outcome<Report> {
        let report = analyze(&self.text()?, options);
        match report.refusal {
            Some(refusal) => Err(Failure::Unusable(format!("{}: {refusal}", self.name()))),
            None => Ok(report),
        }
    }
}

pub fn name(path: &Path) -> String {
    if path == STANDARD_INPUT { "<stdin>".to_owned() } else { path.display().to_string() }
}

pub fn read(path: &Path) -> Outcome<String> {
    text_of(path).map_err(|error| Failure::Unusable(format!("{}: {error}", name(path))))
}

/// UTF-8, or UTF-16 where a byte-order mark says so.
pub fn text_of(path: &Path) -> io::Result<String> {
    let source: Box<dyn Read> =
        if path == STANDARD_INPUT { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    if source.take(INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)? > INPUT_BYTES {
        let message = format!("it is over the limit of {} MiB", INPUT_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(io::Error::new(io::ErrorKind::InvalidData, "it is not UTF-8 or UTF-16 text")),
    }
}
