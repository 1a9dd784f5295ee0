//! The teacher's page of the whole class, and each pupil's own.
//!
//! Invariant: a pupil's page is made from that pupil's row alone.

use serde_json::{Value as Json, json};

use super::card::{Cards, Reader, in_points, mark};
use super::groups::{self, Group};
use super::names::{self, HiddenFolders};
use super::stock::Stock;
use super::{Marks, Row};
use crate::model::blocks::Language;
use crate::model::diagnostic::{counted, printable};
use crate::model::limits;
use crate::output::bundle::{self, Bundle};
use crate::output::html::render_among;
use crate::output::picture::{self, Typesetter};
use crate::testing::Verdict;
use crate::text::Points;

/// A pupil's page holds this near its start, so that a later one knows what it may replace.
pub const FEEDBACK_SIGNATURE: &str = "greenflag test: feedback for one pupil";

/// With more tests, the table has room only for their numbers.
const MOST_NAMED_COLUMNS: usize = 8;
/// So many numbered columns fit a sheet of paper. Further tests get another table.
const MOST_COLUMNS: usize = 30;

macro_rules! templates {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../templates/marking/", $name)))),*]
    };
}

const TEMPLATES: &[(&str, &str)] = &templates![
    "page.html",
    "page.js",
    "style.css",
    "class.html",
    "pupil.html",
    "card.html",
    "scripts.html",
    "drawing.html",
    "words.html"
];

pub struct Pages<'a> {
    marks: &'a Marks<'a>,
    /// That of the tests' blocks.
    language: Language,
    hidden: HiddenFolders,
    player: Option<Bundle>,
    typesetter: Typesetter,
}

impl<'a> Pages<'a> {
    pub fn new(marks: &'a Marks<'a>, language: Language, hidden: HiddenFolders) -> Pages<'a> {
        Pages {
            marks,
            language,
            hidden,
            player: bundle::player().ok(),
            typesetter: Typesetter::default(),
        }
    }

    pub fn of_class(&mut self) -> String {
        let marks = self.marks;
        let groups = groups::by_test(marks);
        let mut cards = self.cards(Reader::Teacher, None);
        let mut pupils = Vec::new();
        for (at, row) in marks.rows.iter().enumerate() {
            let mut pupil = pupil(marks, row, &mut cards);
            add_links(&mut pupil, at, &groups);
            pupil["cells"] = row.outcomes.iter().map(|it| cell(&it.verdict)).collect();
            let guesses = row.guesses.iter().map(ToString::to_string);
            let notes = guesses.chain(row.coverage.clone());
            pupil["notes"] = notes.map(|note| cards.sentence(&note)).collect();
            pupils.push(pupil);
        }
        let commonest = groups::commonest(&groups).into_iter();
        let commonest = commonest.map(|(group, pupils)| {
            json!({"group": group.id, "title": title(group, cards.hidden), "pupils": pupils})
        });
        let tests = groups.iter().enumerate();
        let tests = tests.map(|(at, groups)| test(marks, at, groups, cards.hidden));
        let mut context = json!({
            "summary": summary(marks),
            "remarks": Json::from_iter(marks.remarks.iter().map(|it| cards.sentence(it))),
            "commonest": Json::from_iter(commonest),
            "tests": Json::from_iter(tests),
            "is_wide": marks.columns.len() > MOST_NAMED_COLUMNS,
            "most_columns": MOST_COLUMNS,
        });
        context["pupils"] = Json::Array(pupils);
        render("class.html", marks, cards.stock, context)
    }

    pub fn of_pupil(&mut self, row: &'a Row) -> String {
        let marks = self.marks;
        // The player takes megabytes in each page.
        let failing = marks.rows.iter().filter(|row| row.failed() > 0).count();
        let is_crowd = failing > limits::FEEDBACK_PAGES_THAT_PLAY;
        let mut cards = self.cards(Reader::Pupil, is_crowd.then_some("the class is too large"));
        let mut pupil = pupil(marks, row, &mut cards);
        pupil["number"] = json!(1);
        // A guess's reason may speak of the model solution.
        let guesses = row.guesses.iter();
        pupil["guesses"] = guesses
            .map(|it| {
                printable(&format!(
                    "The tests took your `{}` for `{}`.",
                    it.taken, it.wanted
                ))
            })
            .collect();
        let context =
            json!({"pupil": pupil, "is_for_pupil": true, "signature": FEEDBACK_SIGNATURE});
        render("pupil.html", marks, cards.stock, context)
    }

    fn cards(&mut self, reader: Reader, why_no_replays: Option<&'static str>) -> Cards<'_, '_> {
        let built = self.player.as_ref();
        let built = built.ok_or("this greenflag was built without the player");
        Cards {
            reader,
            source: self.marks.source,
            language: self.language,
            hidden: &self.hidden,
            typesetter: &mut self.typesetter,
            stock: Stock::new(&self.marks.files, why_no_replays.map_or(built, Err)),
        }
    }
}

fn render(template: &str, marks: &Marks<'_>, stock: Stock<'_>, mut context: Json) -> String {
    // The reader's fonts show the blocks, so the letters that ours lack need no note.
    picture::take_missing_letters();
    context["title"] = json!(names::title(&marks.source.name));
    stock.add_to(&mut context);
    render_among(TEMPLATES, template, &context)
}

/// What both pages say of a pupil.
fn pupil<'a>(marks: &Marks<'_>, row: &'a Row, cards: &mut Cards<'a, '_>) -> Json {
    let mut passed = Vec::new();
    let mut shown: Vec<Json> = Vec::new();
    for (at, (column, outcome)) in marks.columns.iter().zip(&row.outcomes).enumerate() {
        let Some(mut card) = cards.card(column, outcome) else {
            passed.push(printable(&column.name));
            continue;
        };
        card["test"] = json!(at + 1);
        let has_its_scripts = |earlier: &Json| earlier.get("scripts") == card.get("scripts");
        card["repeats_scripts"] = json!(shown.last().is_some_and(has_its_scripts));
        shown.push(card);
    }
    let score = marks.score(row);
    if row.is_unopened() {
        shown.truncate(1);
        shown[0]["name"] = json!("the file");
        shown[0]["worth"] = json!(in_points(score.marked));
    }
    let mut pupil = json!({
        "name": row.name,
        "earned": score.earned.to_string(),
        "marked": score.marked.to_string(),
        "has_score": score.marked > Points::ZERO,
        "out_of": in_points(score.marked),
        "passed": passed,
        "tests": counted(row.outcomes.len(), "test"),
        "is_unopened": row.is_unopened(),
        "has_failed": row.failed() > 0,
        "warnings": Json::from_iter(row.warnings.iter().map(|it| cards.sentence(it))),
    });
    pupil["cards"] = Json::Array(shown);
    pupil
}

/// Numbers the pupil of the row `at`, and tells each of the pupil's cards its group.
fn add_links(pupil: &mut Json, at: usize, groups: &[Vec<Group>]) {
    pupil["number"] = json!(at + 1);
    // Groups and cards both come in the order of the tests that are not passed.
    let own = groups.iter().flatten();
    let own = own.filter(|group| group.pupils.binary_search(&at).is_ok());
    let cards = pupil["cards"].as_array_mut().into_iter().flatten();
    for (card, group) in cards.zip(own) {
        card["group"] = json!({"id": group.id, "size": group.pupils.len()});
    }
}

fn title(group: &Group, hidden: &HiddenFolders) -> String {
    hidden.leave_out_of(&group.reason.title())
}

fn cell(verdict: &Verdict) -> Json {
    let sign = match verdict {
        Verdict::Passed => "✓",
        Verdict::Failed(_) => "✗",
        Verdict::NotMarked(_) => "?",
    };
    json!({"mark": mark(verdict), "word": verdict.word(), "sign": sign})
}

fn summary(marks: &Marks<'_>) -> Json {
    let count = |counts: fn(&&Row) -> bool| marks.rows.iter().filter(counts).count();
    let earned: Points = marks.rows.iter().map(|row| marks.score(row).earned).sum();
    let worth: Points = marks.columns.iter().map(|it| it.test.points).sum();
    json!({
        "passing": count(|row| row.passed() == row.outcomes.len()),
        "failing": count(|row| row.failed() > 0),
        "unmarked": count(|row| row.unmarked() > 0),
        "mean": format!("{:.1}", earned.as_number() / marks.rows.len() as f64),
        "worth": worth.to_string(),
    })
}

fn test(marks: &Marks<'_>, at: usize, groups: &[Group], hidden: &HiddenFolders) -> Json {
    let verdicts = || marks.rows.iter().map(|row| &row.outcomes[at].verdict);
    let count = |counts: fn(&Verdict) -> bool| verdicts().filter(|it| counts(it)).count();
    let group = |group: &Group| {
        let pupils = group.pupils.iter();
        let pupils = pupils.map(|at| json!({"number": at + 1, "name": marks.rows[*at].name}));
        json!({
            "id": group.id,
            "title": title(group, hidden),
            "mark": mark(&marks.rows[group.pupils[0]].outcomes[at].verdict),
            "pupils": Json::from_iter(pupils),
        })
    };
    json!({
        "number": at + 1,
        "name": printable(&marks.columns[at].name),
        "worth": in_points(marks.columns[at].test.points),
        "passed": count(Verdict::is_pass),
        "failed": count(|it| matches!(it, Verdict::Failed(_))),
        "unmarked": count(|it| matches!(it, Verdict::NotMarked(_))),
        "groups": Json::from_iter(groups.iter().map(group)),
    })
}
