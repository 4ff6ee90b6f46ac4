//! The distances, written as plainly as they can be.

use std::ops::Range;

use dtdsim_core::Label;
use dtdsim_core::tree::Tree;

use crate::edit::{Costs, Ops};

pub fn distance(a: &Tree, b: &Tree, costs: &Costs, ops: Ops) -> f64 {
    match ops {
        Ops::Node => zhang_shasha(a, b, costs),
        Ops::Subtree => selkow(a, b, costs),
    }
}

/// The recurrence on the last roots of two forests. It is exponential for single nodes.
pub fn by_definition(a: &Tree, f: Range<usize>, b: &Tree, g: Range<usize>, costs: &Costs, ops: Ops) -> f64 {
    let deleting = |nodes: Range<usize>| nodes.map(|i| costs.between(Some(a.label(i)), None)).sum::<f64>();
    let inserting = |nodes: Range<usize>| nodes.map(|j| costs.between(None, Some(b.label(j)))).sum::<f64>();
    if f.is_empty() || g.is_empty() {
        return deleting(f) + inserting(g);
    }
    let rest = |f, g| by_definition(a, f, b, g, costs, ops);
    let (i, j) = (f.end - 1, g.end - 1);
    let (first_i, first_j) = (a.first_descendant(i), b.first_descendant(j));
    let (cut_i, cut_j) = if ops == Ops::Node { (i, j) } else { (first_i, first_j) };
    let relabel = costs.between(Some(a.label(i)), Some(b.label(j)));
    (rest(f.start..first_i, g.start..first_j) + rest(first_i..i, first_j..j) + relabel)
        .min(rest(f.start..cut_i, g.clone()) + deleting(cut_i..f.end))
        .min(rest(f, g.start..cut_j) + inserting(cut_j..g.end))
}

/// Zhang and Shasha's algorithm, as their paper gives it.
fn zhang_shasha(a: &Tree, b: &Tree, costs: &Costs) -> f64 {
    let keyroots = |tree: &Tree| {
        let shares_its_leaf = |node| {
            (node + 1..tree.len()).any(|later| tree.first_descendant(later) == tree.first_descendant(node))
        };
        Vec::from_iter((0..tree.len()).filter(|&node| !shares_its_leaf(node)))
    };
    let delete = Vec::from_iter(a.labels().iter().map(|label| costs.between(Some(label), None)));
    let insert = Vec::from_iter(b.labels().iter().map(|label| costs.between(None, Some(label))));
    let mut trees = vec![vec![0.0; b.len()]; a.len()];
    let mut forests = vec![vec![0.0_f64; b.len() + 1]; a.len() + 1];
    let b_keyroots = keyroots(b);
    for (top_a, &top_b) in keyroots(a).into_iter().flat_map(|top| std::iter::repeat(top).zip(&b_keyroots)) {
        let (start_a, start_b) = (a.first_descendant(top_a), b.first_descendant(top_b));
        forests[start_a][start_b] = 0.0;
        (start_b..=top_b).for_each(|j| forests[start_a][j + 1] = forests[start_a][j] + insert[j]);
        for i in start_a..=top_a {
            forests[i + 1][start_b] = forests[i][start_b] + delete[i];
            for j in start_b..=top_b {
                let gap = (forests[i][j + 1] + delete[i]).min(forests[i + 1][j] + insert[j]);
                let firsts = (a.first_descendant(i), b.first_descendant(j));
                forests[i + 1][j + 1] = if firsts == (start_a, start_b) {
                    trees[i][j] = gap.min(forests[i][j] + costs.between(Some(a.label(i)), Some(b.label(j))));
                    trees[i][j]
                } else {
                    gap.min(forests[firsts.0][firsts.1] + trees[i][j])
                };
            }
        }
    }
    trees[a.root()][b.root()]
}

/// Selkow's algorithm.
fn selkow(a: &Tree, b: &Tree, costs: &Costs) -> f64 {
    let whole = |tree: &Tree, node, cost: &dyn Fn(&Label) -> f64| {
        (tree.first_descendant(node)..=node).map(|n| cost(tree.label(n))).sum::<f64>()
    };
    let delete = Vec::from_iter((0..a.len()).map(|i| whole(a, i, &|label| costs.between(Some(label), None))));
    let insert = Vec::from_iter((0..b.len()).map(|j| whole(b, j, &|label| costs.between(None, Some(label)))));
    let mut trees = vec![vec![0.0_f64; b.len()]; a.len()];
    for (i, j) in (0..a.len()).flat_map(|i| (0..b.len()).map(move |j| (i, j))) {
        let mut row = vec![0.0];
        b.children_reversed(j).for_each(|y| row.push(row[row.len() - 1] + insert[y]));
        for x in a.children_reversed(i) {
            let mut next = vec![row[0] + delete[x]];
            for (at, y) in b.children_reversed(j).enumerate() {
                next.push((row[at] + trees[x][y]).min(row[at + 1] + delete[x]).min(next[at] + insert[y]));
            }
            row = next;
        }
        trees[i][j] = row[row.len() - 1] + costs.between(Some(a.label(i)), Some(b.label(j)));
    }
    trees[a.root()][b.root()].min(delete[a.root()] + insert[b.root()])
}
