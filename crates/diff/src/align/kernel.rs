//! The best mapping between two small forests, by exact tree edit distance.

use dtdsim_core::tree::{Tree, TreeBuilder};
use dtdsim_core::{Label, Result};
use dtdsim_ted::edit::{Costs, Engine, Ops, Unlisted};
use rustc_hash::FxHashMap;

use super::units::{Role, Unit};

/// The cost of deleting or inserting a unit. Keeping an element is worth as much as keeping three words,
/// so that a few common words do not pull a paragraph apart.
fn cost(role: Role) -> f64 {
    match role {
        Role::Content => 1.0,
        Role::Element | Role::Remark | Role::Identity => 3.0,
        Role::Anchor => 8.0,
    }
}

/// Against deleting and inserting the element, this saves as much as one kept word.
const RENAMING: f64 = 4.0;

pub struct Kernel {
    /// Nothing is relabelled unless it is listed.
    base_costs: Costs,
    /// Stand-ins for the units' labels, which each piece numbers afresh. The first is the root's.
    labels: Vec<Label>,
}

/// A label of the piece at hand.
struct Known {
    number: usize,
    is_on: [bool; 2],
}

impl Kernel {
    pub fn new() -> Result<Self> {
        let unlisted = Unlisted { relabel: f64::INFINITY, ..Unlisted::default() };
        Ok(Self { base_costs: Costs::with_unlisted(unlisted)?, labels: Vec::new() })
    }

    /// The places of the units that a cheapest script keeps.
    pub fn map(&mut self, forests: [&[Unit]; 2]) -> Result<Vec<[usize; 2]>> {
        let [a, b] = forests;
        let are_alike = |(x, y): (&Unit, &Unit)| x.label() == y.label() && x.size == y.size;
        if a.len() == b.len() && a.iter().zip(b).all(are_alike) {
            return Ok((0..a.len()).map(|at| [at, at]).collect());
        }
        let mut known: FxHashMap<(Role, u64), Known> = FxHashMap::default();
        for (side, forest) in forests.into_iter().enumerate() {
            for unit in forest {
                let number = known.len() + 1;
                known.entry(unit.label()).or_insert(Known { number, is_on: [false; 2] }).is_on[side] = true;
            }
        }
        let numbers = self.labels.len()..=known.len();
        self.labels.extend(numbers.map(|number| Label::owned(&number.to_string())));

        let [(a_tree, a_places), (b_tree, b_places)] = forests.map(|forest| self.tree(forest, &known));
        let (Some(a_tree), Some(b_tree)) = (a_tree, b_tree) else { return Ok(Vec::new()) };
        let script = Engine::new(&[a_tree, b_tree], &self.costs(&known)?, Ops::Node).script(0, 1)?;
        let places = script.mapping.iter().filter_map(|&(i, j)| Some([*a_places.get(i)?, *b_places.get(j)?]));
        let may_match = |&[i, j]: &[usize; 2]| {
            a[i].label() == b[j].label() || (a[i].role == Role::Element && b[j].role == Role::Element)
        };
        Ok(places.filter(may_match).collect())
    }

    /// `forest` under one root, without the leaves that nothing could match, and the place in it of each
    /// node of the tree but the root.
    fn tree(&self, forest: &[Unit], known: &FxHashMap<(Role, u64), Known>) -> (Option<Tree>, Vec<usize>) {
        let mut builder = TreeBuilder::default();
        let (mut open, mut places): (Vec<usize>, _) = (Vec::new(), Vec::new());
        builder.open(self.labels[0].clone(), 0);
        for at in 0..=forest.len() {
            let unit = forest.get(at);
            while let Some(closed) =
                open.pop_if(|&mut last| unit.is_none_or(|unit| forest[last].depth >= unit.depth))
            {
                builder.close();
                places.push(closed);
            }
            let Some(unit) = unit else { break };
            let Known { number, is_on } = known[&unit.label()];
            if unit.is_free_node() || is_on == [true; 2] {
                builder.open(self.labels[number].clone(), 0);
                open.push(at);
            }
        }
        (builder.close(), places)
    }

    fn costs(&self, known: &FxHashMap<(Role, u64), Known>) -> Result<Costs> {
        let mut costs = self.base_costs.clone();
        let label = |known: &Known| Some(self.labels[known.number].clone());
        let mut elements = Vec::new();
        for (&(role, _), known) in known {
            if role == Role::Element {
                elements.push(known);
            }
            if role == Role::Element || (role != Role::Content && known.is_on == [true; 2]) {
                costs.set((label(known), None), cost(role))?;
                costs.set((None, label(known)), cost(role))?;
            }
        }
        for from in elements.iter().filter(|known| known.is_on[0]) {
            for to in elements.iter().filter(|known| known.is_on[1] && known.number != from.number) {
                costs.set((label(from), label(to)), RENAMING)?;
            }
        }
        Ok(costs)
    }
}
