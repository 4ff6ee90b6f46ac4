//! Simple types, and how lists and unions are made of them.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use dtdsim_core::syntax::words;

use crate::atom::{Decimal, Form};
use crate::facet::{Facets, WhiteSpace};
use crate::{Facet, Misuse, Prefixes, trim};

/// The most types that go into one, each counted as often as it is used. It bounds the time that a value
/// takes, and every recursion over a type.
const PARTS: usize = 1000;
/// Up to so many values, searching an enumeration is quicker than hashing.
const SEARCHED: usize = 24;

/// A set of strings, and the values that they stand for.
///
/// It displays as its definition, such as `integer {minInclusive = "1"}`.
#[derive(Debug)]
pub struct Datatype {
    pub(crate) variety: Variety,
    /// How an atomic type's values are written.
    pub(crate) form: Form,
    pub(crate) built_in_name: &'static str,
    pub(crate) role: Option<Role>,
    pub(crate) facets: Facets,
    /// The facets that were added to the built-in type, list or union.
    pub(crate) written: Vec<(Facet, Arc<str>)>,
    pub(crate) parts: usize,
    pub(crate) needs_prefixes: bool,
    pub(crate) shortcut: Shortcut,
}

/// How a type's values are put together.
#[derive(Clone, Debug)]
pub enum Variety {
    /// They have no parts.
    Atomic,
    /// They are words of this type.
    List(Arc<Datatype>),
    /// They are those of the first of these types that allows the string.
    Union(Vec<Arc<Datatype>>),
}

/// What a name in a document must be, beyond well written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Unique in the document.
    Id,
    /// Some element's ID.
    IdRef,
    /// An unparsed entity of the DTD.
    Entity,
    /// A notation of the schema.
    Notation,
}

/// A quick way to tell that a string is a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shortcut {
    None,
    /// Every string is.
    Always,
    /// Every string of the right form is.
    Form,
    /// The enumeration's values are, as it writes them.
    Listed,
    /// A small integer is, within this range.
    Integer(RangeInclusive<i64>),
}

impl Datatype {
    /// The lists of `item`.
    pub fn list(item: Arc<Self>) -> Result<Arc<Self>, Misuse> {
        if item.holds_list() {
            return Err(Misuse::new("cos-list-of-atomic", "the items of a list cannot be lists"));
        }
        let (role, parts) = (item.role, item.parts + 1);
        Self { role, parts, ..Self::bare(Variety::List(item), WhiteSpace::Collapse) }.finished()
    }

    /// The values of any of `members`.
    pub fn union(members: Vec<Arc<Self>>) -> Result<Arc<Self>, Misuse> {
        let role = members.iter().find_map(|member| member.role);
        let parts = members.iter().map(|member| member.parts).sum::<usize>() + 1;
        Self { role, parts, ..Self::bare(Variety::Union(members), WhiteSpace::Preserve) }.finished()
    }

    pub(crate) fn bare(variety: Variety, white_space: WhiteSpace) -> Self {
        Self {
            variety,
            form: Form::String,
            built_in_name: "anySimpleType",
            role: None,
            facets: Facets { white_space, ..Facets::default() },
            written: Vec::new(),
            parts: 1,
            needs_prefixes: false,
            shortcut: Shortcut::None,
        }
    }

    pub(crate) fn finished(self) -> Result<Arc<Self>, Misuse> {
        if self.parts > PARTS {
            return Err(Misuse::new(Misuse::LIMIT, format!("a type is made of over {PARTS} others")));
        }
        Ok(self.with_shortcut())
    }

    pub(crate) fn with_shortcut(mut self) -> Arc<Self> {
        self.needs_prefixes = match &self.variety {
            Variety::Atomic => matches!(self.form, Form::QName | Form::Notation),
            Variety::List(item) => item.needs_prefixes,
            Variety::Union(members) => members.iter().any(|member| member.needs_prefixes),
        };
        let is_short_list = self.enumeration().is_some_and(|values| values.len() <= SEARCHED);
        // An enumeration's values were checked against the base, but not against the facets beside it.
        let only_lists = self.written.iter().all(|(facet, _)| *facet == Facet::Enumeration);
        self.shortcut = match (&self.variety, self.form) {
            _ if is_short_list && only_lists && !self.needs_prefixes => Shortcut::Listed,
            (Variety::Atomic, Form::Integer) if self.facets.ask_only_bounds() => {
                Shortcut::Integer(self.integer_range())
            }
            _ if !self.facets.ask_nothing() => Shortcut::None,
            (Variety::Atomic, Form::String) => Shortcut::Always,
            (Variety::Atomic, _) => Shortcut::Form,
            _ => Shortcut::None,
        };
        Arc::new(self)
    }

    fn integer_range(&self) -> RangeInclusive<i64> {
        let (mut least, mut most) = (i64::MIN, i64::MAX);
        for (facet, written) in &self.facets.bounds {
            let bound = Decimal::parse(written).map_or(0, |bound| bound.saturated());
            let inset = i64::from(facet.is_exclusive());
            if facet.is_lower() {
                least = least.max(bound.saturating_add(inset));
            } else {
                most = most.min(bound.saturating_sub(inset));
            }
        }
        least..=most
    }

    fn holds_list(&self) -> bool {
        match &self.variety {
            Variety::Atomic => false,
            Variety::List(_) => true,
            Variety::Union(members) => members.iter().any(|member| member.holds_list()),
        }
    }

    /// Whether it is atomic, a list or a union.
    pub fn variety(&self) -> &Variety {
        &self.variety
    }

    /// The nearest built-in type that it restricts, or is.
    pub fn built_in_name(&self) -> &'static str {
        self.built_in_name
    }

    /// The only values that it allows, as written, if it lists them.
    #[inline]
    pub fn enumeration(&self) -> Option<&[String]> {
        self.facets.enumeration.as_ref().map(|enumeration| enumeration.written.as_slice())
    }

    /// Whether every string is a value, so that none need be kept to be checked.
    #[inline]
    pub fn allows_all(&self) -> bool {
        matches!(self.shortcut, Shortcut::Always)
    }

    /// Whether facets were added to the built-in type, list or union that it comes from.
    pub fn has_own_facets(&self) -> bool {
        !self.written.is_empty()
    }

    /// Whether it is `ID`, or a restriction of it.
    pub fn is_id(&self) -> bool {
        self.built_in_name == "ID"
    }

    /// Whether what a string stands for can hang on the namespace bindings where it is written.
    #[inline]
    pub fn needs_prefixes(&self) -> bool {
        self.needs_prefixes
    }

    /// The role of its values, of its items, or of the first member that has one.
    #[inline]
    pub fn role(&self) -> Option<Role> {
        self.role
    }

    /// Calls `visit` on each name in the value `text` that has a role.
    pub fn names<'t>(&self, text: &'t str, prefixes: &dyn Prefixes, visit: &mut dyn FnMut(Role, &'t str)) {
        let Some(role) = self.role else { return };
        match &self.variety {
            Variety::Atomic => visit(role, trim(text)),
            Variety::List(item) => words(text).for_each(|word| item.names(word, prefixes, visit)),
            Variety::Union(members) => {
                if let Some(member) = members.iter().find(|member| member.allows(text, prefixes)) {
                    member.names(text, prefixes, visit);
                }
            }
        }
    }
}

impl fmt::Display for Datatype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.variety {
            Variety::List(item) if self.built_in_name == "anySimpleType" => write!(f, "list({item})")?,
            Variety::Union(members) => {
                let members: Vec<_> = members.iter().map(ToString::to_string).collect();
                write!(f, "({})", members.join(" | "))?;
            }
            _ => f.write_str(self.built_in_name)?,
        }
        self.written.iter().try_for_each(|(facet, value)| write!(f, " {{{facet} = \"{value}\"}}"))
    }
}
