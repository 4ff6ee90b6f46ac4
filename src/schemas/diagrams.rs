//! The automata of a schema.

use std::io::Write;
use std::path::Path;

use dtdsim_schema::Models;

use super::{Chosen, Diagram, Remark, RemarkKind};
use crate::{Cell, Error, Reader, Result, Schema, Tabular};

/// The automaton of each content model of a schema. As a table, it has a row for each state.
#[derive(Clone, Debug)]
pub struct SchemaDiagrams {
    /// By tag.
    pub diagrams: Vec<Diagram>,
    /// The rules that the schema breaks, and the parts of it that are not applied.
    pub remarks: Vec<Remark>,
}

impl SchemaDiagrams {
    /// Those of `elements`, or of all if that is empty. `file` is a schema, or a document that names one.
    pub fn of(reader: &Reader, file: &Path, elements: &[String]) -> Result<Self> {
        Self::of_models(&reader.models_in(file)?, elements)
    }

    /// The same for a schema that has been loaded.
    pub fn of_schema(schema: &Schema, elements: &[String]) -> Result<Self> {
        Self::of_models(
            &schema.models().ok_or_else(|| Error::usage("there are no content models to show"))?,
            elements,
        )
    }

    fn of_models(models: &Models, elements: &[String]) -> Result<Self> {
        let mut diagrams = models.diagrams();
        let chosen = Chosen::among(elements, diagrams.iter().map(|diagram| diagram.tag.as_str()))?;
        diagrams.retain(|diagram| chosen.has(&diagram.tag));
        Ok(Self { diagrams, remarks: models.remarks().into() })
    }

    /// Whether the schema breaks a rule of its language.
    pub fn has_breach(&self) -> bool {
        self.remarks
            .iter()
            .any(|remark| matches!(remark.kind, RemarkKind::Invalidating | RemarkKind::Warning))
    }

    /// Writes one Graphviz graph, with a cluster for each diagram.
    pub fn write_dot(&self, out: &mut dyn Write) -> Result<()> {
        Ok(dtdsim_schema::write_dot(&self.diagrams, out)?)
    }
}

impl Tabular for SchemaDiagrams {
    fn header(&self) -> Vec<String> {
        ["element", "state", "after", "next", "may_end", "text"].map(String::from).into()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        let yes_no = |is_so| Cell::from(if is_so { "yes" } else { "no" });
        self.diagrams.iter().flat_map(move |diagram| {
            diagram.states().map(move |state| {
                vec![
                    (&diagram.tag).into(),
                    (&diagram.name).into(),
                    state.after.join(" ").into(),
                    state.next.join(" ").into(),
                    yes_no(state.may_end),
                    yes_no(diagram.holds_text),
                ]
            })
        })
    }
}
