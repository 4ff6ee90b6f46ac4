#![no_main]

libfuzzer_sys::fuzz_target!(|document: &[u8]| dtdsim_fuzz::read(Default::default(), document));
