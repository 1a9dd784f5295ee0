//! The ways to spell one block. Which of them means it, [`super::blocks`] finds out.

use rustc_hash::FxHashMap;

use super::marks::Marks;
use crate::model::blocks::{Menu, Opcode, Shape, SlotKind};
use crate::model::project::{Block, Custom, Input, Part, Store};
use crate::model::stack;
use crate::model::value::{Value, number};
use crate::text::escape;
use crate::text::line::hints::filled;
use crate::text::line::scope::FileScope;

const BRACKETS: &str = "()[]<>{}/（）［＜＞&";

#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    pub translated: bool,
    /// With its category after `::`.
    pub marked: bool,
    /// With a backslash before each text and before a custom block's words, so that they are taken
    /// as they stand. Its menus are in square brackets.
    pub escaped: bool,
}

impl Style {
    pub const PLAIN: Style = Style {
        translated: false,
        marked: false,
        escaped: false,
    };

    /// From the most usual to the most explicit.
    pub const ALL: [Style; 8] = [
        Style {
            translated: true,
            marked: false,
            escaped: false,
        },
        Style {
            translated: true,
            marked: true,
            escaped: false,
        },
        Style {
            translated: true,
            marked: false,
            escaped: true,
        },
        Style {
            translated: true,
            marked: true,
            escaped: true,
        },
        Style::PLAIN,
        Style {
            translated: false,
            marked: true,
            escaped: false,
        },
        Style {
            translated: false,
            marked: false,
            escaped: true,
        },
        Style {
            translated: false,
            marked: true,
            escaped: true,
        },
    ];
}

pub struct Speller<'a> {
    pub file: &'a FileScope,
    pub wordings: FxHashMap<&'static str, &'static str>,
    /// The author's own, which are written again.
    pub marks: Marks<'a>,
    /// Whether every call gets `:: custom`.
    pub marks_calls: bool,
}

impl Speller<'_> {
    /// `reporters` has the spelling of the reporter in each slot. Those that it lacks are spelt in
    /// the same style.
    pub fn block(&self, block: &Block, style: Style, reporters: &[Option<String>]) -> String {
        let spec = if block.opcode == Opcode::IfElse {
            Opcode::If.spec()
        } else {
            block.opcode.spec()
        };
        let slot = |at: usize, kind: SlotKind| {
            let spelt = match reporters.get(at) {
                Some(Some(reporter)) => reporter.clone(),
                _ => self.input(kind, &block.inputs[at], style),
            };
            // Beside a `<` that compares, a condition's own brackets could be paired in another
            // way.
            let is_condition = block.inputs[at].block().is_some() && spelt.starts_with('<');
            if style.escaped && is_condition && kind != SlotKind::Condition {
                format!("({spelt})")
            } else {
                spelt
            }
        };
        let first_name = || name(&block.inputs[0].name());
        let mut marks = self.marks.of_block(block);
        let mut add_mark = |word: &'static str, is_wanted: bool| {
            if is_wanted && !marks.contains(&word) {
                marks.push(word);
            }
        };
        let words = match (block.opcode, block.custom.as_deref()) {
            (Opcode::Define, Some(custom)) => {
                let header_style = Style {
                    marked: style.marked || self.marks.inside(block).next().is_some(),
                    ..style
                };
                filled(
                    self.wording(spec.id, "define %1", style),
                    &[header(custom, header_style)],
                )
            }
            (_, Some(custom)) => {
                add_mark("custom", style.marked || self.marks_calls);
                let kinds = custom
                    .slots()
                    .take(block.inputs.len())
                    .map(|part| match part {
                        Part::Condition => SlotKind::Condition,
                        _ => SlotKind::Text,
                    });
                spell_parts(
                    &custom.parts,
                    kinds.enumerate().map(|(at, kind)| slot(at, kind)),
                    style,
                )
            }
            (Opcode::Unknown, _) => {
                add_mark("unknown", true);
                first_name()
            }
            (Opcode::Variable | Opcode::List, _) => {
                let is_stages = matches!(block.inputs[0], Input::StageName(_));
                add_mark(spec.category.word(), style.marked || is_stages);
                add_mark("stage", is_stages);
                first_name()
            }
            (Opcode::Parameter | Opcode::BooleanParameter, _) => {
                add_mark("custom-arg", style.marked);
                first_name()
            }
            _ => {
                add_mark(spec.category.word(), style.marked);
                let kinds = spec
                    .slots
                    .iter()
                    .take(block.inputs.len())
                    .map(|slot| slot.kind);
                let slots: Vec<String> =
                    kinds.enumerate().map(|(at, kind)| slot(at, kind)).collect();
                let wording = self
                    .wording(spec.id, spec.text, style)
                    .replace('(', "\\(")
                    .replace(')', "\\)");
                filled(&wording, &slots)
            }
        };
        let words = with_marks(words, &marks);
        match spec.shape {
            Shape::Reporter => format!("({words})"),
            Shape::Boolean => format!("<{words}>"),
            _ => words,
        }
    }

    fn wording(&self, meaning: &str, english: &'static str, style: Style) -> &'static str {
        self.wordings
            .get(meaning)
            .filter(|_| style.translated)
            .unwrap_or(&english)
    }

    fn input(&self, kind: SlotKind, input: &Input, style: Style) -> String {
        match input {
            Input::Empty => "<>".to_owned(),
            Input::Literal(Value::Bool(false)) if kind == SlotKind::Condition => "<>".to_owned(),
            Input::Literal(value) => self.literal(kind, &value.to_name(), style),
            Input::StageName(stages) => format!("({} :: stage)", name(stages)),
            Input::Block(block) if block.opcode.shape().reports() => {
                stack::deeper(|| self.block(block, style, &[]))
            }
            Input::Block(block) => {
                format!(
                    "({} :: unknown)",
                    name(&block.inputs.first().map(Input::name).unwrap_or_default())
                )
            }
        }
    }

    fn literal(&self, kind: SlotKind, text: &str, style: Style) -> String {
        let takes_numbers = matches!(
            kind,
            SlotKind::Choice(Menu::Position | Menu::Note, _) | SlotKind::Number | SlotKind::Angle
        );
        let is_round = takes_numbers && text.is_empty()
            || (takes_numbers || kind == SlotKind::Text) && is_number(text);
        match kind {
            _ if is_round => format!("({text})"),
            SlotKind::Field(menu) | SlotKind::Choice(menu, _)
                if !takes_numbers || menu.position(text).is_some() =>
            {
                let is_square =
                    matches!(kind, SlotKind::Field(_)) || style.escaped || text.is_empty();
                // A backslash would make a name of one of the menu's own items, and a variable's
                // menu has only names.
                let may_escape = menu.position(text).is_none() && Store::of_menu(menu).is_none();
                let style = Style {
                    escaped: style.escaped && may_escape,
                    ..style
                };
                let item = self.item(menu, text, style);
                if is_square {
                    format!("[{} v]", escaped_if(style, escape::spell_name(item, "]")))
                } else {
                    format!("({} v)", name(item))
                }
            }
            SlotKind::Choice(..) => {
                format!("[{}]", escaped_if(style, escape::spell_name(text, "]")))
            }
            SlotKind::Color => format!("[{}]", escape::spell_text(text, "]")),
            _ => format!("[{}]", escaped_if(style, escape::spell_text(text, "]"))),
        }
    }

    /// A fixed item's wording. Where a sprite has that name, only its value in an `.sb3` tells the
    /// two apart.
    fn item<'v>(&self, menu: Menu, value: &'v str, style: Style) -> &'v str {
        let Some(at) = menu.position(value) else {
            return value;
        };
        let english = menu.items()[at].1;
        let wording = self.wording(&format!("={english}"), english, style);
        if menu.offers_sprites() && self.file.sprites.contains(wording) {
            value
        } else {
            wording
        }
    }
}

fn is_number(text: &str) -> bool {
    let has_fraction = text
        .split_once('.')
        .is_some_and(|(_, rest)| rest.starts_with(|next: char| next.is_ascii_digit()));
    number::parse_plain(text).is_some() || has_fraction && text.parse::<f64>().is_ok()
}

/// A name, as it stands among a block's words or in round brackets.
fn name(plain: &str) -> String {
    let mut spelt = escape::spell_name(plain, BRACKETS);
    while spelt.contains("::") {
        spelt = spelt.replace("::", ":\\:");
    }
    spelt
}

fn escaped_if(style: Style, spelt: String) -> String {
    if !style.escaped || spelt.is_empty() || spelt.starts_with('\\') {
        return spelt;
    }
    match spelt.strip_prefix("u{") {
        Some(rest) => format!("\\u{{75}}{{{rest}"),
        None => format!("\\{spelt}"),
    }
}

pub fn with_marks(words: String, marks: &[&str]) -> String {
    if marks.is_empty() {
        words
    } else {
        format!("{words} :: {}", marks.join(" "))
    }
}

pub fn header(custom: &Custom, style: Style) -> String {
    let mark = if style.marked { " :: custom-arg" } else { "" };
    let parameters = custom
        .slots()
        .zip(&custom.parameters)
        .map(|(part, parameter)| {
            let name = name(parameter);
            if *part == Part::Condition {
                format!("<{name}{mark}>")
            } else {
                format!("({name}{mark})")
            }
        });
    spell_parts(&custom.parts, parameters, style)
}

fn spell_parts(parts: &[Part], mut slots: impl Iterator<Item = String>, style: Style) -> String {
    let spelt = parts.iter().map(|part| match part {
        Part::Label(label) => {
            let words: Vec<_> = name(label)
                .split(' ')
                .map(|word| escaped_if(style, word.to_owned()))
                .collect();
            words.join(" ")
        }
        _ => slots.next().unwrap_or_default(),
    });
    let line = spelt.collect::<Vec<_>>().join(" ");
    // At the start of a line these would be a mark, a declaration or a row.
    if line.starts_with(['+', '-', '−', '–', '＋', '@', '|']) {
        format!("\\{line}")
    } else {
        line
    }
}
