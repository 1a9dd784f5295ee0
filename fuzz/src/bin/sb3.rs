//! The input is the archive's `project.json`, since no mutation of a whole archive gets past its checksums.
#![no_main]

use std::io::{Cursor, Write};

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    archive.start_file("project.json", stored).unwrap();
    archive.write_all(json).unwrap();
    greenflag_fuzz::try_file("a.sb3", archive.finish().unwrap().get_ref());
});
