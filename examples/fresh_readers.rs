//! Reads so many distinct texts and names from memory, a thousand with each reader, as a server might.
//!
//! `benches/suites/library.py` runs it to show that memory stays flat.

use dtdsim::{Reader, Resolver, Schema, Strays, TextLabel, View};

const IN_A_DOCUMENT: usize = 1000;

fn main() -> dtdsim::Result<()> {
    let texts = std::env::args().nth(1).and_then(|count| count.parse().ok()).unwrap_or(1_000_000);
    let mut nodes = 0;
    for first in (0..texts).step_by(IN_A_DOCUMENT) {
        let item = |number| format!("<item{number}>This is made-up text number {number}.</item{number}>");
        let items: String = (first..first + IN_A_DOCUMENT).map(item).collect();
        let view = View { text: Some(TextLabel::Content), ..View::default() };
        let reader = Reader::new(Resolver::default(), view, Schema::Own);
        let inputs = [reader.resolver.hold("list.xml", format!("<list>{items}</list>"))];
        let counts = dtdsim::count(&reader, &reader.collections(&inputs)?, Strays::default())?;
        assert_eq!(counts[0].nodes(), reader.trees(&inputs)?[0].tree.len() as u64);
        nodes += counts[0].nodes();
    }
    println!("{nodes} nodes");
    Ok(())
}
