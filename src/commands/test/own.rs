//! Runs a file's tests on its own variants.

use std::collections::BTreeSet;

use super::coverage::Coverage;
use super::log::Log;
use super::protocol::{Job, Subject};
use super::{Test, shortened};
use crate::commands::{Failure, mistake};
use crate::marking::report::{Column, Marks, Row, names};
use crate::model::diagnostic::{Diagnostic, Span, counted, excerpt};
use crate::open::Contents;

impl Test {
    /// The marks, and the log.
    pub(super) fn test_itself<'a>(
        &self,
        contents: &'a Contents,
        tests: &[usize],
    ) -> Result<(Marks<'a>, String), Failure> {
        let source = &contents.source;
        let mut targets = contents
            .variants
            .iter()
            .flat_map(|variant| &variant.project.targets);
        if targets.all(|target| target.scripts.is_empty()) {
            let why = format!(
                "{} has tests but no project; name the projects with --project",
                source.name
            );
            return Err(Failure::Other(why));
        }
        let mut cases = Vec::new();
        for &test in tests {
            let variants = self.variants_of(&contents.tests[test], contents)?;
            cases.extend(variants.into_iter().map(|variant| (test, variant)));
        }
        let job = |&(test, variant): &(usize, usize)| Job {
            subject: Subject::Variant(variant),
            tests: vec![test],
            mutation: None,
        };
        let jobs: Vec<_> = cases.iter().map(job).collect();
        let (results, files) = self.run_jobs(contents, &jobs, "tests")?;

        let mut log = Log::default();
        let mut columns = Vec::new();
        let mut outcomes = Vec::new();
        let mut warnings = BTreeSet::new();
        let mut coverage = Coverage::default();
        for (&(test, variant), done) in cases.iter().zip(results) {
            let test = &contents.tests[test];
            let variant = contents.variants[variant].name.as_str();
            let name = if variant == contents.default_variant {
                test.name.clone()
            } else {
                format!("{} [{variant}]", test.name)
            };
            let mut debug = self.debug_command(&self.file);
            // Left to itself, the debugger takes the variant that the test names.
            if variant != contents.default_variant || self.variant.is_some() {
                debug = debug.option("variant", variant);
            }
            log.add(&name, test, &done.outcomes[0], source, &debug);
            columns.push(Column { name, test });
            outcomes.extend(done.outcomes);
            warnings.extend(done.warnings);
            coverage.add(done.coverage.runs());
        }
        let warnings = shortened(warnings);
        log.remark("warning", &source.name, &warnings);
        let mut text = format!("running {}\n{log}", counted(cases.len(), "test"));
        if self.coverage {
            text += &coverage.in_full(source);
        }
        let row = Row {
            project: source.name.clone(),
            name: names::title(&source.name),
            outcomes,
            warnings,
            guesses: Vec::new(),
            coverage: None,
        };
        let marks = Marks {
            source,
            columns,
            rows: vec![row],
            remarks: Vec::new(),
            files,
        };
        Ok((marks, text))
    }

    /// The places of the variants that a test runs on.
    pub(super) fn variants_of(
        &self,
        test: &crate::text::Test,
        contents: &Contents,
    ) -> Result<Vec<usize>, Failure> {
        let all = 0..contents.variants.len();
        let asked = self.variant.clone().map(|name| vec![name]);
        let Some(names) = asked.as_ref().or(test.variants.as_ref()) else {
            return Ok(all.collect());
        };
        let mut places = Vec::new();
        for name in names {
            let is_named = |at: &usize| {
                contents.variants[*at]
                    .name
                    .strip_prefix(name.as_str())
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with(": "))
            };
            if !all.clone().any(|at| is_named(&at)) {
                let error = Diagnostic::error(
                    if asked.is_some() {
                        Span::default()
                    } else {
                        test.span
                    },
                    format!("there is no variant `{}`", excerpt(name)),
                );
                return Err(mistake(
                    &contents.source,
                    error.suggest(
                        name,
                        contents
                            .variants
                            .iter()
                            .map(|variant| variant.name.as_str()),
                    ),
                ));
            }
            places.extend(all.clone().filter(is_named));
        }
        Ok(places)
    }
}
