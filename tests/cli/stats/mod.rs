//! Tests of stats.

use crate::common::{Folder, dtdsim, dtdsim_on_data};

const DTD: &str = "<!ELEMENT book (div*)> <!ELEMENT div (head?, (p | div)*)> <!ELEMENT head EMPTY>
    <!ELEMENT p EMPTY> <!ELEMENT note EMPTY> <!ATTLIST div type CDATA #IMPLIED part CDATA 'N'>";

fn books() -> Folder {
    let book = |body: &str| format!("<!DOCTYPE book SYSTEM '../book.dtd'>\n<book>\n{body}</book>");
    let chapter = "<div type='chapter'><head/><p/><p/></div>\n";
    Folder::with(&[
        ("book.dtd", DTD),
        ("old/1.xml", &book(&chapter.repeat(3))),
        ("old/2.xml", &book(&format!("{chapter}<div type='chapetr'><p/></div>"))),
        ("new/3.xml", &book("<div><div><p/></div></div>")),
    ])
}

/// The rows of a run, with `|` between cells.
fn rows(folder: &Folder, line: &str) -> Vec<String> {
    folder.dtdsim(line).ok().lines().map(|row| row.replace('\t', "|")).collect()
}

#[test]
fn each_collection_has_its_counts_and_document_frequencies() {
    let expected = [
        "kind|name|value|old|old documents|new|new documents|example|note",
        "total|*||20|2|4|1||",
        "element|p||9|2|1|1|old/1.xml:3|",
        "element|div||5|2|2|1|old/1.xml:3|",
        "element|head||4|2|0|0|old/1.xml:3|",
        "element|book||2|2|1|1|old/1.xml:2|",
        "child|div/p||9|2|1|1|old/1.xml:3|",
        "child|book/div||5|2|1|1|old/1.xml:3|",
        "child|div/head||4|2|0|0|old/1.xml:3|",
        "child|div/div||0|0|1|1|new/3.xml:3|",
        "attribute|div@type||5|2|0|0|old/1.xml:3|2 values",
        "value|div@type|chapter|4|2|0|0|old/1.xml:3|",
        "value|div@type|chapetr|1|1|0|0|old/2.xml:4|",
        "unused|note||0|0|0|0||",
        "rare|div@type|chapetr|1|1|0|0|old/2.xml:4|close to `chapter`, which occurs 4 times",
    ];
    assert_eq!(rows(&books(), "stats old new --allow ."), expected);
}

#[test]
fn the_view_changes_the_counts_but_not_what_is_unused() {
    let found = rows(&books(), "stats old --allow . --ignore head --attr type --show child,unused --top 1");
    assert_eq!(found[1..], ["child|div[type=chapter]/p||8|2|old/1.xml:3|", "unused|note||0|0||"]);
}

#[test]
fn a_relax_ng_schema_has_unused_elements_too() {
    let folder = Folder::with(&[
        ("s.rnc", "namespace x = 'urn:x'\nelement r { element x:a { empty }*, element b { empty }? }"),
        ("c/1.xml", "<r xmlns:y='urn:x'><y:a/></r>"),
    ]);
    assert_eq!(rows(&folder, "stats c --schema s.rnc --show unused,attribute")[1..], ["unused|b||0|0||"]);
}

#[test]
fn identifiers_are_given_up_on_whatever_the_threads() {
    let folder = Folder::with(&[]);
    for file in 0..12 {
        let items: String = (0..100).map(|item| format!("<i id='f{file}i{item}' n='{item}'/>")).collect();
        folder.write(&format!("c/{file}.xml"), format!("<r>{items}</r>"));
    }
    let found = rows(&folder, "stats c -j1 --show attribute,value --values 1");
    let expected = [
        "attribute|i@id||1200|12|c/0.xml:1|over 1000 values",
        "attribute|i@n||1200|12|c/0.xml:1|100 values",
        "value|i@n|0|12|12|c/0.xml:1|",
    ];
    assert_eq!(found[1..], expected);
    assert_eq!(rows(&folder, "stats c -j5"), rows(&folder, "stats c -j1"));
    assert_eq!(rows(&folder, "stats c --show value --values 1200").len(), 1 + 1200 + 100);
}

#[test]
fn long_values_are_shortened_but_kept_apart() {
    let long = "€".repeat(200);
    let folder =
        Folder::with(&[("a.xml", &format!("<r><i d='{long}a'/><i d='{long}b'/><i d='{long}a'/></r>"))]);
    let run = folder.dtdsim("stats a.xml --show value");
    let found: Vec<_> = run.rows()[1..].iter().map(|row| (row[2].len() < 130, row[3])).collect();
    assert_eq!(found, [(true, "2"), (true, "1")]);
}

#[test]
fn a_broken_file_adds_nothing() {
    let folder = books();
    let clean = folder.dtdsim("stats old --allow . -j1 --show element,attribute,value").ok();
    folder.write("old/1a.xml", "<book><div type='cut'><p/>");
    let run = folder.dtdsim("stats old --allow . -j1 --show element,attribute,value");
    assert_eq!(run.says(1, "old/1a.xml:1").stdout, clean);
}

#[test]
fn a_document_with_a_rare_root_counts() {
    let folder = books();
    folder.write("old/manifest.xml", "<manifest/>");
    for option in ["", "--keep-strays"] {
        assert_eq!(
            rows(&folder, &format!("stats old --allow . --show total {option}"))[1],
            "total|*||21|3||"
        );
    }
}

#[test]
fn namespaces_are_not_merged_in_silence() {
    let folder = Folder::with(&[("d.xml", "<r xmlns:x='urn:x'><title/><x:title/><x:title/></r>")]);
    folder
        .dtdsim("stats d.xml --show total")
        .says(0, "different namespaces under 1 name (title); --namespaces");
    assert_eq!(
        rows(&folder, "stats d.xml --show element")[1],
        "element|title||3|1|d.xml:1|2 namespaces: 1 in none, 2 in urn:x"
    );
    assert_eq!(folder.dtdsim("stats d.xml --namespaces").stderr, "");
}

#[test]
fn the_example_of_an_element_is_the_first_to_start() {
    let folder = Folder::with(&[("d.xml", "<div>\n<p>\n<div/>\n<p/>\n</p></div>")]);
    assert_eq!(
        rows(&folder, "stats d.xml --show element")[1..],
        ["element|div||2|1|d.xml:1|", "element|p||2|1|d.xml:2|"]
    );
}

#[test]
fn only_a_pointer_that_leads_nowhere_is_a_slip() {
    let speeches = "<sp who='#mina'/>".repeat(4) + "<sp who='#dina'/><sp who='#mima'/>";
    let folder =
        Folder::with(&[("d.xml", &format!("<r><p xml:id='mina'/><p xml:id='dina'/>{speeches}</r>"))]);
    let expected = "rare|sp@who|#mima|1|1|d.xml:1|close to `#mina`, which occurs 4 times";
    assert_eq!(rows(&folder, "stats d.xml --show rare")[1..], [expected]);
}

#[test]
fn a_profile_gives_what_it_holds_and_says_what_it_lacks() {
    let counts = |collection: &str, kinds: &str| {
        let run = dtdsim(&format!("stats c=fixtures/profiles/{collection} --attr type --show {kinds}"));
        Vec::from_iter(run.ok().lines().map(|row| row.rsplitn(3, '\t').last().unwrap().to_owned()))
    };
    for (profile, kinds) in
        [("v1.profile", "total,element,child"), ("v2.profile", "total,element,child,attribute,value")]
    {
        assert_eq!(counts(profile, kinds), counts("documents", kinds));
    }
    dtdsim("stats fixtures/profiles/v1.profile").says(0, "need the documents");
    dtdsim("stats fixtures/profiles/v1.profile --show rare").says(2, "need the documents");
    dtdsim("stats fixtures/profiles/v2.profile --show unused").says(2, "need the documents");
    dtdsim("stats fixtures/profiles/v1.profile corpora/essays").says(2, "its view differs");
}

/// The figures are those of Python's ElementTree.
#[test]
#[ignore = "needs DTDSIM_DATA"]
fn real_counts_agree_with_another_parser() {
    let plays = dtdsim_on_data("stats shakespeare --show total,element,child").ok();
    let dramas = dtdsim_on_data("stats tei-dracor --show attribute,value").ok();
    for row in [
        "total\t*\t\t179618\t37\t",
        "element\tEPILOGUE\t\t6\t6\t",
        "child\tLINE/STAGEDIR\t\t618\t36\t",
        "attribute\tsp@who\t\t31577\t66\t",
        "value\tdiv@type\tscene\t760\t36\t",
    ] {
        assert!(plays.contains(row) || dramas.contains(row), "{row}");
    }
}
