//! SVG costumes, measured and drawn as Scratch does in a browser.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, ImageHrefResolver, ImageRendering, Tree, roxmltree};

use super::fonts::Fonts;
use super::vector::{self, Undrawable};

pub struct Svg {
    /// None for Scratch's blank costume, and for one with nothing in it.
    tree: Option<Tree>,
    /// The view box: its top left and its size.
    pub corner: [f64; 2],
    pub size: [f64; 2],
    /// From the tree's units to the view box's corner.
    placement: Transform,
}

impl Svg {
    const BLANK: Svg = Svg {
        tree: None,
        corner: [0.0; 2],
        size: [0.0; 2],
        placement: Transform { sx: 1.0, kx: 0.0, ky: 0.0, sy: 1.0, tx: 0.0, ty: 0.0 },
    };

    pub fn parse(text: &str, fonts: Fonts) -> Result<Svg, String> {
        let text = repaired(text);
        let document = document(&text)?;
        let root = document.root_element();
        if !root.has_tag_name("svg") {
            return Err("it is not an SVG picture".to_owned());
        }
        let numbers = root
            .attribute("viewBox")
            .map(|list| list.split([' ', ',', '\n', '\t']).filter_map(|number| number.parse::<f32>().ok()));
        match numbers.map(|numbers| numbers.map(f64::from).collect::<Vec<_>>()).as_deref() {
            Some(&[x, y, width, height]) if width > 0.0 && height > 0.0 => {
                // Scratch quirk: the picture is drawn at its `width` and `height`, and cut at its view box's size.
                let tree = tree(&document, fonts).ok();
                Ok(Svg { tree, corner: [x, y], size: [width, height], ..Svg::BLANK })
            }
            Some([_, _, _, _]) => Ok(Svg::BLANK),
            _ => Svg::measured(&text, &document, fonts),
        }
    }

    /// Without a view box Scratch ignores `width` and `height`, and takes the shapes' bounds and half the widest stroke.
    fn measured(text: &str, document: &roxmltree::Document<'_>, fonts: Fonts) -> Result<Svg, String> {
        let mut unsized_text = text.to_owned();
        let sizes = document
            .root_element()
            .attributes()
            .filter(|attribute| matches!(attribute.name(), "width" | "height" | "viewBox"));
        for attribute in sizes.rev() {
            unsized_text.replace_range(attribute.range(), "");
        }
        let tree = tree(&self::document(&unsized_text)?, fonts)?;
        let Some(bounds) = tree.root().bounding_box().filter(|bounds| bounds.width() > 0.0 && bounds.height() > 0.0)
        else {
            return Ok(Svg::BLANK);
        };
        let strokes = document.descendants().flat_map(|node| {
            [
                node.attribute("stroke").map(|_| 1.0),
                node.attribute("stroke-width").and_then(|width| width.parse::<f32>().ok()),
            ]
        });
        let margin = strokes.flatten().fold(0.0, f32::max) / 2.0;
        let corner = [bounds.x() - margin, bounds.y() - margin];
        let size = [bounds.width(), bounds.height()].map(|side| f64::from(side + 2.0 * margin));
        Ok(Svg {
            tree: Some(tree),
            corner: corner.map(f64::from),
            size,
            placement: Transform::from_translate(-corner[0], -corner[1]),
        })
    }

    /// None where that is less than a pixel across, or cannot be drawn.
    pub fn render(&self, scale: f64) -> Option<Pixmap> {
        let mut pixmap = Pixmap::new((self.size[0] * scale) as u32, (self.size[1] * scale) as u32)?;
        self.draw(Transform::from_scale(scale as f32, scale as f32), &mut pixmap).ok()?;
        Some(pixmap)
    }

    /// The error says why the picture cannot be drawn, for a message that names the costume.
    pub fn draw(&self, transform: Transform, pixmap: &mut Pixmap) -> Result<(), Undrawable> {
        let Some(tree) = &self.tree else { return Ok(()) };
        vector::draw(tree, transform.pre_concat(self.placement), pixmap)
    }

    pub fn tree(&self) -> Option<&Tree> {
        self.tree.as_ref()
    }
}

fn document(text: &str) -> Result<roxmltree::Document<'_>, String> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    roxmltree::Document::parse_with_options(text, options).map_err(|error| error.to_string())
}

/// Mends what drawing programs are known to export and Scratch accepts.
fn repaired(text: &str) -> String {
    let mut text = text.trim_start_matches('\u{feff}').trim_start().replace("<svg:", "<").replace("</svg:", "</");
    for (attribute, namespace) in [("xmlns=", "2000/svg"), ("xmlns:xlink=", "1999/xlink")] {
        if !text.contains(attribute) {
            text = text.replacen("<svg", &format!("<svg {attribute}\"http://www.w3.org/{namespace}\""), 1);
        }
    }
    let text = with_scratchs_baselines(&text);
    // CSS has a generic `serif`, and in Scratch so is its own font called.
    text.replace("font-family=\"Serif\"", "font-family=\"'Serif'\"")
}

/// Scratch ignores the attribute `dominant-baseline`, and a span does not take its text's `alignment-baseline`.
fn with_scratchs_baselines(text: &str) -> String {
    let text = text.replace(" dominant-baseline=", " data-dominant-baseline=");
    let mut parts = text.split("<tspan");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |mended, span| {
        let has_its_own = span.split('>').next().is_some_and(|tag| tag.contains("alignment-baseline"));
        mended + if has_its_own { "<tspan" } else { r#"<tspan alignment-baseline="auto""# } + span
    })
}

fn tree(document: &roxmltree::Document<'_>, fonts: Fonts) -> Result<Tree, String> {
    let decode = ImageHrefResolver::default_data_resolver();
    let image_href = ImageHrefResolver {
        // Under this type the content decides, which also serves mistyped ones like `img/png`.
        resolve_data: Box::new(move |_, data, options, resolvers| decode("text/plain", data, options, resolvers)),
        // A costume must not read the machine's files.
        resolve_string: Box::new(|_, _, _| None),
    };
    let options =
        usvg::Options { image_rendering: ImageRendering::OptimizeSpeed, font_size: 16.0, ..Default::default() };
    Tree::from_xmltree(document, &options, &usvg::Resolvers { image_href, font: fonts.resolver() })
        .map_err(|error| error.to_string())
}
