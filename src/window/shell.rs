//! Opens a window and runs an [`App`] in it: winit for events, pixels for the stage, egui for all
//! around it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{TextureId, ViewportCommand, ViewportId};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use pixels::wgpu;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::gpu::Gpu;
use super::rescue::Rescued;
use super::{App, Player, Screen, Stroke, tell, theme};
use crate::engine::stage::Canvas;
use crate::host::{fonts, interrupt};

/// How often an idle window looks whether it has been asked to end, or another thread wants it
/// redrawn.
const IDLE: Duration = Duration::from_millis(100);
/// Input waits for a redraw that is due within this anyway.
const SOON: Duration = Duration::from_millis(34);

pub struct Display(EventLoop<()>);

impl Display {
    /// Says why there is none.
    pub fn connect() -> Result<Display, String> {
        // winit panics when it cannot load this library.
        #[cfg(target_os = "linux")]
        if std::env::var_os("WAYLAND_DISPLAY").is_none()
            && std::env::var_os("DISPLAY").is_some()
            && xkbcommon_dl::x11::xkbcommon_x11_option().is_none()
        {
            return Err("a window needs the package libxkbcommon-x11-0".to_owned());
        }
        EventLoop::new()
            .map(Display)
            .map_err(|_| "there is no display".to_owned())
    }

    /// Shows a player, and saves its run's files however the window is closed.
    pub fn play(self, name: &str, player: Player) -> Result<(), String> {
        self.show(name, &mut Rescued::new(player))
    }

    /// Returns when the window is closed.
    pub fn show(self, name: &str, app: &mut dyn App) -> Result<(), String> {
        interrupt::catch();
        let mut shell = Shell {
            app,
            title: format!("{} - greenflag", crate::model::diagnostic::printable(name)),
            open: None,
            failure: None,
        };
        let ran = self
            .0
            .run_app(&mut shell)
            .map_err(|_| "the display has gone away".to_owned());
        shell.failure.map_or(ran, Err)
    }
}

struct Shell<'a> {
    app: &'a mut dyn App,
    title: String,
    open: Option<Open>,
    failure: Option<String>,
}

struct Open {
    window: Arc<Window>,
    input: egui_winit::State,
    surface: Surface,
    redraw_at: Arc<std::sync::Mutex<Option<Instant>>>,
}

struct Surface {
    gpu: Gpu,
    renderer: Renderer,
    texture: TextureId,
    size: [usize; 2],
}

impl ApplicationHandler for Shell<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            let opened = Open::new(event_loop, &self.title, self.app.size());
            self.open = self.or_exit(event_loop, opened);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        let response = open.input.on_window_event(&open.window, &event);
        open.note_key(&event);
        let done = match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => Ok(true),
            WindowEvent::RedrawRequested => open.redraw(self.app),
            WindowEvent::Resized(size) if size.width > 0 && size.height > 0 => {
                open.window.request_redraw();
                open.surface
                    .gpu
                    .resize_surface(size.into())
                    .map(|()| false)
                    .map_err(|error| error.to_string())
            }
            _ => {
                if response.repaint && open.redraw_at().is_none_or(|at| at > Instant::now() + SOON)
                {
                    open.window.request_redraw();
                }
                Ok(false)
            }
        };
        if self.or_exit(event_loop, done) == Some(true) {
            event_loop.exit();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let (Some(open), now) = (&self.open, Instant::now()) else {
            return;
        };
        if interrupt::is_pending() {
            event_loop.exit();
        }
        let due = open.redraw_at();
        if due.is_some_and(|at| at <= now) {
            open.window.request_redraw();
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(
            due.filter(|at| *at > now)
                .unwrap_or(now + IDLE)
                .min(now + IDLE),
        ));
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        if let Err(why) = self.app.close() {
            if event_loop.exiting() {
                self.failure = Some(why);
            } else {
                // We did not ask to leave, so this is macOS's Cmd+Q, after which the loop does not
                // return.
                tell(&format!("error: {why}\n"));
            }
        }
        // The surface must go while the display is still there.
        self.open = None;
    }
}

impl Shell<'_> {
    fn or_exit<T>(&mut self, event_loop: &ActiveEventLoop, result: Result<T, String>) -> Option<T> {
        result
            .map_err(|why| {
                self.failure = Some(why);
                event_loop.exit();
            })
            .ok()
    }
}

impl Open {
    fn new(
        event_loop: &ActiveEventLoop,
        title: &str,
        [width, height]: [f32; 2],
    ) -> Result<Open, String> {
        let attributes = Window::default_attributes()
            .with_title(title)
            .with_inner_size(LogicalSize::new(width, height));
        let window =
            event_loop.create_window(attributes.with_min_inner_size(LogicalSize::new(360, 300)));
        let window = Arc::new(window.map_err(|error| format!("cannot open a window: {error}"))?);
        let gpu = Gpu::new(event_loop, &window)?;
        let options = RendererOptions {
            dithering: false,
            ..Default::default()
        };
        let mut renderer = Renderer::new(gpu.device(), gpu.surface_format(), options);
        let texture = renderer.register_native_texture(
            gpu.device(),
            &gpu.frame_view(),
            wgpu::FilterMode::Linear,
        );

        let context = egui::Context::default();
        let redraw_at = Arc::new(std::sync::Mutex::new(Some(Instant::now())));
        let asked = Arc::clone(&redraw_at);
        context.set_request_repaint_callback(move |request| {
            if let (Ok(mut due), Some(at)) =
                (asked.lock(), Instant::now().checked_add(request.delay))
            {
                *due = Some(due.map_or(at, |due: Instant| due.min(at)));
            }
        });
        theme::apply(&context);
        let most_texels = gpu.device().limits().max_texture_dimension_2d as usize;
        let input = egui_winit::State::new(
            context,
            ViewportId::ROOT,
            &window,
            Some(window.scale_factor() as f32),
            None,
            Some(most_texels),
        );
        Ok(Open {
            window,
            input,
            surface: Surface {
                gpu,
                renderer,
                texture,
                size: [1; 2],
            },
            redraw_at,
        })
    }

    fn note_key(&self, event: &WindowEvent) {
        let WindowEvent::KeyboardInput {
            event,
            is_synthetic,
            ..
        } = event
        else {
            return;
        };
        // winit makes up presses for the keys that are down when the window gets the focus.
        let is_elsewhere = *is_synthetic || self.input.egui_input().modifiers.command;
        if !event.state.is_pressed() || !is_elsewhere {
            Stroke::of(event).send(self.input.egui_ctx());
        }
    }

    fn redraw_at(&self) -> Option<Instant> {
        *self.redraw_at.lock().ok()?
    }

    /// Says whether the app wants the window closed.
    fn redraw(&mut self, app: &mut dyn App) -> Result<bool, String> {
        self.redraw_at
            .lock()
            .map(|mut due| *due = None)
            .map_err(|error| error.to_string())?;
        let context = self.input.egui_ctx().clone();
        // egui would wake early by the time that it expects a redraw to take.
        let input = egui::RawInput {
            predicted_dt: 0.0,
            ..self.input.take_egui_input(&self.window)
        };
        let output = context.run_ui(input, |ui| app.ui(ui, &mut self.surface));
        tell(&fonts::take_notes());
        self.input
            .handle_platform_output(&self.window, output.platform_output);
        let size = self.window.inner_size();
        let screen = ScreenDescriptor {
            size_in_pixels: [size.width, size.height],
            pixels_per_point: output.pixels_per_point,
        };
        self.surface.render(
            &context.tessellate(output.shapes, output.pixels_per_point),
            &output.textures_delta,
            &screen,
        )?;
        Ok(output
            .viewport_output
            .values()
            .flat_map(|viewport| &viewport.commands)
            .any(|command| *command == ViewportCommand::Close))
    }
}

impl Surface {
    fn render(
        &mut self,
        shapes: &[egui::ClippedPrimitive],
        textures: &egui::TexturesDelta,
        screen: &ScreenDescriptor,
    ) -> Result<(), String> {
        let Surface { gpu, renderer, .. } = self;
        for (id, change) in &textures.set {
            renderer.update_texture(gpu.device(), gpu.queue(), *id, change);
        }
        let rendered = gpu.present(|encoder, view| {
            renderer.update_buffers(gpu.device(), gpu.queue(), encoder, shapes, screen);
            let ops = wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::WHITE),
                store: wgpu::StoreOp::Store,
            };
            let attachment = wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops,
            };
            let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(attachment)],
                ..Default::default()
            });
            renderer.render(&mut pass.forget_lifetime(), shapes, screen);
        });
        textures
            .free
            .iter()
            .for_each(|id| renderer.free_texture(id));
        rendered.map_err(|error| format!("cannot draw in the window: {error}"))
    }
}

impl Screen for Surface {
    fn resize(&mut self, size: [usize; 2]) -> bool {
        // A size that the device refuses leaves the old pixels, which are then stretched.
        let resized = size != self.size && self.gpu.resize_frame(size.map(|side| side as u32));
        if resized {
            let view = self.gpu.frame_view();
            self.renderer.update_egui_texture_from_wgpu_texture(
                self.gpu.device(),
                &view,
                wgpu::FilterMode::Linear,
                self.texture,
            );
            self.size = size;
        }
        resized
    }

    fn canvas(&mut self) -> Canvas<'_> {
        Canvas {
            pixels: self.gpu.frame_mut().as_chunks_mut().0,
            width: self.size[0],
            height: self.size[1],
        }
    }

    fn texture(&self) -> TextureId {
        self.texture
    }
}
