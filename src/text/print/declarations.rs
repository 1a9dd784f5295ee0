//! Writes declarations: sprites, their art and sounds, variables, lists and monitors.

use std::fmt::Write;

use super::assets::AssetFiles;
use crate::model::diagnostic::Span;
use crate::model::project::{
    Art, Asset, Costume, Figure, Length, Monitor, Shape, Slider, Target, TileMap,
};
use crate::model::value::Value;
use crate::text::escape;
use crate::text::file::declaration::Phrase;
use crate::text::file::draft::ROTATIONS;
use crate::text::file::monitors::LOOKS;

pub struct DeclarationPrinter {
    pub text: String,
    /// None for a listing.
    pub files: Option<AssetFiles>,
}

/// A declaration's attributes, without those that have their default.
#[derive(Default)]
struct Attributes(String);

impl Attributes {
    fn with(mut self, key: &str, value: impl std::fmt::Display) -> Self {
        let _ = write!(self.0, " {key}={value}");
        self
    }

    fn unless<T: PartialEq + std::fmt::Display>(self, key: &str, value: T, default: T) -> Self {
        if value == default {
            self
        } else {
            self.with(key, value)
        }
    }

    fn maybe(self, key: &str, value: Option<impl std::fmt::Display>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }
}

impl DeclarationPrinter {
    pub fn line(&mut self, line: std::fmt::Arguments<'_>) {
        let _ = writeln!(self.text, "{line}");
    }

    fn declare(&mut self, keyword: &str, name: &str, attributes: Attributes) {
        self.line(format_args!("@{keyword} {}{}", phrase(name), attributes.0));
    }

    pub fn stage(&mut self, stage: &Target, tempo: f64) {
        let attributes = Attributes::default()
            .maybe("backdrop", worn(stage))
            .unless("volume", stage.volume, 100.0)
            .unless("tempo", tempo, 60.0);
        self.line(format_args!("@stage{}", attributes.0));
    }

    pub fn sprite(&mut self, sprite: &Target) {
        let attributes = Attributes::default()
            .unless("x", sprite.x, 0.0)
            .unless("y", sprite.y, 0.0)
            .unless("direction", sprite.direction, 90.0)
            .unless("size", sprite.size, 100.0)
            .unless("visible", sprite.visible, true)
            .unless(
                "rotation",
                word(&ROTATIONS, sprite.rotation),
                ROTATIONS[0].0,
            )
            .unless("draggable", sprite.draggable, false)
            .maybe("costume", worn(sprite))
            .unless("volume", sprite.volume, 100.0)
            .maybe("listed", sprite.listed);
        self.declare("sprite", &sprite.name, attributes);
    }

    pub fn contents(&mut self, target: &Target, is_stage: bool) {
        for costume in &target.costumes {
            self.costume(
                target,
                costume,
                if is_stage { "backdrop" } else { "costume" },
            );
        }
        for sound in &target.sounds {
            let mut attributes = self.file(target, &sound.name, &sound.asset);
            if self.files.is_some()
                && Length::of(&sound.asset).map(Length::milliseconds)
                    != Ok(sound.length.milliseconds())
            {
                attributes = attributes
                    .with("samples", sound.length.samples)
                    .with("rate", sound.length.rate);
            }
            self.declare("sound", &sound.name, attributes);
        }
        for variable in &target.variables {
            let keyword = if variable.cloud { "cloud" } else { "variable" };
            self.line(format_args!(
                "@{keyword} {} = {}",
                phrase(&variable.name),
                value(&variable.value)
            ));
        }
        for list in &target.lists {
            let _ = write!(self.text, "@list {}", phrase(&list.name));
            if self.files.is_some() {
                for (at, item) in list.items.iter().enumerate() {
                    self.text.push_str(if at == 0 { " = " } else { ", " });
                    self.text.push_str(&value(item));
                }
            }
            self.text.push('\n');
        }
    }

    fn file(&mut self, target: &Target, name: &str, asset: &Asset) -> Attributes {
        let path = self
            .files
            .as_mut()
            .map(|files| phrase(&files.path(&target.name, name, asset)));
        Attributes::default().maybe("file", path)
    }

    fn costume(&mut self, target: &Target, costume: &Costume, keyword: &str) {
        let flags: Vec<String> = (0..8)
            .filter(|flag| costume.flags.0 >> flag & 1 == 1)
            .map(|flag| flag.to_string())
            .collect();
        let flagged =
            |attributes: Attributes| attributes.unless("flags", flags.join(",").as_str(), "");
        match &costume.art {
            Art::File {
                asset,
                center,
                resolution,
            } => {
                let attributes = self
                    .file(target, &costume.name, asset)
                    .maybe("center", center.map(point))
                    .unless("resolution", *resolution, 1);
                self.declare(keyword, &costume.name, flagged(attributes));
            }
            Art::Drawing(shapes) | Art::Scene(shapes) => {
                self.declare(keyword, &costume.name, flagged(Attributes::default()));
                shapes.iter().for_each(|shape| self.shape(shape));
            }
            Art::Tiles(map) => self.tile_map(target, &costume.name, map),
        }
    }

    fn shape(
        &mut self,
        Shape {
            figure,
            fill: [red, green, blue, alpha],
        }: &Shape,
    ) {
        let at = |[x, y]: [f64; 2]| {
            Attributes::default()
                .unless("x", x, 0.0)
                .unless("y", y, 0.0)
        };
        let (start, attributes) = match figure {
            Figure::Rect { middle, size } => (
                "rect".to_owned(),
                at(*middle).with("width", size[0]).with("height", size[1]),
            ),
            Figure::Ellipse { middle, size } => (
                "ellipse".to_owned(),
                at(*middle).with("width", size[0]).with("height", size[1]),
            ),
            Figure::Line { from, to, width } => (
                "line".to_owned(),
                at([0.0; 2])
                    .with("from", point(*from))
                    .with("to", point(*to))
                    .with("width", width),
            ),
            Figure::Polygon(points) => (
                "polygon".to_owned(),
                at([0.0; 2]).with(
                    "points",
                    quoted(
                        &points
                            .iter()
                            .copied()
                            .map(point)
                            .collect::<Vec<_>>()
                            .join(" "),
                    ),
                ),
            ),
            Figure::Text { middle, size, text } => (
                format!("text {}", quoted(text)),
                at(*middle).with("size", size),
            ),
        };
        let alpha = if *alpha == 255 {
            String::new()
        } else {
            format!("{alpha:02x}")
        };
        self.line(format_args!(
            "  @{start}{} fill=#{red:02x}{green:02x}{blue:02x}{alpha}",
            attributes.0
        ));
    }

    fn tile_map(&mut self, target: &Target, name: &str, map: &TileMap) {
        let letter = |tile: u32| {
            ('a'..='z')
                .chain('A'..='Z')
                .chain('一'..)
                .nth(tile as usize - 1)
                .unwrap_or('?')
        };
        let tiles = target
            .costumes
            .iter()
            .zip(1..)
            .filter(|(_, tile)| map.cells.contains(tile));
        let legend = tiles.fold(
            Attributes::default().with("size", map.size),
            |all, (costume, tile)| all.with(&letter(tile).to_string(), phrase(&costume.name)),
        );
        self.declare("tilemap", name, legend);
        for row in map.cells.chunks(map.columns) {
            self.line(format_args!(
                "| {}",
                row.iter()
                    .map(|tile| if *tile == 0 { '.' } else { letter(*tile) })
                    .collect::<String>()
            ));
        }
    }

    pub fn monitor(&mut self, monitor: &Monitor, reporter: &str) {
        let corner = monitor.corner;
        let size = monitor.size;
        let usual = Slider::default();
        let attributes = Attributes::default()
            .maybe("x", corner.map(|[x, _]| x))
            .maybe("y", corner.map(|[_, y]| y))
            .maybe("width", size.map(|[width, _]| width))
            .maybe("height", size.map(|[_, height]| height))
            .unless("look", word(&LOOKS, monitor.look), LOOKS[0].0)
            .unless("min", monitor.slider.min, usual.min)
            .unless("max", monitor.slider.max, usual.max)
            .unless("whole", monitor.slider.whole, usual.whole)
            .unless("visible", monitor.visible, true);
        // The reporter has its escapes already, and quotes around it are read as they stand.
        let name = if is_bare(reporter) {
            reporter.to_owned()
        } else {
            format!("\"{}\"", reporter.replace('"', "\\\""))
        };
        self.line(format_args!("@monitor {name}{}", attributes.0));
    }
}

/// The costume that it starts in, unless that goes without saying.
fn worn(target: &Target) -> Option<String> {
    let usual = target
        .costumes
        .iter()
        .position(|costume| matches!(costume.art, Art::Tiles(_)))
        .unwrap_or(0);
    (target.costume != usual).then(|| phrase(&target.costumes[target.costume].name))
}

fn word<T: PartialEq>(words: &[(&'static str, T)], wanted: T) -> &'static str {
    words
        .iter()
        .find(|(_, value)| *value == wanted)
        .map_or("", |(word, _)| word)
}

fn point([x, y]: [f64; 2]) -> String {
    format!("{x},{y}")
}

fn is_bare(text: &str) -> bool {
    !text.is_empty()
        && !text.contains(['=', '＝', ',', '，', '"', '“', '„'])
        && !text.contains("//")
        && escape::spell_name(text, "") == text
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", escape::spell_text(text, "\""))
}

/// A declaration's name or value, in quotes if it needs them.
pub fn phrase(text: &str) -> String {
    if is_bare(text) {
        text.to_owned()
    } else {
        quoted(text)
    }
}

fn value(value: &Value) -> String {
    let text = value.to_name();
    let bare = || {
        Phrase {
            text: text.clone(),
            quoted: false,
            span: Span::default(),
        }
        .value()
    };
    match value {
        Value::Bool(_) => format!("<{text}>"),
        Value::Number(_) => text,
        _ if is_bare(&text) && bare().is_text() && bare().to_name() == text => text,
        _ => quoted(&text),
    }
}
