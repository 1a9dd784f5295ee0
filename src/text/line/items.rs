//! A line of scratchblocks as words, numbers, signs and bracketed groups.

use pest::Parser;
use pest_derive::Parser;

use super::DiffMark;
use super::angles;
use crate::model::blocks::{Category, Opcode};
use crate::model::diagnostic::{Diagnostic, Span};
use crate::model::limits;
use crate::text::size;

#[derive(Parser)]
#[grammar = "../grammar/scratchblocks.pest"]
struct Grammar;

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: Kind,
    pub span: Span,
    /// Whether white space comes before it.
    pub spaced: bool,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Word,
    Number,
    /// An operator's sign. `<` and `>` start out as signs, until they are paired.
    Sign(Opcode),
    /// An operator that Scratch lacks, as `!=`.
    ForeignSign,
    Brace,
    Overrides(Overrides),
    /// With the span between the brackets.
    Square(Span),
    /// With the span between the quotes. Only [`read_typed`] gives one.
    Quoted(Span),
    Round(Group),
    Angle(Group),
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub items: Vec<Item>,
    pub overrides: Overrides,
}

/// What follows `::`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overrides {
    pub category: Option<Category>,
    /// `custom-arg`.
    pub parameter: bool,
    /// The stage's variable is meant, not the sprite's own of that name.
    pub stage: bool,
    pub grey: bool,
    /// `:: +` or `:: -`.
    pub mark: DiffMark,
    /// A block from an `.sb3` that Scratch itself does not know.
    pub unknown: bool,
}

impl Item {
    pub fn is_operand(&self) -> bool {
        self.is_bracketed() || matches!(self.kind, Kind::Number)
    }

    pub fn is_bracketed(&self) -> bool {
        matches!(self.kind, Kind::Square(_) | Kind::Round(_) | Kind::Angle(_))
    }

    pub fn text<'a>(&self, source: &'a str) -> &'a str {
        &source[self.span.range()]
    }
}

pub fn span_of(items: &[Item]) -> Span {
    items
        .first()
        .zip(items.last())
        .map_or(Span::default(), |(first, last)| first.span.to(last.span))
}

pub fn text_of<'a>(items: &[Item], source: &'a str) -> &'a str {
    &source[span_of(items).range()]
}

impl Group {
    pub fn new(mut items: Vec<Item>) -> Group {
        let overrides = items.pop_if(|last| matches!(last.kind, Kind::Overrides(_)));
        let overrides = if let Some(Item {
            kind: Kind::Overrides(overrides),
            ..
        }) = overrides
        {
            overrides
        } else {
            Overrides::default()
        };
        Group { items, overrides }
    }

    /// Whether it holds no brackets, and so can be a name.
    pub fn is_flat(&self) -> bool {
        !self.items.iter().any(Item::is_bracketed)
    }
}

/// A line up to its first comment.
pub struct Stretch {
    pub items: Vec<Item>,
    /// What follows the `//`, to the end of the line.
    pub comment: Option<Span>,
}

/// Reads the part of a line at `span`. Brackets left open close at its end.
pub fn read(source: &str, span: Span) -> Result<Stretch, Diagnostic> {
    if is_crowded(&source[span.range()]) {
        return Err(size::crowded_line(span));
    }
    read_as(Rule::line, source, span)
}

/// The same for a line that is typed without its brackets: quotes hold text, and no `<` is paired
/// with a `>`.
pub fn read_typed(source: &str, span: Span) -> Option<Vec<Item>> {
    read_as(Rule::typed_line, source, span)
        .ok()
        .map(|stretch| stretch.items)
}

fn read_as(rule: Rule, source: &str, span: Span) -> Result<Stretch, Diagnostic> {
    let offset = span.start as usize;
    let place = |found: pest::Span<'_>| Span::new(offset + found.start(), offset + found.end());
    let mut parsed = Grammar::parse(rule, &source[span.range()])
        .map_err(|_| Diagnostic::error(span, "this line cannot be read"))?;
    let mut levels = Levels {
        source,
        outer: Vec::new(),
        items: Vec::new(),
    };
    let mut comment = None;
    let mut end = span.start;
    for token in parsed.next().into_iter().flat_map(|line| line.into_inner()) {
        let at = place(token.as_span());
        let item = |kind| Item {
            kind,
            span: at,
            spaced: at.start > end,
        };
        let kind = match token.as_rule() {
            Rule::comment => {
                comment = Some(Span {
                    start: at.end,
                    end: span.end,
                });
                break;
            }
            Rule::EOI => break,
            Rule::round_open => {
                levels.open(item(Kind::Word))?;
                end = at.end;
                continue;
            }
            Rule::round_close if !levels.outer.is_empty() => {
                levels.close(at.end)?;
                end = at.end;
                continue;
            }
            // Outside round brackets a comma may as well part two numbers.
            Rule::number if levels.outer.is_empty() && token.as_str().contains(',') => Kind::Word,
            Rule::number => Kind::Number,
            Rule::square => Kind::Square(
                token
                    .into_inner()
                    .next()
                    .map_or(at, |inner| place(inner.as_span())),
            ),
            Rule::quoted => Kind::Quoted(
                token
                    .into_inner()
                    .next()
                    .map_or(at, |inner| place(inner.as_span())),
            ),
            Rule::overrides => {
                Kind::Overrides(overrides(token.into_inner().map(|word| word.as_str())))
            }
            Rule::foreign_sign => Kind::ForeignSign,
            Rule::brace => Kind::Brace,
            Rule::less => Kind::Sign(Opcode::Less),
            Rule::greater => Kind::Sign(Opcode::Greater),
            Rule::plus => Kind::Sign(Opcode::Add),
            Rule::dash => Kind::Sign(Opcode::Subtract),
            Rule::times => Kind::Sign(Opcode::Multiply),
            Rule::divided => Kind::Sign(Opcode::Divide),
            Rule::equals => Kind::Sign(Opcode::Equals),
            _ => Kind::Word,
        };
        levels.items.push(item(kind));
        end = at.end;
    }
    while !levels.outer.is_empty() {
        levels.close(end)?;
    }
    let items = if rule == Rule::line {
        angles::pair(levels.items, source)?
    } else {
        levels.items
    };
    if is_deeper(&items, limits::NESTING) {
        return Err(too_deep(span));
    }
    Ok(Stretch { items, comment })
}

/// Whether a line has more tokens before its comment than the limit allows.
fn is_crowded(mut line: &str) -> bool {
    if line.len() <= limits::LINE_WORDS {
        return false;
    }
    for _ in 0..=limits::LINE_WORDS {
        let token = Grammar::parse(Rule::next_token, line)
            .ok()
            .and_then(|mut next| next.next()?.into_inner().next());
        match token {
            Some(token) if !matches!(token.as_rule(), Rule::comment | Rule::EOI) => {
                line = &line[token.as_span().end()..]
            }
            _ => return false,
        }
    }
    true
}

/// How many items there are, with those in brackets.
pub fn count(items: &[Item]) -> usize {
    let inside = |item: &Item| match &item.kind {
        Kind::Round(group) | Kind::Angle(group) => count(&group.items),
        _ => 0,
    };
    items.len() + items.iter().map(inside).sum::<usize>()
}

/// The round brackets that are open.
struct Levels<'a> {
    source: &'a str,
    /// For each, the bracket and the items before it.
    outer: Vec<(Item, Vec<Item>)>,
    items: Vec<Item>,
}

impl Levels<'_> {
    fn open(&mut self, bracket: Item) -> Result<(), Diagnostic> {
        if self.outer.len() >= limits::NESTING {
            return Err(too_deep(bracket.span));
        }
        self.outer.push((bracket, std::mem::take(&mut self.items)));
        Ok(())
    }

    fn close(&mut self, end: u32) -> Result<(), Diagnostic> {
        if let Some((bracket, before)) = self.outer.pop() {
            let inside = angles::pair(std::mem::replace(&mut self.items, before), self.source)?;
            self.items.push(Item {
                kind: Kind::Round(Group::new(inside)),
                span: Span {
                    end,
                    ..bracket.span
                },
                ..bracket
            });
        }
        Ok(())
    }
}

fn is_deeper(items: &[Item], allowed: usize) -> bool {
    items.iter().any(|item| match &item.kind {
        Kind::Round(group) | Kind::Angle(group) => {
            allowed == 0 || is_deeper(&group.items, allowed - 1)
        }
        _ => false,
    })
}

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(
        span,
        format!(
            "blocks are nested more than {} deep, which is the limit",
            limits::NESTING
        ),
    )
}

fn overrides<'a>(words: impl Iterator<Item = &'a str>) -> Overrides {
    let mut overrides = Overrides::default();
    for word in words {
        match word.to_lowercase().as_str() {
            "custom-arg" => overrides.parameter = true,
            "stage" => overrides.stage = true,
            "grey" | "gray" => overrides.grey = true,
            "+" => overrides.mark = DiffMark::Added,
            "-" => overrides.mark = DiffMark::Removed,
            "unknown" => overrides.unknown = true,
            "variable" => overrides.category = Some(Category::Variables),
            "lists" => overrides.category = Some(Category::Lists),
            word => overrides.category = Category::from_word(word).or(overrides.category),
        }
    }
    overrides
}
