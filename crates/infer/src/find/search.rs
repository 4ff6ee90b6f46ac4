//! Following a document in search of a query.

use dtdsim_core::format::Format;
use dtdsim_core::memo::Memo;
use dtdsim_core::syntax::{collapse_space, is_blank, is_space};
use dtdsim_core::{Label, Result};
use dtdsim_read::Reader;
use dtdsim_read::view::{Viewer, spellings};
use dtdsim_schema::{Report, Site};
use dtdsim_xml::{Element, Handler, Name, Place, Prolog};

use super::Match;
use super::query::{ANY, Position, Query, Test};

/// One for each thread.
pub struct Search<'s> {
    query: &'s Query,
    /// If not, it only counts.
    wants_places: bool,
    viewer: Viewer<'s>,
    report: Report,
    roles: Memo<(Name, Label), Roles>,
    attributes: Memo<Name, bool>,
    open: Vec<OpenNode>,
    /// The text of the innermost open node, as far as it could still pass the test.
    text: String,
    pub matches: Vec<Match>,
    pub count: u64,
}

/// Which parts of the query a node's name fits.
#[derive(Clone, Copy, Default)]
struct Roles {
    is_parent: bool,
    is_before: bool,
    is_element: bool,
}

/// A node that matches, unless what follows says otherwise.
#[derive(Clone)]
struct Candidate {
    site: Option<Site>,
    attribute: Option<Label>,
    /// The line of a text leaf.
    line: Option<u64>,
}

struct OpenNode {
    roles: Roles,
    /// Those of its latest child.
    latest: Option<Roles>,
    own: Option<Candidate>,
    /// Its latest child, if that matches when it is the last.
    pending: Option<Candidate>,
}

impl<'s> Search<'s> {
    pub fn new(reader: &'s Reader, query: &'s Query, wants_places: bool) -> Self {
        let (report, roles, attributes, open, text, matches, count) = Default::default();
        Self {
            query,
            wants_places,
            viewer: reader.viewer(),
            report,
            roles,
            attributes,
            open,
            text,
            matches,
            count,
        }
    }

    fn roles_of(&self, spellings: &[String]) -> Roles {
        let fits = |wanted: &String| wanted == ANY || spellings.contains(wanted);
        Roles {
            is_parent: self.query.parent.as_ref().is_some_and(fits),
            is_before: matches!(&self.query.position, Position::After(before) if fits(before)),
            is_element: fits(&self.query.element),
        }
    }

    /// Enters a node as the next child of the innermost, and says whether it stands where the query wants it.
    fn is_placed(&mut self, roles: Roles) -> bool {
        let Some(parent) = self.open.last_mut() else {
            return roles.is_element && self.query.parent.is_none();
        };
        parent.pending = None;
        let before = parent.latest.replace(roles);
        let follows = match self.query.position {
            Position::First => before.is_none(),
            Position::After(_) => before.is_some_and(|before| before.is_before),
            _ => true,
        };
        roles.is_element && follows && (self.query.parent.is_none() || parent.roles.is_parent)
    }

    /// The first attribute of `element` that the query asks for.
    fn attribute(&mut self, wanted: &str, element: &Element) -> Option<Label> {
        let mut named = element.attributes().filter(|attribute| {
            self.attributes.get(&attribute.name).copied().unwrap_or_else(|| {
                let fits =
                    wanted == ANY || spellings(&attribute.name).iter().any(|spelling| spelling == wanted);
                self.attributes.insert(attribute.name.clone(), fits);
                fits
            })
        });
        named.find(|attribute| self.query.passes(&attribute.value)).map(|attribute| attribute.name.qualified)
    }

    /// The run of text before a tag, which is a node under `--text`. Its place is that of the innermost element.
    fn text_leaf(&mut self) {
        let Some(leaf) = self.viewer.take_text() else { return };
        let roles = self.roles_of(&[leaf.label.to_string()]);
        if self.is_placed(roles) && self.query.attribute.is_none() && self.query.test.is_none() {
            let site = self.wants_places.then(|| self.report.site());
            self.settle(Candidate { site, attribute: None, line: Some(leaf.line) });
        }
    }

    /// A node has ended, and matches unless it must come last.
    fn settle(&mut self, candidate: Candidate) {
        match self.open.last_mut() {
            Some(parent) if self.query.position == Position::Last => parent.pending = Some(candidate),
            _ => self.add(candidate),
        }
    }

    fn add(&mut self, Candidate { site, attribute, line }: Candidate) {
        self.count += 1;
        let Some(site) = site else { return };
        let found = self.report.violation(site, "", attribute.as_ref(), "");
        let (path, mut location) = (self.report.path(&found), found.location);
        if let Some(line) = line {
            (location.line, location.column) = (line, 0);
        }
        self.matches.push(Match { location, path });
    }
}

impl Query {
    fn tests_text(&self) -> bool {
        self.attribute.is_none() && self.test.is_some()
    }

    fn passes(&self, value: &str) -> bool {
        match &self.test {
            None => true,
            Some(Test::Value(wanted)) => {
                wanted == value || (value.contains(is_space) && *wanted == collapse_space(value))
            }
            Some(Test::Format(wanted)) => Format::of(value).as_str() == wanted,
        }
    }

    /// How much text, with its white space collapsed, settles the test.
    fn text_needed(&self) -> usize {
        let wanted = if let Some(Test::Value(wanted)) = &self.test { wanted.len() } else { 0 };
        wanted.max(Format::LONGEST_VALUE) + "  ".len()
    }
}

impl Handler for Search<'_> {
    fn prolog(&mut self, _: &Prolog) -> Result<()> {
        self.viewer.reset();
        self.report.clear();
        self.open.clear();
        self.matches.clear();
        self.count = 0;
        Ok(())
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        let is_node = self.viewer.enter(element);
        if is_node {
            self.text_leaf();
        }
        if self.wants_places {
            self.report.enter(element);
        }
        if !is_node {
            return Ok(());
        }
        let key = (element.name.clone(), self.viewer.label(element).clone());
        let roles = self.roles.get(&key).copied().unwrap_or_else(|| {
            let roles = self.roles_of(&[spellings(element.name), vec![key.1.to_string()]].concat());
            self.roles.insert(key, roles);
            roles
        });
        let query = self.query;
        let attribute = match &query.attribute {
            _ if !self.is_placed(roles) => None,
            Some(wanted) => self.attribute(wanted, element).map(Some),
            None => Some(None),
        };
        let own = attribute.map(|attribute| Candidate {
            site: self.wants_places.then(|| self.report.site()),
            attribute,
            line: None,
        });
        self.open.push(OpenNode { roles, latest: None, own, pending: None });
        self.text.clear();
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        if self.viewer.leave() {
            let has_children = self.open.last().is_some_and(|node| node.latest.is_some());
            self.text_leaf();
            if let Some(OpenNode { own, pending, latest, .. }) = self.open.pop() {
                let holds_right = match self.query.position {
                    _ if self.query.tests_text() => !has_children && self.query.passes(&self.text),
                    Position::Childless => latest.is_none(),
                    _ => true,
                };
                pending.into_iter().for_each(|last| self.add(last));
                own.filter(|_| holds_right).into_iter().for_each(|own| self.settle(own));
            }
        }
        if self.wants_places {
            self.report.leave();
        }
        Ok(())
    }

    fn wants_text(&self) -> bool {
        self.viewer.wants_text() || self.query.tests_text()
    }

    fn text(&mut self, text: &str, place: Place) {
        self.viewer.text(text, place);
        let is_tested = self.open.last().is_some_and(|node| node.own.is_some()) && self.query.tests_text();
        if is_tested && self.viewer.keeps_text() && self.text.len() <= self.query.text_needed() {
            self.text += text;
            if self.text.len() > self.query.text_needed() {
                let gap = if self.text.ends_with(is_space) && !is_blank(&self.text) { " " } else { "" };
                self.text = collapse_space(&self.text) + gap;
            }
        }
    }

    fn ignores_content(&self) -> bool {
        self.viewer.ignores_content()
    }
}
