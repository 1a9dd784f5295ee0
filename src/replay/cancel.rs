//! A way to stop long work, which the host hands in. The work itself knows no clock or signal.

use std::sync::Arc;

use super::timeline::Timeline;

/// Long work asks this now and then whether to stop. The default never says so.
#[derive(Clone, Default)]
pub struct Cancel(Option<Arc<dyn Fn() -> bool + Send + Sync>>);

impl Cancel {
    pub fn when(is_requested: impl Fn() -> bool + Send + Sync + 'static) -> Cancel {
        Cancel(Some(Arc::new(is_requested)))
    }

    pub fn is_requested(&self) -> bool {
        self.0.as_ref().is_some_and(|is_requested| is_requested())
    }

    /// Takes the place of a timeline's own way to stop for the length of one move.
    pub fn during<Run: AsMut<Timeline>, T>(
        self,
        run: &mut Run,
        go: impl FnOnce(&mut Run) -> T,
    ) -> T {
        let own = std::mem::replace(&mut run.as_mut().cancel, self);
        let outcome = go(run);
        run.as_mut().cancel = own;
        outcome
    }
}
