//! Document type definitions.

mod attribute_list;
mod attribute_value;
mod attributes;
mod breaches;
mod constraints;
mod content;
mod declaration;
mod files;
mod first;
pub mod glushkov;
mod input;
mod library;
mod parser;

use std::sync::{Arc, OnceLock};

use dtdsim_core::remark::Remark;
use dtdsim_core::syntax::QualifiedName;
use dtdsim_core::{Label, Location};
use dtdsim_files::{ExternalId, Resource};
use rustc_hash::{FxHashMap, FxHashSet};

use attributes::AttributeList;

pub use attribute_list::{has_spare_spaces, without_spare_spaces};
pub(crate) use attribute_value::{AttributeValues, Dialect};
pub use attributes::{
    AttributeDeclaration, AttributeKind, Attributes, Declared, Enumeration, Held, Presence,
};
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
    remarks: OnceLock<Vec<Remark>>,
    /// The elements that the document itself declares.
    elements_inside: OnceLock<FxHashSet<Label>>,
}

/// What a DOCTYPE says before its internal subset.
#[derive(Clone, Debug)]
pub struct Doctype {
    /// The name of the root element.
    pub root: Label,
    /// The external subset.
    pub id: Option<ExternalId>,
    /// Where it starts, in the first document that had it.
    start: Location,
}

/// Where a declaration stands.
#[derive(Debug)]
pub struct Origin {
    location: Location,
    /// Whether that is outside the document itself, which `standalone="yes"` forbids relying on.
    pub is_outside: bool,
}

/// The declarations of an internal subset or of an external one, with all of its modules.
#[derive(Debug, Default)]
struct Subset {
    elements: Vec<(Label, Arc<Content>, Origin)>,
    declarations: OnceLock<Arc<Declarations>>,
    attributes: FxHashMap<Label, AttributeList>,
    /// Each element's default namespace declarations, as prefix and URI.
    bindings: FxHashMap<Label, Vec<(Label, Label)>>,
    entities: FxHashMap<Arc<str>, Entity>,
    parameters: FxHashMap<Arc<str>, Arc<Parameter>>,
    notations: Vec<(Label, Origin)>,
    /// The notation of each unparsed entity.
    notations_used: Vec<(Label, Origin)>,
    /// What there was to say of it while it was parsed.
    remarks: Vec<Remark>,
    /// What else there is to say of an external subset, where the internal one adds only entities.
    remarks_if_alone: OnceLock<Vec<Remark>>,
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

    /// The replacement text of `name`, if it is an internal general entity.
    pub fn entity_text(&self, name: &str) -> Option<&str> {
        if let EntityValue::Internal(text) = &self.entity(name)?.value { Some(text) } else { None }
    }

    /// Whether `name` is an unparsed entity.
    pub fn has_unparsed_entity(&self, name: &str) -> bool {
        self.entity(name).is_some_and(|entity| matches!(entity.value, EntityValue::Unparsed))
    }

    /// Whether the declaration of `element` stands outside the document itself.
    pub fn declares_outside(&self, element: &Label) -> bool {
        let inside = self.elements_inside.get_or_init(|| {
            let internal = self.subsets.first().into_iter().flat_map(|subset| &subset.elements);
            internal.filter(|(.., origin)| !origin.is_outside).map(|(name, ..)| name.clone()).collect()
        });
        !inside.contains(element)
    }

    /// Whether any element has an attribute that binds `prefix`.
    pub fn declares_prefix(&self, prefix: &str) -> bool {
        let runs =
            self.subsets.iter().flat_map(|subset| subset.attributes.values()).flat_map(|list| &list.runs);
        let mut bound =
            runs.flat_map(|(run, _)| run.iter()).filter_map(|declared| declared.name.binds.as_ref());
        bound.any(|bound| bound.as_str() == prefix)
    }

    /// Whether both have their attributes from the very same subsets.
    pub fn shares_attributes_with(&self, other: &Self) -> bool {
        let [own, other] = [self, other]
            .map(|dtd| dtd.subsets.iter().filter(|subset| !subset.attributes.is_empty()).map(Arc::as_ptr));
        own.eq(other)
    }

    /// The attributes declared for the element with this qualified name.
    #[inline]
    pub fn attributes(&self, element: &Label) -> Attributes<'_> {
        Attributes { lists: std::array::from_fn(|index| self.subsets.get(index)?.attributes.get(element)) }
    }

    /// The declaration that holds for this attribute of `element`.
    pub(crate) fn attribute(&self, element: &Label, name: &Label) -> Option<&AttributeDeclaration> {
        self.attributes(element).find(name).map(|(declared, _)| declared)
    }

    /// The attributes that `element` has by default, and their values. Namespace declarations are left out.
    pub(crate) fn defaults(&self, element: &Label) -> impl Iterator<Item = (&QualifiedName, &str)> {
        let attributes = self.attributes(element).required_or_defaulted();
        attributes
            .filter(|(declared, _)| declared.name.binds.is_none())
            .filter_map(|(declared, _)| Some((&declared.name, declared.default.as_deref()?)))
    }

    /// The prefixes that `element` binds by default. Of two bindings of one prefix, the last holds.
    pub(crate) fn bindings(&self, element: &Label) -> impl Iterator<Item = &[(Label, Label)]> {
        self.subsets.iter().rev().filter_map(move |subset| subset.bindings.get(element)).map(Vec::as_slice)
    }
}

impl Subset {
    fn has_only_entities(&self) -> bool {
        self.elements.is_empty() && self.attributes.is_empty() && self.notations.is_empty()
    }

    fn contents(&self) -> impl Iterator<Item = (Label, Arc<Content>)> {
        self.elements.iter().map(|(name, content, _)| (name.clone(), content.clone()))
    }

    fn declarations(&self) -> Arc<Declarations> {
        self.declarations.get_or_init(|| Arc::new(Declarations::new(self.contents()))).clone()
    }
}
