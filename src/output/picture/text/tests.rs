//! Lines and their order, in the bundled face alone, so that they are the same on every machine.

use super::faces::Faces;
use super::lines;
use crate::engine::stage::Fonts;

/// The letters of each line from the left, in as much room as `room` takes.
fn set(text: &str, room: &str) -> Vec<String> {
    let mut faces = Faces::new(Fonts::Bundled);
    let room = lines::width(&lines::set(room, &mut faces, 14.0, f32::INFINITY)[0]);
    let mut letters = Vec::new();
    for line in lines::set(text, &mut faces, 14.0, room + 0.01) {
        letters.push(line.iter().map(|glyph| glyph.letter).collect());
    }
    letters
}

#[test]
fn a_line_is_broken_at_a_space_which_takes_no_room() {
    assert_eq!(set("one two one", "one two"), ["one two", "one"]);
}

#[test]
fn a_word_longer_than_a_line_starts_a_line_and_is_broken() {
    assert_eq!(set("a 0123456", "000"), ["a", "012", "345", "6"]);
}

#[test]
fn an_empty_text_has_one_line_and_a_glyph_without_room_has_its_own() {
    assert_eq!(set("", "a"), [""]);
    assert_eq!(set("ab", ""), ["a", "b"]);
}

#[test]
fn hebrew_runs_from_the_right_and_its_numbers_from_the_left() {
    assert_eq!(set("אב 12 גד", "0000000000"), ["דג 12 בא"]);
    assert_eq!(set("אב גד", "אב"), ["בא", "דג"]);
}
