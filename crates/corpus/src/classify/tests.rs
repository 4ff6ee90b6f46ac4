use rand::SeedableRng;
use rand_pcg::Pcg64;

use super::classifier::{Classifier, Likeliest};
use super::departure::{Departures, MOST_DEPARTURE};
use super::estimate::{Sample, Totals};
use super::table::NOVELTY;
use crate::choice::{Made, Occasion, by_occasion};
use crate::counts::samples::{counts, random_trees};
use crate::documents::samples::choices;
use crate::usage::{Usage, moments_of};

fn usage(trees: &[impl AsRef<str>]) -> Usage {
    let mut usage = Usage::default();
    trees.iter().for_each(|tree| usage.add_choices(&choices(&counts(&[tree]))));
    usage
}

fn classify(collections: &[Usage], tree: &str, left_out_of: Option<usize>) -> Likeliest {
    let classifier = Classifier::new(collections.iter().collect());
    classifier.judge(left_out_of).classify(choices(&counts(&[tree]))).unwrap()
}

/// The model as defined: every choice, for every collection, with nothing cached or left out.
fn plain_scores(collections: &[Usage], document: &[Made]) -> Vec<f64> {
    let mut scores = vec![0.0; collections.len()];
    for (occasion, run) in by_occasion(document) {
        let practices =
            Vec::from_iter(collections.iter().map(|one| one.practice(occasion).cloned().unwrap_or_default()));
        let known = practices.iter().flat_map(|one| one.options.iter().map(|(option, _)| &**option));
        let known = std::collections::BTreeSet::from_iter(known);
        for &option in &known {
            let made =
                |at: usize| practices[at].options.entries().unwrap().get(option).copied().unwrap_or_default();
            let share =
                |at: usize| Sample::of_share(made(at).documents.count(), practices[at].reached.count());
            let chance = Totals::of((0..scores.len()).map(share)).estimate_shares();
            let odds = Totals::of((0..scores.len()).map(|at| made(at).into())).estimate_log_odds();
            for (at, score) in scores.iter_mut().enumerate() {
                let chance = chance.mean(share(at));
                *score += match (moments_of(run).find(|own| own.0 == option), occasion) {
                    (None, _) => (1.0 - chance).ln(),
                    (Some(_), Occasion::Vocabulary) => chance.ln(),
                    (Some((_, own)), _) => chance.ln() + odds.log_density(made(at).into(), own.sums().0),
                };
            }
        }
        let new =
            run.iter().filter(|made| occasion != Occasion::Vocabulary && !known.contains(made.choice.option));
        for (score, practice) in scores.iter_mut().zip(&practices) {
            *score +=
                new.clone().count() as f64 * (NOVELTY / (practice.reached.count() as f64 + NOVELTY)).ln();
        }
    }
    scores
}

#[test]
fn leaving_a_document_out_is_training_without_it() {
    for seed in 0..30 {
        let mut random = Pcg64::seed_from_u64(seed);
        let trees = [(); 3].map(|()| random_trees(&mut random, ""));
        let usages = trees.each_ref().map(|trees| usage(trees));
        let whole = Classifier::new(usages.iter().collect());
        for collection in 0..3 {
            let (mut judge, mut departures) = (whole.judge(Some(collection)), Departures::default());
            for place in 0..trees[collection].len() {
                let mut rest = trees.clone();
                let counts = counts(&[rest[collection].remove(place)]);
                let (document, rest) = (choices(&counts), rest.map(|trees| usage(&trees)));
                let left_out = judge.scores(&document);
                let retrained = Classifier::new(rest.iter().collect()).judge(None).scores(&document);
                assert_eq!(left_out.1, retrained.1, "seed {seed}");
                for (expected, found) in
                    plain_scores(&rest, &document).iter().zip(left_out.0.iter().zip(&retrained.0))
                {
                    assert!((expected - found.0).abs() + (expected - found.1).abs() < 1e-9, "seed {seed}");
                }
                let expected = Departures::default().of(&document, &rest[collection], false);
                assert!(
                    (departures.of(&document, &usages[collection], true) - expected).abs() < 1e-12,
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn a_departure_counts_for_more_where_the_collection_is_uniform() {
    let uniform = [usage(&["r(a b c d)"; 5])];
    assert_eq!(classify(&uniform, "r(a b c d)", None).departure, 0.0);
    // It has `x`, and `x` after `c`, and lacks `d`, and `d` after `c`.
    assert_eq!(classify(&uniform, "r(a b c x)", None).departure, 4.0 / 4.0);
    assert!(classify(&uniform, "r(a y z x)", None).departure > MOST_DEPARTURE);
    // Each of the five brings an element and an event of its own.
    let varied = [usage(&["r(a b c d)", "r(a b c e)", "r(a b c f)", "r(a b c g)", "r(a b c h)"])];
    assert_eq!(classify(&varied, "r(a b c x)", None).departure, 2.0 / (2.0 + 4.0));
}

#[test]
fn shares_are_pulled_together_only_where_collections_agree() {
    let first_mean = |shares: [(u64, u64); 2]| {
        let samples = shares.map(|(some, all)| Sample::of_share(some, all));
        Totals::of(samples.into_iter()).estimate_shares().mean(samples[0])
    };
    // The variance within is 1/40 of an overall 1/4, so the pull is 1/9 of a document.
    assert!((first_mean([(10, 10), (0, 10)]) - (10.0 + 0.5 / 9.0) / (10.0 + 1.0 / 9.0)).abs() < 1e-12);
    assert!((first_mean([(6, 10), (4, 10)]) - 0.55).abs() < 1e-12);
}

#[test]
fn rates_decide_where_the_same_markup_occurs() {
    let body = |plain: usize, marked: usize| {
        format!("r({})", ("p ".repeat(plain) + &"p(e) ".repeat(marked)).repeat(3))
    };
    let collections =
        [usage(&[body(9, 1), body(12, 1), body(8, 1)]), usage(&[body(1, 9), body(2, 12), body(1, 7)])];
    let chosen = |tree: String| classify(&collections, &tree, None).collection;
    assert_eq!([chosen(body(20, 2)), chosen(body(2, 20))], [0, 1]);
}

#[test]
fn a_collection_is_no_candidate_for_its_only_document() {
    let collections = [usage(&["r(a)"]), usage(&["r(b)", "r(b b)"])];
    let likeliest = classify(&collections, "r(a)", Some(0));
    assert_eq!((likeliest.collection, likeliest.runner_up, likeliest.unseen), (1, None, 0.8));
}
