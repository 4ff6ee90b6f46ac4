//! What `explain` sees besides the order of elements.

use crate::common::{Folder, collections_of, dtdsim};
use crate::matrix::cell;

/// The finding and detail of each row for two documents.
fn explained(old: &str, new: &str) -> Vec<String> {
    let run = Folder::with(&[("old/1.xml", old), ("new/1.xml", new)]).dtdsim("explain old new");
    run.says(0, "").rows()[1..].iter().map(|row| format!("{}: {}", row[0], row[2])).collect()
}

#[test]
fn each_kind_of_change_comes_first_and_is_not_called_the_same() {
    let old = "<bill xmlns='urn:a'><sum currencyID='EUR' on='2001-02-03'>5</sum><p><hi/></p><p n='1'>12.5</p></bill>";
    for (from, to, expected) in [
        (
            "currencyID",
            "currency",
            "substitution: on `sum`, old has the attribute `currencyID` where new has `currency`: 100% against 0%",
        ),
        (
            "<hi/>",
            "<emph/>",
            "substitution: old has `hi` where new has `emph`: 200 against 0 per 1,000 elements",
        ),
        (
            "urn:a",
            "urn:b",
            "namespace: `bill` and 3 other names are in the namespace urn:a in old, and in the namespace urn:b in new: 100% against 0%",
        ),
        (
            "2001-02-03",
            "03/02/2001",
            "format: `sum@on` is written like `9999-99-99` in old, and written like `99/99/9999` in new: 100% against 0%",
        ),
        (
            "12.5",
            "12,5",
            "format: `p` is written like `99.9` in old, and written like `99,9` in new: 100% against 0%",
        ),
        ("EUR", "USD", "value: in `sum@currencyID`, old has `EUR` where new has `USD`: 100% against 0%"),
        (" n='1'", "", "attribute: `p` has the attribute `n`: 50% against 0%"),
        (">5<", "> <", "empty: `sum` is empty: 0% against 100%"),
    ] {
        let rows = explained(old, &old.replace(from, to));
        assert_eq!(rows[0], expected);
        assert!(!rows[rows.len() - 1].contains("attribute values and formats"), "{rows:?}");
    }
    let same = "subset: old and new use the same elements, nesting, attributes, namespaces, attribute values and formats";
    assert_eq!(explained(old, old), [same]);
}

#[test]
fn a_prefix_bound_to_another_namespace_is_seen() {
    let rows = explained("<a xmlns:x='urn:1' x:to='b'/>", "<a xmlns:x='urn:2' x:to='b'/>");
    assert!(rows[0].starts_with("namespace: `a@x:to` is in the namespace urn:1 in old"), "{rows:?}");
}

#[test]
fn a_whole_vocabulary_is_matched_but_not_elements_in_other_places() {
    let substitutions = |old, new| {
        Vec::from_iter(explained(old, new).into_iter().filter(|row| row.starts_with("substitution")))
    };
    let renamed = substitutions("<a><b/><c><d/><d/></c><e/></a>", "<v><w/><x><y/><y/></x><z/></v>");
    for (old, new) in "abcde".chars().zip("vwxyz".chars()) {
        assert!(
            renamed.iter().any(|row| row.contains(&format!("`{old}` where new has `{new}`"))),
            "{renamed:?}"
        );
    }
    assert_eq!(substitutions("<t><front/><body/></t>", "<t><body/><back/></t>"), [""; 0]);
}

#[test]
fn json_has_the_rates_as_numbers() {
    let folder =
        Folder::with(&[("a.xml", "<r><p n='1'/><p/><p/><p/></r>"), ("b.xml", "<r><p/><p/><p/><p/></r>")]);
    let rows: serde_json::Value =
        serde_json::from_str(&folder.dtdsim("explain a.xml b.xml --format json").ok()).unwrap();
    assert_eq!([rows[0]["rate_a"].as_f64(), rows[0]["rate_b"].as_f64()], [Some(0.25), Some(0.0)]);
    assert_eq!([&rows[0]["rate_of"], &rows[0]["find"]], ["chances", "p@n"]);
}

#[test]
fn the_terms_of_local_add_up() {
    let pair = "corpora/essays corpora/letters --measure local";
    let local = cell(&dtdsim(&format!("matrix {pair}")), "essays", "letters");
    let sum: f64 =
        dtdsim(&format!("explain {pair}")).rows().iter().filter_map(|row| row[3].parse::<f64>().ok()).sum();
    assert!((sum + local - 1.0).abs() < 1e-13);
}

#[test]
fn a_profile_is_explained_as_its_documents_are_or_says_what_it_lacks() {
    let details = |log: &str| {
        let run = dtdsim(&format!("explain log=fixtures/profiles/{log} corpora/essays --attr type"));
        Vec::from_iter(run.says(0, "").rows().iter().map(|row| row[2].to_owned()))
    };
    assert_eq!(details("v2.profile"), details("documents"));
    assert!(details("v1.profile").last().unwrap().contains("attributes and namespaces were not compared"));
}

#[test]
fn of_many_groups_each_is_set_against_the_rest() {
    let all = dtdsim("explain corpora --group-by work@genre");
    let of_letters =
        Vec::from_iter(all.rows().into_iter().filter(|row| row[9] == "letter").map(|row| row[..9].to_vec()));
    assert_eq!(of_letters, dtdsim("explain corpora --group-by work@genre --groups letter").rows()[1..]);
    let chosen = dtdsim("explain corpora --group-by work@genre --groups essay letter").ok();
    assert_eq!(chosen, dtdsim("explain essay=corpora/essays letter=corpora/letters").ok());
    dtdsim("explain corpora --group-by work@genre --groups poem").says(2, "no group is called poem");
}

/// Each change is made in a copy of the first dozen files.
#[test]
#[ignore = "needs DTDSIM_DATA"]
fn a_change_planted_in_a_real_collection_comes_first() {
    let dates = regex_automata::meta::Regex::new(r#""(\d{4})-(\d\d)-(\d\d)""#).unwrap();
    let day_first = |text: &str| {
        let (mut changed, mut copied) = (String::new(), 0);
        for date in dates.captures_iter(text) {
            let [whole, year, month, day] = [0, 1, 2, 3].map(|group| date.get_group(group).unwrap());
            changed +=
                &format!("{}\"{}/{}/{}\"", &text[copied..whole.start], &text[day], &text[month], &text[year]);
            copied = whole.end;
        }
        changed + &text[copied..]
    };
    let element = |old: &'static str, new: &'static str| {
        move |text: &str| {
            ["<{}>", "<{} ", "<{}/>", "</{}>"].iter().fold(text.to_owned(), |text, tag| {
                text.replace(&tag.replace("{}", old), &tag.replace("{}", new))
            })
        }
    };
    type Change<'c> = &'c dyn Fn(&str) -> String;
    let plantings: [(&str, &str, Change, &str); 8] = [
        (
            "tei-dracor",
            "rom-plautus",
            &|text| text.replace(" who=", " speaker="),
            "`who` where copy has `speaker`",
        ),
        (
            "jats-elife",
            "research-article",
            &|text| text.replace(" ref-type=", " reftype="),
            "`ref-type` where copy has `reftype`",
        ),
        (
            "tei-dracor",
            "swe-strindberg",
            &|text| text.replace("tei-c.org/ns/1.0", "tei-c.org/ns/2.0"),
            "ns/2.0 in copy",
        ),
        (
            "jats-plos",
            "research-plos-one",
            &|text| text.replace("1999/xlink", "2001/xlink"),
            "2001/xlink in copy",
        ),
        ("tei-eltec-spa", "Valera", &day_first, "`99/99/9999` in copy"),
        ("jats-elife", "research-article", &element("italic", "emph"), "`italic` where copy has `emph`"),
        ("jats-elife", "research-article", &element("italic", "bold"), "`italic` where copy has `bold`"),
        ("shakespeare", "comedies", &element("SPEECH", "SP"), "`SPEECH` where copy has `SP`"),
    ];
    for (corpus, collection, change, expected) in plantings {
        let (_, files) = collections_of(corpus).into_iter().find(|(name, _)| name == collection).unwrap();
        let folder = Folder::with(&[]);
        for (number, file) in files.iter().take(12).enumerate() {
            let text = std::fs::read_to_string(file).unwrap();
            folder.write(&format!("copy/{number}.xml"), change(&text));
            folder.write(&format!("real/{number}.xml"), text);
        }
        let run = folder.dtdsim("explain real copy --schema none");
        assert!(run.rows()[1][2].contains(expected), "{collection}: {:?}", run.rows()[1]);
    }
}
