#![no_main]

use dtdsim::{Audit, Reader, Resolver, Schema, SchemaDiagrams, View};

// The input is a schema, then a zero byte, then a document.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut parts = input.splitn(2, |&byte| byte == 0).map(Vec::from);
    let resolver = Resolver::default();
    let [schema, document] =
        ["a.xsd", "doc.xml"].map(|name| resolver.hold(name, parts.next().unwrap_or_default()));
    let Ok(loaded) = Schema::load(&resolver, &schema) else { return };
    let reader = Reader::new(resolver, View::default(), loaded);
    SchemaDiagrams::of(&reader, &schema, &[]).expect("it was loaded once");
    if let Ok(collections) = reader.collections(&[document]) {
        _ = Audit::default().run(&reader, &collections);
        _ = dtdsim::count(&reader, &collections, Default::default());
    }
});
