//! `dtdsim schema A --against B`.

use std::sync::Arc;

use dtdsim::internals::Grammar;
use dtdsim::internals::Models;
use dtdsim::internals::{Difference, Side, differences};
use dtdsim::{Resolver, internals::Resource};
use rand::SeedableRng;
use rand_pcg::Pcg64;

use super::samples::{Item, Model};
use crate::common::Folder;

fn compared(old: (&str, &str), new: (&str, &str)) -> Vec<String> {
    let table = Folder::with(&[old, new]).dtdsim(&format!("schema {} --against {}", old.0, new.0)).ok();
    table.lines().skip(1).map(|line| line.replace('\t', " ").trim_end().into()).collect()
}

#[test]
fn either_language_compares_with_either() {
    let old_dtd = (
        "old",
        "<!ELEMENT r (a, b?, gone*)> <!ELEMENT a (#PCDATA)> <!ELEMENT b (a, a*)> <!ELEMENT gone EMPTY>",
    );
    let new_dtd = ("new", "<!ELEMENT r (a+, b)> <!ELEMENT a EMPTY> <!ELEMENT b (a+)> <!ELEMENT fresh (a)>");
    let old_grammar = (
        "old",
        "start = element r { a, element b { a, a* }?, element gone { empty }* }  a = element a { token }",
    );
    let new_grammar = (
        "new",
        "start = element r { a+, element b { a+ } } | element fresh { a }  a = element a { attribute k { text } }",
    );
    let expected = [
        "a changed old #text",
        "fresh added new",
        "gone removed old",
        "r changed old a",
        "r changed new a a b",
    ];
    for old in [old_dtd, old_grammar] {
        for new in [new_dtd, new_grammar] {
            assert_eq!(compared(old, new), expected, "{old:?} {new:?}");
        }
    }
    assert_eq!(compared(old_dtd, ("same", old_grammar.1)), [""; 0]);
}

#[test]
fn wildcards_and_namespaces_count() {
    let old = ("old", "start = element r { a? }  a = element a { empty }");
    let new = ("new", "namespace n = 'urn:n'  element n:r { element * - n:* { empty } }");
    let expected = [
        "* added new",
        "a removed old",
        "r namespace old {}r",
        "r changed old (empty)",
        "r namespace new {urn:n}r",
        "r changed new *",
    ];
    assert_eq!(compared(old, new), expected);
    let declared = ("dtd", "<!ELEMENT r (a)> <!ELEMENT a EMPTY>");
    assert_eq!(compared(declared, new), ["* added new", "a removed dtd", "r changed new *"]);
}

#[test]
fn wide_interleaves_are_compared_without_trying_every_order() {
    let record = |repeat: &str, last: &str| {
        let fields: String =
            (10..60).map(|number| format!("element e{number} {{ empty }}{repeat} & ")).collect();
        format!("element r {{ ({fields} element z {{ empty }}{last}), element end {{ empty }}? }}")
    };
    assert_eq!(compared(("old", &record("?", "?")), ("new", &record("?", "*"))), ["r changed new z z"]);
    let all: Vec<_> = (10..60).map(|number| format!("e{number}")).collect();
    assert_eq!(
        compared(("old", &record("", "")), ("new", &record("", "?"))),
        [format!("r changed new {}", all.join(" "))]
    );
}

#[test]
fn examples_are_the_shortest_that_enumeration_finds() {
    const LONGEST: u32 = 4;
    let words: Vec<Vec<Item>> = (0..=LONGEST)
        .flat_map(|length| {
            (0..3_usize.pow(length))
                .map(move |code| (0..length).map(|at| Some(code / 3_usize.pow(at) % 3)).collect())
        })
        .collect();
    let random = &mut Pcg64::seed_from_u64(8);
    let mut models = std::iter::repeat_with(|| Model::random(random, 3)).filter_map(|model| {
        let is_plain = model.states().iter().all(|&state| state < 3)
            && !["text", "attribute"].iter().any(|word| model.to_string().contains(word));
        let children: String =
            (0..3).map(|state| format!("s{state} = element e{state} {{ empty }} ")).collect();
        let text = is_plain.then(|| format!("start = element r {{ {model} }} {children}"))?;
        let grammar = Grammar::parse(&Resolver::default(), &Resource::named("s".as_ref()), &text).ok()?;
        Some((model, Models::RelaxNg(Arc::new(grammar))))
    });
    for _ in 0..600 {
        let [old, new] = [(); 2].map(|()| models.next().unwrap());
        let found = differences(&old.1, &new.1).unwrap();
        for (side, own, other) in [(Side::Old, &old.0, &new.0), (Side::New, &new.0, &old.0)] {
            let tells_apart = |word: &[Item]| own.matches(None, word) && !other.matches(None, word);
            let example: Option<Vec<Item>> = found.iter().find_map(|(_, difference)| match difference {
                Difference::Children(only, names) if *only == side => {
                    Some(names.iter().map(|name| name.as_str()[1..].parse().ok()).collect())
                }
                _ => None,
            });
            assert!(example.as_deref().is_none_or(tells_apart), "{own} against {other}: {example:?}");
            let length = example.map(|word| word.len()).filter(|&length| length <= LONGEST as usize);
            assert_eq!(
                length,
                words.iter().find(|word| tells_apart(word)).map(Vec::len),
                "{own} against {other}"
            );
        }
    }
}
