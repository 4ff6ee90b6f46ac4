//! What an element or attribute may hold.

use dtdsim_schema::relaxng::{NameClass, Operator};

/// The library of XML Schema's datatypes in RELAX NG.
pub const XSD_LIBRARY: &str = "http://www.w3.org/2001/XMLSchema-datatypes";

/// The patterns of RELAX NG, of which the other languages have some. Their nesting is bounded by the
/// limits of this crate and of RELAX NG, so functions may recurse over them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Pattern {
    #[default]
    Empty,
    NotAllowed,
    Text,
    /// An element of the definition with this number.
    Element(usize),
    Attribute(NameClass, Box<Pattern>),
    Join(Operator, Vec<Pattern>),
    Repeat(Repetition, Box<Pattern>),
    List(Box<Pattern>),
    Value(Datatype, String),
    /// The values of a type, less those that a pattern matches.
    Data(Datatype, Option<Box<Pattern>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Repetition {
    pub may_lack: bool,
    pub may_repeat: bool,
}

impl Repetition {
    pub const ONCE: Self = Self { may_lack: false, may_repeat: false };
    pub const OPTIONAL: Self = Self { may_lack: true, may_repeat: false };
    pub const ONE_OR_MORE: Self = Self { may_lack: false, may_repeat: true };
    pub const ZERO_OR_MORE: Self = Self { may_lack: true, may_repeat: true };

    /// How DTDs and the compact syntax write it.
    pub fn symbol(self) -> &'static str {
        match (self.may_lack, self.may_repeat) {
            (false, false) => "",
            (true, false) => "?",
            (false, true) => "+",
            (true, true) => "*",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Datatype {
    /// Empty for RELAX NG's own.
    pub library: String,
    pub name: String,
    pub parameters: Vec<(String, String)>,
}

impl Pattern {
    /// A value of one of XML Schema's types.
    pub fn data(name: &str) -> Self {
        Self::Data(Datatype { library: XSD_LIBRARY.into(), name: name.into(), parameters: Vec::new() }, None)
    }

    /// This value, with any white space around it.
    pub fn token(value: &str) -> Self {
        Self::Value(
            Datatype { library: String::new(), name: "token".into(), parameters: Vec::new() },
            value.into(),
        )
    }

    /// Text, and these elements in any order.
    pub fn mixed(elements: impl IntoIterator<Item = Self>) -> Self {
        Self::choice([Self::Text].into_iter().chain(elements)).repeated(Repetition::ZERO_OR_MORE)
    }

    /// One of `parts`, as simply as it can be put.
    pub fn choice(parts: impl IntoIterator<Item = Self>) -> Self {
        let (mut alternatives, mut may_lack) = (Vec::new(), false);
        for part in parts {
            let (part, is_optional) = part.without_option();
            may_lack |= is_optional;
            alternatives.extend(part.into_parts(Operator::Choice));
        }
        let mut seen = rustc_hash::FxHashSet::default();
        alternatives
            .retain(|part| !matches!(part, Self::Empty | Self::NotAllowed) && seen.insert(part.clone()));
        Self::of_parts(Operator::Choice, alternatives, Self::NotAllowed)
            .repeated(Repetition { may_lack, may_repeat: false })
    }

    /// `parts` under `operator`, as simply as it can be put.
    pub fn join(operator: Operator, parts: impl IntoIterator<Item = Self>) -> Self {
        if operator == Operator::Choice {
            return Self::choice(parts);
        }
        let parts = parts.into_iter().flat_map(|part| part.into_parts(operator));
        let parts = Vec::from_iter(parts.filter(|part| *part != Self::Empty));
        if parts.contains(&Self::NotAllowed) {
            Self::NotAllowed
        } else {
            Self::of_parts(operator, parts, Self::Empty)
        }
    }

    /// This pattern so often, as simply as it can be put.
    pub fn repeated(self, how: Repetition) -> Self {
        match self {
            Self::NotAllowed if how.may_lack => Self::Empty,
            Self::Empty | Self::NotAllowed | Self::Text => self,
            Self::Repeat(inner, part) => part.repeated(Repetition {
                may_lack: how.may_lack || inner.may_lack,
                may_repeat: how.may_repeat || inner.may_repeat,
            }),
            _ if !how.may_repeat && (!how.may_lack || self.may_be_empty()) => self,
            _ => Self::Repeat(how, Box::new(self)),
        }
    }

    /// Whether an element with nothing in it matches, going by its structure.
    pub fn may_be_empty(&self) -> bool {
        match self {
            Self::Empty | Self::Text => true,
            Self::Join(Operator::Choice, parts) => parts.iter().any(Self::may_be_empty),
            Self::Join(_, parts) => parts.iter().all(Self::may_be_empty),
            Self::Repeat(how, part) => how.may_lack || part.may_be_empty(),
            _ => false,
        }
    }

    /// The patterns directly inside this one.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Join(_, parts) => parts,
            Self::Attribute(_, part)
            | Self::Repeat(_, part)
            | Self::List(part)
            | Self::Data(_, Some(part)) => std::slice::from_ref(part),
            _ => &[],
        }
    }

    /// This pattern and all inside it, in the order in which they are written.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || stack.pop().inspect(|next| stack.extend(next.parts().iter().rev())))
    }

    /// The values that it allows, if it only lists some.
    pub fn literals(&self) -> Option<Vec<&str>> {
        let alternatives = match self {
            Self::Join(Operator::Choice, parts) => parts,
            _ => std::slice::from_ref(self),
        };
        alternatives
            .iter()
            .map(|part| if let Self::Value(_, value) = part { Some(&**value) } else { None })
            .collect()
    }

    /// The numbers of the definitions that it refers to.
    pub fn elements(&self) -> impl Iterator<Item = usize> {
        self.walk().filter_map(|part| if let Self::Element(number) = part { Some(*number) } else { None })
    }

    /// The pattern with `replacement` in place of each element.
    pub fn with_elements(&self, replacement: &mut impl FnMut(usize) -> Self) -> Self {
        match self {
            Self::Element(number) => replacement(*number),
            Self::Join(operator, parts) => Self::join(
                *operator,
                Vec::from_iter(parts.iter().map(|part| part.with_elements(replacement))),
            ),
            Self::Repeat(how, part) => part.with_elements(replacement).repeated(*how),
            _ => self.clone(),
        }
    }

    /// The parts that `operator` joins in it, or else itself.
    pub fn into_parts(self, operator: Operator) -> Vec<Self> {
        match self {
            Self::Join(own, parts) if own == operator => parts,
            other => vec![other],
        }
    }

    /// The pattern without a `?` around it, and whether it had one or is empty.
    fn without_option(self) -> (Self, bool) {
        match self {
            Self::Repeat(how, part) => (part.repeated(Repetition { may_lack: false, ..how }), how.may_lack),
            Self::Empty => (self, true),
            _ => (self, false),
        }
    }

    fn of_parts(operator: Operator, mut parts: Vec<Self>, if_none: Self) -> Self {
        if parts.len() > 1 { Self::Join(operator, parts) } else { parts.pop().unwrap_or(if_none) }
    }
}

impl Datatype {
    /// Whether it is the type that a value has unless another is named.
    pub fn is_token(&self) -> bool {
        self.library.is_empty() && self.name == "token"
    }
}
