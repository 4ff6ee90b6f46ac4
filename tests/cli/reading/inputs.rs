//! Folders, archives, lists and names.

use std::io::{Cursor, Write};

use super::gzipped;
use crate::common::{Folder, run_in};

const MEMBERS: [(&str, &str); 4] = [
    ("c/dtd/a.dtd", "<!ENTITY e '<b/>'>"),
    ("c/docs/1.xml", "<!DOCTYPE a SYSTEM '../dtd/a.dtd'><a>&e;</a>"),
    ("c/docs/2.XML", "<a/>"),
    ("__MACOSX/._1.xml", "junk"),
];

fn tarred() -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, content) in MEMBERS {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        tar.append_data(&mut header, name, content.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap()
}

fn zipped(method: zip::CompressionMethod) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in MEMBERS {
        zip.start_file(name, zip::write::SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn an_archive_reads_like_its_folder() {
    let folder = Folder::with(&[]);
    let (stored, deflated) =
        (zipped(zip::CompressionMethod::Stored), zipped(zip::CompressionMethod::Deflated));
    for (name, bytes) in
        [("a.tar", tarred()), ("a.tar.gz", gzipped(&tarred())), ("a.zip", stored), ("b.zip", deflated)]
    {
        folder.write(name, bytes);
        let expected = format!("{name}/c/docs/1.xml\t{{a{{b}}}}\n{name}/c/docs/2.XML\t{{a}}\n");
        assert_eq!(folder.dtdsim(&format!("tree --names {name}")).ok(), expected);
    }
}

#[test]
fn a_damaged_archive_or_gzip_is_never_read_as_whole() {
    let folder = Folder::with(&[]);
    let (zip, tgz, gz) = (zipped(zip::CompressionMethod::Stored), gzipped(&tarred()), gzipped(b"<a/>"));
    for (name, bytes) in [
        ("a.zip", &zip[..200]),
        ("a.tar", &tarred()[..2048]),
        ("a.tgz", &tgz[..150]),
        ("a.xml.gz", &gz[..gz.len() - 3]),
    ] {
        folder.write(name, bytes);
        folder.dtdsim(&format!("tree {name}")).says(2, &format!("{name}: ")).says(2, "damaged");
    }
    let mut altered = zip.clone();
    altered[zip.windows(4).position(|bytes| bytes == b"<a/>").unwrap() + 1] = b'z';
    folder.write("a.zip", altered);
    assert_eq!(folder.dtdsim("tree a.zip").says(1, "wrong checksum").stdout, "{a{b}}\n");
}

#[test]
fn a_folders_documents_are_its_visible_xml_files() {
    let others = [
        ("c/.hidden.xml", "<h/>"),
        ("c/.git/x.xml", "<h/>"),
        ("c/catalog.xml", "<catalog xmlns='urn:oasis:names:tc:entity:xmlns:xml:catalog'/>"),
        ("c/d.txt", "<t/>"),
    ];
    let folder = Folder::with(&others);
    folder.write("c/b [1] é.TEI", "<b/>");
    folder.write("c/a/a.xml.gz", gzipped(b"<a/>"));
    assert_eq!(folder.dtdsim("tree c").says(0, "passed over 3 files").stdout, "{a}\n{b}\n");
    assert_eq!(folder.dtdsim("tree c --glob *.txt --glob a/*").ok(), "{a}\n{t}\n");
    folder.dtdsim("tree c/a c/absent").says(2, "c/absent: No such file");
}

#[test]
fn a_readme_or_schema_that_a_wildcard_sweeps_up_is_skipped() {
    let folder =
        Folder::with(&[("README.md", "<p>Hello</p>"), ("a.dtd", "<!ELEMENT a EMPTY>"), ("a.xml", "<a/>")]);
    assert_eq!(folder.dtdsim("tree README.md a.dtd a.xml").says(0, "skipped README.md").stdout, "{a}\n");
}

#[test]
fn a_broken_file_is_reported_and_the_rest_still_gives_a_result() {
    let folder = Folder::with(&[("c/bad.xml", "<a><b>"), ("c/good.xml", "<a/>")]);
    assert_eq!(folder.dtdsim("tree c").says(1, "c/bad.xml:1:7: ").stdout, "{a}\n");
    folder.dtdsim("tree c --skip-broken").says(0, "c/bad.xml:1:7: ");
}

#[test]
fn inputs_come_from_lists_pipes_and_names() {
    let folder = Folder::with(&[
        ("a b.xml", "<a/>"),
        ("c/d.xml", "<d/>"),
        ("list", "\u{FEFF}c\r\n\r\n\"a b.xml\" \r\n"),
    ]);
    assert_eq!(folder.dtdsim("tree --from-file list").ok(), "{d}\n{a}\n");
    let piped = |args: &[&str], stdin| run_in(folder.path(), args, stdin).ok();
    assert_eq!(piped(&["tree", "-0", "--from-file", "-"], "a b.xml\0c\0"), "{a}\n{d}\n");
    assert_eq!(piped(&["tree", "-"], " <x><y/></x>"), "{x{y}}\n");
    assert_eq!(piped(&["tree", "-"], "odd\t{x}\n{y}"), "odd\t{x}\n{y}\n");
    assert_eq!(folder.dtdsim("tree --names new=c/").ok(), "new/d.xml\t{d}\n");
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_no_file_is_met_twice() {
    use std::os::unix::{ffi::OsStrExt, fs::symlink};
    let folder = Folder::with(&[("c/sub/a.xml", "<a/>"), ("other/b.xml", "<b/>"), ("sibling/s.xml", "<s/>")]);
    for (target, link) in [
        ("..", "c/up"),
        (".", "c/sub/loop"),
        ("sub", "c/alias"),
        ("sub/a.xml", "c/a.xml"),
        ("../other", "c/z"),
    ] {
        symlink(target, folder.path().join(link)).unwrap();
    }
    assert_eq!(folder.dtdsim("tree c").ok(), "{a}\n{b}\n");
    symlink("nowhere", folder.path().join("c/dangling.xml")).unwrap();
    folder.dtdsim("tree c").says(1, "c/dangling.xml: No such file");
    // Some file systems refuse a name that is not UTF-8.
    if std::fs::write(folder.path().join(std::ffi::OsStr::from_bytes(b"other/\xE9\n\x1b.xml")), "<odd/>")
        .is_ok()
    {
        assert!(folder.dtdsim("tree --names other").ok().ends_with("other/\u{FFFD}\\n\\u{1b}.xml\t{odd}\n"));
    }
}
