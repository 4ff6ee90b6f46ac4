//! `audit --against`.

use super::samples::Grammar;
use super::{assert_has, corpus};
use crate::common::{Folder, Run};

fn letter(number: usize) -> String {
    let kind = ["private", "business"][number % 2];
    format!(
        "<letter xmlns='urn:letters' xml:id='l{number}' type='{kind}' n='{number}'>\n\
         <head><date when='1901-02-{day:02}'>{day:02}.02.1901</date><shelf>MS-{number}</shelf>\n\
         <sender key='p{number}' ref='#l{number}'>Sender{name}</sender></head>\n\
         <body><p>Line {number} of <hi>some</hi> text.</p></body>\n</letter>",
        day = number % 28 + 1,
        name = "x".repeat(number % 30),
    )
}

/// The line, rule and detail of each `novel` row.
fn novelties(run: &Run) -> Vec<String> {
    let rows = run.rows();
    let rule = rows[0].iter().position(|&name| name == "rule").unwrap();
    let novel = rows.iter().filter(|row| row[1] == "novel");
    novel
        .map(|row| format!("{} {} {}", row[2], row[rule], row[3].replace("\"\"", "'").trim_matches('"')))
        .collect()
}

#[test]
fn each_planted_departure_is_one_row_with_its_line_and_the_nearest_form() {
    let folder = corpus(12, letter);
    folder.dtdsim("fit docs -o accepted.profile").ok();
    for (old, new, row) in [
        (
            "<hi>some</hi>",
            "<hii a='b'><hi>some</hi></hii>",
            "4 novel-element the element hii is new; the nearest accepted is hi",
        ),
        (
            "<hi>",
            "<hi xmlns=''>",
            "4 novel-element the element hi is new; the nearest accepted is hi in the namespace urn:letters",
        ),
        ("<shelf>", "<p/><shelf>", "2 novel-nesting p is new in head; it is accepted in body"),
        (" key=", " keys=", "3 novel-attribute @keys is new on sender; the nearest accepted is @key"),
        (
            "private",
            "privat",
            "1 novel-value in letter@type: 'privat' is a new value; the nearest accepted is 'private'",
        ),
        (
            "1901-02-01",
            "1/2/1901",
            "2 novel-format in date@when: '1/2/1901' has the new format 9/9/9999; the nearest accepted is 9999-99-99",
        ),
        (
            "1901-02-01",
            "1901-02-30",
            "2 novel-format in date@when: '1901-02-30' is no date, as every accepted value is",
        ),
        (
            "01.02.1901",
            "1901.02.01",
            "2 novel-format in date: '1901.02.01' has the new format 9999.99.99; the nearest accepted is 99.99.9999",
        ),
        (
            "MS-0",
            "MS 0",
            "2 novel-format in shelf: 'MS 0' has the new format a 9; the nearest accepted is a-9",
        ),
        (
            " n='0'",
            " n=''",
            "1 novel-format in letter@n: '' is empty, as no accepted value is; the nearest accepted is 9",
        ),
        ("<body>", "<body>Dear", "4 novel-text text is new in body; it is accepted without any"),
    ] {
        folder.write("new.xml", letter(0).replace(old, new));
        for accepted in ["docs", "accepted.profile"] {
            let run = folder.dtdsim(&format!("audit new.xml --against {accepted}"));
            assert_eq!((run.status, novelties(&run)), (1, vec![row.into()]));
        }
    }
    folder.dtdsim("audit new.xml --against docs --fail-on invalid").ok();
    assert_has(&folder.dtdsim("audit new.xml --against docs --summary").stdout, &["novel\tnovel-text"]);
}

#[test]
fn identifiers_free_text_and_prefixes_cause_no_rows() {
    let folder = corpus(12, letter);
    let other = letter(123_456)
        .replace("l123456", "x_9-b")
        .replace("p123456", "q.7")
        .replace("Sender", "D'Arcy, 2nd ");
    folder.write("new/other.xml", other.replace("some", "1901-02-03"));
    folder.write(
        "new/prefixed.xml",
        letter(1).replace("hi>", "l:hi>").replace("<l:hi", "<l:hi xmlns:l='urn:letters'"),
    );
    let run = folder.dtdsim("audit new --against docs");
    assert_eq!((run.status, novelties(&run)), (0, Vec::new()));
}

#[test]
fn the_accepted_documents_themselves_pass() {
    for seed in 0..30 {
        let mut grammar = Grammar::awkward(seed);
        let folder = corpus([1, 4, 30][seed as usize % 3], |_| grammar.document());
        let run = folder.dtdsim("audit docs --against docs --top 0");
        assert_eq!((run.status, novelties(&run)), (0, Vec::new()), "{seed}");
    }
}

#[test]
fn a_gate_that_could_not_read_all_that_is_accepted_says_so() {
    let folder = Folder::with(&[("accepted/broken.xml", "<a>"), ("new.xml", "<a/>")]);
    folder.dtdsim("audit new.xml --against accepted").says(2, "nothing is accepted");
    folder.write("accepted/whole.xml", "<a/>");
    folder.dtdsim("audit new.xml --against accepted").says(1, "broken.xml");
}
