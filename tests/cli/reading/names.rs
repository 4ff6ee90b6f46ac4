//! Which files are documents, what trees are called, and what their labels mean.

use super::tree_of;
use crate::common::Folder;

#[test]
fn every_name_of_a_tree_is_an_input() {
    let folder = Folder::with(&[
        ("m.xml", "<m><d><a/></d><x/><d><b/></d></m>"),
        ("t.txt", "{a}\n\n{b}\n"),
        ("p.tsv", "{c}\t{d}\n"),
    ]);
    let named = folder.dtdsim("tree --names --root d m.xml t.txt").ok();
    assert_eq!(named, "m.xml#1\t{d{a}}\nm.xml#2\t{d{b}}\nt.txt:1\t{a}\nt.txt:3\t{b}\n");
    assert_eq!(folder.dtdsim("tree --names --root d m.xml#1 m.xml#2 t.txt:1 t.txt:3").ok(), named);
    assert_eq!(folder.dtdsim("ted --pairs p.tsv").ok(), folder.dtdsim("ted p.tsv:1:1 p.tsv:1:2").ok());
    assert_eq!(
        folder.dtdsim("matrix --root d m.xml#1 m.xml#2 --layout long").ok(),
        "a\tb\tcosine\nm.xml#1\tm.xml#2\t0\n"
    );
    folder.dtdsim("tree --root d m.xml#3").says(2, "there is no tree 3");
    folder.dtdsim("tree t.txt:2").says(2, "t.txt:2: there is no such tree");
}

#[test]
fn a_text_is_no_tag_and_one_attribute_is_not_two() {
    let folder = Folder::with(&[
        ("a.xml", "<p>note</p>"),
        ("b.xml", "<p><note/></p>"),
        ("c.xml", "<r a='1' b='2'/>"),
        ("d.xml", "<r a='1][b=2'/>"),
        ("p.tsv", "a.xml\tb.xml"),
    ]);
    for inputs in ["a.xml b.xml", "a.xml --against b.xml", "--pairs p.tsv", "c.xml d.xml --attr a,b"] {
        assert_eq!(folder.dtdsim(&format!("ted --text=content {inputs}")).rows()[1][2], "1", "{inputs}");
    }
    assert_eq!(folder.dtdsim("diff a.xml b.xml --text=content").status, 1);
    assert_eq!(folder.dtdsim("tree a.xml --text=content").ok(), "{p{note}}\n");
}

#[test]
fn json_is_never_taken_for_a_tree() {
    for (name, json) in [
        ("a.json", "{}"),
        ("a.txt", "{\"a\\\"\": 1}"),
        ("b", "{\n \"a\" : {\"b\": 2}}"),
        ("c", "[{\"a\": 1}]"),
    ] {
        Folder::with(&[(name, json)]).dtdsim(&format!("ted {name} {name}")).says(2, "this is JSON");
    }
    assert_eq!(Folder::with(&[("t", "{\"a\"{b}}")]).dtdsim("tree t").ok(), "{\"a\"{b}}\n");
}

#[test]
fn only_an_oasis_catalog_is_passed_over() {
    let oasis = "<catalog xmlns='urn:oasis:names:tc:entity:xmlns:xml:catalog'/>";
    let folder = Folder::with(&[
        ("c/dtd/catalog.xml", oasis),
        ("c/catalog.xml", "<catalog><seed/></catalog>"),
        ("c/x.POM", "<project/>"),
    ]);
    assert_eq!(folder.dtdsim("tree c").ok(), "{catalog{seed}}\n{project}\n");
    assert_eq!(folder.dtdsim("tree c/dtd/catalog.xml c/catalog.xml").ok(), "{catalog{seed}}\n");
}

#[test]
fn a_star_stays_within_one_folder() {
    let folder = Folder::with(&[("c/a/1.xml", "<one/>"), ("c/a/b/2.xml", "<two/>")]);
    assert_eq!(folder.dtdsim("tree c --glob a/*.xml").ok(), "{one}\n");
    for glob in ["a/**/*.xml", "*.xml"] {
        assert_eq!(folder.dtdsim(&format!("tree c --glob {glob}")).ok(), "{one}\n{two}\n");
    }
}

#[test]
fn encodings_go_by_iconv_s_labels_too() {
    let labelled = |label: &str, text: &[u8]| {
        tree_of(
            [format!("<?xml version='1.0' encoding='{label}'?><a>").as_bytes(), text, b"</a>"].concat(),
            "--text=content",
        )
    };
    let texts: [(&str, &[u8], &str); 6] = [
        ("cp932", b"\x82\xA0", "あ"),
        ("EUC_JP", b"\xA4\xA2", "あ"),
        ("Latin-9", b"\xA4", "€"),
        ("MacRoman", b"\x8E", "é"),
        ("IBM850", b"x\x82\x82y", "xééy"),
        ("US-ASCII", b"x&#233;", "xé"),
    ];
    for (label, bytes, text) in texts {
        assert_eq!(labelled(label, bytes).ok(), format!("{{a{{{text}}}}}\n"), "{label}");
    }
    labelled("US-ASCII", "é".as_bytes()).says(2, "not US-ASCII");
}

#[test]
fn only_xml_1_1_may_refer_to_control_characters() {
    let with = |version, reference| {
        tree_of(format!("<?xml version='{version}'?><a b='{reference}'>{reference}</a>"), "")
    };
    assert_eq!(with("1.1", "&#x1B;").ok(), "{a}\n");
    with("1.0", "&#x1B;").says(2, "not a character");
    with("1.1", "&#0;").says(2, "not a character");
}

#[test]
fn elements_are_renamed_by_pairs_tables_and_models() {
    let folder = Folder::with(&[]);
    folder.write("d.xml", "<p><hi/><seg/></p>");
    folder.write("names.csv", "new;old\nemph;hi\nhi;seg\n");
    for option in ["hi=emph,seg=hi", "names.csv"] {
        assert_eq!(folder.dtdsim(&format!("tree d.xml --rename {option}")).ok(), "{p{emph}{hi}}\n");
    }
    folder.dtdsim("tree d.xml --rename hi=a --rename hi=b").says(2, "two new names");
    folder.write(
        "pairs.tsv",
        "{p{hi}{q}}\t{p{emph}{q}}\n{p{hi}}\t{p{emph}}\n{p{q}{hi}{hi}}\t{p{q}{emph}{emph}}\n",
    );
    folder.write("m.tsv", folder.dtdsim("train-ed --pairs pairs.tsv -o m.model").ok());
    for model in ["m.model", "m.tsv"] {
        assert_eq!(folder.dtdsim(&format!("tree d.xml --rename {model}")).ok(), "{p{emph}{seg}}\n");
    }
}
