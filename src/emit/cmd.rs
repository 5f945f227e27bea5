//! Renders the batch files `build_win.cmd` and `env.cmd`.
//!
//! The parsing rules of cmd.exe determine their structure:
//!
//! - There are no parenthesized blocks, because a path with `(x86)` would terminate one early.
//! - Delayed expansion is disabled, so `!` is a literal character.
//! - Every expansion of a path or a user-supplied value is quoted.
//! - No value is a direct argument of `call`, which would expand it a second time.

use std::fmt::Display;

use itertools::Itertools;

use super::cmd_syntax::{
    assemble_batch_file, escape_cmd_quoted_text, render_cmd_arguments, render_cmd_path,
    render_cmd_value, render_echo_command, split_lines,
};
use super::script::{
    CLEARED_VARIABLES_COMMENT, DONE_PREFIX, FAILED_PREFIX, IGNORED_VARIABLE_MESSAGE,
    IGNORED_VARIABLES_COMMENT, MISSING_FILE_MESSAGE, OPTIONAL_STEPS_COMMENT,
    REQUIRED_FILES_COMMENT, STEP_PREFIX, UNMANAGED_CACHE_MESSAGE, WARNING_PREFIX,
    collect_optional_steps, format_enabled_step_line, format_summary_lines, render_embedded_preset,
    render_script_header, wrap_words,
};
use super::validate::UnrepresentableValue;
use crate::base::{CHECKSUM_PREFIX, insert_checksum};
use crate::layout::{CMD_ENVIRONMENT_FILE, get_preset_file_path};
use crate::plan::{
    BuildEnvironment, BuildStep, CacheInvalidation, Plan, RelocatableString, STAMP_VARIABLE,
    StepProgram, VcvarsEnvironment,
};

/// `if errorlevel 1` would miss a crash, which has a negative exit code.
const CHECK_EXIT_CODE: &str = "if %errorlevel% neq 0 goto failed";
const ENTER_BUILD_DIR: &str = r#"cd /d "%TF_BUILD%" || goto failed"#;

const SCRIPT_FOOTER: &str = r#"rem Keep the window open after a double-click, unless TOOLFIT_NO_PAUSE is set.
rem Only in that case does the command line end in a space and a double quote.
setlocal EnableDelayedExpansion
set "TF_LINE=!cmdcmdline!"
if "!TF_LINE:~-2,1!%~1"==" " if not defined TOOLFIT_NO_PAUSE pause
exit /b %TF_CODE%"#;

/// Renders `build_win.cmd`. `path_to_source_dir` is relative to the directory of the script.
pub fn render_cmd_script(
    plan: &Plan,
    path_to_source_dir: &str,
) -> Result<String, UnrepresentableValue> {
    let comment = render_script_header(plan, "rem");
    let header = format!(
        r#"@echo off
{comment}
setlocal EnableExtensions DisableDelayedExpansion
set "ERRORLEVEL="
pushd "%~dp0{path_to_source_dir}"
set "TF_SOURCE=%CD%"
"#
    );

    let mut body = vec![String::new()];
    for line in format_summary_lines(plan) {
        body.push(render_echo_command(&line)?);
    }
    body.extend(render_settings(plan));
    body.extend(render_required_file_checks(plan)?);
    body.push(String::new());
    body.extend(render_cmd_environment(&plan.environment)?);
    body.extend(render_build_directory_setup(plan)?);
    body.extend(render_cache_invalidation(plan));
    for step in &plan.steps {
        body.extend(render_step(step)?);
    }
    body.extend([String::new(), format!(r#"echo {DONE_PREFIX}The results are in "%TF_BUILD%""#)]);
    body.extend(render_usage(plan)?);
    body.extend(split_lines(&format!(
        r#"set "TF_CODE=0"
goto end

:missing_file
echo "%TF_FILE%" {MISSING_FILE_MESSAGE} 1>&2
set "TF_STEP=Check required files"
:failed
echo {FAILED_PREFIX}%TF_STEP% 1>&2
set "TF_CODE=1"
:end
popd"#
    )));

    // The preset follows `exit`, so cmd.exe never parses it and it needs no escaping.
    let footer = format!("{SCRIPT_FOOTER}\n\n{}", render_embedded_preset(plan, "rem"));
    Ok(insert_checksum(&assemble_batch_file(&split_lines(&header), &body, &split_lines(&footer))?))
}

/// Renders `env.cmd`.
pub fn render_cmd_environment_file(plan: &Plan) -> Result<String, UnrepresentableValue> {
    let preset_name = &plan.preset_name;
    let header = format!(
        r#"@echo off
rem Sets the environment of preset {preset_name}, for cmake --preset and for the built programs.
rem {CHECKSUM_PREFIX}
set "TF_SOURCE=%~dp0..\.."
set "TF_CODE=1"
"#
    );
    let mut body = render_cmd_environment(&plan.environment)?;
    body.extend([r#"set "TF_CODE=0""#.into(), ":failed".into()]);
    let footer = ["exit /b %TF_CODE%".into()];
    Ok(insert_checksum(&assemble_batch_file(&split_lines(&header), &body, &footer)?))
}

/// Returns the commands that apply `environment`. They jump to `:failed` if `vcvarsall.bat` fails.
pub fn render_cmd_environment(
    environment: &BuildEnvironment,
) -> Result<Vec<String>, UnrepresentableValue> {
    let mut lines = vec![format!("rem {CLEARED_VARIABLES_COMMENT}")];
    lines.extend(render_unset_commands(&environment.cleared_variables));
    if let Some(vcvars) = &environment.vcvars {
        lines.extend(render_unset_commands(vcvars.cleared_variables));
        lines.extend(render_vcvars_call(vcvars)?);
    }
    if !environment.variables.is_empty() || !environment.path_entries.is_empty() {
        lines.extend([String::new(), "rem Give the selected programs and DLLs precedence.".into()]);
    }
    for (name, value) in &environment.variables {
        lines.push(format!(r#"set "{name}={}""#, render_cmd_value(value)?));
    }
    for directory in environment.path_entries.iter().rev() {
        lines.push(format!(r#"set "PATH={};%PATH%""#, escape_cmd_quoted_text(directory.as_str())?));
    }
    Ok(lines)
}

fn render_unset_commands(names: &[impl Display]) -> Vec<String> {
    wrap_words(names).iter().map(|names| format!(r#"for %%V in ({names}) do set "%%V=""#)).collect()
}

fn render_vcvars_call(vcvars: &VcvarsEnvironment) -> Result<Vec<String>, UnrepresentableValue> {
    let path = escape_cmd_quoted_text(vcvars.vcvarsall.as_str())?;
    // The arguments are unquoted and may come from a machine file.
    let is_unsafe =
        |character: char| !character.is_ascii_alphanumeric() && !"_-=.".contains(character);
    let args = vcvars.args.iter().map(|arg| arg.replace(is_unsafe, "")).join(" ");
    Ok(split_lines(&format!(
        r#"
rem vcvarsall.bat can fail with exit code 0, so also check that cl.exe is on PATH.
set "TF_STEP=Set up the MSVC environment (vcvarsall.bat)"
set "TF_VCVARS={path}"
set "VSCMD_START_DIR=%CD%"
call "%%TF_VCVARS%%" {args}
{CHECK_EXIT_CODE}
for %%P in (cl.exe) do if "%%~$PATH:P"=="" goto failed
rem vcvarsall.bat sets Platform, which MSBuild would use as the target platform.
set "Platform=""#
    )))
}

/// Returns the defaults of the optional steps, and the warnings about ignored variables.
fn render_settings(plan: &Plan) -> Vec<String> {
    let mut lines = Vec::new();
    let optional_steps = collect_optional_steps(plan);
    if !optional_steps.is_empty() {
        lines.extend([String::new(), format!("rem {OPTIONAL_STEPS_COMMENT}")]);
    }
    for toggle in optional_steps {
        let name = toggle.setting.get_env_var_name();
        lines.push(format!(
            r#"if not defined {name} set "{name}={}""#,
            u8::from(toggle.is_enabled_by_default)
        ));
        lines.push(format!(
            r#"if "%{name}%"=="1" echo {}"#,
            format_enabled_step_line(toggle.setting)
        ));
    }
    if !plan.ignored_variables.is_empty() {
        lines.extend([String::new(), format!("rem {IGNORED_VARIABLES_COMMENT}")]);
        for names in wrap_words(&plan.ignored_variables) {
            lines.push(format!(
                "for %%V in ({names}) do if defined %%V \
                 echo {WARNING_PREFIX}%%V {IGNORED_VARIABLE_MESSAGE} 1>&2"
            ));
        }
    }
    lines
}

fn render_required_file_checks(plan: &Plan) -> Result<Vec<String>, UnrepresentableValue> {
    let mut lines = vec![String::new(), format!("rem {REQUIRED_FILES_COMMENT}")];
    for file in &plan.required_files {
        lines.push(format!(r#"set "TF_FILE={}""#, escape_cmd_quoted_text(file.as_str())?));
        lines.push(r#"if not exist "%TF_FILE%" goto missing_file"#.into());
    }
    Ok(lines)
}

fn format_program_variable(program: StepProgram) -> String {
    format!("TF_{}", program.as_str().to_ascii_uppercase())
}

/// Returns the commands that define the variables of the steps and enter the build directory.
fn render_build_directory_setup(plan: &Plan) -> Result<Vec<String>, UnrepresentableValue> {
    let mut lines = vec![String::new()];
    for (&program, path) in &plan.programs {
        let name = format_program_variable(program);
        lines.push(format!(r#"set "{name}={}""#, escape_cmd_quoted_text(path)?));
    }
    lines.extend([
        format!(r#"set "TF_BUILD={}""#, render_cmd_path(&plan.build_dir)?),
        r#"set "TF_STEP=Enter the build directory""#.into(),
        r#"if not exist "%TF_BUILD%" mkdir "%TF_BUILD%""#.into(),
        ENTER_BUILD_DIR.into(),
    ]);
    Ok(lines)
}

fn render_cache_invalidation(plan: &Plan) -> Vec<String> {
    let CacheInvalidation { stamp_file, writes_stamp_file, cache_file, stale_directory, comment } =
        plan.cache_invalidation;
    let stamp = &plan.stamp;
    let mut lines = vec![
        String::new(),
        format!("rem {comment}"),
        format!("findstr {stamp} {stamp_file} >nul 2>nul && goto stamp_matches"),
    ];
    if plan.is_custom_build_dir
        && let Some(cache_file) = cache_file
    {
        lines.extend([
            format!(r#"set "TF_STEP={UNMANAGED_CACHE_MESSAGE}""#),
            format!("if not exist {cache_file} goto clear_build"),
            format!("findstr {STAMP_VARIABLE} {stamp_file} >nul 2>nul || goto failed"),
            ":clear_build".into(),
        ]);
    }
    lines.push(r#"set "TF_STEP=Clear the previous build""#.into());
    lines.push(format!("if exist {stale_directory} rmdir /s /q {stale_directory}"));
    if let Some(cache_file) = cache_file {
        lines.push(format!("if exist {cache_file} del {cache_file}"));
        lines.push(format!("if exist {cache_file} goto failed"));
    }
    if writes_stamp_file {
        lines.push(format!("if exist {stamp_file} del {stamp_file}"));
        // The redirection comes first. Otherwise a trailing digit would be parsed as a file handle.
        lines.push(format!(">{stamp_file} echo {STAMP_VARIABLE}={stamp}"));
    }
    lines.push(":stamp_matches".into());
    lines
}

fn render_step(step: &BuildStep) -> Result<Vec<String>, UnrepresentableValue> {
    let name = &step.name;
    let skip_label = format!("after_{}", name.replace(' ', "_"));
    let mut lines = vec![String::new(), format!("rem {name}. {}", step.comment)];
    if let Some(toggle) = step.optional_step {
        lines.push(format!(
            r#"if not "%{}%"=="1" goto {skip_label}"#,
            toggle.setting.get_env_var_name()
        ));
    }
    lines.push(format!(r#"set "TF_STEP={name}""#));
    lines.push(format!("echo {STEP_PREFIX}{name}"));
    if let Some(directory) = &step.working_directory {
        lines.push(format!(r#"cd /d "{}" || goto failed"#, render_cmd_path(directory)?));
    }
    let program_variable = format_program_variable(step.program);
    lines.push(format!(r#""%{program_variable}%" {}"#, render_cmd_arguments(&step.args)?));
    lines.push(CHECK_EXIT_CODE.into());
    if step.working_directory.is_some() {
        lines.push(ENTER_BUILD_DIR.into());
    }
    if step.optional_step.is_some() {
        lines.push(format!(":{skip_label}"));
    }
    Ok(lines)
}

fn render_usage(plan: &Plan) -> Result<Vec<String>, UnrepresentableValue> {
    let environment_file = RelocatableString::from_source_relative(get_preset_file_path(
        &plan.preset_name,
        CMD_ENVIRONMENT_FILE,
    ));
    let mut lines = vec![
        "echo To run the built programs:".to_owned(),
        format!(r#"echo   call "{}""#, render_cmd_path(&environment_file)?),
    ];
    for directory in &plan.usage.path_entries {
        lines.push(format!(r#"echo   set "PATH={};%%PATH%%""#, render_cmd_path(directory)?));
    }
    if let Some(directory) = &plan.usage.python_path {
        let directory = render_cmd_path(directory)?;
        lines.push(format!(r#"echo   set "PYTHONPATH={directory};%%PYTHONPATH%%""#));
    }
    for command in &plan.usage.example_commands {
        lines.push(format!("echo   {}", render_cmd_arguments(command)?));
    }
    Ok(lines)
}
