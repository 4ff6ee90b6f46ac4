//! Writing the patch that turns one document into another.
//!
//! Operations run from the end of the document to its start, so each selector counts the nodes of the
//! first document as they were. No operation leaves two texts side by side, which programs merge in
//! different ways. RFC 5261 cannot move, rename or wrap: such an element is removed and added again.

use dtdsim_core::{Error, Label, Result, syntax};
use rustc_hash::{FxHashMap, FxHashSet};

use super::frame::{Child, Frame, is_verbatim};
use super::{EXTENSIONS, NAMESPACE};
use crate::align::{Alignment, Fate, Side};
use crate::document::{Document, Kind, Name, Node, XmlWriter};

/// The patch document for `alignment`, and whether the documents are the same.
pub fn write(alignment: &Alignment) -> Result<(String, bool)> {
    let documents @ [a, b] = alignment.documents();
    if a.is_view() || b.is_view() {
        return Err(Error::usage(
            "a patch is of whole documents, so it takes no --root, --ignore or --unwrap",
        ));
    }
    let mut writer = PatchWriter::new(alignment);
    let are_same = alignment.changes().is_empty();
    if !are_same {
        writer.operations();
    }
    let PatchWriter { body, prefixes, own_prefix: own, .. } = writer;
    let mut head = XmlWriter::default();
    head.out = format!("<?xml version=\"{}\" encoding=\"UTF-8\"?>\n", b.xml_version());
    if body.has_reference {
        // Only a document whose DTD is unread may refer to entities that nothing declares.
        head.out += &format!("<!DOCTYPE {own}:patch SYSTEM \"{EXTENSIONS}:entities\">\n");
    }
    head.out += &format!("<{own}:patch");
    prefixes
        .declared
        .iter()
        .for_each(|(prefix, namespace)| head.attribute(&format!("xmlns:{prefix}"), namespace.as_str()));
    let extension = &prefixes.declared[1].0;
    for (name, document) in ["from", "to"].into_iter().zip(documents) {
        head.out += "\n   ";
        head.attribute(&format!("{extension}:{name}"), &document.fingerprint());
    }
    if a.doctype() != b.doctype() {
        head.out += "\n   ";
        head.attribute(&format!("{extension}:doctype"), b.doctype().unwrap_or_default());
    }
    Ok((format!("{}>\n{}</{own}:patch>\n", head.out, body.out), are_same))
}

/// The prefixes that the patch's root declares.
struct Prefixes {
    declared: Vec<(String, Label)>,
    places: FxHashMap<Label, usize>,
    /// Those, and the ones that the documents use without declaring them.
    taken: FxHashSet<String>,
}

impl Prefixes {
    fn of(&mut self, namespace: &Label, wanted: &str) -> &str {
        let place = *self.places.entry(namespace.clone()).or_insert_with(|| {
            let numbered = (2..).map(|number| format!("{wanted}{number}"));
            let prefix = std::iter::once(wanted.into())
                .chain(numbered)
                .find(|prefix| self.taken.insert(prefix.clone()));
            self.declared.push((prefix.unwrap_or_default(), namespace.clone()));
            self.declared.len() - 1
        });
        &self.declared[place].0
    }

    fn spell(&mut self, name: &Name) -> String {
        match name.prefix.as_str() {
            prefix if prefix == "xml" || name.namespace.as_str().is_empty() => name.qualified.to_string(),
            "" => format!("{}:{}", self.of(&name.namespace, "n"), name.local),
            prefix => format!("{}:{}", self.of(&name.namespace, prefix), name.local),
        }
    }
}

struct PatchWriter<'a, 'd> {
    alignment: &'a Alignment<'d>,
    body: XmlWriter,
    prefixes: Prefixes,
    own_prefix: String,
    /// The prefixes that the second document uses without declaring them.
    unbound: FxHashSet<&'d str>,
    /// The selector of the node whose content is being written.
    path: String,
}

impl<'a, 'd> PatchWriter<'a, 'd> {
    fn new(alignment: &'a Alignment<'d>) -> Self {
        let unbound = |document: &'d Document| document.names().iter().filter_map(Name::unbound_prefix);
        let taken = alignment.documents().into_iter().flat_map(unbound).map(String::from).collect();
        let mut prefixes = Prefixes { declared: Vec::new(), places: FxHashMap::default(), taken };
        let own_prefix = prefixes.of(&NAMESPACE.into(), "p").to_owned();
        prefixes.of(&EXTENSIONS.into(), "dtdsim");
        let unbound = unbound(alignment.documents()[1]).collect();
        Self { alignment, body: XmlWriter::default(), prefixes, own_prefix, unbound, path: String::new() }
    }

    fn operations(&mut self) {
        let mut frames = vec![Frame::new(self.alignment.documents().map(Document::top), 0)];
        let mut following = None;
        while let Some(frame) = frames.last_mut() {
            self.path.truncate(frame.path_len);
            let is_top = frame.parents[0].kind() == Kind::Document;
            let Some([a, b]) = self.gap(frame, following.as_deref().filter(|_| is_top)) else {
                self.tag(frame.parents);
                frames.pop();
                continue;
            };
            if is_top {
                following = Some(self.step(a));
            }
            let pair = [a.node, b.node];
            if !self.is_editable(pair) {
                let step = self.step(a);
                self.operation("replace", &step, None, |body| body.node(b.node));
            } else if a.node.is_element() && !is_verbatim(pair) {
                let step = self.step(a);
                self.path += &step;
                frames.push(Frame::new(pair, self.path.len()));
            }
        }
    }

    /// Writes the operations for what follows the last children that are kept, and gives those. At the top
    /// of the document, `following` selects the node after the gap.
    fn gap(&mut self, frame: &mut Frame<'d>, following: Option<&str>) -> Option<[Child<'d>; 2]> {
        let [removed, added] = Side::BOTH.map(|side| {
            let children = &mut frame.children[side as usize];
            let last_kept = children.iter().rposition(|child| self.is_kept(side, child.node));
            children.split_off(last_kept.map_or(0, |kept| kept + 1))
        });
        let kept = frame.children[0].pop().zip(frame.children[1].pop()).map(<[Child; 2]>::from);
        let is_top = frame.parents[0].kind() == Kind::Document;
        let [old_tail, mut new_tail] = frame.tails;
        if old_tail == new_tail || frame.is_indented {
            new_tail = "";
        } else if !old_tail.is_empty() {
            let step = format!("/text()[{}]", frame.texts_before + 1);
            let name = if new_tail.is_empty() { "remove" } else { "replace" };
            self.operation(name, &step, None, |body| body.text(std::mem::take(&mut new_tail)));
        }
        let add = |body: &mut XmlWriter| {
            for child in &added {
                body.text(child.text_before);
                body.node(child.node);
            }
            body.text(new_tail);
        };
        let has_addition = !added.is_empty() || !new_tail.is_empty();
        let adds_first = is_top && kept.is_none();
        if let Some(following) = following.filter(|_| has_addition && adds_first) {
            self.operation("add", following, Some(("pos", "before")), add);
        }
        for &child in removed.iter().rev() {
            self.remove(child, frame);
        }
        if has_addition && !adds_first {
            let (step, position) = kept.map_or((String::new(), "prepend"), |[a, _]| (self.step(a), "after"));
            self.operation("add", &step, Some(("pos", position)), add);
        }
        let kept = kept?;
        frame.tails = kept.map(|child| child.text_before);
        frame.texts_before -= usize::from(!frame.tails[0].is_empty());
        Some(kept)
    }

    /// Removes `child` and the text before it.
    fn remove(&mut self, child: Child, frame: &mut Frame) {
        let has_text_before = !child.text_before.is_empty();
        let is_indented = has_text_before && syntax::is_blank(child.text_before);
        if has_text_before && !is_indented {
            self.operation("remove", &format!("/text()[{}]", frame.texts_before), None, |_| {});
        }
        frame.texts_before -= usize::from(has_text_before);
        let step = self.step(child);
        self.operation("remove", &step, is_indented.then_some(("ws", "before")), |_| {});
    }

    /// Whether `node` stays a child of the same parent. The roots count as that, whatever becomes of them.
    fn is_kept(&self, side: Side, node: Node) -> bool {
        let alignment = self.alignment;
        let is_top = node.parent().kind() == Kind::Document;
        if is_top && node.is_element() {
            return true;
        }
        let Some(partner) =
            alignment.partner(side, node).filter(|_| alignment.fate(side, node) == Fate::Stays)
        else {
            return false;
        };
        let is_before_root = |node: Node| node.document().root().is_some_and(|root| node.id() < root.id());
        let has_same_parent =
            alignment.partner(side, node.parent()).is_some_and(|parent| parent.id() == partner.parent().id());
        has_same_parent && (!is_top || is_before_root(node) == is_before_root(partner))
    }

    /// Whether operations within the first node can make it the second.
    fn is_editable(&self, [a, b]: [Node; 2]) -> bool {
        let is_outdated = |prefix: &Label, namespace: &Label| {
            let is_rebound =
                b.declarations().iter().any(|new| new.prefix == *prefix && new.namespace != *namespace);
            !prefix.as_str().is_empty() && (is_rebound || self.unbound.contains(prefix.as_str()))
        };
        let are_partners = self.alignment.partner(Side::A, a).is_some_and(|partner| partner.id() == b.id());
        let is_declared_well = !a.declarations().iter().any(|old| is_outdated(&old.prefix, &old.namespace));
        are_partners && a.name() == b.name() && (a.is_element() || a.data() == b.data()) && is_declared_well
    }

    /// Writes the operations for the attributes of a pair, and for new prefixes, which values may rely on.
    fn tag(&mut self, [a, b]: [Node; 2]) {
        for new in b.declarations().iter().filter(|new| !new.prefix.as_str().is_empty()) {
            if a.namespace_of(new.prefix.as_str()) != Some(&new.namespace) {
                let kind = format!("namespace::{}", new.prefix);
                self.operation("add", "", Some(("type", &kind)), |body| body.text(new.namespace.as_str()));
            }
        }
        if a.attributes().eq(b.attributes()) {
            return;
        }
        let [old_values, new_values] = [a, b].map(|node| {
            FxHashMap::from_iter(
                node.attributes().map(|found| ((&found.name.namespace, &found.name.local), found.value)),
            )
        });
        for old in a.attributes() {
            let new = new_values.get(&(&old.name.namespace, &old.name.local)).copied();
            if new != Some(old.value) {
                let step = format!("/@{}", self.prefixes.spell(old.name));
                let name = if new.is_some() { "replace" } else { "remove" };
                self.operation(name, &step, None, |body| body.text(new.unwrap_or_default()));
            }
        }
        for new in
            b.attributes().filter(|new| !old_values.contains_key(&(&new.name.namespace, &new.name.local)))
        {
            let kind = format!("@{}", self.prefixes.spell(new.name));
            self.operation("add", "", Some(("type", &kind)), |body| body.text(new.value));
        }
    }

    /// What follows its parent's selector in that of `child`.
    fn step(&mut self, Child { node, position, .. }: Child) -> String {
        match node.kind() {
            Kind::Comment => format!("/comment()[{position}]"),
            Kind::Instruction => format!("/processing-instruction()[{position}]"),
            // The root may have been replaced by the time that this is used.
            _ if self.path.is_empty() => "/*".into(),
            _ => format!("/{}[{position}]", self.prefixes.spell(node.name())),
        }
    }

    /// Writes an operation on what `step` selects from the current node.
    fn operation(
        &mut self,
        name: &str,
        step: &str,
        option: Option<(&str, &str)>,
        content: impl FnOnce(&mut XmlWriter),
    ) {
        let (body, own) = (&mut self.body, &self.own_prefix);
        body.out += &format!("  <{own}:{name}");
        body.attribute("sel", &format!("{}{step}", self.path));
        option.into_iter().for_each(|(name, value)| body.attribute(name, value));
        body.out.push('>');
        let start = body.out.len();
        content(body);
        if body.out.len() == start {
            body.out.insert(start - 1, '/');
        } else {
            body.out += &format!("</{own}:{name}>");
        }
        body.out.push('\n');
    }
}
