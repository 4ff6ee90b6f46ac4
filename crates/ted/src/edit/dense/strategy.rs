//! Cutting the first tree into paths, so that the tables are as small as they can be.

use super::indexed::{Direction, Indexed, LEAF};
use crate::edit::forest::Forest;

/// The child through which a path goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Left,
    Right,
    /// The largest. Its table has a column for every subforest, which keeps any shape cubic.
    Heavy,
}

const ROUTES: [Route; 3] = [Route::Left, Route::Right, Route::Heavy];

impl Route {
    /// The direction in which this route is leftmost.
    pub fn direction(self) -> Direction {
        usize::from(self == Route::Right)
    }

    pub fn child(self, forest: &Forest, node: usize) -> Option<usize> {
        let mut children = forest.children_reversed(node);
        match self {
            Route::Left => children.last(),
            Route::Right => children.next(),
            Route::Heavy => children.max_by_key(|&child| forest.sizes[child]),
        }
    }
}

/// The work of one row on each route, in columns. Infinity rules a route out.
#[derive(Clone, Copy, Debug)]
pub struct RowWork(pub [f64; 3]);

impl RowWork {
    /// The weights are measured ones, and only their order of size matters.
    pub fn against(columns: &Indexed) -> Self {
        const SETTING_OUT: f64 = 150.0;
        /// Rows this long take twice the time per column, since they no longer fit in the cache.
        const UNCACHED: f64 = 100_000.0;
        const PER_SUBFOREST: f64 = 0.3;
        let [left, right] = columns.readings.each_ref().map(|direction| direction.columns() as f64);
        let sweep = |columns: f64| SETTING_OUT + columns * (1.0 + (columns / UNCACHED).min(1.0));
        let nodes = columns.len() as f64 + 100.0;
        Self([sweep(left), sweep(right), PER_SUBFOREST * nodes * nodes])
    }

    pub fn only(route: Route) -> Self {
        Self(ROUTES.map(|other| if other == route { 1.0 } else { f64::INFINITY }))
    }
}

/// A path from an inner node down to a leaf.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    pub top: usize,
    pub route: Route,
    /// The path that this one hangs from, which is earlier in the list.
    pub parent: Option<usize>,
}

/// The least work for each distinct subtree, by the route that its own path takes.
pub struct Strategy<'a> {
    tree: &'a Indexed,
    pub row_work: RowWork,
    /// The work for each node whose gains must be stored and laid out anew for another route.
    handover: f64,
    by_class: Vec<[f64; 3]>,
}

impl<'a> Strategy<'a> {
    pub fn new(tree: &'a Indexed, row_work: RowWork) -> Self {
        let (forest, classes) = (&tree.readings[0].forest, &tree.readings[0].classes);
        let handover = 0.5 * row_work.0.into_iter().fold(f64::INFINITY, f64::min);
        let mut strategy = Self { tree, row_work, handover, by_class: vec![row_work.0] };
        let mut is_first = vec![false; forest.len()];
        let mut heavy_sides = vec![[false; 2]];
        for node in 0..forest.len() {
            if classes[node] as usize != strategy.by_class.len() {
                continue;
            }
            is_first[node] = true;
            let mut work = ROUTES.map(|route| {
                let next = route.child(forest, node).unwrap_or(node);
                // A subtree that has been met before is not worked out again.
                let beside = forest.children_reversed(node).filter(|&child| child != next && is_first[child]);
                let rows = (forest.size(node) - forest.size(next)) as f64 * row_work.0[route as usize];
                let below = strategy.by_class[classes[next] as usize][route as usize];
                rows + below + beside.map(|child| strategy.best(child, Some(route)).1).sum::<f64>()
            });
            // A heavy path's table is transposed, for about two rows' work, to grow on another side.
            let heavy = Route::Heavy.child(forest, node).unwrap_or(node);
            let sides = [heavy + 1 != node, forest.first(heavy) != forest.first(node)];
            if sides == [true; 2] || sides == heavy_sides[classes[heavy] as usize].map(|side| !side) {
                work[Route::Heavy as usize] += 2.0 * row_work.0[Route::Heavy as usize];
            }
            heavy_sides.push(sides);
            strategy.by_class.push(work);
        }
        strategy
    }

    /// The best route from `node`, and its work, where it hangs from a path on route `above`.
    fn best(&self, node: usize, above: Option<Route>) -> (Route, f64) {
        let reading = &self.tree.readings[0];
        let works = self.by_class[reading.classes[node] as usize];
        let handover = |route| match above {
            Some(above) if above != route => self.handover * reading.forest.size(node) as f64,
            _ => 0.0,
        };
        let [left, right, heavy] = ROUTES.map(|route| (route, works[route as usize] + handover(route)));
        [right, heavy].into_iter().fold(left, |best, other| if other.1 < best.1 { other } else { best })
    }

    pub fn work(&self) -> f64 {
        self.best(self.tree.len() - 1, None).1
    }

    /// The paths, the root's first. They pass through every inner node.
    pub fn paths(&self) -> Vec<Path> {
        let (forest, classes) = (&self.tree.readings[0].forest, &self.tree.readings[0].classes);
        let root = forest.len() - 1;
        let mut paths = vec![Path { top: root, route: self.best(root, None).0, parent: None }];
        let mut index = 0;
        while let Some(&Path { top: mut node, route, .. }) = paths.get(index) {
            while let Some(next) = route.child(forest, node) {
                let beside =
                    forest.children_reversed(node).filter(|&child| child != next && classes[child] != LEAF);
                paths.extend(beside.map(|top| Path {
                    top,
                    route: self.best(top, Some(route)).0,
                    parent: Some(index),
                }));
                node = next;
            }
            index += 1;
        }
        paths
    }
}
