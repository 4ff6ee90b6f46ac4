#![no_main]

libfuzzer_sys::fuzz_target!(|catalog: &[u8]| {
    dtdsim_fuzz::write("a.dtd", b"<!ELEMENT doc EMPTY>");
    let mut resolver = dtdsim::Resolver::default();
    if resolver.add_catalog(&dtdsim_fuzz::write("catalog.xml", catalog)).is_ok() {
        dtdsim_fuzz::read(
            resolver,
            b"<!DOCTYPE doc PUBLIC '-//A//DTD A//EN' 'http://example.org/a.dtd'><doc/>",
        );
    }
});
