//! The page of `greenflag compare --html`.

use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::film;
use super::{Changes, CompiledVariant, Outcome, values_of};
use crate::model::value::Rgb;
use crate::output::html::{png_url, render};
use crate::output::picture::blocks::Drawing;
use crate::output::picture::{Typesetter, overlay};
use crate::replay::driver::{Playback, Scenario};
use crate::replay::subject::Field;
use crate::replay::workers::Workers;

/// With the rest of the page, ten seconds of four variants stay under 5 MB.
const FILM_BYTES_FOR_300_FRAMES: usize = 950_000;
const MOST_PLOTS: usize = 24;
const MOST_SCRIPTS: usize = 12;

type Series = Vec<(String, Vec<Option<f32>>)>;

pub fn comparison_page(
    title: &str,
    variants: &[CompiledVariant],
    outcomes: &[Outcome],
    scenario: &Scenario,
    frames: u64,
    workers: &impl Workers,
) -> String {
    let series: Vec<Series> = workers.map(variants, |variant| series(variant, scenario, frames));
    let find = |at: usize, name: &str| {
        series[at]
            .iter()
            .find(|(own, _)| own == name)
            .map(|(_, values)| values)
    };
    let mut plotted: Vec<&str> = Vec::new();
    for (name, values) in series.iter().flatten() {
        let varies =
            values.iter().any(|value| *value != values[0]) || find(0, name) != Some(values);
        if varies && !plotted.contains(&name.as_str()) {
            plotted.push(name);
        }
    }
    // Those that tell the variants apart come first.
    plotted.sort_by_cached_key(|name| {
        (
            (1..series.len()).all(|at| find(at, name) == find(0, name)),
            !name.starts_with("y position"),
        )
    });
    plotted.truncate(MOST_PLOTS);

    let variant = |(at, (variant, outcome)): (usize, (&CompiledVariant, &Outcome))| {
        let [red, green, blue, _] = overlay::accent(at);
        let rounded = |values: &Vec<Option<f32>>| {
            values
                .iter()
                .map(|value| value.map(|it| (f64::from(it) * 100.0).round() / 100.0))
                .collect::<Vec<_>>()
        };
        json!({
            "name": variant.name,
            "color": Rgb([red, green, blue]).to_string(),
            "frame": outcome.difference.as_ref().map(|difference| difference.frame),
            "difference": outcome.difference.as_ref().map(|difference| difference.describe([&variants[0], variant])),
            "fault": outcome.fault.map(|(frame, fault)| format!("It ends in frame {frame}: {fault}.")),
            "scripts": changed_scripts([&variants[0], variant]),
            "data": {
                "film": film::shoot(&variant.playable, scenario, frames, FILM_BYTES_FOR_300_FRAMES * frames.div_ceil(300).max(1) as usize),
                "series": plotted.iter().map(|name| find(at, name).map(rounded)).collect::<Vec<_>>(),
            },
        })
    };
    let variants: Vec<Json> = workers.map(variants.iter().zip(outcomes).enumerate(), variant);
    render(
        "comparison.html",
        &json!({"title": title, "frames": frames, "variants": variants, "plotted": plotted}),
    )
}

/// Each number of the stage and the sprites, after each frame from 0.
fn series(variant: &CompiledVariant, scenario: &Scenario, frames: u64) -> Series {
    const MOST_FOLLOWED: usize = 400;
    let mut playback = Playback::new(&variant.playable, scenario);
    let mut series = Series::new();
    let mut places = FxHashMap::default();
    for frame in 0..=frames {
        playback.run_to(frame);
        if playback.fault().is_some() {
            break;
        }
        let numbers = values_of(&playback.machine).filter(|(_, field, _)| *field != Field::Speech);
        for (name, _, value) in numbers.take(MOST_FOLLOWED) {
            let at = *places.entry(name.clone()).or_insert(series.len());
            if at == series.len() {
                series.push((name, Vec::new()));
            }
            let number = value.to_number_or_nan() as f32;
            series[at]
                .1
                .resize(frame as usize + 1, number.is_finite().then_some(number));
        }
    }
    series
}

fn changed_scripts(variants: [&CompiledVariant; 2]) -> Vec<Json> {
    let changes = Changes::between(variants.map(|variant| variant.playable.project()));
    let mut typesetter = Typesetter::default();
    let script = |script: &super::ChangedScript| {
        let drawings = script.drawings(&changes, variants[1].dialect.language(), &mut typesetter);
        let mut side = |(at, drawing): (usize, &Drawing)| {
            let changed = drawing
                .lines
                .iter()
                .filter(|line| changes.own[at].contains(&line.span));
            let words: Vec<_> = changed.map(|line| variants[at].quote(line.span)).collect();
            let picture = png_url(&drawing.picture(
                if drawing.size[1] < 700.0 { 2.0 } else { 1.0 },
                &mut typesetter,
            ));
            (!drawing.lines.is_empty())
                .then(|| json!({"picture": picture, "width": drawing.size[0].round(), "changed": words.join("; ")}))
        };
        json!({"sprite": script.sprite, "sides": drawings.iter().enumerate().map(&mut side).collect::<Vec<_>>()})
    };
    changes
        .scripts
        .iter()
        .take(MOST_SCRIPTS)
        .map(script)
        .collect()
}
