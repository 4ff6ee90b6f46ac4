//! How two schemas differ.

use std::path::Path;

use dtdsim_schema::differences;

use super::{AttributeDifference, Chosen, Difference, Version};
use crate::{Cell, Label, Reader, Result, Tabular};

/// What changes from one schema to another, which may be in another language.
#[derive(Clone, Debug)]
pub struct SchemaChanges {
    /// Each with its tag, by tag.
    pub differences: Vec<(Label, Difference)>,
    old_file: String,
    new_file: String,
}

impl SchemaChanges {
    /// Those in `elements`, or in all if that is empty. A file is a schema, or a document that names one.
    pub fn between(reader: &Reader, old_file: &Path, new_file: &Path, elements: &[String]) -> Result<Self> {
        let (old, new) = (reader.models_in(old_file)?, reader.models_in(new_file)?);
        let chosen =
            Chosen::among(elements, old.element_names().union(&new.element_names()).map(Label::as_str))?;
        let mut differences = differences(&old, &new)?;
        differences.retain(|(tag, _)| chosen.has(tag.as_str()));
        if differences.is_empty() {
            reader.diagnostics().note(
                "no difference in elements, children or attributes; the types of text are not compared",
            );
        }
        let [old_file, new_file] = [old_file, new_file].map(|file| file.display().to_string());
        Ok(Self { differences, old_file, new_file })
    }

    fn file(&self, version: Version) -> &str {
        match version {
            Version::Old => &self.old_file,
            Version::New => &self.new_file,
        }
    }
}

impl Tabular for SchemaChanges {
    fn header(&self) -> Vec<String> {
        ["element", "change", "only_in", "example"].map(String::from).into()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.differences.iter().map(|(tag, difference)| {
            let (change, only_in, example) = match difference {
                Difference::Element(Version::Old) => ("removed", Some(Version::Old), None),
                Difference::Element(Version::New) => ("added", Some(Version::New), None),
                Difference::Namespace(only_in, uri) => {
                    ("namespace", Some(*only_in), Some(format!("{{{uri}}}{tag}")))
                }
                Difference::Children(only_in, children) => {
                    ("changed", Some(*only_in), Some(sequence(children)))
                }
                Difference::Attribute(only_in, name, difference) => {
                    let (change, example) = attribute_change(*only_in, name, difference);
                    (change, Some(*only_in), Some(example))
                }
                Difference::Undecided => ("too large to compare", None, None),
            };
            vec![tag.into(), change.into(), only_in.map(|version| self.file(version)).into(), example.into()]
        })
    }
}

fn attribute_change(
    only_in: Version,
    name: &Label,
    difference: &AttributeDifference,
) -> (&'static str, String) {
    match difference {
        AttributeDifference::Present { is_required } => (
            if only_in == Version::Old { "attribute removed" } else { "attribute added" },
            format!("@{name}{}", if *is_required { " (required)" } else { "" }),
        ),
        AttributeDifference::Required => ("attribute required", format!("@{name}")),
        AttributeDifference::Value(value) => ("attribute value", format!("@{name}={value}")),
        AttributeDifference::Type(definition) => ("attribute type", format!("@{name}: {definition}")),
        AttributeDifference::Default(value) => ("attribute default", format!("@{name}={value}")),
    }
}

fn sequence(children: &[Label]) -> String {
    match children {
        [] => "(empty)".into(),
        _ => children.iter().map(Label::as_str).collect::<Vec<_>>().join(" "),
    }
}
