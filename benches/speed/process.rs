//! Measures whole processes, including their startup.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::timing::measure_duration;

pub const TOOLFIT: &str = env!("CARGO_BIN_EXE_toolfit");

/// Returns a command that uses `directory` as its working and configuration directory.
pub fn build_command(program: &str, directory: &Path, args: &str) -> Command {
    let mut command = Command::new(program);
    command.args(args.split_whitespace()).current_dir(directory);
    command.env("TOOLFIT_CONFIG_DIR", directory).stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// Panics if `command` fails. For toolfit, exit code 1 (an error finding) is not a failure.
pub fn measure_command(command: &mut Command) -> Duration {
    measure_duration(|| {
        let code = command.status().unwrap_or_else(|error| panic!("{command:?}: {error}")).code();
        let has_finding = code == Some(1) && command.get_program() == TOOLFIT;
        assert!(code == Some(0) || has_finding, "{command:?}: {code:?}");
    })
}

/// Prints the peak resident set size of toolfit and its children. GNU time measures it, because the
/// value for a direct child would include the memory of this process.
pub fn report_peak_memory(directory: &Path, args: &str) {
    let mut gnu_time = build_command("time", directory, "--quiet --format %M");
    let output =
        gnu_time.arg(TOOLFIT).args(args.split(' ')).stderr(Stdio::piped()).output().unwrap();
    let kib: f64 = String::from_utf8_lossy_owned(output.stderr).trim().parse().unwrap();
    println!("  {:58} {:9.2} MiB", "  peak memory", kib / 1024.0);
}
