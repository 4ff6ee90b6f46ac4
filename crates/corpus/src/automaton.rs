//! The probabilistic tree automaton of a collection.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use dtdsim_core::Label;
use rustc_hash::FxHashMap;

use crate::counts::{Counts, Position, State, Transition};

/// A state of one of the automaton's hidden Markov models: a point among some element's children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u32);

impl Point {
    /// Before the root. The probabilities of its moves are the paper's ρ.
    pub const START: Self = Self(0);
    /// Stands for every point where no child can follow: inside a leaf, or after a last child.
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
#[derive(Clone, Debug)]
pub struct Move {
    /// The child's tag.
    pub label: Label,
    /// How likely it is.
    pub chance: Chance,
    /// Where its own children start.
    pub inside: Point,
    /// Where its later siblings start.
    pub after: Point,
}

/// The hidden Markov models of all states as one graph: from each point, a move or the end.
#[derive(Clone, Debug)]
pub struct TreeAutomaton {
    graph: Arc<Graph>,
    probabilities: Vec<f64>,
}

#[derive(Debug)]
struct Graph {
    id: u64,
    /// Each point's moves, and its chance of ending.
    points: Vec<(Range<u32>, Option<Chance>)>,
    moves: Vec<Move>,
    /// The first point of each state that can have children, in order of states.
    states: Vec<(State, Point)>,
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
    pub fn end(&self, point: Point) -> Option<Chance> {
        self.graph.points[point.0 as usize].1
    }

    /// The moves from `point`, in order of labels.
    pub fn moves(&self, point: Point) -> &[Move] {
        let (moves, _) = &self.graph.points[point.0 as usize];
        &self.graph.moves[moves.start as usize..moves.end as usize]
    }

    /// Where the children of one of its states start.
    pub fn point_of(&self, state: &State) -> Point {
        let states = &self.graph.states;
        states.binary_search_by_key(&state, |(state, _)| state).map_or(Point::END, |index| states[index].1)
    }

    /// A number shared only by automata from one [`Estimator`], which differ in probabilities alone.
    pub fn shape(&self) -> u64 {
        self.graph.id
    }
}

/// One way to go on from a point: a root, or what comes next in an element.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Branch<'c> {
    Root(&'c State),
    Transition(&'c Transition),
}

/// An element's state and its previous child, or `None` before the root.
type Context<'c> = Option<(&'c State, Option<&'c Position>)>;

impl<'c> Branch<'c> {
    fn context(self) -> Context<'c> {
        match self {
            Branch::Root(_) => None,
            Branch::Transition(transition) => Some((&transition.parent, transition.from.as_ref())),
        }
    }

    /// The child chosen, and the context of its next sibling.
    fn outcome(self) -> Option<(&'c State, Context<'c>)> {
        match self {
            Branch::Root(root) => Some((root, None)),
            Branch::Transition(transition) => {
                transition.to.as_ref().map(|to| (&to.child, Some((&transition.parent, Some(to)))))
            }
        }
    }

    fn count_in(self, counts: &Counts) -> u64 {
        let count = match self {
            Branch::Root(root) => counts.roots.get(root),
            Branch::Transition(transition) => counts.transitions.get(transition),
        };
        count.copied().unwrap_or(0)
    }
}

/// Makes automata that allow exactly the transitions of one pool of counts.
pub struct Estimator<'c> {
    graph: Arc<Graph>,
    /// Sorted, so that no sum depends on how the counts were gathered.
    branches: Vec<(Branch<'c>, u64)>,
}

impl<'c> Estimator<'c> {
    /// Lays out the points and moves of `pool`.
    pub fn new(pool: &'c Counts) -> Self {
        let roots = pool.roots.iter().map(|(root, &count)| (Branch::Root(root), count));
        let transitions =
            pool.transitions.iter().map(|(transition, &count)| (Branch::Transition(transition), count));
        let mut branches: Vec<_> = roots.chain(transitions).collect();
        branches.sort_unstable();
        Self::of_sorted(branches)
    }

    /// The same for the pool less `part` of it.
    pub fn without(&self, part: &Counts) -> Self {
        Self::of_sorted(
            self.branches
                .iter()
                .map(|&(branch, count)| (branch, count.saturating_sub(branch.count_in(part))))
                .collect(),
        )
    }

    fn of_sorted(mut branches: Vec<(Branch<'c>, u64)>) -> Self {
        branches.retain(|&(_, count)| count > 0);
        Self { graph: Arc::new(Graph::new(&branches)), branches }
    }

    /// The automaton of the pool itself.
    pub fn plain(&self) -> TreeAutomaton {
        self.normalised(|_, count, _| count as f64)
    }

    /// The automaton of `counts`, which are part of the pool, after adding `pseudo_counts` at each
    /// point in the pool's proportions.
    pub fn smoothed(&self, counts: &Counts, pseudo_counts: f64) -> TreeAutomaton {
        self.normalised(|branch, pooled, total| {
            branch.count_in(counts) as f64 + pseudo_counts * (pooled as f64 / total as f64)
        })
    }

    /// `weight` takes a branch, its pooled count, and the pooled count of its point.
    fn normalised(&self, weight: impl Fn(Branch, u64, u64) -> f64) -> TreeAutomaton {
        let mut probabilities = Vec::with_capacity(1 + self.branches.len());
        probabilities.push(1.0);
        for branches in by_point(&self.branches) {
            let (first, pooled) = (probabilities.len(), branches.iter().map(|&(_, count)| count).sum());
            probabilities.extend(branches.iter().map(|&(branch, count)| weight(branch, count, pooled)));
            let total: f64 = probabilities[first..].iter().sum();
            probabilities[first..].iter_mut().for_each(|weight| *weight /= total);
        }
        TreeAutomaton { graph: self.graph.clone(), probabilities }
    }
}

/// The branches at each point that has a move.
fn by_point<'b, 'c>(branches: &'b [(Branch<'c>, u64)]) -> impl Iterator<Item = &'b [(Branch<'c>, u64)]> {
    let points = branches.chunk_by(|a, b| a.0.context() == b.0.context());
    points.filter(|branches| branches.iter().any(|(branch, _)| branch.outcome().is_some()))
}

impl Graph {
    /// Chances are numbered from 1, in the order of [`by_point`].
    fn new(branches: &[(Branch, u64)]) -> Self {
        static GRAPHS: AtomicU64 = AtomicU64::new(0);
        let contexts = by_point(branches).filter_map(|branches| branches[0].0.context());
        let numbered: Vec<_> = contexts.zip((Point::END.0 + 1..).map(Point)).collect();
        let ids: FxHashMap<_, _> = numbered.iter().copied().collect();
        let point_of = |context: Context| context.and_then(|context| ids.get(&context).copied());

        let mut points = vec![(0..0, Some(Chance::CERTAIN)); 2 + ids.len()];
        let (mut moves, mut chances) = (Vec::new(), (1..).map(Chance));
        for branches in by_point(branches) {
            let (first, mut end) = (moves.len() as u32, None);
            for ((branch, _), chance) in branches.iter().zip(&mut chances) {
                let Some((child, after)) = branch.outcome() else {
                    end = Some(chance);
                    continue;
                };
                let [inside, after] =
                    [Some((child, None)), after].map(|at| point_of(at).unwrap_or(Point::END));
                moves.push(Move { label: child.label.clone(), chance, inside, after });
            }
            let point = point_of(branches[0].0.context()).unwrap_or(Point::START);
            points[point.0 as usize] = (first..moves.len() as u32, end);
        }
        moves.shrink_to_fit();
        let firsts = numbered.into_iter().filter(|((_, previous), _)| previous.is_none());
        let states = firsts.map(|((state, _), point)| (state.clone(), point)).collect();
        Self { id: GRAPHS.fetch_add(1, Ordering::Relaxed), points, moves, states }
    }
}
