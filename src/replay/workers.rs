//! A way to work on several runs at once, which the host hands in.

/// Shares out jobs that do not depend on each other, among threads if the host has any.
pub trait Workers {
    /// Does the job for each item. The results are in the items' order.
    fn map<Item: Send, Output: Send>(
        &self,
        items: impl IntoIterator<Item = Item>,
        job: impl Fn(Item) -> Output + Send + Sync,
    ) -> Vec<Output>;
}

/// Does the jobs one after another.
pub struct OneCore;

impl Workers for OneCore {
    fn map<Item: Send, Output: Send>(
        &self,
        items: impl IntoIterator<Item = Item>,
        job: impl Fn(Item) -> Output + Send + Sync,
    ) -> Vec<Output> {
        items.into_iter().map(job).collect()
    }
}
