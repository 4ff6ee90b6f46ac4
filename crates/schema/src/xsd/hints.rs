//! The schema documents that a start tag names in `xsi:` attributes (part 1, section 4.3.2).

use std::io::Read;

use dtdsim_core::Result;
use dtdsim_core::syntax::words;
use dtdsim_datatypes::trim;
use dtdsim_files::{Decoded, Resolver, Resource};
use dtdsim_xml::dtd::{DtdLibrary, DtdPolicy};
use dtdsim_xml::{Element, Handler, Parser};
use memchr::memmem::Finder;
use rustc_hash::FxHashSet;

use super::names::XSI;

/// What the names of both attributes end in.
const MARK: &str = "chemaLocation";
/// How many bytes are searched at a time.
const WINDOW: usize = 1 << 16;

/// Where the schema for a namespace is said to be.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hint {
    pub namespace: String,
    pub address: String,
}

impl Hint {
    /// Those of `element`, in written order.
    pub fn all_of(element: &Element) -> Vec<Self> {
        let hint =
            |namespace: &str, address: &str| Self { namespace: namespace.into(), address: address.into() };
        let mut hints = Vec::new();
        for attribute in element.attributes().filter(|attribute| attribute.name.namespace.as_str() == XSI) {
            match attribute.name.local.as_str() {
                "noNamespaceSchemaLocation" => hints.push(hint("", trim(&attribute.value))),
                "schemaLocation" => {
                    let words: Vec<_> = words(&attribute.value).collect();
                    hints.extend(words.chunks(2).map(|pair| match *pair {
                        [namespace, address] => hint(namespace, address),
                        // People often give the address alone.
                        _ => hint(element.name.namespace.as_str(), pair[0]),
                    }));
                }
                _ => {}
            }
        }
        hints
    }
}

/// The hints of all a document's elements. It is read once more for them, if its text shows that any but
/// `root` may have some. A fault in it is left for the reading proper to find.
pub fn throughout(resolver: &Resolver, document: &Resource, root: &Element) -> Vec<Hint> {
    let on_root = root.specifications().filter(|written| written.name.local.as_str().ends_with(MARK)).count();
    let mut gatherer = Gatherer::default();
    if count_marks(resolver, document).is_ok_and(|marks| marks > on_root) {
        let dtds = DtdLibrary::new(DtdPolicy::IfUsable { fallback: None });
        _ = Parser::new(resolver, &dtds).parse(document, &mut gatherer);
    }
    gatherer.hints
}

fn count_marks(resolver: &Resolver, document: &Resource) -> Result<usize> {
    let (mut text, finder) = (Decoded::new(resolver.open_document(document)?)?, Finder::new(MARK));
    let (mut window, mut count) = (Vec::with_capacity(WINDOW + MARK.len()), 0);
    while text.by_ref().take(WINDOW as u64).read_to_end(&mut window)? > 0 {
        count += finder.find_iter(&window).count();
        window.drain(..window.len().saturating_sub(MARK.len() - 1));
    }
    Ok(count)
}

/// Keeps the first hint for each namespace.
#[derive(Default)]
struct Gatherer {
    hints: Vec<Hint>,
    namespaces: FxHashSet<String>,
}

impl Handler for Gatherer {
    fn start(&mut self, element: &Element) -> Result<()> {
        let hints = Hint::all_of(element).into_iter();
        self.hints.extend(hints.filter(|hint| self.namespaces.insert(hint.namespace.clone())));
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        Ok(())
    }
}
