//! Puts together the pupils who have not passed a test for the same reason.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::{Marks, Outcome};
use crate::marking::advice::Cause;
use crate::testing::Verdict;

pub struct Group {
    /// Its anchor on the page.
    pub id: String,
    pub reason: Reason,
    /// By their rows.
    pub pupils: Vec<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Reason {
    Cause(Cause),
    /// It has failed, and nothing is known of why.
    Unexplained,
    NotMarked(String),
}

impl Group {
    fn has_cause(&self) -> bool {
        matches!(self.reason, Reason::Cause(_))
    }
}

impl Reason {
    fn of(outcome: &Outcome) -> Option<Reason> {
        Some(match &outcome.verdict {
            Verdict::Passed => return None,
            Verdict::Failed(_) => outcome
                .cause()
                .cloned()
                .map_or(Reason::Unexplained, Reason::Cause),
            Verdict::NotMarked(obstacle) => Reason::NotMarked(obstacle.reason.clone()),
        })
    }

    pub fn title(&self) -> String {
        match self {
            Reason::Cause(cause) => cause.to_string(),
            Reason::Unexplained => "No cause was found.".to_owned(),
            Reason::NotMarked(why) => format!("Not marked: {why}."),
        }
    }
}

/// The groups of each test: those with a cause first, and among them the largest. A file that
/// cannot be opened is in none, since it would be in one for every test.
pub fn by_test(marks: &Marks<'_>) -> Vec<Vec<Group>> {
    let of_test = |test: usize| {
        let mut pupils = IndexMap::<Reason, Vec<usize>>::new();
        for (pupil, row) in marks.rows.iter().enumerate() {
            if let Some(reason) = Reason::of(&row.outcomes[test])
                && !row.is_unopened()
            {
                pupils.entry(reason).or_default().push(pupil);
            }
        }
        let mut groups = Vec::from_iter(pupils);
        groups.sort_by_key(|(reason, pupils)| {
            (!matches!(reason, Reason::Cause(_)), Reverse(pupils.len()))
        });
        let numbered = groups.into_iter().zip(1..);
        let group = |((reason, pupils), number)| Group {
            id: format!("group-{}-{number}", test + 1),
            reason,
            pupils,
        };
        numbered.map(group).collect()
    };
    (0..marks.columns.len()).map(of_test).collect()
}

/// The causes that most pupils share, over all tests. Each comes as its largest group, with how many
/// pupils have it in any test.
pub fn commonest(groups: &[Vec<Group>]) -> Vec<(&Group, usize)> {
    const MOST: usize = 3;
    let mut causes = IndexMap::<&Reason, (&Group, BTreeSet<usize>)>::new();
    for group in groups.iter().flatten() {
        if group.has_cause() {
            let first = (group, BTreeSet::new());
            let (largest, pupils) = causes.entry(&group.reason).or_insert(first);
            pupils.extend(&group.pupils);
            if group.pupils.len() > largest.pupils.len() {
                *largest = group;
            }
        }
    }
    let counted = causes.into_values().map(|(it, pupils)| (it, pupils.len()));
    let mut shared: Vec<_> = counted.filter(|(_, pupils)| *pupils > 1).collect();
    shared.sort_by_key(|(_, pupils)| Reverse(*pupils));
    shared.truncate(MOST);
    shared
}
