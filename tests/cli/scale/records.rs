//! Under `--root`, each record is a document.

use crate::common::Folder;

/// Eleven records, one a line from line 2. The third is odd.
fn dump() -> Folder {
    let record = |number: usize| match (number, number % 2) {
        (3, _) => "<r><y>2001</y><x/><z/></r>",
        (_, 1) => "<r><y>2001</y><a/></r>",
        _ => "<r><y>2002</y><b k='v'/></r>",
    };
    let folder = Folder::with(&[]);
    folder.write("dump.xml", format!("<dump>\n{}\n</dump>", Vec::from_iter((1..=11).map(record)).join("\n")));
    (1..=11).for_each(|number| folder.write(&format!("files/{number:02}.xml"), record(number)));
    folder
}

fn without_examples(table: &str, column: usize) -> Vec<String> {
    let kept = |row: &str| {
        row.split('\t').enumerate().filter(|&(at, _)| at != column).map(|(_, cell)| cell).collect()
    };
    table.lines().map(kept).collect()
}

#[test]
fn records_give_what_files_of_their_own_give() {
    let folder = dump();
    for (command, example_column) in [
        ("matrix --measure js", usize::MAX),
        ("matrix --measure local", usize::MAX),
        ("stats", 7),
        ("explain", 4),
        ("classify --leave-one-out", 0),
        ("fit -o saved", usize::MAX),
    ] {
        let [records, files] = ["dump.xml --root r", "files"].map(|input| {
            without_examples(&folder.dtdsim(&format!("{command} {input} --group-by y")).ok(), example_column)
        });
        assert!(records.len() > 2, "{command}");
        assert_eq!(records, files, "{command}");
    }
}

#[test]
fn a_schema_that_holds_tags_back_changes_no_group() {
    let folder = dump();
    // Which `dump` and which `r` it is shows only at their ends.
    let schema = "start = element dump { r* } | element dump { r*, element end { empty } }
        r = element r { y, element a { empty } } | element r { y, element b { attribute k { text } } }
          | element r { y, element x { empty }, element z { empty } }
        y = element y { text }";
    folder.write("s.rnc", schema);
    let explained = |schema| {
        folder
            .dtdsim(&format!("explain dump.xml --root r --group-by y --measure local --schema {schema}"))
            .ok()
    };
    assert_eq!(explained("s.rnc"), explained("none"));
}

#[test]
fn each_record_has_a_name_that_is_an_input() {
    let folder = dump();
    let run = folder.dtdsim("matrix dump.xml --root r --each --measure js");
    assert_eq!(run.rows()[0][1..], Vec::from_iter((1..=11).map(|number| format!("dump.xml#{number}"))));
    let pair = folder.dtdsim("matrix dump.xml#1 dump.xml#3 --root r --measure js");
    assert_eq!(pair.rows()[1][2], run.rows()[1][3]);
    assert!(
        folder
            .dtdsim("classify --train files --group-by y --root r -- dump.xml#2")
            .ok()
            .contains("\ndump.xml#2\t2002\t")
    );
}

#[test]
fn audit_ranks_records_within_their_groups() {
    let folder = dump();
    folder.write("s.dtd", "<!ELEMENT dump (r*)> <!ELEMENT r (y, (a | b))> <!ELEMENT y ANY> <!ELEMENT a EMPTY> <!ELEMENT b EMPTY> <!ATTLIST b k CDATA #IMPLIED>");
    let run = folder.dtdsim("audit dump.xml --root r --group-by y --schema s.dtd");
    let of_kind = |kind| {
        Vec::from_iter(run.rows().iter().filter(|row| row[1] == kind).map(|row| [row[0], row[2], row[5]]))
    };
    assert_eq!(of_kind("unusual"), [["dump.xml#3", "4", "2001"]]);
    assert_eq!(of_kind("invalid")[0], ["dump.xml", "4", "2001"]);
}

#[test]
fn a_record_without_the_value_takes_it_from_around_it() {
    let groups = |xml: &str, path: &str| {
        let run =
            Folder::with(&[("d.xml", xml)]).dtdsim(&format!("fit d.xml --root r --group-by {path} -o saved"));
        Vec::from_iter(run.rows()[1..].iter().map(|row| format!("{}={}", row[0], row[1]))).join(" ")
    };
    assert_eq!(
        groups("<d><g n='A'><r/><r/></g><g><r/></g><g n='B'><r n='C'/><r/></g></d>", "@n"),
        "(none)=1 A=2 B=1 C=1"
    );
    assert_eq!(groups("<d><h><by>A</by><by>X</by></h><r/><r/><h><by>B</by></h><r/></d>", "by"), "A=2 B=1");
    assert_eq!(groups("<d><r/><by>A</by></d>", "by"), "A=1");
}

#[test]
fn a_file_that_breaks_off_adds_none_of_its_records() {
    let folder = dump();
    let clean = folder.dtdsim("stats dump.xml --root r --group-by y -j1").ok();
    folder.write("cut.xml", "<dump><r><y>2001</y></r><r><y>2003</y></r><r>");
    assert_eq!(
        folder.dtdsim("stats cut.xml dump.xml --root r --group-by y -j1").says(1, "cut.xml:1").stdout,
        clean
    );
}
