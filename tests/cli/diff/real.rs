//! Real commits and a real migration, judged by a plain canonical form on another parser.

use std::path::Path;

use regex_automata::meta::Regex;
use roxmltree::{Document, Node, ParsingOptions};

use crate::common::{data, run_in};

/// Its elements, attributes, comments and instructions, and the texts of the elements that hold words or
/// nothing else. References to unread entities are spelt out first, since this parser refuses them.
fn canonical(text: &str, references: &Regex) -> Vec<String> {
    let mut spelt = text.as_bytes().to_vec();
    for found in references.find_iter(text) {
        if !["&amp;", "&lt;", "&gt;", "&quot;", "&apos;"].contains(&&text[found.range()]) {
            spelt[found.start()] = b'$';
        }
    }
    let mut spelt = String::from_utf8(spelt).unwrap();
    if let Some(start) = spelt.find("<!DOCTYPE").filter(|_| spelt.contains("<!ENTITY %")) {
        spelt.replace_range(start..start + spelt[start..].find("]>").unwrap() + 2, "");
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&spelt, options).unwrap();
    let is_words = |node: Node| node.is_text() && !node.text().unwrap().trim_ascii().is_empty();
    let keeps_space = |node: &Node| node.children().nth(1).is_none() || node.children().any(is_words);
    let content = document.descendants().flat_map(|parent| {
        let keeps_space = keeps_space(&parent);
        parent.children().filter(move |child| keeps_space || !child.is_text())
    });
    let describe = |node: Node| {
        let mut attributes = Vec::from_iter(node.attributes().map(|a| (a.namespace(), a.name(), a.value())));
        attributes.sort_unstable();
        let text = node.text().filter(|_| !node.is_element());
        let nodes = node.children().filter(|child| !child.is_text()).count();
        format!("{nodes} {:?} {attributes:?} {text:?} {:?}", node.tag_name(), node.pi())
    };
    content.map(describe).collect()
}

/// Checks the status and the patch of each pair in `list`, and gives the number of edits in each.
fn check(list: &Path) -> Vec<usize> {
    let folder = list.parent().unwrap();
    let references = Regex::new(r"&[A-Za-z][A-Za-z0-9._-]*;").unwrap();
    let reader = dtdsim::Reader::default();
    let check_pair = |line: &str| {
        let [a, b] = [0, 1].map(|column| line.split('\t').nth(column).unwrap());
        let [old, new] = [a, b].map(|name| {
            let text = reader.resolver.read_text(&reader.resolver.named(&folder.join(name))).unwrap();
            canonical(&text.replace("\r\n", "\n"), &references)
        });
        let rows = run_in(folder, &["diff", a, b], "");
        assert_eq!(rows.status, i32::from(old != new), "{a}");
        let patch = run_in(folder, &["diff", a, b, "--format", "patch"], "").stdout;
        assert!(canonical(&run_in(folder, &["patch", a, "-"], &patch).ok(), &references) == new, "{a}");
        rows.rows().len() - 1
    };
    std::fs::read_to_string(list).unwrap().lines().skip(1).map(check_pair).collect()
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn real_commits_are_seen_and_patched_in_few_edits() {
    let mut edits = check(&data().join("versions/pairs.tsv"));
    edits.sort_unstable();
    assert!(edits.len() == 200 && edits[100] <= 4, "{edits:?}");
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn a_real_migration_is_seen_and_patched() {
    let lists = ["train", "test"].map(|name| data().join(format!("tei-p4-p5/{name}.tsv")));
    assert_eq!(lists.iter().flat_map(|list| check(list)).count(), 80);
}
