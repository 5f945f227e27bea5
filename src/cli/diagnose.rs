//! `toolfit diagnose`.

use super::args::DiagnoseArgs;
use super::exit_code::get_exit_code;
use super::print::print_report;
use crate::ops::{CommandError, diagnose_input};
use crate::render::render_diagnosis;

pub fn run_diagnose_command(args: &DiagnoseArgs) -> Result<u8, CommandError> {
    let options = args.project.to_session_options();
    let has_machine =
        args.here || options.machine_file.is_some() || !options.search_paths.is_empty();
    let diagnosis = diagnose_input(&args.file, has_machine.then_some(&options))?;
    print_report(&args.format, &diagnosis, || render_diagnosis(&diagnosis, has_machine));
    Ok(get_exit_code(diagnosis.verdict))
}
