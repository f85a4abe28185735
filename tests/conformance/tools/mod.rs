//! The real tools.

mod ansible;
mod cloud_init;
mod compose;
mod dockerfile;
mod kubectl;
mod puppet;
mod shells;
mod systemd;
mod terraform;

pub static ORACLES: &[&[crate::Oracle]] = &[
    shells::ORACLES,
    kubectl::ORACLES,
    cloud_init::ORACLES,
    terraform::ORACLES,
    puppet::ORACLES,
    ansible::ORACLES,
    compose::ORACLES,
    dockerfile::ORACLES,
    systemd::ORACLES,
];
