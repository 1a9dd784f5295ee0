//! Reads the tokens in a slot as what the slot is meant to hold.

use std::ops::Range;
use std::rc::Rc;

use super::layout::Layout;
use super::{Call, Named, Names, Node, Parser, Reading, TRUSTED_WORD};
use crate::blocks::spelling::{Meaning, Role, menu_item};
use crate::blocks::{Menu, Opcode, Shape, SlotKind};
use crate::diagnostic::{Diagnostic, excerpt};
use crate::project::Store;
use crate::syntax::expression::Precedence;
use crate::syntax::items::Kind;
use crate::syntax::written::{self, Written, css_color, is_numeric};
use crate::syntax::{builder, escape};
use crate::value::Rgb;

/// What a slot takes, and the loosest operator that may stand in it without brackets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Wanted(Sort, Precedence);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sort {
    Number,
    Condition,
    Any,
}

/// What English puts before a name, as in `touching the edge`.
const NAME_PREFIXES: [&str; 5] = ["the ", "a ", "variable ", "list ", "message "];

impl Parser<'_> {
    /// The slot that is written at `position` in a block which takes the tokens of `whole`.
    pub(super) fn slot(
        &mut self,
        layout: &Layout,
        position: usize,
        kind: SlotKind,
        whole: &Range<usize>,
    ) -> Option<Reading<Node>> {
        let range = layout.slots[position].clone();
        let loosest = self.loosest_in(layout, &range, kind, whole);
        match kind {
            SlotKind::Condition => self.value(range, Wanted(Sort::Condition, loosest)),
            SlotKind::Number | SlotKind::Angle => self.value(range, Wanted(Sort::Number, loosest)),
            SlotKind::Text => {
                let value = self.value(range.clone(), Wanted(Sort::Any, loosest));
                self.value_or_text(value, layout, position)
            }
            SlotKind::Color => self.color(&range).or_else(|| self.value(range, Wanted(Sort::Any, loosest))),
            SlotKind::Field(menu) => match Store::of_menu(menu) {
                Some(store) => self.stored_name(store, &range),
                None => self.item(menu, &range),
            },
            SlotKind::Choice(menu, _) => {
                let sort = if matches!(menu, Menu::Position | Menu::Note) { Sort::Number } else { Sort::Any };
                let value = self.value(range.clone(), Wanted(sort, loosest));
                self.item_or_value(menu, &range, value)
            }
        }
    }

    fn loosest_in(&self, layout: &Layout, slot: &Range<usize>, kind: SlotKind, whole: &Range<usize>) -> Precedence {
        let is_first = slot.start == whole.start;
        let is_at_an_edge = is_first || slot.end == whole.end;
        match (layout.precedence(), layout.opcode()) {
            (Precedence::Not, _) => Precedence::Not,
            (Precedence::Comparison, _) => Precedence::Sum,
            (Precedence::Operand, Some(opcode)) if opcode.shape().reports() && is_at_an_edge => {
                // As with brackets, `length of word - 1` is no length of a difference. These cannot be added to, though.
                let is_no_number = opcode == Opcode::Join || opcode.shape() == Shape::Boolean;
                if is_no_number { Precedence::Sum } else { Precedence::Operand }
            }
            (Precedence::Operand, _) if kind == SlotKind::Condition => Precedence::Or,
            (Precedence::Operand, _) => Precedence::Comparison,
            (operator, _) if is_first => operator,
            (operator, _) => operator.tighter(),
        }
    }

    /// All that stands between a pair of brackets.
    pub(super) fn reporter(&mut self, range: Range<usize>) -> Option<Reading<Node>> {
        self.value(range, Wanted(Sort::Any, Precedence::Or))
            .filter(|reading| matches!(reading.value, Node::Block(_) | Node::Text(_) | Node::Number(..)))
    }

    /// A number, a quoted text, a name, a reporter, or anything in brackets.
    fn value(&mut self, range: Range<usize>, wanted: Wanted) -> Option<Reading<Node>> {
        if range.is_empty() {
            return None;
        }
        let key = (range.clone(), wanted);
        if let Some(known) = self.values.get(&key) {
            return known.clone();
        }
        let reading = self.read_value(range, wanted);
        self.values.insert(key, reading.clone());
        reading
    }

    fn read_value(&mut self, range: Range<usize>, wanted: Wanted) -> Option<Reading<Node>> {
        let Wanted(sort, loosest) = wanted;
        if let Some(name) = self.known_name(&range) {
            return Some(name);
        }
        let range = self.without_punctuation(range);
        if range.len() == 1
            && let Some(operand) = self.operand(range.start, sort)
        {
            return Some(Reading::new(operand, 0));
        }
        let span = self.span(&range);
        if range.len() > 1 && builder::is_standard_reporter(span, self.scope) {
            return Some(Reading::new(Node::Standard(span), 0));
        }
        let suits = |call: &Call| {
            let is_condition = call.opcode().is_some_and(|opcode| opcode.shape() == Shape::Boolean);
            match sort {
                Sort::Number => !is_condition && call.opcode() != Some(Opcode::Join),
                Sort::Condition => is_condition,
                Sort::Any => true,
            }
        };
        let block = self.block(range.clone(), Role::Reporter, loosest).filter(|reading| suits(&reading.value));
        let block = block.map(|reading| reading.map(|call| Node::Block(Rc::new(call))));
        block.or_else(|| self.enclosed(&range, sort)).or_else(|| self.unknown_name(&range))
    }

    fn operand(&self, at: usize, sort: Sort) -> Option<Node> {
        let item = &self.items[at];
        let raw = item.text(self.scope.source);
        match item.kind {
            Kind::Round(_) | Kind::Square(_) => Some(Node::Standard(item.span)),
            _ if sort == Sort::Condition => None,
            Kind::Number => Some(Node::Number(written::number(raw), item.span)),
            // Outside round brackets a number with a comma is a word, but alone in a slot it can only be one number.
            Kind::Word if raw.contains(',') && is_numeric(&written::number(raw)) => {
                Some(Node::Number(written::number(raw), item.span))
            }
            Kind::Quoted(inner) => {
                let text = &self.scope.source[inner.range()];
                // French sets a space inside its quotes.
                let text = if raw.starts_with('«') { text.trim() } else { text };
                (sort == Sort::Any || is_numeric(text)).then(|| Node::Text(text.to_owned()))
            }
            _ => None,
        }
    }

    /// A value after a sign, or a condition in angle brackets.
    fn enclosed(&mut self, range: &Range<usize>, sort: Sort) -> Option<Reading<Node>> {
        let span = self.span(range);
        let Kind::Sign(sign) = self.items[range.start].kind else { return None };
        let rest = range.start + 1..range.end;
        if sign == Opcode::Less
            && range.len() > 2
            && matches!(self.items[range.end - 1].kind, Kind::Sign(Opcode::Greater))
        {
            return self.value(rest.start..rest.end - 1, Wanted(Sort::Condition, Precedence::Or));
        }
        if sort == Sort::Condition || !matches!(sign, Opcode::Add | Opcode::Subtract) {
            return None;
        }
        let reading = self.value(rest, Wanted(Sort::Number, Precedence::Operand))?;
        Some(reading.map(|operand| match operand {
            operand if sign == Opcode::Add => operand,
            Node::Number(digits, _) if !digits.starts_with('-') => Node::Number(format!("-{digits}"), span),
            operand => {
                let inputs = vec![Node::Text("0".to_owned()), operand];
                Node::Block(Rc::new(Call { meaning: Meaning::Block(Opcode::Subtract), inputs, span }))
            }
        }))
    }

    pub(super) fn without_punctuation(&self, mut range: Range<usize>) -> Range<usize> {
        while range.len() > 1 && self.is_punctuation(range.end - 1) {
            range.end -= 1;
        }
        range
    }

    /// The ways to take tokens for a name: as they stand, and without what a sentence puts around a name.
    fn spellings(&self, range: &Range<usize>) -> Vec<String> {
        let trimmed = self.without_punctuation(range.clone());
        if let [item] = &self.items[trimmed]
            && let Kind::Quoted(inner) = item.kind
        {
            return vec![escape::name(&self.scope.source[inner.range()])];
        }
        let whole = escape::name(self.raw(range));
        let mut name = whole.trim_end_matches([':', ',', '.', ';', '?', '!', '%', '°', '{', ' ', '：', '，', '。']);
        let mut names = vec![whole.clone(), name.to_owned()];
        for prefix in NAME_PREFIXES {
            if let Some((start, rest)) = name.split_at_checked(prefix.len())
                && start.eq_ignore_ascii_case(prefix)
                && rest.starts_with(char::is_alphabetic)
            {
                name = rest;
                names.push(name.to_owned());
            }
        }
        names
    }

    /// Whether the tokens could be a name: words, with perhaps a number among them.
    fn are_words(&self, range: &Range<usize>) -> bool {
        let items = &self.items[self.without_punctuation(range.clone())];
        let is_word = |at: usize| match items[at].kind {
            Kind::Word | Kind::Number => true,
            Kind::Sign(Opcode::Subtract) => at > 0 && !items[at].spaced,
            _ => false,
        };
        matches!(items, [only] if matches!(only.kind, Kind::Quoted(_)))
            || (0..items.len()).all(is_word) && !self.raw(range).contains('"')
    }

    pub(super) fn cost_of_trusting(&self, range: &Range<usize>) -> u32 {
        TRUSTED_WORD * self.without_punctuation(range.clone()).len() as u32
    }

    /// A parameter, a variable or a list. Whoever leaves out brackets does not mind capitals either.
    pub(super) fn known_name(&self, range: &Range<usize>) -> Option<Reading<Node>> {
        if !self.are_words(range) || matches!(self.items[range.start].kind, Kind::Quoted(_)) {
            return None;
        }
        let span = self.span(range);
        let spellings = self.spellings(range);
        let (named, name) = spellings.iter().filter(|name| !is_numeric(name)).find_map(|name| {
            if let Some(parameter) = self.scope.parameter_in_any_case(name) {
                return Some((Named::Parameter, parameter));
            }
            let stored = |store| Some((Named::Stored(store), self.scope.name_in_any_case(store, name)?));
            stored(Store::Variable).or_else(|| stored(Store::List))
        })?;
        // A list's own blocks are likelier than the same words around all its items joined.
        let cost = u32::from(named == Named::Stored(Store::List));
        let mut reading = Reading::new(Node::Name(named, name.to_owned(), span), cost);
        let file = self.scope.file;
        let is_also_a_block =
            name.eq_ignore_ascii_case("timer") && file.resets_timer || name.eq_ignore_ascii_case("answer") && file.asks;
        if is_also_a_block && named != Named::Parameter {
            let doubt =
                Diagnostic::ambiguous(span, format!("this is read as the variable `{name}`, not as Scratch's own"));
            reading.doubts.push(doubt.hint(format!("write `({name} :: variables)` or `({name} :: sensing)`")));
        }
        Some(reading)
    }

    /// While the names are being gathered, any words may yet turn out to be one.
    fn unknown_name(&self, range: &Range<usize>) -> Option<Reading<Node>> {
        let name = Node::Name(Named::Stored(Store::Variable), self.raw(range).to_owned(), self.span(range));
        let is_quoted = matches!(self.items[range.start].kind, Kind::Quoted(_));
        let may_be_one = self.names == Names::BeingGathered && self.could_be_a_new_name(range) && !is_quoted;
        may_be_one.then(|| Reading::new(name, self.cost_of_trusting(range)))
    }

    fn could_be_a_new_name(&self, range: &Range<usize>) -> bool {
        self.are_words(range) && !matches!(self.items[range.start].kind, Kind::Number)
    }

    /// The text of a menu that has its brackets, in a line that lacks others.
    fn bracketed_label(&self, range: &Range<usize>) -> Option<String> {
        let items = &self.items[self.without_punctuation(range.clone())];
        if matches!(items, [only] if only.is_bracketed()) { Written::of(items, self.scope).label() } else { None }
    }

    /// The variable or list that a block is for.
    fn stored_name(&self, store: Store, range: &Range<usize>) -> Option<Reading<Node>> {
        let span = self.span(range);
        let other = if store == Store::List { Store::Variable } else { Store::List };
        let new = |name: &str| {
            // French spells `change` and `add` alike, and lessons have far more variables than lists.
            let is_the_other = self.scope.name_in_any_case(other, name).is_some();
            u32::from(store == Store::List) + 2 * u32::from(is_the_other)
        };
        if let Some(name) = self.bracketed_label(range) {
            let cost = if self.scope.knows(store, &name) { 0 } else { 2 + new(&name) };
            return Some(Reading::new(Node::Label(name, span), cost));
        }
        if !self.could_be_a_new_name(range) {
            return None;
        }
        let mut spellings = self.spellings(range);
        if let Some(known) = spellings.iter().find_map(|name| self.scope.name_in_any_case(store, name)) {
            let mut reading = Reading::new(Node::Label(known.to_owned(), span), 0);
            if known.eq_ignore_ascii_case("direction") && self.scope.declared(known).is_none() {
                let doubt = Diagnostic::ambiguous(span, "this is read as a variable, so it does not turn the sprite");
                reading.doubts.push(doubt.hint("write `[direction v]` for the variable, or use `point in direction`"));
            }
            return Some(reading);
        }
        // Each sound name has been gathered by now, so one that is still unknown has been found to be a slip.
        let mut name = spellings.pop().filter(|name| self.names == Names::BeingGathered && !name.is_empty())?;
        // A flag is often named as a question.
        name.extend(self.raw(range).ends_with('?').then_some('?'));
        let cost = self.cost_of_trusting(range) + new(&name);
        Some(Reading::new(Node::Label(name, span), cost))
    }

    fn color(&self, range: &Range<usize>) -> Option<Reading<Node>> {
        let is_color = |name: &String| {
            let is_declared = self.scope.file.colors.contains_key(&name.to_lowercase());
            is_declared || Rgb::from_hex(name).is_some() || css_color(name).is_some()
        };
        let name = self.spellings(range).into_iter().find(is_color).filter(|_| self.known_name(range).is_none())?;
        Some(Reading::new(Node::Label(name, self.span(range)), 0))
    }

    /// A menu's item. One that the menu is not known to have, such as a costume, is taken on trust.
    fn item(&self, menu: Menu, range: &Range<usize>) -> Option<Reading<Node>> {
        let span = self.span(range);
        let file = self.scope.file;
        let listed = |name: &String| match menu {
            _ if menu.offers_sprites()
                && let Some(sprite) = file.sprites.in_any_case(name) =>
            {
                Some(sprite.to_owned())
            }
            _ if menu_item(menu, name, file.languages).is_some() => Some(name.clone()),
            Menu::Key => (name.chars().count() == 1).then(|| name.to_lowercase()),
            Menu::Backdrop | Menu::BackdropName => file.backdrops.in_any_case(name).map(str::to_owned),
            Menu::Property => {
                let variable = self.scope.name_in_any_case(Store::Variable, name);
                variable.or_else(|| file.properties.in_any_case(name)).map(str::to_owned)
            }
            _ => None,
        };
        if let Some(name) = self.bracketed_label(range) {
            let is_listed = listed(&name).is_some();
            return (is_listed || !menu.is_closed()).then(|| Reading::new(Node::Standard(span), u32::from(!is_listed)));
        }
        let mut spellings = self.spellings(range);
        if let Some(name) = spellings.iter().find_map(listed) {
            return Some(Reading::new(Node::Label(name, span), 0));
        }
        let names_the_projects_own =
            menu.offers_sprites() || menu.items().is_empty() && menu != Menu::Note || menu == Menu::Backdrop;
        let joins_two = |at| self.key_of(at).is_some_and(|word| ["and", "or", "then"].contains(&word.as_str()));
        if !names_the_projects_own || !self.are_words(range) || range.clone().any(joins_two) {
            return None;
        }
        let name = spellings.pop().filter(|name| !name.is_empty())?;
        let is_quoted = matches!(self.items[range.start].kind, Kind::Quoted(_));
        Some(Reading::new(Node::Label(name, span), if is_quoted { 1 } else { self.cost_of_trusting(range) }))
    }

    /// A menu that also takes a reporter.
    fn item_or_value(&self, menu: Menu, range: &Range<usize>, value: Option<Reading<Node>>) -> Option<Reading<Node>> {
        let item = self.item(menu, range);
        let Some(mut value) = value else { return item };
        let Some(item) = item else { return Some(value) };
        match &value.value {
            Node::Standard(_) => Some(value),
            Node::Number(..) if menu != Menu::Key => Some(value),
            // `broadcast game over` often stands beside `set game over to 1`, and means the message.
            _ if !item.takes_words_on_trust() || menu == Menu::Message && !matches!(value.value, Node::Block(_)) => {
                Some(item)
            }
            Node::Name(Named::Stored(_), name, span) if self.names == Names::Known => {
                let name = excerpt(name);
                let doubt = Diagnostic::ambiguous(
                    *span,
                    format!("`{name}` is read as the variable, not as a name in the menu"),
                );
                value.doubts.push(doubt.hint(format!("write `({name})` for the variable, or `[{name} v]`")));
                Some(value)
            }
            // A message or a costume may well be called `round 2`.
            Node::Block(call) if call.opcode() == Some(Opcode::Round) => Some(item),
            _ => Some(if item.cost < value.cost { item } else { value }),
        }
    }

    /// `pick random 1 to n + 1` may add 1 to the draw, or to `n`.
    pub(super) fn doubt_about_its_end(
        &self,
        operator: &Layout,
        position: usize,
        operand: &Range<usize>,
        node: &Node,
    ) -> Option<Diagnostic> {
        if position > 0 || !matches!(operator.precedence(), Precedence::Sum | Precedence::Product) {
            return None;
        }
        let end = self.span(operand).end;
        let mut call = if let Node::Block(call) = node { call } else { return None };
        while matches!(call.opcode()?, Opcode::Add | Opcode::Subtract | Opcode::Multiply | Opcode::Divide | Opcode::Mod)
        {
            call = if let Node::Block(last) = call.inputs.last()? { last } else { return None };
        }
        let is_open_ended = matches!(call.opcode()?, Opcode::Random | Opcode::Round | Opcode::Math)
            && matches!(call.inputs.last()?, Node::Number(_, last) | Node::Name(.., last) if last.end == end);
        let message = "this block is read as ending here, before the arithmetic that follows";
        is_open_ended
            .then(|| Diagnostic::ambiguous(call.span, message).hint("show with round brackets what belongs to it"))
    }
}
