use std::collections::BTreeMap;

use rand::SeedableRng;
use rand_pcg::Pcg64;

use super::*;
use crate::counts::samples::{counts, random_trees};
use crate::counts::{Position, State};

fn between(a: &Counts, b: &Counts, measure: Measure) -> Wide {
    Comparison::new(&[a, b], measure, None).unwrap().value(0, 1, &mut Scratch::default()).unwrap()
}

#[track_caller]
fn assert_close(found: Wide, expected: f64, tolerance: f64) {
    assert!(
        (found.to_f64() - expected).abs() <= tolerance * expected,
        "{} against {expected}",
        found.to_f64()
    );
}

#[test]
fn the_example_worked_by_hand() {
    let (a, b) = (counts(&["r(a b)", "r(a b a')"]), counts(&["r(a b a' a')"]));
    assert_close(between(&a, &b, Measure::Coemission), 1.0 / 4.0, 1e-15);
    assert_close(between(&a, &a, Measure::Coemission), 1.0 / 2.0, 1e-15);
    assert_close(between(&b, &b, Measure::Coemission), 1.0 / 3.0, 1e-15);
    assert_close(between(&a, &b, Measure::Cosine), 6_f64.sqrt() / 4.0, 1e-15);
    assert_close(between(&a, &b, Measure::Quadratic), 3_f64.sqrt().recip(), 1e-15);
    assert_eq!(between(&a, &a, Measure::Cosine), Wide::ONE);
    assert_eq!(between(&a, &a, Measure::Quadratic), Wide::ZERO);
}

/// Probabilities by bracketed text, summed over derivations as in equations 1 and 2.
type Distribution = BTreeMap<String, f64>;

/// The rest of `parent`'s children, as far as they have at most `nodes` nodes.
fn enumerate_children(
    counts: &Counts,
    parent: &State,
    from: Option<&Position>,
    nodes: usize,
) -> Distribution {
    let choices =
        counts.transitions.iter().filter(|(step, _)| (&step.parent, step.from.as_ref()) == (parent, from));
    let total: u64 = choices.clone().map(|(_, count)| count).sum();
    let mut found = Distribution::new();
    for (step, &count) in choices {
        let chance = count as f64 / total as f64;
        let Some(to) = &step.to else {
            found.insert(String::new(), chance);
            continue;
        };
        for (child, p) in enumerate_trees(counts, &to.child, nodes) {
            for (rest, q) in enumerate_children(counts, parent, Some(to), nodes - child.matches('(').count())
            {
                *found.entry(format!("{child}{rest}")).or_default() += chance * p * q;
            }
        }
    }
    found
}

fn enumerate_trees(counts: &Counts, state: &State, nodes: usize) -> Distribution {
    let children = nodes.checked_sub(1).map(|nodes| enumerate_children(counts, state, None, nodes));
    children.into_iter().flatten().map(|(children, p)| (format!("{}({children})", state.label), p)).collect()
}

/// Bounds on equation 3, from the trees of at most `nodes` nodes.
fn enumerated_coemission(a: &Counts, b: &Counts, nodes: usize) -> [f64; 2] {
    let [a, b] = [a, b].map(|counts| {
        let mut found = Distribution::new();
        for (root, &count) in &counts.roots {
            for (tree, p) in enumerate_trees(counts, root, nodes) {
                *found.entry(tree).or_default() += p * count as f64 / counts.trees() as f64;
            }
        }
        found
    });
    let sum: f64 = a.iter().filter_map(|(tree, p)| Some(p * b.get(tree)?)).sum();
    let [unseen_a, unseen_b] = [a, b].map(|found| (1.0 - found.values().sum::<f64>()).max(0.0));
    [sum, sum + unseen_a * unseen_b]
}

#[test]
fn coemission_is_the_sum_over_trees() {
    for marks in ["", "'", "*", "*'"] {
        let mut tight = 0;
        for seed in 0..150 {
            let random = &mut Pcg64::seed_from_u64(seed);
            let [a, b] = [(); 2].map(|()| counts(&random_trees(random, marks)));
            let found = between(&a, &b, Measure::Coemission).to_f64();
            let [least, most] = enumerated_coemission(&a, &b, 6);
            assert!(least - 1e-14 <= found && found <= most + 1e-14, "marks {marks:?}, seed {seed}");
            tight += usize::from(most - least < 1e-3 * least);
        }
        assert!(tight >= 20, "the bounds pinned down only {tight} values with marks {marks:?}");
    }
}

#[test]
fn a_recursive_element() {
    // Each place of `a` ends or adds an `a`. With x at the start and y after a child:
    // x = (2/3)² + (1/3)² x y and y = (1/2)² + (1/2)² x y, so 9 x² - 39 x + 16 = 0.
    let a = counts(&["a(a a)"]);
    assert_close(between(&a, &a, Measure::Coemission), (39.0 - 945_f64.sqrt()) / 18.0, 1e-14);
}

#[test]
fn a_chain_ten_thousand_deep() {
    let chain = |depth: usize| counts(&["a(".repeat(depth) + &")".repeat(depth)]);
    // Depths are geometric, with means m and n: C = 1 / (m + n - 1).
    assert_close(between(&chain(10_000), &chain(7_000), Measure::Coemission), 1.0 / 16_999.0, 1e-11);
}

#[test]
fn a_list_of_a_million_records() {
    for record in ["a(b c)", "a b c(d)"] {
        let list = |records: usize| counts(&[format!("r({})", record.repeat(records))]);
        assert_close(between(&list(1_000_000), &list(13_000), Measure::Coemission), 1.0 / 1_012_999.0, 1e-9);
    }
}

#[test]
fn ten_thousand_distinct_elements_deep_and_far_below_f64() {
    let tags = || ('\u{4e00}'..).take(10_000);
    let nested =
        |first: &str| tags().map(|tag| format!("{tag}({first}")).collect::<String>() + &")".repeat(10_000);
    // Every level starts with `a` or `b`: at even odds in one collection, at 3 to 1 in the other.
    let (a, b) = (counts(&["a", "b"].map(nested)), counts(&["a", "a", "a", "b"].map(nested)));
    assert!((between(&a, &b, Measure::Coemission).ln() - 10_000.0 * 0.5_f64.ln()).abs() < 1e-9);
    assert!((between(&a, &b, Measure::Cosine).ln() - 5_000.0 * 0.8_f64.ln()).abs() < 1e-9);
    assert!((between(&a, &b, Measure::Quadratic).ln() - 5_000.0 * 0.625_f64.ln()).abs() < 1e-9);
}

#[test]
fn smoothing_spreads_pseudo_counts_as_in_the_pool() {
    let (a, b, pool) = (counts(&["r(a)"; 3]), counts(&["r(b)"]), counts(&["r(a)", "r(a)", "r(a)", "r(b)"]));
    let smoothing = Some(Smoothing { pseudo_counts: 2.0, pool: &pool });
    let comparison = Comparison::new(&[&a, &b], Measure::Coemission, smoothing).unwrap();
    assert_eq!(between(&a, &b, Measure::Coemission), Wide::ZERO);
    let expected = (4.5 / 5.0) * (1.5 / 3.0) + (0.5 / 5.0) * (1.5 / 3.0);
    assert_close(comparison.value(0, 1, &mut Scratch::default()).unwrap(), expected, 1e-15);
    assert_close(comparison.value(0, 0, &mut Scratch::default()).unwrap(), 0.9 * 0.9 + 0.1 * 0.1, 1e-15);
}

#[test]
fn js_goes_by_labels_alone() {
    // Of three events each, the two share one: an empty `a`.
    let (a, b) = (counts(&["r(a)"]), counts(&["s(a*)"]));
    assert_close(between(&a, &b, Measure::Js), 1.0 / 3.0, 1e-15);
    assert_eq!(between(&counts(&["r(a a' a*)"]), &counts(&["r(a a a)"]), Measure::Js), Wide::ONE);
}

#[test]
fn a_plan_kept_from_another_pair_changes_no_bit() {
    let random = &mut Pcg64::seed_from_u64(3);
    let trees: Vec<_> = (0..12).map(|_| random_trees(random, "*'")).collect();
    let (pool, collections) =
        (counts(&trees.concat()), Vec::from_iter(trees.iter().map(|trees| counts(trees))));
    for smoothing in [None, Some(Smoothing { pseudo_counts: 0.5, pool: &pool })] {
        let comparison = Comparison::new(&Vec::from_iter(&collections), Measure::Cosine, smoothing).unwrap();
        let kept = &mut Scratch::default();
        for (a, b) in (0..12).flat_map(|a| (0..12).map(move |b| (a, b))) {
            let fresh = comparison.value(b, a, &mut Scratch::default()).unwrap();
            assert_eq!(comparison.value(a, b, kept).unwrap(), fresh);
        }
    }
}

#[test]
fn smoothing_needs_sound_pseudo_counts_and_a_pool_that_holds_the_collections() {
    let (own, other) = (counts(&["r(a)"]), counts(&["r(b)"]));
    let works = |pseudo_counts, pool| {
        Comparison::new(&[&own], Measure::Cosine, Some(Smoothing { pseudo_counts, pool })).is_ok()
    };
    assert!(works(1.0, &own));
    assert!(!works(1.0, &other) && !works(-1.0, &own) && !works(f64::NAN, &own));
}
