#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    greenflag_fuzz::try_file(["a.md", "a.html", "a.txt"][bytes.len() % 3], bytes);
});
