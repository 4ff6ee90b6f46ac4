//! What the fuzz targets share: they put their input in a file and read it as a user would.

use std::path::PathBuf;
use std::sync::LazyLock;

use dtdsim::Reader;
use dtdsim::Resolver;
use dtdsim::Schema;
use dtdsim::Strays;
use dtdsim::{TextLabel, View};

static FOLDER: LazyLock<tempfile::TempDir> =
    LazyLock::new(|| tempfile::tempdir().expect("a temporary folder"));

/// Writes a file in this process's own folder.
pub fn write(name: &str, content: &[u8]) -> PathBuf {
    let path = FOLDER.path().join(name);
    std::fs::write(&path, content).expect("the folder is writable");
    path
}

/// Counts `document` under a view that asks for text and attributes, and checks the counts against its tree.
pub fn read(resolver: Resolver, document: &[u8]) {
    let inputs = [write("doc.xml", document)];
    let view = View { text: Some(TextLabel::Leaf), attr: vec!["a".into()], ..View::default() };
    let reader = Reader::new(resolver, view, Schema::Own);
    let counts =
        reader.collections(&inputs).and_then(|all| dtdsim::count(&reader, &all, Strays { keep: true }));
    if let Ok(counts) = counts {
        let trees = reader.trees(&inputs).expect("it was read once");
        assert_eq!(counts[0].nodes(), trees.iter().map(|named| named.tree.len() as u64).sum::<u64>());
    }
}

/// Loads `schema` from a file called `name`. If it loads, draws it, and audits and counts a document under it.
pub fn use_schema(name: &str, schema: &[u8]) {
    const DOCUMENT: &[u8] = b"<doc a='1'><a a='x y'>text</a><b/> <a>1</a></doc>";
    let file = write(name, schema);
    let Ok(schema) = Schema::load(&Resolver::default(), &file) else { return };
    let reader = Reader::new(Resolver::default(), View::default(), schema);
    _ = dtdsim::SchemaDiagrams::of(&reader, &file, &[]);
    let collections = reader.collections(&[write("doc.xml", DOCUMENT)]).expect("the document is there");
    _ = dtdsim::Audit::default().run(&reader, &collections);
    _ = dtdsim::count(&reader, &collections, Strays { keep: true });
}
