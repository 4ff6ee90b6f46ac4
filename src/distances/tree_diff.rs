//! The cheapest edits that turn one tree into another.

use std::path::Path;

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
    /// The cheapest edits that turn the first of `trees` into the second.
    pub fn diff(&self, trees: [NamedTree; 2], diagnostics: &Diagnostics) -> Result<TreeDiff> {
        let script = self.engine(&trees, diagnostics).script(0, 1)?;
        let edits = script.edits([&trees[0].tree, &trees[1].tree], self.costs());
        Ok(TreeDiff { trees, edits, distance: script.distance })
    }

    /// The same for two files of one tree each. `FILE:N` is tree N of several.
    pub fn diff_files(&self, reader: &Reader, a: &Path, b: &Path) -> Result<TreeDiff> {
        reader.choose_masks(&[a, b].map(|path| file_of(path).unwrap_or(path).into()));
        let (a, b) = rayon::join(|| one_tree(reader, a), || one_tree(reader, b));
        self.diff([a?, b?], reader.diagnostics())
    }
}

impl Tabular for TreeDiff {
    fn header(&self) -> Vec<String> {
        ["edit", "from", "to", "nodes", "cost", "a_line", "a_path", "b_line", "b_path"]
            .map(String::from)
            .into()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        let label = |site: &Site| site.label.as_ref().map(|label| operation_cell(Some(label))).into();
        let line = |site: &Site| (site.line > 0).then_some(u64::from(site.line)).into();
        self.edits.iter().map(move |edit| {
            let [a, b] = &edit.sites;
            let (action, nodes, cost) = (edit.action.name().into(), edit.nodes.into(), edit.cost.into());
            vec![
                action,
                label(a),
                label(b),
                nodes,
                cost,
                line(a),
                (&a.path).into(),
                line(b),
                (&b.path).into(),
            ]
        })
    }
}

/// The FILE of FILE:N.
fn file_of(path: &Path) -> Option<&Path> {
    Some(Path::new(path.to_str()?.rsplit_once(':')?.0)).filter(|file| !path.exists() && file.exists())
}

fn one_tree(reader: &Reader, path: &Path) -> Result<NamedTree> {
    let name = path.to_string_lossy();
    let file = file_of(path);
    let mut trees = reader.trees(&[file.unwrap_or(path).into()])?;
    trees.retain(|named| file.is_none() || named.name == name);
    match trees.len() {
        1 => Ok(trees.remove(0)),
        0 => Err(Error::usage("there is no tree to compare").in_file(path)),
        count => {
            Err(Error::usage(format!("there are {count} trees here: name one, such as {}", trees[0].name))
                .in_file(path))
        }
    }
}
