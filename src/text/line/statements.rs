//! Splits a line into its blocks: usually one, but a script may have lost its line breaks.

use std::ops::Range;

use super::items;
use super::items::{Group, Item, Kind, Overrides, Stretch, span_of};
use super::matcher::{Match, Matcher, key_of};
use super::scope::Scope;
use super::{choice, definition, near};
use crate::model::blocks::spelling::Index;
use crate::model::blocks::spelling::Role;
use crate::model::blocks::{Category, Languages};
use crate::model::diagnostic::{Diagnostic, Span};
use crate::model::limits;
use crate::model::project::Custom;
use crate::text::size;

/// One block of a line, with its words matched and its slots not yet read.
#[derive(Clone)]
pub struct Statement {
    pub items: Vec<Item>,
    pub overrides: Overrides,
    pub reading: Reading,
    pub comment: Option<Span>,
}

#[derive(Clone)]
pub enum Reading {
    /// Spellings that fit, of which one is meant.
    Matches(Vec<Match>),
    /// With its key.
    Definition(String, Custom),
    /// A reporter on a line of its own.
    Loose,
    /// `...` for blocks that the lesson leaves out.
    Ellipsis,
    /// A closing `}`, or an `end` that says what it closes.
    End(Option<Wrapper>),
    Unknown,
}

/// A kind of block that wraps others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wrapper {
    If,
    Loop,
}

impl Statement {
    /// Reads an unknown statement as the translated block that it is near to, if there is one. The
    /// search is slow, so it is left until the sprite's own blocks have had their chance.
    pub fn take_near_match(&mut self, scope: Scope<'_>) {
        let is_marked = self.overrides.unknown || self.overrides.category == Some(Category::Custom);
        if matches!(self.reading, Reading::Unknown) && !is_marked {
            let items = without_last(&self.items, |item| matches!(item.kind, Kind::Brace));
            if let Some(found) = near::only_match(items, Role::Statement, scope) {
                self.items.truncate(found.end);
                self.reading = Reading::Matches(vec![found]);
            }
        }
    }

    fn is_out_of_place(&self, scope: Scope<'_>) -> bool {
        matches!(&self.reading, Reading::Matches(matches) if matches.iter().all(|found| is_out_of_place(found, scope)))
    }

    pub fn is_english_core(&self) -> bool {
        matches!(&self.reading, Reading::Matches(matches) if matches.iter().any(is_english_core))
    }
}

fn is_english_core(found: &Match) -> bool {
    found.spelling.languages == Languages::ENGLISH && !choice::category(found).is_extension()
}

/// A test's block outside a test is an error, so any other reading of its words comes first.
fn is_out_of_place(found: &Match, scope: Scope<'_>) -> bool {
    choice::category(found) == Category::Testing && !scope.file.testing
}

/// The custom blocks that a statement defines, with their keys. A collapsed
/// line that calls its own definitions stays unknown until they are found here.
pub fn definitions(statement: &Statement, scope: Scope<'_>) -> Vec<(String, Custom)> {
    let items = &statement.items[..];
    match &statement.reading {
        Reading::Definition(key, custom) => vec![(key.clone(), custom.clone())],
        Reading::Unknown if statement.overrides == Overrides::default() => {
            let splitter = Splitter {
                items,
                scope,
                steps: Vec::new(),
            };
            let mut matcher = Matcher::new(scope.source, items);
            let headers =
                (0..items.len()).filter_map(|start| splitter.header_at(start, &mut matcher));
            headers
                .map(|header| definition::read(&items[header], scope.source))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The most words that a comment may have where blocks follow it.
const COMMENT_WORDS: usize = 40;
/// The most items that a definition's header may have where blocks follow it.
const HEADER_ITEMS: usize = 40;

/// The blocks of a line. Where several stand before a comment, more may follow it.
pub fn of_line(
    stretch: &Stretch,
    scope: Scope<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Statement> {
    let mut statements =
        of_items(&stretch.items, scope).unwrap_or_else(|| vec![unknown(&stretch.items)]);
    let mut comment = stretch.comment;
    let mut words = 0;
    while let Some(span) = comment {
        let collapsed = statements.len() >= 2;
        let may_hold_blocks = collapsed || scope.source[span.range()].contains(['(', '[', '<']);
        let (text, following, next) = if may_hold_blocks {
            split_comment(span, scope)
        } else {
            (span, Vec::new(), None)
        };
        if !collapsed && following.len() >= 2 {
            let swallowed = Span {
                start: span_of(&following[0].items).start,
                end: span.end,
            };
            let warning = Diagnostic::warning(
                swallowed,
                "these blocks are part of a comment, so they do not run",
            );
            diagnostics.push(warning.hint("if they should, start a new line before them"));
        }
        if let Some(last) = statements.last_mut() {
            last.comment = Some(if collapsed { text } else { span });
        }
        if !collapsed {
            break;
        }
        words += following
            .iter()
            .map(|statement| items::count(&statement.items))
            .sum::<usize>();
        if words > limits::LINE_WORDS {
            diagnostics.push(size::crowded_line(span));
            break;
        }
        statements.extend(following);
        comment = next;
    }
    statements
}

/// The fewest words of a comment that let the rest read as blocks, those blocks, and the next
/// comment.
fn split_comment(span: Span, scope: Scope<'_>) -> (Span, Vec<Statement>, Option<Span>) {
    let text = &scope.source[span.range()];
    let stretch = text.find("//").map_or(text, |at| &text[..at]);
    for word in stretch.split_whitespace().take(COMMENT_WORDS) {
        let end = span.start + Span::of_slice(text, word).end;
        if let Ok(rest) = items::read(
            scope.source,
            Span {
                start: end,
                end: span.end,
            },
        ) && let Some(statements) = of_items(&rest.items, scope)
            && !statements.iter().any(|it| it.is_out_of_place(scope))
        {
            return (Span { end, ..span }, statements, rest.comment);
        }
    }
    (span, Vec::new(), None)
}

/// A statement of these items that has no reading yet.
fn unknown(items: &[Item]) -> Statement {
    let Group { items, overrides } = Group::new(items.to_vec());
    Statement {
        items,
        overrides,
        reading: Reading::Unknown,
        comment: None,
    }
}

fn of_items(items: &[Item], scope: Scope<'_>) -> Option<Vec<Statement>> {
    // scratchblocks lets braces stand for `end`: `repeat (4) {`, `} else {`, `}`.
    let is_brace = |item: &Item| matches!(item.kind, Kind::Brace);
    let unmarked = without_last(items, |item| matches!(item.kind, Kind::Overrides(_)));
    if matches!(unmarked, [only] if only.text(scope.source) == "}") {
        return Some(vec![Statement {
            reading: Reading::End(None),
            ..unknown(items)
        }]);
    }
    let items = without_last(items, is_brace);
    let items = if items.first().is_some_and(is_brace) {
        &items[1..]
    } else {
        items
    };
    if items.is_empty() {
        return Some(Vec::new());
    }
    let mut statement = unknown(items);
    match single(&statement.items, statement.overrides, scope) {
        Some(reading) => statement.reading = reading,
        None => {
            return Splitter::new(items, scope)
                .split()
                .or_else(|| last_resort(statement, scope).map(|only| vec![only]));
        }
    }
    Some(vec![statement])
}

fn without_last(items: &[Item], unwanted: impl Fn(&Item) -> bool) -> &[Item] {
    items
        .split_last()
        .filter(|(last, _)| unwanted(last))
        .map_or(items, |(_, before)| before)
}

/// Keeps the matches that could stand as a line: no reporters, and none that its slots rule out.
fn commands(mut matches: Vec<Match>, items: &[Item], scope: Scope<'_>) -> Vec<Match> {
    matches.retain(|found| !found.spelling.reports() && choice::is_possible(found, items, scope));
    matches
}

/// Reads items as one block. English core blocks come first, then the sprite's own, then all
/// others.
fn single(items: &[Item], overrides: Overrides, scope: Scope<'_>) -> Option<Reading> {
    let source = scope.source;
    if overrides.unknown {
        return Some(Reading::Unknown);
    }
    let marked_custom = overrides.category == Some(Category::Custom);
    let dots = !items.is_empty()
        && items::text_of(items, source)
            .chars()
            .all(|letter| matches!(letter, '.' | '…' | ' '));
    if overrides.grey || dots && !marked_custom {
        return Some(Reading::Ellipsis);
    }
    let mut matcher = Matcher::new(source, items);
    let mut matches = if marked_custom {
        Vec::new()
    } else {
        commands(matcher.whole(Index::english()), items, scope)
    };
    if matches.iter().any(is_english_core) {
        return Some(Reading::Matches(matches));
    }
    let header = |header: &[Item]| {
        let (key, custom) = definition::read(header, source);
        header
            .iter()
            .all(|item| definition::names_parameter(item, source))
            .then_some(Reading::Definition(key, custom))
    };
    if let Some(len) = definition::keyword_before(Index::english(), items, source)
        && (!marked_custom || matcher.whole(scope.target.custom_keys()).is_empty())
        && let Some(reading) = header(&items[len..])
    {
        return Some(reading);
    }
    let customs = matcher.whole(scope.target.custom_keys());
    if !customs.is_empty() {
        return Some(Reading::Matches(customs));
    }
    if let Some(wrapper) = named_end(items, source).filter(|_| !marked_custom) {
        return Some(Reading::End(Some(wrapper)));
    }
    if matches.iter().all(|found| is_out_of_place(found, scope)) && !marked_custom {
        let translated = commands(matcher.whole(Index::translated()), items, scope);
        if !translated.is_empty() {
            matches = translated;
        }
    }
    if !matches.is_empty() {
        return Some(Reading::Matches(matches));
    }
    if let [
        Item {
            kind: Kind::Round(_) | Kind::Angle(_),
            ..
        },
    ] = items
    {
        return Some(Reading::Loose);
    }
    match definition::keyword_before(Index::translated(), items, source) {
        Some(len) => header(&items[len..]),
        None => header(&items[..items.len() - definition::keyword_after(items, source)?]),
    }
}

/// `end if`, `end repeat`.
fn named_end(items: &[Item], source: &str) -> Option<Wrapper> {
    /// As in `end of repeat until`.
    const MOST_WORDS: usize = 4;
    if items.len() > MOST_WORDS {
        return None;
    }
    let key = key_of(items, source, Item::is_operand);
    let name = key.strip_prefix("end")?;
    match name.strip_prefix("of").unwrap_or(name) {
        "if" | "ifelse" | "ifthen" | "else" => Some(Wrapper::If),
        "repeat" | "repeatuntil" | "until" | "forever" | "foreverloop" | "loop" | "while"
        | "for" => Some(Wrapper::Loop),
        _ => None,
    }
}

/// Readings that apply only where no blocks fit.
fn last_resort(statement: Statement, scope: Scope<'_>) -> Option<Statement> {
    let items = &statement.items;
    let reading = if let Some(len) =
        definition::keyword_before(Index::english(), items, scope.source)
    {
        // Scratch lets a parameter be called `1`.
        let (key, custom) = definition::read(&items[len..], scope.source);
        let flat = |item: &Item| !matches!(&item.kind, Kind::Round(group) | Kind::Angle(group) if !group.is_flat());
        let header = Splitter {
            items,
            scope,
            steps: Vec::new(),
        }
        .header_at(0, &mut Matcher::new(scope.source, items));
        (items.iter().all(flat) && header.is_none()).then_some(Reading::Definition(key, custom))?
    } else {
        // scratchblocks draws a reporter that stands alone without its brackets.
        let mut matcher = Matcher::new(scope.source, items);
        let reporters = [Index::english(), Index::translated()]
            .into_iter()
            .flat_map(|index| matcher.whole(index));
        let mut reporters = reporters.filter(|found| found.spelling.reports());
        let is_likely = |found: Match| {
            found.spelling.languages.meets(Languages::ENGLISH)
                || !found.slots.is_empty()
                || choice::category(&found).offline_name().is_none()
        };
        let is_marked_name = matches!(
            statement.overrides.category,
            Some(Category::Variables | Category::Lists)
        );
        (reporters.any(is_likely)
            || is_marked_name && items.len() == 1
            || items.len() > 1 && super::expression::whole(items, scope.source).is_some())
        .then_some(Reading::Loose)?
    };
    Some(Statement {
        reading,
        ..statement
    })
}

/// Finds the fewest blocks that cover a line, all in English and at most one other language.
struct Splitter<'a> {
    items: &'a [Item],
    scope: Scope<'a>,
    /// The blocks that could start at each item that some way of reading reaches.
    steps: Vec<Vec<Step>>,
}

struct Step {
    /// The block's own items.
    items: Range<usize>,
    /// Where the next block starts, past any `::`.
    next: usize,
    languages: Languages,
}

impl<'a> Splitter<'a> {
    fn new(items: &'a [Item], scope: Scope<'a>) -> Splitter<'a> {
        let mut splitter = Splitter {
            items,
            scope,
            steps: Vec::new(),
        };
        let mut matcher = Matcher::new(scope.source, items);
        let mut reached = vec![false; items.len() + 1];
        reached[0] = true;
        for start in 0..items.len() {
            let steps = if reached[start] {
                splitter.steps_from(start, &mut matcher)
            } else {
                Vec::new()
            };
            for step in &steps {
                reached[step.next] = true;
            }
            splitter.steps.push(steps);
        }
        splitter
    }

    fn steps_from(&self, start: usize, matcher: &mut Matcher<'_>) -> Vec<Step> {
        let items = self.items;
        let mut matches = matcher.starting_at(self.scope.target.custom_keys(), start);
        matches.extend(
            [Index::english(), Index::translated()]
                .into_iter()
                .flat_map(|index| matcher.starting_at(index, start)),
        );
        matches.retain(|found| !is_out_of_place(found, self.scope));
        let anywhere = |languages: Languages| {
            if languages.meets(Languages::ENGLISH) {
                Languages::ALL
            } else {
                languages
            }
        };
        let mut ends: Vec<_> = commands(matches, items, self.scope)
            .iter()
            .map(|found| (found.end, anywhere(found.spelling.languages)))
            .collect();
        ends.extend(
            self.header_at(start, matcher)
                .map(|header| (header.end, Languages::ALL)),
        );
        let step = |(end, languages): (usize, Languages)| {
            let marked = items
                .get(end)
                .is_some_and(|item| matches!(item.kind, Kind::Overrides(_)));
            Step {
                items: start..end,
                next: end + usize::from(marked),
                languages,
            }
        };
        ends.into_iter().map(step).collect()
    }

    /// The items after a `define` at `start`. A header has no fixed end, so it stops where a block
    /// first starts.
    fn header_at(&self, start: usize, matcher: &mut Matcher<'_>) -> Option<Range<usize>> {
        let items = &self.items[start..];
        let source = self.scope.source;
        let keyword = [Index::english(), Index::translated()]
            .into_iter()
            .find_map(|index| definition::keyword_before(index, items, source))?;
        let longest = items[keyword..]
            .iter()
            .take(HEADER_ITEMS)
            .take_while(|item| definition::names_parameter(item, source))
            .count();
        let first = start + keyword;
        (first + 1..=first + longest)
            .find(|end| self.starts_a_block(*end, matcher))
            .map(|end| first..end)
    }

    fn starts_a_block(&self, at: usize, matcher: &mut Matcher<'_>) -> bool {
        let indexes = [Index::english(), Index::translated()];
        let first_in_header = |found: &Match| {
            (found.spelling.languages.meets(Languages::ENGLISH) || found.end > at + 1)
                && !is_out_of_place(found, self.scope)
        };
        at == self.items.len()
            || indexes.into_iter().any(|index| {
                commands(matcher.starting_at(index, at), self.items, self.scope)
                    .iter()
                    .any(first_in_header)
            })
    }

    fn split(&self) -> Option<Vec<Statement>> {
        let foreign = self
            .steps
            .iter()
            .flatten()
            .map(|step| step.languages)
            .filter(|languages| *languages != Languages::ALL);
        let candidates = foreign.fold(Languages::ENGLISH, |all, languages| all | languages);
        let steps = candidates
            .iter()
            .filter_map(|language| self.fewest(language.into()))
            .min_by_key(Vec::len)?;
        let statement = |step: &Step| {
            let statement = unknown(&self.items[step.items.start..step.next]);
            Some(Statement {
                reading: single(&statement.items, statement.overrides, self.scope)?,
                ..statement
            })
        };
        steps.into_iter().map(statement).collect()
    }

    /// The fewest blocks of one language that cover the line. Of equally few, the longer comes
    /// first.
    fn fewest(&self, language: Languages) -> Option<Vec<&Step>> {
        // For each place, how many blocks lead from it to the end, and the first of them.
        let mut best: Vec<Option<(usize, Option<&Step>)>> = vec![None; self.items.len() + 1];
        best[self.items.len()] = Some((0, None));
        for (start, steps) in self.steps.iter().enumerate().rev() {
            let usable = steps.iter().filter(|step| step.languages.meets(language));
            let counted = usable.filter_map(|step| Some((best[step.next]?.0 + 1, step)));
            best[start] = counted
                .min_by_key(|(count, step)| (*count, usize::MAX - step.next))
                .map(|(count, step)| (count, Some(step)));
        }
        Some(std::iter::successors(best[0]?.1, |step| best[step.next]?.1).collect())
    }
}
