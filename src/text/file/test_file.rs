//! Reads `@test`, `@helpers` and `@alias`.

use super::declaration::{Declaration, Keyword, Phrase};
use super::helpers::Helpers;
use super::outline::Entry;
use super::pattern;
use super::points::Points;
use super::test_mistakes;
use super::{Document, Variant};
use crate::model::blocks::Opcode;
use crate::model::diagnostic::{Code, Diagnostic, Span};
use crate::model::project::{Block, Project, Script, Store};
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
    /// Whoever has many runs to make may stop each sooner, or each of its searches. A run that is
    /// stopped has not passed.
    pub most_work_of_a_run: u64,
    pub most_work_of_a_search: u64,
    pub points: Points,
    /// What a pupil reads when it fails.
    pub feedback: Option<String>,
    pub variables: Vec<(String, Value)>,
    /// A call of a helper wraps a copy of the helper's blocks, unless it stands inside that helper.
    pub blocks: Vec<Block>,
    /// The condition of each `assume` as it is written, by the place of the block.
    assumptions: Vec<(Span, String)>,
}

/// The error for a declaration that a test cannot have.
pub fn misplaced(entry: &Entry, under: Keyword) -> Option<Diagnostic> {
    let Entry::Declaration(declaration) = entry else {
        return None;
    };
    let message = format!(
        "`@{}` cannot stand under {}",
        declaration.keyword.word(),
        if under == Keyword::Test {
            "a `@test`"
        } else {
            "`@helpers`"
        }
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
    let default_variant = document.default_variant().to_owned();
    let mut reader = TestReader {
        source: document.source,
        main,
        default_variant: &default_variant,
        shared_variables: Vec::new(),
        shared_scope: TargetScope::default(),
        helpers: Helpers::default(),
        tally: document.tally,
        diagnostics: &mut document.diagnostics,
    };
    let chapters = |keyword| {
        document.chapters.iter().filter_map(move |chapter| {
            let heading = chapter.heading.as_ref()?;
            (heading.keyword == keyword).then_some((heading, &chapter.entries[..]))
        })
    };
    let shared = chapters(Keyword::Helpers).flat_map(|(_, entries)| entries);
    reader.read_helpers(&shared.cloned().collect::<Vec<_>>());

    let mut tests: Vec<Test> = Vec::new();
    let mut names = rustc_hash::FxHashSet::default();
    for (heading, entries) in chapters(Keyword::Test) {
        match reader.read_test(heading, entries) {
            Ok(test) if !names.insert(test.name.clone()) => reader
                .diagnostics
                .extend(heading.name.as_ref().map(super::draft::twice)),
            Ok(test) => tests.push(test),
            Err(error) => reader.diagnostics.push(error),
        }
    }
    tests
}

struct TestReader<'a> {
    source: &'a str,
    main: &'a Variant,
    default_variant: &'a str,
    /// Those under `@helpers`. Each test has its own copy.
    shared_variables: Vec<(String, Value)>,
    /// It knows the helpers' wordings.
    shared_scope: TargetScope,
    helpers: Helpers,
    tally: Tally,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl TestReader<'_> {
    fn read_helpers(&mut self, entries: &[Entry]) {
        match variables(entries) {
            Ok(variables) => self.shared_variables = variables,
            Err(error) => self.diagnostics.push(error),
        }
        let scope = self.scope(self.main.project.main_sprite(), &self.shared_variables);
        let (scripts, scope) = self.read_scripts(entries, scope);
        self.shared_scope = scope;
        for script in &scripts {
            let body = &script.blocks[usize::from(script.hat().is_some())..];
            // Whether an `as` has a name depends on the call.
            self.report_unfit(body, |block| block.opcode != Opcode::As);
        }
        self.helpers = Helpers::new(scripts, self.diagnostics);
    }

    fn read_test(&mut self, heading: &Declaration, entries: &[Entry]) -> Result<Test, Diagnostic> {
        let mut test = from_heading(heading, self.default_variant)?;
        test.variables = variables(entries)?;
        // Of two with one name the first counts, which is the test's.
        test.variables.extend(self.shared_variables.clone());
        let project = &self.main.project;
        let sprite = test
            .sprite
            .as_ref()
            .map_or(project.main_sprite(), |name| project.sprite_index(name));
        let (scripts, _) = self.read_scripts(entries, self.scope(sprite, &test.variables));
        for mut script in scripts {
            test.blocks.append(&mut script.blocks);
        }
        self.helpers.expand(&mut test.blocks, &mut self.tally)?;
        self.report_unfit(&test.blocks, |_| true);
        self.diagnostics
            .extend(test_mistakes::early_end(&test.blocks));
        for block in &test.blocks {
            block.visit(&mut |inner| {
                if inner.opcode.is_assumption()
                    && let Some(condition) = inner.inputs[0].block()
                {
                    let written = self.source[condition.span.range()].to_owned();
                    test.assumptions.push((inner.span, written));
                }
            });
        }
        Ok(test)
    }

    fn scope(&self, sprite: Option<usize>, variables: &[(String, Value)]) -> TargetScope {
        let mut scope = sprite
            .map(|sprite| TargetScope::of(&self.main.project.targets[sprite]))
            .unwrap_or_default();
        for (name, _) in variables {
            scope.declared.insert(Store::Variable, name.clone());
        }
        scope.customs.clone_from(&self.shared_scope.customs);
        scope.keys.clone_from(&self.shared_scope.keys);
        scope
    }

    /// Blank lines mean nothing here. The scope comes back with what the lines define.
    fn read_scripts(
        &mut self,
        entries: &[Entry],
        scope: TargetScope,
    ) -> (Vec<Script>, TargetScope) {
        let dialect = self.main.dialect.clone();
        let file = FileScope {
            languages: dialect.languages,
            colors: dialect.colors,
            testing: true,
            ..FileScope::of(&self.main.project.targets)
        };
        let mut lines = Vec::new();
        for entry in entries {
            if let Entry::Line(span, _) = entry {
                lines.push((*span, Gap::None));
            }
        }
        let mut reader = Reader::new(file, vec![scope]);
        let mut found = Vec::new();
        let tally = &mut self.tally;
        let survey = reader.survey(self.source, vec![vec![&lines[..]]], tally, &mut found);
        let groups = reader.build(self.source, survey, tally, &mut found);
        let groups = groups.into_iter().flatten();
        let mut scripts: Vec<Script> = groups
            .flat_map(|group| nesting::scripts(group.pieces, self.diagnostics))
            .collect();
        for script in &mut scripts {
            pattern::settle(&mut script.blocks, self.source, &mut found);
        }
        // The names that it uses are those of whatever project it is run on.
        found.retain(|found| found.code != Code::UnsetVariable);
        for mistake in &mut found {
            test_mistakes::point_to_wordings(mistake, self.source);
        }
        self.diagnostics.extend(found);
        (scripts, reader.targets.swap_remove(0))
    }

    fn report_unfit(&mut self, blocks: &[Block], is_judged: impl Fn(&Block) -> bool) {
        for block in blocks {
            pattern::visit_outside(block, &mut |inner| {
                if is_judged(inner) {
                    self.diagnostics.extend(test_mistakes::unfit(inner));
                }
            });
            if block.opcode.shape().reports() {
                let message = "a reporter on a line of its own checks nothing";
                let error = Diagnostic::error(block.span, message);
                self.diagnostics
                    .push(error.hint("write `expect` before it"));
            }
        }
    }
}

fn variables(entries: &[Entry]) -> Result<Vec<(String, Value)>, Diagnostic> {
    let read = |declaration: &Declaration| {
        let value = match &declaration.values {
            Some((whole, _)) => whole.value(),
            None => Value::ZERO,
        };
        Ok((declaration.name()?.text.clone(), value))
    };
    entries
        .iter()
        .filter_map(|entry| entry.declares(Keyword::Variable))
        .map(read)
        .collect()
}

/// A test with no variables and no blocks yet.
fn from_heading(heading: &Declaration, default_variant: &str) -> Result<Test, Diagnostic> {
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
    Ok(Test {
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
        most_work_of_a_run: u64::MAX,
        most_work_of_a_search: u64::MAX,
        points: heading.get("points", Points::read)?.unwrap_or(Points::ONE),
        feedback: heading
            .get("feedback", Phrase::copy)?
            .map(|words| words.text)
            .filter(|words| !words.trim().is_empty()),
        variables: Vec::new(),
        blocks: Vec::new(),
        assumptions: Vec::new(),
    })
}

impl Test {
    /// Whether one is written in it, or in a helper that it calls.
    pub fn has_expectation(&self) -> bool {
        let mut found = false;
        for block in &self.blocks {
            block.visit(&mut |inner| found |= inner.opcode.is_expectation());
        }
        found
    }

    /// Whose scripts it looks through while it acts as `me`. With neither `sprite=` nor `as` to
    /// name a sprite, that is everyone.
    pub fn owner_of_patterns(&self, project: &Project, me: usize) -> Option<usize> {
        let is_named = self.sprite.is_some() || me != project.main_sprite().unwrap_or(0);
        is_named.then_some(me)
    }

    /// The condition of the `assume` at this place, as it is written.
    pub fn assumption_at(&self, span: Span) -> &str {
        let found = self.assumptions.iter().find(|(place, _)| *place == span);
        found.map_or("", |(_, condition)| condition)
    }

    /// Whether its name holds `part`, in any case.
    pub fn is_picked_by(&self, part: &str) -> bool {
        self.name.to_lowercase().contains(&part.to_lowercase())
    }
}
