//! The built-in types (part 2, sections 3.2 and 3.3).

use std::sync::{Arc, LazyLock};

use crate::atom::{Fields, Form};
use crate::facet::WhiteSpace;
use crate::{Datatype, Facet, Role, Variety};

const ROOT: &str = "anySimpleType";

/// Each type that is no integer and no list, with its base.
const ATOMIC: [(&str, &str, Form); 29] = [
    (ROOT, "anyType", Form::String),
    ("string", ROOT, Form::String),
    ("boolean", ROOT, Form::Boolean),
    ("decimal", ROOT, Form::Decimal),
    ("float", ROOT, Form::Float),
    ("double", ROOT, Form::Double),
    ("duration", ROOT, Form::Duration),
    ("dateTime", ROOT, Form::Moment(Fields::DateTime)),
    ("time", ROOT, Form::Moment(Fields::Time)),
    ("date", ROOT, Form::Moment(Fields::Date)),
    ("gYearMonth", ROOT, Form::Moment(Fields::YearMonth)),
    ("gYear", ROOT, Form::Moment(Fields::Year)),
    ("gMonthDay", ROOT, Form::Moment(Fields::MonthDay)),
    ("gDay", ROOT, Form::Moment(Fields::Day)),
    ("gMonth", ROOT, Form::Moment(Fields::Month)),
    ("hexBinary", ROOT, Form::Hex),
    ("base64Binary", ROOT, Form::Base64),
    ("anyURI", ROOT, Form::Uri),
    ("QName", ROOT, Form::QName),
    ("NOTATION", ROOT, Form::Notation),
    ("normalizedString", "string", Form::String),
    ("token", "normalizedString", Form::String),
    ("language", "token", Form::Language),
    ("NMTOKEN", "token", Form::NameToken),
    ("Name", "token", Form::Name),
    ("NCName", "Name", Form::LocalName),
    ("ID", "NCName", Form::LocalName),
    ("IDREF", "NCName", Form::LocalName),
    ("ENTITY", "NCName", Form::LocalName),
];

/// Each integer type, with its base and its least and greatest values.
const INTEGERS: [(&str, &str, Option<i128>, Option<i128>); 13] = [
    ("integer", "decimal", None, None),
    ("nonPositiveInteger", "integer", None, Some(0)),
    ("negativeInteger", "nonPositiveInteger", None, Some(-1)),
    ("long", "integer", Some(i64::MIN as i128), Some(i64::MAX as i128)),
    ("int", "long", Some(i32::MIN as i128), Some(i32::MAX as i128)),
    ("short", "int", Some(i16::MIN as i128), Some(i16::MAX as i128)),
    ("byte", "short", Some(i8::MIN as i128), Some(i8::MAX as i128)),
    ("nonNegativeInteger", "integer", Some(0), None),
    ("positiveInteger", "nonNegativeInteger", Some(1), None),
    ("unsignedLong", "nonNegativeInteger", Some(0), Some(u64::MAX as i128)),
    ("unsignedInt", "unsignedLong", Some(0), Some(u32::MAX as i128)),
    ("unsignedShort", "unsignedInt", Some(0), Some(u16::MAX as i128)),
    ("unsignedByte", "unsignedShort", Some(0), Some(u8::MAX as i128)),
];

/// Each list type, with the type of its items.
const LISTS: [(&str, &str); 3] = [("NMTOKENS", "NMTOKEN"), ("IDREFS", "IDREF"), ("ENTITIES", "ENTITY")];

static ALL: LazyLock<Vec<(Arc<Datatype>, &str)>> = LazyLock::new(|| {
    let atomics = ATOMIC.map(|(name, base, form)| (atomic(name, form), base));
    let integers = INTEGERS.map(|(name, base, least, most)| (integer(name, least, most), base));
    let lists = LISTS.map(|(name, item)| (list(name, item), ROOT));
    let all = atomics.into_iter().chain(integers).chain(lists);
    all.map(|(datatype, base)| (datatype.with_shortcut(), base)).collect()
});

/// Every built-in type, each with the name of its base and after that base.
pub fn built_in_types() -> impl Iterator<Item = (&'static Arc<Datatype>, &'static str)> {
    ALL.iter().map(|(datatype, base)| (datatype, *base))
}

impl Datatype {
    /// The built-in type with this local name.
    pub fn built_in(name: &str) -> Option<Arc<Self>> {
        built_in_types()
            .map(|(datatype, _)| datatype)
            .find(|datatype| datatype.built_in_name == name)
            .cloned()
    }
}

fn atomic(name: &'static str, form: Form) -> Datatype {
    let white_space = match name {
        ROOT | "string" => WhiteSpace::Preserve,
        "normalizedString" => WhiteSpace::Replace,
        _ => WhiteSpace::Collapse,
    };
    let role = match name {
        "ID" => Some(Role::Id),
        "IDREF" => Some(Role::IdRef),
        "ENTITY" => Some(Role::Entity),
        "NOTATION" => Some(Role::Notation),
        _ => None,
    };
    Datatype { form, built_in_name: name, role, ..Datatype::bare(Variety::Atomic, white_space) }
}

fn integer(name: &'static str, least: Option<i128>, most: Option<i128>) -> Datatype {
    let mut datatype = atomic(name, Form::Integer);
    let bounds = [(Facet::MinInclusive, least), (Facet::MaxInclusive, most)];
    datatype
        .facets
        .bounds
        .extend(bounds.iter().filter_map(|&(facet, bound)| Some((facet, bound?.to_string().into()))));
    datatype
}

fn list(name: &'static str, item: &'static str) -> Datatype {
    let item =
        atomic(item, if item == "NMTOKEN" { Form::NameToken } else { Form::LocalName }).with_shortcut();
    let (role, variety) = (item.role, Variety::List(item));
    let mut datatype =
        Datatype { built_in_name: name, role, ..Datatype::bare(variety, WhiteSpace::Collapse) };
    datatype.facets.counts.push((Facet::MinLength, 1));
    datatype
}
