//! How two schemas differ, tag by tag. They may be in different languages.

mod attributes;
mod witness;

use std::collections::{BTreeMap, BTreeSet};

use dtdsim_core::syntax::QualifiedName;
use dtdsim_core::{Label, Result};

use self::witness::{Search, TooLarge};
use crate::Models;
use crate::relaxng::{ExpandedName, NameClass};
use crate::terms::{Term, Terms};

pub use attributes::{AttributeDifference, AttributeUse, AttributeUses, Values, either};

/// Stands for a run of text among children.
pub const TEXT: &str = "#text";

/// What a schema language must say of itself to be compared.
pub trait Comparable {
    /// One name from each region into which its elements cut the set of all names.
    /// A language without namespaces has none.
    fn representatives(&self) -> Vec<ExpandedName>;

    /// Whether its language can give an attribute a default.
    fn has_defaults(&self) -> bool {
        true
    }

    /// All that it says of each tag, with the children as terms over tags.
    fn tags(&self, alphabet: &Alphabet, terms: &mut Terms<Label>) -> Result<BTreeMap<Label, Tag>>;
}

/// One of the two schemas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// The first.
    Old,
    /// The second.
    New,
}

/// One way in which the schemas differ on a tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difference {
    /// Only this version has the tag.
    Element(Version),
    /// Only this version has the tag in this namespace.
    Namespace(Version, Label),
    /// Only this version allows these children, and it allows no fewer that the other does not.
    Children(Version, Vec<Label>),
    /// They differ on this attribute, and what is said is true only of this version.
    Attribute(Version, Label, AttributeDifference),
    /// The content models are written differently, and have too many states to compare.
    Undecided,
}

/// The differences between two schemas, by tag. A tag allows what any of its states does.
///
/// Tags are local names, except that two DTDs keep their prefixes.
pub fn differences(old: &Models, new: &Models) -> Result<Vec<(Label, Difference)>> {
    let mut search = Search::new();
    let with_defaults = old.comparable().has_defaults() && new.comparable().has_defaults();
    let alphabet = Alphabet::of([old, new]);
    let [old, new] = [old, new].map(|schema| schema.comparable().tags(&alphabet, &mut search.terms));
    let (old, new) = (old?, new?);
    let mut found = Vec::new();
    for tag in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let differences = match (old.get(tag), new.get(tag)) {
            (Some(old), Some(new)) => compare(&mut search, old, new, with_defaults),
            (Some(_), None) => vec![Difference::Element(Version::Old)],
            (None, _) => vec![Difference::Element(Version::New)],
        };
        found.extend(differences.into_iter().map(|difference| (tag.clone(), difference)));
    }
    Ok(found)
}

/// All that a schema says of one tag.
#[derive(Default)]
pub struct Tag {
    /// Empty in a DTD.
    pub namespaces: BTreeSet<Label>,
    /// One of each for every state.
    pub contents: Vec<Term>,
    pub attributes: Vec<AttributeUses>,
}

fn compare(search: &mut Search, old: &Tag, new: &Tag, with_defaults: bool) -> Vec<Difference> {
    let mut found = Vec::new();
    for (version, own, other) in [(Version::Old, old, new), (Version::New, new, old)] {
        let namespaces =
            own.namespaces.difference(&other.namespaces).filter(|_| !other.namespaces.is_empty());
        found.extend(namespaces.map(|namespace| Difference::Namespace(version, namespace.clone())));
        let [own, other] = [own, other].map(|tag| search.terms.choice(&tag.contents));
        match search.only_in(own, other) {
            Ok(children) => found.extend(children.map(|children| Difference::Children(version, children))),
            Err(TooLarge) => found.push(Difference::Undecided),
        }
    }
    found.dedup();
    let [old, new] = [old, new].map(|tag| either(tag.attributes.iter().cloned()));
    let of_attributes = attributes::compare(&old, &new, with_defaults).into_iter();
    found.extend(
        of_attributes.map(|(version, name, difference)| Difference::Attribute(version, name, difference)),
    );
    found
}

/// The names in which two schemas are compared.
pub struct Alphabet {
    keeps_prefixes: bool,
    /// A name from each region that the schemas tell apart, for wildcards to match.
    names: BTreeSet<ExpandedName>,
}

impl Alphabet {
    fn of(schemas: [&Models; 2]) -> Self {
        let mut names: BTreeSet<_> =
            schemas.iter().flat_map(|schema| schema.comparable().representatives()).collect();
        // What only a DTD declares is taken to be in no namespace.
        let known: BTreeSet<_> = names.iter().map(|name| name.local.clone()).collect();
        let locals = schemas.iter().flat_map(|schema| schema.element_names()).map(|name| local_name(&name));
        let unknown = locals.filter(|local| !known.contains(local));
        names.extend(unknown.map(|local| ExpandedName { local, ..Default::default() }));
        Self { keeps_prefixes: schemas.iter().all(|schema| schema.declares_qualified_names()), names }
    }

    /// The tag under which a qualified name is compared.
    pub fn tag(&self, name: &Label) -> Label {
        if self.keeps_prefixes { name.clone() } else { local_name(name) }
    }

    /// The name under which an attribute of a DTD is compared. Only DTDs declare namespace declarations.
    pub fn attribute(&self, name: &QualifiedName) -> Option<Label> {
        let is_of_xml = name.prefix.as_ref().is_some_and(|prefix| prefix.as_str() == "xml");
        if self.keeps_prefixes || is_of_xml {
            Some(name.qualified.clone())
        } else {
            name.binds.is_none().then(|| name.local.clone())
        }
    }

    /// One child with any of the names in `class`.
    pub fn any_of(&self, class: &NameClass, terms: &mut Terms<Label>) -> Term {
        if let NameClass::Name(name) = class {
            return terms.leaf(name.local.clone());
        }
        let names = self.names.iter().filter(|name| class.contains(name));
        let leaves: Vec<_> = names.map(|name| terms.leaf(name.local.clone())).collect();
        terms.choice(&leaves)
    }
}

fn local_name(name: &Label) -> Label {
    QualifiedName::new(name.as_str()).local
}

/// Text and data alike. Both repeat, so that no difference can hang on where a run of text is cut.
pub fn text(terms: &mut Terms<Label>, may_be_empty: bool) -> Term {
    let piece = terms.leaf(TEXT.into());
    if may_be_empty { terms.zero_or_more(piece) } else { terms.one_or_more(piece) }
}
