//! Turns a file's bytes into text, however it was saved.

use std::path::Path;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::FileError;
use crate::model::limits;

/// UTF-8, or UTF-16 with its mark, with `\n` for line ends and accents composed.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<String, FileError> {
    let text = decode_as_saved(path, bytes)?;
    Ok(if is_nfc(&text) {
        text
    } else {
        text.nfc().collect()
    })
}

/// As [`decode`], with each character at the line and column where an editor shows it.
pub fn decode_as_saved(path: &Path, bytes: &[u8]) -> Result<String, FileError> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed || text.contains('\0') {
        let line = text
            .split(['\u{fffd}', '\0'])
            .next()
            .unwrap_or_default()
            .matches('\n')
            .count()
            + 1;
        return Err(FileError::reading(
            path,
            format!("line {line} is not valid text; save the file as UTF-8"),
        ));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if let Some(why) = overlong_line(&text) {
        return Err(FileError::reading(path, why));
    }
    Ok(text)
}

/// Says which line is past the limit, if one is.
pub fn overlong_line(text: &str) -> Option<String> {
    let at = Some(text)
        .filter(|text| text.len() > limits::LINE_BYTES)?
        .split('\n')
        .position(|line| line.len() > limits::LINE_BYTES)?;
    Some(format!(
        "line {} is longer than {} MB, which is the limit",
        at + 1,
        limits::LINE_BYTES >> 20
    ))
}
