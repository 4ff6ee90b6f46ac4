//! Picking one value out of a document, such as its author or journal.

use std::str::FromStr;

use dtdsim_core::table::sheet::composed;
use dtdsim_core::{Error, Result, syntax};
use dtdsim_xml::{Element, Name};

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
        (self.element.is_empty() || is_called(element.name, &self.element))
            && self
                .condition
                .as_ref()
                .is_none_or(|(name, value)| value_of(element, name).as_ref() == Some(value))
    }
}

/// Finds each document's first value that is not blank.
///
/// A record with none of its own takes the value of the nearest element around it that has one
/// outside records, such as a header's.
pub struct Selecting<'s> {
    selector: &'s Selector,
    by_record: bool,
    /// For each open element, bit N is set if it and its ancestors match the first N steps.
    open: Vec<u64>,
    /// The depth of the element whose text is being gathered.
    gathering: Option<usize>,
    text: String,
    /// How many elements are around the document in hand, while it is open.
    document_depth: Option<usize>,
    records: u64,
    own: Option<String>,
    inherited: Option<String>,
    /// Outermost first.
    outer: Vec<OuterValue>,
}

/// A value that lies outside all records.
struct OuterValue {
    /// That of the open element which holds it.
    depth: usize,
    records_before: u64,
    value: String,
}

impl<'s> Selecting<'s> {
    pub fn new(selector: &'s Selector, by_record: bool) -> Self {
        let (open, gathering, text, records, own, inherited, outer) = Default::default();
        let document_depth = (!by_record).then_some(0);
        Self { selector, by_record, open, gathering, text, document_depth, records, own, inherited, outer }
    }

    /// Starts a file.
    pub fn reset(&mut self) {
        *self = Self::new(self.selector, self.by_record);
    }

    pub fn wants_text(&self) -> bool {
        self.selector.attribute.is_none()
    }

    /// The next element to start is a record.
    pub fn open_record(&mut self) {
        self.records += 1;
        self.document_depth = Some(self.open.len());
        self.inherited = self.outer.last().map(|outer| outer.value.clone());
    }

    /// The value of the record that last ended.
    pub fn take_value(&mut self) -> Option<String> {
        self.own.take().or(self.inherited.take())
    }

    /// The same at the end of the file. A file's only record may also take a value from after it.
    pub fn take_last_value(&mut self) -> Option<String> {
        self.take_value().or(self.outer.pop().filter(|_| self.records <= 1).map(|outer| outer.value))
    }

    pub fn start(&mut self, element: &Element) {
        if self.own.is_some() && self.document_depth.is_some() {
            return self.open.push(0);
        }
        let (steps, before) = (&self.selector.steps, self.open.last().unwrap_or(&0) | 1);
        let taken = (0..steps.len()).filter(|&step| before >> step & 1 == 1 && steps[step].matches(element));
        let matched = taken.fold(0, |matched, step| matched | 2 << step);
        self.open.push(matched);
        match &self.selector.attribute {
            _ if matched >> steps.len() == 0 => {}
            Some(attribute) => self.settle(&value_of(element, attribute).unwrap_or_default()),
            None => _ = self.gathering.get_or_insert(self.open.len()),
        }
    }

    pub fn end(&mut self) {
        let depth = self.open.len();
        if self.gathering.take_if(|gathering| *gathering == depth).is_some() {
            let text = std::mem::take(&mut self.text);
            self.settle(&text);
        }
        self.open.pop();
        self.document_depth.take_if(|around| *around == self.open.len());
        // A value that records have followed within its element was theirs alone.
        if let Some(ended) = self.outer.pop_if(|outer| outer.depth == depth)
            && ended.records_before == self.records
        {
            self.hold_outside(ended.value);
        }
    }

    pub fn text(&mut self, text: &str) {
        if self.gathering.is_some() && self.text.len() < 100 * LONGEST {
            self.text.push_str(text);
        }
    }

    fn settle(&mut self, value: &str) {
        let value: String = composed(&syntax::collapse_space(value)).chars().take(LONGEST).collect();
        match self.document_depth {
            _ if value.is_empty() => {}
            Some(_) => _ = self.own.get_or_insert(value),
            None => self.hold_outside(value),
        }
    }

    /// Gives `value` to the innermost open element, unless that has one which no record has followed.
    fn hold_outside(&mut self, value: String) {
        let (depth, records_before) = (self.open.len(), self.records);
        self.outer.pop_if(|outer| outer.depth == depth && outer.records_before < records_before);
        if self.outer.last().is_none_or(|outer| outer.depth < depth) {
            self.outer.push(OuterValue { depth, records_before, value });
        }
    }
}
