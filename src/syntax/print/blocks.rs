//! Writes scripts as standard scratchblocks.
//!
//! Each line is read back, and is spelt out further until it means its block:
//! first with `::` marks, then in English. So no table of clashing wordings and names is needed.

use rustc_hash::FxHashMap;

use crate::blocks::{Category, Language, Menu, Opcode, Shape, SlotKind};
use crate::diagnostic::{Code, Span};
use crate::project::{Block, Custom, Input, Part, Script, Target};
use crate::stack;
use crate::syntax::builder::{Builder, Step};
use crate::syntax::definition::{self, WARP_COMMENT};
use crate::syntax::hints::{Hints, filled};
use crate::syntax::line::{Gap, Line, Mark};
use crate::syntax::scope::{FileScope, Scope, TargetScope};
use crate::syntax::{declaration, escape, items, statements};
use crate::value::{Value, number};

const BRACKETS: &str = "()[]<>{}/（）［＜＞&";
/// Deeper blocks are indented no further, or a text could grow a thousandfold. Their `end`s say where they belong.
const MOST_INDENTS: usize = 100;

pub struct BlockPrinter<'a> {
    file: &'a FileScope,
    target: TargetScope,
    wordings: FxHashMap<&'static str, &'static str>,
    hints: Hints,
    /// Whether every call gets `:: custom`.
    pub marks_calls: bool,
}

#[derive(Clone, Copy, PartialEq)]
struct Style {
    translated: bool,
    marked: bool,
}

impl Style {
    const PLAIN: Style = Style { translated: false, marked: false };
    const TRIES: [Style; 4] = [
        Style { translated: true, marked: false },
        Style { translated: true, marked: true },
        Style::PLAIN,
        Style { translated: false, marked: true },
    ];
}

impl<'a> BlockPrinter<'a> {
    pub fn new(file: &'a FileScope, target: &Target, language: Language) -> BlockPrinter<'a> {
        let mut scope = TargetScope::of(target);
        let definitions = target.scripts.iter().filter_map(|script| script.hat()?.custom.as_deref());
        scope.define(definitions.filter_map(|custom| {
            let header = header(custom, Style::PLAIN);
            Some(definition::read(&items::read(&header, Span::new(0, header.len())).ok()?.items, &header))
        }));
        BlockPrinter { file, target: scope, wordings: language.wordings(), hints: Hints::silent(), marks_calls: false }
    }

    /// Loose blocks come last, in a group that does not start.
    pub fn scripts(&self, target: &Target, text: &mut String) {
        for note in &target.notes {
            text.push('\n');
            comment_lines(note, "", text);
        }
        let (started, loose): (Vec<&Script>, Vec<&Script>) =
            target.scripts.iter().partition(|script| script.hat().is_some());
        for (at, script) in started.iter().chain(&loose).enumerate() {
            text.push_str(if at == started.len() { "\n@script loose blocks idle=true\n" } else { "\n" });
            self.stack(&script.blocks, script.hat().and_then(|hat| hat.custom.as_deref()), 0, text);
        }
    }

    /// A reporter without its outer brackets.
    pub fn monitored(&self, reporter: &Block) -> String {
        let line = self.line(reporter, None);
        line[1..line.len() - 1].to_owned()
    }

    pub fn stack(&self, blocks: &[Block], definition: Option<&Custom>, depth: usize, text: &mut String) {
        let indent = "  ".repeat(depth.min(MOST_INDENTS));
        for block in blocks {
            let mut comments: Vec<&str> = block.comment.as_deref().into_iter().collect();
            block
                .inputs
                .iter()
                .filter_map(Input::block)
                .for_each(|input| input.visit(&mut |inner| comments.extend(inner.comment.as_deref())));
            let comment = comments.join("\n");
            let fits_beside = block.opcode != Opcode::Define
                && comment.len() <= 60
                && !comment.contains(|letter: char| letter.is_control() || "([<".contains(letter));
            if !fits_beside && !comments.is_empty() {
                comment_lines(&comment, &indent, text);
            }
            text.extend([&indent, &self.line(block, definition)].map(String::as_str));
            if block.custom.as_ref().is_some_and(|custom| custom.warp) {
                text.extend([" // ", WARP_COMMENT]);
            } else if fits_beside && !comments.is_empty() {
                text.push_str(format!(" // {comment}").trim_end());
            }
            text.push('\n');
            for (at, body) in block.bodies.iter().enumerate() {
                stack::deeper(|| self.stack(body, definition, depth + 1, text));
                text.extend([
                    &indent,
                    self.closer(if at + 1 < block.bodies.len() { &Step::Else } else { &Step::End }),
                    "\n",
                ]);
            }
        }
    }

    /// `else` or `end`. scratchblocks knows `end` in every language, and few other words for it.
    pub fn closer(&self, step: &Step) -> &'static str {
        let translated =
            || self.wordings.get("else").filter(|translated| self.read(translated, None) == Some(Step::Else));
        if *step == Step::Else { translated().unwrap_or(&"else") } else { "end" }
    }

    pub fn line(&self, block: &Block, definition: Option<&Custom>) -> String {
        let mut line = String::new();
        for style in Style::TRIES {
            line = self.block(block, style);
            if matches!(self.read(&line, definition), Some(Step::Block(read)) if same_line(&read, block)) {
                break;
            }
        }
        line
    }

    fn read(&self, source: &str, definition: Option<&Custom>) -> Option<Step> {
        let (scope, mut diagnostics) =
            (Scope { source, file: self.file, target: &self.target, definition }, Vec::new());
        let line = Line::read(source, Span::new(0, source.len()), Gap::None);
        let stretch = line.stretch.ok().filter(|stretch| {
            stretch.comment.is_none() && line.mark == Mark::None && !declaration::starts_declaration(source)
        })?;
        let [statement] = &statements::of_line(&stretch, scope, &mut diagnostics)[..] else { return None };
        let step = Builder::new(scope, &self.hints, &mut diagnostics).statement(statement);
        step.filter(|_| {
            !diagnostics.iter().any(|diagnostic| diagnostic.is_error() || diagnostic.code == Code::Ambiguous)
        })
    }

    fn wording(&self, meaning: &str, english: &'static str, style: Style) -> &'static str {
        self.wordings.get(meaning).filter(|_| style.translated).unwrap_or(&english)
    }

    fn block(&self, block: &Block, style: Style) -> String {
        let spec = if block.opcode == Opcode::IfElse { Opcode::If.spec() } else { block.opcode.spec() };
        let name = || escape::spell_name(&block.inputs[0].name(), BRACKETS).replace("::", ":\\:");
        let (words, mark) = match (block.opcode, block.custom.as_deref()) {
            (Opcode::Define, Some(custom)) => {
                return filled(self.wording(spec.id, "define %1", style), &[header(custom, style)]);
            }
            (_, Some(custom)) => (
                spell_parts(&custom.parts, block.inputs.iter().map(|input| self.input(SlotKind::Text, input, style))),
                "custom",
            ),
            (Opcode::Unknown, _) => return format!("{} :: unknown", name()),
            (Opcode::Variable | Opcode::List, _) if matches!(block.inputs[0], Input::StageName(_)) => {
                return format!("({} :: {} stage)", name(), spec.category.word());
            }
            (Opcode::Variable | Opcode::List, _) => (name(), spec.category.word()),
            (Opcode::Parameter | Opcode::BooleanParameter, _) => (name(), "custom-arg"),
            _ => {
                let slots: Vec<String> = spec
                    .slots
                    .iter()
                    .zip(&block.inputs)
                    .map(|(slot, input)| self.input(slot.kind, input, style))
                    .collect();
                let wording = self.wording(spec.id, spec.text, style).replace('(', "\\(").replace(')', "\\)");
                (filled(&wording, &slots), spec.category.word())
            }
        };
        let words = if style.marked && spec.category != Category::Operators
            || self.marks_calls && block.opcode == Opcode::Call
        {
            format!("{words} :: {mark}")
        } else {
            words
        };
        match spec.shape {
            Shape::Reporter => format!("({words})"),
            Shape::Boolean => format!("<{words}>"),
            _ => words,
        }
    }

    fn input(&self, kind: SlotKind, input: &Input, style: Style) -> String {
        let value = match input {
            Input::Empty | Input::Literal(Value::Bool(false)) => return "<>".to_owned(),
            Input::StageName(name) => return format!("({} :: stage)", escape::spell_name(name, BRACKETS)),
            Input::Block(block) if block.opcode.shape().reports() => return stack::deeper(|| self.block(block, style)),
            Input::Block(block) => {
                return format!(
                    "({} :: unknown)",
                    escape::spell_name(&block.inputs.first().map(Input::name).unwrap_or_default(), BRACKETS)
                );
            }
            Input::Literal(value) => value,
        };
        let text = value.to_name();
        let is_number = number::parse_plain(&text).is_some()
            || text.split_once('.').is_some_and(|(_, rest)| rest.starts_with(|next: char| next.is_ascii_digit()))
                && text.parse::<f64>().is_ok();
        match kind {
            SlotKind::Field(menu) => format!("[{} v]", escape::spell_name(self.item(menu, &text, style), "]")),
            SlotKind::Choice(Menu::Position | Menu::Note, _) | SlotKind::Number | SlotKind::Angle | SlotKind::Text
                if is_number =>
            {
                format!("({text})")
            }
            SlotKind::Choice(Menu::Position | Menu::Note, _) | SlotKind::Number | SlotKind::Angle
                if text.is_empty() =>
            {
                "()".to_owned()
            }
            SlotKind::Choice(menu, _) => {
                let item = self.item(menu, &text, style);
                if style.marked || item.is_empty() {
                    format!("[{} v]", escape::spell_name(item, "]"))
                } else {
                    format!("({} v)", escape::spell_name(item, BRACKETS))
                }
            }
            _ => format!("[{}]", escape::spell_text(&text, "]")),
        }
    }

    /// A fixed item's wording. Where a sprite has that name, only its value in an `.sb3` tells the two apart.
    fn item<'v>(&self, menu: Menu, value: &'v str, style: Style) -> &'v str {
        let Some(at) = menu.position(value) else { return value };
        let english = menu.items()[at].1;
        let wording = self.wording(&format!("={english}"), english, style);
        if menu.offers_sprites() && self.file.sprites.contains(wording) { value } else { wording }
    }
}

fn header(custom: &Custom, style: Style) -> String {
    let mark = if style.marked { " :: custom-arg" } else { "" };
    let parameters = custom.slots().zip(&custom.parameters).map(|(part, name)| {
        let name = escape::spell_name(name, BRACKETS).replace("::", ":\\:");
        if *part == Part::Condition { format!("<{name}{mark}>") } else { format!("({name}{mark})") }
    });
    spell_parts(&custom.parts, parameters)
}

fn spell_parts(parts: &[Part], mut slots: impl Iterator<Item = String>) -> String {
    let spelt = parts.iter().map(|part| match part {
        Part::Label(label) => escape::spell_name(label, BRACKETS).replace("::", ":\\:"),
        _ => slots.next().unwrap_or_default(),
    });
    let line = spelt.collect::<Vec<_>>().join(" ");
    // At the start of a line these would be a mark, a declaration or a row.
    if line.starts_with(['+', '-', '−', '–', '＋', '@', '|']) { format!("\\{line}") } else { line }
}

pub fn comment_lines(comment: &str, indent: &str, text: &mut String) {
    for line in comment.replace("\r\n", "\n").split(['\n', '\r']) {
        text.extend([format!("{indent}// {}", line.replace(char::is_control, " ")).trim_end(), "\n"]);
    }
}

/// Whether two blocks have the same first line. Text cannot tell a typed 5 from a computed one.
fn same_line(read: &Block, meant: &Block) -> bool {
    let named = |block: &Block| block.custom.as_ref().map(|custom| (custom.parts.clone(), custom.parameters.clone()));
    let same_input = |pair: (&Input, &Input)| match pair {
        (Input::Block(read), Input::Block(meant)) => stack::deeper(|| same_line(read, meant)),
        (Input::Empty, Input::Literal(Value::Bool(false))) => true,
        (Input::Literal(read), Input::Literal(meant)) => read.to_name() == meant.to_name(),
        (read, meant) => read == meant,
    };
    (read.opcode == meant.opcode || (read.opcode, meant.opcode) == (Opcode::If, Opcode::IfElse))
        && named(read) == named(meant)
        && read.inputs.len() == meant.inputs.len()
        && read.inputs.iter().zip(&meant.inputs).all(same_input)
}
