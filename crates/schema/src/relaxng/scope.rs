//! One flat list of definitions from nested grammars: `combine` and references (sections 4.16 to 4.18).

use dtdsim_core::Label;
use rustc_hash::FxHashMap;

use super::Operator;
use super::syntax::{Definition, Kind, Node, Place, Result, describe};

/// All the parts of a definition, combined.
pub(super) struct Combined {
    pub name: Option<Label>,
    pub body: Node,
}

/// Turns each reference and grammar under `root` into a link to one of the definitions returned.
pub(super) fn resolve(root: &mut Node) -> Result<Vec<Combined>> {
    let mut scopes = Scopes::default();
    scopes.resolve(root)?;
    Ok(scopes.definitions)
}

#[derive(Default)]
struct Scopes {
    definitions: Vec<Combined>,
    /// The names of each enclosing grammar, outermost first.
    open: Vec<FxHashMap<Option<Label>, usize>>,
}

impl Scopes {
    fn resolve(&mut self, node: &mut Node) -> Result<()> {
        let at = node.at;
        let is_attribute = matches!(node.kind, Kind::Attribute(..));
        match &mut node.kind {
            Kind::Element(names, content) | Kind::Attribute(names, content) => {
                names.check(is_attribute).map_err(|cause| at.fault(cause))?;
                self.resolve(content)?;
            }
            Kind::OneOrMore(inner) | Kind::List(inner) | Kind::Data(_, Some(inner)) => self.resolve(inner)?,
            Kind::Join(_, nodes) => nodes.iter_mut().try_for_each(|node| self.resolve(node))?,
            Kind::Value(datatype, literal) if !literal.is_valid() => {
                return Err(at.fault(format!("'{}' is not a value of type {datatype}", literal.written)));
            }
            Kind::Reference { name, is_parent } => node.kind = Kind::Link(self.find(at, name, *is_parent)?),
            Kind::Grammar(parts) => node.kind = Kind::Link(self.grammar(at, std::mem::take(parts))?),
            _ => {}
        }
        Ok(())
    }

    fn find(&self, at: Place, name: &Label, is_parent: bool) -> Result<usize> {
        let scope = self.open.iter().rev().nth(is_parent.into());
        let place = if is_parent { " in the parent grammar" } else { "" };
        let found = scope.and_then(|scope| scope.get(&Some(name.clone())));
        found.copied().ok_or_else(|| at.fault(format!("'{name}' is not defined{place}")))
    }

    /// Adds a grammar's definitions, and returns the number of its start.
    fn grammar(&mut self, at: Place, parts: Vec<Definition>) -> Result<usize> {
        let first = self.definitions.len();
        let mut scope = FxHashMap::default();
        let mut namesakes: Vec<Vec<Definition>> = Vec::new();
        for part in parts {
            let number = *scope.entry(part.name.clone()).or_insert_with(|| {
                self.definitions.push(Combined { name: part.name.clone(), body: Kind::Empty.at(part.at) });
                namesakes.push(Vec::new());
                self.definitions.len() - 1
            });
            namesakes[number - first].push(part);
        }
        let start = *scope.get(&None).ok_or_else(|| at.fault("the grammar has no start pattern"))?;
        self.open.push(scope);
        for (number, parts) in (first..).zip(namesakes) {
            let mut body = combine(parts)?;
            self.resolve(&mut body)?;
            self.definitions[number].body = body;
        }
        self.open.pop();
        Ok(start)
    }
}

fn combine(parts: Vec<Definition>) -> Result<Node> {
    if let Some(again) = parts.iter().filter(|part| part.combine.is_none()).nth(1) {
        return Err(again.at.fault(format!("{} is defined twice without 'combine'", describe(&again.name))));
    }
    let operator = parts.iter().find_map(|part| part.combine).unwrap_or(Operator::Choice);
    if let Some(odd) = parts.iter().find(|part| part.combine.is_some_and(|own| own != operator)) {
        return Err(odd
            .at
            .fault(format!("{} is combined by both choice and interleave", describe(&odd.name))));
    }
    Ok(Node::join(parts[0].at, operator, parts.into_iter().map(|part| part.body).collect()))
}
