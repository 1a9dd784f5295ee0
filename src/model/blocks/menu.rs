//! The menus of blocks and their fixed items.

/// What a menu offers: fixed items, names from the project, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    Backdrop,
    BackdropName,
    Clonable,
    Costume,
    DatePart,
    Destination,
    Distant,
    DragMode,
    Drum,
    Effect,
    ForceGesture,
    ForwardBackward,
    /// Anything, kept as written.
    Free,
    FrontBack,
    Function,
    Gauge,
    Gesture,
    Instrument,
    Key,
    List,
    MakeyKey,
    Message,
    Note,
    NumberName,
    Owner,
    PenPart,
    Position,
    Property,
    RotationStyle,
    Sound,
    SoundEffect,
    Sprite,
    Stop,
    Touchable,
    Towards,
    Variable,
}

/// A fixed item: its value in an `.sb3`, and its English wording.
pub type Item = (&'static str, &'static str);

macro_rules! items {
    ($($value:literal $(= $text:literal)?),*) => { &[$(($value, items!(@text $value $($text)?))),*] };
    (@text $value:literal) => { $value };
    (@text $value:literal $text:literal) => { $text };
}

impl Menu {
    #[rustfmt::skip]
    pub fn items(self) -> &'static [Item] {
        match self {
            Menu::Backdrop => items!["next backdrop", "previous backdrop", "random backdrop"],
            Menu::Clonable => items!["_myself_" = "myself"],
            Menu::DatePart => items![
                "YEAR" = "year", "MONTH" = "month", "DATE" = "date", "DAYOFWEEK" = "day of week", "HOUR" = "hour",
                "MINUTE" = "minute", "SECOND" = "second"
            ],
            Menu::Destination => items!["_random_" = "random position", "_mouse_" = "mouse-pointer"],
            Menu::Distant => items!["_mouse_" = "mouse-pointer"],
            Menu::DragMode => items!["draggable", "not draggable"],
            Menu::Drum => items![
                "1" = "(1) Snare Drum", "2" = "(2) Bass Drum", "3" = "(3) Side Stick", "4" = "(4) Crash Cymbal",
                "5" = "(5) Open Hi-Hat", "6" = "(6) Closed Hi-Hat", "7" = "(7) Tambourine", "8" = "(8) Hand Clap",
                "9" = "(9) Claves", "10" = "(10) Wood Block", "11" = "(11) Cowbell", "12" = "(12) Triangle",
                "13" = "(13) Bongo", "14" = "(14) Conga", "15" = "(15) Cabasa", "16" = "(16) Guiro",
                "17" = "(17) Vibraslap", "18" = "(18) Cuica"
            ],
            Menu::Effect => items![
                "COLOR" = "color", "FISHEYE" = "fisheye", "WHIRL" = "whirl", "PIXELATE" = "pixelate",
                "MOSAIC" = "mosaic", "BRIGHTNESS" = "brightness", "GHOST" = "ghost"
            ],
            Menu::ForceGesture => items!["shaken", "started falling", "turned face up", "turned face down"],
            Menu::ForwardBackward => items!["forward", "backward"],
            Menu::FrontBack => items!["front", "back"],
            Menu::Function => items![
                "abs", "floor", "ceiling", "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "ln", "log", "e ^", "10 ^"
            ],
            Menu::Gauge => items!["LOUDNESS" = "loudness", "TIMER" = "timer"],
            Menu::Gesture => items!["moved", "shaken", "jumped"],
            Menu::Instrument => items![
                "1" = "(1) Piano", "2" = "(2) Electric Piano", "3" = "(3) Organ", "4" = "(4) Guitar",
                "5" = "(5) Electric Guitar", "6" = "(6) Bass", "7" = "(7) Pizzicato", "8" = "(8) Cello",
                "9" = "(9) Trombone", "10" = "(10) Clarinet", "11" = "(11) Saxophone", "12" = "(12) Flute",
                "13" = "(13) Wooden Flute", "14" = "(14) Bassoon", "15" = "(15) Choir", "16" = "(16) Vibraphone",
                "17" = "(17) Music Box", "18" = "(18) Steel Drum", "19" = "(19) Marimba", "20" = "(20) Synth Lead",
                "21" = "(21) Synth Pad"
            ],
            Menu::Key => items!["space", "up arrow", "down arrow", "right arrow", "left arrow", "any", "enter"],
            Menu::MakeyKey => items![
                "SPACE" = "space", "UP" = "up arrow", "DOWN" = "down arrow", "RIGHT" = "right arrow", "LEFT" = "left arrow"
            ],
            Menu::NumberName => items!["number", "name"],
            Menu::Owner => items!["_stage_" = "Stage"],
            Menu::PenPart => items!["color", "saturation", "brightness", "transparency"],
            Menu::Position => items!["last", "all", "random"],
            Menu::Property => items![
                "x position", "y position", "direction", "costume #", "costume name", "size", "volume", "backdrop #",
                "backdrop name"
            ],
            Menu::RotationStyle => items!["left-right", "don't rotate", "all around"],
            Menu::SoundEffect => items!["PITCH" = "pitch", "PAN" = "pan left/right"],
            Menu::Stop => items!["all", "this script", "other scripts in sprite", "other scripts in stage"],
            Menu::Touchable => items!["_mouse_" = "mouse-pointer", "_edge_" = "edge"],
            Menu::Towards => items!["_mouse_" = "mouse-pointer", "_random_" = "random direction"],
            Menu::BackdropName | Menu::Costume | Menu::Free | Menu::List | Menu::Message | Menu::Note | Menu::Sound
            | Menu::Sprite | Menu::Variable => &[],
        }
    }

    /// Whether the fixed items are all that the menu offers.
    pub fn is_closed(self) -> bool {
        matches!(
            self,
            Menu::DatePart
                | Menu::DragMode
                | Menu::Effect
                | Menu::ForceGesture
                | Menu::ForwardBackward
                | Menu::FrontBack
                | Menu::Function
                | Menu::Gauge
                | Menu::Gesture
                | Menu::NumberName
                | Menu::PenPart
                | Menu::RotationStyle
                | Menu::SoundEffect
                | Menu::Stop
        )
    }

    pub fn offers_sprites(self) -> bool {
        matches!(
            self,
            Menu::Clonable
                | Menu::Destination
                | Menu::Distant
                | Menu::Owner
                | Menu::Sprite
                | Menu::Touchable
                | Menu::Towards
        )
    }

    /// The place of the item with this `.sb3` value, which Scratch 2 wrote in another case.
    pub fn position(self, value: &str) -> Option<usize> {
        let matches = |item: &str| {
            if self.is_closed() {
                item.eq_ignore_ascii_case(value)
            } else {
                item == value
            }
        };
        self.items().iter().position(|(item, _)| matches(item))
    }
}

/// The stage, as an `.sb3` has it in a menu.
pub const STAGE_ITEM: &str = "_stage_";
