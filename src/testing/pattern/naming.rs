//! Gives a pattern the names that one project uses.

use super::{Scripts, is_started, too_much_work};

use crate::model::project::{Block, Input, Project};
use crate::testing::Obstacle;
use crate::testing::names::{NameKind, Names};

/// Binds the pattern that an expectation wraps.
///
/// A name that the project lacks may be one that the pupil has chosen otherwise, or belong to a
/// block that was never added. It is the second if no script would fit under any name. Only the
/// first is an error, which leaves the test unmarked.
pub fn bind(
    expectation: &mut Block,
    project: &Project,
    owner: Option<usize>,
    names: Names<'_>,
) -> Result<(), Obstacle> {
    let bound = |kind: NameKind, name: &str| {
        let known = kind.names_in(project);
        let known: Vec<&str> = known.iter().map(String::as_str).collect();
        names.bind(kind, name, &known).map(String::from)
    };
    let pattern = &mut expectation.bodies[0];
    let mut first_missing = None;
    let mut with_holes = pattern.clone();
    rename(&mut with_holes, |kind, name| {
        bound(kind, name).unwrap_or_else(|missing| {
            first_missing.get_or_insert(missing);
            String::new()
        })
    });
    rename(pattern, |kind, name| {
        bound(kind, name).unwrap_or_else(|_| name.to_owned())
    });
    let Some(missing) = first_missing else {
        return Ok(());
    };
    match Scripts::of(project, owner).holder(&with_holes, is_started) {
        Ok(None) => Ok(()),
        Ok(Some(_)) => Err(missing),
        Err(_) => Err(too_much_work().into()),
    }
}

fn rename(pattern: &mut [Block], mut new_name: impl FnMut(NameKind, &str) -> String) {
    let mut rename_in = |block: &mut Block| {
        for (slot, input) in block.opcode.spec().slots.iter().zip(&mut block.inputs) {
            let name = input.name();
            if let Some(kind) = slot.kind.menu().and_then(|menu| NameKind::of(menu, &name)) {
                *input = Input::from(new_name(kind, &name).as_str());
            }
        }
    };
    for block in pattern {
        block.visit_mut(&mut rename_in);
    }
}
