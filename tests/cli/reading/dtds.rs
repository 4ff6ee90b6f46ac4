//! Finding and parsing DTDs.

use super::tree_of;
use crate::common::Folder;

const DOCUMENT: &str = "<!DOCTYPE a SYSTEM 'a.dtd'><a>&e;</a>";

#[test]
fn the_internal_subset_changes_what_the_external_one_means() {
    let dtd =
        "<!ENTITY % draft 'IGNORE'> <![ %draft; [ <!ENTITY e '<draft/>'> <![IGNORE[ <![ junk ]]> ]]> ]]>
               <!ENTITY % name 'final'> <!ENTITY e '<%name;/>'>";
    let with = |subset: &str| format!("<!DOCTYPE a SYSTEM 'a.dtd' [{subset}]><a>&e;</a>");
    let folder = Folder::with(&[
        ("a.dtd", dtd),
        ("1.xml", DOCUMENT),
        ("2.xml", &with("<!ENTITY % draft 'INCLUDE'>")),
        ("3.xml", &with("<!ENTITY e '<own/>'>")),
        ("4.xml", DOCUMENT),
    ]);
    assert_eq!(folder.dtdsim("tree . -j1").ok(), "{a{final}}\n{a{draft}}\n{a{own}}\n{a{final}}\n");
}

#[test]
fn a_dtd_with_a_missing_module_is_used_as_far_as_it_goes() {
    let dtd = "<!ENTITY % gone SYSTEM 'gone.mod'> %gone; <!ELEMENT a (%from.gone;)> <!ENTITY e '<b/>'>";
    let run = Folder::with(&[("a.dtd", dtd), ("doc.xml", DOCUMENT)]).dtdsim("tree doc.xml");
    assert_eq!(run.says(0, "gone.mod was not found").stdout, "{a{b}}\n");
}

#[test]
fn an_error_is_placed_through_modules_and_entities() {
    let folder = Folder::with(&[
        ("a.dtd", "<!ENTITY % module SYSTEM 'mods/m.mod'>%module;"),
        ("mods/m.mod", "<!ENTITY % inline 'b | c, d'>\n<!ELEMENT a (%inline;)>"),
        ("doc.xml", DOCUMENT),
    ]);
    let message = "mods/m.mod:2:22: expected | or ), but found `, d`, in %inline; (reading doc.xml)";
    folder.dtdsim("tree doc.xml").says(2, message);
    folder.write("a.dtd", "<!ELEMENT a - O (b)>");
    folder.dtdsim("tree doc.xml").says(2, "a.dtd:1:13").says(2, "SGML and not XML");
    assert_eq!(folder.dtdsim("tree doc.xml --schema none").says(0, "going on without a DTD").stdout, "{a}\n");
}

#[test]
fn attribute_defaults_apply_and_bind_namespaces() {
    let document = "<!DOCTYPE a [
        <!ATTLIST a xmlns CDATA #FIXED 'urn:a' xmlns:m CDATA 'urn:m'>
        <!ATTLIST m:b kind (x | y) 'x' kind CDATA 'later'>
      ]><a><m:b/><m:b kind=' y '/><m:b xmlns:m='urn:own'/></a>";
    let expected = r"{\{urn:a\}a{\{urn:m\}b[kind=x]}{\{urn:m\}b[kind=y]}{\{urn:own\}b[kind=x]}}";
    assert_eq!(tree_of(document, "--namespaces --attr kind").ok().trim(), expected);
}

#[test]
fn the_schema_option_supplies_a_missing_dtd() {
    let folder =
        Folder::with(&[("c/doc.xml", DOCUMENT), ("other.dtd", "<!ELEMENT a ANY><!ENTITY e '<b/>'>")]);
    let run = folder.dtdsim("tree c --schema other.dtd");
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("{a{b}}\n", ""));
    folder.dtdsim("tree c --dtd typo.dtd").says(2, "typo.dtd: No such file");
}

#[test]
fn a_dtd_beside_each_document_is_that_documents_own() {
    let (one, two) = ("<!ENTITY e '<one/>'>", "<!ENTITY e '<two/>'>");
    let folder =
        Folder::with(&[("1/a.dtd", one), ("1/d.xml", DOCUMENT), ("2/a.dtd", two), ("2/d.xml", DOCUMENT)]);
    assert_eq!(folder.dtdsim("tree .").ok(), "{a{one}}\n{a{two}}\n");
}

#[test]
fn attributes_are_the_same_however_parameter_entities_cut_them() {
    let tokens =
        ["x", "CDATA", "'1'", "y", "(a|b)", "#FIXED", "' b '", "x", "CDATA", "'2'", "z", "CDATA", "'&v;'"];
    let folder = Folder::with(&[("doc.xml", "<!DOCTYPE r SYSTEM 'a.dtd'><r><s/></r>")]);
    for (start, end) in
        (0..tokens.len()).flat_map(|start| (start..=tokens.len()).map(move |end| (start, end)))
    {
        let [before, inside, after] =
            [&tokens[..start], &tokens[start..end], &tokens[end..]].map(|part| part.join(" "));
        let lists = ["r", "s"].map(|element| format!("<!ATTLIST {element} {before} %e; {after}>")).concat();
        folder.write("a.dtd", format!("<!ENTITY v '3'><!ENTITY % e \"{inside}\">{lists}"));
        let tree = folder.dtdsim("tree doc.xml --attr x --attr y --attr z").ok();
        assert_eq!(tree, "{r[x=1][y=b][z=3]{s[x=1][y=b][z=3]}}\n", "{inside}");
    }
}

#[test]
fn a_schema_for_other_documents_gets_a_note() {
    let folder = Folder::with(&[("a.dtd", "<!ELEMENT a EMPTY>"), ("a.xml", "<a/>"), ("b.xml", "<b/>")]);
    folder.dtdsim("matrix b.xml --schema a.dtd").says(0, "--schema declares no element b");
    assert!(!folder.dtdsim("matrix a.xml b.xml --schema a.dtd").stderr.contains("--schema"));
}

#[test]
fn one_doctype_means_each_folder_s_own_files() {
    for (subset, own_file) in [
        ("SYSTEM 'own.ent'", "<!ENTITY e '<NAME/>'>"),
        ("[<!ENTITY % m SYSTEM 'own.ent'>%m;]", "<!ENTITY e '<NAME/>'>"),
        ("SYSTEM '../all.dtd' [<!ENTITY % m SYSTEM 'own.ent'>]", "<!ENTITY e '<NAME/>'>"),
        ("[<!ENTITY e SYSTEM 'own.ent'>]", "<NAME/>"),
    ] {
        let folder = Folder::with(&[("c/all.dtd", "%m;")]);
        for name in ["a", "b"] {
            folder.write(&format!("c/{name}/doc.xml"), format!("<!DOCTYPE r {subset}><r>&e;</r>"));
            folder.write(&format!("c/{name}/own.ent"), own_file.replace("NAME", name));
        }
        assert_eq!(folder.dtdsim("tree c").ok(), "{r{a}}\n{r{b}}\n", "{subset}");
    }
}
