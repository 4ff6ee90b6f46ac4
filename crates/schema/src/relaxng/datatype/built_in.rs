//! The built-in types of XML Schema, part 2.

use dtdsim_core::syntax::{is_name, is_name_char};

use super::expression::Expression;
use super::{Facet, Space, is_uri};
use crate::relaxng::is_local_name;

/// The values of the type called `name`, and what its strings must be like.
pub(super) fn built_in(name: &str) -> Option<(Space, Vec<Facet>)> {
    const DECIMAL: &str = r"[+\-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)";
    let test = |space, test| (space, vec![Facet::Test(test)]);
    let form = |space, source: &str| (space, vec![Facet::Matches(Expression::new(source))]);
    Some(match name {
        "string" => (Space::Exact, Vec::new()),
        "normalizedString" => (Space::Spaced, Vec::new()),
        "token" => (Space::Collapsed, Vec::new()),
        "anyURI" => test(Space::Collapsed, is_uri),
        "language" => form(Space::Collapsed, "[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*"),
        "Name" => test(Space::Collapsed, is_name),
        "NCName" | "ID" | "IDREF" | "ENTITY" => test(Space::Collapsed, is_local_name),
        "IDREFS" | "ENTITIES" => test(Space::Words, |text| text.split(' ').all(is_local_name)),
        "NMTOKEN" => test(Space::Collapsed, is_token),
        "NMTOKENS" => test(Space::Words, |text| text.split(' ').all(is_token)),
        "QName" | "NOTATION" => test(Space::Qualified, |text| text.splitn(2, ':').all(is_local_name)),
        "boolean" => test(Space::Boolean, |text| matches!(text, "true" | "false" | "1" | "0")),
        "decimal" => form(Space::Number, DECIMAL),
        "float" | "double" => form(Space::Number, &format!(r"{DECIMAL}([eE][+\-]?[0-9]+)?|-?INF|NaN")),
        "hexBinary" => form(Space::Opaque, "([0-9a-fA-F]{2})*"),
        "base64Binary" => form(Space::Opaque, "[A-Za-z0-9+/ ]*(= ?){0,2}"),
        _ => match integer_range(name) {
            Some((least, most)) => (Space::Number, vec![Facet::Between(least, most)]),
            None => form(Space::Opaque, &time_form(name)?),
        },
    })
}

fn integer_range(name: &str) -> Option<(i128, i128)> {
    Some(match name {
        "integer" => (i128::MIN, i128::MAX),
        "nonPositiveInteger" => (i128::MIN, 0),
        "negativeInteger" => (i128::MIN, -1),
        "nonNegativeInteger" => (0, i128::MAX),
        "positiveInteger" => (1, i128::MAX),
        "long" => (i64::MIN.into(), i64::MAX.into()),
        "int" => (i32::MIN.into(), i32::MAX.into()),
        "short" => (i16::MIN.into(), i16::MAX.into()),
        "byte" => (i8::MIN.into(), i8::MAX.into()),
        "unsignedLong" => (0, u64::MAX.into()),
        "unsignedInt" => (0, u32::MAX.into()),
        "unsignedShort" => (0, u16::MAX.into()),
        "unsignedByte" => (0, u8::MAX.into()),
        _ => return None,
    })
}

fn time_form(name: &str) -> Option<String> {
    const YEAR: &str = "-?([1-9][0-9]{3,}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])";
    const LEAP_YEAR: &str = "-?[0-9]*([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)";
    const MONTH: &str = "(0[1-9]|1[0-2])";
    const MONTH_DAY: &str =
        "((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)";
    const TIME: &str = r"(([01][0-9]|2[0-3]):[0-5][0-9]:([0-5][0-9]|60)(\.[0-9]+)?|24:00:00(\.0+)?)";
    const ZONE: &str = r"(Z|[+\-]((0[0-9]|1[0-3]):[0-5][0-9]|14:00))?";
    const SECONDS: &str = r"([0-9]+(\.[0-9]*)?|\.[0-9]+)S";
    let date = format!("({YEAR}-{MONTH_DAY}|{LEAP_YEAR}-02-29)");
    Some(match name {
        "dateTime" => format!("{date}T{TIME}{ZONE}"),
        "date" => format!("{date}{ZONE}"),
        "time" => format!("{TIME}{ZONE}"),
        "gYearMonth" => format!("{YEAR}-{MONTH}{ZONE}"),
        "gYear" => format!("{YEAR}{ZONE}"),
        "gMonthDay" => format!("--({MONTH_DAY}|02-29){ZONE}"),
        "gMonth" => format!("--{MONTH}{ZONE}"),
        "gDay" => format!("---(0[1-9]|[12][0-9]|3[01]){ZONE}"),
        "duration" => {
            let days = "([0-9]+Y([0-9]+M)?([0-9]+D)?|[0-9]+M([0-9]+D)?|[0-9]+D)";
            let time = format!("T([0-9]+H([0-9]+M)?({SECONDS})?|[0-9]+M({SECONDS})?|{SECONDS})");
            format!("-?P({days}({time})?|{time})")
        }
        _ => return None,
    })
}

fn is_token(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_char)
}
