//! Where a corridor starts.

use std::hash::{BuildHasher, Hash};

use dtdsim_core::tree::Tree;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Anchor;
use super::shape::{Point, Shape};

/// A landmark is a run of nodes that each tree has just once. Long ones are seldom a coincidence, and
/// shorter ones will do within the stretches that those leave.
const LANDMARK_NODES: [usize; 3] = [12, 8, 5];
/// A shorter stretch is hardly wider than a corridor.
const LEAST_STRETCH: usize = 32;

/// As many of `anchors` as keep their order and nesting, in postorder.
pub(super) fn compatible(trees: [&Tree; 2], anchors: &[Anchor]) -> Vec<Anchor> {
    // Pairs can stand in one script if they agree in preorder and in postorder.
    let [a_preorder, b_preorder] =
        trees.map(|tree| move |node| (tree.first_descendant(node), usize::MAX - node));
    let in_preorder = longest_rising(anchors.into(), |(i, j)| (a_preorder(i), b_preorder(j)));
    longest_rising(in_preorder, |anchor| anchor)
}

/// A thin line through the anchors and, between those, through landmarks that the trees share.
///
/// `labels` has the label of each node, or what stands for it in the other tree.
pub(super) fn shape<T: Hash>(
    trees: [&Tree; 2],
    labels: [&[T]; 2],
    anchors: &[Anchor],
    limits: &Shape,
) -> Shape {
    let [a, b] = trees;
    // Shapes serve where labels are renamed, and labels where the trees are flat.
    let (by_shape, by_label) = (landmarks(trees.map(Tree::sizes), limits), landmarks(labels, limits));
    let mut waypoints = if by_shape.len() > by_label.len() { by_shape } else { by_label };
    for &(i, j) in anchors {
        waypoints.extend([(a.first_descendant(i), b.first_descendant(j)), (i, j), (i + 1, j + 1)]);
    }
    waypoints.sort_unstable();
    let lines = waypoints.windows(2).flat_map(|ends| line(ends[0], ends[1]));
    Shape::joining(lines.chain(waypoints.iter().copied()), limits.height())
}

/// A point in each row from that of `start` up to that of `end`.
fn line((top, left): Point, (bottom, right): Point) -> impl Iterator<Item = Point> {
    (top..bottom).map(move |row| (row, left + (right - left) * (row - top) / (bottom - top)))
}

/// Points within `limits` at which two sequences agree, in order, from one corner to the other.
fn landmarks<T: Hash>([a, b]: [&[T]; 2], limits: &Shape) -> Vec<Point> {
    let mut points = vec![(0, 0), (a.len(), b.len())];
    for length in LANDMARK_NODES {
        let mut further = Vec::new();
        for ends in points.windows(2).filter(|ends| ends[1].0 - ends[0].0 >= LEAST_STRETCH) {
            let ((top, left), (bottom, right)) = (ends[0], ends[1]);
            let shared = shared_once([&a[top..bottom], &b[left..right]], length)
                .map(|(row, column)| (top + row, left + column));
            further
                .extend(longest_rising(shared.filter(|&point| limits.contains(point)).collect(), |point| {
                    point
                }));
        }
        points.extend(further);
        points.sort_unstable();
    }
    points
}

/// The middles of the runs of `length` that each of two sequences has exactly once.
fn shared_once<T: Hash>(sequences: [&[T]; 2], length: usize) -> impl Iterator<Item = Point> + use<T> {
    let mut found: FxHashMap<u64, [(usize, usize); 2]> = FxHashMap::default();
    for (side, sequence) in sequences.into_iter().enumerate() {
        for (start, run) in sequence.windows(length).enumerate() {
            let (count, middle) = &mut found.entry(FxBuildHasher.hash_one(run)).or_default()[side];
            (*count, *middle) = (*count + 1, start + length / 2);
        }
    }
    let once_each = |sightings: [(usize, usize); 2]| {
        if let [(1, row), (1, column)] = sightings { Some((row, column)) } else { None }
    };
    found.into_values().filter_map(once_each)
}

/// The most `items` whose two keys both rise, by patience sorting.
fn longest_rising<T: Copy, K: Ord + Copy>(mut items: Vec<T>, keys: impl Fn(T) -> (K, K)) -> Vec<T> {
    items.sort_unstable_by_key(|&item| (keys(item).0, std::cmp::Reverse(keys(item).1)));
    // For each length, the item with the least key that ends a chain so long.
    let mut chain_ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(items.len());
    for (place, &item) in items.iter().enumerate() {
        let length = chain_ends.partition_point(|&end| keys(items[end]).1 < keys(item).1);
        previous.push(length.checked_sub(1).map(|shorter| chain_ends[shorter]));
        match chain_ends.get_mut(length) {
            Some(end) => *end = place,
            None => chain_ends.push(place),
        }
    }
    let backwards = std::iter::successors(chain_ends.last().copied(), |&place| previous[place]);
    let mut chain = Vec::from_iter(backwards.map(|place| items[place]));
    chain.reverse();
    chain
}
