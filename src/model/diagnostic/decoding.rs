//! Decodes a text in such a way that a place in the result leads back to the old text.
//!
//! A file is not read quite as it is saved: its accents are composed, and a page's escapes are
//! undone. A decoder says of each stretch whether it keeps or replaces it, and only the
//! replacements are remembered:
//!
//! ```text
//! old   if &lt;<b>x</b> = 1&gt;
//! new   if <x = 1>                 `&lt;` is `<`, `<b>` and `</b>` are nothing, `&gt;` is `>`
//! ```
//!
//! No decoder adds or drops a line end, so a line has the same number in both texts.

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc, is_nfc_quick};

use super::{Fix, Span};

/// Spells a text so that decoding gives it back.
pub type Escape = fn(&str) -> String;

/// A decoded text, with the way back from it.
#[derive(Clone, Debug, Default)]
pub struct Decoding {
    pub text: String,
    pub map: OffsetMap,
}

/// Leads from places in a decoded text to places in the old one.
#[derive(Clone, Debug, Default)]
pub struct OffsetMap {
    /// In the order of the text.
    changes: Vec<Change>,
    /// The stretches of the decoded text in which new words would need escapes, in order.
    escaped: Vec<(Span, Escape)>,
}

#[derive(Clone, Copy, Debug)]
struct Change {
    old: Span,
    new: Span,
}

impl Decoding {
    /// Composes accents, which macOS and some editors save apart from their letters.
    pub fn composed(old: &str) -> Decoding {
        let mut decoding = Decoding::default();
        for line in old.split_inclusive('\n') {
            if is_nfc(line) {
                decoding.keep(line);
                continue;
            }
            let boundaries = line.match_indices(starts_a_cluster).map(|(at, _)| at);
            let mut start = 0;
            for end in boundaries.chain([line.len()]) {
                let cluster = &line[start..end];
                decoding.replace(cluster, &cluster.nfc().collect::<String>());
                start = end;
            }
        }
        decoding
    }

    /// Takes the next stretch of the old text as it is.
    pub fn keep(&mut self, old: &str) {
        self.text.push_str(old);
    }

    /// Takes the next stretch of the old text as `new`.
    pub fn replace(&mut self, old: &str, new: &str) {
        if old != new {
            let new_start = self.text.len();
            let old_start = shifted(new_start as u32, self.map.changes.last()) as usize;
            self.map.changes.push(Change {
                old: Span::new(old_start, old_start + old.len()),
                new: Span::new(new_start, new_start + new.len()),
            });
        }
        self.text.push_str(new);
    }

    /// Notes that all the text from `start` on was written with these escapes.
    pub fn mark_escaped(&mut self, start: usize, escape: Escape) {
        let span = Span::new(start, self.text.len());
        self.map.escaped.push((span, escape));
    }
}

/// Whether composing never joins this character to the one before it.
fn starts_a_cluster(letter: char) -> bool {
    canonical_combining_class(letter) == 0
        && is_nfc_quick(std::iter::once(letter)) == IsNormalized::Yes
}

/// The old offset of a place that has only kept text between itself and the `last` change.
fn shifted(offset: u32, last: Option<&Change>) -> u32 {
    match last {
        Some(change) => change.old.end + (offset - change.new.end),
        None => offset,
    }
}

impl OffsetMap {
    /// What a span was decoded from. What was dropped just before or after it is left out.
    pub fn old_span(&self, span: Span) -> Span {
        let before_start = self.changes.partition_point(|it| it.new.end <= span.start);
        let start = match self.changes.get(before_start) {
            Some(change) if change.new.start < span.start => change.old.start,
            _ => shifted(span.start, self.changes[..before_start].last()),
        };
        let before_end = self.changes.partition_point(|it| it.new.start < span.end);
        let end = match self.changes[..before_end].last() {
            Some(change) if change.new.end > span.end => change.old.end,
            last => shifted(span.end, last),
        };
        Span {
            start,
            end: end.max(start),
        }
    }

    /// The edit of the `old` text that does what `fix` does to the decoded one.
    pub fn old_fix(&self, fix: &Fix, old: &str) -> Fix {
        let span = self.old_span(fix.span);
        let stretch = self
            .escaped
            .partition_point(|(it, _)| it.start <= fix.span.start);
        let mut replacement = match self.escaped[..stretch].last() {
            Some((escaped, escape)) if fix.span.end <= escaped.end => escape(&fix.replacement),
            _ => fix.replacement.clone(),
        };
        // Tags among the replaced words stay, since their partners may stand outside them.
        let first = self.changes.partition_point(|it| it.old.start < span.start);
        for change in &self.changes[first..] {
            if change.old.end > span.end {
                break;
            }
            if change.new.range().is_empty() {
                replacement += &old[change.old.range()];
            }
        }
        Fix { span, replacement }
    }
}
