//! What can be wrong: with a value, and with the definition of a type.

use std::fmt;

use dtdsim_core::prose::{counted, one_of};

use crate::{Datatype, Facet, Variety};

/// More alternatives than this help nobody.
const SHOWN: usize = 12;

/// Why a string is no value of a type. It displays as what was allowed, such as "at most 5 characters".
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Flaw<'d> {
    /// It is not written as this type's values are.
    Form(&'d Datatype),
    /// It does not match this pattern.
    Pattern(&'d str),
    /// It is none of these.
    Enumeration(&'d [String]),
    /// It has too many or too few of something: the facet, its value, and what it counts.
    Count(Facet, usize, &'static str),
    /// It is not on the right side of this value.
    Bound(Facet, &'d str),
}

impl fmt::Display for Flaw<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Form(datatype) => write_form(datatype, f),
            Self::Pattern(pattern) => write!(f, "a value that matches {pattern}"),
            Self::Enumeration(values) => {
                let mut shown: Vec<_> =
                    values.iter().take(SHOWN).map(|value| format!("\"{value}\"")).collect();
                shown.extend((values.len() > SHOWN).then(|| format!("{} more", values.len() - SHOWN)));
                f.write_str(&one_of(&shown))
            }
            Self::Count(Facet::Length, count, unit) => write!(f, "exactly {}", counted(count, unit)),
            Self::Count(Facet::MinLength, count, unit) => write!(f, "at least {}", counted(count, unit)),
            Self::Count(_, count, unit) => write!(f, "at most {}", counted(count, unit)),
            Self::Bound(Facet::MinInclusive, bound) => write!(f, "a value of at least {bound}"),
            Self::Bound(Facet::MinExclusive, bound) => write!(f, "a value above {bound}"),
            Self::Bound(Facet::MaxInclusive, bound) => write!(f, "a value of at most {bound}"),
            Self::Bound(_, bound) => write!(f, "a value below {bound}"),
        }
    }
}

fn write_form(datatype: &Datatype, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match (datatype.variety(), datatype.built_in_name()) {
        (Variety::Union(members), _) => {
            let describe = |member: &Datatype| match member.enumeration() {
                Some(values) => Flaw::Enumeration(values).to_string(),
                None if matches!(member.variety(), Variety::Union(_)) => Flaw::Form(member).to_string(),
                None => format!("a value of type {member}"),
            };
            let described: Vec<_> = members.iter().take(SHOWN).map(|member| describe(member)).collect();
            f.write_str(&described.join(", or "))
        }
        (_, name @ ("QName" | "NOTATION")) => write!(f, "a value of type {name} whose prefix is declared"),
        (_, name) => write!(f, "a value of type {name}"),
    }
}

/// A fault in the definition of a type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misuse {
    /// The name of the rule that it breaks, or [`Misuse::LIMIT`].
    pub rule: &'static str,
    /// What is wrong.
    pub cause: String,
}

impl Misuse {
    /// The rule of a definition that is legal, but past a stated limit.
    pub const LIMIT: &'static str = "limit";

    pub(crate) fn new(rule: &'static str, cause: impl Into<String>) -> Self {
        Self { rule, cause: cause.into() }
    }
}

impl fmt::Display for Misuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Misuse {}
