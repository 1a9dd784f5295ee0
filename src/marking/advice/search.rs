//! Looks for the smallest change that passes, among the usual mends and the model's blocks.

use super::attempts::Attempts;
use super::mends::{self, Mend};
use super::model::Model;
use crate::model::project::Project;

/// A changed project.
#[derive(Clone)]
pub struct Candidate {
    pub project: Project,
    /// About how many blocks a pupil has to pick up to get there.
    pub cost: usize,
    /// Those that it starts with. The rest of its changes are from the model.
    pub mends: Vec<Mend>,
}

/// The usual mends are tried alone and in pairs. A beginner's script has far fewer than this.
const MOST_MENDS_TRIED: usize = 60;

pub fn smallest(
    pupil: &Project,
    model: Option<&Model>,
    attempts: &mut Attempts<'_>,
) -> Option<Candidate> {
    let unchanged = Candidate {
        project: pupil.clone(),
        cost: 0,
        mends: Vec::new(),
    };
    let mended = mended(&unchanged, model, attempts);
    // What the pupil has begun is better finished than replaced, even if that takes a step more.
    let (first, pairs): (Vec<_>, Vec<_>) = mended
        .iter()
        .partition(|it| it.cost == 1 || it.mends.iter().all(Mend::only_rearranges));
    if let Some(found) = first.into_iter().find(|it| attempts.passes(&it.project)) {
        return Some(found.clone());
    }
    let mut best = model.and_then(|model| model.approach(&unchanged, usize::MAX, attempts));
    let to_beat = |best: &Option<Candidate>| best.as_ref().map_or(usize::MAX, |best| best.cost);
    if to_beat(&best) > 2
        && let Some(pair) = pairs.into_iter().find(|it| attempts.passes(&it.project))
    {
        return Some(pair.clone());
    }
    // Loose blocks that are nearly right need a mend first, and then a little of the model.
    if let Some(model) = model
        && to_beat(&best) > 2
        && !attempts.are_used_up()
        && let Some(start) = model.nearest(&unchanged, &mended)
    {
        best = model.approach(start, to_beat(&best), attempts).or(best);
    }
    best
}

/// The project after each one of the usual mends, and then after each two.
fn mended(unchanged: &Candidate, model: Option<&Model>, attempts: &Attempts<'_>) -> Vec<Candidate> {
    let mut all: Vec<Candidate> = Vec::new();
    let mut start = unchanged.clone();
    for next_start in 0.. {
        let room = MOST_MENDS_TRIED - all.len();
        for mend in mends::possible(&start.project, model)
            .into_iter()
            .take(room)
        {
            let project = mend.applied_to(&start.project);
            if attempts.can_be_built(&project) && all.iter().all(|known| known.project != project) {
                all.push(Candidate {
                    project,
                    cost: start.cost + 1,
                    mends: [&start.mends[..], &[mend]].concat(),
                });
            }
        }
        match all.get(next_start) {
            Some(single) if single.cost == 1 => start = single.clone(),
            _ => break,
        }
    }
    all
}
