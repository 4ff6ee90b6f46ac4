//! Each limit, tried under a cap on memory and processor time so that a missing one fails the test.
#![cfg(target_os = "linux")]

use std::process::Command;

use super::gzipped;
use crate::common::{Folder, Run};

fn capped(folder: &Folder, line: &str) -> Run {
    let script = format!("ulimit -v 1500000 -t 60; exec \"$0\" -j1 {line}");
    let mut shell = Command::new("bash");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_dtdsim")]).current_dir(folder.path());
    shell.output().unwrap().into()
}

fn refused(document: &str, message: &str) {
    capped(&Folder::with(&[("doc.xml", document)]), "matrix doc.xml").says(2, "doc.xml:").says(2, message);
}

/// Entities e1 to e9, each of which holds the one before ten times.
fn tenfold(declare: &str, refer: &str) -> String {
    (1..10)
        .map(|n| format!("<!ENTITY {declare} e{n} '{}'>", format!("{refer}e{};", n - 1).repeat(10)))
        .collect()
}

#[test]
fn entity_bombs_are_refused() {
    let general = tenfold("", "&");
    for (seed, body) in
        [("ha", "<a>&e9;</a>"), ("", "<a>&e9;</a>"), ("<b/>", "<a>&e9;</a>"), ("ha", "<a b='&e9;'/>")]
    {
        refused(&format!("<!DOCTYPE a [<!ENTITY e0 '{seed}'>{general}]>{body}"), "expand past the limit");
    }
    let quadratic =
        format!("<!DOCTYPE a [<!ENTITY e '{}'>]><a>{}</a>", "x".repeat(100_000), "&e;".repeat(100_000));
    refused(&quadratic, "expand past the limit");
    let folder = Folder::with(&[
        ("a.dtd", &format!("<!ENTITY % e0 'ha'>{}", tenfold("%", "%"))),
        ("doc.xml", "<!DOCTYPE a SYSTEM 'a.dtd'><a/>"),
    ]);
    capped(&folder, "tree doc.xml").says(2, "expand past the limit");
}

#[test]
fn an_inclusion_bomb_is_refused() {
    let folder = Folder::with(&[("0.xml", "<a/>")]);
    for n in 1..10 {
        let inclusions = format!("<x:include href='{}.xml'/>", n - 1).repeat(10);
        folder.write(
            &format!("{n}.xml"),
            format!("<a xmlns:x='http://www.w3.org/2001/XInclude'>{inclusions}</a>"),
        );
    }
    capped(&folder, "tree 9.xml").says(2, "expand past the limit");
}

#[test]
fn inclusions_under_endless_bases_are_refused() {
    let (open, close) = ("<a xml:base='folder/'>".repeat(20_000), "</a>".repeat(20_000));
    let inclusions = "<x:include href='p'><x:fallback/></x:include>".repeat(2000);
    let document = format!("<r xmlns:x='http://www.w3.org/2001/XInclude'>{open}{inclusions}{close}</r>");
    refused(&document, "expand past the limit");
}

#[test]
fn deep_entities_are_refused() {
    let chain: String = (1..=50).map(|n| format!("<!ENTITY e{n} '&e{};'>", n - 1)).collect();
    refused(&format!("<!DOCTYPE a [<!ENTITY e0 ''>{chain}]><a>&e50;</a>"), "nest past the limit of 40");
    refused(&format!("<!DOCTYPE a [<!ENTITY e0 ''>{chain}]><a b='&e50;'/>"), "nest past the limit of 40");
}

#[test]
fn a_decompression_bomb_is_refused() {
    let folder = Folder::with(&[]);
    folder.write("doc.xml.gz", [gzipped(b"<a>"), gzipped(&[b' '; 1 << 20]).repeat(200)].concat());
    capped(&folder, "tree doc.xml.gz").says(2, "unpacks past the limit");
}

#[test]
fn endless_markup_is_refused() {
    let folder = Folder::with(&[]);
    folder.write("doc.xml.gz", [gzipped(b"<a><!--"), gzipped(&[b' '; 1 << 20]).repeat(2000)].concat());
    capped(&folder, "tree doc.xml.gz")
        .says(2, "1:4: this tag, comment or CDATA section does not end within the limit");
}

#[test]
fn huge_content_models_and_automata_are_refused() {
    refused(&format!("<!DOCTYPE a [<!ELEMENT a {}", "(".repeat(200_000)), "past the limit of 100000 parts");
    // The deterministic automaton has a state for each string of 40 children.
    let model = format!("((b|c)*, b{})", ", (b|c)".repeat(40));
    let children: String = (0..400_000_u64)
        .map(|n| ["<b/>", "<c/>"][(xxhash_rust::xxh3::xxh3_64(&n.to_le_bytes()) & 1) as usize])
        .collect();
    refused(&format!("<!DOCTYPE a [<!ELEMENT a {model}>]><a>{children}</a>"), "automata grow past the limit");
}

#[test]
fn great_depth_and_width_work_up_to_the_limit() {
    let deep = |depth: usize| "<a>".repeat(depth) + &"</a>".repeat(depth);
    let attributes: String = (0..100_000).map(|n| format!(" xmlns:p{n}='u' p{n}:a=''")).collect();
    let wide = format!("<a{attributes}>{}</a>", "<b/>".repeat(1_000_000));
    let folder = Folder::with(&[("deep.xml", &deep(100_000)), ("wide.xml", &wide)]);
    assert_eq!(capped(&folder, "tree deep.xml").ok(), "{a".repeat(100_000) + &"}".repeat(100_000) + "\n");
    assert_eq!(capped(&folder, "tree wide.xml").ok(), format!("{{a{}}}\n", "{b}".repeat(1_000_000)));
    refused(&deep(1_000_001), "nest past the limit of 1000000");
}

#[test]
fn a_huge_dtd_file_is_refused() {
    let folder = Folder::with(&[("doc.xml", "<!DOCTYPE a SYSTEM 'a.dtd'><a/>")]);
    std::fs::File::create(folder.path().join("a.dtd")).unwrap().set_len(64_000_001).unwrap();
    capped(&folder, "tree doc.xml").says(2, "a.dtd: this DTD file is past the limit of 64 MB");
}

#[test]
fn a_zip_of_many_small_bombs_is_refused() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("0.xml", zip::write::SimpleFileOptions::default()).unwrap();
    std::io::Write::write_all(&mut zip, format!("<a/>{}", " ".repeat(1 << 22)).as_bytes()).unwrap();
    (1..100).for_each(|copy| zip.deep_copy_file("0.xml", &format!("{copy}.xml")).unwrap());
    let folder = Folder::with(&[]);
    folder.write("a.zip", zip.finish().unwrap().into_inner());
    capped(&folder, "tree a.zip").says(2, "unpacks past the limit");
}

#[test]
fn a_long_namespace_or_default_is_not_copied_for_each_element() {
    let (long, elements) = ("x".repeat(1_000_000), "<b/>".repeat(50_000));
    let document =
        format!("<!DOCTYPE a [<!ATTLIST b k CDATA '{long}'>]><a xmlns='urn:{long}'>{elements}</a>");
    let folder = Folder::with(&[("doc.xml", &document)]);
    for command in ["ted doc.xml", "matrix", "audit", "stats"] {
        capped(&folder, &format!("{command} doc.xml --namespaces --attr k -o out")).ok();
    }
}

#[test]
fn a_thin_picture_takes_time_by_its_pixels_and_may_have_sixteen_bits() {
    let picture = |width: u32, ink: u16| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, 3);
        encoder.set_depth(png::BitDepth::Sixteen);
        let levels = (0..3 * width).map(|pixel| if pixel / width == 1 { ink } else { 0 });
        encoder
            .write_header()
            .unwrap()
            .write_image_data(&Vec::from_iter(levels.flat_map(u16::to_be_bytes)))
            .unwrap();
        bytes
    };
    let folder = Folder::with(&[]);
    for (name, ink) in [("faint.png", 200), ("full.png", u16::MAX), ("blank.png", 0)] {
        folder.write(name, picture(20, ink));
    }
    folder.write("thin.png", picture(400_000, 1));
    capped(&folder, "tree thin.png").ok();
    let [faint, full, blank] =
        ["faint", "full", "blank"].map(|name| capped(&folder, &format!("tree {name}.png")).ok());
    assert!(faint == full && faint != blank);
}
