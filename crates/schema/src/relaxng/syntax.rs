//! A schema as written, in either syntax, once its names are expanded and its files included.

use std::sync::Arc;

use dtdsim_core::Label;

use super::{Datatype, Literal, NameClass, Operator};

/// A place in one of the files read: a byte of compact syntax, or the number of a position in XML.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub file: usize,
    pub offset: usize,
}

/// What is wrong with a schema, and where.
pub struct Fault {
    pub at: Place,
    pub error: dtdsim_core::Error,
}

pub(super) type Result<T> = std::result::Result<T, Fault>;

impl Place {
    pub fn fault(self, cause: impl Into<String>) -> Fault {
        Fault { at: self, error: dtdsim_core::Error::malformed(cause) }
    }

    pub fn past_limit(self, cause: impl Into<String>) -> Fault {
        Fault { at: self, error: dtdsim_core::Error::limit(cause) }
    }
}

pub(super) struct Node {
    pub at: Place,
    pub kind: Kind,
}

pub(super) enum Kind {
    Empty,
    NotAllowed,
    Text,
    Element(NameClass, Box<Node>),
    Attribute(NameClass, Box<Node>),
    Join(Operator, Vec<Node>),
    OneOrMore(Box<Node>),
    List(Box<Node>),
    Value(Arc<Datatype>, Literal),
    Data(Arc<Datatype>, Option<Box<Node>>),
    Reference {
        name: Label,
        is_parent: bool,
    },
    Grammar(Vec<Definition>),
    /// What references and grammars become once scopes are resolved: a definition's number.
    Link(usize),
}

/// `define`, or `start` where there is no name.
pub(super) struct Definition {
    pub at: Place,
    pub name: Option<Label>,
    pub combine: Option<Operator>,
    pub body: Node,
}

impl Kind {
    pub fn at(self, at: Place) -> Node {
        Node { at, kind: self }
    }

    pub fn optional(node: Node) -> Self {
        let empty = Self::Empty.at(node.at);
        Self::Join(Operator::Choice, vec![node, empty])
    }

    pub fn zero_or_more(node: Node) -> Self {
        let at = node.at;
        Self::optional(Self::OneOrMore(node.into()).at(at))
    }

    pub fn mixed(node: Node) -> Self {
        let text = Self::Text.at(node.at);
        Self::Join(Operator::Interleave, vec![node, text])
    }
}

impl Node {
    /// `nodes` under `operator`, which a single node does not need.
    pub fn join(at: Place, operator: Operator, nodes: Vec<Node>) -> Self {
        match <[Node; 1]>::try_from(nodes) {
            Ok([only]) => only,
            Err(nodes) => Kind::Join(operator, nodes).at(at),
        }
    }
}

/// Names a definition in a message.
pub(super) fn describe(name: &Option<Label>) -> String {
    name.as_ref().map_or_else(|| "the start pattern".into(), |name| format!("'{name}'"))
}
