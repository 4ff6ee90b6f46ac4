//! From the paths that a user names to documents and trees.

use std::path::PathBuf;

use crate::Result;
use crate::diagnostics::Diagnostics;
use crate::resource::{Resolver, Resource};
use crate::tree::{NamedTree, bracket};
use crate::view::View;

/// Reads inputs, all in the same way.
#[derive(Debug, Default)]
pub struct Reader {
    /// Finds and opens files.
    pub resolver: Resolver,
    /// How documents become trees.
    pub view: View,
}

impl Reader {
    /// Where notes and broken files go.
    pub fn diagnostics(&self) -> &Diagnostics {
        self.resolver.diagnostics()
    }

    /// The trees of documents, folders, archives and bracket files, in order.
    ///
    /// A file that cannot be read is left out and reported to the diagnostics.
    pub fn trees(&self, inputs: &[PathBuf]) -> Result<Vec<NamedTree>> {
        let mut trees = Vec::new();
        for path in inputs {
            trees.extend(self.trees_of(&Resource::named(path))?);
        }
        Ok(trees)
    }

    /// The trees of one document or bracket file.
    pub fn trees_of(&self, file: &Resource) -> Result<Vec<NamedTree>> {
        bracket::parse_file(file.path(), &self.resolver.read_text(file)?)
    }
}
