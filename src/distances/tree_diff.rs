//! The cheapest edits that turn one tree into another.

use std::path::Path;

use dtdsim_core::tree::tell_texts_from_tags;
use dtdsim_ted::edit::operation_cell;

use crate::{Cell, Diagnostics, Edit, Error, NamedTree, Pricing, Reader, Result, Site, Tabular};

/// Two trees, and a cheapest script between them.
#[derive(Clone, Debug)]
pub struct TreeDiff {
    /// The tree to start from, and the one to arrive at.
    pub trees: [NamedTree; 2],
    /// In document order.
    pub edits: Vec<Edit>,
    /// What they cost in all.
    pub distance: f64,
}

impl TreeDiff {
    /// Whether the trees have the same shape and labels. Some costs charge even for that.
    pub fn are_equal(&self) -> bool {
        self.trees[0].tree == self.trees[1].tree
    }
}

impl Pricing {
    /// The cheapest edits that turn the first of `trees` into the second. Under a model, equal trees have none.
    pub fn diff(&self, mut trees: [NamedTree; 2], diagnostics: &Diagnostics) -> Result<TreeDiff> {
        tell_texts_from_tags(&mut trees);
        if self.model().is_some() && trees[0].tree == trees[1].tree {
            return Ok(TreeDiff { trees, edits: Vec::new(), distance: 0.0 });
        }
        let costs = self.costs_for(&trees, diagnostics)?;
        let script = self.engine_with(&costs, &trees, diagnostics).script(0, 1)?;
        let edits = script.edits([&trees[0].tree, &trees[1].tree], &costs);
        Ok(TreeDiff { trees, edits, distance: script.distance })
    }

    /// The same for two inputs of one tree each. `FILE:N` or `FILE#N` is tree N of several.
    pub fn diff_files(&self, reader: &Reader, a: &Path, b: &Path) -> Result<TreeDiff> {
        let trees = one_of_each(reader, [a, b], |path| reader.trees(&[path.into()]), |named| named)?;
        self.diff(trees, reader.diagnostics())
    }
}

impl Tabular for TreeDiff {
    fn header(&self) -> Vec<String> {
        EDIT_COLUMNS.map(String::from).into()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.edits.iter().map(|edit| edit_cells(edit.action.name(), &edit.sites, edit.nodes, edit.cost))
    }
}

pub(super) const EDIT_COLUMNS: [&str; 9] =
    ["edit", "from", "to", "nodes", "cost", "a_line", "a_path", "b_line", "b_path"];

pub(super) fn edit_cells<'e>(edit: &'e str, [a, b]: &'e [Site; 2], nodes: usize, cost: f64) -> Vec<Cell<'e>> {
    let label = |site: &Site| site.label.as_ref().map(|label| operation_cell(Some(label))).into();
    let line = |site: &Site| (site.line > 0).then_some(u64::from(site.line)).into();
    let mut cells = vec![edit.into(), label(a), label(b), nodes.into(), cost.into()];
    cells.extend([line(a), (&a.path).into(), line(b), (&b.path).into()]);
    cells
}

/// The one item that `read` finds in each of `paths`.
pub(super) fn one_of_each<T: Send>(
    reader: &Reader,
    paths: [&Path; 2],
    read: impl Fn(&Path) -> Result<Vec<T>> + Sync,
    tree_of: fn(&T) -> &NamedTree,
) -> Result<[T; 2]> {
    reader
        .choose_masks(&paths.map(|path| reader.split_tree_name(path).map_or(path, |(file, _)| file).into()));
    let only = |path: &Path| {
        let mut found = read(path)?;
        let fault = match &found[..] {
            [_] => return Ok(found.remove(0)),
            [] => "there is no tree to compare".into(),
            [first, ..] => {
                format!("there are {} trees here: name one, such as {}", found.len(), tree_of(first).name)
            }
        };
        Err(Error::usage(fault).in_file(path))
    };
    let (a, b) = rayon::join(|| only(paths[0]), || only(paths[1]));
    Ok([a?, b?])
}
