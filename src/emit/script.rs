//! The text that the POSIX shell script and the batch file have in common.

use std::collections::BTreeSet;
use std::fmt::Display;

use itertools::Itertools;

use crate::base::CHECKSUM_PREFIX;
use crate::plan::{Plan, StepToggle};
use crate::settings::OptionalStep;

// `toolfit build` tracks a running script by the output lines that start with these prefixes.
pub const STEP_PREFIX: &str = "== ";
pub const FAILED_PREFIX: &str = "FAILED: ";
pub const WARNING_PREFIX: &str = "WARNING: ";
pub const DONE_PREFIX: &str = "Done. ";

/// Separates the comment marker from a line of the embedded preset.
pub const PRESET_LINE_PREFIX: &str = " : ";

// These messages are written unescaped, so they must not contain shell or cmd.exe metacharacters.
pub const IGNORED_VARIABLE_MESSAGE: &str =
    "is set in the environment, but this script ignores it. Pass it to toolfit with --set.";
pub const MISSING_FILE_MESSAGE: &str =
    "no longer exists. Run toolfit again to regenerate this script.";
pub const UNMANAGED_CACHE_MESSAGE: &str =
    "The build directory contains a CMake cache that toolfit did not generate.";

pub const OPTIONAL_STEPS_COMMENT: &str =
    "Optional steps. The environment overrides these defaults.";
pub const IGNORED_VARIABLES_COMMENT: &str =
    "The other project options were validated at generation time and cannot be overridden.";
pub const REQUIRED_FILES_COMMENT: &str =
    "Fail early if a selected tool or library was uninstalled.";
pub const CLEARED_VARIABLES_COMMENT: &str =
    "Unset inherited variables that would override the selected toolchain.";

const NAME_LIST_WIDTH: usize = 76;
const SUMMARY_VALUE_WIDTH: usize = 66;

/// Returns the header of a build script, with `comment_marker` at the start of each line.
/// `toolfit import` recognizes a script by its checksum line and the words "written by toolfit".
pub fn render_script_header(plan: &Plan, comment_marker: &str) -> String {
    let Plan { project_name, preset_name, .. } = plan;
    format!(
        "{comment_marker} Builds {project_name} with preset {preset_name}. Written by toolfit; \
         runs without it.\n\
         {comment_marker} To change a setting, run toolfit again. toolfit does not overwrite this \
         file if you edit it.\n\
         {comment_marker} {CHECKSUM_PREFIX}"
    )
}

/// Returns the lines of the summary that a script prints first.
pub fn format_summary_lines(plan: &Plan) -> Vec<String> {
    let mut lines =
        vec![format!("Building {} with preset {}", plan.project_name, plan.preset_name)];
    let install_rows = plan.summary_rows.iter().filter(|row| row.path.is_some());
    let value_width = install_rows.map(|row| row.value.chars().count()).max().unwrap_or(0);
    for row in &plan.summary_rows {
        lines.push(match &row.path {
            Some(path) => {
                format_summary_line(row.label, format!("{:value_width$}  {path}", row.value))
            }
            None => format_summary_line(row.label, &row.value),
        });
    }
    if !plan.project_options.is_empty() {
        let option_lines = wrap_words_to_width(&plan.project_options, SUMMARY_VALUE_WIDTH);
        for (index, line) in option_lines.iter().enumerate() {
            lines.push(format_summary_line(if index == 0 { "Options" } else { "" }, line));
        }
    }
    for rule in &plan.allowed_rules {
        lines
            .push(format_summary_line("Allowed", format!("{rule}: the build is expected to fail")));
    }
    lines
}

/// Returns the summary line that a script prints if `step` is enabled.
pub fn format_enabled_step_line(step: OptionalStep) -> String {
    format_summary_line("Enabled", format!("{}=1", step.get_env_var_name()))
}

fn format_summary_line(label: &str, value: impl Display) -> String {
    format!("  {label:9} {value}")
}

/// Returns the comment block at the end of a script, with `comment_marker` before each line.
pub fn render_embedded_preset(plan: &Plan, comment_marker: &str) -> String {
    let toml = plan.embedded_preset.to_toml();
    let lines = toml
        .lines()
        .filter(|line| !line.is_empty())
        .map(|line| format!("{comment_marker}{PRESET_LINE_PREFIX}{line}"))
        .join("\n");
    format!("{comment_marker} The selection as a preset, for toolfit import:\n{lines}")
}

/// Returns the distinct toggles of the optional steps of `plan`.
pub fn collect_optional_steps(plan: &Plan) -> BTreeSet<StepToggle> {
    plan.steps.iter().filter_map(|step| step.optional_step).collect()
}

/// Joins `words` with spaces, and wraps the result between words.
pub fn wrap_words(words: &[impl Display]) -> Vec<String> {
    wrap_words_to_width(words, NAME_LIST_WIDTH)
}

fn wrap_words_to_width(words: &[impl Display], width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&words.iter().join(" "), options).into_iter().map(Into::into).collect()
}

/// Returns `text` with `escape` inserted before each of `special_characters`.
pub fn escape_characters(text: &str, special_characters: &str, escape: char) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if special_characters.contains(character) {
            escaped.push(escape);
        }
        escaped.push(character);
    }
    escaped
}
