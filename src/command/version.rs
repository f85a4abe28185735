//! The releases of a tool that read the same text differently.

/// A release of a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Version {
    /// ansible-core 2.19 and later, the default.
    Ansible219,
    /// ansible-core 2.18 and earlier.
    Ansible218,
    /// Puppet 7, the default.
    Puppet7,
    /// Puppet 8.
    Puppet8,
}

impl Version {
    /// Each tool's default comes before its others.
    pub const ALL: &'static [Self] =
        &[Self::Ansible219, Self::Ansible218, Self::Puppet7, Self::Puppet8];

    /// What `--tool` takes, such as `ansible=2.18`.
    pub fn id(self) -> &'static str {
        match self {
            Self::Ansible219 => "ansible=2.19",
            Self::Ansible218 => "ansible=2.18",
            Self::Puppet7 => "puppet=7",
            Self::Puppet8 => "puppet=8",
        }
    }

    /// The version with this [`Version::id`]. A longer number, as in `puppet=8.10.0`, will do.
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|version| {
            let rest = id.strip_prefix(version.id());
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        })
    }

    /// The id of the format that its tool reads.
    pub fn format_id(self) -> &'static str {
        match self {
            Self::Ansible219 | Self::Ansible218 => "ansible",
            Self::Puppet7 | Self::Puppet8 => "puppet",
        }
    }

    /// Its name, for people.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ansible219 => "ansible-core 2.19",
            Self::Ansible218 => "ansible-core 2.18",
            Self::Puppet7 => "Puppet 7",
            Self::Puppet8 => "Puppet 8",
        }
    }
}

/// The versions that the user has chosen, at most one for each tool.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Versions(Vec<Version>);

impl Versions {
    /// Chooses `version`, in place of any other of its tool.
    pub fn choose(&mut self, version: Version) {
        self.forget(version.format_id());
        self.0.push(version);
        crate::text::sort_by_key(&mut self.0, |chosen| *chosen as u8);
    }

    /// Takes back the choice for the tool that reads this format.
    pub fn forget(&mut self, format_id: &str) {
        self.0.retain(|chosen| chosen.format_id() != format_id);
    }

    /// The choice for the tool that reads this format, if one was made.
    pub fn chosen(&self, format_id: &str) -> Option<Version> {
        self.iter().find(|chosen| chosen.format_id() == format_id)
    }

    /// Every choice.
    pub fn iter(&self) -> impl Iterator<Item = Version> {
        self.0.iter().copied()
    }
}

impl FromIterator<Version> for Versions {
    fn from_iter<I: IntoIterator<Item = Version>>(choices: I) -> Self {
        let mut versions = Self::default();
        for version in choices {
            versions.choose(version);
        }
        versions
    }
}
