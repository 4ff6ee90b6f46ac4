//! Why two automata have no tree in common.
//!
//! From a pair of points whose value is 0, every shared move leads to another such pair. The
//! dead ends of that graph are where the two collections part for good.

use dtdsim_core::prose::one_of;
use dtdsim_core::{Label, Result};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::habits::Habits;
use crate::automaton::{Chance, Point, TreeAutomaton};
use crate::counts::Event;
use crate::similarity::coemission::{Pair, Product, Scratch};
use crate::solve::{Factors, Solution, System, Wide};

/// A point in an element from which two collections never go on alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clash<'a> {
    /// The element, or `None` before the root.
    pub parent: Option<&'a Label>,
    previous: Option<&'a Label>,
    /// What each side may have next, `None` being the end: its own choices first, likeliest first.
    choices: [Vec<Option<&'a Label>>; 2],
}

/// Up to `most` causes of a coemission of 0, simplest first. Each is a set of clashes that would
/// force the 0 with no help from the other causes.
pub fn causes<'a>(
    automata: [&'a TreeAutomaton; 2],
    most: usize,
    scratch: &mut Scratch,
) -> Result<Vec<Vec<Clash<'a>>>> {
    let product = Product::new(automata[0], automata[1]);
    let (mut causes, mut mended) = (Vec::new(), FxHashSet::default());
    for _ in 0..most {
        let zeros = zeros(product, &mut scratch.solution(Mended { product, mended: &mended }))?;
        let mut clashes = Vec::new();
        for dead_end in dead_ends(&zeros) {
            mended.extend(dead_end.iter().map(|&node| zeros[node].pair));
            let members = dead_end.iter().map(|&node| zeros[node].clash(automata));
            clashes.extend(members.min_by(|a, b| b.1.total_cmp(&a.1)).map(|(clash, _)| clash));
        }
        // Several schemas' points may read alike.
        let mut seen = FxHashSet::default();
        clashes.retain(|clash| seen.insert((clash.parent, clash.previous)));
        if clashes.is_empty() {
            break;
        } else if !causes.contains(&clashes) {
            causes.push(clashes);
        }
    }
    // They were found from the end of the document backwards.
    causes.reverse();
    causes.sort_by_key(Vec::len);
    Ok(causes)
}

/// The product with the clashes found so far settled, which uncovers the next cause.
struct Mended<'a> {
    product: Product<'a>,
    mended: &'a FxHashSet<Pair>,
}

impl System for Mended<'_> {
    type Variable = Pair;
    type Coefficient = [Chance; 2];

    fn equation(&self, pair: Pair, mut term: impl FnMut([Chance; 2], Factors<Pair>)) {
        if self.mended.contains(&pair) {
            term([Chance::CERTAIN; 2], [None; 2])
        } else {
            self.product.equation(pair, term)
        }
    }

    fn coefficient(&self, chances: [Chance; 2]) -> f64 {
        self.product.coefficient(chances)
    }
}

/// A pair of points whose value is 0.
#[derive(Clone, Copy)]
struct Zero<'a> {
    pair: Pair,
    parent: Option<&'a Label>,
    previous: Option<&'a Label>,
}

/// The zeros that the root's 0 rests on, with an edge for each shared move to what blocks it.
fn zeros<'a>(product: Product<'a>, solution: &mut Solution<Mended>) -> Result<DiGraph<Zero<'a>, ()>> {
    let (mut graph, mut nodes) = (DiGraph::default(), FxHashMap::default());
    let start = [Point::START; 2];
    if solution.value(start)? == Wide::ZERO {
        nodes.insert(start, graph.add_node(Zero { pair: start, parent: None, previous: None }));
    }
    let mut visited = 0;
    while let Some(&zero) = graph.node_weight(NodeIndex::new(visited)) {
        let mut moves = Vec::new();
        product.shared_moves(zero.pair, |a, b| moves.push((a, b)));
        for (a, b) in moves {
            let blocker = if solution.value([a.after, b.after])? == Wide::ZERO {
                Zero { pair: [a.after, b.after], previous: Some(&a.label), ..zero }
            } else {
                Zero { pair: [a.inside, b.inside], parent: Some(&a.label), previous: None }
            };
            let node = *nodes.entry(blocker.pair).or_insert_with(|| graph.add_node(blocker));
            graph.add_edge(NodeIndex::new(visited), node, ());
        }
        visited += 1;
    }
    Ok(graph)
}

/// The strongly connected components that no edge leaves, nearest the root first.
fn dead_ends(graph: &DiGraph<Zero, ()>) -> Vec<Vec<NodeIndex>> {
    let mut components = kosaraju_scc(graph);
    components.iter_mut().for_each(|component| component.sort_unstable());
    components.retain(|component| {
        component
            .iter()
            .flat_map(|&node| graph.neighbors(node))
            .all(|next| component.binary_search(&next).is_ok())
    });
    components.sort_unstable();
    components
}

impl<'a> Zero<'a> {
    /// The clash here, and how likely the two sides are to make a choice that the other lacks.
    fn clash(self, automata: [&'a TreeAutomaton; 2]) -> (Clash<'a>, f64) {
        let chances = [0, 1].map(|side| chances(automata[side], self.pair[side]));
        let mut weight = 0.0;
        let choices = [0, 1].map(|side| {
            let is_shared = |choice| chances[1 - side].binary_search_by_key(&choice, |other| other.0).is_ok();
            let mut own = chances[side].clone();
            weight += own.iter().filter(|own| !is_shared(own.0)).map(|own| own.1).sum::<f64>();
            own.sort_by(|a, b| is_shared(a.0).cmp(&is_shared(b.0)).then(b.1.total_cmp(&a.1)));
            own.into_iter().map(|(choice, _)| choice).collect()
        });
        (Clash { parent: self.parent, previous: self.previous, choices }, weight)
    }
}

/// The probability of the end and of each tag at `point`, in that order.
fn chances(automaton: &TreeAutomaton, point: Point) -> Vec<(Option<&Label>, f64)> {
    let mut chances = Vec::from_iter(automaton.end(point).map(|end| (None, automaton.probability(end))));
    for next in automaton.moves(point) {
        let probability = automaton.probability(next.chance);
        match chances.last_mut() {
            Some((label, sum)) if *label == Some(&next.label) => *sum += probability,
            _ => chances.push((Some(&next.label), probability)),
        }
    }
    chances
}

impl<'a> Clash<'a> {
    /// The clash in words, between collections of these names.
    pub fn describe(&self, names: [&str; 2], habits: [&Habits; 2]) -> String {
        let point = match (self.parent, self.previous) {
            (None, _) => "as the root".to_owned(),
            (Some(parent), None) => format!("first in `{parent}`"),
            (Some(parent), Some(previous)) => format!("after `{previous}` in `{parent}`"),
        };
        let [a, b] = [0, 1].map(|side| {
            // The same two tags may meet at other points of the schema too.
            let is_always = |next| self.event(next).is_none_or(|event| habits[side].is_certain(&event));
            match self.choices[side][..] {
                [None] if is_always(None) => format!("{} always ends", names[side]),
                [Some(next)] if is_always(Some(next)) => format!("{} always has `{next}`", names[side]),
                _ => format!("{} has {}", names[side], listed(&self.choices[side])),
            }
        });
        format!("{point}, {a}; {b}")
    }

    /// A side, and what it has here that the other side lacks: a child, if either side has one.
    pub(super) fn witness(&self) -> (usize, Option<&'a Label>) {
        let own_child = |side: usize| {
            self.choices[side][0].is_some() && !self.choices[1 - side].contains(&self.choices[side][0])
        };
        let side = usize::from(!own_child(0));
        (side, self.choices[side][0])
    }

    /// The event of having `next` here, unless that is a root.
    pub(super) fn event(&self, next: Option<&'a Label>) -> Option<Event> {
        Some(Event { parent: self.parent?.clone(), previous: self.previous.cloned(), next: next.cloned() })
    }
}

fn listed(choices: &[Option<&Label>]) -> String {
    const MOST: usize = 4;
    let word = |choice: &Option<&Label>| choice.map_or("nothing".to_owned(), |label| format!("`{label}`"));
    let mut words: Vec<_> = choices.iter().take(MOST).map(word).collect();
    if choices.len() > MOST {
        words[MOST - 1] = format!("one of {} others", choices.len() - (MOST - 1));
    }
    one_of(&words)
}
