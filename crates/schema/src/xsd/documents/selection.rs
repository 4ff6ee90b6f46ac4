//! Finding the elements that identity constraints select, and the values of their fields.
//!
//! A schema may put a thousand constraints on its root. So paths are filed under their last name, and are
//! matched from there backwards against the open elements: an element that no path ends in costs nothing.

use std::sync::Arc;

use dtdsim_datatypes::{Datatype, Prefixes, Value};
use dtdsim_xml::Element;
use smallvec::SmallVec;

use super::InScope;
use super::attributes::Ruling;
use super::keys::Keys;
use crate::Report;
use crate::xsd::components::{self, Components, ConstraintKind, Type};
use crate::xsd::names::Symbol;
use crate::xsd::xpath::{Path, Test};

/// What a field's path leads to.
#[derive(Clone, Default)]
pub(super) enum Found {
    #[default]
    Nothing,
    /// A value, and how it is written.
    Value(Arc<(Value, Box<str>)>),
    /// What is no value of its type, and has been reported as such.
    Invalid,
    Nil,
    /// An element that holds no value.
    Complex,
    /// An element that is open, at this depth.
    Awaited(usize),
    Several,
    /// An element that may be nil, which a key does not allow.
    Nillable,
}

impl Found {
    pub fn of(datatype: &Datatype, text: &str, prefixes: &dyn Prefixes) -> Self {
        datatype
            .value(text, prefixes)
            .map_or(Self::Invalid, |value| Self::Value(Arc::new((value, text.into()))))
    }

    fn add(&mut self, other: Self) {
        *self = if let Self::Nothing = self { other } else { Self::Several };
    }
}

/// An open element that a constraint selects.
pub(super) struct Target {
    pub constraint: usize,
    /// Which of the constraint's open scopes selects it.
    pub scope: usize,
    pub line: u64,
    pub fields: SmallVec<[Found; 3]>,
    depth: usize,
}

pub(super) struct Selection {
    /// The constraints that have a path that ends in each name, and those with one that ends otherwise.
    by_name: Vec<Vec<usize>>,
    by_no_name: Vec<usize>,
    /// How far below a target its fields can lie.
    reach: usize,
    /// The names of the open elements, from the outermost that has a constraint.
    open: Vec<Symbol>,
    targets: Vec<Target>,
    /// The depths of the open elements whose value is a field.
    awaited: Vec<usize>,
    keys: Keys,
}

impl Selection {
    pub fn new(schema: &Components) -> Self {
        let (mut by_name, mut by_no_name) = (vec![Vec::new(); schema.names.count()], Vec::new());
        for (number, constraint) in schema.constraints.iter().enumerate() {
            let last_name =
                |path: &Path| if let Some(&Test::Name(name)) = path.steps.last() { Some(name) } else { None };
            match constraint.selector.iter().map(last_name).collect::<Option<Vec<_>>>() {
                Some(names) => names.iter().for_each(|name| by_name[name.index()].push(number)),
                None => by_no_name.push(number),
            }
        }
        by_name.iter_mut().for_each(Vec::dedup);
        let paths =
            schema.constraints.iter().flat_map(|constraint| &constraint.fields).flat_map(|(_, paths)| paths);
        let reach =
            paths.map(|path| if path.is_anywhere { usize::MAX } else { path.steps.len() }).max().unwrap_or(0);
        let (open, targets, awaited) = Default::default();
        Self { by_name, by_no_name, reach, open, targets, awaited, keys: Keys::new(schema) }
    }

    pub fn clear(&mut self) {
        self.open.clear();
        self.targets.clear();
        self.awaited.clear();
        self.keys.clear();
    }

    /// Whether the value of the innermost element is a field.
    #[inline]
    pub fn wants_value(&self) -> bool {
        self.awaited.last() == Some(&self.open.len())
    }

    #[inline]
    pub fn start(
        &mut self,
        schema: &Components,
        name: Symbol,
        declaration: Option<&components::Element>,
        own: &Type,
        element: &Element,
    ) {
        let constraints = declaration.map_or(0..0, |declaration| declaration.constraints.clone());
        if !self.open.is_empty() || !constraints.is_empty() {
            self.open.push(name);
            self.keys.start(constraints, self.open.len());
            self.select(schema, name, element);
            if self.targets.last().is_some_and(|target| self.open.len() - target.depth <= self.reach) {
                self.fill_fields(schema, declaration.is_some_and(|own| own.is_nillable), own, element);
            }
        }
    }

    #[inline(never)]
    fn select(&mut self, schema: &Components, name: Symbol, element: &Element) {
        for &number in self.by_name[name.index()].iter().chain(&self.by_no_name) {
            let constraint = &schema.constraints[number];
            for (scope, depth) in self.keys.scope_depths(number).enumerate() {
                if constraint.selector.iter().any(|path| path.leads_to(&self.open[depth..], &schema.names)) {
                    let fields = SmallVec::from_elem(Found::Nothing, constraint.fields.len());
                    self.targets.push(Target {
                        constraint: number,
                        scope,
                        line: element.line(),
                        fields,
                        depth: self.open.len(),
                    });
                }
            }
        }
    }

    /// Gives the innermost element and its attributes to the fields that lead to them.
    #[inline(never)]
    fn fill_fields(&mut self, schema: &Components, is_nillable: bool, own: &Type, element: &Element) {
        let (depth, mut attributes) = (self.open.len(), None);
        for target in self.targets.iter_mut().rev().take_while(|target| depth - target.depth <= self.reach) {
            let (constraint, below) = (&schema.constraints[target.constraint], &self.open[target.depth..]);
            for ((_, paths), field) in constraint.fields.iter().zip(&mut target.fields) {
                let here = || paths.iter().filter(|path| path.leads_to(below, &schema.names));
                if here().any(|path| path.attribute.is_none()) {
                    let is_barred = is_nillable && constraint.kind == ConstraintKind::Key;
                    field.add(if is_barred { Found::Nillable } else { Found::Awaited(depth) });
                    self.awaited.extend((self.awaited.last() != Some(&depth)).then_some(depth));
                }
                let tests: SmallVec<[Test; 2]> = here().filter_map(|path| path.attribute).collect();
                if !tests.is_empty() {
                    for (name, found) in
                        attributes.get_or_insert_with(|| attribute_values(schema, own, element)).iter()
                    {
                        if tests.iter().any(|test| test.passes(*name, &schema.names)) {
                            field.add(found.clone());
                        }
                    }
                }
            }
        }
    }

    /// The innermost element ends, and `found` is its value.
    #[inline]
    pub fn end(&mut self, schema: &Components, found: &Found, report: &mut Report) {
        if self.open.pop().is_some() {
            self.close(schema, self.open.len() + 1, found, report);
        }
    }

    #[inline(never)]
    fn close(&mut self, schema: &Components, depth: usize, found: &Found, report: &mut Report) {
        if self.awaited.pop_if(|awaited| *awaited == depth).is_some() {
            let near = self.targets.iter_mut().rev().take_while(|target| depth - target.depth <= self.reach);
            let fields = near.flat_map(|target| &mut target.fields);
            fields
                .filter(|field| matches!(field, Found::Awaited(at) if *at == depth))
                .for_each(|field| *field = found.clone());
        }
        while let Some(target) = self.targets.pop_if(|target| target.depth == depth) {
            self.keys.add(schema, target, report);
        }
        self.keys.end(schema, depth, report);
    }
}

/// The attributes of `element` that have a type, with the defaults of its type `own`.
fn attribute_values(schema: &Components, own: &Type, element: &Element) -> SmallVec<[(Symbol, Found); 6]> {
    let mut values = SmallVec::<[_; 6]>::new();
    for written in element.attributes() {
        let name = schema.names.find(&written.name.namespace, &written.name.local);
        let simple = match Ruling::of(name, &own.attributes, schema) {
            Ruling::Own(number) => &own.attributes.declared[number].simple,
            Ruling::Global(global) => &global.simple,
            _ => continue,
        };
        values.push((name, Found::of(&simple.datatype, &written.value, &InScope(element))));
    }
    for declared in &own.attributes.declared {
        if let Some(preset) =
            declared.preset.as_ref().filter(|_| values.iter().all(|(name, _)| *name != declared.name))
        {
            values
                .push((declared.name, Found::of(&declared.simple.datatype, &preset.text, &preset.bindings)));
        }
    }
    values
}
