//! POSIX sh and bash.

mod quote;

pub use quote::{is_name, join, quote, quote_str};

/// A shell whose behaviour is modelled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Dash,
    Bash,
    BusyBox,
}

impl Dialect {
    pub const ALL: [Self; 3] = [Self::Dash, Self::Bash, Self::BusyBox];

    pub fn id(self) -> &'static str {
        match self {
            Self::Dash => "dash",
            Self::Bash => "bash",
            Self::BusyBox => "busybox",
        }
    }

    pub fn name(self) -> &'static str {
        if self == Self::BusyBox { "BusyBox" } else { self.id() }
    }

    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|dialect| dialect.id() == id)
    }
}
