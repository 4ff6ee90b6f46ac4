//! The probabilistic tree automaton of a collection.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Counts, Position, State, Transition};
use crate::Label;

/// A state of one of the automaton's hidden Markov models: a point among some element's children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(u32);

impl Place {
    /// Before the root. The probabilities of its moves are the paper's ρ.
    pub const START: Self = Self(0);
}

/// One more child.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    /// The child's tag.
    pub label: Label,
    /// Where its own children start.
    pub inside: Place,
    /// Where its later siblings start.
    pub after: Place,
}

/// The hidden Markov models of all states as one graph: from each place, a move or the end.
#[derive(Clone, Debug)]
pub struct TreeAutomaton {
    /// Automata smoothed towards one pool differ in their probabilities alone.
    graph: Arc<Graph>,
    end_probabilities: Vec<f64>,
    move_probabilities: Vec<f64>,
}

#[derive(Debug)]
struct Graph {
    /// Where each place's moves begin, and then where the last one's end.
    first_moves: Vec<u32>,
    moves: Vec<Move>,
    /// The first place of each state, in order of states.
    states: Vec<(State, Place)>,
}

impl TreeAutomaton {
    /// Gives each transition its relative frequency.
    pub fn estimate(counts: &Counts) -> Self {
        Estimator::new(counts).normalised(|_, count, _| count as f64)
    }

    /// The probability that no child follows.
    pub fn end(&self, place: Place) -> f64 {
        self.end_probabilities[place.0 as usize]
    }

    /// The moves from `place` in order of labels, and their probabilities.
    pub fn moves(&self, place: Place) -> (&[Move], &[f64]) {
        let span = self.span(place);
        (&self.graph.moves[span.clone()], &self.move_probabilities[span])
    }

    /// Whether no child can follow.
    pub fn is_final(&self, place: Place) -> bool {
        self.span(place).is_empty()
    }

    /// Where the children of `state` start.
    pub fn place_of(&self, state: State) -> Option<Place> {
        let states = &self.graph.states;
        states.binary_search_by_key(&state, |&(state, _)| state).ok().map(|index| states[index].1)
    }

    fn span(&self, Place(place): Place) -> Range<usize> {
        let first_move = |place: u32| self.graph.first_moves[place as usize] as usize;
        first_move(place)..first_move(place + 1)
    }
}

/// A counted choice: of a root, or of what comes next in an element.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Choice {
    Root(State),
    Step(Transition),
}

/// An element's state and its previous child, or `None` before the root.
type Context = Option<(State, Option<Position>)>;

impl Choice {
    fn context(self) -> Context {
        match self {
            Choice::Root(_) => None,
            Choice::Step(step) => Some((step.parent, step.from)),
        }
    }

    /// The child chosen, and the context of its next sibling.
    fn outcome(self) -> Option<(State, Context)> {
        match self {
            Choice::Root(root) => Some((root, None)),
            Choice::Step(step) => step.to.map(|to| (to.child, Some((step.parent, step.to)))),
        }
    }

    fn count_in(self, counts: &Counts) -> u64 {
        let count = match self {
            Choice::Root(root) => counts.roots.get(&root),
            Choice::Step(step) => counts.transitions.get(&step),
        };
        count.copied().unwrap_or(0)
    }
}

/// Makes automata that allow exactly the transitions of one pool of counts.
pub struct Estimator {
    graph: Arc<Graph>,
    /// Sorted, so that no sum depends on how the counts were gathered.
    choices: Vec<(Choice, u64)>,
    /// The choices at each place.
    places: Vec<Range<usize>>,
}

impl Estimator {
    /// Lays out the places and moves of `pool`.
    pub fn new(pool: &Counts) -> Self {
        let roots = pool.roots.iter().map(|(&root, &count)| (Choice::Root(root), count));
        let steps = pool.transitions.iter().map(|(&step, &count)| (Choice::Step(step), count));
        let mut choices: Vec<_> = roots.chain(steps).filter(|&(_, count)| count > 0).collect();
        choices.sort_unstable();

        let mut places = vec![Range::default()];
        let mut ids = FxHashMap::with_capacity_and_hasher(choices.len(), Default::default());
        for (index, &(choice, _)) in choices.iter().enumerate() {
            let place = choice.context().map_or(Place::START, |context| {
                *ids.entry(context).or_insert_with(|| {
                    places.push(index..index);
                    Place(places.len() as u32 - 1)
                })
            });
            places[place.0 as usize].end = index + 1;
        }
        // One last place, where nothing was counted, follows the root.
        let last = Place(places.len() as u32);
        places.push(Range::default());
        let place_of =
            |context: Context| context.and_then(|context| ids.get(&context).copied()).unwrap_or(last);
        Self { graph: Arc::new(Graph::new(&choices, &places, place_of)), choices, places }
    }

    /// The automaton of `counts`, which are part of the pool, after adding `pseudo_counts` at each
    /// place in the pool's proportions.
    pub fn smoothed(&self, counts: &Counts, pseudo_counts: f64) -> TreeAutomaton {
        self.normalised(|choice, pooled, total| {
            choice.count_in(counts) as f64 + pseudo_counts * (pooled as f64 / total as f64)
        })
    }

    /// `weight` takes a choice, its pooled count, and the pooled count of its place.
    fn normalised(&self, weight: impl Fn(Choice, u64, u64) -> f64) -> TreeAutomaton {
        let mut end_probabilities = Vec::with_capacity(self.places.len());
        let mut move_probabilities = Vec::with_capacity(self.graph.moves.len());
        for choices in self.places.iter().map(|span| &self.choices[span.clone()]) {
            let pooled = choices.iter().map(|&(_, count)| count).sum();
            let (first, mut end) = (move_probabilities.len(), 0.0);
            for &(choice, count) in choices {
                match choice.outcome() {
                    Some(_) => move_probabilities.push(weight(choice, count, pooled)),
                    None => end = weight(choice, count, pooled),
                }
            }
            let moves = &mut move_probabilities[first..];
            let total = end + moves.iter().sum::<f64>();
            moves.iter_mut().for_each(|weight| *weight /= total);
            end_probabilities.push(if moves.is_empty() { 1.0 } else { end / total });
        }
        TreeAutomaton { graph: self.graph.clone(), end_probabilities, move_probabilities }
    }
}

impl Graph {
    fn new(choices: &[(Choice, u64)], places: &[Range<usize>], place_of: impl Fn(Context) -> Place) -> Self {
        let mut graph = Self { first_moves: vec![0], moves: Vec::new(), states: Vec::new() };
        for (span, place) in places.iter().zip(0..) {
            let choices = choices[span.clone()].iter().map(|&(choice, _)| choice);
            if let Some((state, None)) = choices.clone().next().and_then(Choice::context) {
                graph.states.push((state, Place(place)));
            }
            graph.moves.extend(choices.filter_map(Choice::outcome).map(|(child, after)| Move {
                label: child.label,
                inside: place_of(Some((child, None))),
                after: place_of(after),
            }));
            graph.first_moves.push(graph.moves.len() as u32);
        }
        graph.moves.shrink_to_fit();
        graph
    }
}
