//! `toolfit generate`.

use super::args::GenerateArgs;
use super::exit_code::get_exit_code;
use super::print::{print_lines_to_stderr, print_raw_text, print_report};
use crate::model::Verdict;
use crate::ops::{
    CommandError, DetectedSession, GenerateMode, GenerateOutcome, generate_files, open_session,
};
use crate::render::{render_generate_outcome, render_overview_and_report};
use crate::session::SessionOptions;

pub fn run_generate_command(
    args: &GenerateArgs,
    options: &SessionOptions,
) -> Result<u8, CommandError> {
    let mode = if args.print {
        GenerateMode::PrintScript
    } else if args.dry_run {
        GenerateMode::DryRun
    } else {
        GenerateMode::Write { should_overwrite: args.force }
    };
    let detected = DetectedSession::from_session(open_session(options)?);
    let evaluation = detected.create_evaluation();
    let report = generate_files(&evaluation, mode)?;
    let verdict = report.check_report.verdict;
    let render_lines = || {
        let mut lines = render_overview_and_report(&evaluation, report.check_report);
        lines.extend(render_generate_outcome(&detected.session, &report.outcome));
        lines
    };
    if let GenerateOutcome::Script(script) = &report.outcome {
        print_raw_text(script);
    }
    if !args.print {
        print_report(&args.format, &report, render_lines);
    } else if verdict != Verdict::Pass {
        print_lines_to_stderr(&render_lines());
    }
    Ok(get_exit_code(verdict))
}
