//! Counting and checking documents under RELAX NG.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use super::{measure, violations};
use crate::common::Folder;

const DTD: &str = "<!ELEMENT r (a, b, a*)> <!ELEMENT a EMPTY> <!ELEMENT b EMPTY>";
const GRAMMAR: &str = "start = element r { a, element b { empty }, a* }  a = element a { empty }";

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-12, "{found} against {expected}");
}

fn checked(schema: &str, document: &str) -> Vec<String> {
    let folder = Folder::with(&[("s.rnc", schema), ("d.xml", document)]);
    violations(&folder, "s.rnc", "d.xml")
}

#[test]
fn positions_are_those_of_the_same_model_in_a_dtd() {
    let folder = Folder::with(&[
        ("s.rnc", GRAMMAR),
        ("x/1.xml", "<r><a/><b/></r>"),
        ("x/2.xml", "<r><a/><b/><a/></r>"),
        ("y/1.xml", "<r><a/><b/><a/><a/></r>"),
    ]);
    assert_close(measure(&folder, "x y --measure coemission --schema s.rnc"), 0.25);
}

#[test]
fn a_collection_under_a_dtd_equals_itself_under_relax_ng_even_where_invalid() {
    let folder = Folder::with(&[("s.dtd", DTD), ("s.rnc", GRAMMAR)]);
    let bodies =
        ["<a/><b/>", "<a/><b/><a/><a/>", "<b/><b/><a/>", "<a/><b/><x><a/></x><a/>", "<a><b/></a>text"];
    for (number, body) in bodies.iter().enumerate() {
        folder.write(&format!("dtd/{number}.xml"), format!("<!DOCTYPE r SYSTEM '../s.dtd'><r>{body}</r>"));
        folder.write(&format!("rng/{number}.xml"), format!("<?xml-model href='../s.rnc'?><r>{body}</r>"));
        folder.write(&format!("bare/{number}.xml"), format!("<r>{body}</r>"));
    }
    for view in ["", "--text", "--unwrap x --ignore b"] {
        assert_close(measure(&folder, &format!("dtd rng {view}")), 1.0);
    }
    assert!(measure(&folder, "bare rng") < 0.999);
}

/// Two documents that differ only if `n` has two states, chosen as `start` says.
fn keeps_states_apart(start: &str, first: &str, second: &str) -> bool {
    let schema =
        format!("start = element r {{ {start} }} a = element a {{ empty }} b = element b {{ empty }}");
    let folder = Folder::with(&[("s.rnc", &schema), ("x.xml", &format!("<r>{first}{second}</r>"))]);
    measure(&folder, "x.xml y=x.xml --measure coemission --schema s.rnc") == 1.0
}

#[test]
fn context_attributes_and_content_each_choose_a_state() {
    let any = "(a | b)";
    let cases = [
        (format!("element n {{ {any} }}, element n {{ {any} }}"), "", ""),
        (
            format!(
                "(element n {{ attribute k {{ xsd:int }}, {any} }} | element n {{ attribute k {{ xsd:date }}, {any} }})*"
            ),
            "k='1'",
            "k='2001-01-01'",
        ),
        ("(element n { a } | element n { b })*".into(), "", ""),
    ];
    for (start, first, second) in cases {
        assert!(
            keeps_states_apart(&start, &format!("<n {first}><a/></n>"), &format!("<n {second}><b/></n>")),
            "{start}"
        );
    }
    assert!(keeps_states_apart(
        "(element n { xsd:int } | element n { xsd:date })*",
        "<n>1</n>",
        "<n>2001-01-01</n>"
    ));
    assert!(!keeps_states_apart(&format!("element n {{ {any} }}*"), "<n><a/></n>", "<n><b/></n>"));
}

#[test]
fn a_name_is_preferred_to_a_wildcard() {
    let start = "(element * { a | b } | element n { a })*";
    assert!(keeps_states_apart(start, "<n><a/></n>", "<n><b/></n>"));
}

#[test]
fn a_wide_interleave_in_any_order_is_valid_and_counted_by_neighbours() {
    let mut names: Vec<_> = (0..60).map(|number| format!("e{number}")).collect();
    let fields: Vec<_> = names.iter().map(|name| format!("element {name} {{ empty }}")).collect();
    let schema = format!("element all {{ element record {{ {} }}* }}", fields.join(" & "));
    let (mut document, random) = (String::from("<all>"), &mut Pcg64::seed_from_u64(1));
    // Enough orders that the remembered steps are forgotten on the way.
    for _ in 0..800 {
        names.shuffle(random);
        document += &format!(
            "<record>{}</record>",
            names.iter().map(|name| format!("<{name}/>")).collect::<String>()
        );
    }
    let expected = [
        "2: in record: found its end, allowed e1, e10, e11, e12, e13, e14, e15, e16, e17, e18, e19 or 48 other elements",
    ];
    document += "\n<record><e0/></record></all>";
    assert_eq!(checked(&schema, &document), expected);
    let folder = Folder::with(&[("s.rnc", &schema), ("bare.xml", &document)]);
    folder.write("typed.xml", format!("<?xml-model href='s.rnc'?>{document}"));
    assert!((measure(&folder, "bare.xml typed.xml") - 1.0).abs() < 1e-9);
}

#[test]
fn deep_documents_and_many_open_readings_are_judged_exactly() {
    let schema =
        "start = a | b  a = element n { a | element x { empty } }  b = element n { b | element y { empty } }";
    assert_eq!(checked(schema, &format!("{}<y/>{}", "<n>".repeat(100_000), "</n>".repeat(100_000))), [""; 0]);
    let tail = ["(a | b)"; 12].join(", ");
    let schema = format!(
        "start = element r {{ (a | b)*, b, {tail} }} a = element n {{ empty }} b = element n {{ empty }}"
    );
    let children = |count| checked(&schema, &format!("<r>{}</r>", "<n/>".repeat(count))).len();
    assert_eq!([12, 13, 40].map(children), [1, 0, 0]);
}

#[test]
fn deeply_nested_repetitions_stay_small() {
    let model = (0..45).fold("a".to_owned(), |inner, _| format!("({inner}, b?)*"));
    let schema =
        format!("start = element r {{ {model} }} a = element a {{ empty }} b = element b {{ empty }}");
    assert_eq!(
        checked(&schema, &format!("<r>{}<c/></r>", "<a/><a/><b/>".repeat(20))),
        ["1: in r: found c, allowed a, b or its end"]
    );
}

#[test]
fn violations_give_the_line_what_was_found_and_what_was_allowed() {
    let schema = "default namespace = 'urn:x'
        element r { element p { attribute n { xsd:int | 'none' }, attribute xml:lang { text }?, element q { xsd:date }? }+ }";
    let document = "<r xmlns='urn:x'>
        <p n='1'><z><q>never</q></z></p>
        <p n='one' m='2'/>
        <p>
          words</p>
        <p n='1'><q xmlns=''/></p></r>";
    let expected = [
        "2: in p: found z, allowed q or its end",
        "2: in q: found \"never\", allowed a value of type date",
        "3: in p: found @n=\"one\", allowed a value of type int or \"none\"",
        "3: in p: found @m, allowed @xml:lang",
        "4: in p: missing @n",
        "5: in p: found text, allowed q or its end",
        "6: in p: found q in no namespace, allowed q in namespace urn:x",
    ];
    assert_eq!(checked(schema, document), expected);
    assert_eq!(checked(schema, "<r xmlns='urn:x'/>"), ["1: in r: found its end, allowed p"]);
    assert_eq!(checked(schema, "<p xmlns='urn:x' n='1'/>"), ["1: in the document: found p, allowed r"]);
}

#[test]
fn xml_model_is_followed_where_it_leads_somewhere() {
    let folder = Folder::with(&[
        ("schemas/s.rnc", GRAMMAR),
        ("schemas/bad.rnc", "start =\n"),
        (
            "catalog.xml",
            "<catalog xmlns='urn:oasis:names:tc:entity:xmlns:xml:catalog'><uri name='urn:s' uri='schemas/s.rnc'/></catalog>",
        ),
    ]);
    let run = |instructions: &str, options: &str| {
        for name in ["x/1.xml", "y/1.xml"] {
            folder.write(name, format!("{instructions}<r><a/><b/><a/></r>"));
        }
        let run = folder.dtdsim(&format!("matrix x y --measure coemission --layout long {options}"));
        assert_eq!(run.status, 0, "{}", run.stderr);
        (
            run.rows()[1][2] == "1",
            run.stderr.lines().filter(|line| line.contains("without")).map(String::from).collect::<Vec<_>>(),
        )
    };
    let rules = "<?xml-model href='missing.rng' schematypens='http://purl.oclc.org/dsdl/schematron'?>";
    let remote = "<?xml-model type = \"application/relax-ng-compact-syntax\"\n href=\"urn:s\"?>";
    assert_eq!(run(&format!("{rules}<?xml-model href='../schemas/s.rnc'?>"), ""), (true, vec![]));
    assert_eq!(run(remote, "--catalog catalog.xml"), (true, vec![]));
    assert_eq!(run(remote, "--schema none"), (false, vec![]));
    for (instruction, cause) in [
        (remote, "urn:s is remote and in no catalog; supply it with --catalog FILE or --schema FILE"),
        ("<?xml-model href='../schemas/bad.rnc'?>", "schemas/bad.rnc:2:1: expected a pattern"),
    ] {
        let (is_typed, notes) = run(instruction, "");
        assert!(!is_typed && notes.len() == 1 && notes[0].contains(cause), "{notes:?}");
    }
}
