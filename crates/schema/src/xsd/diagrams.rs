//! The automaton of each element's type, for people to read.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::components::{Components, ElementId, TypeId};
use super::content::State;
use crate::diagram::{Diagram, position_name};
use crate::glushkov::Successors;

/// The types that each tag is declared with.
struct States<'s> {
    schema: &'s Components,
    types: BTreeMap<&'s str, BTreeSet<TypeId>>,
}

/// The automaton of each tag with each of its types, by tag.
pub fn diagrams(schema: &Components) -> Vec<Diagram> {
    let mut states = States { schema, types: BTreeMap::new() };
    for (name, id) in schema.states() {
        states.types.entry(schema.names.local(name).as_str()).or_default().insert(id);
    }
    let (mut drawn, mut diagrams) = (FxHashMap::default(), Vec::new());
    for (&tag, types) in &states.types {
        for &id in types {
            let mut diagram = drawn.entry(id).or_insert_with(|| states.draw(id)).for_tag(tag.into());
            diagram.name = states.name(tag, id);
            diagrams.push(diagram);
        }
    }
    diagrams
}

impl States<'_> {
    /// The tag, followed by its type where it has several.
    fn name(&self, tag: &str, id: TypeId) -> String {
        let has_others = self.types.get(tag).is_some_and(|types| types.len() > 1);
        if has_others { format!("{tag}[{}]", self.schema[id].title) } else { tag.into() }
    }

    fn name_of(&self, element: ElementId) -> String {
        self.name(self.schema.names.local(self.schema[element].name).as_str(), self.schema[element].type_id)
    }

    /// Each member of a substitution group is drawn as a position of its own.
    fn draw(&self, id: TypeId) -> Diagram {
        let (model, content) = (self.schema.model(id), &self.schema[id].content);
        let named = model.named().iter().filter(|named| !self.schema[named.element].is_abstract);
        let named = named.map(|named| (named.position, self.name_of(named.element)));
        let mut drawn: Vec<_> =
            named.chain(model.wildcards().iter().map(|(position, _)| (*position, "*".into()))).collect();
        drawn.sort_unstable();

        let (mut occurrences, mut names) = (FxHashMap::<&str, u32>::default(), Vec::new());
        let mut members = BTreeMap::from([(State::START, vec![None])]);
        for (number, (position, name)) in (0..).zip(&drawn) {
            let occurrence = occurrences.entry(name).and_modify(|count| *count += 1).or_default();
            names.push(position_name(name, *occurrence) + &model.counts(*position));
            members.entry(model.after(*position)).or_default().push(Some(number));
        }
        let numbers_from = |position: u32| drawn.partition_point(|(own, _)| *own < position) as u32;
        let states = members.into_iter().map(|(state, members)| {
            let reached = model.spans(state).flat_map(|span| model.reached(span));
            let mut positions: Vec<_> =
                reached.flat_map(|at| numbers_from(at)..numbers_from(at + 1)).collect();
            positions.sort_unstable();
            positions.dedup();
            (members, Successors { positions, may_end: model.may_end(state), work: 0 })
        });
        Diagram::new(String::new(), String::new(), content.is_mixed || content.value.is_some(), names, states)
    }
}
