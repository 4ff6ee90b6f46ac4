//! The formats that phylogeny programs read.

use std::io::Write;

use dtdsim_core::Result;
use dtdsim_core::table::{Precision, printable};
use dtdsim_corpus::solve::Wide;
use rustc_hash::FxHashSet;

use super::dendrogram::Stop;
use super::{Dendrogram, Matrix, Value};

/// Writes the distances between the rows in `order` as a square, relaxed PHYLIP matrix.
pub fn write_phylip<V: Value>(out: &mut dyn Write, matrix: &Matrix<V>, order: &[usize]) -> Result<()> {
    let names = single_words(&matrix.rows);
    writeln!(out, "{}", order.len())?;
    for &a in order {
        write!(out, "{:<10}", names[a])?;
        for &b in order {
            write!(out, " {}", matrix.distance(a, b)?.cell().render(Precision::Full))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// The names with `_` for white space, lengthened by `_` where two would then be the same.
fn single_words(names: &[&str]) -> Vec<String> {
    let mut taken: FxHashSet<_> = names.iter().map(|&name| name.to_owned()).collect();
    let word = |&name: &&str| {
        let mut word = printable(&name.replace(char::is_whitespace, "_")).into_owned();
        while word.is_empty() || (word != name && !taken.insert(word.clone())) {
            word.push('_');
        }
        word
    };
    names.iter().map(word).collect()
}

/// Writes the UPGMA tree: the path between two leaves is as long as their clusters' mean distance.
pub fn write_newick<V: Value>(out: &mut dyn Write, matrix: &Matrix<V>) -> Result<()> {
    let tree = Dendrogram::new(matrix)?;
    let mut lengths = vec![None; tree.leaves + tree.merges.len()];
    for merge in &tree.merges {
        for child in merge.children {
            lengths[child] = Some(Wide::from((merge.height - tree.height(child)).max(0.0) / 2.0) * tree.unit);
        }
    }
    for stop in tree.walk() {
        match stop {
            Stop::Open => write!(out, "(")?,
            Stop::Between => write!(out, ",")?,
            Stop::Close(_) => write!(out, ")")?,
            Stop::Leaf(row) => write!(out, "{}", quoted(matrix.rows[row]))?,
        }
        if let Stop::Leaf(node) | Stop::Close(node) = stop
            && let Some(length) = lengths[node]
        {
            write!(out, ":{}", length.cell().render(Precision::Full))?;
        }
    }
    Ok(writeln!(out, ";")?)
}

/// Quotes a name only for Newick's own punctuation and that of its NHX and NEXUS comments.
///
/// An `_` goes bare: ape and ete3 keep it, and would keep quotes around it as part of the name.
fn quoted(name: &str) -> String {
    let name = printable(name);
    let is_syntax = |c: char| c.is_whitespace() || "()[]{}':;,=\"\\".contains(c);
    if !name.is_empty() && !name.contains(is_syntax) {
        return name.into_owned();
    }
    format!("'{}'", name.replace('\'', "''"))
}
