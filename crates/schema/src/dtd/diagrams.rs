//! The Glushkov automaton of each element declaration, for people to read.

use std::cell::LazyCell;

use dtdsim_core::Label;
use dtdsim_xml::dtd::{Content, Declarations, Particle};

use crate::diagram::{Diagram, position_name};
use crate::glushkov::{Glushkov, Successors};

/// In a DTD with more elements than this, `ANY` is shown as a wildcard, or the output would be quadratic.
const MOST_NAMED_FOR_ANY: usize = 1000;

pub fn diagrams(declarations: &Declarations) -> Vec<Diagram> {
    let any = LazyCell::new(|| match declarations.iter().count() {
        ..=MOST_NAMED_FOR_ANY => in_any_order(true, declarations.iter().map(|(name, _)| name)),
        _ => in_any_order(true, [Label::new("*")].iter()),
    });
    let diagram = |(name, content): (&Label, &Content)| match content {
        Content::Empty => in_any_order(false, [].into_iter()).for_tag(name.to_string()),
        Content::Any => any.for_tag(name.to_string()),
        Content::Mixed(names) => in_any_order(true, names.iter()).for_tag(name.to_string()),
        Content::Children(particles) => of_children(particles).for_tag(name.to_string()),
    };
    declarations.iter().map(|(name, content)| diagram((name, content))).collect()
}

fn in_any_order<'n>(holds_text: bool, names: impl Iterator<Item = &'n Label>) -> Diagram {
    let names: Vec<_> = names.map(Label::to_string).collect();
    let positions: Vec<_> = (0..names.len() as u32).collect();
    let members = std::iter::once(None).chain(positions.iter().copied().map(Some)).collect();
    let state = (members, Successors { positions, may_end: true, work: 0 });
    Diagram::new(String::new(), String::new(), holds_text, names, [state])
}

fn of_children(particles: &[Particle]) -> Diagram {
    let glushkov = Glushkov::new(particles);
    let name = |at| position_name(glushkov.name(at).as_str(), glushkov.occurrence(at));
    let state = |at: Option<u32>| (vec![at], glushkov.successors(at.as_ref().map(std::slice::from_ref)));
    let states = std::iter::once(None).chain(glushkov.positions().map(Some)).map(state);
    Diagram::new(String::new(), String::new(), false, glushkov.positions().map(name).collect(), states)
}
