//! The top-level definitions of all a schema's documents, by name, with `redefine` applied.

use std::collections::hash_map::Entry;

use dtdsim_core::Result;
use dtdsim_datatypes::Datatype;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Remarks, Sources, Tag};
use crate::xsd::names::{Names, Symbol, XSD};

/// A kind of definition. Each kind has names of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Type,
    Element,
    Attribute,
    Group,
    AttributeGroup,
    Notation,
}

impl Space {
    fn of(tag: Tag) -> Option<Self> {
        Some(match tag.kind() {
            "simpleType" | "complexType" => Self::Type,
            "element" => Self::Element,
            "attribute" => Self::Attribute,
            "group" => Self::Group,
            "attributeGroup" => Self::AttributeGroup,
            "notation" => Self::Notation,
            _ => return None,
        })
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Type => "type",
            Self::Element => "element",
            Self::Attribute => "attribute",
            Self::Group => "group",
            Self::AttributeGroup => "attribute group",
            Self::Notation => "notation",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Definition<'d> {
    pub space: Space,
    pub name: Symbol,
    pub tag: Tag<'d>,
    /// The number of the definition that it redefines.
    pub original: Option<usize>,
}

#[derive(Default)]
pub struct Definitions<'d> {
    pub all: Vec<Definition<'d>>,
    /// The number of the definition that each name stands for in the end.
    pub current: FxHashMap<(Space, Symbol), usize>,
}

impl<'d> Definitions<'d> {
    pub fn of(sources: &'d Sources, names: &mut Names, remarks: &mut Remarks) -> Result<Self> {
        let mut definitions = Self::default();
        for tag in sources.documents.iter().flat_map(|document| Tag::root(document).children()) {
            definitions.define(tag, names, remarks)?;
        }
        // A document is read after the one that redefines it, and its own redefinitions come first.
        for document in sources.documents.iter().rev() {
            for (child, redefine) in Tag::root(document).children().enumerate() {
                if redefine.kind() == "redefine" {
                    let part = document.parts.iter().find(|part| part.0 == child).map(|part| part.1);
                    let redefined = with_parts(sources, part);
                    if redefined.contains(&document.number) && redefine.children().next().is_some() {
                        remarks.breach(
                            redefine.location(),
                            "src-redefine",
                            "this file is part of what it redefines",
                        );
                    }
                    redefine.children().try_for_each(|tag| definitions.redefine(tag, &redefined, names))?;
                }
            }
        }
        Ok(definitions)
    }

    fn describe(&self, tag: Tag<'d>, names: &mut Names) -> Option<Definition<'d>> {
        let space = Space::of(tag)?;
        let (name, tag) =
            (names.add(&tag.document.target, tag.name()), Tag { definition: self.all.len(), ..tag });
        Some(Definition { space, name, tag, original: None })
    }

    fn define(&mut self, tag: Tag<'d>, names: &mut Names, remarks: &mut Remarks) -> Result<()> {
        let Some(definition @ Definition { space, name, .. }) = self.describe(tag, names) else {
            return Ok(());
        };
        // The schema for schemas describes the built-in types too.
        let is_built_in = || tag.name() == "anyType" || Datatype::built_in(tag.name()).is_some();
        if space == Space::Type && tag.document.target.as_str() == XSD && is_built_in() {
            return Ok(());
        }
        match self.current.entry((space, name)) {
            Entry::Vacant(vacant) => {
                vacant.insert(self.all.len());
                self.all.push(definition);
            }
            Entry::Occupied(first) => {
                let first = self.all[*first.get()].tag;
                let cause =
                    format!("the {} {} is already defined at {}", space.noun(), tag.name(), first.location());
                // Families often ship two copies of a schema that they import, and mean the first.
                if first.document.number == tag.document.number {
                    return Err(tag.fault("sch-props-correct", cause));
                }
                remarks.breach(tag.location(), "sch-props-correct", cause);
            }
        }
        Ok(())
    }

    fn redefine(&mut self, tag: Tag<'d>, redefined: &FxHashSet<u32>, names: &mut Names) -> Result<()> {
        let Some(definition @ Definition { space, name, .. }) = self.describe(tag, names) else {
            return Ok(());
        };
        let original = self.current.insert((space, name), self.all.len());
        let is_there =
            |original: Tag| redefined.contains(&original.document.number) && original.kind() == tag.kind();
        if !original.is_some_and(|original| is_there(self.all[original].tag)) {
            let cause = format!("the redefined schema has no <{}> {} to redefine", tag.kind(), tag.name());
            return Err(tag.fault("src-redefine", cause));
        }
        self.all.push(Definition { original, ..definition });
        Ok(())
    }
}

/// A document, and all that it includes or redefines.
fn with_parts(sources: &Sources, document: Option<u32>) -> FxHashSet<u32> {
    let (mut found, mut pending) = (FxHashSet::default(), Vec::from_iter(document));
    while let Some(next) = pending.pop() {
        if found.insert(next) {
            pending.extend(sources.documents[next as usize].parts.iter().map(|part| part.1));
        }
    }
    found
}
