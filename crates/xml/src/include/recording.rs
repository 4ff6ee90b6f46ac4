//! A file's events, kept so that pointers can pick from them.

use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use dtdsim_core::syntax::QualifiedName;
use dtdsim_core::{Label, Location, Result};
use dtdsim_files::Resource;
use rustc_hash::FxHashMap;

use super::directives::NAMESPACES;
use super::{Excerpt, Mode};
use crate::attribute::WrittenAttribute;
use crate::content::Document;
use crate::dtd::Dtd;
use crate::names::NameId;
use crate::namespaces::Namespaces;
use crate::{Element, Handler, Name, Parser, Place, Prolog};

/// Recordings outlive their document while they hold fewer bytes than this, since the next often wants them too.
const KEPT_BYTES: usize = 64 << 20;

/// The recordings that one parser has made.
#[derive(Default)]
pub struct Recordings {
    by_identity: FxHashMap<PathBuf, Rc<Recording>>,
    pub is_recording: bool,
    /// The inclusions that the recording under way has passed over.
    pub deferred: Vec<Excerpt>,
}

/// The elements and text of a file, in document order. Node 0 stands for the document.
#[derive(Default)]
pub struct Recording {
    pub nodes: Vec<Node>,
    /// Texts and attribute values, end to end.
    pub strings: String,
    pub attributes: Vec<WrittenAttribute>,
    /// Those of the attributes.
    pub names: Vec<QualifiedName>,
    pub dtd: Arc<Dtd>,
    pub ids: FxHashMap<Box<str>, usize>,
    pub files: Vec<String>,
    /// For each inclusion with a pointer, its node.
    pub excerpts: FxHashMap<usize, Excerpt>,
    /// The identities of the files that it holds whole.
    pub parts: Vec<PathBuf>,
}

pub struct Node {
    pub kind: NodeKind,
    pub parent: usize,
    /// The node after its last descendant.
    pub end: usize,
    /// Its place among [`Recording::files`], its line and its column.
    pub place: (usize, u64, u64),
}

pub enum NodeKind {
    Document,
    Element {
        name: Name,
        attributes: Range<usize>,
        /// The prefixes that mean something else than in its parent.
        bindings: Box<[(Label, Label)]>,
    },
    Text(Range<usize>),
}

impl Recordings {
    pub fn begin_document(&mut self) {
        if self.by_identity.values().map(|recording| recording.bytes()).sum::<usize>() > KEPT_BYTES {
            self.by_identity.clear();
        }
    }
}

impl Recording {
    fn bytes(&self) -> usize {
        self.strings.len() + size_of_val(&self.nodes[..]) + size_of_val(&self.attributes[..])
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let within = move |&child: &usize| child < self.nodes[parent].end;
        std::iter::successors(Some(parent + 1).filter(within), move |&child| {
            Some(self.nodes[child].end).filter(within)
        })
    }

    pub fn name(&self, node: usize) -> Option<&Name> {
        match &self.nodes[node].kind {
            NodeKind::Element { name, .. } => Some(name),
            _ => None,
        }
    }

    pub fn attributes(&self, node: usize) -> &[WrittenAttribute] {
        match &self.nodes[node].kind {
            NodeKind::Element { attributes, .. } => &self.attributes[attributes.clone()],
            _ => &[],
        }
    }

    pub fn bindings(&self, node: usize) -> &[(Label, Label)] {
        match &self.nodes[node].kind {
            NodeKind::Element { bindings, .. } => bindings,
            _ => &[],
        }
    }

    /// `node` and the elements around it, from the inside out.
    pub fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| Some(self.nodes[node].parent)).take_while(|&node| node > 0)
    }

    pub fn location(&self, node: usize) -> Location {
        let (file, line, column) = self.nodes[node].place;
        Location { file: self.files[file].clone(), line, column }
    }
}

impl Parser<'_> {
    /// The recording of `file`. The first time that a document asks, the file earns it expansion.
    pub(super) fn recording(&mut self, file: &Resource) -> Result<Rc<Recording>> {
        let identity = file.identity();
        let recording = match self.recordings.by_identity.get(&identity) {
            Some(known) => known.clone(),
            None => Rc::new(self.record(file)?),
        };
        if self.excerpted.insert(identity.clone()) {
            self.budget.earn(recording.strings.len() + recording.nodes.len() * "<a/>".len());
        }
        self.recordings.by_identity.insert(identity, recording.clone());
        Ok(recording)
    }

    /// Reads `file` as a document of its own, so that the recording does not depend on who asks first.
    fn record(&self, file: &Resource) -> Result<Recording> {
        let (mut parser, mut recorder) = (Parser::new(self.resolver, self.dtds), Recorder::new());
        parser.recordings.is_recording = true;
        Document::new(&mut parser, file, &mut recorder, None).read(self.resolver.open(file)?, true)?;
        if let Some(failure) = parser.failures.drain(..).next() {
            return Err(failure);
        }
        let Recorder { mut recording, deferring, .. } = recorder;
        recording.nodes[0].end = recording.nodes.len();
        recording.excerpts = deferring.into_iter().zip(parser.recordings.deferred).collect();
        recording.parts = parser.included.into_iter().chain([file.identity()]).collect();
        Ok(recording)
    }

    /// How a file that is read now treats its inclusions.
    pub(crate) fn inclusion_mode(&self, handler: &dyn Handler) -> Mode {
        match (handler.wants_file_alone(), self.recordings.is_recording) {
            (true, _) => Mode::Ignore,
            (false, true) => Mode::DeferPointers,
            (false, false) => Mode::Follow,
        }
    }
}

struct Recorder {
    recording: Recording,
    name_ids: FxHashMap<Label, NameId>,
    namespaces: Namespaces,
    /// Each open element's node, and the mark of the namespaces outside it.
    open: Vec<(usize, usize)>,
    /// The nodes of the inclusions that the parser defers, in its order.
    deferring: Vec<usize>,
}

impl Recorder {
    fn new() -> Self {
        let document = Node { kind: NodeKind::Document, parent: 0, end: 1, place: (0, 0, 0) };
        let recording = Recording { nodes: vec![document], ..Recording::default() };
        let (name_ids, namespaces, open, deferring) = Default::default();
        Self { recording, name_ids, namespaces, open, deferring }
    }

    fn add(&mut self, kind: NodeKind, place: Place) {
        let (Recording { nodes, files, .. }, (file, line)) = (&mut self.recording, place.file_and_line());
        if files.last().is_none_or(|last| last != file) {
            files.push(file.into());
        }
        let parent = self.open.last().map_or(0, |&(parent, _)| parent);
        nodes.push(Node {
            kind,
            parent,
            end: nodes.len() + 1,
            place: (files.len() - 1, line, place.column()),
        });
    }

    fn add_attributes(&mut self, element: &Element) -> Range<usize> {
        let Recording { strings, attributes, names, dtd, .. } = &mut self.recording;
        let first = attributes.len();
        let written = element.specifications().map(|written| (written.name, written.value));
        // A replay knows only the outermost file's DTD, so the defaults of any other are spelt out.
        let is_foreign = !std::ptr::eq(element.dtd, &**dtd);
        for (name, value) in written.chain(element.defaults().filter(|_| is_foreign)) {
            strings.push_str(value);
            let id = self.name_ids.entry(name.qualified.clone());
            let id = *id.or_insert_with(|| NameId::added(names, name.clone()));
            attributes.push(WrittenAttribute::plain(id, strings.len() - value.len()..strings.len()));
        }
        first..attributes.len()
    }

    fn changed_bindings(&mut self, element: &Element) -> Box<[(Label, Label)]> {
        let no_prefix = Label::default();
        let default = (&no_prefix, element.namespace_of(&no_prefix));
        let prefixed = element.namespaces_in_scope().filter(|(prefix, _)| **prefix != no_prefix);
        let changed = prefixed.chain([default]).filter(|(prefix, uri)| self.namespaces.uri(prefix) != *uri);
        let bindings: Box<[_]> = changed.map(|(prefix, uri)| (prefix.clone(), uri.clone())).collect();
        bindings.iter().for_each(|(prefix, uri)| self.namespaces.bind(prefix, uri.clone()));
        bindings
    }
}

impl Handler for Recorder {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        self.recording.dtd = prolog.dtd.clone();
        Ok(())
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        let (node, mark) = (self.recording.nodes.len(), self.namespaces.mark());
        let (attributes, bindings) = (self.add_attributes(element), self.changed_bindings(element));
        self.add(NodeKind::Element { name: element.name.clone(), attributes, bindings }, element.place);
        self.open.push((node, mark));
        for id in element.ids() {
            self.recording.ids.entry(id.into()).or_insert(node);
        }
        if is_xinclude(element.name, "include") {
            self.deferring.push(node);
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        if let Some((node, mark)) = self.open.pop() {
            self.recording.nodes[node].end = self.recording.nodes.len();
            self.namespaces.restore(mark);
        }
        Ok(())
    }

    fn wants_text(&self) -> bool {
        true
    }

    fn text(&mut self, text: &str, place: Place) {
        let (Recording { nodes, strings, .. }, parent) = (&mut self.recording, self.open.last());
        strings.push_str(text);
        let span = strings.len() - text.len()..strings.len();
        match nodes.last_mut() {
            Some(Node { kind: NodeKind::Text(run), parent: own, .. })
                if parent.is_some_and(|(open, _)| open == own) =>
            {
                run.end = span.end;
            }
            _ => self.add(NodeKind::Text(span), place),
        }
    }
}

pub fn is_xinclude(name: &Name, local: &str) -> bool {
    name.local.as_str() == local && NAMESPACES.contains(&name.namespace.as_str())
}
