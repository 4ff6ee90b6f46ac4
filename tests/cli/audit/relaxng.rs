//! What RELAX NG asks beyond elements, and documents that name several schemas.

use super::assert_faults;
use crate::common::Folder;

const STRUCTURE: &str = "xmlns='http://relaxng.org/ns/structure/1.0'";

#[track_caller]
fn check(schema: &str, document: &str, expected: &[&str]) {
    let folder = Folder::with(&[("s.rnc", schema), ("d.xml", document)]);
    assert_faults(&folder, "d.xml --schema s.rnc", i32::from(!expected.is_empty()), expected);
}

#[test]
fn values_are_judged_exactly_and_messages_say_why() {
    for (pattern, good, bad, allowed) in [
        (
            "xsd:long { maxInclusive = '9007199254740992' }",
            "9007199254740992",
            "9007199254740993",
            "a value of at most 9007199254740992",
        ),
        (
            "xsd:date { maxInclusive = '1899-12-31' }",
            "1899-12-31",
            "1987-03-02",
            "a value of at most 1899-12-31",
        ),
        ("xsd:string { pattern = '\\w{1,255}' }", "word", "not one", "a value that matches \\w{1,255}"),
        ("xsd:string { pattern = 'a.' pattern = '.b' }", "ab", "ac", "a value that matches .b"),
        ("xsd:base64Binary", "QQ==", "A", "a value of type base64Binary"),
        ("xsd:duration 'P1D'", "PT24H", "P2D", r#""P1D""#),
        ("xsd:QName", "xml:a", "p:a", "a value of type QName whose prefix is declared"),
        ("xsd:token - 'x'", "y", "x", r#"a value of type token other than "x""#),
        (
            "list { ('a' | xsd:int)+ }",
            "a 1",
            "a b",
            r#"a list in which each word is a value of type int or "a""#,
        ),
        ("list { xsd:int, 'cm'? }", "1 cm", "cm 1", r#"a list of the form (int, "cm"?)"#),
    ] {
        let schema = format!("element r {{ attribute a {{ {pattern} }}, ({pattern}) }}");
        check(&schema, &format!("<r a='{good}'>{good}</r>"), &[]);
        let in_attribute = format!("invalid attribute-value: in r: found @a=\"{bad}\", allowed {allowed}");
        let in_text = format!("invalid text-value: in r: found \"{bad}\", allowed {allowed}");
        check(&schema, &format!("<r a='{bad}'>{bad}</r>"), &[&in_attribute, &in_text]);
    }
}

#[test]
fn ids_references_and_entities_are_followed() {
    let schema = "start = r r = element r { attribute id { xsd:ID }?, attribute to { xsd:IDREFS }?, attribute e { xsd:ENTITY }?, r* }";
    let doctype = "<!DOCTYPE r [<!NOTATION n SYSTEM 'n'><!ENTITY fig SYSTEM 'f' NDATA n>]>";
    check(schema, &format!("{doctype}<r to='a' e='fig'><r id=' a '/></r>"), &[]);
    check(schema, "<r id='a'><r id='a'/></r>", &["invalid duplicate-id"]);
    check(schema, "<r id='a' to='a b'/>", &["invalid unknown-id"]);
    check(schema, "<r e='fig'/>", &["invalid attribute-value"]);
}

#[test]
fn missing_attributes_are_told_from_a_choice_of_them() {
    let schema = "element r { attribute a { text }, (attribute b { text } | attribute c { text }) }";
    check(
        schema,
        "<r/>",
        &["invalid missing-attribute: in r: missing @a", "invalid missing-attribute: in r: missing @b or @c"],
    );
}

#[test]
fn a_long_list_of_allowed_names_is_cut_short() {
    let children = Vec::from_iter(('a'..='t').map(|name| format!("element {name} {{ empty }}"))).join("|");
    let allowed = "text, a, b, c, d, e, f, g, h, i, j, k, 9 other elements or its end";
    check(
        &format!("element root {{ (text|{children})* }}"),
        "<root><z/></root>",
        &[&format!("invalid undeclared-element: in root: found z, allowed {allowed}")],
    );
}

#[test]
fn every_schema_that_a_document_names_is_applied_or_named() {
    let models = ["a.rnc", "b.rnc", "rules.sch", "gone.rng", "bad.rnc"]
        .map(|href| format!("<?xml-model href='{href}'?>"));
    let folder = Folder::with(&[
        ("a.rnc", "element r { xsd:int }"),
        ("b.rnc", "element r { xsd:token { maxLength = '1' } }"),
        ("bad.rnc", "element r {"),
        ("d.xml", &format!("{}<!DOCTYPE r [<!ELEMENT r EMPTY>]><r>xy</r>", models.concat())),
    ]);
    let expected = [
        "invalid text-value: in r: found \"xy\", allowed a value of type int",
        "invalid text-value: in r: found \"xy\", allowed at most 1 character",
        "invalid unexpected-text",
        "unchecked unusable-schema: 1 document with the schema bad.rnc",
        "unchecked missing-schema: 1 document with the schema gone.rng",
        "unchecked unsupported-schema: 1 document with the schema rules.sch; it is in Schematron",
    ];
    assert_faults(&folder, "d.xml", 1, &expected);
}

#[test]
fn embedded_schematron_is_named_and_is_no_failure() {
    let namespace = "http://purl.oclc.org/dsdl/schematron";
    let folder = Folder::with(&[
        (
            "s.rng",
            &format!(
                "<element name='r' {STRUCTURE}><assert xmlns='{namespace}' test='@a'/><empty/></element>"
            ),
        ),
        ("s.rnc", &format!("namespace s = '{namespace}' [ s:assert [ test = '@a' ] ] element r {{ empty }}")),
        ("d.xml", "<r/>"),
    ]);
    assert_faults(&folder, "d.xml --schema s.rng", 0, &["unchecked embedded-schematron"]);
    assert_faults(&folder, "d.xml --schema s.rnc", 0, &["unchecked embedded-schematron"]);
}

#[test]
fn schemas_that_differ_only_in_their_datatype_library_are_kept_apart() {
    let schema = |library| {
        format!("<element name='r' {STRUCTURE}><data type='integer' datatypeLibrary='{library}'/></element>")
    };
    let folder = Folder::with(&[
        ("lax.rng", &schema("urn:example:types")),
        ("strict.rng", &schema("http://www.w3.org/2001/XMLSchema-datatypes")),
        ("lax.xml", "<?xml-model href='lax.rng'?><r>abc</r>"),
        ("strict.xml", "<?xml-model href='strict.rng'?><r>abc</r>"),
    ]);
    for files in ["lax.xml strict.xml", "strict.xml lax.xml"] {
        assert_faults(
            &folder,
            &format!("-j1 {files}"),
            1,
            &["invalid text-value", "unchecked datatype-library"],
        );
    }
}

#[test]
fn a_schema_may_use_entities_of_every_kind() {
    let folder = Folder::with(&[
        ("e.ent", "<!ENTITY ns 'http://relaxng.org/ns/structure/1.0'><!ENTITY b SYSTEM 'b.ent'>"),
        ("b.ent", "<element name='b'><empty/></element>"),
        (
            "s.rng",
            "<!DOCTYPE element [<!ENTITY % e SYSTEM 'e.ent'>%e;]><element name='a' xmlns='&ns;'>&b;</element>",
        ),
        ("good.xml", "<a><b/></a>"),
        ("bad.xml", "<a/>"),
    ]);
    assert_faults(&folder, "good.xml bad.xml --schema s.rng", 1, &["invalid missing-content"]);
}
