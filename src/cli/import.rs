//! `toolfit import`.

use super::args::ImportArgs;
use super::exit_code::get_exit_code;
use super::print::{print_json, print_lines, print_lines_to_stderr};
use crate::ops::{CommandError, ImportRequest, import_file};
use crate::preset::PresetScope;
use crate::render::{
    StyledLine, TextStyle, render_imported_settings, render_overview_and_report, render_saved_file,
};

pub fn run_import_command(args: &ImportArgs) -> Result<u8, CommandError> {
    let request = ImportRequest {
        file: &args.file,
        configuration_name: args.pick.as_deref(),
        preset_name: args.save.as_ref(),
        scope: PresetScope::from_team_flag(args.team),
        should_overwrite: args.force,
    };
    let result = import_file(&args.project.to_session_options(), &request)?;
    let evaluation = result.detected.create_evaluation();
    let report = result.build_report(&evaluation);
    let mut lines = render_imported_settings(&result.imported_settings);
    lines.extend(render_overview_and_report(&evaluation, report.check_report));
    if args.format.json {
        print_json(&report);
    } else if let Some(save_report) = &result.save_report {
        lines.extend(render_saved_file(save_report));
        print_lines(&lines);
    } else {
        // Only the preset goes to standard output, so that it can be redirected to a file.
        let heading = "Imported preset (to save it, pass --save NAME):";
        lines.extend([StyledLine::default(), StyledLine::new(0, TextStyle::Heading, heading)]);
        print_lines_to_stderr(&lines);
        let preset_lines: Vec<StyledLine> = result
            .preset_toml
            .lines()
            .map(|line| StyledLine::from_plain_text(0, line).without_wrapping())
            .collect();
        print_lines(&preset_lines);
    }
    Ok(get_exit_code(report.check_report.verdict))
}
