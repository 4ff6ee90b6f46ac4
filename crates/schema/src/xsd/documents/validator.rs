//! Judging elements and their text (part 1, sections 3.3.4 and 3.4.4).

use std::sync::Arc;

use dtdsim_core::Result;
use dtdsim_core::syntax::is_blank;
use dtdsim_datatypes::Prefixes;
use dtdsim_xml::{Element, Place, Prolog};

use super::attributes::AttributeJudge;
use super::complaints;
use super::selection::{Found, Selection};
use super::values::ValueJudge;
use super::walker::{Child, Walker};
use super::xsi::Xsi;
use crate::xsd::components::{Components, Content, ElementId, TypeId};
use crate::xsd::names::Bindings;
use crate::xsd::wildcard::Process;
use crate::{Allowed, Models, Report, Validator, quoted};

pub struct XsdValidator {
    schema: Arc<Components>,
    walker: Walker,
    attributes: AttributeJudge,
    values: ValueJudge,
    selection: Selection,
    xsi: Xsi,
    open: Vec<OpenElement>,
    /// The text of the innermost element, if that is kept.
    text: String,
    /// Those that a QName in that text needs. They are kept until a tag changes them.
    bindings: Option<Bindings>,
}

struct OpenElement {
    declaration: Option<ElementId>,
    /// `None` in content that is skipped.
    type_id: Option<TypeId>,
    text: TextRule,
    is_nil: bool,
    has_children: bool,
    /// Whether its tag may bind a prefix.
    binds: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TextRule {
    Any,
    Blank,
    None,
    /// It is judged at the element's end.
    Kept,
}

impl TextRule {
    /// `is_wanted` says whether more than its type has a say in the text.
    #[inline]
    fn of(content: &Content, is_wanted: bool) -> Self {
        match &content.value {
            Some(simple) if is_wanted || !simple.datatype.allows_all() => Self::Kept,
            None if content.is_mixed && is_wanted => Self::Kept,
            None if !content.is_mixed && content.particle.is_some() => Self::Blank,
            None if !content.is_mixed => Self::None,
            _ => Self::Any,
        }
    }
}

impl XsdValidator {
    pub fn new(schema: Arc<Components>) -> Self {
        let (attributes, values, open, text, bindings) = Default::default();
        let (walker, selection) = (Walker::new(schema.clone()), Selection::new(&schema));
        Self { schema, walker, attributes, values, selection, xsi: Xsi::new(), open, text, bindings }
    }

    /// Takes `element` as a child of the innermost element.
    #[inline(always)]
    fn place(&mut self, element: &Element, report: &mut Report) -> Result<Child> {
        let parent_is_nil = self.open.last_mut().is_some_and(|parent| {
            parent.has_children = true;
            parent.is_nil
        });
        if !parent_is_nil && let Some(child) = self.walker.take(element.name)? {
            return Ok(child);
        }
        self.place_stray(element, parent_is_nil, report)
    }

    #[cold]
    fn place_stray(&mut self, element: &Element, parent_is_nil: bool, report: &mut Report) -> Result<Child> {
        let (found, allowed) = complaints::instead_of_child(&self.schema, &self.walker, element);
        let allowed = if parent_is_nil { Allowed::phrase(NIL) } else { allowed };
        let (child, is_news) = self.walker.take_stray(element.name)?;
        match (is_news, self.schema.names.is_known(&element.name.local)) {
            (true, true) => report.unexpected_element(&found, allowed),
            (true, false) => report.unknown_element(&found, allowed),
            (false, _) => {}
        }
        Ok(child)
    }

    /// Judges the text that was kept, or the default in its place. Gives it as a key's field if one wants it.
    fn judge_text(&mut self, open: &OpenElement, type_id: TypeId, report: &mut Report) -> Found {
        let preset = open.declaration.and_then(|id| self.schema[id].preset.as_ref());
        let (text, prefixes) = match preset {
            Some(preset) if self.text.is_empty() && !open.has_children => {
                (&preset.text, &preset.bindings as &dyn Prefixes)
            }
            _ => (&self.text, self.bindings.as_ref().map_or(&() as &dyn Prefixes, |bindings| bindings)),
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
        self.bindings = None;
        self.values.ids.clear();
        self.values.dtd = prolog.dtd.clone();
        Ok(())
    }

    fn start(&mut self, element: &Element, report: &mut Report) -> Result<()> {
        let (child, binds) = (self.place(element, report)?, Bindings::may_change_at(element));
        self.bindings.take_if(|_| binds);
        let mut open = OpenElement {
            declaration: child.declaration,
            type_id: None,
            text: TextRule::Any,
            is_nil: false,
            has_children: false,
            binds,
        };
        if child.process != Process::Skip {
            let schema = &*self.schema;
            let (type_id, is_nil) = self.xsi.assess(schema, child, element, report);
            let (own, declaration) = (&schema[type_id], child.declaration.map(|id| &schema[id]));
            self.attributes.judge(schema, type_id, element, &mut self.values, report);
            self.selection.start(schema, child.name, declaration, own, element);

            let has_preset = declaration.is_some_and(|declaration| declaration.preset.is_some());
            (open.type_id, open.is_nil) = (Some(type_id), is_nil);
            open.text = if is_nil {
                TextRule::None
            } else {
                TextRule::of(&own.content, has_preset || self.selection.wants_value())
            };
            if own.content.value.as_ref().is_some_and(|simple| simple.datatype.needs_prefixes()) {
                self.bindings.get_or_insert_with(|| Bindings::at(element));
            }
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
        self.bindings.take_if(|_| open.binds);
        self.walker.leave();
    }

    fn finish(&mut self, report: &mut Report) {
        self.values.ids.finish(report);
    }

    fn has_id(&self, name: &str) -> bool {
        self.values.ids.has(name)
    }
}
