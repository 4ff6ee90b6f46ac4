//! The Glushkov automaton of each element pattern, for people to read.

use dtdsim_core::Label;
use rustc_hash::FxHashMap;

use super::content::{ATTRIBUTE, CHILD, Contents, DATA, Item, TEXT};
use crate::diagram::{Diagram, position_name};
use crate::glushkov::Successors;
use crate::relaxng::{ElementId, Grammar};
use crate::terms::{Order, Shape, Term, Terms};

/// The automaton of each element pattern, by tag.
pub fn diagrams(grammar: &Grammar) -> Vec<Diagram> {
    let names = state_names(grammar);
    let mut contents = Contents::new();
    let diagram = |(element, _)| diagram(grammar, element, &names, &mut contents);
    let mut diagrams: Vec<_> = grammar.elements().map(diagram).collect();
    diagrams.sort_by(|a, b| a.tag.cmp(&b.tag));
    diagrams
}

fn diagram(grammar: &Grammar, element: ElementId, names: &[String], contents: &mut Contents) -> Diagram {
    let (mut positions, mut numbers) = (Vec::new(), FxHashMap::default());
    let whole = contents.mark(grammar, grammar[element].content, |child, occurrence| {
        numbers.insert(Item::Child(child, occurrence), positions.len() as u32);
        positions.push(position_name(&names[child.index()], occurrence));
    });
    let children = contents.terms.replace(whole, ATTRIBUTE | TEXT | DATA, Term::EMPTY);
    let mut walk = Walk { terms: &contents.terms, numbers, states: Vec::new() };
    let end = Successors { may_end: true, ..Successors::default() };
    walk.states.push((vec![None], walk.before(children, &end)));
    walk.enter(children, &end, &[]);
    let (tag, holds_text) = (grammar[element].names.to_string(), contents.terms.holds(whole, TEXT | DATA));
    Diagram::new(tag, names[element.index()].clone(), holds_text, positions, walk.states)
}

/// Each state's tag, followed by its definition where that tag has several states.
fn state_names(grammar: &Grammar) -> Vec<String> {
    let mut namesakes = FxHashMap::<String, Vec<ElementId>>::default();
    grammar
        .elements()
        .for_each(|(id, element)| namesakes.entry(element.names.to_string()).or_default().push(id));
    let name = |(id, _): (ElementId, _)| {
        let (tag, definition) = (grammar[id].names.to_string(), &grammar[id].definition);
        let twins: Vec<_> =
            namesakes[&tag].iter().filter(|&&other| grammar[other].definition == *definition).collect();
        let definition = definition.as_ref().map_or("start", Label::as_str);
        match (namesakes[&tag].len(), twins.len()) {
            (1, _) => tag,
            (_, 1) => format!("{tag}[{definition}]"),
            _ => format!("{tag}[{definition}/{}]", twins.partition_point(|&&twin| twin <= id)),
        }
    };
    grammar.elements().map(name).collect()
}

/// Hands what may follow a term down to its positions.
struct Walk<'t> {
    terms: &'t Terms<Item>,
    numbers: FxHashMap<Item, u32>,
    states: Vec<(Vec<Option<u32>>, Successors)>,
}

impl Walk<'_> {
    /// `beside` are the terms interleaved with this one, which may have come to any point.
    fn enter(&mut self, term: Term, after: &Successors, beside: &[Term]) {
        let mut members = Vec::new();
        for &alternative in self.terms.alternatives(&term) {
            match self.terms.shape(alternative) {
                Shape::Leaf(item) => members.push(Some(self.numbers[item])),
                Shape::Group([first, second]) => {
                    self.enter(*first, &self.before(*second, after), beside);
                    self.enter(*second, after, beside);
                }
                Shape::OneOrMore(part) => {
                    self.enter(*part, &self.joined(after, &[*part], Order::Written), beside)
                }
                Shape::Interleave(parts) => parts.iter().for_each(|&part| {
                    let others: Vec<_> =
                        parts.iter().chain(beside).copied().filter(|&other| other != part).collect();
                    self.enter(part, after, &others);
                }),
                Shape::Empty | Shape::Dead | Shape::Choice(_) => {}
            }
        }
        if !members.is_empty() {
            self.states.push((members, self.joined(after, beside, Order::Any)));
        }
    }

    /// What may come at the start of `term`.
    fn before(&self, term: Term, after: &Successors) -> Successors {
        let nothing = Successors::default();
        self.joined(if self.terms.is_nullable(term) { after } else { &nothing }, &[term], Order::Written)
    }

    fn joined(&self, after: &Successors, terms: &[Term], order: Order) -> Successors {
        let items = terms.iter().flat_map(|&term| self.terms.next_leaves(term, CHILD, order));
        let mut positions: Vec<_> = items.map(|item| self.numbers[&item]).collect();
        positions.extend(&after.positions);
        positions.sort_unstable();
        positions.dedup();
        Successors { positions, may_end: after.may_end, work: 0 }
    }
}
