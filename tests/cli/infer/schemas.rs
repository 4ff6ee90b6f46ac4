//! What `infer` writes.

use std::collections::BTreeSet;

use super::samples::Grammar;
use super::{FORMATS, assert_has, corpus, refused};
use crate::common::Folder;

#[test]
fn every_document_is_valid_under_the_schema_of_its_corpus() {
    for seed in 0..40 {
        let mut grammar = Grammar::awkward(seed);
        let folder = corpus([1, 4, 30][seed as usize % 3], |_| grammar.document());
        for format in FORMATS {
            folder.dtdsim(&format!("infer docs -o s.{format}")).ok();
            assert_eq!(refused(&folder, &format!("s.{format}"), "docs"), BTreeSet::new(), "{seed} {format}");
        }
        folder.write("one.xsd", folder.dtdsim("infer docs --format xsd").ok());
        assert_eq!(refused(&folder, "one.xsd", "docs"), BTreeSet::new(), "{seed}");
    }
}

#[test]
fn a_small_dtd_comes_back_from_its_documents() {
    for seed in 0..12 {
        let mut grammar = Grammar::plain(seed);
        let folder = corpus(600, |_| grammar.document());
        folder.write("known.dtd", grammar.dtd());
        folder.dtdsim("infer docs -o found.dtd").ok();
        let differences = folder.dtdsim("schema known.dtd --against found.dtd").ok();
        assert_eq!(differences.lines().count(), 1, "{seed}: {differences}\n{}", grammar.dtd());
    }
}

fn orders(number: usize) -> String {
    let state = ["open", "paid"][number % 2];
    let note = ["", "<note>Leave it <b>next door</b>.</note>"][number % 3 / 2];
    let flags = ["<gift/><rush/>", "<rush/><gift/>", "<gift/>"][number % 3];
    format!(
        "<order id='o{number}' state='{state}'><buyer><name><given>G{number} x</given></name></buyer>\
         <item for='o{number}'><name>Item {number}</name><price>{number}.50</price></item>\
         <date>2001-02-{:02}</date><flags>{flags}</flags>{note}</order>",
        number + 1
    )
}

#[test]
fn it_finds_order_types_enumerations_ids_and_contexts() {
    let folder = corpus(12, orders);
    assert_has(
        &folder.dtdsim("infer docs").ok(),
        &[
            "# in 12 documents\norder = element order {\n  attribute id { xsd:ID },  # in 12 documents\n",
            "attribute state { \"open\" | \"paid\" }",
            "buyer, item, date, flags, note?",
            "attribute for { xsd:IDREF }",
            "element price { xsd:decimal }",
            "element date { xsd:date }",
            "element flags { gift & rush? }",
            "# in 4 documents\nnote = element note { (text | b)* }",
            "buyer.name = element name { given }",
            "item.name = element name { text }",
        ],
    );
    let dtd = folder.dtdsim("infer docs --format dtd").ok();
    assert_has(
        &dtd,
        &["<!ELEMENT name (#PCDATA | given)*>", "<!ATTLIST order state (open | paid) #REQUIRED>"],
    );
    assert_has(&folder.dtdsim("infer docs --format xsd").ok(), &["<xs:all>", "type=\"buyer.name\""]);
}

#[test]
fn each_format_refuses_a_misspelt_value_a_missing_child_and_a_wrong_order() {
    let folder = corpus(12, orders);
    let date = "<date>2001-02-01</date>";
    folder.write("new/misspelt.xml", orders(0).replace("open", "opne"));
    folder.write("new/missing.xml", orders(0).replace(date, ""));
    folder.write("new/order.xml", orders(0).replace(date, "").replace("<buyer>", &format!("{date}<buyer>")));
    folder.write("new/right.xml", orders(20));
    for format in FORMATS {
        folder.dtdsim(&format!("infer docs -o s.{format}")).ok();
        let refused = Vec::from_iter(refused(&folder, &format!("s.{format}"), "new"));
        assert_eq!(refused, ["new/missing.xml", "new/misspelt.xml", "new/order.xml"], "{format}");
    }
}

#[test]
fn rare_markup_is_left_out_and_its_documents_are_listed() {
    let slips = [("open", "opne"), ("<date>", "<odd/><date>"), (" state=", " x='1' state="), ("<gift/>", "")];
    let folder =
        corpus(20, |number| slips.get(number).map_or(orders(number), |(a, b)| orders(0).replace(a, b)));
    let spoilt = BTreeSet::from_iter((0..slips.len()).map(|number| format!("docs/{number:03}.xml")));
    for (format, threshold) in FORMATS.into_iter().zip(["2", "10%", "3", "2"]) {
        let run = folder.dtdsim(&format!("infer docs --min-documents {threshold} -o s.{format}"));
        let listed =
            run.stderr.lines().filter_map(|line| line.strip_prefix("note: left out: ")?.split(':').next());
        let refused = refused(&folder, &format!("s.{format}"), "docs");
        assert_eq!(BTreeSet::from_iter(listed.map(String::from)), refused, "{format}");
        // A DTD cannot ask for one child among several in any order.
        assert_eq!(spoilt.difference(&refused).count(), usize::from(format == "dtd"), "{format}");
        assert!(refused.is_subset(&spoilt), "{format}");
    }
    folder.dtdsim("infer docs --min-documents 21").says(2, "no root element is in 21 documents");
    folder.dtdsim("infer docs --min-documents many").says(2, "a share such as 5%");
}

#[test]
fn whatever_the_threshold_the_schema_can_be_used() {
    for seed in 0..20 {
        let mut grammar = Grammar::awkward(seed);
        let folder = corpus(20, |_| grammar.document());
        let format = FORMATS[seed as usize % 4];
        let run = folder.dtdsim(&format!("infer docs --min-documents {} -o s.{format}", 2 + seed % 7));
        let refused = refused(&folder, &format!("s.{format}"), "docs");
        assert_eq!(run.stderr.matches("left out: ").count(), refused.len(), "{seed}: {}", run.stderr);
    }
}

#[test]
fn an_xsd_has_a_file_for_each_namespace_and_replaces_no_other() {
    let folder = corpus(1, |_| "<a xmlns='urn:a' xmlns:b='urn:b' xml:lang='en'><b:c/></a>".into());
    folder.dtdsim("infer docs --format xsd").says(0, "checks only the main namespace");
    folder.write("s-b.xsd", "somebody's work");
    folder.dtdsim("infer docs -o s.xsd").says(2, "s-b.xsd: the schema needs a file of this name");
    assert_eq!(folder.read("s-b.xsd"), "somebody's work");
    for _ in 0..2 {
        folder.dtdsim("infer docs -o t.xsd").says(0, "needs the 2 further files");
    }
    assert_has(&folder.read("t.xsd"), &["schemaLocation=\"t-b.xsd\"", "ref=\"xml:lang\"", "ref=\"b:c\""]);
}

#[test]
fn an_xsd_allows_for_named_types_and_nil() {
    let folder = corpus(1, |_| {
        "<a xmlns:i='http://www.w3.org/2001/XMLSchema-instance' xmlns:t='urn:t' xmlns:s='http://www.w3.org/2001/XMLSchema'>\
         <b i:type='t:x'><c/></b><b i:type='a'/><b i:type='s:int'>1</b><d i:nil='true'/><d>2</d></a>"
            .into()
    });
    folder.dtdsim("infer docs -o s.xsd").ok();
    assert_eq!(refused(&folder, "s.xsd", "docs"), BTreeSet::new());
    folder.dtdsim("infer docs --format xsd").says(2, "needs several files");
}

#[test]
fn a_dtd_keeps_defaults_and_character_entities() {
    let subset =
        "<!ATTLIST a kind CDATA 'plain' key ID #IMPLIED><!ENTITY dash '&#x2014;'><!ENTITY unused 'x'>";
    let folder = corpus(1, |_| format!("<!DOCTYPE a [{subset}]><a key='k'>&dash;</a>"));
    let dtd = folder.dtdsim("infer docs --format dtd").ok();
    assert_has(&dtd, &["<!ENTITY dash \"&#x2014;\">", "kind CDATA \"plain\">", "key ID #REQUIRED>"]);
    assert!(!dtd.contains("unused"));
}

#[test]
fn a_dtd_allows_the_white_space_of_a_standalone_document() {
    let folder = corpus(1, |_| "<?xml version='1.0' standalone='yes'?><a><b><c/></b> </a>".into());
    let run = folder.dtdsim("infer docs --format dtd");
    assert_has(&run.says(0, "the children of 1 element").stdout, &["a (#PCDATA | b)*>", "b (c)>"]);
    assert_has(&folder.dtdsim("infer docs").ok(), &["element a { b }"]);
}

#[test]
fn records_are_documents_and_a_broken_file_adds_nothing() {
    let folder = Folder::with(&[
        ("docs/dump.xml", "<dump><r><a/><x><y/></x></r><r><a/></r><r><w><a/></w></r></dump>"),
        ("docs/broken.xml", "<dump><r><b/></r><r><c/></dump>"),
    ]);
    let run = folder.dtdsim("infer docs --root r --ignore x --unwrap w");
    assert_has(
        &run.says(1, "broken.xml").stdout,
        &["from 3 documents", "start = r\n", "r = element r { a }"],
    );
}

#[test]
fn depth_and_width_cost_no_stack() {
    let (deep, wide) = (100_000, 3000);
    let chain = String::from_iter(
        (0..wide).map(|at| format!("<c{at}>")).chain((0..wide).rev().map(|at| format!("</c{at}>"))),
    );
    let row = |width: usize| String::from_iter((0..width).map(|at| format!("<w{at}/>")));
    let text = format!(
        "<r><s>{}</s><t>{}</t>{chain}{}{}</r>",
        row(900),
        row(wide),
        "<d>".repeat(deep),
        "</d>".repeat(deep)
    );
    assert_has(
        &corpus(1, |_| text.clone()).dtdsim("infer docs").ok(),
        &["w898, w899", "d = element d { d? }"],
    );
}
