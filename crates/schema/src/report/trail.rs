//! Where a document's elements stand: their files, lines, columns and paths.
//!
//! Nearly all elements are valid, so each is forgotten at its end unless something has asked for its site.

use std::fmt::Write;

use dtdsim_core::{Label, Location};
use dtdsim_xml::Element;
use rustc_hash::FxHashMap;

/// Past so many, the tallies of earlier documents are dropped.
const TALLIES_KEPT: usize = 10_000;

/// An element of the current document, which may have ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site(u32);

#[derive(Default)]
pub(super) struct Trail {
    open: Vec<OpenElement>,
    /// The elements that have a site, each with that of its parent.
    kept: Vec<(StartTag, Option<Site>)>,
    /// The files that the elements are written in. Most documents have one.
    files: Vec<String>,
    /// By depth and name. Only one element is open at each depth, so a later parent takes a tally over.
    tallies: FxHashMap<(usize, Label), Tally>,
    /// How many elements have started, in all documents.
    started: u64,
    /// While skimming, how many elements are open. One blank stands for them all.
    skimmed_depth: Option<usize>,
}

#[derive(Clone, Default)]
struct StartTag {
    name: Label,
    /// Its place among its namesakes, from 1.
    number: u32,
    /// Whether an XPath can select it by its bare name.
    is_plain: bool,
    file: u32,
    line: u64,
    column: u64,
}

#[derive(Default)]
pub(super) struct OpenElement {
    tag: StartTag,
    serial: u64,
    site: Option<Site>,
    /// What the latest thing in its content was, if that was out of place.
    pub latest_misfit: Option<Misfit>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Misfit {
    Child,
    Text,
}

/// The children of one parent that have one name.
#[derive(Default)]
struct Tally {
    parent: u64,
    count: u32,
    has_namespace: bool,
}

impl OpenElement {
    pub fn name(&self) -> &Label {
        &self.tag.name
    }
}

impl Trail {
    pub fn clear(&mut self) {
        self.skimmed_depth = None;
        self.open.clear();
        self.kept.clear();
        self.files.clear();
        if self.tallies.len() > TALLIES_KEPT {
            self.tallies = FxHashMap::default();
        }
    }

    /// Starts a document in which only the depth is followed.
    pub fn skim(&mut self) {
        self.clear();
        self.skimmed_depth = Some(0);
        self.files.push(String::new());
        self.open.push(OpenElement::default());
    }

    #[inline]
    pub fn is_skimming(&self) -> bool {
        self.skimmed_depth.is_some()
    }

    #[inline]
    pub fn enter(&mut self, element: &Element) {
        match &mut self.skimmed_depth {
            Some(depth) => *depth += 1,
            None => self.trace(element),
        }
    }

    fn trace(&mut self, element: &Element) {
        let (name, (file, line)) = (element.name, element.place.file_and_line());
        if self.files.last().is_none_or(|last| last != file) {
            self.files.push(file.into());
        }
        self.started += 1;
        let parent = self.open.last_mut().map_or(self.started, |parent| {
            parent.latest_misfit = None;
            parent.serial
        });
        let tally = self.tallies.entry((self.open.len(), name.qualified.clone())).or_default();
        if tally.parent != parent {
            *tally = Tally { parent, ..Tally::default() };
        }
        tally.count += 1;
        tally.has_namespace |= !name.namespace.as_str().is_empty();
        let tag = StartTag {
            name: name.qualified.clone(),
            number: tally.count,
            is_plain: !tally.has_namespace,
            file: self.files.len() as u32 - 1,
            line,
            column: element.place.column(),
        };
        self.open.push(OpenElement { tag, serial: self.started, site: None, latest_misfit: None });
    }

    #[inline]
    pub fn leave(&mut self) {
        match &mut self.skimmed_depth {
            Some(depth) => *depth -= 1,
            None => _ = self.open.pop(),
        }
    }

    #[inline]
    pub fn depth(&self) -> usize {
        self.skimmed_depth.unwrap_or(self.open.len())
    }

    /// The open element so many `levels` above the innermost.
    pub fn outwards(&mut self, levels: usize) -> Option<&mut OpenElement> {
        self.open.iter_mut().rev().nth(levels)
    }

    /// The line of the innermost open element.
    pub fn line(&self) -> u64 {
        self.open.last().map_or(0, |open| open.tag.line)
    }

    /// The site of the open element so many `levels` above the innermost.
    pub fn site(&mut self, levels: usize) -> Site {
        let depth = self.open.len().saturating_sub(levels).max(1);
        let known = self.open[..depth].iter().rposition(|open| open.site.is_some());
        let mut site = known.and_then(|known| self.open[known].site);
        for open in &mut self.open[known.map_or(0, |known| known + 1)..depth] {
            self.kept.push((open.tag.clone(), site));
            site = Some(Site(self.kept.len() as u32 - 1));
            open.site = site;
        }
        site.expect("an element is open")
    }

    pub fn name(&self, site: Site) -> &Label {
        &self.kept[site.0 as usize].0.name
    }

    pub fn location(&self, site: Site) -> Location {
        let StartTag { file, line, column, .. } = self.kept[site.0 as usize].0;
        Location { file: self.files[file as usize].clone(), line, column }
    }

    /// An XPath 1.0 expression that needs no namespace bindings.
    pub fn path(&self, site: Site, attribute: Option<&Label>) -> String {
        let kept = |site: Site| &self.kept[site.0 as usize];
        let upwards: Vec<_> =
            std::iter::successors(Some(kept(site)), |(_, parent)| parent.map(kept)).collect();
        let mut path = String::new();
        for (StartTag { name, number, is_plain, .. }, parent) in upwards.into_iter().rev() {
            let is_plain = *is_plain && !name.as_str().contains(':');
            _ = if is_plain { write!(path, "/{name}") } else { write!(path, "/*[name()='{name}']") };
            if parent.is_some() {
                _ = write!(path, "[{number}]");
            }
        }
        _ = match attribute.map(Label::as_str) {
            // To XPath, a namespace declaration is no attribute.
            None | Some("xmlns") => Ok(()),
            Some(name) if name.starts_with("xmlns:") => Ok(()),
            Some(name) if name.trim_start_matches("xml:").contains(':') => {
                write!(path, "/@*[name()='{name}']")
            }
            Some(name) => write!(path, "/@{name}"),
        };
        path
    }
}
