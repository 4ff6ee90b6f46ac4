//! The sequences of children that an element has, as a graph of which child follows which.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use petgraph::graph::DiGraph;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

/// A graph's paths from a first node to a last one are sequences of children. Every node is on such a path.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// In ascending order, which is the order that the documents show.
    pub nodes: Vec<usize>,
    pub edges: Vec<(usize, usize)>,
    pub first: Vec<usize>,
    pub last: Vec<usize>,
}

impl Graph {
    /// The part that has the nodes for which `is_in` holds. A path enters and leaves it where it did.
    pub fn part(&self, is_in: impl Fn(usize) -> bool) -> Self {
        let among = |nodes: &[usize]| Vec::from_iter(nodes.iter().copied().filter(|&node| is_in(node)));
        let (nodes, first, last) = (among(&self.nodes), among(&self.first), among(&self.last));
        let mut part = Self { nodes, edges: Vec::new(), first, last };
        for &(from, to) in &self.edges {
            match (is_in(from), is_in(to)) {
                (true, true) => part.edges.push((from, to)),
                (true, false) => part.last.push(from),
                (false, true) => part.first.push(to),
                (false, false) => {}
            }
        }
        for ends in [&mut part.first, &mut part.last] {
            ends.sort_unstable();
            ends.dedup();
        }
        part
    }

    /// The parts that no edge joins.
    pub fn islands(&self) -> Vec<Self> {
        let mut sets = UnionFind::new(self.nodes.last().map_or(0, |last| last + 1));
        self.edges.iter().for_each(|&(from, to)| _ = sets.union(from, to));
        let labels = sets.into_labeling();
        let mut seen = rustc_hash::FxHashSet::default();
        let leaders = self.nodes.iter().map(|&node| labels[node]).filter(|&label| seen.insert(label));
        leaders.map(|label| self.part(|node| labels[node] == label)).collect()
    }

    /// For each node, the rank of its strongly connected component. No edge leads to a lower rank.
    pub fn ranks(&self) -> FxHashMap<usize, usize> {
        let mut graph = DiGraph::<usize, ()>::new();
        let indices = FxHashMap::from_iter(self.nodes.iter().map(|&node| (node, graph.add_node(node))));
        graph.extend_with_edges(self.edges.iter().map(|(from, to)| (indices[from], indices[to])));
        let (graph, components) = (&graph, petgraph::algo::kosaraju_scc(&graph));
        let ranked = components.into_iter().rev().enumerate();
        ranked
            .flat_map(|(rank, members)| members.into_iter().map(move |index| (graph[index], rank)))
            .collect()
    }
}

/// The order in which a walk meets the nodes, if it takes the strongest edge first. `None` is the start.
pub fn strongest_order<'n, N: Ord>(edges: impl Iterator<Item = (Option<&'n N>, &'n N, u64)>) -> Vec<&'n N> {
    let mut successors = BTreeMap::<_, Vec<_>>::new();
    edges.for_each(|(from, to, weight)| successors.entry(from).or_default().push((weight, Reverse(to))));
    let mut weakest_first = |from| {
        let mut next = successors.remove(&from).unwrap_or_default();
        next.sort_unstable();
        next.into_iter().map(|(_, Reverse(to))| to)
    };
    let (mut order, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
    let mut stack = Vec::from_iter(weakest_first(None));
    while let Some(node) = stack.pop() {
        if seen.insert(node) {
            order.push(node);
            stack.extend(weakest_first(Some(node)));
        }
    }
    order
}
