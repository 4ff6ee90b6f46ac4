//! Collections from a manifest: a table of files and the groups that they belong to.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use dtdsim_core::prose::counted;
use dtdsim_core::table::sheet::{self, Row, composed, resembles_a_path, spellings};
use dtdsim_core::{Error, Location, Result};
use dtdsim_files::{Resource, has_extension};

use super::collection::Kind;
use super::listing::is_named_as_document;
use super::{Collection, Reader, Source};

/// What the heading of a column of files, or of groups, has in it.
const FILE_HEADINGS: [&str; 8] = ["file", "path", "doc", "folder", "dir", "name", "input", "source"];
const GROUP_HEADINGS: [&str; 5] = ["group", "collection", "class", "label", "corpus"];

/// How far down the first file that exists may stand.
const ROWS_TO_TRY: usize = 1000;

/// Where a manifest has its data.
struct Layout {
    first_row: usize,
    file: usize,
    group: usize,
    /// The most cells that a row may have.
    width: usize,
}

impl Layout {
    /// `None` if no row has a file.
    fn of(rows: &[Row], exists: impl Fn(&str) -> bool) -> Option<Self> {
        let claim =
            |row: &Row, column: usize| exists(row.cell(column)).then(|| resembles_a_path(row.cell(column)));
        // A group is often named after a folder, so a cell with an extension has the better claim.
        let file_column = |row: &Row| {
            let claims = (0..row.cells.len()).rev().filter_map(|column| Some((claim(row, column)?, column)));
            claims.max_by_key(|&(has_extension, _)| has_extension).map(|(_, column)| column)
        };
        let mut early = rows.iter().enumerate().take(ROWS_TO_TRY).filter(|(_, row)| row.cells.len() > 1);
        let existing = early.clone().find_map(|(index, row)| Some((index, file_column(row)?)));
        let missing = || early.find(|(_, row)| is_named_as_input(row.cell(0))).map(|(index, _)| (index, 0));
        let (first_file, file) = existing.or_else(missing)?;

        // A row whose file is missing must not pass for a header.
        let is_header = |row: &Row| {
            let has_heading = has_word(row.cell(file), &FILE_HEADINGS)
                || row.cells.iter().any(|cell| has_word(cell, &GROUP_HEADINGS));
            let is_unlike_data =
                resembles_a_path(rows[first_file].cell(file))
                    && !row.cells.iter().enumerate().any(|(column, cell)| {
                        rows[first_file..].iter().any(|data| data.cell(column) == cell)
                    });
            row.cells.len() > 1 && !is_named_as_input(row.cell(file)) && (has_heading || is_unlike_data)
        };
        let header = rows[..first_file].iter().rposition(is_header);
        let below_titles = rows.iter().position(|row| row.cells.len() > 1).unwrap_or(0);
        let first_row = header.map_or(below_titles, |header| header + 1);

        let is_numbered = file == 1
            && rows[first_row..].iter().all(|row| row.cells.len() > 2 && row.cell(0).parse::<u64>().is_ok());
        let mut others = (usize::from(is_numbered)..).filter(|&column| column != file);
        let headings = header.map(|header| &rows[header].cells[..]).unwrap_or_default();
        let headed = (0..headings.len())
            .find(|&column| column != file && GROUP_HEADINGS.contains(&&*headings[column].to_lowercase()));
        let group = headed.or_else(|| others.next())?;
        Some(Self { first_row, file, group, width: headings.len().max(2 + usize::from(is_numbered)) })
    }
}

fn has_word(cell: &str, words: &[&str]) -> bool {
    let cell = cell.to_lowercase();
    words.iter().any(|word| cell.contains(word))
}

fn is_named_as_input(cell: &str) -> bool {
    let path = Path::new(cell);
    is_named_as_document(path) || has_extension(path, &["zip", "tar", "tgz", "profile"])
}

impl Reader {
    /// The collections that `manifest` forms from the documents of `inputs` or, with no inputs, from
    /// the files that it lists, by name. A path is relative to the manifest, or to the input that holds it.
    pub fn manifest(&self, manifest: &Path, inputs: &[Collection]) -> Result<Vec<Collection>> {
        let text = self.resolver.read_text(&Resource::named(manifest))?;
        let folder = manifest.parent().unwrap_or(Path::new(""));
        let documents = if inputs.is_empty() { None } else { Some(self.documents_by_name(inputs)?) };
        let find = |cell: &str| {
            let cell = cell.replace('\\', "/");
            let mut tries =
                spellings(&cell).map(|name| self.listed_source(folder, &name, documents.as_ref()));
            let as_written = tries.next().expect("a name has its own spelling");
            as_written.or_else(|error| tries.find(Result::is_ok).unwrap_or(Err(error)))
        };
        let exists = |cell: &str| !cell.is_empty() && find(cell).is_ok();
        let rows = sheet::read(manifest, &text, |row| {
            row.cells.len() > 1 && row.cells.iter().any(|cell| exists(cell))
        })?;
        let layout = Layout::of(&rows, exists)
            .ok_or_else(|| Error::usage("no row has a file and its group").in_file(manifest))?;

        let mut groups = BTreeMap::<String, Vec<Source>>::new();
        let mut listed = HashMap::<PathBuf, Vec<String>>::new();
        for row in &rows[layout.first_row..] {
            let (cell, group) = (row.cell(layout.file), composed(row.cell(layout.group)).into_owned());
            let fault = |cause: &str| {
                Error::usage(format!("{cell}: {cause}")).at(Location::new(manifest, row.line, 0))
            };
            if cell.is_empty() || group.is_empty() {
                return Err(fault("a row needs a file and its group, with a tab or comma between"));
            }
            if row.cells.len() > layout.width {
                let cells = row.cells.len();
                return Err(fault(&format!(
                    "this row has {cells} cells; quote a cell that holds the separator, or give each column a heading"
                )));
            }
            let source = find(cell).map_err(|error| fault(error.cause()))?;
            let groups_so_far = listed.entry(Resource::named(source.path()).identity()).or_default();
            // A repeated row must not count its file twice.
            if !groups_so_far.contains(&group) {
                groups_so_far.push(group.clone());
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
        Ok(groups.into_iter().map(|(name, sources)| Collection { name, sources }).collect())
    }

    /// What a manifest in `folder` means by `name`: one of `documents`, or without those any input.
    fn listed_source(
        &self,
        folder: &Path,
        name: &str,
        documents: Option<&HashMap<PathBuf, Vec<Resource>>>,
    ) -> Result<Source> {
        let path = folder.join(name);
        let Some(documents) = documents else {
            return match self.input_at(None, &path)?.kind {
                Kind::Source(source) => Ok(source),
                _ => Err(Error::usage("this is no document")),
            };
        };
        let found =
            documents.get(&Resource::named(&path).identity()).or_else(|| documents.get(Path::new(name)));
        match found.map(Vec::as_slice) {
            Some([file]) => Ok(Source::Document(file.clone())),
            Some(_) => Err(Error::usage("several of the inputs hold a file of this name")),
            None => Err(Error::usage("this is not among the inputs' documents")),
        }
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
