//! Plans a build of a Python package whose build backend runs CMake.

use super::output::{CacheFileRole, PlannerOutput};
use crate::base::HostPath;
use crate::layout::CACHE_FILE;
use crate::machine::PythonBuildBackend;
use crate::model::Problem;
use crate::plan::cache_invalidation::CacheInvalidation;
use crate::plan::checks::build_check_script;
use crate::plan::context::PlanContext;
use crate::plan::debug_info::build_debug_info_variables;
use crate::plan::environment::BuildEnvironment;
use crate::plan::steps::{BuildStep, StepProgram, add_extra_steps, plan_check_step};
use crate::plan::variables::{convert_bool_to_digit, merge_variables};
use crate::target::Identifier;

pub fn plan_build(context: &PlanContext) -> PlannerOutput {
    let variables = merge_variables(context, build_debug_info_variables(context, None));
    let steps =
        add_extra_steps(context, [plan_install_step(context.problem), plan_check_step(context)]);
    PlannerOutput {
        // The options are environment variables, which the script sets or passes through.
        ignored_variables: Vec::new(),
        cache_invalidation: CacheInvalidation::INDIRECT_CMAKE,
        cache_file_role: Some(CacheFileRole::ToolchainFile),
        check_script: Some(build_check_script(context, &variables)),
        ..PlannerOutput::new(context, variables, build_environment(context), steps)
    }
}

fn build_environment(context: &PlanContext) -> BuildEnvironment {
    let mut environment = BuildEnvironment::for_target(context, context.format_cuda_flags());
    for name in list_exported_variables(context.problem) {
        if let Some(value) = context.problem.get_variable_value(name) {
            environment.set_variable(name, convert_bool_to_digit(value));
        }
    }
    // A toolchain file is the only way to pass cache variables to a CMake that the backend runs.
    environment.set_variable("CMAKE_TOOLCHAIN_FILE", context.get_generated_file_path(CACHE_FILE));
    for directory in context.installs.tool_paths.iter().filter_map(HostPath::get_parent) {
        if !environment.path_entries.contains(&directory) {
            environment.path_entries.push(directory);
        }
    }
    environment
}

/// Returns the names of the variables that `setup.py` reads from the environment: the target's
/// options, and the `define.NAME` settings that match its `export_prefixes`.
fn list_exported_variables<'a>(problem: &'a Problem) -> impl Iterator<Item = &'a str> {
    let prefixes = &problem.target.pip_package.export_prefixes;
    let defines = problem.settings.defines.keys().map(String::as_str).filter(|name| {
        prefixes.iter().any(|prefix| name.starts_with(prefix)) && name.parse::<Identifier>().is_ok()
    });
    problem.target.list_variable_options().map(|(_, name)| name).chain(defines)
}

fn plan_install_step(problem: &Problem) -> BuildStep {
    let backend = problem.get_project().and_then(|project| project.python_build);
    let args = if backend == Some(PythonBuildBackend::SetupPy) {
        vec!["setup.py", "install"]
    } else {
        let mut args = vec!["-m", "pip", "install", "--no-build-isolation", "-v"];
        if problem.target.pip_package.is_editable {
            args.push("-e");
        }
        args.push(".");
        args
    };
    BuildStep::new("Build", StepProgram::Python)
        .with_args(args)
        .with_working_directory("")
        .with_comment("Configures, compiles and installs with the environment variables above.")
}
