//! The W3C XML Conformance Test Suite, for XML 1.0 fifth edition.

use std::collections::BTreeMap;
use std::path::Path;

use crate::common::{data, run_in};

/// An undeclared entity in a DTD that was read whole. `docs/reading.md` says why that is an error here.
const EXCEPTION: &str = "rmt-e3e-13";

/// The element tree of a canonical form, which is plain enough to be cut at each `<`.
fn canonical_tree(file: &Path) -> String {
    let text = std::fs::read_to_string(file).unwrap();
    let mut rest = text.split_once("\n]>\n").map_or(text.as_str(), |(_, body)| body);
    let mut tree = String::new();
    while let Some((_, tag)) = rest.split_once('<') {
        rest = tag.split_once(if tag.starts_with('?') { "?>" } else { ">" }).unwrap().1;
        match &tag[..tag.find([' ', '>']).unwrap()] {
            name if name.starts_with('?') => {}
            name if name.starts_with('/') => tree.push('}'),
            name => {
                let parts: Vec<_> = name.split(':').collect();
                tree +=
                    &format!("{{{}", if parts.len() == 2 && !parts.contains(&"") { parts[1] } else { name });
            }
        }
    }
    tree + "\n"
}

/// One test of the suite. Its paths are relative to the suite's folder.
pub struct Case {
    pub id: String,
    pub kind: String,
    pub file: String,
    pub output: Option<String>,
}

/// The tests that apply to XML 1.0, fifth edition.
pub fn cases() -> Vec<Case> {
    let suite = data().join("xmlconf");
    let mut xmllint = std::process::Command::new("xmllint");
    let index =
        xmllint.args(["--noent", "--dropdtd", "xmlconf.xml"]).current_dir(&suite).output().unwrap().stdout;
    let index = String::from_utf8(index).unwrap();
    let index = roxmltree::Document::parse(&index).unwrap();
    let mut cases = Vec::new();
    for test in index.descendants().filter(|node| node.has_tag_name("TEST")) {
        let has =
            |name, value| test.attribute(name).is_none_or(|values| values.split(' ').any(|one| one == value));
        let (kind, standard) =
            (test.attribute("TYPE").unwrap(), test.attribute("RECOMMENDATION").unwrap_or("XML1.0"));
        let is_xml_1_0 =
            standard.starts_with("XML1.0") || (standard.starts_with("NS1.0") && kind != "not-wf");
        if kind == "error" || !is_xml_1_0 || !has("VERSION", "1.0") || !has("EDITION", "5") {
            continue;
        }
        let base = test
            .ancestors()
            .skip(1)
            .find_map(|node| node.attribute((roxmltree::NS_XML_URI, "base")))
            .unwrap();
        let path = |name| Some(base.replace("namespaces/misc", "misc") + test.attribute(name)?);
        let id = test.attribute("ID").unwrap().into();
        cases.push(Case { id, kind: kind.into(), file: path("URI").unwrap(), output: path("OUTPUT") });
    }
    cases
}

#[test]
#[ignore = "needs DTDSIM_DATA and xmllint"]
fn well_formed_documents_are_accepted_and_the_others_rejected() {
    let (suite, cases) = (data().join("xmlconf"), cases());
    let mut counts = BTreeMap::new();
    for Case { id, kind, file, output } in &cases {
        let run = run_in(&suite, &["tree", "--allow", ".", file], "");
        let is_rejected = kind == "not-wf" || id == EXCEPTION;
        assert_eq!(run.status, if is_rejected { 2 } else { 0 }, "{file}: {run:?}");
        *counts.entry(kind.as_str()).or_insert(0) += 1;
        if let Some(output) = output.as_ref().filter(|_| !is_rejected) {
            assert_eq!(run.stdout, canonical_tree(&suite.join(output)), "{output}");
            *counts.entry("with output").or_insert(0) += 1;
        }
    }
    assert_eq!(
        Vec::from_iter(counts),
        [("invalid", 229), ("not-wf", 993), ("valid", 728), ("with output", 379)]
    );
}
