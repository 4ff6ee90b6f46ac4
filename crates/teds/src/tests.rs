//! The band against the whole programme, and the parser's quirks. `python/tests` checks both against lxml.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use rustc_hash::FxHashMap;

use super::*;
use crate::levenshtein::Pattern;

/// The edit distance of two forests by its recursive definition. A forest is a run of the postorder.
struct Definition<'t> {
    tables: [&'t Table; 2],
    known: FxHashMap<[(usize, usize); 2], f64>,
}

impl Definition<'_> {
    fn distance(&mut self, forests @ [(a_start, a_end), (b_start, b_end)]: [(usize, usize); 2]) -> f64 {
        if a_start == a_end || b_start == b_end {
            return (a_end - a_start + b_end - b_start) as f64;
        }
        if let Some(&distance) = self.known.get(&forests) {
            return distance;
        }
        let [a, b] = self.tables;
        let (from, to) = (&a.nodes[a_end - 1], &b.nodes[b_end - 1]);
        let (old, new) = (a.content(from).to_vec(), b.content(to).to_vec());
        let changed = strsim::generic_levenshtein(&old, &new) as f64 / old.len().max(new.len()).max(1) as f64;
        let deleting = 1.0 + self.distance([(a_start, a_end - 1), (b_start, b_end)]);
        let inserting = 1.0 + self.distance([(a_start, a_end), (b_start, b_end - 1)]);
        let mapping = if from.kind == to.kind { changed } else { 1.0 }
            + self.distance([(from.first, a_end - 1), (to.first, b_end - 1)])
            + self.distance([(a_start, from.first), (b_start, to.first)]);
        let distance = deleting.min(inserting).min(mapping);
        self.known.insert(forests, distance);
        distance
    }
}

const PIECES: &[&str] = &[
    "<tr>",
    "<tr>",
    "<td>",
    "<td>a",
    "<td>ab",
    "<td>bca",
    "<td colspan=2>a",
    "</td>",
    "</tr>",
    "<tbody>",
    "<th>",
    "<div>",
    "</div>",
    "<b>",
    "é",
];

#[test]
fn the_band_gives_the_distance_of_the_definition() {
    let mut rng = Pcg64::seed_from_u64(1);
    for _ in 0..1500 {
        let pieces = Vec::from_iter((0..rng.random_range(0..70)).map(|_| *PIECES.choose(&mut rng).unwrap()));
        let mut changed = pieces.clone();
        for _ in 0..rng.random_range(0..12) {
            let start = rng.random_range(0..=changed.len());
            let end = changed.len().min(start + rng.random_range(0..8));
            let count = rng.random_range(0..8);
            changed.splice(start..end, PIECES.sample(&mut rng, count).copied());
        }
        let htmls = [pieces, changed].map(|pieces| format!("<table>{}", pieces.concat()));
        let mut vocabulary = Vocabulary::default();
        let [a, b] =
            htmls.each_ref().map(|html| Table::parse(html, &Teds::default(), &mut vocabulary).unwrap());
        let found = distance::between(&a, &b, vocabulary.symbols(), &Cancellation::default()).unwrap();
        let mut definition = Definition { tables: [&a, &b], known: FxHashMap::default() };
        let wanted = definition.distance([(0, a.nodes.len()), (0, b.nodes.len())]);
        assert!((found - wanted).abs() < 1e-11, "{found} for {wanted}: {htmls:?}");
    }
}

#[test]
fn bit_vectors_give_levenshteins_distance_at_every_length() {
    let mut rng = Pcg64::seed_from_u64(2);
    let strings =
        Vec::from_iter((0..200).map(|len| Vec::from_iter((0..len).map(|_| rng.random_range(0..3)))));
    let mut pattern = Pattern::new(3);
    for string in &strings {
        pattern.set(string);
        for other in strings.sample(&mut rng, 5) {
            assert_eq!(pattern.distance(other), strsim::generic_levenshtein(string, other));
        }
    }
}

fn score(predicted: &str, truth: &str) -> TableScore {
    Teds::default().score(predicted, truth).unwrap()
}

const TRUTH: &str = "<html><body><table><tr><td>a&lt;b</td><td><b>c</b></td></tr></table></body></html>";

#[test]
fn spellings_of_one_table_score_1() {
    for predicted in [
        "<table><tr><td>a&lt;b</td><td><b>c</b></td></tr></table>",
        "\u{FEFF}<!DOCTYPE html><title><table></title><TABLE border=1><TR><TD colspan=' 1'>a&#60;b<td><b>c",
        "```html\n<table>\n<tr><td>a&lt;<!-- -->b</td>\n<td><b class=x>c</b></td></tr></table><table></table>",
    ] {
        assert_eq!(score(predicted, TRUTH).value, 1.0, "{predicted}");
    }
    assert_eq!(score("<table>", "<table></table>").value, 1.0);
}

#[test]
fn no_tbody_is_added_and_elements_in_cells_count() {
    assert_eq!(score(&TRUTH.replace("<tr>", "<tbody><tr>"), TRUTH).value, 1.0 - 1.0 / 5.0);
}

#[test]
fn content_counts_unless_it_is_left_out() {
    let predicted = TRUTH.replace("<b>c</b>", "c");
    assert!((score(&predicted, TRUTH).value - (1.0 - 2.0 / 3.0 / 4.0)).abs() < 1e-15);
    let by_structure = Teds { structure_only: true, ..Teds::default() };
    let without_bold = Teds { unwrap: vec!["b".into()], ..Teds::default() };
    for teds in [by_structure, without_bold] {
        assert_eq!(teds.score(&predicted, TRUTH).unwrap().value, 1.0);
    }
}

#[test]
fn what_is_no_table_scores_0() {
    for (predicted, flaw) in [
        ("", TableFlaw::NoTable),
        (" \n", TableFlaw::NoTable),
        ("<<td>\0&#;</", TableFlaw::NoTable),
        ("<div><table><tr><td>", TableFlaw::NoTable),
        ("<table><tr><td colspan=two>", TableFlaw::Span),
    ] {
        let wanted = TableScore { value: 0.0, flaw_in_prediction: Some(flaw), flaw_in_truth: None };
        assert_eq!(score(predicted, TRUTH), wanted);
    }
}

#[test]
fn large_tables_are_scored_if_they_are_close() {
    let truth = format!("<table>{}", "<tr><td>1<td>2<td>3".repeat(25_000));
    assert_eq!(score(&truth.replacen("<td>2", "", 1), &truth).value, 1.0 - 1.0 / 100_000.0);
    let half = &truth[..truth.len() / 2];
    assert_eq!(Teds::default().score(half, &truth).unwrap_err().kind(), dtdsim_core::ErrorKind::Limit);
}
