//! The cosine, element by element.

use std::collections::BTreeMap;

use dtdsim_core::{Label, Result};

use crate::automaton::{Point, TreeAutomaton};
use crate::counts::{Counts, State};
use crate::similarity::coemission::{Product, Scratch, cosine};
use crate::solve::Wide;

/// How alike two collections make one element.
pub struct Likeness {
    pub element: Label,
    /// The cosine between the distributions of its sequence of child tags.
    pub own: Wide,
    /// The cosine between the distributions of its whole subtree.
    pub subtree: Wide,
}

/// Each element that both sides use, least alike first.
pub fn likenesses(counts: [&Counts; 2], automata: [&TreeAutomaton; 2]) -> Result<Vec<Likeness>> {
    let starts = [0, 1].map(|side| starts(counts[side], automata[side]));
    let shared: Vec<_> = starts[0].keys().filter(|label| starts[1].contains_key(label)).collect();
    let coemissions = |a: usize, b: usize, looks_inside| -> Result<Vec<Wide>> {
        let mut scratch = Scratch::default();
        let mut solution = scratch.solution(Product { a: automata[a], b: automata[b], looks_inside });
        let of_element = |&label: &&Label| {
            let mut pairs =
                starts[a][label].iter().flat_map(|x| starts[b][label].iter().map(move |y| (x, y)));
            pairs.try_fold(Wide::ZERO, |sum, (x, y)| {
                Ok(sum + solution.value([x.0, y.0])? * (x.1 * y.1).into())
            })
        };
        shared.iter().map(of_element).collect()
    };
    let cosines = |looks_inside| -> Result<Vec<Wide>> {
        let [both, a, b] = [(0, 1), (0, 0), (1, 1)].map(|(a, b)| coemissions(a, b, looks_inside));
        Ok(both?.into_iter().zip(a?).zip(b?).map(|((both, a), b)| cosine(both, [a, b])).collect())
    };
    let found = shared.iter().zip(cosines(false)?).zip(cosines(true)?);
    let mut found: Vec<_> =
        found.map(|((&element, own), subtree)| Likeness { element: element.clone(), own, subtree }).collect();
    found.sort_by(|a, b| a.own.ln().total_cmp(&b.own.ln()));
    Ok(found)
}

/// The first point of each state of each tag, with the state's count as its weight.
fn starts(counts: &Counts, automaton: &TreeAutomaton) -> BTreeMap<Label, Vec<(Point, f64)>> {
    let mut uses = BTreeMap::<&State, u64>::new();
    for (step, count) in counts.transitions.iter().filter(|(step, _)| step.from.is_none()) {
        *uses.entry(&step.parent).or_default() += count;
    }
    let mut starts = BTreeMap::<_, Vec<_>>::new();
    for (state, count) in uses {
        starts.entry(state.label.clone()).or_default().push((automaton.point_of(state), count as f64));
    }
    starts
}
