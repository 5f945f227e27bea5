//! `toolfit detect`.

use super::args::DetectArgs;
use super::exit_code::SUCCESS_EXIT_CODE;
use super::print::print_report;
use crate::ops::{CommandError, DetectReport, DetectRequest, detect_machine};
use crate::render::{StyledLine, TextStyle, render_inventory};

pub fn run_detect_command(args: &DetectArgs) -> Result<u8, CommandError> {
    let request = DetectRequest {
        replay_file: args.replay.as_deref(),
        record_file: args.record.as_deref(),
        save_file: args.save.as_deref(),
    };
    let report = detect_machine(&args.session.to_session_options(), &request)?;
    print_report(&args.format, &report, || render_detect_report(&report, args));
    Ok(SUCCESS_EXIT_CODE)
}

fn render_detect_report(report: &DetectReport, args: &DetectArgs) -> Vec<StyledLine> {
    let mut lines = render_inventory(&report.machine, report.home_dir.as_ref());
    if args.verbose {
        for (heading, paths) in
            [("Searched paths", &report.searched_paths), ("Skipped paths", &report.skipped_paths)]
        {
            lines.extend([StyledLine::default(), StyledLine::new(0, TextStyle::Heading, heading)]);
            lines.extend(paths.iter().map(|path| StyledLine::from_plain_text(2, path)));
        }
    }
    if let Some(file) = &args.save {
        lines.push(StyledLine::default());
        lines.push(StyledLine::from_plain_text(
            0,
            format!("Saved the machine file as {}", file.display()),
        ));
    }
    lines
}
