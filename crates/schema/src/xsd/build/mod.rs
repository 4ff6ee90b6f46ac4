//! From schema documents to components (part 1, the "XML representation" of each).
//!
//! Elements and types refer to one another by number, so a reference needs nothing to be built yet.
//! Only what a definition is derived from, or is made of, is built before it.

mod attributes;
mod complex;
mod elements;
mod particles;
mod references;
mod simple;

use std::sync::Arc;

use dtdsim_core::{Error, Label, Result};
use rustc_hash::FxHashMap;

use super::components::{
    Attribute, Attributes, Components, Content, ElementId, Group, Methods, Type, TypeId,
};
use super::limits;
use super::names::Symbol;
use super::rules::{Checker, Redefinition};
use super::source::{Definitions, Place, Remarks, Sources, Space, Tag};

/// A top-level definition that is no type, once built.
#[derive(Clone)]
enum Built {
    Attribute(Attribute),
    Group(Arc<Group>),
    AttributeGroup(Arc<Attributes>),
    /// It needs no more than its number, or its name.
    Other,
}

#[derive(Clone)]
enum Stage<T> {
    Waiting,
    Started,
    Done(T),
}

struct Builder<'d, 'c> {
    checker: &'c mut Checker<'d>,
    definitions: Definitions<'d>,
    schema: Components,
    built: Vec<Stage<Built>>,
    /// The number of the type or global element that each definition is, if it is one.
    numbers: Vec<u32>,
    /// Where each type is written, and how many steps it is from a built-in one.
    type_stages: Vec<(Option<Tag<'d>>, Stage<usize>)>,
    /// How many anonymous types of each namespace have each title.
    anonymous_titles: FxHashMap<(Label, String), usize>,
    constraint_numbers: FxHashMap<Symbol, usize>,
    key_references: Vec<(usize, Tag<'d>)>,
    redefinitions: Vec<Redefinition>,
    depth: usize,
}

/// The components that `sources` define. The rules that they break go to `remarks`.
pub fn build(sources: &Sources, remarks: &mut Remarks) -> Result<Components> {
    let mut schema = Components::default();
    let definitions = Definitions::of(sources, &mut schema.names, remarks)?;
    let mut checker = Checker::new(sources, remarks);
    let built = vec![Stage::Waiting; definitions.all.len()];
    let (numbers, type_stages, constraint_numbers, key_references, redefinitions, depth) = Default::default();
    let mut builder = Builder {
        checker: &mut checker,
        definitions,
        schema,
        built,
        numbers,
        type_stages,
        anonymous_titles: FxHashMap::default(),
        constraint_numbers,
        key_references,
        redefinitions,
        depth,
    };
    builder.build_all()?;
    let Builder { schema, redefinitions, .. } = builder;
    checker.check(&schema, &redefinitions)?;
    Ok(schema)
}

impl<'d> Builder<'d, '_> {
    fn build_all(&mut self) -> Result<()> {
        self.add_built_in_types();
        self.number_definitions();
        for number in 0..self.definitions.all.len() {
            let definition = self.definitions.all[number];
            match definition.space {
                Space::Type => self.complete(TypeId(self.numbers[number]), definition.tag)?,
                _ => drop(self.built(number, definition.tag)?),
            }
            if definition.original.is_some() {
                self.check_redefinition(number)?;
            }
        }
        // Anonymous types bring more of their kind.
        let mut next = 0;
        while let Some(&(tag, _)) = self.type_stages.get(next) {
            tag.map_or(Ok(()), |tag| self.complete(TypeId(next as u32), tag))?;
            next += 1;
        }
        self.link_key_references()?;
        self.gather_substitutes()
    }

    fn number_definitions(&mut self) {
        for definition in self.definitions.all.clone() {
            let (name, tag) = (definition.name, definition.tag);
            let number = match definition.space {
                Space::Type => {
                    let id = self.reserve_type(Some(tag), tag.name().into());
                    self.schema.global_types.insert(name, id);
                    id.0
                }
                Space::Element => {
                    let id = self.reserve_element(name, tag);
                    self.schema.global_elements.insert(name, id);
                    id.0
                }
                Space::Notation => u32::from(self.schema.notations.insert(name)),
                _ => 0,
            };
            self.numbers.push(number);
        }
    }

    /// Numbers a type. One that has a `tag` is built later.
    fn reserve_type(&mut self, tag: Option<Tag<'d>>, title: String) -> TypeId {
        self.type_stages.push((tag, if tag.is_some() { Stage::Waiting } else { Stage::Done(0) }));
        self.schema.types.push(Type {
            title,
            namespace: tag.map(|tag| tag.document.target.clone()).unwrap_or_default(),
            at: tag.map_or(Place::default(), Tag::at),
            is_simple: tag.is_none_or(|tag| tag.kind() != "complexType"),
            is_abstract: false,
            base: TypeId::ANY,
            method: Methods::RESTRICTION,
            sealed: Methods::NONE,
            blocked: Methods::NONE,
            members: Vec::new(),
            content: Content::default(),
            attributes: Attributes::default(),
            model: Default::default(),
        });
        TypeId(self.schema.types.len() as u32 - 1)
    }

    /// Numbers the anonymous type at `tag`, which belongs to the declaration `owner`.
    fn anonymous_type(&mut self, tag: Tag<'d>, owner: Tag) -> TypeId {
        let top = self.definitions.all[tag.definition].tag;
        let is_top = std::ptr::eq(top.node, owner.node);
        let title =
            if is_top { format!("/{}", top.name()) } else { format!("{}/{}", top.name(), owner.name()) };
        let namesakes =
            self.anonymous_titles.entry((tag.document.target.clone(), title.clone())).or_default();
        *namesakes += 1;
        let title = if *namesakes > 1 { format!("{title}/{namesakes}") } else { title };
        self.reserve_type(Some(tag), title)
    }

    fn type_mut(&mut self, id: TypeId) -> &mut Type {
        &mut self.schema.types[id.0 as usize]
    }

    /// Builds a type, unless that is done. `user` needs it.
    fn complete(&mut self, id: TypeId, user: Tag) -> Result<()> {
        let index = id.0 as usize;
        let tag = match self.type_stages[index] {
            (Some(tag), Stage::Waiting) => tag,
            (_, Stage::Started) => {
                let rule = if self.schema[id].is_simple { "st-props-correct" } else { "ct-props-correct" };
                return Err(
                    user.fault(rule, format!("the type {} is derived from itself", self.schema[id].title))
                );
            }
            _ => return Ok(()),
        };
        self.type_stages[index].1 = Stage::Started;
        let build = if self.schema[id].is_simple { Self::simple_type } else { Self::complex_type };
        self.deeper(tag, |builder| build(builder, id, tag))?;
        let Stage::Done(steps) = self.type_stages[self.schema[id].base.0 as usize].1 else { return Ok(()) };
        self.type_stages[index].1 = Stage::Done(steps + 1);
        if steps < limits::NESTING { Ok(()) } else { Err(too_deep(tag)) }
    }

    /// The definition numbered `number`, which `user` needs.
    fn built(&mut self, number: usize, user: Tag) -> Result<Built> {
        let (space, tag) = (self.definitions.all[number].space, self.definitions.all[number].tag);
        match &self.built[number] {
            Stage::Done(built) => return Ok(built.clone()),
            Stage::Waiting => self.built[number] = Stage::Started,
            Stage::Started => {
                return Err(user.fault(
                    "circular-definition",
                    format!("the {} {} is part of itself", space.noun(), tag.name()),
                ));
            }
        }
        let built = self.deeper(tag, |builder| {
            Ok(match space {
                Space::Element => {
                    builder.global_element(ElementId(builder.numbers[number]), tag)?;
                    Built::Other
                }
                Space::Attribute => Built::Attribute(builder.global_attribute(tag)?),
                Space::Group => Built::Group(builder.model_group(tag.first_child())?),
                Space::AttributeGroup => Built::AttributeGroup(Arc::new(builder.attribute_group(tag)?)),
                Space::Type | Space::Notation => builder.notation(tag),
            })
        })?;
        self.built[number] = Stage::Done(built.clone());
        Ok(built)
    }

    fn notation(&mut self, tag: Tag) -> Built {
        if tag.get("public").or(tag.get("system")).is_none() {
            self.checker.breach(
                tag.at(),
                "n-props-correct",
                "<notation> needs the attribute public or system",
            );
        }
        Built::Other
    }

    fn deeper<T>(&mut self, tag: Tag, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        let built = if self.depth > limits::NESTING { Err(too_deep(tag)) } else { build(self) };
        self.depth -= 1;
        built
    }
}

fn too_deep(tag: Tag) -> Error {
    Error::limit(format!("definitions lie within one another over {} deep", limits::NESTING))
        .at(tag.location())
}
