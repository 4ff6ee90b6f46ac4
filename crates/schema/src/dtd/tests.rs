//! The lazy automata against an independent regular-expression engine.

use dtdsim_xml::dtd::{Content, Declarations, Particle};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regex_automata::meta::Regex;

use super::automata::Transition;
use super::*;

/// A content model over a, b and c, which is rarely deterministic.
fn model() -> impl Strategy<Value = Vec<Particle>> {
    let name = prop::sample::select(vec!["a", "b", "c"]).prop_map(|name| vec![Particle::Name(name.into())]);
    name.prop_recursive(4, 24, 4, |inner| {
        let mark = prop::sample::select(vec![Particle::Optional, Particle::ZeroOrMore, Particle::OneOrMore]);
        (prop::collection::vec(inner, 1..4), any::<bool>(), prop::option::of(mark)).prop_map(
            |(parts, is_choice, mark)| {
                let group =
                    if is_choice { Particle::Choice(parts.len()) } else { Particle::Sequence(parts.len()) };
                parts.concat().into_iter().chain([group]).chain(mark).collect()
            },
        )
    })
}

fn inside_root(content: Content) -> DtdTyper {
    let mut typer = DtdTyper::new(Arc::new(Declarations::new([("r".into(), Arc::new(content))])));
    typer.enter(&"r".into()).unwrap();
    typer
}

fn read(typer: &mut DtdTyper, children: &str) -> Vec<Transition> {
    let child = |name: char| {
        let step = typer.enter(&Label::new(&name.to_string())).unwrap();
        typer.end();
        step
    };
    children.chars().map(child).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn automata_accept_what_the_regular_expression_matches(
        particles in model(),
        words in prop::collection::vec(prop::collection::vec(prop::char::range('a', 'c'), 0..7), 60),
    ) {
        let content = Content::Children(particles);
        let regex = Regex::new(&format!("^{}$", content.to_string().replace([',', ' '], ""))).unwrap();
        let mut typer = inside_root(content);
        let start = typer.state;
        for word in words.into_iter().map(String::from_iter) {
            typer.state = start;
            let accepts = read(&mut typer, &word).iter().all(|step| step.is_allowed) && typer.automata.may_end(typer.state);
            prop_assert_eq!(accepts, regex.is_match(&word), "{}", word);
        }
    }
}

#[test]
fn a_forbidden_child_goes_to_the_first_position_with_its_name() {
    let name = |name| Particle::Name(Label::new(name));
    let a_b_as = vec![name("a"), name("b"), name("a"), Particle::ZeroOrMore, Particle::Sequence(3)];
    let steps = read(&mut inside_root(Content::Children(a_b_as)), "abaxaba");
    let seen: Vec<_> = steps.iter().map(|step| (step.placement.occurrence, step.is_allowed)).collect();
    assert_eq!(seen, [(0, true), (0, true), (1, true), (0, false), (0, false), (0, true), (1, true)]);
}
