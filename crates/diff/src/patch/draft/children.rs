//! An element's children while they are edited.
//!
//! They are held in two stacks that meet at a cursor, with a count of each class before it. Finding the
//! nth of a name, inserting and removing then cost only the distance from the last operation.

use std::borrow::Cow;

use dtdsim_core::Label;
use rustc_hash::FxHashMap;

use crate::document::{Kind, Name, Node};

/// What a step without predicates selects.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Element { namespace: Label, local: Label },
    Text,
    Comment,
    Instruction,
}

impl Class {
    pub fn named(name: &Name) -> Self {
        Self::Element { namespace: name.namespace.clone(), local: name.local.clone() }
    }
}

pub struct Child<'d> {
    pub class: Class,
    pub body: Body<'d>,
}

pub enum Body<'d> {
    Text(Cow<'d, str>),
    /// A node of the document or of the patch, just as it is there.
    Untouched(Node<'d>),
    /// An element that has been opened for editing, by its number.
    Opened(usize),
}

impl<'d> Child<'d> {
    pub fn text(text: &'d str) -> Option<Self> {
        (!text.is_empty()).then(|| Self { class: Class::Text, body: Body::Text(text.into()) })
    }

    pub fn node(node: Node<'d>) -> Self {
        let class = match node.kind() {
            Kind::Comment => Class::Comment,
            Kind::Instruction => Class::Instruction,
            Kind::Element | Kind::Document => Class::named(node.name()),
        };
        Self { class, body: Body::Untouched(node) }
    }

    /// The texts and nodes that `parent` holds.
    pub fn all_of(parent: Node<'d>) -> impl Iterator<Item = Self> {
        let nodes = parent.children().map(|node| Some(Self::node(node))).chain([None]);
        parent.own_texts().zip(nodes).flat_map(|(text, node)| Self::text(text).into_iter().chain(node))
    }
}

#[derive(Default)]
pub struct Children<'d> {
    before: Vec<Child<'d>>,
    /// In reverse order.
    after: Vec<Child<'d>>,
    counts_before: FxHashMap<Class, usize>,
}

impl<'d> Children<'d> {
    pub fn of(parent: Node<'d>) -> Self {
        let mut after = Vec::from_iter(Child::all_of(parent));
        after.reverse();
        Self { after, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.before.len() + self.after.len()
    }

    pub fn get(&self, index: usize) -> Option<&Child<'d>> {
        self.before.get(index).or_else(|| self.after.get(self.len().checked_sub(index + 1)?))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Child<'d>> {
        self.before.iter().chain(self.after.iter().rev())
    }

    /// The index of the child that is number `position` in its class, from 1.
    pub fn find(&mut self, class: &Class, position: usize) -> Option<usize> {
        let count = |children: &Self| children.counts_before.get(class).copied().unwrap_or(0);
        while count(self) >= position {
            self.step_back()?;
        }
        while count(self) < position {
            self.step_on()?;
        }
        Some(self.before.len() - 1)
    }

    /// Puts `new` in the place of `count` children from `index` on, and joins the texts that then touch.
    pub fn splice(&mut self, index: usize, count: usize, new: impl IntoIterator<Item = Child<'d>>) {
        while self.before.len() > index && self.step_back().is_some() {}
        while self.before.len() < index && self.step_on().is_some() {}
        self.after.truncate(self.after.len().saturating_sub(count));
        let next = self.after.pop();
        for child in new.into_iter().chain(next) {
            match (self.before.last_mut().map(|last| &mut last.body), &child.body) {
                (Some(Body::Text(earlier)), Body::Text(text)) => earlier.to_mut().push_str(text),
                _ => self.push(child),
            }
        }
    }

    fn push(&mut self, child: Child<'d>) {
        *self.counts_before.entry(child.class.clone()).or_default() += 1;
        self.before.push(child);
    }

    fn step_on(&mut self) -> Option<()> {
        self.after.pop().map(|child| self.push(child))
    }

    fn step_back(&mut self) -> Option<()> {
        let child = self.before.pop()?;
        *self.counts_before.get_mut(&child.class)? -= 1;
        self.after.push(child);
        Some(())
    }
}
