//! Colours that a script looks for and nothing has.

use std::cell::OnceCell;

use super::live_blocks;
use crate::engine::stage::palette;
use crate::engine::stage::{Skin, has_color};
use crate::engine::vm::Playable;
use crate::model::blocks::{Category, Opcode};
use crate::model::diagnostic::{Code, Diagnostic, Span, excerpt};
use crate::model::project::{Art, Block, Input, Project};
use crate::model::value::Rgb;
use crate::text::color_name;

/// How many pictures may be drawn to answer a question.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// A question is passed over if it could take more than a few small picture files that nothing
    /// has drawn yet.
    Quick,
    Thorough,
}

const FEW_PICTURES: usize = 3;
/// Of all of those together, in square steps.
const SMALL_AREA: f64 = 64.0 * 64.0;

struct Palettes<'a> {
    playable: &'a Playable,
    depth: Depth,
    blocks: Vec<Vec<&'a Block>>,
    /// For each target, whether its blocks can give it colours that its costumes lack.
    is_tinted: Vec<bool>,
    /// For each target, the colours of its costumes, once a hint needs them.
    own: Vec<OnceCell<Vec<Rgb>>>,
    /// None where the pen can have any colour.
    pen: Option<Vec<Rgb>>,
}

pub fn absent(playable: &Playable, depth: Depth) -> Vec<Diagnostic> {
    let blocks: Vec<_> = playable.project().targets.iter().map(live_blocks).collect();
    let palettes = Palettes {
        playable,
        depth,
        is_tinted: blocks
            .iter()
            .map(|blocks| blocks.iter().any(|block| tints(block)))
            .collect(),
        own: vec![OnceCell::new(); blocks.len()],
        pen: pen_colors(blocks.iter().flatten()),
        blocks,
    };
    let mut known = rustc_hash::FxHashMap::default();
    let mut finding = |(asker, block): (usize, &Block)| {
        let (own, sought) = match (block.opcode, &block.inputs[..]) {
            (Opcode::TouchingColor, [Input::Literal(sought)]) => (None, sought.to_color().0),
            (Opcode::ColorTouchingColor, [Input::Literal(own), Input::Literal(sought)]) => {
                (Some(own.to_color().0), sought.to_color().0)
            }
            _ => return None,
        };
        let found = known.entry((asker, own, sought)).or_insert_with(|| {
            own.and_then(|own| palettes.lacked(asker, own, sought))
                .or_else(|| palettes.nowhere(asker, sought))
        });
        found.clone().map(|found| Diagnostic {
            span: block.span,
            ..found
        })
    };
    palettes
        .blocks
        .iter()
        .enumerate()
        .flat_map(|(asker, blocks)| blocks.iter().map(move |block| (asker, *block)))
        .filter_map(&mut finding)
        .collect()
}

fn tints(block: &Block) -> bool {
    matches!(block.opcode, Opcode::SetEffect | Opcode::ChangeEffect)
        && ["COLOR", "BRIGHTNESS"].contains(&block.inputs[0].name().to_uppercase().as_str())
}

fn pen_colors<'a>(blocks: impl Iterator<Item = &'a &'a Block>) -> Option<Vec<Rgb>> {
    const BLUE: Rgb = Rgb([0, 0, 255]);
    let colors = blocks
        .filter(|block| block.opcode.spec().category == Category::Pen)
        .filter_map(|block| match (block.opcode, block.inputs.first()) {
            (Opcode::SetPenColor, Some(Input::Literal(color))) => Some(Some(color.to_color().0)),
            (Opcode::PenDown, _) => Some(Some(BLUE)),
            (
                Opcode::PenUp
                | Opcode::EraseAll
                | Opcode::Stamp
                | Opcode::SetPenSize
                | Opcode::ChangePenSize,
                _,
            ) => None,
            _ => Some(None),
        });
    colors.collect()
}

impl Palettes<'_> {
    fn project(&self) -> &Project {
        self.playable.project()
    }

    fn skins(&self, target: usize) -> impl Iterator<Item = &Skin> {
        self.playable.skins_of(target).iter().map(|skin| &**skin)
    }

    fn of(&self, target: usize) -> &[Rgb] {
        self.own[target].get_or_init(|| palette(self.skins(target)))
    }

    fn is_quick_to_draw(&self, targets: &[usize]) -> bool {
        let mut undrawn = Vec::new();
        for &target in targets {
            for (costume, skin) in self.project().targets[target]
                .costumes
                .iter()
                .zip(self.skins(target))
            {
                if matches!(costume.art, Art::File { .. }) && !skin.is_drawn() {
                    undrawn.push(skin);
                }
            }
        }
        // Measuring a picture reads its file, so the count comes first.
        let area = |skin: &&Skin| skin.frame().size.iter().product::<f64>();
        undrawn.len() <= FEW_PICTURES && undrawn.iter().map(area).sum::<f64>() <= SMALL_AREA
    }

    /// Whether it is certain that none of the targets has a colour that passes. The search ends at
    /// the first that does.
    fn all_lack(&self, targets: &[usize], passes: impl Fn(Rgb) -> bool) -> bool {
        if targets.iter().any(|target| self.is_tinted[*target]) {
            return false;
        }
        if self.depth == Depth::Quick && !self.is_quick_to_draw(targets) {
            return false;
        }
        let mut skins = Vec::new();
        for &target in targets {
            match self.own[target].get() {
                Some(colors) if colors.iter().any(|color| passes(*color)) => return false,
                Some(_) => {}
                None => skins.extend(self.skins(target)),
            }
        }
        skins.sort_by_cached_key(|skin| !skin.is_drawn());
        !skins.iter().any(|skin| has_color(skin, &passes))
    }

    /// The warning for a first colour of `color is touching` that is not the sprite's.
    fn lacked(&self, asker: usize, own: Rgb, sought: Rgb) -> Option<Diagnostic> {
        if !self.all_lack(&[asker], |color| color.passes_for_own(own)) {
            return None;
        }
        let colors = self.of(asker);
        let message = format!(
            "`{}` has no {} of its own, so this is never true",
            excerpt(&self.project().targets[asker].name),
            color_name(own)
        );
        let warning = Diagnostic::warning(Span::default(), message);
        Some(
            match colors.iter().min_by_key(|color| color.distance(own)) {
                _ if colors.iter().any(|color| color.passes_for_own(sought)) => warning
                    .hint(format!(
                        "swap the colours: the first is the sprite's own, and it has {}",
                        color_name(sought)
                    ))
                    .code(Code::SwappedColors),
                Some(nearest) => warning
                    .hint(format!("pick the colour from the sprite with the eyedropper; its nearest colour is {}", color_name(*nearest)))
                    .code(Code::AbsentColor),
                None => warning.code(Code::AbsentColor),
            },
        )
    }

    fn nowhere(&self, asker: usize, sought: Rgb) -> Option<Diagnostic> {
        let leaves_copies = self.blocks[asker].iter().any(|block| {
            matches!(
                block.opcode,
                Opcode::Stamp | Opcode::CreateClone | Opcode::WhenCloned
            )
        });
        let others: Vec<usize> = (0..self.blocks.len())
            .filter(|at| *at != asker || leaves_copies)
            .collect();
        let pen = self.pen.as_deref()?;
        if sought.passes_for(Rgb::WHITE)
            || pen.iter().any(|color| color.passes_for(sought))
            || !self.all_lack(&others, |color| color.passes_for(sought))
        {
            return None;
        }
        let mut nearest = (Rgb::WHITE, "the bare stage".to_owned());
        let sources = others.iter().map(|at| {
            (
                self.of(*at),
                format!("`{}`", excerpt(&self.project().targets[*at].name)),
            )
        });
        for (colors, name) in [(pen, "the pen".to_owned())].into_iter().chain(sources) {
            let own = colors
                .iter()
                .min_by_key(|color| color.distance(sought))
                .filter(|own| own.distance(sought) < nearest.0.distance(sought));
            nearest = own.map_or(nearest, |own| (*own, name));
        }
        let warning = Diagnostic::warning(
            Span::default(),
            format!(
                "nothing else on the stage is {}, so this is never true",
                color_name(sought)
            ),
        );
        Some(
            warning
                .hint(format!(
                    "pick the colour from the stage with the eyedropper; the nearest colour is {}, in {}",
                    color_name(nearest.0),
                    nearest.1
                ))
                .code(Code::AbsentColor),
        )
    }
}
