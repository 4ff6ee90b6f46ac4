//! The changes in one gap between nodes that stay: what comes and goes there, and its text.

use std::cmp::Reverse;

use dtdsim_core::syntax;

use super::tags::{self, remark, remark_kind};
use super::{Change, ChangeKind, Order};
use crate::align::{Alignment, Fate, Gap, Side};
use crate::document::{Node, Spot};

/// Marks a place where white space may come or go as part of another edit. No UTF-8 text holds this byte.
const SEAM: u8 = 0xFF;

#[inline]
pub fn compare(alignment: &Alignment, parents: [Node; 2], gaps: &[Gap; 2], found: &mut Vec<(Order, Change)>) {
    let is_plain = |(gap, parent): (&Gap, Node)| {
        gap.nodes.is_empty()
            && gap.closed.is_empty()
            && gap.end.is_none_or(|end| end.parent().id() == parent.id())
    };
    let are_plain = gaps.iter().zip(parents).all(is_plain);
    let is_text_same =
        if are_plain { is_same(parents, gaps) } else { is_same_around_nodes(alignment, parents, gaps) };
    if is_text_same && are_plain {
        return;
    }
    let absent = [0, 1].map(|side| Spot::Absent { parent: parents[side].id(), after: gaps[side].first - 1 });
    let order = (gaps[1].first, Reverse(parents[1].id() + 1));
    if !is_text_same {
        found.push((order, text_change(gaps, absent)));
    }
    for side in Side::BOTH {
        for &node in &gaps[side as usize].nodes {
            let order = if side == Side::A { order } else { tags::order(node) };
            found.extend(node_change(alignment, side, node, absent).map(|change| (order, change)));
        }
    }
}

fn node_change(alignment: &Alignment, side: Side, node: Node, mut spots: [Spot; 2]) -> Option<Change> {
    let name = || node.name().qualified.to_string();
    let (kind, value, nodes) = match alignment.fate(side, node) {
        Fate::Stays | Fate::Moves => return None,
        Fate::Wrapper => ([ChangeKind::Unwrap, ChangeKind::Wrap][side as usize], name(), 1),
        Fate::Lone if node.is_element() => {
            let is_lone = |inner: Node| alignment.fate(side, inner) == Fate::Lone;
            let elements = node.descend(is_lone).filter(|&inner| is_lone(inner) && inner.is_element());
            ([ChangeKind::Delete, ChangeKind::Insert][side as usize], name(), elements.count())
        }
        Fate::Lone => (remark_kind(node), remark(node), 1),
    };
    let mut values = [None, None];
    (spots[side as usize], values[side as usize]) = (Spot::Node(node.id()), Some(value));
    Some(Change { kind, values, nodes, spots })
}

/// Whether gaps that hold nothing but their parents' own text are the same.
fn is_same([a, b]: [Node; 2], gaps: &[Gap; 2]) -> bool {
    if !a.keeps_space() && !b.keeps_space() {
        return true;
    }
    let texts = gaps.each_ref().map(|gap| gap.pieces().next().unwrap_or_default());
    // When an element gains or loses all its words, that is the change, and not what it does to indentation.
    texts[0] == texts[1] || (a.has_text() != b.has_text() && texts.into_iter().all(syntax::is_blank))
}

/// Whether gaps in which nodes come and go have the same text. White space that touches such a node is part
/// of that edit.
fn is_same_around_nodes(alignment: &Alignment, parents: [Node; 2], gaps: &[Gap; 2]) -> bool {
    let [a, b] =
        Side::BOTH.map(|side| with_seams(alignment, side, parents[side as usize], &gaps[side as usize]));
    let (mut a, mut b) = (&a[..], &b[..]);
    loop {
        let [a_space, b_space] = [&mut a, &mut b].map(|rest| {
            let len = rest.iter().take_while(|&&byte| byte == SEAM || syntax::is_space(byte.into())).count();
            rest.split_off(..len).unwrap_or_default()
        });
        if a_space != b_space && !a_space.contains(&SEAM) && !b_space.contains(&SEAM) {
            return false;
        }
        match (a.split_off_first(), b.split_off_first()) {
            (None, None) => return true,
            (x, y) if x == y => {}
            _ => return false,
        }
    }
}

fn with_seams(alignment: &Alignment, side: Side, parent: Node, gap: &Gap) -> Vec<u8> {
    let makes_seam = |node: &&Node| {
        let is_inline_wrapper = alignment.fate(side, **node) == Fate::Wrapper
            && node.keeps_space()
            && node.parent().keeps_space();
        !is_inline_wrapper && !node.parent().preserves_space()
    };
    let starts = gap.nodes.iter().filter(makes_seam).map(|node| node.span().start);
    let mut seams =
        Vec::from_iter(starts.chain(gap.closed.iter().filter(makes_seam).map(|node| node.span().end)));
    seams.sort_unstable();
    let mut seams = seams.into_iter().peekable();
    let mut text = Vec::new();
    for ((owner, span), piece) in gap.texts.iter().zip(gap.pieces()) {
        while seams.next_if(|&seam| seam <= span.start).is_some() {
            text.push(SEAM);
        }
        text.extend(if owner.keeps_space() { piece.as_bytes() } else { &[SEAM] });
    }
    let ends_at_layout = gap.end.map_or(!parent.keeps_space(), |end| !end.parent().keeps_space());
    if seams.next().is_some() || ends_at_layout {
        text.push(SEAM);
    }
    text
}

fn text_change(gaps: &[Gap; 2], absent: [Spot; 2]) -> Change {
    let texts = gaps.each_ref().map(|gap| String::from_iter(gap.pieces()));
    let first_difference = texts[0].bytes().zip(texts[1].bytes()).take_while(|(a, b)| a == b).count();
    let spots = [0, 1].map(|side| {
        let ahead = &texts[side][texts[side].floor_char_boundary(first_difference)..];
        let first_word = texts[side].len() - ahead.len() + syntax::space_len(ahead);
        let at = if syntax::is_blank(ahead) { first_difference } else { first_word };
        offset_in(&gaps[side], at).map_or(absent[side], Spot::Text)
    });
    let values = texts.map(|text| Some(text).filter(|text| !text.is_empty()));
    Change { kind: ChangeKind::Text, values, nodes: 1, spots }
}

/// Where byte `at` of a gap's text lies in the document's, or else its last byte.
fn offset_in(gap: &Gap, mut at: usize) -> Option<usize> {
    for (_, span) in &gap.texts {
        if at < span.len() {
            return Some(span.start + at);
        }
        at -= span.len();
    }
    gap.texts.last().map(|(_, span)| span.end - 1)
}
