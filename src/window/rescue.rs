//! Saves what a player has recorded, also where its window's loop never returns.
//!
//! When the X server goes away, Xlib ends the program from inside whichever call notices, or winit
//! panics. Neither unwinds to the player's owner, so the player is kept where their handlers can
//! reach it.

use std::cell::RefCell;
use std::panic;

use egui::Ui;

use super::{App, Player, Screen, tell};

thread_local! {
    static SHOWN: RefCell<Option<Player>> = const { RefCell::new(None) };
}

pub struct Rescued {
    /// A player that has never been shown saves nothing, so that an empty recording does not
    /// replace a real one.
    unshown: Option<Player>,
    size: [f32; 2],
}

impl Rescued {
    pub fn new(player: Player) -> Rescued {
        let report_panic = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            // winit unwraps the X server's replies, and a connection that has broken is no bug of
            // ours.
            let is_in_winit = panic
                .location()
                .is_some_and(|place| place.file().contains("winit"));
            if is_in_winit
                && panic
                    .payload_as_str()
                    .is_some_and(|message| message.contains("IoError"))
            {
                end_without_display();
            }
            report_panic(panic);
            save_or_tell();
        }));
        #[cfg(target_os = "linux")]
        save_when_x_goes();
        Rescued {
            size: player.size(),
            unshown: Some(player),
        }
    }
}

impl App for Rescued {
    fn size(&self) -> [f32; 2] {
        self.size
    }

    fn ui(&mut self, ui: &mut Ui, screen: &mut dyn Screen) {
        SHOWN.with_borrow_mut(|shown| {
            if let Some(player) = self.unshown.take() {
                *shown = Some(player);
            }
            if let Some(player) = shown {
                player.ui(ui, screen);
            }
        });
    }

    fn close(&mut self) -> Result<(), String> {
        save()
    }
}

/// Does nothing the second time, on another thread, or while the player is in the middle of a
/// redraw.
fn save() -> Result<(), String> {
    match SHOWN.try_with(|shown| shown.try_borrow_mut().ok()?.take()) {
        Ok(Some(mut player)) => player.close(),
        _ => Ok(()),
    }
}

fn save_or_tell() {
    if let Err(why) = save() {
        tell(&format!("error: {why}\n"));
    }
}

fn end_without_display() -> ! {
    save_or_tell();
    tell("error: the display has gone away\n");
    std::process::exit(2)
}

#[cfg(target_os = "linux")]
fn save_when_x_goes() {
    use x11_dl::xlib::{Display, Xlib};

    extern "C" fn handle(_: *mut Display) -> std::ffi::c_int {
        end_without_display()
    }
    if let Ok(xlib) = Xlib::open() {
        // SAFETY: the handler makes no call to Xlib and does not return, as Xlib demands.
        unsafe { (xlib.XSetIOErrorHandler)(Some(handle)) };
    }
}
