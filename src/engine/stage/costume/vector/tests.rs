//! SVGs touch the pixels that they touch in Chromium, and none takes more than its budget.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::{Undrawable, draw};
use crate::engine::stage::costume::fonts::Fonts;
use crate::engine::stage::costume::source::guarded;
use crate::engine::stage::costume::svg::Svg;
use crate::model::limits;

const NAMESPACES: &str =
    r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;
const SQUARE: &str = r#"<rect x="20" y="20" width="60" height="60" fill="red" stroke="red"/>"#;

#[test]
fn shapes_touch_the_pixels_that_they_touch_in_chromium() {
    for line in include_str!("touched.tsv")
        .lines()
        .filter(|line| !line.starts_with('#'))
    {
        let (expected, shape) = line.rsplit_once('\t').unwrap();
        let text = format!(
            r#"<svg {NAMESPACES} width="60.43" height="48.2" viewBox="0 0 60.43 48.2">{shape}</svg>"#
        );
        let svg = Svg::parse(&text, Fonts::Bundled).unwrap();
        let figures = [1.0, 2.0].map(|scale| {
            let pixmap = svg.render(scale).unwrap().unwrap();
            let touched = (0..pixmap.pixels().len()).filter(|&at| pixmap.pixels()[at].alpha() > 0);
            format!("{}\t{}", touched.clone().count(), touched.sum::<usize>())
        });
        assert_eq!(figures.join("\t"), expected, "{shape}");
    }
}

/// Draws a picture of 100 by 100 units on so many pixels each way, without what Scratch strips from
/// it.
fn drawn(body: &str, side: u32) -> Result<Pixmap, Undrawable> {
    let text = format!(r#"<svg {NAMESPACES} width="100" height="100">{body}</svg>"#);
    let tree = Tree::from_str(&text, &Options::default(), &Resolvers::default()).unwrap();
    let mut pixmap = Pixmap::new(side, side).unwrap();
    let scale = side as f32 / 100.0;
    draw(&tree, Transform::from_scale(scale, scale), &mut pixmap)?;
    Ok(pixmap)
}

fn color_at(body: &str, x: u32, y: u32) -> [u8; 4] {
    let pixel = drawn(body, 100).unwrap().pixel(x, y).unwrap();
    [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()]
}

#[test]
fn a_filter_works_along_the_axes_of_its_group() {
    let moved = format!(
        r#"<filter id="f" width="2"><feOffset dx="15"/></filter><g filter="url(#f)">{SQUARE}</g>"#
    );
    assert_eq!(
        [color_at(&moved, 25, 50), color_at(&moved, 90, 50)],
        [[0; 4], [255, 0, 0, 255]]
    );
    let turned = format!(r#"<g transform="rotate(90 50 50)">{moved}</g>"#);
    assert_eq!(
        [color_at(&turned, 50, 25), color_at(&turned, 50, 90)],
        [[0; 4], [255, 0, 0, 255]]
    );
}

#[test]
fn a_filter_draws_the_element_that_it_names() {
    let filter = r##"<filter id="f" filterUnits="userSpaceOnUse" x="0" y="0"><feImage href="#square"/></filter>"##;
    let body = format!(
        r#"<defs><g id="square">{SQUARE}</g></defs>{filter}<rect width="5" height="5" filter="url(#f)"/>"#
    );
    assert_eq!(
        [color_at(&body, 10, 50), color_at(&body, 50, 50)],
        [[0; 4], [255, 0, 0, 255]]
    );
}

#[test]
fn a_blend_mode_mixes_with_what_is_below() {
    let body = format!(
        r#"{SQUARE}<circle cx="50" cy="50" r="9" fill="blue" style="mix-blend-mode:screen"/>"#
    );
    assert_eq!(color_at(&body, 50, 50), [255, 0, 255, 255]);
}

#[test]
fn a_vast_stroke_leaves_the_fill_drawn() {
    for width in ["1e10", "3e38"] {
        let body = format!(
            r#"<circle cx="50" cy="50" r="28" fill="red" stroke="red" stroke-width="{width}"/>"#
        );
        assert_eq!(color_at(&body, 50, 50), [255, 0, 0, 255]);
    }
}

#[test]
fn a_panic_in_the_stroker_is_an_error() {
    let body = r#"<path d="M67 14298L60 23Q8e7 -9e28 2e34 0" stroke="red" stroke-width="98"/>"#;
    let outcome = guarded(|| drawn(body, 200).map_err(|why| why.to_string()));
    assert_eq!(outcome.unwrap_err(), "greenflag failed to read or draw it");
}

#[test]
fn a_vast_filter_region_is_cut_to_the_picture() {
    let filter =
        r#"<filter id="f" x="-1e4" y="-1e4" width="1e5" height="1e5"><feOffset dx="1"/></filter>"#;
    assert_eq!(
        color_at(
            &format!(r#"{filter}<g filter="url(#f)">{SQUARE}</g>"#),
            50,
            50
        ),
        [255, 0, 0, 255]
    );
}

#[test]
fn a_stroke_has_a_limited_number_of_dashes() {
    let dashed = |dashes: usize| {
        format!(
            r#"<path d="M0 50H{}" stroke="red" stroke-dasharray="1"/>"#,
            2 * dashes
        )
    };
    assert_eq!(
        color_at(&dashed(limits::SVG_STROKE_SEGMENTS - 10), 1, 50),
        [0; 4]
    );
    assert_eq!(
        drawn(&dashed(limits::SVG_STROKE_SEGMENTS + 10), 100).err(),
        Some(Undrawable::TooMuchWork)
    );
}

#[test]
fn layers_inside_one_another_share_a_limited_memory() {
    let nested =
        |depth: usize| r#"<g opacity="0.99">"#.repeat(depth) + SQUARE + &"</g>".repeat(depth);
    assert!(drawn(&nested(50), 100).is_ok());
    assert_eq!(
        drawn(&nested(50), 4000).err(),
        Some(Undrawable::TooMuchMemory)
    );
}

#[test]
fn a_costly_filter_is_refused_before_it_runs() {
    let matrix = format!(
        r#"<feConvolveMatrix order="100" kernelMatrix="{}"/>"#,
        "1 ".repeat(10_000)
    );
    let body = format!(r#"<filter id="f">{matrix}</filter><g filter="url(#f)">{SQUARE}</g>"#);
    assert_eq!(drawn(&body, 1000).err(), Some(Undrawable::TooMuchWork));
}

#[test]
fn a_vast_bitmap_is_refused_before_it_is_decoded() {
    // The head of a GIF of 65,535 by 65,535 pixels.
    let body =
        r#"<image width="100" height="100" href="data:image/gif;base64,R0lGODlh/////wAAADs="/>"#;
    assert_eq!(drawn(body, 100).err(), Some(Undrawable::TooMuchMemory));
}
