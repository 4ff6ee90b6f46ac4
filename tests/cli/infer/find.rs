//! `find`.

use crate::common::{Folder, dtdsim, repository, run_in};

const DOCUMENT: &str = "<!DOCTYPE r [<!ATTLIST p kind CDATA 'plain'>]>
<r xmlns:x='urn:x/y'>
<div type='a/b=c'><head/>
<p>1850</p>
<p kind='odd'> two
words </p></div>
<div x:n='12'/>
<x:p>text<b/></x:p>
</r>";

#[test]
fn each_form_of_pattern_finds_its_lines() {
    let folder = Folder::with(&[("a.xml", DOCUMENT)]);
    for (pattern, lines) in [
        ("p", "4 5 8"),
        ("x:p", "8"),
        ("{urn:x/y}p", "8"),
        ("div/p", "4 5"),
        ("*/div", "3 7"),
        ("div/head+p", "4"),
        ("div/+head", "3"),
        ("div/p+", "5"),
        ("div/head+", ""),
        ("div/+", "7"),
        ("div@type=a/b=c", "3"),
        ("//div/@type", "3"),
        ("@x:n", "7"),
        ("div@n~99", "7"),
        ("p@kind=plain", "4"),
        ("p=1850", "4"),
        ("p=text", ""),
        ("p~text", "5"),
        ("head=", "3"),
        ("div[type=a/b=c]/p --attr type", "4 5"),
        ("p/#text+b --text", "8"),
        ("p/+#text --text", "4 5 8"),
        ("r/p --unwrap div", "4 5 8"),
        ("p --ignore div", "8"),
    ] {
        let run = folder.dtdsim(&format!("find {pattern} a.xml"));
        let found = Vec::from_iter(run.rows()[1..].iter().map(|row| row[1])).join(" ");
        assert_eq!((found.as_str(), run.status), (lines, i32::from(lines.is_empty())), "{pattern}");
    }
    assert_eq!(
        folder.dtdsim("find p@kind=odd a.xml").ok(),
        "file\tline\tpath\na.xml\t5\t/r/div[1]/p[2]/@kind\n"
    );
    folder.dtdsim("find a/b/c a.xml").says(2, "is no pattern");
}

#[test]
fn files_are_listed_with_or_without_it_and_a_broken_one_in_neither() {
    let folder = Folder::with(&[("d/has.xml", "<r><a/><a/></r>"), ("d/lacks.xml", "<r/>")]);
    assert_eq!(folder.dtdsim("find a d -l").ok(), "d/has.xml\n");
    assert_eq!(folder.dtdsim("find a d --without").ok(), "d/lacks.xml\n");
    assert_eq!(folder.dtdsim("find r d --without").status, 1);
    folder.dtdsim("fit d -o d.profile").ok();
    folder.dtdsim("find a d.profile").says(2, "find needs the documents");
    folder.write("d/broken.xml", "<r>");
    assert_eq!(folder.dtdsim("find a d --without").says(1, "broken.xml").stdout, "d/lacks.xml\n");
}

#[test]
fn every_row_of_stats_has_as_many_places_as_it_counts() {
    for view in ["", "--attr type --text --unwrap body"] {
        let stats = dtdsim(&format!("stats corpora/essays --show element,child,attribute,value {view}"));
        assert!(stats.rows().len() > 20);
        for row in stats.rows()[1..].iter().filter(|row| !row[2].contains(' ')) {
            let pattern = if row[0] == "value" { format!("{}={}", row[1], row[2]) } else { row[1].into() };
            let places = dtdsim(&format!("find {pattern} corpora/essays {view}")).ok().lines().count() - 1;
            assert_eq!(places.to_string(), row[3], "{pattern} {view}");
        }
    }
}

#[test]
fn every_row_of_explain_has_places() {
    let explained = dtdsim("explain corpora/articles corpora/letters");
    let rows = explained.rows();
    let column = rows[0].iter().position(|&name| name == "find").unwrap();
    let patterns =
        Vec::from_iter(rows[1..].iter().map(|row| row[column]).filter(|pattern| !pattern.is_empty()));
    assert!(patterns.len() > 10);
    for pattern in patterns {
        run_in(repository(), &["find", pattern, "corpora/articles", "corpora/letters"], "").ok();
    }
}
