//! Collections from a manifest: a table of files and the groups that they belong to.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use dtdsim_core::prose::counted;
use dtdsim_core::table::sheet::{self, Row, resembles_a_path};
use dtdsim_core::{Error, Location, Result};
use dtdsim_files::Resource;

use super::collection::Kind;
use super::{Collection, Reader, Source};

impl Reader {
    /// The collections that `manifest` forms from the documents of `inputs` or, with no inputs, from
    /// the files that it lists, by name. A path is relative to the manifest, or to the input that holds it.
    pub fn manifest(&self, manifest: &Path, inputs: &[Collection]) -> Result<Vec<Collection>> {
        let text = self.resolver.read_text(&Resource::named(manifest))?;
        let folder = manifest.parent().unwrap_or(Path::new(""));
        let documents = self.documents_by_name(inputs)?;
        let find = |cell: &str| -> Result<Source> {
            let path = folder.join(cell.replace('\\', "/"));
            if inputs.is_empty() {
                return match self.input(&path)?.kind {
                    Kind::Source(source) => Ok(source),
                    _ => Err(Error::usage("this is no document")),
                };
            }
            let found = [Resource::named(&path).identity(), cell.replace('\\', "/").into()]
                .map(|name| documents.get(&name));
            match found.into_iter().flatten().next().map(Vec::as_slice) {
                Some([file]) => Ok(Source::Document(file.clone())),
                Some(_) => Err(Error::usage("several of the inputs hold a file of this name")),
                None => Err(Error::usage("this is not among the inputs' documents")),
            }
        };
        // The files may be in either of the first two columns.
        let file_column = |row: &Row| {
            let exists = |column: usize| !row.cell(column).is_empty() && find(row.cell(column)).is_ok();
            // A group is often named after a folder, so a cell with an extension has the better claim.
            let claims = (0..2).map(|column| (column, exists(column), resembles_a_path(row.cell(column))));
            let claims = claims.filter(|&(column, exists, is_like)| exists || (is_like && column == 0));
            claims.rev().max_by_key(|&(_, exists, is_like)| (is_like, exists)).map(|(column, ..)| column)
        };
        let rows = sheet::rows(&text, |row| row.cells.len() > 1 && file_column(row).is_some());
        let (first, column) =
            (rows.iter().enumerate().find_map(|(index, row)| Some((index, file_column(row)?))))
                .ok_or_else(|| Error::usage("no row has a file and its group").in_file(manifest))?;

        let mut groups = BTreeMap::<&str, Vec<Source>>::new();
        let mut listed = HashMap::new();
        for row in &rows[first..] {
            let (cell, group) = (row.cell(column), row.cell(1 - column));
            let fault = |cause: &str| {
                Error::usage(format!("{cell}: {cause}")).at(Location::new(manifest, row.line, 0))
            };
            if cell.is_empty() || group.is_empty() {
                return Err(fault("a row needs a file and its group, with a tab or comma between"));
            }
            let source = find(cell).map_err(|error| fault(error.cause()))?;
            let groups_so_far: &mut Vec<&str> =
                listed.entry(Resource::named(source.path()).identity()).or_default();
            // A repeated row must not count its file twice.
            if !groups_so_far.contains(&group) {
                groups_so_far.push(group);
                groups.entry(group).or_default().push(source);
            }
        }
        let unlisted =
            inputs.iter().flat_map(|input| self.documents(input)).count().saturating_sub(listed.len());
        if unlisted > 0 {
            let documents = counted(unlisted, "document");
            self.diagnostics()
                .note(format!("left out {documents} that {} does not list", manifest.display()));
        }
        Ok(groups.into_iter().map(|(name, sources)| Collection { name: name.into(), sources }).collect())
    }

    /// Each document under its identity, and under its path within its input.
    fn documents_by_name(&self, inputs: &[Collection]) -> Result<HashMap<PathBuf, Vec<Resource>>> {
        let mut documents: HashMap<_, Vec<_>> = HashMap::new();
        for file in self.sorted_documents(inputs)?.into_iter().map(|(_, file)| file) {
            documents.entry(file.relative_path().into()).or_default().push(file.clone());
            documents.insert(file.identity(), vec![file]);
        }
        Ok(documents)
    }
}
