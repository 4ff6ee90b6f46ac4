//! How much a profile holds.

use dtdsim_core::table::{Cell, Tabular};

/// How much each group of a profile holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProfileSizes {
    /// By name.
    pub groups: Vec<GroupSize>,
}

/// How much one group of a profile holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupSize {
    /// Its name, which is empty if the profile is undivided.
    pub name: String,
    /// Its documents.
    pub documents: u64,
    /// The nodes of their trees.
    pub nodes: u64,
}

impl Tabular for ProfileSizes {
    fn header(&self) -> Vec<String> {
        ["collection", "documents", "nodes"].map(String::from).into()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.groups.iter().map(|group| vec![(&group.name).into(), group.documents.into(), group.nodes.into()])
    }
}
