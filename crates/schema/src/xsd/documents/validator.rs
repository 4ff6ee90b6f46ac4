//! Judging elements and their text (part 1, sections 3.3.4 and 3.4.4).

use std::sync::Arc;

use dtdsim_core::syntax::is_blank;
use dtdsim_core::{Label, Result};
use dtdsim_datatypes::{Datatype, Prefixes, Role, trim};
use dtdsim_xml::dtd::Dtd;
use dtdsim_xml::{Element, Place, Prolog};

use super::attributes::AttributeJudge;
use super::selection::{Found, Selection};
use super::walker::{Child, Walker};
use super::{complaints, named_type};
use crate::report::Ids;
use crate::xsd::components::{Components, ElementId, Methods, Preset, TypeId};
use crate::xsd::names::{Bindings, Symbol, XSI};
use crate::xsd::wildcard::Process;
use crate::{Allowed, Models, Report, Validator, quoted};

pub struct XsdValidator {
    schema: Arc<Components>,
    walker: Walker,
    attributes: AttributeJudge,
    values: ValueJudge,
    selection: Selection,
    xsi: Label,
    open: Vec<OpenElement>,
    /// The text of the innermost element, if that is kept, and the bindings that a QName in it needs.
    text: String,
    bindings: Bindings,
}

struct OpenElement {
    declaration: Option<ElementId>,
    /// `None` in content that is skipped.
    type_id: Option<TypeId>,
    text: TextRule,
    is_nil: bool,
    has_children: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TextRule {
    Any,
    Blank,
    None,
    /// It is judged at the element's end.
    Kept,
}

impl XsdValidator {
    pub fn new(schema: Arc<Components>) -> Self {
        let (attributes, values, open, text, bindings) = Default::default();
        let (walker, selection) = (Walker::new(schema.clone()), Selection::new(&schema));
        Self { schema, walker, attributes, values, selection, xsi: Label::new(XSI), open, text, bindings }
    }

    /// Takes `element` as a child of the innermost element.
    #[inline]
    fn place(&mut self, name: Symbol, element: &Element, report: &mut Report) -> Result<Child> {
        let parent_is_nil = self.open.last_mut().is_some_and(|parent| {
            parent.has_children = true;
            parent.is_nil
        });
        if !parent_is_nil && let Some(child) = self.walker.take(name)? {
            return Ok(child);
        }
        let (found, allowed) = complaints::instead_of_child(&self.schema, &self.walker, element);
        let allowed = if parent_is_nil { Allowed::phrase(NIL) } else { allowed };
        let (child, is_news) = self.walker.take_stray(name)?;
        match (is_news, self.schema.names.is_known(&element.name.local)) {
            (true, true) => report.unexpected_element(&found, allowed),
            (true, false) => report.unknown_element(&found, allowed),
            (false, _) => {}
        }
        Ok(child)
    }

    /// The element's type and whether it is nil, by its declaration and its `xsi:` attributes.
    #[inline]
    fn assess(&self, child: Child, element: &Element, report: &mut Report) -> (TypeId, bool) {
        let (schema, declaration) = (&*self.schema, child.declaration.map(|id| &self.schema[id]));
        let declared = declaration.map_or(TypeId::ANY, |declaration| declaration.type_id);
        let (mut chosen, mut is_nil) = (None, false);
        for written in element.specifications() {
            let (name, value) = (&written.name.qualified, written.value);
            let is_xsi = || {
                written.name.prefix.as_ref().is_some_and(|prefix| *element.namespace_of(prefix) == self.xsi)
            };
            match written.name.local.as_str() {
                "type" if is_xsi() => chosen = Some(self.choose_type(child, name, value, element, report)),
                "nil" if is_xsi() && declaration.is_some() => {
                    is_nil = self.is_nil(child, name, value, report)
                }
                _ => {}
            }
        }
        match declaration {
            None if child.process == Process::Strict && chosen.is_none() => {
                complaints::undeclared(schema, element, report)
            }
            Some(declaration) if declaration.is_abstract => {
                complaints::abstract_element(schema, declaration, report);
                return (chosen.flatten().unwrap_or(declared), is_nil);
            }
            _ => {}
        }
        // With a wrong xsi:type there is no telling what was meant, so the content is taken laxly.
        let type_id = chosen.map_or(declared, |chosen| chosen.unwrap_or(TypeId::ANY));
        if schema[type_id].is_abstract {
            let detail =
                format!("the type {} is abstract, so xsi:type must name another", schema[type_id].title);
            report.add("abstract-type", None, &detail);
            return (TypeId::ANY, is_nil);
        }
        (type_id, is_nil)
    }

    fn choose_type(
        &self,
        child: Child,
        name: &Label,
        value: &str,
        element: &Element,
        report: &mut Report,
    ) -> Option<TypeId> {
        let (schema, declaration) = (&*self.schema, child.declaration.map(|id| &self.schema[id]));
        let (declared, blocked) = declaration.map_or((TypeId::ANY, Methods::NONE), |declaration| {
            (declaration.type_id, declaration.blocked | schema[declaration.type_id].blocked)
        });
        let is_allowed = |id| schema.derives(id, declared, blocked);
        let chosen = named_type(schema, element, value);
        if !chosen.is_some_and(is_allowed) {
            complaints::wrong_type(schema, name, value, is_allowed, report);
        }
        chosen
    }

    fn is_nil(&self, child: Child, name: &Label, value: &str, report: &mut Report) -> bool {
        let Some(declaration) = child.declaration.map(|id| &self.schema[id]) else { return false };
        let is_nil = matches!(trim(value), "true" | "1");
        if !declaration.is_nillable {
            report.add("nil", Some(name), &format!("found @{name}, but the element is not nillable"));
        } else if is_nil && declaration.preset.as_ref().is_some_and(|preset| preset.is_fixed) {
            report.add("nil", Some(name), "the element has a fixed value, so it cannot be nil");
        }
        is_nil
    }

    /// Judges the text that was kept, or the default in its place. Gives it as a key's field if one wants it.
    fn judge_text(&mut self, open: &OpenElement, type_id: TypeId, report: &mut Report) -> Found {
        let preset = open.declaration.and_then(|id| self.schema[id].preset.as_ref());
        let (text, prefixes) = match preset {
            Some(preset) if self.text.is_empty() && !open.has_children => (&preset.text, &preset.bindings),
            _ => (&self.text, &self.bindings),
        };
        let Some(simple) = &self.schema[type_id].content.value else {
            if let Some(fixed) =
                preset.filter(|fixed| fixed.is_fixed && (open.has_children || fixed.text != *text))
            {
                report.add("text-value", None, &format!("its content must be {} alone", quoted(&fixed.text)));
            }
            return Found::Complex;
        };
        // A child has been reported, and has cut the text.
        if open.has_children {
            return Found::Invalid;
        }
        self.values.judge(&simple.datatype, preset, text, prefixes, None, report);
        if self.selection.wants_value() {
            Found::of(&simple.datatype, text, prefixes)
        } else {
            Found::Invalid
        }
    }
}

const NIL: &str = "nothing, since it is nil";

impl Validator for XsdValidator {
    fn begin(&mut self, _schema: &Models, prolog: &Prolog, _report: &mut Report) -> Result<()> {
        self.walker.clear();
        self.selection.clear();
        self.open.clear();
        self.values.ids.clear();
        self.values.dtd = prolog.dtd.clone();
        Ok(())
    }

    fn start(&mut self, element: &Element, report: &mut Report) -> Result<()> {
        let name = self.schema.names.find(&element.name.namespace, &element.name.local);
        let child = self.place(name, element, report)?;
        let mut open = OpenElement {
            declaration: child.declaration,
            type_id: None,
            text: TextRule::Any,
            is_nil: false,
            has_children: false,
        };
        if child.process != Process::Skip {
            let (type_id, is_nil) = self.assess(child, element, report);
            let schema = &*self.schema;
            let (own, declaration) = (&schema[type_id], child.declaration.map(|id| &schema[id]));
            self.attributes.judge(schema, type_id, element, &mut self.values, report);
            self.selection.start(schema, name, declaration, own, element);

            let has_preset = declaration.is_some_and(|declaration| declaration.preset.is_some());
            (open.type_id, open.is_nil) = (Some(type_id), is_nil);
            open.text = match &own.content.value {
                _ if is_nil => TextRule::None,
                Some(simple)
                    if has_preset || !simple.datatype.allows_all() || self.selection.wants_value() =>
                {
                    self.bindings.0.clear();
                    if simple.datatype.needs_prefixes() {
                        self.bindings.0.extend(
                            element.namespaces_in_scope().map(|(prefix, uri)| (prefix.clone(), uri.clone())),
                        );
                    }
                    TextRule::Kept
                }
                Some(_) => TextRule::Any,
                None if own.content.is_mixed => {
                    if has_preset {
                        TextRule::Kept
                    } else {
                        TextRule::Any
                    }
                }
                None if own.content.particle.is_some() => TextRule::Blank,
                None => TextRule::None,
            };
        }
        self.text.clear();
        self.walker.enter(open.type_id);
        self.open.push(open);
        Ok(())
    }

    fn text(&mut self, text: &str, place: Place, report: &mut Report) {
        let Some(open) = self.open.last() else { return };
        match open.text {
            TextRule::Any => {}
            TextRule::Kept => self.text.push_str(text),
            TextRule::Blank if is_blank(text) => {}
            TextRule::None if text.is_empty() => {}
            _ if open.is_nil => report.unexpected_text(text, place, || Allowed::phrase(NIL)),
            _ => report.unexpected_text(text, place, || complaints::allowed_next(&self.schema, &self.walker)),
        }
    }

    fn end(&mut self, report: &mut Report) {
        let Some(open) = self.open.pop() else { return };
        if let Some(type_id) = open.type_id {
            if !self.walker.may_end() && !open.is_nil && !self.walker.is_lost() {
                report.unexpected_end(|| complaints::allowed_next(&self.schema, &self.walker));
            }
            let found = match open.text {
                TextRule::Kept => self.judge_text(&open, type_id, report),
                _ if open.is_nil && self.schema[type_id].content.value.is_some() => Found::Nil,
                _ => Found::Complex,
            };
            self.selection.end(&self.schema, &found, report);
        }
        self.walker.leave();
    }

    fn finish(&mut self, report: &mut Report) {
        self.values.ids.finish(report);
    }

    fn has_id(&self, name: &str) -> bool {
        self.values.ids.has(name)
    }
}

/// Judges the values of attributes and of text, and keeps the IDs among them.
#[derive(Default)]
pub(super) struct ValueJudge {
    pub ids: Ids,
    dtd: Arc<Dtd>,
}

impl ValueJudge {
    /// `text` is that of `attribute`, or else of the innermost element.
    #[inline]
    pub fn judge(
        &mut self,
        datatype: &Datatype,
        preset: Option<&Preset>,
        text: &str,
        prefixes: &dyn Prefixes,
        attribute: Option<&Label>,
        report: &mut Report,
    ) {
        if let Err(flaw) = datatype.check(text, prefixes) {
            self.ids.excuse(text);
            return report.wrong_value(attribute, text, complaints::allowed_values(flaw));
        }
        if let Some(fixed) = preset.filter(|preset| preset.is_fixed)
            && (text != fixed.text || datatype.needs_prefixes())
            && datatype.value(text, prefixes).ok() != datatype.value(&fixed.text, &fixed.bindings).ok()
        {
            report.wrong_value(attribute, text, Allowed::words([&fixed.text]));
        }
        if datatype.role().is_some() {
            self.note_names(datatype, text, prefixes, attribute, report);
        }
    }

    pub fn note_names(
        &mut self,
        datatype: &Datatype,
        text: &str,
        prefixes: &dyn Prefixes,
        attribute: Option<&Label>,
        report: &mut Report,
    ) {
        datatype.names(text, prefixes, &mut |role, name| match role {
            Role::Id => self.ids.declare(name, attribute, report),
            Role::IdRef => self.ids.refer(name, attribute, report),
            Role::Entity if !self.dtd.has_unparsed_entity(name) => {
                report.add(
                    "unknown-entity",
                    attribute,
                    &format!("{} is no unparsed entity of the DTD", quoted(name)),
                );
            }
            Role::Entity | Role::Notation => {}
        });
    }
}
