use rand::SeedableRng;
use rand_pcg::Pcg64;

use super::*;
use crate::counts::Counts;
use crate::counts::samples::{counts, random_trees};
use crate::similarity::{Comparison, Scratch};

fn explain<T>(a: &Counts, b: &Counts, ask: impl FnOnce(Contrast) -> T) -> T {
    ask(Contrast { names: ["A", "B"], sides: [&Portrait::new(a), &Portrait::new(b)] })
}

fn said(a: &[&str], b: &[&str], ask: impl FnOnce(Contrast) -> Vec<Remark>) -> Vec<String> {
    explain(&counts(a), &counts(b), ask).into_iter().map(|remark| remark.detail).collect()
}

fn zeros(pair: Contrast) -> Vec<Remark> {
    pair.zeros(10, &mut Scratch::default()).unwrap()
}

#[test]
fn remarks_agree_with_the_measures() {
    let mut zero_cosines = 0;
    for seed in 0..400 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let [a, b] = [(); 2].map(|()| {
            let trees = random_trees(random, ["", "*'"][seed as usize % 2]);
            counts(&trees.iter().map(|tree| format!("r({tree})")).collect::<Vec<_>>())
        });
        let [js, cosine] = [Measure::Js, Measure::Cosine].map(|measure| {
            let comparison = Comparison::new(&[&a, &b], measure, None).unwrap();
            comparison.value(0, 1, &mut Scratch::default()).unwrap().to_f64()
        });
        let terms = explain(&a, &b, |pair| pair.habits(3)).into_iter().map(|remark| match remark.topic {
            Topic::Habit(term) | Topic::Rest(term) => term,
            _ => unreachable!(),
        });
        assert!((terms.sum::<f64>() + js - 1.0).abs() < 1e-14, "seed {seed}");

        let elements = explain(&a, &b, |pair| pair.elements(9).unwrap());
        let root = elements.iter().find(|remark| remark.element == Some("r".into())).unwrap();
        assert!(
            matches!(root.topic, Topic::Element([_, all]) if (all.to_f64() - cosine).abs() < 1e-13),
            "seed {seed}"
        );

        assert_eq!(explain(&a, &b, zeros).is_empty(), cosine > 0.0, "seed {seed}");
        zero_cosines += usize::from(cosine == 0.0);
    }
    assert!(zero_cosines > 40);
}

#[test]
fn a_habit_is_a_rate_where_rates_differ_and_otherwise_a_frequency() {
    let top = |a, b| said(a, b, |pair| pair.habits(1)).remove(0);
    assert_eq!(top(&["d(h p)", "d(h p)", "d(p)"], &["d(p)"]), "in `d`, `h` comes first: 67% against 0%");
    assert_eq!(top(&["a", "b"], &["a", "b", "b", "b"]), "`a` occurs: 500 against 250 per 1,000 elements");
}

#[test]
fn each_cause_of_a_zero_is_named_but_no_clash_that_can_be_avoided() {
    // `n` clashes too, but is optional.
    let found =
        said(&["r(h(t e) n(x) b(p))", "r(h(t e) b(p))"], &["r(h(t) n(y) b(q))", "r(h(t d) b(q))"], zeros);
    let expected = [
        "after `t` in `h`, A always has `e`; B has nothing or `d`",
        "first in `b`, A always has `p`; B always has `q`",
    ];
    assert_eq!(found, expected);
    assert_eq!(said(&["a"], &["b"], zeros), ["as the root, A always has `a`; B always has `b`"]);
}

#[test]
fn a_zero_may_lie_in_a_loop_or_need_two_clashes() {
    let in_list = said(&["r(p p s)"], &["r(p p)"], zeros);
    assert_eq!(in_list, ["after `p` in `r`, A has `s` or `p`; B has nothing or `p`"]);
    let in_nesting = said(&["d(d(x))"], &["d(d(y))"], zeros);
    assert_eq!(in_nesting, ["first in `d`, A has `x` or `d`; B has `y` or `d`"]);
    let joint = said(&["r(a(x))", "r(b(x))"], &["r(a(y))", "r(b(y))"], zeros);
    assert!(joint.len() == 2 && joint.iter().all(|detail| detail.contains("one of 2 clashes")));
}

#[test]
fn what_only_one_side_uses() {
    let only = said(&["r(a b b c)"], &["r(c d)"], |pair| pair.only(1));
    assert_eq!(only, ["only A uses `b`: 2 times", "only A uses 1 rarer element", "only B uses `d`: 1 time"]);
    let subset = |a, b| said(a, b, |pair| vec![pair.subset(Some(contrast::OwnFields::default()))]).remove(0);
    assert_eq!(subset(&["r(a b)", "r(a)"], &["r(a)"]), "the markup of B is a subset of that of A");
    assert!(subset(&["r(a)"], &["r(a b)"]).starts_with("the vocabulary of A is a subset of that of B, but"));
    assert!(subset(&["r(a)"], &["r(b)"]).starts_with("neither is a subset"));
}
