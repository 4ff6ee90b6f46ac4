//! The validity constraints of XML 1.0 on a document's attributes (section 3.3).

use std::borrow::Cow;
use std::sync::Arc;

use dtdsim_core::Label;
use dtdsim_core::memo::Memo;
use dtdsim_xml::Element;
use dtdsim_xml::dtd::{
    AttributeDeclaration, AttributeKind, Declared, Dtd, Held, Presence, has_spare_spaces,
    without_spare_spaces,
};

use crate::report::Ids;
use crate::{Allowed, Report, quoted};

/// Checks the start tags of one document after another. To a DTD, a namespace declaration is an attribute.
pub struct AttributeChecker {
    dtd: Arc<Dtd>,
    is_standalone: bool,
    pub ids: Ids,
    /// By element, and by element and attribute. They serve while documents have the same declarations.
    duties: Memo<Label, Duties>,
    demands: Memo<(Label, Label), Demand>,
}

/// What matters of the attributes that an element's tag does not give.
#[derive(Clone, Copy)]
struct Duties {
    required: usize,
    /// Whether a default names an ID or an entity.
    has_naming_default: bool,
}

/// What is asked of one attribute of one element.
#[derive(Clone)]
struct Demand {
    is_required: bool,
    /// `None` where any value will do.
    declared: Option<Held>,
}

impl AttributeChecker {
    pub fn new(dtd: Arc<Dtd>) -> Self {
        Self {
            dtd,
            is_standalone: false,
            ids: Ids::default(),
            duties: Memo::default(),
            demands: Memo::default(),
        }
    }

    pub fn dtd(&self) -> &Dtd {
        &self.dtd
    }

    pub fn begin(&mut self, dtd: Arc<Dtd>, is_standalone: bool) {
        if !dtd.shares_attributes_with(&self.dtd) {
            (self.duties, self.demands) = Default::default();
        }
        (self.dtd, self.is_standalone) = (dtd, is_standalone);
        self.ids.clear();
    }

    #[inline]
    pub fn check(&mut self, element: &Element, report: &mut Report) {
        let Self { dtd, is_standalone, ids, duties, demands } = self;
        let mut tag = Tag { element, dtd, is_standalone: *is_standalone, ids, report };
        let (name, mut required) = (&element.name.qualified, 0);
        for written in element.specifications() {
            let attribute = &written.name.qualified;
            let is_it = |key: &(Label, Label)| key.0 == *name && key.1 == *attribute;
            let demand = match demands.recent(&(name, attribute), is_it) {
                Some(demand) => Some(demand),
                None => learn_demand(demands, dtd, name, attribute),
            };
            match demand {
                Some(Demand { is_required, declared }) => {
                    required += usize::from(*is_required);
                    declared.iter().for_each(|declared| tag.given(declared.get(), written.value));
                }
                None => tag.undeclared(attribute, written.value),
            }
        }
        let duties = duties.get(name).copied().unwrap_or_else(|| learn_duties(duties, dtd, name));
        if required < duties.required || duties.has_naming_default || *is_standalone {
            tag.check_absent();
        }
    }

    /// Nothing is asked of an element that is not declared.
    pub fn excuse(&mut self, element: &Element) {
        element.specifications().for_each(|written| self.ids.excuse(written.value));
    }
}

#[cold]
fn learn_demand<'d>(
    demands: &'d mut Memo<(Label, Label), Demand>,
    dtd: &Dtd,
    element: &Label,
    attribute: &Label,
) -> Option<&'d Demand> {
    let key = (element.clone(), attribute.clone());
    if demands.get(&key).is_none() {
        let held = dtd.attributes(element).hold(attribute)?;
        let (AttributeDeclaration { kind, presence, .. }, _) = held.get();
        let allows_any = matches!(kind, AttributeKind::Text) && *presence != Presence::Fixed;
        let is_required = *presence == Presence::Required;
        demands.insert(key.clone(), Demand { is_required, declared: (!allows_any).then_some(held) });
    }
    demands.get(&key)
}

#[cold]
fn learn_duties(duties: &mut Memo<Label, Duties>, dtd: &Dtd, element: &Label) -> Duties {
    let declared = || dtd.attributes(element).required_or_defaulted().map(|(declared, _)| declared);
    let learnt = Duties {
        required: declared().filter(|declared| declared.default.is_none()).count(),
        has_naming_default: declared().any(|declared| declared.default.is_some() && refers(&declared.kind)),
    };
    duties.insert(element.clone(), learnt);
    learnt
}

/// Whether a value of this type names something that the document must have.
fn refers(kind: &AttributeKind) -> bool {
    matches!(
        kind,
        AttributeKind::IdRef | AttributeKind::IdRefs | AttributeKind::Entity | AttributeKind::Entities
    )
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

    #[cold]
    fn undeclared(&mut self, name: &Label, value: &str) {
        let declared = self.dtd.attributes(&self.element.name.qualified).all();
        self.report.unexpected_attribute(
            name,
            Allowed::words(declared.map(|(declared, _)| &declared.name.qualified)),
        );
        self.ids.excuse(value);
    }

    #[inline(never)]
    fn check_absent(&mut self) {
        let attributes = self.dtd.attributes(&self.element.name.qualified);
        attributes.required_or_defaulted().for_each(|declared| self.perhaps_absent(declared));
    }

    /// Required Attribute, and what a default must meet if it is used.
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
        if refers(&declared.kind) && is_absent() && declared.kind.allows(default) {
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
