//! Document type definitions.

mod attribute_value;
mod declaration;
mod input;
mod library;
mod parser;

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

pub(crate) use attribute_value::AttributeValues;
pub use library::DtdLibrary;
pub(super) use parser::find_part;

use super::{Content, Declarations};
use crate::Label;
use crate::resource::{ExternalId, Resource};
use crate::syntax::QualifiedName;

/// A document's DTD, as far as it could be read.
#[derive(Debug, Default)]
pub struct Dtd {
    doctype: Option<Doctype>,
    /// The internal subset, whose declarations come first, and then the external one.
    subsets: Vec<Arc<Subset>>,
    declarations: Arc<Declarations>,
    lacks_external_subset: bool,
}

/// What a DOCTYPE says before its internal subset.
#[derive(Clone, Debug)]
pub struct Doctype {
    /// The name of the root element.
    pub root: Label,
    /// The external subset.
    pub id: Option<ExternalId>,
}

/// The declarations of an internal subset or of an external one, with all of its modules.
#[derive(Debug, Default)]
struct Subset {
    elements: Vec<(Label, Arc<Content>)>,
    declarations: OnceLock<Arc<Declarations>>,

    attributes: FxHashMap<Label, Vec<AttributeDeclaration>>,
    /// Each element's default namespace declarations, as prefix and URI.
    bindings: FxHashMap<Label, Vec<(Label, Label)>>,
    entities: FxHashMap<Box<str>, Entity>,
    parameters: FxHashMap<Box<str>, Arc<Entity>>,
    lacks_module: bool,
}

/// A general or parameter entity.
#[derive(Debug)]
pub(crate) struct Entity {
    pub value: EntityValue,
    /// Whether it is declared outside the document itself, which `standalone="yes"` forbids relying on.
    pub is_declared_outside: bool,
}

#[derive(Debug)]
pub(crate) enum EntityValue {
    Internal(Arc<str>),
    /// `base` is the file that declares it.
    External {
        id: ExternalId,
        base: Resource,
    },
    Unparsed,
}

/// One attribute of an ATTLIST.
#[derive(Debug)]
pub(crate) struct AttributeDeclaration {
    pub name: QualifiedName,
    pub kind: AttributeKind,
    pub default: Option<Box<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AttributeKind {
    Text,
    Id,
    /// Any other type: like an ID, its white space is collapsed.
    Tokens,
}

impl Dtd {
    /// The document's DOCTYPE, if it has one.
    pub fn doctype(&self) -> Option<&Doctype> {
        self.doctype.as_ref()
    }

    /// The element declarations.
    pub fn declarations(&self) -> &Arc<Declarations> {
        &self.declarations
    }

    /// Whether the DOCTYPE names a file that was not found.
    pub fn lacks_external_subset(&self) -> bool {
        self.lacks_external_subset
    }

    /// Whether every file of it was read.
    pub fn is_whole(&self) -> bool {
        !self.lacks_external_subset && !self.subsets.iter().any(|subset| subset.lacks_module)
    }

    pub(crate) fn entity(&self, name: &str) -> Option<&Entity> {
        self.subsets.iter().find_map(|subset| subset.entities.get(name))
    }

    /// The attributes declared for `element`. Of two with one name, the first holds.
    pub(crate) fn attributes(&self, element: Label) -> impl Iterator<Item = &AttributeDeclaration> {
        self.subsets.iter().filter_map(move |subset| subset.attributes.get(&element)).flatten()
    }

    pub(crate) fn attribute(&self, element: Label, name: Label) -> Option<&AttributeDeclaration> {
        self.attributes(element).find(|declared| declared.name.qualified == name)
    }

    /// The prefixes that `element` binds by default. Of two bindings of one prefix, the last holds.
    pub(crate) fn bindings(&self, element: Label) -> impl Iterator<Item = &[(Label, Label)]> {
        self.subsets.iter().rev().filter_map(move |subset| subset.bindings.get(&element)).map(Vec::as_slice)
    }
}

impl Subset {
    fn declarations(&self) -> Arc<Declarations> {
        self.declarations.get_or_init(|| Arc::new(Declarations::new(self.elements.iter().cloned()))).clone()
    }
}
