//! From a graph of children to an expression that names each child once, and is therefore deterministic.
//!
//! The graph is taken apart from the outside in. Parts that no edge joins are a choice. A strongly connected
//! graph is a repetition of itself without the edges that go round again. Anything else is a sequence, cut
//! where the fewest edges must be added for every way out of the front to meet every way into the back.
//! Where some such expression has exactly this graph, no edge is added and the result is equivalent to it.

use dtdsim_schema::relaxng::Operator;

use super::graph::Graph;
use crate::model::{Pattern, Repetition};

/// An expression that allows every path of a graph.
pub struct Expression {
    /// Its elements are the graph's nodes.
    pub pattern: Pattern,
    /// How many edges it allows that the graph lacks.
    pub added: usize,
}

/// What becomes of a strongly connected graph with several nodes. [`repetition`] is the tightest.
pub type Cycles<'c> = &'c dyn Fn(&Graph) -> Expression;

pub fn expression(graph: &Graph, cycles: Cycles) -> Expression {
    if let [only] = graph.nodes[..] {
        let how = Repetition { may_lack: false, may_repeat: !graph.edges.is_empty() };
        return Expression { pattern: Pattern::Element(only).repeated(how), added: 0 };
    }
    let islands = graph.islands();
    if islands.len() != 1 {
        let alternatives = Vec::from_iter(islands.iter().map(|island| expression(island, cycles)));
        let added = alternatives.iter().map(|one| one.added).sum();
        return Expression {
            pattern: Pattern::choice(alternatives.into_iter().map(|one| one.pattern)),
            added,
        };
    }
    let ranks = graph.ranks();
    let Some((cut, added)) = best_cut(graph, |node| ranks[&node]) else { return cycles(graph) };
    let is_in_front = |node: usize| ranks[&node] < cut;
    let front = expression(&graph.part(is_in_front), cycles);
    let back = expression(&graph.part(|node| !is_in_front(node)), cycles);
    let skips_front = graph.first.iter().any(|&node| !is_in_front(node));
    let skips_back = graph.last.iter().any(|&node| is_in_front(node));
    let parts = [(front.pattern, skips_front), (back.pattern, skips_back)]
        .map(|(part, may_lack)| part.repeated(Repetition { may_lack, may_repeat: false }));
    Expression { pattern: Pattern::join(Operator::Group, parts), added: added + front.added + back.added }
}

/// A strongly connected graph as one or more rounds, each from a first node to a last one.
pub fn repetition(graph: &Graph) -> Expression {
    let is_first = |node: usize| graph.first.binary_search(&node).is_ok();
    let mut round = graph.clone();
    let ends_a_round = |round: &Graph, node: usize| round.last.binary_search(&node).is_ok();
    if !graph.edges.iter().any(|&(from, to)| ends_a_round(graph, from) && is_first(to)) {
        // No path goes round from its end, so a round must be able to end wherever one goes back.
        round.last.extend(graph.edges.iter().filter(|&&(_, to)| is_first(to)).map(|&(from, _)| from));
        round.last.sort_unstable();
        round.last.dedup();
    }
    let within = graph.edges.iter().filter(|&&(from, to)| !(ends_a_round(&round, from) && is_first(to)));
    round.edges = within.copied().collect();
    let (allowed, seen) = (round.last.len() * round.first.len(), graph.edges.len() - round.edges.len());
    let new_endings = round.last.len() - graph.last.len();
    let body = expression(&round, &repetition);
    Expression {
        pattern: body.pattern.repeated(Repetition::ONE_OR_MORE),
        added: body.added + new_endings + allowed - seen,
    }
}

/// The rank before which to cut the graph in two, and the edges that this adds. `None` if there is one rank.
fn best_cut(graph: &Graph, rank: impl Fn(usize) -> usize) -> Option<(usize, usize)> {
    // Positions: the start is at 0, a node at its rank + 1, and the end after them all.
    let end = graph.nodes.iter().map(|&node| rank(node)).max()? + 2;
    let at = |node: Option<usize>, otherwise: usize| node.map_or(otherwise, |node| rank(node) + 1);
    let edges = (graph.edges.iter().map(|&(from, to)| (Some(from), Some(to))))
        .chain(graph.first.iter().map(|&to| (None, Some(to))))
        .chain(graph.last.iter().map(|&from| (Some(from), None)));
    let (mut crossing, mut exits, mut entries) = (Vec::new(), Spans::default(), Spans::default());
    for (from, to) in edges {
        let span = (at(from, 0), at(to, end));
        crossing.push(span);
        exits.entry(from).and_modify(|known| known.1 = known.1.max(span.1)).or_insert(span);
        entries.entry(to).and_modify(|known| known.0 = known.0.min(span.0)).or_insert(span);
    }
    let (start_reach, end_reach) = (exits.get(&None)?.1, entries.get(&None)?.0);
    let crossing = across(crossing.into_iter(), end);
    let [exits, entries] = [exits, entries].map(|spans| across(spans.into_values(), end));
    // Whether the whole may be empty is for the caller to say, so that edge is free.
    let allows_nothing = |gap: usize| usize::from(end_reach <= gap && gap < start_reach);
    let added = |gap: usize| exits[gap] * entries[gap] - crossing[gap] - allows_nothing(gap);
    // Of equal cuts the most central keeps the recursion shallow.
    let best = (1..end - 1).min_by_key(|&gap| (added(gap), allows_nothing(gap), gap.abs_diff(end / 2)))?;
    Some((best, added(best)))
}

/// For each node, the positions between which its edges reach.
type Spans = rustc_hash::FxHashMap<Option<usize>, (usize, usize)>;

/// For each position up to `end`, how many of `spans` cross the gap after it.
fn across(spans: impl Iterator<Item = (usize, usize)>, end: usize) -> Vec<usize> {
    let mut changes = vec![0; end + 1];
    for (from, to) in spans {
        changes[from] += 1;
        changes[to] -= 1;
    }
    let running = changes.into_iter().scan(0, |open: &mut usize, change: isize| {
        *open = open.wrapping_add_signed(change);
        Some(*open)
    });
    running.collect()
}
