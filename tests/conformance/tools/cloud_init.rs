use crate::Oracle;

pub static ORACLES: &[Oracle] = &[];
