//! Chooses among blocks that are spelt alike, by what stands in their slots.

use super::expression::Precedence;
use super::items::{Item, Kind, Overrides, text_of};
use super::matcher::{Filling, Match};
use super::scope::Scope;
use super::written::{Written, css_color, is_numeric};
use crate::model::blocks::spelling::{Meaning, menu_item};
use crate::model::blocks::{Category, Languages, Menu, Opcode, SlotKind, fold};
use crate::model::project::{Part, Store};
use crate::text::escape;

/// How badly a match suits its slots: the sum of a grade for each. The grades mean nothing but
/// their order among blocks that are spelt alike.
type Penalty = u32;
/// The slot holds just what it is for.
const PERFECT: Penalty = 0;
/// It is a usual thing there, but would be in other slots too.
const USUAL: Penalty = 1;
const UNUSUAL: Penalty = 2;
const ODD: Penalty = 3;
/// It is the wrong sort of thing, such as a word for a number.
const WRONG_SORT: Penalty = 4;
/// A menu's arrow stands where there is no menu, though any text would do.
const STRAY_MENU: Penalty = 5;
/// Scratch's editor would not let it stand there at all.
const OUT_OF_PLACE: Penalty = 6;
/// The menu has no such item. A misfit is still the block that was meant, if no other is.
const MISFIT: Penalty = 20;

/// Whether the match could be meant at all.
pub fn is_possible(found: &Match, items: &[Item], scope: Scope<'_>) -> bool {
    penalty(found, items, scope).is_some()
}

/// Whether each slot holds what it is meant for.
pub fn suits_its_slots(found: &Match, items: &[Item], scope: Scope<'_>) -> bool {
    let Meaning::Block(opcode) = found.spelling.meaning else {
        return true;
    };
    let suits = |(position, filling): (usize, &Filling)| {
        let kind = opcode.spec().slots[found.spelling.slot(position)].kind;
        let items = &items[filling.items.clone()];
        let is_condition = matches!(
            items,
            [Item {
                kind: Kind::Angle(_),
                ..
            }]
        );
        let is_hex =
            matches!(Written::of(items, scope), Written::Text(text) if text.starts_with('#'));
        let is_item =
            matches!(Written::of(items, scope), Written::Item(text) if !is_numeric(&text));
        is_condition == (kind == SlotKind::Condition)
            && (!is_hex || kind == SlotKind::Color)
            && (!is_item || kind.menu().is_some())
            && (kind.menu().is_none()
                || !matches!(Written::of(items, scope), Written::Number(_))
                || matches!(kind.menu(), Some(Menu::Position | Menu::Note)))
    };
    found.slots.iter().enumerate().all(suits)
        && penalty(found, items, scope).is_some_and(|penalty| penalty < MISFIT)
}

/// Another block that the same items could be.
#[derive(Clone, Copy)]
pub enum Rival<'m> {
    /// Nothing speaks for either.
    Equal(&'m Match),
    /// It is the less likely, but nothing in the project rules it out.
    Fair(&'m Match),
}

/// What speaks against a match, weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// The line asks for another category with `::`.
    overridden: bool,
    misfit: bool,
    /// It is an extension's block, where a core block is likelier.
    yields_to_core: bool,
    penalty: Penalty,
    /// The wording is in none of the languages that the file speaks.
    foreign: bool,
    /// How many of its slots hold operators without brackets.
    operators: usize,
    lacks_the_sign: bool,
    /// Scratch's palette does not offer the block.
    hidden: bool,
    /// The wording is that of an earlier translation.
    earlier: bool,
    /// The wording is not English.
    translated: bool,
}

impl Rank {
    fn of(found: &Match, items: &[Item], overrides: Overrides, scope: Scope<'_>) -> Option<Rank> {
        let penalty = penalty(found, items, scope)?;
        let spoken = scope.file.languages | Languages::ENGLISH;
        Some(Rank {
            overridden: overrides
                .category
                .is_some_and(|wanted| wanted != category(found)),
            misfit: penalty >= MISFIT,
            yields_to_core: yields_to_core(found, items, scope),
            penalty,
            foreign: !found.spelling.languages.meets(spoken),
            operators: found
                .slots
                .iter()
                .filter(|slot| slot.loosest < Precedence::Operand)
                .count(),
            lacks_the_sign: lacks_the_sign(found, items, scope),
            hidden: opcode(found).is_some_and(Opcode::is_hidden),
            earlier: !found.spelling.is_current(spoken),
            translated: !found.spelling.languages.meets(Languages::ENGLISH),
        })
    }

    /// What is left without the grounds that only make one block likelier than another.
    fn firm_grounds(self) -> Rank {
        Rank {
            yields_to_core: false,
            penalty: 0,
            translated: false,
            ..self
        }
    }
}

/// The best of the matches, and its rival if it has one.
pub fn best<'m>(
    matches: &'m [Match],
    items: &[Item],
    overrides: Overrides,
    scope: Scope<'_>,
) -> Option<(&'m Match, Option<Rival<'m>>)> {
    if let [only] = matches {
        return Some((only, None));
    }
    let mut ranked: Vec<_> = matches
        .iter()
        .filter_map(|found| Some((Rank::of(found, items, overrides, scope)?, found)))
        .collect();
    ranked.sort_by_key(|(rank, found)| (*rank, found.spelling.meaning));
    let (&(rank, first), rest) = ranked.split_first()?;
    for &(other_rank, other) in rest {
        // Several devices have a `when tilted`; offline they all do the same.
        if other_rank.misfit
            || other.spelling.meaning == first.spelling.meaning
            || needs_a_device(other)
        {
            continue;
        }
        if other_rank == rank {
            return Some((first, Some(Rival::Equal(other))));
        }
        let is_as_likely = other_rank.penalty <= rank.penalty + USUAL;
        if other_rank.firm_grounds() == rank.firm_grounds()
            && is_as_likely
            && is_open(first, other, items, scope)
        {
            return Some((first, Some(Rival::Fair(other))));
        }
    }
    Some((first, None))
}

/// Whether what stands in the slots would make as good sense in the `other` block.
fn is_open(first: &Match, other: &Match, items: &[Item], scope: Scope<'_>) -> bool {
    if let Some((store, name)) = stored_name(first, items, scope) {
        let is_another_kind = match stored_name(other, items, scope) {
            Some((other_store, _)) => other_store != store,
            None => {
                category(other) == Category::Pen
                    && menu_item(Menu::PenPart, &name, scope.file.languages).is_some()
            }
        };
        if is_another_kind && !scope.knows(store, &name) {
            return true;
        }
    }
    let is_computed = |slot: &Filling| {
        matches!(
            Written::of(&items[slot.items.clone()], scope),
            Written::Name(..) | Written::Reporter(_)
        )
    };
    match (opcode(first), opcode(other)) {
        (Some(Opcode::Item), Some(Opcode::ItemNumber)) => true,
        (Some(Opcode::TouchingColor), Some(Opcode::Touching)) => {
            first.slots.iter().all(is_computed)
        }
        _ => first.slots.is_empty(),
    }
}

/// The variable or list that a match names in a menu.
pub fn stored_name(found: &Match, items: &[Item], scope: Scope<'_>) -> Option<(Store, String)> {
    let slots = opcode(found)?.spec().slots;
    found
        .slots
        .iter()
        .enumerate()
        .find_map(|(position, filling)| {
            let store = Store::of_menu(slots[found.spelling.slot(position)].kind.menu()?)?;
            Some((
                store,
                Written::of(&items[filling.items.clone()], scope).label()?,
            ))
        })
}

fn opcode(found: &Match) -> Option<Opcode> {
    if let Meaning::Block(opcode) = found.spelling.meaning {
        Some(opcode)
    } else {
        None
    }
}

fn needs_a_device(found: &Match) -> bool {
    category(found).offline_name().is_some() || category(found) == Category::MakeyMakey
}

/// The pen and the music are as common in lessons as the core blocks, and a device is rare.
fn yields_to_core(found: &Match, items: &[Item], scope: Scope<'_>) -> bool {
    if matches!(
        opcode(found),
        Some(Opcode::SetPenPart | Opcode::ChangePenPart)
    ) {
        // Some languages word these as they word a variable's blocks. Only the pen's menu is round.
        let is_round_menu = |slot: &Filling| {
            let items = &items[slot.items.clone()];
            matches!(items[0].kind, Kind::Round(_))
                && matches!(Written::of(items, scope), Written::Item(_))
        };
        return !found.slots.iter().any(is_round_menu);
    }
    category(found).is_extension() && !matches!(category(found), Category::Pen | Category::Music)
}

/// Keys leave out punctuation, but a closing `?` or `%` is all that tells some blocks apart, as
/// `loud?` from `loudness`.
fn lacks_the_sign(found: &Match, items: &[Item], scope: Scope<'_>) -> bool {
    let sign = match text_of(&items[found.start..found.end], scope.source)
        .chars()
        .next_back()
    {
        Some('?' | '？' | '؟') => '?',
        Some('%' | '％' | '٪') => '%',
        _ => return false,
    };
    opcode(found).is_some_and(|opcode| !opcode.spec().text.ends_with(sign))
}

pub fn category(found: &Match) -> Category {
    match found.spelling.meaning {
        Meaning::Block(opcode) => opcode.spec().category,
        Meaning::Else | Meaning::End => Category::Control,
        Meaning::Custom(_) => Category::Custom,
    }
}

/// None if the match cannot be meant at all.
fn penalty(found: &Match, items: &[Item], scope: Scope<'_>) -> Option<Penalty> {
    let opcode = match found.spelling.meaning {
        Meaning::Block(Opcode::Define) => return None,
        // `as` is also `if` or `when` in Afrikaans and Frisian.
        Meaning::Block(Opcode::As)
            if !scope.file.testing && !names_an_item(found, items, scope) =>
        {
            return None;
        }
        Meaning::Block(opcode) => opcode,
        Meaning::Else | Meaning::End => return Some(PERFECT),
        Meaning::Custom(number) => {
            return Some(custom_penalty(
                found,
                items,
                &scope.target.customs[number].parts,
                scope,
            ));
        }
    };
    let spec = opcode.spec();
    let mut total = 0;
    for (position, filling) in found.slots.iter().enumerate() {
        let kind = spec.slots[found.spelling.slot(position)].kind;
        let at_edge = filling.items.start == found.start || filling.items.end == found.end;
        let too_loose = match kind {
            SlotKind::Condition => false,
            // `(length of (word) - 1)` could mean the length of a difference, but hardly does.
            _ if spec.shape.reports() && at_edge => filling.loosest < Precedence::Operand,
            _ => filling.loosest < Precedence::Comparison,
        };
        if too_loose {
            return None;
        }
        let written = Written::of(&items[filling.items.clone()], scope);
        // `([cos v] of [word])` is a function of a text, unless a sprite has that name.
        let is_stranger =
            matches!(&written, Written::Text(name) if !scope.file.sprites.contains(name));
        total += slot_penalty(kind, &written, scope)?
            + if opcode == Opcode::PropertyOf && is_stranger {
                ODD
            } else {
                PERFECT
            };
    }
    // Japanese `stop` is its menu alone, and others are nearly so: only the item tells them from a
    // slip.
    let is_mute = |item: &Item| {
        item.is_operand()
            || matches!(item.kind, Kind::Word) && fold(item.text(scope.source)).is_empty()
    };
    let told_by_item = matches!(
        opcode,
        Opcode::MicrobitWhenGesture | Opcode::ForceWhenGesture
    ) || items[found.start..found.end].iter().all(is_mute);
    (!told_by_item || total <= USUAL || has_its_own_sign(found, items, scope)).then_some(total)
}

fn names_an_item(found: &Match, items: &[Item], scope: Scope<'_>) -> bool {
    let written = |slot: &Filling| Written::of(&items[slot.items.clone()], scope);
    let mut slots = found.slots.iter().map(written);
    slots.any(|slot| matches!(slot, Written::Item(_) | Written::Text(_)))
}

/// Māori writes `mod` as `%` and Nynorsk divides with `:`, which keys leave out.
fn has_its_own_sign(found: &Match, items: &[Item], scope: Scope<'_>) -> bool {
    let sign = match opcode(found) {
        Some(Opcode::Mod) => "%",
        Some(Opcode::Divide) => ":",
        _ => return false,
    };
    found.spelling.languages.meets(scope.file.languages)
        && matches!(&items[found.start..found.end], [_, between, _] if between.text(scope.source) == sign)
}

/// Custom blocks may differ only in case, in punctuation or in the shape of a slot.
fn custom_penalty(found: &Match, items: &[Item], parts: &[Part], scope: Scope<'_>) -> Penalty {
    let mut written = Vec::new();
    let mut at = found.start;
    for end in found.slots.iter().map(Some).chain([None]) {
        let words = &items[at..end.map_or(found.end, |slot| slot.items.start)];
        written.extend(
            (!words.is_empty()).then(|| Part::Label(escape::name(text_of(words, scope.source)))),
        );
        if let Some(slot) = end {
            let is_condition = text_of(&items[slot.items.clone()], scope.source).starts_with('<');
            written.push(if is_condition {
                Part::Condition
            } else {
                Part::Slot
            });
            at = slot.items.end;
        }
    }
    let differing = |(written, defined): (&Part, &Part)| match written {
        _ if written == defined => PERFECT,
        Part::Label(_) => WRONG_SORT,
        _ => USUAL,
    };
    written
        .iter()
        .zip(parts)
        .map(differing)
        .sum::<Penalty>()
        .min(MISFIT - 1)
}

fn slot_penalty(kind: SlotKind, written: &Written<'_>, scope: Scope<'_>) -> Option<Penalty> {
    Some(match (kind, written) {
        (SlotKind::Field(menu), _) => field_penalty(menu, written, scope)?,
        (SlotKind::Choice(menu, _), Written::Item(_) | Written::Text(_)) if menu.is_closed() => {
            field_penalty(menu, written, scope)?
        }
        (SlotKind::Choice(menu, _), _) if menu.is_closed() => UNUSUAL,
        (SlotKind::Choice(Menu::Position, _), Written::Number(_)) => PERFECT,
        (SlotKind::Choice(..), Written::Item(_)) => PERFECT,
        (SlotKind::Choice(..), _) => USUAL,
        (SlotKind::Condition, Written::Number(_)) => return None,
        (SlotKind::Condition, Written::Item(_) | Written::Text(_)) => OUT_OF_PLACE,
        (SlotKind::Condition, Written::Name(..)) => UNUSUAL,
        // Several languages have one word for `while` and `when`, and `when [timer v] > (3)` is the
        // hat.
        (
            SlotKind::Condition,
            Written::Expression(
                [
                    Item {
                        kind: Kind::Square(_),
                        ..
                    },
                    ..,
                ],
            ),
        ) => UNUSUAL,
        (SlotKind::Condition, _) => PERFECT,
        (SlotKind::Color, Written::Number(_)) => UNUSUAL,
        (SlotKind::Color, Written::Item(name)) if is_color(name, scope) => USUAL,
        (SlotKind::Color, Written::Item(_)) => WRONG_SORT,
        (SlotKind::Color, Written::Text(text)) if !is_color(text, scope) => WRONG_SORT,
        (SlotKind::Color, _) => PERFECT,
        (SlotKind::Text, Written::Item(_)) => STRAY_MENU,
        (SlotKind::Text, _) => USUAL,
        (_, Written::Item(text)) if !is_numeric(text) => OUT_OF_PLACE,
        (_, Written::Text(text)) if !is_numeric(text) => WRONG_SORT,
        (SlotKind::Number | SlotKind::Angle, _) => USUAL,
    })
}

fn is_color(text: &str, scope: Scope<'_>) -> bool {
    text.starts_with('#')
        || is_numeric(text)
        || scope.file.colors.contains_key(&text.to_lowercase())
        || css_color(text).is_some()
}

fn field_penalty(menu: Menu, written: &Written<'_>, scope: Scope<'_>) -> Option<Penalty> {
    let label = written.label()?;
    // A menu is written with its ` v`, and the further from that the less likely it is one.
    let unmarked = match written {
        Written::Item(_) => PERFECT,
        Written::Text(_) => USUAL,
        _ => ODD,
    };
    let Some(store) = Store::of_menu(menu) else {
        let listed = menu_item(menu, &label, scope.file.languages).is_some();
        return Some(if listed {
            unmarked.min(USUAL)
        } else if menu.is_closed() {
            MISFIT
        } else {
            USUAL + unmarked
        });
    };
    let other = if store == Store::List {
        Store::Variable
    } else {
        Store::List
    };
    Some(match written {
        Written::Item(_) | Written::Text(_) if scope.knows(store, &label) => PERFECT,
        _ if scope.knows(other, &label) => WRONG_SORT + unmarked,
        // French spells `change` and `add` alike, and lessons have far more variables than lists.
        _ if store == Store::List => UNUSUAL + unmarked,
        _ => USUAL + unmarked,
    })
}
