use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::*;

fn built_in(name: &str) -> Arc<Datatype> {
    Datatype::built_in(name).unwrap()
}

/// `base` narrowed by facets written as `name=value name=value`.
fn narrow(base: Arc<Datatype>, facets: &str) -> Result<(Arc<Datatype>, Vec<Misuse>), Misuse> {
    let mut restriction = Restriction::of(base);
    for (name, value) in facets.split(' ').filter_map(|facet| facet.split_once('=')) {
        restriction.add(Facet::named(name).unwrap(), value, &())?;
    }
    restriction.finish()
}

/// Checks two lists of values, each parted by `|`.
fn assert_parts(datatype: &Datatype, allowed: &str, refused: &str) {
    allowed.split('|').for_each(|text| assert!(datatype.allows(text, &()), "{datatype} refuses {text}"));
    refused.split('|').for_each(|text| assert!(!datatype.allows(text, &()), "{datatype} allows {text}"));
}

#[test]
fn built_in_types_have_their_forms() {
    for (name, allowed, refused) in [
        ("boolean", "true| 0 ", "True|"),
        ("decimal", "1.|.5|-0|+1.50", ".|1e3|1 0|"),
        ("double", "1e3|-INF|NaN|.5E-2", "+INF|inf|1e|e1"),
        ("long", "-9223372036854775808|9223372036854775807", "9223372036854775808|1.0"),
        ("unsignedLong", "18446744073709551615|-0", "18446744073709551616|-1"),
        (
            "date",
            "2000-02-29|-0001-01-01|12345-01-01+14:00",
            "1900-02-29|0000-01-01|02000-01-01|2000-01-01+14:01",
        ),
        ("time", "24:00:00|23:59:59.999Z", "24:00:01|12:00|12:00:00.|12:00:60"),
        ("gMonthDay", "--02-29", "--02-30|--é-1"),
        ("duration", "P1Y|-P1MT1M|PT0.5S|P1DT1H1.25S", "P|PT|P1DT|P1S|P1M1Y|PT1S1.5S|PT+1.5S|P0.5D"),
        ("base64Binary", "|QQ==|Q U\nI=|QUJD", "Q|QR==|QUJ=|QQ=A|====|QUJé"),
        ("hexBinary", "|0aFF", "0|0g"),
        ("language", "en|de-CH-1996", "|e n|123|en-"),
        ("anyURI", "|a b|#x|urn:x:y|./a:b", "%zz|a#b#c|1a:b|:a"),
        ("QName", "a|xml:lang", "p:a|:a|a:"),
        ("IDREFS", "a| a  b ", "|a 1|a:b"),
    ] {
        assert_parts(&built_in(name), allowed, refused);
    }
}

#[test]
fn facets_are_exact() {
    for (name, facets, allowed, refused) in [
        ("integer", "maxInclusive=9007199254740992", "9007199254740992", "9007199254740993"),
        ("decimal", "minExclusive=0.1", "0.10000000000000000000001", "0.1000|-1"),
        ("decimal", "totalDigits=3 fractionDigits=1", "012.30|999", "1.23|1000"),
        ("float", "maxInclusive=0.1", "0.1|0.100000001|-INF", "0.1000001|NaN"),
        ("date", "minInclusive=2000-01-01", "2000-01-01|2000-01-02Z", "1999-12-31|2000-01-01Z"),
        (
            "dateTime",
            "maxExclusive=2000-01-01T00:00:00Z",
            "2000-01-01T00:59:59.9+01:00",
            "1999-12-31T24:00:00Z",
        ),
        ("duration", "maxInclusive=P1M", "P27D|P1M|-P1Y", "P28DT1S|P30D|P32D"),
        ("duration", "minExclusive=-P1D", "-PT23H59M59.9S|P0D", "-PT24H|-P1M"),
        ("token", "length=3", " é  b ", "ab"),
        ("base64Binary", "maxLength=2", "QUI=", "QUJD"),
        ("NMTOKENS", "maxLength=2", "a b", "a b c"),
        ("string", "pattern=a pattern=b", "a|b", "ab| a"),
        ("decimal", "enumeration=1.0 enumeration=2", "1|+02.00", "3"),
    ] {
        let (datatype, breaches) = narrow(built_in(name), facets).unwrap();
        assert_eq!(breaches, []);
        assert_parts(&datatype, allowed, refused);
    }
}

#[test]
fn values_are_equal_by_meaning_within_one_primitive_type() {
    let value = |name, text| built_in(name).value(text, &()).unwrap();
    assert_eq!(value("byte", "01"), value("decimal", "1.0"));
    assert_eq!(value("token", " a  b"), value("string", "a b"));
    assert_eq!(value("double", "-0"), value("double", "0e5"));
    assert_eq!(value("duration", "P1Y1D"), value("duration", "P12MT24H"));
    assert_eq!(value("dateTime", "2000-02-29T23:00:00-01:00"), value("dateTime", "2000-03-01T00:00:00.0Z"));
    assert_ne!(value("dateTime", "2000-03-01T00:00:00"), value("dateTime", "2000-03-01T00:00:00Z"));
    assert_ne!(value("string", "1"), value("integer", "1"));
    assert_ne!(value("float", "1"), value("double", "1"));
    assert_ne!(value("NMTOKENS", "a b"), value("string", "a b"));
}

#[test]
fn a_union_takes_the_first_member_that_fits() {
    let union = Datatype::union(vec![built_in("integer"), built_in("IDREF")]).unwrap();
    let list = Datatype::list(union).unwrap();
    let mut names = Vec::new();
    list.names("1 a 2 b", &(), &mut |role, name| names.push((role, name)));
    assert_eq!(names, [(Role::IdRef, "a"), (Role::IdRef, "b")]);
    assert_parts(&narrow(list.clone(), "enumeration=1").unwrap().0, " 01 ", "1 1|a");
    assert_eq!(Datatype::list(list).unwrap_err().rule, "cos-list-of-atomic");
}

#[test]
fn wrong_facets_name_their_rule() {
    let rule =
        |name, facets| narrow(built_in(name), facets).map_or_else(|fatal| fatal.rule, |(_, all)| all[0].rule);
    assert_eq!(rule("string", "maxInclusive=a"), "cos-applicable-facets");
    assert_eq!(rule("int", "maxInclusive=a"), "facet-value");
    assert_eq!(rule("byte", "maxInclusive=128"), "facet-valid-restriction");
    assert_eq!(rule("int", "minInclusive=2 maxExclusive=2"), "facet-consistency");
    assert_eq!(rule("string", "minLength=2 maxLength=1"), "facet-consistency");
    assert_eq!(rule("int", "enumeration=a"), "enumeration-valid-restriction");
}

#[test]
fn unions_that_double_at_each_step_are_refused() {
    let doubled =
        (0..64).try_fold(built_in("int"), |member, _| Datatype::union(vec![member.clone(), member]));
    assert_eq!(doubled.unwrap_err().rule, Misuse::LIMIT);
}

#[test]
fn shortcuts_agree_with_the_full_check() {
    let mut types: Vec<_> = built_in_types().map(|(datatype, _)| datatype.clone()).collect();
    types.push(narrow(built_in("integer"), "minExclusive=1 maxExclusive=127").unwrap().0);
    types.push(narrow(built_in("token"), "enumeration=a enumeration=1").unwrap().0);
    types.push(narrow(built_in("token"), "enumeration=a enumeration=QQ length=1").unwrap().0);
    let pieces =
        ["0", "1", "27", "999999999", "-", "+", ".", "e", " ", "\n", "a", ":", "=", "QQ", "P", "D", "#", "é"];
    let mut random = Pcg64::seed_from_u64(1);
    for _ in 0..5000 {
        let text: String =
            (0..random.random_range(0..5)).map(|_| *pieces.choose(&mut random).unwrap()).collect();
        for datatype in &types {
            assert_eq!(
                datatype.allows(&text, &()),
                datatype.value(&text, &()).is_ok(),
                "{datatype} on {text:?}"
            );
        }
    }
}

#[test]
fn local_names_are_names_without_a_colon() {
    for text in ('\0'..='\u{FF}').flat_map(|c| [format!("{c}"), format!("a{c}")]) {
        assert_eq!(
            is_local_name(&text),
            dtdsim_core::syntax::is_name(&text) && !text.contains(':'),
            "{text:?}"
        );
    }
}

#[test]
fn each_day_is_one_day_after_the_one_before() {
    let (date_time, mut last_midnight, mut days) = (built_in("dateTime"), None, 0);
    for (year, month, day) in
        (1601..=2000).flat_map(|year| (0..12 * 31).map(move |at| (year, at / 31 + 1, at % 31 + 1)))
    {
        let at = |time| date_time.value(&format!("{year}-{month:02}-{day:02}T{time}"), &()).ok();
        let Some(start) = at("00:00:00") else { continue };
        assert!(last_midnight.is_none_or(|midnight| midnight == start), "{year}-{month}-{day}");
        (last_midnight, days) = (at("24:00:00"), days + 1);
    }
    assert_eq!(days, 146_097);
}
