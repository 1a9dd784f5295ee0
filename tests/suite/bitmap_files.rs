//! Bitmap files as Scratch loads them, and pictures that cannot be read. The colours are those of
//! real Scratch.

use std::io::{Cursor, Write};

use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::engine::vm::Machine;
use greenflag::internals::model::project::{Art, Format};
use image::codecs::jpeg::JpegEncoder;
use image::{ImageEncoder, ImageFormat, Rgb, RgbImage};
use serde_json::json;

use crate::support::{Desk, open};

fn desk_with(name: &str, bytes: &[u8]) -> Desk {
    let desk = Desk::with(&[("a.sb-text", &format!("@costume a file={name}"))]);
    desk.write(name, bytes);
    desk
}

fn wearing(name: &str, bytes: &[u8]) -> Machine {
    Machine::new(
        open(&desk_with(name, bytes).path("a.sb-text"), Purpose::Running),
        1,
    )
}

fn encoded(format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(16, 16, Rgb([200, 100, 50]))
        .write_to(&mut bytes, format)
        .unwrap();
    bytes.into_inner()
}

#[test]
fn a_photo_is_turned_upright_in_each_of_the_eight_ways() {
    let photo = RgbImage::from_fn(64, 32, |x, y| {
        Rgb([if x < 16 && y < 16 { 0 } else { 128 }; 3])
    });
    let dark_corners = [
        [-24, 8],
        [24, 8],
        [24, -8],
        [-24, -8],
        [-8, 24],
        [8, 24],
        [8, -24],
        [-8, -24],
    ];
    for (orientation, corner) in (1..).zip(dark_corners) {
        let mut jpeg = Vec::new();
        let mut encoder = JpegEncoder::new(&mut jpeg);
        // A big-endian header, and a directory with the one tag.
        let exif = [
            &b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"[..],
            &[orientation],
            &[0; 6],
        ]
        .concat();
        encoder.set_exif_metadata(exif).unwrap();
        encoder.encode_image(&photo).unwrap();
        assert!(
            wearing("a.jpg", &jpeg).stage().color_at(corner).0[0] < 10,
            "orientation {orientation}"
        );
    }
}

#[test]
fn a_pngs_gamma_counts_unless_it_is_about_the_usual_one() {
    for (gamma, shown) in [
        (1.0, [229, 168, 122]),
        (0.55556, [210, 119, 65]),
        (0.47, [200, 100, 50]),
    ] {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 8, 8);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_source_gamma(png::ScaledFloat::new(gamma));
        encoder
            .write_header()
            .unwrap()
            .write_image_data(&[200, 100, 50].repeat(64))
            .unwrap();
        assert_eq!(
            wearing("a.png", &bytes).stage().color_at([0, 0]).0,
            shown,
            "gamma {gamma}"
        );
    }
}

#[test]
fn a_colour_profile_counts() {
    let mut profile = moxcms::ColorProfile::new_srgb();
    profile.cicp = None;
    std::mem::swap(&mut profile.red_colorant, &mut profile.green_colorant);
    let mut bytes = Vec::new();
    let mut encoder = image::codecs::png::PngEncoder::new(&mut bytes);
    encoder.set_icc_profile(profile.encode().unwrap()).unwrap();
    RgbImage::from_pixel(8, 8, Rgb([200, 100, 50]))
        .write_with_encoder(encoder)
        .unwrap();
    assert_eq!(
        wearing("a.png", &bytes).stage().color_at([0, 0]).0,
        [100, 200, 50]
    );
}

#[test]
fn a_webp_is_read_under_any_name_and_exported_as_a_png() {
    let webp = encoded(ImageFormat::WebP);
    assert_eq!(
        wearing("a.png", &webp).stage().color_at([0, 0]).0,
        [200, 100, 50]
    );
    let desk = desk_with("a.webp", &webp);
    desk.run("convert a.sb-text a.sb3").succeeded();
    let exported = open(&desk.path("a.sb3"), Purpose::Running);
    let Art::File { asset, .. } = &exported.project().targets[1].costumes[0].art else {
        panic!("it is no file")
    };
    assert_eq!(
        (
            asset.format,
            image::guess_format(asset.bytes().unwrap()).unwrap()
        ),
        (Format::Png, ImageFormat::Png)
    );
    assert_eq!(
        Machine::new(exported, 1).stage().color_at([0, 0]).0,
        [200, 100, 50]
    );
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for (name, format) in [("a.png", ImageFormat::Png), ("a.jpg", ImageFormat::Jpeg)] {
        let whole = encoded(format);
        desk_with(name, &whole[..whole.len() - 14])
            .run("run a.sb-text --headless")
            .refused_with("`a` cannot be shown");
    }
}

/// An archive with a sprite for each file, named as the file is. One without content is left out of
/// the archive.
fn archive(files: &[(&str, Option<&[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut targets = Vec::new();
    for (at, (name, bytes)) in files.iter().enumerate() {
        let (id, format) = name.split_once('.').unwrap();
        let costume = json!({"name": "look", "assetId": id, "md5ext": name, "dataFormat": format});
        targets.push(json!({"isStage": at == 0, "name": id, "costumes": [costume], "blocks": {}}));
        if let Some(bytes) = bytes {
            zip.start_file(name, zip::write::SimpleFileOptions::default())
                .unwrap();
            zip.write_all(bytes).unwrap();
        }
    }
    zip.start_file("project.json", zip::write::SimpleFileOptions::default())
        .unwrap();
    zip.write_all(
        json!({"targets": targets, "meta": {"semver": "3.0.0"}})
            .to_string()
            .as_bytes(),
    )
    .unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_run_names_each_picture_that_it_could_not_show_once() {
    let png = encoded(ImageFormat::Png);
    let files = [
        ("Stage.png", Some(&png[..])),
        ("torn.png", Some(&png[..50])),
        ("junk.svg", Some(b"hi")),
        ("lost.png", None),
    ];
    let desk = Desk::with(&[]);
    desk.write("a.sb3", archive(&files));
    let said = desk
        .run("run a.sb3 --headless --frames 5 --screenshot end.png")
        .succeeded()
        .err;
    let times = ["Stage", "torn", "junk", "lost"]
        .map(|name| said.matches(&format!("`look` in `{name}`")).count());
    assert_eq!(times, [0, 1, 1, 1], "{said}");
}
