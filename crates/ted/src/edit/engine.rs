//! Choosing the method for a pair of trees.

use std::sync::OnceLock;

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;
use dtdsim_core::tree::Tree;
use fearless_simd::Level;
use rustc_hash::FxHashMap;

use super::band::{self, Banded};
use super::bounds::Census;
use super::dense::{self, PlannedPair};
use super::diagonal::{Diagonals, Found};
use super::estimate::{Estimate, is_best_mirrored};
use super::forest::{Forest, scattered};
use super::gains::{Affordable, Gains, STRANGERS, Unit};
use super::script::{Mapping, Script};
use super::selkow::Selkow;
use super::simd::Kernels;
use super::subject::Subject;
use super::{Costs, Memory, Ops, tiny};

/// With less to spend, even setting out to search diagonals does not pay.
const FEWEST_USEFUL_STEPS: u64 = 300;

/// Exact edit distances and scripts among a set of trees, which are named by their places in it.
///
/// ```
/// # mod dtdsim { pub use {dtdsim_core::{Error, tree::Tree}, dtdsim_ted::edit::*}; }
/// use dtdsim::{Costs, Engine, Ops, Tree};
/// let trees: [Tree; 2] = ["{a{b}{c}}".parse()?, "{a{d{b}{c}}}".parse()?];
/// assert_eq!(Engine::new(&trees, &Costs::default(), Ops::Node).distance(0, 1)?, 1.0);
/// assert_eq!(Engine::new(&trees, &Costs::default(), Ops::Subtree).distance(0, 1)?, 4.0);
/// # Ok::<(), dtdsim::Error>(())
/// ```
#[derive(Debug)]
pub struct Engine {
    pub(super) trees: Vec<Subject>,
    /// As given, and for editing the other way.
    pub(super) gains: [Gains; 2],
    pub(super) ops: Ops,
    pub(super) kernels: Kernels,
    unit: Unit,
    is_normalised: bool,
    memory: Memory,
    pub(crate) cancellation: Cancellation,
    census: OnceLock<Census>,
}

/// What is asked about a pair.
#[derive(Clone, Copy)]
pub(super) struct Request {
    /// A distance over this need not be found exactly: any value over it will do.
    pub limit: u64,
    pub threads: usize,
    pub wants_mapping: bool,
}

impl Request {
    pub fn distance(threads: usize) -> Self {
        Self { limit: u64::MAX, threads, wants_mapping: false }
    }
}

/// A distance in units, with a mapping if one was wanted.
type Answer = (u64, Mapping);

impl Engine {
    /// Prepares `trees` for comparison.
    pub fn new<'t, T: std::borrow::Borrow<Tree>>(trees: &'t [T], costs: &Costs, ops: Ops) -> Self {
        let mut ids = FxHashMap::default();
        let mut numbered = |tree: &'t Tree| {
            let number = |label| {
                let next = (ids.len() + STRANGERS.len()) as u32;
                *ids.entry(label).or_insert(next)
            };
            Forest { labels: tree.labels().iter().map(number).collect(), sizes: tree.sizes().into() }
        };
        let forests: Vec<Forest> = trees.iter().map(|tree| numbered(tree.borrow())).collect();
        let gains = Gains::new(costs, &ids, forests.iter().map(|tree| tree.labels.iter().copied()));
        Self::of_forests(forests, gains, ops)
    }

    pub(super) fn of_forests(forests: Vec<Forest>, (gains, unit): (Gains, Unit), ops: Ops) -> Self {
        Self {
            trees: forests.into_iter().map(|forest| Subject::new(forest, &gains)).collect(),
            gains: [gains.clone(), gains.reversed()],
            ops,
            kernels: Kernels(Level::new()),
            unit,
            is_normalised: false,
            memory: Memory::default(),
            cancellation: Cancellation::default(),
            census: OnceLock::new(),
        }
    }

    /// Turns each distance `d` into `2d / (cost of deleting a + cost of inserting b + d)`.
    #[must_use]
    pub fn normalised(self, is_normalised: bool) -> Self {
        Self { is_normalised, ..self }
    }

    /// Keeps the tables within `bytes`, in place of what the system has free.
    #[must_use]
    pub fn with_memory(self, bytes: Option<u64>) -> Self {
        Self { memory: Memory::limited_to(bytes), ..self }
    }

    /// Lets `cancellation` stop the work, even within one pair.
    ///
    /// [`Engine::distance`] and [`Engine::script`] then fail. [`Engine::all_pairs`] and [`Engine::nearest`]
    /// return at once with an incomplete result, so check `cancellation` after them.
    #[must_use]
    pub fn with_cancellation(self, cancellation: &Cancellation) -> Self {
        Self { cancellation: cancellation.clone(), ..self }
    }

    /// Whether every distance is the same in both directions.
    pub fn is_symmetric(&self) -> bool {
        self.gains[0].is_symmetric()
    }

    /// The largest share of any cost that was rounded away to keep sums exact.
    pub fn rounding(&self) -> f64 {
        self.unit.rounding
    }

    /// The distance from tree `a` to tree `b`. It fails only for want of memory, or if cancelled.
    pub fn distance(&self, a: usize, b: usize) -> Result<f64> {
        Ok(self.value(a, b, self.compare(a, b, Request::distance(rayon::current_num_threads()))?.0))
    }

    /// [`Engine::distance`], with no use of rayon's pool.
    pub fn distance_on_this_thread(&self, a: usize, b: usize) -> Result<f64> {
        Ok(self.value(a, b, self.compare(a, b, Request::distance(1))?.0))
    }

    /// A cheapest way to turn tree `a` into tree `b`.
    pub fn script(&self, a: usize, b: usize) -> Result<Script> {
        let request = Request { wants_mapping: true, ..Request::distance(rayon::current_num_threads()) };
        let (units, mapping) = self.compare(a, b, request)?;
        Ok(Script::new(self.unit.cost(units), mapping))
    }

    pub(super) fn census(&self) -> &Census {
        self.census.get_or_init(|| {
            Census::new(self.trees.iter().map(|tree| &tree.forest), self.gains[0].delete.len())
        })
    }

    /// The cost of deleting all of `a` and inserting all of `b`.
    pub(super) fn replacing(&self, a: usize, b: usize) -> u64 {
        self.trees[a].deleting + self.trees[b].inserting
    }

    /// A distance in units as the caller wants it. It never falls as the units rise.
    pub(super) fn value(&self, a: usize, b: usize, units: u64) -> f64 {
        self.value_out_of(self.replacing(a, b), units)
    }

    /// The same, given the cost of `replacing` one tree with the other.
    #[inline]
    pub(super) fn value_out_of(&self, replacing: u64, units: u64) -> f64 {
        match self.is_normalised {
            true if units > 0 => 2.0 * units as f64 / (replacing + units) as f64,
            _ => self.unit.cost(units),
        }
    }

    pub(super) fn compare(&self, a: usize, b: usize, request: Request) -> Result<Answer> {
        self.cancellation.check()?;
        let replacing = self.replacing(a, b);
        let [a, b] = [&self.trees[a], &self.trees[b]];
        let trees = [&a.forest, &b.forest];
        if self.ops == Ops::Subtree {
            let (gain, mut selkow) =
                Selkow::solve(trees, [a.family(), b.family()], &self.gains[0], &self.cancellation)?;
            let mapping = request
                .wants_mapping
                .then(|| self.memory.claim(selkow.mapping_bytes()).and_then(|_claim| selkow.mapping()));
            return Ok((replacing - gain, mapping.transpose()?.unwrap_or_default()));
        }
        if !request.wants_mapping
            && let Some(gain) = tiny::solve(trees, &self.gains[0], self.kernels)
        {
            return Ok((replacing - gain, Mapping::new()));
        }
        let time = Estimate::of(a, b);
        if !is_best_mirrored(a, b) {
            return self.by_nodes(trees, replacing, time, request);
        }

        let [(a, a_places), (b, b_places)] = trees.map(Forest::mirrored);
        let (units, mapping) = self.by_nodes([&a, &b], replacing, time, request)?;
        let [a_nodes, b_nodes] =
            [a_places, b_places].map(|places| scattered(&Vec::from_iter(0..places.len() as u32), &places));
        Ok((units, mapping.into_iter().map(|(i, j)| (a_nodes[i] as usize, b_nodes[j] as usize)).collect()))
    }

    fn by_nodes(
        &self,
        trees: [&Forest; 2],
        replacing: u64,
        time: Estimate,
        request: Request,
    ) -> Result<Answer> {
        match self.if_close(trees, replacing, time, request)? {
            Some(answer) => Ok(answer),
            None if time.is_slight && !request.wants_mapping => {
                let gain = dense::unplanned(trees, &self.gains[0], self.kernels, &self.cancellation)?;
                Ok((replacing - gain, Mapping::new()))
            }
            None => self.in_full(trees, replacing, request),
        }
    }

    /// The answer, if the trees are close enough to find it sooner than by the whole programme.
    fn if_close(
        &self,
        trees: [&Forest; 2],
        replacing: u64,
        time: Estimate,
        request: Request,
    ) -> Result<Option<Answer>> {
        let gains = &self.gains[0];
        if time.diagonal_steps() < FEWEST_USEFUL_STEPS {
            return Ok(None);
        }
        let steps =
            self.memory.at_most(time.diagonal_steps() * Diagonals::STEP_BYTES) / Diagonals::STEP_BYTES;
        let claim = self.memory.claim(steps * Diagonals::STEP_BYTES)?;
        let mut diagonals = Diagonals::new(trees);
        let most_edits = request.limit.checked_div(gains.cheapest_edit).unwrap_or(u64::MAX);
        let mapping = match diagonals.search(most_edits, steps, &self.cancellation) {
            Found::GaveUp => return self.cancellation.check().map(|()| None),
            Found::Beyond => return Ok(Some((replacing, Mapping::new()))),
            Found::Distance(units) if gains.is_uniform && !request.wants_mapping => {
                return Ok(Some((units, Mapping::new())));
            }
            Found::Distance(units) if gains.is_uniform => return Ok(Some((units, diagonals.mapping()))),
            Found::Distance(_) => diagonals.mapping(),
        };
        drop((diagonals, claim));

        // The best script for unit costs shows how wide a band must be to hold the best for these.
        let gain: u64 = mapping.iter().map(|&(i, j)| gains.of(trees[0].labels[i], trees[1].labels[j])).sum();
        let gaps = Affordable::new(gains, trees[0], trees[1]).gaps(replacing - gain);
        let bytes =
            Banded::bytes(trees, gaps) + u64::from(request.wants_mapping) * band::trace_bytes(trees, gaps);
        let may_pay = (trees[0].len() * gaps) as u64 * 4 < time.band_cells();
        let Some(_claim) = may_pay.then(|| self.memory.claim(bytes).ok()).flatten() else { return Ok(None) };
        let Some((gain, banded)) = Banded::solve(trees, gains, gaps, time.band_cells(), &self.cancellation)?
        else {
            return Ok(None);
        };
        let mapping = self.mapping_if_wanted(trees, gain, |i, j| banded.gain_below(i, j), request)?;
        Ok(Some((replacing - gain, mapping)))
    }

    fn in_full(&self, trees: [&Forest; 2], replacing: u64, request: Request) -> Result<Answer> {
        let planned = |threads| {
            let mut pair = PlannedPair::new(trees, &self.gains, threads, None);
            if request.wants_mapping {
                pair.keep_everything();
            }
            let bytes =
                pair.bytes() + u64::from(request.wants_mapping) * band::trace_bytes(trees, trees[1].len());
            self.memory.claim(bytes).map(|claim| (pair, claim))
        };
        // Threads hand each other rows that one thread would drop at once.
        let (pair, _claim) = planned(request.threads)
            .or_else(|error| if request.threads > 1 { planned(1) } else { Err(error) })?;
        let (gain, below) = pair.solve(self.kernels, &self.cancellation)?;
        Ok((replacing - gain, self.mapping_if_wanted(trees, gain, below, request)?))
    }

    fn mapping_if_wanted(
        &self,
        trees: [&Forest; 2],
        gain: u64,
        below: impl Fn(usize, usize) -> u64,
        request: Request,
    ) -> Result<Mapping> {
        if !request.wants_mapping {
            return Ok(Mapping::new());
        }
        band::trace(trees, &self.gains[0], gain, below, &self.cancellation)
    }
}
