use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;

fn pattern(source: &str) -> Result<Pattern, Misuse> {
    Pattern::any_of(&[source.into()])
}

#[test]
fn patterns_match_whole_values() {
    for (source, matching, other) in [
        ("a|ab", "ab", "abc"),
        ("", "", "a"),
        ("^a$", "^a$", "a"),
        (".", "é", "\n"),
        (r"[a-z-[aeiou]]+", "xyz", "xaz"),
        (r"[^a-[b]]", "c", "b"),
        (r"[+-]?\d", "-٣", ",3"),
        (r"\i\c*", "é-1", "-é"),
        (r"\w+", "añ+", "a_b"),
        (r"\p{IsGreek}\P{Lu}", "Ωa", "ΩÄ"),
        (r"\p{IsLatin-1Supplement}\p{Zl}", "é\u{2028}", "e\u{2028}"),
        (r"(a|b)*a(a|b){20}é", "abbbbbbbbbbbbbbbbbbbbé", "bbbbbbbbbbbbbbbbbbbbbé"),
    ] {
        let pattern = pattern(source).unwrap();
        assert!(pattern.matches(matching) && !pattern.matches(other), "{source}");
    }
}

#[test]
fn what_only_other_dialects_allow_is_refused() {
    for source in [
        r"\b",
        r"(a)\1",
        "a*?",
        "(?:a)",
        "a{,2}",
        "a{2,1}",
        "[]",
        "[a",
        "a)",
        "[z-a]",
        r"[a-\d]",
        r"\p{Greek}",
    ] {
        assert_eq!(pattern(source).unwrap_err().rule, "pattern-syntax", "{source}");
    }
}

#[test]
fn a_long_count_over_a_wide_class_is_a_small_table() {
    let pattern = pattern(r"\w{1,2000}").unwrap();
    assert!(pattern.matches(&"語".repeat(2000)) && !pattern.matches(&"語".repeat(2001)));
    assert!(matches!(pattern.compiled.get(), Some((_, Engine::Table(..)))));
}

#[test]
fn costly_patterns_are_refused() {
    for source in ["((a{1000}){1000}){1000}".into(), "((){99999}){99999}".into(), "(".repeat(100_000)] {
        assert_eq!(pattern(&source).unwrap_err().rule, Misuse::LIMIT);
    }
}

/// Where in `text` a match of `node` from `at` can end.
fn ends(node: &Node, classes: &[ClassUnicode], text: &[char], at: usize) -> Vec<usize> {
    let step =
        |from: &[usize], node| from.iter().flat_map(|&at| ends(node, classes, text, at)).collect::<Vec<_>>();
    let mut found = match node {
        Node::Class(index) => {
            let is_member =
                |c: &&char| classes[*index].iter().any(|range| (range.start()..=range.end()).contains(c));
            text.get(at).filter(is_member).map(|_| at + 1).into_iter().collect()
        }
        Node::Sequence(nodes) => nodes.iter().fold(vec![at], |from, node| step(&from, node)),
        Node::Choice(nodes) => nodes.iter().flat_map(|node| step(&[at], node)).collect(),
        Node::Repeat { min, max, node } => {
            let rounds = std::iter::successors(Some(vec![at]), |from| Some(step(from, node)));
            let last = max.unwrap_or(min + text.len() as u32);
            rounds.take(last as usize + 1).skip(*min as usize).flatten().collect()
        }
    };
    found.sort_unstable();
    found.dedup();
    found
}

#[test]
fn both_engines_agree_with_the_definition() {
    let atoms = ["a", "é", ".", r"\w", r"\d", r"\p{Lu}", "[^é]", "[b-ü]", r"[\p{L}-[語]]", "(a|É)", "(é語|)"];
    let (counts, letters) =
        (["", "", "?", "*", "+", "{2}", "{0,2}"], ['a', 'é', 'É', '語', '٣', '!', '𝔸', '\u{80}']);
    let mut random = Pcg64::seed_from_u64(1);
    for _ in 0..200 {
        let mut piece =
            |_| [*atoms.choose(&mut random).unwrap(), *counts.choose(&mut random).unwrap()].concat();
        let source: String = (0..3).map(&mut piece).collect();
        let (whole, by_need) = (pattern(&source).unwrap(), pattern(&source).unwrap());
        let alphabet = Alphabet::of(&by_need.classes);
        let classes: Vec<_> = by_need.classes.iter().map(|class| alphabet.narrow(class)).collect();
        by_need.compiled.set((alphabet, lazy(translate(&by_need.root, &classes)))).unwrap();
        for _ in 0..40 {
            let text: Vec<_> =
                (0..random.random_range(0..5)).map(|_| *letters.choose(&mut random).unwrap()).collect();
            let expected = ends(&whole.root, &whole.classes, &text, 0).contains(&text.len());
            let text = String::from_iter(text);
            assert_eq!([whole.matches(&text), by_need.matches(&text)], [expected; 2], "{source} on {text}");
        }
    }
}
