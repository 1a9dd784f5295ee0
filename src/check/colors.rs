//! Colours that a script looks for and nothing has.

use std::cell::OnceCell;

use super::live_blocks;
use crate::blocks::{Category, Opcode};
use crate::diagnostic::{Code, Diagnostic, Span, excerpt};
use crate::project::{Block, Input, Project};
use crate::stage::palette;
use crate::syntax::color_name;
use crate::value::Rgb;
use crate::vm::Playable;

struct Palettes<'a> {
    playable: &'a Playable,
    blocks: Vec<Vec<&'a Block>>,
    /// For each target, the colours of its costumes, once they are needed. None where its blocks can make any other.
    own: Vec<OnceCell<Option<Vec<Rgb>>>>,
    /// None where the pen can have any colour.
    pen: Option<Vec<Rgb>>,
}

pub fn absent(playable: &Playable) -> Vec<Diagnostic> {
    let blocks: Vec<_> = playable.project().targets.iter().map(live_blocks).collect();
    let palettes = Palettes {
        playable,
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
            own.and_then(|own| palettes.lacked(asker, own, sought)).or_else(|| palettes.nowhere(asker, sought))
        });
        found.clone().map(|found| Diagnostic { span: block.span, ..found })
    };
    palettes
        .blocks
        .iter()
        .enumerate()
        .flat_map(|(asker, blocks)| blocks.iter().map(move |block| (asker, *block)))
        .filter_map(&mut finding)
        .collect()
}

fn pen_colors<'a>(blocks: impl Iterator<Item = &'a &'a Block>) -> Option<Vec<Rgb>> {
    const BLUE: Rgb = Rgb([0, 0, 255]);
    let colors = blocks.filter(|block| block.opcode.spec().category == Category::Pen).filter_map(|block| {
        match (block.opcode, block.inputs.first()) {
            (Opcode::SetPenColor, Some(Input::Literal(color))) => Some(Some(color.to_color().0)),
            (Opcode::PenDown, _) => Some(Some(BLUE)),
            (Opcode::PenUp | Opcode::EraseAll | Opcode::Stamp | Opcode::SetPenSize | Opcode::ChangePenSize, _) => None,
            _ => Some(None),
        }
    });
    colors.collect()
}

impl Palettes<'_> {
    fn project(&self) -> &Project {
        self.playable.project()
    }

    fn of(&self, target: usize) -> Option<&[Rgb]> {
        let tints = |block: &&Block| {
            matches!(block.opcode, Opcode::SetEffect | Opcode::ChangeEffect)
                && ["COLOR", "BRIGHTNESS"].contains(&block.inputs[0].name().to_uppercase().as_str())
        };
        let colors = || palette(self.playable.skins_of(target).iter().map(|skin| &**skin));
        self.own[target].get_or_init(|| (!self.blocks[target].iter().any(tints)).then(colors)).as_deref()
    }

    /// The warning for a first colour of `color is touching` that is not the sprite's.
    fn lacked(&self, asker: usize, own: Rgb, sought: Rgb) -> Option<Diagnostic> {
        let colors = self.of(asker).filter(|colors| !colors.iter().any(|color| color.passes_for_own(own)))?;
        let message = format!(
            "`{}` has no {} of its own, so this is never true",
            excerpt(&self.project().targets[asker].name),
            color_name(own)
        );
        let warning = Diagnostic::warning(Span::default(), message);
        Some(match colors.iter().min_by_key(|color| color.distance(own)) {
            _ if colors.iter().any(|color| color.passes_for_own(sought)) => warning
                .hint(format!("swap the colours: the first is the sprite's own, and it has {}", color_name(sought)))
                .code(Code::SwappedColors),
            Some(nearest) => {
                warning.hint(format!("its nearest colour is {}", color_name(*nearest))).code(Code::AbsentColor)
            }
            None => warning.code(Code::AbsentColor),
        })
    }

    fn nowhere(&self, asker: usize, sought: Rgb) -> Option<Diagnostic> {
        let leaves_copies = self.blocks[asker]
            .iter()
            .any(|block| matches!(block.opcode, Opcode::Stamp | Opcode::CreateClone | Opcode::WhenCloned));
        let mut nearest = (Rgb::WHITE, "the bare stage".to_owned());
        let targets = self.project().targets.iter().enumerate().filter(|(at, _)| *at != asker || leaves_copies);
        let sources = targets.map(|(at, target)| Some((self.of(at)?, format!("`{}`", excerpt(&target.name)))));
        for source in [self.pen.as_deref().map(|pen| (pen, "the pen".to_owned()))].into_iter().chain(sources) {
            let (colors, name) = source?;
            if sought.passes_for(Rgb::WHITE) || colors.iter().any(|color| color.passes_for(sought)) {
                return None;
            }
            let own = colors
                .iter()
                .min_by_key(|color| color.distance(sought))
                .filter(|own| own.distance(sought) < nearest.0.distance(sought));
            nearest = own.map_or(nearest, |own| (*own, name));
        }
        let warning = Diagnostic::warning(
            Span::default(),
            format!("nothing else on the stage is {}, so this is never true", color_name(sought)),
        );
        Some(
            warning
                .hint(format!("the nearest colour is {}, in {}", color_name(nearest.0), nearest.1))
                .code(Code::AbsentColor),
        )
    }
}
