#![no_main]

libfuzzer_sys::fuzz_target!(|dtd: &[u8]| {
    dtdsim_fuzz::write("a.dtd", dtd);
    dtdsim_fuzz::read(Default::default(), b"<!DOCTYPE doc SYSTEM 'a.dtd'><doc><a a=''/><b/><a/>&e;</doc>");
});
