//! Reading a schema's files: `include` and `externalRef` (sections 4.5 to 4.7).

use std::sync::Arc;

use dtdsim_core::limits::{GRAMMAR_BYTES, GRAMMAR_FILES, PATTERN_NESTING};
use dtdsim_core::remark::{Remark, RemarkKind};
use dtdsim_core::{Error, Label, Location};
use dtdsim_files::{ExternalId, Resolver, Resource};
use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::{Definition, Fault, Kind, Node, Place, Result, describe};
use super::{Datatype, compact, xml_syntax};

/// A datatype as a schema names it: library, name and parameters.
type DatatypeName = (String, String, Vec<(String, String)>);

/// What turns the offset of a [`Place`] into a line and column.
pub(super) enum Positions {
    Compact(Box<str>),
    Xml(Vec<xml_syntax::Position>),
}

pub(super) struct Loader<'r> {
    pub resolver: &'r Resolver,
    files: Vec<(Resource, Positions)>,
    /// The files being read, outermost first.
    open: Vec<usize>,
    bytes: usize,
    depth: usize,
    datatypes: FxHashMap<DatatypeName, Arc<Datatype>>,
    pub remarks: Vec<Remark>,
}

impl<'r> Loader<'r> {
    pub fn new(resolver: &'r Resolver) -> Self {
        Self {
            resolver,
            files: Vec::new(),
            open: Vec::new(),
            bytes: 0,
            depth: 0,
            datatypes: Default::default(),
            remarks: Vec::new(),
        }
    }

    /// Parses `text`, which is in `resource`. Its names are in `namespace` unless it says otherwise.
    pub fn parse(&mut self, resource: &Resource, text: &str, namespace: Label) -> Result<Node> {
        let (file, is_xml) = (self.files.len(), text.trim_start().starts_with('<'));
        self.files.push((resource.clone(), Positions::Compact(if is_xml { "" } else { text }.into())));
        self.open.push(file);
        let node = if is_xml {
            xml_syntax::parse(self, file, resource, &namespace)
        } else {
            compact::parse(self, file, text, namespace)
        };
        self.open.pop();
        node
    }

    /// The pattern in the file that `href` names.
    pub fn external(&mut self, at: Place, href: &str, namespace: Label) -> Result<Node> {
        if href.contains('#') {
            return Err(at.fault(format!("the address '{href}' must not have a fragment (#)")));
        }
        let unreadable = |error: Error| Fault {
            at,
            error: Error::new(error.kind(), format!("cannot include a file: {error}")),
        };
        let id = ExternalId { public: None, system: href.into() };
        let resource = self.resolver.resolve(&id, &self.files[at.file].0).map_err(unreadable)?;
        if self.open.iter().any(|&file| self.files[file].0.path() == resource.path()) {
            return Err(at.fault(format!("'{href}' includes itself")));
        }
        let text = self.resolver.read_text(&resource).map_err(unreadable)?;
        self.bytes += text.len();
        if self.files.len() >= GRAMMAR_FILES || self.bytes > GRAMMAR_BYTES {
            let megabytes = GRAMMAR_BYTES / 1_000_000;
            return Err(
                at.past_limit(format!("the schema includes over {GRAMMAR_FILES} files or {megabytes} MB"))
            );
        }
        self.parse(&resource, &text, namespace)
    }

    /// The definitions of the grammar at `href`, with `overrides` in place of their namesakes.
    pub fn include(
        &mut self,
        at: Place,
        href: &str,
        namespace: Label,
        overrides: Vec<Definition>,
    ) -> Result<Vec<Definition>> {
        let Kind::Grammar(mut definitions) = self.external(at, href, namespace)?.kind else {
            return Err(at.fault(format!("'{href}' is included, so it must be a grammar")));
        };
        let names =
            |definitions: &[Definition]| definitions.iter().map(|d| d.name.clone()).collect::<FxHashSet<_>>();
        let (included, overridden) = (names(&definitions), names(&overrides));
        if let Some(stray) = overrides.iter().find(|definition| !included.contains(&definition.name)) {
            let name = describe(&stray.name);
            return Err(stray.at.fault(format!("{name} is overridden, but '{href}' does not define it")));
        }
        definitions.retain(|definition| !overridden.contains(&definition.name));
        definitions.extend(overrides);
        Ok(definitions)
    }

    /// The datatype `name` of `library`. Equal ones are shared, so each pattern is compiled once.
    pub fn datatype(
        &mut self,
        at: Place,
        library: &str,
        name: &str,
        parameters: Vec<(String, String)>,
    ) -> Result<Arc<Datatype>> {
        let key = (library.to_owned(), name.to_owned(), parameters);
        if let Some(known) = self.datatypes.get(&key) {
            return Ok(known.clone());
        }
        let (datatype, breaches) = Datatype::new(library, name, &key.2).map_err(|cause| at.fault(cause))?;
        for breach in breaches {
            self.remarks.push(Remark::new(RemarkKind::Warning, breach.rule, self.location(at), breach.cause));
        }
        if !Datatype::knows(library) && !self.datatypes.keys().any(|(known, ..)| known == library) {
            let detail =
                format!("the datatype library {library} is unknown, so values of its types were not checked");
            self.remarks.push(Remark::new(
                RemarkKind::Unchecked,
                "datatype-library",
                self.location(at),
                detail,
            ));
        }
        Ok(self.datatypes.entry(key).or_insert(datatype.into()).clone())
    }

    /// Goes one level deeper into the schema, until [`Self::ascend`].
    pub fn descend(&mut self, at: Place) -> Result<()> {
        self.depth += 1;
        if self.depth > PATTERN_NESTING { Err(too_deep(at)) } else { Ok(()) }
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub fn set_positions(&mut self, file: usize, positions: Positions) {
        self.files[file].1 = positions;
    }

    /// Records that the schema has Schematron rules, unless it has been seen to.
    pub fn note_schematron(&mut self, location: Location) {
        if !self.remarks.iter().any(|remark| remark.kind == RemarkKind::Annotation) {
            let detail = "the Schematron rules in this RELAX NG schema were not applied";
            self.remarks.push(Remark::new(RemarkKind::Annotation, "embedded-schematron", location, detail));
        }
    }

    pub fn location(&self, at: Place) -> Location {
        match &self.files[at.file] {
            (resource, Positions::Compact(text)) => Location::in_text(resource.path(), text, at.offset),
            (resource, Positions::Xml(positions)) => {
                let (line, column) = positions[at.offset];
                Location::new(resource.path(), line, column)
            }
        }
    }

    /// Gives `fault` its file, line and column.
    pub fn locate(&self, fault: Fault) -> Error {
        fault.error.at(self.location(fault.at))
    }
}

pub(super) fn too_deep(at: Place) -> Fault {
    at.past_limit(format!("patterns are nested over {PATTERN_NESTING} deep"))
}
