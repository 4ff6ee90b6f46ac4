//! Following a document through the gate.

use std::cmp::Reverse;

use dtdsim_core::prose::one_of;
use dtdsim_core::syntax::is_blank;
use dtdsim_core::{Label, Result};
use dtdsim_read::Reader;
use dtdsim_schema::relaxng::ExpandedName;
use dtdsim_schema::{Report, Violation, quoted};
use dtdsim_xml::{Element, Handler, Name, Place, Prolog};

use super::values::Expectation;
use super::{Accepted, Gate, nearest_name};
use crate::evidence::Value;
use crate::sieve::{LeafText, Sieve};

/// How many of an element's accepted parents a message names.
const PARENTS_SHOWN: usize = 3;

/// Finds the departures of one document after another. [`Gate::watch`] makes one.
pub struct Watch<'g> {
    gate: &'g Gate,
    sieve: Sieve<'g>,
    report: Report,
    departures: Vec<Violation>,
    open: Vec<OpenElement>,
    leaf_text: LeafText,
}

struct OpenElement {
    /// `None` if it is new. What it holds is then no further news, unless that is new too.
    number: Option<usize>,
    has_children: bool,
    has_reported_text: bool,
}

impl<'g> Watch<'g> {
    pub(super) fn new(gate: &'g Gate, reader: &'g Reader) -> Self {
        let (report, departures, open, leaf_text) = Default::default();
        Self { gate, sieve: Sieve::new(reader), report, departures, open, leaf_text }
    }

    /// The departures of the document just parsed, and the report that knows their paths.
    pub fn departures(&self) -> (&[Violation], &Report) {
        (&self.departures, &self.report)
    }

    /// Adds a departure in the innermost element. `subject` is the markup concerned, as `find` takes it.
    #[cold]
    fn depart(
        &mut self,
        rule: &'static str,
        attribute: Option<&Label>,
        subject: Option<String>,
        detail: String,
    ) {
        let site = self.report.site();
        let mut departure = self.report.violation(site, rule, attribute, "");
        departure.detail = detail;
        departure.subject = subject.unwrap_or(departure.subject);
        self.departures.push(departure);
    }

    #[cold]
    fn novel_element(&mut self, name: &Name) {
        let accepted = nearest_name(&expanded(name), self.gate.elements.iter().map(|element| &element.name));
        let detail = format!(
            "the element {} is new; the nearest accepted is {}",
            name.qualified,
            accepted.unwrap_or_default()
        );
        self.depart("novel-element", None, None, detail);
    }

    #[cold]
    fn novel_nesting(&mut self, accepted: &Accepted, parent: Option<usize>) {
        let place = |parent: Option<usize>| {
            parent.map_or("as the root".into(), |parent| {
                format!("in {}", self.gate.elements[parent].name.local)
            })
        };
        let mut parents = Vec::from_iter(&accepted.parents);
        parents.sort_by_key(|&(_, times)| Reverse(times));
        let usual = Vec::from_iter(parents.into_iter().take(PARENTS_SHOWN).map(|(&parent, _)| place(parent)));
        let name = &accepted.name.local;
        let detail = format!("{name} is new {}; it is accepted {}", place(parent), one_of(&usual));
        let subject = parent.map(|parent| format!("{}/{name}", self.gate.elements[parent].name.local));
        self.depart("novel-nesting", None, subject, detail);
    }

    fn check_attributes(&mut self, accepted: &Accepted, element: &Element) {
        for attribute in element.written_attributes() {
            let (owner, name) = (&element.name.qualified, &attribute.name.qualified);
            match accepted.attributes.get(&expanded(&attribute.name)) {
                Some(None) => {}
                Some(Some(expectation)) => {
                    self.check_value(expectation, &Value::of(&attribute.value), owner, Some(name))
                }
                None => {
                    let hint = match nearest_name(&expanded(&attribute.name), accepted.attributes.keys()) {
                        Some(nearest) => format!("the nearest accepted is @{nearest}"),
                        None => "it is accepted without attributes".into(),
                    };
                    self.depart(
                        "novel-attribute",
                        Some(name),
                        None,
                        format!("@{name} is new on {owner}; {hint}"),
                    );
                }
            }
        }
    }

    fn check_value(
        &mut self,
        expectation: &Expectation,
        value: &Value,
        owner: &Label,
        attribute: Option<&Label>,
    ) {
        let Some((rule, words)) = expectation.departure(value) else { return };
        let field = attribute.map_or(owner.to_string(), |name| format!("{owner}@{name}"));
        let (shown, subject) = match value.text {
            Some(text) if rule == "novel-value" => (quoted(text), format!("{field}={text}")),
            text => (text.map_or("a long text".into(), quoted), format!("{field}~{}", value.format)),
        };
        self.depart(rule, attribute, Some(subject), format!("in {field}: {shown} {words}"));
    }
}

fn expanded(name: &Name) -> ExpandedName {
    ExpandedName { local: name.local.clone(), namespace: name.namespace.clone() }
}

impl Handler for Watch<'_> {
    fn prolog(&mut self, _: &Prolog) -> Result<()> {
        self.sieve.reset();
        self.report.clear();
        self.departures.clear();
        self.open.clear();
        Ok(())
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        self.report.enter(element);
        if !self.sieve.keeps_start(element) {
            return Ok(());
        }
        let (gate, parent) = (self.gate, self.open.last().map(|parent| parent.number));
        self.open.last_mut().into_iter().for_each(|parent| parent.has_children = true);
        let number = gate.numbers.get(&expanded(element.name)).copied();
        self.open.push(OpenElement { number, has_children: false, has_reported_text: false });
        self.leaf_text.clear();
        let Some(accepted) = number.map(|number| &gate.elements[number]) else {
            self.novel_element(element.name);
            return Ok(());
        };
        let is_in_novel = parent == Some(None);
        if !is_in_novel && !accepted.parents.contains_key(&parent.flatten()) {
            self.novel_nesting(accepted, parent.flatten());
        }
        self.check_attributes(accepted, element);
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        let gate = self.gate;
        let leaf =
            self.sieve.keeps_end().then(|| self.open.pop()).flatten().filter(|open| !open.has_children);
        if let Some(Accepted { name, text: Some(expectation), .. }) =
            leaf.and_then(|open| gate.elements.get(open.number?))
        {
            let text = std::mem::take(&mut self.leaf_text);
            self.check_value(expectation, &text.value(), &name.local, None);
            self.leaf_text = text;
        }
        self.report.leave();
        Ok(())
    }

    fn wants_text(&self) -> bool {
        true
    }

    fn text(&mut self, text: &str, _: Place) {
        let Some(open) = self.open.last_mut().filter(|_| self.sieve.keeps_text()) else { return };
        let Some(accepted) = open.number.map(|number| &self.gate.elements[number]) else { return };
        if accepted.text.is_some() && !open.has_children {
            self.leaf_text.push(text);
        }
        if !accepted.has_text && !is_blank(text) && !std::mem::replace(&mut open.has_reported_text, true) {
            let name = &accepted.name.local;
            self.depart(
                "novel-text",
                None,
                None,
                format!("text is new in {name}; it is accepted without any"),
            );
        }
    }

    fn ignores_content(&self) -> bool {
        self.sieve.ignores_content()
    }
}
