//! Opens a window and runs an [`App`] in it: winit for events, pixels for the stage, egui for all around it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{TextureId, ViewportCommand, ViewportId};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};
use pixels::{Pixels, PixelsBuilder, SurfaceTexture, wgpu};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use super::{App, Screen, theme};
use crate::interrupt;
use crate::stage::Canvas;

/// How often an idle window looks whether Ctrl-C was pressed or another thread wants it redrawn.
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
        EventLoop::new().map(Display).map_err(|_| "there is no display".to_owned())
    }

    /// Returns when the window is closed.
    pub fn show(self, name: &str, app: &mut dyn App) -> Result<(), String> {
        interrupt::catch();
        let mut shell = Shell {
            app,
            title: format!("{} - greenflag", crate::diagnostic::printable(name)),
            open: None,
            failure: None,
        };
        self.0.run_app(&mut shell).map_err(|error| error.to_string())?;
        shell.failure.map_or(Ok(()), Err)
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
    pixels: Pixels<'static>,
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
        let done = match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => Ok(true),
            WindowEvent::RedrawRequested => open.redraw(self.app),
            WindowEvent::Resized(size) if size.width > 0 && size.height > 0 => {
                open.window.request_redraw();
                open.surface
                    .pixels
                    .resize_surface(size.width, size.height)
                    .map(|()| false)
                    .map_err(|error| error.to_string())
            }
            _ => {
                if response.repaint && open.redraw_at().is_none_or(|at| at > Instant::now() + SOON) {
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
        let (Some(open), now) = (&self.open, Instant::now()) else { return };
        if interrupt::is_pending() {
            event_loop.exit();
        }
        let due = open.redraw_at();
        if due.is_some_and(|at| at <= now) {
            open.window.request_redraw();
        }
        event_loop
            .set_control_flow(ControlFlow::WaitUntil(due.filter(|at| *at > now).unwrap_or(now + IDLE).min(now + IDLE)));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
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
    fn new(event_loop: &ActiveEventLoop, title: &str, [width, height]: [f32; 2]) -> Result<Open, String> {
        let attributes =
            Window::default_attributes().with_title(title).with_inner_size(LogicalSize::new(width, height));
        let window = event_loop.create_window(attributes.with_min_inner_size(LogicalSize::new(360, 300)));
        let window = Arc::new(window.map_err(|error| format!("cannot open a window: {error}"))?);
        let size = window.inner_size();
        let surface = SurfaceTexture::new(size.width.max(1), size.height.max(1), Arc::clone(&window));
        // egui blends in gamma space, and the window keeps its own time.
        let built = PixelsBuilder::new(1, 1, surface)
            .texture_format(wgpu::TextureFormat::Rgba8Unorm)
            .enable_vsync(false)
            .build();
        let advice = "on Linux it needs Vulkan (the packages libvulkan1 and mesa-vulkan-drivers); --headless does not";
        let pixels = built.map_err(|error| format!("cannot draw in a window ({error}); {advice}"))?;
        let mut renderer = Renderer::new(
            pixels.device(),
            pixels.surface_texture_format(),
            RendererOptions { dithering: false, ..Default::default() },
        );
        let texture = renderer.register_native_texture(
            pixels.device(),
            &pixels.texture().create_view(&Default::default()),
            wgpu::FilterMode::Linear,
        );

        let (context, redraw_at) = (egui::Context::default(), Arc::new(std::sync::Mutex::new(Some(Instant::now()))));
        let asked = Arc::clone(&redraw_at);
        context.set_request_repaint_callback(move |request| {
            if let (Ok(mut due), Some(at)) = (asked.lock(), Instant::now().checked_add(request.delay)) {
                *due = Some(due.map_or(at, |due: Instant| due.min(at)));
            }
        });
        theme::apply(&context);
        let most_texels = pixels.device().limits().max_texture_dimension_2d as usize;
        let input = egui_winit::State::new(
            context,
            ViewportId::ROOT,
            &window,
            Some(window.scale_factor() as f32),
            None,
            Some(most_texels),
        );
        Ok(Open { window, input, surface: Surface { pixels, renderer, texture, size: [1; 2] }, redraw_at })
    }

    fn redraw_at(&self) -> Option<Instant> {
        *self.redraw_at.lock().ok()?
    }

    /// Says whether the app wants the window closed.
    fn redraw(&mut self, app: &mut dyn App) -> Result<bool, String> {
        self.redraw_at.lock().map(|mut due| *due = None).map_err(|error| error.to_string())?;
        let context = self.input.egui_ctx().clone();
        // egui would wake early by the time that it expects a redraw to take.
        let input = egui::RawInput { predicted_dt: 0.0, ..self.input.take_egui_input(&self.window) };
        let output = context.run_ui(input, |ui| app.ui(ui, &mut self.surface));
        self.input.handle_platform_output(&self.window, output.platform_output);
        let size = self.window.inner_size();
        let screen =
            ScreenDescriptor { size_in_pixels: [size.width, size.height], pixels_per_point: output.pixels_per_point };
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
        let Surface { pixels, renderer, .. } = self;
        for (id, change) in &textures.set {
            renderer.update_texture(pixels.device(), pixels.queue(), *id, change);
        }
        let rendered = pixels.render_with(|encoder, view, context| {
            renderer.update_buffers(&context.device, &context.queue, encoder, shapes, screen);
            let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::WHITE), store: wgpu::StoreOp::Store };
            let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
            let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(attachment)],
                ..Default::default()
            });
            renderer.render(&mut pass.forget_lifetime(), shapes, screen);
            Ok(())
        });
        textures.free.iter().for_each(|id| renderer.free_texture(id));
        rendered.map_err(|error| format!("cannot draw in the window: {error}"))
    }
}

impl Screen for Surface {
    fn resize(&mut self, size: [usize; 2]) -> bool {
        // A size that the device refuses leaves the old pixels, which are then stretched.
        let resized = size != self.size && self.pixels.resize_buffer(size[0] as u32, size[1] as u32).is_ok();
        if resized {
            let view = self.pixels.texture().create_view(&Default::default());
            self.renderer.update_egui_texture_from_wgpu_texture(
                self.pixels.device(),
                &view,
                wgpu::FilterMode::Linear,
                self.texture,
            );
            self.size = size;
        }
        resized
    }

    fn canvas(&mut self) -> Canvas<'_> {
        Canvas { pixels: self.pixels.frame_mut().as_chunks_mut().0, width: self.size[0], height: self.size[1] }
    }

    fn texture(&self) -> TextureId {
        self.texture
    }
}
