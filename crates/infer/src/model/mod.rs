//! One model of a schema, from which every language is written.

mod pattern;

use std::collections::BTreeMap;

use dtdsim_core::Label;
use dtdsim_schema::relaxng::{ExpandedName, NameClass};

pub use pattern::{Datatype, Pattern, Repetition, XSD_LIBRARY};

#[derive(Debug, Default)]
pub struct Model {
    /// What the first comment says.
    pub heading: String,
    /// What a root element must match.
    pub start: Pattern,
    /// In the order in which they are written.
    pub definitions: Vec<Definition>,
    /// For each namespace, the prefix that the documents like for it.
    pub prefixes: BTreeMap<Label, Label>,
    /// The types that documents name with `xsi:type`, which XSD must define.
    pub instance_types: Vec<ExpandedName>,
    /// The declarations of entities and notations, as a DTD has them.
    pub declarations: Vec<String>,
}

/// A type of element.
#[derive(Clone, Debug)]
pub struct Definition {
    /// What to call it. Writers make it unique.
    pub title: String,
    pub comment: String,
    pub names: NameClass,
    pub attributes: Vec<Attribute>,
    pub content: Pattern,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: ExpandedName,
    pub value: Pattern,
    pub presence: Presence,
    pub comment: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Presence {
    Required,
    Optional,
    /// Optional, with this value where it is not written.
    Default(String),
    /// The same, and it may have no other.
    Fixed(String),
}

impl Model {
    /// Takes out each reference to an element whose content nothing can match.
    pub fn drop_impossible(&mut self) {
        let impossible = |model: &Self| {
            Vec::from_iter(model.definitions.iter().map(|own| own.content == Pattern::NotAllowed))
        };
        let mut known = Vec::new();
        while known != impossible(self) {
            known = impossible(self);
            self.replace_elements(
                |number| if known[number] { Pattern::NotAllowed } else { Pattern::Element(number) },
            );
        }
    }

    /// Puts `replacement` in place of each reference to an element.
    pub fn replace_elements(&mut self, mut replacement: impl FnMut(usize) -> Pattern) {
        let contents = self.definitions.iter_mut().map(|definition| &mut definition.content);
        contents
            .chain([&mut self.start])
            .for_each(|pattern| *pattern = pattern.with_elements(&mut replacement));
    }

    /// Drops the definitions that no document can reach, and orders the others as a document would.
    pub fn put_in_order(&mut self) {
        let (mut order, mut numbers) = (Vec::new(), vec![None; self.definitions.len()]);
        let reversed = |pattern: &Pattern| Vec::from_iter(pattern.elements()).into_iter().rev();
        let mut stack = Vec::from_iter(reversed(&self.start));
        while let Some(number) = stack.pop() {
            if numbers[number].is_none() {
                numbers[number] = Some(order.len());
                order.push(number);
                stack.extend(reversed(&self.definitions[number].content));
            }
        }
        self.definitions = order.into_iter().map(|number| self.definitions[number].clone()).collect();
        self.replace_elements(|number| numbers[number].map_or(Pattern::NotAllowed, Pattern::Element));
    }
}

impl Definition {
    /// The name of its elements, or the first of several. That of a wildcard is `*`.
    pub fn name(&self) -> ExpandedName {
        let namespace =
            if let NameClass::Wildcard { namespace, .. } = &self.names { namespace.clone() } else { None };
        let first = self.names.names().into_iter().next();
        first.unwrap_or_else(|| ExpandedName::new(namespace.unwrap_or_default(), "*"))
    }
}

impl Attribute {
    /// What its value must match.
    pub fn allowed_values(&self) -> Pattern {
        match &self.presence {
            Presence::Fixed(value) => {
                let string =
                    Datatype { library: String::new(), name: "string".into(), parameters: Vec::new() };
                Pattern::Value(string, value.clone())
            }
            _ => self.value.clone(),
        }
    }

    /// The attribute as RELAX NG has it.
    pub fn pattern(&self) -> Pattern {
        let how = Repetition { may_lack: self.presence != Presence::Required, may_repeat: false };
        Pattern::Attribute(NameClass::Name(self.name.clone()), Box::new(self.allowed_values())).repeated(how)
    }
}
