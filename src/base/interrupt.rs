//! Ctrl-C. The first press asks long loops to stop and report; the second ends the process.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

/// The exit code that shells give to a process ended by Ctrl-C.
pub const EXIT_CODE: u8 = 130;

static REQUESTED: AtomicBool = AtomicBool::new(false);
static STOP_CHILDREN: OnceLock<fn()> = OnceLock::new();

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Starts listening for Ctrl-C and SIGTERM. `stop_children` runs on each signal.
pub fn listen(stop_children: fn()) {
    STOP_CHILDREN.get_or_init(|| stop_children);
    // If another handler is installed, it decides what a signal does.
    let _ = ctrlc::set_handler(move || {
        let again = REQUESTED.swap(true, Ordering::Relaxed);
        stop_children();
        if again {
            std::process::exit(EXIT_CODE.into());
        }
    });
}

/// Ends the process as a run that could not be made, when a thread is stuck and cannot return.
pub fn abandon(error: &crate::base::error::Error) -> ! {
    eprintln!("error: {error}");
    if let Some(stop_children) = STOP_CHILDREN.get() {
        stop_children();
    }
    std::process::exit(2)
}
