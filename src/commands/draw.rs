//! `greenflag draw`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::convert::language;
use super::{Failure, Opening, tell};
use crate::engine::compile::Purpose;
use crate::host::files::{NewFile, Output, protect};
use crate::model::blocks::Language;
use crate::model::diagnostic::{counted, excerpt, nearest, printable};
use crate::model::limits;
use crate::model::project::{Project, Script, Target};
use crate::open::FileError;
use crate::output::picture::blocks::{Detail, Drawing, Layout, SIGNATURE, Style, Theme};
use crate::output::picture::{self, Typesetter};

/// Pixels to a step at `--scale 1`. They make the words 16 and 24 pixels high.
const SVG_PIXELS: f64 = 4.0 / 3.0;
const PNG_PIXELS: f64 = 2.0;

/// Draw scripts as blocks, for a worksheet or a slide
#[derive(Args)]
#[command(
    after_help = "Examples:\n  greenflag draw game.sb3 scripts.svg\n  greenflag draw game.sb3 jump.png --sprite Cat --script 2 --lang de --high-contrast"
)]
pub struct Draw {
    /// A .sb-text or .sb3 project, a lesson's folder, or a page
    file: PathBuf,
    /// The picture to write; its ending, .svg or .png, says which kind
    out: PathBuf,
    /// Draw only this sprite's scripts, or with `Stage` the stage's
    #[arg(long, value_name = "NAME")]
    sprite: Option<String>,
    /// Draw only this one of the scripts, counted from 1
    #[arg(long, value_name = "N")]
    script: Option<usize>,
    /// Word the blocks in this language, such as `de` or `ar`, instead of the file's own
    #[arg(long, value_name = "CODE", value_parser = language)]
    lang: Option<Language>,
    /// Draw this many times as large, from 0.1 to 20
    #[arg(long, value_name = "TIMES", default_value_t = 1.0, value_parser = scale)]
    scale: f64,
    /// Use Scratch's high-contrast colours, with black words
    #[arg(long)]
    high_contrast: bool,
    #[command(flatten)]
    opening: Opening,
}

fn scale(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|it| (0.1..=20.0).contains(it));
    number.ok_or("write a number from 0.1 to 20")
}

impl Draw {
    pub(super) fn run(self) -> Result<ExitCode, Failure> {
        let loaded = self.opening.open(&self.file, Purpose::Running)?;
        protect(&loaded.files, [(Output::Drawing, Some(self.out.as_path()))])?;
        let scripts = self
            .chosen(loaded.playable.project())
            .map_err(|why| FileError::reading(&self.file, why))?;
        let style = Style {
            language: self.lang.unwrap_or(loaded.dialect.language()),
            theme: if self.high_contrast {
                Theme::HighContrast
            } else {
                Theme::Standard
            },
            detail: Detail::Full,
        };
        let bytes = self
            .picture(&scripts, style)
            .map_err(|why| FileError::writing(&self.out, why))?;
        NewFile::with(&self.out, &bytes)?.finish()?;
        let out = printable(&self.out.to_string_lossy());
        let count = counted(scripts.len(), "script");
        tell(&format!("Wrote {out}, with {count}.\n"));
        Ok(ExitCode::SUCCESS)
    }

    /// The scripts to draw, each with its owner.
    fn chosen<'a>(&self, project: &'a Project) -> Result<Vec<(&'a Target, &'a Script)>, String> {
        let (targets, whose) = match &self.sprite {
            Some(name) => (
                std::slice::from_ref(target_named(project, name)?),
                format!("`{}`", excerpt(name)),
            ),
            None => (&project.targets[..], "it".to_owned()),
        };
        let mut scripts = Vec::new();
        for target in targets {
            scripts.extend(target.scripts.iter().map(|script| (target, script)));
        }
        match self.script {
            _ if scripts.is_empty() => Err(format!("{whose} has no scripts")),
            None => Ok(scripts),
            Some(number) if (1..=scripts.len()).contains(&number) => Ok(vec![scripts[number - 1]]),
            Some(number) => Err(format!(
                "there is no script {number}; {whose} has {}, counted from 1",
                counted(scripts.len(), "script")
            )),
        }
    }

    fn picture(&self, scripts: &[(&Target, &Script)], style: Style) -> Result<Vec<u8>, String> {
        let mut count = 0;
        for block in scripts.iter().flat_map(|(_, script)| &script.blocks) {
            block.visit(&mut |_| count += 1);
        }
        if count > limits::DRAWN_BLOCKS {
            return Err(format!(
                "it would have {count} blocks, and the limit is {}; pick some with --sprite or --script",
                limits::DRAWN_BLOCKS
            ));
        }
        let mut typesetter = Typesetter::default();
        let drawing = lay_out(scripts, style, &mut typesetter);
        let ending = self.out.extension().unwrap_or_default();
        if !ending.eq_ignore_ascii_case("png") {
            // The reader's fonts show an SVG, so the letters that ours lack need no note.
            picture::take_missing_letters();
            return Ok(drawing.svg(style.language, self.scale * SVG_PIXELS).into());
        }
        let scale = self.scale * PNG_PIXELS;
        let [width, height] = drawing.size.map(|side| (side * scale).round());
        if width.max(height) > limits::DRAWN_SIDE || width * height > limits::DRAWN_PIXELS {
            return Err(format!(
                "it would be {width} x {height} pixels, and the limit is {} a side and {} in all; \
                 write an .svg, lower --scale, or pick scripts with --sprite or --script",
                limits::DRAWN_SIDE,
                limits::DRAWN_PIXELS
            ));
        }
        let pixmap = drawing.picture(scale, &mut typesetter);
        Ok(picture::signed_png(&pixmap, SIGNATURE))
    }
}

fn target_named<'a>(project: &'a Project, name: &str) -> Result<&'a Target, String> {
    if let Some(at) = project.target_index(name) {
        return Ok(&project.targets[at]);
    }
    let names: Vec<&str> = project.targets.iter().map(|it| it.name.as_str()).collect();
    let advice = match nearest(name, names.iter().copied()) {
        Some(near) => format!("did you mean `{}`?", excerpt(near)),
        None => format!("it has: {}", excerpt(&names.join(", "))),
    };
    Err(format!("it has no sprite `{}`; {advice}", excerpt(name)))
}

/// Where the scripts have several owners, each one's name stands above its own.
fn lay_out(scripts: &[(&Target, &Script)], style: Style, typesetter: &mut Typesetter) -> Drawing {
    let mut layout = Layout::new(style, typesetter);
    for owned in scripts.chunk_by(|(owner, _), (next, _)| std::ptr::eq(*owner, *next)) {
        if owned.len() < scripts.len() {
            layout.title(&owned[0].0.name);
        }
        for (_, script) in owned {
            layout.script(script.as_written());
        }
    }
    layout.finish()
}
