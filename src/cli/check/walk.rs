//! Listing the files under some paths, as Git would.

use std::path::PathBuf;
use std::sync::mpsc::channel;

use ignore::{WalkBuilder, WalkState};

/// Each file once, in order, with whether it was named outright; and the folders that failed.
pub fn files(paths: &[PathBuf], threads: usize) -> (Vec<(PathBuf, bool)>, Vec<String>) {
    let (folders, named): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.is_dir());
    let mut files: Vec<_> = named.into_iter().map(|path| (path.clone(), true)).collect();
    let (sender, entries) = channel();
    for folder in folders {
        let mut walk = WalkBuilder::new(folder);
        walk.hidden(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
        walk.threads(threads).build_parallel().run(|| {
            Box::new(|entry| sender.send(entry).map_or(WalkState::Quit, |()| WalkState::Continue))
        });
    }
    let mut failures = Vec::new();
    for entry in entries.try_iter() {
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => {
                let path = entry.path().strip_prefix(".").unwrap_or(entry.path());
                files.push((path.to_owned(), false));
            }
            Ok(_) => {}
            Err(error) => failures.push(error.to_string()),
        }
    }
    // The sort is stable, so a named file stays ahead of its copy from a folder.
    files.sort_by(|a, b| a.0.cmp(&b.0));
    files.dedup_by(|later, first| later.0 == first.0);
    failures.sort();
    (files, failures)
}
