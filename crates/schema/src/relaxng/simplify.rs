//! From definitions to elements: references are expanded, and `notAllowed` and `empty` folded away
//! (sections 4.19 to 4.21).

use dtdsim_core::Label;
use dtdsim_core::limits::{PATTERN_NESTING, PATTERN_SIZE};

use super::load::too_deep;
use super::scope::Combined;
use super::syntax::{Kind, Node, Place, Result, describe};
use super::{Element, ElementId, Grammar, Operator, Pattern, PatternId};

const EMPTY: PatternId = PatternId(0);
const NOT_ALLOWED: PatternId = PatternId(1);

/// The grammar of `root`, and where each of its patterns was written.
pub(super) fn simplify(root: &Node, definitions: &[Combined]) -> Result<(Grammar, Vec<Place>)> {
    let mut simplifier = Simplifier {
        definitions,
        expansions: vec![Expansion::Unseen; definitions.len()],
        patterns: vec![Pattern::Empty, Pattern::NotAllowed],
        places: vec![root.at; 2],
        extents: vec![Extent::default(); 2],
        elements: Vec::new(),
        contents: Vec::new(),
    };
    let start = simplifier.pattern(root, None, 0)?;
    // Contents wait their turn, so elements may nest to any depth.
    let mut next = 0;
    while let Some(&content) = simplifier.contents.get(next) {
        let definition = simplifier.elements[next].definition.clone();
        simplifier.elements[next].content = simplifier.pattern(content, definition.as_ref(), 0)?;
        next += 1;
    }
    Ok((Grammar::new(simplifier.patterns, simplifier.elements, start), simplifier.places))
}

#[derive(Clone, Copy)]
enum Expansion {
    Unseen,
    Begun,
    Done(PatternId),
}

/// How large a pattern would be as a tree, with nothing shared.
#[derive(Clone, Copy, Default)]
struct Extent {
    depth: usize,
    size: u32,
}

struct Simplifier<'s> {
    definitions: &'s [Combined],
    expansions: Vec<Expansion>,
    patterns: Vec<Pattern>,
    places: Vec<Place>,
    extents: Vec<Extent>,
    elements: Vec<Element>,
    contents: Vec<&'s Node>,
}

impl<'s> Simplifier<'s> {
    fn pattern(&mut self, node: &'s Node, definition: Option<&Label>, depth: usize) -> Result<PatternId> {
        if depth > PATTERN_NESTING {
            return Err(too_deep(node.at));
        }
        let mut inner = |node| self.pattern(node, definition, depth + 1);
        let pattern = match &node.kind {
            Kind::Empty => return Ok(EMPTY),
            Kind::NotAllowed => return Ok(NOT_ALLOWED),
            Kind::Text => Pattern::Text,
            Kind::Value(datatype, value) => Pattern::Value(datatype.clone(), value.clone()),
            Kind::Data(datatype, except) => {
                let except = except.as_deref().map(inner).transpose()?;
                Pattern::Data(datatype.clone(), except.filter(|&except| except != NOT_ALLOWED))
            }
            Kind::Attribute(names, value) => Pattern::Attribute(names.clone(), inner(value)?),
            Kind::List(items) => Pattern::List(inner(items)?),
            Kind::OneOrMore(repeated) => Pattern::OneOrMore(inner(repeated)?),
            Kind::Join(operator, nodes) => {
                let mut parts = nodes.iter().map(inner).collect::<Result<Vec<_>>>()?;
                let neutral = if *operator == Operator::Choice { NOT_ALLOWED } else { EMPTY };
                parts.retain(|&part| part != neutral);
                match parts[..] {
                    [] => return Ok(neutral),
                    [only] => return Ok(only),
                    _ if parts.iter().all(|&part| part == EMPTY) => return Ok(EMPTY),
                    _ => Pattern::Join(*operator, parts),
                }
            }
            Kind::Element(names, content) => {
                self.elements.push(Element {
                    names: names.clone(),
                    content: EMPTY,
                    definition: definition.cloned(),
                });
                self.contents.push(content);
                Pattern::Element(ElementId(self.elements.len() as u32 - 1))
            }
            Kind::Link(number) => return self.expand(node.at, *number, depth),
            Kind::Reference { .. } | Kind::Grammar(_) => unreachable!("scopes are resolved first"),
        };
        self.add(node.at, pattern)
    }

    fn expand(&mut self, at: Place, number: usize, depth: usize) -> Result<PatternId> {
        let Combined { name, body } = &self.definitions[number];
        match self.expansions[number] {
            Expansion::Done(pattern) => Ok(pattern),
            Expansion::Begun => {
                Err(at.fault(format!("{} refers to itself with no element between", describe(name))))
            }
            Expansion::Unseen => {
                self.expansions[number] = Expansion::Begun;
                let pattern = self.pattern(body, name.as_ref(), depth + 1)?;
                self.expansions[number] = Expansion::Done(pattern);
                Ok(pattern)
            }
        }
    }

    fn add(&mut self, at: Place, pattern: Pattern) -> Result<PatternId> {
        if pattern.parts().contains(&NOT_ALLOWED) {
            return Ok(NOT_ALLOWED);
        }
        if matches!(pattern, Pattern::OneOrMore(EMPTY)) {
            return Ok(EMPTY);
        }
        let parts = || pattern.parts().iter().map(|part| self.extents[part.index()]);
        let extent = Extent {
            depth: 1 + parts().map(|part| part.depth).max().unwrap_or(0),
            size: parts().fold(1, |size, part| size.saturating_add(part.size)),
        };
        if extent.depth > PATTERN_NESTING {
            return Err(too_deep(at));
        }
        if extent.size > PATTERN_SIZE {
            return Err(at.past_limit(format!("a content model expands to over {PATTERN_SIZE} patterns")));
        }
        self.patterns.push(pattern);
        self.places.push(at);
        self.extents.push(extent);
        Ok(PatternId(self.patterns.len() as u32 - 1))
    }
}
