//! Manifests as people and their programs write them.

use crate::common::{Folder, Run};

fn grouped(manifest: &str) -> Run {
    let documents = [
        ("a.xml", "<r/>"),
        ("b.xml", "<r/>"),
        ("e\u{301}.xml", "<r/>"),
        ("x/1.xml", "<r/>"),
        ("m", manifest),
    ];
    Folder::with(&documents).dtdsim("fit --group-by m -o p.profile")
}

#[test]
fn every_spelling_gives_the_same_groups() {
    for manifest in [
        ",file,group\n0,a.xml,\"Zola, É\"\n1,b.xml,y\n2,é.xml,\"Zola, É\"\n",
        "\"\",\"file\",\"group\"\n\"1\",\"a.xml\",\"Zola, É\"\n\"2\",\"b.xml\",\"y\"\n\"3\",\"é.xml\",\"Zola, É\"\n",
        "\"file\" \"group\"\n\"1\" \"a.xml\" \"Zola, É\"\n\"2\" \"b.xml\" \"y\"\n\"3\" \"é.xml\" \"Zola, É\"\n",
        "0\ta.xml\tZola, É\n1\tb.xml\ty\n2\té.xml\tZola, É\n",
        "Datei;Autor\na.xml;Zola, É\nb.xml;y\né.xml;Zola, E\u{301}\n",
        "Delivery, 2026\n\nfile.name|year|group\na.xml|1|Zola, É\nb.xml|2|y\né.xml|3|Zola, É\n",
        "Zola, É\ta.xml\ny\tb.xml\nZola, É\té.xml\n",
    ] {
        assert_eq!(
            grouped(manifest).ok(),
            "collection\tdocuments\tnodes\nZola, É\t2\t2\ny\t1\t1\n",
            "{manifest}"
        );
    }
}

#[test]
fn a_doubtful_row_stops_the_run_with_its_line() {
    for (manifest, message) in [
        ("file\tgroup\nxx\tA\nx\tB\n", "m:2: xx: No such file"),
        ("xx\tA\nx\tB\n", "m:1: xx: No such file"),
        ("lost.xml\tA\na.xml\tB\n", "m:1: lost.xml: No such file"),
        ("a.xml,Smith, John\nb.xml,Smith, Jane\n", "m:1: a.xml: this row has 3 cells"),
        ("file,group\na.xml,x\nb.xml,Smith, Jane\n", "m:3: b.xml: this row has 3 cells"),
        ("a.xml\t\"Odd title\nb.xml\ty\n", "m:1:7: this quote never closes"),
        ("a.xml,\"Odd\nb.xml,\"y\"\n", "m:1:7: this quote never closes"),
    ] {
        grouped(manifest).says(2, message);
    }
}
