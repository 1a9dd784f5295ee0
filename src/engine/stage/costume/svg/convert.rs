//! Turns an SVG's elements into the tree that is drawn, with the pictures that it embeds.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use resvg::usvg::{self, ImageHrefResolver, ImageKind, ImageRendering, Tree, roxmltree};
use rustc_hash::FxHashSet;

use super::element::{Element, linked_ids};
use super::names::Origin;
use super::{colors, markup, weight};
use crate::engine::stage::costume::bitmap::Bitmap;
use crate::engine::stage::costume::fonts::Fonts;
use crate::engine::stage::costume::vector::SHAPE_ID;
use crate::model::limits;

/// SVGs inside one another, below the costume itself.
const MOST_EMBEDDINGS: usize = 4;

pub struct Converter {
    fonts: Fonts,
    /// About the memory of all the trees so far.
    bytes: AtomicUsize,
    /// The limit that an embedded picture has passed.
    fault: OnceLock<String>,
}

impl Converter {
    pub fn new(fonts: Fonts) -> Converter {
        Converter {
            fonts,
            bytes: AtomicUsize::new(0),
            fault: OnceLock::new(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
    }

    /// None for a picture without a size.
    pub fn tree(&self, root: Element) -> Result<Option<Tree>, String> {
        let tree = self.tree_within(root, 0)?;
        self.fault.get().cloned().map_or(Ok(tree), Err)
    }

    fn tree_within(&self, mut root: Element, embeddings: usize) -> Result<Option<Tree>, String> {
        colors::spell_out(&mut root);
        suit_resvg(&mut root);
        mark_basic_shapes(&mut root);
        let xml = root.to_xml();
        drop(root);
        // The place that an error names is in our text and not in the user's, so it is left out.
        let document = roxmltree::Document::parse(&xml).map_err(|error| match error {
            roxmltree::Error::UnknownNamespace(..) => {
                "it uses `xlink:` without `xmlns:xlink`, which Scratch refuses"
            }
            roxmltree::Error::NonXmlChar(..) => "it has a control character, which Scratch refuses",
            _ => "it is not well-formed XML",
        })?;
        self.bytes
            .fetch_add(weight::bytes(&document)?, Ordering::Relaxed);
        if self.bytes() > limits::SVG_EXPANDED_BYTES {
            return Err(super::too_intricate());
        }
        let image_href = ImageHrefResolver {
            // The content decides, which also serves mistyped ones like `img/png`.
            resolve_data: Box::new(move |_, data, _, _| match self.embedded(data, embeddings) {
                Ok(image) => image,
                Err(fault) => {
                    _ = self.fault.set(fault);
                    None
                }
            }),
            // A costume must not read the machine's files.
            resolve_string: Box::new(|_, _, _| None),
        };
        let options = usvg::Options {
            image_rendering: ImageRendering::OptimizeSpeed,
            font_size: 16.0,
            ..Default::default()
        };
        match Tree::from_xmltree(
            &document,
            &options,
            &usvg::Resolvers {
                image_href,
                font: self.fonts.resolver(),
            },
        ) {
            Ok(tree) => Ok(Some(tree)),
            Err(usvg::Error::InvalidSize) => Ok(None),
            Err(error) => Err(error.to_string()),
        }
    }

    /// A browser leaves out an embedded picture that it cannot read, and draws the rest.
    fn embedded(&self, data: Arc<Vec<u8>>, embeddings: usize) -> Result<Option<ImageKind>, String> {
        if self.fault.get().is_some() {
            return Ok(None);
        }
        if let Ok(bitmap) = Bitmap::open(&data) {
            if bitmap
                .size()
                .iter()
                .any(|side| *side > limits::COSTUME_SIDE)
            {
                let most = limits::COSTUME_SIDE;
                return Err(format!(
                    "a picture in it is more than {most} pixels across, which is the limit"
                ));
            }
            return Ok(match bitmap.plain_format() {
                Some(image::ImageFormat::Png) => Some(ImageKind::PNG(Arc::clone(&data))),
                Some(image::ImageFormat::Jpeg) => Some(ImageKind::JPEG(Arc::clone(&data))),
                _ => {
                    let Ok(png) = bitmap.into_png() else {
                        return Ok(None);
                    };
                    if self.bytes.fetch_add(png.len(), Ordering::Relaxed)
                        > limits::SVG_EXPANDED_BYTES
                    {
                        return Err(super::too_intricate());
                    }
                    Some(ImageKind::PNG(png.into()))
                }
            });
        }
        let Ok(root) = markup::read(&String::from_utf8_lossy(&data), Origin::Embedded) else {
            return Ok(None);
        };
        if embeddings == MOST_EMBEDDINGS {
            return Err(format!(
                "it has more than {MOST_EMBEDDINGS} pictures inside one another, which is the limit"
            ));
        }
        Ok(self.tree_within(root, embeddings + 1)?.map(ImageKind::SVG))
    }
}

/// resvg makes paths of rectangles and ellipses, whose edges a browser draws in another way than a
/// path's.
fn mark_basic_shapes(root: &mut Element) {
    let mut ids_are_used = false;
    root.visit(&mut |element| {
        ids_are_used |= matches!(element.name, "style" | "use" | "feImage" | "textPath")
    });
    root.visit(&mut |element| {
        let is_basic = matches!(element.name, "rect" | "circle" | "ellipse");
        if is_basic && !(ids_are_used && element.get("id").is_some()) {
            element.set("id", SHAPE_ID);
        }
    });
}

/// Spells out what resvg would take in another way than a browser.
fn suit_resvg(root: &mut Element) {
    let mut filters = FxHashSet::default();
    root.visit(&mut |element| {
        if element.name == "filter" {
            filters.extend(element.get("id").map(str::to_owned));
        }
    });
    root.visit(&mut |element| {
        // A browser ignores a filter that is not there.
        if element
            .get("filter")
            .is_some_and(|filter| linked_ids(filter).any(|id| !filters.contains(id)))
        {
            element.take("filter");
        }
        // CSS has a generic `serif`, and in Scratch so is its own font called.
        if element.get("font-family") == Some("Serif") {
            element.set("font-family", "'Serif'");
        }
        // A span does not take its text's baseline.
        if element.name == "tspan" {
            element.set_if_absent("alignment-baseline", "auto");
        }
        // A marker that inherited itself would be copied to each of its own corners.
        if element.name == "marker" {
            for key in ["marker-start", "marker-mid", "marker-end"] {
                element.set_if_absent(key, "none");
            }
        }
    });
}
