//! The elements that one collection has where the other has another.
//!
//! Under each parent, some children are commoner in A and some in B. Two of them are a substitution if
//! the surplus of one makes up for the surplus of the other, parent by parent, and they have the same
//! neighbours and first children. Once two elements are known to be one, their children can be compared in turn.

use std::collections::{BTreeMap, BTreeSet};

use dtdsim_core::Label;

use super::pair::{Pair, Ranked};
use super::{Observation, Rates, Topic, Whole};
use crate::counts::Counts;

/// How deep into a renamed vocabulary to follow.
const MOST_ROUNDS: usize = 20;
/// Under one parent, only so many children of each side are tried as one another's substitutes.
const MOST_TRIED: usize = 30;
/// The substitution must account for this share of both surpluses, and of the uses of one of the elements.
const LEAST_ACCOUNTED: f64 = 0.6;
/// This share of that element's neighbours must be neighbours of the other too.
const LEAST_FAMILIAR: f64 = 0.7;
/// Where both sides use one of the elements, it must account for so many uses.
const LEAST_USES: f64 = 5.0;

pub struct Substitution<'p> {
    /// A's element, and B's.
    pub elements: [&'p Label; 2],
    /// The share of the more displaced element's uses that it accounts for.
    accounted: f64,
    /// How well it fits, for choosing among rivals.
    fit: f64,
}

/// An element, or `None` for the edge of a parent or of the document.
type Spot<'p> = Option<&'p Label>;

/// One side's elements, with B's under the names that they are known to have in A.
#[derive(Default)]
struct Layout<'p> {
    uses: BTreeMap<Spot<'p>, f64>,
    /// By parent.
    children: BTreeMap<Spot<'p>, BTreeMap<&'p Label, f64>>,
    /// For each element, what stands before it, what after it, and what first in it.
    neighbours: BTreeMap<&'p Label, [Vec<(Spot<'p>, f64)>; 3]>,
}

impl<'p> Layout<'p> {
    fn new(counts: &'p Counts, aliases: &BTreeMap<&'p Label, &'p Label>) -> Self {
        let name = |label: &'p Label| aliases.get(label).copied().unwrap_or(label);
        let mut layout = Self::default();
        for (root, &count) in &counts.roots {
            *layout.uses.entry(None).or_default() += count as f64;
            layout.add_child(None, name(&root.label), count as f64);
        }
        for (transition, &count) in &counts.transitions {
            let [previous, next] =
                [&transition.from, &transition.to].map(|at| Some(name(&at.as_ref()?.child.label)));
            if let Some(child) = next {
                layout.add_child(Some(name(&transition.parent.label)), child, count as f64);
                layout.neighbours.entry(child).or_default()[0].push((previous, count as f64));
            }
            let (element, place) = previous.map_or((name(&transition.parent.label), 2), |child| (child, 1));
            layout.neighbours.entry(element).or_default()[place].push((next, count as f64));
        }
        layout
    }

    fn add_child(&mut self, parent: Spot<'p>, child: &'p Label, count: f64) {
        *self.children.entry(parent).or_default().entry(child).or_default() += count;
        *self.uses.entry(Some(child)).or_default() += count;
    }

    fn has(&self, element: &Label) -> bool {
        self.uses.contains_key(&Some(element))
    }

    fn count(&self, parent: Spot<'p>, child: &Label) -> f64 {
        self.children.get(&parent).and_then(|children| children.get(child)).copied().unwrap_or(0.0)
    }

    /// The mean number of `child` in each `parent`.
    fn rate(&self, parent: Spot<'p>, child: &Label) -> f64 {
        self.count(parent, child) / self.uses[&parent]
    }
}

impl<'p> Pair<'p> {
    pub fn substitutions(&self) -> Vec<Substitution<'p>> {
        let (mut found, mut aliases) = (Vec::<Substitution>::new(), BTreeMap::new());
        let ours = Layout::new(&self.sides[0].evidence.counts, &aliases);
        for _ in 0..MOST_ROUNDS {
            let theirs = Layout::new(&self.sides[1].evidence.counts, &aliases);
            let (known, aliased) =
                (BTreeSet::from_iter(found.iter().flat_map(|one| one.elements)), aliases.len());
            let mut candidates = candidates([&ours, &theirs]);
            candidates.retain(|one| one.elements.iter().all(|element| !known.contains(element)));
            for one in unrivalled(candidates) {
                let [old, new] = one.elements;
                if !ours.has(new) && !theirs.has(old) {
                    aliases.insert(new, old);
                }
                found.push(one);
            }
            if aliases.len() == aliased {
                break;
            }
        }
        found
    }

    pub fn substitution(
        &self,
        &Substitution { elements: [old, new], accounted, .. }: &Substitution,
    ) -> Ranked {
        let (ours, theirs, [a, b]) = (self.counts(old), self.counts(new), self.names);
        let shares = [0, 1]
            .map(|side| ours[side].occurrences as f64 / self.inventories()[side].total.occurrences as f64);
        let rates = Rates { shares, of: Whole::Elements };
        let observation = Observation {
            element: Some(old.clone()),
            example: ours[0].example(),
            rates: Some(rates),
            pattern: Some(old.to_string()),
            ..Observation::new(
                Topic::Substitution,
                format!("{a} has `{old}` where {b} has `{new}`: {}", rates.words()),
            )
        };
        Ranked { observation, clarity: accounted * self.support([ours[0], theirs[1]]) }
    }
}

fn candidates<'p>(sides: [&Layout<'p>; 2]) -> Vec<Substitution<'p>> {
    // In uses on each side: what each element has in surplus, and what each pair makes up for.
    let mut surpluses = [BTreeMap::<&Label, f64>::new(), BTreeMap::new()];
    let mut made_up = BTreeMap::<[&Label; 2], [f64; 2]>::new();
    for &parent in sides[0].children.keys().filter(|parent| sides[1].children.contains_key(parent)) {
        let parents = sides.map(|side| side.uses[&parent]);
        let [ours, theirs] = [0, 1].map(|side| {
            let surplus =
                |&child| (child, sides[side].rate(parent, child) - sides[1 - side].rate(parent, child));
            let mut own =
                Vec::from_iter(sides[side].children[&parent].keys().map(surplus).filter(|one| one.1 > 0.0));
            own.iter().for_each(|&(child, rate)| {
                *surpluses[side].entry(child).or_default() += rate * parents[side]
            });
            own.sort_by(|a, b| b.1.total_cmp(&a.1));
            own.truncate(MOST_TRIED);
            own
        });
        for (&(old, lost), &(new, gained)) in ours.iter().flat_map(|a| theirs.iter().map(move |b| (a, b))) {
            let sums = made_up.entry([old, new]).or_default();
            *sums = [0, 1].map(|side| sums[side] + lost.min(gained) * parents[side]);
        }
    }
    let judge = |(elements, made_up): ([&'p Label; 2], [f64; 2])| {
        let of_surplus = [0, 1].map(|side| made_up[side] / surpluses[side][elements[side]]);
        let of_uses = [0, 1].map(|side| {
            let own = Some(elements[side]);
            let nested = if sides[1 - side].has(elements[side]) {
                0.0
            } else {
                sides[side].count(own, elements[side])
            };
            made_up[side] / (sides[side].uses[&own] - nested)
        });
        let (balance, displaced) = (of_surplus[0].min(of_surplus[1]), usize::from(of_uses[1] > of_uses[0]));
        let accounted = of_uses[displaced].min(1.0);
        // An element that both sides use differs by a few uses through mere chance.
        let is_shared = [0, 1].into_iter().any(|side| sides[1 - side].has(elements[side]));
        if is_shared && made_up[displaced] < LEAST_USES {
            return None;
        }
        let familiar =
            (balance.min(accounted) >= LEAST_ACCOUNTED).then(|| familiarity(sides, elements, displaced))?;
        (familiar >= LEAST_FAMILIAR).then_some(Substitution {
            elements,
            accounted,
            fit: balance + accounted + familiar,
        })
    };
    made_up.into_iter().filter_map(judge).collect()
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Neighbour<'p> {
    /// Either of the two elements in question.
    Itself,
    Shared(Spot<'p>),
    /// Any element that only one side has, since it may be a substitute too.
    Unshared,
}

/// The share of the neighbours of one `side`'s element that the other side's element has too.
fn familiarity<'p>(sides: [&Layout<'p>; 2], elements: [&Label; 2], side: usize) -> f64 {
    let key = |spot: Spot<'p>| match spot {
        Some(label) if elements.contains(&label) => Neighbour::Itself,
        Some(label) if !sides.iter().all(|side| side.has(label)) => Neighbour::Unshared,
        _ => Neighbour::Shared(spot),
    };
    let [Some(own), Some(other)] = [side, 1 - side].map(|side| sides[side].neighbours.get(elements[side]))
    else {
        return 0.0;
    };
    let shares = own.iter().zip(other).filter(|(own, _)| !own.is_empty()).map(|(own, other)| {
        let known = BTreeSet::from_iter(other.iter().map(|&(spot, _)| key(spot)));
        let familiar: f64 =
            own.iter().filter(|&&(spot, _)| known.contains(&key(spot))).map(|one| one.1).sum();
        familiar / own.iter().map(|one| one.1).sum::<f64>()
    });
    shares.fold(1.0, f64::min)
}

/// Those that fit better than every other candidate for either of their elements.
fn unrivalled(candidates: Vec<Substitution>) -> Vec<Substitution> {
    let mut fits = BTreeMap::<&Label, Vec<f64>>::new();
    for one in &candidates {
        one.elements.into_iter().for_each(|element| fits.entry(element).or_default().push(one.fit));
    }
    let is_best = |fit: f64, among: &[f64]| among.iter().filter(|&&rival| rival > fit - 1e-9).count() == 1;
    candidates
        .into_iter()
        .filter(|one| one.elements.iter().all(|element| is_best(one.fit, &fits[element])))
        .collect()
}
