//! What the names in a schema refer to, also within a `redefine` (part 1, sections 3.15.3 and 4.2.2).

use dtdsim_core::prose::nearest_hint;
use dtdsim_core::{Error, Label, Result};

use super::{Builder, Built};
use crate::xsd::components::TypeId;
use crate::xsd::names::{Symbol, XSD};
use crate::xsd::rules::Redefinition;
use crate::xsd::source::{Space, Tag, version};

impl Builder<'_, '_> {
    /// The name that `written` stands for at `tag`.
    pub(super) fn name(&mut self, tag: Tag, written: &str) -> Result<Symbol> {
        let name = tag.resolve(written, &mut self.schema.names)?;
        let uri = self.schema.names.uri_of(name);
        if !tag.sees(uri) {
            let cause = format!("{written} is in the namespace \"{uri}\", which this file does not import");
            self.checker.breach(tag.at(), "src-resolve", cause);
        }
        Ok(name)
    }

    /// The number of the definition of `name`, to which `tag` refers.
    pub(super) fn definition(&self, space: Space, name: Symbol, tag: Tag) -> Result<usize> {
        let number =
            *self.definitions.current.get(&(space, name)).ok_or_else(|| self.undefined(space, name, tag))?;
        // What a redefinition is made from has the name that it has itself.
        let within = self.definitions.all[tag.definition];
        let is_made_from = matches!(tag.kind(), "restriction" | "extension" | "group" | "attributeGroup");
        let is_own =
            is_made_from && (within.space, within.name) == (space, name) && is_own_part(within.tag, tag);
        Ok(within.original.filter(|_| is_own).unwrap_or(number))
    }

    /// What the `ref` of `tag` names, built.
    pub(super) fn referred(&mut self, space: Space, tag: Tag) -> Result<Built> {
        let name = self.name(tag, tag.get("ref").unwrap_or_default())?;
        self.built(self.definition(space, name, tag)?, tag)
    }

    /// The type that `written` names at `tag`, which may not be built yet.
    pub(super) fn named_type(&mut self, tag: Tag, written: &str) -> Result<TypeId> {
        let name = self.name(tag, written)?;
        match self.schema.global_types.get(&name) {
            Some(&id) if self.type_stages[id.0 as usize].0.is_none() => Ok(id),
            _ => Ok(TypeId(self.numbers[self.definition(Space::Type, name, tag)?])),
        }
    }

    #[cold]
    fn undefined(&self, space: Space, name: Symbol, tag: Tag) -> Error {
        let names = &self.schema.names;
        let (uri, local): (&Label, _) = (names.uri_of(name), names.local(name).as_str());
        if space == Space::Type && uri.as_str() == XSD && version::is_new_type(local) {
            return tag.fault(version::RULE, format!("the type {local} {}", version::UNSUPPORTED));
        }
        let reason = match self.checker.sources.missing.iter().find(|(namespace, _)| namespace == uri) {
            Some((_, error)) => format!(": {error}; supply it with --catalog FILE or another --schema FILE"),
            None => {
                let defined =
                    self.definitions.all.iter().filter(|other| other.space == space).map(|other| other.name);
                let built_in = self.schema.global_types.keys().copied().filter(|_| space == Space::Type);
                let mut known: Vec<_> = defined.chain(built_in).collect();
                known.sort_unstable();
                match known.iter().find(|&&other| names.local(other).as_str() == local) {
                    Some(&namesake) => format!("; there is {}", names.expanded(namesake)),
                    None => nearest_hint(local, known.iter().map(|&other| names.local(other).as_str())),
                }
            }
        };
        tag.fault(
            "src-resolve",
            format!("the {} {} is not defined{reason}", space.noun(), names.expanded(name)),
        )
    }

    /// A redefined type must come from the original. A group must hold it once, or else restrict it.
    pub(super) fn check_redefinition(&mut self, number: usize) -> Result<()> {
        let definition = self.definitions.all[number];
        let (tag, original) = (definition.tag, definition.original.unwrap_or(number));
        if definition.space == Space::Type {
            if self.schema[TypeId(self.numbers[number])].base != TypeId(self.numbers[original]) {
                self.checker.breach(
                    tag.at(),
                    "src-redefine",
                    "a redefined type must have itself as its base",
                );
            }
            return Ok(());
        }
        let mut own_references = Vec::new();
        for part in own_parts(tag).filter(|part| part.kind() == tag.kind()) {
            if part.resolve(part.get("ref").unwrap_or_default(), &mut self.schema.names)? == definition.name {
                own_references.push(part.occurs()?);
            }
        }
        match (own_references.as_slice(), self.built(number, tag)?, self.built(original, tag)?) {
            ([], Built::Group(new), Built::Group(old)) => {
                self.redefinitions.push(Redefinition::Group(tag.at(), new, old))
            }
            ([], Built::AttributeGroup(new), Built::AttributeGroup(old)) => {
                self.redefinitions.push(Redefinition::Attributes(tag.at(), new, old));
            }
            ([(1, 1)], ..) => {}
            _ => self.checker.breach(
                tag.at(),
                "src-redefine",
                "a redefined group may hold itself only exactly once",
            ),
        }
        Ok(())
    }
}

/// What stands within `definition`, but not within a declaration there.
fn own_parts(definition: Tag) -> impl Iterator<Item = Tag> {
    let mut pending: Vec<_> = definition.children().collect();
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(next.children().filter(|_| !matches!(next.kind(), "element" | "attribute")));
        Some(next)
    })
}

fn is_own_part(definition: Tag, tag: Tag) -> bool {
    own_parts(definition).any(|part| std::ptr::eq(part.node, tag.node))
}
