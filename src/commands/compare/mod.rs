//! `greenflag compare`.

mod search;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use rayon::prelude::*;

use super::{Conditions, Failure, Sources, print, progress, table, tell};
use crate::check::{Depth, Review};
use crate::compare;
use crate::compare::{CompiledVariant, Grid, Panel, USUAL_FRAMES};
use crate::host::cores::AllCores;
use crate::host::disk::LocalDisk;
use crate::host::files::{NewFile, Output, protect};
use crate::model::diagnostic::{counted, excerpt, printable};
use crate::model::limits;
use crate::open;
use crate::open::{FileError, Wanted};
use crate::output::bundle;
use crate::output::picture;
use crate::output::picture::{GifWriter, Painter, Typesetter};
use crate::replay::driver::{Playback, Scenario};
use crate::text;
use crate::text::{MAIN, Vary};
use search::Searching;

/// Run variants side by side, and find where they part and why
#[derive(Args)]
#[command(
    after_help = "Examples:\n  greenflag compare projects/bouncing-ball.sb-text\n  greenflag compare game.sb3 --vary 'gravity=-1,-2' --html gravity.html\n  greenflag compare mine.sb3 yours.sb3 --headless\n  greenflag compare mine.sb3 yours.sb3 --search"
)]
pub struct Compare {
    /// One file or lesson, for its variants or steps, or several projects
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Take only this variant; give it again for each
    #[arg(long, value_name = "NAME")]
    variant: Vec<String>,
    /// Make a variant for each value of a variable or a literal, like `gravity=-1,-2`
    #[arg(long, value_name = "WHAT=A,B", allow_hyphen_values = true)]
    vary: Vec<String>,
    /// Print a table instead of opening a window
    #[arg(long)]
    headless: bool,
    /// Without a window, how many frames to run [default: 300, or as far as the input goes]
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Print the first differences as JSON
    #[arg(long)]
    json: bool,
    /// Without a window, and exit with 1 if any two differ on the stage
    #[arg(long)]
    check: bool,
    /// Save a page that plays the variants together
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Save the last frame of each as one picture
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    /// Save the runs as one animation
    #[arg(long, value_name = "GIF")]
    record: Option<PathBuf>,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    sources: Sources,
}

/// What is compared.
struct Field {
    compared: Vec<CompiledVariant>,
    /// All that they are made of.
    files: Vec<PathBuf>,
    /// One for each project's file.
    reviews: Vec<Review>,
}

impl Compare {
    pub(super) fn run(self) -> Result<ExitCode, Failure> {
        let written = [
            (Output::Report, self.html.as_deref()),
            (Output::Screenshot, self.screenshot.as_deref()),
            (Output::Animation, self.record.as_deref()),
        ];
        let recording = (Output::Recording, self.searching.record_input.as_deref());
        let outputs = || written.into_iter().chain([recording]);
        // An option that has swallowed one of two projects is the cause, and not that only one is
        // left to compare.
        protect([], outputs())?;
        let Field {
            compared,
            files,
            reviews,
        } = self.compiled_variants()?;
        let mut scenario = self.conditions.scenario()?;
        protect(files.iter().chain(&self.conditions.input), outputs())?;
        let mut frames = self
            .frames
            .unwrap_or(USUAL_FRAMES.max(scenario.input.last_frame()));
        let searched = self.searching.run(&compared, scenario.seed, self.frames)?;
        if let Some(searched) = &searched {
            scenario = searched.finding.play.scenario.clone();
            frames = searched.frames;
            if !self.json {
                print(&self.searching.report(&searched.finding))?;
            }
        }
        let finding = searched.as_ref().map(|it| &it.finding);
        let interruption = searched.as_ref().and_then(|it| it.interruption);
        let is_in_vain = finding.is_some_and(|it| it.parting.is_none());
        let is_headless =
            self.headless || self.json || self.check || is_in_vain || interruption.is_some();
        let is_showable = compared.len() <= limits::SHOWN_VARIANTS;
        let too_many = format!(
            "{} variants are too many to show, the limit being {}",
            compared.len(),
            limits::SHOWN_VARIANTS
        );
        match (written.iter().all(|(_, path)| path.is_none()), is_showable) {
            (false, false) => return Err(Failure::Other(too_many)),
            (true, _) if is_headless => {}
            (true, false) => tell(&format!("note: {too_many}, so this runs headless\n")),
            (true, true) if self.show(&compared, &scenario, &reviews)? => {
                return Ok(ExitCode::SUCCESS);
            }
            _ => {}
        }
        if self.html.is_some() && frames > limits::PAGE_FRAMES {
            return Err(Failure::Other(format!(
                "a page holds at most {} frames; choose fewer with --frames",
                limits::PAGE_FRAMES
            )));
        }
        let page = self.html.as_deref().map(NewFile::create).transpose()?;
        self.save_pictures(&compared, &scenario, frames)?;
        let bar = progress(compared.len(), "variants");
        let outcomes = compare::sweep(&compared, &scenario, frames, &AllCores, || bar.inc(1));
        bar.finish_and_clear();
        reviews
            .iter()
            .for_each(|review| tell(&review.colors(Depth::Quick)));
        if let Some(file) = page {
            let names: Vec<_> = self
                .files
                .iter()
                .map(|path| path.file_stem().unwrap_or_default().to_string_lossy())
                .collect();
            let page = compare::comparison_page(
                &names.join(", "),
                &compared,
                &outcomes,
                &scenario,
                frames,
                bundle::player(),
                &AllCores,
            );
            file.finish_with(page.html.as_bytes())?;
            if let Some(why) = page.why_still.as_deref().map(printable) {
                tell(&format!("note: the page has still pictures, since {why}\n"));
            }
        }
        // After a search in vain, a table of equal values would read as a verdict.
        let has_table = !is_in_vain || outcomes.iter().any(|it| it.fault.is_some());
        if self.json {
            print(&compare::as_json(
                &compared, &outcomes, &scenario, finding, &AllCores,
            ))?;
        } else if has_table {
            print(&table::comparison(&compared, &outcomes, frames))?;
        }
        let differs = outcomes.iter().any(|outcome| outcome.on_stage().is_some());
        let status = u8::from(self.check && differs);
        Ok(ExitCode::from(interruption.unwrap_or(status)))
    }

    fn compiled_variants(&self) -> Result<Field, Failure> {
        let bad_vary = |text: &String, error: crate::model::diagnostic::Diagnostic| {
            Failure::Other(format!(
                "--vary {}: {}",
                excerpt(text),
                crate::debugger::Refusal::from(error)
            ))
        };
        let varies: Vec<_> = self
            .vary
            .iter()
            .map(|text| Vary::parse(text).map_err(|error| bad_vary(text, error)))
            .collect::<Result<_, _>>()?;
        let mut compared = Vec::<CompiledVariant>::new();
        let mut files = Vec::new();
        let wanted = match &self.variant[..] {
            [] if self.files.len() == 1 && varies.is_empty() => Wanted::AllVariants,
            [] => Wanted::Default,
            names => Wanted::Variants(names),
        };
        let mut reviews = Vec::new();
        for path in &self.files {
            let mut contents = open::read(&LocalDisk, path, self.sources.to_read(), wanted)?;
            contents.add_listing();
            let (source, mut variants) = (Arc::new(contents.source.clone()), Vec::new());
            let kin = CompiledVariant::new(
                contents.variants[0].clone(),
                Arc::clone(&source),
                compared.first(),
            );
            contents.look_over(&kin.playable);
            contents.diagnostics.extend(
                varies
                    .iter()
                    .filter_map(|vary| vary.doubt(kin.playable.project())),
            );
            let warnings = contents.warnings()?;
            for variant in &contents.variants {
                variants.extend(
                    text::grid(variant, &varies, &source.text)
                        .map_err(|error| bad_vary(&self.vary.join(" --vary "), error))?,
                );
            }
            let with_file = |name: &String| match name.as_str() {
                MAIN => source.name.clone(),
                _ => format!("{}: {name}", source.name),
            };
            for variant in variants.iter_mut().filter(|_| self.files.len() > 1) {
                variant.name = with_file(&variant.name);
                variant.follows = variant.follows.as_ref().map(with_file);
            }
            let first = compared.len();
            compared.par_extend(
                variants
                    .into_par_iter()
                    .map(|variant| CompiledVariant::new(variant, Arc::clone(&source), Some(&kin))),
            );
            // Variants that differ in one value have the same mistakes, so a long sweep is not
            // looked at in full.
            let playables = compared[first..]
                .iter()
                .take(limits::SHOWN_VARIANTS)
                .map(|it| it.playable.clone());
            let review = Review::new(
                source,
                warnings,
                playables.collect(),
                &contents.variants[0].name,
            );
            tell(review.told());
            reviews.push(review);
            files.extend(contents.files);
        }
        if compared.len() < 2 {
            let why = format!(
                "there is only {} to compare; add a `@variant` or another file, or give --vary two values",
                counted(compared.len(), "variant")
            );
            return Err(Failure::Other(why));
        }
        Ok(Field {
            compared,
            files,
            reviews,
        })
    }

    fn save_pictures(
        &self,
        compared: &[CompiledVariant],
        scenario: &Scenario,
        frames: u64,
    ) -> Result<(), FileError> {
        if self.screenshot.is_none() && self.record.is_none() {
            return Ok(());
        }
        let (grid, mut typesetter) = (Grid::natural(compared.len()), Typesetter::default());
        let mut pixmap = picture::blank(grid.size().map(|side| side as f64));
        let mut gif = match &self.record {
            Some(path) => Some((
                GifWriter::new(NewFile::create(path)?, grid.size().map(|side| side as u16))
                    .map_err(|error| FileError::writing(path, error))?,
                path,
            )),
            None => None,
        };
        let mut runs: Vec<_> = compared
            .iter()
            .map(|it| (Playback::new(&it.playable, scenario), Painter::default()))
            .collect();
        for frame in 0..=frames {
            for (playback, _) in &mut runs {
                playback.run_to(frame);
            }
            if frame == frames || frame > 0 && gif.is_some() {
                let panels = compared
                    .iter()
                    .zip(&mut runs)
                    .map(|(it, (playback, painter))| Panel {
                        name: &it.name,
                        machine: &mut playback.machine,
                        painter,
                        trails: Vec::new(),
                    });
                grid.paint(
                    &mut panels.collect::<Vec<_>>(),
                    &mut picture::canvas(&mut pixmap),
                    &mut typesetter,
                    &AllCores,
                );
                gif.as_mut().map_or(Ok(()), |(gif, path)| {
                    gif.add(&pixmap)
                        .map_err(|error| FileError::writing(path, error))
                })?;
            }
        }
        gif.map_or(Ok(()), |(gif, path)| {
            gif.finish()
                .map_err(|error| FileError::writing(path, error))?
                .finish()
        })?;
        self.screenshot.as_ref().map_or(Ok(()), |path| {
            NewFile::with(path, &picture::png(&pixmap))?.finish()
        })
    }

    /// Says whether there was a window.
    #[cfg(feature = "window")]
    fn show(
        &self,
        compared: &[CompiledVariant],
        scenario: &Scenario,
        reviews: &[Review],
    ) -> Result<bool, Failure> {
        let Some(display) = super::display("this runs headless") else {
            return Ok(false);
        };
        let warnings = crate::window::Warnings::new(reviews.to_vec(), tell);
        let mut window =
            crate::window::CompareWindow::new(compared, scenario).with_warnings(warnings);
        display
            .show(&compared[0].source.name, &mut window)
            .map(|()| true)
            .map_err(Failure::Other)
    }

    #[cfg(not(feature = "window"))]
    fn show(&self, _: &[CompiledVariant], _: &Scenario, _: &[Review]) -> Result<bool, Failure> {
        Ok(false)
    }
}
