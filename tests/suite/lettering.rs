//! Text in scripts that the bundled fonts lack.

/// Fontconfig decides what the machine's fonts are, so the test can take them all away.
#[cfg(target_os = "linux")]
#[test]
fn a_missing_font_is_named_once() {
    let project = "when green flag clicked\nsay [안녕 漢字 ไทย]\nwait 0.1 seconds\nsay [세상]\n";
    let fonts = "<fontconfig><dir>no fonts here</dir></fontconfig>";
    let desk = crate::support::Desk::with(&[("a.sb-text", project), ("fonts.conf", fonts)]);
    let mut command = desk.command("run a.sb-text --headless --frames 8 --record a.gif");
    let errors = command
        .env("FONTCONFIG_FILE", desk.path("fonts.conf"))
        .output()
        .unwrap()
        .stderr;
    let errors = String::from_utf8(errors).unwrap();
    assert_eq!(
        errors.matches("install Noto Sans CJK").count(),
        1,
        "{errors}"
    );
    assert_eq!(
        errors.matches("install a Noto font for Thai").count(),
        1,
        "{errors}"
    );
}

/// A label's letters as a window draws them, from left to right. It needs a font with Hebrew and
/// Arabic.
#[cfg(feature = "window")]
fn drawn(text: &str) -> String {
    greenflag::internals::host::fonts::hand_in();
    let context = egui::Context::default();
    greenflag::internals::window::apply_theme(&context);
    let mut shapes = Vec::new();
    // The first redraw finds the fonts.
    for _ in 0..3 {
        shapes = context
            .run_ui(Default::default(), |ui| _ = ui.label(text))
            .shapes;
    }
    let Some(egui::Shape::Text(label)) = shapes.pop().map(|clipped| clipped.shape) else {
        panic!("there is no label")
    };
    let mut glyphs = label.galley.rows[0].glyphs.clone();
    glyphs.retain(|glyph| glyph.advance_width > 0.0);
    glyphs.sort_by(|a, b| a.pos.x.total_cmp(&b.pos.x));
    glyphs.iter().map(|glyph| glyph.chr).collect()
}

#[cfg(feature = "window")]
#[test]
fn hebrew_and_arabic_run_from_right_to_left_in_a_panel() {
    let backwards = |text: &str| text.chars().rev().collect::<String>();
    for text in ["שלום עולם!", "كرة حمراء؟"] {
        assert_eq!(drawn(text), backwards(text));
    }
    assert_eq!(
        drawn("for כדור אדום, line 12"),
        format!("for {}, line 12", backwards("כדור אדום"))
    );
    assert_eq!(
        drawn("זוז 10 צעדים"),
        format!("{} 10 {}", backwards("צעדים"), backwards("זוז"))
    );
    assert_eq!(drawn("كرة ١٢"), format!("١٢ {}", backwards("كرة")));
}
