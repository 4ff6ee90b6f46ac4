#![no_main]

libfuzzer_sys::fuzz_target!(|schema: &[u8]| dtdsim_fuzz::use_schema("schema.rng", schema));
