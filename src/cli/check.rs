//! `toolfit check`.

use super::args::CheckArgs;
use super::exit_code::{USAGE_EXIT_CODE, get_exit_code};
use super::print::print_report;
use crate::ops::{
    CommandError, DetectedSession, check_machine_directory, check_selection,
    find_machine_directory, open_session,
};
use crate::render::{
    render_candidates, render_check_report, render_machine_directory, render_overview,
};

pub fn run_check_command(args: &CheckArgs) -> Result<u8, CommandError> {
    let options = args.session.to_session_options();
    if let Some(directory) = find_machine_directory(&options) {
        let report = check_machine_directory(directory, &options)?;
        print_report(&args.format, &report, || render_machine_directory(&report));
        let has_invalid_file = report.machines.iter().any(|machine| machine.verdict.is_none());
        return Ok(if has_invalid_file { USAGE_EXIT_CODE } else { get_exit_code(report.verdict) });
    }
    let detected = DetectedSession::from_session(open_session(&options)?);
    let evaluation = detected.create_evaluation();
    let report = check_selection(&evaluation, args.verbose);
    print_report(&args.format, &report, || {
        let mut lines = render_overview(&evaluation);
        lines.extend(report.candidates.iter().flat_map(render_candidates));
        lines.extend(render_check_report(report.check_report));
        lines
    });
    Ok(get_exit_code(report.check_report.verdict))
}
