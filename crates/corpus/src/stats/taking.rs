//! Taking the inventory of one document.

use std::sync::Arc;

use dtdsim_core::{Label, Result};
use dtdsim_read::view::{Effect, Viewer};
use dtdsim_read::{Reader, Totals, Visit};
use dtdsim_schema::Models;
use dtdsim_xml::{Element, Handler, Place, Prolog};

use super::inventory::Inventory;
use crate::gathering::ByRoot;

/// One for each thread. A document is counted by itself, since a broken one must add nothing.
pub struct Taking<'r> {
    reader: &'r Reader,
    viewer: Viewer<'r>,
    most_values: usize,
    file: Arc<str>,
    root: Option<Label>,
    models: Option<Models>,
    open: Vec<Label>,
    document: Inventory,
}

impl<'r> Taking<'r> {
    pub fn new(reader: &'r Reader, most_values: usize) -> Self {
        let (file, root, models, open, document) = Default::default();
        Self { reader, viewer: reader.viewer(), most_values, file, root, models, open, document }
    }

    pub fn add(&mut self, visit: &mut Visit, totals: &mut Totals<ByRoot<Inventory>>) -> Result<()> {
        visit.parse(self).inspect_err(|_| self.document = Inventory::default())?;
        let total = totals.of(visit).entry(
            visit.file,
            &self.root.take().unwrap_or_default(),
            self.document.total.occurrences,
        );
        total.absorb(&mut self.document);
        self.models.iter().for_each(|models| total.declared.add(models));
        Ok(())
    }

    #[inline]
    fn count_node(&mut self, label: &Label, line: impl Fn() -> u64 + Copy) {
        let Inventory { total, elements, children, .. } = &mut self.document;
        total.meet(&self.file, line);
        elements.entry(label.clone()).or_default().meet(&self.file, line);
        if let Some(parent) = self.open.last() {
            children.entry((parent.clone(), label.clone())).or_default().meet(&self.file, line);
        }
    }

    #[inline]
    fn count_text(&mut self, effect: &Effect) {
        if let Some(leaf) = &effect.text {
            self.count_node(&leaf.label, || leaf.line);
        }
    }

    fn count_attributes(&mut self, label: &Label, element: &Element) {
        let line = || element.line();
        for written in element.written_attributes() {
            let attribute =
                self.document.attributes.entry((label.clone(), written.name.qualified.clone())).or_default();
            attribute.count.meet(&self.file, line);
            attribute.values.add(&written.value, self.most_values, |count| count.meet(&self.file, line));
        }
    }
}

impl Handler for Taking<'_> {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        self.viewer.reset();
        self.open.clear();
        self.root = None;
        self.file = prolog.document.path().to_string_lossy().into();
        self.models = self.reader.models(prolog)?;
        Ok(())
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        self.root.get_or_insert_with(|| element.name.local.clone());
        if !self.document.written.contains(&element.name) {
            self.document.written.insert(element.name.clone());
        }
        let effect = self.viewer.start(element);
        self.count_text(&effect);
        if let Some(label) = effect.node {
            self.count_node(&label, || element.line());
            self.count_attributes(&label, element);
            self.open.push(label);
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        let effect = self.viewer.end();
        self.count_text(&effect);
        if effect.node.is_some() {
            self.open.pop();
        }
        Ok(())
    }

    fn wants_text(&self) -> bool {
        self.viewer.wants_text()
    }

    fn text(&mut self, text: &str, place: Place) {
        self.viewer.text(text, place);
    }
}
