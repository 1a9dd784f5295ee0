//! Gets a window's pixels on to the graphics card, through Vulkan, Metal or Direct3D, or else
//! through OpenGL.

use std::error::Error;
use std::sync::Arc;

use pixels::wgpu::{self, CurrentSurfaceTexture};
use pixels::{Pixels, PixelsBuilder, SurfaceTexture};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

/// egui blends in gamma space.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub enum Gpu {
    Pixels(Box<Pixels<'static>>),
    /// OpenGL has to be told of the display before anything else, for which `pixels` has no way.
    Gl(Box<Gl>),
}

pub struct Gl {
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    texture: wgpu::Texture,
    frame: Vec<u8>,
}

impl Gpu {
    /// Its frame starts as one pixel. It does not wait for the monitor, since the window keeps its
    /// own time.
    pub fn new(event_loop: &ActiveEventLoop, window: &Arc<Window>) -> Result<Gpu, String> {
        let size = window.inner_size();
        let size = [size.width.max(1), size.height.max(1)];
        let builder = PixelsBuilder::new(
            1,
            1,
            SurfaceTexture::new(size[0], size[1], Arc::clone(window)),
        );
        let builder =
            builder.wgpu_backend(wgpu::Backends::from_env().unwrap_or(wgpu::Backends::PRIMARY));
        if let Ok(pixels) = builder.texture_format(FORMAT).enable_vsync(false).build() {
            return Ok(Gpu::Pixels(Box::new(pixels)));
        }
        if let Ok(gl) = Gl::new(event_loop, window, size) {
            return Ok(Gpu::Gl(Box::new(gl)));
        }
        let needed = if cfg!(target_os = "linux") {
            "OpenGL (on Debian and Ubuntu, the packages libegl1 and libgl1-mesa-dri) or Vulkan"
        } else {
            "a working graphics driver"
        };
        Err(format!("cannot draw in a window, which needs {needed}"))
    }

    pub fn device(&self) -> &wgpu::Device {
        match self {
            Gpu::Pixels(pixels) => pixels.device(),
            Gpu::Gl(gl) => &gl.device,
        }
    }

    pub fn queue(&self) -> &wgpu::Queue {
        match self {
            Gpu::Pixels(pixels) => pixels.queue(),
            Gpu::Gl(gl) => &gl.queue,
        }
    }

    pub fn surface_format(&self) -> wgpu::TextureFormat {
        match self {
            Gpu::Pixels(pixels) => pixels.surface_texture_format(),
            Gpu::Gl(gl) => gl.configuration.format,
        }
    }

    pub fn frame_mut(&mut self) -> &mut [u8] {
        match self {
            Gpu::Pixels(pixels) => pixels.frame_mut(),
            Gpu::Gl(gl) => &mut gl.frame,
        }
    }

    /// The texture that the frame is copied to before each drawing.
    pub fn frame_view(&self) -> wgpu::TextureView {
        let texture = match self {
            Gpu::Pixels(pixels) => pixels.texture(),
            Gpu::Gl(gl) => &gl.texture,
        };
        texture.create_view(&Default::default())
    }

    /// Says whether the device takes that size.
    pub fn resize_frame(&mut self, [width, height]: [u32; 2]) -> bool {
        if pixels::check_texture_size(self.device(), width, height).is_err() {
            return false;
        }
        match self {
            Gpu::Pixels(pixels) => pixels.resize_buffer(width, height).is_ok(),
            Gpu::Gl(gl) => {
                gl.texture = new_texture(&gl.device, [width, height]);
                gl.frame.resize(4 * width as usize * height as usize, 0);
                true
            }
        }
    }

    pub fn resize_surface(
        &mut self,
        [width, height]: [u32; 2],
    ) -> Result<(), pixels::TextureError> {
        pixels::check_texture_size(self.device(), width, height)?;
        match self {
            Gpu::Pixels(pixels) => pixels.resize_surface(width, height)?,
            Gpu::Gl(gl) => {
                gl.configuration.width = width;
                gl.configuration.height = height;
                gl.surface.configure(&gl.device, &gl.configuration);
            }
        }
        Ok(())
    }

    /// Shows what `draw` makes of the window's surface.
    pub fn present(
        &self,
        draw: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::TextureView),
    ) -> Result<(), pixels::Error> {
        match self {
            Gpu::Pixels(pixels) => pixels.render_with(|encoder, view, _| {
                draw(encoder, view);
                Ok(())
            }),
            Gpu::Gl(gl) => gl.present(draw),
        }
    }
}

impl Gl {
    fn new(
        event_loop: &ActiveEventLoop,
        window: &Arc<Window>,
        [width, height]: [u32; 2],
    ) -> Result<Gl, Box<dyn Error>> {
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::GL,
            ..wgpu::InstanceDescriptor::new_with_display_handle(display)
        });
        let surface = instance.create_surface(Arc::clone(window))?;
        let wanted = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&wanted))?;
        let wanted = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))?;
        let mut configuration = surface
            .get_default_config(&adapter, width, height)
            .ok_or("it cannot be shown")?;
        configuration.present_mode = wgpu::PresentMode::AutoNoVsync;
        surface.configure(&device, &configuration);
        Ok(Gl {
            texture: new_texture(&device, [1, 1]),
            frame: vec![0; 4],
            surface,
            configuration,
            device,
            queue,
        })
    }

    fn present(
        &self,
        draw: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::TextureView),
    ) -> Result<(), pixels::Error> {
        // An OpenGL surface is a buffer of our own, which is never hidden, late or out of date.
        let CurrentSurfaceTexture::Success(target) = self.surface.get_current_texture() else {
            return Err(pixels::Error::Validation);
        };
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(4 * self.texture.width()),
            ..Default::default()
        };
        self.queue.write_texture(
            self.texture.as_image_copy(),
            &self.frame,
            layout,
            self.texture.size(),
        );
        let mut encoder = self.device.create_command_encoder(&Default::default());
        draw(
            &mut encoder,
            &target.texture.create_view(&Default::default()),
        );
        self.queue.submit([encoder.finish()]);
        target.present();
        Ok(())
    }
}

fn new_texture(device: &wgpu::Device, [width, height]: [u32; 2]) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    })
}
