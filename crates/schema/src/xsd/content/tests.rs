use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;
use crate::xsd::components::Group;
use crate::xsd::names::Namespace;
use crate::xsd::wildcard::Process;

/// Each letter is a wildcard for a namespace of its own.
fn particle(random: &mut Pcg64, letters: &[Namespace], depth: usize) -> Particle {
    let term = if depth == 0 || random.random_bool(0.3) {
        let listed = [letters[random.random_range(0..letters.len())]].into();
        Term::Any(Arc::new(Wildcard { is_negated: false, listed, process: Process::Skip }))
    } else {
        let members = (0..random.random_range(0..4)).map(|_| particle(random, letters, depth - 1)).collect();
        let compositor = if random.random_bool(0.5) { Compositor::Sequence } else { Compositor::Choice };
        Term::Group(Arc::new(Group::new(compositor, members)))
    };
    let ranges = [
        (1, 1),
        (1, 1),
        (0, 1),
        (0, UNBOUNDED),
        (1, UNBOUNDED),
        (2, UNBOUNDED),
        (2, 2),
        (1, 2),
        (2, 3),
        (0, 3),
    ];
    let (min, max) = ranges[random.random_range(0..ranges.len())];
    Particle { min, max, term, at: Place::default() }
}

/// By the definition: where in `word` a match of `particle` can end. Places are bits.
fn ends(particle: &Particle, word: &[Namespace], starts: u32) -> u32 {
    let round = |starts: u32| match &particle.term {
        Term::Any(any) => (0..word.len())
            .filter(|&at| starts >> at & 1 == 1 && any.allows(word[at]))
            .map(|at| 2 << at)
            .sum(),
        Term::Group(group) if group.compositor == Compositor::Sequence => {
            group.particles.iter().fold(starts, |starts, member| ends(member, word, starts))
        }
        Term::Group(group) => group.particles.iter().fold(0, |all, member| all | ends(member, word, starts)),
        Term::Element(_) => unreachable!(),
    };
    let rounds = std::iter::successors(Some(starts), |&starts| Some(round(starts)));
    let most = particle.max.min(particle.min + word.len() as u64);
    rounds.take(most as usize + 1).skip(particle.min as usize).fold(0, |all, ends| all | ends)
}

/// Whether `model` accepts `word`, and the most readings that it took.
fn run(model: &Model, word: &[Namespace]) -> (bool, usize) {
    let (mut readings, mut most) = (Readings::default(), 1);
    readings.begin(model, State::START);
    for &letter in word {
        let (expected, mut taken) = (readings.expected(model), None);
        for &(position, _) in model.wildcards().iter().filter(|(_, any)| any.allows(letter)) {
            let moves = |reading| {
                model.moves(readings.state(reading), position).into_iter().map(move |by| (reading, by))
            };
            let moves: Vec<_> = (0..readings.count()).flat_map(moves).collect();
            let is_taken =
                moves.into_iter().filter(|&(reading, by)| readings.offer(model, reading, by)).count() > 0;
            assert_eq!(is_taken, expected.contains(&position));
            taken = taken.or(is_taken.then_some(position));
        }
        let Some(position) = taken else { return (false, most) };
        readings.commit(position).unwrap();
        most = most.max(readings.count());
    }
    (readings.may_end(model), most)
}

#[test]
fn counters_agree_with_the_definition() {
    let (mut schema, mut random, mut accepted) = (Components::default(), Pcg64::seed_from_u64(1), 0);
    let letters = ["a", "b"].map(|uri| schema.names.add_namespace(&uri.into()));
    for _ in 0..1000 {
        let particle = particle(&mut random, &letters, 3);
        let model = Model::new(&schema, Some(&particle));
        for _ in 0..20 {
            let word: Vec<_> =
                (0..random.random_range(0..9)).map(|_| letters[random.random_range(0..2)]).collect();
            let expected = ends(&particle, &word, 1) >> word.len() == 1;
            assert_eq!(run(&model, &word).0, expected, "{word:?} under {particle:?}");
            accepted += usize::from(expected);
        }
    }
    assert!(accepted > 2000, "{accepted}");
}

#[test]
fn counts_in_doubt_need_few_readings() {
    let at = Place::default();
    let inner = Particle { min: 1, max: 2, term: Term::Any(Arc::new(Wildcard::any(Process::Skip))), at };
    let term = Term::Group(Arc::new(Group::new(Compositor::Sequence, vec![inner])));
    let model = Model::new(&Components::default(), Some(&Particle { min: 1000, max: 1000, term, at }));
    for (length, is_valid) in [(999, false), (1000, true), (2000, true), (2001, false)] {
        assert_eq!(run(&model, &vec![Namespace::ABSENT; length]), (is_valid, 2));
    }
}
