//! Renders the files that CMake reads: the cache file, the project hook with its patches, and the
//! check script. They use only syntax that every CMake version supports.

use itertools::Itertools;

use super::script::{CLEARED_VARIABLES_COMMENT, WARNING_PREFIX, escape_characters, wrap_words};
use crate::base::{Asset, CHECKSUM_PREFIX, get_asset_text, insert_checksum};
use crate::layout::{CACHE_FILE, CHECK_FILE, PATCHES_SUBDIR, get_preset_file_path};
use crate::plan::{CacheFileRole, CheckScript, Expectation, Plan, RelocatableString};
use crate::rule_id::RuleId;
use crate::target::CheckLocation;

const SET_SOURCE_DIR_COMMAND: &str =
    r#"get_filename_component(toolfit_source "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)"#;

/// A log signature in `assets/causes/` diagnoses this text as an error, so `CHECK_WARNING_MESSAGE`
/// must not contain it.
const CHECK_FAILED_MESSAGE: &str = "The CMake configuration differs from the selected toolchain";
const CHECK_WARNING_MESSAGE: &str = "Continuing despite differences from the selected toolchain";

fn quote_cmake_argument(value: &RelocatableString) -> String {
    // Under old policies, CMake also expands `@NAME@` in quoted arguments.
    let escape_text = |text: &str| escape_characters(text, "\\\"$@", '\\');
    let escaped = value
        .render_segments(escape_text, |path| format!("${{toolfit_source}}/{}", escape_text(path)));
    format!("\"{escaped}\"")
}

pub fn render_cache_file(plan: &Plan, role: CacheFileRole) -> String {
    let preset_name = &plan.preset_name;
    let (usage, epilogue) = match role {
        CacheFileRole::InitialCache => (format_initial_cache_usage(plan), String::new()),
        CacheFileRole::ToolchainFile => (
            "The build script passes this file to CMake as its toolchain file.".to_owned(),
            render_deferred_check(plan),
        ),
    };
    let cleared_variables = wrap_words(&plan.environment.cleared_variables).join("\n    ");
    let mut text = format!(
        r#"# The cache variables of preset {preset_name}. Written by toolfit.
# {usage}
# {CHECKSUM_PREFIX}

{SET_SOURCE_DIR_COMMAND}

# {CLEARED_VARIABLES_COMMENT}
foreach(name
    {cleared_variables})
  unset(ENV{{${{name}}}})
endforeach()
"#
    );
    for (name, value) in &plan.environment.variables {
        text += &format!("set(ENV{{{name}}} {})\n", quote_cmake_argument(value));
    }
    for variable in &plan.cache_variables {
        if let Some(comment) = &variable.comment {
            text += &format!("\n# {}\n", comment.replace(char::is_control, " "));
        }
        let value = quote_cmake_argument(&variable.value);
        text += &format!("set({} {value} CACHE STRING \"\" FORCE)\n", variable.name);
    }
    insert_checksum(&(text + &epilogue))
}

fn format_initial_cache_usage(plan: &Plan) -> String {
    let generator_args = plan
        .generator
        .to_args()
        .into_iter()
        .map(|arg| if arg.contains(' ') { format!("\"{arg}\"") } else { arg })
        .join(" ");
    let path = get_preset_file_path(&plan.preset_name, CACHE_FILE);
    format!(
        "Usage, in an empty build directory:\n\
         #   cmake {generator_args} -C <source-dir>/{path} <source-dir>"
    )
}

/// Returns code that runs the check script at the end of the top-level project's configure step.
fn render_deferred_check(plan: &Plan) -> String {
    let path = get_preset_file_path(&plan.preset_name, CHECK_FILE);
    format!(
        r#"
# Compilation starts directly after configuring and can take hours, so run the check in between.
get_filename_component(toolfit_real "${{toolfit_source}}" REALPATH)
get_filename_component(toolfit_configured "${{CMAKE_SOURCE_DIR}}" REALPATH)
if(toolfit_configured STREQUAL toolfit_real AND NOT CMAKE_VERSION VERSION_LESS 3.19)
  cmake_language(DEFER CALL include "${{toolfit_real}}/{path}")
endif()
"#
    )
}

/// Renders the file that applies `plan.patches`. A header is force-included in every C++ source
/// file, and a `.cmake` file is included. Any other file is used by another patch.
pub fn render_hook_file(plan: &Plan) -> String {
    let mut text = format!(
        "# Written by toolfit. CMake includes this file directly after the project() command.\n\
         # {CHECKSUM_PREFIX}\n\n"
    );
    let force_include = if plan.environment.vcvars.is_some() { "/FI" } else { "-include " };
    for patch in &plan.patches {
        let path = format!("${{CMAKE_CURRENT_LIST_DIR}}/{PATCHES_SUBDIR}/{}", patch.file_name);
        if path.ends_with(".h") {
            text += &format!(
                "set(CMAKE_CXX_FLAGS \"${{CMAKE_CXX_FLAGS}} {force_include}\\\"{path}\\\"\")\n"
            );
        } else if path.ends_with(".cmake") {
            text += &format!("include(\"{path}\")\n");
        }
    }
    insert_checksum(&text)
}

pub fn render_patch_file(patch: &Asset) -> String {
    let comment_marker = if patch.file_name.ends_with(".cmake") { "#" } else { "//" };
    insert_checksum(&format!("{comment_marker} {CHECKSUM_PREFIX}\n{}", patch.text))
}

pub fn render_check_script(script: &CheckScript) -> String {
    let functions = get_asset_text("scripts/check.cmake");
    let calls = script.expectations.iter().map(render_expectation).join("\n");
    let message_args = if script.is_warning_only {
        format!(r#""{WARNING_PREFIX}{CHECK_WARNING_MESSAGE}:${{failures}}""#)
    } else {
        format!(
            r#"FATAL_ERROR "{CHECK_FAILED_MESSAGE}:${{failures}}\n"
    "To build anyway, run toolfit with --allow {}""#,
            RuleId::SelectionNotApplied
        )
    };
    insert_checksum(&format!(
        r#"# Written by toolfit. Run this script in a configured build directory. It fails if the
# project does not use the selected toolchain.
# {CHECKSUM_PREFIX}

{functions}
{SET_SOURCE_DIR_COMMAND}

{calls}

if(NOT failures STREQUAL "")
  message({message_args})
endif()
"#
    ))
}

/// Renders a call to one of the functions in `assets/scripts/check.cmake`.
fn render_expectation(expectation: &Expectation) -> String {
    match expectation {
        Expectation::CompilerVersion { language, version } => {
            render_function_call("expect_compiler_version", &[(*language).into(), version.into()])
        }
        Expectation::CudaUsed { is_required: true } => {
            render_function_call("expect_cuda_used", &[])
        }
        Expectation::CudaUsed { is_required: false } => {
            render_function_call("warn_if_cuda_unused", &[])
        }
        Expectation::BooleanEntry { name, expected } => {
            let expected = if *expected { "ON" } else { "OFF" };
            render_function_call("expect_boolean_entry", &[name.into(), expected.into()])
        }
        Expectation::PathEntry { name, expected } => {
            render_function_call("expect_path_entry", &[name.into(), expected.clone()])
        }
        Expectation::ContainsAny { subject, location, expected_values } => {
            let (function, name) = match location {
                CheckLocation::File(path) => ("expect_file_contains", path.as_str()),
                CheckLocation::CacheEntry(name) => ("expect_entry_contains", name.as_str()),
            };
            let mut args = vec![subject.into(), name.into()];
            args.extend_from_slice(expected_values);
            render_function_call(function, &args)
        }
    }
}

fn render_function_call(function: &str, args: &[RelocatableString]) -> String {
    format!("{function}({})", args.iter().map(quote_cmake_argument).join(" "))
}
