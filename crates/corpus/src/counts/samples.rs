//! Counts for tests, made straight from trees.

use rand::RngExt;
use rand_pcg::Pcg64;

use super::{Counts, Declaration, Position, State, Transition};

/// Counts trees such as `r(a b(c) a')`. A mark `'` makes another position for the same state,
/// and a mark `*` another state for the same tag. Tags are single characters.
pub fn counts(trees: &[impl AsRef<str>]) -> Counts {
    let mut counts = Counts::default();
    for tree in trees {
        let mut symbols = tree.as_ref().chars().filter(|&symbol| symbol != ' ').peekable();
        let mut open: Vec<(State, Option<Position>)> = Vec::new();
        while let Some(symbol) = symbols.next() {
            if symbol != ')' {
                let mut marks = |mark| std::iter::from_fn(|| symbols.next_if_eq(&mark)).count() as u64;
                let label = symbol.to_string().as_str().into();
                let child = State { label, declaration: Declaration(marks('*')) };
                let to = Some(Position { child: child.clone(), occurrence: marks('\'') });
                match open.last_mut() {
                    Some((parent, from)) => {
                        count(&mut counts, parent.clone(), std::mem::replace(from, to.clone()), to)
                    }
                    None => *counts.roots.entry(child.clone()).or_default() += 1,
                }
                open.push((child, None));
            }
            if symbol == ')' || symbols.next_if_eq(&'(').is_none() {
                let (parent, from) = open.pop().unwrap();
                count(&mut counts, parent, from, None);
            }
        }
    }
    counts
}

fn count(counts: &mut Counts, parent: State, from: Option<Position>, to: Option<Position>) {
    *counts.transitions.entry(Transition { parent, from, to }).or_default() += 1;
}

/// A few random trees over the tags `a` to `c`, with each of `marks` on about a third of the nodes.
pub fn random_trees(random: &mut Pcg64, marks: &str) -> Vec<String> {
    (0..random.random_range(1..6)).map(|_| random_tree(random, marks, 3)).collect()
}

fn random_tree(random: &mut Pcg64, marks: &str, depth: u32) -> String {
    let tag = if depth == 3 { 'a' } else { random.random_range('a'..='c') };
    let own_marks: String = marks.chars().filter(|_| random.random_bool(0.3)).collect();
    let children = random.random_range(0..=depth.min(2));
    let children: String = (0..children).map(|_| random_tree(random, marks, depth - 1)).collect();
    format!("{tag}{own_marks}({children})")
}
