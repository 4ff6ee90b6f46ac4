//! From a file's events to counts: the schema places each element as written, then the view applies.

mod beside;
mod counter;
mod details;
mod document;
mod samples;
mod selector;

use dtdsim_core::{Label, Result};
use dtdsim_files::Resource;
use dtdsim_read::Reader;
use dtdsim_read::view::{TextLeaf, Viewer};
use dtdsim_schema::{Event, Models, Placement, Typing};
use dtdsim_xml::{Element, Handler, Place, Prolog};

use self::counter::Counter;
use self::details::Recorder;
use crate::gathering::Grouping;
use crate::inventory::Listing;

pub use self::beside::Beside;
pub use self::counter::Taken;
#[cfg(test)]
pub(crate) use self::document::each_choice_of;
pub use self::document::{CountedDocument, DocumentName};
pub use self::selector::Selector;

/// What to take from each document. Each costs some time.
#[derive(Clone, Copy, Debug)]
pub struct Wants {
    /// Whether to count by the schema's states, and not by label alone.
    pub schema: bool,
    /// The line on which each thing first occurs.
    pub lines: bool,
    /// Which choices to take besides those of elements.
    pub samples: Sampling,
    /// Every attribute and namespace.
    pub fields: Option<Listing>,
    /// The elements that the schema declares, and those that are written whatever the view.
    pub declared: bool,
    /// What a schema is inferred from. Only profiles give it.
    pub evidence: bool,
}

/// What to glance at in the first few uses of each element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampling {
    /// Nothing.
    None,
    /// Attributes, with their values and formats.
    Attributes,
    /// Those, and the format of text.
    AttributesAndText,
}

impl Wants {
    /// Transitions alone.
    pub const COUNTS: Self = Self {
        schema: true,
        lines: false,
        samples: Sampling::None,
        fields: None,
        declared: false,
        evidence: false,
    };
    /// Every kind of choice.
    pub const CHOICES: Self = Self { schema: false, samples: Sampling::AttributesAndText, ..Self::COUNTS };
    /// What it takes to find the unusual documents.
    pub const DOCUMENTS: Self = Self { lines: true, ..Self::CHOICES };
}

/// What the view makes of a tag.
#[derive(Default)]
struct Token {
    /// The leaf for the text before it.
    text: Option<TextLeaf>,
    /// Its node's label and line, or just `Some` for an end tag.
    node: Option<(Label, u64)>,
}

/// Counts one file after another. One for each thread.
pub struct Counting<'r> {
    reader: &'r Reader,
    pub(crate) grouping: &'r Grouping,
    viewer: Viewer<'r>,
    typing: Typing<Token>,
    tallying: Tallying<'r>,
    /// Whether the recorder has anything to do.
    has_details: bool,
}

/// What has been taken from the file in hand.
struct Tallying<'r> {
    wants: Wants,
    /// Whether each tree is a document of its own.
    by_record: bool,
    counter: Counter,
    recorder: Recorder<'r>,
    root: Label,
    models: Option<Models>,
    /// How many of its records have been passed on.
    passed: u64,
}

/// Hears of each record but the last, as soon as the next one starts.
type Sink<'s> = &'s mut dyn FnMut(&CountedDocument);

impl<'r> Counting<'r> {
    /// Counts under the reader's schema and view.
    pub fn new(reader: &'r Reader, wants: Wants, grouping: &'r Grouping) -> Self {
        let (typing, counter, root, models) = Default::default();
        let mut viewer = reader.viewer();
        viewer.wants_lines = wants.lines;
        let by_record = !reader.view.root.is_empty();
        let recorder = Recorder::new(wants, by_record, grouping.selector());
        let has_details = recorder.is_needed();
        let tallying = Tallying { wants, by_record, counter, recorder, root, models, passed: 0 };
        Self { reader, grouping, viewer, typing, tallying, has_details }
    }

    /// Counts `file`, which `parse` reads, and gives its last or only document.
    ///
    /// Under `--root`, `earlier` hears of the other records as they go by, though the file may yet prove broken.
    pub fn each_document<'c>(
        &'c mut self,
        file: &'c Resource,
        parse: impl FnOnce(&mut dyn Handler) -> Result<()>,
        earlier: Sink,
    ) -> Result<CountedDocument<'c>> {
        parse(&mut Reading { counting: self, file, earlier })?;
        self.tallying.recorder.finish();
        let Tallying { wants, counter, recorder, root, models, passed, .. } = &self.tallying;
        let record = file.record().map(|number| number.get().into()).or((*passed > 0).then_some(passed + 1));
        let (path, details, models) = (&recorder.path, &recorder.current, models.as_ref());
        Ok(CountedDocument {
            file,
            record,
            root,
            nodes: counter.nodes(),
            wants: *wants,
            path,
            models,
            counter,
            details,
        })
    }
}

impl Tallying<'_> {
    /// Counts the leaf for the text that a node's tag ends, if there is one.
    #[inline(always)]
    fn count_text(&mut self, viewer: &mut Viewer) {
        if let Some(leaf) = viewer.take_text() {
            self.counter.text(&leaf);
        }
    }

    /// A node is about to start. If that starts another record, the one before it is complete.
    #[inline(always)]
    fn before_node(&mut self, file: &Resource, earlier: Sink) {
        if self.by_record && self.counter.is_between_trees() {
            self.pass_on(file, earlier);
        }
    }

    fn pass_on(&mut self, file: &Resource, earlier: Sink) {
        self.passed += 1;
        let Self { wants, ref counter, ref root, passed, .. } = *self;
        let (record, nodes, models) = (Some(passed), counter.nodes(), self.models.as_ref());
        self.recorder.pass_on(|details, path| {
            earlier(&CountedDocument { file, record, root, nodes, wants, path, models, counter, details });
        });
        self.counter.reset();
    }
}

/// The handler for one file.
struct Reading<'a, 'r> {
    counting: &'a mut Counting<'r>,
    file: &'a Resource,
    earlier: Sink<'a>,
}

impl Reading<'_, '_> {
    /// An element starts that is no node, or whose placement is not known yet.
    #[inline(never)]
    fn start_uncounted(&mut self, element: &Element, is_node: bool, is_placed: bool) {
        let Counting { viewer, tallying, has_details, .. } = &mut *self.counting;
        let mut token = Token::default();
        if is_node {
            let line = if viewer.wants_lines { element.line() } else { 0 };
            token = Token { text: viewer.take_text(), node: Some((viewer.label(element).clone(), line)) };
        }
        if *has_details {
            let (label, line) = token.node.as_ref().map(|(label, line)| (label, *line)).unzip();
            tallying.recorder.start(element, label, line.unwrap_or(0));
        }
        if !is_placed {
            self.hold(Event::Start(token, Placement::default()));
        }
    }

    #[cold]
    fn hold_end(&mut self, is_node: bool) {
        let Counting { viewer, tallying, .. } = &mut *self.counting;
        let token =
            is_node.then(|| Token { text: viewer.take_text(), node: Some((tallying.root.clone(), 0)) });
        self.hold(Event::End(token.unwrap_or_default()));
    }

    /// Keeps a tag until the schema knows the placements up to it.
    #[cold]
    fn hold(&mut self, event: Event<Token>) {
        let Counting { typing, tallying, .. } = &mut *self.counting;
        typing.hold(event, &mut |event| {
            let (Event::Start(Token { text, node }, _) | Event::End(Token { text, node })) = &event;
            text.iter().for_each(|leaf| tallying.counter.text(leaf));
            match (&event, node) {
                (Event::Start(_, placement), Some((label, line))) => {
                    tallying.before_node(self.file, self.earlier);
                    tallying.counter.open(label, *placement, *line);
                }
                (Event::End(_), Some(_)) => tallying.counter.close(),
                (_, None) => {}
            }
        });
    }
}

impl Handler for Reading<'_, '_> {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        let Counting { reader, viewer, typing, tallying, .. } = &mut *self.counting;
        let Wants { schema, declared, .. } = tallying.wants;
        viewer.reset();
        tallying.counter.reset();
        tallying.recorder.reset(self.file.path().to_string_lossy().into());
        (tallying.root, tallying.passed) = (prolog.root.name.local.clone(), 0);
        tallying.models = if schema || declared { reader.models(prolog)? } else { None };
        typing.begin(tallying.models.as_ref().filter(|_| schema), prolog)
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        let Counting { viewer, typing, tallying, has_details, .. } = &mut *self.counting;
        let is_node = viewer.enter(element);
        // Copying the placement whole, as `?` would, stalls the processor on the two writes that made it.
        let placement = match typing.place(element) {
            Ok(Some(Placement { declaration, occurrence })) if is_node => {
                Placement { declaration, occurrence }
            }
            placed => {
                return placed.map(|placement| self.start_uncounted(element, is_node, placement.is_some()));
            }
        };
        let line = if viewer.wants_lines { element.line() } else { 0 };
        tallying.count_text(viewer);
        let label = viewer.label(element);
        if *has_details {
            tallying.recorder.start(element, Some(label), line);
        }
        tallying.before_node(self.file, self.earlier);
        tallying.counter.open(label, placement, line);
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        let Counting { viewer, typing, tallying, has_details, .. } = &mut *self.counting;
        let is_node = viewer.leave();
        if *has_details {
            tallying.recorder.end(is_node);
        }
        if !typing.close() {
            self.hold_end(is_node);
        } else if is_node {
            tallying.count_text(viewer);
            tallying.counter.close();
        }
        Ok(())
    }

    fn ignores_content(&self) -> bool {
        self.counting.viewer.ignores_content()
    }

    fn wants_text(&self) -> bool {
        let Counting { viewer, typing, tallying, .. } = &*self.counting;
        viewer.wants_text() || typing.wants_text() || tallying.recorder.wants_text()
    }

    fn text(&mut self, text: &str, place: Place) {
        let Counting { viewer, typing, tallying, .. } = &mut *self.counting;
        if viewer.wants_text() {
            viewer.text(text, place);
        }
        if typing.wants_text() {
            typing.text(text, place);
        }
        tallying.recorder.text(text, viewer.keeps_text());
    }
}
