//! The tables of `key`, `unique` and `keyref` (part 1, sections 3.11.4 and 3.11.5).

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_128;

use super::selection::{Found, Target};
use crate::xsd::components::{Components, Constraint, ConstraintKind};
use crate::{Report, Site, quoted};

/// The values of a target's fields, as a hash that is too long for two to share.
type Key = u128;

/// One constraint on one open element.
#[derive(Default)]
struct Scope {
    depth: usize,
    /// When it opened, counted in elements that have constraints.
    serial: u64,
    /// Of a key or unique: each key, with the line of its element.
    keys: FxHashMap<Key, u64>,
    /// Of a keyref: the references that are still open, each as written.
    references: Vec<(Key, Site, String)>,
    /// Of a keyref: the keys of the scopes that have ended within it.
    inherited: FxHashMap<Key, Inherited>,
}

struct Inherited {
    /// That of the first scope that had it.
    serial: u64,
    is_ambiguous: bool,
}

pub(super) struct Keys {
    /// For each constraint, its open scopes from the outermost, and the keyrefs that refer to it.
    scopes: Vec<Vec<Scope>>,
    referrers: Vec<Vec<usize>>,
    /// The depth and the constraints of each open element that has any.
    owners: Vec<(usize, Range<usize>)>,
    serial: u64,
}

impl Keys {
    pub fn new(schema: &Components) -> Self {
        let mut referrers = vec![Vec::new(); schema.constraints.len()];
        for (number, constraint) in schema.constraints.iter().enumerate() {
            if let ConstraintKind::KeyRef(key) = constraint.kind {
                referrers[key].push(number);
            }
        }
        Self {
            scopes: referrers.iter().map(|_| Vec::new()).collect(),
            referrers,
            owners: Vec::new(),
            serial: 0,
        }
    }

    pub fn clear(&mut self) {
        self.owners
            .drain(..)
            .flat_map(|(_, constraints)| constraints)
            .for_each(|number| self.scopes[number].clear());
    }

    #[inline]
    pub fn start(&mut self, constraints: Range<usize>, depth: usize) {
        if !constraints.is_empty() {
            self.serial += 1;
            let scope = || Scope { depth, serial: self.serial, ..Scope::default() };
            self.scopes[constraints.clone()].iter_mut().for_each(|scopes| scopes.push(scope()));
            self.owners.push((depth, constraints));
        }
    }

    pub fn scope_depths(&self, constraint: usize) -> impl Iterator<Item = usize> {
        self.scopes[constraint].iter().map(|scope| scope.depth)
    }

    /// Enters `target`, which is the innermost element, in its table.
    pub fn add(&mut self, schema: &Components, target: Target, report: &mut Report) {
        let constraint = &schema.constraints[target.constraint];
        let Some(key) = key_of(schema, constraint, &target, report) else { return };
        if let ConstraintKind::KeyRef(referred) = constraint.kind {
            let depth = self.scopes[target.constraint][target.scope].depth;
            if !self.own_scope(referred, depth).is_some_and(|own| own.keys.contains_key(&key)) {
                let reference = (key, report.site(), spell(constraint, &target));
                self.scopes[target.constraint][target.scope].references.push(reference);
            }
            return;
        }
        match self.scopes[target.constraint][target.scope].keys.entry(key) {
            Entry::Vacant(first) => _ = first.insert(target.line),
            Entry::Occupied(first) => {
                let (values, title) = (spell(constraint, &target), title(schema, constraint));
                report.add(
                    "duplicate-key",
                    None,
                    &format!("{values} is used twice for {title}, first on line {}", first.get()),
                );
            }
        }
    }

    fn own_scope(&self, constraint: usize, depth: usize) -> Option<&Scope> {
        let scopes = &self.scopes[constraint];
        scopes.binary_search_by_key(&depth, |scope| scope.depth).ok().map(|at| &scopes[at])
    }

    /// The element at `depth` ends.
    #[inline]
    pub fn end(&mut self, schema: &Components, depth: usize, report: &mut Report) {
        if let Some((_, constraints)) = self.owners.pop_if(|(own, _)| *own == depth) {
            // The keys go to the keyrefs first, the element's own among them.
            let is_keyref =
                |number: &usize| matches!(schema.constraints[*number].kind, ConstraintKind::KeyRef(_));
            constraints.clone().filter(|number| !is_keyref(number)).for_each(|number| self.close_key(number));
            constraints.filter(is_keyref).for_each(|number| self.close_keyref(schema, number, report));
        }
    }

    /// A scope's own keys hide those from within it. The same key from two separate scopes is neither's.
    fn close_key(&mut self, constraint: usize) {
        let Some(closed) = self.scopes[constraint].pop() else { return };
        for &referrer in &self.referrers[constraint] {
            for scope in &mut self.scopes[referrer] {
                if scope.depth == closed.depth {
                    scope.references.retain(|(key, ..)| !closed.keys.contains_key(key));
                    continue;
                }
                for &key in closed.keys.keys() {
                    let first = scope
                        .inherited
                        .get(&key)
                        .map_or(closed.serial, |first| first.serial.min(closed.serial));
                    scope
                        .inherited
                        .insert(key, Inherited { serial: first, is_ambiguous: first < closed.serial });
                }
            }
        }
    }

    fn close_keyref(&mut self, schema: &Components, number: usize, report: &mut Report) {
        let (Some(closed), ConstraintKind::KeyRef(referred)) =
            (self.scopes[number].pop(), schema.constraints[number].kind)
        else {
            return;
        };
        for (key, site, values) in closed.references {
            let how_many = match closed.inherited.get(&key) {
                None => "no element",
                Some(Inherited { is_ambiguous: true, .. }) => "more than one element",
                Some(_) => continue,
            };
            let [own, referred] = [number, referred].map(|number| title(schema, &schema.constraints[number]));
            report.add_at(
                site,
                "unknown-key",
                None,
                &format!("{values}, for {own}, matches {how_many} of {referred}"),
            );
        }
    }
}

/// `None` if a field has no value, which is reported where it is a fault.
fn key_of(schema: &Components, constraint: &Constraint, target: &Target, report: &mut Report) -> Option<Key> {
    let (mut bytes, mut is_whole) = (SmallVec::<[u8; 256]>::new(), true);
    for (found, (path, _)) in target.fields.iter().zip(&constraint.fields) {
        let fault = match found {
            Found::Value(value) => {
                bytes.extend_from_slice(&value.0.as_bytes().len().to_le_bytes());
                bytes.extend_from_slice(value.0.as_bytes());
                continue;
            }
            Found::Nothing | Found::Nil if constraint.kind == ConstraintKind::Key => Some("is missing"),
            Found::Several => Some("selects more than one node"),
            Found::Complex => Some("selects an element that holds no simple value"),
            Found::Nillable => Some("selects a nillable element"),
            Found::Nothing | Found::Nil | Found::Invalid | Found::Awaited(_) => None,
        };
        is_whole = false;
        if let Some(fault) = fault {
            report.add(
                "key-field",
                None,
                &format!("{path}, a field of {}, {fault}", title(schema, constraint)),
            );
        }
    }
    is_whole.then(|| xxh3_128(&bytes))
}

/// Such as `@id="a" @version="1"`.
fn spell(constraint: &Constraint, target: &Target) -> String {
    let field = |(found, (path, _)): (&Found, &(String, _))| match found {
        Found::Value(value) => Some(format!("{path}={}", quoted(&value.1))),
        _ => None,
    };
    target.fields.iter().zip(&constraint.fields).filter_map(field).collect::<Vec<_>>().join(" ")
}

fn title(schema: &Components, constraint: &Constraint) -> String {
    let kind = match constraint.kind {
        ConstraintKind::Unique => "unique",
        ConstraintKind::Key => "key",
        ConstraintKind::KeyRef(_) => "keyref",
    };
    format!("the {kind} {}", schema.names.local(constraint.name))
}
