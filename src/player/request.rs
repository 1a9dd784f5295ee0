//! What a page may ask of its engine. `web/src/protocol.ts` has the same in TypeScript.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
pub enum Request {
    /// The bytes that come with it are a file's.
    File {
        name: String,
    },
    NoFile {
        name: String,
    },
    /// The bytes are a font's or a table's.
    Resource {
        name: String,
    },
    Open(Opening),
    Act {
        action: Action,
    },
    /// One event, as an input file spells it after its frame.
    Send {
        event: String,
    },
    Step {
        frames: u64,
        sound: bool,
    },
    Seek {
        frame: u64,
    },
    View,
    /// The answer is rows of red, green, blue and alpha.
    Paint {
        lane: usize,
        width: usize,
    },
    /// The answer is the left and right 32-bit floats of the frames that have been stepped with
    /// sound, or nothing for silence.
    Sound,
    Trace {
        lane: usize,
    },
    Value {
        lane: usize,
        sprite: String,
        reporter: String,
    },
    Recording,
    Scripts {
        lane: usize,
        target: usize,
    },
    /// Changes a number, and starts afresh.
    Edit {
        lane: usize,
        number: NumberId,
        text: String,
    },
    /// Takes back all such changes, and starts afresh.
    Revert,
}

/// A target, the start and end of one of its blocks in the text, and a slot of that block.
pub type NumberId = (usize, u32, u32, usize);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    /// Projects to play side by side, or the pages of one lesson.
    pub sources: Vec<String>,
    pub starter: Option<String>,
    pub variants: Variants,
    pub seed: u64,
    /// The text of an input file.
    pub input: Option<String>,
    /// The text of a [`Scene`](crate::replay::scene::Scene).
    pub scene: Option<String>,
    /// Whether blocks are to light up, for which a run is slower.
    pub lights: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Variants {
    Default,
    All,
    #[serde(untagged)]
    Named(Vec<String>),
}

/// Something that the user does.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Action {
    /// `code` and `key` are those of the browser's event.
    KeyDown {
        code: String,
        key: String,
        repeat: bool,
    },
    KeyUp {
        code: String,
    },
    /// The player has lost the focus.
    Blur,
    PointerMove {
        x: f64,
        y: f64,
    },
    PointerDown {
        x: f64,
        y: f64,
    },
    PointerUp,
    Slider {
        label: String,
        value: f64,
    },
    Answer {
        text: String,
    },
    GreenFlag,
    Stop,
}
