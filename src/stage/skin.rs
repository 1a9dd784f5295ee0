//! A costume ready for the stage: measured when first worn, and rasterised when first sensed or shown.

use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use image::ImageReader;
use resvg::tiny_skia::{Pixmap, PixmapPaint, Transform};

use super::drawing::{Drawing, Edges};
use super::fonts::Fonts;
use super::hull::Hull;
use super::pose::single;
use super::svg::Svg;
use super::texture::{Pixel, Texture, premultiplied};
use crate::limits;
use crate::project::{Art, Asset, Costume, Figure, Format, STAGE_HEIGHT, STAGE_WIDTH, Shape, TileMap};
use crate::value::Rgb;

/// A costume's size and centre, in steps from its top left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    pub size: [f64; 2],
    pub center: [f64; 2],
}

impl Frame {
    pub const STAGE: Frame = Frame::centered([STAGE_WIDTH, STAGE_HEIGHT]);

    const fn centered(size: [f64; 2]) -> Frame {
        Frame { size, center: [size[0] / 2.0, size[1] / 2.0] }
    }

    pub fn pixels(self, scale: f64) -> [u32; 2] {
        self.size.map(|side| (side * scale).ceil() as u32)
    }
}

/// A power of two at which an SVG is rasterised, from 1/256 up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(pub(super) u8);

impl Level {
    const COUNT: usize = 20;
    pub const FULL_SIZE: Level = Level(8);

    fn at_least(scale: f64) -> Level {
        Level((scale.log2().ceil() + f64::from(Self::FULL_SIZE.0)).clamp(0.0, (Self::COUNT - 1) as f64) as u8)
    }

    fn scale(self) -> f64 {
        2f64.powi(i32::from(self.0) - i32::from(Self::FULL_SIZE.0))
    }
}

type ByLevel<T> = Box<[OnceLock<T>; Level::COUNT]>;

pub struct Skin {
    art: Art,
    /// The skins of a tile map's sprite's costumes.
    tiles: Vec<Arc<Skin>>,
    loaded: OnceLock<Loaded>,
}

struct Loaded {
    source: Source,
    frame: Frame,
    /// Why a stand-in is shown instead.
    fault: Option<String>,
    textures: ByLevel<Texture>,
    hulls: ByLevel<Option<Arc<Hull>>>,
    pictures: ByLevel<Texture>,
}

enum Source {
    Bitmap {
        asset: Asset,
        doubled: bool,
    },
    /// With its text, where showing it takes the machine's fonts.
    Svg(Box<Svg>, Option<String>),
    Drawing(Drawing),
    Tiles(TileMap),
}

impl Skin {
    /// The skins of one sprite's costumes.
    pub fn of_costumes(costumes: &[Costume]) -> Vec<Arc<Skin>> {
        let skin =
            |costume: &Costume, tiles| Arc::new(Skin { art: costume.art.clone(), tiles, loaded: OnceLock::new() });
        let plain: Vec<_> = costumes.iter().map(|costume| skin(costume, Vec::new())).collect();
        let with_tiles = |(costume, own): (&Costume, &Arc<Skin>)| match costume.art {
            Art::Tiles(_) => skin(costume, plain.clone()),
            _ => Arc::clone(own),
        };
        costumes.iter().zip(&plain).map(with_tiles).collect()
    }

    #[inline]
    fn loaded(&self) -> &Loaded {
        self.loaded.get_or_init(|| {
            let (source, frame, fault) = match load(&self.art) {
                Ok((source, frame)) => (source, frame, None),
                Err((fault, stand_in)) => {
                    let drawing = Drawing::cropped(&stand_in);
                    let frame = drawing.frame;
                    (Source::Drawing(drawing), frame, Some(fault))
                }
            };
            let frame = Frame { center: frame.center.map(single), ..frame };
            Loaded { source, frame, fault, textures: Box::default(), hulls: Box::default(), pictures: Box::default() }
        })
    }

    #[inline]
    pub fn frame(&self) -> Frame {
        self.loaded().frame
    }

    pub fn is_svg(&self) -> bool {
        matches!(self.loaded().source, Source::Svg(..))
    }

    /// The colours of its pixels at full size, each once: as they are, and as they show over white.
    pub fn colors(&self) -> Vec<Rgb> {
        let mut pixels = self.texture(self.level_for(100.0)).pixels().to_vec();
        pixels.dedup();
        pixels.sort_unstable();
        pixels.dedup();
        let shown = pixels.into_iter().filter(|pixel| pixel[3] > 0);
        shown.flat_map(|pixel| [Rgb([pixel[0], pixel[1], pixel[2]]), super::sample::composite([pixel])]).collect()
    }

    /// What is wrong with it, if anything. This reads all of a picture file.
    pub fn fault(&self) -> Option<String> {
        match &self.loaded().source {
            Source::Bitmap { asset, .. } if self.texture(Level::default()).height() == 0 => decode(asset).err(),
            _ => self.loaded().fault.clone(),
        }
    }

    /// The level that Scratch rasterises it at for a size in per cent. Only an SVG has more than one.
    pub fn level_for(&self, percent: f64) -> Level {
        if self.is_svg() { Level::at_least((percent / 100.0).min(self.sharpest(2048.0))) } else { Level::default() }
    }

    /// The greatest power of two, from 1, that keeps its sides within `pixels`.
    fn sharpest(&self, pixels: f64) -> f64 {
        let [width, height] = self.frame().size;
        (pixels / width.max(height).ceil()).log2().floor().max(0.0).exp2()
    }

    /// The pixels that sensing sees.
    #[inline]
    pub fn texture(&self, level: Level) -> &Texture {
        let loaded = self.loaded();
        loaded.textures[usize::from(level.0)].get_or_init(|| match &loaded.source {
            Source::Bitmap { asset, doubled } => {
                decode(asset).map(|image| bitmap(&image, *doubled)).unwrap_or_default()
            }
            Source::Svg(svg, _) => svg.render(level.scale()).as_ref().map(Texture::of_pixmap).unwrap_or_default(),
            Source::Drawing(drawing) => drawing.render(2.0, Edges::Hard),
            Source::Tiles(map) => self.tiled(map, 2.0, Edges::Hard),
        })
    }

    /// The hull of its undistorted pixels, if it has any.
    pub fn hull(&self, level: Level) -> Option<Arc<Hull>> {
        let trace = || Hull::trace(self.texture(level), self.frame().size, &Default::default());
        self.loaded().hulls[usize::from(level.0)].get_or_init(trace).clone()
    }

    /// The pixels to show at this many screen pixels to a step of the costume, and whether to smooth them.
    pub fn picture(&self, scale: f64) -> (&Texture, Edges) {
        let loaded = self.loaded();
        let level = Level::at_least(scale.min(self.sharpest(4096.0)));
        let draw = || match &loaded.source {
            Source::Svg(_, text) => {
                let shown = text.as_ref().and_then(|text| Svg::parse(text, Fonts::WithSystem).ok());
                shown.and_then(|svg| svg.render(level.scale())).as_ref().map(Texture::of_pixmap).unwrap_or_default()
            }
            Source::Drawing(drawing) => drawing.render(level.scale().max(2.0), Edges::Smooth),
            Source::Tiles(map) => self.tiled(map, level.scale().max(2.0), Edges::Smooth),
            Source::Bitmap { .. } => Texture::default(),
        };
        match &loaded.source {
            Source::Bitmap { .. } => (self.texture(Level::default()), Edges::Hard),
            Source::Svg(_, None) => (self.texture(level), Edges::Smooth),
            _ => (loaded.pictures[usize::from(level.0)].get_or_init(draw), Edges::Smooth),
        }
    }

    /// The same costume as a file that Scratch reads, with its centre spelt out.
    pub fn to_file(&self) -> Art {
        let Loaded { source, frame, .. } = self.loaded();
        match (&self.art, source) {
            (Art::File { asset, center: None, .. }, Source::Svg(svg, _)) => Art::File {
                asset: asset.clone(),
                center: Some([0, 1].map(|axis| svg.corner[axis] + frame.center[axis])),
                resolution: 1,
            },
            (Art::File { asset, center, resolution }, Source::Svg(..) | Source::Bitmap { .. })
                if !matches!(asset.format, Format::Gif | Format::Bmp) =>
            {
                let middle = frame.center.map(|along| along * f64::from(*resolution));
                Art::File { asset: asset.clone(), center: center.or(Some(middle)), resolution: *resolution }
            }
            _ => {
                let blank = || {
                    Asset::new(
                        Format::Svg,
                        br#"<svg xmlns="http://www.w3.org/2000/svg" width="0" height="0" viewBox="0 0 0 0"/>"#.to_vec(),
                    )
                };
                let png = self.texture(Level::default()).to_pixmap().and_then(|pixmap| pixmap.encode_png().ok());
                Art::File {
                    asset: png.map_or_else(blank, |png| Asset::new(Format::Png, png)),
                    center: Some(frame.center.map(|along| along * 2.0)),
                    resolution: 2,
                }
            }
        }
    }

    /// Each tile has its centre at the middle of its cell.
    fn tiled(&self, map: &TileMap, scale: f64, edges: Edges) -> Texture {
        let [width, height] = self.frame().pixels(scale);
        let Some(mut pixmap) = Pixmap::new(width, height) else { return Texture::default() };
        let mut drawn: Vec<Option<Option<Pixmap>>> = vec![None; self.tiles.len()];
        for (cell, index) in
            map.cells.iter().enumerate().filter_map(|(cell, number)| Some((cell, (*number as usize).checked_sub(1)?)))
        {
            let tile = &self.tiles[index];
            let texture = || {
                if edges == Edges::Hard { tile.texture(tile.level_for(scale * 100.0)) } else { tile.picture(scale).0 }
            };
            let Some(picture) = drawn[index].get_or_insert_with(|| texture().to_pixmap()) else { continue };
            let Frame { size, center } = tile.frame();
            let [x, y] = [(cell % map.columns, center[0]), (cell / map.columns, center[1])]
                .map(|(at, center)| ((at as f64 + 0.5) * map.size - center) * scale);
            let stretch = [size[0] * scale / f64::from(picture.width()), size[1] * scale / f64::from(picture.height())];
            let transform = Transform::from_row(stretch[0] as f32, 0.0, 0.0, stretch[1] as f32, x as f32, y as f32);
            pixmap.draw_pixmap(0, 0, picture.as_ref(), &PixmapPaint::default(), transform, None);
        }
        Texture::of_pixmap(&pixmap)
    }
}

/// Fails with the reason and the shapes to show instead.
fn load(art: &Art) -> Result<(Source, Frame), (String, Vec<Shape>)> {
    let drawn = |drawing: Drawing| {
        let frame = drawing.frame;
        (Source::Drawing(drawing), frame)
    };
    let unreadable = |why: String| (why, question_mark());
    let (source, frame) = match art {
        Art::Drawing(shapes) => drawn(Drawing::cropped(shapes)),
        Art::Scene(shapes) => drawn(Drawing::scene(shapes)),
        Art::Tiles(map) => (
            Source::Tiles(map.clone()),
            Frame::centered([map.columns, map.rows()].map(|cells| cells as f64 * map.size)),
        ),
        Art::File { asset, center, .. } if asset.format == Format::Svg => {
            let text = String::from_utf8_lossy(asset.bytes().map_err(unreadable)?);
            // Scratch shows nothing for an SVG that is cut short, and its stand-in for one that never was one.
            let svg = Svg::parse(&text, Fonts::Bundled)
                .map_err(|why| if text.contains("<svg") { (why, Vec::new()) } else { unreadable(why) })?;
            let frame = center.map_or(Frame::centered(svg.size), |center| Frame {
                size: svg.size,
                center: [0, 1].map(|axis| center[axis] - svg.corner[axis]),
            });
            let needs_system = text.contains("<text") && Fonts::to_show(&text) == Fonts::WithSystem;
            let frame = if svg.size == [0.0; 2] { Frame::default() } else { frame };
            (Source::Svg(svg.into(), needs_system.then(|| text.into_owned())), frame)
        }
        Art::File { asset, center, resolution } => {
            let (width, height) = reader(asset)
                .and_then(|reader| reader.into_dimensions().map_err(|error| error.to_string()))
                .map_err(unreadable)?;
            let steps = |pixels: [f64; 2]| pixels.map(|side| side / f64::from(*resolution));
            let size = steps([width.into(), height.into()]);
            (
                Source::Bitmap { asset: asset.clone(), doubled: *resolution == 1 },
                center.map_or(Frame::centered(size), |center| Frame { size, center: steps(center) }),
            )
        }
    };
    let most = limits::COSTUME_SIDE / 2;
    if frame.size.iter().all(|side| *side <= most.into()) {
        Ok((source, frame))
    } else {
        Err(unreadable(format!("it is more than {most} steps across, which is the limit")))
    }
}

fn question_mark() -> Vec<Shape> {
    let square = Shape { figure: Figure::Rect { middle: [0.0; 2], size: [128.0; 2] }, fill: [204, 204, 204, 255] };
    vec![
        square,
        Shape { figure: Figure::Text { middle: [0.0; 2], size: 110.0, text: "?".to_owned() }, fill: [0, 0, 0, 255] },
    ]
}

fn reader(asset: &Asset) -> Result<ImageReader<Cursor<&[u8]>>, String> {
    ImageReader::new(Cursor::new(asset.bytes()?)).with_guessed_format().map_err(|error| error.to_string())
}

fn decode(asset: &Asset) -> Result<image::RgbaImage, String> {
    Ok(reader(asset)?.decode().map_err(|error| error.to_string())?.into_rgba8())
}

/// Scratch brings every bitmap to resolution 2, which changes the texel that a point falls in.
fn bitmap(image: &image::RgbaImage, doubled: bool) -> Texture {
    let copies = 1 + usize::from(doubled);
    let mut texture = Texture::new(image.width() as usize * copies);
    let mut row = vec![Pixel::default(); texture.width()];
    for pixels in image.as_chunks::<4>().0.chunks(image.width().max(1) as usize) {
        match doubled {
            true => {
                row.as_chunks_mut().0.iter_mut().zip(pixels).for_each(|(two, pixel)| *two = [premultiplied(*pixel); 2])
            }
            false => row.iter_mut().zip(pixels).for_each(|(one, pixel)| *one = premultiplied(*pixel)),
        }
        texture.push_rows(&row, copies);
    }
    texture
}
