//! Columns, the summary, the exit status, and the formats for continuous integration.

use super::rows;
use crate::common::Folder;

const DOCTYPE: &str = "<!DOCTYPE r [<!ELEMENT r (p*)><!ELEMENT p EMPTY><!ATTLIST p n NMTOKEN #IMPLIED>]>";

fn delivery() -> Folder {
    Folder::with(&[
        ("c/good.xml", &format!("{DOCTYPE}<r/>")),
        ("c/one & two.xml", &format!("{DOCTYPE}\n<r><p n='é'/><p n='&lt;'/><p n='?'/></r>")),
        ("c/three.xml", &format!("{DOCTYPE}\n<r><p n='!'/><q/></r>")),
        ("c/free.xml", "<r/>"),
    ])
}

#[test]
fn rows_have_a_column_and_a_path() {
    let folder = delivery();
    folder.write(
        "n.xml",
        "<r xmlns='urn:a'><p/><q/><p xmlns=''><q xml:base='#a' xmlns:l='urn:l' l:href='#b'/></p></r>",
    );
    let places = |input| {
        let rows = rows(&folder.dtdsim(&format!("audit {input} --format json")));
        let with_paths =
            rows.iter().filter_map(|row| Some(format!("{} {}", row["column"], row["path"].as_str()?)));
        Vec::from_iter(with_paths)
    };
    assert_eq!(places("c"), ["14 /r/p[2]/@n", "27 /r/p[3]/@n", "4 /r/p[1]/@n", "14 /r/q[1]"]);
    let q = "38 /*[name()='r']/*[name()='p'][2]/q[1]";
    assert_eq!(places("n.xml"), [format!("{q}/@*[name()='l:href']"), format!("{q}/@xml:base")]);
}

#[test]
fn the_summary_counts_every_violation_by_cause() {
    let run = delivery().dtdsim("audit c --summary --violations 1 --top 0");
    let rows = run.rows();
    assert_eq!(rows[0], ["finding", "rule", "detail", "documents", "occurrences", "example"]);
    assert_eq!(
        [rows[1][1], rows[1][3], rows[1][4], rows[1][5]],
        ["attribute-value", "2", "3", "c/one & two.xml:2:14"]
    );
    assert!(rows[1][2].contains("(and others like it)"));
    assert_eq!(
        rows[2],
        [
            "invalid",
            "undeclared-element",
            "in r: found q, allowed p or its end",
            "1",
            "1",
            "c/three.xml:2:14"
        ]
    );
    assert_eq!((rows.len(), run.status), (5, 1));
}

#[test]
fn fail_on_chooses_what_gives_exit_status_1() {
    let folder = delivery();
    folder.write("cut.xml", "<r>");
    folder.write("lost.xml", "<!DOCTYPE r SYSTEM 'lost.dtd'><r/>");
    for (arguments, status) in [
        ("c/good.xml c/free.xml", 0),
        ("c/good.xml c/free.xml --fail-on unchecked", 1),
        ("lost.xml", 1),
        ("lost.xml cut.xml --fail-on invalid", 0),
        ("lost.xml cut.xml --fail-on invalid,Broken", 1),
        ("c cut.xml --skip-broken", 1),
        ("c cut.xml --fail-on none", 0),
        ("c --fail-on invlaid", 2),
    ] {
        assert_eq!(folder.dtdsim(&format!("audit {arguments}")).status, status, "{arguments}");
    }
}

#[test]
fn sarif_has_a_result_for_each_finding() {
    let folder = delivery();
    assert_eq!(folder.dtdsim("audit c --top 0 -o out.sarif").status, 1);
    let log: serde_json::Value = serde_json::from_str(&folder.read("out.sarif")).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(results.iter().map(|result| &result["level"])),
        ["error", "error", "error", "error", "note"]
    );
    let place = serde_json::json!({
        "artifactLocation": { "uri": "c/one%20%26%20two.xml" },
        "region": { "startLine": 2, "startColumn": 14 },
    });
    assert_eq!(
        (&results[0]["ruleId"], &results[0]["locations"][0]["physicalLocation"]),
        (&"attribute-value".into(), &place)
    );
}

#[test]
fn junit_has_a_test_for_each_document() {
    let run = delivery().dtdsim("audit c --top 0 --format junit");
    let report = roxmltree::Document::parse(&run.stdout).unwrap();
    assert_eq!(
        ["tests", "failures", "skipped"].map(|name| report.root_element().attribute(name).unwrap()),
        ["4", "2", "1"]
    );
    let tests = report.descendants().filter(|node| node.has_tag_name("testcase"));
    let outcomes = tests.map(|test| {
        (
            test.attribute("name").unwrap(),
            test.first_element_child().map_or("", |first| first.tag_name().name()),
        )
    });
    let expected = [
        ("c/free.xml", "skipped"),
        ("c/good.xml", ""),
        ("c/one & two.xml", "failure"),
        ("c/three.xml", "failure"),
    ];
    assert_eq!(Vec::from_iter(outcomes), expected);
    assert!(report.descendants().any(|node| node.text().is_some_and(|text| text.contains("found @n=\"<\""))));
}
