//! XInclude's pointers, and documents with broken or borrowed parts.

use std::process::Command;

use crate::common::{Folder, Run};

const XI: &str = "xmlns:xi='http://www.w3.org/2001/XInclude'";

const SOURCE: &str = "<book xmlns:t='urn:t'><title>T</title><ch xml:id='one' n='1'><title>A</title><p/><t:p><b/></t:p></ch>\
    <ch n='2' t:k='v'><title>B</title><list xml:id='l'><i/><j/></list></ch></book>";

/// Each pointer into [`SOURCE`], and what it selects.
const POINTERS: [(&str, &str); 19] = [
    ("l", "{list{i}{j}}"),
    ("element(/1/2/3)", "{p{b}}"),
    ("element(l/2)", "{j}"),
    ("element(none) element(l/1)", "{i}"),
    ("unknown(a^)b(c)) element(l/1)", "{i}"),
    ("xpointer(id('l')/*)", "{i}{j}"),
    ("xpointer(/book/ch[2]/list/j)", "{j}"),
    ("xpointer(//title)", "{title}{title}{title}"),
    ("xpointer(//ch[@n='1']/p)", "{p}"),
    ("xpointer(//ch[@n=2 and title]/list/node())", "{i}{j}"),
    ("xpointer(//ch[title='B']/list/*[last()])", "{j}"),
    ("xpointer(//*[@xml:id='one']/*[not(self::title)])", "{p}{p{b}}"),
    ("xpointer(//*[local-name()='p']/*)", "{b}"),
    ("xpointer(//j | //i)", "{i}{j}"),
    ("xpointer(//ch[1]/*[position()>1])", "{p}{p{b}}"),
    ("xpointer(//i/following-sibling::*)", "{j}"),
    ("xpointer(//b/..)", "{p{b}}"),
    ("xmlns(u=urn:t)xpointer(//u:p)", "{p{b}}"),
    ("xmlns(u=urn:t) xpointer(//ch[@u:k]/list/i)", "{i}"),
];

fn including(attributes: &str) -> Folder {
    let document = format!("<a {XI}><xi:include {attributes}/></a>");
    Folder::with(&[("source.xml", SOURCE), ("doc.xml", &document)])
}

fn pointing(pointer: &str) -> Folder {
    including(&format!("href='source.xml' xpointer=\"{pointer}\""))
}

#[test]
fn pointers_select_what_the_standards_say() {
    for (pointer, selected) in POINTERS {
        assert_eq!(pointing(pointer).dtdsim("tree doc.xml").ok(), format!("{{a{selected}}}\n"), "{pointer}");
    }
    assert_eq!(including("href='source.xml' fragid='l'").dtdsim("tree doc.xml").ok(), "{a{list{i}{j}}}\n");
    assert_eq!(
        pointing("element(/1/2/3)").dtdsim("tree doc.xml --namespaces").ok(),
        "{a{\\{urn:t\\}p{b}}}\n"
    );
    assert_eq!(
        pointing("xpointer(//ch/title/text())").dtdsim("tree doc.xml --text=content").ok(),
        "{a{AB}}\n"
    );
}

#[test]
#[ignore = "needs xmllint"]
fn xmllint_selects_the_same() {
    for (pointer, selected) in POINTERS {
        let folder = pointing(pointer);
        let run = Run::from(
            Command::new("xmllint")
                .args(["--xinclude", "doc.xml"])
                .current_dir(folder.path())
                .output()
                .unwrap(),
        );
        folder.write("theirs.xml", run.ok());
        assert_eq!(folder.dtdsim("tree theirs.xml").ok(), format!("{{a{selected}}}\n"), "{pointer}");
    }
}

#[test]
fn a_pointer_that_is_not_understood_never_falls_back() {
    let document = format!(
        "<a {XI}><xi:include href='s.xml' xpointer='xpointer(//p[count(b)=1])'><xi:fallback/></xi:include></a>"
    );
    Folder::with(&[("s.xml", SOURCE), ("doc.xml", &document)])
        .dtdsim("tree doc.xml")
        .says(2, "more of XPath");
}

#[test]
fn pointers_may_lead_into_their_own_document_and_to_and_fro() {
    let own = format!(
        "<a {XI}><xi:include xpointer='y'/><x xml:id='x'/><y xml:id='y'><xi:include xpointer='x'/></y></a>"
    );
    let one = |name, other| {
        format!("<{name} {XI}><in{name} xml:id='i'/><xi:include href='{other}.xml' xpointer='i'/></{name}>")
    };
    let circle = format!("<a {XI}><x xml:id='x'><xi:include xpointer='x'/></x></a>");
    let folder = Folder::with(&[
        ("own.xml", &own),
        ("c/p.xml", &one("p", "q")),
        ("c/q.xml", &one("q", "p")),
        ("circle.xml", &circle),
    ]);
    assert_eq!(folder.dtdsim("tree own.xml c").ok(), "{a{y{x}}{x}{y{x}}}\n{p{inp}{inq}}\n{q{inq}{inp}}\n");
    folder.dtdsim("tree circle.xml").says(2, "includes itself");
}

#[test]
fn only_a_file_that_is_included_whole_stops_being_a_document() {
    for (attributes, documents) in
        [("xpointer='l'", 2), ("parse='text'", 2), ("xpointer='element(/1)'", 1), ("", 1)]
    {
        let trees = including(&format!("href='source.xml' {attributes}")).dtdsim("tree .").ok();
        assert_eq!(trees.lines().count(), documents, "{attributes}");
    }
}

#[test]
fn text_has_an_encoding_and_may_be_cut() {
    let folder = including("href='t.txt' parse='text' encoding='ISO-8859-1' fragid='line=1,2'");
    folder.write("t.txt", b"one\ncaf\xE9\nthree\n");
    assert_eq!(folder.dtdsim("tree doc.xml --text=content").ok(), "{a{café}}\n");
}

#[test]
fn what_comes_from_another_folder_gets_its_base() {
    let document = format!(
        "<a {XI}><xi:include href='d/p.xml'/><xi:include href='d/p.xml' xpointer='element(/1/1)'/><xi:include href='n.xml'/></a>"
    );
    let folder =
        Folder::with(&[("doc.xml", &document), ("d/p.xml", "<p><q xml:base='e/'/></p>"), ("n.xml", "<n/>")]);
    assert_eq!(
        folder.dtdsim("tree doc.xml --attr xml:base").ok(),
        "{a{p[xml:base=d/p.xml]{q[xml:base=e/]}}{q[xml:base=d/e/]}{n}}\n"
    );
}

#[test]
fn every_broken_part_of_a_book_is_reported_once() {
    let by_inclusion = format!(
        "<book {XI}><xi:include href='1.xml'/><xi:include href='2.xml'/><xi:include href='3.xml'/><xi:include href='4.xml'/></book>"
    );
    let entities: String = (1..=4).map(|n| format!("<!ENTITY c{n} SYSTEM '{n}.xml'>")).collect();
    for book in [by_inclusion, format!("<!DOCTYPE book [{entities}]><book>&c1;&c2;&c3;&c4;</book>")] {
        let folder = Folder::with(&[
            ("book.xml", &book),
            ("1.xml", "<ch><p></ch>"),
            ("2.xml", "<ch/>"),
            ("3.xml", "<ch a='' a=''/>"),
        ]);
        let run = folder.dtdsim("tree . -q");
        run.says(2, "1.xml:1:8: </ch>").says(2, "3.xml:1:13: the attribute a").says(2, "4.xml was not found");
        assert_eq!(run.stderr.lines().filter(|line| !line.starts_with("error")).count(), 3, "{run:?}");
    }
}

#[test]
fn a_part_that_is_missing_from_an_ignored_element_is_no_loss() {
    let document = format!("<a {XI}><refs><xi:include href='https://example.org/r.xml'/></refs><p/></a>");
    let folder = Folder::with(&[("doc.xml", &document)]);
    assert_eq!(folder.dtdsim("tree doc.xml --ignore refs").ok(), "{a{p}}\n");
    for command in ["matrix", "stats", "fit -o p.profile"] {
        folder.dtdsim(&format!("{command} doc.xml --ignore refs")).ok();
    }
    folder.dtdsim("tree doc.xml --ignore p").says(2, "is remote");
}

#[test]
fn many_pointers_into_a_long_list_cost_what_they_select() {
    let entries: String =
        (0..20_000).map(|n| format!("<entry xml:id='e{n}'>Made-up entry number {n}.</entry>")).collect();
    let pointers: String =
        (0..1000).map(|n| format!("<xi:include href='list.xml' xpointer='e{}'/>", 20 * n)).collect();
    let folder = Folder::with(&[
        ("list.xml", &format!("<list>{entries}</list>")),
        ("doc.xml", &format!("<a {XI}>{pointers}</a>")),
    ]);
    assert_eq!(folder.dtdsim("tree doc.xml").ok(), format!("{{a{}}}\n", "{entry}".repeat(1000)));
}
