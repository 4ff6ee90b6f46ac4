//! `dtdsim schema A --against B`.

use crate::common::Folder;

fn compared(old: (&str, &str), new: (&str, &str)) -> Vec<String> {
    let table = Folder::with(&[old, new]).dtdsim(&format!("schema {} --against {}", old.0, new.0)).ok();
    table.lines().skip(1).map(|line| line.replace('\t', " ").trim_end().into()).collect()
}

#[test]
fn either_language_compares_with_either() {
    let old_dtd = (
        "old",
        "<!ELEMENT r (a, b?, gone*)> <!ELEMENT a (#PCDATA)> <!ELEMENT b (a, a*)> <!ELEMENT gone EMPTY>",
    );
    let new_dtd = ("new", "<!ELEMENT r (a+, b)> <!ELEMENT a EMPTY> <!ELEMENT b (a+)> <!ELEMENT fresh (a)>");
    let old_grammar = (
        "old",
        "start = element r { a, element b { a, a* }?, element gone { empty }* }  a = element a { token }",
    );
    let new_grammar =
        ("new", "start = element r { a+, element b { a+ } } | element fresh { a }  a = element a { empty }");
    let expected = [
        "a changed old #text",
        "fresh added new",
        "gone removed old",
        "r changed old a",
        "r changed new a a b",
    ];
    for old in [old_dtd, old_grammar] {
        for new in [new_dtd, new_grammar] {
            assert_eq!(compared(old, new), expected, "{old:?} {new:?}");
        }
    }
    assert_eq!(compared(old_dtd, ("same", old_grammar.1)), [""; 0]);
}

#[test]
fn wildcards_and_namespaces_count() {
    let old = ("old", "start = element r { a? }  a = element a { empty }");
    let new = ("new", "namespace n = 'urn:n'  element n:r { element * - n:* { empty } }");
    let expected = [
        "* added new",
        "a removed old",
        "r namespace old {}r",
        "r changed old (empty)",
        "r namespace new {urn:n}r",
        "r changed new *",
    ];
    assert_eq!(compared(old, new), expected);
    let declared = ("dtd", "<!ELEMENT r (a)> <!ELEMENT a EMPTY>");
    assert_eq!(compared(declared, new), ["* added new", "a removed dtd", "r changed new *"]);
}

#[test]
fn wide_interleaves_are_compared_without_trying_every_order() {
    let record = |repeat: &str, last: &str| {
        let fields: String =
            (10..60).map(|number| format!("element e{number} {{ empty }}{repeat} & ")).collect();
        format!("element r {{ ({fields} element z {{ empty }}{last}), element end {{ empty }}? }}")
    };
    assert_eq!(compared(("old", &record("?", "?")), ("new", &record("?", "*"))), ["r changed new z z"]);
    let all: Vec<_> = (10..60).map(|number| format!("e{number}")).collect();
    assert_eq!(
        compared(("old", &record("", "")), ("new", &record("", "?"))),
        [format!("r changed new {}", all.join(" "))]
    );
}

#[test]
fn attributes_are_compared_in_either_language() {
    let dtd = |attributes| format!("<!ELEMENT day EMPTY> <!ATTLIST day {attributes}>");
    let old_dtd = dtd("wind (calm|gale) #IMPLIED by CDATA #IMPLIED n CDATA #REQUIRED xml:id ID #IMPLIED");
    let new_dtd = dtd("wind (calm) #IMPLIED date CDATA #REQUIRED n NMTOKEN #IMPLIED xml:id ID #IMPLIED");
    let old_grammar = "element day { attribute wind { 'calm' | 'gale' }?, attribute by { string }?, attribute n { text }, attribute xml:id { xsd:ID }? }";
    let new_grammar = "element day { (attribute wind { 'calm' } | attribute n { xsd:NMTOKEN })?, attribute date { text }, attribute xml:id { xsd:ID }? }";
    let expected = [
        "day attribute removed old @by",
        "day attribute added new @date (required)",
        "day attribute required old @n",
        "day attribute type old @n: text",
        "day attribute value old @wind=gale",
    ];
    for old in [&old_dtd, old_grammar] {
        for new in [&new_dtd, new_grammar] {
            assert_eq!(compared(("old", old), ("new", new)), expected, "{old} {new}");
        }
    }
    let with_default = dtd("a CDATA 'x' xmlns CDATA #IMPLIED");
    assert_eq!(compared(("old", &with_default), ("new", "element day { attribute a { text }? }")), [""; 0]);
    let expected = ["day attribute default old @a=x", "day attribute removed old @xmlns"];
    assert_eq!(compared(("old", &with_default), ("new", &dtd("a CDATA #IMPLIED"))), expected);
}
