//! The tape, and the thread that reads ahead, against the general path alone.

use dtdsim_files::Resolver;
use fearless_simd::Level;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::Transcript;
use crate::Parser;
use crate::scan::Scanner;

/// It gives one element a namespace and another an attribute by default, and collapses the spaces of one.
const DOCTYPE: &str = "<!DOCTYPE r [<!ATTLIST ab xmlns:p CDATA 'v' a NMTOKENS #IMPLIED><!ATTLIST a ab CDATA 'd'>\
    <!ENTITY e '<a ab=\"1\">an entity that is long enough to be scanned, <p:a>with tags</p:a> in it, and more \
    text after them, so that they do not lie in its last block</a>'>]>";

fn content() -> impl Strategy<Value = String> {
    let name = || {
        select(vec![
            "a",
            "ab",
            "p:a",
            "é",
            "xmlns",
            "xmlns:p",
            "xml:base",
            "twenty-nine-bytes-fill-a-word",
            "thirty-bytes-do-not-fit-a-word",
            "the-same-a-start-and-end",
            "the-same-b-start-and-end",
        ])
    };
    let value = || {
        select(vec![
            "",
            " x  y",
            "é\n",
            "&lt;",
            "]",
            "]]",
            ">",
            "'",
            "text that runs on past the end of a word",
        ])
    };
    let aside = select(vec!["<!-- <a ab='--> ]] '>", "<![CDATA[</a><a>]]>", "<?a <a/>?>", "&e;", "\r\n"]);
    let space = || select(vec![" ", " ", "\r\n\t"]);
    let attribute = (space(), name(), value(), select(vec!['"', '"', '\'']))
        .prop_map(|(space, name, value, quote)| format!("{space}{name}={quote}{value}{quote}"));
    prop_oneof![value(), aside].prop_map(String::from).prop_recursive(3, 20, 4, move |inner| {
        let (attributes, children) =
            (prop::collection::vec(attribute.clone(), 0..3), prop::collection::vec(inner, 0..5));
        (name(), attributes, select(vec!["", "", " "]), children).prop_map(
            |(name, attributes, gap, children)| match children.concat() {
                empty if empty.is_empty() => format!("<{name}{}{gap}/>", attributes.concat()),
                children => format!("<{name}{}{gap}>{children}</{name}>", attributes.concat()),
            },
        )
    })
}

/// `text` with one character replaced.
fn with_slip(mut text: String, (index, typed): (Index, &str)) -> String {
    if let Some((offset, c)) = text.char_indices().nth(index.index(text.len() + 1)) {
        text.replace_range(offset..offset + c.len_utf8(), typed);
    }
    text
}

/// All that a handler is told, and any error.
fn heard(document: &str, level: Option<Level>, spare_threads: usize) -> (String, Result<(), String>) {
    let (resolver, dtds, mut transcript) = (Resolver::default(), Default::default(), Transcript::default());
    let file = resolver.named(&resolver.hold("d.xml", document.to_owned()));
    let mut parser = Parser::new(&resolver, &dtds);
    parser.scanner = level.map(|level| Scanner::new(level, parser.names.register.clone()));
    parser.spare_threads.add(spare_threads);
    let result = parser.parse(&file, &mut transcript);
    (transcript.0, result.map_err(|error| error.to_string()))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_tape_tells_what_the_general_path_does(
        content in content(),
        slip in prop::option::of((any::<Index>(), select(vec!["", " ", "<", "/", "=", "\"", "b", "]]>"]))),
    ) {
        let second = slip.into_iter().fold(content.clone(), with_slip);
        let document = format!("{DOCTYPE}<r>{content}{second}</r>{:128}", "");
        let general = heard(&document, None, 0);
        prop_assert_eq!(&general, &heard(&document, Some(Level::baseline()), 0));
        prop_assert_eq!(&general, &heard(&document, Some(Level::new()), 0));
    }
}

#[test]
fn reading_ahead_changes_nothing_wherever_pieces_and_faults_fall() {
    let records = |count: usize| -> String {
        (0..count)
            .map(|number| format!("<ab a=' {number}'>é &amp; ]\r\n<p:a{}/><!-- <a> --></ab>", number % 700))
            .collect()
    };
    let long_comment = format!("<!--{}-->", "<a>".repeat(150_000));
    let (long_text, long_tag) = ("é\r\n".repeat(80_000), format!("<a b='{}'/>", "x".repeat(300_000)));
    let body = [records(12_000), long_comment, records(6000), long_text, long_tag, "&e;".into()].concat();
    let endings = ["</r>", "</r><r/>", "</a>", "\u{1}</r>", "]]></r>", "&a</r>", "<!--", ""];
    for (number, ending) in endings.into_iter().enumerate() {
        let document = format!("{DOCTYPE}<r>{}{body}{ending}", " ".repeat(5 * number));
        let general = heard(&document, None, 0);
        assert_eq!(general.1.is_ok(), ending == "</r>");
        assert!(general == heard(&document, Some(Level::new()), 1), "{ending}");
    }
}
