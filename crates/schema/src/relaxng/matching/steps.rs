//! The steps taken so far, remembered: a deterministic automaton that grows as documents need it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::content::{ATTRIBUTE, AttributeMoves, CHILD, Contents, Item, Move, Moves, TEXT};
use crate::relaxng::{Context, ElementId, ExpandedName, Grammar, PatternId};
use crate::terms::{Order, Term, Terms};

pub(super) struct Steps {
    grammar: Arc<Grammar>,
    contents: Contents,
    /// What a whole document must match.
    pub start: Term,
    children: FxHashMap<(Term, ExpandedName), Moves>,
    strays: FxHashMap<(Option<ElementId>, ExpandedName), Moves>,
    attributes: FxHashMap<(Term, ExpandedName), AttributeMoves>,
    closed: FxHashMap<(Term, Term), Term>,
    recoveries: FxHashMap<(Term, Option<Term>), Term>,
    after_text: Vec<Option<Term>>,
}

impl Steps {
    pub fn new(grammar: Arc<Grammar>) -> Self {
        let mut contents = Contents::new();
        Self {
            start: contents.mark(&grammar, grammar.start(), |_, _| {}),
            grammar,
            contents,
            children: FxHashMap::default(),
            strays: FxHashMap::default(),
            attributes: FxHashMap::default(),
            closed: FxHashMap::default(),
            recoveries: FxHashMap::default(),
            after_text: Vec::new(),
        }
    }

    pub fn grammar(&self) -> &Grammar {
        &self.grammar
    }

    pub fn terms(&self) -> &Terms<Item> {
        &self.contents.terms
    }

    pub fn child(&mut self, term: Term, name: &ExpandedName) -> &[Move] {
        self.children
            .entry((term, name.clone()))
            .or_insert_with(|| self.contents.moves(&self.grammar, term, name))
    }

    pub fn stray(&mut self, parent: Option<ElementId>, name: &ExpandedName) -> &[Move] {
        let find = || self.contents.stray_moves(&self.grammar, parent, name);
        self.strays.entry((parent, name.clone())).or_insert_with(find)
    }

    /// What is left of `term` after an attribute. `fits` judges its value by a pattern, and is told
    /// whether other patterns have the same name.
    pub fn attribute(
        &mut self,
        term: Term,
        name: &ExpandedName,
        mut fits: impl FnMut(&Grammar, PatternId, bool) -> bool,
    ) -> Term {
        let find = || self.contents.attribute_moves(&self.grammar, term, name);
        let moves = self.attributes.entry((term, name.clone())).or_insert_with(find);
        let fitting = moves.iter().filter(|(value, _)| fits(&self.grammar, *value, moves.len() > 1));
        let either = |a, b| self.contents.terms.choice(&[a, b]);
        fitting.map(|(_, next)| *next).reduce(either).unwrap_or(Term::DEAD)
    }

    /// What is left of `term` at the end of the start tag, with `missing` for each attribute not given.
    pub fn close(&mut self, term: Term, missing: Term) -> Term {
        *self
            .closed
            .entry((term, missing))
            .or_insert_with(|| self.contents.terms.replace(term, ATTRIBUTE, missing))
    }

    /// What is left of `term` after text that is not blank, and is not data.
    pub fn text(&mut self, term: Term) -> Term {
        if self.after_text.len() <= term.index() {
            self.after_text.resize(term.index() + 1, None);
        }
        let derive = || self.contents.terms.derive(term, TEXT, Order::Written, &|_| true);
        *self.after_text[term.index()].get_or_insert_with(derive)
    }

    pub fn accepts_data(&mut self, term: Term, text: &str, context: &dyn Context) -> bool {
        self.contents.accepts_data(&self.grammar, term, text, context)
    }

    /// What is left of `term` after a child that it does not allow, which leaves `in_its_place` where the
    /// model names it. All is allowed that would be right if the child were left out, stood for an allowed
    /// one, or had that place.
    pub fn recover(&mut self, term: Term, in_its_place: Option<Term>) -> Term {
        *self.recoveries.entry((term, in_its_place)).or_insert_with(|| {
            let terms = &mut self.contents.terms;
            let as_another = terms.derive(term, CHILD, Order::Written, &|_| true);
            terms.choice(&[term, as_another, in_its_place.unwrap_or(Term::DEAD)])
        })
    }

    pub fn either(&mut self, a: Term, b: Term) -> Term {
        self.contents.terms.choice(&[a, b])
    }

    /// About how much memory the steps take.
    pub fn bytes(&self) -> usize {
        self.terms().bytes()
            + 2 * size_of::<Moves>() * (self.children.len() + self.strays.len() + self.attributes.len())
    }

    /// Forgets all but the `live` terms, which are renumbered.
    pub fn forget_all_but<'t>(&mut self, live: impl Iterator<Item = &'t mut Term>) {
        let old = std::mem::replace(self, Self::new(self.grammar.clone()));
        let mut copies = FxHashMap::default();
        live.for_each(|term| *term = self.contents.terms.import(old.terms(), *term, &mut copies));
    }
}
