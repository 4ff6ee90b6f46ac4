//! Picking one value out of a document, such as its author or journal.

use std::str::FromStr;

use dtdsim_core::{Error, Result, syntax};
use dtdsim_xml::{Element, Handler, Name, Place, Prolog};

/// A longer value is no name of a group, and would only cost memory.
const LONGEST: usize = 1000;

/// Steps from a parent to its child, anywhere in a document, and perhaps an attribute of the last:
/// `titleStmt/author`, `article@article-type`, `journal-id[journal-id-type=nlm-ta]`.
#[derive(Clone, Debug)]
pub struct Selector {
    text: String,
    steps: Vec<ElementTest>,
    attribute: Option<String>,
}

#[derive(Clone, Debug)]
struct ElementTest {
    /// Empty for any element.
    element: String,
    condition: Option<(String, String)>,
}

impl FromStr for Selector {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let path = text.trim().trim_start_matches('/');
        let (path, attribute) = match path.rsplit_once('@') {
            Some((path, attribute)) if !attribute.contains(']') => {
                (path.trim_end_matches('/'), Some(attribute))
            }
            _ => (path, None),
        };
        let step = |step: &str| {
            let (element, condition) = match step.split_once('[') {
                Some((element, condition)) => (element, Some(condition.strip_suffix(']')?.split_once('=')?)),
                None => (step, None),
            };
            let condition = condition.map(|(name, value)| {
                (name.trim_start_matches('@').into(), value.trim_matches(['"', '\'']).into())
            });
            (syntax::is_name(element) || (path.is_empty() && attribute.is_some()))
                .then(|| ElementTest { element: element.into(), condition })
        };
        let steps = path.split('/').map(step).collect::<Option<Vec<_>>>().filter(|steps| steps.len() < 64);
        let steps = steps.filter(|_| attribute.is_none_or(syntax::is_name)).ok_or_else(|| {
            Error::usage(format!(
                "{text} is no file, and no path such as titleStmt/author or article@article-type"
            ))
        })?;
        Ok(Self { text: text.into(), steps, attribute: attribute.map(String::from) })
    }
}

impl std::fmt::Display for Selector {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

fn is_called(name: &Name, wanted: &str) -> bool {
    name.local.as_str() == wanted || name.qualified.as_str() == wanted
}

fn value_of(element: &Element, attribute: &str) -> Option<String> {
    element
        .attributes()
        .find(|found| is_called(&found.name, attribute))
        .map(|found| syntax::collapse_space(&found.value))
}

impl ElementTest {
    fn matches(&self, element: &Element) -> bool {
        (self.element.is_empty() || is_called(&element.name, &self.element))
            && self
                .condition
                .as_ref()
                .is_none_or(|(name, value)| value_of(element, name).as_ref() == Some(value))
    }
}

/// Passes a document on to another handler, and keeps the first value that is not blank.
pub struct Selecting<'s> {
    selector: &'s Selector,
    handler: &'s mut dyn Handler,
    /// For each open element, bit N is set if it and its ancestors match the first N steps.
    open: Vec<u64>,
    /// The depth of the element whose text is being gathered.
    gathering: Option<usize>,
    value: String,
    is_done: bool,
}

impl<'s> Selecting<'s> {
    pub fn new(selector: &'s Selector, handler: &'s mut dyn Handler) -> Self {
        Self { selector, handler, open: Vec::new(), gathering: None, value: String::new(), is_done: false }
    }

    pub fn value(self) -> Option<String> {
        self.is_done.then_some(self.value)
    }

    fn settle(&mut self, value: &str) {
        self.value = syntax::collapse_space(value).chars().take(LONGEST).collect();
        self.is_done = !self.value.is_empty();
    }
}

impl Handler for Selecting<'_> {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        self.handler.prolog(prolog)
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        if !self.is_done {
            let (steps, before) = (&self.selector.steps, self.open.last().unwrap_or(&0) | 1);
            let taken =
                (0..steps.len()).filter(|&step| before >> step & 1 == 1 && steps[step].matches(element));
            let matched = taken.fold(0, |matched, step| matched | 2 << step);
            self.open.push(matched);
            match &self.selector.attribute {
                _ if matched >> steps.len() == 0 => {}
                Some(attribute) => self.settle(&value_of(element, attribute).unwrap_or_default()),
                None => _ = self.gathering.get_or_insert(self.open.len()),
            }
        }
        self.handler.start(element)
    }

    fn end(&mut self) -> Result<()> {
        if self.gathering.take_if(|depth| *depth == self.open.len()).is_some() {
            let text = std::mem::take(&mut self.value);
            self.settle(&text);
        }
        self.open.pop();
        self.handler.end()
    }

    fn wants_text(&self) -> bool {
        self.selector.attribute.is_none() || self.handler.wants_text()
    }

    fn text(&mut self, text: &str, place: Place) {
        if self.gathering.is_some() && self.value.len() < 100 * LONGEST {
            self.value.push_str(text);
        }
        if self.handler.wants_text() {
            self.handler.text(text, place);
        }
    }
}
