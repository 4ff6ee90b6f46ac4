//! The validity constraints of XML 1.0 on a document's attributes (section 3.3).

use std::borrow::Cow;
use std::sync::Arc;

use dtdsim_xml::Element;
use dtdsim_xml::dtd::{
    AttributeDeclaration, AttributeKind, Declared, Dtd, Presence, has_spare_spaces, without_spare_spaces,
};

use crate::report::Ids;
use crate::{Allowed, Report, quoted};

/// Checks the start tags of one document after another. To a DTD, a namespace declaration is an attribute.
pub struct AttributeChecker {
    dtd: Arc<Dtd>,
    is_standalone: bool,
    pub ids: Ids,
}

impl AttributeChecker {
    pub fn new(dtd: Arc<Dtd>) -> Self {
        Self { dtd, is_standalone: false, ids: Ids::default() }
    }

    pub fn dtd(&self) -> &Dtd {
        &self.dtd
    }

    pub fn begin(&mut self, dtd: Arc<Dtd>, is_standalone: bool) {
        (self.dtd, self.is_standalone) = (dtd, is_standalone);
        self.ids.clear();
    }

    #[inline]
    pub fn check(&mut self, element: &Element, report: &mut Report) {
        let attributes = self.dtd.attributes(&element.name.qualified);
        let mut tag =
            Tag { element, dtd: &self.dtd, is_standalone: self.is_standalone, ids: &mut self.ids, report };
        for written in element.specifications() {
            match attributes.find(&written.name.qualified) {
                Some(declared) => tag.given(declared, written.value),
                None => {
                    let names = attributes.all().map(|(declared, _)| &declared.name.qualified);
                    tag.report.unexpected_attribute(&written.name.qualified, Allowed::words(names));
                    tag.ids.excuse(written.value);
                }
            }
        }
        attributes.required_or_defaulted().for_each(|declared| tag.perhaps_absent(declared));
    }

    /// Nothing is asked of an element that is not declared.
    pub fn excuse(&mut self, element: &Element) {
        element.specifications().for_each(|written| self.ids.excuse(written.value));
    }
}

/// One start tag, while it is checked.
struct Tag<'t> {
    element: &'t Element<'t>,
    dtd: &'t Dtd,
    is_standalone: bool,
    ids: &'t mut Ids,
    report: &'t mut Report,
}

impl Tag<'_> {
    /// Attribute Value Type, and Fixed Attribute Default.
    #[inline]
    fn given(&mut self, (declared, origin): Declared, written: &str) {
        let AttributeDeclaration { name, kind, presence, default } = declared;
        let (name, mut value) = (&name.qualified, Cow::Borrowed(written));
        if !matches!(kind, AttributeKind::Text) && has_spare_spaces(written) {
            value = without_spare_spaces(written).into();
            if self.is_standalone && origin.is_outside {
                self.relies_on_outside(declared, "loses spaces by");
            }
        }
        if *presence == Presence::Fixed && default.as_deref() != Some(&value) {
            let fixed = format!("only the fixed value {}", quoted(default.as_deref().unwrap_or_default()));
            self.report.wrong_value(Some(name), &value, Allowed::phrase(fixed));
        } else if kind.allows(&value) {
            self.follow_names(declared, &value);
        } else {
            self.report.wrong_value(Some(name), &value, allowed_by(kind));
        }
    }

    /// Required Attribute, and what a default must meet if it is used.
    #[inline]
    fn perhaps_absent(&mut self, (declared, origin): Declared) {
        let name = &declared.name.qualified;
        let is_absent = || self.element.specifications().all(|written| written.name.qualified != *name);
        let Some(default) = &declared.default else {
            if is_absent() {
                self.report.missing_attribute(&[name.as_str()]);
            }
            return;
        };
        if self.is_standalone && origin.is_outside && is_absent() {
            self.relies_on_outside(declared, "has its default from");
        }
        use AttributeKind::{Entities, Entity, IdRef, IdRefs};
        if matches!(declared.kind, IdRef | IdRefs | Entity | Entities)
            && is_absent()
            && declared.kind.allows(default)
        {
            self.follow_names(declared, default);
        }
    }

    /// ID, IDREF, and Entity Name.
    fn follow_names(&mut self, declared: &AttributeDeclaration, value: &str) {
        let name = &declared.name.qualified;
        match declared.kind {
            AttributeKind::Id => self.ids.declare(value, Some(name), self.report),
            AttributeKind::IdRef | AttributeKind::IdRefs => {
                value.split(' ').for_each(|id| self.ids.refer(id, Some(name), self.report));
            }
            AttributeKind::Entity | AttributeKind::Entities => {
                // Under a DTD that the user chose, the document's own still declares its figures.
                let dtds = [self.dtd, self.element.dtd()];
                for entity in
                    value.split(' ').filter(|entity| !dtds.iter().any(|dtd| dtd.has_unparsed_entity(entity)))
                {
                    let detail = format!(
                        "@{name} names {}, which is not declared as an unparsed entity",
                        quoted(entity)
                    );
                    self.report.add("unknown-entity", Some(name), &detail);
                }
            }
            _ => {}
        }
    }

    /// Standalone Document Declaration.
    #[cold]
    fn relies_on_outside(&mut self, declared: &AttributeDeclaration, how: &str) {
        let name = &declared.name.qualified;
        let detail =
            format!("@{name} {how} a declaration outside the document, which standalone=\"yes\" forbids");
        self.report.add("standalone", None, &detail);
    }
}

fn allowed_by(kind: &AttributeKind) -> Allowed {
    let form = match kind {
        AttributeKind::Notation(listed) | AttributeKind::Enumeration(listed) => {
            return Allowed::words(listed.values());
        }
        AttributeKind::Text => "any text",
        AttributeKind::Id | AttributeKind::IdRef | AttributeKind::Entity => {
            "one name that starts with a letter or _"
        }
        AttributeKind::IdRefs | AttributeKind::Entities => "names that start with a letter or _",
        AttributeKind::NameToken => "one word of letters, digits and . - _ :",
        AttributeKind::NameTokens => "words of letters, digits and . - _ :",
    };
    Allowed::phrase(format!("{form} ({})", kind.keyword()))
}
