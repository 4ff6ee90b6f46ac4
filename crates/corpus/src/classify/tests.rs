use dtdsim_read::Total;
use rand::SeedableRng;
use rand_pcg::Pcg64;

use super::classifier::{Classifier, NOVELTY, WEIGHT_OF_ODDS};
use super::estimate::{Estimate, Sample};
use crate::counts::samples::{counts, random_trees};
use crate::usage::{Occasion, Usage};

fn usage(trees: &[impl AsRef<str>]) -> Usage {
    let mut usage = Usage::default();
    trees.iter().for_each(|tree| usage.merge(Usage::of_events(counts(&[tree]).events().into_iter())));
    usage
}

fn classifier(collections: &[Usage]) -> Classifier {
    Classifier::new(&Vec::from_iter(collections))
}

fn reached(usage: &Usage, occasion: &Occasion) -> u64 {
    usage.reached.get(occasion).map_or(0, |holders| holders.count())
}

/// The model as defined: every choice, for every collection, with nothing cached or left out.
fn plain_scores(collections: &[Usage], document: &Usage) -> Vec<f64> {
    let mut pool = Usage::default();
    collections.iter().for_each(|usage| pool.merge(usage.clone()));
    let mut scores = vec![0.0; collections.len()];
    for choice in pool.chosen.keys().filter(|(occasion, _)| document.reached.contains_key(occasion)) {
        let made = |usage: &Usage| usage.chosen.get(choice).copied().unwrap_or_default();
        let share = |usage| Sample::of_share(made(usage).documents.count(), reached(usage, &choice.0));
        let chance = Estimate::of_shares(collections.iter().map(share));
        let odds = Estimate::of_log_odds(collections.iter().map(|usage| made(usage).into()));
        for (score, usage) in scores.iter_mut().zip(collections) {
            let chance = chance.mean(share(usage));
            *score += match (document.chosen.get(choice), &choice.0) {
                (None, _) => (1.0 - chance).ln(),
                (Some(_), Occasion::Vocabulary) => chance.ln(),
                (Some(own), _) => {
                    chance.ln() + WEIGHT_OF_ODDS * odds.log_density(made(usage).into(), own.sums().0)
                }
            };
        }
    }
    let is_new = |choice: &&_| !pool.chosen.contains_key(*choice);
    for (occasion, _) in document.chosen.keys().filter(is_new).filter(|new| new.0 != Occasion::Vocabulary) {
        for (score, usage) in scores.iter_mut().zip(collections) {
            *score += (NOVELTY / (reached(usage, occasion) as f64 + NOVELTY)).ln();
        }
    }
    scores
}

#[test]
fn leaving_a_document_out_is_training_without_it() {
    for seed in 0..30 {
        let mut random = Pcg64::seed_from_u64(seed);
        let trees = [(); 3].map(|()| random_trees(&mut random, ""));
        let whole = classifier(&trees.each_ref().map(|trees| usage(trees)));
        for (collection, place) in (0..3).flat_map(|one| (0..trees[one].len()).map(move |place| (one, place)))
        {
            let mut rest = trees.clone();
            let document = usage(&[rest[collection].remove(place)]);
            let rest = rest.map(|trees| usage(&trees));
            let (left_out, retrained) =
                (whole.scores(&document, Some(collection)), classifier(&rest).scores(&document, None));
            assert_eq!(left_out.1, retrained.1, "seed {seed}");
            for (expected, found) in
                plain_scores(&rest, &document).iter().zip(left_out.0.iter().zip(&retrained.0))
            {
                assert!((expected - found.0).abs() + (expected - found.1).abs() < 1e-9, "seed {seed}");
            }
        }
    }
}

#[test]
fn shares_are_pulled_together_only_where_collections_agree() {
    let first_mean = |shares: [(u64, u64); 2]| {
        let samples = shares.map(|(some, all)| Sample::of_share(some, all));
        Estimate::of_shares(samples.into_iter()).mean(samples[0])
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
    let chosen = |tree| classifier(&collections).classify(&usage(&[tree]), None).unwrap().collection;
    assert_eq!([chosen(body(20, 2)), chosen(body(2, 20))], [0, 1]);
}

#[test]
fn a_collection_is_no_candidate_for_its_only_document() {
    let collections = [usage(&["r(a)"]), usage(&["r(b)", "r(b b)"])];
    let likeliest = classifier(&collections).classify(&collections[0], Some(0)).unwrap();
    assert_eq!((likeliest.collection, likeliest.runner_up, likeliest.unseen), (1, None, 0.8));
}
