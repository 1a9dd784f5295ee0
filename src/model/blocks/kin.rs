//! Wordings that translators of lessons make from a language's own words, though Scratch has none
//! of them.
//!
//! A language that has two verbs for `set` gets either in any block. The words are taken from its
//! table.

use rustc_hash::FxHashSet;

use super::{Language, Opcode};

/// A meaning and one of its wordings.
type Row = (&'static str, &'static str);

/// A wording, with the row that it stands for. Both have their slots in the same order.
pub struct Kin {
    pub row: Row,
    pub text: String,
}

pub fn of(language: Language) -> Vec<Kin> {
    let table = Table::of(language);
    let mut kin = Vec::new();
    let setting = table.verbs_for_set();
    for &(opcode, row) in &table.rows {
        let Some((verb, rest)) = split_verb(row.1) else {
            continue;
        };
        let mut add = |text: String| kin.push(Kin { row, text });
        if sets(opcode) && setting.contains(&verb) {
            // Without its other words the block is told by its menu: a variable, or one of the
            // effects.
            let is_told_by_menu = matches!(
                opcode,
                Opcode::SetVariable | Opcode::SetEffect | Opcode::SetSoundEffect
            );
            for other in &setting {
                add(format!("{other} {rest}"));
                if is_told_by_menu && rest.find("%1") < rest.find("%2") {
                    add(format!("{other} %1 %2"));
                }
            }
        }
        let lenders: &[Opcode] = match opcode {
            Opcode::Move => &[Opcode::GoTo, Opcode::GoToXy],
            Opcode::TurnLeft | Opcode::TurnRight => &[Opcode::PointInDirection],
            _ => &[],
        };
        for other in table.verbs(lenders) {
            add(format!("{other} {rest}"));
        }
        if opcode == Opcode::Forever {
            for repeat in table.verbs(&[Opcode::Repeat]) {
                add(format!("{repeat} {}", row.1));
            }
        }
        if matches!(opcode, Opcode::Touching | Opcode::TouchingColor)
            && let Some(to) = table.word_for_to()
        {
            add(format!("{verb} {to} {rest}"));
        }
    }
    kin
}

/// Whether the block's English verb is `set`.
fn sets(opcode: Opcode) -> bool {
    opcode.spec().text.starts_with("set ")
}

/// A wording's first word, if it is long enough for a verb, and the rest.
fn split_verb(wording: &str) -> Option<(&str, &str)> {
    let (first, rest) = wording.split_once(' ').unwrap_or((wording, ""));
    (first.chars().count() >= 4 && first.chars().all(char::is_alphabetic)).then_some((first, rest))
}

/// A language's wordings, without those of devices.
struct Table {
    rows: Vec<(Opcode, Row)>,
}

impl Table {
    fn of(language: Language) -> Table {
        let rows = language
            .rows()
            .filter_map(|row| Some((Opcode::from_id(row.0)?, row)));
        Table {
            rows: rows
                .filter(|(opcode, _)| opcode.spec().category.offline_name().is_none())
                .collect(),
        }
    }

    fn verbs(&self, opcodes: &[Opcode]) -> impl Iterator<Item = &'static str> {
        let rows = self
            .rows
            .iter()
            .filter(|(opcode, _)| opcodes.contains(opcode));
        rows.filter_map(|(_, row)| Some(split_verb(row.1)?.0))
    }

    /// The words that start several of today's `set` blocks, and no block with a slot that does
    /// anything else.
    fn verbs_for_set(&self) -> Vec<&'static str> {
        let mut worded = FxHashSet::default();
        let mut setting = Vec::new();
        let mut others = FxHashSet::default();
        for &(opcode, (_, wording)) in &self.rows {
            let is_current = worded.insert(opcode);
            match split_verb(wording) {
                Some((verb, _)) if is_current && sets(opcode) => setting.push(verb),
                Some((verb, _)) if is_current && !opcode.spec().slots.is_empty() => {
                    _ = others.insert(verb)
                }
                _ => {}
            }
        }
        setting.sort_unstable();
        let repeated = setting
            .chunk_by(|a, b| a == b)
            .filter(|same| same.len() > 1)
            .map(|same| same[0]);
        repeated.filter(|verb| !others.contains(verb)).collect()
    }

    /// The short word of `distance to`.
    fn word_for_to(&self) -> Option<&'static str> {
        let (_, (_, wording)) = self
            .rows
            .iter()
            .find(|(opcode, _)| *opcode == Opcode::DistanceTo)?;
        let (_, to) = wording.strip_suffix(" %1")?.rsplit_once(' ')?;
        (to.chars().count() <= 3).then_some(to)
    }
}
