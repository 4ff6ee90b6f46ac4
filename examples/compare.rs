//! `matrix` and `ted` through the library: `cargo run --example compare -- matrix corpora/*`.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use dtdsim::{Comparison, Costs, Engine, Measure, Ops, Reader, Resolver, Strays};

fn main() -> dtdsim::Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let wants_matrix = arguments.next().is_some_and(|command| command == "matrix");
    let inputs: Vec<PathBuf> = arguments.map(PathBuf::from).collect();

    let mut resolver = Resolver::default();
    resolver.add_usual_catalogs();
    let reader = Reader::new(resolver, Default::default(), Default::default());
    if wants_matrix { cosines(&reader, &inputs) } else { distances(&reader, &inputs) }?;
    reader.diagnostics().take_broken().iter().for_each(|error| eprintln!("{error}"));
    Ok(())
}

fn cosines(reader: &Reader, inputs: &[PathBuf]) -> dtdsim::Result<()> {
    let collections = reader.collections(inputs)?;
    let counts = dtdsim::count(reader, &collections, Strays::default())?;
    let comparison = Comparison::new(&Vec::from_iter(&counts), Measure::Cosine, None)?;
    for (a, b) in pairs(collections.len()) {
        let cosine = comparison.between(a, b)?.to_f64();
        println!("{}\t{}\t{cosine}", collections[a].name, collections[b].name);
    }
    Ok(())
}

fn distances(reader: &Reader, inputs: &[PathBuf]) -> dtdsim::Result<()> {
    let named = reader.trees(inputs)?;
    let trees = Vec::from_iter(named.iter().map(|named| &named.tree));
    let distances = Engine::new(&trees, &Costs::default(), Ops::Node).all_pairs();
    let mut out = BufWriter::new(std::io::stdout());
    for ((a, b), distance) in pairs(trees.len()).zip(distances.concat()) {
        writeln!(out, "{}\t{}\t{distance}", named[a].name, named[b].name)?;
    }
    Ok(out.flush()?)
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}
