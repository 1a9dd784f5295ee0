//! Compiles the commands that wrap nothing.

use super::choices::{Arg, BackdropChoice, CostumeChoice};
use super::emitter::{Emitter, Place};
use super::instruction::{
    Amount, ControlOp, Instruction, ListOp, LooksOp, MotionOp, MusicOp, PenOp, SoundOp, Then, Wait,
};
use super::program::{MonitorContent, Resume};
use super::reporters::has_effects;
use crate::model::blocks::{Category, Menu, Opcode as O};
use crate::model::project::{Block, BubbleKind, Effect, Input, RotationStyle, Store};

impl<'a> Emitter<'a> {
    pub fn command(&mut self, block: &'a Block, tail: Resume) {
        let instruction = match block.opcode.spec().category {
            _ if block.opcode.shape().reports() => None,
            Category::Motion => self.motion(block).map(Instruction::Motion),
            Category::Looks => self.looks(block).map(Instruction::Looks),
            Category::Sound => self.sound(block).map(Instruction::Sound),
            Category::Events | Category::Control | Category::Sensing => self.control(block),
            Category::Testing => self.control(block),
            Category::Variables | Category::Lists => self.data(block),
            Category::Pen => self.pen(block).map(Instruction::Pen),
            Category::Music => self.music(block).map(Instruction::Music),
            _ => self.device_command(block).map(Instruction::Control),
        };
        let Some(instruction) = instruction else {
            return;
        };
        self.emit(instruction);
        match instruction.wait() {
            Some(Wait::InTurns) => {
                let again = self.on_coming_back(block);
                self.emit(Instruction::Await {
                    again,
                    idle: !block.inputs.iter().any(has_effects),
                });
            }
            Some(Wait::Parked) => self.note_resume(tail),
            Some(Wait::ParkedInBlock) | None => {}
        }
    }

    /// The block's last input, for the block that sets or for its twin that changes.
    fn amount(&mut self, block: &'a Block, changes: O) -> Option<Amount> {
        let register = self.number(block.inputs.last()?);
        Some(if block.opcode == changes {
            Amount::By(register)
        } else {
            Amount::To(register)
        })
    }

    fn motion(&mut self, block: &'a Block) -> Option<MotionOp> {
        let inputs = &block.inputs[..];
        Some(match block.opcode {
            O::Move => MotionOp::Move(self.number(&inputs[0])),
            O::TurnRight | O::PointInDirection => {
                MotionOp::Point(self.amount(block, O::TurnRight)?)
            }
            O::TurnLeft => MotionOp::TurnLeft(self.number(&inputs[0])),
            O::PointTowards => MotionOp::PointTowards(self.choice(&inputs[0])),
            O::GoTo => MotionOp::GoTo(self.choice(&inputs[0])),
            O::GoToXy => MotionOp::GoToXy(self.number(&inputs[0]), self.number(&inputs[1])),
            O::ChangeX | O::SetX => MotionOp::X(self.amount(block, O::ChangeX)?),
            O::ChangeY | O::SetY => MotionOp::Y(self.amount(block, O::ChangeY)?),
            O::GlideTo => MotionOp::Glide(self.number(&inputs[0]), self.choice(&inputs[1])),
            O::GlideToXy => MotionOp::GlideToXy(
                self.number(&inputs[0]),
                self.number(&inputs[1]),
                self.number(&inputs[2]),
            ),
            O::Bounce => MotionOp::Bounce,
            O::SetRotationStyle => MotionOp::Rotation(RotationStyle::from_item(&inputs[0].name())),
            _ => return None,
        })
    }

    fn looks(&mut self, block: &'a Block) -> Option<LooksOp> {
        let inputs = &block.inputs[..];
        let kind = if matches!(block.opcode, O::Think | O::ThinkFor) {
            BubbleKind::Think
        } else {
            BubbleKind::Say
        };
        Some(match block.opcode {
            O::Say | O::Think => LooksOp::Say(kind, self.value(&inputs[0])),
            O::SayFor | O::ThinkFor => {
                LooksOp::SayFor(kind, self.value(&inputs[0]), self.number(&inputs[1]))
            }
            O::SwitchCostume => LooksOp::Costume(self.choice(&inputs[0])),
            O::NextCostume => LooksOp::Costume(Arg::Fixed(CostumeChoice::Next)),
            O::SwitchBackdrop => LooksOp::Backdrop(self.choice(&inputs[0]), Then::GoOn),
            O::SwitchBackdropAndWait => LooksOp::Backdrop(self.choice(&inputs[0]), Then::Wait),
            O::NextBackdrop => {
                LooksOp::Backdrop(Arg::Fixed(BackdropChoice(CostumeChoice::Next)), Then::GoOn)
            }
            O::ChangeSize | O::SetSize => LooksOp::Size(self.amount(block, O::ChangeSize)?),
            O::ChangeEffect | O::SetEffect => {
                let amount = self.amount(block, O::ChangeEffect)?;
                LooksOp::Effect(
                    Effect::ALL[Menu::Effect.position(&inputs[0].name())?],
                    amount,
                )
            }
            O::ClearEffects => LooksOp::ClearEffects,
            O::Show => LooksOp::Show,
            O::Hide => LooksOp::Hide,
            O::GoToLayer if inputs[0].name() == "front" => {
                LooksOp::Forward(self.constant(f64::INFINITY))
            }
            O::GoToLayer => LooksOp::Backward(self.constant(f64::INFINITY)),
            O::GoLayers if inputs[0].name() == "forward" => {
                LooksOp::Forward(self.number(&inputs[1]))
            }
            O::GoLayers => LooksOp::Backward(self.number(&inputs[1])),
            _ => return None,
        })
    }

    fn sound(&mut self, block: &'a Block) -> Option<SoundOp> {
        let inputs = &block.inputs[..];
        Some(match block.opcode {
            O::StartSound => SoundOp::Play(self.choice(&inputs[0]), Then::GoOn),
            O::PlayUntilDone => SoundOp::Play(self.choice(&inputs[0]), Then::Wait),
            O::StopSounds => SoundOp::StopAll,
            O::ChangeSoundEffect | O::SetSoundEffect => {
                let amount = self.amount(block, O::ChangeSoundEffect)?;
                [SoundOp::Pitch(amount), SoundOp::Pan(amount)]
                    [Menu::SoundEffect.position(&inputs[0].name())?]
            }
            O::ClearSoundEffects => SoundOp::ClearEffects,
            O::ChangeVolume | O::SetVolume => SoundOp::Volume(self.amount(block, O::ChangeVolume)?),
            _ => return None,
        })
    }

    fn control(&mut self, block: &'a Block) -> Option<Instruction> {
        let inputs = &block.inputs[..];
        Some(Instruction::Control(match block.opcode {
            O::Wait => ControlOp::Wait(self.number(&inputs[0])),
            O::Broadcast => ControlOp::Broadcast(self.choice(&inputs[0]), Then::GoOn),
            O::BroadcastAndWait => ControlOp::Broadcast(self.choice(&inputs[0]), Then::Wait),
            O::Stop => match inputs[0].name().as_str() {
                "all" => ControlOp::StopAll,
                "this script" if self.definition.is_some() => return Some(Instruction::Leave),
                "this script" => return Some(Instruction::End),
                "other scripts in sprite" | "other scripts in stage" => ControlOp::StopOthers,
                _ => return None,
            },
            O::ClickFlag => ControlOp::GreenFlag,
            O::CreateClone => ControlOp::CreateClone(self.choice(&inputs[0])),
            O::DeleteClone => ControlOp::DeleteClone,
            O::IncrementCounter => {
                return Some(Instruction::Add(
                    self.counter,
                    self.counter,
                    self.constant(1.0),
                ));
            }
            O::ClearCounter => return Some(Instruction::Set(self.counter, self.constant(0.0))),
            O::Ask => ControlOp::Ask(self.value(&inputs[0])),
            O::ResetTimer => ControlOp::ResetTimer,
            O::SetDragMode => ControlOp::Draggable(inputs[0].name() == "draggable"),
            _ => return None,
        }))
    }

    fn data(&mut self, block: &'a Block) -> Option<Instruction> {
        let inputs = &block.inputs[..];
        Some(match block.opcode {
            O::SetVariable => {
                let variable = self.variable(&inputs[0]);
                let value = self.value_in(&inputs[1], Place::In(variable));
                (value != variable).then_some(Instruction::Set(variable, value))?
            }
            O::ChangeVariable => Instruction::Add(
                self.variable(&inputs[0]),
                self.variable(&inputs[0]),
                self.number(&inputs[1]),
            ),
            O::AddItem => Instruction::AddItem(self.list(&inputs[1]), self.value(&inputs[0])),
            O::DeleteItem => Instruction::List(
                self.list(&inputs[1]),
                ListOp::Delete(self.value(&inputs[0])),
            ),
            O::DeleteAll => Instruction::List(self.list(&inputs[0]), ListOp::Clear),
            O::InsertItem => {
                let item = self.value(&inputs[0]);
                Instruction::List(
                    self.list(&inputs[2]),
                    ListOp::Insert(self.value(&inputs[1]), item),
                )
            }
            O::ReplaceItem => Instruction::ReplaceItem(
                self.list(&inputs[1]),
                self.value(&inputs[0]),
                self.value(&inputs[2]),
            ),
            O::ShowVariable | O::ShowList => {
                Instruction::Looks(LooksOp::ShowMonitor(self.monitor_of(block.store()?)?))
            }
            O::HideVariable | O::HideList => {
                Instruction::Looks(LooksOp::HideMonitor(self.monitor_of(block.store()?)?))
            }
            _ => return None,
        })
    }

    fn monitor_of(&self, (store, name): (Store, &Input)) -> Option<u32> {
        let register = if store == Store::Variable {
            self.variable(name)
        } else {
            self.list(name).0
        };
        let found = self.program.monitors.iter().position(|monitor| {
            let shown = match monitor.content {
                MonitorContent::Variable(shown) if store == Store::Variable => shown,
                MonitorContent::List(shown) if store == Store::List => shown.0,
                _ => return false,
            };
            shown == register && (monitor.sprite == self.sprite || !register.is_own())
        });
        found.map(|at| at as u32)
    }

    fn pen(&mut self, block: &'a Block) -> Option<PenOp> {
        Some(match block.opcode {
            O::EraseAll => PenOp::Erase,
            O::Stamp => PenOp::Stamp,
            O::PenDown => PenOp::Down,
            O::PenUp => PenOp::Up,
            O::SetPenColor => PenOp::Color(self.choice(&block.inputs[0])),
            O::ChangePenPart | O::SetPenPart => PenOp::Part(
                self.choice(&block.inputs[0]),
                self.amount(block, O::ChangePenPart)?,
            ),
            O::ChangePenSize | O::SetPenSize => PenOp::Size(self.amount(block, O::ChangePenSize)?),
            O::ChangePenShade | O::SetPenShade => {
                PenOp::Shade(self.amount(block, O::ChangePenShade)?)
            }
            O::ChangePenHue | O::SetPenHue => PenOp::Hue(self.amount(block, O::ChangePenHue)?),
            _ => return None,
        })
    }

    fn music(&mut self, block: &'a Block) -> Option<MusicOp> {
        let inputs = &block.inputs[..];
        Some(match block.opcode {
            // Scratch 1.4's MIDI numbers wrap round to some drum or instrument; only the timing
            // must be right.
            O::PlayDrum | O::PlayMidiDrum => {
                MusicOp::Drum(self.number(&inputs[0]), self.number(&inputs[1]))
            }
            O::SetInstrument | O::SetMidiInstrument => MusicOp::Instrument(self.number(&inputs[0])),
            O::PlayNote => MusicOp::Note(self.number(&inputs[0]), self.number(&inputs[1])),
            O::Rest => MusicOp::Rest(self.number(&inputs[0])),
            O::ChangeTempo | O::SetTempo => MusicOp::Tempo(self.amount(block, O::ChangeTempo)?),
            _ => return None,
        })
    }
}
