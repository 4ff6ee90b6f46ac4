//! Telling an element that was put around some text from one that came with its text.

use super::{Fate, Gap};
use crate::document::Node;
use crate::sequence;
use crate::words::{self, running_totals};

struct Word<'d> {
    text: &'d str,
    offset: usize,
    parent: Node<'d>,
    /// The parent of the same word on the other side.
    counterpart: Option<Node<'d>>,
}

/// Makes a wrapper of each lone element in these gaps that has at least half of its text on the other side too.
pub fn find(gaps: &[Gap; 2], fates: &mut [Vec<Fate>; 2]) {
    let has_lone_text =
        |side: usize| gaps[side].texts.iter().any(|(parent, _)| fates[side][parent.id()] == Fate::Lone);
    let has_words = |gap: &Gap| gap.pieces().any(|piece| !dtdsim_core::syntax::is_blank(piece));
    if !(has_lone_text(0) || has_lone_text(1)) || !gaps.iter().all(has_words) {
        return;
    }
    let words = aligned_words(gaps);
    let candidates = [0, 1].map(|side| {
        Vec::from_iter(gaps[side].nodes.iter().copied().filter(|node| fates[side][node.id()] == Fate::Lone))
    });
    // A word does not count if its counterpart goes with a lone element, which only the first round shows.
    for is_first_round in [true, false] {
        for side in 0..2 {
            let stays = |word: &Word| {
                word.counterpart
                    .is_some_and(|parent| is_first_round || fates[1 - side][parent.id()] != Fate::Lone)
            };
            let words = &words[side];
            let all_before = running_totals(words.iter().map(|word| word.text.len()));
            let kept_before =
                running_totals(words.iter().map(|word| word.text.len() * usize::from(stays(word))));
            for node in &candidates[side] {
                let [start, end] = [node.span().start, node.span().end]
                    .map(|edge| words.partition_point(|word| word.offset < edge));
                let (kept, all) =
                    (kept_before[end] - kept_before[start], all_before[end] - all_before[start]);
                let wraps = kept > 0 && 2 * kept >= all && fates[side][node.parent().id()] != Fate::Lone;
                fates[side][node.id()] = if wraps { Fate::Wrapper } else { Fate::Lone };
            }
        }
    }
}

fn aligned_words<'d>(gaps: &[Gap<'d>; 2]) -> [Vec<Word<'d>>; 2] {
    let [mut a, mut b] = gaps.each_ref().map(words_of);
    let differences = sequence::differences(a.iter().map(|word| word.text), b.iter().map(|word| word.text));
    for [i, j] in sequence::common_runs(&differences, [a.len(), b.len()]) {
        for (a, b) in a[i].iter_mut().zip(&mut b[j]) {
            (a.counterpart, b.counterpart) = (Some(b.parent), Some(a.parent));
        }
    }
    // A tag within a word, as in `<hi>W</hi>ord`, changes the words but not the letters.
    for [i, j] in differences {
        let (a, b) = (&mut a[i], &mut b[j]);
        if a.iter().flat_map(|word| word.text.bytes()).eq(b.iter().flat_map(|word| word.text.bytes())) {
            let parents = (a[0].parent, b[0].parent);
            a.iter_mut().for_each(|word| word.counterpart = Some(parents.1));
            b.iter_mut().for_each(|word| word.counterpart = Some(parents.0));
        }
    }
    [a, b]
}

fn words_of<'d>(gap: &Gap<'d>) -> Vec<Word<'d>> {
    let mut found = Vec::new();
    for ((parent, span), piece) in gap.texts.iter().zip(gap.pieces()) {
        // Any offset within the piece places a word in the right elements.
        let word = |text| Word { text, offset: span.start, parent: *parent, counterpart: None };
        found.extend(words::words(piece).map(word));
    }
    found
}
