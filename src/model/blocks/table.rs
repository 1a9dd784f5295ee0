//! The blocks, one row each: name, `.sb3` opcode, shape, English wording, slots.
//!
//! Where two blocks are spelt alike and both fit, the earlier row is meant.
//! A row without wording is read and printed by its own rule.

use super::Menu as M;
use super::SlotKind::{Angle, Choice, Color, Condition, Field, Number, Text};
use super::{Category, Shape, Slot, Spec};

macro_rules! blocks {
    ($($category:ident { $($name:ident $id:literal $shape:ident $text:literal $($slot:ident: $kind:expr),*;)* })*) => {
        /// A kind of block.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Opcode { $($($name,)*)* }

        static SPECS: &[Spec] = &[$($(Spec {
            id: $id,
            category: Category::$category,
            shape: Shape::$shape,
            text: $text,
            slots: &[$(Slot { name: stringify!($slot), kind: $kind }),*],
        },)*)*];

        impl Opcode {
            pub const ALL: &[Opcode] = &[$($(Opcode::$name,)*)*];

            pub fn spec(self) -> &'static Spec {
                &SPECS[self as usize]
            }
        }
    };
}

blocks! {
    Motion {
        Move "motion_movesteps" Command "move %1 steps" STEPS: Number;
        TurnRight "motion_turnright" Command "turn right %1 degrees" DEGREES: Number;
        TurnLeft "motion_turnleft" Command "turn left %1 degrees" DEGREES: Number;
        GoTo "motion_goto" Command "go to %1" TO: Choice(M::Destination, "motion_goto_menu");
        GoToXy "motion_gotoxy" Command "go to x: %1 y: %2" X: Number, Y: Number;
        GlideTo "motion_glideto" Command "glide %1 secs to %2" SECS: Number, TO: Choice(M::Destination, "motion_glideto_menu");
        GlideToXy "motion_glidesecstoxy" Command "glide %1 secs to x: %2 y: %3" SECS: Number, X: Number, Y: Number;
        PointInDirection "motion_pointindirection" Command "point in direction %1" DIRECTION: Angle;
        PointTowards "motion_pointtowards" Command "point towards %1" TOWARDS: Choice(M::Towards, "motion_pointtowards_menu");
        ChangeX "motion_changexby" Command "change x by %1" DX: Number;
        SetX "motion_setx" Command "set x to %1" X: Number;
        ChangeY "motion_changeyby" Command "change y by %1" DY: Number;
        SetY "motion_sety" Command "set y to %1" Y: Number;
        Bounce "motion_ifonedgebounce" Command "if on edge, bounce";
        SetRotationStyle "motion_setrotationstyle" Command "set rotation style %1" STYLE: Field(M::RotationStyle);
        XPosition "motion_xposition" Reporter "x position";
        YPosition "motion_yposition" Reporter "y position";
        Direction "motion_direction" Reporter "direction";
        ScrollRight "motion_scroll_right" Command "scroll right %1" DISTANCE: Number;
        ScrollUp "motion_scroll_up" Command "scroll up %1" DISTANCE: Number;
        AlignScene "motion_align_scene" Command "align scene %1" ALIGNMENT: Field(M::Free);
        XScroll "motion_xscroll" Reporter "x scroll";
        YScroll "motion_yscroll" Reporter "y scroll";
    }
    Looks {
        SayFor "looks_sayforsecs" Command "say %1 for %2 seconds" MESSAGE: Text, SECS: Number;
        Say "looks_say" Command "say %1" MESSAGE: Text;
        ThinkFor "looks_thinkforsecs" Command "think %1 for %2 seconds" MESSAGE: Text, SECS: Number;
        Think "looks_think" Command "think %1" MESSAGE: Text;
        SwitchCostume "looks_switchcostumeto" Command "switch costume to %1" COSTUME: Choice(M::Costume, "looks_costume");
        NextCostume "looks_nextcostume" Command "next costume";
        SwitchBackdrop "looks_switchbackdropto" Command "switch backdrop to %1" BACKDROP: Choice(M::Backdrop, "looks_backdrops");
        SwitchBackdropAndWait "looks_switchbackdroptoandwait" Command "switch backdrop to %1 and wait" BACKDROP: Choice(M::Backdrop, "looks_backdrops");
        NextBackdrop "looks_nextbackdrop" Command "next backdrop";
        ChangeSize "looks_changesizeby" Command "change size by %1" CHANGE: Number;
        SetSize "looks_setsizeto" Command "set size to %1 %" SIZE: Number;
        ChangeEffect "looks_changeeffectby" Command "change %1 effect by %2" EFFECT: Field(M::Effect), CHANGE: Number;
        SetEffect "looks_seteffectto" Command "set %1 effect to %2" EFFECT: Field(M::Effect), VALUE: Number;
        ClearEffects "looks_cleargraphiceffects" Command "clear graphic effects";
        Show "looks_show" Command "show";
        Hide "looks_hide" Command "hide";
        GoToLayer "looks_gotofrontback" Command "go to %1 layer" FRONT_BACK: Field(M::FrontBack);
        GoLayers "looks_goforwardbackwardlayers" Command "go %1 %2 layers" FORWARD_BACKWARD: Field(M::ForwardBackward), NUM: Number;
        Costume "looks_costumenumbername" Reporter "costume %1" NUMBER_NAME: Field(M::NumberName);
        Backdrop "looks_backdropnumbername" Reporter "backdrop %1" NUMBER_NAME: Field(M::NumberName);
        Size "looks_size" Reporter "size";
        HideAllSprites "looks_hideallsprites" Command "hide all sprites";
        ChangeStretch "looks_changestretchby" Command "change stretch by %1" CHANGE: Number;
        SetStretch "looks_setstretchto" Command "set stretch to %1 %" STRETCH: Number;
    }
    Sound {
        PlayUntilDone "sound_playuntildone" Command "play sound %1 until done" SOUND_MENU: Choice(M::Sound, "sound_sounds_menu");
        StartSound "sound_play" Command "start sound %1" SOUND_MENU: Choice(M::Sound, "sound_sounds_menu");
        StopSounds "sound_stopallsounds" Command "stop all sounds";
        ChangeSoundEffect "sound_changeeffectby" Command "change %1 effect by %2" EFFECT: Field(M::SoundEffect), VALUE: Number;
        SetSoundEffect "sound_seteffectto" Command "set %1 effect to %2" EFFECT: Field(M::SoundEffect), VALUE: Number;
        ClearSoundEffects "sound_cleareffects" Command "clear sound effects";
        ChangeVolume "sound_changevolumeby" Command "change volume by %1" VOLUME: Number;
        SetVolume "sound_setvolumeto" Command "set volume to %1 %" VOLUME: Number;
        Volume "sound_volume" Reporter "volume";
    }
    Events {
        WhenFlag "event_whenflagclicked" Hat "when green flag clicked";
        WhenKey "event_whenkeypressed" Hat "when %1 key pressed" KEY_OPTION: Field(M::Key);
        WhenClicked "event_whenthisspriteclicked" Hat "when this sprite clicked";
        WhenStageClicked "event_whenstageclicked" Hat "when stage clicked";
        WhenBackdrop "event_whenbackdropswitchesto" Hat "when backdrop switches to %1" BACKDROP: Field(M::BackdropName);
        WhenAbove "event_whengreaterthan" Hat "when %1 > %2" WHENGREATERTHANMENU: Field(M::Gauge), VALUE: Number;
        WhenReceived "event_whenbroadcastreceived" Hat "when I receive %1" BROADCAST_OPTION: Field(M::Message);
        WhenTouching "event_whentouchingobject" Hat "when this sprite touches %1" TOUCHINGOBJECTMENU: Choice(M::Touchable, "event_touchingobjectmenu");
        Broadcast "event_broadcast" Command "broadcast %1" BROADCAST_INPUT: Choice(M::Message, "event_broadcast_menu");
        BroadcastAndWait "event_broadcastandwait" Command "broadcast %1 and wait" BROADCAST_INPUT: Choice(M::Message, "event_broadcast_menu");
    }
    Control {
        Wait "control_wait" Command "wait %1 seconds" DURATION: Number;
        Repeat "control_repeat" Wrap "repeat %1" TIMES: Number;
        Forever "control_forever" WrapCap "forever";
        If "control_if" Wrap "if %1 then" CONDITION: Condition;
        IfElse "control_if_else" WrapTwice "" CONDITION: Condition;
        WaitUntil "control_wait_until" Command "wait until %1" CONDITION: Condition;
        RepeatUntil "control_repeat_until" Wrap "repeat until %1" CONDITION: Condition;
        Stop "control_stop" Command "stop %1" STOP_OPTION: Field(M::Stop);
        WhenCloned "control_start_as_clone" Hat "when I start as a clone";
        CreateClone "control_create_clone_of" Command "create clone of %1" CLONE_OPTION: Choice(M::Clonable, "control_create_clone_of_menu");
        DeleteClone "control_delete_this_clone" Cap "delete this clone";
        While "control_while" Wrap "while %1" CONDITION: Condition;
        ForEach "control_for_each" Wrap "for each %1 in %2" VARIABLE: Field(M::Variable), VALUE: Number;
        AllAtOnce "control_all_at_once" Wrap "all at once";
        Counter "control_get_counter" Reporter "counter";
        IncrementCounter "control_incr_counter" Command "increment counter";
        ClearCounter "control_clear_counter" Command "clear counter";
    }
    Operators {
        Add "operator_add" Reporter "%1 + %2" NUM1: Number, NUM2: Number;
        Subtract "operator_subtract" Reporter "%1 - %2" NUM1: Number, NUM2: Number;
        Multiply "operator_multiply" Reporter "%1 * %2" NUM1: Number, NUM2: Number;
        Divide "operator_divide" Reporter "%1 / %2" NUM1: Number, NUM2: Number;
        Random "operator_random" Reporter "pick random %1 to %2" FROM: Number, TO: Number;
        Greater "operator_gt" Boolean "%1 > %2" OPERAND1: Text, OPERAND2: Text;
        Less "operator_lt" Boolean "%1 < %2" OPERAND1: Text, OPERAND2: Text;
        Equals "operator_equals" Boolean "%1 = %2" OPERAND1: Text, OPERAND2: Text;
        And "operator_and" Boolean "%1 and %2" OPERAND1: Condition, OPERAND2: Condition;
        Or "operator_or" Boolean "%1 or %2" OPERAND1: Condition, OPERAND2: Condition;
        Not "operator_not" Boolean "not %1" OPERAND: Condition;
        Join "operator_join" Reporter "join %1 %2" STRING1: Text, STRING2: Text;
        Letter "operator_letter_of" Reporter "letter %1 of %2" LETTER: Number, STRING: Text;
        Length "operator_length" Reporter "length of %1" STRING: Text;
        Contains "operator_contains" Boolean "%1 contains %2?" STRING1: Text, STRING2: Text;
        Mod "operator_mod" Reporter "%1 mod %2" NUM1: Number, NUM2: Number;
        Round "operator_round" Reporter "round %1" NUM: Number;
        Math "operator_mathop" Reporter "%1 of %2" OPERATOR: Field(M::Function), NUM: Number;
    }
    Sensing {
        Touching "sensing_touchingobject" Boolean "touching %1?" TOUCHINGOBJECTMENU: Choice(M::Touchable, "sensing_touchingobjectmenu");
        TouchingColor "sensing_touchingcolor" Boolean "touching color %1?" COLOR: Color;
        ColorTouchingColor "sensing_coloristouchingcolor" Boolean "color %1 is touching %2?" COLOR: Color, COLOR2: Color;
        DistanceTo "sensing_distanceto" Reporter "distance to %1" DISTANCETOMENU: Choice(M::Distant, "sensing_distancetomenu");
        Ask "sensing_askandwait" Command "ask %1 and wait" QUESTION: Text;
        Answer "sensing_answer" Reporter "answer";
        KeyPressed "sensing_keypressed" Boolean "key %1 pressed?" KEY_OPTION: Choice(M::Key, "sensing_keyoptions");
        MouseDown "sensing_mousedown" Boolean "mouse down?";
        MouseX "sensing_mousex" Reporter "mouse x";
        MouseY "sensing_mousey" Reporter "mouse y";
        SetDragMode "sensing_setdragmode" Command "set drag mode %1" DRAG_MODE: Field(M::DragMode);
        Loudness "sensing_loudness" Reporter "loudness";
        Timer "sensing_timer" Reporter "timer";
        ResetTimer "sensing_resettimer" Command "reset timer";
        PropertyOf "sensing_of" Reporter "%1 of %2" PROPERTY: Field(M::Property), OBJECT: Choice(M::Owner, "sensing_of_object_menu");
        Current "sensing_current" Reporter "current %1" CURRENTMENU: Field(M::DatePart);
        DaysSince2000 "sensing_dayssince2000" Reporter "days since 2000";
        Online "sensing_online" Boolean "online?";
        Username "sensing_username" Reporter "username";
        Loud "sensing_loud" Boolean "loud?";
        UserId "sensing_userid" Reporter "user id";
    }
    Variables {
        Variable "data_variable" Reporter "" VARIABLE: Field(M::Variable);
        SetVariable "data_setvariableto" Command "set %1 to %2" VARIABLE: Field(M::Variable), VALUE: Text;
        ChangeVariable "data_changevariableby" Command "change %1 by %2" VARIABLE: Field(M::Variable), VALUE: Number;
        ShowVariable "data_showvariable" Command "show variable %1" VARIABLE: Field(M::Variable);
        HideVariable "data_hidevariable" Command "hide variable %1" VARIABLE: Field(M::Variable);
    }
    Lists {
        List "data_listcontents" Reporter "" LIST: Field(M::List);
        AddItem "data_addtolist" Command "add %1 to %2" ITEM: Text, LIST: Field(M::List);
        DeleteItem "data_deleteoflist" Command "delete %1 of %2" INDEX: Choice(M::Position, "math_integer"), LIST: Field(M::List);
        DeleteAll "data_deletealloflist" Command "delete all of %1" LIST: Field(M::List);
        InsertItem "data_insertatlist" Command "insert %1 at %2 of %3" ITEM: Text, INDEX: Choice(M::Position, "math_integer"), LIST: Field(M::List);
        ReplaceItem "data_replaceitemoflist" Command "replace item %1 of %2 with %3" INDEX: Choice(M::Position, "math_integer"), LIST: Field(M::List), ITEM: Text;
        Item "data_itemoflist" Reporter "item %1 of %2" INDEX: Choice(M::Position, "math_integer"), LIST: Field(M::List);
        ItemNumber "data_itemnumoflist" Reporter "item # of %1 in %2" ITEM: Text, LIST: Field(M::List);
        ListLength "data_lengthoflist" Reporter "length of %1" LIST: Field(M::List);
        ListContains "data_listcontainsitem" Boolean "%1 contains %2?" LIST: Field(M::List), ITEM: Text;
        ShowList "data_showlist" Command "show list %1" LIST: Field(M::List);
        HideList "data_hidelist" Command "hide list %1" LIST: Field(M::List);
    }
    Custom {
        Define "procedures_definition" Hat "";
        Call "procedures_call" Command "";
        Parameter "argument_reporter_string_number" Reporter "" VALUE: Field(M::Free);
        BooleanParameter "argument_reporter_boolean" Boolean "" VALUE: Field(M::Free);
        Unknown "greenflag_unknown" Command "" OPCODE: Field(M::Free);
    }
    Tiles {
        TileAt "tiles_tileat" Reporter "tile at column %1 row %2 of %3" COLUMN: Number, ROW: Number, SPRITE: Field(M::Sprite);
        TileHasFlag "tiles_hasflag" Boolean "tile %1 of %2 has flag %3?" TILE: Number, SPRITE: Field(M::Sprite), FLAG: Number;
    }
    Pen {
        EraseAll "pen_clear" Command "erase all";
        Stamp "pen_stamp" Command "stamp";
        PenDown "pen_penDown" Command "pen down";
        PenUp "pen_penUp" Command "pen up";
        SetPenColor "pen_setPenColorToColor" Command "set pen color to %1" COLOR: Color;
        ChangePenPart "pen_changePenColorParamBy" Command "change pen %1 by %2" COLOR_PARAM: Choice(M::PenPart, "pen_menu_colorParam"), VALUE: Number;
        SetPenPart "pen_setPenColorParamTo" Command "set pen %1 to %2" COLOR_PARAM: Choice(M::PenPart, "pen_menu_colorParam"), VALUE: Number;
        ChangePenSize "pen_changePenSizeBy" Command "change pen size by %1" SIZE: Number;
        SetPenSize "pen_setPenSizeTo" Command "set pen size to %1" SIZE: Number;
        SetPenShade "pen_setPenShadeToNumber" Command "set pen shade to %1" SHADE: Number;
        ChangePenShade "pen_changePenShadeBy" Command "change pen shade by %1" SHADE: Number;
        SetPenHue "pen_setPenHueToNumber" Command "set pen hue to %1" HUE: Number;
        ChangePenHue "pen_changePenHueBy" Command "change pen color by %1" HUE: Number;
    }
    Music {
        PlayDrum "music_playDrumForBeats" Command "play drum %1 for %2 beats" DRUM: Choice(M::Drum, "music_menu_DRUM"), BEATS: Number;
        Rest "music_restForBeats" Command "rest for %1 beats" BEATS: Number;
        PlayNote "music_playNoteForBeats" Command "play note %1 for %2 beats" NOTE: Choice(M::Note, "note"), BEATS: Number;
        SetInstrument "music_setInstrument" Command "set instrument to %1" INSTRUMENT: Choice(M::Instrument, "music_menu_INSTRUMENT");
        SetTempo "music_setTempo" Command "set tempo to %1" TEMPO: Number;
        ChangeTempo "music_changeTempo" Command "change tempo by %1" TEMPO: Number;
        Tempo "music_getTempo" Reporter "tempo";
        PlayMidiDrum "music_midiPlayDrumForBeats" Command "play MIDI drum %1 for %2 beats" DRUM: Number, BEATS: Number;
        SetMidiInstrument "music_midiSetInstrument" Command "set MIDI instrument to %1" INSTRUMENT: Number;
    }
    Video {
        WhenVideoMotion "videoSensing_whenMotionGreaterThan" Hat "when video motion > %1" REFERENCE: Number;
        VideoOn "videoSensing_videoOn" Reporter "video %1 on %2" ATTRIBUTE: Choice(M::Free, "videoSensing_menu_ATTRIBUTE"), SUBJECT: Choice(M::Free, "videoSensing_menu_SUBJECT");
        TurnVideo "videoSensing_videoToggle" Command "turn video %1" VIDEO_STATE: Choice(M::Free, "videoSensing_menu_VIDEO_STATE");
        SetVideoTransparency "videoSensing_setVideoTransparency" Command "set video transparency to %1" TRANSPARENCY: Number;
    }
    Face {
        GoToFacePart "faceSensing_goToPart" Command "go to %1" PART: Field(M::Free);
        PointWithFace "faceSensing_pointInFaceTiltDirection" Command "point in direction of face tilt";
        SizeToFace "faceSensing_setSizeToFaceSize" Command "set size to face size";
        WhenFaceTilts "faceSensing_whenTilted" Hat "when face tilts %1" DIRECTION: Field(M::Free);
        WhenTouchingFace "faceSensing_whenSpriteTouchesPart" Hat "when this sprite touches a %1" PART: Field(M::Free);
        WhenFace "faceSensing_whenFaceDetected" Hat "when a face is detected";
        FaceDetected "faceSensing_faceIsDetected" Boolean "a face is detected?";
        FaceTilt "faceSensing_faceTilt" Reporter "face tilt";
        FaceSize "faceSensing_faceSize" Reporter "face size";
    }
    Speech {
        Speak "text2speech_speakAndWait" Command "speak %1" WORDS: Text;
        SetVoice "text2speech_setVoice" Command "set voice to %1" VOICE: Choice(M::Free, "text2speech_menu_voices");
        SetSpeechLanguage "text2speech_setLanguage" Command "set language to %1" LANGUAGE: Choice(M::Free, "text2speech_menu_languages");
    }
    Translate {
        Translate "translate_getTranslate" Reporter "translate %1 to %2" WORDS: Text, LANGUAGE: Choice(M::Free, "translate_menu_languages");
        ViewerLanguage "translate_getViewerLanguage" Reporter "language";
    }
    MakeyMakey {
        WhenMakeyKey "makeymakey_whenMakeyKeyPressed" Hat "when %1 key pressed" KEY: Choice(M::MakeyKey, "makeymakey_menu_KEY");
        WhenMakeyKeys "makeymakey_whenCodePressed" Hat "when %1 pressed in order" SEQUENCE: Choice(M::Free, "makeymakey_menu_SEQUENCE");
    }
    Microbit {
        MicrobitWhenButton "microbit_whenButtonPressed" Hat "when %1 button pressed" BTN: Choice(M::Free, "microbit_menu_buttons");
        MicrobitButton "microbit_isButtonPressed" Boolean "%1 button pressed?" BTN: Choice(M::Free, "microbit_menu_buttons");
        MicrobitWhenGesture "microbit_whenGesture" Hat "when %1" GESTURE: Choice(M::Gesture, "microbit_menu_gestures");
        MicrobitDisplay "microbit_displaySymbol" Command "display %1" MATRIX: Choice(M::Free, "matrix");
        MicrobitDisplayText "microbit_displayText" Command "display text %1" TEXT: Text;
        MicrobitClear "microbit_displayClear" Command "clear display";
        MicrobitWhenTilted "microbit_whenTilted" Hat "when tilted %1" DIRECTION: Choice(M::Free, "microbit_menu_tiltDirectionAny");
        MicrobitTilted "microbit_isTilted" Boolean "tilted %1?" DIRECTION: Choice(M::Free, "microbit_menu_tiltDirectionAny");
        MicrobitTilt "microbit_getTiltAngle" Reporter "tilt angle %1" DIRECTION: Choice(M::Free, "microbit_menu_tiltDirection");
        MicrobitWhenPin "microbit_whenPinConnected" Hat "when pin %1 connected" PIN: Choice(M::Free, "microbit_menu_touchPins");
    }
    Ev3 {
        Ev3TurnThisWay "ev3_motorTurnClockwise" Command "motor %1 turn this way for %2 seconds" PORT: Choice(M::Free, "ev3_menu_motorPorts"), TIME: Number;
        Ev3TurnThatWay "ev3_motorTurnCounterClockwise" Command "motor %1 turn that way for %2 seconds" PORT: Choice(M::Free, "ev3_menu_motorPorts"), TIME: Number;
        Ev3SetPower "ev3_motorSetPower" Command "motor %1 set power %2 %" PORT: Choice(M::Free, "ev3_menu_motorPorts"), POWER: Number;
        Ev3MotorPosition "ev3_getMotorPosition" Reporter "motor %1 position" PORT: Choice(M::Free, "ev3_menu_motorPorts");
        Ev3WhenButton "ev3_whenButtonPressed" Hat "when button %1 pressed" PORT: Choice(M::Free, "ev3_menu_sensorPorts");
        Ev3WhenNear "ev3_whenDistanceLessThan" Hat "when distance < %1" DISTANCE: Number;
        Ev3WhenDark "ev3_whenBrightnessLessThan" Hat "when brightness < %1" DISTANCE: Number;
        Ev3Button "ev3_buttonPressed" Boolean "button %1 pressed?" PORT: Choice(M::Free, "ev3_menu_sensorPorts");
        Ev3Distance "ev3_getDistance" Reporter "distance";
        Ev3Brightness "ev3_getBrightness" Reporter "brightness";
        Ev3Beep "ev3_beep" Command "beep note %1 for %2 secs" NOTE: Choice(M::Note, "note"), TIME: Number;
    }
    WeDo {
        WeDoMotorFor "wedo2_motorOnFor" Command "turn %1 on for %2 seconds" MOTOR_ID: Choice(M::Free, "wedo2_menu_MOTOR_ID"), DURATION: Number;
        WeDoMotorOn "wedo2_motorOn" Command "turn %1 on" MOTOR_ID: Choice(M::Free, "wedo2_menu_MOTOR_ID");
        WeDoMotorOff "wedo2_motorOff" Command "turn %1 off" MOTOR_ID: Choice(M::Free, "wedo2_menu_MOTOR_ID");
        WeDoSetPower "wedo2_startMotorPower" Command "set %1 power to %2" MOTOR_ID: Choice(M::Free, "wedo2_menu_MOTOR_ID"), POWER: Number;
        WeDoSetDirection "wedo2_setMotorDirection" Command "set %1 direction to %2" MOTOR_ID: Choice(M::Free, "wedo2_menu_MOTOR_ID"), MOTOR_DIRECTION: Choice(M::Free, "wedo2_menu_MOTOR_DIRECTION");
        WeDoSetLight "wedo2_setLightHue" Command "set light color to %1" HUE: Number;
        WeDoPlayNote "wedo2_playNoteFor" Command "play note %1 for %2 seconds" NOTE: Number, DURATION: Number;
        WeDoWhenDistance "wedo2_whenDistance" Hat "when distance %1 %2" OP: Choice(M::Free, "wedo2_menu_OP"), REFERENCE: Number;
        WeDoWhenTilted "wedo2_whenTilted" Hat "when tilted %1" TILT_DIRECTION_ANY: Choice(M::Free, "wedo2_menu_TILT_DIRECTION_ANY");
        WeDoDistance "wedo2_getDistance" Reporter "distance";
        WeDoTilted "wedo2_isTilted" Boolean "tilted %1?" TILT_DIRECTION_ANY: Choice(M::Free, "wedo2_menu_TILT_DIRECTION_ANY");
        WeDoTilt "wedo2_getTiltAngle" Reporter "tilt angle %1" TILT_DIRECTION: Choice(M::Free, "wedo2_menu_TILT_DIRECTION");
    }
    Boost {
        BoostMotorFor "boost_motorOnFor" Command "turn motor %1 for %2 seconds" MOTOR_ID: Choice(M::Free, "boost_menu_MOTOR_ID"), DURATION: Number;
        BoostMotorTurns "boost_motorOnForRotation" Command "turn motor %1 for %2 rotations" MOTOR_ID: Choice(M::Free, "boost_menu_MOTOR_ID"), ROTATION: Number;
        BoostMotorOn "boost_motorOn" Command "turn motor %1 on" MOTOR_ID: Choice(M::Free, "boost_menu_MOTOR_ID");
        BoostMotorOff "boost_motorOff" Command "turn motor %1 off" MOTOR_ID: Choice(M::Free, "boost_menu_MOTOR_ID");
        BoostSetSpeed "boost_setMotorPower" Command "set motor %1 speed to %2 %" MOTOR_ID: Choice(M::Free, "boost_menu_MOTOR_ID"), POWER: Number;
        BoostSetDirection "boost_setMotorDirection" Command "set motor %1 direction %2" MOTOR_ID: Choice(M::Free, "boost_menu_MOTOR_ID"), MOTOR_DIRECTION: Choice(M::Free, "boost_menu_MOTOR_DIRECTION");
        BoostMotorPosition "boost_getMotorPosition" Reporter "motor %1 position" MOTOR_REPORTER_ID: Choice(M::Free, "boost_menu_MOTOR_REPORTER_ID");
        BoostWhenColor "boost_whenColor" Hat "when %1 brick seen" COLOR: Choice(M::Free, "boost_menu_COLOR");
        BoostSeeingColor "boost_seeingColor" Boolean "seeing %1 brick?" COLOR: Choice(M::Free, "boost_menu_COLOR");
        BoostWhenTilted "boost_whenTilted" Hat "when tilted %1" TILT_DIRECTION_ANY: Choice(M::Free, "boost_menu_TILT_DIRECTION_ANY");
        BoostTilt "boost_getTiltAngle" Reporter "tilt angle %1" TILT_DIRECTION: Choice(M::Free, "boost_menu_TILT_DIRECTION");
        BoostSetLight "boost_setLightHue" Command "set light color to %1" HUE: Number;
    }
    Force {
        ForceWhenGesture "gdxfor_whenGesture" Hat "when %1" GESTURE: Choice(M::ForceGesture, "gdxfor_menu_gestureOptions");
        ForceWhenPushed "gdxfor_whenForcePushedOrPulled" Hat "when force sensor %1" PUSH_PULL: Choice(M::Free, "gdxfor_menu_pushPullOptions");
        Force "gdxfor_getForce" Reporter "force";
        ForceWhenTilted "gdxfor_whenTilted" Hat "when tilted %1" TILT: Choice(M::Free, "gdxfor_menu_tiltAnyOptions");
        ForceTilted "gdxfor_isTilted" Boolean "tilted %1?" TILT: Choice(M::Free, "gdxfor_menu_tiltAnyOptions");
        ForceTilt "gdxfor_getTilt" Reporter "tilt angle %1" TILT: Choice(M::Free, "gdxfor_menu_tiltOptions");
        ForceFalling "gdxfor_isFreeFalling" Boolean "falling?";
        ForceSpin "gdxfor_getSpinSpeed" Reporter "spin speed %1" DIRECTION: Choice(M::Free, "gdxfor_menu_axisOptions");
        ForceAcceleration "gdxfor_getAcceleration" Reporter "acceleration %1" DIRECTION: Choice(M::Free, "gdxfor_menu_axisOptions");
    }
    Testing {
        Hold "test_hold" Command "hold %1" KEY: Choice(M::Key, "");
        HoldFor "test_holdfor" Command "hold %1 for %2 frames" KEY: Choice(M::Key, ""), FRAMES: Number;
        Release "test_release" Command "release %1" KEY: Choice(M::Key, "");
        Press "test_press" Command "press %1" KEY: Choice(M::Key, "");
        MoveMouse "test_movemouse" Command "move mouse to x: %1 y: %2" X: Number, Y: Number;
        HoldButton "test_holdbutton" Command "hold mouse button";
        ReleaseButton "test_releasebutton" Command "release mouse button";
        Click "test_click" Command "click %1" SPRITE: Choice(M::Owner, "");
        ClickFlag "test_clickflag" Command "click green flag";
        GiveAnswer "test_answer" Command "answer %1" TEXT: Text;
        PlayAtRandom "test_playatrandom" Command "play at random";
        As "test_as" Wrap "as %1" SPRITE: Choice(M::Owner, "");
        Meanwhile "test_meanwhile" Wrap "meanwhile";
        WaitFrames "test_wait" Command "wait %1 frames" FRAMES: Number;
        WaitAtMost "test_waitatmost" Command "wait until %1 for at most %2 frames" CONDITION: Condition, FRAMES: Number;
        Expect "test_expect" Command "expect %1" CONDITION: Condition;
        ExpectWithin "test_expectwithin" Command "expect %1 within %2 frames" CONDITION: Condition, FRAMES: Number;
        ExpectFor "test_expectfor" Command "expect %1 for %2 frames" CONDITION: Condition, FRAMES: Number;
        ExpectPossible "test_expectpossible" Command "expect %1 can come true within %2 frames" CONDITION: Condition, FRAMES: Number;
        ExpectImpossible "test_expectimpossible" Command "expect %1 cannot come true within %2 frames" CONDITION: Condition, FRAMES: Number;
        ExpectScript "test_expectscript" Wrap "expect a script like";
        ExpectNoScript "test_expectnoscript" Wrap "expect no script like";
        Always "test_always" Command "always %1" CONDITION: Condition;
        Assume "test_assume" Command "assume %1" CONDITION: Condition;
        AssumeWithin "test_assumewithin" Command "assume %1 within %2 frames" CONDITION: Condition, FRAMES: Number;
        IsShown "test_isshown" Boolean "%1 is shown?" SPRITE: Choice(M::Sprite, "");
        EffectOf "test_effect" Reporter "%1 effect of %2" EFFECT: Field(M::Effect), SPRITE: Choice(M::Owner, "");
        Previous "test_previous" Reporter "previous %1" VALUE: Text;
        SpeechOf "test_speech" Reporter "speech of %1" SPRITE: Choice(M::Sprite, "");
        ClonesOf "test_clones" Reporter "clones of %1" SPRITE: Choice(M::Sprite, "");
        ClonesWhere "test_cloneswhere" Reporter "clones of %1 where %2" SPRITE: Choice(M::Sprite, ""), CONDITION: Condition;
        OfNewest "test_ofnewest" Reporter "%2 of the newest %1" SPRITE: Choice(M::Sprite, ""), VALUE: Text;
        TimesSent "test_timessent" Reporter "times %1 was sent" MESSAGE: Choice(M::Message, "");
    }
}
