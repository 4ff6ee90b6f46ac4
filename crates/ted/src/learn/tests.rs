//! A ladder of checks: listing every script checks Algorithm 1 as printed, which checks the kernel.

use std::collections::HashMap;

use dtdsim_core::Label;
use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::tree::{NamedTree, Tree, TreeBuilder};
use fearless_simd::Level;
use nalgebra::DMatrix;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::alphabet::NO_NODE;
use super::kernel::{IMPOSSIBLE, Layout, Pair, Weights, Workspace};
use super::*;
use crate::edit::Ops;

pub const LABELS: [&str; 3] = ["a", "b", "c"];
const BOTH_OPS: [Ops; 2] = [Ops::Node, Ops::Subtree];

pub fn code(label: &Label) -> usize {
    1 + LABELS.iter().position(|&known| known == label.as_str()).unwrap()
}

pub fn random_tree(random: &mut Pcg64, most_nodes: usize) -> Tree {
    let (mut builder, mut depth) = (TreeBuilder::default(), 0);
    let closing = random.random_range(0.2..0.8);
    for _ in 0..random.random_range(1..=most_nodes) {
        while depth > 1 && random.random_bool(closing) {
            builder.close();
            depth -= 1;
        }
        builder.open(LABELS[random.random_range(0..LABELS.len())].into(), 0);
        depth += 1;
    }
    (0..depth).find_map(|_| builder.close()).unwrap()
}

/// Two trees and a table for them.
pub struct Case {
    pub x: Tree,
    pub y: Tree,
    pub table: DMatrix<f64>,
    pub ops: Ops,
}

/// The nodes `start..end` of a tree.
type Forest = (usize, usize);

impl Case {
    pub fn random(seed: u64, most_nodes: usize) -> Self {
        let random = &mut Pcg64::seed_from_u64(seed);
        let (x, y) = (random_tree(random, most_nodes), random_tree(random, most_nodes));
        let table = DMatrix::from_fn(4, 4, |_, _| random.random_range(-6.0..0.0_f64).exp());
        Self { x, y, table: &table / table.sum(), ops: BOTH_OPS[seed as usize % 2] }
    }

    pub fn layouts(&self) -> [Layout; 2] {
        [&self.x, &self.y].map(|tree| Layout::new(tree, self.ops, code).unwrap())
    }

    /// ln p(x, y) and the expected counts, by the kernel.
    pub fn expectation(&self) -> (f64, DMatrix<f64>) {
        let ([x, y], mut counts) = (&self.layouts(), self.table.map(|_| 0.0));
        let expectation =
            Workspace::default().expectation(Pair { x, y }, &Weights::new(&self.table, 1.0)).unwrap();
        expectation.add_to(&mut counts, 1.0);
        (expectation.ln_probability, counts)
    }

    /// The ways to edit the rightmost root of two forests: the operations, and the forests left to edit.
    #[expect(clippy::type_complexity)]
    fn first_edits(&self, f: Forest, g: Forest) -> Vec<(Vec<(usize, usize)>, Vec<(Forest, Forest)>)> {
        let Self { x, y, .. } = self;
        let root = |(start, end): Forest| (start < end).then(|| end - 1);
        let cut = |tree: &Tree, root| if self.ops == Ops::Node { root } else { tree.first_descendant(root) };
        let mut edits = Vec::new();
        if let Some(a) = root(f) {
            let deleted = (cut(x, a)..=a).map(|node| (code(x.label(node)), NO_NODE));
            edits.push((deleted.collect(), vec![((f.0, cut(x, a)), g)]));
        }
        if let Some(b) = root(g) {
            let inserted = (cut(y, b)..=b).map(|node| (NO_NODE, code(y.label(node))));
            edits.push((inserted.collect(), vec![(f, (g.0, cut(y, b)))]));
        }
        if let Some((a, b)) = root(f).zip(root(g)) {
            let (a0, b0) = (x.first_descendant(a), y.first_descendant(b));
            let rest = vec![((a0, a), (b0, b)), ((f.0, a0), (g.0, b0))];
            edits.push((vec![(code(x.label(a)), code(y.label(b)))], rest));
        }
        // The earlier model always substitutes one root for the other.
        if self.ops == Ops::Subtree && f.1 == x.len() {
            edits.drain(..2);
        }
        edits
    }

    /// Every script that edits each of `pending`, as its list of operations.
    fn scripts(&self, pending: &[(Forest, Forest)]) -> Vec<Vec<(usize, usize)>> {
        let Some((&(f, g), later)) = pending.split_first() else { return vec![vec![(NO_NODE, NO_NODE)]] };
        if f.0 == f.1 && g.0 == g.1 {
            return self.scripts(later);
        }
        let continued = |(first, rest): (Vec<_>, Vec<_>)| {
            self.scripts(&[&rest, later].concat())
                .into_iter()
                .map(move |script| [first.clone(), script].concat())
        };
        self.first_edits(f, g).into_iter().flat_map(continued).collect()
    }

    /// Algorithm 1 on logarithms.
    fn ln_alpha(&self, f: Forest, g: Forest, known: &mut HashMap<(Forest, Forest), f64>) -> f64 {
        if let Some(&value) = known.get(&(f, g)) {
            return value;
        }
        let ln_ways = self.first_edits(f, g).into_iter().map(|(first, rest)| {
            let ln_first: f64 = first.into_iter().map(|operation| self.table[operation].ln()).sum();
            ln_first + rest.into_iter().map(|(f, g)| self.ln_alpha(f, g, known)).sum::<f64>()
        });
        let value = ln_ways.reduce(ln_add).unwrap_or(0.0);
        known.insert((f, g), value);
        value
    }

    fn whole(&self) -> (Forest, Forest) {
        ((0, self.x.len()), (0, self.y.len()))
    }

    fn plain_ln_probability(&self) -> f64 {
        let (f, g) = self.whole();
        self.ln_alpha(f, g, &mut HashMap::new()) + self.table[(NO_NODE, NO_NODE)].ln()
    }
}

fn ln_add(a: f64, b: f64) -> f64 {
    a.max(b) + (-(a - b).abs()).exp().ln_1p()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64, seed: u64) {
    assert!((found - expected).abs() <= tolerance, "seed {seed}: {found} is not {expected}");
}

#[test]
fn figure_4_pair_has_its_reference_values() {
    let (x, y) = ("{a{b}{c{a}{b}}}".parse().unwrap(), "{b{a{b}}{a}{b}}".parse().unwrap());
    let (ln, counts) = Case { x, y, table: DMatrix::repeat(4, 3, 1.0 / 12.0), ops: Ops::Node }.expectation();
    assert_close(-ln, 15.320999932104, 1e-11, 0);
    assert_close(12.0 * ln.exp(), 2.662904050688e-06, 1e-17, 0);
    let expected = [
        [1.0, 0.893085880640, 1.136390101892],
        [0.597379912664, 0.529839883552, 0.872780203785],
        [0.605967976710, 0.516157205240, 0.877874818049],
        [0.826128093159, 0.060917030568, 0.112954876274],
    ];
    assert_close((counts - DMatrix::from_row_slice(4, 3, expected.as_flattened())).amax(), 0.0, 1e-11, 0);
}

#[test]
fn probability_and_counts_are_those_of_all_scripts() {
    for seed in 0..200 {
        let case = Case::random(seed, 5);
        let (mut total, mut weighted) = (0.0, case.table.map(|_| 0.0));
        for script in case.scripts(&[case.whole()]) {
            let probability: f64 = script.iter().map(|&operation| case.table[operation]).product();
            total += probability;
            script.iter().for_each(|&operation| weighted[operation] += probability);
        }
        let (ln, counts) = case.expectation();
        assert_close(case.plain_ln_probability(), total.ln(), 1e-11, seed);
        assert_close(ln, total.ln(), 1e-11, seed);
        assert_close((counts - weighted / total).amax(), 0.0, 1e-11, seed);
    }
}

#[test]
fn kernel_agrees_with_algorithm_1_at_every_level() {
    let workspaces = [Level::new(), Level::baseline()].map(Workspace::at_level);
    for seed in 0..80 {
        let mut case = Case::random(seed, if seed < 72 { 40 } else { 150 });
        // Steep tables make even small trees change their scales.
        case.table = case.table.map(|value| value.powi(1 + seed as i32 % 13).max(IMPOSSIBLE));
        let ([x, y], weights) = (&case.layouts(), Weights::new(&case.table, 1.0));
        let expected = case.plain_ln_probability();
        for workspace in &workspaces {
            assert_close(workspace.ln_probability(Pair { x, y }, &weights).unwrap(), expected, 1e-9, seed);
        }
    }
}

#[test]
fn counts_are_derivatives_and_add_up_to_the_sizes() {
    const STEP: f64 = 1e-5;
    for seed in 0..16 {
        let mut case = Case::random(seed, if seed < 10 { 40 } else { 300 });
        case.table = case.table.map(|value| value.powi(1 + seed as i32 % 5));
        let (table, (_, counts)) = (case.table.clone(), case.expectation());
        for operation in 0..table.len() {
            let [above, below] = [STEP, -STEP].map(|step| {
                case.table.copy_from(&table);
                case.table[operation] *= step.exp();
                case.expectation().0
            });
            assert_close(counts[operation], (above - below) / (2.0 * STEP), 1e-6, seed);
        }
        assert_close(counts.rows(1, 3).sum(), case.x.len() as f64, 1e-9, seed);
        assert_close(counts.columns(1, 3).sum(), case.y.len() as f64, 1e-9, seed);
    }
}

#[test]
fn long_chains_match_their_closed_form() {
    let (m, n, [deleted, inserted, kept, end]) = (3000, 2900, [0.1_f64, 0.2, 0.6, 0.1]);
    let chain = |length| ("{a".repeat(length) + &"}".repeat(length)).parse().unwrap();
    let table = DMatrix::from_row_slice(2, 2, &[end, inserted, deleted, kept]);
    let (ln, counts) = Case { x: chain(m), y: chain(n), table, ops: Ops::Node }.expectation();

    // A script with k substitutions is any order of those, m - k deletions and n - k insertions.
    let mut ln_factorials = vec![0.0];
    (1..=m + n).for_each(|k| ln_factorials.push(ln_factorials[k - 1] + (k as f64).ln()));
    let ln_term = |k: usize| {
        let each = [(k, kept), (m - k, deleted), (n - k, inserted)];
        ln_factorials[m + n - k]
            + each.map(|(count, p)| count as f64 * p.ln() - ln_factorials[count]).iter().sum::<f64>()
    };
    let ln_alpha = (0..=n).map(ln_term).reduce(ln_add).unwrap();
    assert_close(ln, ln_alpha + end.ln(), 1e-8, 0);
    assert_close(counts[(1, 1)], (0..=n).map(|k| k as f64 * (ln_term(k) - ln_alpha).exp()).sum(), 1e-6, 0);
}

#[test]
fn no_pass_lowers_the_objective() {
    for seed in 0..48 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let named = |_| NamedTree { name: String::new(), class: None, tree: random_tree(random, 12) };
        let trees: Vec<NamedTree> = (0..6).map(named).collect();
        let choice = |bit: u64| (seed >> bit) as usize % 2;
        let settings = Settings {
            objective: [Objective::Joint, Objective::Conditional][choice(0)],
            ops: BOTH_OPS[choice(1)],
            shape_weight: [1.0, 0.25][choice(2)],
            view: None,
        };
        let smoothing = [0.0, 0.1][choice(3)];
        let training = Training {
            settings,
            start: Start::Random,
            seed,
            passes: 30,
            smoothing,
            tolerance: -1.0,
            ..Training::default()
        };
        let mut fits = Vec::new();
        let watch = |progress: Progress, _: &Model| {
            if let Progress::Pairs { smoothed, .. } = progress {
                fits.push(smoothed);
            }
            Ok(())
        };
        training.on_pairs(&trees, &[(0, 1), (2, 3), (4, 5), (0, 5)], &Diagnostics::default(), watch).unwrap();
        assert!(fits.windows(2).all(|pair| pair[1] >= pair[0] - 1e-9), "seed {seed}: {fits:?}");
        assert!(fits[29] > fits[0] + 1.0, "seed {seed}: {fits:?}");
    }
}
