//! Functions give the digits that they give in real Scratch, to the last one, on any machine.

use greenflag::Run;

/// A function, its argument, and what Scratch reports in Chromium 156.
const REPORTED: &[(&str, &str, &str)] = &[
    ("asin", "0.07", "4.013987218056314"),
    ("asin", "0.31", "18.059230490783552"),
    ("asin", "-0.59", "-36.15700820099884"),
    ("asin", "0.97", "75.93013225242787"),
    ("acos", "-0.31", "108.05923049078355"),
    ("acos", "0.59", "53.84299179900116"),
    ("acos", "0.97", "14.069867747572134"),
    ("atan", "0.07", "4.004172940709388"),
    ("atan", "3.1", "72.12130340415865"),
    ("atan", "-59", "-89.02897806892084"),
    ("atan", "0.97", "44.12754287709797"),
    ("ln", "0.07", "-2.659260036932778"),
    ("ln", "3", "1.0986122886681098"),
    ("ln", "10.9", "2.388762789235098"),
    ("ln", "1e+300", "690.7755278982137"),
    ("log", "0.07", "-1.154901959985743"),
    ("log", "3", "0.47712125471966244"),
    ("log", "1000", "2.9999999999999996"),
    ("log", "1e+300", "299.99999999999994"),
    ("e ^", "1", "2.718281828459045"),
    ("e ^", "-3.1", "0.0450492023935578"),
    ("e ^", "5.9", "365.0374678653289"),
    ("e ^", "700.5", "1.6721859620674984e+304"),
    ("10 ^", "-5", "0.00001"),
    ("10 ^", "0.31", "2.041737944669529"),
    ("10 ^", "22", "1e+22"),
    ("10 ^", "-307.5", "3.162277660168379e-308"),
    ("sin", "1000000000000000.0", "-0.9849545423"),
    ("sin", "33.3", "0.549022818"),
    ("cos", "1000000000000000.0", "0.1728136268"),
    ("cos", "33.3", "0.8358073614"),
    ("tan", "89.999", "57295.7795072129"),
    ("tan", "33.3", "0.6568772224"),
];

#[test]
fn functions() {
    let mut run = Run::from_text("show", 1).unwrap();
    for (function, argument, reported) in REPORTED {
        let reporter = format!("[{function} v] of ({argument})");
        assert_eq!(
            run.value("Sprite1", &reporter).unwrap().to_string(),
            *reported,
            "{reporter}"
        );
    }
}

#[test]
fn pointing_and_moving() {
    let mut run = Run::from_text(
        "@sprite B x=37 y=-91\n@sprite A\npoint towards (B v)\nmove (7) steps",
        1,
    )
    .unwrap();
    run.step(1).unwrap();
    assert_eq!(
        run.value("A", "direction").unwrap().to_string(),
        "157.8736651906267"
    );
    assert_eq!(
        run.value("A", "x position").unwrap().to_string(),
        "2.6365505805371128"
    );
}
