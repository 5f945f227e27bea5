//! The command line. Each command calls `ops`, and prints the report as text or as JSON.

mod args;
mod build;
mod check;
mod describe;
mod detect;
mod diagnose;
mod driver_query;
mod exit_code;
mod generate;
mod import;
mod logging;
mod matrix;
mod preset;
mod print;
mod progress;
mod verify;
mod wizard;

use clap::Parser;

use self::args::{Cli, CliCommand};
use crate::host::RealHost;

/// Runs the command in the process's arguments, and returns its exit code.
pub fn run_cli() -> u8 {
    let cli = Cli::parse();
    logging::init_logging(&RealHost);
    let result = match &cli.command {
        None => wizard::run_wizard(cli.session.to_session_options(), &cli.display),
        Some(CliCommand::Detect(args)) => detect::run_detect_command(args),
        Some(CliCommand::Check(args)) => check::run_check_command(args),
        Some(CliCommand::Generate(args)) => {
            generate::run_generate_command(args, &args.session.to_session_options())
        }
        Some(CliCommand::Verify(args)) => verify::run_verify_command(args),
        Some(CliCommand::Build(args)) => build::run_build_command(args),
        Some(CliCommand::Explain(args)) => describe::run_explain_command(args),
        Some(CliCommand::Preset(command)) => preset::run_preset_command(command),
        Some(CliCommand::Diagnose(args)) => diagnose::run_diagnose_command(args),
        Some(CliCommand::Import(args)) => import::run_import_command(args),
        Some(CliCommand::Grid(args)) => matrix::run_grid_command(args),
        Some(CliCommand::Learn(args)) => wizard::run_learn_command(args),
        Some(CliCommand::Completions { shell }) => describe::run_completions_command(*shell),
        Some(CliCommand::Manual { output_directory }) => {
            describe::run_manual_command(output_directory)
        }
        Some(CliCommand::Schema(args)) => describe::run_schema_command(args),
        Some(CliCommand::QueryDriver(query)) => Ok(driver_query::run_driver_query_command(query)),
    };
    result.unwrap_or_else(|error| {
        print::print_error(&error);
        exit_code::USAGE_EXIT_CODE
    })
}
