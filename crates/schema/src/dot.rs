//! Diagrams in Graphviz's language.

use std::io::{self, Write};

use dtdsim_core::table::printable;

use super::Diagram;

/// Writes one Graphviz graph, with a cluster for each diagram.
pub fn write_dot(diagrams: &[Diagram], out: &mut dyn Write) -> io::Result<()> {
    const NAMES_A_LINE: usize = 6;
    let escaped =
        |text: &str| printable(text).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    writeln!(out, "digraph schema {{\n  rankdir=LR;\n  node [shape=circle, label=\"\", width=0.3];")?;
    for (cluster, diagram) in diagrams.iter().enumerate() {
        let text = if diagram.holds_text { " (with text)" } else { "" };
        writeln!(out, "  subgraph cluster_{cluster} {{\n    label=\"{}{text}\";", escaped(&diagram.name))?;
        writeln!(out, "    s{cluster} [shape=point, width=0.05];\n    s{cluster} -> s{cluster}_0;")?;
        for (number, _) in diagram.states().enumerate().filter(|(_, state)| state.may_end) {
            writeln!(out, "    s{cluster}_{number} [shape=doublecircle];")?;
        }
        for (from, to, names) in diagram.edges() {
            let lines: Vec<_> = names.chunks(NAMES_A_LINE).map(|line| escaped(&line.join(" "))).collect();
            writeln!(out, "    s{cluster}_{from} -> s{cluster}_{to} [label=\"{}\"];", lines.join(r"\n"))?;
        }
        writeln!(out, "  }}")?;
    }
    writeln!(out, "}}")
}
