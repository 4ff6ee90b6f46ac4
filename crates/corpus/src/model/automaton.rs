//! The probabilistic tree automaton of a collection.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use dtdsim_core::Label;
use rustc_hash::FxHashMap;

use super::{Counts, Position, State, Transition};

/// A state of one of the automaton's hidden Markov models: a point among some element's children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place(u32);

impl Place {
    /// Before the root. The probabilities of its moves are the paper's ρ.
    pub const START: Self = Self(0);
    /// Stands for every place where no child can follow: inside a leaf, or after a last child.
    pub const END: Self = Self(1);
}

/// Names one of an automaton's probabilities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chance(u32);

impl Chance {
    /// The probability 1.
    pub const CERTAIN: Self = Self(0);
}

/// One more child.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    /// The child's tag.
    pub label: Label,
    /// How likely it is.
    pub chance: Chance,
    /// Where its own children start.
    pub inside: Place,
    /// Where its later siblings start.
    pub after: Place,
}

/// The hidden Markov models of all states as one graph: from each place, a move or the end.
#[derive(Clone, Debug)]
pub struct TreeAutomaton {
    graph: Arc<Graph>,
    probabilities: Vec<f64>,
}

#[derive(Debug)]
struct Graph {
    id: u64,
    /// Each place's moves, and its chance of ending.
    places: Vec<(Range<u32>, Option<Chance>)>,
    moves: Vec<Move>,
    /// The first place of each state that can have children, in order of states.
    states: Vec<(State, Place)>,
}

impl TreeAutomaton {
    /// Gives each transition its relative frequency.
    pub fn estimate(counts: &Counts) -> Self {
        Estimator::new(counts).plain()
    }

    /// The value of `chance`, which is never 0.
    pub fn probability(&self, chance: Chance) -> f64 {
        self.probabilities[chance.0 as usize]
    }

    /// The chance that no child follows, if there is one.
    pub fn end(&self, place: Place) -> Option<Chance> {
        self.graph.places[place.0 as usize].1
    }

    /// The moves from `place`, in order of labels.
    pub fn moves(&self, place: Place) -> &[Move] {
        let (moves, _) = &self.graph.places[place.0 as usize];
        &self.graph.moves[moves.start as usize..moves.end as usize]
    }

    /// Where the children of one of its states start.
    pub fn place_of(&self, state: State) -> Place {
        let states = &self.graph.states;
        states.binary_search_by_key(&state, |&(state, _)| state).map_or(Place::END, |index| states[index].1)
    }

    /// A number shared only by automata from one [`Estimator`], which differ in probabilities alone.
    pub fn shape(&self) -> u64 {
        self.graph.id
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
}

impl Estimator {
    /// Lays out the places and moves of `pool`.
    pub fn new(pool: &Counts) -> Self {
        let roots = pool.roots.iter().map(|(&root, &count)| (Choice::Root(root), count));
        let steps = pool.transitions.iter().map(|(&step, &count)| (Choice::Step(step), count));
        let mut choices: Vec<_> = roots.chain(steps).collect();
        choices.sort_unstable();
        Self::of_sorted(choices)
    }

    /// The same for the pool less `part` of it.
    pub fn without(&self, part: &Counts) -> Self {
        Self::of_sorted(
            self.choices
                .iter()
                .map(|&(choice, count)| (choice, count.saturating_sub(choice.count_in(part))))
                .collect(),
        )
    }

    fn of_sorted(mut choices: Vec<(Choice, u64)>) -> Self {
        choices.retain(|&(_, count)| count > 0);
        Self { graph: Arc::new(Graph::new(&choices)), choices }
    }

    /// The automaton of the pool itself.
    pub fn plain(&self) -> TreeAutomaton {
        self.normalised(|_, count, _| count as f64)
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
        let mut probabilities = Vec::with_capacity(1 + self.choices.len());
        probabilities.push(1.0);
        for choices in by_place(&self.choices) {
            let (first, pooled) = (probabilities.len(), choices.iter().map(|&(_, count)| count).sum());
            probabilities.extend(choices.iter().map(|&(choice, count)| weight(choice, count, pooled)));
            let total: f64 = probabilities[first..].iter().sum();
            probabilities[first..].iter_mut().for_each(|weight| *weight /= total);
        }
        TreeAutomaton { graph: self.graph.clone(), probabilities }
    }
}

/// The choices at each place that has a move.
fn by_place(choices: &[(Choice, u64)]) -> impl Iterator<Item = &[(Choice, u64)]> {
    let places = choices.chunk_by(|a, b| a.0.context() == b.0.context());
    places.filter(|choices| choices.iter().any(|(choice, _)| choice.outcome().is_some()))
}

impl Graph {
    /// Chances are numbered from 1, in the order of [`by_place`].
    fn new(choices: &[(Choice, u64)]) -> Self {
        static GRAPHS: AtomicU64 = AtomicU64::new(0);
        let contexts = by_place(choices).filter_map(|choices| choices[0].0.context());
        let numbered: Vec<_> = contexts.zip((Place::END.0 + 1..).map(Place)).collect();
        let ids: FxHashMap<_, _> = numbered.iter().copied().collect();
        let place_of = |context: Context| context.and_then(|context| ids.get(&context).copied());

        let mut places = vec![(0..0, Some(Chance::CERTAIN)); 2 + ids.len()];
        let (mut moves, mut chances) = (Vec::new(), (1..).map(Chance));
        for choices in by_place(choices) {
            let (first, mut end) = (moves.len() as u32, None);
            for ((choice, _), chance) in choices.iter().zip(&mut chances) {
                let Some((child, after)) = choice.outcome() else {
                    end = Some(chance);
                    continue;
                };
                let [inside, after] =
                    [Some((child, None)), after].map(|at| place_of(at).unwrap_or(Place::END));
                moves.push(Move { label: child.label, chance, inside, after });
            }
            let place = place_of(choices[0].0.context()).unwrap_or(Place::START);
            places[place.0 as usize] = (first..moves.len() as u32, end);
        }
        moves.shrink_to_fit();
        let firsts = numbered.into_iter().filter(|((_, previous), _)| previous.is_none());
        let states = firsts.map(|((state, _), place)| (state, place)).collect();
        Self { id: GRAPHS.fetch_add(1, Ordering::Relaxed), places, moves, states }
    }
}
