//! The machine's own fonts, and which one to install for letters that none of them has.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use unicode_script::{Script, UnicodeScript};

use crate::engine::stage::Fonts;
use crate::output::picture;

/// Lets pictures use the machine's fonts. They are listed only once a text needs them.
pub fn hand_in() {
    Fonts::set_system_loader(|database| database.load_system_fonts());
}

/// A line for each font that the pictures so far have lacked. Each font is named once.
pub fn take_notes() -> String {
    static NAMED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut named = NAMED.lock().unwrap_or_else(PoisonError::into_inner);
    let mut notes = String::new();
    for letter in picture::take_missing_letters() {
        let Some((font, package)) = font_for(letter) else {
            continue;
        };
        if !named.insert(font.clone()) {
            continue;
        }
        notes += &format!(
            "note: no font on this machine has `{letter}`, so it shows as a box; install {font}"
        );
        // Debian and its kin agree on these names. Other systems have their own, or no packages.
        if Path::new("/etc/debian_version").exists() {
            notes += &format!(" (the package {package})");
        }
        notes.push('\n');
    }
    notes
}

/// With its Debian package. None for a letter of which we cannot tell, such as one for private use.
fn font_for(letter: char) -> Option<(String, &'static str)> {
    match letter.script() {
        Script::Hangul | Script::Han | Script::Hiragana | Script::Katakana | Script::Bopomofo => {
            Some(("Noto Sans CJK".to_owned(), "fonts-noto-cjk"))
        }
        Script::Common if matches!(letter, '\u{1f300}'..='\u{1f64f}' | '\u{1f680}'..='\u{1f6c5}' | '\u{1f90c}'..='\u{1f9ff}') => {
            Some(("Noto Color Emoji".to_owned(), "fonts-noto-color-emoji"))
        }
        Script::Common
        | Script::Inherited
        | Script::Unknown
        | Script::Latin
        | Script::Greek
        | Script::Cyrillic => None,
        script => Some((
            format!("a Noto font for {}", script.full_name().replace('_', " ")),
            "fonts-noto-core",
        )),
    }
}
