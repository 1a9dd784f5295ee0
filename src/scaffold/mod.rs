//! The text of a new project: a small game, or a lesson page's scripts with a stand-in for all that they mention.

mod owners;
mod sentences;
mod stand_ins;

use std::fmt::Write;

use owners::Owner;
use stand_ins::Mentions;

use crate::blocks::{Language, Shape};
use crate::diagnostic::{Source, Span, printable};
use crate::project::{Block, Project};
use crate::syntax::{self, Document, NoFiles, PageKind, phrase};

pub const STARTER: &str = include_str!("../../templates/starter.sb-text");

const SPRITE: &str = "Sprite1";

/// A script of the page, in each of its versions.
struct Lineage {
    owner: Owner,
    name: String,
    first: Vec<Block>,
    latest: Vec<Block>,
}

struct Scaffold<'a> {
    project: &'a Project,
    language: Language,
    lineages: Vec<Lineage>,
    /// The text of the idle groups, and of the variants.
    hints: Vec<(Owner, String)>,
    variants: String,
    last_variant: Option<String>,
}

/// None if the page has no scripts.
pub fn from_page(page: &Source, kind: PageKind) -> Option<String> {
    let pieces = Some(syntax::pieces(&page.text, kind)).filter(|pieces| !pieces.is_empty())?;
    let mut document = Document::of_page(page, kind, &NoFiles);
    let (mut main, found) = (document.main(), document.finish());
    let number_at = |span: Span| pieces.partition_point(|piece| piece.lines[0].start <= span.start);
    let faulty: Vec<_> = found.iter().filter(|found| found.is_error()).map(|error| number_at(error.span)).collect();
    // A call of a block whose definition is left out is then marked as one.
    main.project
        .targets
        .iter_mut()
        .for_each(|sprite| sprite.scripts.retain(|script| !faulty.contains(&number_at(script.blocks[0].span))));
    let has_sentences = sentences::unbracket(&mut main.project);
    let scripts = || main.project.targets[1..].iter().flat_map(|sprite| &sprite.scripts);
    let mentions = Mentions::of(scripts().flat_map(|script| &script.blocks));
    let owners = owners::of_pieces(&page.text, &pieces, &mentions.sprites);
    let (hints, variants, lineages, last_variant) = Default::default();
    let mut scaffold =
        Scaffold { project: &main.project, language: main.dialect.language(), lineages, hints, variants, last_variant };
    for ((number, piece), owner) in (1..).zip(&pieces).zip(&owners) {
        let is_inside = |span: Span| number_at(span) == number;
        if let Some(error) = found.iter().find(|found| found.is_error() && is_inside(found.span)) {
            let lines: String = piece.text(&page.text).lines().map(|line| format!("// {line}\n")).collect();
            scaffold
                .hints
                .push((owner.clone(), format!("\n// Piece {number} is left out: {}.\n{lines}", error.message)));
            continue;
        }
        let scripts = scripts().filter(|script| is_inside(script.blocks[0].span));
        // A hat that the reader has added has the place of the block under it.
        let as_written = scripts.map(|script| {
            &script.blocks[usize::from(script.blocks.get(1).is_some_and(|next| next.span == script.blocks[0].span))..]
        });
        scaffold.add_piece(number, owner, &as_written.collect::<Vec<_>>());
    }
    let name = std::path::Path::new(&page.name).file_name().unwrap_or_default().to_string_lossy();
    let mut text = format!("// The scripts of {}. Each guess is marked; change what is wrong.\n", printable(&name));
    text.extend(
        has_sentences
            .then_some("// A guess: the page writes text in round brackets, so a name that nothing sets is text.\n"),
    );
    text.extend(scaffold.last_variant.iter().map(|last| {
        format!("// Each script stands in its first version. The variant `{last}` is the lesson's end.\n")
    }));
    let mentions_of = |owner: &Owner| {
        let own =
            scripts().filter(|script| owners.get(number_at(script.blocks[0].span).wrapping_sub(1)) == Some(owner));
        Mentions::of(own.flat_map(|script| &script.blocks))
    };
    Some(text + &scaffold.targets(&owners, &mentions, mentions_of) + &scaffold.variants)
}

fn first_lines(blocks: &[Block]) -> Vec<&Block> {
    blocks
        .iter()
        .flat_map(|block| [block].into_iter().chain(block.bodies.iter().flat_map(|body| first_lines(body))))
        .collect()
}

/// A lesson that changes the top of a long script prints only that, so a much shorter version keeps the rest.
fn with_rest_of(top: &[Block], old: &[Block]) -> Vec<Block> {
    let shared = top.iter().rev().find_map(|block| old.iter().position(|old| old.has_first_line_of(block)));
    let rest = shared
        .filter(|_| top.len() < old.len() && !top.last().is_some_and(Block::is_cap))
        .map_or(&[][..], |at| &old[at + 1..]);
    [top, rest].concat()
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

    /// The stage and the sprites, with the scripts' first versions.
    fn targets(&self, owners: &[Owner], all: &Mentions, mentions_of: impl Fn(&Owner) -> Mentions) -> String {
        let mut sprites = Vec::new();
        for owner in owners {
            sprites.extend(
                if let Owner::Sprite(name) = owner
                    && !sprites.contains(&(owner, name))
                {
                    Some((owner, name))
                } else {
                    None
                },
            );
        }
        let mut text = format!("\n@stage\n{}{}", all.backdrops(), mentions_of(&Owner::Stage).sounds());
        text += &self.scripts_of(&Owner::Stage);
        text += &all.extras(|extra| sprites.iter().any(|(_, name)| *name == extra));
        for (&(owner, name), at) in sprites.iter().zip(0..) {
            let (own, is_pictured) = (mentions_of(owner), name != SPRITE);
            let guess = if is_pictured {
                "the page shows this sprite above these scripts"
            } else {
                "all the scripts belong to one sprite"
            };
            let place = if at == 0 { String::new() } else { format!(" x={} y=80", 110 * ((at - 1) % 4) - 165) };
            let _ = writeln!(text, "\n// A guess: {guess}.\n@sprite {}{place}", phrase(name));
            text += &(own.costumes(is_pictured.then_some(name)) + &own.sounds() + &self.scripts_of(owner));
        }
        text
    }

    fn scripts_of(&self, owner: &Owner) -> String {
        let lineages = self.lineages.iter().filter(|lineage| lineage.owner == *owner);
        let scripts = lineages.map(|lineage| format!("\n@script {}\n{}", lineage.name, self.spelt(&lineage.first)));
        scripts.chain(self.hints.iter().filter(|(whose, _)| whose == owner).map(|(_, hint)| hint.clone())).collect()
    }

    fn add_piece(&mut self, number: usize, owner: &Owner, stacks: &[&[Block]]) {
        let (earlier, mut changed, mut loose) = (self.lineages.len(), Vec::new(), Vec::new());
        for &stack in stacks {
            let has_hat = stack[0].opcode.shape() == Shape::Hat;
            match self.later_version(stack, owner, earlier).filter(|(at, _)| !changed.contains(at)) {
                Some((at, version)) if version != self.lineages[at].latest => {
                    self.lineages[at].latest = version;
                    changed.push(at);
                }
                Some(_) if has_hat => {}
                None if has_hat => {
                    let nth = self.lineages.len() - earlier;
                    let name = if nth == 0 { format!("piece {number}") } else { format!("piece {number}.{}", nth + 1) };
                    self.lineages.push(Lineage {
                        owner: owner.clone(),
                        name,
                        first: stack.to_vec(),
                        latest: stack.to_vec(),
                    });
                }
                _ => loose.push(self.spelt(stack)),
            }
        }
        if !loose.is_empty() {
            let guess = "A guess: these blocks have no hat, so they are a hint and do not run.";
            self.hints
                .push((owner.clone(), format!("\n@script hint {number} idle=true\n// {guess}\n{}", loose.join("\n"))));
        }
        if !changed.is_empty() {
            let from = self
                .last_variant
                .replace(format!("piece {number}"))
                .map(|last| format!(" from={last}"))
                .unwrap_or_default();
            let target =
                if let Owner::Sprite(name) = owner { format!("sprite {}", phrase(name)) } else { "stage".to_owned() };
            let _ = write!(self.variants, "\n@variant piece {number}{from}\n@{target}\n");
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
    fn later_version(&self, stack: &[Block], owner: &Owner, earlier: usize) -> Option<(usize, Vec<Block>)> {
        let (lines, has_hat) = (first_lines(stack), stack[0].opcode.shape() == Shape::Hat);
        let likeness = |lineage: &Lineage| {
            let (old, mut version) = (first_lines(&lineage.latest), lineage.latest.clone());
            let kept = old.iter().filter(|old| lines.iter().any(|line| line.has_first_line_of(old))).count();
            match stack {
                // A custom block has one definition. Any other hat may start many scripts, so more must agree.
                _ if has_hat => {
                    let is_like = stack[0].custom.is_some()
                        || 2 * kept > old.len().min(lines.len()) && (kept > 1 || old.len() == 1);
                    (old[0].has_first_line_of(&stack[0]) && is_like).then(|| (kept, with_rest_of(stack, &version)))
                }
                [wrapper] if lines.len() > 1 && kept > 1 => {
                    (rewrite(&mut version, wrapper) == 1).then_some((kept, version))
                }
                _ => None,
            }
        };
        let candidates = self.lineages[..earlier]
            .iter()
            .enumerate()
            .filter(|(_, lineage)| lineage.owner == *owner)
            .filter_map(|(at, lineage)| Some((at, likeness(lineage)?)));
        candidates.max_by_key(|(_, (kept, _))| *kept).map(|(at, (_, version))| (at, version))
    }
}
