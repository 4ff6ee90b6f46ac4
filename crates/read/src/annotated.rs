//! Trees, each with something more that is read from its document at the same time.

use std::path::Path;

use dtdsim_core::Result;
use dtdsim_core::tree::{NamedTree, Tree};
use dtdsim_core::view::View;

use super::collection::Kind;
use super::trees::name_trees;
use super::{Collection, Reader, Totals, Visit};
use crate::view::Viewer;

/// What is kept of a document beside its tree.
pub trait Annotation: Clone + Send + Sync {
    /// The trees that `viewer`, which applies `view`, makes of `document`, with their annotations.
    fn parse(view: &View, viewer: &mut Viewer, document: &mut Visit) -> Result<Vec<(Tree, Self)>>;
}

/// A tree and, if it comes from a document, its annotation.
pub type Annotated<A> = (NamedTree, Option<A>);

impl Reader {
    /// [`Reader::trees`] of one `argument`, with their annotations.
    pub fn annotated_trees<A: Annotation>(&self, argument: &Path) -> Result<Vec<Annotated<A>>> {
        let collection = match self.input(argument)?.kind {
            Kind::Source(source) if self.lister.documents(&self.resolver, &source).next().is_some() => {
                Collection { name: String::new(), sources: vec![source] }
            }
            _ => return self.bare_trees(argument),
        };
        let read = |viewer: &mut Viewer, document: &mut Visit, found: &mut Totals<Vec<_>>| {
            let trees = A::parse(&self.view, viewer, document)?;
            found.of(document).push((document.file.clone(), trees));
            Ok(())
        };
        let mut documents =
            Vec::from_iter(self.walk(&[collection], || self.viewer(), read)?.into_iter().flatten());
        documents.sort_by(|(a, _), (b, _)| a.path().cmp(b.path()));
        let mut annotated = Vec::new();
        for (file, found) in documents {
            let (trees, annotations): (Vec<Tree>, Vec<A>) = found.into_iter().unzip();
            annotated.extend(name_trees(&file, trees).into_iter().zip(annotations.into_iter().map(Some)));
        }
        Ok(annotated)
    }

    /// The same without annotations.
    pub(super) fn bare_trees<A>(&self, argument: &Path) -> Result<Vec<Annotated<A>>> {
        Ok(self.trees(&[argument.into()])?.into_iter().map(|named| (named, None)).collect())
    }
}
