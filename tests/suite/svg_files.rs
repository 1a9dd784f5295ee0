//! SVG files as Scratch loads them. The colours and the refusals are those of real Scratch.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::engine::stage::Skin;
use greenflag::internals::engine::stage::costume::Frame;
use greenflag::internals::engine::vm::Machine;
use greenflag::internals::model::project::{Art, Asset, Costume, Format};

use crate::support::{Desk, open};

const WHITE: &str = "#ffffff";
const GREEN: &str = "#008000";
const BLUE: &str = "#0000ff";
const BLACK: &str = "#000000";
const SQUARE: &str = r#"<rect x="10" y="10" width="40" height="40" fill="green"/>"#;

fn picture(body: &str) -> String {
    format!(
        r#"<svg width="60" height="60" viewBox="0 0 60 60">{}</svg>"#,
        body.replace("SQUARE", SQUARE)
    )
}

/// The colours at points in the picture's own units.
fn colors<const N: usize>(svg: &str, points: [[i32; 2]; N]) -> [String; N] {
    let desk = Desk::with(&[
        ("a.svg", svg),
        ("a.sb-text", "@costume a file=a.svg center=30,30"),
    ]);
    let machine = Machine::new(open(&desk.path("a.sb-text"), Purpose::Running), 1);
    points.map(|[x, y]| machine.stage().color_at([x - 30, 30 - y]).to_string())
}

fn skin(svg: &str) -> std::sync::Arc<Skin> {
    let art = Art::File {
        asset: Asset::new(Format::Svg, svg.into()),
        center: None,
        resolution: 1,
    };
    Skin::of_costumes(&[Costume::new("a", art)]).remove(0)
}

#[track_caller]
fn assert_refused(svg: &str, words: &str) {
    let skin = skin(svg);
    assert!(
        skin.fault().is_some_and(|fault| fault.contains(words)),
        "wanted `{words}`, got {:?}",
        skin.fault()
    );
    assert_eq!(
        skin.frame(),
        Frame {
            size: [128.0; 2],
            center: [64.0, 74.5]
        }
    );
}

fn embedding(svg: &str) -> String {
    let data =
        BASE64_STANDARD.encode(svg.replace("<svg ", r#"<svg xmlns="http://www.w3.org/2000/svg" "#));
    picture(&format!(
        r#"<image width="60" height="60" href="data:image/svg+xml;base64,{data}"/>"#
    ))
}

#[test]
fn scratch_strips_some_parts_and_keeps_what_is_inside_others() {
    let cloned =
        r##"<defs><rect id="r" width="60" height="60" fill="green"/></defs><use href="#r"/>"##;
    let blurred = r#"<filter id="f"><feGaussianBlur stdDeviation="1"/></filter><g filter="url(#f)">SQUARE</g>"#;
    for (body, color) in [
        (cloned, WHITE),
        (blurred, WHITE),
        (r#"<g filter="url(#absent)">SQUARE</g>"#, GREEN),
        (
            "<flowRoot><flowRegion>SQUARE</flowRegion></flowRoot>",
            GREEN,
        ),
        (
            "<switch><foreignObject><p>hi</p></foreignObject><g>SQUARE</g></switch>",
            GREEN,
        ),
        (
            r#"<rect width="60" height="60" fill="url(other.svg#a) red"/>"#,
            BLACK,
        ),
        (
            "<style><![CDATA[ g > rect { fill: blue } ]]></style><g>SQUARE</g>",
            BLUE,
        ),
    ] {
        assert_eq!(colors(&picture(body), [[30, 30]]), [color], "{body}");
    }
    assert_eq!(colors(&embedding(&picture(cloned)), [[30, 30]]), [GREEN]);
}

#[test]
fn what_drawing_programs_write_need_not_be_xml() {
    let whole = picture("SQUARE");
    for svg in [
        whole.replace("<svg", r#"<svg xmlns:x="&ns_extend;" inkscape:version="1""#),
        format!(
            "<?xml version=\"1.0\"?>\n<!DOCTYPE svg [\n<!ENTITY a \"b\">\n<!ENTITY c \"&a;&a;\">\n]>\n{whole}"
        ),
        picture("<metadata><rdf:RDF><x a=b>&junk;<</rdf:RDF></metadata>SQUARE"),
        picture("<g>SQUARE</q>"),
        whole.replace("rect", "RECT").replace("viewBox", "viewbox"),
        whole.replace("</svg>", "<circle cx="),
    ] {
        assert_eq!(colors(&svg, [[30, 30], [5, 5]]), [GREEN, WHITE], "{svg}");
    }
}

#[test]
fn what_scratch_cannot_read_gets_its_stand_in_and_a_reason() {
    assert_refused(&picture("<text>a\u{a0}b</text>"), "no-break space");
    for tag in ["title", "desc", "metadata id='m'"] {
        assert_refused(&picture(&format!("<{tag}>a\u{a0}b")), "no-break space");
    }
    assert_eq!(
        skin(&picture(
            "<metadata>\u{a0}</metadata><script>\u{a0}</script>SQUARE"
        ))
        .fault(),
        None
    );
    assert_refused(&picture("<text>\u{1}</text>"), "control character");
    assert_refused(&picture(r##"<pattern xlink:href="#a"/>"##), "xmlns:xlink");
    assert_refused(
        &picture(r#"<path d="M0 0H9" transform="none"/>"#),
        "transform",
    );
    assert_refused(&format!("hello{}", picture("SQUARE")), "text outside");
    assert_refused("<svg:svg><svg:rect/></svg:svg>", "`svg:`");
    assert_refused(&picture("SQUARE")[..20], "not an SVG");
}

#[test]
fn a_stretched_path_has_an_even_stroke_and_a_stretched_rectangle_has_not() {
    let stroked = |shape: &str| {
        let svg = picture(&format!(
            r#"<g transform="scale(4,1)" fill="none" stroke="blue" stroke-width="4">{shape}</g>"#
        ));
        colors(&svg, [[30, 16], [5, 35]])
    };
    assert_eq!(stroked(r#"<path d="M3 20H12V50H3Z"/>"#), [BLUE, WHITE]);
    assert_eq!(
        stroked(r#"<rect x="3" y="20" width="9" height="30"/>"#),
        [WHITE, BLUE]
    );
    assert_eq!(
        stroked(r#"<path d="M3 20H12V50H3Z" style="stroke-width:4"/>"#),
        [WHITE, WHITE]
    );
}

#[test]
fn gradients_and_a_groups_clip_move_with_a_path_and_its_own_clip_does_not() {
    let halves = r#"<linearGradient id="g"><stop offset=".5" stop-color="green"/><stop offset=".5" stop-color="blue"/>
        </linearGradient><path d="M0 0H20V20H0Z" transform="scale(3)" fill="url(#g)"/>"#;
    assert_eq!(
        colors(&picture(halves), [[25, 30], [35, 30]]),
        [GREEN, BLUE]
    );
    let clipped = |group: &str, path: &str| {
        let clip = r#"<clipPath id="c"><rect width="10" height="10"/></clipPath>"#;
        let body = format!(
            r#"{clip}<g transform="scale(3)" {group}><path d="M0 0H20V20H0Z" {path}/></g>"#
        );
        colors(&picture(&body), [[5, 5], [20, 20], [40, 40]])
    };
    assert_eq!(clipped(r#"clip-path="url(#c)""#, ""), [BLACK, BLACK, WHITE]);
    assert_eq!(clipped("", r#"clip-path="url(#c)""#), [BLACK, WHITE, WHITE]);
}

#[test]
fn text_in_the_fonts_that_are_not_bundled_is_as_wide_as_in_scratch() {
    for (font, width) in [("Scratch", 167.3), ("Pixel", 236.0)] {
        let svg =
            format!(r#"<svg><text font-family="{font}" font-size="40">Game over!</text></svg>"#);
        let [measured, _] = skin(&svg).frame().size;
        assert!((measured - width).abs() < 1.0, "{font}: {measured}");
    }
}

#[test]
fn a_small_file_cannot_ask_for_endless_memory_or_stack() {
    assert_refused(&picture(&"<g>".repeat(5000)), "inside one another");
    let chain = |links: usize, link: &str| -> String {
        (0..links)
            .map(|at| {
                link.replace("THIS", &format!("n{at}"))
                    .replace("NEXT", &format!("n{}", at + 1))
            })
            .collect()
    };
    let masks = chain(
        5000,
        r#"<mask id="THIS"><rect width="9" height="9" mask="url(#NEXT)"/></mask>"#,
    );
    assert_refused(&picture(&masks), "inside one another");
    let markers = r#"<style>.THIS { marker-mid: url(#NEXT) }</style>
        <marker id="THIS"><path class="THIS" d="M0 0 1 1 2 0 3 1 4 0 5 1 6 0 7 1"/></marker>"#;
    assert_refused(&picture(&chain(20, markers)), "limit");
    let clones = chain(
        40,
        r##"<g id="THIS"><use href="#NEXT"/><use href="#NEXT"/></g>"##,
    );
    assert_refused(&embedding(&picture(&clones)), "limit");
    assert_refused(
        &(0..6).fold(picture("SQUARE"), |inner, _| embedding(&inner)),
        "pictures inside one another",
    );
}

#[test]
fn a_colour_that_a_browser_knows_is_drawn_and_any_other_is_passed_over() {
    const PURPLE: &str = "#663399";
    for (before, attributes, color) in [
        ("", "fill='rebeccapurple'", PURPLE),
        ("", "fill='currentcolor' color='RebeccaPurple'", PURPLE),
        ("", "fill='url(#absent) rebeccapurple'", PURPLE),
        ("", "fill='rgb(0 0 255 / 100%)'", BLUE),
        ("", "fill='oklch(0.452 0.313 264.05)'", BLUE),
        (
            "",
            "style='fill:#ea3323;fill:color(display-p3 0.9176 0.2 0.1373)'",
            "#ff0000",
        ),
        (
            "",
            "fill='red' style='fill: light-dark(rgb(0, 128, 0), var(--dark, #121212));'",
            GREEN,
        ),
        ("", "fill='var(--a, var(--b, blue))'", BLUE),
        ("<g style='--c:blue'>", "fill='var(--c, red)'", BLUE),
        ("<g style='--c:red'/>", "fill='var(--c, blue)'", BLUE),
        (
            "<style>:root{--c:green} @media print{:root{--c:red}}</style>",
            "fill='var(--c)'",
            GREEN,
        ),
        (
            "<style>/* a; */.a{--c:blue;fill:var(--c) !important} .b{--c:red}</style>",
            "class='a' style='fill:red'",
            BLUE,
        ),
        ("", "fill='green' style='fill:nonsense(1)'", GREEN),
        ("<g style='fill:blue'>", "fill='ff0000'", BLUE),
        (
            "<g style='fill:blue'>",
            "fill='green' style='fill:var(--absent)'",
            BLUE,
        ),
        (
            "<g style='fill:blue;--a:var(--a) var(--a) var(--a)'>",
            "fill='var(--a)'",
            BLUE,
        ),
    ] {
        let body = format!("{before}<rect width='60' height='60' {attributes}/>");
        assert_eq!(colors(&picture(&body), [[30, 30]]), [color], "{body}");
    }
}
