use std::collections::BTreeMap;

use rand::SeedableRng;
use rand_pcg::Pcg64;

use super::*;
use crate::counts::Event;
use crate::counts::samples::{counts, random_trees};
use crate::documents::samples::documents;

fn random_collection(seed: u64, size: usize) -> Vec<String> {
    let mut random = Pcg64::seed_from_u64(seed);
    std::iter::repeat_with(|| random_trees(&mut random, "'")).flatten().take(size).collect()
}

fn plain_distance(a: &str, b: &str, weight: impl Fn(&Event) -> f64) -> f64 {
    let [a, b] = [a, b].map(|tree| BTreeMap::from_iter(counts(&[tree]).events()));
    let occasions = |side: &BTreeMap<Event, u64>, event: &Event| {
        let alike = side.iter().filter(|(other, _)| other.occasion() == event.occasion());
        alike.map(|(_, &count)| count as f64).sum::<f64>()
    };
    let length = |side: &BTreeMap<Event, u64>| side.values().sum::<u64>() as f64;
    let mut unshared = 0.0;
    for (has, lacks) in [(&a, &b), (&b, &a)] {
        for (event, &count) in has.iter().filter(|(event, _)| !lacks.contains_key(event)) {
            let room = match (occasions(lacks, event), occasions(has, event)) {
                (0.0, 1.0) => 1.0,
                (0.0, _) => length(lacks) / length(has),
                (own, theirs) => own / theirs,
            };
            unshared += weight(event) * (count as f64 * room).min(1.0);
        }
    }
    unshared / (unshared + a.keys().filter(|event| b.contains_key(event)).map(&weight).sum::<f64>())
}

#[test]
fn the_merged_distance_is_the_defined_one() {
    let trees = random_collection(1, 40);
    let documents = documents(&trees, 3);
    let index = Index::new(&documents);
    let References { weights, shapes, .. } = References::new(&index);
    let place = |event: &Event| index.choices.iter().position(|&(choice, _)| choice == event.choice());
    let weight = |event: &Event| weights[place(event).unwrap()];
    for ((a, first), (b, second)) in shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b))) {
        let expected = plain_distance(&trees[*a], &trees[*b], weight);
        assert!((first.distance(second) - expected).abs() < 1e-6, "{} {}", trees[*a], trees[*b]);
    }
}

#[test]
fn an_odd_document_is_found_beyond_the_sample_whatever_the_threads() {
    let mut trees = random_collection(2, 2 * MOST_REFERENCES);
    trees[701] = "a(x(y) x(y y))".into();
    let unusual = documents(&trees, 1).unusual(20, &Cancellation::default()).unwrap();
    assert_eq!(unusual[0].file, "0701");
    assert!(unusual[0].reason.starts_with("has `y`, which none of the 1023 other documents has; has `x`, "));
    assert_eq!(unusual, documents(&trees, 5).unusual(20, &Cancellation::default()).unwrap());
}

#[test]
fn length_alone_counts_for_less_than_one_odd_habit() {
    let body = |repeats| format!("r(h(t a) b({}))", "p p p p(e) p p p p p p(n(p)) p p".repeat(repeats));
    let mut trees = vec![body(5); 8];
    trees.extend([body(500), "r(h(t a) b(p p))".into(), body(5).replace("t a", "a t")]);
    let unusual = documents(&trees, 1).unusual(5, &Cancellation::default()).unwrap();
    assert_eq!(unusual[0].file, "0010");
    assert!(unusual[0].reason.contains(" in `h`, "), "{}", unusual[0].reason);
    assert!(unusual.iter().all(|found| found.file != "0008"));
}

#[test]
fn what_a_document_lacks_is_a_reason() {
    let unusual = documents(&["r(a b c)", "r(a b c)", "r(a b c)", "r(a b c)", "r(a c)"], 2)
        .unusual(5, &Cancellation::default())
        .unwrap();
    let reasons: Vec<_> = unusual.iter().map(|found| found.reason.as_str()).collect();
    assert_eq!(
        reasons,
        [
            "has no `b`, which all 4 other documents have; has `c` after `a` in `r`, which none of the 4 other documents has"
        ]
    );
}

#[test]
fn strangers_that_vouch_for_one_another_are_found() {
    let native = |number: u8| {
        let optional = "abcdef".chars().enumerate().filter(|&(bit, _)| number >> bit & 1 == 1);
        format!("r(h(t u v) s(p p q) {})", String::from_iter(optional.map(|(_, tag)| tag)))
    };
    let mut trees = Vec::from_iter((0..57).map(native));
    trees.extend(vec!["r(h(v t) s(x(y) x))".to_owned(); 4]);
    let unusual = documents(&trees, 2).unusual(8, &Cancellation::default()).unwrap();
    assert_eq!(unusual.iter().filter(|found| found.file.as_str() >= "0057").count(), 4);
}

#[test]
fn of_two_documents_neither_is_the_odd_one() {
    assert_eq!(documents(&["r(a)", "s(b)"], 1).unusual(5, &Cancellation::default()).unwrap(), []);
}
