//! XML Schema's regular expressions (part 2, appendix F), run by regex-automata.
//!
//! Schemas are fond of patterns like `\w{1,255}`, whose automaton over UTF-8 has a hundred thousand
//! states. But a pattern tells only a few kinds of character apart. So beyond ASCII one character stands
//! for each kind, in the pattern and in the text, and the automaton stays small enough to build whole.

mod alphabet;
mod classes;
mod parser;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::primitives::StateID;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind, meta};
use regex_syntax::hir::{Class, ClassUnicode, Hir, Look, Repetition};

use self::alphabet::Alphabet;
use self::parser::{Node, Parser};
use crate::Misuse;

/// The most memory that a whole automaton may take. A larger one is built as far as values need it.
const TABLE_BYTES: usize = 1 << 20;

/// An expression that must match a whole value. It is compiled when first used, and most never are.
#[derive(Debug)]
pub(crate) struct Pattern {
    source: String,
    root: Node,
    classes: Vec<ClassUnicode>,
    compiled: OnceLock<(Alphabet, Engine)>,
}

#[derive(Debug)]
enum Engine {
    Table(Box<dense::DFA<Vec<u32>>>, StateID),
    Lazy(meta::Regex),
}

impl Pattern {
    /// The pattern that matches what any of `sources` does.
    pub fn any_of(sources: &[String]) -> Result<Self, Misuse> {
        let mut parser = Parser::default();
        let branches = sources.iter().map(|source| parser.parse(source)).collect::<Result<_, _>>()?;
        let (root, classes) = (Node::Choice(branches), parser.into_classes());
        Ok(Self { source: sources.join("|"), root, classes, compiled: OnceLock::new() })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn matches(&self, text: &str) -> bool {
        let (alphabet, engine) = self.compiled.get_or_init(|| self.compile());
        match engine {
            Engine::Table(table, start) => {
                let step = |state, byte| table.next_state(state, byte);
                let step_char =
                    |state, c| alphabet.stand_in(c).encode_utf8(&mut [0; 4]).bytes().fold(state, step);
                let end = if text.is_ascii() {
                    text.bytes().fold(*start, step)
                } else {
                    text.chars().fold(*start, step_char)
                };
                table.is_match_state(table.next_eoi_state(end))
            }
            Engine::Lazy(regex) if text.is_ascii() => regex.is_match(text),
            Engine::Lazy(regex) => {
                regex.is_match(&text.chars().map(|c| alphabet.stand_in(c)).collect::<String>())
            }
        }
    }

    fn compile(&self) -> (Alphabet, Engine) {
        let alphabet = Alphabet::of(&self.classes);
        let classes: Vec<_> = self.classes.iter().map(|class| alphabet.narrow(class)).collect();
        let hir = translate(&self.root, &classes);
        (alphabet, table(&hir).unwrap_or_else(|| lazy(hir)))
    }
}

fn translate(node: &Node, classes: &[ClassUnicode]) -> Hir {
    let all = |nodes: &[Node]| nodes.iter().map(|node| translate(node, classes)).collect();
    match *node {
        Node::Class(index) => Hir::class(Class::Unicode(classes[index].clone())),
        Node::Sequence(ref nodes) => Hir::concat(all(nodes)),
        Node::Choice(ref nodes) => Hir::alternation(all(nodes)),
        Node::Repeat { min, max, ref node } => {
            Hir::repetition(Repetition { min, max, greedy: true, sub: Box::new(translate(node, classes)) })
        }
    }
}

/// `None` if it would be too large.
fn table(hir: &Hir) -> Option<Engine> {
    let without_captures = thompson::Config::new().which_captures(WhichCaptures::None);
    let nfa = thompson::Compiler::new().configure(without_captures).build_from_hir(hir).ok()?;
    let config = dense::Config::new()
        .match_kind(MatchKind::All)
        .start_kind(StartKind::Anchored)
        .accelerate(false)
        .dfa_size_limit(Some(TABLE_BYTES))
        .determinize_size_limit(Some(TABLE_BYTES));
    let table = dense::Builder::new().configure(config).build_from_nfa(&nfa).ok()?;
    let start = table.start_state(&start::Config::new().anchored(Anchored::Yes)).ok()?;
    Some(Engine::Table(Box::new(table), start))
}

fn lazy(hir: Hir) -> Engine {
    let whole = Hir::concat(vec![Hir::look(Look::Start), hir, Hir::look(Look::End)]);
    let config = meta::Config::new().nfa_size_limit(None).dfa(false).onepass(false);
    let regex = meta::Builder::new().configure(config).build_from_hir(&whole);
    Engine::Lazy(regex.expect("only a size limit can fail it, and the parser has applied ours"))
}
