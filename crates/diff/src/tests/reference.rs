//! The canonical form and XPath, written plainly on another parser.

use roxmltree::{Document, Node, NodeType};

/// A text that is equal for two documents just if they are the same.
pub fn canonical(text: &str) -> String {
    spelt(Document::parse(text).unwrap_or_else(|error| panic!("{error} in {text}")).root())
}

fn spelt(node: Node) -> String {
    let mut attributes =
        Vec::from_iter(node.attributes().map(|found| (found.namespace(), found.name(), found.value())));
    attributes.sort_unstable();
    let content =
        String::from_iter(node.children().filter(|child| !child.is_text() || keeps_space(node)).map(spelt));
    match node.node_type() {
        NodeType::Root | NodeType::Element => {
            let name = node.tag_name();
            format!("({:?} {} {attributes:?} {content})", name.namespace().unwrap_or(""), name.name())
        }
        NodeType::PI => format!("{:?}", node.pi()),
        kind => format!("{kind:?}{:?}", node.text()),
    }
}

fn is_words(node: Node) -> bool {
    node.is_text() && !node.text().unwrap().trim_ascii().is_empty()
}

fn keeps_space(element: Node) -> bool {
    let space = element.ancestors().find_map(|node| node.attribute((roxmltree::NS_XML_URI, "space")));
    let texts = || element.children().filter(Node::is_text);
    let holds_words = |node: Option<Node>| node.is_some_and(|node| node.descendants().any(is_words));
    let parts_words =
        texts().any(|text| holds_words(text.prev_sibling()) && holds_words(text.next_sibling()));
    let is_laid_out =
        texts().any(|text| text.prev_sibling().is_none() || text.text().unwrap().contains('\n'));
    space == Some("preserve")
        || texts().any(is_words)
        || element.children().all(|child| child.is_text())
        || (parts_words && !is_laid_out)
}

/// The value or local name of each node that `path` selects, with the root's prefixes.
pub fn select(document: &Document, path: &str) -> Vec<String> {
    let namespace = |prefix: Option<&str>| match prefix {
        Some("xml") => roxmltree::NS_XML_URI,
        Some(_) => document.root_element().lookup_namespace_uri(prefix).expect("a declared prefix"),
        None => "",
    };
    let is_named = |test: &str, uri: Option<&str>, local: &str| {
        let (prefix, wanted) =
            test.split_once(':').map_or((None, test), |(prefix, local)| (Some(prefix), local));
        match test.strip_prefix("*[").and_then(|test| test.split('\'').nth(1)) {
            Some(written) => {
                written.rsplit(':').next() == Some(local) && (test.contains("local-") || uri.is_some())
            }
            None => wanted == local && uri.unwrap_or("") == namespace(prefix),
        }
    };
    let mut found = vec![document.root()];
    for step in path.split('/').filter(|step| !step.is_empty()) {
        if let Some(test) = step.strip_prefix('@') {
            let attributes = found.iter().flat_map(|node| node.attributes());
            let named =
                attributes.filter(|attribute| is_named(test, attribute.namespace(), attribute.name()));
            return named.map(|attribute| attribute.value().into()).collect();
        }
        let numbered = step
            .rsplit_once('[')
            .and_then(|(test, rest)| Some((test, rest.trim_end_matches(']').parse::<usize>().ok()?)));
        let (test, position) = numbered.map_or((step, None), |(test, position)| (test, Some(position)));
        let passes = |node: &Node| match node.node_type() {
            NodeType::Text => test == "text()",
            NodeType::Comment => test == "comment()",
            NodeType::PI => test == format!("processing-instruction('{}')", node.pi().unwrap().target),
            _ => !test.contains("')") && is_named(test, node.tag_name().namespace(), node.tag_name().name()),
        };
        let in_parent = |parent: &Node<'_, '_>| {
            let numbered = parent.children().filter(passes).zip(1..);
            Vec::from_iter(
                numbered
                    .filter(|&(_, at)| position.is_none_or(|position| at == position))
                    .map(|(node, _)| node.id()),
            )
        };
        found = found.iter().flat_map(in_parent).map(|id| document.get_node(id).unwrap()).collect();
    }
    let value = |node: &Node| {
        if node.is_element() { node.tag_name().name().into() } else { node.text().unwrap_or("").into() }
    };
    found.iter().map(value).collect()
}
