//! Draws a pupil's scripts, and a repair's, as blocks.

use serde::{Deserialize, Serialize};

use super::edit::Edit;
use super::findings;
use crate::diff::{NEW, OLD, ScriptPair};
use crate::model::align::{Link, Row, blocks_of, rows_of};
use crate::model::blocks::Language;
use crate::model::diagnostic::{Diagnostic, Span};
use crate::model::project::{Block, Project, Script};
use crate::output::picture::blocks::{Drawing, Layout, Mark, Marks, Style, omission};
use crate::output::picture::{Color, Typesetter};

/// For one failure. Those that a finding is about come first.
const MOST_SCRIPTS: usize = 8;
/// Of one script. Dots stand for the rest.
const MOST_ROWS: usize = 80;
/// Round a block that a finding is about.
const RING: Color = [0xd3, 0x1f, 0x2f, 255];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScriptPicture {
    pub sprite: String,
    pub liveness: Liveness,
    /// An `svg` element. Blocks that never ran have a grey band, and those that a finding is about
    /// a red ring.
    pub svg: String,
    pub size: [f64; 2],
    /// Its lines, for those who cannot see it.
    pub words: String,
}

/// What became of a script in the run that failed. A repair's scripts have all run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Liveness {
    Ran,
    /// Some of its blocks never ran.
    PartlyRan,
    NeverStarted,
    /// It has no hat.
    Loose,
}

pub struct Illustrator {
    style: Style,
    typesetter: Typesetter,
}

impl Illustrator {
    pub fn new(language: Language) -> Illustrator {
        Illustrator {
            style: Style {
                language,
                ..Style::default()
            },
            typesetter: Typesetter::default(),
        }
    }

    pub fn language(&self) -> Language {
        self.style.language
    }

    /// Those of the `sprites`, and how many more there are.
    pub fn scripts(
        &mut self,
        project: &Project,
        sprites: &[usize],
        unrun: &[Span],
        warnings: &[Diagnostic],
    ) -> (Vec<ScriptPicture>, usize) {
        let mut scripts = Vec::new();
        for (at, target) in project.targets.iter().enumerate() {
            for script in &target.scripts {
                let is_warned_of = warnings.iter().any(|it| findings::holds(script, it.span));
                if is_warned_of || sprites.contains(&at) {
                    scripts.push((!is_warned_of, &target.name, script));
                }
            }
        }
        scripts.sort_by_key(|(is_plain, ..)| *is_plain);
        let left_out = scripts.len().saturating_sub(MOST_SCRIPTS);
        scripts.truncate(MOST_SCRIPTS);
        scripts.sort_by_key(|(_, name, script)| (script.hat().is_none(), *name));

        let mut pictures = Vec::new();
        for (_, sprite, script) in scripts {
            let rows = rows_of(&script.blocks);
            let (liveness, marks) = liveness(script, &rows, unrun);
            let mut drawing = self.draw(rows, marks);
            let is_warned_of = |line| warnings.iter().any(|it| findings::is_within(it.span, line));
            drawing.highlight(is_warned_of, RING);
            pictures.push(self.picture(sprite, liveness, &drawing));
        }
        (pictures, left_out)
    }

    /// The scripts that a repair changes.
    pub fn edit(&mut self, edit: &Edit<'_>) -> Vec<ScriptPicture> {
        let projects = [edit.before, &edit.after];
        let mut pictures = Vec::new();
        for target in &edit.diff.targets {
            for pair in &target.scripts {
                let is_whole = pair.places.contains(&None);
                if pair.is_loose || pair.changes.is_empty() && !is_whole {
                    continue;
                }
                let rows = [OLD, NEW].map(|side| match (target.places[side], pair.places[side]) {
                    (Some(sprite), Some(script)) => {
                        rows_of(&projects[side].targets[sprite].scripts[script].blocks)
                    }
                    _ => Vec::new(),
                });
                let (rows, marks) = numbered(merged(pair, &rows));
                let drawing = self.draw(rows, marks);
                pictures.push(self.picture(&target.name, Liveness::Ran, &drawing));
            }
        }
        pictures.truncate(MOST_SCRIPTS);
        pictures
    }

    fn draw(&mut self, mut rows: Vec<Row>, marks: Marks) -> Drawing {
        if rows.len() > MOST_ROWS {
            rows.truncate(MOST_ROWS);
            rows.push(Row::Block(omission()));
        }
        let mut layout = Layout::new(self.style, &mut self.typesetter).with_marks(marks);
        layout.script(&blocks_of(rows));
        layout.finish()
    }

    fn picture(&self, sprite: &str, liveness: Liveness, drawing: &Drawing) -> ScriptPicture {
        ScriptPicture {
            sprite: sprite.to_owned(),
            liveness,
            svg: drawing.svg(self.style.language, 1.0),
            size: drawing.size,
            words: drawing.captions().collect::<Vec<_>>().join("; "),
        }
    }
}

fn liveness(script: &Script, rows: &[Row], unrun: &[Span]) -> (Liveness, Marks) {
    if script.hat().is_none() {
        return (Liveness::Loose, Marks::default());
    }
    let blocks: Vec<&Block> = rows[1..].iter().filter_map(Row::block).collect();
    let mut marks = Marks::default();
    for block in blocks.iter().filter(|block| unrun.contains(&block.span)) {
        marks.insert(block.span, Mark::NeverRan);
    }
    let liveness = match marks.len() {
        0 => Liveness::Ran,
        all if all == blocks.len() => Liveness::NeverStarted,
        _ => Liveness::PartlyRan,
    };
    (liveness, marks)
}

/// The rows of both sides as one script.
fn merged(pair: &ScriptPair, [old, new]: &[Vec<Row>; 2]) -> Vec<(Row, Option<Mark>)> {
    let removed = |row: &Row| (row.clone(), Some(Mark::Removed));
    let added = |row: &Row| (row.clone(), Some(Mark::Added));
    if pair.links.is_empty() {
        return old
            .iter()
            .map(removed)
            .chain(new.iter().map(added))
            .collect();
    }
    let mut rows = Vec::new();
    for link in &pair.links {
        match *link {
            Link::Old(at) => rows.push(removed(&old[at])),
            Link::New(at) => rows.push(added(&new[at])),
            Link::Pair(was, is) if old[was] == new[is] => rows.push((new[is].clone(), None)),
            // Two blocks cannot both wrap the same ones, and a script has one hat.
            Link::Pair(_, is) if new[is].opens() || is == 0 => rows.push(added(&new[is])),
            Link::Pair(was, is) => rows.extend([removed(&old[was]), added(&new[is])]),
        }
    }
    rows
}

/// A drawing knows a block by its span, and new blocks have none. So each gets its row's number.
fn numbered(marked: Vec<(Row, Option<Mark>)>) -> (Vec<Row>, Marks) {
    let mut marks = Marks::default();
    let mut rows = Vec::new();
    for (at, (mut row, mark)) in marked.into_iter().enumerate() {
        if let Row::Block(block) = &mut row {
            block.span = Span::new(at, at + 1);
            marks.extend(mark.map(|mark| (block.span, mark)));
        }
        rows.push(row);
    }
    (rows, marks)
}
