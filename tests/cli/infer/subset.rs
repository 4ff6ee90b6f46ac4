//! `infer --subset`.

use std::collections::BTreeSet;

use super::samples::Grammar;
use super::{FORMATS, assert_has, corpus, refused};
use crate::common::Folder;

#[test]
fn a_pruned_schema_allows_its_corpus_and_nothing_that_the_original_refuses() {
    let mut narrowed = 0;
    for seed in 0..16 {
        let (mut grammar, format) = (Grammar::awkward(seed), FORMATS[seed as usize % 4]);
        let folder = corpus(40, |_| grammar.document());
        (0..60).for_each(|number| folder.write(&format!("others/{number}.xml"), grammar.document()));
        folder.dtdsim(&format!("infer docs -o whole.{format}")).ok();
        let few = "docs/000.xml docs/001.xml docs/002.xml";
        folder.dtdsim(&format!("infer {few} --subset whole.{format} -o part.{format}")).ok();

        assert_eq!(refused(&folder, &format!("part.{format}"), few), BTreeSet::new(), "{seed}");
        let [by_whole, by_part] =
            ["whole", "part"].map(|name| refused(&folder, &format!("{name}.{format}"), "docs others"));
        assert!(by_whole.is_subset(&by_part), "{seed}: {:?}", by_whole.difference(&by_part));
        narrowed += usize::from(by_part.len() > by_whole.len());
    }
    assert!(narrowed >= 12, "only {narrowed} schemas became narrower");
}

#[test]
fn a_dtd_keeps_what_documents_need_without_saying_so() {
    let dtd = "<!ELEMENT a (b?, (c | d)+, e*)><!ELEMENT b EMPTY><!ELEMENT c (b*)><!ELEMENT d ANY><!ELEMENT e (#PCDATA | b)*>\
        <!ATTLIST a kind (x | y | z) 'z' other CDATA #IMPLIED version CDATA #FIXED '1'>\
        <!ENTITY outer 'an &inner;'><!ENTITY inner '&#38;#60;'><!ENTITY unused 'x'>";
    let document = "<!DOCTYPE a SYSTEM 'whole.dtd'><a kind='x'><c> </c><e>&outer;</e></a>";
    let folder = Folder::with(&[("whole.dtd", dtd), ("a.xml", document)]);
    let part = folder.dtdsim("infer a.xml --subset whole.dtd --format dtd").ok();
    assert_has(
        &part,
        &["a (c+, e*)>", "kind (x | z) \"z\">", "#FIXED \"1\">", "c (b*)>", "e (#PCDATA)>", "ENTITY inner"],
    );
    assert!(
        !part.contains("other") && !part.contains("ELEMENT d") && !part.contains("ENTITY unused"),
        "{part}"
    );
    assert_has(
        &folder.dtdsim("infer a.xml --subset whole.dtd").ok(),
        &["c+, e*", "attribute kind { \"x\" | \"z\" }?"],
    );
    folder.write("whole.dtd", part);
    folder.dtdsim("audit a.xml").ok();
}

#[test]
fn a_grammar_keeps_its_datatypes_exceptions_and_wildcards() {
    let grammar = "namespace x = 'urn:x'\nstart = element a { attribute n { xsd:token { pattern = '\\w\"+|b' } - ('c' | 'd') }, \
        (attribute p { text } | attribute q { list { ('u' | 'v')+ } }), element b { empty }?, element * - (x:* | b) { text }* }";
    let folder = Folder::with(&[("whole.rnc", grammar), ("a.xml", "<a n='b' q='u u'><z/></a>")]);
    let part = folder.dtdsim("infer a.xml --subset whole.rnc").ok();
    assert_has(
        &part,
        &["{ pattern = '\\w\"+|b' } - (\"c\" | \"d\")", "list { \"u\"+ }", "element * - (ns:* | b)"],
    );
    assert!(!part.contains("attribute p") && !part.contains("element b"), "{part}");
    folder.dtdsim("infer a.xml --subset whole.rnc -o part.rng").ok();
    folder.write("part.rnc", part);
    assert_eq!(folder.dtdsim("schema part.rnc --against part.rng").ok().lines().count(), 1);
    folder.dtdsim("infer a.xml --subset whole.rnc --format dtd").says(2, "use --format rnc or rng");
    folder.write("other.xml", "<other/>");
    folder.dtdsim("infer other.xml --subset whole.rnc").says(2, "no document is valid under it");
}

#[test]
fn an_xsd_lets_nothing_through_by_losing_a_declaration() {
    let schema = "<schema xmlns='http://www.w3.org/2001/XMLSchema' xmlns:t='urn:t' targetNamespace='urn:t'>
      <element name='a'><complexType><sequence>
        <element name='b' type='int' maxOccurs='2'/><element name='c' type='t:spare' minOccurs='0'/>
        <element ref='t:head' minOccurs='0'/>
        <element name='open' minOccurs='0'><complexType><sequence><any processContents='lax'/></sequence>
          <attribute name='n' type='int'/><anyAttribute processContents='skip'/></complexType></element>
      </sequence></complexType></element>
      <element name='head' type='string' abstract='true'/><element name='member' substitutionGroup='t:head'/>
      <element name='number' type='int'/><simpleType name='spare'><restriction base='date'/></simpleType>
    </schema>";
    let document = |inside: &str| format!("<t:a xmlns:t='urn:t'><b>1</b>{inside}</t:a>");
    let folder = Folder::with(&[("whole.xsd", schema), ("a.xml", &document("<t:member/><open><z/></open>"))]);
    for (number, wrong) in
        ["<b>2</b><b>3</b>", "<open><t:number>x</t:number></open>", "<open n='x'><z/></open>"]
            .iter()
            .enumerate()
    {
        folder.write(&format!("wrong/{number}.xml"), document(wrong));
    }
    let part = folder.dtdsim("infer a.xml --subset whole.xsd").ok();
    assert!(!part.contains("spare"), "{part}");
    folder.write("part.xsd", part);
    assert_eq!(refused(&folder, "part.xsd", "a.xml"), BTreeSet::new());
    assert_eq!(refused(&folder, "part.xsd", "wrong").len(), 3);
}
