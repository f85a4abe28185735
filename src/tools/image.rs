//! What the name of a container image gives away.

use crate::command::Options;
use crate::syntax::shell::Dialect;

const FAMILIES: [(Dialect, &str); 3] = [
    (Dialect::BusyBox, "alpine busybox wolfi"),
    (
        Dialect::Bash,
        "fedora centos rhel ubi rockylinux almalinux amazonlinux oraclelinux archlinux opensuse",
    ),
    (Dialect::Dash, "debian ubuntu bookworm bullseye buster jammy focal"),
];

/// What `/bin/sh` is in a well-known image, unless the user has chosen a shell.
pub(super) fn shell_of(image: &str, options: &Options) -> Option<Dialect> {
    let words = || image.split(|c: char| !c.is_ascii_alphabetic());
    let family = FAMILIES
        .into_iter()
        .find(|(_, names)| words().any(|word| crate::text::listed(names, word)));
    family.map(|(dialect, _)| dialect).filter(|_| options.sh == Dialect::default())
}
