use proptest::prelude::*;

use super::reference::{canonical, select};
use super::samples::{related, unrelated};
use super::{parse, patched, rows_of, seeded};
use crate::align::Sizes;
use crate::render::Terminal;
use crate::{Alignment, ChangeKind, Fate, Node, Notation, Side, Summary, patch};

/// The characters of one side's text that no change accounts for, sorted and without white space.
fn unexplained(alignment: &Alignment, side: Side) -> Vec<char> {
    let nodes = alignment.documents()[side as usize].top().descend(|_| true);
    let kept = nodes.filter(|&node| alignment.fate(side, node) != Fate::Lone).flat_map(Node::own_texts);
    let mut left = Vec::from_iter(kept.flat_map(str::chars));
    for change in alignment.changes().into_iter().filter(|change| change.kind == ChangeKind::Text) {
        for changed in change.values[side as usize].iter().flat_map(|text| text.chars()) {
            left.swap_remove(left.iter().position(|&c| c == changed).unwrap());
        }
    }
    left.retain(|c| !c.is_whitespace());
    left.sort_unstable();
    left
}

fn check([a, b]: &[String; 2], sizes: Sizes) -> Result<(), TestCaseError> {
    let documents = [a, b].map(|text| parse(text));
    let alignment = Alignment::with_sizes(documents.each_ref(), sizes, &Default::default()).unwrap();
    let rows = rows_of(&alignment, Notation::Portable);
    let are_same = canonical(a) == canonical(b);
    prop_assert_eq!(rows.is_empty(), are_same, "{:#?}", rows);
    prop_assert_eq!(documents[0].fingerprint() == documents[1].fingerprint(), are_same);

    prop_assert_eq!(unexplained(&alignment, Side::A), unexplained(&alignment, Side::B), "{:#?}", rows);

    let patch = patch::write(&alignment).unwrap().0;
    let result = patched(a, &patch).map_err(|error| TestCaseError::fail(format!("{error}\n{patch}")))?;
    prop_assert_eq!(canonical(&result), canonical(b), "{}", patch);

    let trees = [a, b].map(|text| roxmltree::Document::parse(text).unwrap());
    let mut summary = Summary::default();
    for row in &rows {
        for (tree, (place, value)) in trees.iter().zip([(&row.a, &row.from), (&row.b, &row.to)]) {
            let found = select(tree, &place.path);
            prop_assert_eq!(found.len(), 1, "{:?}", row);
            let is_named =
                !matches!(row.edit, ChangeKind::Namespace | ChangeKind::Instruction | ChangeKind::Move);
            if let Some(value) = value.as_ref().filter(|value| is_named && !value.starts_with('@')) {
                prop_assert!(value.contains(&found[0]), "{:?} is not in {:?}", found, row);
            }
        }
        summary.add(row, None);
        let mut shown = Vec::new();
        Terminal::new(&mut shown, 30, false).rows(std::slice::from_ref(row)).unwrap();
        prop_assert!(String::from_utf8(shown).unwrap().lines().all(|line| line.chars().count() <= 30));
    }
    prop_assert_eq!(summary.groups().iter().map(|group| group.count).sum::<usize>(), rows.len());
    Ok(())
}

/// So small that short documents are compared in bulk, and cut into windows.
const TINY: Sizes = Sizes { bulk: 2, window: 3 };

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn small_edits_are_all_seen_and_patched(pair in related(16)) {
        check(&pair, Sizes::default())?;
    }

    #[test]
    fn so_are_edits_to_longer_documents_by_every_method(pair in related(90)) {
        check(&pair, Sizes::default())?;
        check(&pair, TINY)?;
    }

    #[test]
    fn any_document_can_be_patched_into_any_other(pair in unrelated(30)) {
        check(&pair, Sizes::default())?;
        check(&pair, TINY)?;
    }
}
