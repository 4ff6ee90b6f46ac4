use std::path::Path;

use super::{parse, patched, try_parse};
use crate::Alignment;
use crate::patch::{self, Fit};

fn patch_between(a: &str, b: &str) -> String {
    patch::write(&Alignment::new(&parse(a), &parse(b)).unwrap()).unwrap().0
}

/// The document after these operations, without its XML declaration, or else the error.
fn after(document: &str, operations: &str) -> String {
    let result = patched(document, &format!("<diff xmlns:y='urn:y'>{operations}</diff>"));
    result.map_or_else(|error| error.to_string(), |text| String::from_iter(text.lines().skip(1)))
}

#[test]
fn every_operation_of_the_standard_is_applied() {
    for (document, operations, result) in [
        ("<r><a/></r>", "<add sel='r'><b/></add><add sel='r' pos='prepend'>t</add>", "<r>t<a/><b/></r>"),
        (
            "<r>a<b/></r>",
            "<add sel='r/b' pos='before'>c</add><replace sel='r/text()'>d</replace>",
            "<r>d<b/></r>",
        ),
        ("<r/>", "<add sel='r' pos='after'> <!--c--> </add>", "<r/><!--c-->"),
        ("<r/>", "<add sel='r' type='@y:a'>1</add>", "<r xmlns:y=\"urn:y\" y:a=\"1\"/>"),
        ("<r xmlns:z='urn:y'/>", "<add sel='r'><y:a/></add>", "<r xmlns:z=\"urn:y\"><z:a/></r>"),
        ("<r xmlns='urn:y'/>", "<add sel='y:r'><a/></add>", "<r xmlns=\"urn:y\"><a xmlns=\"\"/></r>"),
        ("<r xmlns='urn:y'><a/></r>", "<remove xmlns='urn:y' sel='r/a'/>", "<r xmlns=\"urn:y\"/>"),
        ("<r/>", "<add sel='r' type='namespace::n'>urn:n</add>", "<r xmlns:n=\"urn:n\"/>"),
        ("<r xmlns:n='urn:n'/>", "<remove sel='r/namespace::n'/>", "<r/>"),
        (
            "<r xmlns:n='urn:n'><n:a/></r>",
            "<replace sel='r/namespace::n'>urn:y</replace><add sel='r/y:a'>t</add>",
            "<r xmlns:n=\"urn:y\"><n:a>t</n:a></r>",
        ),
        (
            "<r><a k='1'/><a k='2'/></r>",
            "<replace sel=\"*/a[@k='2']/@k\">3</replace>",
            "<r><a k=\"1\"/><a k=\"3\"/></r>",
        ),
        (
            "<r><a><n>x</n></a><a>y</a></r>",
            "<remove sel=\"r/a[n='x']\"/><replace sel=\"r/a[.='y']\"><b/></replace>",
            "<r><b/></r>",
        ),
        ("<r> <a/> <b/></r>", "<remove sel='/r/*[1]' ws='both'/>", "<r><b/></r>"),
        (
            "<r><?a?><?b?></r>",
            "<replace sel=\"r/processing-instruction('b')\"><?c?></replace>",
            "<r><?a?><?c?></r>",
        ),
    ] {
        assert_eq!(after(document, operations), result, "{operations}");
    }
}

#[test]
fn an_operation_that_does_not_fit_is_named() {
    for (operations, cause) in [
        ("<remove sel='r/b'/>", "r/b selects nothing"),
        ("<remove sel='r/a[0]'/>", "selects nothing"),
        ("<remove sel='r/a'/>", "r/a selects 2 nodes"),
        ("<remove sel='r'/>", "the root element cannot be removed"),
        ("<remove sel='r/a[1]' ws='after'/>", "white space that is not there"),
        ("<remove sel='r/namespace::n'/>", "n:k still uses the prefix"),
        ("<add sel='r' type='@k'>2</add>", "has @k already"),
        ("<add sel='r' pos='before'><b/></add>", "beside the root"),
        ("<replace sel='r/a[1]'>text</replace>", "one node, of the kind"),
        ("<remove sel='r//a'/>", "at `/a`"),
        ("<move sel='r'/>", "move is no operation"),
    ] {
        let message = after("<r k='1' xmlns:n='urn:n'><a/><a n:k=''/></r>", operations);
        assert!(message.starts_with("patch:1: ") && message.contains(cause), "{operations}: {message}");
    }
}

#[test]
fn a_patch_fits_its_own_document_however_that_is_indented() {
    let (a, b) = ("<r>\n <a>1</a>\n <b>2</b>\n</r>", "<r>\n <b>3</b>\n <c/>\n</r>");
    let patch = patch_between(a, b);
    assert!(patched(a, &patch).unwrap().ends_with(&format!("{b}\n")));
    assert!(patched("<r><a>1</a><b>2</b></r>", &patch).is_ok());
    assert!(patched(b, &patch).unwrap_err().cause().contains("applied already"));

    let other = "<r><a>1</a><b>2</b><d/></r>";
    assert!(patched(other, &patch).unwrap_err().cause().contains("another document"));
    let forced = patch::apply(&parse(other), &parse(&patch), Path::new("patch"), Fit::Selectors, try_parse);
    assert!(forced.unwrap().ends_with("<b>3</b>\n <c/><d/></r>\n"));
}

#[test]
fn the_doctype_unread_entities_and_new_prefixes_come_through() {
    let b =
        "<!DOCTYPE r SYSTEM 'missing.dtd'>\n<r xmlns:t=\"urn:t\" type=\"t:x&y;\">a&mdash;b<u:nbound/></r>\n";
    assert!(patched("<r>a</r>", &patch_between("<r>a</r>", b)).unwrap().ends_with(b));
}

#[test]
fn the_first_format_of_patches_still_applies() {
    let patch = include_str!("first-format.xml");
    assert!(
        patched("<r><a k='1'>x</a><!--c--></r>", patch).unwrap().ends_with("<r><a k=\"2\">y</a><b/></r>\n")
    );
}
