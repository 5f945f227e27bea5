//! `toolfit verify`.

use super::args::VerifyArgs;
use super::exit_code::get_exit_code;
use super::print::{print_lines_to_stderr, print_report};
use crate::ops::{CommandError, DetectedSession, open_session, verify_selection};
use crate::render::{
    StyledLine, TextStyle, render_check_report, render_overview, render_probe_result,
};
use crate::verify::ProbeResult;

pub fn run_verify_command(args: &VerifyArgs) -> Result<u8, CommandError> {
    let detected = DetectedSession::from_session(open_session(&args.session.to_session_options())?);
    let evaluation = detected.create_evaluation();
    if detected.session.machine_source.is_detection() {
        let message = "Building and running a test program for each component...";
        print_lines_to_stderr(&[StyledLine::new(0, TextStyle::Dim, message)]);
    }
    let report = verify_selection(&evaluation, &print_probe_progress)?;
    print_report(&args.format, &report, || {
        let mut lines = render_overview(&evaluation);
        lines.extend([StyledLine::default(), StyledLine::new(0, TextStyle::Heading, "Probes")]);
        lines.extend(report.probes.iter().flat_map(render_probe_result));
        lines.extend(render_check_report(&report.check_report));
        lines
    });
    Ok(get_exit_code(report.check_report.verdict))
}

fn print_probe_progress(result: &ProbeResult) {
    let name = result.component.get_display_name();
    let message = format!("{name}: {} after {:.1} s", result.status, result.elapsed_seconds);
    print_lines_to_stderr(&[StyledLine::new(2, TextStyle::Dim, message)]);
}
