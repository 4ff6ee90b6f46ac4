//! Pruning an XML Schema, by cutting declarations out of its files.
//!
//! Counts, derivations, keys and facets have no place in the model of a schema. Cutting keeps them as they are.

mod needs;

use std::ops::Range;
use std::path::Path;

use dtdsim_core::{Error, Result};
use dtdsim_files::{Resolver, Resource};
use dtdsim_schema::find_xsd_part;
use dtdsim_schema::relaxng::XSD_NAMESPACE;
use roxmltree::{Document, Node, ParsingOptions};

use self::needs::Needs;
use crate::SchemaText;
use crate::evidence::Evidence;
use crate::write::{Taken, address, comment};

/// One file of the schema.
struct Part {
    file: Resource,
    text: String,
    /// For each of its links, the number of the part that it leads to.
    targets: Vec<Option<usize>>,
}

/// The main file, which is called `name`, and then the others, whose names start with `stem`.
pub fn prune_xsd(
    resolver: &Resolver,
    path: &Path,
    evidence: &Evidence,
    heading: &str,
    name: &str,
    stem: &str,
) -> Result<Vec<SchemaText>> {
    let parts = read_parts(resolver, resolver.named(path))?;
    let documents = parts.iter().map(|part| parse(&part.text, &part.file)).collect::<Result<Vec<_>>>()?;
    let needs = Needs::of(&documents, evidence);

    let mut is_kept = Vec::from_iter(documents.iter().map(|document| needs.keeps_any_of(document)));
    is_kept[0] = true;
    // A file that keeps nothing may still be the way to one that does.
    while let Some(way) =
        (0..parts.len()).find(|&at| !is_kept[at] && parts[at].targets.iter().flatten().any(|&to| is_kept[to]))
    {
        is_kept[way] = true;
    }
    let mut taken = Taken::of([]);
    let other_name = |part: &Part| {
        let own = part.file.path().file_stem().unwrap_or_default().to_string_lossy();
        taken.fresh(&format!("{stem}-{own}")) + ".xsd"
    };
    let names = Vec::from_iter([name.into()].into_iter().chain(parts[1..].iter().map(other_name)));

    let file = |number: usize| {
        let (document, mut edits) = (&documents[number], needs.edits(&documents[number]));
        for (link, &target) in links(document).zip(&parts[number].targets) {
            match target {
                Some(target) if is_kept[target] => edits.push(relinked(link, &names[target])),
                Some(_) => edits.push((with_indent(link), String::new())),
                None => {}
            }
        }
        let text = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}{}",
            comment(heading),
            edited(document, edits)
        );
        SchemaText { name: names[number].clone(), text }
    };
    Ok((0..parts.len()).filter(|&number| is_kept[number]).map(file).collect())
}

fn read_parts(resolver: &Resolver, main: Resource) -> Result<Vec<Part>> {
    let (mut files, mut parts) = (vec![(main.identity(), main)], Vec::new());
    while let Some((_, file)) = files.get(parts.len()).cloned() {
        let text = resolver.read_text(&file)?;
        let follow = |link: Node| {
            // The schema has loaded, so a link that leads nowhere is one that it can do without.
            let found =
                find_xsd_part(resolver, link.attribute("schemaLocation"), link.attribute("namespace"), &file)
                    .ok()??;
            let identity = found.identity();
            files.iter().position(|(known, _)| *known == identity).or_else(|| {
                files.push((identity, found));
                Some(files.len() - 1)
            })
        };
        let targets = links(&parse(&text, &file)?).map(follow).collect();
        parts.push(Part { file, text, targets });
    }
    Ok(parts)
}

fn parse<'t>(text: &'t str, file: &Resource) -> Result<Document<'t>> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text, options)
        .map_err(|error| Error::malformed(error.to_string()).in_file(file.path()))
}

/// What XML Schema calls `node`, or nothing if it is not one of its elements.
fn kind<'d>(node: Node<'d, '_>) -> &'d str {
    if node.tag_name().namespace() == Some(XSD_NAMESPACE) { node.tag_name().name() } else { "" }
}

fn links<'d, 't>(document: &'d Document<'t>) -> impl Iterator<Item = Node<'d, 't>> {
    document
        .root_element()
        .children()
        .filter(|&child| ["import", "include", "redefine"].contains(&kind(child)))
}

/// Some bytes of a file, and what takes their place.
type Edit = (Range<usize>, String);

fn relinked(link: Node, name: &str) -> Edit {
    let address = format!("schemaLocation=\"{}\"", address(name));
    match link.attribute_node("schemaLocation") {
        Some(attribute) => (attribute.range(), address),
        None => {
            let end = link.attributes().next_back().map_or(link.range().start, |last| last.range().end);
            (end..end, format!(" {address}"))
        }
    }
}

/// The bytes of `node` and of the white space before it.
fn with_indent(node: Node) -> Range<usize> {
    let Range { start, end } = node.range();
    node.document().input_text()[..start].trim_ascii_end().len()..end
}

/// The text of `document` after its XML declaration, which may name another encoding.
fn edited(document: &Document, mut edits: Vec<Edit>) -> String {
    let source = document.input_text();
    let declaration = source.find("?>").filter(|_| source.starts_with("<?xml ")).map(|at| at + "?>".len());
    let (mut text, mut done) =
        (String::from(if declaration.is_some() { "" } else { "\n" }), declaration.unwrap_or(0));
    edits.sort_by_key(|(range, _)| range.start);
    for (range, replacement) in edits {
        // One cut may lie inside another.
        if range.start >= done {
            text.extend([&source[done..range.start], &replacement]);
            done = range.end;
        }
    }
    text + &source[done..]
}
