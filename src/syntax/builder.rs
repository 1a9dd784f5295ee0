//! Builds a block from a matched statement, reading each slot as its block wants it.

use super::expression::{self, Precedence};
use super::hints::Hints;
use super::items::{self, Group, Item, Kind, Overrides, span_of, text_of, too_deep};
use super::matcher::{Filling, Match, Matcher};
use super::scope::{ColorNames, Scope};
use super::statements::{Reading, Statement};
use super::written::{Written, css_color, css_color_names, is_numeric};
use super::{choice, definition, escape, near, readings};
use crate::blocks::spelling::{Index, Meaning, Role, menu_item, menu_reading};
use crate::blocks::{Category, Languages, Menu, Opcode, SlotKind};
use crate::diagnostic::{Code, Diagnostic, Span, excerpt};
use crate::project::{Block, Custom, Input, Part, Store};
use crate::value::Rgb;
use crate::{limits, stack};

/// A statement as the nesting of a script sees it.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Block(Block),
    Else,
    End,
}

pub struct Builder<'a> {
    pub scope: Scope<'a>,
    pub hints: &'a Hints,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    /// The operators without brackets around the place being read, each of which is a block more.
    chained: usize,
}

impl<'a> Builder<'a> {
    pub fn new(scope: Scope<'a>, hints: &'a Hints, diagnostics: &'a mut Vec<Diagnostic>) -> Builder<'a> {
        Builder { scope, hints, diagnostics, chained: 0 }
    }

    /// A statement's steps, each with its place: the standard reading, or else that of a line typed without brackets.
    pub fn steps(&mut self, statement: &Statement) -> Vec<(Step, Span)> {
        let span = span_of(&statement.items);
        let is_marked = statement.overrides.unknown || statement.overrides.category == Some(Category::Custom);
        let is_unread = matches!(statement.reading, Reading::Unknown) && !is_marked;
        if is_unread && let Some(steps) = self.typed_steps(span) {
            return steps;
        }
        let reported = self.diagnostics.len();
        let step = self.statement(statement);
        // Bare words can make a `<` that compares look like a bracket, and the line then fits a block by chance.
        let is_unknown = |found: &Diagnostic| found.code == Code::UnknownBlock;
        if !is_unread && self.diagnostics[reported..].iter().any(is_unknown) {
            let standard_findings = self.diagnostics.split_off(reported);
            match self.typed_steps(span) {
                Some(steps) => return steps,
                None => self.diagnostics.extend(standard_findings),
            }
        }
        step.map(|step| (step, span)).into_iter().collect()
    }

    pub fn statement(&mut self, statement: &Statement) -> Option<Step> {
        let (items, overrides) = (&statement.items[..], statement.overrides);
        let span = span_of(items);
        let block = match &statement.reading {
            Reading::Matches(matches) => {
                let found = self.choose(matches, items, overrides)?;
                match found.spelling.meaning {
                    Meaning::Else => return Some(Step::Else),
                    Meaning::End => return Some(Step::End),
                    _ => self.matched(found, items),
                }
            }
            Reading::End(_) => return Some(Step::End),
            Reading::Definition(_, custom) => {
                Block { custom: Some(Box::new(custom.clone())), ..Block::new(Opcode::Define, []) }
            }
            Reading::Ellipsis => {
                self.diagnostics.push(
                    Diagnostic::warning(span, "the lesson leaves blocks out here, so nothing runs in their place")
                        .code(Code::Omission),
                );
                return None;
            }
            Reading::Loose => {
                let input = match items {
                    [Item { kind: Kind::Round(_) | Kind::Angle(_), .. }] => self.input(SlotKind::Text, items),
                    _ => self.reporter(items, overrides, span),
                };
                if let Input::Block(block) = input { *block } else { self.unknown(items, span, Role::Statement) }
            }
            Reading::Unknown if overrides.unknown => self.foreign(items),
            Reading::Unknown if overrides.category == Some(Category::Custom) => self.undefined_call(items),
            Reading::Unknown => self.unknown(items, span, Role::Statement),
        };
        Some(Step::Block(Block { span, ..block }))
    }

    fn choose<'m>(&mut self, matches: &'m [Match], items: &[Item], overrides: Overrides) -> Option<&'m Match> {
        let (found, rival) = choice::best(matches, items, overrides, self.scope)?;
        if let Some(rival) = rival {
            self.diagnostics.push(self.hints.ambiguous(found, rival, items, self.scope));
        }
        Some(found)
    }

    fn matched(&mut self, found: &Match, items: &[Item]) -> Block {
        let fillings = found.slots.iter().map(|filling| &items[filling.items.clone()]);
        self.diagnostics.extend(found.is_near.then(|| self.hints.near_match(found, items, self.scope)));
        let opcode = match found.spelling.meaning {
            Meaning::Custom(number) => return self.call(self.scope.target.customs[number].parts.clone(), fillings),
            Meaning::Block(opcode) => opcode,
            Meaning::Else | Meaning::End => Opcode::Unknown,
        };
        if opcode.spec().category == Category::Testing && !self.scope.file.testing {
            let error = Diagnostic::error(span_of(items), "this block belongs under a `@test`");
            self.diagnostics.push(if opcode == Opcode::WaitFrames {
                error.hint("a script waits in seconds")
            } else {
                error
            });
            return Block::new(Opcode::Unknown, ["".into()]);
        }
        let slots = opcode.spec().slots;
        let mut inputs = vec![found.spelling.implied.map_or(Input::Empty, Input::from); slots.len()];
        for (position, filling) in fillings.enumerate() {
            let slot = found.spelling.slot(position);
            inputs[slot] = self.input(slots[slot].kind, filling);
        }
        Block::new(opcode, inputs)
    }

    fn call<'i>(&mut self, parts: Vec<Part>, fillings: impl Iterator<Item = &'i [Item]>) -> Block {
        let custom = Custom::call(parts);
        let inputs = custom.slots().zip(fillings).map(|(part, filling)| match Written::of(filling, self.scope) {
            Written::Nothing if *part == Part::Condition => Input::Empty,
            _ => self.input(SlotKind::Text, filling),
        });
        let inputs: Vec<_> = inputs.collect();
        Block { custom: Some(Box::new(custom)), ..Block::new(Opcode::Call, inputs) }
    }

    fn undefined_call(&mut self, items: &[Item]) -> Block {
        let warning = Diagnostic::warning(span_of(items), "this sprite does not define this block, so it does nothing");
        self.diagnostics.push(warning.code(Code::MissingName));
        let (_, custom) = definition::read(items, self.scope.source);
        self.call(custom.parts, items.chunks(1).filter(|item| item[0].is_bracketed()))
    }

    /// A block that an `.sb3` held and Scratch does not know, by its opcode.
    fn foreign(&self, items: &[Item]) -> Block {
        Block::new(Opcode::Unknown, [escape::name(text_of(items, self.scope.source)).as_str().into()])
    }

    /// Reports items that fit no block. What they hold is read all the same, for its own mistakes.
    fn unknown(&mut self, items: &[Item], span: Span, role: Role) -> Block {
        self.diagnostics.push(self.hints.unknown(items, span, role, self.scope));
        let nested = items.chunks(1).filter(|item| matches!(item[0].kind, Kind::Round(_) | Kind::Angle(_)));
        let inputs: Vec<_> =
            std::iter::once("".into()).chain(nested.map(|item| self.input(SlotKind::Text, item))).collect();
        Block { span, ..Block::new(Opcode::Unknown, inputs) }
    }

    pub fn input(&mut self, kind: SlotKind, items: &[Item]) -> Input {
        stack::deeper(|| self.read_input(kind, items))
    }

    fn read_input(&mut self, kind: SlotKind, items: &[Item]) -> Input {
        let (span, written) = (span_of(items), Written::of(items, self.scope));
        self.diagnostics.extend(readings::of_slot(kind, items, &written, self.scope.source));
        if let Some(reporter) = self.name_in_square_brackets(kind, &written, span) {
            return reporter;
        }
        match (kind, written) {
            (SlotKind::Field(menu), written) => self.field(menu, &written, span),
            (_, Written::Expression(items)) => self.expression(items),
            (_, Written::Reporter(group)) => self.reporter(&group.items, group.overrides, span),
            (_, Written::Name(name, group)) => match self.named_reporter(&name, group, span) {
                Some(reporter) => reporter,
                None if let Some(reporter) = self.typed_in_place_of_a_name(kind, &name, group, span) => reporter,
                None => self.unset_name(kind, &name, span),
            },
            (SlotKind::Condition, Written::Nothing) => Input::Empty,
            (SlotKind::Condition, written) => match written.label().unwrap_or_default().as_str() {
                "" => Input::Empty,
                _ => self.error(
                    Diagnostic::error(span, "only a condition fits here")
                        .hint("conditions stand in angle brackets, like `<(score) > (10)>`"),
                ),
            },
            (SlotKind::Color, written) => self.color(&written.label().unwrap_or_default(), span),
            (SlotKind::Choice(menu, _), written @ (Written::Item(_) | Written::Text(_))) => {
                self.field(menu, &written, span)
            }
            // Only in a menu is a capital V its arrow.
            (SlotKind::Text, Written::Item(_))
                if let Kind::Square(inner) = items[0].kind
                    && self.scope.source[inner.range()].ends_with('V') =>
            {
                Input::Literal(escape::text(&self.scope.source[inner.range()]))
            }
            (_, Written::Text(raw)) => Input::Literal(escape::text(raw)),
            (_, Written::Number(text)) => self.number(&text, span),
            (_, written) => written.label().unwrap_or_default().as_str().into(),
        }
    }

    pub(super) fn error(&mut self, diagnostic: Diagnostic) -> Input {
        self.diagnostics.push(diagnostic);
        "".into()
    }

    pub(super) fn number(&mut self, text: &str, span: Span) -> Input {
        let typed = &self.scope.source[span.range()];
        if let Some((whole, fraction)) = text.trim_start_matches('-').split_once('.')
            && typed.contains(',')
            && (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && fraction.len() == 3
        {
            let warning =
                Diagnostic::warning(span, format!("this comma is read as a decimal point, which makes {text}"));
            self.diagnostics.push(warning.hint(format!("for thousands, write `{}`", text.replace('.', ""))));
        }
        text.into()
    }

    pub(super) fn field(&mut self, menu: Menu, written: &Written<'_>, span: Span) -> Input {
        let (label, file) = (written.label().unwrap_or_default(), self.scope.file);
        if matches!(written, Written::Name(_, group) if group.overrides.stage) {
            return Input::StageName(label);
        }
        if !menu.is_closed() && escape::is_taken_as_it_stands(&self.scope.source[span.range()]) {
            return label.as_str().into();
        }
        let english = menu.items().iter().any(|(_, text)| *text == label);
        let is_own_name = match menu {
            // `[Stage v]` and `[x position v]` are Scratch's even beside a sprite or variable of that name.
            Menu::Property => !english && (file.properties.contains(&label) || file.used.has(Store::Variable, &label)),
            Menu::Backdrop => file.backdrops.contains(&label),
            Menu::Key | Menu::MakeyKey => label.chars().count() == 1 && label.is_ascii(),
            Menu::Position => is_numeric(&label),
            _ => menu.offers_sprites() && file.sprites.contains(&label),
        };
        if !is_own_name && let Some(reading) = menu_reading(menu, &label, file.languages) {
            let (value, english) = reading.item;
            if let Some((_, rival)) = reading.rival {
                let message = format!("this could be `{english}` or `{rival}`, and is read as the first");
                self.diagnostics
                    .push(Diagnostic::ambiguous(span, message).hint("write the one that you mean in English"));
            }
            return value.into();
        }
        if matches!(menu, Menu::Drum | Menu::Instrument) {
            // `(1) Snare Drum`, however the name is put.
            let number: String = label
                .trim_start_matches('(')
                .chars()
                .take_while(|letter| letter.is_ascii_digit() || *letter == '.')
                .collect();
            let by_name = menu
                .items()
                .iter()
                .find(|(_, text)| text.split_once(' ').is_some_and(|(_, name)| name.eq_ignore_ascii_case(&label)));
            return by_name
                .map_or(if number.is_empty() { label.as_str() } else { number.as_str() }, |(value, _)| value)
                .into();
        }
        if menu.is_closed() {
            let items = || menu.items().iter().map(|(_, text)| *text);
            let error = Diagnostic::error(span, format!("this menu has no `{}`", excerpt(&label)));
            return self.error(error.hint(format!("it has: {}", items().collect::<Vec<_>>().join(", "))).suggest_edit(
                &label,
                items(),
                |item| format!("[{item} v]"),
            ));
        }
        label.as_str().into()
    }

    pub(super) fn color(&mut self, text: &str, span: Span) -> Input {
        let named = self.scope.file.colors.get(&text.to_lowercase()).copied();
        if named.is_some() && self.scope.file.color_names == ColorNames::Kept {
            return text.into();
        }
        if named.is_none() && (Rgb::from_hex(text).is_some() || is_numeric(text)) {
            return text.into();
        }
        match named.or_else(|| css_color(text).map(|[red, green, blue, _]| Rgb([red, green, blue]))) {
            Some(color) => {
                self.diagnostics.push(Diagnostic::reading(span, format!("the colour `{}` is {color}", excerpt(text))));
                color.to_string().as_str().into()
            }
            None => {
                let error = Diagnostic::error(span, format!("`{}` is not a colour", excerpt(text)));
                let error =
                    error.hint(format!("write it like `#8b5a2b`, or declare it: `@color {} = #8b5a2b`", excerpt(text)));
                self.error(error.suggest_edit(
                    text,
                    self.scope.file.colors.keys().map(String::as_str).chain(css_color_names()),
                    |name| format!("[{name}]"),
                ))
            }
        }
    }

    /// `(score + 1)`, `(-speed)` or `("Hello")`, where nothing has such a name. One word alone stays a name, as `(y-vel)` does.
    fn typed_in_place_of_a_name(&mut self, kind: SlotKind, name: &str, group: &Group, span: Span) -> Option<Input> {
        let is_an_item = kind.menu().is_some_and(|menu| menu_item(menu, name, self.scope.file.languages).is_some());
        if is_an_item || group.items.len() < 2 && !name.starts_with(['-', '−', '"', '“']) {
            return None;
        }
        self.typed_reporter(span_of(&group.items), span, true)
    }

    /// A name that is no parameter, variable or block. In a menu's place it is an item that lacks its ` v`.
    fn unset_name(&mut self, kind: SlotKind, name: &str, span: Span) -> Input {
        match kind {
            SlotKind::Choice(Menu::Position | Menu::Note, _)
                if menu_item(Menu::Position, name, Languages::NONE).is_none() => {}
            SlotKind::Choice(menu, _) => return self.field(menu, &Written::Item(name.to_owned()), span),
            SlotKind::Color
                if self.scope.file.colors.contains_key(&name.to_lowercase()) || css_color(name).is_some() =>
            {
                return self.color(name, span);
            }
            _ => {}
        }
        self.diagnostics.extend(self.hints.misspelt_reporter(name, span, self.scope));
        Block { span, ..Block::new(Opcode::Variable, [name.into()]) }.into()
    }

    /// What a bare name reports: a parameter, else a declared variable or list, else a block, else what a command sets.
    fn named_reporter(&mut self, name: &str, group: &Group, span: Span) -> Option<Input> {
        let (scope, overrides) = (self.scope, group.overrides);
        let block = |opcode, input| Some(Block { span, ..Block::new(opcode, [input]) }.into());
        let stored = |store: Store| {
            block(store.reporter(), if overrides.stage { Input::StageName(name.to_owned()) } else { name.into() })
        };
        match overrides.category {
            _ if overrides.unknown => return Some(self.foreign(&group.items).into()),
            _ if overrides.parameter => return block(Opcode::Parameter, name.into()),
            Some(Category::Custom) => return block(Opcode::Parameter, name.into()),
            Some(Category::Variables) => return stored(Store::Variable),
            Some(Category::Lists) => return stored(Store::List),
            Some(_) => {}
            None if scope.is_parameter(name) && !overrides.stage => return block(Opcode::Parameter, name.into()),
            None if let Some(store) = scope.declared(name) => return stored(store),
            None => {}
        }
        let used = scope.file.used.store(name);
        // Wordings are found whatever their punctuation, which would lose the sign of `(-x position)`.
        if used.is_none() && name.strip_prefix(['-', '!']).is_some_and(|rest| rest.starts_with(char::is_alphabetic)) {
            return None;
        }
        if used.is_none() && expression::whole(&group.items, scope.source).is_some() {
            return Some(self.expression(&group.items));
        }
        let mut matches = self.reporter_matches(
            &group.items,
            if overrides.category.is_some() { Languages::ALL } else { scope.file.languages },
        );
        if matches.is_empty() && used.is_none() {
            matches = self.reporter_matches(&group.items, Languages::ALL);
            matches
                .retain(|found| matches!(found.spelling.meaning, Meaning::Block(opcode) if scope.file.expects(opcode)));
            if !matches.is_empty() {
                let message = format!(
                    "nothing sets `{}`, so it is read as Scratch's own block in another language",
                    excerpt(name)
                );
                self.diagnostics.push(Diagnostic::reading(span, message).code(Code::NearMatch));
            }
        }
        // `(distance)` is a variable in a hundred lessons for each that has an EV3 on the desk.
        matches.retain(|found| {
            let category = choice::category(found);
            overrides.category.is_some()
                || category.offline_name().is_none()
                    && (used.is_none() || found.slots.is_empty() && !is_obsolete(found))
        });
        match self.choose(&matches, &group.items, overrides) {
            Some(found) => {
                if used.is_some() && overrides.category.is_none() {
                    let message =
                        format!("this is Scratch's own `{}`, not the variable that a script sets", excerpt(name));
                    let hint = format!("for the variable, declare it: `@variable {}`", excerpt(name));
                    self.diagnostics.push(Diagnostic::warning(span, message).hint(hint).code(Code::TwoSpellings));
                }
                Some(Block { span, ..self.matched(found, &group.items) }.into())
            }
            None => stored(used?),
        }
    }

    /// The reporters that the items spell in English, or else in one of `languages`.
    fn reporter_matches(&self, items: &[Item], languages: Languages) -> Vec<Match> {
        // Wordings are found whatever their punctuation, which would lose the `not` of `<!touching [edge v]?>`.
        if text_of(items, self.scope.source).strip_prefix('!').is_some_and(|rest| !rest.is_empty()) {
            return Vec::new();
        }
        let mut matcher = Matcher::new(self.scope.source, items);
        let mut reporters = |index, languages| {
            let mut matches = matcher.whole(index);
            matches.retain(|found| {
                found.spelling.reports()
                    && found.spelling.languages.meets(languages)
                    && choice::is_possible(found, items, self.scope)
            });
            matches
        };
        let mut matches = reporters(Index::english(), Languages::ENGLISH);
        let spoken = match matches.first() {
            None => languages,
            // Dutch has `volume` for `loudness` as well.
            Some(english) if english.slots.is_empty() => self.scope.file.languages,
            Some(_) => Languages::NONE,
        };
        if spoken != Languages::NONE {
            matches.extend(reporters(Index::translated(), spoken));
        }
        matches
    }

    /// The content of round or angle brackets.
    pub(super) fn reporter(&mut self, items: &[Item], overrides: Overrides, span: Span) -> Input {
        let source = self.scope.source;
        if !items.iter().any(Item::is_bracketed) {
            let name = escape::name(text_of(items, source));
            if overrides.parameter
                || overrides.category == Some(Category::Custom)
                || self.scope.is_parameter(&name) && overrides.category.is_none()
            {
                return Block { span, ..Block::new(Opcode::BooleanParameter, [name.as_str().into()]) }.into();
            }
        }
        if expression::whole(items, source).is_some() {
            return match self.expression(items) {
                Input::Block(block) => Block { span, ..*block }.into(),
                literal => literal,
            };
        }
        let matches = self.reporter_matches(items, Languages::ALL);
        if let Some(found) = self.choose(&matches, items, overrides) {
            return Block { span, ..self.matched(found, items) }.into();
        }
        let group =
            Group { items: if items.iter().any(Item::is_bracketed) { Vec::new() } else { items.to_vec() }, overrides };
        let name = escape::name(text_of(items, source));
        let named =
            overrides.category.is_some_and(|category| matches!(category, Category::Variables | Category::Lists))
                || !group.items.is_empty();
        named
            .then(|| self.named_reporter(&name, &group, span))
            .flatten()
            .or_else(|| self.typed_reporter(span_of(items), span, false))
            .or_else(|| {
                Some(
                    Block { span, ..self.matched(&near::only_match(items, Role::Reporter, self.scope)?, items) }.into(),
                )
            })
            .unwrap_or_else(|| self.unknown(items, span, Role::Reporter).into())
    }

    fn expression(&mut self, items: &[Item]) -> Input {
        self.diagnostics.extend((items.len() > 3).then(|| Diagnostic::reading(span_of(items), readings::OPERATORS)));
        let outer = self.chained;
        self.chained += items.len().saturating_sub(3);
        let input = if self.chained > 2 * limits::NESTING {
            self.error(too_deep(span_of(items)))
        } else {
            self.operation(&expression::with_signs_apart(items, self.scope.source), &mut 0, Precedence::Or)
        };
        self.chained = outer;
        input
    }

    /// Reads from `at` for as long as the operators bind at least as tightly as `loosest`.
    fn operation(&mut self, items: &[Item], at: &mut usize, loosest: Precedence) -> Input {
        stack::deeper(|| self.read_operation(items, at, loosest))
    }

    fn read_operation(&mut self, items: &[Item], at: &mut usize, loosest: Precedence) -> Input {
        let (source, start) = (self.scope.source, *at);
        let block = |opcode, inputs: Vec<Input>, end: usize| {
            Input::from(Block { span: span_of(&items[start..end]), ..Block::new(opcode, inputs) })
        };
        *at += 1;
        let mut left = match expression::prefix(&items[start], source) {
            Some(Opcode::Not) => {
                block(Opcode::Not, vec![as_condition(self.operation(items, at, Precedence::Not))], *at)
            }
            Some(_) => match self.operation(items, at, Precedence::Operand) {
                Input::Literal(value) if value.to_string().starts_with(|first: char| first.is_ascii_digit()) => {
                    format!("-{value}").as_str().into()
                }
                operand => block(Opcode::Subtract, vec!["0".into(), operand], *at),
            },
            None => {
                let is_arithmetic = |opcode| Precedence::of(opcode) > Precedence::Comparison;
                let is_a_number = loosest > Precedence::Sum
                    || expression::infix(items, *at, source).is_some_and(|next| is_arithmetic(next.opcode));
                self.input(if is_a_number { SlotKind::Number } else { SlotKind::Text }, &items[start..=start])
            }
        };
        let mut compared = false;
        while let Some(operator) =
            expression::infix(items, *at, source).filter(|operator| Precedence::of(operator.opcode) >= loosest)
        {
            let precedence = Precedence::of(operator.opcode);
            if precedence == Precedence::Comparison && std::mem::replace(&mut compared, true) {
                let error = Diagnostic::error(span_of(items), "a comparison has two sides");
                self.diagnostics.push(error.hint("join two of them with `and`, like `<<(1) < (x)> and <(x) < (5)>>`"));
            }
            *at += operator.len;
            let right = self.operation(items, at, precedence.tighter());
            let inputs = if precedence < Precedence::Not {
                vec![as_condition(left), as_condition(right)]
            } else {
                vec![left, right]
            };
            left = block(operator.opcode, inputs, *at);
        }
        left
    }
}

/// Whether these words, as they stand, are a reporter with an operand in each of its slots.
pub fn is_standard_reporter(span: Span, scope: Scope<'_>) -> bool {
    let Ok(stretch) = items::read(scope.source, span) else { return false };
    let (hints, mut found) = (Hints::silent(), Vec::new());
    let matches = Builder::new(scope, &hints, &mut found).reporter_matches(&stretch.items, scope.file.languages);
    let is_plain = |found: &Match| {
        let is_bracketed =
            |filling: &Filling| matches!(&stretch.items[filling.items.clone()], [only] if only.is_bracketed());
        !found.slots.is_empty() && found.slots.iter().all(is_bracketed)
    };
    !matches.is_empty() && matches.iter().all(is_plain)
}

/// An empty slot that was read as text, for a block that takes a condition.
fn as_condition(input: Input) -> Input {
    if matches!(&input, Input::Literal(value) if value.is_blank()) { Input::Empty } else { input }
}

/// Blocks that Scratch's palette does not offer give way to a variable that the script sets.
fn is_obsolete(found: &Match) -> bool {
    matches!(found.spelling.meaning, Meaning::Block(opcode) if opcode.is_hidden() || opcode.spec().category.is_extension())
}
