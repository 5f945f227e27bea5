//! Plans a build that runs MSBuild on a retargeted copy of a Visual Studio project.

use indexmap::IndexMap;
use itertools::Itertools;

use super::output::PlannerOutput;
use crate::base::Version;
use crate::component::Compiler;
use crate::layout::OBJECT_DIR;
use crate::plan::context::PlanContext;
use crate::plan::debug_info::build_debug_info_metadata;
use crate::plan::environment::BuildEnvironment;
use crate::plan::msbuild_files::{
    CudaBuildCustomizations, ItemMetadata, PropertySheet, RetargetedProject,
};
use crate::plan::relocatable::RelocatableString;
use crate::plan::steps::{BuildStep, StepProgram, add_extra_steps};
use crate::plan::variables::{CacheVariable, merge_variables};
use crate::rules::{CudaToolsetSource, find_cuda_toolset_source};
use crate::settings::BuildType;
use crate::target::MsbuildProject;

const INCLUDE_DIRECTORIES: &str = "AdditionalIncludeDirectories";
const LIBRARY_DIRECTORIES: &str = "AdditionalLibraryDirectories";

pub fn plan_build(context: &PlanContext) -> PlannerOutput {
    let project = context.problem.target.msbuild_project.as_ref();
    let variables = merge_variables(context, Vec::new());
    let steps =
        add_extra_steps(context, project.map(|project| plan_msbuild_step(context, project)));
    PlannerOutput {
        property_sheet: project.map(|project| build_property_sheet(context, project)),
        retargeted_project: project.map(|project| retarget_project(context, project, &variables)),
        ..PlannerOutput::new(context, variables, BuildEnvironment::for_target(context, None), steps)
    }
}

fn plan_msbuild_step(context: &PlanContext, project: &MsbuildProject) -> BuildStep {
    // A Visual Studio project has these two configurations by default, and both emit debug
    // information.
    let configuration = match context.problem.settings.build_type {
        BuildType::Debug => "Debug",
        BuildType::Release | BuildType::RelWithDebInfo => "Release",
    };
    BuildStep::new("Build", StepProgram::Msbuild)
        .with_args([context.get_generated_file_path(project.get_file_name())])
        .with_args(["/nologo", "/v:minimal", "/p:Platform=x64"])
        .with_args([format!("/p:Configuration={configuration}")])
        .with_args(context.job_count.map(|job_count| format!("/p:CL_MPCount={job_count}")))
        .with_comment("Builds a copy of the project that is retargeted to the selected toolchain.")
}

fn build_property_sheet(context: &PlanContext, project: &MsbuildProject) -> PropertySheet {
    let mut metadata = build_debug_info_metadata(context);
    let codes = context.selection.arch.iter().map(|arch| arch.format_code());
    let code_generation = codes.map(|code| format!("compute_{code},sm_{code}")).join(";");
    metadata.push(ItemMetadata::from_expression("CudaCompile", "CodeGeneration", &code_generation));
    for flag in &context.nvcc_override_flags {
        let options = format!("{flag} %(AdditionalOptions)");
        metadata.push(ItemMetadata::from_expression("CudaCompile", "AdditionalOptions", &options));
    }
    for directory in &project.library_dirs {
        let directories = format!("{directory};%({LIBRARY_DIRECTORIES})");
        metadata.push(ItemMetadata::from_expression("Link", LIBRARY_DIRECTORIES, &directories));
    }
    // Projects assume the directory layout of cuDNN's zip archives. Its installer uses another.
    if let Some(cudnn) = &context.installs.cudnn {
        if let Some(directory) = &cudnn.include_dir {
            metadata.push(ItemMetadata::from_prepended_directory(
                "ClCompile",
                INCLUDE_DIRECTORIES,
                directory,
            ));
        }
        if let Some(library) = &cudnn.library {
            metadata.push(ItemMetadata::from_prepended_directory(
                "Link",
                LIBRARY_DIRECTORIES,
                &library.get_ancestor(1),
            ));
        }
    }
    let output_directory = context.build_dir.clone().with_suffix("\\");
    PropertySheet { properties: IndexMap::from([("OutDir".into(), output_directory)]), metadata }
}

fn retarget_project(
    context: &PlanContext,
    project: &MsbuildProject,
    variables: &[CacheVariable],
) -> RetargetedProject {
    let compiler = context.installs.compiler.as_ref();
    let mut added_properties = build_toolchain_properties(context);
    for variable in variables {
        added_properties.insert(variable.name.clone(), variable.value.clone());
    }
    let disabled_macros =
        project.macros.iter().filter(|entry| !context.evaluate_condition(&entry.condition));
    RetargetedProject {
        original_path: project.path.clone(),
        file_name: project.get_file_name().to_owned(),
        replaced_properties: compiler.map(build_platform_properties).unwrap_or_default(),
        added_properties,
        cuda_customizations: locate_cuda_customizations(context),
        removed_macros: disabled_macros.map(|entry| entry.name.to_string()).collect(),
    }
}

/// Returns the properties that select the platform toolset and the Windows SDK of `compiler`.
fn build_platform_properties(compiler: &Compiler) -> IndexMap<&'static str, String> {
    let mut properties = IndexMap::new();
    let mut sdk_version = compiler.windows_sdks.iter().flatten().max().copied();
    if let Some(visual_studio) = compiler.get_toolset_visual_studio() {
        properties.insert("PlatformToolset", visual_studio.toolset.clone());
        // Since Visual Studio 2019, version 10.0 selects the newest installed SDK.
        if visual_studio.year >= 2019 {
            sdk_version.get_or_insert(Version::new([10, 0]));
        }
    }
    if let Some(version) = sdk_version {
        properties.insert("WindowsTargetPlatformVersion", version.to_string());
    }
    properties
}

/// Returns the properties that select the MSVC version, the CUDA toolkit and the object directory.
fn build_toolchain_properties(context: &PlanContext) -> IndexMap<String, RelocatableString> {
    let mut properties = IndexMap::new();
    if let Some(compiler) = &context.installs.compiler
        && compiler.get_msc_ver() >= Some(1910)
        && let Some(version) = compiler.version
        && version.get_precision() > 2
    {
        properties.insert("VCToolsVersion".into(), version.to_string().into());
    }
    properties.insert("PreferredToolArchitecture".into(), "x64".into());
    if let Some(root) = context.installs.cuda.as_ref().and_then(|cuda| cuda.path.as_ref()) {
        properties.insert("CudaToolkitDir".into(), format!("{root}\\").into());
        properties.insert("CUDA_PATH".into(), root.as_str().into());
    }
    let object_directory = context.build_dir.clone().join_path(OBJECT_DIR).with_suffix("\\");
    properties.insert("IntDir".into(), object_directory);
    properties
}

fn locate_cuda_customizations(context: &PlanContext) -> Option<CudaBuildCustomizations> {
    let cuda = context.installs.cuda.as_ref()?;
    let directory = match (find_cuda_toolset_source(context.problem, context.selection), &cuda.path)
    {
        (Some(CudaToolsetSource::FromToolkit), Some(root)) => {
            Some(root.join_path("extras/visual_studio_integration/MSBuildExtensions"))
        }
        _ => None,
    };
    Some(CudaBuildCustomizations { release: cuda.get_release()?, directory })
}
