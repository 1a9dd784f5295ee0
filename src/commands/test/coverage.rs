//! Says which blocks no test ran.

use std::collections::BTreeMap;

use crate::model::diagnostic::{Source, Span, counted};

/// How often each block has run, over all runs.
#[derive(Default)]
pub struct Coverage(BTreeMap<Span, u64>);

impl Coverage {
    pub fn add(&mut self, runs: impl IntoIterator<Item = (Span, u64)>) {
        for (span, count) in runs {
            *self.0.entry(span).or_default() += count;
        }
    }

    pub fn runs(&self) -> impl Iterator<Item = (Span, u64)> {
        self.0.iter().map(|(span, count)| (*span, *count))
    }

    fn unrun(&self) -> Vec<Span> {
        let unrun = self.runs().filter(|(_, count)| *count == 0);
        unrun.map(|(span, _)| span).collect()
    }

    fn tally(&self) -> String {
        if self.0.is_empty() {
            return "no script has a block to run".to_owned();
        }
        let ran = self.0.len() - self.unrun().len();
        format!("the tests ran {ran} of {}", counted(self.0.len(), "block"))
    }

    /// With a line for each block.
    pub fn in_full(&self, source: &Source) -> String {
        let mut text = format!("\ncoverage: {}.", self.tally());
        let unrun = self.unrun();
        if !unrun.is_empty() {
            text += " They never ran:";
        }
        for span in unrun {
            text += &format!("\n  {}", source.describe(span));
        }
        text + "\n"
    }

    /// In one sentence. `blocks` has the words for each.
    pub fn in_brief(&self, blocks: &BTreeMap<Span, String>) -> String {
        const MOST_NAMED: usize = 5;
        let unrun = self.unrun();
        let named = unrun.iter().take(MOST_NAMED);
        let mut named: Vec<_> = named.filter_map(|it| blocks.get(it).cloned()).collect();
        if unrun.len() > MOST_NAMED {
            named.push(format!("or {} more", unrun.len() - MOST_NAMED));
        }
        if named.is_empty() {
            return self.tally();
        }
        format!("{}, and never {}", self.tally(), named.join(", "))
    }
}
