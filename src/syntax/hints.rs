//! Says what is wrong with words that fit no block, and what may have been meant.

use std::cell::{Cell, OnceCell};

use super::choice;
use super::items::{Item, Kind, span_of, text_of};
use super::matcher::{Match, Matcher, key_of};
use super::scope::Scope;
use crate::blocks::spelling::{Index, Meaning, Role, Spelling};
use crate::blocks::{Language, Languages, Opcode, SLOT, SlotKind, fold};
use crate::diagnostic::{Code, Diagnostic, Span, excerpt, is_sentence, nearest};
use crate::project::Part;

#[derive(Default)]
pub struct Hints {
    /// The keys of English and of the file's languages, gathered at the first mistake.
    keys: OnceCell<Vec<(&'static str, Spelling)>>,
    searches: Cell<usize>,
}

impl Hints {
    /// A search takes a millisecond, and a file of prose has a mistake on every line.
    const MOST_SEARCHES: usize = 200;

    /// For reading whose messages nobody sees.
    pub fn silent() -> Hints {
        Hints { keys: OnceCell::new(), searches: Cell::new(Self::MOST_SEARCHES + 1) }
    }

    pub fn unknown(&self, items: &[Item], span: Span, role: Role, scope: Scope<'_>) -> Diagnostic {
        let error = Diagnostic::error(span, format!("no block reads `{}`", excerpt(text_of(items, scope.source))));
        let error = error.code(Code::UnknownBlock);
        if self.searches.replace(self.searches.get() + 1) > Self::MOST_SEARCHES || items.len() > 60 {
            return error;
        }
        if let Some(hint) = foreign_operator(items, scope.source) {
            return error.hint(hint);
        }
        if let Some(stray) = items.iter().find(|item| matches!(item.text(scope.source), ")" | "]")) {
            return error.hint(format!("a `{}` here closes nothing", stray.text(scope.source)));
        }
        let near = || self.near_wording(items, role, scope);
        // Where the words are a block's but for missing brackets, only a slip of one letter is likelier.
        let is_slip = |meant: &String| strsim::osa_distance(&fold(meant), &fold(text_of(items, scope.source))) <= 1;
        match near().filter(is_slip).or_else(|| with_brackets(items, role, scope)).or_else(near) {
            Some(meant) => error.hint(format!("did you mean `{meant}`?")),
            None if role == Role::Reporter => {
                error.hint("each block needs its own brackets, like `<(length of (word)) > (3)>`")
            }
            None => error,
        }
    }

    pub fn near_match(&self, found: &Match, items: &[Item], scope: Scope<'_>) -> Diagnostic {
        let english = filled(
            &wording(&found.spelling, Language::ENGLISH, scope),
            &fillings(found, items, scope, |_| "()".to_owned()),
        );
        Diagnostic::reading(span_of(items), format!("this is not quite Scratch's wording, and is read as `{english}`"))
            .code(Code::NearMatch)
    }

    pub fn ambiguous(&self, first: &Match, second: &Match, items: &[Item], scope: Scope<'_>) -> Diagnostic {
        let english = |found: &Match| {
            filled(&wording(&found.spelling, Language::ENGLISH, scope), &fillings(found, items, scope, str::to_owned))
        };
        let error =
            Diagnostic::error(span_of(items), format!("this could be `{}` or `{}`", english(first), english(second)));
        let (one, other) = (choice::category(first), choice::category(second));
        if one == other {
            error.hint("write the one that you mean as it stands here")
        } else {
            error.hint(format!("add `:: {}` or `:: {}` after it", one.word(), other.word()))
        }
    }

    /// A warning for a name that nothing sets and that is nearly a block.
    pub fn misspelt_reporter(&self, name: &str, span: Span, scope: Scope<'_>) -> Option<Diagnostic> {
        let reporters =
            Opcode::ALL.iter().map(|opcode| opcode.spec()).filter(|spec| spec.shape.reports() && spec.slots.is_empty());
        let known = scope.file.names().chain(scope.target.declared.iter());
        let parameters = scope.definition.iter().flat_map(|definition| &definition.parameters).map(String::as_str);
        if self.searches.replace(self.searches.get() + 1) > Self::MOST_SEARCHES {
            return None;
        }
        let warning =
            Diagnostic::warning(span, format!("nothing sets the variable `{}`, so it stays 0", excerpt(name)))
                .code(Code::UnsetVariable);
        if name.trim_start_matches(['-', '—', ',', '.']).starts_with(char::is_numeric) {
            return Some(warning.hint("a number stands alone in its brackets, like `(50)` or `(-0.5)`"));
        } else if is_sentence(name) {
            return Some(warning.hint("text stands in square brackets, like `[Hello!]`"));
        }
        if name.contains(['+', '*', '/']) || name.contains(" - ") {
            return Some(warning.hint("in arithmetic each name needs its own brackets, like `((x) + (1))`"));
        }
        let core = reporters.filter(|spec| !spec.category.is_extension()).map(|spec| spec.text);
        let meant = nearest(name, known.chain(parameters).chain(core))
            .filter(|meant| name.chars().count() > 2 || meant.eq_ignore_ascii_case(name))?;
        Some(warning.hint(format!("did you mean `({meant})`?")))
    }

    /// The block whose wording is nearest, with the written slots in it.
    fn near_wording(&self, items: &[Item], role: Role, scope: Scope<'_>) -> Option<String> {
        let keys = self.keys.get_or_init(|| {
            let spoken = if scope.file.languages == Languages::NONE && !scope.source.is_ascii() {
                Languages::ALL
            } else {
                scope.file.languages
            };
            let translated = (spoken != Languages::NONE).then(Index::translated).into_iter().flat_map(Index::all);
            Index::english().all().chain(translated.filter(|(_, spelling)| spelling.languages.meets(spoken))).collect()
        });
        let customs =
            scope.target.custom_keys().0.iter().map(|(key, number)| (key.as_str(), Spelling::custom(*number)));
        let candidates = || {
            let all = keys.iter().copied().chain(customs.clone());
            all.filter(|(_, spelling)| spelling.role() == role && spelling.meaning != Meaning::Block(Opcode::Define))
        };
        let written = key_of(items, scope.source, Item::is_operand);
        let key = nearest(
            &written,
            candidates().map(|(key, _)| key).filter(|key| *key != written && !fold(&key.replace(SLOT, "")).is_empty()),
        )?;
        let (_, spelling) =
            candidates().filter(|(other, _)| *other == key).min_by_key(|(_, spelling)| spelling.meaning)?;
        let mut slots = vec!["()".to_owned(); 9];
        for (position, item) in items.iter().filter(|item| item.is_operand()).enumerate().take(slots.len()) {
            slots[spelling.slot(position)] = excerpt(item.text(scope.source));
        }
        if let Some(item) = spelling.implied {
            slots[0] = format!("[{item} v]");
        }
        let language = (spelling.languages & (scope.file.languages | Languages::ENGLISH))
            .iter()
            .chain(spelling.languages.iter())
            .next()?;
        Some(filled(&wording(&spelling, language, scope), &slots))
    }
}

/// The hint for something that other programming languages have.
fn foreign_operator(items: &[Item], source: &str) -> Option<&'static str> {
    items.iter().enumerate().find_map(|(at, item)| match (&item.kind, item.text(source)) {
        (Kind::Round(group) | Kind::Angle(group), _)
            if items.len() > 1 && group.items.len() <= 2 && items.get(at + 1).is_some_and(Item::is_operand) =>
        {
            Some("a name that is compared needs its own brackets, like `<(score) > (5)>`")
                .filter(|_| matches!(item.kind, Kind::Angle(_)))
        }
        (_, "<=" | ">=" | "=<" | "=>" | "≤" | "≥") => {
            Some("Scratch has no \"or equal\": for a ≥ b, write `<not <(a) < (b)>>`")
        }
        (Kind::ForeignSign, _) | (_, "≠") => Some("Scratch says `not`, like `<not <(a) = (b)>>`"),
        (_, "%") if at + 1 < items.len() => Some("the remainder is `((a) mod (b))`"),
        (_, "^") => Some("Scratch has no power; multiply, like `((a) * (a))`"),
        (_, fence) if fence.starts_with("```") => {
            Some("this is Markdown; greenflag reads the scripts of a page whose name ends in .md")
        }
        _ => None,
    })
}

/// The block that the items would be if their bare words stood in brackets.
fn with_brackets(items: &[Item], role: Role, scope: Scope<'_>) -> Option<String> {
    let matches = Matcher::new(scope.source, items).loose().whole(Index::english());
    let fitting =
        matches.iter().filter(|found| found.spelling.role() == role && !choice::category(found).is_extension());
    let found = fitting.min_by_key(|found| found.slots.iter().map(|slot| slot.items.len()).sum::<usize>())?;
    let Meaning::Block(opcode) = found.spelling.meaning else { return None };
    let mut slots = fillings(found, items, scope, excerpt);
    for (slot, text) in opcode.spec().slots.iter().zip(&mut slots) {
        if text.starts_with(char::is_alphabetic) {
            *text = match slot.kind {
                SlotKind::Condition => format!("<{text}>"),
                SlotKind::Text | SlotKind::Color if scope.file.used.store(text).is_none() => format!("[{text}]"),
                kind if kind.menu().is_some() => format!("[{text} v]"),
                _ => format!("({text})"),
            };
        }
    }
    Some(filled(opcode.spec().text, &slots)).filter(|meant| !meant.is_empty() && meant != text_of(items, scope.source))
}

/// The written slots of a match, in the order of its block's row.
fn fillings(found: &Match, items: &[Item], scope: Scope<'_>, spell: impl Fn(&str) -> String) -> Vec<String> {
    let mut slots =
        vec![found.spelling.implied.map(|item| format!("[{item} v]")).unwrap_or_default(); found.slots.len() + 1];
    for (position, filling) in found.slots.iter().enumerate() {
        slots[found.spelling.slot(position)] = spell(text_of(&items[filling.items.clone()], scope.source));
    }
    slots
}

fn wording(spelling: &Spelling, language: Language, scope: Scope<'_>) -> String {
    let (id, english) = match spelling.meaning {
        Meaning::Block(opcode) => (opcode.spec().id, opcode.spec().text),
        Meaning::Else => ("else", "else"),
        Meaning::End => ("end", "end"),
        Meaning::Custom(number) => {
            let mut slots = 1..;
            let part = |part: &Part| match part {
                Part::Label(label) => label.clone(),
                _ => format!("%{}", slots.next().unwrap_or_default()),
            };
            return scope.target.customs[number].parts.iter().map(part).collect::<Vec<_>>().join(" ");
        }
    };
    language.wordings().get(id).unwrap_or(&english).to_string()
}

/// A wording with text in the place of each `%1`.
pub fn filled(wording: &str, slots: &[String]) -> String {
    let mut pieces = wording.split('%');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.chars().next().and_then(|digit| slots.get(digit.to_digit(10)?.checked_sub(1)? as usize)) {
            Some(slot) => text.extend([slot, &piece[1..]]),
            None => text.extend(["%", piece]),
        }
    }
    text
}

/// One error in the place of many, where the text is plainly another language's program.
pub fn javascript(source: &str, errors: &[Diagnostic]) -> Option<Diagnostic> {
    let is_code = |span: &Span| {
        let line = source[span.start as usize..].lines().next().unwrap_or_default();
        let code = line.split("//").next().unwrap_or_default().trim_end();
        code.trim_end_matches([' ', '}']).ends_with(';')
            || code.starts_with("for (") && code.contains(';')
            || ["function ", "let ", "const ", "var "].iter().any(|keyword| code.starts_with(keyword))
    };
    let unread: Vec<Span> = errors.iter().filter(|error| error.is_error()).map(|error| error.span).take(1000).collect();
    let mut lines: Vec<Span> = unread.iter().copied().filter(is_code).collect();
    lines.dedup_by(|later, first| !source[first.start as usize..later.start as usize].contains('\n'));
    let error = Diagnostic::error(*lines.first()?, "this looks like JavaScript, and greenflag runs Scratch blocks");
    let hint = "projects/tile-map.sb-text shows a tile-map platformer (`mget`, `fget`) as blocks";
    (lines.len() >= 3 || unread.iter().filter(|span| is_code(span)).count() == unread.len()).then(|| error.hint(hint))
}
