#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| greenflag_fuzz::try_file("a.sb-text", bytes));
