//! Requests to end the program: Ctrl-C, `kill`, and the closing of its terminal.
//!
//! A command that has something to save catches them, and asks [`is_pending`] as it works. Any
//! other ends at once. Either way no temporary file is left behind.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;
use std::{fs, thread};

/// Each has the exit status that shells give it.
#[derive(Clone, Copy, PartialEq)]
enum Request {
    HangUp = 129,
    CtrlC = 130,
    #[cfg(unix)]
    Terminate = 143,
}

/// How long a command may take to save its work when nobody is there to press Ctrl-C again.
const TIME_TO_SAVE: Duration = Duration::from_secs(30);

/// The request that has been caught, or 0.
static PENDING: AtomicU8 = AtomicU8::new(0);
static CATCHES_CTRL_C: AtomicBool = AtomicBool::new(false);
static CATCHES_OTHERS: AtomicBool = AtomicBool::new(false);
static TEMPORARY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// From here on a request to end is only noted, so that the command can save its work.
pub fn catch() {
    CATCHES_OTHERS.store(true, Ordering::Relaxed);
    catch_ctrl_c();
}

/// From here on Ctrl-C is only noted. Pressed again before it has been taken, it ends the program.
pub fn catch_ctrl_c() {
    CATCHES_CTRL_C.store(true, Ordering::Relaxed);
    listen();
}

/// From here on a request ends the program at once again.
pub fn release() {
    CATCHES_OTHERS.store(false, Ordering::Relaxed);
    CATCHES_CTRL_C.store(false, Ordering::Relaxed);
}

#[inline]
pub fn is_pending() -> bool {
    PENDING.load(Ordering::Relaxed) != 0
}

pub fn take() -> bool {
    PENDING.swap(0, Ordering::Relaxed) != 0
}

/// The status to exit with after the pending request.
pub fn exit_status() -> u8 {
    PENDING.load(Ordering::Relaxed)
}

/// The files to remove if the program is ended at once. That waits while the list is held, so a
/// file that is made and listed in one go cannot be missed.
pub fn temporary_files() -> MutexGuard<'static, Vec<PathBuf>> {
    listen();
    TEMPORARY_FILES
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
}

fn listen() {
    static STARTED: Once = Once::new();
    STARTED.call_once(system::listen);
}

fn receive(request: Request) {
    let catches = if request == Request::CtrlC {
        &CATCHES_CTRL_C
    } else {
        &CATCHES_OTHERS
    };
    if !catches.load(Ordering::Relaxed) {
        end(request);
    }
    let was_pending = PENDING.swap(request as u8, Ordering::Relaxed) != 0;
    if request != Request::CtrlC {
        // These often come in pairs, from a terminal and from its shell, so a second one is no sign
        // of impatience.
        thread::spawn(move || {
            thread::sleep(TIME_TO_SAVE);
            end(request);
        });
    } else if was_pending {
        end(request);
    }
}

fn end(request: Request) -> ! {
    let files = temporary_files();
    for path in files.iter() {
        let _ = fs::remove_file(path);
    }
    // A shell leaves its loop only if the command dies of the signal itself.
    #[cfg(unix)]
    let _ = signal_hook::low_level::emulate_default_handler(request as i32 - 128);
    std::process::exit(request as i32)
}

#[cfg(unix)]
mod system {
    use libc::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;

    use super::{Request, receive};

    pub fn listen() {
        let wanted: &[_] = if is_under_nohup() {
            &[SIGINT, SIGTERM]
        } else {
            &[SIGINT, SIGTERM, SIGHUP]
        };
        let Ok(mut signals) = Signals::new(wanted) else {
            return;
        };
        std::thread::spawn(move || {
            for signal in signals.forever() {
                receive(match signal {
                    SIGINT => Request::CtrlC,
                    SIGHUP => Request::HangUp,
                    _ => Request::Terminate,
                });
            }
        });
    }

    fn is_under_nohup() -> bool {
        // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only fills
        // in the present one.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(SIGHUP, std::ptr::null(), &mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }
}

#[cfg(windows)]
mod system {
    use windows_sys::Win32::System::Console::{
        CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler,
    };
    use windows_sys::core::BOOL;

    use super::{Request, TIME_TO_SAVE, receive};

    pub fn listen() {
        // SAFETY: the handler is a plain function, which Windows calls on a thread of its own.
        unsafe { SetConsoleCtrlHandler(Some(handle), true.into()) };
    }

    extern "system" fn handle(event: u32) -> BOOL {
        if event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT {
            receive(Request::CtrlC);
        } else {
            receive(Request::HangUp);
            // The console is closing, and Windows ends the program as soon as this returns.
            std::thread::sleep(TIME_TO_SAVE);
        }
        true.into()
    }
}

#[cfg(not(any(unix, windows)))]
mod system {
    pub fn listen() {}
}
