//! Plans a build that configures, checks and builds with CMake.

use indexmap::IndexMap;
use itertools::Itertools;

use super::output::{CacheFileRole, PlannerOutput};
use crate::base::{HostPath, Os};
use crate::component::{Compiler, CompilerKind};
use crate::layout::{CACHE_FILE, HOOK_FILE, PROPERTY_SHEET_FILE};
use crate::model::Problem;
use crate::plan::cache_invalidation::CacheInvalidation;
use crate::plan::checks::build_check_script;
use crate::plan::context::PlanContext;
use crate::plan::debug_info::{build_debug_info_metadata, build_debug_info_variables};
use crate::plan::environment::BuildEnvironment;
use crate::plan::msbuild_files::PropertySheet;
use crate::plan::relocatable::RelocatableString;
use crate::plan::steps::{
    BuildStep, StepProgram, add_extra_steps, plan_check_step, plan_cmake_build_step,
};
use crate::plan::template_values::{format_cmake_list, resolve_template_variable};
use crate::plan::variables::{CacheVariable, VariableGroup, merge_variables};
use crate::rules::{find_conflicting_runtime, list_used_libraries};
use crate::settings::{Generator, OptionalStep};
use crate::target::{Identifier, TemplateVariable};

/// MSBuild imports the file in this property after the project's own settings.
const FORCE_IMPORT_PROPERTY: &str = "ForceImportBeforeCppTargets";

pub fn plan_build(context: &PlanContext) -> PlannerOutput {
    let mut environment = BuildEnvironment::for_target(context, context.format_cuda_flags());
    let property_sheet = build_property_sheet(context);
    let mut msbuild_globals = None;
    if property_sheet.is_some() {
        let path = context.get_generated_file_path(PROPERTY_SHEET_FILE);
        // `CMAKE_VS_GLOBALS` requires CMake 3.13. MSBuild also reads environment variables.
        if context.selection.is_cmake_older_than([3, 13]) {
            environment.set_variable(FORCE_IMPORT_PROPERTY, path.clone());
        }
        msbuild_globals =
            Some(RelocatableString::from(format!("{FORCE_IMPORT_PROPERTY}=")).with_suffix(path));
    }
    let groups = [
        build_toolchain_variables(context),
        build_cuda_language_variables(context),
        build_path_variables(context),
        build_workaround_variables(context),
        build_debug_info_variables(context, msbuild_globals),
    ];
    let variables = merge_variables(context, groups.into_iter().flatten().collect());
    // A multi-configuration generator has one output directory for each build type.
    let program_subdirectory = if context.generator.is_visual_studio() {
        context.problem.settings.build_type.as_str()
    } else {
        ""
    };
    PlannerOutput {
        tool_name: context.generator.name.clone(),
        cache_invalidation: CacheInvalidation::DIRECT_CMAKE,
        cache_file_role: Some(CacheFileRole::InitialCache),
        check_script: Some(build_check_script(context, &variables)),
        has_cmake_presets: !context.selection.is_cmake_older_than([3, 20]),
        property_sheet,
        program_subdirectory,
        ..PlannerOutput::new(context, variables, environment, plan_steps(context))
    }
}

fn plan_steps(context: &PlanContext) -> Vec<BuildStep> {
    let build_step = plan_cmake_build_step(context, "Build", None)
        .with_comment("Recompiles only the files that have changed.");
    let install_step = plan_cmake_build_step(context, "Install", Some("install"))
        .into_optional(context, OptionalStep::Install);
    let mut steps = vec![plan_configure_step(context), plan_check_step(context)];
    steps.extend(add_extra_steps(context, [build_step]));
    steps.push(install_step);
    steps
}

fn plan_configure_step(context: &PlanContext) -> BuildStep {
    let mut step = BuildStep::new("Configure", StepProgram::Cmake)
        .with_comment("cache.cmake sets the path of each selected tool and library.")
        .with_args(context.generator.to_args())
        .with_args(["-C".into(), context.get_generated_file_path(CACHE_FILE)]);
    // Without `-B`, which requires CMake 3.13, a cache in the source directory would cause an
    // in-source build.
    if context.selection.cmake.is_some_and(|cmake| cmake.version.is_some())
        && !context.selection.is_cmake_older_than([3, 13])
    {
        step = step.with_args(["-B", ".", "-S"]);
    }
    step.with_args([RelocatableString::from_source_relative("")])
}

/// Returns the property sheet for `debug_info`, if one is needed. With a Visual Studio generator,
/// NVIDIA's MSBuild integration overrides the nvcc flags that CMake sets.
fn build_property_sheet(context: &PlanContext) -> Option<PropertySheet> {
    let is_needed = context.selection.generator == Generator::VisualStudio
        && context.selection.cuda.is_some()
        && !context.problem.target.uses_find_cuda
        && context.problem.resolve_debug_info(context.selection).is_some();
    is_needed.then(|| PropertySheet {
        properties: IndexMap::new(),
        metadata: build_debug_info_metadata(context),
    })
}

fn build_toolchain_variables(context: &PlanContext) -> Vec<CacheVariable> {
    let compiler = context.installs.compiler.as_ref();
    if context.selection.generator == Generator::VisualStudio {
        let mut group = VariableGroup::new("Selects one of the installed Visual Studio instances.");
        group.add_if_some("CMAKE_GENERATOR_INSTANCE", compiler.and_then(format_generator_instance));
        return group.into_variables();
    }
    let is_msvc = compiler.is_some_and(|compiler| compiler.kind == CompilerKind::Msvc);
    let format_compiler = |path: Option<&HostPath>| match path {
        Some(path) => Some(path.to_forward_slashes()),
        None if is_msvc => Some("cl".to_owned()),
        None => None,
    };
    let c_compiler = compiler.and_then(|compiler| compiler.c_compiler.as_ref());
    let is_nmake = context.selection.generator == Generator::Make
        && compiler.is_some_and(|compiler| compiler.get_msvc_toolset().is_some());

    let mut group = VariableGroup::new("The compiler and the build tool.");
    group.add_if_some("CMAKE_C_COMPILER", format_compiler(c_compiler));
    group.add_if_some("CMAKE_CXX_COMPILER", format_compiler(context.installs.get_cxx_path()));
    if !is_nmake && let Some(tool) = context.selection.build_tool {
        let path = tool.path.as_ref().map(HostPath::to_forward_slashes);
        group.add_if_some("CMAKE_MAKE_PROGRAM", path);
    }
    group.add_variable("CMAKE_BUILD_TYPE", context.problem.settings.build_type.as_str());
    group.add_variable("CMAKE_EXPORT_COMPILE_COMMANDS", "ON");
    group.into_variables()
}

/// Returns `None` before Visual Studio 2017, which introduced side-by-side instances.
fn format_generator_instance(compiler: &Compiler) -> Option<String> {
    if compiler.get_visual_studio()?.year < 2017 {
        return None;
    }
    let root = compiler.path.as_ref()?.to_forward_slashes();
    Some(match compiler.unregistered_version {
        Some(version) => format!("{root},version={version}"),
        None => root,
    })
}

fn build_cuda_language_variables(context: &PlanContext) -> Vec<CacheVariable> {
    if context.problem.target.uses_find_cuda {
        return Vec::new();
    }
    let get_value = |variable| resolve_template_variable(context, variable);
    let mut group = VariableGroup::new("CUDA. The architecture suffix -real omits PTX.");
    // The Visual Studio generators ignore this variable, and take the toolkit from `-T`.
    if context.selection.generator != Generator::VisualStudio {
        group.add_if_some("CMAKE_CUDA_COMPILER", get_value(TemplateVariable::CudaNvcc));
    }
    group.add_if_some("CMAKE_CUDA_HOST_COMPILER", get_value(TemplateVariable::CudaHostCompiler));
    group.add_if_some("CMAKE_CUDA_ARCHITECTURES", get_value(TemplateVariable::ArchCmake));
    group.into_variables()
}

/// Returns the install prefix, the RPATH and the search path for other libraries.
fn build_path_variables(context: &PlanContext) -> Vec<CacheVariable> {
    let problem = context.problem;
    let install_prefix = match &problem.settings.install_prefix {
        Some(prefix) => RelocatableString::from_path(prefix),
        None => context.build_dir.clone().join_path("install"),
    };
    let mut variables = vec![
        CacheVariable::new("CMAKE_INSTALL_PREFIX", install_prefix)
            .with_comment("The destination of the install step."),
    ];
    if problem.machine.os != Os::Windows
        && let Some(rpath) = format_path_list(&context.installs.list_runtime_dirs())
    {
        variables.push(
            CacheVariable::new("CMAKE_BUILD_RPATH", &rpath)
                .with_comment("Sets the RPATH, so that LD_LIBRARY_PATH is not needed."),
        );
        variables.push(CacheVariable::new("CMAKE_INSTALL_RPATH", rpath));
    }
    let library_prefixes: Vec<HostPath> = list_used_libraries(problem)
        .filter_map(|(_, library)| library?.path.clone())
        .filter(|prefix| !matches!(prefix.as_str(), "/usr" | "/usr/local"))
        .unique()
        .collect();
    if let Some(prefixes) = format_path_list(&library_prefixes) {
        variables.push(
            CacheVariable::new("CMAKE_PREFIX_PATH", prefixes)
                .with_comment("The prefixes of the project's other libraries."),
        );
    }
    variables
}

fn format_path_list(paths: &[HostPath]) -> Option<String> {
    format_cmake_list(paths.iter().map(HostPath::to_forward_slashes))
}

/// Returns the variables that work around incompatibilities between the project and the selection.
fn build_workaround_variables(context: &PlanContext) -> Vec<CacheVariable> {
    let problem = context.problem;
    let mut variables = Vec::new();
    if let Some((library, ordering)) = find_conflicting_runtime(problem, context.selection)
        && ordering.is_gt()
        && let Some(prefix) = &library.path
    {
        let quoted_path = format!("\"{}\"", prefix.join_path("lib/libstdc++.so.6"));
        variables.push(
            CacheVariable::new("CMAKE_CXX_STANDARD_LIBRARIES", quoted_path)
                .with_comment("These libraries require a newer libstdc++ than the compiler's."),
        );
    }
    if !context.patches.is_empty() {
        let hook_file = context.get_generated_file_path(HOOK_FILE);
        variables.push(
            CacheVariable::new(&get_hook_variable_name(problem), hook_file)
                .with_comment("Applies compatibility patches without modifying the source tree."),
        );
    }
    // This is independent of the selected CMake, because an IDE may use its own for the presets.
    if problem.has_removed_policies() {
        variables.push(
            CacheVariable::new("CMAKE_POLICY_VERSION_MINIMUM", "3.5")
                .with_comment("CMake 4 requires this for projects written for CMake before 3.5."),
        );
    }
    variables
}

/// Returns the variable that names a file to include after `project()`. The form that contains the
/// project name is preferred, because every CMake version supports it.
fn get_hook_variable_name(problem: &Problem) -> String {
    let declared_name = problem.get_project().and_then(|project| project.project_name.as_deref());
    declared_name
        .into_iter()
        .chain(problem.target.get_project_name())
        .map(|project_name| format!("CMAKE_PROJECT_{project_name}_INCLUDE"))
        .find(|name| name.parse::<Identifier>().is_ok())
        .unwrap_or_else(|| "CMAKE_PROJECT_INCLUDE".into())
}
