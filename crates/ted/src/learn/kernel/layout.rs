//! A tree as the rows, or the columns, of the kernel's tables.

use std::ops::Range;

use dtdsim_core::tree::Tree;
use dtdsim_core::{Error, Label, Result};
use rustc_hash::FxHashMap;

use super::panel::Panel;
use crate::edit::{Index, Ops};
use crate::learn::alphabet::NO_NODE;

/// Only a tree that is thousands of levels deep on its right side needs more.
const MOST_STEPS: usize = 5_000_000;

/// The forests that Algorithm 1 meets in one tree, each once.
///
/// They come in *runs*. A run starts with the empty forest and grows it a step at a time: by a
/// node in postorder under [`Ops::Node`], and by a whole child under [`Ops::Subtree`].
#[derive(Debug, Default)]
pub struct Layout {
    /// Every run's forests, end to end.
    pub(super) steps: Vec<RunStep>,
    /// For each step, where its row can be kept until nothing needs it.
    pub(super) slots: Vec<u32>,
    /// For each step, the subtree whose child forest is first met there.
    pub(super) completed: Vec<Option<u32>>,
    /// Each needs only the subtrees that are leaves, or that it or an earlier run completes.
    pub(super) runs: Vec<Run>,
    /// The same runs, as columns.
    pub(super) panels: Vec<Panel>,
    /// The distinct subtrees: leaves, then the others as they are completed. The whole is last.
    pub(super) subtrees: Vec<Subtree>,
    /// The distinct labels.
    pub labels: Vec<LabelUse>,
    pub nodes: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RunStep {
    /// The forest's rightmost tree.
    pub subtree: u32,
    /// The forest without that tree, counted from the start of the run.
    pub before: u32,
}

impl RunStep {
    /// Whether this step, which stands at `place`, is the empty forest.
    #[inline(always)]
    pub fn is_empty_at(self, place: usize) -> bool {
        self.before as usize == place
    }
}

#[derive(Debug)]
pub(super) struct Run {
    pub steps: Range<usize>,
    /// The subtrees whose child forests are first met in this run.
    pub completes: Range<usize>,
    pub slot_count: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Subtree {
    /// The code of the root's label.
    pub code: u32,
    /// The root's place in [`Layout::labels`]; `None` for the frame around the whole tree.
    pub label: Option<u32>,
    /// The step that is its child forest.
    pub children: u32,
}

impl Subtree {
    pub fn is_leaf(self) -> bool {
        self.children == 0
    }
}

#[derive(Clone, Debug)]
pub struct LabelUse {
    pub label: Label,
    pub code: usize,
    pub nodes: f64,
}

impl Layout {
    pub fn new(tree: &Tree, ops: Ops, code: impl Fn(&Label) -> usize) -> Result<Self> {
        let index = Index::new(tree);
        let mut builder = Builder::new(tree, code);
        builder.classes = index.classes().into();
        for leaf in (0..tree.len()).filter(|&node| tree.size(node) == 1) {
            builder.complete(leaf);
        }
        match ops {
            Ops::Node => builder.add_keyroots(&index)?,
            Ops::Subtree => builder.add_child_lists(),
        }
        Ok(builder.finish())
    }

    /// The nodes of `tree` in postorder as a row of leaves: a string. Every script between two trees
    /// is also one between their strings.
    pub fn of_string(tree: &Tree, code: impl Fn(&Label) -> usize) -> Self {
        let mut builder = Builder::new(tree, code);
        builder.classes = tree.labels().iter().map(|label| builder.label_places[label]).collect();
        (0..tree.len()).for_each(|leaf| _ = builder.complete(leaf));
        builder.add_run((0..tree.len()).zip(0..), None);
        builder.finish()
    }

    /// For each node of `tree`, which this was made from, its place in [`Layout::labels`].
    pub fn label_places(&self, tree: &Tree) -> Vec<u32> {
        let places = FxHashMap::from_iter(self.labels.iter().map(|used| &used.label).zip(0..));
        tree.labels().iter().map(|label| places[label]).collect()
    }

    pub(super) fn root_label(&self, subtree: &Subtree) -> Option<&Label> {
        subtree.label.map(|place| &self.labels[place as usize].label)
    }
}

struct Builder<'a> {
    tree: &'a Tree,
    /// For each node, a number that equal subtrees share.
    classes: Vec<u32>,
    layout: Layout,
    label_places: FxHashMap<&'a Label, u32>,
    /// For each class, its place among the subtrees, once it has one.
    places: Vec<Option<u32>>,
}

impl<'a> Builder<'a> {
    fn new(tree: &'a Tree, code: impl Fn(&Label) -> usize) -> Self {
        let mut layout = Layout { nodes: tree.len() as f64, ..Layout::default() };
        let mut label_places = FxHashMap::default();
        for label in tree.labels() {
            let place = *label_places.entry(label).or_insert_with(|| {
                layout.labels.push(LabelUse { label: label.clone(), code: code(label), nodes: 0.0 });
                layout.labels.len() as u32 - 1
            });
            layout.labels[place as usize].nodes += 1.0;
        }
        Self { tree, classes: Vec::new(), layout, label_places, places: vec![None; tree.len()] }
    }

    fn finish(self) -> Layout {
        let mut layout = self.layout;
        layout.completed = vec![None; layout.steps.len()];
        for (place, subtree) in (0..).zip(&layout.subtrees).filter(|(_, subtree)| !subtree.is_leaf()) {
            layout.completed[subtree.children as usize] = Some(place);
        }
        layout.panels = Panel::of_runs(&layout.runs, &layout.steps, &layout.subtrees);
        layout
    }

    fn add_keyroots(&mut self, index: &Index) -> Result<()> {
        let (tree, keyroots) = (self.tree, index.keyroots().iter().map(|&keyroot| keyroot as usize));
        if keyroots.clone().map(|keyroot| tree.size(keyroot)).sum::<usize>() > MOST_STEPS {
            return Err(Error::limit(format!(
                "this tree is too deep for a stochastic distance, with over {MOST_STEPS} subforests; \
                 try --ops subtree"
            )));
        }
        let nodes = |nodes: Range<usize>| {
            let first = nodes.start;
            nodes.map(move |node| (node, tree.first_descendant(node) - first))
        };
        for keyroot in keyroots.filter(|&keyroot| tree.size(keyroot) > 1 && keyroot != tree.root()) {
            self.add_run(nodes(tree.first_descendant(keyroot)..keyroot), Some(keyroot));
        }
        // The root may be deleted like any node, so the whole tree is the child forest of a frame.
        self.add_run(nodes(0..tree.len()), None);
        Ok(())
    }

    fn add_child_lists(&mut self) {
        for node in 0..self.tree.len() {
            if self.place(node).is_none() {
                let children: Vec<usize> = self.tree.children_reversed(node).collect();
                self.add_run(children.into_iter().rev().zip(0..), Some(node));
            }
        }
    }

    /// Adds the run of `nodes`, each with its [`RunStep::before`], that ends in the children of `parent`.
    fn add_run(&mut self, nodes: impl Iterator<Item = (usize, usize)>, parent: Option<usize>) {
        let (first_step, first_subtree) = (self.layout.steps.len(), self.layout.subtrees.len());
        self.layout.steps.push(RunStep::default());
        for (node, before) in nodes {
            let subtree = self.complete(node);
            self.layout.steps.push(RunStep { subtree, before: before as u32 });
        }
        match parent {
            Some(parent) => _ = self.complete(parent),
            None => _ = self.add_subtree(None),
        }
        let layout = &mut self.layout;
        let slot_count = assign_slots(&layout.steps[first_step..], &mut layout.slots);
        let (steps, completes) = (first_step..layout.steps.len(), first_subtree..layout.subtrees.len());
        layout.runs.push(Run { steps, completes, slot_count });
    }

    fn place(&mut self, node: usize) -> &mut Option<u32> {
        &mut self.places[self.classes[node] as usize]
    }

    /// The place of the subtree of `node`. If it is new, the last step is its child forest.
    fn complete(&mut self, node: usize) -> u32 {
        let place = self.place(node).unwrap_or_else(|| self.add_subtree(Some(node)));
        *self.place(node).insert(place)
    }

    fn add_subtree(&mut self, root: Option<usize>) -> u32 {
        let layout = &mut self.layout;
        let label = root.map(|node| self.label_places[self.tree.label(node)]);
        let code = label.map_or(NO_NODE, |place| layout.labels[place as usize].code) as u32;
        layout.subtrees.push(Subtree { code, label, children: layout.steps.len().saturating_sub(1) as u32 });
        layout.subtrees.len() as u32 - 1
    }
}

/// Gives each step of `run` a slot that is its own up to the last step that reads it.
fn assign_slots(run: &[RunStep], slots: &mut Vec<u32>) -> usize {
    let mut last_reader: Vec<usize> = (1..=run.len()).collect();
    for (at, step) in run.iter().enumerate().skip(1) {
        last_reader[step.before as usize] = at;
    }
    let (first, mut count, mut free) = (slots.len(), 1, Vec::new());
    slots.push(0);
    for (at, step) in run.iter().enumerate().skip(1) {
        slots.push(free.pop().unwrap_or(count));
        count = count.max(slots[first + at] + 1);
        let far = Some(step.before as usize).filter(|&far| far != at - 1);
        let finished = far.into_iter().chain([at - 1]).filter(|&row| last_reader[row] == at);
        free.extend(finished.map(|row| slots[first + row]));
    }
    count as usize
}
