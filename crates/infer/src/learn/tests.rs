//! An expression that names each child once is known by its graph, so graphs are what these tests compare.

use std::collections::BTreeSet;

use dtdsim_schema::relaxng::Operator;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::expression::{expression, repetition};
use super::graph::Graph;
use crate::model::{Pattern, Repetition};

/// Pairs of neighbours, with `None` for the start and the end.
type Edges = BTreeSet<(Option<usize>, Option<usize>)>;

/// The first and last nodes of `pattern`, by Glushkov's definition. Its inner edges go to `edges`.
fn ends(pattern: &Pattern, edges: &mut Edges) -> (Vec<usize>, Vec<usize>) {
    let connect = |edges: &mut Edges, last: &[usize], first: &[usize]| {
        edges.extend(last.iter().flat_map(|&from| first.iter().map(move |&to| (Some(from), Some(to)))));
    };
    let (mut first, mut last) = (Vec::new(), Vec::new());
    match pattern {
        Pattern::Element(node) => (first, last) = (vec![*node], vec![*node]),
        Pattern::Repeat(how, part) => {
            (first, last) = ends(part, edges);
            if how.may_repeat {
                connect(edges, &last, &first);
            }
        }
        Pattern::Join(operator, parts) => {
            for (place, part) in parts.iter().enumerate() {
                let (own_first, own_last) = ends(part, edges);
                let is_choice = *operator == Operator::Choice;
                if !is_choice {
                    connect(edges, &last, &own_first);
                }
                if is_choice || parts[..place].iter().all(Pattern::may_be_empty) {
                    first.extend(own_first);
                }
                if !is_choice && !part.may_be_empty() {
                    last.clear();
                }
                last.extend(own_last);
            }
        }
        other => panic!("{other:?} is no expression over children"),
    }
    (first, last)
}

fn edges_of(pattern: &Pattern) -> Edges {
    let mut edges = Edges::new();
    let (first, last) = ends(pattern, &mut edges);
    edges.extend(first.into_iter().map(|to| (None, Some(to))));
    edges.extend(last.into_iter().map(|from| (Some(from), None)));
    edges
}

fn graph_of(edges: &Edges) -> Graph {
    Graph {
        nodes: BTreeSet::from_iter(edges.iter().filter_map(|edge| edge.0)).into_iter().collect(),
        edges: edges.iter().filter_map(|&(from, to)| from.zip(to)).collect(),
        first: edges.iter().filter_map(|&(from, to)| to.filter(|_| from.is_none())).collect(),
        last: edges.iter().filter_map(|&(from, to)| from.filter(|_| to.is_none())).collect(),
    }
}

fn random_pattern(nodes: &[usize], random: &mut Pcg64) -> Pattern {
    let pattern = match nodes {
        [only] => Pattern::Element(*only),
        _ => {
            let (front, back) = nodes.split_at(random.random_range(1..nodes.len()));
            let operator = if random.random_bool(0.6) { Operator::Group } else { Operator::Choice };
            Pattern::Join(operator, vec![random_pattern(front, random), random_pattern(back, random)])
        }
    };
    let how = Repetition { may_lack: random.random_bool(0.3), may_repeat: random.random_bool(0.25) };
    Pattern::Repeat(how, Box::new(pattern))
}

#[test]
fn an_expression_that_names_each_child_once_comes_back_from_its_graph() {
    let mut random = Pcg64::seed_from_u64(1);
    for _ in 0..5000 {
        let mut nodes = Vec::from_iter(0..random.random_range(1..10));
        nodes.shuffle(&mut random);
        let original = random_pattern(&nodes, &mut random);
        let edges = edges_of(&original);
        let found = expression(&graph_of(&edges), &repetition);
        assert_eq!((edges_of(&found.pattern), found.added), (edges, 0), "{original:?}");
        assert!(original.may_be_empty() || !found.pattern.may_be_empty(), "{original:?}");
    }
}

#[test]
fn any_sequences_are_allowed_by_an_expression_that_names_each_child_once() {
    let mut random = Pcg64::seed_from_u64(2);
    for _ in 0..5000 {
        let (mut edges, names) = (Edges::new(), random.random_range(1..10));
        for _ in 0..random.random_range(1..5) {
            let mut word = vec![None];
            word.extend((0..random.random_range(1..7)).map(|_| Some(random.random_range(0..names))));
            word.push(None);
            edges.extend(word.windows(2).map(|pair| (pair[0], pair[1])));
        }
        let graph = graph_of(&edges);
        let found = expression(&graph, &repetition).pattern;
        assert!(edges_of(&found).is_superset(&edges), "{edges:?} gave {found:?}");
        let mut named = Vec::from_iter(found.elements());
        named.sort_unstable();
        assert_eq!(named, graph.nodes);
    }
}
