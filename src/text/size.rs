//! The limits on how much a text may hold, which keep the memory that it takes within bounds.

use crate::model::diagnostic::{Diagnostic, Span};
use crate::model::limits;
use crate::model::project::{Art, Costume, Figure, Part, Project, Shape, Target};

pub fn crowded_line(span: Span) -> Diagnostic {
    let message = format!(
        "this line has more than {} words, which is the limit",
        limits::LINE_WORDS
    );
    Diagnostic::error(span, message)
}

/// How much of a project has been read. Each method gives an error at `span` once a limit is
/// passed.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// Attributes, list items and grid cells.
    items: usize,
    words: usize,
    blocks: usize,
    shapes: usize,
    sprites: usize,
    named_bytes: usize,
}

impl Tally {
    pub fn add_items(&mut self, count: usize, span: Span) -> Result<(), Diagnostic> {
        self.items = self.items.saturating_add(count);
        self.check(span)
    }

    pub fn add_words(&mut self, count: usize, span: Span) -> Result<(), Diagnostic> {
        self.words += count;
        self.check(span)
    }

    pub fn add_blocks(&mut self, count: usize, span: Span) -> Result<(), Diagnostic> {
        self.blocks += count;
        self.check(span)
    }

    pub fn add_shapes(&mut self, count: usize, span: Span) -> Result<(), Diagnostic> {
        self.shapes += count;
        self.check(span)
    }

    pub fn set_sprites(&mut self, count: usize, span: Span) -> Result<(), Diagnostic> {
        self.sprites = count;
        self.check(span)
    }

    pub fn add_file(&mut self, bytes: usize, span: Span) -> Result<(), Diagnostic> {
        self.named_bytes += bytes;
        self.check(span)
    }

    /// For reading the scripts again.
    pub fn forget_scripts(&mut self) {
        self.words = 0;
        self.blocks = 0;
    }

    pub fn words(&self) -> usize {
        self.words
    }

    pub fn is_past_a_limit(&self) -> bool {
        self.check(Span::default()).is_err()
    }

    fn check(&self, span: Span) -> Result<(), Diagnostic> {
        let excess = if self.items.saturating_add(self.words) > limits::WORDS {
            format!(
                "has more than {} words, list items and grid cells",
                limits::WORDS
            )
        } else if self.blocks > limits::BLOCKS {
            format!("has more than {} blocks", limits::BLOCKS)
        } else if self.shapes > limits::SHAPES {
            format!("draws more than {} shapes", limits::SHAPES)
        } else if self.sprites > limits::SPRITES {
            format!("has more than {} sprites", limits::SPRITES)
        } else if self.named_bytes > limits::NAMED_BYTES {
            format!("names more than {} MB of files", limits::NAMED_BYTES >> 20)
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(
            span,
            format!("by here the project {excess}, which is the limit"),
        ))
    }
}

/// The size of one copy of a project, in blocks. Its art, names and comments count by the memory
/// that they take.
pub fn in_blocks(project: &Project) -> usize {
    const BLOCK_BYTES: usize = 200;
    project.size() + project.targets.iter().map(other_bytes).sum::<usize>() / BLOCK_BYTES
}

/// Why `blocks` are too many for all the variants together, if they are.
pub fn check_variants(blocks: usize, span: Span) -> Result<(), Diagnostic> {
    if blocks <= limits::VARIED_BLOCKS {
        return Ok(());
    }
    let most = limits::VARIED_BLOCKS;
    Err(Diagnostic::error(
        span,
        format!("the variants come to more than {most} blocks in all, which is the limit"),
    ))
}

fn other_bytes(target: &Target) -> usize {
    const NAME_BYTES: usize = 64;
    let mut bytes = size_of::<Target>() + target.name.len();
    let names = (target.variables.iter().map(|variable| &variable.name))
        .chain(target.lists.iter().map(|list| &list.name))
        .chain(target.sounds.iter().map(|sound| &sound.name))
        .chain(&target.notes);
    bytes += names.map(|name| NAME_BYTES + name.len()).sum::<usize>();
    bytes += target.costumes.iter().map(costume_bytes).sum::<usize>();
    target.visit(&mut |block| {
        bytes += block.comment.as_ref().map_or(0, String::len);
        for part in block.custom.iter().flat_map(|custom| &custom.parts) {
            bytes += NAME_BYTES
                + if let Part::Label(label) = part {
                    label.len()
                } else {
                    0
                };
        }
    });
    bytes
}

fn costume_bytes(costume: &Costume) -> usize {
    let shape_bytes = |shape: &Shape| match &shape.figure {
        Figure::Polygon(points) => size_of::<Shape>() + size_of_val(&points[..]),
        Figure::Text { text, .. } => size_of::<Shape>() + text.len(),
        _ => size_of::<Shape>(),
    };
    let art = match &costume.art {
        // Copies share a file's bytes.
        Art::File { .. } => 0,
        Art::Drawing(shapes) | Art::Scene(shapes) => shapes.iter().map(shape_bytes).sum(),
        Art::Tiles(map) => size_of_val(&map.cells[..]),
    };
    size_of::<Costume>() + costume.name.len() + art
}
