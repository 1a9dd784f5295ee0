//! Spreads work over the machine's cores.

use rayon::prelude::*;

use crate::replay::workers::Workers;

pub struct AllCores;

impl Workers for AllCores {
    fn map<Item: Send, Output: Send>(
        &self,
        items: impl IntoIterator<Item = Item>,
        job: impl Fn(Item) -> Output + Send + Sync,
    ) -> Vec<Output> {
        let items: Vec<Item> = items.into_iter().collect();
        items.into_par_iter().map(job).collect()
    }
}
