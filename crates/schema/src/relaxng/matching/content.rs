//! Content models as terms, and the steps that a child, an attribute or text takes through them.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::leaves::LeavesByName;
use crate::relaxng::{Context, ElementId, ExpandedName, Grammar, NameClass, Operator, Pattern, PatternId};
use crate::terms::{Kinds, Leaf, Order, Shape, Sought, Term, Terms};
use crate::typer::{Placement, occurrence_number};

pub(super) const CHILD: Kinds = 1;
pub(super) const ATTRIBUTE: Kinds = 1 << 1;
pub(super) const TEXT: Kinds = 1 << 2;
pub(super) const DATA: Kinds = 1 << 3;

/// What a content model can match at one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Item {
    /// A Glushkov position: an element pattern, and how often the model has named it before.
    Child(ElementId, u32),
    Attribute(PatternId),
    /// One piece of any text.
    Text,
    /// A data, value or list pattern, or a choice of values.
    Data(PatternId),
}

impl Leaf for Item {
    fn kind(&self) -> Kinds {
        match self {
            Self::Child(..) => CHILD,
            Self::Attribute(_) => ATTRIBUTE,
            Self::Text => TEXT,
            Self::Data(_) => DATA,
        }
    }
}

/// The term for a pattern, with `leaf` making those for its elements, attributes, text and data.
pub(super) fn translate<L: Leaf>(
    grammar: &Grammar,
    id: PatternId,
    terms: &mut Terms<L>,
    leaf: &mut impl FnMut(&mut Terms<L>, PatternId) -> Term,
) -> Term {
    match &grammar[id] {
        Pattern::Empty => Term::EMPTY,
        Pattern::NotAllowed => Term::DEAD,
        Pattern::OneOrMore(part) => {
            let part = translate(grammar, *part, terms, leaf);
            terms.one_or_more(part)
        }
        // As one leaf, a long list of values can be looked up.
        Pattern::Join(Operator::Choice, parts)
            if parts.iter().all(|&part| matches!(grammar[part], Pattern::Value(..))) =>
        {
            leaf(terms, id)
        }
        Pattern::Join(operator, parts) => {
            let parts: Vec<_> = parts.iter().map(|&part| translate(grammar, part, terms, leaf)).collect();
            match operator {
                Operator::Choice => terms.choice(&parts),
                Operator::Group => terms.group(&parts),
                Operator::Interleave => terms.interleave(&parts),
            }
        }
        _ => leaf(terms, id),
    }
}

/// An element's content model.
#[derive(Clone, Copy, Debug)]
pub(super) struct Content {
    /// With its attributes.
    pub whole: Term,
    /// A simpler term that places children alike and needs no attributes, if there is one.
    pub unchecked: Option<Term>,
}

/// One way to take a child.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    /// The child's state, or `None` where the schema does not know its tag.
    pub element: Option<ElementId>,
    pub content: Content,
    pub placement: Placement,
    /// What is left of the parent's content.
    pub next: Term,
    /// Whether the parent's content model names the child at all.
    pub is_in_model: bool,
}

pub(super) type Moves = SmallVec<[Move; 1]>;

/// For each attribute pattern that has a name: the pattern of its value, and what is left after it.
pub(super) type AttributeMoves = SmallVec<[(PatternId, Term); 1]>;

/// The content models of a grammar, each translated when first needed.
pub(super) struct Contents {
    pub terms: Terms<Item>,
    by_name: LeavesByName,
    known: FxHashMap<ElementId, Content>,
}

impl Contents {
    pub fn new() -> Self {
        Self { terms: Terms::for_matching(), by_name: LeavesByName::default(), known: FxHashMap::default() }
    }

    /// The term for `pattern`. `visit` is told its positions, in written order.
    pub fn mark(
        &mut self,
        grammar: &Grammar,
        pattern: PatternId,
        mut visit: impl FnMut(ElementId, u32),
    ) -> Term {
        let mut occurrences = FxHashMap::<ElementId, u32>::default();
        translate(grammar, pattern, &mut self.terms, &mut |terms, id| match grammar[id] {
            Pattern::Element(element) => {
                let count = occurrences.entry(element).or_default();
                visit(element, *count);
                *count += 1;
                terms.leaf(Item::Child(element, *count - 1))
            }
            Pattern::Attribute(..) => terms.leaf(Item::Attribute(id)),
            Pattern::Text => {
                let piece = terms.leaf(Item::Text);
                terms.zero_or_more(piece)
            }
            _ => terms.leaf(Item::Data(id)),
        })
    }

    pub fn of(&mut self, grammar: &Grammar, element: ElementId) -> Content {
        if let Some(&content) = self.known.get(&element) {
            return content;
        }
        let whole = self.mark(grammar, grammar[element].content, |_, _| {});
        let unchecked = self.in_any_order(grammar, whole).or_else(|| {
            (!self.is_entangled(whole)).then(|| self.terms.replace(whole, ATTRIBUTE, Term::EMPTY))
        });
        *self.known.entry(element).or_insert(Content { whole, unchecked })
    }

    /// Any sequence of `term`'s children, if no two of its positions have a name in common.
    /// A name then gives the state and the position, whatever came before.
    fn in_any_order(&mut self, grammar: &Grammar, term: Term) -> Option<Term> {
        let (mut names, mut leaves) = (FxHashSet::default(), Vec::new());
        for item in self.terms.next_leaves(term, CHILD, Order::Any) {
            let Item::Child(child, _) = item else { continue };
            let NameClass::Name(name) = &grammar[child].names else { return None };
            leaves.push(names.insert(name).then(|| self.terms.leaf(item))?);
        }
        let any = self.terms.choice(&leaves);
        Some(self.terms.zero_or_more(any))
    }

    /// Whether attributes share a choice or a repetition with children or text.
    fn is_entangled(&self, term: Term) -> bool {
        let shape = self.terms.shape(term);
        self.terms.holds(term, ATTRIBUTE)
            && self.terms.holds(term, !ATTRIBUTE)
            && (matches!(shape, Shape::Choice(_) | Shape::OneOrMore(_))
                || shape.parts().iter().any(|&part| self.is_entangled(part)))
    }

    /// The ways in which `term` can take a child called `name`, by preference.
    pub fn moves(&mut self, grammar: &Grammar, term: Term, name: &ExpandedName) -> Moves {
        let positions = self.positions(grammar, term, name, Order::Written);
        let same_element = positions.chunk_by(|a, b| a.0 == b.0);
        let moves = same_element.map(|positions| {
            let element = positions[0].0;
            let mut leaves: Vec<_> =
                positions.iter().map(|&(_, number)| self.terms.leaf(Item::Child(element, number))).collect();
            leaves.sort_unstable();
            Move {
                element: Some(element),
                content: self.of(grammar, element),
                placement: placement(grammar, Some(element), positions),
                next: self.terms.derive_by(term, Sought::Leaves(&leaves), Order::Written),
                is_in_model: true,
            }
        });
        moves.filter(|found| found.content.whole != Term::DEAD).collect()
    }

    /// The ways to take a child that `parent` does not allow where it stands: at the first position
    /// with its name, else at a new one as any element so named, else with no state.
    pub fn stray_moves(
        &mut self,
        grammar: &Grammar,
        parent: Option<ElementId>,
        name: &ExpandedName,
    ) -> Moves {
        let model = parent.map_or(Term::EMPTY, |parent| self.of(grammar, parent).whole);
        let model = self.terms.replace(model, ATTRIBUTE, Term::EMPTY);
        let is_named = |&element: &ElementId| grammar[element].names.spells_out(name);
        let mut elements: Vec<_> =
            self.positions(grammar, model, name, Order::Any).iter().map(|at| at.0).collect();
        elements.dedup();
        let is_in_model = !elements.is_empty();
        if !is_in_model {
            elements.extend(grammar.elements().map(|(element, _)| element).filter(is_named));
        }
        let mut moves: Moves = (elements.into_iter())
            .map(|element| Move {
                element: Some(element),
                content: self.of(grammar, element),
                placement: placement(grammar, Some(element), &[]),
                next: self.terms.resume(model, &Item::Child(element, 0)).unwrap_or(Term::EMPTY),
                is_in_model,
            })
            .filter(|found| found.content.whole != Term::DEAD)
            .collect();
        if moves.is_empty() {
            let content = Content { whole: Term::EMPTY, unchecked: Some(Term::EMPTY) };
            moves.push(Move {
                element: None,
                content,
                placement: placement(grammar, None, &[]),
                next: Term::EMPTY,
                is_in_model: false,
            });
        }
        moves
    }

    /// The positions of `term` that can come next and match `name`, sorted.
    fn positions(
        &mut self,
        grammar: &Grammar,
        term: Term,
        name: &ExpandedName,
        order: Order,
    ) -> Vec<(ElementId, u32)> {
        let leaves = self.by_name.matching(grammar, &self.terms, CHILD, name);
        let position =
            |(_, item)| if let Item::Child(element, number) = item { Some((element, number)) } else { None };
        let mut positions: Vec<_> =
            self.terms.next_among(term, &leaves, order).into_iter().filter_map(position).collect();
        positions.sort_unstable();
        positions
    }

    /// The ways in which `term` can take an attribute called `name`.
    pub fn attribute_moves(&mut self, grammar: &Grammar, term: Term, name: &ExpandedName) -> AttributeMoves {
        let leaves = self.by_name.matching(grammar, &self.terms, ATTRIBUTE, name);
        let next = self.terms.next_among(term, &leaves, Order::Any);
        let take = |(leaf, item)| {
            let Item::Attribute(id) = item else { return None };
            Some((
                *grammar[id].parts().first()?,
                self.terms.derive_by(term, Sought::Leaves(&[leaf]), Order::Any),
            ))
        };
        next.into_iter().filter_map(take).collect()
    }

    /// Whether `term` is complete after `text`, which is all that an element holds (section 6.2.7).
    pub fn accepts_data(&mut self, grammar: &Grammar, term: Term, text: &str, context: &dyn Context) -> bool {
        let takes =
            |item: &Item| if let Item::Data(id) = *item { grammar.matches(id, text, context) } else { true };
        let rest = self.terms.derive(term, TEXT | DATA, Order::Written, &takes);
        self.terms.is_nullable(rest)
    }
}

fn placement(grammar: &Grammar, element: Option<ElementId>, positions: &[(ElementId, u32)]) -> Placement {
    let occurrences: Vec<_> = positions.iter().map(|position| position.1).collect();
    Placement { declaration: grammar.fingerprint_of(element), occurrence: occurrence_number(&occurrences) }
}
