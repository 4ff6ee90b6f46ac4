//! The changes in a pair of nodes themselves: place, name, namespace and attributes.

use std::cmp::Reverse;

use dtdsim_core::Label;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, ChangeKind, Order};
use crate::align::{Alignment, Fate, Side};
use crate::document::{Attribute, Kind, Name, Node, Spot};

pub struct Tags<'a, 'd> {
    alignment: &'a Alignment<'d>,
    /// The namespaces that the second document's elements are in.
    in_use: Option<FxHashSet<&'d Label>>,
    /// For each old and new namespace: the place of its latest change, and where that one's reach ends.
    moved_namespaces: FxHashMap<[&'d Label; 2], (usize, usize)>,
}

type Found = Vec<(Order, Change)>;

impl<'a, 'd> Tags<'a, 'd> {
    pub fn new(alignment: &'a Alignment<'d>) -> Self {
        Self { alignment, in_use: None, moved_namespaces: FxHashMap::default() }
    }

    /// Pairs must come in the order of the second document.
    #[inline]
    pub fn compare(&mut self, pair @ [a, b]: [Node<'d>; 2], found: &mut Found) {
        let spots = pair.map(|node| Spot::Node(node.id()));
        let names = || pair.map(|node| Some(node.name().qualified.as_str()));
        if self.alignment.fate(Side::B, b) == Fate::Moves {
            let nodes = b.descend(|_| true).filter(|node| node.is_element()).count().max(1);
            found.push((order(b), Change { nodes, ..Change::new(ChangeKind::Move, names(), spots) }));
        }
        if !a.is_element() {
            if a.data() != b.data() || a.name() != b.name() {
                let values = pair.map(|node| Some(remark(node)));
                found.push((order(b), Change { kind: remark_kind(a), values, nodes: 1, spots }));
            }
            return;
        }
        if a.name().local != b.name().local {
            found.push((order(b), Change::new(ChangeKind::Relabel, names(), spots)));
        }
        if a.name().namespace != b.name().namespace {
            self.namespace(pair.map(Node::name), spots, b, found);
        }
        if !a.attributes().eq(b.attributes()) {
            self.attributes(pair, found);
        }
        self.bindings(pair, found);
    }

    /// One declaration changes the namespace of many names, and is one change. So is giving up a namespace.
    fn namespace(&mut self, names: [&'d Name; 2], spots: [Spot; 2], element: Node<'d>, found: &mut Found) {
        let namespaces = names.map(|name| &name.namespace);
        if let Some(&(change, end)) = self.moved_namespaces.get(&namespaces)
            && element.id() < end
        {
            found[change].1.nodes += usize::from(matches!(spots[1], Spot::Node(_)));
            return;
        }
        let elements = || element.document().top().descend(|_| true).filter(|node| node.is_element());
        let in_use =
            self.in_use.get_or_insert_with(|| elements().map(|node| &node.name().namespace).collect());
        let end = if in_use.contains(namespaces[0]) { element.subtree().end } else { usize::MAX };
        self.moved_namespaces.insert(namespaces, (found.len(), end));
        let values = namespaces.map(|namespace| Some(namespace.as_str()).filter(|uri| !uri.is_empty()));
        found.push((order(element), Change::new(ChangeKind::Namespace, values, spots)));
    }

    /// A prefix in a value, as in `type="xs:date"`, means something else once it is bound anew.
    fn bindings(&mut self, pair @ [a, b]: [Node<'d>; 2], found: &mut Found) {
        for new in b.declarations().iter().filter(|new| !new.prefix.as_str().is_empty()) {
            let Some(old) = a.declarations().iter().find(|old| old.prefix == new.prefix) else { continue };
            let namespaces = [&old.namespace, &new.namespace];
            let is_mentioned = || {
                let mention = format!("{}:", new.prefix);
                b.descend(|_| true)
                    .flat_map(Node::attributes)
                    .any(|attribute| mentions(attribute.value, &mention))
            };
            if namespaces[0] != namespaces[1]
                && !self.moved_namespaces.contains_key(&namespaces)
                && is_mentioned()
            {
                self.moved_namespaces.insert(namespaces, (found.len(), b.subtree().end));
                let values = namespaces.map(|namespace| Some(namespace.as_str()));
                found.push((
                    order(b),
                    Change::new(ChangeKind::Namespace, values, pair.map(|node| Spot::Node(node.id()))),
                ));
            }
        }
    }

    fn attributes(&mut self, pair @ [_, b]: [Node<'d>; 2], found: &mut Found) {
        let mut unpaired = pair.map(|node| Vec::from_iter(node.attributes().enumerate()));
        let mut pairs =
            pair_off(&mut unpaired, |attribute| Some((&attribute.name.namespace, &attribute.name.local)));
        let has_namespace = |attribute: &Attribute| !attribute.name.namespace.as_str().is_empty();
        pairs.extend(pair_off(&mut unpaired, |attribute| {
            has_namespace(&attribute).then_some(&attribute.name.local)
        }));
        pairs.extend(pair_off(&mut unpaired, |attribute| Some(attribute.value)));

        for [(i, old), (j, new)] in pairs {
            let spots = [Spot::Attribute(pair[0].id(), i), Spot::Attribute(b.id(), j)];
            if old.name.local == new.name.local && has_namespace(&old) && has_namespace(&new) {
                if old.name.namespace != new.name.namespace {
                    self.namespace([old.name, new.name], spots, b, found);
                }
            } else if old.name != new.name {
                let values = [old, new].map(|attribute| Some(format!("@{}", attribute.name.qualified)));
                found.push((order(b), Change { kind: ChangeKind::Relabel, values, nodes: 1, spots }));
            }
            if old.value != new.value {
                found.push((
                    order(b),
                    Change::new(ChangeKind::Attribute, [Some(old.value), Some(new.value)], spots),
                ));
            }
        }
        for (side, unpaired) in unpaired.into_iter().enumerate() {
            for (index, attribute) in unpaired {
                let mut spots = pair.map(|node| Spot::Absent { parent: node.id(), after: node.id() });
                let mut values = [None; 2];
                (spots[side], values[side]) =
                    (Spot::Attribute(pair[side].id(), index), Some(attribute.value));
                found.push((order(b), Change::new(ChangeKind::Attribute, values, spots)));
            }
        }
    }
}

type Numbered<'d> = (usize, Attribute<'d>);

/// Takes the attributes that have equal keys out of the two lists.
fn pair_off<'d, K: std::hash::Hash + Eq>(
    [a, b]: &mut [Vec<Numbered<'d>>; 2],
    key: impl Fn(Attribute<'d>) -> Option<K>,
) -> Vec<[Numbered<'d>; 2]> {
    if a.is_empty() || b.is_empty() {
        return Vec::new();
    }
    let mut waiting = FxHashMap::from_iter(a.iter().rev().filter_map(|&old| Some((key(old.1)?, old))));
    let mut pairs = Vec::new();
    b.retain(|&new| {
        let old = key(new.1).and_then(|key| waiting.remove(&key));
        pairs.extend(old.map(|old| [old, new]));
        old.is_none()
    });
    let taken = FxHashSet::from_iter(pairs.iter().map(|[old, _]| old.0));
    a.retain(|(index, _)| !taken.contains(index));
    pairs
}

/// Whether `mention` starts a name in `value`.
fn mentions(value: &str, mention: &str) -> bool {
    value.match_indices(mention).any(|(at, _)| !value[..at].ends_with(dtdsim_core::syntax::is_name_char))
}

/// A node's own changes follow those in the gap before it.
pub fn order(node: Node) -> Order {
    (node.id(), Reverse(0))
}

pub fn remark_kind(node: Node) -> ChangeKind {
    if node.kind() == Kind::Comment { ChangeKind::Comment } else { ChangeKind::Instruction }
}

/// What a comment says, or an instruction with its target.
pub fn remark(node: Node) -> String {
    match (node.kind(), node.data()) {
        (Kind::Comment, text) => text.into(),
        (_, "") => node.name().qualified.to_string(),
        (_, data) => format!("{} {data}", node.name().qualified),
    }
}
