//! A custom block's name as an `.sb3` spells it: `jump %s times if %b`.

use crate::model::project::Part;

pub fn parse(proccode: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut label = String::new();
    let end_label = |label: &mut String, parts: &mut Vec<Part>| {
        let words = std::mem::take(label)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        parts.extend((!words.is_empty()).then_some(Part::Label(words)));
    };
    let mut letters = proccode.chars().peekable();
    while let Some(letter) = letters.next() {
        match (letter, letters.peek()) {
            ('\\', Some('%')) => label.extend(letters.next()),
            ('%', Some('s' | 'n' | 'b')) => {
                end_label(&mut label, &mut parts);
                parts.push(if letters.next() == Some('b') {
                    Part::Condition
                } else {
                    Part::Slot
                });
            }
            _ => label.push(letter),
        }
    }
    end_label(&mut label, &mut parts);
    parts
}

pub fn spell(parts: &[Part]) -> String {
    let spelt = parts.iter().map(|part| match part {
        Part::Label(label) => label.replace('%', "\\%"),
        Part::Slot => "%s".to_owned(),
        Part::Condition => "%b".to_owned(),
    });
    spelt.collect::<Vec<_>>().join(" ")
}
