//! The restrictions that a simplified schema must meet (section 7).

use rustc_hash::FxHashMap;

use super::syntax::{Place, Result};
use super::{ExpandedName, Grammar, NameClass, Operator, Pattern, PatternId};

/// A set of kinds of pattern, one bit each.
type Kinds = u16;

const ATTRIBUTE: Kinds = 1;
const ELEMENT: Kinds = 1 << 1;
const TEXT: Kinds = 1 << 2;
const LIST: Kinds = 1 << 3;
const INTERLEAVE: Kinds = 1 << 4;
const GROUP: Kinds = 1 << 5;
const ONE_OR_MORE: Kinds = 1 << 6;
const DATA: Kinds = 1 << 7;
const EMPTY: Kinds = 1 << 8;
/// An attribute inside a group or an interleave.
const GROUPED_ATTRIBUTE: Kinds = 1 << 9;
/// An attribute with a wildcard for its name, outside any repetition.
const LONE_WILDCARD: Kinds = 1 << 10;

const KIND_NAMES: [&str; 10] = [
    "an attribute",
    "an element",
    "text",
    "a list",
    "an interleave",
    "a group",
    "a repetition",
    "data",
    "an empty or optional pattern",
    "a group of attributes",
];

/// The content types of section 7.2, in their order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum ContentType {
    #[default]
    Empty,
    Complex,
    Simple,
    /// Data stands beside other content in this pattern, as only a list allows.
    Clash(PatternId),
}

impl ContentType {
    fn beside(self, other: Self, within: PatternId) -> Self {
        match (self.min(other), self.max(other)) {
            (Self::Complex | Self::Simple, Self::Simple) => Self::Clash(within),
            (_, greater) => greater,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Summary {
    holds: Kinds,
    content: ContentType,
}

/// Checks `grammar`, whose patterns were written at `places`.
pub(super) fn check(grammar: &Grammar, places: &[Place]) -> Result<()> {
    let mut checker = Checker { grammar, places, summaries: vec![Summary::default(); places.len()] };
    let mut inner_first = grammar.reachable().to_vec();
    inner_first.sort_unstable();
    for &id in &inner_first {
        checker.summaries[id.index()] = checker.summarise(id)?;
    }
    checker.forbid(grammar.start(), checker.holds(grammar.start()), !ELEMENT, "the start pattern")?;
    inner_first.iter().try_for_each(|&id| match &grammar[id] {
        Pattern::Element(element) => checker.check_content(id, grammar[*element].content),
        Pattern::Attribute(_, value) => checker.check_content(id, *value),
        _ => Ok(()),
    })
}

struct Checker<'g> {
    grammar: &'g Grammar,
    places: &'g [Place],
    summaries: Vec<Summary>,
}

impl<'g> Checker<'g> {
    /// Checks one pattern, whose parts have been summarised.
    fn summarise(&self, id: PatternId) -> Result<Summary> {
        let pattern = &self.grammar[id];
        let inside = pattern.parts().iter().fold(0, |kinds, &part| kinds | self.holds(part));
        let contents = pattern.parts().iter().map(|part| self.summaries[part.index()].content);
        let (holds, content) = match pattern {
            Pattern::NotAllowed => (0, ContentType::Empty),
            Pattern::Empty => (EMPTY, ContentType::Empty),
            Pattern::Text => (TEXT, ContentType::Complex),
            Pattern::Element(_) => (ELEMENT, ContentType::Complex),
            Pattern::Value(..) | Pattern::Data(..) => {
                self.forbid(id, inside, !DATA, "the exception to a datatype")?;
                (DATA, ContentType::Simple)
            }
            Pattern::List(_) => {
                self.forbid(id, inside, LIST | ELEMENT | ATTRIBUTE | TEXT | INTERLEAVE, "a list")?;
                (LIST, ContentType::Simple)
            }
            Pattern::Attribute(names, _) => {
                self.forbid(id, inside, ELEMENT | ATTRIBUTE, "an attribute")?;
                (ATTRIBUTE | if names.breadth() > 0 { LONE_WILDCARD } else { 0 }, ContentType::Empty)
            }
            Pattern::OneOrMore(part) => {
                self.forbid(id, inside, GROUPED_ATTRIBUTE, "a repetition")?;
                let content = self.summaries[part.index()].content;
                (inside & !LONE_WILDCARD | ONE_OR_MORE, content.beside(content, id))
            }
            Pattern::Join(Operator::Choice, _) => (inside, contents.max().unwrap_or_default()),
            Pattern::Join(operator, parts) => {
                self.check_parts(id, *operator, parts)?;
                let own = if *operator == Operator::Group { GROUP } else { INTERLEAVE };
                let grouped = if inside & ATTRIBUTE != 0 { GROUPED_ATTRIBUTE } else { 0 };
                (inside | own | grouped, contents.fold(ContentType::Empty, |all, next| all.beside(next, id)))
            }
        };
        Ok(Summary { holds, content })
    }

    fn holds(&self, id: PatternId) -> Kinds {
        self.summaries[id.index()].holds
    }

    /// Section 7.1.
    fn forbid(&self, id: PatternId, held: Kinds, forbidden: Kinds, holder: &str) -> Result<()> {
        match KIND_NAMES.get((held & forbidden).trailing_zeros() as usize) {
            Some(kind) => self.fail(id, format!("{holder} cannot hold {kind}")),
            None => Ok(()),
        }
    }

    /// Sections 7.2 and 7.3, on the whole content of an element or attribute.
    fn check_content(&self, owner: PatternId, content: PatternId) -> Result<()> {
        if let ContentType::Clash(id) = self.summaries[content.index()].content {
            return self
                .fail(id, "outside a list, data cannot repeat or stand beside text, elements or data");
        }
        if self.holds(content) & LONE_WILDCARD != 0 {
            return self.fail(owner, "an attribute whose name is a wildcard must be repeated");
        }
        Ok(())
    }

    /// Sections 7.3 and 7.4, on the parts of a group or interleave.
    fn check_parts(&self, id: PatternId, operator: Operator, parts: &[PatternId]) -> Result<()> {
        if let Some(name) = self.shared_name(parts, ATTRIBUTE) {
            return self.fail(id, format!("attribute '{}' can occur twice", name.local));
        }
        if operator == Operator::Interleave {
            if let Some(name) = self.shared_name(parts, ELEMENT) {
                return self.fail(id, format!("element '{}' is in two parts of an interleave", name.local));
            }
            if parts.iter().filter(|&&part| self.holds(part) & TEXT != 0).count() > 1 {
                return self.fail(id, "text is in two parts of an interleave");
            }
        }
        Ok(())
    }

    /// A name that attributes or elements, as `kind` says, have in two of `parts`.
    fn shared_name(&self, parts: &[PatternId], kind: Kinds) -> Option<ExpandedName> {
        let parts = || parts.iter().filter(|&&part| self.holds(part) & kind != 0);
        parts().nth(1)?;
        let mut classes = Vec::new();
        for (number, &part) in parts().enumerate() {
            self.visit_names(part, kind, &mut |class| classes.push((number, class)));
        }
        let mut owners = FxHashMap::with_capacity_and_hasher(classes.len(), Default::default());
        classes.iter().find_map(|&(owner, class)| match class {
            NameClass::Name(name) => (*owners.entry(name).or_insert(owner) != owner).then(|| name.clone()),
            _ => classes.iter().filter(|other| other.0 != owner).find_map(|other| class.overlap(other.1)),
        })
    }

    fn visit_names(&self, id: PatternId, kind: Kinds, visit: &mut impl FnMut(&'g NameClass)) {
        if self.holds(id) & kind != 0 {
            match &self.grammar[id] {
                Pattern::Attribute(names, _) => visit(names),
                Pattern::Element(element) => visit(&self.grammar[*element].names),
                pattern => pattern.parts().iter().for_each(|&part| self.visit_names(part, kind, visit)),
            }
        }
    }

    fn fail(&self, id: PatternId, cause: impl Into<String>) -> Result<()> {
        Err(self.places[id.index()].fault(cause))
    }
}
