//! One document: well-formedness, encodings, entities and inclusions.

use super::tree_of;
use crate::common::{Folder, repository, run_in};

const XI: &str = r#"xmlns:xi="http://www.w3.org/2001/XInclude""#;

#[test]
fn cases_that_have_broken_other_readers() {
    let cases =
        std::fs::read_dir(repository().join("fixtures/cases")).unwrap().map(|case| case.unwrap().path());
    let cases: Vec<_> = cases.filter(|case| case.join("doc.xml").exists()).collect();
    assert_eq!(cases.len(), 10);
    for case in cases {
        let catalog = case.join("catalog.xml").exists().then_some("--catalog=catalog.xml");
        let run = run_in(&case, &Vec::from_iter(["tree", "doc.xml"].into_iter().chain(catalog)), "");
        let expected = std::fs::read_to_string(case.join("expected")).unwrap();
        match expected.strip_prefix("error: ") {
            Some(cause) => assert_eq!(run.says(2, cause.trim()).stdout, ""),
            None => assert_eq!(run.ok().trim(), expected.trim(), "{case:?}"),
        }
    }
}

#[test]
fn every_fault_has_its_place_and_cause() {
    for (document, message) in [
        ("", "1:1: the file has no root element"),
        ("<a/>\n<a/>", "2:1: a second root element"),
        ("<a/>\r\n<?xml version='1.0'?><a/>", "2:1: <?xml may stand only at the very start"),
        ("<a/>\r\r x", "3:2: text after the root element"),
        ("<a>é<b></a>", "1:8: </a> does not close the open element b"),
        ("<a><1b/></a>", "1:5: `1b` is no element name"),
        ("<a>1 < 2</a>", "1:6: < starts no tag"),
        ("<a>R&D</a>", "1:5: & starts no reference"),
        ("<a>&nbsp;</a>", "1:4: the entity &nbsp; is not declared"),
        ("<a>&#0;</a>", "1:4: &#0; is not a character"),
        ("<a>\x1b</a>", "1:4: the character U+001B"),
        ("<a>]]></a>", "1:4: ]]> may not stand in text"),
        ("<a><!-- - -- --></a>", "1:4: -- may not stand inside a comment"),
        ("<a b='<'/>", "1:7: < may not stand in an attribute value"),
        ("<a b='1'c='2'/>", "1:9: attributes need a space"),
        ("<a b='1' b='2'/>", "1:13: the attribute b is given twice"),
        ("<a b=1/>", "1:6: an attribute's value needs matching quotes"),
        ("<a><b c='", "1:4: this tag never ends"),
        (
            "<!DOCTYPE a [<!ENTITY e '<b>'>]><a>&e;</b></a>",
            "1:36: the entity ends while element b is still open, in &e;",
        ),
        ("<!DOCTYPE a [<!ENTITY e '&e;'>]><a>&e;</a>", "1:36: the entity &e; contains itself"),
    ] {
        tree_of(document, "").says(2, &format!("doc.xml:{message}"));
    }
}

#[test]
fn no_prefix_of_a_document_passes_as_whole() {
    let document =
        "<?xml version='1.0'?><!DOCTYPE a [<!ENTITY e 'é'>]><a b='c'><!--d--><![CDATA[f]]>&e;<g/></a>";
    let folder = Folder::with(&[("whole.xml", document)]);
    (0..document.len()).for_each(|len| folder.write(&format!("cut{len}.xml"), &document.as_bytes()[..len]));
    let run = folder.dtdsim("tree .");
    assert_eq!(
        (run.status, run.stdout.as_str(), run.stderr.lines().count()),
        (1, "{a{g}}\n", document.len())
    );
}

#[test]
fn the_edge_of_the_window_may_fall_anywhere() {
    let middle = "é]]&amp;&#x41;&e;\r\n<b c='>'\r\n>\u{FEFF}<![CDATA[<]]><!--x--><?p q?></b >😀<d/>";
    let (start, end) = ("<!DOCTYPE a [<!ENTITY e '<e/>'>]><a>", "</a>");
    let folder = Folder::with(&[]);
    for cut in 0..=middle.len() {
        let padding = " ".repeat(128 * 1024 - start.len() - cut);
        folder.write(&format!("good/{cut}.xml"), [start, &padding, middle, end].concat());
        folder.write(&format!("bad/{cut}.xml"), [start, &padding, "\r\n]]\r\né]]>", end].concat());
    }
    let expected = "{a{é]]&A}{e}{b{\u{FEFF}<}}{😀}{d}}\n";
    assert_eq!(folder.dtdsim("tree good --text=content").ok(), expected.repeat(middle.len() + 1));
    assert_eq!(folder.dtdsim("tree bad").stderr.matches(".xml:3:2: ]]> may not").count(), middle.len() + 1);
}

#[test]
fn a_tag_may_be_larger_than_the_window() {
    let large = "x".repeat(1_000_000);
    let document = format!("<!DOCTYPE a [<!--{large}-->]><a b='{large}'><![CDATA[{large}]]><c/></a>");
    assert_eq!(tree_of(document, "").ok(), "{a{c}}\n");
}

#[test]
fn encodings_come_from_the_mark_or_the_declaration() {
    let declared = |label: &str, name: &str| format!("<?xml version='1.0' encoding='{label}'?><{name}/>");
    for (label, name) in [
        ("ISO-8859-1", "été"),
        ("ISO-8859-2", "łąka"),
        ("windows-1251", "глава"),
        ("KOI8-R", "глава"),
        ("Shift_JIS", "表紙"),
        ("EUC-JP", "表紙"),
        ("ISO-2022-JP", "表紙"),
        ("GB2312", "章节"),
        ("Big5", "章節"),
        ("EUC-KR", "제목"),
    ] {
        let encoding = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap();
        assert_eq!(tree_of(encoding.encode(&declared(label, name)).0, "").ok(), format!("{{{name}}}\n"));
    }
    for mark in ["", "\u{FEFF}"] {
        let text = format!("{mark}{}", declared("UTF-16", "été"));
        for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(tree_of(Vec::from_iter(text.encode_utf16().flat_map(bytes)), "").ok(), "{été}\n");
        }
    }
    tree_of(b"<a>\n caf\xE9</a>", "").says(2, "doc.xml:2:5: these bytes are not UTF-8");
    tree_of(b"<?xml version='1.0' encoding='EUC-JP'?>\n<a>\xA1 </a>", "")
        .says(2, "2:4: these bytes are not EUC-JP");
    tree_of(declared("UTF-16", "a"), "").says(2, "saved as UTF-8 but declares encoding=\"UTF-16\"");
    tree_of(declared("EBCDIC", "a"), "").says(2, "the encoding EBCDIC is not supported");
}

#[test]
fn an_undeclared_entity_is_text_only_while_the_dtd_is_not_whole() {
    let document = "<!DOCTYPE a SYSTEM 'a.dtd'><a b='&x;'>&y;</a>";
    let folder = Folder::with(&[("c/1.xml", document), ("c/2.xml", document)]);
    let run = folder.dtdsim("tree c --text=content --attr b");
    assert_eq!(run.stdout, "{a[b=&x;]{&y;}}\n".repeat(2));
    assert_eq!(
        run.says(0, "a.dtd was not found; supply it").says(0, "count as text").stderr.lines().count(),
        2
    );
    folder.write("c/a.dtd", "<!ENTITY x 'y'>");
    folder.dtdsim("tree c").says(2, "1.xml:1:39: the entity &y; is not declared");
}

#[test]
fn a_missing_chapter_is_never_passed_over() {
    tree_of("<!DOCTYPE a [<!ENTITY c SYSTEM 'c.xml'>]><a>&c;</a>", "")
        .says(2, "&c; cannot be read: c.xml was not found");
    tree_of(format!("<a {XI}>\n<xi:include href='c.xml'/></a>"), "")
        .says(2, "doc.xml:2:1: this inclusion fails");
}

#[test]
fn inclusions_bring_documents_parts_text_and_fallbacks() {
    let book = format!(
        "<book {XI}>
          <xi:include href='parts/one.xml'><xi:fallback><unused/></xi:fallback></xi:include>
          <xi:include href='parts/two.xml' xpointer='s'/>
          <xi:include href='parts/two.xml' xpointer='element(/1/2/1)'/>
          <xi:include href='code.txt' parse='text'/>
          <xi:include href='gone.xml'><stray/><xi:fallback><todo/>
            <xi:include href='parts/two.xml' xpointer='element(s/1)'/></xi:fallback></xi:include>
        </book>"
    );
    let folder = Folder::with(&[
        ("c/book.xml", &book),
        ("c/code.txt", "a < b"),
        ("c/parts/one.xml", &format!("<one {XI}><xi:include href='two.xml'/></one>")),
        ("c/parts/two.xml", "<two><p/><sec xml:id='s'><q/></sec></two>"),
    ]);
    let expected = "{book{one{two{p}{sec{q}}}}{sec{q}}{q}{a < b}{todo}{q}}\n";
    assert_eq!(folder.dtdsim("tree c --text=content").ok(), expected);
}

#[test]
fn an_included_file_counts_only_as_part_of_its_document() {
    let book = "<!DOCTYPE b [<!ENTITY w SYSTEM 'whole.xml'><!ENTITY f SYSTEM 'fragment.xml'>]><b>&w;&f;</b>";
    let folder =
        Folder::with(&[("c/book.xml", book), ("c/whole.xml", "<w/>"), ("c/fragment.xml", "<f/><f/>")]);
    let run = folder.dtdsim("tree c");
    assert_eq!((run.status, run.stdout.as_str(), run.stderr.as_str()), (0, "{b{w}{f}{f}}\n", ""));
    folder.write("c/fragment.xml", "<f/>\n<f>");
    folder
        .dtdsim("tree c")
        .says(2, "c/fragment.xml:2:4: the file ends while element f is still open (reading c/book.xml)");
}

#[test]
fn documents_that_include_each_other_are_both_reported() {
    let including = |other: &str| format!("<a {XI}><xi:include href='{other}'/></a>");
    let folder = Folder::with(&[("c/a.xml", &including("b.xml")), ("c/b.xml", &including("a.xml"))]);
    assert_eq!(folder.dtdsim("tree c").stderr.matches("includes itself").count(), 2);
}

#[test]
fn an_inclusion_s_path_follows_each_local_xml_base_in_its_own_file() {
    let include = "<xi:include href='p.xml'/>";
    let book = format!(
        "<!DOCTYPE book [<!ENTITY e SYSTEM 'e.ent'>]><book {XI} xml:base='https://example.org/book/'>
          <a xml:base='one/'>{include}<b xml:base='two/any.xml'>{include}<c xml:base='..'>{include}</c></b>&e;</a>
          <d>{include}</d><xi:include xml:base='one/' href='p.xml'/>
        </book>"
    );
    let folder = Folder::with(&[
        ("book.xml", &book),
        ("e.ent", include),
        ("p.xml", "<top/>"),
        ("one/p.xml", "<one/>"),
        ("one/two/p.xml", "<two/>"),
    ]);
    assert_eq!(folder.dtdsim("tree book.xml").ok(), "{book{a{one}{b{two}{c{one}}}{top}}{d{top}}{one}}\n");
}

#[test]
fn a_part_is_taken_out_however_many_documents_share_its_root() {
    for others in [0, 3, 1100] {
        let book = format!("<book {XI}><xi:include href='part.xml'/></book>");
        let folder =
            Folder::with(&[("c/book.xml", &book), ("c/part.xml", "<p><q/></p>"), ("c/bad.xml", "<p>")]);
        (0..others).for_each(|n| folder.write(&format!("c/p{n}.xml"), "<p/>"));
        let run = folder.dtdsim("tree c -j2");
        assert_eq!(run.stdout, format!("{{book{{p{{q}}}}}}\n{}", "{p}\n".repeat(others)));
        assert_eq!(run.stderr.matches("bad.xml").count(), 1, "{}", run.stderr);
    }
}
