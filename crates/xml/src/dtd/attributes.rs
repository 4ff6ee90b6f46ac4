//! The attributes that a DTD declares.

use std::collections::hash_map::Entry;
use std::sync::{Arc, OnceLock};

use dtdsim_core::Label;
use dtdsim_core::syntax::{self, QualifiedName};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Origin;

/// One attribute of an ATTLIST.
#[derive(Debug)]
pub struct AttributeDeclaration {
    /// Its name.
    pub name: QualifiedName,
    /// Its type.
    pub kind: AttributeKind,
    /// Whether a tag must give it.
    pub presence: Presence,
    /// The value that it has where a tag does not give it.
    pub default: Option<Box<str>>,
}

/// The type of an attribute. In every type but `Text`, spare spaces are dropped from a value.
#[derive(Debug)]
pub enum AttributeKind {
    /// `CDATA`
    Text,
    /// `ID`
    Id,
    /// `IDREF`
    IdRef,
    /// `IDREFS`
    IdRefs,
    /// `ENTITY`
    Entity,
    /// `ENTITIES`
    Entities,
    /// `NMTOKEN`
    NameToken,
    /// `NMTOKENS`
    NameTokens,
    /// `NOTATION (a | b)`
    Notation(Enumeration),
    /// `(a | b)`
    Enumeration(Enumeration),
}

/// What an ATTLIST says after an attribute's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// `#REQUIRED`
    Required,
    /// `#IMPLIED`, or a default.
    Optional,
    /// `#FIXED`: only the default will do.
    Fixed,
}

/// The values that a type lists. Only validation looks at them, so until then they are one string.
#[derive(Debug)]
pub struct Enumeration {
    joined: Box<str>,
    set: OnceLock<FxHashSet<Box<str>>>,
}

impl Enumeration {
    pub(super) const SEPARATOR: char = '|';

    pub(super) fn new(joined: &str) -> Self {
        Self { joined: joined.into(), set: OnceLock::new() }
    }

    /// The values, as written.
    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.joined.split(Self::SEPARATOR)
    }

    /// Whether `value` is one of them.
    #[inline]
    pub fn contains(&self, value: &str) -> bool {
        self.set.get_or_init(|| self.values().map(Box::from).collect()).contains(value)
    }
}

impl AttributeKind {
    /// The keyword of the type. An enumeration has none.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Text => "CDATA",
            Self::Id => "ID",
            Self::IdRef => "IDREF",
            Self::IdRefs => "IDREFS",
            Self::Entity => "ENTITY",
            Self::Entities => "ENTITIES",
            Self::NameToken => "NMTOKEN",
            Self::NameTokens => "NMTOKENS",
            Self::Notation(_) => "NOTATION",
            Self::Enumeration(_) => "",
        }
    }

    /// The values that it lists, if it does.
    pub fn enumeration(&self) -> Option<&Enumeration> {
        if let Self::Notation(values) | Self::Enumeration(values) = self { Some(values) } else { None }
    }

    /// Whether `value`, which has no spare spaces, is written as the type asks.
    #[inline]
    pub fn allows(&self, value: &str) -> bool {
        let is_token = |word: &str| !word.is_empty() && syntax::leading_token(word).len() == word.len();
        match self {
            Self::Text => true,
            Self::Id | Self::IdRef | Self::Entity => syntax::is_name(value),
            Self::IdRefs | Self::Entities => value.split(' ').all(syntax::is_name),
            Self::NameToken => is_token(value),
            Self::NameTokens => value.split(' ').all(is_token),
            Self::Notation(values) | Self::Enumeration(values) => values.contains(value),
        }
    }
}

/// Attributes that are declared together. Many elements may share them.
pub(super) type Run = Arc<[AttributeDeclaration]>;

/// An attribute's declaration for one element, and where the ATTLIST stands.
pub type Declared<'d> = (&'d AttributeDeclaration, &'d Origin);

/// The same, for keeping.
#[derive(Clone)]
pub struct Held {
    run: Run,
    place: usize,
    origin: Arc<Origin>,
}

impl Held {
    /// What it holds.
    #[inline]
    pub fn get(&self) -> Declared<'_> {
        (&self.run[self.place], &self.origin)
    }
}

/// The attributes that one subset declares for one element. Of two with one name, the first holds.
#[derive(Debug, Default)]
pub(super) struct AttributeList {
    pub runs: Vec<(Run, Arc<Origin>)>,
    index: OnceLock<Index>,
}

/// The run of a declaration, and its place in that.
type Slot = (u32, u32);

#[derive(Debug, Default)]
struct Index {
    by_name: FxHashMap<Label, Slot>,
    required_or_defaulted: Vec<Slot>,
}

impl AttributeList {
    #[inline]
    fn find(&self, name: &Label) -> Option<Declared<'_>> {
        self.index().by_name.get(name).map(|&slot| self.at(slot))
    }

    #[inline]
    fn at(&self, (run, place): Slot) -> Declared<'_> {
        let (run, origin) = &self.runs[run as usize];
        (&run[place as usize], origin)
    }

    #[inline]
    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            for (run, (declarations, _)) in (0..).zip(&self.runs) {
                for (place, declared) in (0..).zip(declarations.iter()) {
                    if let Entry::Vacant(first) = index.by_name.entry(declared.name.qualified.clone()) {
                        first.insert((run, place));
                        let matters_if_absent =
                            declared.presence == Presence::Required || declared.default.is_some();
                        index.required_or_defaulted.extend(matters_if_absent.then_some((run, place)));
                    }
                }
            }
            index
        })
    }
}

/// The attribute declarations that hold for one element.
#[derive(Clone, Copy)]
pub struct Attributes<'d> {
    /// Those of the internal subset, which come first, and those of the external one.
    pub(super) lists: [Option<&'d AttributeList>; 2],
}

impl<'d> Attributes<'d> {
    /// That of the attribute with this qualified name.
    #[inline]
    pub fn find(self, name: &Label) -> Option<Declared<'d>> {
        self.lists.into_iter().flatten().find_map(|list| list.find(name))
    }

    /// The same, for keeping.
    pub fn hold(self, name: &Label) -> Option<Held> {
        self.lists.into_iter().flatten().find_map(|list| {
            let &(run, place) = list.index().by_name.get(name)?;
            let (run, origin) = list.runs[run as usize].clone();
            Some(Held { run, place: place as usize, origin })
        })
    }

    /// All of them, in the order written.
    pub fn all(self) -> impl Iterator<Item = Declared<'d>> {
        let mut seen = FxHashSet::default();
        self.written().filter(move |(declared, _)| seen.insert(&declared.name.qualified))
    }

    /// All, with those that an earlier one overrides.
    pub(super) fn written(self) -> impl Iterator<Item = Declared<'d>> {
        let runs = self.lists.into_iter().flatten().flat_map(|list| &list.runs);
        runs.flat_map(|(run, origin)| run.iter().map(move |declared| (declared, &**origin)))
    }

    /// Whether no earlier declaration overrides `declared`. It builds no index.
    pub(super) fn holds(self, declared: &AttributeDeclaration) -> bool {
        let first = self.written().find(|(other, _)| other.name.qualified == declared.name.qualified);
        first.is_some_and(|(first, _)| std::ptr::eq(first, declared))
    }

    /// Those that matter where a tag does not give them.
    #[inline]
    pub fn required_or_defaulted(self) -> impl Iterator<Item = Declared<'d>> {
        let of = |list: Option<&'d AttributeList>| {
            list.into_iter()
                .flat_map(|list| list.index().required_or_defaulted.iter().map(|&slot| list.at(slot)))
        };
        let [first, second] = self.lists;
        let holds = move |(declared, _): &Declared| {
            first.is_none_or(|first| first.find(&declared.name.qualified).is_none())
        };
        of(first).chain(of(second).filter(holds))
    }
}
