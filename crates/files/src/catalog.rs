//! OASIS XML Catalogs 1.1: from public and system identifiers to local files.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use dtdsim_core::syntax::collapse_space;
use dtdsim_core::{Error, Result};
use roxmltree::Node;

use super::small_xml::{parse_small_xml, without_parameter_entities};
use super::uri::{local_base, local_path};

/// One catalog file's entries, in order.
#[derive(Debug, Default)]
pub struct Catalog {
    entries: Vec<Entry>,
    next: Vec<PathBuf>,
}

/// The kinds of identifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Key {
    Public,
    System,
    Uri,
}

/// The ways to match one, in order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rule {
    Exact,
    Rewrite,
    Suffix,
    Delegate,
}

#[derive(Debug)]
struct Entry {
    key: Key,
    rule: Rule,
    pattern: String,
    /// As written, and what it is relative to. Few of a catalog's entries are ever used.
    target: (String, Arc<Path>),
    /// False under `prefer="system"`, where a public entry yields to any system identifier.
    prefers_public: bool,
}

/// For each entry's element: what it matches, how, and its two attributes.
const ENTRIES: [(&str, Key, Rule, &str, &str); 10] = [
    ("public", Key::Public, Rule::Exact, "publicId", "uri"),
    ("delegatePublic", Key::Public, Rule::Delegate, "publicIdStartString", "catalog"),
    ("system", Key::System, Rule::Exact, "systemId", "uri"),
    ("rewriteSystem", Key::System, Rule::Rewrite, "systemIdStartString", "rewritePrefix"),
    ("systemSuffix", Key::System, Rule::Suffix, "systemIdSuffix", "uri"),
    ("delegateSystem", Key::System, Rule::Delegate, "systemIdStartString", "catalog"),
    ("uri", Key::Uri, Rule::Exact, "name", "uri"),
    ("rewriteURI", Key::Uri, Rule::Rewrite, "uriStartString", "rewritePrefix"),
    ("uriSuffix", Key::Uri, Rule::Suffix, "uriSuffix", "uri"),
    ("delegateURI", Key::Uri, Rule::Delegate, "uriStartString", "catalog"),
];

/// The identifiers to look up, in order of precedence.
type Query<'q> = Vec<(Key, &'q str)>;

enum Answer {
    File(PathBuf),
    /// Start again, with these catalogs and this identifier alone.
    Delegate(Key, Vec<PathBuf>),
}

impl Catalog {
    /// Parses the catalog at `path`. Entries that lead to remote files are of no use and never match.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let text = without_parameter_entities(text).map_err(|error| error.in_file(path))?;
        let document = parse_small_xml(&text, path)?;
        let root = document.root_element();
        if root.tag_name().name() != "catalog" {
            return Err(Error::malformed("this is no OASIS catalog: its root is not <catalog>").in_file(path));
        }
        let mut catalog = Self::default();
        let mut pending = vec![(root, Some(Arc::<Path>::from(path)), true)];
        while let Some((node, base, prefers_public)) = pending.pop() {
            let base = match node.attribute((roxmltree::NS_XML_URI, "base")) {
                Some(reference) => local_base(reference, base.as_deref().unwrap_or(path)).map(Arc::from),
                None => base,
            };
            let prefers_public = node.attribute("prefer").map_or(prefers_public, |prefer| prefer == "public");
            let target = |attribute| Some((node.attribute(attribute)?.to_owned(), base.clone()?));
            match node.tag_name().name() {
                "catalog" | "group" => {
                    let children = node.children().filter(Node::is_element).rev();
                    pending.extend(children.map(|child| (child, base.clone(), prefers_public)));
                }
                "nextCatalog" => {
                    catalog.next.extend(target("catalog").and_then(|(next, base)| local_path(&next, &base)))
                }
                name => catalog.entries.extend(ENTRIES.iter().find(|entry| entry.0 == name).and_then(
                    |&(_, key, rule, pattern, target_attribute)| {
                        let pattern = normalised(key, node.attribute(pattern)?);
                        Some(Entry { key, rule, pattern, target: target(target_attribute)?, prefers_public })
                    },
                )),
            }
        }
        Ok(catalog)
    }

    /// Section 7.1.2, within this one file.
    fn answer(&self, query: &Query) -> Option<Answer> {
        let has_system = query.iter().any(|&(key, _)| key == Key::System);
        query.iter().find_map(|&(key, id)| {
            let mut matches: Vec<(&Entry, PathBuf)> = (self.entries.iter())
                .filter(|entry| entry.key == key && entry.matches(id))
                .filter(|entry| key != Key::Public || entry.prefers_public || !has_system)
                .filter_map(|entry| Some((entry, local_path(&entry.target.0, &entry.target.1)?)))
                .collect();
            matches.sort_by_key(|(entry, _)| (entry.rule as u8, std::cmp::Reverse(entry.pattern.len())));
            let (best, target) = matches.first()?;
            match best.rule {
                Rule::Exact | Rule::Suffix => Some(Answer::File(target.clone())),
                Rule::Rewrite => rewritten(target, &id[best.pattern.len()..]).map(Answer::File),
                Rule::Delegate => {
                    Some(Answer::Delegate(key, matches.into_iter().map(|(_, target)| target).collect()))
                }
            }
        })
    }
}

impl Entry {
    fn matches(&self, id: &str) -> bool {
        match self.rule {
            Rule::Exact => id == self.pattern,
            Rule::Rewrite | Rule::Delegate => id.starts_with(&self.pattern),
            Rule::Suffix => id.ends_with(&self.pattern),
        }
    }
}

/// `rest` comes from a document, and a `..` in it would reach files that the catalog never named.
fn rewritten(prefix: &Path, rest: &str) -> Option<PathBuf> {
    let mut path = prefix.as_os_str().to_owned();
    path.push(rest);
    let climbs = Path::new(rest).components().any(|part| part == Component::ParentDir);
    (!climbs).then(|| path.into())
}

/// Sections 6.2 and 6.3: one spelling for each identifier.
fn normalised(key: Key, id: &str) -> String {
    match key {
        Key::Public => collapse_space(id),
        Key::System | Key::Uri if !id.contains('%') => id.into(),
        Key::System | Key::Uri => percent_encoding::percent_decode_str(id).decode_utf8_lossy().into_owned(),
    }
}

/// The file that `catalogs` give for these identifiers. `load` gives one `Arc` for each catalog.
pub fn look_up(
    catalogs: &[PathBuf],
    public: Option<&str>,
    system: &str,
    load: impl Fn(&Path) -> Result<Arc<Catalog>>,
) -> Result<Option<PathBuf>> {
    let public = public.map(|id| normalised(Key::Public, id));
    let system = normalised(Key::System, system);
    let mut query = vec![(Key::System, &*system)];
    query.extend(public.as_deref().map(|id| (Key::Public, id)));
    for query in [query, vec![(Key::Uri, &*system)]] {
        if let Some(file) = search(catalogs, query, &load)? {
            return Ok(Some(file));
        }
    }
    Ok(None)
}

fn search(
    catalogs: &[PathBuf],
    mut query: Query,
    load: &impl Fn(&Path) -> Result<Arc<Catalog>>,
) -> Result<Option<PathBuf>> {
    let mut pending: Vec<PathBuf> = catalogs.iter().rev().cloned().collect();
    // Catalogs may name one another in a circle.
    let mut asked = std::collections::HashSet::new();
    while let Some(path) = pending.pop() {
        let catalog = load(&path)?;
        if !asked.insert((Arc::as_ptr(&catalog), query.len())) {
            continue;
        }
        match catalog.answer(&query) {
            // Catalogs often list more than is installed, and a later one may have the file.
            Some(Answer::File(file)) if file.is_file() => return Ok(Some(file)),
            Some(Answer::Delegate(key, delegates)) => {
                query.retain(|&(other, _)| other == key);
                pending = delegates.into_iter().rev().collect();
            }
            _ => pending.extend(catalog.next.iter().rev().cloned()),
        }
    }
    Ok(None)
}
