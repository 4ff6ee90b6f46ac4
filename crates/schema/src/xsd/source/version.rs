//! XSD 1.1: naming its features, and leaving out the parts that a schema marks as needing them.

use dtdsim_core::syntax::words;
use dtdsim_datatypes::{Datatype, Facet, trim};
use dtdsim_xml::Element;

use crate::xsd::names::XSD;

const VERSIONING: &str = "http://www.w3.org/2007/XMLSchema-versioning";

/// The end of a message about a feature.
pub const UNSUPPORTED: &str = "is a feature of XSD 1.1, and only XSD 1.0 is supported";
pub const RULE: &str = "xsd-1.1";

pub fn is_new_child(parent: &str, tag: &str) -> bool {
    matches!(
        (parent, tag),
        (_, "assert" | "assertion" | "alternative" | "openContent" | "defaultOpenContent")
            | (_, "override" | "explicitTimezone")
            | ("all", "any" | "group")
    )
}

pub fn is_new_attribute(tag: &str, attribute: &str) -> bool {
    matches!(
        (tag, attribute),
        (_, "defaultAttributes" | "defaultAttributesApply" | "xpathDefaultNamespace" | "inheritable")
            | (_, "notNamespace" | "notQName")
            | ("element" | "attribute", "targetNamespace")
            | ("unique" | "key" | "keyref", "ref")
    )
}

pub fn is_new_type(name: &str) -> bool {
    matches!(name, "anyAtomicType" | "dateTimeStamp" | "dayTimeDuration" | "yearMonthDuration" | "error")
}

/// Whether its `vc:` attributes hide `element` from a processor of XSD 1.0 (XSD 1.1, section 4.2.2).
pub fn is_hidden(element: &Element) -> bool {
    if element.specifications().all(|written| written.name.prefix.is_none()) {
        return false;
    }
    let mut conditions =
        element.attributes().filter(|attribute| attribute.name.namespace.as_str() == VERSIONING);
    conditions.any(|condition| {
        let version = trim(&condition.value).parse::<f64>().ok();
        let are_all = |is_known: fn(&str) -> bool| {
            words(&condition.value).all(|name| {
                let (prefix, local) = name.split_once(':').unwrap_or(("", name));
                element.namespace_of(&prefix.into()).as_str() == XSD && is_known(local)
            })
        };
        let is_type = |name: &str| name == "anyType" || Datatype::built_in(name).is_some();
        let is_facet = |name: &str| Facet::named(name).is_some();
        match condition.name.local.as_str() {
            "minVersion" => version.is_some_and(|version| version > 1.0),
            "maxVersion" => version.is_some_and(|version| version <= 1.0),
            "typeAvailable" => !are_all(is_type),
            "typeUnavailable" => are_all(is_type),
            "facetAvailable" => !are_all(is_facet),
            "facetUnavailable" => are_all(is_facet),
            _ => false,
        }
    })
}
