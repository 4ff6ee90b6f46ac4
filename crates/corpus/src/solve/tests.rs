use dtdsim_core::ErrorKind;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;

type Equation = (f64, Vec<(f64, Factors<usize>)>);

impl System for &[Equation] {
    type Variable = usize;
    type Coefficient = f64;

    fn equation(&self, variable: usize, mut term: impl FnMut(f64, Factors<usize>)) {
        let (constant, terms) = &self[variable];
        let constant = Some((*constant, [None; 2])).filter(|term| term.0 > 0.0);
        terms.iter().chain(&constant).for_each(|&(coefficient, factors)| term(coefficient, factors));
    }

    fn coefficient(&self, value: f64) -> f64 {
        value
    }
}

fn solve(equations: &[Equation]) -> Result<Vec<Wide>> {
    let mut solver = Solver::default();
    let mut solution = solver.solution(equations);
    (0..equations.len()).map(|variable| solution.value(variable)).collect()
}

/// The definition: the limit of iterating from zero.
fn iterate(equations: &[Equation]) -> Vec<f64> {
    let mut values = vec![0.0; equations.len()];
    loop {
        let term = |(coefficient, factors): &(f64, Factors<usize>)| {
            coefficient * factors.iter().flatten().map(|&factor| values[factor]).product::<f64>()
        };
        let next = equations.iter().map(|(constant, terms)| constant + terms.iter().map(term).sum::<f64>());
        let next: Vec<_> = next.collect();
        if next == values {
            return values;
        }
        values = next;
    }
}

/// Each equation's weights add up to `mass`, so the solution lies below 1.
fn random_system(random: &mut Pcg64, mass: f64) -> Vec<Equation> {
    let size = random.random_range(1..25);
    let (ending, branching) = (random.random_range(0.0..0.5), random.random_range(0.0..0.6_f64).powi(3));
    let equation = |_| {
        let (terms, ends) = (random.random_range(1..4), random.random_bool(ending));
        let share = mass / f64::from(terms + u8::from(ends));
        let mut factor = |chance| random.random_bool(chance).then(|| random.random_range(0..size));
        (
            if ends { share } else { 0.0 },
            (0..terms).map(|_| (share, [factor(branching), factor(1.0)])).collect(),
        )
    };
    (0..size).map(equation).collect()
}

#[test]
fn agrees_with_plain_iteration() {
    for seed in 0..600 {
        let equations = random_system(&mut Pcg64::seed_from_u64(seed), [0.5, 0.9, 0.995][seed as usize % 3]);
        for (found, expected) in solve(&equations).unwrap().into_iter().zip(iterate(&equations)) {
            assert!(
                (found.to_f64() - expected).abs() <= 1e-12 * expected,
                "seed {seed}: {found:?}, {expected}"
            );
        }
    }
}

#[test]
fn takes_the_lesser_root() {
    // x = 1/4 + 3/4 x² at 1/3 and at 1.
    let found = solve(&[(0.25, vec![(0.75, [Some(0), Some(0)])])]).unwrap();
    assert!((found[0].to_f64() - 1.0 / 3.0).abs() < 1e-15);
}

#[test]
fn a_slow_cycle_behind_a_large_constant_is_not_cut_short() {
    let leak = 2_f64.powi(-30);
    let equations = [
        (1.0, vec![(1.0, [Some(1), None])]),
        (0.0, vec![(1.0 - leak, [Some(2), None]), (leak * 1e-7, [Some(0), None])]),
        (0.0, vec![(1.0, [Some(1), None])]),
    ];
    assert!((solve(&equations).unwrap()[0].to_f64() - 1.0 / (1.0 - 1e-7)).abs() < 1e-13);
}

#[test]
fn a_cycle_may_span_more_than_the_range_of_f64() {
    // x0 = 1/2 + x0² / 4 + x1, where x1 = 1e-1000 x0 by way of 100 steps.
    let mut equations = vec![(0.5, vec![(0.25, [Some(0), Some(0)]), (1.0, [Some(1), None])])];
    equations.extend((1..=100).map(|step| (0.0, vec![(1e-10, [Some((step + 1) % 101), None])])));
    let expected = (2.0 - 2_f64.sqrt()).ln() - 1000.0 * 10_f64.ln();
    assert!((solve(&equations).unwrap()[1].ln() - expected).abs() < 1e-11);
}

#[test]
fn a_system_without_a_solution_is_an_error() {
    let own = |coefficient, factors| vec![(1.0, vec![(coefficient, factors)])];
    let pair = vec![(1.0, vec![(1.0, [Some(1), None])]), (0.0, vec![(1.0, [Some(0), None])])];
    for equations in
        [own(1.0, [Some(0), None]), own(0.3, [Some(0), Some(0)]), own(9.0, [Some(0), Some(0)]), pair]
    {
        assert_eq!(solve(&equations).unwrap_err().kind(), ErrorKind::Numeric);
    }
}
