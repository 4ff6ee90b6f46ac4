//! Following `include`, `import` and `redefine` until every document of a schema is read.

use std::path::PathBuf;

use dtdsim_core::{Error, ErrorKind, Label, Location, Result};
use dtdsim_files::{ExternalId, Resolver, Resource, has_extension};
use dtdsim_xml::Parser;
use dtdsim_xml::dtd::{DtdLibrary, DtdPolicy};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::tree::{Node, TreeBuilder};
use super::{Document, Place, Remarks, Tag};
use crate::xsd::components::Methods;
use crate::xsd::limits;
use crate::xsd::names::{XML, XSD, XSI};

/// All the documents of a schema.
#[derive(Default)]
pub struct Sources {
    pub documents: Vec<Document>,
    /// The namespaces that lack a document that was asked for, and why.
    pub missing: Vec<(Label, Error)>,
}

struct Loader<'r> {
    resolver: &'r Resolver,
    parser: Parser<'r>,
    sources: Sources,
    remarks: &'r mut Remarks,
    /// The documents read from each file. A chameleon has one for each namespace.
    numbers: FxHashMap<PathBuf, Vec<u32>>,
    room: usize,
}

/// What one `include`, `import` or `redefine` asks for.
struct Request {
    kind: &'static str,
    location: Location,
    address: Option<String>,
    namespace: Label,
}

impl Sources {
    pub fn load(resolver: &Resolver, files: &[Resource], remarks: &mut Remarks) -> Result<Self> {
        let dtds = DtdLibrary::new(DtdPolicy::IfUsable { fallback: None });
        let (parser, sources, numbers) =
            (Parser::new(resolver, &dtds), Self::default(), FxHashMap::default());
        let mut loader = Loader { resolver, parser, sources, remarks, numbers, room: limits::TAGS };
        files.iter().try_for_each(|file| loader.read(file, &Label::default()).map(drop))?;
        let (mut next, mut unmet) = (0, Vec::new());
        while next < loader.sources.documents.len() {
            loader.follow(next, &mut unmet)?;
            next += 1;
        }
        loader.settle(unmet)?;
        Ok(loader.sources)
    }

    pub fn location(&self, at: Place) -> Location {
        Location::new(self.documents[at.document as usize].file.path(), at.line.into(), 0)
    }

    /// The same for any two schemas that say the same in the same way, wherever their files lie.
    pub fn fingerprint(&self) -> u64 {
        let mut digests: Vec<_> = self.documents.iter().map(digest).collect();
        digests.sort_unstable();
        digests.iter().fold(0, |all, digest| xxh3_64_with_seed(&digest.to_le_bytes(), all))
    }
}

fn digest(document: &Document) -> u64 {
    let (mut spelling, mut pending) = (document.target.to_string(), vec![(&document.root, &[][..])]);
    while let Some((node, outer_bindings)) = pending.pop() {
        let bindings = node.bindings.all();
        let new_bindings =
            bindings.iter().take(if std::ptr::eq(bindings, outer_bindings) { 0 } else { usize::MAX });
        let attributes = node.attributes().filter(|&(name, _)| name != "schemaLocation");
        // No XML text holds these control characters.
        spelling.extend(["\u{1}", node.tag, "\u{1}", itoa::Buffer::new().format(node.children.len())]);
        for (name, value) in
            new_bindings.map(|(prefix, uri)| (prefix.as_str(), uri.as_str())).chain(attributes)
        {
            spelling.extend(["\u{2}", name, "\u{2}", value]);
        }
        pending.extend(node.children.iter().map(|child| (child, bindings)));
    }
    xxh3_64(spelling.as_bytes())
}

/// Finds the schema document that `base` names by its `address`, or else by its `namespace` in the catalogs.
/// `None` if there is no address, and the catalogs have nothing.
pub fn find_part(
    resolver: &Resolver,
    address: Option<&str>,
    namespace: Option<&str>,
    base: &Resource,
) -> Result<Option<Resource>> {
    let id = |system: &str| ExternalId { public: None, system: system.into() };
    let by_address = address.map(|address| resolver.resolve(&id(address), base)).transpose();
    match namespace.filter(|uri| !uri.is_empty() && !matches!(by_address, Ok(Some(_)))) {
        Some(uri) => {
            let listed = resolver.look_up(&id(uri))?.filter(|file| has_extension(file.path(), &["xsd"]));
            listed.map_or(by_address, |file| Ok(Some(file)))
        }
        None => by_address,
    }
}

impl Loader<'_> {
    /// The number of the document in `file`. If it has no namespace, it takes `inherited`.
    fn read(&mut self, file: &Resource, inherited: &Label) -> Result<u32> {
        let identity = file.identity();
        let is_same = |document: &Document| {
            document.target == *inherited || document.root.text("targetNamespace").is_some()
        };
        let mut known = self.numbers.get(&identity).into_iter().flatten().copied();
        if let Some(number) = known.find(|&number| is_same(&self.sources.documents[number as usize])) {
            return Ok(number);
        }
        if self.sources.documents.len() >= limits::FILES {
            return Err(
                Error::limit(format!("the schema has over {} files", limits::FILES)).in_file(file.path())
            );
        }
        let name = file.path().display().to_string();
        let mut builder = TreeBuilder::new(&name, self.remarks, &mut self.room);
        self.parser.parse(file, &mut builder)?;
        let root = builder.finish()?;
        let number = self.add(file, root, inherited)?;
        self.numbers.entry(identity).or_default().push(number);
        Ok(number)
    }

    fn add(&mut self, file: &Resource, root: Node, inherited: &Label) -> Result<u32> {
        let uri =
            |node: &Node, attribute| node.text(attribute).map(|uri| Label::new(dtdsim_datatypes::trim(uri)));
        let own = uri(&root, "targetNamespace");
        let imports = root.children.iter().filter(|child| child.tag == "import");
        let document = Document {
            number: self.sources.documents.len() as u32,
            file: file.clone(),
            is_chameleon: own.is_none(),
            target: own.unwrap_or_else(|| inherited.clone()),
            imports: imports.map(|import| uri(import, "namespace").unwrap_or_default()).collect(),
            parts: Vec::new(),
            root,
        };
        let (root, derivation) = (Tag::root(&document), Methods::EXTENSION | Methods::RESTRICTION);
        root.is_qualified("elementFormDefault").and(root.is_qualified("attributeFormDefault"))?;
        root.methods("blockDefault", derivation | Methods::SUBSTITUTION)?;
        root.methods("finalDefault", derivation | Methods::LIST | Methods::UNION)?;
        if root.get("targetNamespace") == Some("") {
            self.remarks.breach(
                root.location(),
                "sch-props-correct",
                "targetNamespace is empty; leave it out",
            );
        }
        self.sources.documents.push(document);
        Ok(self.sources.documents.len() as u32 - 1)
    }

    /// Reads the documents that the one numbered `number` names.
    fn follow(&mut self, number: usize, unmet: &mut Vec<(Request, Option<Error>)>) -> Result<()> {
        let base = self.sources.documents[number].file.clone();
        for (child, request) in self.requests(number).into_iter().enumerate() {
            let imported = (request.kind == "import").then_some(request.namespace.as_str());
            let file = match find_part(self.resolver, request.address.as_deref(), imported, &base) {
                Ok(Some(file)) => file,
                Err(error) if !matches!(error.kind(), ErrorKind::Io(_) | ErrorKind::Refused) => {
                    return Err(error);
                }
                absent => {
                    unmet.push((request, absent.err()));
                    continue;
                }
            };
            let Request { kind, location, namespace, .. } = request;
            let found =
                self.read(&file, &if kind == "import" { Label::default() } else { namespace.clone() })?;
            let target = &self.sources.documents[found as usize].target;
            if *target != namespace {
                let cause = format!(
                    "{} is for the namespace \"{target}\", not \"{namespace}\"",
                    file.path().display()
                );
                return Err(super::fault(location, &format!("src-{kind}"), cause));
            }
            if kind != "import" {
                self.sources.documents[number].parts.push((child, found));
            }
        }
        Ok(())
    }

    fn requests(&mut self, number: usize) -> Vec<Request> {
        let root = Tag::root(&self.sources.documents[number]);
        let request = |tag: Tag| {
            let namespace = match (tag.kind(), tag.get("namespace")) {
                ("import", written) => {
                    if written == root.get("targetNamespace") || written == Some("") {
                        let cause = "<import> needs a namespace other than the schema's own";
                        self.remarks.breach(tag.location(), "src-import", cause);
                    }
                    Label::new(written.unwrap_or_default())
                }
                _ => root.document.target.clone(),
            };
            let address = tag.get("schemaLocation").map(String::from);
            Request { kind: tag.kind(), location: tag.location(), address, namespace }
        };
        root.children()
            .take_while(|tag| matches!(tag.kind(), "include" | "import" | "redefine"))
            .map(request)
            .collect()
    }

    /// Deals with what was asked for in vain. That is no fault, unless something refers to it.
    fn settle(&mut self, unmet: Vec<(Request, Option<Error>)>) -> Result<()> {
        for (Request { kind, location, namespace, .. }, error) in unmet {
            let is_supplied = self.sources.documents.iter().any(|document| document.target == namespace);
            match error {
                _ if kind == "import" && (is_supplied || [XSD, XSI].contains(&namespace.as_str())) => {}
                _ if kind == "import" && namespace.as_str() == XML => self.add_xml_attributes()?,
                None => {}
                Some(error) => self.sources.missing.push((namespace, error.at(location))),
            }
        }
        Ok(())
    }

    fn add_xml_attributes(&mut self) -> Result<()> {
        let file = self.resolver.named(&self.resolver.hold("(built in) xml.xsd", include_str!("xml.xsd")));
        self.read(&file, &Label::default()).map(drop)
    }
}
