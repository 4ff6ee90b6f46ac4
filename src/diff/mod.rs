//! Comparing whole documents, folders and archives, and patching documents.

mod documents;
mod inputs;
mod members;
mod patch;
mod results;
mod unseen;

use std::path::{Path, PathBuf};

pub use dtdsim_diff::change::{ChangeKind, Group as DiffGroup, Place as DiffPlace, Row as DiffRow};
pub use dtdsim_diff::document::Notation;
pub use dtdsim_diff::patch::Fit;
pub use patch::{Patch, apply_patch, make_patch};
pub use results::{Diff, DiffSummary, FileDiff};

use self::inputs::Input;
use crate::{Error, Reader, Result};

/// Every change between two documents, or between the members of two folders or archives.
///
/// ```
/// let reader = dtdsim::Reader::default();
/// let a = reader.resolver.hold("a.xml", "<p>the big dog</p>");
/// let b = reader.resolver.hold("b.xml", "<p>the <hi>big</hi> dog</p>");
/// let diff = dtdsim::diff(&reader, &a, &b)?;
/// let [row] = &diff.files[0].rows[..] else { panic!() };
/// assert_eq!((row.edit, row.b.path.as_str()), (dtdsim::ChangeKind::Wrap, "/p/hi"));
/// # Ok::<(), dtdsim::Error>(())
/// ```
pub fn diff(reader: &Reader, a: &Path, b: &Path) -> Result<Diff> {
    DiffOptions::default().diff(reader, a, b)
}

/// How to compare. The reader's view adds the elements to ignore, to unwrap and to take as roots.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiffOptions {
    /// How paths write names that are in a namespace.
    pub notation: Notation,
    /// How long a [`DiffRow::excerpt`] may be. With 0 there is none.
    pub excerpt_bytes: usize,
    /// Whether a run of white space in a text or comment equals any other.
    pub ignores_spacing: bool,
    /// The file of which both inputs are copies. Their DTDs and entities are looked for beside it.
    pub home: Option<PathBuf>,
}

impl DiffOptions {
    /// Like [`diff`], with these options. `/dev/null` stands for a file that one side lacks.
    pub fn diff(&self, reader: &Reader, a: &Path, b: &Path) -> Result<Diff> {
        let [a_input, b_input] = [("a", a), ("b", b)].map(|(side, path)| match &self.home {
            Some(home) => Input::at_home(reader, path, home, side),
            None => Input::new(reader, path),
        });
        let name = |path: &Path| self.home.as_deref().unwrap_or(path).display().to_string();
        let whole_file = |edit, names| FileDiff::of_rows(None, vec![DiffRow::of_file(edit, names)]);
        let file = match [a_input?, b_input?] {
            [Input::Members(a), Input::Members(b)] => return members::compare(self, reader, [&a, &b]),
            [Input::Document(a), Input::Document(b)] => documents::compare(self, reader, [&a, &b])?,
            [Input::Nothing, Input::Nothing] => FileDiff::default(),
            [Input::Nothing, _] => whole_file(ChangeKind::Insert, [None, Some(name(b))]),
            [_, Input::Nothing] => whole_file(ChangeKind::Delete, [Some(name(a)), None]),
            [Input::Members(_), _] | [_, Input::Members(_)] => {
                let (a, b) = (a.display(), b.display());
                return Err(Error::usage(format!(
                    "one of {a} and {b} is a folder or archive, and the other is not"
                )));
            }
            [Input::Document(x) | Input::Other(x), Input::Document(y) | Input::Other(y)] => {
                match members::have_same_bytes(reader, [&x, &y])? {
                    true => FileDiff::default(),
                    false => whole_file(ChangeKind::Bytes, [a, b].map(|path| Some(name(path)))),
                }
            }
        };
        Ok(Diff { files: Vec::from_iter(Some(file).filter(|file| !file.rows.is_empty())), ..Diff::default() })
    }
}

/// Whether `path` is a file of something other than XML, such as bracket trees or a picture, or `FILE:N`
/// of one. [`diff`] can compare only its bytes, and [`Pricing::diff_files`](crate::Pricing::diff_files) its tree.
pub fn is_other_than_xml(reader: &Reader, path: &Path) -> bool {
    let file = reader.split_tree_name(path).map_or(path, |(file, _)| file);
    matches!(Input::new(reader, file), Ok(Input::Other(_)))
}
