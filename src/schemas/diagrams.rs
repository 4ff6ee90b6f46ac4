//! The automata of a schema.

use std::io::Write;
use std::path::Path;

use super::{Chosen, Diagram};
use crate::{Cell, Reader, Result, Tabular};

/// The automaton of each content model of a schema. As a table, it has a row for each state.
#[derive(Clone, Debug)]
pub struct SchemaDiagrams {
    /// By tag.
    pub diagrams: Vec<Diagram>,
}

impl SchemaDiagrams {
    /// Those of `elements`, or of all if that is empty. `file` is a schema, or a document that names one.
    pub fn of(reader: &Reader, file: &Path, elements: &[String]) -> Result<Self> {
        let mut diagrams = reader.models_in(file)?.diagrams();
        let chosen = Chosen::among(elements, diagrams.iter().map(|diagram| diagram.tag.as_str()))?;
        diagrams.retain(|diagram| chosen.has(&diagram.tag));
        Ok(Self { diagrams })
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
