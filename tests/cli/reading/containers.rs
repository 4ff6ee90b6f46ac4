//! Compressed files, archives with links, and packages such as .docx.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::gzipped;
use crate::common::{Folder, dtdsim, repository};

/// A content that starts with `->` makes a link.
fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for &(name, content) in members {
        if let Some(target) = content.strip_prefix("->") {
            zip.add_symlink(name, target, SimpleFileOptions::default()).unwrap();
        } else {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

fn tarred(members: &[(&str, &str)], new_header: fn() -> tar::Header) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for &(name, content) in members {
        let mut header = new_header();
        if let Some(target) = content.strip_prefix("->") {
            header.set_size(0);
            header.set_entry_type(tar::EntryType::Symlink);
            tar.append_link(&mut header, name, target).unwrap();
        } else {
            header.set_size(content.len() as u64);
            tar.append_data(&mut header, name, content.as_bytes()).unwrap();
        }
    }
    tar.into_inner().unwrap()
}

#[test]
fn every_compressor_s_frames_are_read_and_a_cut_file_is_not() {
    let folder = Folder::with(&[]);
    for extension in ["bz2", "xz", "zst"] {
        let name = format!("two-frames.xml.{extension}");
        let bytes = std::fs::read(repository().join("fixtures/containers").join(&name)).unwrap();
        folder.write(&format!("whole/{name}"), &bytes);
        folder.write(&name, &bytes[..bytes.len() - 3]);
        folder.dtdsim(&format!("tree {name}")).says(2, "damaged or cut short");
    }
    folder.write(
        "whole/padded.xml.gz",
        [gzipped(b"<wiki><page/>"), gzipped(b"<page/></wiki>"), vec![0; 700]].concat(),
    );
    assert_eq!(folder.dtdsim("tree whole").ok(), "{wiki{page}{page}}\n".repeat(4));
}

#[test]
fn a_zip_may_use_deflate64_and_bzip2() {
    assert_eq!(
        dtdsim("tree fixtures/containers/methods.zip").ok(),
        format!("{{wiki{}}}\n", "{page}".repeat(40)).repeat(2)
    );
}

#[test]
fn links_in_an_archive_are_followed_as_in_its_folder() {
    let members = [
        ("x/real.dtd", "<!ENTITY e '<b/>'>"),
        ("x/z.data", "<z/>"),
        (".hidden/h.xml", "<h/>"),
        ("d/a.xml", "<!DOCTYPE a SYSTEM 'via/real.dtd'><a>&e;</a>"),
        ("d/via", "->../x"),
        ("d/shown", "->../.hidden"),
        ("d/z.xml", "->via/z.data"),
        ("d/again.xml", "->a.xml"),
    ];
    let folder = Folder::with(&[]);
    folder.write("a.zip", zipped(&members));
    folder.write("a.tar", tarred(&members, tar::Header::new_gnu));
    folder.write("v7.tar", tarred(&members, tar::Header::new_old));
    for archive in ["a.zip", "a.tar", "v7.tar"] {
        assert_eq!(folder.dtdsim(&format!("tree {archive}")).ok(), "{a{b}}\n{h}\n{z}\n", "{archive}");
    }
    folder
        .write("b.zip", zipped(&[("a.xml", "<a/>"), ("out.xml", "->../a.xml"), ("loop.xml", "->loop.xml")]));
    folder
        .dtdsim("tree b.zip")
        .says(1, "b.zip/out.xml: the archive has no such file")
        .says(1, "b.zip/loop.xml");
}

#[test]
fn a_package_is_the_document_that_its_user_means() {
    let container =
        |path| format!("<container><rootfiles><rootfile full-path='{path}'/></rootfiles></container>");
    let relationships = "<Relationships><Relationship Type='x/styles' Target='styles.xml'/>\
        <Relationship Type='x/officeDocument' Target='/word/main.xml'/></Relationships>";
    let spine = "<package><manifest><item id='1' href='one%20a.xhtml'/><item id='2' href='../two.xhtml'/>\
        <item id='n' href='nav.xhtml'/></manifest><spine><itemref idref='1'/><itemref idref='2'/></spine></package>";
    let folder = Folder::with(&[]);
    folder
        .write("c/a.mxl", zipped(&[("META-INF/container.xml", &container("t.xml")), ("t.xml", "<score/>")]));
    folder.write(
        "c/b.docx",
        zipped(&[("_rels/.rels", relationships), ("word/main.xml", "<document/>"), ("styles.xml", "<s/>")]),
    );
    folder.write("c/c.odt", zipped(&[("content.xml", "<content/>"), ("styles.xml", "<s/>")]));
    let book = [
        ("META-INF/container.xml", &*container("o/p.opf")),
        ("o/p.opf", spine),
        ("o/one a.xhtml", "<one/>"),
        ("two.xhtml", "<two/>"),
        ("o/nav.xhtml", "<nav/>"),
    ];
    folder.write("c/d.epub", zipped(&book));
    let named = "c/a.mxl\t{score}\nc/b.docx\t{document}\nc/c.odt\t{content}\n\
        c/d.epub/o/one a.xhtml\t{one}\nc/d.epub/two.xhtml\t{two}\n";
    assert_eq!(folder.dtdsim("tree --names c").ok(), named);
    assert_eq!(folder.dtdsim("tree --names c/a.mxl c/b.docx c/c.odt c/d.epub").ok(), named);
    assert_eq!(
        folder.dtdsim("tree c/b.docx/styles.xml c/d.epub/o").ok(),
        "{s}\n{nav}\n{one}\n{package{manifest{item}{item}{item}}{spine{itemref}{itemref}}}\n"
    );
    folder.dtdsim("tree c/b.docx/none.xml").says(2, "c/b.docx has no such member");
    folder.write("bad.docx", zipped(&[("other.xml", "<a/>")]));
    folder.dtdsim("tree bad.docx").says(2, "_rels/.rels: the archive has no such file");
}

#[test]
#[cfg(unix)]
fn a_bad_temporary_folder_is_named() {
    let folder = Folder::with(&[]);
    crate::common::shell(folder.path(), "echo '<a/>' | TMPDIR=nowhere dtdsim tree -")
        .says(2, "temporary folder nowhere");
}

#[test]
fn unpacking_on_another_thread_changes_nothing() {
    let items: String = (0..100_000).map(|number| format!("<i n='{number}'/>\n")).collect();
    let (folder, packed) = (Folder::with(&[]), gzipped(format!("<a>{items}</a>").as_bytes()));
    for (bytes, status) in [(&packed[..], 0), (&packed[..packed.len() / 2], 2)] {
        folder.write("a.xml.gz", bytes);
        let [one, two] = [1, 2].map(|threads| folder.dtdsim(&format!("tree a.xml.gz -j{threads}")));
        assert_eq!((one.status, one.stdout, one.stderr), (status, two.stdout, two.stderr));
    }
}
