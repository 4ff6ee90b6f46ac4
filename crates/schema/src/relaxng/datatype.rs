//! Datatype libraries: RELAX NG's own, that of DTD compatibility, and XML Schema's.

use std::fmt;
use std::sync::Arc;

use dtdsim_datatypes::{Facet, Misuse, Prefixes, Restriction, Role, Value};

pub(super) const XSD_LIBRARY: &str = "http://www.w3.org/2001/XMLSchema-datatypes";
const COMPATIBILITY_LIBRARY: &str = "http://relaxng.org/ns/compatibility/datatypes/1.0";

/// What the meaning of a string may depend on, where it stands. `()` is a place with nothing declared.
pub trait Context: Prefixes {
    /// Whether the document's DTD declares `name` as an unparsed entity.
    fn has_unparsed_entity(&self, name: &str) -> bool;
}

impl Context for () {
    fn has_unparsed_entity(&self, _: &str) -> bool {
        false
    }
}

/// A type of some library, narrowed by parameters. It displays as the compact syntax writes it.
#[derive(Debug)]
pub struct Datatype {
    /// For a type that an XSD defines, its whole definition.
    name: String,
    parameters: Vec<(String, String)>,
    library: String,
    /// A type of an unknown library is taken for `token`.
    values: Arc<dtdsim_datatypes::Datatype>,
}

/// The content of a `value` pattern.
#[derive(Clone, Debug)]
pub struct Literal {
    /// As the schema has it.
    pub written: String,
    meaning: Meaning,
}

#[derive(Clone, Debug)]
enum Meaning {
    /// In a type of strings, the string with its white space as the type has it.
    Text(Box<str>),
    Value(Box<Value>),
    /// It is no value of its type.
    None,
}

impl Datatype {
    /// Whether the types of `library` are known.
    pub(super) fn knows(library: &str) -> bool {
        matches!(library, "" | XSD_LIBRARY | COMPATIBILITY_LIBRARY)
    }

    /// The type `name` of `library`, and the rules that its parameters break without making it unusable.
    pub(super) fn new(
        library: &str,
        name: &str,
        parameters: &[(String, String)],
    ) -> Result<(Self, Vec<Misuse>), String> {
        let is_in_library = match library {
            "" => matches!(name, "string" | "token"),
            COMPATIBILITY_LIBRARY => matches!(name, "ID" | "IDREF" | "IDREFS"),
            _ => name != "anySimpleType",
        };
        let built_in = match Self::knows(library) {
            true => dtdsim_datatypes::Datatype::built_in(name).filter(|_| is_in_library),
            false => dtdsim_datatypes::Datatype::built_in("token"),
        };
        let values = built_in.ok_or_else(|| match library {
            "" => format!("no type '{name}' is built in: is a datatypeLibrary missing?"),
            _ => format!("no type '{name}' is in its library"),
        })?;
        let mut datatype =
            Self { name: name.into(), parameters: Vec::new(), library: library.into(), values };
        let mut breaches = Vec::new();
        if library == XSD_LIBRARY {
            for (parameter, value) in parameters {
                breaches.extend(datatype.narrow(parameter, value).map_err(|cause| {
                    format!("the type '{name}' cannot have the parameter {parameter} = \"{value}\": {cause}")
                })?);
            }
        } else if Self::knows(library) && !parameters.is_empty() {
            return Err(format!("the type '{name}' takes parameters only from XML Schema's library"));
        }
        Ok((datatype, breaches))
    }

    /// Each parameter is a restriction of its own, so a value must match every `pattern`.
    fn narrow(&mut self, parameter: &str, value: &str) -> Result<Vec<Misuse>, String> {
        let facet =
            Facet::named(parameter).filter(|facet| !matches!(facet, Facet::Enumeration | Facet::WhiteSpace));
        let mut restriction = Restriction::of(self.values.clone());
        restriction
            .add(facet.ok_or("RELAX NG has no such parameter")?, value, &())
            .map_err(|misuse| misuse.cause)?;
        let (values, breaches) = restriction.finish().map_err(|misuse| misuse.cause)?;
        self.values = values;
        self.parameters.push((parameter.into(), value.into()));
        Ok(breaches)
    }

    /// A type of XML Schema as such.
    pub fn of_xsd(values: Arc<dtdsim_datatypes::Datatype>) -> Self {
        Self { name: values.to_string(), parameters: Vec::new(), library: XSD_LIBRARY.into(), values }
    }

    /// Its name in its library.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name and value of each parameter that narrows it.
    pub fn parameters(&self) -> &[(String, String)] {
        &self.parameters
    }

    /// The URI of its library.
    pub fn library(&self) -> &str {
        &self.library
    }

    /// Whether its values are IDs, references to them, or names of entities.
    pub fn role(&self) -> Option<Role> {
        self.values.role()
    }

    /// Whether what it allows depends on a [`Context`].
    pub fn needs_context(&self) -> bool {
        self.role() == Some(Role::Entity) || matches!(self.values.built_in_name(), "QName" | "NOTATION")
    }

    /// Whether `text` stands for a value of this type.
    #[inline]
    pub fn allows(&self, text: &str, context: &dyn Context) -> bool {
        self.values.allows(text, context) && self.has_its_entities(text, context)
    }

    fn has_its_entities(&self, text: &str, context: &dyn Context) -> bool {
        self.role() != Some(Role::Entity)
            || text.split_ascii_whitespace().all(|name| context.has_unparsed_entity(name))
    }

    /// What it allows, in words that say why `text` is not that.
    pub fn wanted_instead_of(&self, text: &str, context: &dyn Context) -> String {
        match self.values.check(text, context) {
            Err(flaw) => flaw.to_string(),
            Ok(()) if !self.has_its_entities(text, context) => "the name of an unparsed entity".into(),
            Ok(()) => format!("a value of type {}", self.values.built_in_name()),
        }
    }

    /// The value that `written` stands for in a schema that binds these `prefixes`.
    pub fn literal(&self, written: String, prefixes: &dyn Prefixes) -> Literal {
        let is_text = matches!(self.values.built_in_name(), "string" | "token" | "NMTOKEN" | "NCName");
        let meaning = match self.values.value(&written, prefixes) {
            Err(_) => Meaning::None,
            Ok(_) if is_text => Meaning::Text(self.values.normalise(&written, prefixes).into()),
            Ok(value) => Meaning::Value(value.into()),
        };
        Literal { written, meaning }
    }

    /// Whether `text` stands for the same value as `literal`.
    #[inline]
    pub fn equates(&self, literal: &Literal, text: &str, context: &dyn Context) -> bool {
        match &literal.meaning {
            // Normalising never lengthens a string.
            Meaning::Text(own) => {
                **own == *text || (own.len() <= text.len() && **own == *self.values.normalise(text, context))
            }
            Meaning::Value(own) => self.values.value(text, context).is_ok_and(|value| value == **own),
            Meaning::None => false,
        }
    }
}

impl Literal {
    /// Whether it is a value of its type.
    pub(super) fn is_valid(&self) -> bool {
        !matches!(self.meaning, Meaning::None)
    }

    /// Whether it equals only strings with the same words.
    pub(super) fn is_text(&self) -> bool {
        matches!(self.meaning, Meaning::Text(_))
    }

    /// What its spelling does not show, such as the namespace of a prefix.
    pub(super) fn hidden_meaning(&self) -> &[u8] {
        if let Meaning::Value(value) = &self.meaning { value.as_bytes() } else { &[] }
    }
}

impl fmt::Display for Datatype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.parameters.iter().try_for_each(|(parameter, value)| write!(f, " {{{parameter} = \"{value}\"}}"))
    }
}
