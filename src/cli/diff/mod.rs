//! `dtdsim diff`.

mod page;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ColorChoice;
use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::table::Cell;
use dtdsim_core::tree::NamedTree;
use dtdsim_core::{Error, Result};
use dtdsim_read::Reader;
use dtdsim_ted::edit::{Edit, Site, operation_cell};

use self::page::Page;
use super::Outcome;
use super::output::{Format, OutputArgs};
use super::reading::ReadArgs;
use super::ted::options::EditArgs;
use crate::cli::view::with_picture_options;

const HEADER: [&str; 9] = ["edit", "from", "to", "nodes", "cost", "a_line", "a_path", "b_line", "b_path"];

const EXAMPLES: &str = "\
Edits come in document order, and their costs add up to the distance that `dtdsim ted` gives;
with --model they are the likeliest script, and add up to its --score best.
delete and insert take a whole subtree; unwrap and wrap take one element and keep its children.
The exit status is 0 if the trees are equal, 1 if they differ and 2 on an error.

Examples:
  dtdsim diff old.xml new.xml
  dtdsim diff old.xml new.xml --text=content --ignore note
  dtdsim diff old.xml new.xml --costs costs.tsv --format json
  dtdsim diff ours.xml theirs.xml --model vendors.model";

/// Show the cheapest edits that turn one document into another
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args(with_picture_options))]
pub struct Args {
    /// The document or bracket file to start from; FILE:N is tree N of several
    a: PathBuf,
    /// The one to arrive at
    b: PathBuf,
    #[command(flatten)]
    edit: EditArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// When to colour the table format
    #[arg(long, alias = "color", value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    colour: ColorChoice,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let mut reader = self.read.reader(diagnostics, self.output.file.as_deref())?;
        let pricing = self.edit.load(&mut reader)?;
        reader.choose_masks(&[&self.a, &self.b].map(|path| file_of(path).unwrap_or(path).into()));
        let (a, b) = rayon::join(|| one_tree(&reader, &self.a), || one_tree(&reader, &self.b));
        let trees = [a?, b?];
        let script = pricing.engine(&reader, &trees).script(0, 1)?;
        let edits = script.edits([&trees[0].tree, &trees[1].tree], &pricing.costs);
        if self.output.format() == Format::Table {
            let page = Page { is_coloured: self.is_coloured() };
            self.output.write(|out| Ok(page.write(out, &trees, &edits, script.distance)?))?;
        } else {
            self.output.table(&HEADER, |table| edits.iter().try_for_each(|edit| table.row(cells(edit))))?;
        }
        Ok(if trees[0].tree == trees[1].tree { Outcome::Done } else { Outcome::Found })
    }

    fn is_coloured(&self) -> bool {
        let terminal_allows =
            || anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
        match self.colour {
            ColorChoice::Auto => self.output.file.is_none() && terminal_allows(),
            choice => choice == ColorChoice::Always,
        }
    }
}

/// The FILE of FILE:N.
fn file_of(path: &Path) -> Option<&Path> {
    Some(Path::new(path.to_str()?.rsplit_once(':')?.0)).filter(|file| !path.exists() && file.exists())
}

fn one_tree(reader: &Reader, path: &Path) -> Result<NamedTree> {
    let name = path.to_string_lossy();
    let file = file_of(path);
    let mut trees = reader.trees(&[file.unwrap_or(path).into()])?;
    trees.retain(|named| file.is_none() || named.name == name);
    match trees.len() {
        1 => Ok(trees.remove(0)),
        0 => Err(Error::usage("there is no tree to compare").in_file(path)),
        count => {
            Err(Error::usage(format!("there are {count} trees here: name one, such as {}", trees[0].name))
                .in_file(path))
        }
    }
}

fn cells(edit: &Edit) -> [Cell<'_>; 9] {
    let [a, b] = &edit.sites;
    let label = |site: &Site| site.label.map(|label| operation_cell(Some(label))).into();
    let line = |site: &Site| (site.line > 0).then_some(u64::from(site.line)).into();
    let (action, nodes, cost) = (edit.action.name().into(), edit.nodes.into(), edit.cost.into());
    [action, label(a), label(b), nodes, cost, line(a), (&a.path).into(), line(b), (&b.path).into()]
}
