//! The violations of one document, worded alike for every schema language.

mod ids;
mod trail;
mod wording;

use dtdsim_core::prose::one_of;
use dtdsim_core::syntax::space_len;
use dtdsim_core::{Label, Location};
use dtdsim_xml::{Element, Place};

use self::trail::{Misfit, Trail};
use self::wording::Noun;

pub use ids::Ids;
pub use trail::Site;
pub use wording::{Allowed, quoted};

/// One breach of a schema.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Violation {
    /// The file, line and column.
    pub location: Location,
    /// A stable name of the check.
    pub rule: &'static str,
    /// What was found there, and what was allowed.
    pub detail: String,
    /// The markup concerned: `div`, `div/head` or `div@type`. With the rule, it stands for the cause.
    pub subject: String,
    site: Site,
    attribute: Option<Label>,
}

/// Follows a document's elements, and gathers its violations.
///
/// A validator goes on after each violation. The report drops those that only echo the one before.
#[derive(Default)]
pub struct Report {
    trail: Trail,
    violations: Vec<Violation>,
    /// The attributes of which the latest start tag seems to have typos.
    misspelt: Vec<String>,
}

impl Report {
    /// Starts a document.
    pub fn clear(&mut self) {
        self.trail.clear();
        self.violations.clear();
    }

    /// Starts a document that is only skimmed: no place is kept, and violations only show that it has some.
    pub fn skim(&mut self) {
        self.trail.skim();
        self.violations.clear();
    }

    /// Whether a document that is skimmed has shown a violation, so that the rest need not be looked at.
    #[inline]
    pub fn has_skimmed_enough(&self) -> bool {
        !self.violations.is_empty() && self.trail.is_skimming()
    }

    /// An element starts.
    #[inline]
    pub fn enter(&mut self, element: &Element) {
        self.trail.enter(element);
        self.misspelt.clear();
    }

    /// The innermost open element ends.
    #[inline]
    pub fn leave(&mut self) {
        self.trail.leave();
    }

    /// How many elements are open.
    #[inline]
    pub fn depth(&self) -> usize {
        self.trail.depth()
    }

    /// Removes the violations so far, by file, line and column. What two schemas both say comes once.
    pub fn take_violations(&mut self) -> Vec<Violation> {
        let mut violations = std::mem::take(&mut self.violations);
        violations.sort_unstable();
        violations.dedup();
        violations
    }

    /// An XPath that selects the element or attribute of a violation in the current document.
    pub fn path(&self, violation: &Violation) -> String {
        self.trail.path(violation.site, violation.attribute.as_ref())
    }

    /// The innermost open element, for a violation that shows only later.
    pub fn site(&mut self) -> Site {
        self.trail.site(0)
    }

    /// Where the start tag of `site` stands.
    pub fn location(&self, site: Site) -> Location {
        self.trail.location(site)
    }

    /// A violation in the element at `site` or in one of its attributes. `in NAME: ` goes before `detail`.
    pub fn violation(
        &self,
        site: Site,
        rule: &'static str,
        attribute: Option<&Label>,
        detail: &str,
    ) -> Violation {
        let name = self.trail.name(site);
        Violation {
            location: self.trail.location(site),
            rule,
            detail: format!("in {name}: {detail}"),
            subject: attribute.map_or(name.to_string(), |attribute| format!("{name}@{attribute}")),
            site,
            attribute: attribute.cloned(),
        }
    }

    /// Adds what [`Report::violation`] makes.
    #[cold]
    pub fn add_at(&mut self, site: Site, rule: &'static str, attribute: Option<&Label>, detail: &str) {
        self.violations.push(self.violation(site, rule, attribute, detail));
    }

    /// The same, in the innermost open element.
    #[cold]
    pub fn add(&mut self, rule: &'static str, attribute: Option<&Label>, detail: &str) {
        let site = self.site();
        self.add_at(site, rule, attribute, detail);
    }

    /// The element that has just started is declared nowhere. `declared` names those that are.
    #[cold]
    pub fn undeclared_element(&mut self, declared: &Allowed) {
        let site = self.site();
        let name = self.trail.name(site).as_str();
        let detail = format!("the element {name} is not declared{}", hint(declared, name, Noun::Element));
        self.violations.push(Violation { detail, ..self.violation(site, "undeclared-element", None, "") });
    }

    /// The element that has just started may not stand here. `found` is its name, with its namespace if
    /// that is what is wrong.
    #[cold]
    pub fn unexpected_element(&mut self, found: &str, allowed: Allowed) {
        let site = self.site();
        let parent = self.trail.outwards(1).map(|parent| {
            parent.latest_misfit = Some(Misfit::Child);
            parent.name().to_string()
        });
        let subject = format!("{}/{}", parent.as_deref().unwrap_or(""), self.trail.name(site));
        let words = instead(found, found, allowed, Noun::Element);
        let detail = format!("in {}: {words}", parent.as_deref().unwrap_or("the document"));
        self.violations.push(Violation {
            detail,
            subject,
            ..self.violation(site, "unexpected-element", None, "")
        });
    }

    /// The same for an element that the schema has nowhere, which is one cause in whichever parent it stands.
    #[cold]
    pub fn unknown_element(&mut self, found: &str, allowed: Allowed) {
        self.unexpected_element(found, allowed);
        if let Some(violation) = self.violations.last_mut() {
            (violation.rule, violation.subject) = ("undeclared-element", found.into());
        }
    }

    /// The innermost element may not hold `text`, which stands at `place`. A run of text is reported once.
    #[cold]
    pub fn unexpected_text(&mut self, text: &str, place: Place, allowed: impl FnOnce() -> Allowed) {
        let blank = if space_len(text) == text.len() { 0 } else { space_len(text) };
        if self.note_text_misfit() {
            let mut location = place.location();
            location.advance(&text.as_bytes()[..blank]);
            self.unexpected_at(location, "text", allowed());
        }
    }

    /// The same for something else that is no element, such as `a comment`.
    #[cold]
    pub fn unexpected_content(&mut self, found: &str, place: Place, allowed: impl FnOnce() -> Allowed) {
        if self.note_text_misfit() {
            self.unexpected_at(place.location(), found, allowed());
        }
    }

    /// The text before the element that has just started was taken for data, and its parent allows no other.
    #[cold]
    pub fn unexpected_text_before(&mut self, allowed: Allowed) {
        let parent = self.trail.site(1);
        self.add_at(
            parent,
            "unexpected-text",
            None,
            &format!("found text, allowed {}", allowed.list(Noun::Element)),
        );
    }

    /// The innermost element ends too soon. Straight after something out of place, that is no news.
    #[cold]
    pub fn unexpected_end(&mut self, allowed: impl FnOnce() -> Allowed) {
        if self.trail.outwards(0).is_some_and(|open| open.latest_misfit.is_none()) {
            self.add(
                "missing-content",
                None,
                &format!("found its end, allowed {}", allowed().list(Noun::Element)),
            );
        }
    }

    /// The innermost element's text, or this attribute of it, has a `value` that it may not have.
    #[cold]
    pub fn wrong_value(&mut self, attribute: Option<&Label>, value: &str, allowed: Allowed) {
        let (rule, found) = match attribute {
            Some(name) => ("attribute-value", format!("@{name}={}", quoted(value))),
            None => ("text-value", quoted(value)),
        };
        self.add(rule, attribute, &instead(&found, value, allowed, Noun::Value));
    }

    /// The innermost element may not have the attribute `name`.
    #[cold]
    pub fn unexpected_attribute(&mut self, name: &Label, allowed: Allowed) {
        self.misspelt.extend(allowed.nearest(name.as_str()).map(String::from));
        let detail = instead(&format!("@{name}"), name.as_str(), allowed, Noun::Attribute);
        self.add("unexpected-attribute", Some(name), &detail);
    }

    /// The innermost element lacks an attribute, for which any of `names` would do.
    /// Call it after [`Report::unexpected_attribute`], so that a typo counts once.
    #[cold]
    pub fn missing_attribute(&mut self, names: &[impl AsRef<str>]) {
        if !names.iter().any(|name| self.misspelt.iter().any(|meant| meant == name.as_ref())) {
            let names =
                one_of(&Vec::from_iter(names.iter().map(|name| Noun::Attribute.spell(name.as_ref()))));
            let site = self.site();
            let mut violation = self.violation(site, "missing-attribute", None, &format!("missing {names}"));
            violation.subject += &names;
            self.violations.push(violation);
        }
    }

    /// Whether this is the first thing out of place since the innermost element's latest tag.
    fn note_text_misfit(&mut self) -> bool {
        self.trail
            .outwards(0)
            .is_some_and(|open| open.latest_misfit.replace(Misfit::Text) != Some(Misfit::Text))
    }

    fn unexpected_at(&mut self, location: Location, found: &str, allowed: Allowed) {
        let (site, detail) = (self.site(), format!("found {found}, allowed {}", allowed.list(Noun::Element)));
        self.violations
            .push(Violation { location, ..self.violation(site, "unexpected-text", None, &detail) });
    }
}

/// Says that `found`, whose bare name or value is `word`, stands in place of what is `allowed`.
fn instead(found: &str, word: &str, allowed: Allowed, noun: Noun) -> String {
    let hint = if allowed.words.len() > 1 { hint(&allowed, word, noun) } else { String::new() };
    format!("found {found}, allowed {}{hint}", allowed.list(noun))
}

fn hint(allowed: &Allowed, found: &str, noun: Noun) -> String {
    allowed.nearest(found).map(|word| format!("; the nearest is {}", noun.spell(word))).unwrap_or_default()
}
