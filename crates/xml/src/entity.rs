//! References in content and in attribute values.

use dtdsim_core::syntax::{self, Reference};
use dtdsim_core::{Error, ErrorKind, Reason, Result};
use dtdsim_files::{ExternalId, Resource};

use super::Nested;
use super::content::{Document, Parsed};
use super::event::{Aside, UNEXPANDED};
use super::place::{Passage, Place};
use crate::dtd::{AttributeValues, Dialect, Dtd, Entity, EntityValue};

impl Document<'_, '_> {
    pub fn reference(&mut self, place: Place) -> Parsed {
        let rest = place.rest();
        if self.open.is_empty() {
            return Err(self.outside_root("a reference"));
        }
        let (reference, len) = match syntax::reference_in(rest, self.is_version_1_1) {
            Ok(found) => found,
            Err(_) if !place.passage.is_last && !rest.contains(['<', ' ']) => return Ok(None),
            Err(fault) => return Err(fault),
        };
        match reference {
            Reference::Character(c) | Reference::Predefined(c) => {
                self.aside(Aside::CharacterReference, place);
                self.exact_text(c.encode_utf8(&mut [0; 4]), place);
            }
            Reference::Entity(name) => {
                let dtd = self.dtd.clone();
                match declared(&dtd, name, self.is_standalone)?.filter(|entity| !self.does_without(entity)) {
                    Some(entity) => {
                        self.aside(Aside::Entity(name), place);
                        self.expand(name, entity, place)?;
                    }
                    None => {
                        self.note_undeclared(name);
                        self.aside(Aside::UndeclaredEntity(name), place);
                        self.exact_text(&rest[..len], place);
                    }
                }
            }
        }
        Ok(Some(len))
    }

    pub fn attribute_value(&mut self, written: &str) -> Result<String> {
        let mut undeclared = None;
        let entity = |name: &str| {
            let found = declared(&self.dtd, name, self.is_standalone)?;
            if found.is_none() {
                undeclared.get_or_insert_with(|| name.to_owned());
            }
            Ok(found)
        };
        let mark = if self.wants_file_alone { UNEXPANDED } else { '&' };
        let value = AttributeValues { entity, budget: &mut self.parser.budget }
            .normalise_as(written, Dialect { mark, is_version_1_1: self.is_version_1_1 })?;
        if let Some(name) = undeclared {
            self.note_undeclared(&name);
        }
        Ok(value)
    }

    fn does_without(&self, entity: &Entity) -> bool {
        let EntityValue::External { id, base } = &entity.value else { return false };
        self.wants_file_alone && self.parser.resolver.resolve(id, base).is_err()
    }

    fn note_undeclared(&mut self, name: &str) {
        if !self.wants_file_alone && !std::mem::replace(&mut self.has_noted_undeclared, true) {
            let note = format!(
                "undeclared entities, such as &{name}; in {}, count as text, since their DTD was not fully read",
                self.file.path().display()
            );
            self.parser.resolver.diagnostics().note_on("undeclared entities", note);
        }
    }

    fn expand(&mut self, name: &str, entity: &Entity, place: Place) -> Result<()> {
        let nested = Nested::Entity(std::ptr::from_ref(entity) as usize);
        let nesting = self.parser.enter(nested, || format!("the entity &{name}; contains itself"))?;
        let floor = std::mem::replace(&mut self.floor, self.open.len());
        match &entity.value {
            EntityValue::Internal(text) => {
                self.internal_entity(text, place).map_err(|error| match error.location() {
                    Some(_) => error,
                    None if error.kind() == ErrorKind::Limit => error,
                    None => error.reworded(|cause| format!("{cause}, in &{name};")),
                })?
            }
            EntityValue::External { id, base } => {
                let floor = self.floor;
                if let Err(error) = self.external_entity(name, id, base, place) {
                    self.parser.survive(error.at(place.location()))?;
                    self.floor = floor;
                    self.close_down_to_floor()?;
                }
            }
            EntityValue::Unparsed => {
                return Err(Error::malformed(format!(
                    "&{name}; is an unparsed entity, which content may not use"
                )));
            }
        }
        self.floor = floor;
        self.parser.nesting.truncate(nesting);
        Ok(())
    }

    fn internal_entity(&mut self, text: &str, place: Place) -> Result<()> {
        self.parser.budget.spend(text.len())?;
        let mut tape = self.parser.spare_tapes.pop().unwrap_or_default();
        tape.clear();
        self.content(&Passage::new(text, true, None, Some(place)), &mut tape, 0)
            .map_err(|fault| fault.error)?;
        self.parser.spare_tapes.push(tape);
        let in_entity = |cause: &str| cause.replacen("the file", "the entity", 1);
        self.check_closed().map_err(|reason| Error::from(reason).reworded(in_entity))
    }

    fn external_entity(&mut self, name: &str, id: &ExternalId, base: &Resource, place: Place) -> Result<()> {
        let resolver = self.parser.resolver;
        let file = match resolver.resolve(id, base) {
            Ok(file) => file,
            Err(error) if error.location().is_some() => return Err(error),
            Err(_) if self.handler.ignores_content() => return Ok(()),
            Err(error) => {
                return Err(error.reworded(|cause| format!("the entity &{name}; cannot be read: {cause}")));
            }
        };
        let (is_new, stream) = (self.parser.pull_in(&file)?, resolver.open(&file)?);
        let outer = (self.entity_file.replace(file.clone()), std::mem::take(&mut self.inclusions.bases));
        let result = self.read_file(&file, stream, Some(place), is_new);
        (self.entity_file, self.inclusions.bases) = outer;
        result
    }
}

/// The entity `name`, or `None` if a part of the DTD that was not read may declare it.
fn declared<'d>(dtd: &'d Dtd, name: &str, is_standalone: bool) -> Result<Option<&'d Entity>> {
    match dtd.entity(name) {
        Some(entity) if is_standalone && entity.is_declared_outside => Err(Error::malformed(format!(
            "the entity &{name}; is declared outside a document that says standalone=\"yes\""
        ))),
        None if is_standalone || dtd.is_whole() => Err(Reason::UndeclaredEntity(name.into()).into()),
        found => Ok(found),
    }
}
