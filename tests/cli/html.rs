//! HTML that is not XML.

use crate::common::{Folder, run_in};

const XHTML: &str = r#"xmlns="http://www.w3.org/1999/xhtml""#;

#[track_caller]
fn tree(content: impl AsRef<[u8]>, options: &str) -> String {
    let folder = Folder::with(&[]);
    folder.write("page.html", content);
    folder.dtdsim(&format!("tree page.html {options}")).ok().trim().into()
}

#[test]
fn the_tree_is_a_browsers() {
    for (html, body) in [
        ("<P>a<br>b<p>c", "{p{br}}{p}"),
        ("<table><i>x</i><tr><td>1 < 2<td>&</table>", "{i}{table{tbody{tr{td}{td}}}}"),
        ("<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT></DL>", "{dl{dt}}"),
        ("<o:p v-on:click=x></o:p><w:p xmlns:w=urn:w>", "{o:p}{p}"),
        ("<b><p>x</b>y</p>", "{b}{p{b}}"),
        ("<br><script>'<p>'</script><noscript><p></noscript>", "{br}{script}{noscript{p}}"),
        (
            "<br><template><li></template><svg><foreignobject/></svg>",
            "{br}{template{li}}{svg{foreignObject}}",
        ),
        (&format!("<!DOCTYPE html><html {XHTML}><br>"), "{br}"),
        ("<!DOCTYPE HTML PUBLIC '-//W3C//DTD HTML 4.01//EN' 'strict.dtd'><p>&nbsp;", "{p}"),
    ] {
        assert_eq!(tree(html, ""), format!("{{html{{head}}{{body{body}}}}}"), "{html}");
    }
}

#[test]
fn no_dtd_is_sought_and_no_prefix_is_wrong() {
    let page = "<!DOCTYPE HTML PUBLIC '-//W3C//DTD HTML 4.01//EN' 'strict.dtd'><p v-on:click=x><o:p>";
    let run = Folder::with(&[("a.html", page)]).dtdsim("audit a.html");
    assert!(run.status == 0 && !run.stderr.contains("DTD"), "{run:?}");
}

#[test]
fn well_formed_xml_is_read_as_written() {
    assert_eq!(tree("<html><table><tr/></table></html>", ""), "{html{table{tr}}}");
}

#[test]
fn what_declares_itself_xml_is_judged_as_xml() {
    let long_comment = format!("<!--{}-->", " ".repeat(5000));
    for (name, start) in [
        ("a.html", "<?xml version='1.0'?><html>"),
        ("a.html", "<!DOCTYPE html PUBLIC '-//W3C//DTD XHTML 1.0 Strict//EN' 'x.dtd'><html>"),
        ("a.html", &format!("<html {XHTML}>")),
        ("a.html", &format!("{long_comment}<html {XHTML}>")),
        ("a.xhtml", "<!DOCTYPE html><html>"),
        ("a.xml", "<html>"),
        ("a.tei", "<TEI>"),
    ] {
        let folder = Folder::with(&[(name, &format!("{start}<br></html>"))]);
        let run = folder.dtdsim(&format!("audit {name}"));
        assert!(run.status == 1 && run.stdout.contains("broken"), "{start}: {run:?}");
    }
}

#[test]
fn an_empty_or_binary_file_is_no_page() {
    for content in ["", "just words", "\0\0<p>"] {
        let run = Folder::with(&[("a.html", content)]).dtdsim("audit a.html");
        assert!(run.status == 1 && run.stdout.contains("broken"), "{run:?}");
    }
}

#[test]
fn text_is_the_same_in_every_encoding() {
    let page = |meta: &str| format!("{meta}<p title=«>\r\n«§&gt;<br>");
    let utf16: Vec<u8> = format!("\u{FEFF}{}", page("")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let in_mac_roman =
        b"<meta http-equiv=Content-Type content='text/html; Charset=macintosh'><p title=\xC7>\xC7\xA4><br>";
    let in_windows = encoding_rs::WINDOWS_1252.encode(&page("")).0.into_owned();
    for bytes in [page("<meta charset=latin1>").into_bytes(), utf16, in_windows, in_mac_roman.into()] {
        assert_eq!(tree(bytes, "--root p --text=content --attr title"), "{p[title=«]{«§>}{br}}");
    }
    let folder = Folder::with(&[]);
    folder.write("a.html", b"<meta charset=utf-8>\n<p>\xE9");
    folder.dtdsim("ted a.html a.html").says(2, "a.html:2:4");
}

#[test]
fn every_command_reads_it() {
    let table = |cell: &str| format!("<html><body><table border=1><tr><td>{cell}<td>y</table></html></body>");
    let folder = Folder::with(&[("a/1.html", &table("x")), ("b/1.htm", &table("x<br>z"))]);
    let run = folder.dtdsim("ted a b");
    assert_eq!(run.says(0, "read as HTML5").rows()[1][2], "1");
    for command in ["matrix a b", "explain a b", "stats a", "audit a b"] {
        folder.dtdsim(command).ok();
    }
    let run = folder.dtdsim("diff a/1.html b/1.htm");
    assert!(run.status == 1 && run.stdout.contains("br"), "{run:?}");
    folder.write("patch.xml", folder.dtdsim("diff a/1.html b/1.htm --format patch").stdout);
    folder.dtdsim("patch a/1.html patch.xml").says(2, "a/1.html:1");
    assert_eq!(run_in(folder.path(), &["tree", "-"], "<!doctype html><p>").ok(), "{html{head}{body{p}}}\n");
}

#[test]
fn nesting_and_repeated_elements_are_limited() {
    let unclosed = String::from_iter((0..1000).map(|number| format!("<b id={number}>")));
    let repeating = format!("<p>{unclosed}{}", "<p>x".repeat(1000));
    let folder = Folder::with(&[("deep.html", &"<div>".repeat(100_000)), ("repeating.html", &repeating)]);
    assert!(folder.dtdsim("tree deep.html").stderr.contains("nest more than 5000 deep"));
    assert!(folder.dtdsim("tree repeating.html").stderr.contains("repeated too often"));
}
