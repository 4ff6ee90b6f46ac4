//! Which declarations of an XML Schema a corpus needs.
//!
//! Names are compared without their namespaces. That may keep too much, and never too little.

use std::collections::{BTreeMap, BTreeSet};

use dtdsim_core::syntax::words;
use roxmltree::{Document, Node};

use super::{Edit, kind, with_indent};
use crate::evidence::Evidence;

/// A kind of declaration, and a local name.
type Name<'n> = (&'n str, &'n str);

pub struct Needs<'n> {
    /// The global declarations of each name. An identity constraint stands for the one that it is in.
    globals: BTreeMap<Name<'n>, Vec<Node<'n, 'n>>>,
    /// The elements and attributes that may not be cut from any type.
    used: BTreeSet<Name<'n>>,
    /// The global declarations that stay.
    reached: BTreeSet<Name<'n>>,
    /// Whether what is not declared would be let through, where it was checked before.
    has_open_elements: bool,
    has_open_attributes: bool,
}

impl<'n> Needs<'n> {
    pub fn of(documents: &'n [Document<'n>], evidence: &'n Evidence) -> Self {
        let tops = || documents.iter().flat_map(|document| document.root_element().children());
        let mut globals = BTreeMap::<_, Vec<_>>::new();
        for top in tops() {
            let constraints = top.descendants().filter(|&node| ["key", "unique"].contains(&kind(node)));
            for name in constraints.chain([top]).filter_map(declared) {
                globals.entry(name).or_default().push(top);
            }
        }
        let elements = evidence.elements.keys().map(|tag| ("element", tag.local.as_str()));
        let attributes = evidence.elements.values().flat_map(|element| element.overall.attributes.keys());
        let used = elements.chain(attributes.map(|tag| ("attribute", tag.local.as_str()))).collect();
        let mut needs = Self {
            globals,
            used,
            reached: BTreeSet::new(),
            has_open_elements: false,
            has_open_attributes: false,
        };

        let types = evidence.instance_types.keys().map(|tag| ("type", tag.local.as_str()));
        let roots = BTreeSet::from_iter(needs.used.iter().copied().chain(types));
        let redefinitions = Vec::from_iter(tops().filter(|&top| kind(top) == "redefine"));
        // What stays may forbid further cuts, which makes more stay.
        loop {
            let before = (needs.used.len(), needs.has_open_elements, needs.has_open_attributes);
            needs.reach(&roots, &redefinitions);
            if before == (needs.used.len(), needs.has_open_elements, needs.has_open_attributes) {
                return needs;
            }
        }
    }

    /// Whether anything is left of a file besides its links.
    pub fn keeps_any_of(&self, document: &Document) -> bool {
        let is_left = |top: Node| kind(top) == "redefine" || self.keeps(top) || self.needs_stub(top);
        document.root_element().children().any(is_left)
    }

    pub fn edits(&self, document: &Document) -> Vec<Edit> {
        let mut edits = Vec::new();
        for top in document.root_element().children().filter(|&top| declared(top).is_some()) {
            if self.keeps(top) {
                edits.extend(
                    top.descendants()
                        .filter(|&node| self.cuts(node))
                        .map(|node| (with_indent(node), String::new())),
                );
            } else if self.needs_stub(top) {
                edits.push((top.range(), stub(top)));
            } else {
                edits.push((with_indent(top), String::new()));
            }
        }
        edits
    }

    fn keeps(&self, top: Node) -> bool {
        declared(top).is_some_and(|name| self.reached.contains(&name))
    }

    fn needs_stub(&self, top: Node) -> bool {
        self.has_open_elements && kind(top) == "element"
    }

    fn reach(&mut self, roots: &BTreeSet<Name<'n>>, redefinitions: &[Node<'n, 'n>]) {
        let is_open = self.has_open_elements || self.has_open_attributes;
        let is_always_kept = |(kind, _): &Name| *kind == "notation" || (is_open && *kind == "attribute");
        let mut names =
            Vec::from_iter(self.globals.keys().copied().filter(is_always_kept).chain(roots.iter().copied()));
        // Each with whether it is part of a restriction, which must go on matching its base.
        let mut nodes = Vec::from_iter(redefinitions.iter().map(|&node| (node, true)));
        let mut restricting = BTreeSet::new();
        self.reached.clear();
        while !(names.is_empty() && nodes.is_empty()) {
            for name in names.drain(..).filter(|&name| self.reached.insert(name)) {
                let tops = self.globals.get(&name).into_iter().flatten();
                nodes.extend(tops.map(|&top| (top, false)));
            }
            let Some((node, is_restricting)) = nodes.pop() else { break };
            self.note(node, is_restricting);
            if self.cuts(node) {
                continue;
            }
            names.extend(references(node).chain(
                declared(node).filter(|_| node.parent().is_some_and(|parent| kind(parent) == "schema")),
            ));
            let groups = references(node)
                .filter(|(kind, _)| is_restricting && ["group", "attributeGroup"].contains(kind));
            for group in groups.filter(|&group| restricting.insert(group)) {
                nodes.extend(self.globals.get(&group).into_iter().flatten().map(|&top| (top, true)));
            }
            let is_restricting = is_restricting || kind(node) == "restriction";
            let children = node.children().filter(|&child| !["", "annotation"].contains(&kind(child)));
            nodes.extend(children.map(|child| (child, is_restricting)));
        }
    }

    /// Takes in what `node` means for the rest.
    fn note(&mut self, node: Node<'n, 'n>, is_restricting: bool) {
        let name = mentioned(node);
        let is_used = name.is_some_and(|name| self.used.contains(&name));
        // Where a member of a substitution group is used, so is its head.
        let heads =
            node.attribute("substitutionGroup").filter(|_| is_used).map(|head| ("element", local(head)));
        self.used.extend(name.filter(|_| is_restricting).into_iter().chain(heads));
        if self.cuts(node) {
            return;
        }
        let is_untyped = kind(node) == "element"
            && !["type", "ref", "substitutionGroup"].iter().any(|&name| node.has_attribute(name))
            && !node.children().any(|child| kind(child).ends_with("Type"));
        let is_any_type = is_untyped || references(node).any(|name| name == ("type", "anyType"));
        self.has_open_elements |=
            is_any_type || (kind(node) == "any" && node.attribute("processContents") == Some("lax"));
        self.has_open_attributes |= kind(node) == "anyAttribute";
    }

    /// Whether `node` is an element or attribute that its type can do without, and that no document has.
    fn cuts(&self, node: Node) -> bool {
        let Some(parent) = node.parent().filter(|&parent| kind(parent) != "schema" && self.is_spare(node))
        else {
            return false;
        };
        if kind(node) == "attribute" {
            return true;
        }
        // A group keeps one particle, since white space may stand only beside children. A choice keeps
        // one that may be absent too, since that makes the whole choice optional.
        let is_optional = |node: Node| node.attribute("minOccurs").is_some_and(|least| least.trim() == "0");
        let mut others =
            parent.children().filter(|&other| other != node && !["", "annotation"].contains(&kind(other)));
        let stays = |other: Node| !self.is_spare(other) || other.id().get() < node.id().get();
        match kind(parent) {
            "choice" => others.any(|other| stays(other) && (is_optional(other) || !is_optional(node))),
            _ => others.any(stays),
        }
    }

    fn is_spare(&self, node: Node) -> bool {
        let is_unused = mentioned(node).is_some_and(|name| !self.used.contains(&name));
        let has = |name: &str| node.has_attribute(name);
        is_unused
            && if kind(node) == "attribute" {
                let is_optional = node.attribute("use").is_none_or(|usage| usage.trim() == "optional");
                is_optional && !has("default") && !has("fixed") && !self.has_open_attributes
            } else {
                let is_alternative = node.parent().is_some_and(|parent| kind(parent) == "choice");
                let has_key = node.descendants().any(|inner| ["key", "unique"].contains(&kind(inner)));
                (is_alternative || node.attribute("minOccurs").is_some_and(|least| least.trim() == "0"))
                    && !has_key
            }
    }
}

fn local(qualified: &str) -> &str {
    qualified.trim().rsplit(':').next().unwrap_or_default()
}

/// The name that `node` declares.
fn declared<'n>(node: Node<'n, '_>) -> Option<Name<'n>> {
    let space = match kind(node) {
        "" => return None,
        "simpleType" | "complexType" => "type",
        "key" | "unique" => "key",
        other => other,
    };
    Some((space, node.attribute("name")?.trim()))
}

/// The element or attribute that `node` declares or refers to.
fn mentioned<'n>(node: Node<'n, '_>) -> Option<Name<'n>> {
    let name = node.attribute("name").or_else(|| node.attribute("ref"))?;
    ["element", "attribute"].contains(&kind(node)).then(|| (kind(node), local(name)))
}

/// The global declarations that the attributes of `node` name.
fn references<'n>(node: Node<'n, 'n>) -> impl Iterator<Item = Name<'n>> {
    node.attributes().flat_map(move |attribute| {
        let space = match attribute.name() {
            "type" | "base" | "itemType" | "memberTypes" => Some("type"),
            "ref" => Some(kind(node)),
            "substitutionGroup" => Some("element"),
            "refer" => Some("key"),
            _ => None,
        };
        words(attribute.value()).filter_map(move |name| Some((space?, local(name))))
    })
}

/// A declaration under which the element of `top` is invalid wherever it stands.
fn stub(top: Node) -> String {
    let source = &top.document().input_text()[top.range()];
    let tag = dtdsim_core::syntax::leading_name(&source["<".len()..]);
    format!("<{tag} name=\"{}\" abstract=\"true\"/>", top.attribute("name").unwrap_or_default())
}
