//! `toolfit build`.

use std::sync::Arc;

use super::args::BuildArgs;
use super::exit_code::get_exit_code;
use super::print::{print_json, print_lines, print_lines_to_stderr};
use super::progress::ProgressDisplay;
use crate::host::{INTERRUPTED_EXIT_CODE, register_interrupt_flag};
use crate::ops::{BuildEvent, CommandError, DetectedSession, build_project, open_session};
use crate::render::{
    StyledLine, TextStyle, render_build_result, render_overview_and_report, render_write_result,
};
use crate::runner::{BuildStatus, ScriptEvent};

pub fn run_build_command(args: &BuildArgs) -> Result<u8, CommandError> {
    let detected = DetectedSession::from_session(open_session(&args.session.to_session_options())?);
    let evaluation = detected.create_evaluation();
    let print_text = if args.format.json { print_lines_to_stderr } else { print_lines };
    let cancel_flag = Arc::default();
    let mut display = ProgressDisplay::new(!args.verbose);
    let report = build_project(&evaluation, args.force, &cancel_flag, &mut |event| match event {
        BuildEvent::Checked(report) => print_text(&render_overview_and_report(&evaluation, report)),
        BuildEvent::Written(report) => {
            print_text(&render_write_result(&detected.session, report));
            register_interrupt_flag(&cancel_flag);
        }
        BuildEvent::Script(ScriptEvent::Line(line)) if args.verbose => {
            print_text(&[StyledLine::from_plain_text(0, line).without_wrapping()]);
        }
        BuildEvent::Script(ScriptEvent::Warning(line)) if !args.verbose => {
            display.print_line(StyledLine::new(0, TextStyle::Warning, line));
        }
        BuildEvent::Script(ScriptEvent::Progress(progress)) => display.update_progress(progress),
        BuildEvent::Script(_) => {}
    })?;
    match &report.build_result {
        Some(result) => {
            display.clear_line();
            print_text(&render_build_result(result));
        }
        None => print_text(&[StyledLine::from_plain_text(
            0,
            "No files were written, and the build did not start.",
        )]),
    }
    if args.format.json {
        print_json(&report);
    }
    Ok(match report.build_result.map(|result| result.status) {
        Some(BuildStatus::Interrupted) => INTERRUPTED_EXIT_CODE,
        _ => get_exit_code(report.check_report.verdict),
    })
}
