//! What can go wrong with a run.

use crate::open::LoadError;

/// Why a [`Run`](super::Run) could not do what it was asked. Each text is ready to be shown.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The project cannot be read, or has mistakes. The text shows each with its line.
    #[error("{0}")]
    Load(String),
    /// The run has reached one of greenflag's limits.
    #[error("{0}")]
    Fault(String),
    /// The reporter reads, but cannot be worked out.
    #[error("{0}")]
    Snippet(String),
    /// The reporter does not read.
    #[error("{0}")]
    Reporter(String),
    #[error("there is no sprite `{0}`")]
    NoSprite(String),
    #[error("the snapshot is of another run")]
    ForeignSnapshot,
}

impl Error {
    pub(super) fn of_loading(error: LoadError) -> Error {
        Error::Load(match &error {
            LoadError::Mistakes(source, found) => format!("{error}\n{}", source.render(found)),
            LoadError::File(_) => error.to_string(),
        })
    }
}
