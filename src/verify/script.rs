//! The shell script that compiles and runs one probe.

use itertools::Itertools;

use super::commands::ProbeCommands;
use crate::base::quote_posix;
use crate::emit::{
    UnrepresentableValue, assemble_batch_file, render_cmd_arguments, render_cmd_environment,
    render_sh_environment, split_lines,
};
use crate::plan::BuildEnvironment;

/// The script prints this after compiling and before running the probe.
pub const COMPILED_MARKER: &str = "toolfit-compiled";

const BATCH_PROLOGUE: &str = r#"@echo off
setlocal EnableExtensions DisableDelayedExpansion
set "ERRORLEVEL="
set "TF_SOURCE=%CD%"
set "TF_CODE=1""#;

pub fn render_sh_script(environment: &BuildEnvironment, commands: &ProbeCommands) -> String {
    let render_command = |args: &[String]| args.iter().map(|arg| quote_posix(arg)).join(" ");
    // Without POCL_CACHE_DIR, PoCL would store the compiled kernel in the user's cache directory.
    format!(
        "{}\nexport POCL_CACHE_DIR=\"$PWD\"\n{} && echo {COMPILED_MARKER} && {}\n",
        render_sh_environment(environment).join("\n"),
        render_command(&commands.compile_command),
        render_command(&commands.run_command)
    )
}

pub fn render_cmd_script(
    environment: &BuildEnvironment,
    commands: &ProbeCommands,
) -> Result<String, UnrepresentableValue> {
    let compile_command = render_cmd_command(&commands.compile_command)?;
    let run_command = render_cmd_command(&commands.run_command)?;
    let steps = format!(
        r#"cd /d "%TF_SOURCE%"
{compile_command}
if %errorlevel% neq 0 goto failed
echo {COMPILED_MARKER}
{run_command}
set "TF_CODE=%errorlevel%"
:failed"#
    );
    let body = [render_cmd_environment(environment)?, split_lines(&steps)].concat();
    assemble_batch_file(&split_lines(BATCH_PROLOGUE), &body, &split_lines("exit /b %TF_CODE%"))
}

fn render_cmd_command(args: &[String]) -> Result<String, UnrepresentableValue> {
    render_cmd_arguments(&args.iter().map(Into::into).collect_vec())
}
