//! From a piece of markup to all its places.

mod query;
mod search;

use std::ops::Deref;

use dtdsim_core::table::{Cell, Tabular};
use dtdsim_core::{Error, Location, Result};
use dtdsim_read::{Collection, Reader, Totals};

use self::search::Search;

pub use self::query::Query;

/// The places of some markup: by collection, by document, and in the order of each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matches(Vec<Match>);

/// One place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Match {
    /// Where its start tag stands, which may be in a file that the document pulls in.
    pub location: Location,
    /// An XPath that selects it in the document.
    pub path: String,
}

/// The paths of some documents: by collection, and then in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Files(Vec<String>);

impl Query {
    /// Every place where `collections` have this markup, in the view of `reader`.
    pub fn matches(&self, reader: &Reader, collections: &[Collection]) -> Result<Matches> {
        let found = self.search(reader, collections, true, |search| {
            let mut matches = std::mem::take(&mut search.matches);
            matches.sort();
            Some(matches).filter(|matches| !matches.is_empty())
        })?;
        Ok(Matches(found.flat_map(|(_, matches)| matches).collect()))
    }

    /// The documents that have it.
    pub fn files_with(&self, reader: &Reader, collections: &[Collection]) -> Result<Files> {
        let found = self.search(reader, collections, false, |search| (search.count > 0).then_some(()))?;
        Ok(Files(found.map(|(file, ())| file).collect()))
    }

    /// The documents that lack it. One that cannot be read is not among them.
    pub fn files_without(&self, reader: &Reader, collections: &[Collection]) -> Result<Files> {
        let found = self.search(reader, collections, false, |search| (search.count == 0).then_some(()))?;
        Ok(Files(found.map(|(file, ())| file).collect()))
    }

    /// What `keep` makes of each document, with the document's path.
    fn search<T: Send>(
        &self,
        reader: &Reader,
        collections: &[Collection],
        wants_places: bool,
        keep: impl Fn(&mut Search) -> Option<T> + Sync,
    ) -> Result<impl Iterator<Item = (String, T)>> {
        if let Some(Collection { name, .. }) = collections.iter().find(|collection| collection.has_profile())
        {
            return Err(Error::usage(format!(
                "{name} is a profile, which holds no places; find needs the documents"
            )));
        }
        if let Some(empty) =
            collections.iter().find(|collection| reader.documents(collection).next().is_none())
        {
            return Err(Error::usage(format!("the collection {} has no documents", empty.name)));
        }
        let mut found = reader.walk(
            collections,
            || Search::new(reader, self, wants_places),
            |search, visit, totals: &mut Totals<Vec<(String, T)>>| {
                visit.parse(search)?;
                let kept = keep(search).map(|kept| (visit.file.path().display().to_string(), kept));
                totals.of(visit).extend(kept);
                Ok(())
            },
        )?;
        found.iter_mut().for_each(|files| files.sort_by(|(a, _), (b, _)| a.cmp(b)));
        Ok(found.into_iter().flatten())
    }
}

impl Deref for Matches {
    type Target = [Match];

    fn deref(&self) -> &[Match] {
        &self.0
    }
}

impl Tabular for Matches {
    fn header(&self) -> Vec<String> {
        ["file", "line", "path"].map(String::from).into()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.iter()
            .map(|Match { location, path }| vec![(&location.file).into(), location.line.into(), path.into()])
    }
}

impl Deref for Files {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl Tabular for Files {
    fn header(&self) -> Vec<String> {
        vec!["file".into()]
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.iter().map(|file| vec![file.into()])
    }
}
