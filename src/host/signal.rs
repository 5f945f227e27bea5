//! Handles termination signals during a build, whose process group does not receive Ctrl+C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

/// The exit code that shells use for a process terminated by SIGINT.
pub const INTERRUPTED_EXIT_CODE: u8 = 130;

static INTERRUPT_FLAG: Mutex<Weak<AtomicBool>> = Mutex::new(Weak::new());

/// Makes a termination signal set `flag`. Once `flag` is dropped, a signal exits the process again.
pub fn register_interrupt_flag(flag: &Arc<AtomicBool>) {
    if let Ok(mut registered_flag) = INTERRUPT_FLAG.lock() {
        *registered_flag = Arc::downgrade(flag);
    }
    // Fails from the second call on, where the installed handler is the same one.
    ctrlc::set_handler(handle_interrupt).ok();
}

fn handle_interrupt() {
    match INTERRUPT_FLAG.lock().ok().and_then(|flag| flag.upgrade()) {
        Some(flag) => flag.store(true, Ordering::Relaxed),
        None => std::process::exit(INTERRUPTED_EXIT_CODE.into()),
    }
}
