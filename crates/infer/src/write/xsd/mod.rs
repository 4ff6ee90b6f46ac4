//! XML Schema, which needs a file for each namespace.
//!
//! Each definition is a named type, in the file of its element's namespace. Elements are declared where they
//! are used, so that only roots are global, and those that stand inside an element of another namespace.

mod types;

use std::collections::{BTreeMap, BTreeSet};

use dtdsim_core::Label;
use dtdsim_schema::relaxng::{ExpandedName, NameClass, XSD_NAMESPACE};

use super::markup::{Markup, address};
use super::naming::Naming;
use crate::SchemaText;
use crate::evidence::XSI_NAMESPACE;
use crate::model::{Definition, Model, Pattern};

/// The namespace of the main file, given those of the root elements, commonest first.
pub fn main_namespace(mut roots: impl Iterator<Item = Label> + Clone) -> Label {
    // The types of elements without a namespace are in the main file, and a root must be global in its own.
    let has_none = roots.clone().any(|namespace| namespace.as_str().is_empty());
    roots.next().filter(|_| !has_none).unwrap_or_default()
}

/// The main file and then the others, whose names start with `stem`.
///
/// Without a `stem` there is one file, in which any attribute of another namespace goes unchecked.
pub fn xsd(model: &Model, main_name: &str, stem: Option<&str>) -> Vec<SchemaText> {
    let main = main_namespace(
        Vec::from_iter(model.start.elements().map(|root| model.definitions[root].name().namespace))
            .into_iter(),
    );
    let mut schema = Schema {
        model,
        naming: Naming::of(model),
        main,
        is_one_file: stem.is_none(),
        globals: BTreeSet::new(),
        attributes: BTreeMap::new(),
    };
    schema.find_globals();

    let others = schema.namespaces().into_iter().filter(|namespace| *namespace != schema.main);
    let other_file = |namespace: Label| {
        let name = format!(
            "{}-{}.xsd",
            stem.unwrap_or_default(),
            schema.naming.prefix(&namespace).unwrap_or("local")
        );
        (namespace, name)
    };
    let files =
        Vec::from_iter([(schema.main.clone(), main_name.into())].into_iter().chain(others.map(other_file)));
    files
        .iter()
        .map(|(target, name)| SchemaText { name: name.clone(), text: schema.file(target, &files) })
        .collect()
}

struct Schema<'m> {
    model: &'m Model,
    naming: Naming,
    main: Label,
    is_one_file: bool,
    /// The definitions of the global elements.
    globals: BTreeSet<usize>,
    /// The global attributes, each with what all its uses allow.
    attributes: BTreeMap<&'m ExpandedName, &'m Pattern>,
}

impl Schema<'_> {
    fn find_globals(&mut self) {
        self.globals.extend(self.model.start.elements());
        for definition in &self.model.definitions {
            let home = self.home(definition);
            let is_foreign = |&child: &usize| {
                let child = &self.model.definitions[child];
                matches!(&child.names, NameClass::Name(name) if is_foreign(name, &home))
            };
            self.globals.extend(Vec::from_iter(definition.content.elements().filter(is_foreign)));
            for attribute in definition.attributes.iter().filter(|_| !self.is_one_file) {
                if self::is_foreign(&attribute.name, &home)
                    && attribute.name.namespace.as_str() != XSI_NAMESPACE
                {
                    let shared = self.attributes.entry(&attribute.name).or_insert(&attribute.value);
                    if *shared != &attribute.value {
                        *shared = &Pattern::Text;
                    }
                }
            }
        }
    }

    /// The namespace of the file that has the type of `definition`.
    fn home(&self, definition: &Definition) -> Label {
        let namespace = definition.name().namespace;
        if namespace.as_str().is_empty() { self.main.clone() } else { namespace }
    }

    fn defined(&self) -> impl Iterator<Item = (usize, &Definition)> {
        let numbered = self.model.definitions.iter().enumerate();
        numbered.filter(|(_, definition)| matches!(definition.names, NameClass::Name(_)))
    }

    /// The types that documents name, less those that are built in.
    fn instance_types(&self) -> impl Iterator<Item = &ExpandedName> {
        self.model.instance_types.iter().filter(|name| name.namespace.as_str() != XSD_NAMESPACE)
    }

    fn namespaces(&self) -> BTreeSet<Label> {
        let names = self.attributes.keys().copied().chain(self.instance_types());
        let homes = self.defined().map(|(_, definition)| self.home(definition));
        names.map(|name| name.namespace.clone()).chain(homes).collect()
    }

    fn file(&self, target: &Label, files: &[(Label, String)]) -> String {
        let present = |uri: &'_ Label| Some(uri.to_string()).filter(|uri| !uri.is_empty());
        let bindings =
            Vec::from_iter(self.naming.bindings().map(|(prefix, uri)| (format!("xmlns:{prefix}"), uri)));
        let mut attributes = vec![("xmlns:xs", Some(XSD_NAMESPACE))];
        attributes.extend(bindings.iter().map(|(name, uri)| (name.as_str(), Some(uri.as_str()))));
        let target_namespace = present(target);
        attributes.extend([
            ("targetNamespace", target_namespace.as_deref()),
            ("elementFormDefault", Some("qualified")),
        ]);

        let mut out = Markup::new(&self.model.heading);
        out.element("xs:schema", &attributes, |out| {
            for (namespace, name) in files.iter().filter(|(namespace, _)| self.imports(target, namespace)) {
                let address = address(name);
                out.empty(
                    "xs:import",
                    &[("namespace", present(namespace).as_deref()), ("schemaLocation", Some(&address))],
                );
            }
            self.declarations(out, target);
        });
        out.finish()
    }

    /// Whether the file of `target` needs that of `other`. The main file needs them all.
    fn imports(&self, target: &Label, other: &Label) -> bool {
        let mentions = |definition: &Definition| {
            let mut children =
                definition.content.elements().map(|child| self.home(&self.model.definitions[child]));
            children.any(|home| home == *other)
                || definition.attributes.iter().any(|own| own.name.namespace == *other)
        };
        let mut own = self.defined().filter(|(_, definition)| self.home(definition) == *target);
        other != target && (*target == self.main || own.any(|(_, definition)| mentions(definition)))
    }

    fn declarations(&self, out: &mut Markup, target: &Label) {
        let own = || self.defined().filter(|(_, definition)| self.home(definition) == *target);
        for (number, _) in own().filter(|(number, _)| self.globals.contains(number)) {
            self.declare_element(out, number, &[]);
        }
        for (name, value) in self.attributes.iter().filter(|(name, _)| name.namespace == *target) {
            types::attribute(out, name, value, &[]);
        }
        own().for_each(|(number, definition)| self.define_type(out, number, definition));
        for name in self.instance_types().filter(|name| name.namespace == *target) {
            out.blank_line();
            out.comment("named by xsi:type");
            types::open_type(out, name.local.as_str());
        }
    }
}

/// Whether `name` cannot be declared in the file of the namespace `home`.
fn is_foreign(name: &ExpandedName, home: &Label) -> bool {
    name.namespace != *home && !name.namespace.as_str().is_empty()
}
