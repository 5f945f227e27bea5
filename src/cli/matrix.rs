//! `toolfit grid`.

use super::args::GridArgs;
use super::exit_code::SUCCESS_EXIT_CODE;
use super::print::print_report;
use crate::ops::{CommandError, DetectedSession, build_matrices, open_session};
use crate::render::render_compatibility_matrices;

pub fn run_grid_command(args: &GridArgs) -> Result<u8, CommandError> {
    let detected = DetectedSession::from_session(open_session(&args.project.to_session_options())?);
    let report = build_matrices(&detected.machine, &args.axes);
    print_report(&args.format, &report, || render_compatibility_matrices(&report.matrices));
    Ok(SUCCESS_EXIT_CODE)
}
