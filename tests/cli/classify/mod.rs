//! Tests of classify by likelihood, and of what it shares with classify by edit distance.

use crate::common::{Folder, collections_of, data, dtdsim, run_in};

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
    assert_eq!(rows[0], ["document", "collection", "score", "runner_up", "margin", "unseen"]);
    let words = Vec::from_iter(rows[1..].iter().map(|row| [row[0], row[1], row[3], row[5]]));
    assert_eq!(
        words,
        [["new/poem.xml", "verse", "prose", "0.4444444444444444"], ["new/tale.xml", "prose", "verse", "0"]]
    );
    assert!(rows[1..].iter().all(|row| row[4].parse::<f64>().unwrap() > 1.0));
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
    assert_eq!(dtdsim(&line("v1.profile")).ok(), dtdsim(&line("documents")).ok());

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

/// The figures of `docs/curating.md`. They average 79.8%, which is short of the goal of 80%.
#[test]
#[cfg(unix)]
#[ignore = "needs DTDSIM_DATA"]
fn six_real_corpora_have_their_documented_accuracy() {
    let corpora = ["tei-eltec-spa", "shakespeare", "jats-elife", "jats-plos", "tei-dracor", "musicxml"];
    let catalog = data().join("schemas/catalog.xml");
    let right_of_all = |corpus: &str| {
        let (collections, folder) = (collections_of(corpus), Folder::with(&[]));
        let (mut arguments, mut documents) =
            (vec!["classify", "--leave-one-out", "--catalog", catalog.to_str().unwrap()], 0);
        for (name, files) in &collections {
            files
                .iter()
                .take(12)
                .enumerate()
                .for_each(|(place, file)| folder.link(&format!("{name}/{place}.xml"), file));
            documents += files.len().min(12);
            arguments.push(name);
        }
        let run = run_in(folder.path(), &arguments, "");
        let right = run.rows()[1..].iter().filter(|row| row[0].starts_with(&format!("{}/", row[1]))).count();
        println!("{corpus}: {right} of {documents}");
        (right, documents)
    };
    assert_eq!(corpora.map(right_of_all), [(16, 45), (21, 32), (57, 60), (32, 36), (62, 66), (48, 48)]);
}
