//! Inputs as trees in memory.

use std::path::PathBuf;

use dtdsim_core::tree::{NamedTree, Tree, TreeBuilder, bracket, tell_texts_from_tags};
use dtdsim_core::view::TextLabel;
use dtdsim_core::{Error, Label, Result};
use dtdsim_files::{Resource, has_extension};
use dtdsim_xml::Element;
use rayon::prelude::*;

use super::collection::{Input, Kind};
use super::{Collection, Pairs, Reader, Source, Totals};
use crate::view::{NodeSink, TextLeaf};

/// What a folder that holds no documents may hold instead.
const OTHER_EXTENSIONS: &[&str] = &["tree", "bracket", "png"];

impl Reader {
    /// The trees of documents, folders, archives, bracket files and pictures, in order; within a folder, by path.
    ///
    /// A file that cannot be read is left out and reported to the diagnostics.
    pub fn trees(&self, arguments: &[PathBuf]) -> Result<Vec<NamedTree>> {
        Ok(self.trees_by_input(arguments)?.into_iter().flat_map(|(_, trees)| trees).collect())
    }

    /// The same, with each argument's trees apart, under the name that it has as a collection.
    pub fn trees_by_input(&self, arguments: &[PathBuf]) -> Result<Vec<(String, Vec<NamedTree>)>> {
        let mut inputs = arguments.iter().map(|argument| self.input(argument)).collect::<Result<Vec<_>>>()?;
        for companion in inputs.extract_if(.., |input| matches!(input.kind, Kind::Companion)) {
            self.note_skipped(&companion.path);
        }
        self.choose_masks(arguments);
        let names = super::collection::distinct_names(
            inputs.iter().map(|input| (input.name.as_deref(), &*input.path)),
        );
        let sources = |input: &Input| {
            if let Kind::Source(source) = &input.kind { vec![source.clone()] } else { Vec::new() }
        };
        let collections: Vec<_> = inputs
            .iter()
            .zip(names)
            .map(|(input, name)| Collection { name, sources: sources(input) })
            .collect();
        let documents = self.walk(
            &collections,
            || self.viewer(),
            |viewer, document, found: &mut Totals<Vec<_>>| {
                let mut forest =
                    Forest { keeps_texts: self.view.text == Some(TextLabel::Content), ..Forest::default() };
                document.parse(&mut viewer.feeding(&mut forest))?;
                found.of(document).push((document.file.clone(), forest.trees));
                Ok(())
            },
        )?;
        let mut by_input = Vec::new();
        for ((input, collection), mut documents) in inputs.into_iter().zip(collections).zip(documents) {
            documents.sort_by(|(a, _), (b, _)| a.path().cmp(b.path()));
            let mut trees = if documents.is_empty() { self.other_trees(&input)? } else { Vec::new() };
            trees.extend(documents.into_iter().flat_map(|(file, trees)| name_trees(&file, trees)));
            if let Some(name) = &input.name {
                let path = input.path.display().to_string();
                trees
                    .iter_mut()
                    .for_each(|tree| tree.name = tree.name.replacen(path.trim_end_matches('/'), name, 1));
            }
            by_input.push((collection.name, trees));
        }
        tell_texts_from_tags(by_input.iter_mut().flat_map(|(_, trees)| trees));
        Ok(by_input)
    }

    /// The bracket files and pictures of an input that has no documents, in order.
    pub(super) fn other_files(&self, input: &Input) -> Result<Vec<Resource>> {
        let mut files: Vec<Resource> = match &input.kind {
            Kind::Other => vec![self.resolver.named(&input.path)],
            Kind::Source(source @ Source::Folder(scope))
                if self.lister.documents(&self.resolver, source).next().is_none() =>
            {
                self.lister
                    .files(&self.resolver, scope, |path| has_extension(path, OTHER_EXTENSIONS))
                    .collect::<Result<_>>()?
            }
            _ => return Ok(Vec::new()),
        };
        if files.is_empty() {
            return Err(Error::usage("there are no documents here").in_file(&input.path));
        }
        files.sort_by(|a, b| a.path().cmp(b.path()));
        Ok(files)
    }

    fn other_trees(&self, input: &Input) -> Result<Vec<NamedTree>> {
        let Some(tree) = &input.tree else { return self.all_other_trees(input) };
        let is_cell = tree.matches(':').count() == 2;
        let mut trees =
            if is_cell { Pairs::read(self, &input.path)?.trees } else { self.all_other_trees(input)? };
        let name = format!("{}{tree}", input.path.display());
        trees.retain(|named| named.name == name);
        if trees.is_empty() { Err(Error::usage("there is no such tree").in_file(name)) } else { Ok(trees) }
    }

    fn all_other_trees(&self, input: &Input) -> Result<Vec<NamedTree>> {
        let files = self.other_files(input)?;
        let mut trees = Vec::new();
        for found in files.par_iter().map(|file| self.trees_of_other(file)).collect::<Vec<_>>() {
            match found {
                Ok(found) => trees.extend(found),
                Err(error) if error.ends_the_run() => return Err(error),
                Err(error) => self.diagnostics().broken(error),
            }
        }
        Ok(trees)
    }

    fn trees_of_other(&self, file: &Resource) -> Result<Vec<NamedTree>> {
        if let Some(trees) = self.trees_of_pictures(file)? {
            return Ok(trees);
        }
        let trees = bracket::parse_file(file.path(), &self.resolver.read_text(file)?)?;
        if trees.is_empty() {
            Err(Error::malformed("the file holds no tree").in_file(file.path()))
        } else {
            Ok(trees)
        }
    }
}

/// A document's only tree has its path; several are `path#1`, `path#2` and so on.
pub(super) fn name_trees(file: &Resource, trees: Vec<Tree>) -> Vec<NamedTree> {
    let (path, is_alone) = (file.path().display(), trees.len() == 1 && file.record().is_none());
    let name = |number: u32| if is_alone { path.to_string() } else { format!("{path}#{number}") };
    (file.record().map_or(1, u32::from)..)
        .zip(trees)
        .map(|(number, tree)| NamedTree { name: name(number), class: None, tree })
        .collect()
}

#[derive(Default)]
struct Forest {
    builder: TreeBuilder,
    trees: Vec<Tree>,
    /// Whether leaves are labelled with their text, which a tag could be mistaken for.
    keeps_texts: bool,
}

impl NodeSink for Forest {
    fn open(&mut self, label: Label, element: &Element) {
        self.builder.open(label, element.line() as u32);
    }

    fn text(&mut self, leaf: TextLeaf) {
        self.builder.open(leaf.label, leaf.line as u32);
        if self.keeps_texts {
            self.builder.mark_as_text();
        }
        self.close();
    }

    fn close(&mut self) {
        if let Some(tree) = self.builder.close() {
            self.trees.push(if self.keeps_texts { tree.of_tags_and_texts() } else { tree });
        }
    }
}
