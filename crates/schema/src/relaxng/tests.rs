use super::*;

fn parse(text: &str) -> Result<Grammar> {
    let resolver = Resolver::default();
    Grammar::parse(&resolver, &resolver.named(&resolver.hold("s", text.to_owned())), text)
}

/// `inside` as the content of a root element in the XML syntax.
fn in_xml(root: &str, inside: &str) -> String {
    let name = root.split(' ').next().unwrap();
    format!("<{root} xmlns='http://relaxng.org/ns/structure/1.0'>\n{inside}</{name}>")
}

#[track_caller]
fn assert_fails(text: &str, message: &str) {
    let error = parse(text).expect_err(text).to_string();
    assert!(error.starts_with(message), "{text}\ngave {error}");
}

#[test]
fn both_syntaxes_give_one_grammar_whatever_the_order_of_definitions() {
    let compact = r#"
        default namespace = "urn:a"  namespace b = 'urn:' ~ """b"""
        b:note [ "an annotation element" ]
        ## Documentation
        \list = [ b:mark = "]" ] element \x{6c}ist { attribute b:n { xsd:int { minInclusive = "1" } - "7" }?, item+ }
        div { item = element item { mixed { \list* } } >> b:after [ x [ ] ] }
        item |= element * - (b:* | item) { list { token, string "x" } }
        start = grammar { start = parent \list }"#;
    let xml = in_xml(
        "grammar ns='urn:a' xmlns:b='urn:b'",
        "<start><ref name='list'/></start>
         <define name='item'><element name='item'><mixed><zeroOrMore><ref name='list'/></zeroOrMore></mixed></element></define>
         <define name='list'><element name='list'><b:note/>
           <optional><attribute name='b:n'>
             <data type='int' datatypeLibrary='http://www.w3.org/2001/XMLSchema-datatypes'>
               <param name='minInclusive'>1</param><except><value>7</value></except></data>
           </attribute></optional>
           <oneOrMore><ref name='item'/></oneOrMore></element></define>
         <define name='item' combine='choice'><element>
           <anyName><except><nsName ns='urn:b'/><name>item</name></except></anyName>
           <list><data type='token'/><value type='string'>x</value></list></element></define>",
    );
    let fingerprint = |text: &str| parse(text).unwrap().fingerprint;
    assert_eq!(fingerprint(compact), fingerprint(&xml));
    for (old, new) in [("item+", "item*"), ("\"1\"", "\"2\""), ("urn:a", "urn:c"), ("b:* | item", "b:*")] {
        assert_ne!(fingerprint(compact), fingerprint(&compact.replace(old, new)), "{new}");
    }
}

#[test]
fn elements_that_no_document_can_reach_are_dropped() {
    let grammar =
        parse("start = element a { (element b { empty }, notAllowed)? }  c = element c { empty }").unwrap();
    assert_eq!(grammar.elements().map(|(_, element)| element.names.to_string()).collect::<Vec<_>>(), ["a"]);
}

#[test]
fn faults_have_a_line_a_column_and_a_cause() {
    for (text, message) in [
        ("element a {\n  b }", "s:2:3: 'b' is not defined"),
        ("element a { text", "s:1:17: expected '}', found the end of the file"),
        ("element a { text, empty | text }", "s:1:25: '|' and ',' need parentheses"),
        ("element a { \"x\n\" }", "s:1:13: the string is not closed"),
        ("element p:a { text }", "s:1:9: the prefix 'p' is not declared"),
        ("[ element a { text }", "s:1:1: the annotation is not closed"),
        ("a = element a { text }", "s:1:1: the grammar has no start pattern"),
        ("start = a\na = text\na = text", "s:3:1: 'a' is defined twice"),
        ("start = a\na |= text\na &= text", "s:3:1: 'a' is combined by both"),
        ("start = element a { b }\nb = text, b?", "s:2:11: 'b' refers to itself"),
        ("start = text", "s:1:9: the start pattern cannot hold text"),
        ("element a { xsd:integr }", "s:1:13: no type 'integr'"),
        ("element a { xsd:int 'x' }", "s:1:13: 'x' is not a value of type int"),
        (
            "element a { xsd:token { pattern = '(' } }",
            "s:1:13: the type 'token' cannot have the parameter pattern",
        ),
        ("element a { attribute xmlns { text } }", "s:1:13: a namespace declaration"),
        ("element * - * { text }", "s:1:1: the exception to a wildcard"),
        ("element a { attribute * { text } }", "s:1:1: an attribute whose name is a wildcard"),
        (
            "element a { attribute b { text }, attribute * { text }+ }",
            "s:1:13: attribute 'b' can occur twice",
        ),
        ("element a { element b { text } & element b { empty } }", "s:1:13: element 'b' is in two parts"),
        ("element a { token, element b { text } }", "s:1:13: outside a list, data cannot"),
        ("element a { list { text } }", "s:1:13: a list cannot hold text"),
        ("include 'missing.rnc'", "s:1:1: cannot include a file: missing.rnc was not found"),
    ] {
        assert_fails(text, message);
    }
    for (inside, message) in [
        ("<zeroOrMor/>", "s:2:1: <zeroOrMor> is not allowed here in <element>"),
        ("<ref nam='b'/>", "s:2:1: <ref> has no attribute 'nam'"),
        ("<empty/>\n  words", "s:3:3: <element> cannot hold text"),
        ("<choice/>", "s:2:1: <choice> needs a pattern"),
        ("<text>", "s:2:7: "),
    ] {
        assert_fails(&in_xml("element name='a'", inside), message);
    }
}

#[test]
fn deep_and_explosive_schemas_are_refused() {
    let is_refused = |text: &str| parse(text).unwrap_err().kind() == dtdsim_core::ErrorKind::Limit;
    let chain = |length, link: fn(usize) -> String| {
        format!("start = element a {{ d0 }} {} d{length} = text", (0..length).map(link).collect::<String>())
    };
    assert!(is_refused(&"(".repeat(100_000)));
    assert!(is_refused(&in_xml("group", &("<group>".repeat(20_000) + &"</group>".repeat(20_000)))));
    assert!(is_refused(&chain(5_000, |n| format!("d{n} = d{}\n", n + 1))));
    assert!(is_refused(&chain(60, |n| format!("d{n} = d{0}, d{0}\n", n + 1))));
    assert_eq!(
        parse(&chain(5_000, |n| format!("d{n} = element e {{ d{} }}\n", n + 1))).unwrap().elements().len(),
        5_001
    );
}

#[test]
fn values_are_judged_by_their_datatypes() {
    let cases: [(&str, &[&str], &[&str]); 17] = [
        ("'a b'", &[" a\n b "], &["ab"]),
        ("string 'a b'", &["a b"], &[" a b"]),
        ("xsd:decimal '1.5'", &["+01.50"], &["1.51", "15e-1"]),
        ("xsd:boolean 'true'", &["1"], &["0", "yes"]),
        ("xsd:unsignedByte", &["0", " 255 "], &["256", "-1", "1.0", ""]),
        ("xsd:integer", &["-123456789012345678901234567890123456789012345"], &["-"]),
        ("xsd:double { minExclusive = '0' maxInclusive = '1' }", &["1e-3", "1"], &["0", "INF", "NaN", "x"]),
        ("xsd:decimal { totalDigits = '3' fractionDigits = '1' }", &["012.50"], &["1234", "1.25"]),
        ("xsd:date", &["2000-02-29", "-0044-03-15Z"], &["1900-02-29", "2001-04-31", "20021010"]),
        ("xsd:duration", &["P1Y2D", "-PT1.5S"], &["P", "P1YT"]),
        ("xsd:NMTOKENS { minLength = '2' }", &["1 a:b"], &["one", "a ,"]),
        ("xsd:token { pattern = '[^\\p{C}\\p{Z}]+' }", &[" ñ "], &["a b", ""]),
        ("xsd:token { pattern = '[^a-c-[x]]$^\\i\\c*' }", &["d$^a-1"], &["a$^a", "x$^a", "d$^1"]),
        ("xsd:token { pattern = '\\w\\S.|[&&~~]' }", &["a!b", "&"], &["_!b", "a b", "a!bc"]),
        ("xsd:NCName - ('a' | 'b')", &["c"], &["a", "p:c"]),
        ("list { (xsd:int, 'cm'?)+ }", &["1 2 cm 3"], &["", "1 cm cm"]),
        ("empty | xsd:anyURI { minLength = '2' }", &[" ", "#a%20"], &["a", "a#b#c", "100%"]),
    ];
    for (pattern, good, bad) in cases {
        let grammar = parse(&format!("element a {{ {pattern} }}")).unwrap();
        let matches = |text| grammar.matches(grammar[ElementId(0)].content, text, &());
        good.iter().for_each(|text| assert!(matches(text), "{pattern} refuses {text:?}"));
        bad.iter().for_each(|text| assert!(!matches(text), "{pattern} allows {text:?}"));
    }
}
