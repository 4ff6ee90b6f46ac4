//! What `audit` says of documents.

use super::{XSI, element, violations};

const NONE: [&str; 0] = [];

/// The rules that `document` breaks.
#[track_caller]
fn rules(body: &str, document: &str) -> Vec<String> {
    violations(body, document).iter().map(|found| found.split(':').next().unwrap().into()).collect()
}

fn sequence(particles: &str) -> String {
    element("r", &format!("<xs:sequence>{particles}</xs:sequence>"))
}

#[test]
fn one_slip_among_children_is_one_finding() {
    let body = sequence("<xs:element name='head'/><xs:element name='body'/><xs:element name='foot'/>");
    for (children, expected) in [
        ("<head/><bdoy/><foot/>", "undeclared-element: in r: found bdoy, allowed body"),
        ("<head/><foot/>", "unexpected-element: in r: found foot, allowed body"),
        ("<body/><head/><foot/>", "unexpected-element: in r: found body, allowed head"),
        ("<foot/><head/><body/><foot/>", "unexpected-element: in r: found foot, allowed head"),
        ("<head/><body/>", "missing-content: in r: found its end, allowed foot"),
        ("<head/>oh<body/><foot/>", "unexpected-text: in r: found text, allowed body"),
    ] {
        assert_eq!(violations(&body, &format!("<r>{children}</r>")), [expected]);
    }
    assert_eq!(violations(&body, "<r><x/><head/><body/><y/><foot/></r>").len(), 2);
}

#[test]
fn a_wrong_namespace_is_named() {
    assert_eq!(
        violations(&sequence("<xs:element name='a'/>"), "<r><a xmlns='urn:x'/></r>"),
        ["unexpected-element: in r: found {urn:x}a, allowed a in no namespace"]
    );
}

#[test]
fn counts_are_exact_however_large() {
    let body = sequence(
        "<xs:element name='a' minOccurs='20000' maxOccurs='20001'/><xs:element name='b' minOccurs='0' maxOccurs='99999999999999999999'/>",
    );
    let with = |count| rules(&body, &format!("<r>{}</r>", "<a/>".repeat(count)));
    assert_eq!(
        [with(19_999), with(20_000), with(20_001), with(20_002)],
        [&["missing-content"][..], &[], &[], &["unexpected-element"]]
    );
}

#[test]
fn all_takes_each_member_once_in_any_order() {
    let body = element(
        "r",
        "<xs:all><xs:element name='a'/><xs:element name='b'/><xs:element name='c' minOccurs='0'/></xs:all>",
    );
    assert_eq!(rules(&body, "<r><b/><a/></r>"), NONE);
    assert_eq!(rules(&body, "<r><c/><b/></r>"), ["missing-content"]);
    assert_eq!(
        violations(&body, "<r><a/><b/><a/></r>"),
        ["unexpected-element: in r: found a, allowed c or its end"]
    );
}

#[test]
fn xsi_type_and_substitution_choose_derived_types() {
    let body = sequence("<xs:element ref='shape'/>")
        + "<xs:complexType name='Shape' abstract='true'/>
           <xs:complexType name='Disc'><xs:complexContent><xs:extension base='Shape'>
             <xs:attribute name='radius' type='xs:double' use='required'/>
           </xs:extension></xs:complexContent></xs:complexType>
           <xs:element name='shape' type='Shape'/><xs:element name='disc' type='Disc' substitutionGroup='shape'/>";
    let with = |child| violations(&body, &format!("<r {XSI}>{child}</r>"));
    assert_eq!(with("<disc radius='1'/>"), NONE);
    assert_eq!(with("<shape xsi:type='Disc' radius='1'/>"), NONE);
    assert_eq!(with("<shape xsi:type='Disc'/>"), ["missing-attribute: in shape: missing @radius"]);
    assert_eq!(
        with("<shape xsi:type='Disk' radius='1'/>"),
        [r#"attribute-value: in shape: found @xsi:type="Disk", allowed "Disc""#]
    );
    assert!(with("<shape/>")[0].starts_with("abstract-type"));
}

#[test]
fn nil_defaults_and_fixed_values() {
    let body = sequence(
        "<xs:element name='n' type='xs:int' nillable='true' minOccurs='0'/>
         <xs:element name='d' type='xs:int' default='1' minOccurs='0'/>
         <xs:element name='f' type='xs:decimal' fixed='1.0' minOccurs='0'/>",
    );
    let with = |children| rules(&body, &format!("<r {XSI}>{children}</r>"));
    assert_eq!(with("<n xsi:nil='true'/><d/><f>+1</f>"), NONE);
    assert_eq!(with("<n/><d xsi:nil='true'/><f>2</f>"), ["text-value", "nil", "text-value"]);
    assert_eq!(with("<n xsi:nil='true'>1</n>"), ["unexpected-text"]);
}

#[test]
fn wildcards_check_as_much_as_they_say() {
    for (process, of_wrong_value, of_undeclared) in [("strict", 1, 1), ("lax", 1, 0), ("skip", 0, 0)] {
        let body = sequence(&format!("<xs:any processContents='{process}'/>"))
            + "<xs:element name='n' type='xs:int'/>";
        let counts = ["<r><n>x</n></r>", "<r><other/></r>"].map(|document| rules(&body, document).len());
        assert_eq!(counts, [of_wrong_value, of_undeclared], "{process}");
    }
}

#[test]
fn a_qname_in_text_has_the_prefixes_of_its_own_tag() {
    let body = sequence("<xs:element name='q' type='xs:QName' maxOccurs='2'/>");
    assert_eq!(rules(&body, "<r><q xmlns:p='urn:p'>p:a</q><q>p:a</q></r>"), ["text-value"]);
}

#[test]
fn ids_are_unique_and_references_resolve() {
    let child = "<xs:element name='a' maxOccurs='9'><xs:complexType>
        <xs:attribute name='id' type='xs:ID'/><xs:attribute name='to' type='xs:IDREFS'/></xs:complexType></xs:element>";
    assert_eq!(
        rules(&sequence(child), "<r><a to='x y'/><a id='x'/><a id='x'/></r>"),
        ["unknown-id", "duplicate-id"]
    );
}

#[test]
fn keys_compare_by_value_within_their_scope() {
    let body = "<xs:element name='r'><xs:complexType><xs:choice maxOccurs='unbounded'>
          <xs:element ref='list'/><xs:element name='use' type='xs:decimal'/></xs:choice></xs:complexType>
        <xs:keyref name='uses' refer='numbers'><xs:selector xpath='use'/><xs:field xpath='.'/></xs:keyref></xs:element>
      <xs:element name='list'><xs:complexType><xs:sequence><xs:element name='item' maxOccurs='9'><xs:complexType>
          <xs:sequence><xs:element name='n' type='xs:int' minOccurs='0' maxOccurs='2'/></xs:sequence>
        </xs:complexType></xs:element></xs:sequence></xs:complexType>
        <xs:key name='numbers'><xs:selector xpath='.//item'/><xs:field xpath='n'/></xs:key></xs:element>";
    let list = |numbers: &[&str]| {
        format!("<list><item><n>{}</n></item></list>", numbers.join("</n></item><item><n>"))
    };
    let with = |content: String| violations(body, &format!("<r>{content}</r>"));
    assert_eq!(with(format!("<use>2.0</use>{}{}", list(&["1", "2"]), list(&["1"]))), NONE);
    assert_eq!(
        with(list(&["1", "01"])),
        [r#"duplicate-key: in item: n="01" is used twice for the key numbers, first on line 1"#]
    );
    assert_eq!(
        with(list(&["1"]) + "<use>3</use>"),
        [r#"unknown-key: in use: .="3", for the keyref uses, matches no element of the key numbers"#]
    );
    assert!(with(list(&["1"]).repeat(2) + "<use>1</use>")[0].contains("more than one element"));
    assert_eq!(
        with("<list><item/></list>".into()),
        ["key-field: in item: n, a field of the key numbers, is missing"]
    );
    assert!(with(list(&["1</n><n>2"]))[0].ends_with("selects more than one node"));
}

#[test]
fn depth_needs_no_stack() {
    let body = element("r", "<xs:sequence><xs:element ref='r' minOccurs='0' maxOccurs='2'/></xs:sequence>");
    assert_eq!(rules(&body, &("<r>".repeat(200_000) + &"</r>".repeat(200_000))), NONE);
}
