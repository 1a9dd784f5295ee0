//! The warnings of `check` in brief, for the commands that run a project.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Extent;
use super::colors;
use super::colors::Depth;
use super::reach;
use crate::engine::vm::Playable;
use crate::model::diagnostic::{Code, Diagnostic, Severity, Source, Span, printable};
use crate::model::project::Project;
use crate::open::Loaded;
use crate::text;
use crate::text::MAIN;

/// Past this many lines the rest are counted, but for the ambiguous places, which are all named.
const MOST_LINES: usize = 4;

/// Some variants of one file. Their scripts are looked at when it is made, and their colours when
/// asked.
#[derive(Clone)]
pub struct Review {
    source: Arc<Source>,
    variants: Vec<Playable>,
    told: String,
}

impl Review {
    pub fn of_loaded(loaded: &Loaded) -> Review {
        let variants = vec![loaded.playable.clone()];
        Review::new(
            loaded.source.clone().into(),
            loaded.warnings.clone(),
            variants,
            &loaded.variant,
        )
    }

    /// `warnings` are those from reading the file, and `first` is the name of the first variant.
    pub fn new(
        source: Arc<Source>,
        mut warnings: Vec<Diagnostic>,
        variants: Vec<Playable>,
        first: &str,
    ) -> Review {
        let mut found = on_each(&variants, |playable| {
            super::on_scripts(playable.project(), &source.text, Extent::Brief)
        });
        if first != MAIN {
            drop_leftovers_of_main(&mut found, &source);
        }
        warnings.extend(found);
        Review {
            told: in_brief(&source, warnings),
            source,
            variants,
        }
    }

    /// The lines on all but colours.
    pub fn told(&self) -> &str {
        &self.told
    }

    /// The lines on colours. This needs costumes' pixels, so it is for beside a run or after it.
    pub fn colors(&self, depth: Depth) -> String {
        in_brief(
            &self.source,
            on_each(&self.variants, |playable| colors::absent(playable, depth)),
        )
    }
}

/// The blocks of the variants that have been looked at.
#[derive(Default)]
pub struct SeenBlocks(FxHashSet<Span>);

impl SeenBlocks {
    /// A lesson's early step leaves later blocks unused, so a variant answers only for its own.
    pub fn own_findings(
        &mut self,
        project: &Project,
        mut found: Vec<Diagnostic>,
    ) -> Vec<Diagnostic> {
        found.retain(|found| found.code == Code::MissingName || !self.0.contains(&found.span));
        for target in &project.targets {
            target.visit(&mut |block| _ = self.0.insert(block.span));
        }
        found
    }
}

fn on_each(variants: &[Playable], lint: impl Fn(&Playable) -> Vec<Diagnostic>) -> Vec<Diagnostic> {
    let lint = |playable: &Playable| {
        let mut found = lint(playable);
        playable.project().ignored.apply(&mut found);
        found
    };
    if let [only] = variants {
        return lint(only);
    }
    let mut seen_blocks = SeenBlocks::default();
    variants
        .iter()
        .flat_map(|playable| seen_blocks.own_findings(playable.project(), lint(playable)))
        .collect()
}

/// A variant that is run without the main one is not blamed for the blocks of that one which it
/// leaves unused.
fn drop_leftovers_of_main(found: &mut Vec<Diagnostic>, source: &Source) {
    let mut starts: Vec<usize> = found
        .iter()
        .filter(|it| is_about_disuse(it))
        .map(|it| it.span.range().start)
        .collect();
    starts.sort_unstable();
    let text = source.own_text();
    let in_main = starts.partition_point(|start| {
        text.get(..*start)
            .is_some_and(|above| !text::has_chapters(above))
    });
    found.retain(|it| {
        !is_about_disuse(it)
            || starts[..in_main]
                .binary_search(&it.span.range().start)
                .is_err()
    });
}

/// Whether it says only that something lacks its counterpart, as much does in a project that is not
/// finished.
fn is_about_disuse(finding: &Diagnostic) -> bool {
    matches!(
        finding.code,
        Code::UnsentMessage | Code::UnheardMessage | Code::UnsetVariable
    ) || reach::is_unstarted(finding)
}

/// Puts findings in the order of the text. The reader and a lint can both find a variable unset,
/// and one says it.
pub fn tidy(findings: &mut Vec<Diagnostic>) {
    Diagnostic::tidy(findings);
    findings.dedup_by(|later, first| {
        let is_same_place = later.span == first.span && later.span != Span::default();
        is_same_place && later.code == first.code && later.code == Code::UnsetVariable
    });
}

/// A line for each of the few that matter most.
fn in_brief(source: &Source, mut findings: Vec<Diagnostic>) -> String {
    tidy(&mut findings);
    findings.sort_by_key(|finding| match finding.code {
        Code::Ambiguous => 0,
        Code::NotScratch | Code::Offline => 1,
        _ if finding.severity == Severity::Reading => 4,
        _ if is_about_disuse(finding) => 3,
        _ => 2,
    });
    let mut text = String::new();
    let mut room = MOST_LINES;
    let mut left_out = 0;
    for finding in &findings {
        // An `.sb3` that is only run has no lines, and "this block can never run" says nothing
        // without one.
        let needs_place = finding.code == Code::NeverRuns && finding.span == Span::default();
        if finding.code != Code::Ambiguous {
            if room == 0 || needs_place {
                left_out += 1;
                continue;
            }
            room -= 1;
        }
        text.push_str(&source.one_line(finding));
        text.push('\n');
    }
    let name = printable(&source.name);
    match left_out {
        0 => text,
        _ if text.is_empty() => {
            format!("{name}: warning: some blocks have no effect; `greenflag check` shows which\n")
        }
        more => format!("{text}{name}: and {more} more, which `greenflag check` shows\n"),
    }
}
