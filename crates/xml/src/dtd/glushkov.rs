//! The Glushkov automaton of a content model: one state for each place where the model names an element.

use dtdsim_core::Label;
use rustc_hash::FxHashMap;

use super::Particle;

/// Positions are numbered from the left. Transitions are worked out when asked for, since stored
/// whole they would be quadratic in the model's size.
#[derive(Debug)]
pub struct Glushkov {
    /// The model's syntax tree, in postfix order.
    nodes: Vec<Node>,
    positions: Vec<Position>,
}

#[derive(Debug)]
struct Node {
    particle: Particle,
    /// The position, of a name; the first operand, of anything else.
    first: u32,
    parent: Option<u32>,
    next_sibling: Option<u32>,
}

#[derive(Debug)]
struct Position {
    name: Label,
    node: u32,
    /// How many earlier positions have the same name.
    occurrence: u32,
}

/// What may come after a state.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Successors {
    /// These positions, in order.
    pub positions: Vec<u32>,
    /// The end of the element.
    pub may_end: bool,
    /// The steps that finding them took.
    pub work: usize,
}

#[derive(Clone, Copy)]
enum Move {
    Enter(u32),
    Leave(u32),
}

impl Glushkov {
    /// The automaton of a content model in postfix order.
    pub fn new(particles: &[Particle]) -> Self {
        let (mut nodes, mut positions) = (Vec::<Node>::new(), Vec::new());
        let mut occurrences: FxHashMap<Label, u32> = FxHashMap::default();
        let mut operands: Vec<u32> = Vec::new();
        for (node, particle) in (0..).zip(particles) {
            let count = match particle {
                Particle::Name(name) => {
                    let seen = occurrences.entry(name.clone()).or_default();
                    positions.push(Position { name: name.clone(), node, occurrence: *seen });
                    *seen += 1;
                    0
                }
                Particle::Sequence(count) | Particle::Choice(count) => *count,
                Particle::Optional | Particle::ZeroOrMore | Particle::OneOrMore => 1,
            };
            let mut next_sibling = None;
            for operand in operands.drain(operands.len() - count..).rev() {
                let child = &mut nodes[operand as usize];
                (child.parent, child.next_sibling) = (Some(node), next_sibling.replace(operand));
            }
            let first = next_sibling.unwrap_or_else(|| positions.len() as u32 - 1);
            nodes.push(Node { particle: particle.clone(), first, parent: None, next_sibling: None });
            operands.push(node);
        }
        Self { nodes, positions }
    }

    /// Every position.
    pub fn positions(&self) -> std::ops::Range<u32> {
        0..self.positions.len() as u32
    }

    /// The element that `position` names.
    pub fn name(&self, position: u32) -> &Label {
        &self.positions[position as usize].name
    }

    /// How many earlier positions have the same name.
    pub fn occurrence(&self, position: u32) -> u32 {
        self.positions[position as usize].occurrence
    }

    /// What may follow any of the positions `from`, or come first if that is `None`.
    pub fn successors(&self, from: Option<&[u32]>) -> Successors {
        let mut pending: Vec<Move> = match from {
            None => vec![Move::Enter(self.nodes.len() as u32 - 1)],
            Some(from) => {
                from.iter().map(|&position| Move::Leave(self.positions[position as usize].node)).collect()
            }
        };
        let (mut found, mut made) = (Successors::default(), vec![0_u64; self.nodes.len().div_ceil(32)]);
        while let Some(next) = pending.pop() {
            let bit = match next {
                Move::Enter(node) => 2 * node as usize,
                Move::Leave(node) => 2 * node as usize + 1,
            };
            let (word, mask) = (&mut made[bit / 64], 1 << (bit % 64));
            if std::mem::replace(word, *word | mask) & mask == 0 {
                found.work += 1;
                match next {
                    Move::Enter(node) => self.enter(node, &mut pending, &mut found),
                    Move::Leave(node) => self.leave(node, &mut pending, &mut found),
                }
            }
        }
        found.positions.sort_unstable();
        found
    }

    fn enter(&self, node: u32, pending: &mut Vec<Move>, found: &mut Successors) {
        let Node { ref particle, first, .. } = self.nodes[node as usize];
        match particle {
            Particle::Name(_) => found.positions.push(first),
            Particle::Choice(_) => {
                let operands =
                    std::iter::successors(Some(first), |&operand| self.nodes[operand as usize].next_sibling);
                pending.extend(operands.map(Move::Enter));
            }
            Particle::Sequence(_) | Particle::OneOrMore => pending.push(Move::Enter(first)),
            Particle::Optional | Particle::ZeroOrMore => {
                pending.extend([Move::Enter(first), Move::Leave(node)])
            }
        }
    }

    fn leave(&self, node: u32, pending: &mut Vec<Move>, found: &mut Successors) {
        let Node { parent: Some(parent), next_sibling, .. } = self.nodes[node as usize] else {
            found.may_end = true;
            return;
        };
        match (&self.nodes[parent as usize].particle, next_sibling) {
            (Particle::Sequence(_), Some(next)) => pending.push(Move::Enter(next)),
            (Particle::ZeroOrMore | Particle::OneOrMore, _) => {
                pending.extend([Move::Enter(node), Move::Leave(parent)])
            }
            _ => pending.push(Move::Leave(parent)),
        }
    }
}
