//! Costumes as they are measured, sensed and painted.

use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::engine::vm::{Event, Machine};
use greenflag::internals::output::picture::Painter;
use image::AnimationDecoder;

use crate::support::{Desk, machine, open};

fn color(machine: &Machine, x: i32, y: i32) -> String {
    machine.stage().color_at([x, y]).to_string()
}

#[test]
fn shapes_lie_on_the_stages_axes_with_exact_colours() {
    let machine = machine(
        "@stage\n@backdrop b\n@circle x=-100 y=50 radius=10 fill=red\n@line from=0,0 to=0,100 width=4 fill=lime\n\
         @polygon points=\"100,0 140,0 100,40\" fill=blue\n@pixels scale=10 x=-200 y=-100 g=gold\n| g.\n| .g",
    );
    let colors = [
        [-100, 58],
        [-92, 58],
        [0, 99],
        [0, 103],
        [105, 30],
        [130, 30],
        [-205, -95],
        [-195, -95],
    ]
    .map(|[x, y]| color(&machine, x, y));
    assert_eq!(
        colors,
        [
            "#ff0000", "#ffffff", "#00ff00", "#ffffff", "#0000ff", "#ffffff", "#ffd700", "#ffffff"
        ]
    );
}

#[test]
fn y_may_be_a_letter_of_pixel_art() {
    assert_eq!(
        color(&machine("@costume a\n@pixels scale=9 y=yellow\n| y"), 0, 0),
        "#ffff00"
    );
}

#[test]
fn a_tile_map_is_drawn_from_its_tiles() {
    let machine = machine(
        "@sprite m\n@costume a\n@rect width=8 height=8 fill=red\n@tilemap map size=8 a=a\n| a.\n| .a",
    );
    assert_eq!(
        [[-4, 4], [4, 4], [4, -4]].map(|[x, y]| color(&machine, x, y)),
        ["#ff0000", "#ffffff", "#ff0000"]
    );
}

fn wearing(svg: &str) -> Machine {
    let desk = Desk::with(&[
        ("a.svg", svg),
        (
            "red.svg",
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><rect width="9" height="9" fill="red"/></svg>"#,
        ),
    ]);
    desk.write(
        "a.svg",
        svg.replace("RED", desk.path("red.svg").to_str().unwrap()),
    );
    desk.write("a.sb-text", "@costume a file=a.svg");
    Machine::new(open(&desk.path("a.sb-text"), Purpose::Running), 1)
}

#[test]
fn an_svg_without_a_view_box_is_as_large_as_its_shapes() {
    let machine = wearing(
        r#"<svg width="0" height="500"><rect x="100" y="100" width="20" height="10" fill="blue"/></svg>"#,
    );
    assert_eq!(
        [[9, 4], [11, 4]].map(|[x, y]| color(&machine, x, y)),
        ["#0000ff", "#ffffff"]
    );
}

#[test]
fn svg_text_hangs_below_its_line_only_where_it_does_in_scratch() {
    let hangs = |text: &str| {
        let text = text.replace("EDGE", r#"baseline="text-before-edge""#);
        let machine = wearing(&format!(
            r#"<svg viewBox="0 0 200 200"><text font-family="Sans Serif" font-size="50" x="80" y="100" {text}</text></svg>"#
        ));
        let is_inked = |y| (-20..20).any(|x| color(&machine, x, y) != "#ffffff");
        assert_ne!(is_inked(20), is_inked(-35), "{text}");
        is_inked(-35)
    };
    assert!(hangs("alignment-EDGE>H") && hangs("><tspan alignment-EDGE>H</tspan>"));
    assert!(!hangs("alignment-EDGE><tspan>H</tspan>"));
    assert!(!hangs("dominant-EDGE><tspan>H</tspan>") && !hangs("dominant-EDGE>H"));
}

#[test]
fn a_blank_svg_shows_nothing() {
    assert_eq!(
        color(
            &wearing(r#"<svg width="0" height="0" viewBox="0 0 0 0"/>"#),
            0,
            0
        ),
        "#ffffff"
    );
}

#[test]
fn an_svg_reads_no_other_file() {
    assert_eq!(
        color(
            &wearing(r#"<svg viewBox="0 0 9 9"><image width="9" height="9" href="RED"/></svg>"#),
            0,
            0
        ),
        "#ffffff"
    );
}

#[test]
fn svg_text_is_set_in_scratchs_fonts() {
    let ink = |font: &str| {
        let machine = wearing(&format!(
            r#"<svg viewBox="0 0 80 40"><text y="30" font-size="30" font-family="{font}">Wag</text></svg>"#
        ));
        (-40..40)
            .flat_map(|x| (-20..20).map(move |y| [x, y]))
            .filter(|[x, y]| color(&machine, *x, *y) == "#000000")
            .count()
    };
    let mut inks = ["Sans Serif", "Serif", "Handwriting", "Marker", "Curly"]
        .map(ink)
        .to_vec();
    inks.sort_unstable();
    inks.dedup();
    assert!(inks.len() == 5 && inks[0] > 20, "{inks:?}");
}

#[test]
fn painting_shows_a_bubble_a_monitor_and_a_question_and_changes_no_run() {
    let text = "@stage\n@backdrop b\n@rect width=480 height=360 fill=black\n@variable n = 5\n@monitor n x=0 y=0\n@sprite A\nask [Who?] and wait";
    let (mut painted, mut plain) = (machine(text), machine(text));
    painted.step([]).unwrap();
    let picture = Painter::default().picture(&mut painted, 2.0);
    let light = |x: u32, y: u32| picture.pixel(2 * x, 2 * y).unwrap().blue() > 200;
    assert_eq!(
        [
            light(4, 10),
            light(300, 140),
            light(400, 300),
            light(400, 100)
        ],
        [true, true, true, false]
    );
    plain.step([]).unwrap();
    for machine in [&mut painted, &mut plain] {
        machine.step(&[Event::Answer("me".to_owned())]).unwrap();
    }
    assert_eq!(
        crate::support::state(&painted),
        crate::support::state(&plain)
    );
}

#[test]
fn a_recorded_gif_lasts_as_long_as_the_run_and_ends_as_the_screenshot() {
    let desk = Desk::with(&[(
        "a.sb-text",
        "@costume a\n@rect width=20 height=20 fill=red\nrepeat 10\nchange x by 10",
    )]);
    desk.run("run a.sb-text --headless --frames 30 --record a.gif --screenshot a.png")
        .succeeded();
    let file = std::io::BufReader::new(std::fs::File::open(desk.path("a.gif")).unwrap());
    let frames = image::codecs::gif::GifDecoder::new(file)
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    assert_eq!(
        frames
            .iter()
            .map(|frame| std::time::Duration::from(frame.delay()).as_millis())
            .sum::<u128>(),
        1000
    );
    assert!(
        frames.len() == 10
            && *frames[9].buffer() == image::open(desk.path("a.png")).unwrap().into_rgba8()
    );
}
