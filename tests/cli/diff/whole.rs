use crate::common::{Folder, Run};

fn diff(a: &str, b: &str, options: &str) -> Run {
    Folder::with(&[("a.xml", a), ("b.xml", b)]).dtdsim(&format!("diff a.xml b.xml {options}"))
}

/// Each row as its edit, from, to and a_path.
fn edits(run: &Run) -> Vec<String> {
    run.rows()[1..].iter().map(|row| [row[0], row[1], row[2], row[6]].join("|")).collect()
}

#[test]
fn every_kind_of_change_is_seen_by_default() {
    let kit = ["<tent><pole/><peg/></tent>", "<stove><gas/><pan/></stove><map><grid/><key/></map>"];
    for (a, b, expected) in [
        (
            "<n><l speed='10' m='h'/></n>",
            "<n><l speed='100' m='h'/></n>",
            &["attribute|10|100|/n/l/@speed"][..],
        ),
        ("<c><!--draft--><on/></c>", "<c><!--final--><on/></c>", &["comment|draft|final|/c/comment()"]),
        ("<p>\n<k>cat</k>\n</p>", "<p>\n<k>dog</k>\n</p>", &["text|cat|dog|/p/k/text()"]),
        (
            "<m xmlns='urn:1'><p/></m>",
            "<m xmlns='urn:2'><p/></m>",
            &["namespace|urn:1|urn:2|/*[local-name()='m']"],
        ),
        (
            "<f xmlns:m='urn:m'><t/><m:t><m:s/></m:t></f>",
            "<f xmlns:m='urn:m'><t/><m:t/></f>",
            &["delete|m:s||/f/m:t/m:s"],
        ),
        (
            &format!("<kit>{}{}</kit>", kit[0], kit[1]),
            &format!("<kit>{}{}</kit>", kit[1], kit[0]),
            &["move|tent|tent|/kit/tent"],
        ),
        (
            "<r><p>On teh mat.</p></r>",
            "<r><p>On the mat.</p><p>New.</p></r>",
            &["text|On teh mat.|On the mat.|/r/p/text()", "insert||p|/r"],
        ),
        ("<p>a\nb</p>", "<p>a\tc</p>", &["text|a\\nb|a\\tc|/p/text()"]),
    ] {
        let run = diff(a, b, "");
        assert_eq!((run.status, edits(&run)), (1, expected.iter().map(|edit| edit.to_string()).collect()));
    }
}

#[test]
fn another_encoding_is_no_change_and_a_broken_file_is_trouble() {
    let folder = Folder::with(&[("a.xml", "<p>é\n</p>"), ("broken.xml", "<p>\n<q></p>"), ("empty.xml", "")]);
    folder.write("b.xml", Vec::from_iter("\u{feff}<p>é\r\n</p>".encode_utf16().flat_map(u16::to_le_bytes)));
    assert_eq!(folder.dtdsim("diff a.xml b.xml --format table").ok(), "");
    folder.dtdsim("diff broken.xml broken.xml").says(2, "broken.xml:2");
    folder.dtdsim("diff a.xml empty.xml").says(2, "empty.xml");
    folder.dtdsim("diff a.xml gone.xml").says(2, "gone.xml");
    folder.dtdsim("diff a.xml b.xml a.xml").says(2, "two inputs");
}

#[test]
fn a_schema_or_stylesheet_is_a_document_too() {
    let folder = Folder::with(&[("a.xsd", "<s n='1'/>"), ("b.xsd", "<s n='2'/>")]);
    assert_eq!(edits(&folder.dtdsim("diff a.xsd b.xsd")), ["attribute|1|2|/s/@n"]);
}

#[test]
fn a_comparison_of_trees_says_what_it_leaves_out() {
    let (a, b) = ("<p n='1'>cat</p>", "<p n='2'>dog</p>");
    diff(a, b, "--structure").says(0, "also differ in what these trees leave out (attribute, text)");
    diff(a, b, "--attr n").says(1, "leave out (text)");
    assert_eq!(diff(a, b, "--attr n --text=content").stderr, "");
    diff(a, b, "--structure --format patch").says(2, "whole XML documents");
}

#[test]
fn what_is_not_compared_gets_a_note() {
    diff("<!DOCTYPE r []><r/>", "<r/>", "").says(0, "DOCTYPE of b.xml has changed");
    let including = "<r><include xmlns='http://www.w3.org/2001/XInclude' href='gone.xml'/></r>";
    diff(including, including, "").says(0, "includes are not compared");
}

#[test]
fn options_narrow_the_comparison() {
    let (a, b) = ("<r><h>1</h><p>one\n two<note>x</note></p></r>", "<r><h>2</h><p>one two</p></r>");
    assert_eq!(edits(&diff(a, b, "--root p -w")), ["delete|note||/r/p/note"]);
    assert_eq!(diff(a, b, "--ignore h,note -w").status, 0);
    assert_eq!(diff(a, b, "--ignore h,note").status, 1);
    assert_eq!(diff("<r><hi/></r>", "<r><emph/></r>", "--rename hi=emph").status, 0);
    let records = Folder::with(&[("m.xml", "<m><d>same</d><d>one</d><d>two</d></m>")]);
    assert_eq!(edits(&records.dtdsim("diff m.xml#2 m.xml#3 --root d")), ["text|one|two|/m/d[2]/text()"]);
    records.dtdsim("diff m.xml#2 m.xml#4 --root d").says(2, "no tree #4");
    diff(a, b, "--root q").says(2, "nothing to compare");
    diff(a, b, "--ignore h --format patch").says(2, "whole documents");
}

#[test]
fn the_table_keeps_to_its_width_and_colours_only_the_changed_word() {
    let with =
        |word: &str| format!("<p xmlns='urn:x'>{0}{word}\u{9b} {0}</p>", "宽字 and words ".repeat(200));
    let plain = diff(&with("teh"), &with("the"), "--format table --width 40").stdout;
    assert!(plain.lines().all(|line| unicode_width::UnicodeWidthStr::width(line) <= 40), "{plain}");
    assert!(
        plain.lines().count() < 10 && plain.contains("[-teh-]{+the+}") && plain.contains("xmlns=\"urn:x\"")
    );
    let coloured = diff(&with("teh"), &with("the"), "--format table --colour always").stdout;
    assert!(coloured.contains("\x1b[31mteh\x1b[0m") && coloured.contains("\x1b[32mthe\x1b[0m"));
    assert!(!coloured.contains('\u{9b}'));
}

#[test]
fn the_page_has_both_sides_and_keeps_text_as_text() {
    let page =
        diff("<p>a &lt;script> teh</p>", "<p>a &lt;script> the<img onerror='x'/></p>", "--format html")
            .stdout;
    assert!(page.contains("<del>teh</del>") && page.contains("<ins>the</ins>"));
    assert!(!page.contains("<script") && !page.contains("<img"));
}

#[test]
fn a_summary_has_a_row_for_each_group() {
    let with = |name: &str| format!("<r>{}</r>", format!("<p>so <{name}>big</{name}></p>").repeat(412));
    let run = diff(&with("hi"), &with("emph"), "--summary");
    assert_eq!(
        run.rows()[1..].concat()[..6],
        ["relabel", "emph", "hi", "emph", "412", "`hi` became `emph` 412 times"]
    );
    assert_eq!((run.status, run.rows().len()), (1, 2));
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_does_not_turn_a_difference_into_none() {
    let with = |base: usize| {
        format!("<r>{}</r>", String::from_iter((0..5000).map(|n| format!("<i id='i{n}'>{}</i>", base + n))))
    };
    let folder = Folder::with(&[("a.xml", &with(0)), ("b.xml", &with(9000))]);
    assert_eq!(
        crate::common::shell(folder.path(), "set -o pipefail; dtdsim diff a.xml b.xml | head -1").status,
        1
    );
}

#[cfg(unix)]
#[test]
fn git_can_use_it_as_a_driver_and_as_a_tool() {
    if std::process::Command::new("git").arg("--version").output().is_err() {
        return eprintln!("skipped: git is not installed");
    }
    let with = |word: &str| format!("<!DOCTYPE p SYSTEM 'p.dtd'><p>&who; has a {word}</p>");
    let folder = Folder::with(&[
        ("d/p.dtd", "<!ENTITY who 'Ada'>"),
        ("d/one.xml", &with("cat")),
        ("two.xml", "<r/>"),
        ("new", &with("hound")),
    ]);
    let git = |script: &str| {
        let alone = "export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1";
        crate::common::shell(folder.path(), &format!("{alone}; {script}")).ok()
    };
    git("git init -q; git add d two.xml; mv new d/one.xml; rm two.xml");
    let driven = git(
        "git config diff.dtdsim.command 'dtdsim diff'; echo '*.xml diff=dtdsim' > .gitattributes; git diff",
    );
    assert!(driven.contains("a: d/one.xml") && driven.contains("Ada has a [-cat-]{+hound+}"), "{driven}");
    assert!(driven.contains("- delete the whole file"), "{driven}");
    let tool = r#"git config difftool.dtdsim.cmd 'dtdsim diff --copies-of "$BASE" "$LOCAL" "$REMOTE"'"#;
    let shown = git(&format!("rm .gitattributes; {tool}; git difftool -y -t dtdsim"));
    assert!(shown.contains("Ada has a cat\tAda has a hound"), "{shown}");
}
