//! RELAX NG's XML syntax.

use dtdsim_schema::relaxng::{ExpandedName, NAMESPACE, NameClass, Operator};

use super::markup::Markup;
use super::naming::Naming;
use crate::model::{Datatype, Definition, Model, Pattern, Repetition, XSD_LIBRARY};

pub fn relaxng(model: &Model) -> String {
    let writer = Writer { naming: Naming::of(model) };
    let bindings =
        Vec::from_iter(writer.naming.bindings().map(|(prefix, uri)| (format!("xmlns:{prefix}"), uri)));
    let mut attributes = vec![("xmlns", Some(NAMESPACE))];
    attributes.extend(bindings.iter().map(|(name, uri)| (name.as_str(), Some(uri.as_str()))));
    let default = Some(writer.naming.default.as_str()).filter(|uri| !uri.is_empty());
    attributes.extend([("ns", default), ("datatypeLibrary", Some(XSD_LIBRARY))]);

    let mut out = Markup::new(&model.heading);
    out.element("grammar", &attributes, |out| {
        out.element("start", &[], |out| writer.pattern(out, &model.start));
        for (definition, title) in model.definitions.iter().zip(&writer.naming.titles) {
            out.blank_line();
            out.comment(&definition.comment);
            out.element("define", &[("name", Some(title))], |out| writer.definition(out, definition));
        }
    });
    out.finish()
}

struct Writer {
    naming: Naming,
}

impl Writer {
    fn definition(&self, out: &mut Markup, definition: &Definition) {
        self.named(out, "element", &definition.names, |out| {
            for attribute in &definition.attributes {
                out.comment(&attribute.comment);
                self.pattern(out, &attribute.pattern());
            }
            if definition.attributes.is_empty() || definition.content != Pattern::Empty {
                self.sequence(out, &definition.content);
            }
        });
    }

    fn pattern(&self, out: &mut Markup, pattern: &Pattern) {
        match pattern {
            Pattern::Empty => out.empty("empty", &[]),
            Pattern::NotAllowed => out.empty("notAllowed", &[]),
            Pattern::Text => out.empty("text", &[]),
            Pattern::Element(number) => out.empty("ref", &[("name", Some(&self.naming.titles[*number]))]),
            Pattern::Attribute(names, value) => self.named(out, "attribute", names, |out| {
                if **value != Pattern::Text {
                    self.pattern(out, value);
                }
            }),
            Pattern::Join(operator, parts) => {
                let name = match operator {
                    Operator::Choice => "choice",
                    Operator::Group => "group",
                    Operator::Interleave => "interleave",
                };
                out.element(name, &[], |out| parts.iter().for_each(|part| self.pattern(out, part)));
            }
            Pattern::Repeat(how, part) => {
                let name = match *how {
                    Repetition::ZERO_OR_MORE => "zeroOrMore",
                    Repetition::ONE_OR_MORE => "oneOrMore",
                    _ => "optional",
                };
                out.element(name, &[], |out| self.sequence(out, part));
            }
            Pattern::List(words) => out.element("list", &[], |out| self.sequence(out, words)),
            Pattern::Value(datatype, value) if datatype.is_token() => out.leaf("value", &[], value),
            Pattern::Value(datatype, value) => out.leaf("value", &type_attributes(datatype), value),
            Pattern::Data(datatype, except) => out.element("data", &type_attributes(datatype), |out| {
                datatype
                    .parameters
                    .iter()
                    .for_each(|(name, value)| out.leaf("param", &[("name", Some(name))], value));
                except.iter().for_each(|except| out.element("except", &[], |out| self.pattern(out, except)));
            }),
        }
    }

    /// `pattern` in a parent that makes a group of its children.
    fn sequence(&self, out: &mut Markup, pattern: &Pattern) {
        match pattern {
            Pattern::Join(Operator::Group, parts) => parts.iter().for_each(|part| self.pattern(out, part)),
            _ => self.pattern(out, pattern),
        }
    }

    /// An `element` or `attribute`, as `kind` says.
    fn named(&self, out: &mut Markup, kind: &str, names: &NameClass, content: impl FnOnce(&mut Markup)) {
        let NameClass::Name(name) = names else {
            return out.element(kind, &[], |out| {
                self.names(out, names);
                content(out);
            });
        };
        let implied = if kind == "attribute" { "" } else { self.naming.default.as_str() };
        let is_implied = name.namespace.as_str() == implied;
        let spelt = if is_implied { name.local.to_string() } else { self.naming.prefixed(name) };
        let namespace = (!is_implied && name.namespace.as_str().is_empty()).then_some("");
        out.element(kind, &[("name", Some(&spelt)), ("ns", namespace)], content);
    }

    fn names(&self, out: &mut Markup, names: &NameClass) {
        let all =
            |out: &mut Markup, classes: &[NameClass]| classes.iter().for_each(|class| self.names(out, class));
        match names {
            NameClass::Name(ExpandedName { local, namespace }) => {
                out.leaf("name", &[("ns", Some(namespace.as_str()))], local.as_str());
            }
            NameClass::Wildcard { namespace, except } => {
                let kind = if namespace.is_some() { "nsName" } else { "anyName" };
                out.element(kind, &[("ns", namespace.as_ref().map(|uri| uri.as_str()))], |out| {
                    if !except.is_empty() {
                        out.element("except", &[], |out| all(out, except));
                    }
                });
            }
            NameClass::Choice(classes) => out.element("choice", &[], |out| all(out, classes)),
        }
    }
}

fn type_attributes(Datatype { library, name, .. }: &Datatype) -> [(&'static str, Option<&str>); 2] {
    [("type", Some(name)), ("datatypeLibrary", (library != XSD_LIBRARY).then_some(library))]
}
