use super::{parse, rows, rows_of};
use crate::document::{Selection, Treatment};
use crate::render::Terminal;
use crate::{Alignment, Notation, Summary};

/// Each edit as `edit from>to`.
fn edits(a: &str, b: &str) -> Vec<String> {
    let spelt = |row: crate::Row| {
        format!("{} {}>{}", row.edit.name(), row.from.unwrap_or_default(), row.to.unwrap_or_default())
    };
    rows(a, b).into_iter().map(spelt).collect()
}

#[test]
fn spelling_is_no_change() {
    for [a, b] in [
        ["<r><a x='1' y=\"2\"/><b/></r>", "<r>\r\n  <a y='2' x='1'></a>\n  <b/>\n</r>"],
        ["<r xmlns='urn:x'><a/></r>", "<x:r xmlns:x='urn:x' xmlns:unused='urn:y'><x:a/></x:r>"],
        ["<p>a &lt; é</p>", "<!DOCTYPE p [<!ENTITY e '&#233;'>]><p>a <![CDATA[<]]> &e;</p>"],
        ["<r x='1'/>", "<!DOCTYPE r [<!ATTLIST r x CDATA '1'>]><r/>"],
        ["<r><!--a\r\nb--></r>", "<r><!--a\nb--></r>"],
        ["<r> <a>1</a> <b>2</b> </r>", "<r><a>1</a><b>2</b></r>"],
    ] {
        assert_eq!(edits(a, b), [""; 0], "{a} and {b}");
    }
}

#[test]
fn spaces_are_changes_where_they_are_content() {
    assert_eq!(edits("<p>the <hi>big</hi></p>", "<p>the<hi>big</hi></p>"), ["text the >the"]);
    assert_eq!(edits("<p><b>big</b> <i>dog</i></p>", "<p><b>big</b><i>dog</i></p>"), ["text  >"]);
    assert_eq!(
        edits("<r xml:space='preserve'><s> <a/></s></r>", "<r xml:space='preserve'><s><a/></s></r>"),
        ["text  >"]
    );
    assert_eq!(edits("<t> </t>", "<t/>"), ["text  >"]);
    assert_eq!(edits("<p>any one <b/></p>", "<p>anyone</p>"), ["text any one >anyone", "delete b>"]);
}

#[test]
fn each_edit_is_one_row() {
    for (a, b, edit) in [
        ("<p>the big dog</p>", "<p>the <hi>big</hi> dog</p>", "wrap >hi"),
        ("<p><hi>W</hi>ord</p>", "<p>Word</p>", "unwrap hi>"),
        ("<p>the <hi>big</hi> dog</p>", "<p>the <emph>big</emph> dog</p>", "relabel hi>emph"),
        ("<p>the dog</p>", "<p>the <hi>big</hi> dog</p>", "insert >hi"),
        ("<p>the dog</p>", "<p>the<lb/>dog</p>", "insert >lb"),
        ("<p>a<lb/>b<lb/>c</p>", "<p>a b<lb/>c</p>", "delete lb>"),
        ("<p>one<pb n='2'/> two three</p>", "<p>one two<pb n='2'/> three</p>", "move pb>pb"),
        ("<r>\n <a/>\n <b/>\n</r>", "<r>\n <w>\n  <a/>\n  <b/>\n </w>\n</r>", "wrap >w"),
        ("<r><a/></r>", "<w><r><a/></r></w>", "wrap >w"),
        ("<r>\n <a/>\n</r>", "<r>\n</r>", "delete a>"),
        ("<r><i>x</i><i>y</i></r>", "<r><i>y</i><i>x</i></r>", "move i>i"),
        ("<r><a><i>x</i></a><b/></r>", "<r><a/><b><i>x</i></b></r>", "move i>i"),
        ("<r><a/></r>", "<r><a/><a/></r>", "insert >a"),
        ("<n><k>0</k><v>1</v><t>2</t></n>", "<n><k>0</k><v><v>1</v><t>2</t></v></n>", "wrap >v"),
        ("<r><i><p a='1' b='2'>x</p></i><i>y</i></r>", "<r><i/><i>y</i></r>", "delete p>"),
        ("<r id='x'/>", "<r xml:id='x'/>", "relabel @id>@xml:id"),
        ("<r a=''/>", "<r/>", "attribute >"),
        ("<?go far?><r/>", "<?go near?><r/>", "instruction go far>go near"),
        ("<r/>", "<r/><!--end-->", "comment >end"),
        (
            "<r xmlns:m='urn:1'><m:a m:x='1'/><m:b/></r>",
            "<r xmlns:m='urn:2'><m:a m:x='1'/><m:b/></r>",
            "namespace urn:1>urn:2",
        ),
        ("<r xmlns:t='urn:1' type='t:x'/>", "<r xmlns:t='urn:2' type='t:x'/>", "namespace urn:1>urn:2"),
    ] {
        assert_eq!(edits(a, b), [edit], "{a} and {b}");
    }
}

#[test]
fn the_record_that_went_is_the_one_reported() {
    let record =
        |number: usize, price: usize| format!("<item><name>n{number}</name><price>{price}</price></item>");
    let a = format!("<r>{}</r>", String::from_iter((1..=9).map(|number| record(number, 10))));
    let b = format!(
        "<r>{}</r>",
        String::from_iter((1..=9).filter(|&number| number != 4).map(|number| record(number, 11)))
    );
    let rows = rows(&a, &b);
    let deleted = Vec::from_iter(rows.iter().filter(|row| row.b.is_absent).map(|row| &row.a.path));
    assert_eq!((deleted, rows.len()), (vec![&"/r/item[4]".to_owned()], 9));
}

#[test]
fn identifiers_anchor_unless_they_were_renumbered() {
    let (a, b) = (
        "<r><i id='a'>old</i><i id='b'>x</i><i id='c'>y</i></r>",
        "<r><i id='b'>x</i><i id='c'>y</i><i id='a'>new</i></r>",
    );
    assert_eq!(edits(a, b), ["move i>i", "text old>new"]);
    let (a, b) = (
        "<r><p id='1'>It was a dark night.</p></r>",
        "<r><p id='1'>Preface</p><p id='2'>It was a dark night.</p></r>",
    );
    assert_eq!(edits(a, b), ["insert >p", "attribute 1>2"]);
}

#[test]
fn a_subtree_that_moved_and_changed_is_a_move_and_that_change() {
    let act = |word: &str| format!("<act><l>To be or not to be</l><l>that is the {word}</l></act>");
    let others = "<act><l>One</l></act><act><l>Two</l></act>";
    let (a, b) = (format!("<r>{}{others}</r>", act("question")), format!("<r>{others}{}</r>", act("answer")));
    assert_eq!(edits(&a, &b), ["move act>act", "text that is the question>that is the answer"]);
}

#[test]
fn text_that_changes_within_a_wrapper_is_seen() {
    let (a, b) = ("<r><w><a/> old words <b/> end</w></r>", "<r><a/> new words <b/> stop</r>");
    assert_eq!(edits(a, b), ["unwrap w>", "text  old words > new words ", "text  end> stop"]);
}

#[test]
fn a_parent_does_not_follow_the_one_child_that_moved() {
    let long = "<l>Why went you not with the good master doctor, maid?</l>";
    let with = |first: &str, second: &str| {
        format!("<r><sp><n>A</n>{first}</sp><sp><n>B</n><l>No</l>{second}</sp><n>A</n></r>")
    };
    assert_eq!(edits(&with(long, ""), &with("", long)), ["move l>l"]);
}

#[test]
fn one_unchanged_record_that_moved_does_not_part_the_changed_ones() {
    let records =
        |price: usize| String::from_iter((0..2000).map(|n| format!("<i><n>n{n} x</n><p>{price}</p></i>")));
    let (a, b) = (format!("<r><i>same</i>{}</r>", records(1)), format!("<r>{}<i>same</i></r>", records(2)));
    let found = edits(&a, &b);
    assert_eq!((found.len(), found[2000].as_str()), (2001, "move i>i"));
}

#[test]
fn a_list_that_is_split_in_two_takes_few_rows() {
    let items = |range: std::ops::Range<usize>| {
        String::from_iter(
            range.map(|n| format!("<i>item number {n} of a list that is long enough to anchor</i>")),
        )
    };
    let (a, b) = (
        format!("<r><l>{}</l></r>", items(0..20)),
        format!("<r><l>{}</l><l>{}</l></r>", items(0..14), items(14..20)),
    );
    assert_eq!(edits(&a, &b), ["unwrap l>", "wrap >l", "wrap >l"]);
}

#[test]
fn references_to_unread_entities_are_compared_as_written() {
    let with = |content: &str| format!("<!DOCTYPE p SYSTEM 'missing.dtd'><p n='{content}'>{content}</p>");
    assert_eq!(
        edits(&with("&mdash;"), &with("&ndash;")),
        ["attribute &mdash;>&ndash;", "text &mdash;>&ndash;"]
    );
    assert_eq!(edits(&with("&mdash;"), &with("&amp;mdash;")).len(), 2);
    assert_eq!(edits("<p/>", &with("&mdash;")).len(), 2);
}

#[test]
fn rows_give_the_line_of_the_first_changed_word() {
    let with =
        |word: &str| format!("<r>\n<p\n n='1'>one\ntwo <b/>\nthree\n{word}\n</p>\n<p>last\n{word}</p></r>");
    let places =
        Vec::from_iter(rows(&with("four"), &with("five")).into_iter().map(|row| (row.b.line, row.b.path)));
    assert_eq!(places, [(6, "/r/p[1]/text()[2]".into()), (9, "/r/p[2]/text()".into())]);
}

#[test]
fn a_view_gives_paths_into_the_whole_document() {
    let treat = |name: &crate::document::Name| match name.local.as_str() {
        "note" => Treatment::Ignore,
        "hi" => Treatment::Unwrap,
        "p" => Treatment::Root,
        _ => Treatment::Keep,
    };
    let [a, b] =
        ["<r v='1'><p>a<note>x</note> <hi>cat</hi></p></r>", "<r v='2'><p>a dog</p></r>"].map(|text| {
            parse(text).viewed(Selection { has_roots: true, record: None }, |name| (treat(name), None))
        });
    let rows = rows_of(&Alignment::new(&a, &b).unwrap(), Notation::Portable);
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| [&row.a.path, &row.b.path])),
        [["/r/p/hi/text()", "/r/p/text()"]]
    );
}

#[test]
fn a_summary_counts_equal_edits() {
    let with = |name: &str, word: &str, base: usize| {
        let line = |n: usize| format!("<l n='{}'>line {n} of {word} <{name}>poem</{name}></l>", base + n);
        format!("<r>{}</r>", String::from_iter((0..3).map(line)))
    };
    let mut summary = Summary::default();
    rows(&with("hi", "teh", 10), &with("emph", "the", 20)).iter().for_each(|row| summary.add(row, None));
    let sentences = Vec::from_iter(summary.groups().iter().map(ToString::to_string));
    assert_eq!(
        sentences,
        ["`l/@n` changed 3 times", "\"teh\" became \"the\" 3 times", "`hi` became `emph` 3 times"]
    );
}

#[test]
fn a_terminal_shows_the_changed_word_in_its_context() {
    let with = |word: &str| format!("<p>{0}{word}\u{9b} {0}</p>", "some words ".repeat(100));
    let mut shown = Vec::new();
    Terminal::new(&mut shown, 60, false).rows(&rows(&with("teh"), &with("the"))).unwrap();
    let expected =
        "~ text  a:1 b:1  /p/text()\n    … words some words [-teh-]{+the+}\\u{9b} some words some\n    …\n";
    assert_eq!(String::from_utf8(shown).unwrap(), expected);
}

#[test]
fn depth_and_width_cost_no_more_than_size() {
    const SIZE: usize = 100_000;
    let deep = |word: &str| format!("{}{word}{}", "<d>".repeat(SIZE), "</d>".repeat(SIZE));
    assert_eq!(edits(&deep("old"), &deep("new")), ["text old>new"]);
    let wide = |skipped: usize| {
        let items = (0..SIZE)
            .filter(|&number| number != skipped)
            .map(|number| format!("<i>{}</i>", number * number % 97));
        format!("<r>{}</r>", String::from_iter(items))
    };
    assert_eq!(edits(&wide(1000), &wide(90_000)).len(), 2);
}
