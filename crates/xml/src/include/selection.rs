//! Evaluating XPath on a recording.

use dtdsim_core::limits::ExpansionBudget;
use dtdsim_core::syntax::QualifiedName;
use dtdsim_core::{Label, Result, syntax};

use super::recording::{NodeKind, Recording};
use super::xpath::{Axis, Expression, Path, Relation, Start, Step, Test};

pub struct Selection<'s> {
    pub recording: &'s Recording,
    /// Pays for each node that is looked at, so that no path can take long.
    pub budget: &'s mut ExpansionBudget,
}

/// A node, as the `position`th of the `last` candidates.
#[derive(Clone, Copy)]
struct Context {
    node: usize,
    position: usize,
    last: usize,
}

impl Selection<'_> {
    /// The nodes that `expression` selects from `node`, in document order.
    pub fn nodes(&mut self, expression: &Expression, node: usize) -> Result<Vec<usize>> {
        let Expression::Union(paths) = expression else { return Ok(Vec::new()) };
        let mut nodes = Vec::new();
        for path in paths {
            nodes.extend(self.follow(path, node)?);
        }
        Ok(in_order(nodes))
    }

    fn follow(&mut self, path: &Path, node: usize) -> Result<Vec<usize>> {
        let mut nodes = match &path.start {
            Start::Context => vec![node],
            Start::Document => vec![0],
            Start::Ids(ids) => {
                syntax::words(ids).filter_map(|id| self.recording.ids.get(id).copied()).collect()
            }
        };
        for step in &path.steps {
            let mut reached = Vec::new();
            for node in nodes {
                reached.extend(self.step(step, node)?);
            }
            nodes = in_order(reached);
        }
        Ok(nodes)
    }

    fn step(&mut self, Step { axis, test, predicates }: &Step, from: usize) -> Result<Vec<usize>> {
        let (recording, node) = (self.recording, &self.recording.nodes[from]);
        let mut candidates = match axis {
            Axis::Child => Vec::from_iter(recording.children(from)),
            Axis::Descendant => Vec::from_iter(from + 1..node.end),
            Axis::DescendantOrSelf => Vec::from_iter(from..node.end),
            Axis::Itself => vec![from],
            Axis::Parent | Axis::FollowingSibling if from == 0 => Vec::new(),
            Axis::Parent => vec![node.parent],
            Axis::FollowingSibling => {
                Vec::from_iter(recording.children(node.parent).filter(|&other| other > from))
            }
        };
        self.budget.spend_exactly(candidates.len())?;
        candidates.retain(|&candidate| match (&recording.nodes[candidate].kind, test) {
            (_, Test::Node) | (NodeKind::Text(_), Test::Text) => true,
            (NodeKind::Element { name, .. }, _) => is_named(test, name.namespace.as_str(), &name.local),
            _ => false,
        });
        for predicate in predicates {
            let (last, mut kept) = (candidates.len(), Vec::new());
            for (position, node) in (1..).zip(candidates) {
                let holds = match predicate {
                    Expression::Number(wanted) => position as f64 == *wanted,
                    Expression::Last => position == last,
                    _ => self.holds(predicate, Context { node, position, last })?,
                };
                kept.extend(holds.then_some(node));
            }
            candidates = kept;
        }
        Ok(candidates)
    }

    fn holds(&mut self, expression: &Expression, context: Context) -> Result<bool> {
        let mut each = |operands: &[Expression]| -> Result<Vec<bool>> {
            operands.iter().map(|operand| self.holds(operand, context)).collect()
        };
        Ok(match expression {
            Expression::Any(operands) => each(operands)?.contains(&true),
            Expression::All(operands) => !each(operands)?.contains(&false),
            Expression::Not(operand) => !self.holds(operand, context)?,
            Expression::Compare(left, relation, right) => {
                let as_numbers = is_number(left) || is_number(right);
                let (left, right) = (self.values(left, context)?, self.values(right, context)?);
                self.budget.spend_exactly(left.len() * right.len())?;
                left.iter().any(|a| right.iter().any(|b| compare(a, *relation, b, as_numbers)))
            }
            Expression::Union(_) => !self.values(expression, context)?.is_empty(),
            _ => self.values(expression, context)?.iter().any(|value| !value.is_empty()),
        })
    }

    /// The string of each thing that `expression` stands for.
    fn values(&mut self, expression: &Expression, context: Context) -> Result<Vec<String>> {
        let name = self.recording.name(context.node);
        let value = match expression {
            Expression::Literal(text) => text.clone(),
            Expression::Number(number) => number.to_string(),
            Expression::Position => context.position.to_string(),
            Expression::Last => context.last.to_string(),
            Expression::LocalName => name.map(|name| name.local.to_string()).unwrap_or_default(),
            Expression::QualifiedName => name.map(|name| name.qualified.to_string()).unwrap_or_default(),
            Expression::Union(paths) => {
                let mut values = Vec::new();
                for path in paths {
                    for node in self.follow(path, context.node)? {
                        match &path.attribute {
                            Some(test) => values.extend(self.attribute_values(node, test)),
                            None => values.push(self.text_of(node)?),
                        }
                    }
                }
                return Ok(values);
            }
            _ => self.holds(expression, context)?.to_string(),
        };
        Ok(vec![value])
    }

    fn attribute_values(&self, node: usize, test: &Test) -> impl Iterator<Item = String> {
        let recording = self.recording;
        let namespace = move |prefix: &Label| {
            let mut bindings = recording.ancestry(node).flat_map(|outer| recording.bindings(outer));
            let bound = bindings.find(|(bound, _)| bound == prefix).map(|(_, uri)| uri.as_str());
            if prefix.as_str() == "xml" { roxmltree::NS_XML_URI } else { bound.unwrap_or_default() }
        };
        let is_wanted = move |name: &QualifiedName| {
            name.binds.is_none() && is_named(test, name.prefix.as_ref().map_or("", namespace), &name.local)
        };
        let attributes = recording.attributes(node).iter();
        attributes
            .filter(move |attribute| is_wanted(&recording.names[attribute.name.index()]))
            .map(|attribute| attribute.value(&recording.strings).into())
    }

    fn text_of(&mut self, node: usize) -> Result<String> {
        let Recording { nodes, strings, .. } = self.recording;
        let within = &nodes[node..nodes[node].end];
        let runs = within.iter().filter_map(|node| match &node.kind {
            NodeKind::Text(span) => Some(&strings[span.clone()]),
            _ => None,
        });
        let text: String = runs.collect();
        self.budget.spend_exactly(within.len() + text.len())?;
        Ok(text)
    }
}

fn in_order(mut nodes: Vec<usize>) -> Vec<usize> {
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}

fn is_named(test: &Test, own_namespace: &str, own_local: &Label) -> bool {
    let Test::Name { namespace, local } = test else { return false };
    namespace.as_ref().is_none_or(|wanted| wanted == own_namespace)
        && local.as_ref().is_none_or(|wanted| wanted == own_local.as_str())
}

fn is_number(expression: &Expression) -> bool {
    matches!(expression, Expression::Number(_) | Expression::Position | Expression::Last)
}

fn compare(a: &str, relation: Relation, b: &str, as_numbers: bool) -> bool {
    let [x, y] = [a, b].map(|text| text.trim().parse().unwrap_or(f64::NAN));
    let is_equal = if as_numbers { x == y } else { a == b };
    match relation {
        Relation::Equal => is_equal,
        Relation::Unequal => !is_equal,
        Relation::Less => x < y,
        Relation::AtMost => x <= y,
        Relation::Greater => x > y,
        Relation::AtLeast => x >= y,
    }
}
