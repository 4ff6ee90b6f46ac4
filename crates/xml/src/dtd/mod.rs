//! Document type definitions.

mod attribute_list;
mod attribute_value;
mod content;
mod declaration;
mod files;
mod first;
mod input;
mod library;
mod parser;

use std::sync::{Arc, OnceLock};

use dtdsim_core::Label;
use dtdsim_core::syntax::QualifiedName;
use dtdsim_files::{ExternalId, Resource};
use rustc_hash::FxHashMap;

use attribute_list::{AttributeDeclaration, AttributeList};

pub(crate) use attribute_list::AttributeKind;
pub(crate) use attribute_value::{AttributeValues, Dialect};
pub use content::{Content, Declarations, Particle};
pub use files::find_part;
pub use library::{DtdLibrary, DtdPolicy};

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
    attributes: FxHashMap<Label, AttributeList>,
    /// Each element's default namespace declarations, as prefix and URI.
    bindings: FxHashMap<Label, Vec<(Label, Label)>>,
    entities: FxHashMap<Arc<str>, Entity>,
    parameters: FxHashMap<Arc<str>, Arc<Parameter>>,
    lacks_module: bool,
    /// Whether a note on an undeclared parameter entity points at it.
    has_undeclared: bool,
}

/// A parameter entity.
#[derive(Debug)]
struct Parameter {
    name: Arc<str>,
    value: EntityValue,
}

/// A general entity.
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

    /// The declaration that holds for this attribute of `element`.
    pub(crate) fn attribute(&self, element: &Label, name: &Label) -> Option<&AttributeDeclaration> {
        self.subsets.iter().find_map(|subset| subset.attribute(element, name))
    }

    /// The attributes that `element` has by default, and their values.
    pub(crate) fn defaults(&self, element: &Label) -> impl Iterator<Item = (&QualifiedName, &str)> {
        self.subsets.iter().enumerate().flat_map(move |(index, subset)| {
            let holds = move |name| {
                self.subsets[..index].iter().all(|earlier| earlier.attribute(element, name).is_none())
            };
            let defaults = subset.attributes.get(element).map_or(&[][..], AttributeList::defaults).iter();
            defaults
                .filter(move |declared| holds(&declared.name.qualified))
                .filter_map(|declared| Some((&declared.name, declared.default.as_deref()?)))
        })
    }

    /// The prefixes that `element` binds by default. Of two bindings of one prefix, the last holds.
    pub(crate) fn bindings(&self, element: &Label) -> impl Iterator<Item = &[(Label, Label)]> {
        self.subsets.iter().rev().filter_map(move |subset| subset.bindings.get(element)).map(Vec::as_slice)
    }
}

impl Subset {
    fn attribute(&self, element: &Label, name: &Label) -> Option<&AttributeDeclaration> {
        self.attributes.get(element)?.find(name)
    }

    fn declarations(&self) -> Arc<Declarations> {
        self.declarations.get_or_init(|| Arc::new(Declarations::new(self.elements.iter().cloned()))).clone()
    }
}
