//! Markdown's own code: fenced, indented and within a sentence.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use super::marks;
use super::marks::Marking;
use super::scan::{Passage, Wrapping};
use crate::model::diagnostic::Span;

#[derive(Default)]
pub struct Code {
    pub fences: Vec<Passage>,
    pub indented: Vec<Passage>,
    pub inline: Vec<Range<usize>>,
}

pub fn code(text: &str) -> Code {
    // Lessons' own renderers see a fence straight after a tag, where CommonMark does not, so the
    // parser is shown no tags. It would also take a closing fence with a tab after it for code.
    let shown = text.replace('<', "x").replace("```\t", "``` ");
    let mut code = Code::default();
    let mut open: Option<(CodeBlockKind<'_>, Vec<Range<usize>>)> = None;
    for (event, whole) in Parser::new(&shown).into_offset_iter() {
        match event {
            Event::Code(_) if !text[whole.clone()].contains('\n') => code.inline.push(whole),
            Event::Start(Tag::CodeBlock(kind)) => open = Some((kind, Vec::new())),
            Event::Text(_) => {
                if let Some((_, parts)) = &mut open {
                    parts.push(whole);
                }
            }
            Event::End(TagEnd::CodeBlock) => {
                let Some((kind, parts)) = open.take() else {
                    continue;
                };
                let passage = Passage {
                    whole,
                    parts,
                    marking: Marking::None,
                    wrapping: Wrapping::Fence,
                };
                match kind {
                    CodeBlockKind::Fenced(info) => code.fences.push(Passage {
                        marking: marks::of_fence(&info),
                        ..passage
                    }),
                    CodeBlockKind::Indented => code.indented.push(passage),
                }
            }
            _ => {}
        }
    }
    code
}

/// The fence that opens at `start`, as a reader of the source sees it. Lessons indent fences, their
/// closing lines and their code more freely than CommonMark allows, and it would then take a
/// closing line for an opening one.
pub fn fence_by_lines(text: &str, start: usize) -> Option<Passage> {
    /// A longer fence is left to CommonMark, since each length that is never closed costs a pass
    /// over the page.
    const MOST_SIGNS: usize = 6;
    let rest = &text[start..];
    let sign = rest
        .chars()
        .next()
        .filter(|sign| ['`', '~'].contains(sign) && !text[..start].ends_with(*sign))?;
    let after_signs = rest.trim_start_matches(sign);
    let signs = &rest[..rest.len() - after_signs.len()];
    let (info, code) = after_signs.split_at(after_signs.find(['\n', sign])?);
    let code = code
        .strip_prefix('\n')
        .filter(|_| (3..=MOST_SIGNS).contains(&signs.len()))?;
    let marking = marks::of_fence(info);
    let before = text[..start].trim_end_matches([' ', '\t', '>']);
    let is_first_on_line = before.is_empty() || before.ends_with('\n');
    // Tildes also rule off a heading.
    if marking < Marking::Scratch && (sign == '~' || !is_first_on_line) {
        return None;
    }
    let margin = if is_first_on_line {
        &text[before.len()..start]
    } else {
        ""
    };
    let mut parts = Vec::new();
    for line in code.split_inclusive('\n') {
        let line = line
            .strip_prefix(margin)
            .or_else(|| line.strip_prefix(margin.trim_end()))
            .unwrap_or(line);
        let range = Span::of_slice(text, line).range();
        let Some((last_code, after)) = line.split_once(signs) else {
            parts.push(range);
            continue;
        };
        let opens_another = marks::of_fence(after.trim_end()) >= Marking::Scratch;
        if opens_another && marking < Marking::Scratch {
            return None;
        }
        parts.push(range.start..range.start + last_code.len());
        let end = range.start + last_code.len() + if opens_another { 0 } else { signs.len() };
        return Some(Passage {
            whole: start..end,
            parts,
            marking,
            wrapping: Wrapping::Fence,
        });
    }
    None
}
