//! What each element of a schema document may hold: the schema for schemas, as a table.

use std::sync::LazyLock;

use dtdsim_core::Label;

/// Each shape's name, attributes and children. The name is a tag, and after a `/` where it stands.
///
/// An attribute with `!` is required. Children are slots in order, each of alternatives, with `?` for
/// optional, `*` for any number, and `.` for optional with nothing after it. `FACETS` and the
/// like stand for what [`ABBREVIATIONS`] gives.
const TABLE: [(&str, &str, &str); 39] = [
    (
        "schema",
        "id targetNamespace version elementFormDefault attributeFormDefault blockDefault finalDefault",
        "include|import|redefine|annotation* REDEFINABLE|element/top|attribute/top|notation|annotation*",
    ),
    ("annotation", "id", "appinfo|documentation*"),
    ("appinfo", "source", ""),
    ("documentation", "source", ""),
    ("include", "id schemaLocation!", "NOTE"),
    ("import", "id namespace schemaLocation", "NOTE"),
    ("redefine", "id schemaLocation!", "REDEFINABLE|annotation*"),
    ("notation", "id name! public system", "NOTE"),
    (
        "element/top",
        "id name! type default fixed nillable block abstract final substitutionGroup",
        "NOTE simpleType|complexType? unique|key|keyref*",
    ),
    (
        "element",
        "id name ref type default fixed nillable block form minOccurs maxOccurs",
        "NOTE simpleType|complexType? unique|key|keyref*",
    ),
    ("attribute/top", "id name! type default fixed", "NOTE simpleType?"),
    ("attribute", "id name ref type default fixed form use", "NOTE simpleType?"),
    ("attributeGroup/top", "id name!", "NOTE ATTRIBUTES"),
    ("attributeGroup", "id ref!", "NOTE"),
    ("anyAttribute", "id namespace processContents", "NOTE"),
    ("any", "id namespace processContents minOccurs maxOccurs", "NOTE"),
    ("group/top", "id name!", "NOTE all/named|choice/named|sequence/named"),
    ("group", "id ref! minOccurs maxOccurs", "NOTE"),
    ("all", "id minOccurs maxOccurs", "NOTE element*"),
    ("all/named", "id", "NOTE element*"),
    ("choice|sequence", "id minOccurs maxOccurs", "NOTE element|group|choice|sequence|any*"),
    ("choice/named|sequence/named", "id", "NOTE element|group|choice|sequence|any*"),
    (
        "complexType/top",
        "id name! mixed abstract block final",
        "NOTE simpleContent|complexContent. MODEL ATTRIBUTES",
    ),
    ("complexType", "id mixed", "NOTE simpleContent|complexContent. MODEL ATTRIBUTES"),
    ("complexContent", "id mixed", "NOTE restriction/complex|extension/complex"),
    ("restriction/complex|extension/complex", "id base!", "NOTE MODEL ATTRIBUTES"),
    ("simpleContent", "id", "NOTE restriction/value|extension/value"),
    ("restriction/value", "id base!", "NOTE simpleType? FACETS|pattern|enumeration* ATTRIBUTES"),
    ("extension/value", "id base!", "NOTE ATTRIBUTES"),
    ("simpleType/top", "id name! final", "NOTE restriction|list|union"),
    ("simpleType", "id", "NOTE restriction|list|union"),
    ("restriction", "id base", "NOTE simpleType? FACETS|pattern|enumeration*"),
    ("list", "id itemType", "NOTE simpleType?"),
    ("union", "id memberTypes", "NOTE simpleType*"),
    ("FACETS", "id value! fixed", "NOTE"),
    ("pattern|enumeration", "id value!", "NOTE"),
    ("unique|key", "id name!", "NOTE selector field field*"),
    ("keyref", "id name! refer!", "NOTE selector field field*"),
    ("selector|field", "id xpath!", "NOTE"),
];

const ABBREVIATIONS: [(&str, &str); 5] = [
    ("NOTE", "annotation?"),
    ("MODEL", "group|all|choice|sequence?"),
    ("ATTRIBUTES", "attribute|attributeGroup* anyAttribute?"),
    ("REDEFINABLE", "simpleType/top|complexType/top|group/top|attributeGroup/top"),
    (
        "FACETS",
        "length|minLength|maxLength|whiteSpace|totalDigits|fractionDigits|\
         minInclusive|minExclusive|maxInclusive|maxExclusive",
    ),
];

pub(super) struct Shape {
    pub tag: Label,
    /// Each attribute, and whether it is required.
    pub attributes: Vec<(&'static str, bool)>,
    slots: Vec<Slot>,
}

struct Slot {
    shapes: Vec<usize>,
    mark: Option<char>,
}

static SHAPES: LazyLock<Vec<Shape>> = LazyLock::new(|| {
    let expand = |text: &str| {
        ABBREVIATIONS.iter().fold(text.to_owned(), |text, (short, long)| text.replace(short, long))
    };
    let mut rows = Vec::new();
    for (names, attributes, children) in TABLE {
        rows.extend(expand(names).split('|').map(|name| (name.to_owned(), attributes, expand(children))));
    }
    let slot = |written: &str| {
        let names = written.trim_end_matches(['?', '*', '.']);
        let shapes = names.split('|').filter_map(|name| rows.iter().position(|row| row.0 == name)).collect();
        Slot { shapes, mark: written[names.len()..].chars().next() }
    };
    let shape = |(name, attributes, children): &(String, &'static str, String)| Shape {
        tag: name.split('/').next().unwrap_or(name).into(),
        attributes: attributes
            .split(' ')
            .map(|name| (name.trim_end_matches('!'), name.ends_with('!')))
            .collect(),
        slots: children.split_whitespace().map(slot).collect(),
    };
    rows.iter().map(shape).collect()
});

/// How far an element's children have come through its slots.
pub(super) struct Filling {
    pub shape: &'static Shape,
    next_slot: usize,
}

impl Filling {
    pub fn of_root() -> Self {
        Self { shape: &SHAPES[0], next_slot: 0 }
    }

    /// The slots that the next child can fill, with their numbers.
    fn open_slots(&self) -> impl Iterator<Item = (usize, &'static Slot)> + use<> {
        let slots = &self.shape.slots;
        let required = (self.next_slot..slots.len()).find(|&at| slots[at].mark.is_none());
        (self.next_slot..required.map_or(slots.len(), |at| at + 1)).map(|at| (at, &slots[at]))
    }

    /// Takes a child, if it may come here.
    pub fn take(&mut self, tag: &Label) -> Option<Self> {
        let (at, slot, shape) = self.open_slots().find_map(|(at, slot)| {
            Some((at, slot, slot.shapes.iter().map(|&shape| &SHAPES[shape]).find(|shape| shape.tag == *tag)?))
        })?;
        self.next_slot = match slot.mark {
            Some('*') => at,
            Some('.') => self.shape.slots.len(),
            _ => at + 1,
        };
        Some(Self { shape, next_slot: 0 })
    }

    pub fn is_complete(&self) -> bool {
        self.open_slots().all(|(_, slot)| slot.mark.is_some())
    }

    /// The tags that may come next, other than `annotation`.
    pub fn expected(&self) -> Vec<String> {
        let tags = self.open_slots().flat_map(|(_, slot)| &slot.shapes).map(|&shape| &SHAPES[shape].tag);
        tags.map(Label::to_string).filter(|tag| tag != "annotation").collect()
    }
}
