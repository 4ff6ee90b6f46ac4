//! Finding what a selector's steps select in a draft.

use super::{Body, Child, Class, Draft, Position};
use crate::document::Name;
use crate::patch::selector::{Predicate, Step, Test};

impl<'d> Draft<'d> {
    /// Every node that `steps` lead to.
    pub fn select(&mut self, steps: &[Step]) -> Vec<Position> {
        let Some((first, rest)) = steps.split_first() else { return Vec::new() };
        let mut found = self.select_in(0, first);
        for step in rest {
            let parents = Vec::from_iter(found.into_iter().filter_map(|at| self.open(at)));
            found = parents.into_iter().flat_map(|parent| self.select_in(parent, step)).collect();
        }
        found
    }

    fn select_in(&mut self, parent: usize, Step { test, predicates }: &Step) -> Vec<Position> {
        let class = match test {
            Test::Named(name) => Some(Class::named(name)),
            Test::Text => Some(Class::Text),
            Test::Comment => Some(Class::Comment),
            Test::Instruction(None) => Some(Class::Instruction),
            Test::Instruction(Some(_)) | Test::AnyElement => None,
        };
        let children = &mut self.elements[parent].children;
        let (mut found, predicates) = match (&class, &predicates[..]) {
            (Some(class), [Predicate::Position(position), rest @ ..]) => {
                (Vec::from_iter(children.find(class, *position)), rest)
            }
            (_, all) => {
                let passes = |child: &Child| match (test, &child.body) {
                    (Test::AnyElement, _) => matches!(child.class, Class::Element { .. }),
                    (Test::Instruction(Some(target)), Body::Untouched(node)) => {
                        child.class == Class::Instruction && node.name().local.as_str() == *target
                    }
                    _ => class.as_ref() == Some(&child.class),
                };
                let numbered = children.iter().enumerate();
                (numbered.filter_map(|(index, child)| passes(child).then_some(index)).collect(), all)
            }
        };
        for predicate in predicates {
            let mut position = 0;
            found.retain(|&index| {
                position += 1;
                self.child(Position { parent, index })
                    .is_some_and(|child| self.holds(predicate, child, position))
            });
        }
        found.into_iter().map(|index| Position { parent, index }).collect()
    }

    fn holds(&self, predicate: &Predicate, child: &Child<'d>, position: usize) -> bool {
        match (predicate, &child.body) {
            (Predicate::Position(wanted), _) => position == *wanted,
            (Predicate::OwnText(text), _) => self.text_of(child) == *text,
            (Predicate::LocalName(local), _) => {
                self.name_of(child).is_some_and(|name| name.local.as_str() == *local)
            }
            (Predicate::WrittenName(written), _) => {
                self.name_of(child).is_some_and(|name| name.qualified.as_str() == *written)
            }
            (_, Body::Text(_)) => false,
            (Predicate::Attribute(name, value), Body::Untouched(node)) => {
                node.attributes().any(|found| found.name == name && found.value == *value)
            }
            (Predicate::Attribute(name, value), &Body::Opened(element)) => {
                self.elements[element].attributes.iter().any(|found| found.0 == *name && found.1 == *value)
            }
            (Predicate::Child(name, text), Body::Untouched(node)) => node
                .children()
                .any(|inner| inner.is_element() && inner.name() == name && inner.text() == *text),
            (Predicate::Child(name, text), &Body::Opened(element)) => {
                let class = Class::named(name);
                self.elements[element]
                    .children
                    .iter()
                    .any(|inner| inner.class == class && self.text_of(inner) == *text)
            }
        }
    }

    fn name_of<'s>(&'s self, child: &Child<'d>) -> Option<&'s Name> {
        match child.body {
            Body::Text(_) => None,
            Body::Untouched(node) => Some(node.name()),
            Body::Opened(element) => Some(&self.elements[element].name),
        }
    }

    /// All the text within `child`.
    fn text_of(&self, child: &Child<'d>) -> String {
        let mut text = String::new();
        let mut pending = vec![child];
        while let Some(child) = pending.pop() {
            match &child.body {
                Body::Text(own) => text += own,
                Body::Untouched(node) => text += node.text(),
                &Body::Opened(element) => {
                    pending.extend(Vec::from_iter(self.elements[element].children.iter()).into_iter().rev());
                }
            }
        }
        text
    }
}
