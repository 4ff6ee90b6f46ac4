//! A simplified schema: a start pattern, and a content pattern for each element.

use std::ops::Index;
use std::sync::{Arc, OnceLock};

use dtdsim_core::Label;
use dtdsim_core::remark::Remark;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::values::ValueIndex;
use super::{Datatype, Literal, NameClass};

/// A pattern of a grammar. Its parts have lower numbers than it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PatternId(pub(crate) u32);

/// An element pattern of a grammar. Where several fit an element, the lowest is preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ElementId(pub(crate) u32);

impl PatternId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl ElementId {
    /// Its place among [`Grammar::elements`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// How patterns are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// One of them.
    Choice,
    /// All, in order.
    Group,
    /// All, shuffled together.
    Interleave,
}

impl Operator {
    /// How the compact syntax writes it.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Choice => "|",
            Self::Group => ",",
            Self::Interleave => "&",
        }
    }
}

/// A pattern of the simple syntax (section 5), whose operators here take any number of parts.
#[derive(Clone, Debug)]
pub enum Pattern {
    /// Nothing.
    Empty,
    /// No match. It stands only as the whole of a content or of the start.
    NotAllowed,
    /// Any text.
    Text,
    /// One element.
    Element(ElementId),
    /// One attribute, and its value.
    Attribute(NameClass, PatternId),
    /// Two or more patterns.
    Join(Operator, Vec<PatternId>),
    /// A repeated pattern.
    OneOrMore(PatternId),
    /// Text whose words match a pattern.
    List(PatternId),
    /// One value of a datatype.
    Value(Arc<Datatype>, Literal),
    /// The values of a datatype, less those that a pattern matches.
    Data(Arc<Datatype>, Option<PatternId>),
}

impl Pattern {
    /// The patterns directly inside this one. An element's content is not among them.
    pub fn parts(&self) -> &[PatternId] {
        match self {
            Self::Join(_, parts) => parts,
            Self::Attribute(_, part) | Self::OneOrMore(part) | Self::List(part) => std::slice::from_ref(part),
            Self::Data(_, except) => except.as_slice(),
            _ => &[],
        }
    }
}

/// An element pattern, which is a state of the tree automaton.
#[derive(Clone, Debug)]
pub struct Element {
    /// The tags that it matches.
    pub names: NameClass,
    /// Its attributes and children.
    pub content: PatternId,
    /// The definition in which it is written.
    pub definition: Option<Label>,
}

/// A RELAX NG schema, simplified.
#[derive(Debug)]
pub struct Grammar {
    /// The name of its main file, without the folder.
    pub(super) name: String,
    patterns: Vec<Pattern>,
    elements: Vec<Element>,
    start: PatternId,
    /// The patterns that a document can reach, in the order of a walk from the start.
    reachable: Vec<PatternId>,
    /// A hash of what the grammar says, whatever its syntax, files and order of definitions.
    pub(super) fingerprint: u64,
    /// The fingerprint, with the library of each datatype and the meaning of each value.
    pub(super) identity: u64,
    /// For each pattern that is a long choice of values, once it has been used.
    pub(super) value_indexes: Vec<OnceLock<Box<ValueIndex>>>,
    pub(super) remarks: Vec<Remark>,
}

impl Grammar {
    /// Keeps the elements that `start` reaches, and numbers them by preference.
    pub(crate) fn new(patterns: Vec<Pattern>, elements: Vec<Element>, start: PatternId) -> Self {
        let mut grammar = Self {
            name: String::new(),
            value_indexes: patterns.iter().map(|_| OnceLock::new()).collect(),
            patterns,
            elements,
            start,
            reachable: Vec::new(),
            fingerprint: 0,
            identity: 0,
            remarks: Vec::new(),
        };
        grammar.reachable = grammar.walk();
        let element_at = |&id: &PatternId| match grammar[id] {
            Pattern::Element(element) => Some((id, grammar[element].clone())),
            _ => None,
        };
        let mut kept: Vec<_> = grammar.reachable.iter().filter_map(element_at).collect();
        kept.sort_by_key(|(_, element)| (element.names.breadth(), element.definition.clone()));
        for (number, (id, _)) in (0..).zip(&kept) {
            grammar.patterns[id.index()] = Pattern::Element(ElementId(number));
        }
        grammar.elements = kept.into_iter().map(|(_, element)| element).collect();
        grammar.fingerprint = grammar.digest();
        grammar.identity = xxh3_64_with_seed(&grammar.libraries_and_meanings(), grammar.fingerprint);
        grammar
    }

    fn walk(&self) -> Vec<PatternId> {
        let mut is_seen = vec![false; self.patterns.len()];
        let (mut order, mut stack) = (Vec::new(), vec![self.start]);
        while let Some(id) = stack.pop() {
            if !std::mem::replace(&mut is_seen[id.index()], true) {
                order.push(id);
                match &self[id] {
                    Pattern::Element(element) => stack.push(self[*element].content),
                    pattern => stack.extend(pattern.parts().iter().rev()),
                }
            }
        }
        order
    }

    /// What a document's root element must match.
    pub fn start(&self) -> PatternId {
        self.start
    }

    /// The element patterns, most preferred first: names before wildcards, then by definition.
    pub fn elements(&self) -> impl ExactSizeIterator<Item = (ElementId, &Element)> {
        self.elements.iter().enumerate().map(|(number, element)| (ElementId(number as u32), element))
    }

    /// The patterns that a document can reach.
    pub(super) fn reachable(&self) -> &[PatternId] {
        &self.reachable
    }

    /// A fingerprint of one state, or of the lack of one.
    pub fn fingerprint_of(&self, element: Option<ElementId>) -> u64 {
        self.fingerprint.wrapping_add(element.map_or(0, |element| u64::from(element.0) + 1))
    }

    /// What validation depends on and the fingerprint leaves out.
    fn libraries_and_meanings(&self) -> Vec<u8> {
        let parts = |&id: &PatternId| match &self[id] {
            Pattern::Value(datatype, literal) => {
                Some([datatype.library().as_bytes(), literal.hidden_meaning(), b"\n"])
            }
            Pattern::Data(datatype, _) => Some([datatype.library().as_bytes(), b"", b"\n"]),
            _ => None,
        };
        self.reachable.iter().filter_map(parts).flatten().flatten().copied().collect()
    }

    /// Whether any of its datatypes needs to know where a value stands.
    pub(super) fn needs_context(&self) -> bool {
        let needs = |&id: &PatternId| matches!(&self[id], Pattern::Value(datatype, _) | Pattern::Data(datatype, _) if datatype.needs_context());
        self.reachable.iter().any(needs)
    }

    fn digest(&self) -> u64 {
        let mut ranks = vec![0; self.patterns.len()];
        for (rank, id) in self.reachable.iter().enumerate() {
            ranks[id.index()] = rank;
        }
        // Spelled out, because saved profiles outlive any build's `Hash`.
        let mut text = String::new();
        for &id in &self.reachable {
            let mut parts = self[id].parts();
            text += &match &self[id] {
                Pattern::Empty => "empty".into(),
                Pattern::NotAllowed => "notAllowed".into(),
                Pattern::Text => "text".into(),
                Pattern::Element(element) => {
                    parts = std::slice::from_ref(&self[*element].content);
                    format!("element {} {}", element.0, self[*element].names.spelling())
                }
                Pattern::Attribute(names, _) => format!("attribute {}", names.spelling()),
                Pattern::Join(operator, _) => operator.symbol().into(),
                Pattern::OneOrMore(_) => "+".into(),
                Pattern::List(_) => "list".into(),
                Pattern::Value(datatype, literal) => format!("value {datatype} {}", literal.written),
                Pattern::Data(datatype, _) => format!("data {datatype}"),
            };
            for part in parts {
                text.extend(["\0", itoa::Buffer::new().format(ranks[part.index()])]);
            }
            text.push('\n');
        }
        xxh3_64(text.as_bytes())
    }
}

impl Index<PatternId> for Grammar {
    type Output = Pattern;

    fn index(&self, id: PatternId) -> &Pattern {
        &self.patterns[id.index()]
    }
}

impl Index<ElementId> for Grammar {
    type Output = Element;

    fn index(&self, id: ElementId) -> &Element {
        &self.elements[id.index()]
    }
}
