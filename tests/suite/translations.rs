//! Translated scripts: blocks that share a wording, and wordings that lessons make up.

use greenflag::internals::model::blocks::{Category, Language, Menu, Opcode, SlotKind};
use greenflag::internals::model::diagnostic::{Code, Diagnostic};
use greenflag::internals::model::project::{Block, Input};
use greenflag::internals::text;
use greenflag::internals::text::NoFiles;

use crate::support::{Desk, standard};

fn doubts(text: &str) -> Vec<Diagnostic> {
    let (_, findings) = text::read(text, &NoFiles);
    findings
        .into_iter()
        .filter(|found| found.is_error() || found.code == Code::Ambiguous)
        .collect()
}

#[track_caller]
fn reads(written: &str, meant: &str) {
    assert_eq!(doubts(written), [], "{written}");
    let read = standard(written);
    assert!(read.contains(meant), "{written} is read as {read}");
}

#[test]
fn the_rest_of_the_project_tells_a_list_from_a_variable() {
    for elsewhere in [
        "dire (élément (2) de [n v])",
        "say (length of [n v])",
        "attendre jusqu'à ce que <[n v] contient (3) ?>",
        "dire (n :: list)",
        "ajouter [pomme] à [n v]",
        "avancer de (n) pas\ndire (élément (1) de [n v])",
        "@sprite Other\nsupprimer l'élément (1) de [n v]",
    ] {
        reads(
            &format!("@sprite Cat\najouter (4) à [n v]\n{elsewhere}"),
            "add (4) to [n v]",
        );
    }
    for elsewhere in [
        "mettre [n v] à (0)",
        "avancer de (n) pas",
        "attendre jusqu'à ce que <(n) > (9)>",
    ] {
        reads(
            &format!("ajouter (4) à [n v]\n{elsewhere}"),
            "change [n v] by (4)",
        );
    }
    reads("ajouter (1) à [n v]\ndire (n)", "change [n v] by (1)");
    reads(
        "adicione (4) a [n v]\ndiga (item (1) de [n v])",
        "add (4) to [n v]",
    );
}

#[test]
fn a_name_that_nothing_settles_is_pointed_out() {
    for text in ["ajouter (4) à [n v]", "ajouter (réponse) à [n v]\ndire (n)"] {
        let [doubt] = &doubts(text)[..] else {
            panic!("{text}: {:?}", doubts(text))
        };
        assert_eq!(doubt.code, Code::Ambiguous);
        assert_eq!(
            doubt.hint.as_deref(),
            Some("add `:: variables` or `:: list` after it")
        );
    }
    reads("ajouter (4) à [n v] :: list", "add (4) to [n v]");
    reads("ajouter (4) à [n v] :: variables", "change [n v] by (4)");
}

#[test]
fn a_variant_is_settled_by_the_lines_that_it_starts_from() {
    let text = "@sprite Cat\nquand le drapeau vert pressé\nattendre (0.1) secondes\ndire (élément (1) de [n v])\n\
                @variant more\n@sprite Cat\n@script adding\nquand le drapeau vert pressé\najouter (47) à [n v]\n";
    let done = Desk::with(&[("p.sb-text", text)])
        .run("run p.sb-text --headless --frames 9 --variant more")
        .succeeded();
    assert!(done.out.contains("47"), "{}", done.out);
}

#[test]
fn todays_wording_and_the_palette_win() {
    reads("mettre la taille du stylo à (3)", "set pen size to (3)");
    reads("mettre le tempo à (90)", "set tempo to (90)");
    reads("mettre la taille à (50)", "set size to (50) %");
    reads("אפס מונה", "reset timer");
    reads(
        "si (brukernavn) i (2) sekunder",
        "say (username) for (2) seconds",
    );
}

#[test]
fn a_wording_may_have_a_sign_of_its_own() {
    reads("@language nn\nsei ((6) : (3))", "say ((6) / (3))");
    assert!(doubts("say ((6) : (3))").iter().any(Diagnostic::is_error));
}

#[test]
fn a_translated_reporter_may_stand_alone() {
    assert_eq!(standard("antwoord"), standard("answer"));
    assert_eq!(
        standard("punten :: variables"),
        standard("(punten :: variables)")
    );
}

#[test]
fn a_lesson_may_word_a_block_with_its_languages_other_words() {
    reads("задати [бали v] на (7)", "set [бали v] to (7)");
    reads("mettre [vies v] sur (3)", "set [vies v] to (3)");
    reads("змінити у на (5)", "change y by (5)");
    reads("tourner ccw (15) degré", "turn left (15) degrees");
    reads("поворот venstre на (15) градусів", "turn left (15) degrees");
    reads("поворот вправо на (15) градусів", "turn right (15) degrees");
    reads("дивитися в напрямку (45)", "point in direction (45)");
    reads("denk [Hm] (3) seconden", "think [Hm] for (3) seconds");
    reads("ves a (mouse-pointer v)", "go to (mouse-pointer v)");
    reads("повторити завжди\nштамп", "forever | stamp | end");
}

#[test]
fn other_words_that_may_change_the_meaning_are_refused() {
    for text in [
        "reculer de (10) pas",
        "ändere [Punkte v] auf (5)",
        "замінити [бали v] на (5)",
        "встановити [привид v] в (50)",
        "збільшити напрямок (10)",
        "поворот на (15) градусів",
        "чекати (2) хвилини",
    ] {
        assert!(doubts(text).iter().any(Diagnostic::is_error), "{text}");
    }
}

/// One block as a translator would copy it from Scratch's editor, with no `::`.
fn worded(
    opcode: Opcode,
    item: usize,
    wording: impl Fn(&str, &'static str) -> &'static str,
) -> String {
    let spec = opcode.spec();
    let mut text = wording(spec.id, spec.text).to_owned();
    for (at, slot) in spec.slots.iter().enumerate() {
        let label = |menu: Menu| match menu.items().get(item).or(menu.items().first()) {
            Some((_, english)) => wording(&format!("={english}"), english),
            None if menu == Menu::List => "things",
            None => "thing",
        };
        let filling = match slot.kind {
            SlotKind::Condition => "<(1) = (2)>".to_owned(),
            SlotKind::Color => "[#102030]".to_owned(),
            SlotKind::Choice(Menu::Position | Menu::Note, _)
            | SlotKind::Number
            | SlotKind::Angle => {
                format!("({})", at + 2)
            }
            SlotKind::Text => format!("[text{at}]"),
            SlotKind::Field(menu) => format!("[{} v]", label(menu)),
            SlotKind::Choice(menu, _) => format!("({} v)", label(menu)),
        };
        text = text.replace(&format!("%{}", at + 1), &filling);
    }
    if spec.shape.reports() {
        format!("say ({text})")
    } else {
        text
    }
}

/// A line for each block of the palette that needs no device, with each item of its menu.
fn palette(language: Language) -> Vec<(Opcode, String)> {
    let wordings = language.wordings();
    let mut lines = Vec::new();
    for &opcode in Opcode::ALL {
        let spec = opcode.spec();
        let is_common = !spec.category.is_extension()
            || matches!(spec.category, Category::Pen | Category::Music);
        if !is_common || spec.text.is_empty() || opcode.is_hidden() {
            continue;
        }
        let items = spec
            .slots
            .iter()
            .find_map(|slot| slot.kind.menu())
            .map_or(0, |menu| menu.items().len());
        for item in 0..items.max(1) {
            lines.push((
                opcode,
                worded(opcode, item, |meaning, english| {
                    wordings.get(meaning).unwrap_or(&english)
                }),
            ));
        }
    }
    lines
}

/// The block that each line is read as, or none if the reader says that it could be two.
fn sweep(language: Language) -> Vec<Option<(Opcode, Vec<Input>)>> {
    let lines = palette(language);
    let scripts: Vec<_> = lines
        .iter()
        .map(|(_, line)| format!("@sprite Cat\n{line}\n"))
        .collect();
    let text = scripts.concat();
    let (project, findings) = text::read(&text, &NoFiles);
    let read = |block: &Block| {
        let line = block.span.range();
        let mut doubts = findings
            .iter()
            .filter(|found| found.is_error() || found.code == Code::Ambiguous);
        if let Some(doubt) = doubts.find(|found| line.contains(&found.span.range().start)) {
            assert!(
                doubt.message.starts_with("this could be"),
                "{}: {}: {doubt:?}",
                language.code(),
                &text[line]
            );
            return None;
        }
        Some((block.opcode, block.inputs.clone()))
    };
    let blocks: Vec<_> = project.targets[1]
        .scripts
        .iter()
        .filter_map(|script| script.blocks.last())
        .map(read)
        .collect();
    assert_eq!(blocks.len(), lines.len(), "{}", language.code());
    blocks
}

#[test]
fn every_language_reads_the_palette_as_english_does_or_names_a_shared_wording() {
    let english = sweep(Language::ENGLISH);
    let mut faults = Vec::new();
    for language in Language::all() {
        let lines = palette(language);
        for ((read, meant), (opcode, line)) in sweep(language).iter().zip(&english).zip(&lines) {
            let is_shared = || {
                SHARED.iter().any(|(it, codes)| {
                    it.contains(opcode) && codes.split(' ').any(|code| code == language.code())
                })
            };
            if read != meant && !(read.is_none() && is_shared()) {
                faults.push(format!("{} {opcode:?} {line}: {read:?}", language.code()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Blocks, and the languages in which today's Scratch shows the same words for two of them or for
/// two of their items.
const SHARED: &[(&[Opcode], &str)] = &[
    (
        &[Opcode::Volume, Opcode::Loudness],
        "ab be bg bn ckb cs da de el fa gd he hr ht hu is ja-Hira ja ka ko lt lv nl nn pl sk sl sr uk",
    ),
    (&[Opcode::Size, Opcode::Math, Opcode::PropertyOf], "ckb"),
    (
        &[Opcode::ChangeVolume, Opcode::Item, Opcode::ItemNumber],
        "ku",
    ),
    (&[Opcode::SetTempo, Opcode::ChangeTempo], "ku qu tr"),
    (&[Opcode::PointInDirection], "mi or sr"),
    (&[Opcode::MouseX, Opcode::MouseY], "mn"),
    (&[Opcode::ClearEffects, Opcode::ClearSoundEffects], "nl"),
];
