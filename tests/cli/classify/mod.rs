//! Tests of classify by likelihood, and of what it shares with classify by edit distance.

#[cfg(unix)]
mod real;

use crate::common::{Folder, dtdsim};

fn genres() -> Folder {
    let folder =
        Folder::with(&[("new/poem.xml", "<t><l/><l/><l/><x/></t>"), ("new/tale.xml", "<t><p/><p/></t>")]);
    for n in 2..5 {
        folder.write(&format!("verse/{n}.xml"), format!("<t by='poet'>{}</t>", "<l/>".repeat(n)));
        folder.write(&format!("prose/{n}.xml"), format!("<t by='teller'>{}</t>", "<p/>".repeat(n)));
    }
    folder
}

#[test]
fn each_document_gets_its_collection_runner_up_and_margin() {
    let run = genres().dtdsim("classify --train verse prose -- new");
    let rows = run.says(0, "").rows();
    assert_eq!(
        rows[0],
        ["document", "collection", "score", "runner_up", "margin", "unseen", "likeliest", "departure"]
    );
    let words = Vec::from_iter(rows[1..].iter().map(|row| [row[0], row[1], row[3], row[5]]));
    assert_eq!(
        words,
        [["new/poem.xml", "verse", "prose", "0.4444444444444444"], ["new/tale.xml", "prose", "verse", "0"]]
    );
    assert!(rows[1..].iter().all(|row| row[4].parse::<f64>().unwrap() > 1.0));
}

#[test]
fn a_document_that_fits_nowhere_belongs_to_none() {
    let folder = genres();
    folder.write("odd.xml", "<t lang='x' n='1'><a/><b/><c/></t>");
    let chosen = |option| {
        let run = folder.dtdsim(&format!("classify {option} --train verse prose -- odd.xml"));
        [1, 6].map(|column| run.rows()[1][column].to_owned())
    };
    assert_eq!([chosen(""), chosen("--closest")], [["none", "verse"], ["verse", "verse"]]);
}

#[test]
fn attributes_decide_where_the_elements_are_the_same() {
    let folder = Folder::with(&[("new.xml", "<t><d on='3/4/1999'/></t>")]);
    for day in 1..4 {
        folder.write(&format!("iso/{day}.xml"), format!("<t><d on='2001-01-0{day}'/></t>"));
        folder.write(&format!("slashed/{day}.xml"), format!("<t><d on='{day}/1/2001'/></t>"));
    }
    assert_eq!(folder.dtdsim("classify --train iso slashed -- new.xml").rows()[1][1], "slashed");
}

#[test]
fn a_document_left_out_cannot_vouch_for_itself() {
    let folder = genres();
    folder.write("verse/misfiled.xml", "<t><p/><p/><p/><u/><v/><w/></t>");
    folder.write("prose/misfiled.xml", "<t><l/><l/><l/><x/><y/><z/></t>");
    for method in ["likelihood", "ted"] {
        let run =
            folder.dtdsim(&format!("classify --by {method} --train verse prose --leave-one-out --confusion"));
        assert_eq!(
            run.says(0, "accuracy: 75.00% (6 of 8)").stdout,
            "actual\tprose\tverse\nprose\t3\t1\nverse\t1\t3\n"
        );
    }
    folder.dtdsim("classify --train verse prose -- verse prose").says(0, "accuracy: 100.00%");
}

#[test]
fn collections_can_come_from_a_value_in_the_documents() {
    let run = genres().dtdsim("classify --leave-one-out verse prose --group-by t@by --confusion");
    assert_eq!(run.ok(), "actual\tpoet\tteller\npoet\t3\t0\nteller\t0\t3\n");
}

#[test]
fn a_profile_trains_as_its_documents_do() {
    let line = |log: &str| {
        format!(
            "classify --train log=fixtures/profiles/{log} corpora/essays --attr type -- corpora fixtures/profiles/documents"
        )
    };
    assert_eq!(dtdsim(&line("v2.profile")).ok(), dtdsim(&line("documents")).ok());
    assert!(
        dtdsim(&line("v1.profile")).says(0, "only elements count").stdout.contains("documents/a.xml\tlog\t")
    );

    let folder = genres();
    folder.dtdsim("fit verse prose --group-by t@by --text -o both.profile").ok();
    assert!(
        folder.dtdsim("classify --train both.profile --text -- new").ok().contains("new/tale.xml\tteller")
    );
    folder.dtdsim("classify --train both.profile -- new").says(2, "only the profile has --text");
    folder.dtdsim("classify --train both.profile --text --leave-one-out").says(2, "needs the documents");
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    for what in ["--leave-one-out", "-- corpora"] {
        let on = |threads| {
            dtdsim(&format!(
                "classify -j{threads} --train corpora/essays corpora/articles corpora/letters {what}"
            ))
            .ok()
        };
        assert_eq!(on(1), on(6));
    }
}

#[test]
fn a_broken_document_is_reported_and_the_others_classified() {
    let folder = genres();
    folder.write("new/cut.xml", "<t><l/>");
    assert_eq!(folder.dtdsim("classify --train verse prose -- new").says(1, "new/cut.xml:1").rows().len(), 3);
}

#[test]
fn a_question_with_no_answer_is_refused() {
    let folder = genres();
    folder.dtdsim("classify --train verse -- new").says(2, "at least two collections");
    folder.dtdsim("classify --train verse prose new").says(2, "after --");
    folder.dtdsim("classify --leave-one-out --train verse prose -- new").says(2, "takes no others");
}
