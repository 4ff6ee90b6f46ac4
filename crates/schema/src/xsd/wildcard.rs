//! Wildcards: sets of namespaces (part 1, section 3.10).

use std::collections::BTreeSet;

use dtdsim_core::prose::one_of;

use super::names::{Names, Namespace};

/// What becomes of a name that a wildcard allows, from the least that is asked to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Process {
    Skip,
    /// It is checked if the schema declares it.
    Lax,
    /// The schema must declare it.
    Strict,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wildcard {
    /// Whether it allows all but the listed namespaces.
    pub is_negated: bool,
    pub listed: BTreeSet<Namespace>,
    pub process: Process,
}

impl Wildcard {
    pub fn any(process: Process) -> Self {
        Self { is_negated: true, listed: BTreeSet::new(), process }
    }

    pub fn allows(&self, namespace: Namespace) -> bool {
        self.listed.contains(&namespace) != self.is_negated
    }

    /// The namespaces for which `keep` holds of what the two say. The result processes as `self` does.
    fn combine(&self, other: &Self, keep: fn(bool, bool) -> bool) -> Self {
        let is_negated = keep(self.is_negated, other.is_negated);
        let is_listed =
            |&namespace: &Namespace| keep(self.allows(namespace), other.allows(namespace)) != is_negated;
        let listed = self.listed.union(&other.listed).copied().filter(is_listed).collect();
        Self { is_negated, listed, process: self.process }
    }

    pub fn union(&self, other: &Self) -> Self {
        self.combine(other, |own, other| own || other)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.combine(other, |own, other| own && other)
    }

    fn is_empty(&self) -> bool {
        !self.is_negated && self.listed.is_empty()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.intersection(other).is_empty()
    }

    pub fn is_subset_of(&self, other: &Self) -> bool {
        self.combine(other, |own, other| own && !other).is_empty()
    }

    /// Whether XSD 1.0 can say it: it can leave out one namespace only, and the absent one with it.
    pub fn is_expressible(&self) -> bool {
        !self.is_negated
            || self.listed.is_empty()
            || (self.listed.len() <= 2 && !self.allows(Namespace::ABSENT))
    }

    /// Such as "any element in urn:a", where `noun` is "element".
    pub fn describe(&self, noun: &str, names: &Names) -> String {
        let uri = |&namespace: &Namespace| match names.uri(namespace).as_str() {
            "" => "no namespace".to_owned(),
            uri => uri.to_owned(),
        };
        let proper: Vec<_> =
            self.listed.iter().filter(|&&listed| listed != Namespace::ABSENT).map(uri).collect();
        match (self.is_negated, self.listed.len(), proper.len()) {
            (false, ..) => {
                format!("any {noun} in {}", one_of(&self.listed.iter().map(uri).collect::<Vec<_>>()))
            }
            (true, 0, _) => format!("any {noun}"),
            (true, _, 0) => format!("any {noun} in a namespace"),
            (true, ..) => format!("any {noun} in a namespace other than {}", one_of(&proper)),
        }
    }
}
