//! The validity constraints of XML 1.0.

use super::{assert_faults, rows};
use crate::common::Folder;

/// Checks the faults of a document with an internal DTD. Any but a warning gives exit status 1.
#[track_caller]
fn check(dtd: &str, root: &str, expected: &[&str]) {
    let folder = Folder::with(&[("d.xml", &format!("<!DOCTYPE r [{dtd}]>{root}"))]);
    let status = expected.iter().any(|fault| !fault.starts_with("warning"));
    assert_faults(&folder, "d.xml", status.into(), expected);
}

#[test]
fn attributes_are_judged_by_their_declarations() {
    let dtd = "<!ELEMENT r ANY> <!NOTATION png SYSTEM 'png'> <!ENTITY fig SYSTEM 'f.png' NDATA png> <!ENTITY word 'w'>
        <!ATTLIST r kind (oven-note|serving) #REQUIRED v CDATA #FIXED '1' t NMTOKENS #IMPLIED
                    e ENTITIES #IMPLIED n NOTATION (png) #IMPLIED>";
    check(dtd, "<r kind=' serving ' v='1' t=' a  1 ' e='fig fig' n='png'/>", &[]);
    for (attributes, fault) in [
        ("", "missing-attribute: in r: missing @kind"),
        (
            "knid='serving'",
            "unexpected-attribute: in r: found @knid, allowed @e, @kind, @n, @t or @v; the nearest is @kind",
        ),
        (
            "kind='OVEN-note'",
            r#"attribute-value: in r: found @kind="OVEN-note", allowed "oven-note" or "serving"; the nearest is "oven-note""#,
        ),
        (
            "kind='serving' v=' 1'",
            r#"attribute-value: in r: found @v=" 1", allowed only the fixed value "1""#,
        ),
        ("kind='serving' t=''", "attribute-value"),
        ("kind='serving' t='a&#9;b'", "attribute-value"),
        ("kind='serving' n='gif'", "attribute-value"),
        ("kind='serving' e='fig word'", r#"unknown-entity: in r: @e names "word""#),
        ("kind='serving' xmlns='urn:a'", "unexpected-attribute: in r: found @xmlns"),
    ] {
        check(dtd, &format!("<r {attributes}/>"), &[&format!("invalid {fault}")]);
    }
}

#[test]
fn ids_are_unique_and_references_resolve() {
    let dtd = "<!ELEMENT r ANY> <!ATTLIST r id ID #IMPLIED to IDREFS #IMPLIED>";
    check(dtd, "<r to='b a' id='a'><r id='b' to='a'/></r>", &[]);
    check(
        dtd,
        "<r id='a'>\n<r id=' a'/></r>",
        &[r#"invalid duplicate-id: in r: the ID "a" is used twice, first on line 1"#],
    );
    check(dtd, "<r id='a' to='a b'/>", &[r#"invalid unknown-id: in r: @to refers to the ID "b""#]);
    check(dtd, "<r id='1'/>", &["invalid attribute-value"]);
    check(dtd, "<r to='a'><rr id='a'/></r>", &["invalid undeclared-element: the element rr is not declared"]);
    check("<!ELEMENT r ANY> <!ATTLIST r to IDREF 'a'>", "<r/>", &["invalid unknown-id"]);
}

#[test]
fn empty_means_nothing_and_only_plain_space_may_stand_between_children() {
    let dtd = "<!ELEMENT r (b)> <!ELEMENT b EMPTY> <!ENTITY none ''> <!ENTITY space '&#32;'>";
    check(dtd, "<r> <!--x--> &space; <?p?> <b></b></r>", &[]);
    for inside in ["<!--x-->", "<?p?>", " ", "&none;", "<![CDATA[]]>"] {
        check(dtd, &format!("<r><b>{inside}</b></r>"), &["invalid unexpected-text: in b"]);
    }
    for before in ["&#32;", "<![CDATA[ ]]>", "one &amp; two"] {
        check(dtd, &format!("<r>{before}<b/></r>"), &["invalid unexpected-text: in r"]);
    }
    check(dtd, "<b/>", &["invalid root-name: in b: the root is b, but the DOCTYPE names r"]);
}

#[test]
fn a_dtd_that_breaks_a_constraint_makes_its_documents_invalid() {
    for (declarations, rule) in [
        ("<!ELEMENT r EMPTY>", "duplicate-declaration"),
        ("<!NOTATION n SYSTEM 'n'><!NOTATION n SYSTEM 'n'>", "duplicate-declaration"),
        ("<!ELEMENT p (#PCDATA|r|r)*>", "duplicate-name"),
        ("<!ATTLIST r a (x|x) #IMPLIED>", "duplicate-name"),
        ("<!ATTLIST r a ID #IMPLIED b ID #IMPLIED>", "multiple-ids"),
        ("<!ATTLIST p a ID 'x'>", "id-default"),
        ("<!ATTLIST p a (x|y) 'z'>", "attribute-default"),
        ("<!ENTITY e SYSTEM 'e' NDATA n>", "undeclared-notation"),
        ("<!ATTLIST r a NOTATION (n) #IMPLIED>", "undeclared-notation"),
        (
            "<!NOTATION n SYSTEM 'n'><!ATTLIST r a NOTATION (n) #IMPLIED b NOTATION (n) #IMPLIED>",
            "multiple-notations",
        ),
        (
            "<!NOTATION n SYSTEM 'n'><!ELEMENT p EMPTY><!ATTLIST p a NOTATION (n) #IMPLIED>",
            "notation-on-empty",
        ),
        ("%nowhere;", "undeclared-entity"),
    ] {
        check(&format!("<!ELEMENT r ANY>{declarations}"), "<r/>", &[&format!("invalid {rule}")]);
    }
    check(
        "<!ELEMENT r ANY><!ATTLIST r a ID #IMPLIED a ID #IMPLIED b CDATA #IMPLIED b ID #IMPLIED>",
        "<r/>",
        &[],
    );
    let folder = Folder::with(&[
        ("s.dtd", "<!ENTITY % open '(r'> <!ELEMENT r %open;)?>"),
        ("d.xml", "<!DOCTYPE r SYSTEM 's.dtd'><r/>"),
    ]);
    assert_faults(&folder, "d.xml", 1, &["invalid entity-nesting"]);
    assert_faults(&folder, "d.xml --schema s.dtd", 0, &["warning entity-nesting"]);
}

#[test]
fn a_fault_in_a_shared_doctype_is_placed_in_each_document() {
    let document = "<!DOCTYPE r [<!ELEMENT r ANY>\n<!ELEMENT r ANY>]><r/>";
    let folder = Folder::with(&[("a.xml", document), ("b.xml", &format!("\n\n{document}"))]);
    let rows = rows(&folder.dtdsim("audit a.xml b.xml --format json"));
    let places = Vec::from_iter(rows[..2].iter().map(|row| format!("{} {}", row["file"], row["line"])));
    assert_eq!(places, [r#""a.xml" 2"#, r#""b.xml" 4"#]);
}

#[test]
fn a_model_that_is_not_deterministic_is_a_warning() {
    let children = "<!ELEMENT a EMPTY><!ELEMENT b EMPTY>";
    check(
        &format!("<!ELEMENT r (a?, b?, a?)>{children}"),
        "<r><a/></r>",
        &["warning nondeterministic-model: the content model of r"],
    );
    check(&format!("<!ELEMENT r (a, b, a?)>{children}"), "<r><a/><b/></r>", &[]);
}

#[test]
fn a_standalone_document_may_not_rely_on_outside_declarations() {
    let dtd = "<!ELEMENT r (r*)> <!ATTLIST r t NMTOKEN 'x'>";
    for (root, faults) in
        [("<r t='y'/>", 0), ("<r/>", 1), ("<r t=' y'/>", 1), ("<r t='y'> <r t='y'/> </r>", 1)]
    {
        let document =
            |doctype: &str| format!("<?xml version='1.0' standalone='yes'?><!DOCTYPE r {doctype}>{root}");
        let folder = Folder::with(&[
            ("s.dtd", dtd),
            ("out.xml", &document("SYSTEM 's.dtd'")),
            ("in.xml", &document(&format!("[{dtd}]"))),
        ]);
        assert_faults(&folder, "out.xml", faults as i32, &["invalid standalone"][..faults]);
        assert_faults(&folder, "in.xml", 0, &[]);
    }
}

#[test]
fn each_slip_in_a_parent_is_one_row_under_either_language() {
    let names = ["head", "list", "p", "tail"];
    let folder = Folder::with(&[
        (
            "s.dtd",
            &format!(
                "<!ELEMENT r (head, list, p+, tail)>{}",
                names.map(|name| format!("<!ELEMENT {name} EMPTY>")).concat()
            ),
        ),
        (
            "s.rnc",
            "element r { element head { empty }, element list { empty }, element p { empty }+, element tail { empty } }",
        ),
    ]);
    for (children, expected) in [
        ("list p tail", &["invalid unexpected-element: in r: found list, allowed head"][..]),
        ("haed list p tail", &["invalid undeclared-element: in r: found haed, allowed head"]),
        ("list head p tail", &["invalid unexpected-element: in r: found list"]),
        ("head head list p tail", &["invalid unexpected-element: in r: found head"]),
        (
            "head list p tial",
            &["invalid undeclared-element: in r: found tial, allowed p or tail; the nearest is tail"],
        ),
        ("head list tail p", &["invalid unexpected-element: in r: found tail"]),
        (
            "head list p x p y p tail",
            &["invalid undeclared-element: in r: found x", "invalid undeclared-element: in r: found y"],
        ),
        (
            "head x list p",
            &[
                "invalid missing-content: in r: found its end, allowed p or tail",
                "invalid undeclared-element",
            ],
        ),
    ] {
        folder.write(
            "d.xml",
            format!("<r>{}</r>", String::from_iter(children.split(' ').map(|name| format!("\n<{name}/>")))),
        );
        assert_faults(&folder, "d.xml --schema s.dtd", 1, expected);
        assert_faults(&folder, "d.xml --schema s.rnc", 1, expected);
    }
}

#[test]
fn an_undeclared_prefix_is_reported_once_unless_a_missing_dtd_may_bind_it() {
    let root = "<r x:a='1'><r x:a='2'/></r>";
    let dtd = "<!ELEMENT r ANY><!ATTLIST r x:a CDATA #IMPLIED>";
    check("", root, &["invalid undeclared-prefix: in r: the prefix x is not declared"]);
    check(&format!("{dtd}<!ATTLIST r xmlns:x CDATA #IMPLIED>"), root, &["invalid undeclared-prefix"]);
    check(&format!("{dtd}<!ATTLIST r xmlns:x CDATA 'urn:x'>"), root, &[]);
    check(dtd, root, &["warning undeclared-prefix"]);
    let folder = Folder::with(&[("d.xml", &format!("<!DOCTYPE r SYSTEM 'gone.dtd'>{root}"))]);
    assert_faults(&folder, "d.xml", 1, &["unchecked missing-schema"]);
    assert_faults(&folder, "d.xml --schema none", 0, &[]);
}

#[test]
fn a_document_whose_dtd_lacks_a_module_does_not_pass() {
    check("<!ELEMENT r ANY><!ENTITY % more SYSTEM 'gone.mod'>%more;", "<r/>", &["unchecked missing-module"]);
}
