//! YAML and JSON: a tree whose scalars decode to mapped text, and the way back to source.
//!
//! A tool parses through [`rules::yaml::parse`](crate::rules::yaml::parse), which also reports
//! what is wrong, and then works with [`Node`]:
//!
//! | To | Use |
//! |---|---|
//! | walk | [`Node::get`], [`Node::at`], [`Node::entries`], [`Node::items`] |
//! | read a scalar | [`Node::kind`], [`Node::string`], [`Node::text`], [`Node::python_str`] |
//! | report | [`Node::span`], [`Node::refusal`], [`Node::account`] |
//! | mend | [`Node::rewrite`], [`Node::splice`], [`Node::add_entry`], [`Node::remove_entry`] |
//! | write | [`write`] |
//! | detect without parsing | [`scan`] |

mod decode;
mod dialect;
mod edit;
mod events;
mod later;
mod node;
mod printed;
mod python;
mod recover;
pub mod scan;
mod tree;
mod typing;
pub mod write;

#[cfg(split)]
pub use later::install;
pub use node::Node;
pub use recover::{Cause, Error};
pub use tree::{Parsed, parse, parse_mended};
pub use typing::Kind;

/// The library that reads the file. They differ in how they type a plain scalar, and a little in
/// what they accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loader {
    /// libyaml with PyYAML's YAML 1.1 types, as in Salt.
    LibYaml,
    /// The same, with ansible-core 2.19's own words for what is wrong.
    Ansible,
    /// Pure PyYAML, as in cloud-init.
    PyYaml,
    /// go-yaml 2, as in kubectl, which ends the last line if the file does not.
    Kubectl,
    /// go-yaml 2 on the file as it is.
    Helm,
    /// Recent go-yaml, as in Compose. Its types are close to YAML 1.2's: `yes` is a string.
    Compose,
    /// libyaml with YAML 1.2's types.
    Core,
}

impl Loader {
    /// go-yaml has the escape `\'`, and lacks `\/`.
    fn is_go(self) -> bool {
        self.is_go_2() || self == Self::Compose
    }

    fn is_go_2(self) -> bool {
        matches!(self, Self::Kubectl | Self::Helm)
    }
}

/// How a node is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Single,
    Double,
    /// `|`
    Literal,
    /// `>`
    Folded,
    /// A value that does not parse, kept as the scalar that was probably meant.
    Broken,
    /// A list or a mapping, by indentation.
    Block,
    /// A list or a mapping, in brackets.
    Flow,
}
