//! OASIS catalogs.

use crate::common::Folder;

fn catalog(entries: &str) -> String {
    format!("<catalog xmlns='urn:oasis:names:tc:entity:xmlns:xml:catalog'>{entries}</catalog>")
}

/// Which of the DTDs `right` and `wrong` a catalog with these entries leads to.
fn chosen(entries: &str, others: &[(&str, &str)]) -> String {
    let folder = Folder::with(&[
        ("c/doc.xml", "<!DOCTYPE a PUBLIC '-//X//DTD \n A//EN' 'http://example.org/1/right.dtd'><a>&e;</a>"),
        ("s/d/right.dtd", "<!ENTITY e '<right/>'>"),
        ("s/d/wrong.dtd", "<!ENTITY e '<wrong/>'>"),
        ("s/main.xml", &catalog(entries)),
    ]);
    others.iter().for_each(|(name, entries)| folder.write(name, catalog(entries)));
    folder.dtdsim("tree c --catalog s/main.xml").ok().trim().into()
}

const PUBLIC: &str = "<public publicId='-//X//DTD A//EN' uri='d/right.dtd'/>";
const WRONG_PUBLIC: &str = "<public publicId='-//X//DTD A//EN' uri='d/wrong.dtd'/>";

#[test]
fn each_kind_of_entry_resolves_in_order_of_precedence() {
    for entries in [
        PUBLIC.into(),
        format!("{WRONG_PUBLIC}<system systemId='http://example.org/1/right.dtd' uri='d/right.dtd'/>"),
        format!("{WRONG_PUBLIC}<systemSuffix systemIdSuffix='/right.dtd' uri='d/right.dtd'/>"),
        "<rewriteSystem systemIdStartString='http://example.org/' rewritePrefix='elsewhere/'/>
         <rewriteSystem systemIdStartString='http://example.org/1/' rewritePrefix='d/'/>"
            .into(),
        "<group xml:base='d/'><public publicId='-//X//DTD A//EN' uri='right.dtd'/></group>".into(),
        format!("<group prefer='system'>{WRONG_PUBLIC}</group>{PUBLIC}"),
    ] {
        assert_eq!(chosen(&entries, &[]), "{a{right}}", "{entries}");
    }
}

#[test]
fn next_catalogs_are_searched_depth_first_and_may_loop() {
    let main =
        "<nextCatalog catalog='absent.xml'/><nextCatalog catalog='1.xml'/><nextCatalog catalog='3.xml'/>";
    let first = "<nextCatalog catalog='../s/main.xml'/><nextCatalog catalog='2.xml'/>";
    assert_eq!(
        chosen(main, &[("s/1.xml", first), ("s/2.xml", PUBLIC), ("s/3.xml", WRONG_PUBLIC)]),
        "{a{right}}"
    );
}

#[test]
fn the_longest_delegate_is_asked_first_and_nothing_after_the_delegates() {
    let main = "<delegatePublic publicIdStartString='-//X' catalog='1.xml'/>
                <delegatePublic publicIdStartString='-//X//DTD' catalog='2.xml'/><nextCatalog catalog='3.xml'/>";
    assert_eq!(chosen(main, &[("s/1.xml", WRONG_PUBLIC), ("s/2.xml", PUBLIC)]), "{a{right}}");
    assert_eq!(chosen(main, &[("s/3.xml", WRONG_PUBLIC)]), "{a}");
}

#[test]
fn a_bad_catalog_is_an_error_with_its_place() {
    let folder = Folder::with(&[("doc.xml", "<a/>"), ("bad.xml", "<catalog>\n<public</catalog>")]);
    folder.dtdsim("tree doc.xml --catalog bad.xml").says(2, "bad.xml:2:");
    folder.dtdsim("tree doc.xml --catalog doc.xml").says(2, "no OASIS catalog");
}

#[test]
fn a_base_may_end_in_a_dot_and_a_catalog_may_have_parameter_entities() {
    let document = "<!DOCTYPE a PUBLIC 'A' 'http://example.org/a.dtd'><a>&e;</a>";
    for catalog in [
        "<catalog><group xml:base='..'><public publicId='A' uri='dtds/a.dtd'/></group></catalog>",
        "<!DOCTYPE catalog [<!-- 5% --><!ENTITY % p '<!ENTITY d \"../dtds\">'>%p;<!ENTITY % x SYSTEM 'x'>%x;]>\
        <catalog><public publicId='A' uri='&d;/a%2Edtd'/></catalog>",
    ] {
        let folder =
            Folder::with(&[("doc.xml", document), ("c/cat", catalog), ("dtds/a.dtd", "<!ENTITY e '<b/>'>")]);
        assert_eq!(folder.dtdsim("tree doc.xml --catalog c/cat").ok(), "{a{b}}\n", "{catalog}");
    }
}
