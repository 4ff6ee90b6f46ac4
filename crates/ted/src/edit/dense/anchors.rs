//! Roots that need only meet each other.
//!
//! If one root is mapped to a lower node of the other tree, the other root is left over. Mapping the
//! two roots instead is no worse, unless that pair itself gains less. An *anchored* root has no such
//! better partner, so its table need not meet the other tree's inner tables: about half of all cells.

use crate::edit::forest::{Forest, LabelId};
use crate::edit::gains::Gains;

#[derive(Clone, Copy, Debug, Default)]
pub struct Anchors {
    /// Whether the root of the tree that makes the rows is anchored to each root of the columns.
    pub row_root: bool,
    /// Whether each of those is anchored to it.
    pub column_roots: bool,
}

impl Anchors {
    /// For edits from the tree `rows` to each tree of `columns`.
    pub fn of(rows: &Forest, columns: &Forest, gains: &Gains) -> Self {
        let is_anchored = |root: LabelId, partner: LabelId, others: &[LabelId], is_reversed: bool| {
            if gains.is_uniform {
                return root == partner || !others.contains(&root);
            }
            let gain = |other| if is_reversed { gains.of(other, root) } else { gains.of(root, other) };
            let with_partner = gain(partner);
            others.iter().all(|&other| gain(other) <= with_partner)
        };
        let own_root = rows.labels[rows.len() - 1];
        Self {
            row_root: columns.roots_reversed().all(|root| {
                is_anchored(own_root, columns.labels[root], &columns.labels[columns.descendants(root)], false)
            }),
            column_roots: columns
                .roots_reversed()
                .all(|root| is_anchored(columns.labels[root], own_root, &rows.labels, true)),
        }
    }
}
