use std::io::{Cursor, Write};

use crate::common::{Folder, Run};

fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each row as its edit, nodes and file.
fn edits(run: &Run) -> Vec<String> {
    assert_eq!(run.rows()[0][9], "file");
    run.rows()[1..].iter().map(|row| [row[0], row[3], row[9]].join(" ")).collect()
}

fn office_file(paragraphs: usize, target: &str) -> Vec<u8> {
    let body = "<w:p><w:r><w:t>Hello</w:t></w:r></w:p>".repeat(paragraphs);
    zipped(&[
        ("_rels/.rels", &format!("<Relationships><Relationship Target='{target}'/></Relationships>")),
        ("word/document.xml", &format!("<w:document xmlns:w='urn:w'><w:body>{body}</w:body></w:document>")),
    ])
}

#[test]
fn every_file_of_two_folders_is_compared() {
    let folder = Folder::with(&[
        ("a/same.xml", "<r><a/></r>"),
        ("b/same.xml", "<r>\n <a/>\n</r>"),
        ("a/deep/changed.rng", "<r>cat</r>"),
        ("b/deep/changed.rng", "<r>dog</r>"),
        ("a/gone.xml", "<gone/>"),
        ("b/new.xml", "<new/>"),
        ("a/old-name.xml", "<kept/>"),
        ("b/renamed.xml", "<kept/>"),
        ("a/README.md", "<b>One"),
        ("b/README.md", "<b>Two"),
        ("a/.git/HEAD", "1"),
        ("b/.git/HEAD", "2"),
    ]);
    folder.write("a/letter.docx", office_file(1, "x"));
    folder.write("b/letter.docx", office_file(2, "x"));
    let run = folder.dtdsim("diff a b");
    let expected = [
        "bytes 1 README.md",
        "text 1 deep/changed.rng",
        "delete 1 gone.xml",
        "insert 3 letter.docx/word/document.xml",
        "insert 1 new.xml",
        "move 1 renamed.xml",
    ];
    assert_eq!((run.status, edits(&run)), (1, expected.map(String::from).into()));
    assert_eq!(folder.dtdsim("diff a b --glob same.*").status, 0);
    folder.dtdsim("diff a b --glob *.none").says(2, "no file to compare");
    assert_eq!(folder.dtdsim("diff a a").status, 0);
    folder.dtdsim("diff a b/new.xml").says(2, "the other is not");
}

#[test]
fn a_broken_member_is_trouble_and_hides_no_other() {
    let folder =
        Folder::with(&[("a/1.xml", "<r/>"), ("b/1.xml", "<r>"), ("a/2.xml", "<r/>"), ("b/2.xml", "<s/>")]);
    let run = folder.dtdsim("diff a b");
    assert_eq!(edits(run.says(2, "1.xml:1")), ["relabel 1 2.xml"]);
    assert_eq!(folder.dtdsim("diff a b --skip-broken").status, 1);
}

#[test]
fn office_files_are_compared_with_their_hidden_members() {
    let folder = Folder::with(&[]);
    folder.write("a.docx", office_file(1, "x"));
    folder.write("b.docx", office_file(2, "y"));
    assert_eq!(
        edits(&folder.dtdsim("diff a.docx b.docx")),
        ["attribute 1 _rels/.rels", "insert 3 word/document.xml"]
    );
    assert_eq!(
        folder.dtdsim("diff a.docx/word/document.xml b.docx/word/document.xml").rows()[1][..4],
        ["insert", "", "w:p", "3"]
    );
    folder.dtdsim("diff a.docx b.docx --format patch").says(2, "one XML document");
}

#[test]
fn a_score_and_a_release_are_compared_whatever_they_are_called_inside() {
    let folder = Folder::with(&[("unpacked/doc.xml", "<r/>")]);
    folder.write("a.mxl", zipped(&[("mimetype", "m"), ("one.musicxml", "<score/>")]));
    folder.write("b.mxl", zipped(&[("mimetype", "m"), ("two.musicxml", "<score><note/></score>")]));
    assert_eq!(edits(&folder.dtdsim("diff a.mxl b.mxl")), ["move 1 two.musicxml", "insert 1 two.musicxml"]);
    folder.write("a.zip", zipped(&[("set-1.0/doc.xml", "<r/>")]));
    folder.write("b.zip", zipped(&[("set-1.1/doc.xml", "<s/>")]));
    assert_eq!(edits(&folder.dtdsim("diff a.zip b.zip")), ["relabel 1 doc.xml"]);
    folder.dtdsim("diff a.zip unpacked").says(0, "from within set-1.0");
}
