//! `--each` and `--group-by`.

use super::fit_in_shards;
use crate::common::Folder;

fn library() -> Folder {
    let book = |author: &str, kind: &str, body: &str| {
        format!(
            "<book kind='{kind}'><cited><by>X</by></cited><head><by role='editor'> </by><by role='author'>{author}</by></head>{body}</book>"
        )
    };
    Folder::with(&[
        ("lib/1.xml", &book("Author\n A", "verse", "<p/>")),
        ("lib/2.xml", &book("Author B", "prose", "<p/><p/>")),
        ("lib/more/1.xml", &book("Author &#65;", "prose", "<p/><p/><p/>")),
    ])
}

/// The matrix of authors A and B, from profiles of their files.
fn by_author(folder: &Folder) -> String {
    folder.dtdsim("fit lib/1.xml lib/more -o a").ok();
    folder.dtdsim("matrix A=a B=lib/2.xml").ok()
}

#[test]
fn each_document_is_a_collection() {
    let folder = library();
    let expected = folder.dtdsim("matrix lib/1.xml lib/2.xml lib/more/1.xml").ok();
    assert!(expected.starts_with("name\tlib/1.xml\t2.xml\tmore/1.xml\n"));
    folder.write("lib/0.xml", "<book>");
    assert_eq!(folder.dtdsim("matrix --each lib").says(1, "lib/0.xml:1:7").stdout, expected);
    assert_eq!(
        folder.dtdsim("matrix lib/0.xml lib/1.xml lib/2.xml lib/more/1.xml").says(1, "0.xml").stdout,
        expected
    );
}

#[test]
fn a_value_in_each_document_forms_groups() {
    let folder = library();
    let expected = by_author(&folder);
    for path in ["head/by", "//book/head/by", "by[@role='author']"] {
        assert_eq!(
            folder.dtdsim(&format!("matrix lib --group-by {path}")).ok().replace("Author ", ""),
            expected,
            "{path}"
        );
    }
    for path in ["book@kind", "@kind", "book/@kind"] {
        assert!(
            folder.dtdsim(&format!("matrix lib --group-by {path}")).ok().starts_with("name\tprose\tverse\n")
        );
    }
    fit_in_shards(&folder, "lib --group-by head/by", 2);
    assert_eq!(folder.dtdsim("matrix merged").ok().replace("Author ", ""), expected);

    folder.dtdsim("matrix lib --group-by autor").says(2, "no document has such a value");
    folder.write("lib/3.xml", "<book/>");
    folder.dtdsim("matrix lib --group-by head/by").says(0, "the group (none) holds 1 document");
}

#[test]
fn a_manifest_forms_groups() {
    let folder = library();
    let expected = by_author(&folder);
    for (name, manifest, inputs) in [
        ("m.tsv", "lib/2.xml\tB\nlib/1.xml\tA\nlib/more\tA\n./lib/1.xml\tA\n", ""),
        (
            "lib/m.csv",
            "\u{FEFF}My library\r\n\r\nFile;Author\r\n1.xml;A\r\nmore\\1.xml; A\r\n2.xml;B\r\n",
            "",
        ),
        ("m.csv", "group,file\nA,lib/1.xml\nA,lib/more/1.xml\nB,lib/2.xml\n", ""),
        ("m.csv", "file,group\n1.xml,A\nmore/1.xml,A\nlib/2.xml,B\n", "lib"),
    ] {
        folder.write(name, manifest);
        assert_eq!(folder.dtdsim(&format!("matrix {inputs} --group-by {name}")).ok(), expected, "{name}");
        fit_in_shards(&folder, &format!("{inputs} --group-by {name}"), 2);
        assert_eq!(folder.dtdsim("matrix merged").ok(), expected, "{name}");
    }
    folder.write("m.csv", "lib/1.xml,A\n");
    folder.dtdsim("matrix lib --group-by m.csv").says(0, "left out 2 documents");
    folder.write("m.csv", "lib/1.xml,A\nlib/9.xml,B\n");
    folder.dtdsim("matrix --group-by m.csv").says(2, "m.csv:2: lib/9.xml: No such file");
    folder.write("m.csv", "lib/1.xml,A\nlib/2.xml\n");
    folder.dtdsim("matrix --group-by m.csv").says(2, "m.csv:2: lib/2.xml: a row needs a file and its group");
}
