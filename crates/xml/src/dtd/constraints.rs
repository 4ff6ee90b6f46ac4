//! The validity constraints of XML 1.0 that concern a DTD's own declarations.
//!
//! Those on the nesting of parameter entities show only while a DTD is parsed, and are checked there.

use std::hash::Hash;
use std::sync::Arc;

use dtdsim_core::remark::{Remark, RemarkKind};
use dtdsim_core::{Label, Location};
use rustc_hash::FxHashSet;

use super::glushkov::Glushkov;
use super::{AttributeDeclaration, AttributeKind, Content, Dtd, Origin, Particle};

/// More remarks than this on one DTD help nobody.
pub(super) const MOST_REMARKS: usize = 1000;
/// The steps that the search for models that are not deterministic may take in one DTD: about a second.
const DETERMINISM_WORK: usize = 100_000_000;

impl Dtd {
    /// The rules that it breaks. See [`Dtd::relocate`] for their places.
    pub fn remarks(&self) -> &[Remark] {
        self.remarks.get_or_init(|| {
            let mut remarks: Vec<_> = self.subsets.iter().flat_map(|subset| subset.remarks.clone()).collect();
            match &self.subsets[..] {
                // Thousands of documents may each add a few entities to one large DTD.
                [internal, external] if internal.has_only_entities() && !internal.lacks_module => {
                    remarks.extend_from_slice(
                        external.remarks_if_alone.get_or_init(|| self.check_declarations()),
                    );
                }
                _ => remarks.extend(self.check_declarations()),
            }
            let mut checker = Checker::new(self);
            for (notation, origin) in self.subsets.iter().flat_map(|subset| &subset.notations_used) {
                checker.notation_is_declared(notation.as_str(), origin);
            }
            remarks.extend(checker.remarks);
            remarks.truncate(MOST_REMARKS);
            remarks
        })
    }

    /// Documents with the same DOCTYPE share one DTD, whose places in that DOCTYPE are in the first of them.
    /// This moves `location` into the document whose DOCTYPE starts at `doctype`.
    pub fn relocate(&self, location: &Location, doctype: &Location) -> Location {
        let first =
            self.doctype.as_ref().map(|first| &first.start).filter(|first| first.file == location.file);
        let Some(first) = first else { return location.clone() };
        let is_on_first_line = location.line == first.line;
        Location {
            file: doctype.file.clone(),
            line: (location.line + doctype.line).saturating_sub(first.line),
            column: if is_on_first_line {
                (location.column + doctype.column).saturating_sub(first.column)
            } else {
                location.column
            },
        }
    }

    fn check_declarations(&self) -> Vec<Remark> {
        let mut checker = Checker::new(self);
        checker.elements();
        checker.notations();
        checker.attribute_lists();
        checker
            .remarks
            .sort_by(|a, b| (a.kind, &a.location, &a.detail).cmp(&(b.kind, &b.location, &b.detail)));
        checker.remarks.dedup();
        checker.remarks
    }
}

struct Checker<'d> {
    dtd: &'d Dtd,
    notations: FxHashSet<&'d str>,
    work: usize,
    remarks: Vec<Remark>,
}

impl<'d> Checker<'d> {
    fn new(dtd: &'d Dtd) -> Self {
        let notations =
            dtd.subsets.iter().flat_map(|subset| &subset.notations).map(|(name, _)| name.as_str());
        Self { dtd, notations: notations.collect(), work: 0, remarks: Vec::new() }
    }

    fn breach(&mut self, rule: &'static str, origin: &Origin, detail: String) {
        self.remarks.push(Remark::new(RemarkKind::Invalidating, rule, origin.location.clone(), detail));
    }

    /// Unique Element Type Declaration, No Duplicate Types, and section 3.2.1.
    fn elements(&mut self) {
        let mut seen = FxHashSet::default();
        for (name, content, origin) in self.dtd.subsets.iter().flat_map(|subset| &subset.elements) {
            if !seen.insert(name) {
                self.breach("duplicate-declaration", origin, format!("the element {name} is declared twice"));
            }
            match &**content {
                Content::Mixed(names) => {
                    if let Some(again) = repeated(names.iter()) {
                        self.breach(
                            "duplicate-name",
                            origin,
                            format!("the mixed content of {name} names {again} twice"),
                        );
                    }
                }
                Content::Children(particles) => {
                    let remark = self.ambiguous_child(particles).map(|child| {
                        let detail = format!("the content model of {name} is not deterministic: a child {child} can take two places in it");
                        Remark::new(RemarkKind::Warning, "nondeterministic-model", origin.location.clone(), detail)
                    });
                    self.remarks.extend(remark);
                }
                Content::Empty | Content::Any => {}
            }
        }
    }

    /// A name that two successors of one state have.
    fn ambiguous_child(&mut self, particles: &[Particle]) -> Option<Label> {
        repeated(
            particles
                .iter()
                .filter_map(|particle| if let Particle::Name(name) = particle { Some(name) } else { None }),
        )?;
        let glushkov = Glushkov::new(particles);
        for state in std::iter::once(None).chain(glushkov.positions().map(|position| Some([position]))) {
            if self.work > DETERMINISM_WORK {
                break;
            }
            let successors = glushkov.successors(state.as_ref().map(<[u32; 1]>::as_slice));
            self.work += successors.work;
            if let Some(name) = repeated(successors.positions.iter().map(|&position| glushkov.name(position)))
            {
                return Some(name.clone());
            }
        }
        None
    }

    /// Unique Notation Name.
    fn notations(&mut self) {
        let mut seen = FxHashSet::default();
        for (name, origin) in self.dtd.subsets.iter().flat_map(|subset| &subset.notations) {
            if !seen.insert(name) {
                self.breach(
                    "duplicate-declaration",
                    origin,
                    format!("the notation {name} is declared twice"),
                );
            }
        }
    }

    /// Notation Declared, and Notation Attributes.
    fn notation_is_declared(&mut self, name: &str, origin: &Origin) {
        if self.dtd.is_whole() && !self.notations.contains(name) {
            self.breach("undeclared-notation", origin, format!("the notation {name} is not declared"));
        }
    }

    fn attribute_lists(&mut self) {
        let mut lists: Vec<_> = self.dtd.subsets.iter().flat_map(|subset| &subset.attributes).collect();
        lists.sort_by_key(|(element, _)| *element);
        // A run that many elements share is checked under the first of them.
        let mut checked = FxHashSet::default();
        for (element, list) in lists {
            for (run, origin) in list.runs.iter().filter(|(run, _)| checked.insert(Arc::as_ptr(run))) {
                run.iter().for_each(|declared| self.attribute(element, declared, origin));
            }
            self.special_attributes(element);
        }
    }

    /// ID Attribute Default, No Duplicate Tokens, and Attribute Default Value Syntactically Correct.
    fn attribute(&mut self, element: &Label, declared: &AttributeDeclaration, origin: &Origin) {
        let AttributeDeclaration { name, kind, default, .. } = declared;
        let name = &name.qualified;
        match default {
            Some(_) if matches!(kind, AttributeKind::Id) => {
                self.breach(
                    "id-default",
                    origin,
                    format!("{element}@{name} is an ID, so it must be #IMPLIED or #REQUIRED"),
                );
            }
            Some(value) if !kind.allows(value) => {
                self.breach(
                    "attribute-default",
                    origin,
                    format!("the default \"{value}\" of {element}@{name} is not of its type"),
                );
            }
            _ => {}
        }
        if let Some(again) = kind.enumeration().and_then(|listed| repeated(listed.values())) {
            self.breach(
                "duplicate-name",
                origin,
                format!("the type of {element}@{name} lists {again} twice"),
            );
        }
        if let AttributeKind::Notation(listed) = kind {
            listed.values().for_each(|notation| self.notation_is_declared(notation, origin));
        }
        let is_mode = |value| matches!(value, "default" | "preserve");
        if name.as_str() == "xml:space"
            && !kind.enumeration().is_some_and(|listed| listed.values().all(is_mode))
        {
            let detail = format!(
                "{element}@xml:space should be declared as (default | preserve), or as one of the two"
            );
            self.remarks.push(Remark::new(
                RemarkKind::Warning,
                "xml-space-type",
                origin.location.clone(),
                detail,
            ));
        }
    }

    /// One ID per Element Type, One Notation Per Element Type, and No Notation on Empty Element.
    fn special_attributes(&mut self, element: &Label) {
        let attributes = self.dtd.attributes(element);
        let is_empty = self.dtd.declarations.get(element).is_some_and(|content| **content == Content::Empty);
        let mut firsts = [("multiple-ids", None), ("multiple-notations", None)];
        for (declared, origin) in attributes.written() {
            let (rule, first) = match declared.kind {
                AttributeKind::Id => &mut firsts[0],
                AttributeKind::Notation(_) => &mut firsts[1],
                _ => continue,
            };
            let (name, keyword) = (&declared.name.qualified, declared.kind.keyword());
            if !attributes.holds(declared) {
                continue;
            }
            let first = *first.get_or_insert(name);
            if first != name {
                self.breach(
                    rule,
                    origin,
                    format!("{element} has two {keyword} attributes, {first} and {name}"),
                );
            }
            if is_empty && matches!(declared.kind, AttributeKind::Notation(_)) {
                self.breach(
                    "notation-on-empty",
                    origin,
                    format!("{element} is EMPTY, so {name} may not be a NOTATION"),
                );
            }
        }
    }
}

/// The first item that an earlier one equals.
fn repeated<T: Copy + Eq + Hash>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let mut seen = FxHashSet::with_capacity_and_hasher(items.size_hint().0, Default::default());
    items.find(|&item| !seen.insert(item))
}
