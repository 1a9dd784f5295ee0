//! The `::` marks that an author has written. Blocks do not hold them, and most change how
//! scratchblocks draws a block.

use std::collections::BTreeMap;

use crate::model::diagnostic::Span;
use crate::model::project::Block;
use crate::text::line::items;
use crate::text::line::items::{Item, Kind};

/// The printer writes these itself wherever they are needed, and they change no drawing of a field
/// or a parameter.
const NAMING_WORDS: [&str; 5] = ["stage", "custom-arg", "custom", "variables", "list"];

#[derive(Default)]
pub struct Marks<'a> {
    source: &'a str,
    /// The words after each `::` in brackets, by the span of the brackets.
    in_brackets: BTreeMap<Span, &'a str>,
    /// The words after each other `::`, by the end of what stands before it.
    after_statements: BTreeMap<u32, &'a str>,
}

impl<'a> Marks<'a> {
    pub fn of(source: &'a str, statements: impl Iterator<Item = Span>) -> Marks<'a> {
        let mut marks = Marks {
            source,
            ..Marks::default()
        };
        for span in statements {
            let after = source[span.end as usize..].trim_start_matches([' ', '\t', '\u{a0}']);
            if let Some(rest) = after.strip_prefix("::") {
                let start = Span::of_slice(source, rest).range().start - "::".len();
                marks.note_statement(span, start);
            }
            if source[span.range()].contains("::")
                && let Ok(stretch) = items::read(source, span)
            {
                marks.note_brackets(&stretch.items);
            }
        }
        marks
    }

    fn note_statement(&mut self, statement: Span, mark_start: usize) {
        // The line may go on with thousands of other blocks, and a mark is a few words.
        let rest = self.source[mark_start..]
            .chars()
            .take(200)
            .take_while(|letter| *letter != '\n');
        let end = mark_start + rest.map(char::len_utf8).sum::<usize>();
        if let Ok(stretch) = items::read(self.source, Span::new(mark_start, end))
            && let Some(mark) = stretch.items.first()
        {
            self.after_statements
                .insert(statement.end, &mark.text(self.source)["::".len()..]);
        }
    }

    fn note_brackets(&mut self, items: &[Item]) {
        for item in items {
            let (Kind::Round(group) | Kind::Angle(group)) = &item.kind else {
                continue;
            };
            let content_end = group
                .items
                .last()
                .map_or(item.span.start, |last| last.span.end);
            if let Some((_, words)) =
                self.source[content_end as usize..item.span.end as usize].split_once("::")
            {
                let words = words
                    .trim_end_matches("&gt;")
                    .trim_end_matches([')', '）', '>', '＞']);
                self.in_brackets.insert(item.span, words);
            }
            crate::model::stack::deeper(|| self.note_brackets(&group.items));
        }
    }

    pub fn of_block(&self, block: &Block) -> Vec<&'a str> {
        if !block.opcode.shape().reports() {
            return self.of_statement(block.span);
        }
        self.in_brackets
            .get(&block.span)
            .map_or(Vec::new(), |words| words.split_whitespace().collect())
    }

    /// Without `+` and `-`, whose standard place is before the line.
    pub fn of_statement(&self, statement: Span) -> Vec<&'a str> {
        let words = self
            .after_statements
            .get(&statement.end)
            .copied()
            .unwrap_or_default();
        words
            .split_whitespace()
            .filter(|word| !matches!(*word, "+" | "-"))
            .collect()
    }

    /// The marks in the brackets of a block's line, each with the span of its brackets.
    pub fn inside(&self, block: &Block) -> impl Iterator<Item = (&Span, &&'a str)> {
        let first = Span {
            end: block.span.start,
            ..block.span
        };
        let last = Span {
            start: block.span.end,
            ..block.span
        };
        self.in_brackets.range(first..last)
    }

    /// Whether each mark of a line's block belongs to a block. One on a number, say, has no place
    /// in a printed line.
    pub fn all_have_a_block(&self, block: &Block) -> bool {
        let is_naming = |word: &str| NAMING_WORDS.contains(&word);
        if block.opcode.shape().reports()
            && !self.of_statement(block.span).into_iter().all(is_naming)
        {
            return false;
        }
        let mut inside = self.inside(block).peekable();
        if inside.peek().is_none() {
            return true;
        }
        let mut reporters = rustc_hash::FxHashSet::default();
        block.first_line().visit(&mut |inner| {
            if inner.opcode.shape().reports() {
                reporters.insert(inner.span);
            }
        });
        inside.all(|(span, words)| {
            reporters.contains(span) || words.split_whitespace().all(is_naming)
        })
    }
}
