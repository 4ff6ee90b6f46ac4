//! Loading schemas, and `dtdsim schema FILE`.

use crate::common::Folder;

const XMLNS: &str = "xmlns='http://relaxng.org/ns/structure/1.0'";

fn lines(table: &str) -> Vec<String> {
    table.lines().skip(1).map(|line| line.replace('\t', " | ")).collect()
}

#[test]
fn a_dtd_and_its_grammar_show_the_same_automata() {
    let folder = Folder::with(&[
        ("s.dtd", "<!ELEMENT r (a, b, a*)> <!ELEMENT a (#PCDATA | b)*> <!ELEMENT b EMPTY>"),
        ("s.rnc", "start = element r { a, b, a* }  a = element a { mixed { b* } }  b = element b { empty }"),
        ("by-dtd.xml", "<!DOCTYPE r SYSTEM 's.dtd'><r/>"),
        ("by-instruction.xml", "<?xml-model href='s.rnc'?><r/>"),
    ]);
    folder.write("dtd-without-extension", format!("<!-- a comment -->{}", folder.read("s.dtd")));
    folder.write("compact-without-extension", folder.read("s.rnc"));
    let expected = [
        "a | a | (any) | b | yes | yes",
        "b | b | (start) |  | yes | no",
        "r | r | (start) | a | no | no",
        "r | r | a | b | no | no",
        "r | r | b a#2 | a#2 | yes | no",
    ];
    for file in
        "s.dtd s.rnc by-dtd.xml by-instruction.xml dtd-without-extension compact-without-extension".split(' ')
    {
        assert_eq!(lines(&folder.dtdsim(&format!("schema {file}")).ok()), expected, "{file}");
    }
    folder.dtdsim("schema s.dtd --element R").says(2, "no element is called R; the nearest is r");
}

#[test]
fn states_of_one_tag_are_named_and_interleave_has_a_state_for_each_position() {
    let schema =
        "start = element r { (long, element n { empty }) & element x { text } }  long = element n { text }";
    let expected = [
        "r | r | (start) | n[long] x | no | no",
        "r | r | n[long] | n[start] x | no | no",
        "r | r | n[start] | x | yes | no",
        "r | r | x | n[long] n[start] | yes | no",
    ];
    assert_eq!(lines(&Folder::with(&[("s.rnc", schema)]).dtdsim("schema s.rnc --element r").ok()), expected);
}

#[test]
fn dot_has_an_edge_for_each_step_and_quotes_its_labels() {
    let folder = Folder::with(&[("s.rnc", "namespace q = 'a\"b\\' element r { element q:* { empty }+ }")]);
    let dot = folder.dtdsim("schema s.rnc --element r --format dot").ok();
    let edges: Vec<_> = dot.lines().filter(|line| line.contains("->")).map(str::trim).collect();
    assert_eq!(
        edges,
        ["s0 -> s0_0;", r#"s0_0 -> s0_1 [label="{a\"b\\}*"];"#, r#"s0_1 -> s0_1 [label="{a\"b\\}*"];"#]
    );
    assert!(dot.contains("s0_1 [shape=doublecircle]") && !dot.contains("s0_0 [shape=doublecircle]"), "{dot}");
}

#[test]
fn files_of_both_syntaxes_include_each_other() {
    let base = format!(
        "<grammar {XMLNS}><start><element name='r'><ref name='inside'/></element></start>
         <define name='inside'><element name='old'><empty/></element></define></grammar>"
    );
    let folder = Folder::with(&[
        (
            "main.rnc",
            "include 'parts/base.rng' { inside = external 'parts/new.rnc' }  inside |= element more { empty }",
        ),
        ("parts/base.rng", &base),
        ("parts/new.rnc", "element new { grammar { start = parent inside? } }"),
    ]);
    let table = folder.dtdsim("schema main.rnc --element new").ok();
    assert_eq!(
        lines(&table),
        ["new | new | (start) | new more | yes | no", "new | new | new more |  | yes | no"]
    );
    folder.write("parts/new.rnc", "\n  external '../main.rnc'");
    folder.dtdsim("schema main.rnc").says(2, "parts/new.rnc:2:3: '../main.rnc' includes itself");
}

#[test]
fn what_is_no_usable_schema_is_named() {
    let folder = Folder::with(&[
        ("bad.rng", &format!("<element name='a' {XMLNS}>\n  <ref name='b'/>\n</element>")),
        ("d.xml", "<a/>"),
    ]);
    folder.dtdsim("schema bad.rng").says(2, "bad.rng:2:3: 'b' is not defined");
    folder.dtdsim("schema d.xml").says(2, "d.xml: this document names no schema");
}
