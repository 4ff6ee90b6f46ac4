//! Random grammars in which a tag has several states, and the definition of validity by brute force.

use std::fmt;

use rand::RngExt;
use rand_pcg::Pcg64;

const STATES: usize = 5;

#[derive(Clone, Debug)]
pub enum Model {
    Empty,
    Text,
    /// The attribute `k`, with this value.
    Attribute(u8),
    Child(usize),
    Repeat(Box<Model>),
    Join(char, Box<[Model; 2]>),
}

/// State `n` has the tag `tag(n)` and the content `models[n]`. A root is in state 0 or 1.
pub struct Sample {
    pub models: Vec<Model>,
}

pub fn tag(state: usize) -> char {
    ['a', 'a', 'b', 'b', 'a'][state]
}

/// An element, or text where the tag is `t`.
#[derive(Clone, Debug)]
pub struct Node {
    pub tag: char,
    pub attribute: Option<u8>,
    pub children: Vec<Node>,
}

const TEXT: Node = Node { tag: 't', attribute: None, children: Vec::new() };

/// A child's state, or `None` for text.
pub type Item = Option<usize>;

impl Model {
    pub fn random(random: &mut Pcg64, depth: usize) -> Self {
        match random.random_range(if depth == 0 { 0..9 } else { 4..22 }) {
            0 | 1 => Self::Empty,
            2 => Self::Text,
            3 | 4 => Self::Attribute(random.random_range(0..2)),
            5..9 => Self::Child(random.random_range(0..STATES)),
            9..12 => Self::Repeat(Self::random(random, depth - 1).into()),
            roll => Self::Join(
                b"||,,&"[roll % 5].into(),
                [(); 2].map(|()| Self::random(random, depth - 1)).into(),
            ),
        }
    }

    /// Tries every way of sharing out the attribute and the items, as section 6.2 of the specification does.
    pub fn matches(&self, attribute: Option<u8>, items: &[Item]) -> bool {
        let split = |[a, b]: [&Self; 2], left: &[Item], right: &[Item]| {
            let shares = [(attribute, None), (None, attribute)];
            shares[..1 + attribute.iter().len()]
                .iter()
                .any(|&(x, y)| a.matches(x, left) && b.matches(y, right))
        };
        match self {
            Self::Empty => attribute.is_none() && items.is_empty(),
            Self::Text => attribute.is_none() && items.iter().all(Option::is_none),
            Self::Attribute(value) => attribute == Some(*value) && items.is_empty(),
            Self::Child(state) => attribute.is_none() && items == [Some(*state)],
            Self::Repeat(part) => {
                let with_attribute_apart =
                    attribute.is_some() && part.matches(attribute, &[]) && self.matches(None, items);
                Self::Empty.matches(attribute, items)
                    || with_attribute_apart
                    || (1..=items.len()).any(|cut| split([part, self], &items[..cut], &items[cut..]))
            }
            Self::Join('|', parts) => parts.iter().any(|part| part.matches(attribute, items)),
            Self::Join(',', parts) => {
                (0..=items.len()).any(|cut| split(parts.each_ref(), &items[..cut], &items[cut..]))
            }
            Self::Join(_, parts) => (0..1 << items.len()).any(|mask: usize| {
                let side = |bit| {
                    (0..items.len())
                        .filter(|at| mask >> at & 1 == bit)
                        .map(|at| items[at])
                        .collect::<Vec<_>>()
                };
                split(parts.each_ref(), &side(0), &side(1))
            }),
        }
    }

    /// The states that it names, with repeats.
    pub fn states(&self) -> Vec<usize> {
        match self {
            Self::Child(state) => vec![*state],
            Self::Repeat(part) => part.states(),
            Self::Join(_, parts) => parts.iter().flat_map(Self::states).collect(),
            _ => Vec::new(),
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("empty"),
            Self::Text => f.write_str("text"),
            Self::Attribute(value) => write!(f, "attribute k {{ '{value}' }}"),
            Self::Child(state) => write!(f, "s{state}"),
            Self::Repeat(part) => write!(f, "({part})*"),
            Self::Join(operator, parts) => write!(f, "({} {operator} {})", parts[0], parts[1]),
        }
    }
}

impl Sample {
    /// A grammar whose models `accepts` likes, given their states. It may break the restrictions.
    pub fn random(random: &mut Pcg64, accepts: impl Fn(usize, &Model) -> bool) -> Self {
        let model = |state| loop {
            let depth = random.random_range(0..4);
            if let Some(model) = Some(Model::random(random, depth)).filter(|model| accepts(state, model)) {
                return model;
            }
        };
        Self { models: (0..STATES).map(model).collect() }
    }

    /// A small document that is often valid.
    pub fn document(&self, random: &mut Pcg64) -> Node {
        let root = random.random_range(0..2);
        self.element(random, root, 3)
    }

    fn element(&self, random: &mut Pcg64, state: usize, depth: usize) -> Node {
        let mut node = Node { tag: tag(state), ..TEXT };
        if depth > 0 {
            self.fill(random, &self.models[state], &mut node, depth);
        }
        node.children.dedup_by(|a, b| (a.tag, b.tag) == ('t', 't'));
        node.children.truncate(4);
        node
    }

    fn fill(&self, random: &mut Pcg64, model: &Model, node: &mut Node, depth: usize) {
        match model {
            Model::Empty => {}
            Model::Text => node.children.extend(random.random_bool(0.5).then_some(TEXT)),
            Model::Attribute(value) => node.attribute = Some(*value),
            Model::Child(state) => node.children.push(self.element(random, *state, depth - 1)),
            Model::Repeat(part) => {
                (0..random.random_range(0..3)).for_each(|_| self.fill(random, part, node, depth))
            }
            Model::Join(operator, parts) => {
                let first = if *operator == ',' { 0 } else { random.random_range(0..2) };
                let order = [first, 1 - first].into_iter().take(if *operator == '|' { 1 } else { 2 });
                order.for_each(|at| self.fill(random, &parts[at], node, depth));
            }
        }
    }

    /// The states of a valid document's elements in document order: of all that fit, the lowest.
    pub fn assign(&self, root: &Node) -> Option<Vec<usize>> {
        (0..2).find_map(|state| self.assign_as(root, state))
    }

    fn assign_as(&self, node: &Node, state: usize) -> Option<Vec<usize>> {
        if node.tag != tag(state) {
            return None;
        }
        let mut readings: Vec<Vec<Vec<usize>>> = vec![Vec::new()];
        for child in &node.children {
            let mut options: Vec<_> = (0..STATES).filter_map(|state| self.assign_as(child, state)).collect();
            options.extend((child.tag == 't').then(Vec::new));
            let extend = |reading: &Vec<_>| {
                options
                    .iter()
                    .map(|option| [&reading[..], std::slice::from_ref(option)].concat())
                    .collect::<Vec<_>>()
            };
            readings = readings.iter().flat_map(extend).collect();
        }
        let items =
            |reading: &[Vec<usize>]| reading.iter().map(|states| states.first().copied()).collect::<Vec<_>>();
        let best = readings
            .into_iter()
            .find(|reading| self.models[state].matches(node.attribute, &items(reading)))?;
        Some([vec![state], best.concat()].concat())
    }
}

/// The grammar in the compact syntax, with the less preferred states first.
impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut states = self.models.iter().enumerate().rev();
        states
            .try_for_each(|(state, model)| writeln!(f, "s{state} = element {} {{ {model} }}", tag(state)))?;
        f.write_str("start = s1 | s0")
    }
}

impl Node {
    /// Changes, adds or removes one thing somewhere.
    pub fn damage(&mut self, random: &mut Pcg64) {
        let at = random.random_range(0..=self.children.len());
        match (random.random_range(0..6), self.children.get_mut(at)) {
            (0..3, Some(child)) if child.tag != 't' => child.damage(random),
            (3, Some(_)) => _ = self.children.remove(at),
            (4, _) => self.attribute = [None, Some(0), Some(1)][random.random_range(0..3)],
            _ => self.children.insert(at, Node { tag: b"abct"[random.random_range(0..4)].into(), ..TEXT }),
        }
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.tag == 't' {
            return f.write_str("text");
        }
        let attribute = self.attribute.map(|value| format!(" k='{value}'")).unwrap_or_default();
        let children: String = self.children.iter().map(|child| format!("{child} ")).collect();
        write!(f, "<{0}{attribute}>{children}</{0}>", self.tag)
    }
}
