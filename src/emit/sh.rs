//! Renders the POSIX shell scripts `build_unix.sh` and `env.sh`.

use itertools::Itertools;

use super::script::{
    CLEARED_VARIABLES_COMMENT, DONE_PREFIX, FAILED_PREFIX, IGNORED_VARIABLE_MESSAGE,
    IGNORED_VARIABLES_COMMENT, MISSING_FILE_MESSAGE, OPTIONAL_STEPS_COMMENT,
    REQUIRED_FILES_COMMENT, STEP_PREFIX, UNMANAGED_CACHE_MESSAGE, WARNING_PREFIX,
    collect_optional_steps, format_enabled_step_line, format_summary_lines, render_embedded_preset,
    render_script_header, wrap_words,
};
use crate::base::{CHECKSUM_PREFIX, insert_checksum, quote_posix};
use crate::layout::{SH_ENVIRONMENT_FILE, get_preset_file_path};
use crate::plan::{
    BuildEnvironment, BuildStep, CacheInvalidation, Plan, RelocatableString, STAMP_VARIABLE,
};

/// A longer command is written with one argument on each line.
const MAX_COMMAND_LENGTH: usize = 120;
const LINE_CONTINUATION: &str = " \\\n    ";

/// Defines `print_export NAME DIRECTORY`, which prints a command that prepends `DIRECTORY` to the
/// search path `NAME`.
const PRINT_EXPORT_FUNCTION: &str = r#"# shellcheck disable=SC2016
print_export() {
    directory=$(printf '%s' "$2" | sed 's/[$`"\]/\\&/g')
    printf '  export %s="%s${%s:+:$%s}"\n' "$1" "$directory" "$1" "$1"
}"#;

/// Renders `build_unix.sh`. Appending `source_dir_suffix` to the directory of the script gives the
/// source directory.
pub fn render_sh_script(plan: &Plan, source_dir_suffix: &str) -> String {
    let header = render_script_header(plan, "#");
    let summary =
        format_summary_lines(plan).iter().map(|line| quote_posix(line)).join(LINE_CONTINUATION);
    let settings = render_settings(plan);
    let file_checks: String = plan
        .required_files
        .iter()
        .map(|file| format!("require_file {}\n", quote_posix(file.as_str())))
        .collect();
    let environment = render_sh_environment(&plan.environment).join("\n");
    let programs = render_program_variables(plan);
    let build_dir = render_sh_argument(&plan.build_dir);
    let cache_invalidation = render_cache_invalidation(plan);
    let steps: String = plan.steps.iter().map(render_step).collect();
    let usage = render_usage(plan);
    let embedded_preset = render_embedded_preset(plan, "#");

    insert_checksum(&format!(
        r#"#!/bin/sh
{header}
set -u

fail() {{ printf '{FAILED_PREFIX}%s\n' "$1" >&2; exit 1; }}
require_file() {{ [ -e "$1" ] || fail "$1 {MISSING_FILE_MESSAGE}"; }}
step() {{ name=$1; shift; printf '\n{STEP_PREFIX}%s\n' "$name"; "$@" || fail "$name"; }}

printf '%s\n' \
    {summary}
{settings}
# {REQUIRED_FILES_COMMENT}
{file_checks}
source_dir=$(CDPATH='' cd -- "$(dirname -- "$0"){source_dir_suffix}" && pwd) || fail 'Locate the source directory'

# {CLEARED_VARIABLES_COMMENT}
{environment}

{programs}build_dir={build_dir}
mkdir -p "$build_dir" || fail 'Create the build directory'
cd "$build_dir" || fail 'Enter the build directory'

{cache_invalidation}
{steps}
printf '\n{DONE_PREFIX}The results are in %s\n' "$build_dir"
{usage}

{embedded_preset}
"#
    ))
}

/// Renders `env.sh`.
pub fn render_sh_environment_file(plan: &Plan) -> String {
    let path = get_preset_file_path(&plan.preset_name, SH_ENVIRONMENT_FILE);
    let mut lines = vec![
        "# shellcheck shell=sh".to_owned(),
        format!("# The environment of preset {}. Load it with: . {path}", plan.preset_name),
        format!("# {CHECKSUM_PREFIX}"),
    ];
    if plan.environment.variables.values().any(RelocatableString::has_source_relative_path) {
        // POSIX sh does not expose the path of a sourced file, so fall back to the relative path.
        let directory = format!(r#"$(dirname -- "${{BASH_SOURCE:-{path}}}")"#);
        lines.push("# shellcheck disable=SC3028".into());
        lines.push(format!(r#"source_dir=$(CDPATH='' cd -- "{directory}/../.." && pwd)"#));
    }
    lines.extend(render_sh_environment(&plan.environment));
    insert_checksum(&(lines.join("\n") + "\n"))
}

/// Returns the commands that apply `environment`.
pub fn render_sh_environment(environment: &BuildEnvironment) -> Vec<String> {
    let mut lines = Vec::new();
    for names in wrap_words(&environment.cleared_variables) {
        lines.push(format!("unset {names}"));
    }
    for (name, value) in &environment.variables {
        lines.push(format!("export {name}={}", render_sh_argument(value)));
    }
    let directories = environment.path_entries.iter();
    let path_prefix: String = directories.map(|path| quote_posix(path.as_str()) + ":").collect();
    lines.push(format!(r#"export PATH={path_prefix}"${{PATH:+$PATH:}}/usr/bin:/bin""#));
    lines
}

fn render_sh_argument(value: &RelocatableString) -> String {
    value.render_segments(quote_posix, |path| {
        let quoted = quote_posix(path);
        if path.is_empty() {
            r#""$source_dir""#.to_owned()
        } else if quoted == path {
            format!(r#""$source_dir/{path}""#)
        } else {
            format!(r#""$source_dir"/{quoted}"#)
        }
    })
}

/// Returns the defaults of the optional steps, and the warnings about ignored variables.
fn render_settings(plan: &Plan) -> String {
    let mut text = String::new();
    let optional_steps = collect_optional_steps(plan);
    if !optional_steps.is_empty() {
        text += &format!("\n# {OPTIONAL_STEPS_COMMENT}\n");
    }
    for toggle in optional_steps {
        let name = toggle.setting.get_env_var_name();
        text += &format!("{name}=${{{name}:-{}}}\n", u8::from(toggle.is_enabled_by_default));
        text += &format!(
            "[ \"${name}\" != 1 ] || echo '{}'\n",
            format_enabled_step_line(toggle.setting)
        );
    }
    if !plan.ignored_variables.is_empty() {
        let names = wrap_words(&plan.ignored_variables).join(LINE_CONTINUATION);
        text += &format!(
            r#"
# {IGNORED_VARIABLES_COMMENT}
for name in {names}; do
    ! printenv "$name" >/dev/null || echo "{WARNING_PREFIX}$name {IGNORED_VARIABLE_MESSAGE}" >&2
done
"#
        );
    }
    text
}

fn render_program_variables(plan: &Plan) -> String {
    let mut text = String::new();
    for (program, path) in &plan.programs {
        // shellcheck reports an unquoted `make=make` as a missing command substitution.
        let value = if path == "make" { "'make'".to_owned() } else { quote_posix(path) };
        text += &format!("{program}={value}\n");
    }
    text
}

fn render_cache_invalidation(plan: &Plan) -> String {
    let CacheInvalidation { stamp_file, writes_stamp_file, cache_file, stale_directory, comment } =
        plan.cache_invalidation;
    let stamp = &plan.stamp;
    let mut commands = Vec::new();
    if plan.is_custom_build_dir
        && let Some(cache_file) = cache_file
    {
        commands
            .push(format!("[ ! -f {cache_file} ] || grep -qs {STAMP_VARIABLE} {stamp_file} ||"));
        commands.push(format!("    fail '{UNMANAGED_CACHE_MESSAGE}'"));
    }
    let stale_paths = cache_file.into_iter().chain([stale_directory]).join(" ");
    commands.push(format!("rm -rf {stale_paths} || fail 'Clear the previous build'"));
    // CMake recreates its directory, but make expects the object directory to exist.
    if cache_file.is_none() {
        commands.push(format!("mkdir {stale_directory}"));
    }
    if writes_stamp_file {
        commands.push(format!("rm -f {stamp_file} && echo {STAMP_VARIABLE}={stamp} >{stamp_file}"));
    }
    let commands = commands.join("\n    ");
    format!("# {comment}\nif ! grep -qs {stamp} {stamp_file}; then\n    {commands}\nfi")
}

fn render_step(step: &BuildStep) -> String {
    let mut parts = vec![format!(r#"step {} "${}""#, quote_posix(&step.name), step.program)];
    parts.extend(step.args.iter().map(render_sh_argument));
    let mut command = parts.join(" ");
    if command.len() > MAX_COMMAND_LENGTH {
        command = parts.join(LINE_CONTINUATION);
    }
    if let Some(directory) = &step.working_directory {
        command = format!("(cd {} && {command}) || exit 1", render_sh_argument(directory));
    }
    if let Some(toggle) = step.optional_step {
        command = format!(
            "if [ \"${}\" = 1 ]; then\n    {command}\nfi",
            toggle.setting.get_env_var_name()
        );
    }
    format!("\n# {}. {}\n{command}\n", step.name, step.comment)
}

fn render_usage(plan: &Plan) -> String {
    let usage = &plan.usage;
    let mut lines = Vec::new();
    if !usage.path_entries.is_empty() || usage.python_path.is_some() {
        lines.push(format!("echo 'To run the built programs:'\n{PRINT_EXPORT_FUNCTION}"));
    } else if !usage.example_commands.is_empty() {
        lines.push("echo 'To test the build, run from another directory:'".into());
    } else {
        lines.push("echo 'RPATH is set; LD_LIBRARY_PATH is not needed.'".into());
    }
    for directory in &usage.path_entries {
        lines.push(format!("print_export PATH {}", render_sh_argument(directory)));
    }
    if let Some(directory) = &usage.python_path {
        lines.push(format!("print_export PYTHONPATH {}", render_sh_argument(directory)));
    }
    for args in &usage.example_commands {
        let command = args.iter().map(|arg| quote_posix(&arg.to_plain_string())).join(" ");
        lines.push(format!("printf '  %s\\n' {}", quote_posix(&command)));
    }
    lines.join("\n")
}
