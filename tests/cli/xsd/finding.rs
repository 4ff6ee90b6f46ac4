//! How a document's XSD is found.

use super::{XSI, element, findings, schema, schema_with};
use crate::common::Folder;

fn number_in(namespace: &str) -> String {
    schema_with(&format!("targetNamespace='{namespace}'"), "<xs:element name='n' type='xs:int'/>")
}

fn catalog(name: &str, file: &str) -> String {
    format!(
        "<catalog xmlns='urn:oasis:names:tc:entity:xmlns:xml:catalog'><uri name='{name}' uri='{file}'/></catalog>"
    )
}

#[test]
fn every_way_to_name_a_schema_leads_to_it() {
    let hinted = |address: &str| format!("<n xmlns='urn:a' {XSI} xsi:schemaLocation='urn:a {address}'>x</n>");
    let bare = "<n xmlns='urn:a'>x</n>";
    let folder = Folder::with(&[
        ("schemas/a.xsd", &number_in("urn:a")),
        ("schemas/a.xml", &number_in("urn:a")),
        ("by-url.xml", &catalog("http://example.org/a.xsd", "schemas/a.xsd")),
        ("by-namespace.xml", &catalog("urn:a", "schemas/a.xsd")),
        ("docs/local.xml", &hinted("../schemas/a.xsd")),
        ("docs/remote.xml", &hinted("http://example.org/a.xsd")),
        ("docs/model.xml", &format!("<?xml-model href='../schemas/a.xsd'?>{bare}")),
        ("docs/bare.xml", bare),
    ]);
    for arguments in [
        "local.xml",
        "model.xml",
        "remote.xml --catalog by-url.xml",
        "remote.xml --catalog by-namespace.xml",
        "bare.xml --catalog by-namespace.xml",
        "remote.xml --schema schemas/a.xsd",
        "bare.xml --schema schemas/a.xml",
    ] {
        let run = folder.dtdsim(&format!("audit docs/{arguments}"));
        assert_eq!(
            findings(&run, "invalid"),
            [r#"text-value: in n: found "x", allowed a value of type int"#],
            "{arguments}"
        );
    }
    let run = folder.dtdsim("audit docs/remote.xml");
    assert_eq!(
        (run.status, findings(&run, "unchecked").len(), findings(&run, "invalid").len()),
        (1, 1, 0),
        "{run:#?}"
    );
}

#[test]
fn several_files_make_one_schema() {
    let wrapped = |hint: &str| {
        format!("<r {XSI} xsi:noNamespaceSchemaLocation='r.xsd'><n xmlns='urn:a' {hint}>x</n></r>")
    };
    let folder = Folder::with(&[
        ("r.xsd", &schema(&element("r", "<xs:sequence><xs:any processContents='lax'/></xs:sequence>"))),
        ("a.xsd", &number_in("urn:a")),
        ("plain.xml", &wrapped("")),
        ("inner.xml", &wrapped("xsi:schemaLocation='urn:a a.xsd'")),
        ("lost.xml", &wrapped("xsi:schemaLocation='urn:a nowhere.xsd'")),
    ]);
    folder.dtdsim("audit plain.xml").ok();
    for arguments in ["plain.xml --schema r.xsd --schema a.xsd", "inner.xml"] {
        assert_eq!(
            findings(&folder.dtdsim(&format!("audit {arguments}")), "invalid").len(),
            1,
            "{arguments}"
        );
    }
    folder.dtdsim("audit lost.xml").says(1, "nowhere.xsd was not found");
    folder.write("r.dtd", "<!ELEMENT r ANY>");
    folder.dtdsim("audit plain.xml --schema r.xsd --schema r.dtd").says(2, "only XSD files");
}

#[test]
fn the_xml_attributes_need_no_file() {
    let import = "<xs:import namespace='http://www.w3.org/XML/1998/namespace' schemaLocation='http://www.w3.org/2001/xml.xsd'/>";
    let body =
        format!("{import}{}", element("r", "<xs:attribute ref='xml:space'/><xs:attribute ref='xml:lang'/>"));
    assert_eq!(super::violations(&body, "<r xml:lang='' xml:space='keep'/>").len(), 1);
}

#[test]
fn a_chameleon_takes_each_namespace_and_can_be_redefined() {
    let redefine = "<xs:import namespace='urn:b' schemaLocation='b.xsd'/><xs:redefine schemaLocation='common.xsd'>
        <xs:simpleType name='Code'><xs:restriction base='Code'><xs:length value='2'/></xs:restriction></xs:simpleType>
        </xs:redefine>";
    let common = "<xs:simpleType name='Code'><xs:restriction base='xs:NCName'/></xs:simpleType><xs:element name='c' type='Code'/>";
    let folder = Folder::with(&[
        ("common.xsd", &schema(common)),
        ("a.xsd", &schema_with("targetNamespace='urn:a' xmlns='urn:a'", redefine)),
        ("b.xsd", &schema_with("targetNamespace='urn:b'", "<xs:include schemaLocation='common.xsd'/>")),
        ("a.xml", "<c xmlns='urn:a'>abc</c>"),
        ("b.xml", "<c xmlns='urn:b'>abc</c>"),
    ]);
    folder.dtdsim("audit b.xml --schema a.xsd").ok();
    let found = findings(&folder.dtdsim("audit a.xml --schema a.xsd"), "invalid");
    assert_eq!(found, [r#"text-value: in c: found "abc", allowed exactly 2 characters"#]);
}

#[test]
fn a_missing_part_is_never_passed_over() {
    let import = "<xs:import namespace='urn:a' schemaLocation='http://example.org/a.xsd'/>";
    let folder = Folder::with(&[
        ("spare.xsd", &schema(&format!("{import}<xs:element name='r'/>"))),
        (
            "needed.xsd",
            &schema_with("xmlns:a='urn:a'", &format!("{import}<xs:element name='r' type='a:T'/>")),
        ),
        ("d.xml", "<r/>"),
    ]);
    let run = folder.dtdsim("audit d.xml --schema spare.xsd");
    assert!(run.status == 1 && findings(&run, "unchecked")[0].contains("a.xsd is remote"), "{run:#?}");
    folder.dtdsim("audit d.xml --schema needed.xsd").says(2, "a.xsd is remote and in no catalog");
}
