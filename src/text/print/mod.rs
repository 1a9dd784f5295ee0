//! Writes a project as `.sb-text`, with its art and sounds as files beside it.

mod assets;
mod blocks;
pub(super) mod format;
mod likeness;
mod marks;
mod spelling;

use std::fmt::Write;

use assets::AssetFiles;
pub use blocks::Care;
pub(super) use blocks::{BlockPrinter, indentation};
pub use likeness::same_stack;
use likeness::{Loss, first_loss};
pub(super) use marks::Marks;
use rustc_hash::FxHashMap;

use super::file::declaration::Phrase;
use super::file::draft::ROTATIONS;
use super::file::monitors::LOOKS;
use super::line::scope::FileScope;
use super::{Files, NoFiles, escape, too_large};
use crate::model::blocks::{Language, Opcode};
use crate::model::diagnostic::{Diagnostic, Span, excerpt};
use crate::model::project::{
    Art, Asset, Block, Costume, Figure, Length, Monitor, Project, Shape, Slider, Target, TileMap,
};
use crate::model::value::Value;

pub struct Printed {
    pub text: String,
    /// Each with its path from the text's folder.
    pub files: Vec<(String, Asset)>,
    /// Why the text does not read back as the project. With a fault it must not be saved.
    pub fault: Option<String>,
}

/// The files go in `folder`, which is a name beside the text.
pub fn print(project: &Project, language: Language, folder: &str) -> Printed {
    let attempt = |care| {
        let mut printed = print_with(project, language, care, Some(AssetFiles::new(folder)));
        printed.fault = too_large(&printed.text, None).or_else(|| fault(&printed, project));
        printed
    };
    let usual = attempt(Care::Usual);
    if usual.fault.is_none() {
        usual
    } else {
        attempt(Care::Marked)
    }
}

/// Reads a printed project back.
fn fault(printed: &Printed, meant: &Project) -> Option<String> {
    let files = PrintedFiles(
        printed
            .files
            .iter()
            .map(|(path, asset)| (path.as_str(), asset))
            .collect(),
    );
    let (read, found) = super::read(&printed.text, &files);
    let lost = match first_loss(&read, meant) {
        Some(Loss::Block(at, block)) => {
            let line = print_stack(meant, at, &[block.first_line()], Language::ENGLISH);
            format!(
                "`{}` in `{}`",
                excerpt(line.lines().next().unwrap_or_default()),
                excerpt(&meant.targets[at].name)
            )
        }
        Some(Loss::Other(what)) => what,
        None => {
            let error = found.into_iter().find(Diagnostic::is_error)?;
            return Some(format!("the text would have a mistake: {}", error.message));
        }
    };
    Some(format!("no text reads back as {lost}"))
}

/// The files of a printed project, before they are saved.
struct PrintedFiles<'a>(FxHashMap<&'a str, &'a Asset>);

impl Files for PrintedFiles<'_> {
    fn bytes(&self, path: &str) -> Result<Vec<u8>, String> {
        let asset = self
            .0
            .get(path)
            .ok_or_else(|| format!("{path} is not among the project's files"))?;
        asset
            .bytes()
            .map(<[u8]>::to_vec)
            .map_err(|why| why.to_string())
    }

    fn text(&self, path: &str) -> Result<String, String> {
        NoFiles.text(path)
    }
}

fn print_with(
    project: &Project,
    language: Language,
    care: Care,
    files: Option<AssetFiles>,
) -> Printed {
    let mut printer = Printer {
        text: String::new(),
        files,
    };
    let file = scope(project, language);
    if language != Language::ENGLISH {
        printer.line(format_args!("@language {}\n", language.code()));
    }
    for (index, target) in project.targets.iter().enumerate() {
        if index == 0 {
            printer.stage(target, project.tempo)
        } else {
            printer.sprite(target)
        }
        printer.contents(target, index == 0);
        let blocks = BlockPrinter::new(&file, target, language, care);
        for monitor in &target.monitors {
            printer.monitor(monitor, &blocks.monitored(&monitor.reporter));
        }
        blocks.scripts(target, &mut printer.text);
        printer.text.push('\n');
    }
    printer.text.pop();
    Printed {
        text: printer.text,
        files: printer
            .files
            .map(AssetFiles::into_files)
            .unwrap_or_default(),
        fault: None,
    }
}

/// The scope of a file that has this project's declarations and scripts.
fn scope(project: &Project, language: Language) -> FileScope {
    let languages = if language == Language::ENGLISH {
        Default::default()
    } else {
        language.into()
    };
    let mut file = FileScope {
        languages,
        commands: true,
        ..FileScope::of(&project.targets)
    };
    for target in &project.targets {
        target.visit(&mut |block| {
            file.asks |= block.opcode == Opcode::Ask;
            if !block.opcode.shape().reports()
                && let Some((store, name)) = block.store()
            {
                file.used.insert(store, name.name());
            }
        });
    }
    file
}

/// Prints stacks for a file that is put together by other means.
pub struct StackPrinter<'a> {
    project: &'a Project,
    file: FileScope,
    language: Language,
    care: Care,
}

impl<'a> StackPrinter<'a> {
    /// The project has what the file will declare, and the scripts that it will hold.
    pub fn new(project: &'a Project, language: Language, care: Care) -> StackPrinter<'a> {
        StackPrinter {
            project,
            file: scope(project, language),
            language,
            care,
        }
    }

    /// One stack of the target at a place, as standard scratchblocks.
    pub fn print(&self, target: usize, blocks: &[Block]) -> String {
        let hat = blocks.first().filter(|hat| hat.opcode == Opcode::Define);
        let printer = BlockPrinter::new(
            &self.file,
            &self.project.targets[target],
            self.language,
            self.care,
        );
        let mut text = String::new();
        printer.stack(
            blocks,
            hat.and_then(|hat| hat.custom.as_deref()),
            0,
            &mut text,
        );
        text
    }
}

/// One stack of a project's target, as standard scratchblocks.
pub fn print_stack(
    project: &Project,
    target: usize,
    blocks: &[Block],
    language: Language,
) -> String {
    StackPrinter::new(project, language, Care::Usual).print(target, blocks)
}

/// The same lines, without the files and the lists' items. It reads no picture and no sound.
pub fn listing(project: &Project, language: Language) -> String {
    print_with(project, language, Care::Usual, None).text
}

struct Printer {
    text: String,
    /// None for a listing.
    files: Option<AssetFiles>,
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

impl Printer {
    fn line(&mut self, line: std::fmt::Arguments<'_>) {
        let _ = writeln!(self.text, "{line}");
    }

    fn declare(&mut self, keyword: &str, name: &str, attributes: Attributes) {
        self.line(format_args!("@{keyword} {}{}", phrase(name), attributes.0));
    }

    fn stage(&mut self, stage: &Target, tempo: f64) {
        let attributes = Attributes::default()
            .maybe("backdrop", worn(stage))
            .unless("volume", stage.volume, 100.0)
            .unless("tempo", tempo, 60.0);
        self.line(format_args!("@stage{}", attributes.0));
    }

    fn sprite(&mut self, sprite: &Target) {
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

    fn contents(&mut self, target: &Target, is_stage: bool) {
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

    fn monitor(&mut self, monitor: &Monitor, reporter: &str) {
        let (corner, size, usual) = (monitor.corner, monitor.size, Slider::default());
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
