//! Sends a run's sound to the machine's audio device, if it has one.

use maudio::audio::sample_rate::SampleRate;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use crate::engine::vm::{Machine, Output};
use crate::output::audio::{Conductor, RATE};

#[derive(Default)]
pub struct Speaker {
    pub conductor: Conductor,
    /// Opened at the first sound. The inner one is none where that failed.
    device: Option<Option<Device<f32>>>,
}

impl Speaker {
    /// Call this after each frame.
    pub fn follow(&mut self, machine: &Machine) {
        let sounds = !machine.plays().is_empty()
            || machine
                .outputs()
                .iter()
                .any(|output| matches!(output, Output::Note(_)));
        if self.device.is_none() && sounds {
            self.device = Some(self.open());
        }
        if let Some(Some(_)) = self.device {
            self.conductor.follow(machine);
        }
    }

    fn open(&self) -> Option<Device<f32>> {
        const { assert!(RATE == 48_000) };
        let mixer = self.conductor.mixer();
        let fill = move |_, output: &mut [f32]| {
            _ = mixer
                .lock()
                .map(|mut mixer| mixer.fill(output.as_chunks_mut().0))
        };
        let mut device = DeviceBuilder::playback()
            .f32()
            .playback_channels(2)
            .sample_rate(SampleRate::Sr48000)
            .with_callback(fill)
            .ok()?;
        device.device_start().ok()?;
        Some(device)
    }
}
