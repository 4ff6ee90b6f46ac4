//! Trees in pairs: from a pairs file, or from two folders.

mod file;
mod folders;
mod inline;
mod rows;

use std::path::Path;

use dtdsim_core::Result;
use dtdsim_core::tree::{NamedTree, tell_texts_from_tags};

pub use self::inline::{InlinePairs, PairBlock};
use crate::{Annotated, Annotation, Reader};

/// Some trees, and pairs of them.
#[derive(Debug, Default)]
pub struct Pairs {
    /// The trees. One that several rows name is here once.
    pub trees: Vec<NamedTree>,
    /// Each row, as two places in `trees`.
    pub pairs: Vec<(usize, usize)>,
}

/// Where pairs come from.
#[derive(Clone, Copy, Debug)]
pub enum PairsInput<'a> {
    /// A table with two trees a row, each a path or written out in brackets.
    File(&'a Path),
    /// Two folders or archives, whose files are paired by their names, whatever their extensions.
    Folders(&'a Path, &'a Path),
}

/// Pairs, with an annotation for each of their trees that comes from a document.
pub type AnnotatedPairs<A> = (Pairs, Vec<Option<A>>);

/// Reads the trees of one path.
type ReadTrees<'a, A> = &'a (dyn Fn(&Path) -> Result<Vec<Annotated<A>>> + Sync);

impl Pairs {
    /// Reads the pairs file `file` and the trees that it names.
    ///
    /// A malformed row or a missing file is an error. A broken document is reported to the
    /// reader's diagnostics, and its pairs are left out.
    pub fn read(reader: &Reader, file: &Path) -> Result<Self> {
        PairsInput::File(file).read(reader)
    }
}

impl PairsInput<'_> {
    /// See [`Pairs::read`].
    pub fn read(self, reader: &Reader) -> Result<Pairs> {
        Ok(self.read_by::<()>(reader, &|path| reader.bare_trees(path))?.0)
    }

    /// The same with annotations.
    pub fn read_annotated<A: Annotation>(self, reader: &Reader) -> Result<AnnotatedPairs<A>> {
        self.read_by(reader, &|path| reader.annotated_trees(path))
    }

    fn read_by<A: Clone + Send + Sync>(
        self,
        reader: &Reader,
        trees_of: ReadTrees<A>,
    ) -> Result<AnnotatedPairs<A>> {
        let (mut pairs, annotations) = match self {
            Self::File(file) => file::read(reader, file, trees_of),
            Self::Folders(a, b) => folders::read(reader, [a, b], trees_of),
        }?;
        tell_texts_from_tags(&mut pairs.trees);
        Ok((pairs, annotations))
    }
}
