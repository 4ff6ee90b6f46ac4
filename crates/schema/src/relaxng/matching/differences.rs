//! How two schemas differ, tag by tag. Either may be a DTD or a RELAX NG grammar.

use std::collections::{BTreeMap, BTreeSet};

use dtdsim_core::limits::PATTERN_NESTING;
use dtdsim_core::syntax::QualifiedName;
use dtdsim_core::{Error, Label, Result};

use super::content::translate;
use super::terms::{Term, Terms};
use super::witness::{Search, TooLarge};
use crate::relaxng::{ExpandedName, Grammar, NameClass, Pattern};
use crate::{Content, Declarations, Models, Particle};

/// Stands for a run of text among children.
const TEXT: &str = "#text";

/// One of the two schemas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The first.
    Old,
    /// The second.
    New,
}

/// One way in which the schemas differ on a tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difference {
    /// Only this side has the tag.
    Element(Side),
    /// Only this side has the tag in this namespace.
    Namespace(Side, Label),
    /// Only this side allows these children, and it allows no fewer that the other does not.
    Children(Side, Vec<Label>),
    /// The content models are written differently, and have too many states to compare.
    Undecided,
}

/// The differences between two schemas, by tag. A tag allows what any of its states does.
///
/// Tags are local names, except that two DTDs keep their prefixes.
pub fn differences(old: &Models, new: &Models) -> Result<Vec<(Label, Difference)>> {
    let mut search = Search::new();
    let alphabet = Alphabet::of([old, new]);
    let [old, new] = [old, new].map(|schema| match schema {
        Models::Dtd(declarations) => alphabet.dtd_tags(declarations, &mut search.terms),
        Models::RelaxNg(grammar) => Ok(alphabet.grammar_tags(grammar, &mut search.terms)),
    });
    let (old, new) = (old?, new?);
    let mut found = Vec::new();
    for &tag in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let differences = match (old.get(&tag), new.get(&tag)) {
            (Some(old), Some(new)) => compare(&mut search, old, new),
            (Some(_), None) => vec![Difference::Element(Side::Old)],
            (None, _) => vec![Difference::Element(Side::New)],
        };
        found.extend(differences.into_iter().map(|difference| (tag, difference)));
    }
    Ok(found)
}

/// All that a schema says of one tag.
#[derive(Default)]
struct Tag {
    /// Empty in a DTD.
    namespaces: BTreeSet<Label>,
    contents: Vec<Term>,
}

fn compare(search: &mut Search, old: &Tag, new: &Tag) -> Vec<Difference> {
    let mut found = Vec::new();
    for (side, own, other) in [(Side::Old, old, new), (Side::New, new, old)] {
        let namespaces =
            own.namespaces.difference(&other.namespaces).filter(|_| !other.namespaces.is_empty());
        found.extend(namespaces.map(|&namespace| Difference::Namespace(side, namespace)));
        let [own, other] = [own, other].map(|tag| search.terms.choice(&tag.contents));
        match search.only_in(own, other) {
            Ok(children) => found.extend(children.map(|children| Difference::Children(side, children))),
            Err(TooLarge) => found.push(Difference::Undecided),
        }
    }
    found.dedup();
    found
}

struct Alphabet {
    keeps_prefixes: bool,
    /// A name from each region that the grammars tell apart, for wildcards to match.
    names: BTreeSet<ExpandedName>,
}

impl Alphabet {
    fn of(schemas: [&Models; 2]) -> Self {
        let grammars = schemas.into_iter().filter_map(|schema| match schema {
            Models::RelaxNg(grammar) => Some(grammar),
            Models::Dtd(_) => None,
        });
        let elements = grammars.clone().flat_map(|grammar| grammar.elements());
        let mut names: BTreeSet<_> =
            elements.flat_map(|(_, element)| element.names.representatives()).collect();
        // What only a DTD declares is taken to be in no namespace.
        let known: BTreeSet<_> = names.iter().map(|name| name.local).collect();
        let locals = schemas.into_iter().flat_map(Models::element_names).map(local_name);
        names.extend(
            locals
                .filter(|local| !known.contains(local))
                .map(|local| ExpandedName { local, ..Default::default() }),
        );
        Self { keeps_prefixes: grammars.count() == 0, names }
    }

    fn grammar_tags(&self, grammar: &Grammar, terms: &mut Terms<Label>) -> BTreeMap<Label, Tag> {
        let mut tags = BTreeMap::<Label, Tag>::new();
        for (_, element) in grammar.elements() {
            let content = translate(grammar, element.content, terms, &mut |terms, id| match &grammar[id] {
                Pattern::Element(child) => self.any_of(&grammar[*child].names, terms),
                Pattern::Attribute(..) => Term::EMPTY,
                _ => text(terms, grammar.matches(id, "")),
            });
            for name in
                element.names.representatives().into_iter().filter(|&name| element.names.contains(name))
            {
                let tag = tags.entry(name.local).or_default();
                tag.namespaces.insert(name.namespace);
                tag.contents.push(content);
            }
        }
        tags
    }

    fn any_of(&self, class: &NameClass, terms: &mut Terms<Label>) -> Term {
        if let NameClass::Name(name) = class {
            return terms.leaf(name.local);
        }
        let names = self.names.iter().filter(|&&name| class.contains(name));
        let leaves: Vec<_> = names.map(|name| terms.leaf(name.local)).collect();
        terms.choice(&leaves)
    }

    fn dtd_tags(
        &self,
        declarations: &Declarations,
        terms: &mut Terms<Label>,
    ) -> Result<BTreeMap<Label, Tag>> {
        let mut tags = BTreeMap::<Label, Tag>::new();
        for (name, content) in declarations.iter() {
            let too_deep =
                || Error::limit(format!("the content model of {name} is nested over {PATTERN_NESTING} deep"));
            let content = match &**content {
                Content::Empty => Term::EMPTY,
                Content::Any => self.mixed(declarations.iter().map(|(name, _)| name), terms),
                Content::Mixed(names) => self.mixed(names.iter().copied(), terms),
                Content::Children(particles) => self.children(particles, terms).ok_or_else(too_deep)?,
            };
            tags.entry(self.tag(name)).or_default().contents.push(content);
        }
        Ok(tags)
    }

    fn tag(&self, name: Label) -> Label {
        if self.keeps_prefixes { name } else { local_name(name) }
    }

    fn mixed(&self, names: impl Iterator<Item = Label>, terms: &mut Terms<Label>) -> Term {
        let labels = names.map(|name| self.tag(name)).chain([TEXT.into()]);
        let leaves: Vec<_> = labels.map(|label| terms.leaf(label)).collect();
        let any = terms.choice(&leaves);
        terms.zero_or_more(any)
    }

    /// `None` past the limit on nesting.
    fn children(&self, particles: &[Particle], terms: &mut Terms<Label>) -> Option<Term> {
        let mut stack: Vec<(Term, usize)> = Vec::new();
        for &particle in particles {
            let count = match particle {
                Particle::Name(_) => 0,
                Particle::Sequence(count) | Particle::Choice(count) => count,
                _ => 1,
            };
            let (parts, depths): (Vec<_>, Vec<_>) = stack.drain(stack.len() - count..).unzip();
            let term = match particle {
                Particle::Name(name) => terms.leaf(self.tag(name)),
                Particle::Sequence(_) => terms.group(&parts),
                Particle::Choice(_) => terms.choice(&parts),
                Particle::Optional => terms.optional(parts[0]),
                Particle::ZeroOrMore => terms.zero_or_more(parts[0]),
                Particle::OneOrMore => terms.one_or_more(parts[0]),
            };
            stack.push((
                term,
                Some(1 + depths.into_iter().max().unwrap_or(0)).filter(|&depth| depth <= PATTERN_NESTING)?,
            ));
        }
        stack.pop().map(|(term, _)| term)
    }
}

fn local_name(name: Label) -> Label {
    QualifiedName::new(name.as_str()).local
}

/// Text and data alike. Both repeat, so that no difference can hang on where a run of text is cut.
fn text(terms: &mut Terms<Label>, may_be_empty: bool) -> Term {
    let piece = terms.leaf(TEXT.into());
    if may_be_empty { terms.zero_or_more(piece) } else { terms.one_or_more(piece) }
}
