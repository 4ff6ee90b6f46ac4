//! What a schema is made of, once its references are resolved (part 1, section 3).

mod particles;

use std::collections::BTreeSet;
use std::ops::{BitOr, Index};
use std::sync::{Arc, OnceLock};

use dtdsim_core::Label;
use dtdsim_datatypes::Datatype;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::particles::{Compositor, Group, Particle, Term, UNBOUNDED};
use super::content::Model;
use super::names::{Bindings, Names, Symbol};
use super::source::Place;
use super::wildcard::Wildcard;
use super::xpath::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ElementId(pub u32);

impl TypeId {
    pub const ANY: Self = Self(0);
    pub const ANY_SIMPLE: Self = Self(1);
}

#[derive(Debug, Default)]
pub struct Components {
    pub names: Names,
    pub types: Vec<Type>,
    pub elements: Vec<Element>,
    pub constraints: Vec<Constraint>,
    pub global_types: FxHashMap<Symbol, TypeId>,
    pub global_elements: FxHashMap<Symbol, ElementId>,
    pub global_attributes: FxHashMap<Symbol, Attribute>,
    pub notations: FxHashSet<Symbol>,
}

impl Index<TypeId> for Components {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        &self.types[id.0 as usize]
    }
}

impl Index<ElementId> for Components {
    type Output = Element;

    #[inline]
    fn index(&self, id: ElementId) -> &Element {
        &self.elements[id.0 as usize]
    }
}

/// A set of the ways in which one type or element can stand for another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Methods(u8);

impl Methods {
    pub const NONE: Self = Self(0);
    pub const EXTENSION: Self = Self(1);
    pub const RESTRICTION: Self = Self(2);
    pub const SUBSTITUTION: Self = Self(4);
    pub const LIST: Self = Self(8);
    pub const UNION: Self = Self(16);

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Methods {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A simple or complex type.
#[derive(Debug)]
pub struct Type {
    /// Its name or, if it has none, the path of names to where it is defined.
    pub title: String,
    pub namespace: Label,
    pub at: Place,
    pub is_simple: bool,
    pub is_abstract: bool,
    /// `anyType` is its own base.
    pub base: TypeId,
    /// Extension or restriction.
    pub method: Methods,
    /// The methods by which no type may be derived from it.
    pub sealed: Methods,
    /// The methods by which a type that stands for it may not be derived.
    pub blocked: Methods,
    /// The members of a union.
    pub members: Vec<TypeId>,
    pub content: Content,
    pub attributes: Attributes,
    pub model: OnceLock<Model>,
}

#[derive(Clone, Debug, Default)]
pub struct Content {
    /// The simple type of its text. It has no children then.
    pub value: Option<Simple>,
    /// `None` where it is empty, or holds a value.
    pub particle: Option<Particle>,
    pub is_mixed: bool,
}

/// A simple type, with its datatype at hand.
#[derive(Clone, Debug)]
pub struct Simple {
    pub id: TypeId,
    pub datatype: Arc<Datatype>,
}

impl Content {
    /// Whether it can hold text that no datatype governs, and nothing else.
    pub fn may_be_plain_text(&self) -> bool {
        self.is_mixed && self.particle.as_ref().is_none_or(Particle::is_emptiable)
    }
}

#[derive(Debug)]
pub struct Element {
    pub name: Symbol,
    pub at: Place,
    pub type_id: TypeId,
    pub is_abstract: bool,
    pub is_nillable: bool,
    pub preset: Option<Preset>,
    /// The methods by which the types of its substitution group may not be derived.
    pub sealed: Methods,
    pub blocked: Methods,
    pub head: Option<ElementId>,
    /// The other elements that may stand where it does.
    pub substitutes: Vec<ElementId>,
    /// Its identity constraints, by number.
    pub constraints: std::ops::Range<usize>,
}

/// A default or fixed value.
#[derive(Clone, Debug)]
pub struct Preset {
    pub text: String,
    pub bindings: Bindings,
    pub is_fixed: bool,
}

impl Preset {
    /// Whether the two are one value of `datatype`.
    pub fn equals(&self, other: &Self, datatype: &Datatype) -> bool {
        datatype.value(&self.text, &self.bindings).ok() == datatype.value(&other.text, &other.bindings).ok()
    }
}

/// An attribute's declaration, with how a type uses it.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Symbol,
    /// Where it is declared.
    pub at: Place,
    pub simple: Simple,
    pub is_required: bool,
    pub preset: Option<Preset>,
}

#[derive(Clone, Debug, Default)]
pub struct Attributes {
    /// In the order of their symbols.
    pub declared: Vec<Attribute>,
    pub wildcard: Option<Wildcard>,
    /// The numbers of those whose absence matters: they are required, or their default refers to something.
    pub missed: Vec<usize>,
}

impl Attributes {
    #[inline]
    pub fn position(&self, name: Symbol) -> Option<usize> {
        self.declared.binary_search_by_key(&name, |attribute| attribute.name).ok()
    }

    pub fn get(&self, name: Symbol) -> Option<&Attribute> {
        self.position(name).map(|at| &self.declared[at])
    }
}

/// An identity constraint.
#[derive(Debug)]
pub struct Constraint {
    pub name: Symbol,
    pub kind: ConstraintKind,
    pub selector: Vec<Path>,
    /// Each as written, and its alternatives.
    pub fields: Vec<(String, Vec<Path>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConstraintKind {
    Unique,
    Key,
    /// It refers to the constraint with this number.
    KeyRef(usize),
}

impl Components {
    /// Whether `derived` is `base`, or comes from it or from a member of it by no `blocked` method.
    pub fn derives(&self, derived: TypeId, base: TypeId, blocked: Methods) -> bool {
        let by_steps = self.derivation(derived, base).is_some_and(|(methods, _)| !methods.meets(blocked));
        let by_member = || self[base].members.iter().any(|&member| self.derives(derived, member, blocked));
        by_steps || (!blocked.has(Methods::RESTRICTION) && by_member())
    }

    /// The methods of the steps from `base` to `derived`, and what the types above `derived` block.
    pub fn derivation(&self, mut derived: TypeId, base: TypeId) -> Option<(Methods, Methods)> {
        let (mut methods, mut blocked) = (Methods::NONE, Methods::NONE);
        while derived != base {
            if derived == TypeId::ANY {
                return None;
            }
            methods = methods | self[derived].method;
            derived = self[derived].base;
            blocked = blocked | self[derived].blocked;
        }
        Some((methods, blocked))
    }

    /// Each name with each type that it is declared with. A complex type that no element has goes with
    /// the names whose `xsi:type` can choose it.
    pub fn states(&self) -> BTreeSet<(Symbol, TypeId)> {
        let usable = || self.elements.iter().filter(|element| !element.is_abstract);
        let declared: FxHashSet<_> = usable().map(|element| element.type_id).collect();
        let is_left_over =
            |id: &TypeId| !declared.contains(id) && !self[*id].is_abstract && !self[*id].is_simple;
        let mut derived = FxHashMap::<TypeId, Vec<TypeId>>::default();
        for id in self.global_types.values().copied().filter(is_left_over) {
            let bases = std::iter::successors(Some(self[id].base), |&base| Some(self[base].base));
            bases
                .take_while(|&base| !self[base].is_simple && base != TypeId::ANY)
                .for_each(|base| derived.entry(base).or_default().push(id));
        }
        let mut states = BTreeSet::new();
        for &Element { name, type_id, blocked, .. } in usable() {
            let choices = derived.get(&type_id).into_iter().flatten().copied();
            let choices = choices.filter(|&id| self.derives(id, type_id, blocked | self[type_id].blocked));
            states.extend(choices.chain([type_id]).map(|id| (name, id)));
        }
        states
    }

    /// Whether a wildcard or `xsi:type` can bring in what another schema document would declare.
    pub fn has_open_content(&self) -> bool {
        let is_open = |own: &Type| {
            let has_any = own.content.particle.as_ref().is_some_and(Particle::has_wildcard);
            has_any || own.is_abstract || own.attributes.wildcard.is_some()
        };
        let is_loose = |element: &Element| element.type_id == TypeId::ANY || element.is_abstract;
        self.types[1..].iter().any(is_open) || self.elements.iter().any(is_loose)
    }

    /// The content model of a type, which is built when it is first needed.
    pub fn model(&self, id: TypeId) -> &Model {
        self[id].model.get_or_init(|| Model::new(self, self[id].content.particle.as_ref()))
    }

    pub fn type_ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.types.len() as u32).map(TypeId)
    }

    pub fn element_ids(&self) -> impl Iterator<Item = ElementId> + use<> {
        (0..self.elements.len() as u32).map(ElementId)
    }
}
