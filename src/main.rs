use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(toolfit::cli::run_cli())
}
