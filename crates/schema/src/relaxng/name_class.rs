//! Sets of names.

use std::fmt;

use dtdsim_core::Label;

/// A name with its namespace URI, which is empty for none.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExpandedName {
    /// The name without a prefix.
    pub local: Label,
    /// The namespace URI.
    pub namespace: Label,
}

impl ExpandedName {
    /// The name `local` in `namespace`.
    pub fn new(namespace: Label, local: &str) -> Self {
        Self { local: Label::new(local), namespace }
    }

    /// Its local name, with the prefix that documents give it if its namespace has a customary one.
    pub fn usual_spelling(&self) -> String {
        let prefix = match self.namespace.as_str() {
            roxmltree::NS_XML_URI => "xml:",
            "http://www.w3.org/1999/xlink" => "xlink:",
            "http://www.w3.org/2001/XMLSchema-instance" => "xsi:",
            _ => "",
        };
        format!("{prefix}{}", self.local)
    }
}

/// The names that an element or attribute pattern matches.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NameClass {
    /// One name.
    Name(ExpandedName),
    /// `anyName`, or `nsName` where there is a namespace.
    Wildcard {
        /// The only namespace matched.
        namespace: Option<Label>,
        /// The names left out.
        except: Vec<NameClass>,
    },
    /// The names of any of these classes.
    Choice(Vec<NameClass>),
}

/// Stands for every name and namespace that a schema does not mention: no name holds a `*`.
const UNMENTIONED: &str = "*";

impl NameClass {
    /// Whether the class matches `name`.
    pub fn contains(&self, name: &ExpandedName) -> bool {
        match self {
            Self::Name(own) => own == name,
            Self::Wildcard { namespace, except } => {
                namespace.as_ref().is_none_or(|own| *own == name.namespace)
                    && !except.iter().any(|class| class.contains(name))
            }
            Self::Choice(classes) => classes.iter().any(|class| class.contains(name)),
        }
    }

    /// Whether the class matches `name` other than by a wildcard.
    pub fn spells_out(&self, name: &ExpandedName) -> bool {
        match self {
            Self::Name(own) => own == name,
            Self::Wildcard { .. } => false,
            Self::Choice(classes) => classes.iter().any(|class| class.spells_out(name)),
        }
    }

    /// The names that the class spells out.
    pub fn names(&self) -> Vec<ExpandedName> {
        match self {
            Self::Name(name) => vec![name.clone()],
            Self::Wildcard { .. } => Vec::new(),
            Self::Choice(classes) => classes.iter().flat_map(Self::names).collect(),
        }
    }

    /// 0 for a finite class, 1 for one that takes in a namespace, and 2 for one that takes in any.
    pub fn breadth(&self) -> u8 {
        match self {
            Self::Name(_) => 0,
            Self::Wildcard { namespace, .. } => 1 + u8::from(namespace.is_none()),
            Self::Choice(classes) => classes.iter().map(Self::breadth).max().unwrap_or(0),
        }
    }

    /// One name from each region into which the class cuts the set of all names.
    pub fn representatives(&self) -> Vec<ExpandedName> {
        match self {
            Self::Name(name) => vec![name.clone()],
            Self::Wildcard { namespace, except } => {
                let rest = ExpandedName::new(namespace.clone().unwrap_or(UNMENTIONED.into()), UNMENTIONED);
                except.iter().flat_map(Self::representatives).chain([rest]).collect()
            }
            Self::Choice(classes) => classes.iter().flat_map(Self::representatives).collect(),
        }
    }

    /// The class in full, with its namespaces and exceptions.
    pub(super) fn spelling(&self) -> String {
        let list = |classes: &[Self]| classes.iter().map(Self::spelling).collect::<Vec<_>>().join("|");
        match self {
            Self::Name(name) => format!("{{{}}}{}", name.namespace, name.local),
            Self::Wildcard { except, .. } => format!("{self}-({})", list(except)),
            Self::Choice(classes) => list(classes),
        }
    }

    /// A name that both classes match.
    pub(super) fn overlap(&self, other: &Self) -> Option<ExpandedName> {
        let mut names = self.representatives().into_iter().chain(other.representatives());
        names.find(|name| self.contains(name) && other.contains(name))
    }

    /// Checks the constraints of section 4.16.
    pub(super) fn check(&self, is_attribute: bool) -> Result<(), &'static str> {
        let is_declaration = |name: &ExpandedName| {
            matches!(
                (name.namespace.as_str(), name.local.as_str()),
                ("", "xmlns") | ("http://www.w3.org/2000/xmlns" | "http://www.w3.org/2000/xmlns/", _)
            )
        };
        if is_attribute && self.representatives().iter().any(is_declaration) {
            return Err("a namespace declaration (xmlns) is not an attribute");
        }
        match self {
            Self::Name(_) => Ok(()),
            Self::Wildcard { except, .. } if except.iter().any(|class| class.breadth() >= self.breadth()) => {
                Err("the exception to a wildcard must be narrower than the wildcard")
            }
            Self::Wildcard { except: classes, .. } | Self::Choice(classes) => {
                classes.iter().try_for_each(|class| class.check(false))
            }
        }
    }
}

/// Local names, with `*` for any name and `{uri}*` for any name in a namespace.
impl fmt::Display for NameClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => name.local.fmt(f),
            Self::Wildcard { namespace: Some(namespace), .. } => write!(f, "{{{namespace}}}*"),
            Self::Wildcard { namespace: None, .. } => f.write_str("*"),
            Self::Choice(classes) => {
                f.write_str(&classes.iter().map(Self::to_string).collect::<Vec<_>>().join("|"))
            }
        }
    }
}
