//! `stats --fields`.

use super::corpus;

#[test]
fn each_field_has_its_filling_datatype_range_lengths_and_formats() {
    let book = |number: usize| {
        let year = if number == 0 { "n/a".into() } else { (1800 + number).to_string() };
        let note = ["", "<note/>", "<note>in good repair</note>", ""][number % 4];
        let (isbn, day) = (9_007_199_254_740_900 + number, number % 9 + 1);
        format!(
            "<book isbn='{isbn}'><year>{year}</year><price>{number}.5</price><added>2001-02-0{day}</added>{note}</book>"
        )
    };
    let folder = corpus(1, |_| format!("<books>{}</books>", String::from_iter((0..200).map(book))));
    let expected = "\
field|occurrences|documents|filled|datatype|min|max|min_length|max_length|values|formats|note|collection
book/added|200|1|1|date|2001-02-01|2001-02-09|10|10|9|9999-99-99 (100%)||docs
book/note|100|1|0.25|string|||14|14||text (100%)||docs
book/price|200|1|1|decimal|0.5|199.5|3|5||999.9 (50%), 99.9 (45%), 9.9 (5%)||docs
book/year|200|1|1|string|1801|1999|3|4||9999 (>99%), a/a (1%)|>99% integer|docs
book@isbn|200|1|1|integer|9007199254740900|9007199254741099|16|16||9+ (100%)||docs
";
    assert_eq!(folder.dtdsim("stats docs --fields").ok().replace('\t', "|"), expected);
    folder.dtdsim("fit docs -o docs.profile").ok();
    assert_eq!(folder.dtdsim("stats docs=docs.profile --fields").ok().replace('\t', "|"), expected);
    assert!(folder.dtdsim("stats docs --fields --root book").ok().contains("book/note\t100\t100\t0.25"));
}

#[test]
fn a_format_is_not_called_common_for_being_one_of_those_that_were_counted() {
    let rare = (0..100).map(|number| format!("{number:07b}").replace('0', "-").replace('1', "+"));
    let values =
        rare.chain(std::iter::repeat_n("1".into(), 60)).chain(std::iter::repeat_n("1-2-3-4-5-6".into(), 20));
    let text = format!("<r>{}</r>", String::from_iter(values.map(|value| format!("<v>{value}</v>"))));
    assert_eq!(corpus(1, |_| text.clone()).dtdsim("stats docs --fields").rows()[1][10], "9 (33%)");
}
