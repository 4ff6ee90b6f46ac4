//! Schema documents: reading them, and finding those that they name (part 1, section 4.2).

mod definitions;
mod load;
mod shape;
mod tag;
mod tree;
pub mod version;

use dtdsim_core::remark::{Remark, RemarkKind};
use dtdsim_core::{Error, Label, Location};
use dtdsim_files::Resource;

pub use self::definitions::{Definitions, Space};
pub use self::load::{Sources, find_part};
pub use self::tag::Tag;
use self::tree::Node;

/// A schema document, as a part of one namespace.
pub struct Document {
    pub number: u32,
    pub file: Resource,
    pub root: Node,
    pub target: Label,
    /// Whether it has no namespace of its own, and takes that of the document that includes it.
    pub is_chameleon: bool,
    pub imports: Vec<Label>,
    /// The documents that it includes or redefines, each with the number of the child that does so.
    pub parts: Vec<(usize, u32)>,
}

/// A line of a schema document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub document: u32,
    pub line: u32,
}

/// What there is to say of a schema that can be used.
#[derive(Debug, Default)]
pub struct Remarks(Vec<Remark>);

impl Remarks {
    /// The schema breaks a rule, which goes by the name that the specification has for it.
    pub fn breach(&mut self, location: Location, rule: &'static str, detail: impl Into<String>) {
        self.add(RemarkKind::Warning, location, rule, detail);
    }

    pub fn add(
        &mut self,
        kind: RemarkKind,
        location: Location,
        rule: &'static str,
        detail: impl Into<String>,
    ) {
        self.0.push(Remark::new(kind, rule, location, detail));
    }

    /// Each once, by file and line.
    pub fn in_order(mut self) -> Vec<Remark> {
        self.0.sort_by(|a, b| (&a.location, &a.detail).cmp(&(&b.location, &b.detail)));
        self.0.dedup();
        self.0
    }
}

/// The breach of a rule that leaves the schema unusable.
pub fn fault(location: Location, rule: &str, cause: impl AsRef<str>) -> Error {
    Error::malformed(format!("{} [{rule}]", cause.as_ref())).at(location)
}
