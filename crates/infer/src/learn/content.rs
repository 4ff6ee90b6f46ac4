//! The content model of the elements that have children.

use std::collections::BTreeMap;

use dtdsim_schema::relaxng::Operator;

use super::expression::{Expression, expression, repetition};
use super::graph::{Graph, strongest_order};
use super::support::Support;
use crate::evidence::{ChildUsage, Count, Evidence, Tag, Usage};
use crate::limits;
use crate::model::{Pattern, Repetition};

/// A repetition keeps its inner order if at least so many of its edges were seen for each that it adds.
const SEEN_FOR_EACH_ADDED: usize = 8;

/// Where a language can say "these children, in any order".
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shuffling {
    Nowhere,
    /// As the whole content, and with no child twice.
    AsWhole,
    Anywhere,
}

/// The children of some elements.
pub struct Children<'u> {
    usage: &'u Usage,
    support: Support,
    /// In the order that the documents show. Patterns and graphs refer to them by their places here.
    pub tags: Vec<&'u Tag>,
    children: Vec<Child>,
    graph: Graph,
    counts: BTreeMap<(usize, usize), Count>,
    /// Whether a new pair of neighbours would be a surprise.
    is_settled: bool,
}

struct Child {
    /// How often it occurs in the elements that have any children.
    how: Repetition,
    /// Whether it is too rare here to show what it needs or excludes.
    is_rare: bool,
    /// Whether there is ample evidence of that.
    is_common: bool,
}

impl<'u> Children<'u> {
    pub fn of(usage: &'u Usage, evidence: &Evidence, support: Support) -> Self {
        let successions =
            || usage.successions.iter().map(|((from, to), count)| (from.as_ref(), to.as_ref(), count));
        let tags =
            strongest_order(successions().filter_map(|(from, to, count)| Some((from, to?, count.documents))));
        let places = BTreeMap::from_iter(tags.iter().copied().zip(0..));
        let place = |tag: Option<&Tag>| places.get(tag?).copied();
        let mut graph = Graph { nodes: (0..tags.len()).collect(), ..Graph::default() };
        let mut counts = BTreeMap::new();
        for (from, to, &count) in successions() {
            match (place(from), place(to)) {
                (Some(from), Some(to)) => _ = counts.insert((from, to), count),
                (None, to) => graph.first.extend(to),
                (from, None) => graph.last.extend(from),
            }
        }
        graph.edges = counts.keys().copied().collect();
        graph.first.sort_unstable();
        graph.last.sort_unstable();

        let parents = usage.count.occurrences.saturating_sub(usage.text.count.occurrences);
        let child = |&tag: &&Tag| {
            let ChildUsage { holders, repeaters } = usage.children.get(tag).cloned().unwrap_or_default();
            // One that repeats under another parent may just not have had the chance to here.
            let is_unsure = !support.is_ample(holders) && evidence.repeats_anywhere(tag);
            let may_repeat = repeaters.occurrences > 0 || is_unsure;
            let how = Repetition { may_lack: holders.occurrences < parents, may_repeat };
            Child { how, is_rare: !support.is_enough(holders), is_common: support.is_ample(holders) }
        };
        let is_settled = support.is_settled(usage.count, usage.successions.values().copied());
        Self { usage, support, children: tags.iter().map(child).collect(), tags, graph, counts, is_settled }
    }

    /// Their model where no text stands among them.
    pub fn pattern(&self, shuffling: Shuffling) -> Pattern {
        let tightest = if self.tags.len() > limits::ORDERED_CHILDREN {
            in_any_order(&self.graph)
        } else {
            let cycles = |cycle: &Graph| Expression { pattern: self.cycle(cycle, shuffling), added: 0 };
            expression(&self.graph, &cycles).pattern
        };
        let may_lack = self.usage.text.count.occurrences > 0 || !self.support.is_enough(self.usage.count);
        self.loosened(tightest.repeated(Repetition { may_lack, may_repeat: false }))
    }

    /// Children that each come before another at times, and after it at others.
    fn cycle(&self, cycle: &Graph, shuffling: Shuffling) -> Pattern {
        let children = || cycle.nodes.iter().map(|&node| &self.children[node]);
        let edges = cycle.edges.iter().map(|edge| self.counts[edge]);
        if children().any(|child| child.is_rare) {
            return in_any_order(cycle);
        }
        let has_repeats = children().any(|child| child.how.may_repeat);
        let are_common = children().all(|child| child.is_common);
        if has_repeats && are_common && self.support.is_settled(self.usage.count, edges) {
            let rounds = repetition(cycle);
            let fits = rounds.added * SEEN_FOR_EACH_ADDED <= cycle.edges.len();
            if fits && rounds.pattern != in_any_order(cycle) {
                return rounds.pattern;
            }
        }
        let may_shuffle = match shuffling {
            Shuffling::Nowhere => false,
            Shuffling::AsWhole => !has_repeats && cycle.nodes.len() == self.tags.len(),
            Shuffling::Anywhere => !has_repeats || children().any(|child| !child.how.may_lack),
        };
        if !may_shuffle {
            return in_any_order(cycle);
        }
        let members =
            cycle.nodes.iter().map(|&node| Pattern::Element(node).repeated(self.children[node].how));
        Pattern::join(Operator::Interleave, members)
    }

    /// `pattern` without the rules on which children go together, where chance could account for them.
    fn loosened(&self, pattern: Pattern) -> Pattern {
        let is_doubtful = |parts: &[Pattern]| {
            let mut children = parts.iter().flat_map(Pattern::elements).map(|node| &self.children[node]);
            // That one child comes only with another is chance more often than that they come together.
            let is_one_sided = parts.iter().any(Pattern::may_be_empty);
            !self.is_settled || children.any(|child| child.is_rare || (is_one_sided && !child.is_common))
        };
        let each_optional = |parts: Vec<Pattern>| {
            let optional = parts.into_iter().map(|part| part.repeated(Repetition::OPTIONAL));
            Pattern::join(Operator::Group, optional.map(|part| self.loosened(part)))
        };
        match pattern {
            Pattern::Element(node) => {
                pattern.repeated(Repetition { may_lack: false, ..self.children[node].how })
            }
            Pattern::Repeat(Repetition::OPTIONAL, part) => match *part {
                Pattern::Join(Operator::Group | Operator::Choice, parts) if is_doubtful(&parts) => {
                    each_optional(parts)
                }
                part => self.loosened(part).repeated(Repetition::OPTIONAL),
            },
            Pattern::Join(operator, parts) => {
                Pattern::join(operator, parts.into_iter().map(|part| self.loosened(part)))
            }
            _ => pattern,
        }
    }
}

fn in_any_order(graph: &Graph) -> Pattern {
    Pattern::choice(graph.nodes.iter().copied().map(Pattern::Element)).repeated(Repetition::ONE_OR_MORE)
}
