//! Content models, as a DTD declares them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use dtdsim_core::Label;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// What an element may hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// `EMPTY`
    Empty,
    /// `ANY`
    Any,
    /// `(#PCDATA | a | b)*`: text and these elements, in any order.
    Mixed(Vec<Label>),
    /// A regular expression over element names, in postfix order, so that nothing need recurse.
    Children(Vec<Particle>),
}

/// One token of a content model in postfix order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Particle {
    /// An element.
    Name(Label),
    /// So many operands, one after another.
    Sequence(usize),
    /// One of so many operands.
    Choice(usize),
    /// `?`
    Optional,
    /// `*`
    ZeroOrMore,
    /// `+`
    OneOrMore,
}

impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Content::Empty => f.write_str("EMPTY"),
            Content::Any => f.write_str("ANY"),
            Content::Mixed(names) if names.is_empty() => f.write_str("(#PCDATA)"),
            Content::Mixed(names) => {
                f.write_str("(#PCDATA")?;
                names.iter().try_for_each(|name| write!(f, " | {name}"))?;
                f.write_str(")*")
            }
            Content::Children(particles) => f.write_str(&infix(particles)),
        }
    }
}

fn infix(particles: &[Particle]) -> String {
    let mut operands: Vec<String> = Vec::new();
    for particle in particles {
        let (count, open, separator, close) = match *particle {
            Particle::Name(ref name) => (0, name.as_str(), "", ""),
            Particle::Sequence(count) => (count, "(", ", ", ")"),
            Particle::Choice(count) => (count, "(", " | ", ")"),
            Particle::Optional => (1, "", "", "?"),
            Particle::ZeroOrMore => (1, "", "", "*"),
            Particle::OneOrMore => (1, "", "", "+"),
        };
        let inside = operands.split_off(operands.len() - count).join(separator);
        operands.push([open, &inside, close].concat());
    }
    operands.concat()
}

/// The element declarations of a DTD.
#[derive(Debug, Default)]
pub struct Declarations {
    contents: BTreeMap<Label, Arc<Content>>,
    fingerprint: u64,
}

impl Declarations {
    /// Where a name is declared twice, the first declaration holds.
    pub fn new(declared: impl IntoIterator<Item = (Label, Arc<Content>)>) -> Self {
        let mut contents = BTreeMap::new();
        for (name, content) in declared {
            contents.entry(name).or_insert(content);
        }
        Self { fingerprint: if contents.is_empty() { 0 } else { fingerprint(&contents) }, contents }
    }

    /// Whether no element is declared.
    pub fn is_empty(&self) -> bool {
        self.contents.is_empty()
    }

    /// The content model of the element with this qualified name.
    pub fn get(&self, name: &Label) -> Option<&Arc<Content>> {
        self.contents.get(name)
    }

    /// Every declaration, by name.
    pub fn iter(&self) -> impl Iterator<Item = (&Label, &Arc<Content>)> {
        self.contents.iter()
    }

    /// The same for any two DTDs that declare the same elements in the same way.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// A fingerprint of the element `name` in this DTD, or 0 if it declares nothing.
    pub fn fingerprint_of(&self, name: &Label) -> u64 {
        if self.is_empty() { 0 } else { xxh3_64_with_seed(name.as_str().as_bytes(), self.fingerprint) }
    }
}

/// Saved profiles hold these values, so the bytes hashed must never change.
fn fingerprint(contents: &BTreeMap<Label, Arc<Content>>) -> u64 {
    let mut words = String::new();
    let mut word = |text: &str| words.extend([text, " "]);
    for (name, content) in contents {
        word("<");
        word(name.as_str());
        match &**content {
            Content::Empty => word("#EMPTY"),
            Content::Any => word("#ANY"),
            Content::Mixed(names) => {
                word("#PCDATA");
                names.iter().for_each(|name| word(name.as_str()));
            }
            Content::Children(particles) => particles.iter().for_each(|particle| match particle {
                Particle::Name(name) => word(name.as_str()),
                Particle::Sequence(count) => word(&format!(",{count}")),
                Particle::Choice(count) => word(&format!("|{count}")),
                Particle::Optional => word("?"),
                Particle::ZeroOrMore => word("*"),
                Particle::OneOrMore => word("+"),
            }),
        }
    }
    xxh3_64(words.as_bytes())
}
