//! Zip files that people think of as documents: scores, office files and e-books.

use std::path::Path;

use dtdsim_core::{Error, Result};
use roxmltree::{Document, Node};

use crate::{Resolver, Resource, Scope, has_extension, parse_small_xml, uri};

/// A family of packages, by the way it names its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Package {
    /// Compressed MusicXML: the first root file of its container.
    Score,
    /// Office Open XML text: the target of its `officeDocument` relationship.
    Word,
    /// OpenDocument: `content.xml`.
    OpenDocument,
    /// EPUB: the documents of its spine.
    Book,
}

impl Package {
    /// The family that `path` is named as.
    pub fn of(path: &Path) -> Option<Self> {
        let families: [(Self, &[&str]); 4] = [
            (Self::Score, &["mxl"]),
            (Self::Word, &["docx", "docm", "dotx"]),
            (Self::OpenDocument, &["odt", "ott", "ods", "odp", "odg"]),
            (Self::Book, &["epub"]),
        ];
        families.into_iter().find(|(_, extensions)| has_extension(path, extensions)).map(|(family, _)| family)
    }

    /// The members of `archive` that are its content, in reading order. Only a book has several.
    pub fn documents(self, resolver: &Resolver, archive: &Scope) -> Result<Vec<Resource>> {
        let top = archive.root().join("_");
        let references = |file: &Path, choose: fn(&Document) -> Vec<String>| -> Result<Vec<String>> {
            let chosen = choose(&parse_small_xml(&resolver.read_text(&archive.file(file.into()))?, file)?);
            if chosen.is_empty() {
                Err(Error::malformed("this names no content").in_file(file))
            } else {
                Ok(chosen)
            }
        };
        let member = |reference: &str, base: &Path| {
            let path = match reference.strip_prefix('/') {
                Some(from_top) => uri::local_path(from_top, &top),
                None => uri::local_path(reference, base),
            };
            let path = uri::tidy(&path.unwrap_or_default());
            match path.strip_prefix(uri::tidy(archive.root())) {
                Ok(name) => Ok(archive.file(archive.root().join(name))),
                Err(_) => Err(Error::malformed(format!("{reference} lies outside the package"))),
            }
        };
        let main = match self {
            Self::OpenDocument => "content.xml".into(),
            Self::Word => references(&top.with_file_name("_rels/.rels"), office_documents)?.remove(0),
            Self::Score | Self::Book => {
                references(&top.with_file_name("META-INF/container.xml"), root_files)?.remove(0)
            }
        };
        let main = member(&main, &top)?;
        match self {
            Self::Book => {
                references(main.path(), spine)?.iter().map(|href| member(href, main.path())).collect()
            }
            _ => Ok(vec![main]),
        }
    }
}

fn elements<'d>(document: &'d Document, name: &'d str) -> impl Iterator<Item = Node<'d, 'd>> {
    document.descendants().filter(move |node| node.tag_name().name() == name)
}

fn root_files(container: &Document) -> Vec<String> {
    elements(container, "rootfile").filter_map(|file| file.attribute("full-path")).map(String::from).collect()
}

fn office_documents(relationships: &Document) -> Vec<String> {
    let is_main = |link: &Node| link.attribute("Type").is_some_and(|kind| kind.ends_with("/officeDocument"));
    let main = elements(relationships, "Relationship").filter(is_main);
    main.filter_map(|link| link.attribute("Target")).map(String::from).collect()
}

fn spine(package: &Document) -> Vec<String> {
    let is_markup = |item: &Node| item.attribute("media-type").is_none_or(|kind| kind.ends_with("ml"));
    let items = elements(package, "item").filter(is_markup);
    let mut unlisted: rustc_hash::FxHashMap<&str, &str> =
        items.filter_map(|item| item.attribute("id").zip(item.attribute("href"))).collect();
    let ids = elements(package, "itemref").filter_map(|entry| entry.attribute("idref"));
    ids.filter_map(|id| unlisted.remove(id)).map(String::from).collect()
}
