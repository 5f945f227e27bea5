//! Debug output on standard error, which `TOOLFIT_LOG` enables.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;

use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

use super::print::print_lines_to_stderr;
use crate::base::lock_mutex;
use crate::host::Host;
use crate::render::{StyledLine, TextStyle};

const FILTER_VARIABLE: &str = "TOOLFIT_LOG";

/// Events beyond this size are discarded while the output is deferred.
const MAX_DEFERRED_BYTES: usize = 16 << 20;

/// `Some` while the output is deferred.
static DEFERRED_OUTPUT: Mutex<Option<Vec<u8>>> = Mutex::new(None);

/// Installs a subscriber if `TOOLFIT_LOG` is set, for example to `debug` or `toolfit::detect=trace`.
pub fn init_logging(host: &dyn Host) {
    let Some(value) = host.get_env_var(FILTER_VARIABLE) else { return };
    match value.parse::<Targets>() {
        Ok(filter) => {
            let layer = fmt::layer().with_timer(fmt::time::uptime()).with_writer(|| LogWriter);
            tracing_subscriber::registry().with(layer).with(filter).init();
            tracing::debug!(version = env!("CARGO_PKG_VERSION"), os = %host.get_os(), "started");
        }
        Err(error) => {
            let message = format!("warning: ignoring {FILTER_VARIABLE}={value}: {error}");
            print_lines_to_stderr(&[StyledLine::new(0, TextStyle::Warning, message)]);
        }
    }
}

/// Calls `draw_screen`. If standard error is a terminal, the events that occur in the meantime are
/// printed afterwards, so that they do not corrupt the screen.
pub fn defer_log_output<T>(draw_screen: impl FnOnce() -> T) -> T {
    if io::stderr().is_terminal() {
        *lock_mutex(&DEFERRED_OUTPUT) = Some(Vec::new());
    }
    let result = draw_screen();
    if let Some(output) = lock_mutex(&DEFERRED_OUTPUT).take() {
        io::stderr().write_all(&output).ok();
    }
    result
}

/// Receives one complete event in each `write` call. Never fails, so that a closed standard error
/// does not affect the command.
struct LogWriter;

impl Write for LogWriter {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        if let Some(output) = &mut *lock_mutex(&DEFERRED_OUTPUT) {
            if output.len() < MAX_DEFERRED_BYTES {
                output.extend_from_slice(event);
            }
        } else {
            io::stderr().write_all(event).ok();
        }
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
