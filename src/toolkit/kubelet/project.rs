//! What stands in a cluster for a path beside a Compose file, since no node has that folder.

use crate::command::Mount;
use crate::text::{Text, listed};

/// The endings of files that a program writes to, or that are no plain files.
const LIVE: &str = "db sqlite sqlite3 log pid sock";
/// The endings of files that hold keys or passwords.
const PRIVATE: &str = "env key pem p12 pfx jks keystore htpasswd";
const SCRIPTS: &str = "sh bash py";

pub enum Holding<'a> {
    Folder,
    File { name: &'a str, is_private: bool, is_script: bool },
}

/// It goes by the path's ending. `None` for one that has to stay a path of the node: the project
/// itself, what is outside it, and a file that changes.
pub fn holding<'a>(path: &'a Text, mount: &Mount) -> Option<Holding<'a>> {
    let is_written_out = path.by_reference().iter().all(|(_, reference)| reference.is_none());
    let path = path.known().filter(|_| is_written_out)?;
    let name = path.trim_end_matches('/').rsplit('/').next()?;
    let is_key = name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
    if name == "." || path.split('/').any(|part| part == "..") || !is_key {
        return None;
    }
    let is_folder = path.ends_with('/') || mount.target.as_str().ends_with('/');
    match name.rsplit_once('.') {
        _ if is_folder => Some(Holding::Folder),
        Some((_, ending)) if listed(LIVE, ending) => None,
        Some((_, ending)) if listed(PRIVATE, ending) => {
            Some(Holding::File { name, is_private: true, is_script: false })
        }
        // A name that starts with its only dot is as often a folder's as a file's.
        Some(("", _)) => None,
        Some((_, "d")) => Some(Holding::Folder),
        Some((_, ending)) if ending.starts_with(|c: char| c.is_ascii_alphabetic()) => {
            Some(Holding::File { name, is_private: false, is_script: listed(SCRIPTS, ending) })
        }
        // `Caddyfile` and the like.
        None if name.ends_with("file") && name.starts_with(char::is_uppercase) => {
            Some(Holding::File { name, is_private: false, is_script: false })
        }
        _ => Some(Holding::Folder),
    }
}
