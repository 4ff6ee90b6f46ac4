//! `#name` pointers that lead nowhere. No schema is needed to find them, and few schemas can.

use dtdsim_core::Label;
use dtdsim_core::syntax::{QualifiedName, is_name, leading_token, words};
use dtdsim_schema::{Report, Site, Validation, Violation, quoted};
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

/// Attributes that hold nothing but pointers, in TEI, MEI, XLink and HTML. In these `#bea` is no colour
/// and `#12` no number.
const POINTING: &[&str] = &[
    "active",
    "ana",
    "copyOf",
    "corresp",
    "endid",
    "facs",
    "hand",
    "href",
    "mutual",
    "next",
    "passive",
    "plist",
    "prev",
    "ref",
    "rendition",
    "resp",
    "sameAs",
    "source",
    "spanTo",
    "startid",
    "target",
    "toWhom",
    "usemap",
    "who",
    "wit",
];

/// Attributes that hold words for people, or as in RDF say what a `#name` is rather than point to it.
const NOT_POINTING: &[&str] =
    &["about", "alt", "content", "label", "n", "name", "rend", "resource", "style", "title", "value"];

/// Keywords of XSLT and of DTDs, and the name that HTML gives to the top of every page.
const KEYWORDS: &[&str] =
    &["all", "current", "default", "unnamed", "top", "PCDATA", "IMPLIED", "REQUIRED", "FIXED"];

/// The pointers and targets of one document. Names are held as 128-bit hashes, which spares copying them.
#[derive(Default)]
pub struct Pointers {
    targets: FxHashSet<u128>,
    /// The pointers whose target had not been met.
    forward: Vec<Pointer>,
}

struct Pointer {
    name: Box<str>,
    site: Site,
    attribute: Label,
}

impl Pointers {
    pub fn clear(&mut self) {
        self.targets.clear();
        self.forward.clear();
    }

    /// The innermost element of `report`, whose local name is `element`, has this attribute.
    #[inline]
    pub fn attribute(&mut self, element: &Label, name: &QualifiedName, value: &str, report: &mut Report) {
        let local = name.local.as_str();
        if local.eq_ignore_ascii_case("id") || (local == "name" && matches!(element.as_str(), "a" | "map")) {
            self.targets.insert(xxh3_128(value.trim_ascii().as_bytes()));
        } else if value.as_bytes().contains(&b'#') {
            self.follow(name, value, report);
        }
    }

    fn follow(&mut self, attribute: &QualifiedName, value: &str, report: &mut Report) {
        let names = words(value).filter_map(|word| word.strip_prefix('#'));
        for name in names.map(|name| percent_decode_str(name).decode_utf8_lossy()) {
            if !self.targets.contains(&xxh3_128(name.as_bytes()))
                && is_pointer(&name, attribute.local.as_str(), value)
            {
                self.forward.push(Pointer {
                    name: name.into(),
                    site: report.site(),
                    attribute: attribute.qualified.clone(),
                });
            }
        }
    }

    /// The pointers that the whole document leaves without a target, in order.
    pub fn dangling(&self, validation: &Validation) -> Vec<Violation> {
        let has_target =
            |name: &str| self.targets.contains(&xxh3_128(name.as_bytes())) || validation.has_id(name);
        let dangling = self.forward.iter().filter(|pointer| !has_target(&pointer.name));
        let describe = |Pointer { name, site, attribute }: &Pointer| {
            let detail =
                format!("@{attribute} points to {}, but no element has that ID", quoted(&format!("#{name}")));
            validation.report.violation(*site, "dangling-pointer", Some(attribute), &detail)
        };
        dangling.map(describe).collect()
    }
}

/// Whether `#name`, as a word of this attribute's value, is meant to lead to an element.
fn is_pointer(name: &str, attribute: &str, value: &str) -> bool {
    if POINTING.contains(&attribute) {
        let is_top_of_page = attribute == "href" && name.eq_ignore_ascii_case("top");
        return !name.is_empty() && leading_token(name) == name && !is_top_of_page;
    }
    let is_colour =
        matches!(name.len(), 3 | 4 | 6 | 8 | 12) && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_prose = !words(value).all(|word| word.contains(['#', ':', '/']));
    is_name(name)
        && !is_colour
        && !is_prose
        && !KEYWORDS.contains(&name)
        && !NOT_POINTING.contains(&attribute)
}
