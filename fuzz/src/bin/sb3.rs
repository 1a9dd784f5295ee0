//! An input that starts like an archive is taken as it is. Few mutations get past its checksums,
//! though, so any other is `project.json`, then a zero byte, then the content of every picture and
//! sound that the JSON names.
#![no_main]

use std::collections::BTreeSet;
use std::io::{Cursor, Write};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if input.starts_with(b"PK") {
        return greenflag_fuzz::try_file("a.sb3", input);
    }
    let mut parts = input.splitn(2, |byte| *byte == 0);
    let (json, asset) = (
        parts.next().unwrap_or_default(),
        parts.next().unwrap_or_default(),
    );
    let text = String::from_utf8_lossy(json);
    let names: BTreeSet<_> = text
        .split("\"md5ext\":\"")
        .skip(1)
        .filter_map(|rest| rest.split('"').next())
        .collect();
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in [("project.json", json)]
        .into_iter()
        .chain(names.into_iter().map(|name| (name, asset)))
    {
        if archive.start_file(name, stored).is_ok() {
            archive.write_all(bytes).unwrap();
        }
    }
    greenflag_fuzz::try_file("a.sb3", archive.finish().unwrap().get_ref());
});
