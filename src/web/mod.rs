//! Not written yet.

pub fn start() {}
