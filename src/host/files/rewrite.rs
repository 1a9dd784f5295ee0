//! Saves a rewritten text as its file was saved, so that only the rewritten words change.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::model::diagnostic::{Decoding, Span};
use crate::text::Formatted;

/// The new text with the old file's encoding and byte order mark, and each line with its old end
/// and its old accents.
pub fn saved_alike(old: &[u8], new: &Formatted) -> Vec<u8> {
    let (encoding, mark_length) = Encoding::for_bom(old).unwrap_or((UTF_8, 0));
    let (mark, content) = old.split_at(mark_length);
    let (old_text, _) = encoding.decode_without_bom_handling(content);
    let old_lines = lines_with_ends(&old_text);
    let usual_end = if old_lines.len() > 1 {
        old_lines[0].1
    } else {
        "\n"
    };

    let mut text = String::new();
    for (line, origin) in new.text.split_inclusive('\n').zip(&new.origins) {
        let (old_line, old_end) = old_lines[*origin];
        text += &with_old_accents(line.trim_end_matches('\n'), old_line);
        if line.ends_with('\n') {
            text += if old_end.is_empty() {
                usual_end
            } else {
                old_end
            };
        }
    }

    let mut bytes = mark.to_vec();
    if encoding == UTF_16LE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        bytes.extend(text.bytes());
    }
    bytes
}

/// The last line has no end, and may be empty.
fn lines_with_ends(mut text: &str) -> Vec<(&str, &str)> {
    let mut lines = Vec::new();
    while let Some(at) = text.find(['\r', '\n']) {
        let next = if text[at..].starts_with("\r\n") {
            at + 2
        } else {
            at + 1
        };
        lines.push((&text[..at], &text[at..next]));
        text = &text[next..];
    }
    lines.push((text, ""));
    lines
}

/// Reading composes accents. This undoes that for a line that is otherwise the same, or else for
/// its comment.
fn with_old_accents(line: &str, old_line: &str) -> String {
    // A text such as a web address may hold `//` before the comment does.
    const MOST_TRIES: usize = 8;
    if old_line.is_ascii() {
        return line.to_owned();
    }
    let composed = Decoding::composed(old_line);
    let comments = composed.text.match_indices("//").map(|(at, _)| at);
    for start in std::iter::once(0).chain(comments.take(MOST_TRIES)) {
        if let Some(before) = line.strip_suffix(&composed.text[start..]) {
            let old_part = composed.map.old_span(Span::new(start, composed.text.len()));
            return format!("{before}{}", &old_line[old_part.range()]);
        }
    }
    line.to_owned()
}
