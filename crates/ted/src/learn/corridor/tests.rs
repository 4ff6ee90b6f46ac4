//! The kernel checks a corridor with no walls, and that checks a narrow one.

use dtdsim_core::tree::{Tree, TreeBuilder, Visit};
use nalgebra::DMatrix;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;
use crate::edit::{Costs, Engine, Ops};
use crate::learn::kernel::Layout;
use crate::learn::tests::{Case, LABELS, code, random_tree};

/// ln p(x, y), the expected counts, and the points of the corridor afterwards.
fn in_corridor(case: &Case, anchors: &[Anchor], is_full: bool) -> (f64, DMatrix<f64>, usize) {
    let ([x, y], mut counts) = (&case.layouts(), case.table.map(|_| 0.0));
    let mut corridor = Corridor::new([&case.x, &case.y], Pair { x, y }, anchors, is_full);
    if corridor.anchors.is_empty() {
        // Trees this small would otherwise be left to the kernel.
        corridor.anchors.push((0, 0));
    }
    let found = corridor.expectation(&Weights::new(&case.table, 1.0), &Workspace::default());
    let expectation = found.unwrap().unwrap();
    expectation.add_to(&mut counts, 1.0);
    (expectation.ln_probability, counts, corridor.shape.points())
}

#[test]
fn without_walls_it_is_the_kernel() {
    for seed in (0..200).step_by(2) {
        let mut case = Case::random(seed, if seed < 190 { 30 } else { 120 });
        case.table = case.table.map(|value| value.powi(1 + seed as i32 % 7));
        let ((expected_ln, expected), (ln, counts, _)) = (case.expectation(), in_corridor(&case, &[], true));
        assert!((ln - expected_ln).abs() < 1e-9 && (counts - expected).amax() < 1e-8, "seed {seed}");
    }
}

/// `tree` with `label` on `node`.
fn marked(tree: &Tree, node: usize, label: &str) -> Tree {
    let (mut builder, mut marked) = (TreeBuilder::default(), None);
    for visit in tree.walk(tree.root()) {
        match visit {
            Visit::Open(own) => {
                builder.open(if own == node { label.into() } else { tree.label(own).clone() }, 0)
            }
            Visit::Close(_) => marked = builder.close(),
        }
    }
    marked.unwrap()
}

#[test]
fn an_anchor_leaves_just_the_scripts_that_substitute_it() {
    for seed in (0..200).step_by(2) {
        let (case, random) = (Case::random(seed, 25), &mut Pcg64::seed_from_u64(seed));
        let (i, j) = (random.random_range(0..case.x.len()), random.random_range(0..case.y.len()));
        // The two nodes get a code of their own, with the same weights, whose count is then their share.
        let (from, to) = (code(case.x.label(i)), code(case.y.label(j)));
        let own_code = |label: &dtdsim_core::Label| if label.as_str() == "own" { 4 } else { code(label) };
        let table = DMatrix::from_fn(5, 5, |a, b| {
            case.table[(if a == 4 { from } else { a }, if b == 4 { to } else { b })]
        });
        let [x, y] = &[marked(&case.x, i, "own"), marked(&case.y, j, "own")]
            .map(|tree| Layout::new(&tree, Ops::Node, own_code).unwrap());
        let (whole, mut counts) = (
            Workspace::default().expectation(Pair { x, y }, &Weights::new(&table, 1.0)).unwrap(),
            table.map(|_| 0.0),
        );
        whole.add_to(&mut counts, 1.0);
        for is_full in [true, false] {
            let share = (in_corridor(&case, &[(i, j)], is_full).0 - whole.ln_probability).exp();
            assert!((share - counts[(4, 4)]).abs() <= 1e-4 * share + 1e-18, "seed {seed}");
        }
    }
}

#[test]
fn anchors_that_contradict_each_other_still_leave_a_script() {
    for seed in (0..200).step_by(2) {
        let (case, random) = (Case::random(seed, 60), &mut Pcg64::seed_from_u64(seed));
        let anchors =
            [(); 12].map(|()| (random.random_range(0..case.x.len()), random.random_range(0..case.y.len())));
        let [(full_ln, full, _), (ln, counts, _)] =
            [true, false].map(|is_full| in_corridor(&case, &anchors, is_full));
        assert!(
            full_ln > -1e4 && (ln - full_ln).abs() < 1e-3 && (counts - full).amax() < 1e-2,
            "seed {seed}"
        );
    }
}

/// Some sections, and a copy that lacks a run of them and has one node in twenty changed.
fn close_pair(seed: u64) -> Case {
    let random = &mut Pcg64::seed_from_u64(seed);
    let sections = Vec::from_iter((0..60).map(|_| random_tree(random, 30).to_string()));
    let (cut, length) = (random.random_range(0..50), random.random_range(0..10));
    let copy = [&sections[..cut], &sections[cut + length..]].concat().concat();
    let changed = copy.chars().map(|c| if c.is_alphabetic() && random.random_bool(0.05) { 'a' } else { c });
    let [x, y] = [sections.concat(), changed.collect()].map(|inner| format!("{{a{inner}}}").parse().unwrap());
    let table = DMatrix::from_fn(4, 4, |a, b| if a == b { 0.06 } else { 0.002 });
    Case { x, y, table, ops: Ops::Node }
}

#[test]
fn a_narrow_corridor_gives_the_whole_recurrence_on_close_pairs() {
    for seed in 0..5 {
        let case = close_pair(seed);
        let ((expected_ln, expected), (ln, counts, points)) =
            (case.expectation(), in_corridor(&case, &[], false));
        assert!((ln - expected_ln).abs() < 1e-4 && (counts - expected).amax() < 1e-3, "seed {seed}");
        assert!(points < 30 * case.x.len(), "seed {seed}: {points}");
    }
}

#[test]
fn the_likeliest_script_is_the_cheapest() {
    for seed in (0..100).step_by(2) {
        let case = Case::random(seed, 40);
        let mut costs = Costs::default();
        let label = |code: usize| code.checked_sub(1).map(|place| LABELS[place].into());
        for (from, to) in (0..4).flat_map(|from| (0..4).map(move |to| (from, to))).skip(1) {
            costs.set((label(from), label(to)), -case.table[(from, to)].ln()).unwrap();
        }
        let (trees, [x, y]) = ([&case.x, &case.y], &case.layouts());
        let corridor = Corridor::new(trees, Pair { x, y }, &[], true);
        let mapping =
            corridor.likeliest(&Weights::new(&case.table, 1.0), &Workspace::default()).unwrap().unwrap();
        let mut script = Engine::new(&trees, &costs, Ops::Node).script(0, 1).unwrap();
        script.mapping = mapping;
        let cost: f64 = script.edits(trees, &costs).iter().map(|edit| edit.cost).sum();
        assert!((cost - script.distance).abs() < 1e-6, "seed {seed}");
    }
}
