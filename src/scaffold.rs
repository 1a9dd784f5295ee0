//! The text of a new project: a small game, or a lesson page's scripts with a stand-in for all that they mention.

use std::fmt::Write;

use crate::blocks::{Language, Menu, Opcode, SlotKind};
use crate::diagnostic::{Source, Span};
use crate::project::{Block, Input, Project};
use crate::syntax::{self, Document, NoFiles, PageKind, phrase};
use crate::value::Rgb;

pub const STARTER: &str = include_str!("../templates/starter.sb-text");

const SPRITE: &str = "Sprite1";

/// A script of the page, in each of its versions.
struct Lineage {
    name: String,
    first: Vec<Block>,
    latest: Vec<Block>,
}

struct Scaffold<'a> {
    project: &'a Project,
    language: Language,
    lineages: Vec<Lineage>,
    /// The text of the idle groups, and of the variants.
    hints: String,
    variants: String,
    last_variant: Option<String>,
}

/// None if the page has no scripts.
pub fn from_page(page: &Source, kind: PageKind) -> Option<String> {
    let pieces = Some(syntax::pieces(&page.text, kind)).filter(|pieces| !pieces.is_empty())?;
    let mut document = Document::of_page(page, kind, &NoFiles);
    let (main, found) = (document.main(), document.finish());
    let (hints, variants, lineages, last_variant) = Default::default();
    let mut scaffold =
        Scaffold { project: &main.project, language: main.dialect.language(), lineages, hints, variants, last_variant };
    let mut taken = Vec::new();
    for (number, piece) in (1..).zip(&pieces) {
        let is_inside =
            |span: Span| (piece.lines[0].start..=piece.lines[piece.lines.len() - 1].end).contains(&span.start);
        if let Some(error) = found.iter().find(|found| found.is_error() && is_inside(found.span)) {
            let lines: String = piece.text(&page.text).lines().map(|line| format!("// {line}\n")).collect();
            let _ = write!(scaffold.hints, "\n// Piece {number} is left out: {}.\n{lines}", error.message);
            continue;
        }
        let scripts = main.project.targets[1..]
            .iter()
            .flat_map(|sprite| &sprite.scripts)
            .filter(|script| is_inside(script.blocks[0].span));
        // A hat that the reader has added has the place of the block under it.
        let as_written = scripts.map(|script| {
            &script.blocks[usize::from(script.blocks.get(1).is_some_and(|next| next.span == script.blocks[0].span))..]
        });
        let stacks: Vec<_> = as_written.collect();
        scaffold.add_piece(number, &stacks);
        taken.extend(stacks.into_iter().flatten());
    }
    let name = std::path::Path::new(&page.name)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .replace(char::is_control, " ");
    let mut text = format!(
        "// The scripts of {name}. Each guess is marked; change what is wrong.\n\n{}",
        Mentions::of(&taken).stand_ins()
    );
    for lineage in &scaffold.lineages {
        let _ = write!(text, "\n@script {}\n{}", lineage.name, scaffold.spelt(&lineage.first));
    }
    Some(text + &scaffold.hints + &scaffold.variants)
}

fn first_lines(blocks: &[Block]) -> Vec<&Block> {
    blocks
        .iter()
        .flat_map(|block| [block].into_iter().chain(block.bodies.iter().flat_map(|body| first_lines(body))))
        .collect()
}

/// Puts a block in the place of each that has its first line, and says how many there were.
fn rewrite(blocks: &mut [Block], new: &Block) -> usize {
    let in_block = |block: &mut Block| match block.has_first_line_of(new) {
        true => {
            *block = new.clone();
            1
        }
        false => block.bodies.iter_mut().map(|body| rewrite(body, new)).sum(),
    };
    blocks.iter_mut().map(in_block).sum()
}

impl Scaffold<'_> {
    fn spelt(&self, blocks: &[Block]) -> String {
        syntax::print_stack(self.project, 1, blocks, self.language)
    }

    fn add_piece(&mut self, number: usize, stacks: &[&[Block]]) {
        let (earlier, mut changed, mut loose) = (self.lineages.len(), Vec::new(), Vec::new());
        for &stack in stacks {
            let has_hat = stack[0].opcode.shape() == crate::blocks::Shape::Hat;
            match self.later_version(stack, has_hat, earlier).filter(|(at, _)| !changed.contains(at)) {
                Some((at, version)) if version != self.lineages[at].latest => {
                    self.lineages[at].latest = version;
                    changed.push(at);
                }
                Some(_) => {}
                None if has_hat => {
                    let nth = self.lineages.len() - earlier;
                    let name = if nth == 0 { format!("piece {number}") } else { format!("piece {number}.{}", nth + 1) };
                    self.lineages.push(Lineage { name, first: stack.to_vec(), latest: stack.to_vec() });
                }
                None => loose.push(self.spelt(stack)),
            }
        }
        if !loose.is_empty() {
            let _ = write!(
                self.hints,
                "\n@script hint {number} idle=true\n// A guess: these blocks have no hat, so they are a hint and do not run.\n{}",
                loose.join("\n")
            );
        }
        if !changed.is_empty() {
            let from = self
                .last_variant
                .replace(format!("piece {number}"))
                .map(|last| format!(" from={last}"))
                .unwrap_or_default();
            let _ = write!(self.variants, "\n@variant piece {number}{from}\n@sprite {SPRITE}\n");
            for Lineage { name, latest, .. } in changed.into_iter().map(|at| &self.lineages[at]) {
                let script = self.spelt(latest);
                let _ = write!(
                    self.variants,
                    "@script {name} replace=true\n// A guess: piece {number} is a later version of {name}.\n{script}"
                );
            }
        }
    }

    /// Which of the `earlier` scripts a stack is a new version of, and that version whole.
    fn later_version(&self, stack: &[Block], has_hat: bool, earlier: usize) -> Option<(usize, Vec<Block>)> {
        let lines = first_lines(stack);
        let likeness = |lineage: &Lineage| {
            let (old, mut version) = (first_lines(&lineage.latest), lineage.latest.clone());
            let kept = old.iter().filter(|old| lines.iter().any(|line| line.has_first_line_of(old))).count();
            match stack {
                // A custom block has one definition. Any other hat may start many scripts, so more must agree.
                _ if has_hat => {
                    let is_like = stack[0].custom.is_some()
                        || 2 * kept > old.len().min(lines.len()) && (kept > 1 || old.len() == 1);
                    (old[0].has_first_line_of(&stack[0]) && is_like).then(|| (kept, stack.to_vec()))
                }
                [wrapper] if lines.len() > 1 && kept > 1 => {
                    (rewrite(&mut version, wrapper) == 1).then_some((kept, version))
                }
                _ => None,
            }
        };
        let candidates =
            self.lineages[..earlier].iter().enumerate().filter_map(|(at, lineage)| Some((at, likeness(lineage)?)));
        candidates.max_by_key(|(_, (kept, _))| *kept).map(|(at, (_, version))| (at, version))
    }
}

/// What the scripts need of a scene, in the order in which they name it.
#[derive(Default)]
struct Mentions {
    sprites: Vec<String>,
    costumes: Vec<String>,
    backdrops: Vec<String>,
    sounds: Vec<String>,
    own_colors: Vec<String>,
    colors: Vec<String>,
}

impl Mentions {
    fn of(blocks: &[&Block]) -> Mentions {
        let mut all = Mentions::default();
        let mut note = |block: &Block| {
            for (at, (slot, input)) in block.opcode.spec().slots.iter().zip(&block.inputs).enumerate() {
                let (Input::Literal(value), name) = (input, input.name()) else { continue };
                let (known, name) = match (slot.kind, slot.kind.menu()) {
                    (SlotKind::Color, _) if block.opcode == Opcode::ColorTouchingColor && at == 0 => {
                        (&mut all.own_colors, value.to_color().0.to_string())
                    }
                    (SlotKind::Color, _) if block.opcode != Opcode::SetPenColor && value.to_color().0 != Rgb::WHITE => {
                        (&mut all.colors, value.to_color().0.to_string())
                    }
                    (_, Some(menu))
                        if menu.position(&name).is_some()
                            || name.is_empty()
                            || name == SPRITE
                            || name.parse::<f64>().is_ok() =>
                    {
                        continue;
                    }
                    (_, Some(Menu::Costume)) => (&mut all.costumes, name),
                    (_, Some(Menu::Backdrop | Menu::BackdropName)) => (&mut all.backdrops, name),
                    (_, Some(Menu::Sound)) => (&mut all.sounds, name),
                    (_, Some(menu)) if menu.offers_sprites() => (&mut all.sprites, name),
                    _ => continue,
                };
                known.extend((!known.contains(&name)).then_some(name));
            }
        };
        blocks.iter().for_each(|block| block.visit(&mut note));
        all
    }

    fn stand_ins(&self) -> String {
        const FILLS: [&str; 6] = ["#7fb3e6", "#f2b880", "#9ad0a5", "#d9a7d0", "#e6d57f", "#b3b8cc"];
        let label = |name: &str, place: &str| {
            format!("  @text {} {place}size=11 fill=#22263a\n", syntax::quoted(&crate::diagnostic::excerpt(name)))
        };
        let mut text = "@stage\n".to_owned();
        for name in self
            .backdrops
            .iter()
            .map(String::as_str)
            .chain((self.backdrops.is_empty() && !self.colors.is_empty()).then_some("scene"))
        {
            let _ = write!(
                text,
                "// A guess: a stand-in for this backdrop.\n@backdrop {}\n{}",
                phrase(name),
                label(name, "y=168 ")
            );
            for (at, color) in self.colors.iter().enumerate() {
                let x = (200 - 30 * ((at - at.min(1)) as i64 / 2 % 7)) * if at % 2 == 0 { -1 } else { 1 };
                let (what, shape, place) = match at {
                    0 => ("a floor", "y=-170 width=480 height=20".to_owned(), "x=-200 y=-150 ".to_owned()),
                    _ => (
                        "a wall",
                        format!("x={x} width=20 height=280"),
                        format!("x={x} y={} ", 150 - 12 * (at as i64 / 2 % 2)),
                    ),
                };
                let _ = write!(
                    text,
                    "  // A guess: the scripts look for {color}, so here it is {what}.\n  @rect {shape} fill={color}\n{}",
                    label(color, &place)
                );
            }
        }
        for (at, name) in self.sprites.iter().enumerate() {
            let (is_floor, fill) = (at == 0 && self.colors.is_empty(), FILLS[(at + 1) % FILLS.len()]);
            let (place, width) = if is_floor {
                ("y=-160".to_owned(), 480)
            } else {
                (format!("x={} y={}", 110 - 110 * (at % 4) as i64, -70 + 60 * (at / 4 % 4) as i64), 90)
            };
            let _ = write!(
                text,
                "\n// A guess: the scripts name this sprite, so here is a stand-in.\n@sprite {} {place}\n@costume stand-in\n  @rect width={width} height=24 fill={fill}\n{}",
                phrase(name),
                label(name, "")
            );
        }
        let _ = writeln!(text, "\n// A guess: all the scripts belong to one sprite.\n@sprite {SPRITE}");
        let plain = (self.costumes.is_empty() && !self.own_colors.is_empty()).then_some("sensors");
        for (at, name) in self.costumes.iter().map(String::as_str).chain(plain).enumerate() {
            let _ = write!(
                text,
                "// A guess: a stand-in for this costume.\n@costume {}\n  @rect width=48 height=36 fill={}\n{}",
                phrase(name),
                FILLS[at % FILLS.len()],
                label(name, "")
            );
            for (color, side) in self.own_colors.iter().zip(
                [
                    "y=-20 width=40 height=4",
                    "x=26 width=4 height=28",
                    "x=-26 width=4 height=28",
                    "y=20 width=40 height=4",
                ]
                .iter()
                .cycle(),
            ) {
                let _ = writeln!(text, "  // A guess: the sprite senses with {color}.\n  @rect {side} fill={color}");
            }
        }
        for name in &self.sounds {
            let _ = writeln!(
                text,
                "// The scripts play a sound. To hear it, add a file and write: @sound {} file=sound.wav",
                phrase(name)
            );
        }
        text
    }
}
