//! Attribute values, normalised as section 3.3.3 of XML 1.0 says.

use dtdsim_core::limits::{self, ExpansionBudget};
use dtdsim_core::syntax::{self, Reference};
use dtdsim_core::{Error, Result};

use super::{Entity, EntityValue};

/// Expands attribute values. `entity` gives an entity by name, or `None` if its reference is to stay as text.
pub struct AttributeValues<'b, F> {
    pub entity: F,
    pub budget: &'b mut ExpansionBudget,
}

/// What differs from one reading to another.
#[derive(Clone, Copy)]
pub struct Dialect {
    /// Stands for the `&` of each reference that stays as text.
    pub mark: char,
    pub is_version_1_1: bool,
}

impl<'e, F: FnMut(&str) -> Result<Option<&'e Entity>>> AttributeValues<'_, F> {
    /// The value that `written`, the text between the quotes, stands for.
    pub fn normalise(self, written: &str) -> Result<String> {
        self.normalise_as(written, Dialect { mark: '&', is_version_1_1: false })
    }

    /// The same in a document's own `dialect`.
    pub fn normalise_as(mut self, written: &str, dialect: Dialect) -> Result<String> {
        let mut value = String::with_capacity(written.len());
        self.append(written, dialect, &mut value, &mut Vec::new())?;
        Ok(value)
    }

    fn append<'t>(
        &mut self,
        mut text: &'t str,
        dialect: Dialect,
        value: &mut String,
        open: &mut Vec<&'t str>,
    ) -> Result<()>
    where
        'e: 't,
    {
        while let Some(at) = text.find(['&', '<', '\t', '\n', '\r']) {
            value.push_str(&text[..at]);
            text = &text[at..];
            let len = match text.as_bytes()[0] {
                b'<' => return Err(Error::malformed("< may not stand in an attribute value; write &lt;")),
                b'&' => {
                    let (reference, len) =
                        syntax::reference_in(text, dialect.is_version_1_1).map_err(|fault| fault.error)?;
                    match reference {
                        Reference::Character(c) | Reference::Predefined(c) => value.push(c),
                        Reference::Entity(name) => self.append_entity(name, dialect, value, open)?,
                    }
                    len
                }
                _ => {
                    value.push(' ');
                    if text.starts_with("\r\n") { 2 } else { 1 }
                }
            };
            text = &text[len..];
        }
        value.push_str(text);
        Ok(())
    }

    fn append_entity<'t>(
        &mut self,
        name: &'t str,
        dialect: Dialect,
        value: &mut String,
        open: &mut Vec<&'t str>,
    ) -> Result<()>
    where
        'e: 't,
    {
        match (self.entity)(name)?.map(|entity| &entity.value) {
            None => *value += &format!("{}{name};", dialect.mark),
            Some(EntityValue::Internal(_)) if open.contains(&name) => {
                return Err(Error::malformed(format!("the entity &{name}; contains itself")));
            }
            Some(EntityValue::Internal(text)) => {
                limits::check_entity_nesting(open.len())?;
                self.budget.spend(text.len())?;
                open.push(name);
                self.append(text, dialect, value, open)?;
                open.pop();
            }
            Some(_) => {
                return Err(Error::malformed(format!(
                    "&{name}; is external, so no attribute value may use it"
                )));
            }
        }
        Ok(())
    }
}
