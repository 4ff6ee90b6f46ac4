//! Schemas that are wrong, or too large, and what `schema` shows of right ones.

use super::{element, findings, schema};
use crate::common::Folder;

fn folder(body: &str) -> Folder {
    Folder::with(&[("s.xsd", &schema(body)), ("d.xml", "<r><a/></r>")])
}

fn simple_type(name: &str, base: &str, facets: &str) -> String {
    format!(
        "<xs:simpleType name='{name}'><xs:restriction base='{base}'>{facets}</xs:restriction></xs:simpleType>"
    )
}

#[test]
fn an_unusable_schema_gets_its_file_line_and_rule() {
    for (body, message) in [
        (
            "<xs:element name='r' type='xs:strng'/>".into(),
            "is not defined; the nearest is string [src-resolve]",
        ),
        ("<xs:element name='r' nilable='true'/>".into(), "the nearest is nillable [schema-syntax]"),
        (
            element("r", "<xs:element name='a'/>"),
            "in <complexType>: found <xs:element>, allowed simpleContent",
        ),
        (simple_type("T", "T", ""), "derived from itself [st-props-correct]"),
        (simple_type("T", "xs:string", "<xs:pattern value='(a'/>"), "lacks a ) [pattern-syntax]"),
        (simple_type("T", "xs:int", "<xs:length value='1'/>"), "[cos-applicable-facets]"),
    ] {
        folder(&body).dtdsim("audit d.xml --schema s.xsd").says(2, "s.xsd:2: ").says(2, message);
    }
}

#[test]
fn a_schema_that_breaks_a_rule_but_can_be_used_is_used() {
    let ambiguous =
        element("r", "<xs:sequence><xs:element name='a' minOccurs='0'/><xs:element name='a'/></xs:sequence>");
    let widened = element(
        "r",
        "<xs:complexContent><xs:restriction base='B'><xs:sequence><xs:element name='a'/></xs:sequence></xs:restriction></xs:complexContent>",
    ) + "<xs:complexType name='B'><xs:sequence><xs:element name='b'/></xs:sequence></xs:complexType>";
    for (body, rule) in [(ambiguous, "cos-nonambig"), (widened, "cos-particle-restrict")] {
        let folder = folder(&body);
        let run = folder.dtdsim("audit d.xml --schema s.xsd");
        assert!(run.status == 0 && findings(&run, "warning")[0].starts_with(rule), "{run:#?}");
        assert!(folder.dtdsim("schema s.xsd").says(1, "s.xsd:2: ").says(1, rule).stdout.contains("(start)"));
    }
}

#[test]
fn features_of_version_1_1_are_named() {
    for body in [
        element("r", "<xs:assert test='@a'/>"),
        element("r", "<xs:sequence><xs:any notNamespace='urn:a'/></xs:sequence>"),
        element("r", "<xs:all><xs:element name='a' maxOccurs='2'/></xs:all>"),
        "<xs:element name='r' type='xs:dateTimeStamp'/>".into(),
        "<xs:override schemaLocation='o.xsd'/>".into(),
    ] {
        folder(&body).dtdsim("audit d.xml --schema s.xsd").says(2, "is a feature of XSD 1.1");
    }
    let marked =
        "<xs:assert test='@a' vc:minVersion='1.1' xmlns:vc='http://www.w3.org/2007/XMLSchema-versioning'/>";
    let run = folder(&element("r", &format!("<xs:sequence><xs:element name='a'/></xs:sequence>{marked}")))
        .dtdsim("audit d.xml --schema s.xsd");
    assert!(findings(&run, "unchecked")[0].contains("<assert> is marked as not for XSD 1.0"), "{run:#?}");
}

#[test]
fn schemas_past_a_limit_are_refused() {
    let chain = |link: &dyn Fn(usize) -> String, count| (0..count).map(link).collect::<String>();
    let group = |at: usize, times| {
        let inner = format!("<xs:group ref='g{}'/>", at + 1).repeat(times);
        format!("<xs:group name='g{at}'><xs:sequence><xs:any/>{inner}</xs:sequence></xs:group>")
    };
    let step = |at: usize| simple_type(&format!("t{at}"), &format!("t{}", at + 1), "");
    for (body, message) in [
        (chain(&|at| group(at, 2), 60) + &group(60, 0), "over 100000 particles"),
        (chain(&|at| group(at, 1), 5000) + &group(5000, 0), "over 200 deep"),
        (chain(&step, 5000) + &simple_type("t5000", "xs:int", ""), "over 200 deep"),
        (simple_type("t5000", "xs:int", "") + &chain(&|at| step(4999 - at), 5000), "over 200 deep"),
        (element("r", &("<xs:choice>".repeat(5000) + &"</xs:choice>".repeat(5000))), "over 200 deep"),
        (simple_type("T", "xs:string", "<xs:pattern value='(a{1000}){1000}'/>"), "over 200000 characters"),
    ] {
        folder(&body).dtdsim("schema s.xsd").says(2, message);
    }
}

#[test]
fn the_table_shows_substitutes_and_counts() {
    let body = element(
        "r",
        "<xs:sequence><xs:element ref='head'/><xs:element name='b' type='xs:int' minOccurs='2' maxOccurs='5'/></xs:sequence>",
    ) + "<xs:element name='head' abstract='true'/><xs:element name='x' substitutionGroup='head'/><xs:element name='y' substitutionGroup='head'/>";
    let run = folder(&body).dtdsim("schema s.xsd --element r");
    let states: Vec<_> = run.rows()[1..].iter().map(|row| row[2..5].join("|")).collect();
    assert_eq!(states, ["(start)|x y|no", "x y|b{2,5}|no", "b{2,5}|b{2,5}|yes"]);
    assert!(folder(&body).dtdsim("schema s.xsd --format dot").ok().starts_with("digraph"));
}

#[test]
fn schemas_are_compared_by_what_they_allow_in_any_language() {
    let with = |most: &str| {
        element(
            "r",
            &format!("<xs:sequence><xs:element ref='a' minOccurs='2' maxOccurs='{most}'/></xs:sequence>"),
        ) + &element("a", "")
    };
    let folder = folder(&with("3"));
    folder.write("five.xsd", schema(&with("5")));
    folder.write("same.dtd", "<!ELEMENT r (a, a, a?)><!ELEMENT a EMPTY>");
    folder.write("same.rnc", "a = element a { empty }\nstart = element r { a?, a, a }");
    for same in ["same.dtd", "same.rnc"] {
        assert_eq!(folder.dtdsim(&format!("schema s.xsd --against {same}")).rows().len(), 1, "{same}");
    }
    folder.write("coded.dtd", "<!ELEMENT r (a, a, a?)><!ELEMENT a EMPTY><!ATTLIST a k (x|y) #REQUIRED>");
    let attribute = "<xs:attribute name='k' use='required'><xs:simpleType><xs:restriction base='xs:token'>
        <xs:enumeration value='x'/><xs:enumeration value='z'/></xs:restriction></xs:simpleType></xs:attribute>";
    folder.write("coded.xsd", schema(&with("3").replace(&element("a", ""), &element("a", attribute))));
    assert_eq!(folder.dtdsim("schema coded.xsd --against coded.dtd").rows().len(), 3);
    assert_eq!(
        folder.dtdsim("schema s.xsd --against five.xsd").rows()[1][..4],
        ["r", "changed", "five.xsd", "a a a a"]
    );
}
