//! The page of `greenflag compare --html`.
//!
//! The browser's player runs the variants again, on the same input. The plot, the explanations and
//! the still pictures are made here, so they are of the recorded run whatever a reader presses.

use image::ExtendedColorType::Rgb8;
use image::ImageEncoder;
use image::codecs::jpeg::JpegEncoder;
use serde_json::{Value as Json, json};

use super::pair::ScriptDrawing;
use super::series::{Series, worth_plotting};
use super::{CompiledVariant, Difference, Outcome, Pair};
use crate::diff::{NEW, OLD, RINGS};
use crate::engine::vm::Event;
use crate::model::blocks::Opcode;
use crate::model::project::{Block, Project};
use crate::model::value::Rgb;
use crate::output::bundle::{self, Bundle, NotBuilt};
use crate::output::export;
use crate::output::html::{data_url, png_url, render};
use crate::output::picture::{Color, Painter, Pixmap, Typesetter, overlay};
use crate::replay::driver::{Playback, Scenario};
use crate::replay::workers::Workers;

const MOST_SCRIPTS: usize = 12;
/// A still picture that takes more than this as a PNG is kept as a JPEG.
const MOST_EXACT_BYTES: usize = 60_000;
/// The name under which the page holds the run's input file.
const INPUT: &str = "input";

pub struct Page {
    pub html: String,
    /// Why it has still pictures in the place of the player.
    pub why_still: Option<String>,
}

pub fn comparison_page(
    title: &str,
    variants: &[CompiledVariant],
    outcomes: &[Outcome],
    scenario: &Scenario,
    frames: u64,
    player: Result<Bundle, NotBuilt>,
    workers: &impl Workers,
) -> Page {
    let runs = workers.map(variants, |variant| {
        let mut playback = Playback::new(&variant.playable, scenario);
        let series = Series::of_run(&mut playback, frames);
        let picture = Painter::default().picture(&mut playback.machine, 1.0);
        (series, still_url(&picture))
    });
    let (runs, stills): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
    let plotted = worth_plotting(&runs, outcomes);

    let describe = |(at, (variant, outcome)): (usize, (&CompiledVariant, &Outcome))| {
        let difference = outcome.difference.as_ref();
        let baseline = outcome.baseline.map(|at| &variants[at]);
        let series = plotted.iter().map(|name| Series::find(&runs[at], name));
        json!({
            "name": variant.name,
            "baseline": baseline.map(|baseline| &baseline.name),
            "likeness": outcome.likeness(frames),
            "color": css_color(overlay::accent(at)),
            "still": stills[at],
            "last_frame": outcome.fault.map_or(frames, |(frame, _)| frame),
            "frame": difference.map(|difference| difference.frame),
            "headline": difference.map(Difference::headline),
            "paragraphs": difference.map_or_else(Vec::new, Difference::paragraphs),
            "fault": outcome.fault.map(|(frame, fault)| format!("It ends in frame {frame}: {fault}.")),
            "scripts": baseline.map_or_else(Vec::new, |baseline| changed_scripts([baseline, variant])),
            "series": series.map(|series| series.map(Series::rounded)).collect::<Vec<_>>(),
        })
    };
    let described: Vec<Json> = workers.map(variants.iter().zip(outcomes).enumerate(), describe);
    let packed = player
        .map_err(|error| error.to_string())
        .and_then(|player| pack(&player, variants, scenario));
    let context = json!({
        "title": title,
        "frames": frames,
        "variants": described,
        "plotted": plotted,
        "outlines": RINGS.map(css_color),
        "player": packed.as_ref().ok(),
        "why_still": packed.as_ref().err(),
    });
    Page {
        html: render("comparison.html", &context),
        why_still: packed.err(),
    }
}

/// The player with all that it plays, or why it cannot play these runs.
fn pack(
    player: &Bundle,
    variants: &[CompiledVariant],
    scenario: &Scenario,
) -> Result<Json, String> {
    bundle::check_seed(scenario.seed)?;
    let mut names = Vec::new();
    let mut projects = Vec::new();
    for (at, variant) in variants.iter().enumerate() {
        names.push(format!("v{at}"));
        projects.push(export::with_stand_ins(&variant.playable));
    }
    let mut files = Vec::new();
    for (at, variant) in variants.iter().enumerate() {
        files.push((
            names[at].as_str(),
            &projects[at],
            variant.dialect.language(),
        ));
    }
    let files = player
        .files_script(&files)
        .map_err(|why| format!("the variants cannot be packed for the player: {why}"))?;
    let input = scenario.input.to_string();
    // A recorded click lands wherever the pointer is.
    let has_clicks = scenario.input.events().contains(&Event::MouseDown);
    Ok(json!({
        "scripts": [files, bundle::input_script(INPUT, &input), player.script()],
        "sources": names.join(" "),
        "labels": bundle::labels(variants.iter().map(|variant| variant.name.as_str())),
        "input": INPUT,
        "seed": scenario.seed,
        "recorded": {
            "input": input,
            "pointerMatters": has_clicks || projects.iter().any(may_follow_pointer),
        },
    }))
}

/// Whether a run may change because the pointer has only moved.
fn may_follow_pointer(project: &Project) -> bool {
    let may_name_pointer = |block: &Block| {
        let mut slots = block.opcode.spec().slots.iter().zip(&block.inputs);
        slots.any(|(slot, input)| {
            let items = slot.kind.menu().map_or(&[][..], |menu| menu.items());
            let offers_pointer = items.iter().any(|(item, _)| *item == "_mouse_");
            offers_pointer && (input.block().is_some() || input.name() == "_mouse_")
        })
    };
    let mut follows = false;
    for target in &project.targets {
        target.visit(&mut |block| {
            follows |= matches!(block.opcode, Opcode::MouseX | Opcode::MouseY);
            follows |= may_name_pointer(block);
        });
    }
    follows
}

fn css_color([red, green, blue, _]: Color) -> String {
    Rgb([red, green, blue]).to_string()
}

fn still_url(picture: &Pixmap) -> String {
    let exact = png_url(picture);
    if exact.len() <= MOST_EXACT_BYTES {
        return exact;
    }
    // The stage is opaque, so nothing is lost with the fourth byte.
    let pixels = picture.data().chunks(4).flat_map(|pixel| &pixel[..3]);
    let pixels: Vec<u8> = pixels.copied().collect();
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, 85)
        .write_image(&pixels, picture.width(), picture.height(), Rgb8)
        .expect("a stage is within the format's limits");
    data_url("jpeg", &bytes)
}

fn changed_scripts(variants: [&CompiledVariant; 2]) -> Vec<Json> {
    let pair = Pair::new(variants);
    let mut typesetter = Typesetter::default();
    let mut scripts = Vec::new();
    for (sprite, drawings) in pair.changed_scripts(MOST_SCRIPTS, &mut typesetter) {
        let sides = [OLD, NEW].map(|side| {
            let ScriptDrawing { drawing, changed } = drawings[side].as_ref()?;
            let words: Vec<_> = changed.iter().map(|it| variants[side].quote(*it)).collect();
            let scale = if drawing.size[1] < 700.0 { 2.0 } else { 1.0 };
            Some(json!({
                "picture": png_url(&drawing.picture(scale, &mut typesetter)),
                "width": drawing.size[0].round(),
                "changed": words.join("; "),
            }))
        });
        scripts.push(json!({"sprite": sprite, "sides": sides}));
    }
    scripts
}
