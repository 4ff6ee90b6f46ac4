//! The types, particles and attributes of XML Schema.

use std::collections::BTreeSet;

use dtdsim_core::Label;
use dtdsim_schema::relaxng::{ExpandedName, NameClass, Operator};

use super::{Schema, is_foreign};
use crate::evidence::XSI_NAMESPACE;
use crate::model::{Definition, Pattern, Presence, Repetition};
use crate::write::markup::{Attributes, Markup};

impl Schema<'_> {
    pub(super) fn declare_element(&self, out: &mut Markup, number: usize, further: Attributes) {
        let definition = &self.model.definitions[number];
        let name = definition.name();
        let type_name = built_in_type(definition).unwrap_or_else(|| {
            let title = ExpandedName::new(self.home(definition), &self.naming.titles[number]);
            self.naming.prefixed(&title)
        });
        let own = [
            ("name", Some(name.local.as_str())),
            ("type", Some(&type_name)),
            ("nillable", has_instance_attribute(definition, "nil").then_some("true")),
        ];
        if built_in_type(definition).is_some() {
            out.comment(&definition.comment);
        }
        out.empty("xs:element", &[&own, further].concat());
    }

    pub(super) fn define_type(&self, out: &mut Markup, number: usize, definition: &Definition) {
        if built_in_type(definition).is_some() {
            return;
        }
        let (name, content) = (self.naming.titles[number].as_str(), &definition.content);
        out.blank_line();
        out.comment(&definition.comment);
        if *content == Pattern::Empty || content.elements().next().is_some() {
            let is_mixed = content.walk().any(|part| *part == Pattern::Text);
            return out.element(
                "xs:complexType",
                &[("name", Some(name)), ("mixed", is_mixed.then_some("true"))],
                |out| {
                    self.content_model(out, content, &self.home(definition));
                    self.use_attributes(out, definition);
                },
            );
        }
        if definition.attributes.is_empty() {
            return simple_type(out, Some(name), content);
        }
        let base = built_in(content).unwrap_or_else(|| {
            let of_value = self.naming.unused_title(&format!("{name}.value"));
            simple_type(out, Some(&of_value), content);
            self.naming.prefixed(&ExpandedName::new(self.home(definition), &of_value))
        });
        out.element("xs:complexType", &[("name", Some(name))], |out| {
            out.element("xs:simpleContent", &[], |out| {
                out.element("xs:extension", &[("base", Some(&base))], |out| {
                    self.use_attributes(out, definition)
                });
            });
        });
    }

    fn content_model(&self, out: &mut Markup, content: &Pattern, home: &Label) {
        let unrepeated = if let Pattern::Repeat(_, part) = content { part } else { content };
        match unrepeated {
            Pattern::Element(_) => {
                out.element("xs:sequence", &[], |out| self.particle(out, content, home, &[]))
            }
            _ => self.particle(out, content, home, &[]),
        }
    }

    fn particle(&self, out: &mut Markup, pattern: &Pattern, home: &Label, occurs: Attributes) {
        match pattern {
            Pattern::Repeat(Repetition { may_lack, may_repeat }, part) => {
                let occurs = [
                    ("minOccurs", may_lack.then_some("0")),
                    ("maxOccurs", may_repeat.then_some("unbounded")),
                ];
                self.particle(out, part, home, &occurs);
            }
            Pattern::Join(operator, parts) => {
                let compositor = match operator {
                    Operator::Choice => "xs:choice",
                    Operator::Group => "xs:sequence",
                    Operator::Interleave => "xs:all",
                };
                out.element(compositor, occurs, |out| {
                    parts.iter().for_each(|part| self.particle(out, part, home, &[]))
                });
            }
            Pattern::Element(number) => self.child(out, *number, home, occurs),
            _ => {}
        }
    }

    fn child(&self, out: &mut Markup, number: usize, home: &Label, occurs: Attributes) {
        let definition = &self.model.definitions[number];
        let name = definition.name();
        if !matches!(definition.names, NameClass::Name(_)) {
            out.empty("xs:any", &[&unchecked(name.namespace.as_str()), occurs].concat());
        } else if is_foreign(&name, home) {
            out.empty("xs:element", &[&[("ref", Some(&*self.naming.prefixed(&name)))], occurs].concat());
        } else {
            let form = [("form", (name.namespace != *home).then_some("unqualified"))];
            self.declare_element(out, number, &[&form, occurs].concat());
        }
    }

    fn use_attributes(&self, out: &mut Markup, definition: &Definition) {
        let (home, mut unchecked_namespaces) = (self.home(definition), BTreeSet::new());
        for own in definition.attributes.iter().filter(|own| own.name.namespace.as_str() != XSI_NAMESPACE) {
            if self.is_one_file && is_foreign(&own.name, &home) {
                unchecked_namespaces.insert(own.name.namespace.as_str());
                continue;
            }
            let usage = ("use", (own.presence == Presence::Required).then_some("required"));
            out.comment(&own.comment);
            if is_foreign(&own.name, &home) {
                out.empty("xs:attribute", &[("ref", Some(&self.naming.prefixed(&own.name))), usage]);
            } else {
                let form = ("form", (!own.name.namespace.as_str().is_empty()).then_some("qualified"));
                attribute(out, &own.name, &own.allowed_values(), &[form, usage]);
            }
        }
        if !unchecked_namespaces.is_empty() {
            out.empty("xs:anyAttribute", &unchecked(&Vec::from_iter(unchecked_namespaces).join(" ")));
        }
    }
}

pub(super) fn attribute(out: &mut Markup, name: &ExpandedName, value: &Pattern, further: Attributes) {
    let built_in = built_in(value);
    let own = [("name", Some(name.local.as_str())), ("type", built_in.as_deref())];
    out.element("xs:attribute", &[&own, further].concat(), |out| {
        if built_in.is_none() {
            simple_type(out, None, value);
        }
    });
}

/// A type that allows anything, and may stand for the type of any element that has `xsi:type`.
pub(super) fn open_type(out: &mut Markup, name: &str) {
    out.element("xs:complexType", &[("name", Some(name)), ("mixed", Some("true"))], |out| {
        let occurs = [("minOccurs", Some("0")), ("maxOccurs", Some("unbounded"))];
        out.element("xs:sequence", &[], |out| out.empty("xs:any", &[unchecked("##any"), occurs].concat()));
        out.empty("xs:anyAttribute", &unchecked("##any"));
    });
}

fn unchecked(namespaces: &str) -> [(&'static str, Option<&str>); 2] {
    [("namespace", Some(namespaces)), ("processContents", Some("skip"))]
}

/// An enumeration, or a union of datatypes that may include the empty value.
fn simple_type(out: &mut Markup, name: Option<&str>, values: &Pattern) {
    out.element("xs:simpleType", &[("name", name)], |out| {
        if let Some(literals) = values.literals() {
            return out.element("xs:restriction", &[("base", Some("xs:token"))], |out| {
                literals.iter().for_each(|value| out.empty("xs:enumeration", &[("value", Some(value))]));
            });
        }
        let members = Vec::from_iter(values.parts().iter().filter_map(built_in)).join(" ");
        out.element("xs:union", &[("memberTypes", Some(&members))], |out| {
            let others = values.parts().iter().filter(|part| built_in(part).is_none());
            others.for_each(|part| simple_type(out, None, part));
        });
    });
}

fn built_in(values: &Pattern) -> Option<String> {
    match values {
        Pattern::Text => Some("xs:string".into()),
        Pattern::Data(datatype, None) => Some(format!("xs:{}", datatype.name)),
        _ => None,
    }
}

/// The type of the elements that need none of their own.
fn built_in_type(definition: &Definition) -> Option<String> {
    // Whatever type a document names must be derived from the one declared.
    if has_instance_attribute(definition, "type") {
        return Some("xs:anyType".into());
    }
    built_in(&definition.content).filter(|_| definition.attributes.is_empty())
}

fn has_instance_attribute(definition: &Definition, local: &str) -> bool {
    let mut names = definition.attributes.iter().map(|attribute| &attribute.name);
    names.any(|name| name.namespace.as_str() == XSI_NAMESPACE && name.local.as_str() == local)
}
