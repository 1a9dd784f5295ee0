//! Holds pupils' projects to a file's tests.

use std::path::{Path, PathBuf};

use super::class::Class;
use super::log::Log;
use super::pool::Done;
use super::protocol::{Job, Subject};
use super::{Test, shortened};
use crate::commands::Failure;
use crate::marking::report::{Column, Marks, Row};
use crate::model::diagnostic::{counted, excerpt, printable};
use crate::open::Contents;

impl Test {
    /// The marks, and the log. The files that the projects are made of are added to those `read`.
    pub(super) fn mark<'a>(
        &self,
        contents: &'a Contents,
        tests: &[usize],
        class: &Class,
        read: &mut Vec<PathBuf>,
    ) -> Result<(Marks<'a>, String), Failure> {
        let job = |path: &PathBuf| Job {
            subject: Subject::Project(path.into()),
            tests: tests.to_vec(),
            mutation: None,
        };
        let jobs: Vec<_> = class.projects.iter().chain(&self.model).map(job).collect();
        let (mut results, files) = self.run_jobs(contents, &jobs, "projects")?;
        let column = |at: &usize| Column {
            name: contents.tests[*at].name.clone(),
            test: &contents.tests[*at],
        };
        let mut marks = Marks {
            source: &contents.source,
            columns: tests.iter().map(column).collect(),
            rows: Vec::new(),
            remarks: Vec::new(),
            files,
        };
        let of_model = results.split_off(class.projects.len());
        marks.remarks.extend(
            of_model
                .iter()
                .filter_map(|done| remark_on_model(&marks.columns, done)),
        );

        let mut log = Log::default();
        for ((path, name), done) in class.projects.iter().zip(&class.names).zip(results) {
            read.extend(done.files.unwrap_or_default());
            let row = Row {
                project: path.display().to_string(),
                name: name.clone(),
                outcomes: done.outcomes,
                warnings: shortened(done.warnings),
                guesses: done.guesses,
                coverage: done.blocks.map(|blocks| done.coverage.in_brief(&blocks)),
            };
            let mut debug = self.debug_command(path).option("tests", &marks.source.name);
            // The debugger needs it to guess the same names.
            if let Some(model) = &self.model {
                debug = debug.option("model", &model.to_string_lossy());
            }
            log.add_pupil(&marks, &row, &debug);
            marks.rows.push(row);
        }
        let outputs = self.outputs(&class.pages).into_iter();
        let outputs: Vec<_> = outputs
            .filter_map(|(_, it)| it.map(Path::to_owned))
            .collect();
        marks
            .remarks
            .extend(class.remark(read.iter().chain(&outputs)));

        let mut text = format!(
            "marking {} with {}\n{log}",
            counted(marks.rows.len(), "project"),
            counted(tests.len(), "test")
        );
        text.extend(marks.remarks.iter().map(|remark| format!("\n{remark}\n")));
        Ok((marks, text))
    }
}

/// No change toward a model solution is likely to pass a test that the solution itself does not.
fn remark_on_model(columns: &[Column<'_>], done: &Done) -> Option<String> {
    let cells = columns.iter().zip(&done.outcomes);
    let unpassed = cells.filter(|(_, outcome)| !outcome.verdict.is_pass());
    let names = unpassed.map(|(column, _)| format!("`{}`", printable(&excerpt(&column.name))));
    let names: Vec<_> = names.collect();
    (!names.is_empty()).then(|| format!("The model solution does not pass {}.", names.join(", ")))
}
