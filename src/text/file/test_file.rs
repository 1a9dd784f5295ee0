//! Reads `@test` and `@alias`.

use super::declaration::{Declaration, Keyword, Phrase};
use super::outline::Entry;
use super::pattern;
use super::points::Points;
use super::{Chapter, Document, Variant};
use crate::model::blocks::{Category, Opcode, Shape};
use crate::model::diagnostic::{Diagnostic, Span};
use crate::model::project::{Block, Store};
use crate::model::value::Value;
use crate::text::line::Gap;
use crate::text::line::scope::{FileScope, TargetScope};
use crate::text::script::Reader;
use crate::text::script::nesting;
use crate::text::size::Tally;

#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    pub span: Span,
    /// Whose eyes it sees the stage with. Without one it is the project's main sprite, or else the
    /// stage.
    pub sprite: Option<String>,
    /// None is all of them.
    pub variants: Option<Vec<String>>,
    pub seeds: std::ops::Range<u64>,
    /// It records a known bug, and passes only while an expectation fails.
    pub fails: bool,
    /// How many times the usual limit on its work each run may take.
    pub work: f64,
    pub points: Points,
    /// What a pupil reads when it fails.
    pub feedback: Option<String>,
    pub variables: Vec<(String, Value)>,
    pub blocks: Vec<Block>,
}

/// The error for a declaration that a test cannot have.
pub fn misplaced(entry: &Entry) -> Option<Diagnostic> {
    let Entry::Declaration(declaration) = entry else {
        return None;
    };
    let message = format!(
        "`@{}` cannot stand under a `@test`",
        declaration.keyword.word()
    );
    (declaration.keyword != Keyword::Variable).then(|| {
        Diagnostic::error(declaration.span, message)
            .hint("the project comes before its tests; a test names its sprite with `sprite=`")
    })
}

/// Each name with the others that it may have.
pub fn aliases(document: &mut Document<'_>) -> Vec<Vec<String>> {
    let read = |alias: &Declaration| {
        let missing = || {
            Diagnostic::error(
                alias.span,
                "`@alias` needs other names, like `@alias boat = Boot, Sprite1`",
            )
        };
        let others = &alias.values.as_ref().ok_or_else(missing)?.1;
        Ok([alias.name()?]
            .into_iter()
            .chain(others)
            .map(|name| name.text.clone())
            .collect())
    };
    document
        .aliases
        .iter()
        .filter_map(|alias| {
            read(alias)
                .map_err(|error| document.diagnostics.push(error))
                .ok()
        })
        .collect()
}

pub fn tests(document: &mut Document<'_>, main: &Variant) -> Vec<Test> {
    let mut tests: Vec<Test> = Vec::new();
    let mut names = rustc_hash::FxHashSet::default();
    let mut tally = document.tally;
    let default_variant = document.default_variant().to_owned();
    for Chapter {
        heading, entries, ..
    } in &document.chapters
    {
        let Some(heading) = heading
            .as_ref()
            .filter(|heading| heading.keyword == Keyword::Test)
        else {
            continue;
        };
        match read(
            heading,
            entries,
            main,
            &default_variant,
            document.source,
            &mut tally,
            &mut document.diagnostics,
        ) {
            Ok(test) if !names.insert(test.name.clone()) => document
                .diagnostics
                .extend(heading.name.as_ref().map(super::draft::twice)),
            Ok(test) => tests.push(test),
            Err(error) => document.diagnostics.push(error),
        }
    }
    tests
}

fn read(
    heading: &Declaration,
    entries: &[Entry],
    main: &Variant,
    default_variant: &str,
    source: &str,
    tally: &mut Tally,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Test, Diagnostic> {
    heading.allow(&[
        "sprite", "variant", "seed", "seeds", "fails", "work", "points", "feedback",
    ])?;
    let variants = match heading.get("variant", Phrase::copy)? {
        None => Some(vec![default_variant.to_owned()]),
        Some(names) if names.text == "all" => None,
        Some(names) => {
            let each = names.text.split(',');
            Some(each.map(|name| name.trim().to_owned()).collect())
        }
    };
    let seed = u64::from(heading.get("seed", Phrase::count)?.unwrap_or(1));
    let own = entries
        .iter()
        .filter_map(|entry| entry.declares(Keyword::Variable));
    let own = own.map(|it| {
        Ok((
            it.name()?.text.clone(),
            it.values
                .as_ref()
                .map_or(Value::ZERO, |(whole, _)| whole.value()),
        ))
    });
    let mut test = Test {
        name: heading.name()?.text.clone(),
        span: heading.span,
        sprite: heading.get("sprite", Phrase::copy)?.map(|name| name.text),
        variants,
        seeds: seed..seed
            + u64::from(
                heading
                    .get("seeds", Phrase::count)?
                    .unwrap_or(1)
                    .clamp(1, 100_000),
            ),
        fails: heading.get("fails", Phrase::flag)?.unwrap_or(false),
        work: heading.get("work", Phrase::positive)?.unwrap_or(1.0),
        points: heading.get("points", Points::read)?.unwrap_or(Points::ONE),
        feedback: heading
            .get("feedback", Phrase::copy)?
            .map(|words| words.text),
        variables: own.collect::<Result<_, Diagnostic>>()?,
        blocks: Vec::new(),
    };

    let project = &main.project;
    let dialect = main.dialect.clone();
    let file = FileScope {
        languages: dialect.languages,
        colors: dialect.colors,
        testing: true,
        ..FileScope::of(&project.targets)
    };
    let sprite = test
        .sprite
        .as_ref()
        .map_or(project.main_sprite(), |name| project.sprite_index(name));
    let mut scope = sprite
        .map(|sprite| TargetScope::of(&project.targets[sprite]))
        .unwrap_or_default();
    for (name, _) in &test.variables {
        scope.declared.insert(Store::Variable, name.clone());
    }
    let lines: Vec<_> = entries
        .iter()
        .filter_map(|entry| {
            if let Entry::Line(span, _) = entry {
                Some((*span, Gap::None))
            } else {
                None
            }
        })
        .collect();
    let mut reader = Reader::new(file, vec![scope]);
    let mut found = Vec::new();
    let survey = reader.survey(source, vec![vec![&lines[..]]], tally, &mut found);
    let groups = reader
        .build(source, survey, tally, &mut found)
        .into_iter()
        .flatten();
    test.blocks = groups
        .flat_map(|group| nesting::scripts(group.pieces, diagnostics))
        .flat_map(|mut script| std::mem::take(&mut script.blocks))
        .collect();
    pattern::settle(&mut test.blocks, source, &mut found);
    // The names that it uses are those of whatever project it is run on.
    diagnostics.extend(
        found
            .into_iter()
            .filter(|found| found.code != crate::model::diagnostic::Code::UnsetVariable),
    );
    test.blocks.iter().for_each(|block| {
        pattern::visit_outside(block, &mut |inner| diagnostics.extend(unfit(inner)))
    });
    diagnostics.extend(
        test.blocks
            .iter()
            .filter(|block| block.opcode.shape().reports())
            .map(|block| {
                Diagnostic::error(block.span, "a reporter on a line of its own checks nothing")
                    .hint("write `expect` before it")
            }),
    );
    Ok(test)
}

fn unfit(block: &Block) -> Option<Diagnostic> {
    use Opcode::*;
    let why = match (block.opcode, block.opcode.spec().category) {
        (Unknown, _) => return None,
        (opcode, _) if opcode.shape() == Shape::Hat => "a test has no hat: it starts with the run",
        (opcode, _) if opcode.shape().reports() => return None,
        (GlideTo | GlideToXy | SayFor | ThinkFor | BroadcastAndWait | SwitchBackdropAndWait, _) => {
            "a test cannot wait in this block; use its plain twin, then `wait () frames`"
        }
        (
            _,
            Category::Motion
            | Category::Looks
            | Category::Variables
            | Category::Lists
            | Category::Events
            | Category::Control
            | Category::Testing,
        ) => return None,
        _ => "a test sets a scene with motion, looks, variable and broadcast blocks only",
    };
    Some(Diagnostic::error(block.span, why))
}

impl Test {
    /// Whether its name holds `part`, in any case.
    pub fn is_picked_by(&self, part: &str) -> bool {
        self.name.to_lowercase().contains(&part.to_lowercase())
    }
}
